"""The device events that a player would cause to work a key, a button or an action."""

import math

from tickwright.core.vec2 import Vec2
from tickwright.input.binding import Binding
from tickwright.input.events import (
    GamepadAxisMoved,
    GamepadButtonChanged,
    InputEvent,
    MouseButtonChanged,
    key_changed,
)
from tickwright.input.held import TRIGGERS
from tickwright.input.keys import MODIFIER_SIDES, Button, GamepadAxis, GamepadButton, Key, MouseButton, Place
from tickwright.input.layout import Layout, key_at, place_of

Hold = dict[tuple[Button | GamepadAxis, int], float]
"""How far each control is pushed, by the control and the number of its gamepad."""

_TRIGGER_AXES = {button: axis for axis, button in TRIGGERS.items()}


def physical(control: Button | GamepadAxis, layout: Layout) -> Button | GamepadAxis:
    """Return one name for a key, whether it was named by its letter or by its place."""
    return key_at(control, layout) if isinstance(control, Place) else control


def event_for(control: Button | GamepadAxis, pad: int, amount: float, layout: Layout) -> InputEvent:
    """Return the event that puts a control at `amount`, where 0 is let go."""
    if isinstance(control, Place):
        return key_changed(key_at(control, layout), control, bool(amount))
    if isinstance(control, Key):
        key = MODIFIER_SIDES.get(control, (control,))[0]
        return key_changed(key, place_of(key, layout), bool(amount))
    if isinstance(control, MouseButton):
        return MouseButtonChanged(control, bool(amount))
    if isinstance(control, GamepadAxis):
        return GamepadAxisMoved(pad, control, amount)
    if control in _TRIGGER_AXES:
        return GamepadAxisMoved(pad, _TRIGGER_AXES[control], amount)
    return GamepadButtonChanged(pad, control, bool(amount))


def is_on_gamepad(binding: Binding) -> bool:
    """Tell whether a gamepad alone can work a binding."""
    return all(isinstance(control, GamepadButton | GamepadAxis) for control in binding.controls)


def hold_for(binding: Binding, value: Vec2, pad: int) -> Hold | None:
    """Return what to hold so that a binding gives `value`, or None if it cannot.

    Keys cannot be held part way, so they only follow the value's signs.
    """
    x, y = value
    if binding.type in ("gamepadAxis", "gamepadStick"):
        length = value.length
        reach = (binding.dead_zone + min(length, 1) * (1 - binding.dead_zone)) / length if length else 0
        amounts = [x * reach, y * reach][: len(binding.controls)]
        if binding.invert:
            amounts[-1] = -amounts[-1]
        if binding.controls[0] in TRIGGERS and amounts[0] < 0:
            return None
    elif binding.type == "vector":
        amounts = [y < 0, y > 0, x < 0, x > 0]
    elif binding.type == "axis":
        amounts = [x < 0, x > 0]
    elif x < 0:
        return None
    else:
        amounts = [math.ceil(min(x, 1))]
    pushed = [(modifier, 1.0) for modifier in binding.modifiers if x]
    number = pad if binding.pad is None else binding.pad
    return {
        (control, number): float(amount)
        for control, amount in (*pushed, *zip(binding.controls, amounts, strict=True))
        if amount
    }
