"""Bindings: which controls drive an action, in Python and as the data of `input.json`."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from tickwright.core.errors import ConfigError
from tickwright.fields.kinds import Choice, Flag, Number, show
from tickwright.fields.objects import read_object
from tickwright.fields.where import Where
from tickwright.files.spelling import fold
from tickwright.input.keys import MODIFIER_SIDES, Button, GamepadAxis, GamepadButton, Key, MouseButton, Place

MAX_GAMEPADS = 16
DEAD_ZONE = 0.2

# For each type of binding: the keys that it needs, and those that it may have.
KEYS: dict[str, tuple[tuple[str, ...], tuple[str, ...]]] = {
    "key": (("key",), ("modifiers",)),
    "mouse": (("button",), ("modifiers",)),
    "axis": (("negative", "positive"), ("pad",)),
    "vector": (("up", "down", "left", "right"), ("pad",)),
    "gamepadButton": (("button",), ("pad",)),
    "gamepadAxis": (("axis",), ("deadZone", "invert", "pad")),
    "gamepadStick": (("stick",), ("deadZone", "invert", "pad")),
}
TYPE = Choice(tuple(KEYS), {"keyboard": "key", "mouseButton": "mouse", "gamepad": "gamepadButton"})
PAD = Number(0, MAX_GAMEPADS - 1, whole=True)
ZONE = Number(0, 0.95)
STICK = Choice(("left", "right"), {"leftStick": "left", "rightStick": "right"})

_STICKS = {
    "left": (GamepadAxis.LEFT_X, GamepadAxis.LEFT_Y),
    "right": (GamepadAxis.RIGHT_X, GamepadAxis.RIGHT_Y),
}
_MODIFIERS = tuple(key for both, sides in MODIFIER_SIDES.items() for key in (both, *sides))


@dataclass(frozen=True)
class Binding:
    """One way to drive an action. Make one with the class methods; `str()` gives a name such as "Ctrl+S".

    Controls are enum members or their names. `pad` ties a binding to one gamepad; otherwise any will do.
    """

    type: str
    controls: tuple[Button | GamepadAxis, ...]
    modifiers: tuple[Key, ...] = ()
    pad: int | None = None
    dead_zone: float = DEAD_ZONE
    invert: bool = False

    def __post_init__(self) -> None:
        if self.pad is not None:
            object.__setattr__(self, "pad", PAD.read(self.pad, "pad"))
        object.__setattr__(self, "dead_zone", ZONE.read(self.dead_zone, "deadZone"))
        object.__setattr__(self, "invert", Flag().read(self.invert, "invert"))

    @classmethod
    def key(cls, key: Key | Place | str, *modifiers: Key | str) -> Binding:
        """A key or a place, which counts only while all the modifiers (Shift, Ctrl, Alt, Meta) are down."""
        return cls("key", (parse_key(key),), _modifiers(modifiers))

    @classmethod
    def mouse(cls, button: MouseButton | str, *modifiers: Key | str) -> Binding:
        """A mouse button, which counts only while all the modifiers are down too."""
        return cls("mouse", (MouseButton.parse(button),), _modifiers(modifiers))

    @classmethod
    def axis(cls, negative: Button | str, positive: Button | str, *, pad: int | None = None) -> Binding:
        """Two keys or buttons that give -1 and 1, and 0 together."""
        return cls("axis", (parse_button(negative), parse_button(positive)), pad=pad)

    @classmethod
    def vector(
        cls,
        up: Button | str,
        down: Button | str,
        left: Button | str,
        right: Button | str,
        *,
        pad: int | None = None,
    ) -> Binding:
        """Four keys or buttons that give a direction. Up is -y."""
        return cls("vector", tuple(map(parse_button, (up, down, left, right))), pad=pad)

    @classmethod
    def gamepad_button(cls, button: GamepadButton | str, *, pad: int | None = None) -> Binding:
        """A gamepad's button."""
        return cls("gamepadButton", (GamepadButton.parse(button),), pad=pad)

    @classmethod
    def gamepad_axis(
        cls,
        axis: GamepadAxis | str,
        *,
        dead_zone: float = DEAD_ZONE,
        invert: bool = False,
        pad: int | None = None,
    ) -> Binding:
        """A trigger or one direction of a stick: 0 within the dead zone, and rising evenly from its edge."""
        return cls("gamepadAxis", (GamepadAxis.parse(axis),), (), pad, dead_zone, invert)

    @classmethod
    def gamepad_stick(
        cls,
        stick: Literal["left", "right"] = "left",
        *,
        dead_zone: float = DEAD_ZONE,
        invert: bool = False,
        pad: int | None = None,
    ) -> Binding:
        """A whole stick, with a round dead zone. `invert` swaps up and down."""
        return cls("gamepadStick", _STICKS[STICK.read(stick, "stick")], (), pad, dead_zone, invert)

    def __str__(self) -> str:
        if self.type == "gamepadStick":
            return f"Gamepad{self._stick.title()}Stick"
        return "".join(f"{key.value}+" for key in self.modifiers) + "/".join(map(name_of, self.controls))

    @property
    def _stick(self) -> str:
        return "left" if self.controls == _STICKS["left"] else "right"

    def _to_data(self) -> dict[str, Any]:
        needed, _ = KEYS[self.type]
        names = [name_of(control) if len(needed) > 1 else control.value for control in self.controls]
        data: dict[str, Any] = {"type": self.type}
        data.update(zip(needed, [self._stick] if self.type == "gamepadStick" else names, strict=True))
        if self.modifiers:
            data["modifiers"] = [key.value for key in self.modifiers]
        if self.dead_zone != DEAD_ZONE:
            data["deadZone"] = self.dead_zone
        if self.invert:
            data["invert"] = True
        if self.pad is not None:
            data["pad"] = self.pad
        return data


