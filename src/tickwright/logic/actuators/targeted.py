"""The base of the actuators that can act on other entities."""

from __future__ import annotations

from dataclasses import dataclass, field

from tickwright.logic.brick import Actuator
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import Entity


@dataclass(frozen=True)
class Targeted(Actuator, abstract=True):
    """Acts on its own entity, on the rule's "@other", or on every entity with the name in `target`."""

    target: str = field(default="", kw_only=True)

    def act(self, wiring: Wiring) -> None:
        for entity in wiring.targets(self.target) if self.target else (wiring.entity,):
            if entity.is_alive:
                self._act_on(entity, wiring)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        raise NotImplementedError
