"""Changing a velocity at a steady rate."""

from __future__ import annotations

from tickwright.core.vec2 import Vec2


def ramp(velocity: Vec2, goal: Vec2, acceleration: float, seconds: float) -> tuple[Vec2, Vec2]:
    """Return the way gone and the new velocity. It is exact, so the length of a step does not matter."""
    change = goal - velocity
    if not (acceleration and (amount := change.length)):
        return velocity * seconds, velocity
    if (needed := amount / acceleration) <= seconds:
        return goal * seconds - change * (needed / 2), goal
    reached = velocity + change * (seconds / needed)
    return (velocity + reached) * (seconds / 2), reached
