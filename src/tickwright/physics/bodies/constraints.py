"""Building pymunk's constraints from joints."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import pymunk

from tickwright.core.errors import suggest
from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.physics import checks
from tickwright.physics.bodies.joints import DistanceJoint, HingeJoint, Joint, SliderJoint, SpringJoint
from tickwright.physics.bodies.parts import Body, release, to_local
from tickwright.physics.columns import DYNAMIC, STATIC
from tickwright.world.component import entity_of
from tickwright.world.entity import (
    Entity,
    world_of,
)

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_BINDING_SETTINGS = ("other", "anchor", "other_anchor", "angle")


class _Grip(NamedTuple):
    """How the two stood when the joint took hold. Points are relative to each body."""

    settings: tuple[object, ...]
    here: Vec2
    there: Vec2
    length: float
    turn: float
    """Radians by which this body was turned from the other."""
    rail: Vec2


class Connection:
    """One joint's constraints. It has no bodies while it waits to be built."""

    def __init__(self, joint: Joint, entity: Entity) -> None:
        self.joint = joint
        self.entity = entity
        self.other: Entity | None = None
        self.grip: _Grip | None = None
        self.bodies: list[Body] = []
        self.constraints: list[pymunk.Constraint] = []


class Constraints:
    """Every joint of a scene. Dictionaries are keyed by `id(joint)`, and keep the order of arrival."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.all: dict[int, Connection] = {}
        self._breakable: dict[int, Connection] = {}

    def update(self, seconds: float) -> None:
        physics = self.simulation.physics
        if not physics.changed_joints:
            return
        ready = []
        for key, joint in list(physics.changed_joints.items()):
            connection = self.all.pop(key, None)
            self._breakable.pop(key, None)
            if connection is not None:
                self._unbuild(connection)
            entity = entity_of(joint)
            if entity is not None and entity.is_alive and world_of(entity) is self.simulation.world:
                connection = (
                    connection
                    if connection is not None and connection.entity is entity
                    else Connection(joint, entity)
                )
                if self._find_ends(connection):
                    self.all[key] = connection
                    ready.append(connection)
        physics.changed_joints.clear()
        self.simulation.transforms.sync()
        for connection in ready:
            self._build(connection, seconds)
        for connection in ready:
            physics.changed_joints.pop(id(connection.joint), None)

    def loosen(self, connection: Connection) -> None:
        """Take a joint off a body that is going, to be built again at the next step if it still can be."""
        self._unbuild(connection)
        self.simulation.physics.changed_joints[id(connection.joint)] = connection.joint

    def break_strained(self, seconds: float) -> None:
        for connection in list(self._breakable.values()):
            limit = connection.joint.break_force
            if (
                limit is not None
                and connection.constraints
                and abs(connection.constraints[0].impulse) > limit * seconds
            ):
                self._unbuild(connection)
                connection.entity.remove(connection.joint)

    def _find_ends(self, connection: Connection) -> bool:
        """Find the other entity, and see that both have a body. Remove the joint if that cannot be."""
        world, other = self.simulation.world, connection.joint.other
        if connection.grip is None or connection.grip.settings[0] != other:
            connection.other = world.scene.find(other) if isinstance(other, str) else other
            if other is not None and connection.other in (None, connection.entity):
                self.simulation.report(
                    f"The {type(connection.joint).__name__} of {connection.entity} names {other!r}, but no "
                    f"other entity is called that.{suggest(str(other), world.names)}"
                )
                connection.entity.remove(connection.joint)
                return False
        if connection.other is not None and not connection.other.is_alive:
            connection.entity.remove(connection.joint)
            return False
        bodies = self.simulation.bodies
        for entity in filter(None, (connection.entity, connection.other)):
            member = bodies.members.get(entity.id)
            needy = member.body.entity if member else entity
            if member is None or member.body.role == STATIC:
                bodies.make_anchor(needy)
        return True

    def _build(self, connection: Connection, seconds: float) -> None:
        joint, members, space = connection.joint, self.simulation.bodies.members, self.simulation.space
        connection.bodies = [
            members[entity.id].body for entity in filter(None, (connection.entity, connection.other))
        ]
        for body in connection.bodies:
            body.connections.append(connection)
        here = connection.bodies[0].native
        there = connection.bodies[1].native if connection.other else space.static_body
        if here is there or all(body.role != DYNAMIC for body in connection.bodies):
            return
        settings = tuple(getattr(joint, name, None) for name in _BINDING_SETTINGS)
        if connection.grip is None or connection.grip.settings != settings:
            connection.grip = self._grip(connection, settings)
        connection.constraints = _constraints(joint, there, here, connection.grip, seconds)
        for constraint in connection.constraints:
            constraint.collide_bodies = joint.collide or there is space.static_body
            space.add(constraint)
        if joint.break_force is not None:
            self._breakable[id(joint)] = connection

    def _unbuild(self, connection: Connection) -> None:
        for constraint in connection.constraints:
            self.simulation.space.remove(constraint)
            release(constraint)
        for body in connection.bodies:
            body.connections.remove(connection)
        connection.bodies, connection.constraints = [], []

    def _grip(self, connection: Connection, settings: tuple[object, ...]) -> _Grip:
        joint = connection.joint
        here = there = self._in_world(connection.entity, getattr(joint, "anchor", (0, 0)))
        if isinstance(joint, DistanceJoint | SpringJoint):
            there = (
                self._in_world(connection.other, joint.other_anchor)
                if connection.other
                else joint.other_anchor
            )
        own, other = (
            connection.bodies[0].pose(),
            connection.bodies[1].pose() if connection.other else (0.0, 0.0, 0.0),
        )
        rail = Vec2.from_angle(getattr(joint, "angle", 0.0) - other[2])
        turn = math.radians(own[2] - other[2])
        return _Grip(
            settings, to_local(here, *own), to_local(there, *other), here.distance_to(there), turn, rail
        )

    def _in_world(self, entity: Entity, point: VecLike) -> Vec2:
        x, y, angle, scale_x, scale_y = self.simulation.transforms.world_pose(entity)
        shear = self.simulation.transforms.shear(entity)
        return Placement(Vec2(x, y), angle, Vec2(scale_x, scale_y), shear).to_world(point)


def _constraints(
    joint: Joint, a: pymunk.Body, b: pymunk.Body, grip: _Grip, seconds: float
) -> list[pymunk.Constraint]:
    """Return the constraints from the other body `a` to this one. The first carries the load."""
    if isinstance(joint, DistanceJoint | SpringJoint):
        length = grip.length if joint.length is None else joint.length
        if isinstance(joint, SpringJoint):
            stiffest = 1 / ((1 / a.mass + 1 / b.mass) * seconds**2)
            stiffness = min(joint.stiffness, stiffest)
            return [pymunk.DampedSpring(a, b, grip.there, grip.here, length, stiffness, joint.damping)]
        if length:
            return [pymunk.SlideJoint(a, b, grip.there, grip.here, 0 if joint.rope else length, length)]
        return [pymunk.PivotJoint(a, b, grip.there, grip.here)]
    first: pymunk.Constraint = pymunk.PivotJoint(a, b, grip.there, grip.here)
    if isinstance(joint, SliderJoint):
        low, high = joint.limits or (-checks.LIMIT / 1000, checks.LIMIT / 1000)
        if low < high:
            first = pymunk.GrooveJoint(
                a, b, grip.there + grip.rail * low, grip.there + grip.rail * high, grip.here
            )
    constraints = [first]
    if math.isinf(a.moment) and math.isinf(b.moment):
        return constraints  # neither can be turned, and Chipmunk would divide by zero
    if not isinstance(joint, HingeJoint):
        return [first, pymunk.GearJoint(a, b, grip.turn, 1.0)]
    if joint.limits is not None:
        low, high = (grip.turn + math.radians(limit) for limit in joint.limits)
        constraints.append(pymunk.RotaryLimitJoint(a, b, low, high))
    if joint.motor_speed is not None:
        motor = pymunk.SimpleMotor(a, b, -math.radians(joint.motor_speed))
        motor.max_force = math.inf if joint.motor_torque is None else joint.motor_torque
        constraints.insert(1, motor)
    return constraints
