"""The controls and bindings that the editor offers, and what it calls them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtWidgets import QMenu

from tickwright.editor.look.widgets import action
from tickwright.input.binding import Binding
from tickwright.input.keys import Button, GamepadAxis, GamepadButton, Key, MouseButton, Place
from tickwright.input.layout import US_KEYS

TYPES = {
    "key": "Key",
    "mouse": "Mouse button",
    "gamepadButton": "Gamepad button",
    "axis": "Two keys",
    "vector": "Four keys",
    "gamepadAxis": "Gamepad axis",
    "gamepadStick": "Gamepad stick",
}
USUAL = {
    "Left and Right": Binding.axis("Left", "Right"),
    "Up and Down": Binding.axis("Up", "Down"),
    "A and D": Binding.axis("PlaceA", "PlaceD"),
    "D-pad left and right": Binding.axis("DpadLeft", "DpadRight"),
    "Arrows": Binding.vector("Up", "Down", "Left", "Right"),
    "WASD": Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD"),
    "D-pad": Binding.vector("DpadUp", "DpadDown", "DpadLeft", "DpadRight"),
    **{axis.value: Binding.gamepad_axis(axis) for axis in GamepadAxis},
    "Left": Binding.gamepad_stick("left"),
    "Right": Binding.gamepad_stick("right"),
}
"""The bindings of more than one button that are offered whole."""

_MOVING = [key for key in Key if key in US_KEYS.values()]
_GROUPS: dict[str, Sequence[Button]] = {
    "Letters": [key for key in _MOVING if len(key.value) == 1],
    "Digits and marks": [key for key in _MOVING if len(key.value) > 1],
    "Letters, by place": [place for place in Place if len(place.name) == 1],
    "Digits and marks, by place": [place for place in Place if len(place.name) > 1],
    "Function keys": [key for key in Key if re.fullmatch(r"F\d+", key.value)],
    "Number pad": [key for key in Key if key.value.startswith("Numpad")],
    "Other keys": [key for key in Key if key not in _MOVING and not re.match(r"F\d|Numpad", key.value)],
    "Mouse": list(MouseButton),
    "Gamepad": list(GamepadButton),
}


def caption_of(control: Button | GamepadAxis) -> str:
    if isinstance(control, Place):
        return f"{caption_of(US_KEYS[control])} (place)"
    words = re.sub(r"^D(?=\d)", "", re.sub(r"(?<=[a-z])(?=[A-Z\d])", " ", control.value))
    if isinstance(control, GamepadButton):
        return words.replace("Dpad", "D-pad") if "Dpad" in words else f"Pad {words}"
    return "Mouse " * isinstance(control, MouseButton) + words


def binding_of(control: Button, modifiers: Iterable[Key] = (), pad: int | None = None) -> Binding:
    """Return the binding of one key or button."""
    if isinstance(control, GamepadButton):
        return Binding.gamepad_button(control, pad=pad)
    if isinstance(control, MouseButton):
        return Binding.mouse(control, *modifiers)
    return Binding.key(control, *modifiers)


def offer_controls(menu: QMenu, choose: Callable[[Button], object]) -> None:
    """Fill a menu with every key and button."""
    for title, controls in _GROUPS.items():
        menu.addMenu(group := QMenu(title, menu))
        for control in controls:
            action(group, caption_of(control), partial(choose, control))
