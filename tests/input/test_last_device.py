"""The device in use, and the prompts that follow it."""

import pytest
from support.recordings import file_of, make_game, recording, replaying

import tickwright as tw
from tickwright import GamepadAxis, Key, gui
from tickwright import GamepadButton as Pad
from tickwright.input.events import KeyboardUsed, KeyChanged, TextTyped
from tickwright.recording.reader import read_recording
from tickwright.testing import Driver


@pytest.fixture
def driver(game):
    game.input.define("Jump", Key.SPACE, Pad.A)
    game.input.define("Aim", GamepadAxis.LEFT_TRIGGER)
    game.input.define("Map", Key.M)
    return Driver(game)


def device(driver):
    driver.run(1)
    return driver.game.input.last_device


def test_it_starts_as_the_keyboard_and_a_pad_takes_over_only_when_used(game, driver):
    driver.connect_gamepad(2)
    driver.press(GamepadAxis.LEFT_X, 0.3, pad=2)  # drift
    assert device(driver) == "keyboard" and game.input.last_gamepad is None
    driver.press(GamepadAxis.LEFT_X, -0.6, pad=2)
    assert device(driver) == "gamepad" and game.input.last_gamepad is game.input.gamepad(2)
    driver.tap(Pad.B, pad=1)
    driver.disconnect_gamepad(2)
    assert device(driver) == "gamepad" and game.input.last_gamepad.number == 1
    driver.disconnect_gamepad(1)
    assert device(driver) == "keyboard"


@pytest.mark.parametrize(
    "use",
    [
        lambda driver: driver.tap(Key.F),
        lambda driver: driver.type_text("猫"),
        lambda driver: driver.tap(tw.MouseButton.RIGHT),
        lambda driver: driver.scroll(y=1),
        lambda driver: [driver.move_pointer(100 + 5 * n, 100) for n in range(6)],
    ],
)
def test_the_keyboard_and_the_mouse_take_it_back(driver, use):
    driver.move_pointer(100, 100)
    driver.tap(Pad.A)
    assert device(driver) == "gamepad"
    use(driver)
    assert device(driver) == "keyboard"


def test_a_bumped_mouse_a_release_a_stuck_stick_and_the_background_change_nothing(driver):
    driver.press(Key.F)
    driver.press(GamepadAxis.RIGHT_X, 1)
    driver.release(Key.F)
    driver.move_pointer(600, 300)  # the first that is heard of the pointer
    driver.move_pointer(610, 305)
    assert device(driver) == "gamepad"
    driver.tap(Key.F)
    driver.press(GamepadAxis.RIGHT_X, 0.98)
    driver.focus(False)
    driver.tap(Pad.A)
    assert device(driver) == "keyboard"


def test_what_a_widget_takes_counts_and_its_callback_already_knows(game, driver):
    seen = []
    game.scene.gui.open(gui.Button("Go", lambda: seen.append(game.input.prompt("Jump")), name="go"))
    driver.tap(Pad.A)
    driver.tap(Key.ENTER)
    driver.tap(Pad.A)
    driver.click_on("go")
    driver.run(1)
    assert seen == ["A", "Space", "A", "Space"] and not game.input.was_pressed("Jump")


@pytest.mark.parametrize(
    ("family", "names"), [("xbox", ["A", "LT"]), ("playstation", ["Cross", "L2"]), ("nintendo", ["B", "ZL"])]
)
def test_prompts_follow_the_device_and_fall_back_on_the_other(game, driver, family, names):
    prompt = game.input.prompt
    driver.connect_gamepad(1, family=family)
    driver.run(1)
    assert [prompt("Jump"), prompt("Aim"), prompt("Map")] == ["Space", names[1], "M"]
    driver.connect_gamepad(0, family="nintendo")
    driver.tap(Pad.X, pad=1)
    driver.run(1)
    assert [prompt("Jump"), prompt("Aim"), prompt("Map")] == [*names, "M"]
    assert (prompt("Jump", device="keyboard"), prompt("Map", device="gamepad")) == ("Space", "")


def test_it_replays_and_the_recording_does_not_tell_which_unread_key_took_over(tmp_path):
    code = """
        class Watcher(tw.Script):
            seen: str = ""
            def update(self):
                self.seen += self.input.prompt("Jump")[0]
                self.input.rumble(1, 0.5)

        def build(scene):
            scene.game.input.define("Jump", "J", "GamepadA")
            scene.spawn(Watcher(), name="watcher")
    """
    folder = make_game(tmp_path, code)
    with recording(folder) as driver:
        driver.connect_gamepad(family="playstation")
        for use in (lambda: driver.tap(Key.Z), lambda: driver.type_text("secret"), lambda: driver.tap(Key.J)):
            driver.tap(Pad.Y)
            driver.run(1)
            use()
            driver.run(1)
        driver.tap(Pad.Y)
        driver.run(1)
    events = [
        e for frame in read_recording(file_of(folder)).frames if frame.extras for e in frame.extras.input
    ]
    assert {event.key for event in events if isinstance(event, KeyChanged)} == {Key.J}
    assert events.count(KeyboardUsed()) == 2 and not any(isinstance(event, TextTyped) for event in events)
    with replaying(folder) as replay:
        assert replay.verify() is None
        assert replay.game.scene.find("watcher").get(tw.Script).seen == "CJCJCJC"
        assert Driver(replay.game).rumble() == (1, 1)
