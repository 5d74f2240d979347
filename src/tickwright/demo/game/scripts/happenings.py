"""The events by which the things in a level tell the referee."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SparkTaken:
    pass


@dataclass(frozen=True)
class LanternLit:
    pass


@dataclass(frozen=True)
class HeroFell:
    pass


@dataclass(frozen=True)
class GoalReached:
    next_level: str = ""
    """A scene file, or nothing at the journey's end."""


@dataclass(frozen=True)
class HintChanged:
    text: str
