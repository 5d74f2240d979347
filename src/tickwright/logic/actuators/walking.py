"""Actuators that tell a Walker what to do."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tickwright.fields.checks import to_length
from tickwright.input.directions import DIRECTIONS, way_of
from tickwright.logic.actuators.targeted import Targeted
from tickwright.logic.wiring import Wiring
from tickwright.physics import CharacterController, Walker
from tickwright.physics.component import to_size
from tickwright.physics.sides import is_at_ledge
from tickwright.world.entity import Entity

_SKID = 3.5
"""The pixels that a Walker may slide on after it has turned back from a ledge."""


@dataclass(frozen=True)
class Walk(Targeted, needs="Walker"):
    """Has a Walker walk as far as an input action is pushed, or with no action in `direction`.

    It does so while the rule is on, at `pace` times its speed. An axis or a button action that is pushed
    its positive way goes in `direction`, or right.
    """

    action: str = ""
    direction: Literal["forward", "left", "right", "up", "down"] = "forward"
    pace: float = 1.0

    continuous = True

    def check(self) -> None:
        to_length(self.pace, "pace")

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        way = DIRECTIONS.get(self.direction)
        if self.action:
            way = way_of(wiring.runner.input, self.action, DIRECTIONS["right"] if way is None else way)
        entity.get(Walker).walk(way, self.pace)


@dataclass(frozen=True)
class _Upward(Targeted, needs="Walker", abstract=True):
    height: float | None = None

    def check(self) -> None:
        if self.height is not None:
            to_size(self.height, "height")


@dataclass(frozen=True)
class Jump(_Upward):
    """Has a Walker jump from the ground by `height` pixels, or else by its own jump height.

    If a key or an action fired the rule, letting go of that early makes the jump lower.
    """

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        buttons = (
            probe.sensor._button() for probe in wiring.probes if probe.holds and not probe.sensor.invert
        )
        if button := next(filter(None, buttons), None):
            entity.get(Walker).jump(self.height, held=button[0], direction=button[1])
        else:
            entity.get(Walker).jump(self.height)


@dataclass(frozen=True)
class Bounce(_Upward):
    """Throws a Walker up by `height` pixels, or else by its jump height, on the ground or in the air."""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        entity.get(Walker).bounce(self.height)


@dataclass(frozen=True)
class Drop(Targeted, needs="CharacterController"):
    """Lets a character fall through the one-way platform that it stands on."""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        entity.get(CharacterController).drop_through()


@dataclass(frozen=True)
class Turn(Targeted, needs="Walker"):
    """Has a Walker turn around, or face left, right, up or down. It does not skid off a ledge."""

    way: Literal["around", "left", "right", "up", "down"] = "around"

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        walker = entity.get(Walker)
        walker.face(DIRECTIONS.get(self.way, -walker.forward))
        x, y = walker.velocity
        skids = x * walker.forward.x < 0 and x * x * walker.acceleration_time > 2 * walker.speed * _SKID
        if skids and walker.is_grounded and is_at_ledge(entity, x):
            walker.velocity = 0.0, y
