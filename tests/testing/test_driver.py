import threading
from typing import NamedTuple

import pytest

import tickwright as tw
from tickwright.testing import Driver


class Score(NamedTuple):
    points: int


@tw.command
def keep(game, things):
    game.storage.save("kept", things)


@pytest.fixture
def driver(game):
    game.input.define("Jump", tw.Key.SPACE, tw.GamepadButton.RIGHT_TRIGGER)
    game.input.define("Save", "Ctrl+S")
    game.input.define("Run", tw.Binding.axis("A", "D"), tw.Binding.gamepad_axis("LeftX", invert=True))
    game.input.define("Move", tw.Binding.vector("W", "S", "A", "D"), tw.Binding.gamepad_stick("right"))
    return Driver(game)


def test_run_ticks_at_the_given_rate(game, driver):
    driver.run(144, fps=144)
    assert (game.time.frame_count, game.time.step_count) == (144, 60)
    assert driver.run_until(lambda: game.time.step_count == 70) == 10
    with pytest.raises(TimeoutError, match="5 frames"):
        driver.run_until(lambda: False, 5)
    for frames, fps in ((-1, 60), (1.5, 60), (1, 0)):
        with pytest.raises(ValueError, match="must be"):
            driver.run(frames, fps)


@pytest.mark.parametrize(
    ("pressed", "seen"),
    [
        (tw.Key.SPACE, "Jump"),
        ("Jump", tw.Key.SPACE),
        ("Save", "Save"),
        ("Run", tw.Key.D),
        ("esc", tw.Key.ESCAPE),
    ],
)
def test_presses_act_in_the_next_frame(game, driver, pressed, seen):
    driver.press(pressed)
    assert not game.input.is_down(seen)
    driver.run(1)
    assert game.input.was_pressed(seen) and game.input.is_down(seen)
    driver.release(pressed)
    driver.run(1)
    assert game.input.was_released(seen) and not game.input.is_down(seen)
    assert not game.input.is_down(tw.Key.CTRL)


@pytest.mark.parametrize(("pressed", "released"), [("Jump", tw.Key.SPACE), (tw.Key.SPACE, "Jump")])
def test_an_action_and_its_key_release_each_other(game, driver, pressed, released):
    driver.press(pressed)
    driver.release(released)
    driver.run(1)
    assert game.input.was_released("Jump") and not game.input.is_down("Jump")


def test_axes_and_vectors_take_a_direction(game, driver):
    for value in (-1, 1, 0):
        driver.press("Run", value)
        driver.run(1)
        assert game.input.axis("Run") == value
    driver.press("Move", (0, -1))
    driver.run(1)
    assert game.input.vector("Move") == (0, -1)


def test_gamepads(game, driver):
    driver.connect_gamepad(1, "Second")
    driver.press("Run", 0.25, pad=1)
    driver.press("Move", (0.3, -0.4), pad=1)
    driver.press("Jump", pad=0)
    driver.press(tw.GamepadAxis.LEFT_Y, -1)
    driver.run(1)
    one, two = game.input.gamepads
    assert (one.is_down("Jump"), one.axis(tw.GamepadAxis.LEFT_Y), two.name) == (True, -1, "Second")
    assert (two.axis("Run"), *two.vector("Move")) == pytest.approx((0.25, 0.3, -0.4))
    driver.disconnect_gamepad(1)
    driver.run(1)
    assert (game.input.gamepads, game.input.axis("Run")) == ((one,), 0)


def test_what_cannot_be_pressed_is_explained(driver):
    with pytest.raises(tw.ConfigError, match="Did you mean 'Jump'"):
        driver.press("Jmup")
    with pytest.raises(tw.ConfigError, match=r"no binding that can give 1\.0 on gamepad 0"):
        driver.press("Save", pad=0)


def test_mouse_and_typing(game, driver):
    driver.click(30, 40)
    driver.scroll(y=-2)
    driver.type_text("héllo")
    driver.run(1)
    assert game.input.was_pressed(tw.MouseButton.LEFT) and not game.input.is_down(tw.MouseButton.LEFT)
    assert (game.input.pointer_world, game.input.wheel, game.input.text) == ((30, 40), (0, -2), "héllo")


def test_run_raises_the_first_error_and_a_bare_tick_does_not(game, driver):
    class Broken(tw.Script):
        def update(self):
            if self.time.frame_count in (1, 3):
                raise KeyError(f"{self.entity.name} {self.time.frame_count}")

    for name in ("first", "second"):
        game.scene.spawn(Broken(), name=name)
    game.tick(1 / 60)
    with pytest.raises(KeyError, match="first 3"):
        driver.run(10)
    driver.run(2)
    assert game.time.frame_count == 5


def test_run_raises_an_error_from_between_frames(game, driver):
    async def broken():
        raise KeyError("early")

    game.start_routine(broken())
    with pytest.raises(KeyError, match="early"):
        driver.run(1)


def test_run_stops_when_the_game_quits(game, driver):
    game.post(game.quit)
    driver.run(10)
    assert game.time.frame_count == 1


def test_settle_waits_and_the_next_frame_delivers(game, driver):
    gate = threading.Event()

    async def work():
        return await tw.all_of(tw.in_thread(gate.wait), tw.in_process(abs, -4))

    routine = game.start_routine(work())
    with pytest.raises(TimeoutError):
        driver.settle(timeout=0)
    gate.set()
    driver.settle()
    assert not routine.done()
    driver.run(1)
    assert list(routine.result()) == [True, 4]


def test_it_sees_and_acts_as_an_overlay_does(game, driver):
    assert driver.snapshot(Score) is None
    tw.ViewState(game.ui, Score(0)).publish(Score(5))
    assert driver.snapshot(Score) == Score(5)
    things = [1]
    driver.post(keep, things)
    things.append(2)
    driver.run(1)
    assert game.storage.load("kept") == [1]
    driver.post(keep, b"not JSON")
    with pytest.raises(TypeError, match="Cannot save"):
        driver.run(1)
    with pytest.raises(TypeError, match="not a command"):
        driver.post(print)
    with pytest.raises(TypeError):
        driver.post(keep, game)


def test_a_screenshot_shows_the_last_frame_at_the_windows_size():
    with tw.Game(
        tw.Settings(window_width=40, window_height=20, renderer="cpu", clear_color="#0000ff")
    ) as game:
        driver = Driver(game)
        game.scene.spawn(tw.Sprite(size=(8, 8), color="#ff0000"), position=(10, 10))
        driver.run(1)
        picture = driver.screenshot()
        driver.resize(30, 10, ratio=2)
        driver.run(1)
        assert (picture.shape, driver.screenshot().shape) == ((20, 40, 4), (20, 60, 4))
        assert (list(picture[10, 10]), list(picture[10, 30])) == ([255, 0, 0, 255], [0, 0, 255, 255])
