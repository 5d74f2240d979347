"""One key or button among an action's bindings: finding it, and putting another in its place."""

from __future__ import annotations

from dataclasses import replace
from typing import Literal, NamedTuple, TypeAlias, get_args

from tickwright.core.errors import ConfigError
from tickwright.fields.checks import to_choice
from tickwright.input.binding import Binding, read_binding
from tickwright.input.keys import Button, GamepadAxis, GamepadButton, Place
from tickwright.input.profile import Action

Device: TypeAlias = Literal["keyboard", "gamepad"]
"""The mouse goes with the keyboard."""
Direction: TypeAlias = Literal["up", "down", "left", "right", "negative", "positive"]
DEVICES: tuple[Device, ...] = get_args(Device)

_PARTS: dict[str, dict[str, int]] = {
    "vector": {"up": 0, "down": 1, "left": 2, "right": 3},
    "axis": {"negative": 0, "positive": 1, "left": 0, "right": 1, "up": 0, "down": 1},
}


class Slot(NamedTuple):
    """The index of a binding in its action, and of a control in that binding."""

    binding: int
    control: int


def device_of(control: Button | GamepadAxis) -> Device:
    return "gamepad" if isinstance(control, GamepadButton | GamepadAxis) else "keyboard"


def slots_of(action: Action, direction: Direction | None, device: Device | None) -> list[Slot]:
    """Return the places that drive an action, or one direction of it, on a device or on any."""
    if direction is not None:
        to_choice(direction, "direction", get_args(Direction))
    if device is not None:
        to_choice(device, "device", DEVICES)
    found = [
        Slot(number, 0 if direction is None else _PARTS[binding.type][direction])
        for number, binding in enumerate(action.bindings)
        if direction is None or direction in _PARTS.get(binding.type, ())
    ]
    return [slot for slot in found if device in (None, device_of(control_at(action, slot)))]


def control_at(action: Action, slot: Slot) -> Button | GamepadAxis:
    return action.bindings[slot.binding].controls[slot.control]


def check_slot(
    name: str, action: Action, direction: Direction | None, device: Device | None, index: int
) -> None:
    """Raise `ConfigError` unless a key or a button can go there. A button action has room for one more."""
    if direction is None and action.kind != "button":
        words = ", ".join(map(repr, _PARTS[action.kind]))
        raise ConfigError(
            f"The action {name!r} is of the kind {action.kind!r}: give a direction, one of {words}."
        )
    if direction is not None and index >= len(slots_of(action, direction, device)):
        number, where = f" number {index}" if index else "", f" on the {device}" if device else ""
        raise ConfigError(f"The action {name!r} has no key or button{number} for {direction!r}{where}.")


def with_control(
    action: Action, control: Button, place: Place | None, direction: Direction | None, index: int
) -> tuple[Action, Binding]:
    """Return an action with a control in one place, and the binding that holds it.

    The place is on the control's own device if there is one. `place` stands in for a key where the old one
    was bound by place. If the control was elsewhere in the action, the old one goes there.
    """
    own = slots_of(action, direction, device_of(control))[index:]
    slot = next(iter(own if own or direction is None else slots_of(action, direction, None)[index:]), None)
    bindings = list(action.bindings)
    if slot is None:
        new = read_binding(control, "rebind_one()")
        return (action if new in bindings else action._replace(bindings=(*bindings, new))), new
    old, held = control_at(action, slot), bindings[slot.binding]
    by_place = any(isinstance(each, Place) for each in held.controls)
    chosen = place if place is not None and by_place else control
    if direction is None:
        new = replace(read_binding(chosen, "rebind_one()"), pad=held.pad)
        bindings = [held if each == new else each for each in bindings]
    else:
        controls = [old if each in (control, place) else each for each in held.controls]
        controls[slot.control] = chosen
        new = replace(held, controls=tuple(controls))
    bindings[slot.binding] = new
    return action._replace(bindings=tuple(bindings)), new
