"""Changing one binding of an action, and the names that a player is shown."""

import pytest

import tickwright as tw


@pytest.fixture
def input(game):
    dpad = tw.Binding.vector("DpadUp", "DpadDown", "DpadLeft", "DpadRight")
    wasd = tw.Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD")
    game.input.define("Move", wasd, tw.Binding.vector("Up", "Down", "Left", "Right"), dpad)
    game.input.define("Run", tw.Binding.axis("A", "D"), tw.GamepadAxis.LEFT_X)
    game.input.define("Jump", "Space", "Ctrl+K", tw.Binding.gamepad_button("A", pad=1))
    game.input.define("Map", "M")
    return game.input


@pytest.mark.parametrize(
    ("action", "control", "options", "number", "binding"),
    [
        ("Move", "I", {"direction": "up"}, 0, "PlaceI/PlaceS/PlaceA/PlaceD"),
        ("Move", "S", {"direction": "up"}, 0, "PlaceS/PlaceW/PlaceA/PlaceD"),
        ("Move", "J", {"direction": "left", "index": 1}, 1, "Up/Down/J/Right"),
        (
            "Move",
            "GamepadY",
            {"direction": "up"},
            2,
            "GamepadY/GamepadDpadDown/GamepadDpadLeft/GamepadDpadRight",
        ),
        ("Run", "MouseRight", {"direction": "right"}, 0, "A/MouseRight"),
        ("Run", "GamepadX", {"direction": "negative"}, 0, "GamepadX/D"),
        ("Jump", "J", {"index": 1}, 1, "J"),
        ("Jump", "GamepadB", {}, 2, "GamepadB"),
        ("Map", "GamepadBack", {}, 1, "GamepadBack"),
    ],
)
def test_only_one_binding_changes(input, action, control, options, number, binding):
    before = input.bindings(action)
    new = input.rebind_one(action, control, **options)
    assert str(new) == binding
    assert input.bindings(action) == (*before[:number], new, *before[number + 1 :])
    saved = input.export_bindings()
    input.reset_bindings()
    input.import_bindings(saved)
    assert input.bindings(action)[number] == new and list(saved["actions"]) == [action]


def test_a_binding_stays_tied_to_its_gamepad(input):
    assert input.rebind_one("Jump", "GamepadB").pad == 1


def test_prompts(input):
    assert [input.prompt("Move", index=index) for index in range(4)] == ["W/A/S/D", "Arrows", "D-pad", ""]
    assert input.prompt("Move", "left", device="gamepad") == "D-pad left"
    assert input.prompt("Run", device="gamepad") == "Left stick"
    assert input.prompt("Jump", index=1) == "Ctrl+K"
    names = {
        "LeftShift": "Left Shift",
        "D1": "1",
        "F11": "F11",
        "Numpad5": "Numpad 5",
        "MouseLeft": "Left click",
    }
    for control, name in names.items():
        input.rebind_one("Map", control)
        assert input.prompt("Map") == name


@pytest.mark.parametrize(
    ("action", "options", "words"),
    [
        ("Move", {}, "give a direction"),
        ("Run", {"direction": "left", "index": 1}, "no key or button number 1"),
        ("Jmp", {}, "Did you mean 'Jump'"),
    ],
)
def test_mistakes(input, action, options, words):
    with pytest.raises(tw.ConfigError, match=words):
        input.rebind_one(action, "J", **options)
