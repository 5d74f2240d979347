"""Bricks with which a game without code uses `Health`."""

from dataclasses import dataclass

from tickwright.extend import Actuator, Probe, Sensor, Wiring
from tickwright_health.health import Health


@dataclass(frozen=True)
class Hurt(Actuator, needs="tickwright_health:Health"):
    """Takes points from its own entity, from the rule's "@other", or from the entities named `target`."""

    points: float = 10.0
    target: str = ""

    def check(self) -> None:
        if self.points < 0:
            raise ValueError("points is 0 or more")

    def act(self, wiring: Wiring) -> None:
        for entity in wiring.targets(self.target):
            if entity.has(Health):
                entity.get(Health).hurt(self.points)


@dataclass(frozen=True)
class Defeated(Sensor, needs="tickwright_health:Health"):
    """On while its entity has no hit points left."""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        return not wiring.entity.get(Health).points
