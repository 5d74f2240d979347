"""Sensors of how a character or a body stands and moves."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Literal

from tickwright.logic.brick import Sensor
from tickwright.logic.wiring import Probe, Wiring
from tickwright.physics import RigidBody, Walker
from tickwright.physics.sides import is_at_ledge, touched_on


@dataclass(frozen=True)
class Grounded(Sensor, needs="Collider"):
    """On while a character or a body touches a floor, a wall or a ceiling, or stands at a ledge.

    What it touches has this `name` and this `property`, where given, and is the rule's "@other". A Walker
    notices only the wall and the ledge that it faces.
    """

    side: Literal["floor", "wall", "ceiling", "ledge"] = "floor"
    name: str = ""
    property: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        entity, is_ledge = wiring.entity, self.side == "ledge"
        ahead = entity.get(Walker).forward.x if entity.has(Walker) else 0.0
        counts = partial(wiring.runner.matches, name=self.name, property=self.property)
        touched = touched_on(entity, "floor" if is_ledge else self.side, counts)
        found = [other for other, nx in touched if self.side != "wall" or nx * ahead <= 0]
        if is_ledge and found:
            ahead = ahead or (entity.get(RigidBody).velocity.x if entity.has(RigidBody) else 0.0)
            if not any(is_at_ledge(entity, way) for way in ([ahead] if ahead else [-1, 1])):
                found = []
        probe.other = found[0] if found else None
        # One that turns from a ledge and faces another must turn again.
        seen = (ahead > 0) if found and is_ledge else None
        if None not in (seen, probe.memory) and seen != probe.memory:
            probe.events = [probe.other]
        probe.memory = seen
        return bool(found)


@dataclass(frozen=True)
class Movement(Sensor, needs="Walker"):
    """On while a Walker is idle, runs, jumps up or falls, or in the tick after it takes off or lands."""

    doing: Literal["idle", "run", "jump", "fall", "take_off", "land"] = "take_off"

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        walker = wiring.entity.get(Walker)
        if self.doing not in ("take_off", "land"):
            return walker.doing == self.doing
        probe.events = [None] * (walker.has_landed if self.doing == "land" else walker.has_jumped)
        return bool(probe.events)
