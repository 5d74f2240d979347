import json
import math

import pytest

from tickwright.core.errors import ConfigError
from tickwright.input import Binding, GamepadAxis, GamepadButton, Input, Key, MouseButton
from tickwright.input.events import (
    FocusChanged,
    GamepadAxisMoved,
    GamepadButtonChanged,
    GamepadConnected,
    GamepadDisconnected,
    KeyChanged,
    MouseButtonChanged,
    PointerMoved,
    TextTyped,
    WheelTurned,
)
from tickwright.input.profile import InputProfile


@pytest.fixture
def input():
    input = Input(InputProfile(), lambda point: point / 2, lambda point: point + (100, 0))
    input.define("Jump", Key.SPACE, Key.W, GamepadButton.A)
    input.define("Run", Binding.axis("A", "D"), Binding.axis("Left", "Right"), GamepadAxis.LEFT_X)
    input.define("Move", Binding.vector("W", "S", "A", "D"), Binding.gamepad_stick())
    return input


def down(key):
    return KeyChanged(key, True)


def up(key):
    return KeyChanged(key, False)


def frame(input, *events, stopped=False):
    input._begin_frame(events, stopped)


def state(controls, control):
    """P for pressed, D for down, R for released."""
    asked = (controls.was_pressed, controls.is_down, controls.was_released)
    return "".join(letter for letter, ask in zip("PDR", asked, strict=True) if ask(control))


def steps(input, count, look):
    seen = []
    for _ in range(count):
        input._presses.begin_step()
        seen.append(look())
    input._presses.end_steps()
    return seen


@pytest.mark.parametrize(
    ("control", "event"),
    [
        (Key.SPACE, lambda held: KeyChanged(Key.SPACE, held)),
        ("Jump", lambda held: KeyChanged(Key.SPACE, held)),
        (MouseButton.LEFT, lambda held: MouseButtonChanged(MouseButton.LEFT, held)),
        (GamepadButton.A, lambda held: GamepadButtonChanged(0, GamepadButton.A, held)),
        (GamepadButton.LEFT_TRIGGER, lambda held: GamepadAxisMoved(0, GamepadAxis.LEFT_TRIGGER, float(held))),
    ],
)
def test_a_press_lasts_one_frame_and_repeats_are_nothing(input, control, event):
    seen = [state(input, control)]
    for held in ([True], [], [True] * 30, [False], [False], [True, False], []):
        frame(input, *map(event, held))
        seen.append(state(input, control))
    assert seen == ["", "PD", "D", "D", "R", "", "PR", ""]


def test_an_action_with_two_keys_held_is_pressed_and_released_once(input):
    seen = []
    for event in (down(Key.SPACE), down(Key.W), up(Key.SPACE), up(Key.W)):
        frame(input, event)
        seen.append(state(input, "Jump"))
    assert seen == ["PD", "D", "D", "R"]


def test_axes_and_vectors(input):
    frame(input, down(Key.D), down(Key.RIGHT), down(Key.W))
    assert (input.axis("Run"), input.axis("Jump")) == (1, 1)
    assert input.vector("Move") == pytest.approx((math.sqrt(0.5), -math.sqrt(0.5)))
    frame(input, up(Key.RIGHT), down(Key.A))
    assert (input.axis("Run"), input.vector("Move")) == (0, (0, -1))
    frame(input, up(Key.D))
    assert (input.axis("Run"), state(input, "Run")) == (-1, "PD")


def test_modifiers(input):
    input.define("Save", "Ctrl+S")
    frame(input, down(Key.S))
    assert state(input, "Save") == ""
    frame(input, up(Key.S), down(Key.RIGHT_CTRL), down(Key.S))
    assert (state(input, "Save"), state(input, Key.CTRL), state(input, Key.LEFT_CTRL)) == ("PD", "PD", "")
    frame(input, down(Key.LEFT_CTRL), up(Key.RIGHT_CTRL))
    assert (state(input, "Save"), state(input, Key.CTRL)) == ("D", "D")
    frame(input, up(Key.LEFT_CTRL))
    assert state(input, "Save") == "R"


def test_mistakes_say_what_was_meant(input):
    for ask in (input.is_down, input.was_pressed, input.was_released, input.axis, input.vector, input.rebind):
        with pytest.raises(ConfigError, match=r"no action 'Jmup'\. Did you mean 'Jump'"):
            ask("Jmup")
    with pytest.raises(ConfigError, match=r"tw\.Key\.ESCAPE"):
        input.is_down("esc")
    with pytest.raises(ConfigError, match=r"use vector\(\)"):
        input.axis("Move")
    with pytest.raises(ConfigError, match="takes the name of an action"):
        input.axis(Key.A)


def test_pointer_wheel_text_and_pressed_buttons(input):
    frame(input, PointerMoved(10, 20), PointerMoved(math.nan, 0), WheelTurned(0, 1), WheelTurned(0.5, 2))
    assert (input.pointer_window, input.pointer_screen, input.pointer_world) == ((10, 20), (5, 10), (110, 20))
    assert input.wheel == (0.5, 3)
    frame(input, TextTyped("h"), down(Key.B), TextTyped("é"), MouseButtonChanged(MouseButton.LEFT, True))
    assert (input.text, input.pressed, input.wheel) == ("hé", (Key.B, MouseButton.LEFT), (0, 0))
    frame(input)
    assert (input.text, input.pressed, input.pointer_window) == ("", (), (10, 20))


def test_wheel_and_text_reach_exactly_one_step(input):
    frame(input, TextTyped("x"), stopped=True)
    frame(input, TextTyped("a"), WheelTurned(0, 1))
    frame(input, TextTyped("b"), WheelTurned(0, 1))
    assert steps(input, 2, lambda: (input.text, input.wheel.y)) == [("ab", 2), ("", 0)]
    assert input.text == "b"


