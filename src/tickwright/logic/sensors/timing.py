"""Sensors of time and chance."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.logic.brick import Sensor
from tickwright.logic.wiring import Probe, Wiring


@dataclass(frozen=True)
class Always(Sensor):
    """Always on: its rule fires once on becoming live, and with `pulse` on every tick."""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        return True


@dataclass(frozen=True)
class Delay(Sensor):
    """Turns on in the rule's `ticks`th tick, for `duration` ticks (0: for good).

    With `repeat` it does so every `ticks` ticks, and a `duration` of 0 is one tick.
    """

    ticks: int = 60
    duration: int = 0
    repeat: bool = False

    def check(self) -> None:
        if self.ticks < 1 or self.duration < 0:
            raise ValueError("a delay's ticks are 1 or more, and its duration is 0 or more")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        since = wiring.age + 1 - self.ticks
        if since < 0:
            return False
        if not self.repeat:
            return not self.duration or since < self.duration
        if since % self.ticks == 0:
            probe.events = [None]
        return since % self.ticks < max(self.duration, 1)


@dataclass(frozen=True)
class Random(Sensor):
    """Draws once every `skipped_ticks` + 1 ticks, and with this `chance` is on for that tick."""

    chance: float = 0.5

    def check(self) -> None:
        if not 0 <= self.chance <= 1:
            raise ValueError(f"a chance is from 0 to 1, not {self.chance:g}")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        if wiring.age % (wiring.skipped_ticks(self) + 1) or wiring.runner.random.random() >= self.chance:
            return False
        probe.events = [None]
        return True
