"""Actuators that move entities."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Literal

from tickwright.core.errors import suggest
from tickwright.core.rect import RectLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_length, to_whole
from tickwright.graphics.cameras import Cameras
from tickwright.input.directions import DIRECTIONS, way_of
from tickwright.input.input import action_of
from tickwright.logic.actuators.targeted import Targeted
from tickwright.logic.bearing import bearing_of
from tickwright.logic.brick import Actuator
from tickwright.logic.wiring import OTHER, Wiring
from tickwright.navigation.agent import Agent, has_reached, lead
from tickwright.physics.bodies.rigid_body import RigidBody
from tickwright.physics.characters.controller import CharacterController
from tickwright.physics.characters.walker import Walker
from tickwright.physics.ramp import ramp
from tickwright.world.entity import Entity, placement_of, world_of

WAYPOINT = "waypoint"


def _move(entity: Entity, step: Vec2) -> None:
    if entity.has(CharacterController):
        entity.get(CharacterController).move(*step)
    else:
        entity.move(*step)


@dataclass(frozen=True)
class Motion(Targeted):
    """Moves by `move` pixels and turns by `turn` degrees on every tick in which its rule is on.

    With `local` the move turns with the entity. It stays inside the rectangle `within`, and a character
    is stopped by walls.
    """

    move: VecLike = (0.0, 0.0)
    turn: float = 0.0
    local: bool = False
    within: RectLike | None = None

    continuous = True

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        scale = world_of(entity).times.scale_of(entity)
        if self.turn:
            entity.rotation += self.turn * scale
        step = Vec2(*self.move)
        step = (bearing_of(entity, entity.rotation).outward(step) if self.local else step) * scale
        if self.within is not None:
            left, top, width, height = self.within
            x, y = entity.position + step
            step = Vec2(min(max(x, left), left + width), min(max(y, top), top + height)) - entity.position
        _move(entity, step)


@dataclass(frozen=True)
class Seek(Actuator):
    """Moves `speed` pixels toward the nearest entity named `toward`, on every tick in which its rule is on.

    `toward` may be "@other" or "@pointer". A negative speed flees, and `face` turns the entity that way.
    With `patrol` it visits each entity of the name in turn, and counts them in the property "waypoint".
    An entity with an Agent goes around walls, at the Agent's speed.
    """

    toward: str
    speed: float = 1.0
    face: bool = False
    patrol: bool = False

    continuous = True

    def check(self) -> None:
        if self.patrol and (self.speed < 0 or self.toward in ("", OTHER, "@pointer")):
            raise ValueError("patrol needs the name that its waypoints share, and a speed from 0 up")

    def act(self, wiring: Wiring) -> None:
        entity, goal = wiring.entity, self._goal(wiring)
        if goal is not None and entity.has(Agent):
            lead(entity.get(Agent), goal, flee=self.speed < 0)
            if self.face:
                entity.get(Agent).rotate = True
        elif goal is not None:
            self._step_toward(entity, goal.world_position if isinstance(goal, Entity) else goal)

    def _goal(self, wiring: Wiring) -> Entity | Vec2 | None:
        entity, here = wiring.entity, wiring.entity.world_position
        if self.toward == "@pointer":
            return world_of(entity).resource(Cameras).to_world(wiring.runner.input.pointer_screen)
        others = [other for other in wiring.targets(self.toward) if other is not entity]
        if not (self.patrol and others):
            goal = min(others, key=lambda other: here.distance_to(other.world_position), default=None)
            return goal if goal is None or goal.scene is entity.scene else goal.world_position
        properties = wiring.bricks.properties
        at = to_whole(properties.get(WAYPOINT, 0), f"the property {WAYPOINT!r}") % len(others)
        if has_reached(entity, others[at].world_position):
            at = (at + 1) % len(others)
        properties[WAYPOINT] = at
        return others[at]

    def _step_toward(self, entity: Entity, goal: Vec2) -> None:
        here, speed = entity.world_position, self.speed * world_of(entity).times.scale_of(entity)
        way = goal - here
        if way.length:
            step, parent = way.normalized() * min(speed, way.length), entity.parent
            if parent is not None:  # its position and its rotation are relative to that
                way = placement_of(parent).to_local(here + way) - entity.position
            if parent is None or entity.has(CharacterController):
                _move(entity, step)
            else:
                entity.world_position = here + step
            if self.face:
                entity.rotation = way.angle


@dataclass(frozen=True)
class Velocity(Targeted, needs="RigidBody"):
    """Sets a RigidBody's or a Walker's velocity in pixels a second, or with `add` adds to it.

    An axis left out is kept.
    """

    x: float | None = None
    y: float | None = None
    add: bool = False
    local: bool = False

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        body = entity.get(Walker) if entity.has(Walker) else entity.get(RigidBody)
        bearing = bearing_of(entity, entity.rotation, self.local)
        x, y = bearing.inward(body.velocity)
        x = x if self.x is None else self.x + x * self.add
        y = y if self.y is None else self.y + y * self.add
        body.velocity = bearing.outward(Vec2(x, y))


@dataclass(frozen=True)
class Drive(Targeted, needs="RigidBody"):
    """Moves a RigidBody as far as an input action is pushed, at up to `speed` pixels a second.

    It takes `acceleration_time` seconds to reach that. An axis action drives it only `along` one axis.
    """

    action: str
    speed: float = 200.0
    acceleration_time: float = 0.1
    along: Literal["x", "y"] = "x"

    continuous = True

    def check(self) -> None:
        to_length(self.speed, "speed")
        to_length(self.acceleration_time, "acceleration_time")

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        body, world, input = entity.get(RigidBody), world_of(entity), wiring.runner.input
        axis = DIRECTIONS["right" if self.along == "x" else "down"]
        goal = way_of(input, self.action, axis) * self.speed
        if action_of(input, self.action).kind != "vector":
            goal += body.velocity - axis * body.velocity.dot(axis)
        acceleration = self.speed / self.acceleration_time if self.acceleration_time else math.inf
        _, body.velocity = ramp(body.velocity, goal, acceleration, world.times.of(None).delta_time)


@dataclass(frozen=True)
class Teleport(Targeted):
    """Puts an entity at a position, or where the entity named `to` is, without a streak.

    An axis left out is kept. With `to`, `x` and `y` are measured from there.
    """

    x: float | None = None
    y: float | None = None
    to: str = ""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        if not self.to:
            entity.teleport(entity.x if self.x is None else self.x, entity.y if self.y is None else self.y)
        elif others := [other for other in wiring.targets(self.to) if other is not entity]:
            place = others[0].world_position + (self.x or 0.0, self.y or 0.0)
            entity.teleport(*(placement_of(entity.parent).to_local(place) if entity.parent else place))
        elif self.to != OTHER:
            names = world_of(entity).names
            raise LookupError(f"there is no other entity {self.to!r}.{suggest(self.to, names)}")