def test_steps_miss_a_tap_in_a_pause_but_not_the_release_of_what_they_held(input):
    frame(input, down(Key.A))
    assert steps(input, 1, lambda: state(input, Key.A)) == ["PD"]
    frame(input, up(Key.A), down(Key.B), down(Key.C), stopped=True)
    frame(input, up(Key.B), stopped=True)
    frame(input)
    seen = steps(input, 2, lambda: [state(input, key) for key in (Key.A, Key.B, Key.C)])
    assert seen == [["R", "", "D"], ["", "", "D"]]
    frame(input, up(Key.C))
    assert steps(input, 1, lambda: state(input, Key.C)) == ["R"]


def test_losing_focus_releases_everything_once(input):
    pad_down = GamepadButtonChanged(0, GamepadButton.A, True)
    frame(input, down(Key.A), down(Key.D), MouseButtonChanged(MouseButton.LEFT, True), pad_down)
    frame(input, FocusChanged(False), pad_down)
    controls = (Key.A, MouseButton.LEFT, GamepadButton.A, "Jump", "Run")
    assert [state(input, control) for control in controls] == ["R", "R", "R", "R", ""]
    assert (state(input.gamepad(0), "Jump"), input.has_focus) == ("R", False)
    frame(input, FocusChanged(True), up(Key.A))
    assert [state(input, control) for control in controls] == [""] * 5


def test_unplugging_releases_a_held_stick_once(input):
    frame(input, GamepadConnected(0, "Pad"), GamepadAxisMoved(0, GamepadAxis.LEFT_X, 1))
    assert (input.axis("Run"), [pad.name for pad in input.gamepads]) == (1, ["Pad"])
    frame(input, GamepadDisconnected(0))
    for controls in (input, input.gamepad(0)):
        assert (controls.axis("Run"), controls.axis(GamepadAxis.LEFT_X), state(controls, "Run")) == (
            0,
            0,
            "R",
        )
    frame(input, GamepadDisconnected(0), GamepadDisconnected(5))
    assert (state(input, "Run"), input.gamepads) == ("", ())


@pytest.mark.parametrize(("raw", "value"), [(0.19, 0), (-0.2, 0), (0.6, 0.5), (-0.6, -0.5), (1, 1), (7, 1)])
def test_the_dead_zone_is_cut_out_evenly(input, raw, value):
    frame(input, GamepadAxisMoved(0, GamepadAxis.LEFT_X, raw))
    assert input.axis("Run") == pytest.approx(value)


def test_a_sticks_dead_zone_is_round(input):
    frame(
        input, GamepadAxisMoved(0, GamepadAxis.LEFT_X, 0.168), GamepadAxisMoved(0, GamepadAxis.LEFT_Y, -0.576)
    )
    assert input.vector("Move") == pytest.approx((0.14, -0.48))


def test_a_stick_that_trembles_at_half_way_presses_once_and_only_one_way(input):
    input.define("Up", Binding.gamepad_axis("LeftY", invert=True, dead_zone=0), kind="button")
    seen = []
    for raw in (1, -0.49, -0.51, -0.49, -0.51, -0.3):
        frame(input, GamepadAxisMoved(0, GamepadAxis.LEFT_Y, raw))
        seen.append(state(input, "Up"))
    assert seen == ["", "", "PD", "D", "D", "R"]


def test_each_player_reads_their_own_pad(input):
    input.define("SecondJump", Binding.gamepad_button("A", pad=1))
    frame(input, GamepadButtonChanged(0, GamepadButton.A, True), GamepadAxisMoved(1, GamepadAxis.LEFT_X, -1))
    one, two = input.gamepads
    assert (state(one, "Jump"), state(two, "Jump"), state(input, "SecondJump")) == ("PD", "", "")
    assert (one.axis("Run"), two.axis("Run"), input.axis("Run")) == (0, -1, -1)
    frame(input, GamepadButtonChanged(1, GamepadButton.A, True), down(Key.D))
    assert (state(two, "Jump"), state(input, "SecondJump"), state(input, "Jump")) == ("PD", "PD", "D")
    assert one.axis("Run") == 0
    with pytest.raises(ConfigError, match="0 to 15"):
        input.gamepad(16)


def test_rebinding_releases_the_old_key_and_does_not_fire_on_the_chosen_one(input):
    frame(input, down(Key.D), down(Key.J))
    input.rebind("Jump", input.pressed[1])
    input.rebind("Run", Binding.axis("Q", "E"))
    assert input.axis("Run") == 1
    frame(input)
    assert (state(input, "Jump"), state(input, "Run"), input.axis("Run")) == ("D", "R", 0)
    frame(input, up(Key.J), down(Key.SPACE))
    assert state(input, "Jump") == "R"
    frame(input, down(Key.J))
    assert state(input, "Jump") == "PD"


def test_bindings_can_be_saved_restored_and_reset(input):
    defaults = input.bindings("Jump")
    input.rebind("Jump", "J")
    input.define("Jump", *defaults)
    saved = json.loads(json.dumps(input.export_bindings()))
    input.reset_bindings()
    assert input.bindings("Jump") == defaults
    with pytest.raises(ConfigError, match="not a key"):
        input.import_bindings({"actions": {"Jump": ["K"], "Run": ["Nope"]}})
    assert input.bindings("Jump") == defaults
    saved["actions"] |= {"Gone": ["G"], "Move": ["M"]}
    input.import_bindings(saved)
    assert input.bindings("Jump") == (Binding.key(Key.J),)
    assert (input.actions, len(input.bindings("Move"))) == (("Jump", "Run", "Move"), 2)
