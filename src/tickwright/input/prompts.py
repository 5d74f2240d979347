"""The names of keys, buttons and bindings as a game shows them to a player."""

import re

from tickwright.input.binding import Binding
from tickwright.input.keys import Button, GamepadAxis, GamepadButton, Key, MouseButton, Place
from tickwright.input.layout import Layout, label_of

_NAMES: dict[Button | GamepadAxis, str] = {
    Key.ESCAPE: "Esc",
    Key.NUMPAD_ADD: "Numpad +",
    Key.NUMPAD_SUBTRACT: "Numpad -",
    Key.NUMPAD_MULTIPLY: "Numpad *",
    Key.NUMPAD_DIVIDE: "Numpad /",
    Key.NUMPAD_DECIMAL: "Numpad .",
    MouseButton.LEFT: "Left click",
    MouseButton.RIGHT: "Right click",
    MouseButton.MIDDLE: "Middle click",
    MouseButton.BACK: "Mouse 4",
    MouseButton.FORWARD: "Mouse 5",
    GamepadButton.LEFT_SHOULDER: "LB",
    GamepadButton.RIGHT_SHOULDER: "RB",
    GamepadButton.LEFT_TRIGGER: "LT",
    GamepadButton.RIGHT_TRIGGER: "RT",
    GamepadButton.LEFT_STICK: "LS",
    GamepadButton.RIGHT_STICK: "RS",
    GamepadButton.DPAD_UP: "D-pad up",
    GamepadButton.DPAD_DOWN: "D-pad down",
    GamepadButton.DPAD_LEFT: "D-pad left",
    GamepadButton.DPAD_RIGHT: "D-pad right",
    GamepadAxis.LEFT_X: "Left stick",
    GamepadAxis.LEFT_Y: "Left stick",
    GamepadAxis.RIGHT_X: "Right stick",
    GamepadAxis.RIGHT_Y: "Right stick",
    GamepadAxis.LEFT_TRIGGER: "LT",
    GamepadAxis.RIGHT_TRIGGER: "RT",
}
_CLUSTERS: dict[tuple[Button | GamepadAxis, ...], str] = {
    (Key.UP, Key.DOWN, Key.LEFT, Key.RIGHT): "Arrows",
    (
        GamepadButton.DPAD_UP,
        GamepadButton.DPAD_DOWN,
        GamepadButton.DPAD_LEFT,
        GamepadButton.DPAD_RIGHT,
    ): "D-pad",
    (GamepadButton.DPAD_LEFT, GamepadButton.DPAD_RIGHT): "D-pad",
    (GamepadButton.DPAD_UP, GamepadButton.DPAD_DOWN): "D-pad",
}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z0-9])")


def control_prompt(control: Button | GamepadAxis, layout: Layout) -> str:
    """Return a name such as "W", "Left Shift", "Right click" or "LB"."""
    if control in _NAMES:
        return _NAMES[control]
    name = label_of(control, layout) if isinstance(control, Key | Place) else str(control.value)
    return _WORD_BREAK.sub(" ", name)


def binding_prompt(binding: Binding, layout: Layout) -> str:
    """Return a name such as "Ctrl+S", "W/A/S/D", "Arrows" or "Left stick"."""
    if binding.controls in _CLUSTERS:
        return _CLUSTERS[binding.controls]
    names = [control_prompt(control, layout) for control in binding.controls]
    if binding.type == "vector":
        names = [names[0], names[2], names[1], names[3]]
    held = [control_prompt(key, layout) for key in binding.modifiers]
    return "+".join([*held, "/".join(dict.fromkeys(names))])