BindingLike: TypeAlias = Binding | Button | GamepadAxis | str | Mapping[str, Any]


def name_of(control: Button | GamepadAxis) -> str:
    """Return a name that says which device a control is on: "A", "PlaceA", "MouseLeft", "GamepadA"."""
    if isinstance(control, Key | Place):
        return str(control.value)
    return ("Mouse" if isinstance(control, MouseButton) else "Gamepad") + str(control.value)


def parse_key(name: object) -> Key | Place:
    """Return the key that has this name, or the place if the name begins with "Place"."""
    is_place = isinstance(name, Place) or (isinstance(name, str) and fold(name).startswith("place"))
    return Place.parse(name) if is_place else Key.parse(name)


def parse_button(name: object) -> Button:
    """Return the key, or else the mouse or gamepad button, that has this name. Undoes `name_of`."""
    if isinstance(name, Button):
        return name
    word = fold(name) if isinstance(name, str) else ""
    if word.startswith("mouse"):
        return MouseButton.parse(word.removeprefix("mouse"))
    if word.startswith("gamepad"):
        return GamepadButton.parse(word.removeprefix("gamepad"))
    if word.startswith("dpad") or word.endswith(("shoulder", "trigger", "stick")):
        return GamepadButton.parse(name)
    return parse_key(name)


def _modifiers(names: Any) -> tuple[Key, ...]:
    if isinstance(names, str):
        names = [name for name in re.split("[+,|]", names) if fold(name) not in ("", "none")]
    if not isinstance(names, list | tuple):
        raise ConfigError(f'modifiers is {show(names)}, but must be a list such as ["Ctrl", "Shift"].')
    keys = tuple(dict.fromkeys(map(Key.parse, names)))
    for key in keys:
        if key not in _MODIFIERS:
            raise ConfigError(f"{key.value!r} is not a modifier. They are Shift, Ctrl, Alt and Meta.")
    return keys


def _from_name(name: object) -> Binding:
    """Read the short form: a control, or a chord such as "Ctrl+S"."""
    if isinstance(name, GamepadAxis):
        return Binding.gamepad_axis(name)
    modifiers: tuple[Key, ...] = ()
    if isinstance(name, str) and (chord := re.fullmatch(r"(.+?)\+([^+]+|\+)", name)):
        with contextlib.suppress(ConfigError):
            modifiers, name = _modifiers(chord[1]), chord[2]
    button = parse_button(name)
    if isinstance(button, Key | Place):
        return Binding.key(button, *modifiers)
    if isinstance(button, MouseButton):
        return Binding.mouse(button, *modifiers)
    if modifiers:
        raise ConfigError("a gamepad button takes no modifiers.")
    return Binding.gamepad_button(button)


_PARSERS: dict[str, Callable[[Any], Button | GamepadAxis]] = {
    "key": parse_key,
    "mouse": MouseButton.parse,
    "axis": parse_button,
    "vector": parse_button,
    "gamepadButton": GamepadButton.parse,
    "gamepadAxis": GamepadAxis.parse,
}


def _type_of(data: Mapping[Any, Any], where: Where) -> str:
    given = {fold(str(key)): value for key, value in data.items()}
    if "type" in given:
        return str(TYPE.read(given["type"], where.at("type")))
    fitting = [name for name, (needed, _) in KEYS.items() if needed[0] in given]
    if len(fitting) != 1:
        raise where.error(f' needs a "type": {TYPE.allowed}.')
    return fitting[0]


def read_binding(data: object, where: Where | str) -> Binding:
    """Return the binding that a `BindingLike` stands for, or raise `ConfigError` that says `where`."""
    if isinstance(data, Binding):
        return data
    where = Where(subject=where) if isinstance(where, str) else where
    if not isinstance(data, Mapping):
        with where.blaming():
            return _from_name(data)
    kind = _type_of(data, where)
    needed, optional = KEYS[kind]
    found = read_object(data, ("type", *needed, *optional), where)
    values = {key: value for key, value in found.items() if value is not None}
    if missing := [f'"{key}"' for key in needed if key not in values]:
        raise where.error(f' has the type "{kind}", which needs {" and ".join(missing)}.')
    controls: list[Button | GamepadAxis] = []
    for key in needed:
        with where.blaming(key):
            controls += (
                _STICKS[STICK.read(values[key], key)] if key == "stick" else [_PARSERS[kind](values[key])]
            )
    with where.blaming("modifiers"):
        modifiers = _modifiers(values.get("modifiers", ()))
    pad = PAD.read(values["pad"], where.at("pad")) if "pad" in values else None
    dead_zone = ZONE.read(values.get("deadZone", DEAD_ZONE), where.at("deadZone"))
    invert = Flag().read(values.get("invert", False), where.at("invert"))
    return Binding(kind, tuple(controls), modifiers, pad, dead_zone, invert)
