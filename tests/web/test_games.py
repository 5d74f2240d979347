"""The demo and Delve, exported and played by key presses. CI runs the first test."""

import importlib

import pytest
from support import delve
from support.browser import tab_of
from support.key_plays import KeyDriver, press_again, verified

import tickwright as tw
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


@pytest.fixture(scope="module")
def descent():
    """Give the keys of a floor of Delve, the run as it is last saved, and the Tabs that reach Continue."""
    driver = KeyDriver(delve.FOLDER, seed=1)
    with driver.game as game:
        player = delve.Player(driver)
        player.begin("Ada")
        player.descend()
        saved = game.slots.all()
        driver.run_until(lambda: game.slots.all()[0].total_time > saved[0].total_time, 400)
        run, keys = vars(player.run).copy(), driver.log.frames[1:]
        game.scenes.replace(game.scene, "title:build")
        player.wait_for("continue")
        tabs = next(count for count in range(9) if player.focus == "continue" or player.tap(tw.Key.TAB))
    return keys, run, tabs


def test_a_floor_of_delve_is_won_and_the_run_goes_on_after_a_reload(
    browser, renderer, exported, descent, tmp_path
):
    keys, run, tabs = descent
    with tab_of(browser, exported(delve.FOLDER), "seed=1") as tab:
        press_again(tab.load(), keys)
        tab.picture(f"delve won {renderer}")
        won = tab.download_recording(tmp_path / "won.twrec")
        tab.load().step(3)
        tab.picture(f"delve title {renderer}")
        for key in ["Tab"] * tabs + ["Enter"]:
            tab.keyboard.press(key)
            tab.step(2)
        tab.picture(f"delve resumed {renderer}")
        resumed = tab.download_recording(tmp_path / "resumed.twrec")
        assert not tab.errors
    for recording in (won, resumed):
        with verified(delve.FOLDER, recording) as game:
            now = game.get_service(delve.own("run:Run"))
            assert (now.name, now.kills, now.depth) == ("Ada", run["kills"], 2)
