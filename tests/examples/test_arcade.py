from pathlib import Path

import pytest
from support.x11 import desktop, x11  # noqa: F401

import tickwright as tw
from tickwright.recording.model import Command
from tickwright.recording.reader import read_recording
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "arcade"


@pytest.fixture
def arcade():
    with tw.Game.load(FOLDER, seed=1) as game:
        import shared

        driver = Driver(game)
        driver.run(2)
        yield game, driver, shared


def chase(game, driver, *, ram):
    """Steer under the lowest rock for a few frames, or into it."""
    from rock import Rock

    ship, rocks = game.scene.find("ship"), list(game.scene.query(Rock))
    way = max(rocks, key=lambda rock: rock.y).position - ship.position if rocks and ship else tw.Vec2(0, 0)
    wishes = {tw.Key.LEFT: way.x < -20, tw.Key.RIGHT: way.x > 20}
    wishes |= {tw.Key.UP: ram and way.y < -20, tw.Key.DOWN: ram and way.y > 20}
    for key, wished in wishes.items():
        (driver.press if wished else driver.release)(key)
    driver.run(1, fps=15)


def test_holding_r_turns_time_back_as_far_as_it_is_kept(arcade):
    from rewind import Rewind
    from rock import Rock

    game, driver, _ = arcade
    rocks, seen = game.scene.query(Rock), {}
    for _ in range(480):
        driver.run(1)
        seen[game.time.step_count] = len(rocks)
    past, latest = game.scene.get(Rewind).past, game.time.total_time
    assert len(past) == 90
    game.time_scale = 1.5
    driver.press("Rewind")
    driver.run(10)
    assert 0.5 < latest - game.time.total_time < 2 and len(past) < 81
    driver.run(90)
    assert game.time.total_time == pytest.approx(latest - 6, abs=0.15) and game.time_scale == 1.5
    assert len(rocks) == seen[game.time.step_count] < max(seen.values())
    driver.release("Rewind")
    driver.run_until(lambda: len(rocks) == max(seen.values()), max_frames=100, fps=15)


def test_score_lose_and_play_again(arcade):
    game, driver, shared = arcade
    driver.press("Fire")
    while driver.snapshot(shared.Score).wave < 2:
        assert game.time.total_time < 60
        chase(game, driver, ram=False)
    points = driver.snapshot(shared.Score).points
    assert points > 200

    driver.release("Fire")
    while driver.snapshot(shared.Screen).name != "over":
        assert game.time.total_time < 120
        chase(game, driver, ram=True)

    driver.show_overlays()
    driver.click_on("Play again")
    driver.run(3)
    score = driver.snapshot(shared.Score)
    assert (score.points, score.lives, driver.snapshot(shared.Screen).name) == (0, 3, "playing")
    assert score.best >= points


def test_pause_and_the_background_both_stop_time(arcade):
    game, driver, shared = arcade
    driver.press(tw.Key.ESCAPE)
    driver.run(2)
    steps = game.time.step_count
    driver.run(5)
    assert driver.snapshot(shared.Screen).name == "paused"
    shared.resume(game)
    driver.focus(False)
    driver.run(5)
    assert (game.time.step_count, driver.snapshot(shared.Screen).name) == (steps, "playing")


def test_the_overlays_menus_are_clicked_through(arcade):
    game, driver, _ = arcade
    _, menus = driver.show_overlays()
    driver.tap("Pause")
    driver.run(1)
    driver.click_on("Settings")
    driver.click_on("vsync")
    driver.click_on("Back")
    driver.click_on("Resume")
    driver.run(1)
    assert (game.pacing.vsync, game.is_paused, menus.isVisible()) == (False, False, False)


@pytest.mark.window
def test_the_menus_work_in_a_real_window_and_their_commands_replay(desktop, tmp_path):  # noqa: F811
    file = tmp_path / "play.twrec"
    program = desktop.tickwright("run", FOLDER, "--mute", "--renderer", "cpu", "--record", file)
    window = desktop.window("Rockfall", program)
    window.wait_for_color((0x12, 0x30, 0x4A))
    window.tap("Escape")
    window.wait_for(lambda picture: abs(picture[360, 460].astype(int) - (20, 24, 38)).max() < 4, "the menu")
    window.tap("Down", "Return", "Up", "Up", "Return")  # Settings, then past Back to Fullscreen
    window.wait_until(lambda: window.geometry[2:] == desktop.size, "fullscreen")
    window.tap("Escape", "Up", "Return")  # back to the pause menu, then Quit
    assert program.wait() == 0, program.output

    calls = [call for frame in read_recording(file).frames if frame.extras for call in frame.extras.calls]
    assert sum(isinstance(call, Command) for call in calls) >= 2
    check = desktop.tickwright("replay", FOLDER, file, "--headless")
    assert check.wait() == 0, check.output
