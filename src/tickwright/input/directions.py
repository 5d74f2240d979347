"""Reading an action of any kind as a direction."""

from __future__ import annotations

from typing import Literal, TypeAlias

from tickwright.core.vec2 import Vec2
from tickwright.input.input import Input, action_of
from tickwright.input.keys import Button

Direction: TypeAlias = Literal["any", "left", "right", "up", "down"]

DIRECTIONS = {"left": Vec2(-1, 0), "right": Vec2(1, 0), "up": Vec2(0, -1), "down": Vec2(0, 1)}
_PUSHED = 0.35  # under the 0.707 that each half of a diagonal has


def is_held(input: Input, control: Button | str, direction: str = "any") -> bool:
    """Tell whether a button or an action is held, or whether an action is pushed one way."""
    if direction == "any" or not isinstance(control, str):
        return input.is_down(control)
    way = DIRECTIONS[direction]
    if action_of(input, control).kind == "vector":
        return input.vector(control).dot(way) > _PUSHED
    return input.axis(control) * (way.x + way.y) > _PUSHED


def way_of(input: Input, action: str, positive: Vec2) -> Vec2:
    """Return which way an action is pushed, and how far. An axis or a button goes along `positive`."""
    if action_of(input, action).kind == "vector":
        return input.vector(action)
    return positive * input.axis(action)
