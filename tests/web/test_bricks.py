"""The platformer that has no code, exported and played by key presses."""

import subprocess
import sys

import pytest
from support.browser import tab_of
from support.key_plays import KeyDriver, press_again, verified

pytestmark = [pytest.mark.timeout(900), pytest.mark.parametrize("renderer", ["WebGL 2"], indirect=True)]


def test_a_walker_and_kept_properties_play_as_on_the_desktop(browser, renderer, exported, tmp_path):
    folder = tmp_path / "game"
    subprocess.run([sys.executable, "-m", "tickwright", "new", folder, "--template", "bricks"], check=True)
    driver = KeyDriver(folder)
    with driver.game as game:
        driver.press("Right")
        driver.run(80)
        driver.press("Space")
        driver.run(15)
        expected = game.scene.find("hero").position, dict(game.properties)
        assert any(game.properties.values())
    with tab_of(browser, exported(folder)) as tab:
        press_again(tab.load(), driver.log.frames[1:])
        recording = tab.download_recording(tmp_path / "play.twrec")
        assert not tab.errors
    with verified(folder, recording) as game:
        assert (game.scene.find("hero").position, game.properties) == expected
