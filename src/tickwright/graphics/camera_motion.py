"""How a camera moves by itself: following an entity, and shaking."""

from __future__ import annotations

import math
import random

from tickwright.core.math import expm1, sin
from tickwright.core.vec2 import Vec2, new_tuple
from tickwright.state.kept import Kept, kept_as
from tickwright.world.entity import Entity, teleports_of


@kept_as("following")
class Following:
    """A point that trails a target. Its path is solved exactly, so it is the same at every frame rate."""

    declared_state = (
        Kept("target", holds=Entity),
        Kept("smoothing", holds=float),
        *(Kept(name, holds=Vec2) for name in ("offset", "dead_zone")),
        Kept("goal", holds=tuple[object, object]),
        Kept("is_unscaled", holds=bool),
        Kept("teleports", holds=int),
    )

    def __init__(self, target: Entity, smoothing: float, offset: Vec2, dead_zone: Vec2, jump: bool) -> None:
        self.target, self.smoothing, self.offset, self.dead_zone = target, smoothing, offset, dead_zone
        self.is_unscaled = False
        self.goal = target.drawn_position + offset
        self.teleports = -1 if jump else teleports_of(target)

    def advance(self, position: Vec2, seconds: float) -> Vec2:
        (x, y), (before_x, before_y) = position, self.goal
        aim_x, aim_y = aim = self.target.drawn_position + self.offset
        if not math.isfinite(aim_x + aim_y):
            return position
        teleports = teleports_of(self.target)
        if teleports != self.teleports:
            self.teleports, self.goal = teleports, aim
            return aim
        across, down = self.dead_zone
        goal_x = clamp(before_x, aim_x - across / 2, aim_x + across / 2)
        goal_y = clamp(before_y, aim_y - down / 2, aim_y + down / 2)
        self.goal = new_tuple(Vec2, (goal_x, goal_y))
        if not self.smoothing:
            return self.goal
        span = seconds / self.smoothing
        if not span:
            return position
        closed = -expm1(-span)
        x = x + (before_x - x) * closed + (goal_x - before_x) * (1 - closed / span)
        y = y + (before_y - y) * closed + (goal_y - before_y) * (1 - closed / span)
        return new_tuple(Vec2, (x, y))


@kept_as("shake")
class Shake:
    """A shake that fades out. Each axis adds two waves of different lengths, so that it does not repeat."""

    declared_state = (
        *(Kept(name, holds=float) for name in ("strength", "duration", "age")),
        Kept("waves", "_waves", list[tuple[float, float]]),
    )

    def __init__(self, strength: float, duration: float, frequency: float, source: random.Random) -> None:
        self.strength, self.duration, self.age = strength, duration, 0.0
        self._waves = [
            (math.tau * frequency * pace * source.uniform(0.85, 1.15), source.uniform(0, math.tau))
            for pace in (1.0, 0.57, 1.0, 0.63)
        ]

    def offset(self) -> Vec2:
        a, b, c, d = (sin(pace * self.age + phase) for pace, phase in self._waves)
        return Vec2(2 * a + b, 2 * c + d) * (self.strength * (1 - self.age / self.duration) / 3)


def clamp(value: float, low: float, high: float) -> float:
    """Keep a value in a range. A range that is inside out gives its middle."""
    if low <= high:
        return low if value < low else high if value > high else value
    return (low + high) / 2
