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
    pass


@dataclass(frozen=True)
class HintChanged:
    text: str
