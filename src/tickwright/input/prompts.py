"""The names of keys, buttons and bindings as a game shows them to a player."""

import re
from collections.abc import Callable
from typing import NamedTuple

from tickwright.input.binding import Binding
from tickwright.input.events import Family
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
_XBOX_NAMES = "A B X Y LB RB LT RT LS RS Back Start Guide".split()
_OWN_NAMES: dict[str, dict[str, str]] = {
    family: dict(zip(_XBOX_NAMES, names.split(), strict=True))
    for family, names in {
        "playstation": "Cross Circle Square Triangle L1 R1 L2 R2 L3 R3 Share Options PS",
        "nintendo": "B A Y X L R ZL ZR LS RS Minus Plus Home",
    }.items()
}
"""What other gamepads call the button that lies where an Xbox pad has each of its own."""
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


class Prompts(NamedTuple):
    """The names for one player's keyboard, gamepad and language."""

    layout: Layout
    family: Family
    translate: Callable[[str], str]

    def of_control(self, control: Button | GamepadAxis) -> str:
        """Return a name such as "W", "Left Shift", "Right click" or "LB"."""
        if isinstance(control, GamepadButton | GamepadAxis):
            name = _NAMES.get(control, str(control.value))
            return self.translate(_OWN_NAMES.get(self.family, {}).get(name, name))
        name = label_of(control, self.layout) if isinstance(control, Key | Place) else str(control.value)
        return self.translate(_NAMES.get(control) or _WORD_BREAK.sub(" ", name))

    def of_binding(self, binding: Binding) -> str:
        """Return a name such as "Ctrl+S", "W/A/S/D", "Arrows" or "Left stick"."""
        if binding.controls in _CLUSTERS:
            return self.translate(_CLUSTERS[binding.controls])
        names = list(map(self.of_control, binding.controls))
        if binding.type == "vector":
            names = [names[0], names[2], names[1], names[3]]
        return "+".join([*map(self.of_control, binding.modifiers), "/".join(dict.fromkeys(names))])
