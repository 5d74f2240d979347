"""The demo and Delve, exported and played by key presses. CI runs the first test."""

import importlib

import pytest
from support.browser import tab_of
from support.key_plays import KeyDriver, press_again, verified

from tickwright.cli.demo import FOLDER as DEMO

pytestmark = pytest.mark.timeout(1200)


def demo_play(is_done):
    """Return the keys of each frame, and the game's hash at their end."""
    driver = KeyDriver(DEMO)
    with driver.game as game:
        bot = importlib.import_module("autoplay").autoplay(driver)
        driver.run_until(lambda: is_done(game) or next(bot), 6000)
        return driver.log.frames[1:], driver.screenshot()[..., :3]


def label(game, name):
    return (found := game.scene.gui.find(name)) and found.text


def difference(picture, expected):
    return abs(picture.astype(int) - expected).mean()


@pytest.fixture(scope="module")
def first_seconds():
    return demo_play(lambda game: game.time.frame_count == 300)


@pytest.fixture(scope="module")
def journey():
    return demo_play(lambda game: label(game, "result"))


def test_the_demo_plays_in_a_frame_under_a_sub_path(browser, renderer, exported, first_seconds, tmp_path):
    keys, expected = first_seconds
    with tab_of(browser, exported(DEMO), framed=True) as tab:
        assert (tab.load().state, tab.renderer) == ("playing", renderer), tab.console
        press_again(tab, keys)
        assert difference(tab.picture(f"demo start {renderer}"), expected) < 12
        recording = tab.download_recording(tmp_path / "play.twrec")
        assert not tab.errors
        assert [
            each for each in tab.requests[1:] if not each.startswith(("blob:", "data:", "http://localhost:"))
        ] == []
    with verified(DEMO, recording) as game:
        assert game.time.frame_count > 300 and game.scene.find("referee")
    assert sum(file.stat().st_size for file in exported(DEMO).glob("*.pack")) < 14_500_000


def test_the_demo_is_won_and_its_best_time_outlives_a_reload(browser, renderer, exported, journey, tmp_path):
    keys, expected = journey
    with tab_of(browser, exported(DEMO)) as tab:
        press_again(tab.load(), keys)
        tab.step(20)
        assert difference(tab.picture(f"demo won {renderer}"), expected) < 25
        won = tab.download_recording(tmp_path / "won.twrec")
        again = tab.load().download_recording(tmp_path / "again.twrec")
        assert not tab.errors
    with verified(DEMO, won) as game:
        assert label(game, "result").endswith("a new best")
        best = game.storage.load("best")
    with verified(DEMO, again) as game:
        assert game.storage.load("best") == best
