"""A platformer made in the editor with the pointer and keys alone, and exported. CI runs the first test."""

import gzip
import json

import numpy as np
import pytest
from support import tutorial
from support.browser import tab_of
from support.key_plays import KeyDriver, press_again, verified
from support.painting import saved_gids
from support.x11 import Desktop

pytestmark = [pytest.mark.timeout(1200), pytest.mark.window]
WON = "You win!\nCoins 4\nPress any key"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The tutorial from its first command to its export, with the editor closed again."""
    with pytest.MonkeyPatch.context() as patch, Desktop(1440, 900) as desktop:
        home = tmp_path_factory.mktemp("home")
        for name in ("DATA", "STATE", "CONFIG"):
            patch.setenv(f"XDG_{name}_HOME", str(home / name.lower()))
        user = tutorial.Tutorial(desktop, tmp_path_factory.getbasetemp() / "Hop")
        try:
            user.last_words = user.follow()
        except AssertionError:
            user.window.save(tmp_path_factory.getbasetemp() / "failure.png")
            raise
        user.window.tap("ctrl+q")
        assert user.editor.program.wait() == 0 and "Traceback" not in user.editor.program.output
        yield user


def test_a_game_is_made_won_and_exported_with_the_pointer_and_keys(made):
    folder = made.folder
    assert made.last_words == WON
    assert made.desktop.tickwright("check", folder).wait() == 0

    level, ending = (json.loads((folder / f"scenes/{name}.json").read_text()) for name in ("meadow", "win"))
    placed = [(each["prefab"], tuple(each.get("position", (0, 0)))) for each in level["entities"][1:]]
    assert placed == [
        ("prefabs/hud.json", (0, 0)),
        *(("prefabs/coin.json", place) for place in tutorial.COINS),
        ("prefabs/hero.json", tutorial.HERO),
        ("prefabs/door.json", tutorial.DOOR),
    ]
    hills = {"type": "Sprite", "image": "art/backdrop/hills.png", "layer": -100}
    assert level["entities"][0]["components"] == [hills]
    assert [each["name"] for each in ending["entities"]] == ["ending"]
    actions = json.loads((folder / "config/input.json").read_text())["actions"]
    assert actions["Drop"]["bindings"] == [{"type": "key", "key": "Down"}]

    assert level["map"] == "maps/meadow.tmx"
    gids = np.array(saved_gids(folder / level["map"]))
    ground = np.zeros((14, 25), bool)
    for (left, top), (right, bottom) in tutorial.GROUND:
        ground[top : bottom + 1, left : right + 1] = True
    assert np.array_equal((gids > 0) & (gids <= 48), ground)  # the sheet's first four rows are the terrain
    assert len({gids[7, 7], gids[7, 10], gids[7, 13], gids[10, 10]}) == 4  # two corners, grass and earth
    assert gids[7, 14:21].tolist() == [50] * 7

    (pack,) = (folder / "dist/web").glob("game-*.pack")
    shipped = gzip.decompress(pack.read_bytes())
    for path in ("scenes/meadow.json", "scenes/win.json", "maps/meadow.tmx", "config/input.json"):
        assert (folder / path).read_bytes() in shipped


@pytest.mark.parametrize("renderer", ["WebGL 2"], indirect=True)
def test_its_export_is_won_in_a_browser(made, browser, renderer, tmp_path):
    driver = KeyDriver(made.folder)
    with driver.game:
        for key, frames in ("Right", 60), ("Space", 180), ("Down", 60):
            driver.press(key)
            driver.run(frames)
        driver.release("Right")
        driver.press("Left")
        driver.run(120)
        expected = driver.screenshot()[..., :3]
    with tab_of(browser, made.folder / "dist/web") as tab:
        press_again(tab.load(), driver.log.frames[1:])
        assert abs(tab.picture("platformer-in-a-browser").astype(int) - expected).mean() < 2
        recording = tab.download_recording(tmp_path / "play.twrec")
        assert not tab.errors
    with verified(made.folder, recording) as game:
        assert game.scene.gui.find("ending").text == WON
