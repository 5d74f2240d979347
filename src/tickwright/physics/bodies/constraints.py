"""Building pymunk's constraints from joints."""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pymunk

from tickwright.core.errors import suggest
from tickwright.core.math import pow
from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.physics.bodies.joints import DistanceJoint, HingeJoint, Joint, SliderJoint, SpringJoint
from tickwright.physics.bodies.parts import Body, release, to_local
from tickwright.physics.bodies.steady import steady_bias, steady_damping
from tickwright.physics.columns import DYNAMIC, STATIC
from tickwright.world.component import entity_of
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.physics.bodies.solver import Indices
    from tickwright.physics.simulation import Simulation

_BINDING_SETTINGS = ("other", "anchor", "other_anchor", "angle")
_ENDLESS_RAIL = Vec2(-1e6, 1e6)
_ANGULAR = pymunk.GearJoint, pymunk.RotaryLimitJoint
_MENDING = 0.1
"""The share of its error that a joint mends in a 60th of a second, unless it is in a long row."""
_ERROR_LEFT = pow(1 - _MENDING, 60)


class _Grip(NamedTuple):
    """How the two stood when the joint took hold. Points are relative to each body."""

    settings: tuple[object, ...]
    here: Vec2
    there: Vec2
    length: float
    turn: float
    """Degrees by which this body was turned from the other."""
    rail: Vec2
    """Relative to the other."""


class Connection:
    """One joint's constraints. It has no bodies while it waits to be built."""

    def __init__(self, joint: Joint, entity: Entity) -> None:
        self.joint = joint
        self.entity = entity
        self.other: Entity | None = None
        self.grip: _Grip | None = None
        self.bodies: list[Body] = []
        self.constraints: list[pymunk.Constraint] = []
        """The first carries the load."""
        self.row_length = 1
        """The most joints in a row that hold an angle, among those that this one is connected with."""
        self.impulse = 0.0
        """What it has carried in this step."""

    @property
    def holds_angle(self) -> bool:
        return bool(self.constraints) and isinstance(self.constraints[-1], _ANGULAR)

    def soften(self, row_length: int) -> None:
        """Mend angles more slowly in a longer row. It bends slowly, and mending would feed its swing."""
        self.row_length = row_length
        if self.holds_angle:
            if isinstance(last := self.constraints[-1], pymunk.GearJoint):
                share = min(pow(1.5 / row_length, 6), 1)
            else:
                share = min(max(pow(3 / row_length, 4), 0.01), 1)
            last.error_bias = pow(1 - _MENDING * share, 60)


class Constraints:
    """Every joint of a scene. Dictionaries are keyed by `id(joint)`, and keep the order of arrival."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.all: dict[int, Connection] = {}
        self.version = 0
        self._breakable: dict[int, Connection] = {}

    def update(self) -> None:
        physics, ready = self.simulation.physics, []
        if not physics.changed_joints:
            return
        self.version += 1
        for key, joint in list(physics.changed_joints.items()):
            if old := self.all.pop(key, None):
                self._unbuild(old)
            entity = entity_of(joint)
            if entity is not None and entity.is_alive and world_of(entity) is self.simulation.world:
                connection = old if old and old.entity is entity else Connection(joint, entity)
                if self._find_ends(connection):
                    self.all[key] = connection
                    ready.append(connection)
        physics.changed_joints.clear()
        self.simulation.transforms.sync()
        for connection in ready:
            for end in self._bodies_of(connection):
                self.simulation.sleep.wake(end)
            self._build(connection)
            physics.changed_joints.pop(id(connection.joint), None)
        measured: set[Connection] = set()
        for connection in ready:
            if connection not in measured and connection.holds_angle:
                distances = _distances(list(_distances(connection))[-1])
                measured.update(distances)
                longest = max(distances.values())
                for each in distances:
                    each.soften(longest)

    def loosen(self, connection: Connection) -> None:
        """Take a joint off a body that is going, to be built again at the next step if it still can be."""
        self._unbuild(connection)
        self.simulation.physics.changed_joints[id(connection.joint)] = connection.joint

    @contextmanager
    def released(self, body: Body) -> Iterator[None]:
        """Take a body's constraints away for a moment, which wakes the bodies at their other ends."""
        connections = [connection for connection in body.connections if connection.constraints]
        for connection in connections:
            self._unbuild(connection)
        yield
        for connection in connections:
            self._build(connection)

    def ends(self) -> Indices:
        """Return the solver's indices of the two bodies of each joint that acts, as two rows."""
        firsts = (each.constraints[0] for each in self.all.values() if each.constraints)
        handles = np.array([(first.a.id, first.b.id) for first in firsts], np.uint64).reshape(-1, 2)
        return self.simulation.solver.indices_of(handles.T)

    def add_loads(self) -> None:
        """Count what the breakable joints have carried in a substep."""
        for connection in self._breakable.values():
            first = connection.constraints[0]
            if not (first.a.is_sleeping or first.b.is_sleeping):
                connection.impulse += abs(first.impulse)

    def break_strained(self, seconds: float) -> None:
        for connection in list(self._breakable.values()):
            impulse, connection.impulse, limit = connection.impulse, 0.0, connection.joint.break_force
            if limit is not None and impulse > limit * seconds:
                self._unbuild(connection)
                connection.entity.remove(connection.joint)

    def _find_ends(self, connection: Connection) -> bool:
        """Find the other entity, and see that both have a body. Remove the joint if that cannot be."""
        world, bodies = self.simulation.world, self.simulation.bodies
        entity, joint, other = connection.entity, connection.joint, connection.joint.other
        if connection.grip is None or connection.grip.settings[0] != other:
            connection.other = world.scene.find(other) if isinstance(other, str) else other
            if other is not None and connection.other in (None, entity):
                self.simulation.report(
                    f"The {type(joint).__name__} of {entity} names {other!r}, but no other entity is called "
                    f"that.{suggest(str(other), world.names)}"
                )
                entity.remove(joint)
                return False
        if connection.other is not None and not connection.other.is_alive:
            entity.remove(joint)
            return False
        for end in filter(None, (entity, connection.other)):
            member = bodies.members.get(end.id)
            if member is None or member.body.role == STATIC:
                bodies.make_anchor(member.body.entity if member else end)
        return True

    def _bodies_of(self, connection: Connection) -> list[Body]:
        members = self.simulation.bodies.members
        return [members[end.id].body for end in filter(None, (connection.entity, connection.other))]

    def _build(self, connection: Connection) -> None:
        joint, space = connection.joint, self.simulation.space
        connection.bodies = ends = self._bodies_of(connection)
        for body in ends:
            body.connections.append(connection)
        here, there = ends[0].native, ends[1].native if connection.other else space.static_body
        if here is there or all(body.role != DYNAMIC for body in ends):
            return
        settings = tuple(getattr(joint, name, None) for name in _BINDING_SETTINGS)
        if connection.grip is None or connection.grip.settings != settings:
            connection.grip = self._grip(connection, settings)
        seconds = self.simulation.world.clock.step_length
        connection.constraints = _constraints(joint, there, here, connection.grip, seconds)
        for constraint in connection.constraints:
            constraint.collide_bodies = joint.collide or there is space.static_body
            constraint.error_bias = steady_bias(_ERROR_LEFT, seconds)
            space.add(constraint)
        connection.soften(connection.row_length)
        if joint.break_force is not None:
            self._breakable[id(joint)] = connection

    def _unbuild(self, connection: Connection) -> None:
        for constraint in connection.constraints:
            self.simulation.space.remove(constraint)
            release(constraint)
        for body in connection.bodies:
            body.connections.remove(connection)
        connection.bodies, connection.constraints = [], []
        self._breakable.pop(id(connection.joint), None)

    def _grip(self, connection: Connection, settings: tuple[object, ...]) -> _Grip:
        joint, other, ends = connection.joint, connection.other, connection.bodies
        here = there = self._in_world(connection.entity, getattr(joint, "anchor", (0, 0)))
        if isinstance(joint, DistanceJoint | SpringJoint):
            there = self._in_world(other, joint.other_anchor) if other else joint.other_anchor
        own, its = ends[0].pose(), ends[1].pose() if other else (0.0, 0.0, 0.0)
        rail, length = Vec2.from_angle(getattr(joint, "angle", 0.0) - its[2]), here.distance_to(there)
        return _Grip(settings, to_local(here, *own), to_local(there, *its), length, own[2] - its[2], rail)

    def _in_world(self, entity: Entity, point: VecLike) -> Vec2:
        x, y, angle, scale_x, scale_y = self.simulation.transforms.world_pose(entity)
        shear = self.simulation.transforms.shear(entity)
        return Placement(Vec2(x, y), angle, Vec2(scale_x, scale_y), shear).to_world(point)


def _distances(start: Connection) -> dict[Connection, int]:
    """Return, nearest first, the joints that hold an angle in a row with one, and how long each row is."""
    found, queue, seen = {start: 1}, [start], set[Body]()
    for connection in queue:
        for body in connection.bodies:
            if body.role == DYNAMIC and body not in seen:
                seen.add(body)
                beyond = [each for each in body.connections if each.holds_angle and each not in found]
                found.update(dict.fromkeys(beyond, found[connection] + 1))
                queue += beyond
    return found


def _constraints(
    joint: Joint, a: pymunk.Body, b: pymunk.Body, grip: _Grip, seconds: float
) -> list[pymunk.Constraint]:
    """Return the constraints from the other body `a` to this one."""
    can_turn = min(a.moment, b.moment) < math.inf  # otherwise Chipmunk would divide by zero for an angle
    if isinstance(joint, DistanceJoint | SpringJoint):
        length = grip.length if joint.length is None else joint.length
        if isinstance(joint, SpringJoint):
            inverse_masses = 1 / a.mass + 1 / b.mass
            stiffness = min(joint.stiffness, 1 / (inverse_masses * (seconds * seconds)))
            damping = joint.damping if can_turn else steady_damping(joint.damping, inverse_masses, seconds)
            return [pymunk.DampedSpring(a, b, grip.there, grip.here, length, stiffness, damping)]
        if length:
            return [pymunk.SlideJoint(a, b, grip.there, grip.here, 0 if joint.rope else length, length)]
        return [pymunk.PivotJoint(a, b, grip.there, grip.here)]
    if not isinstance(joint, HingeJoint):
        first = _rail(
            a, b, grip, (joint.limits or _ENDLESS_RAIL) if isinstance(joint, SliderJoint) else Vec2()
        )
        return [first, pymunk.GearJoint(a, b, math.radians(grip.turn), 1.0)] if can_turn else [first]
    constraints: list[pymunk.Constraint] = [pymunk.PivotJoint(a, b, grip.there, grip.here)]
    if can_turn and joint.motor_speed is not None:
        constraints.append(pymunk.SimpleMotor(a, b, -math.radians(joint.motor_speed)))
        constraints[-1].max_force = math.inf if joint.motor_torque is None else joint.motor_torque
    if can_turn and joint.limits is not None:
        low, high = (math.radians(grip.turn + limit) for limit in joint.limits)
        constraints.append(pymunk.RotaryLimitJoint(a, b, low, high))
    return constraints


def _rail(a: pymunk.Body, b: pymunk.Body, grip: _Grip, limits: Vec2) -> pymunk.Constraint:
    """Return what keeps `b` on a rail of `a`, or in one place if the rail has no length.

    The two cannot turn apart, so any point will do to hold them by. It is taken as near as can be to the
    centre of the one that turns more easily, where a push fights least with the joint that holds the angle.
    A groove must also run through its body's centre: elsewhere Chipmunk solves it wrongly, and it explodes.
    """
    if a.moment < b.moment:
        rail = -grip.rail.rotated(-grip.turn)
        return _rail(
            b, a, grip._replace(here=grip.there, there=grip.here, turn=-grip.turn, rail=rail), limits
        )
    point = grip.there + (Vec2(*b.center_of_gravity) - grip.here).rotated(grip.turn)
    if limits.x < limits.y and a.moment < math.inf:
        point = grip.rail * (point - a.center_of_gravity).dot(grip.rail) + a.center_of_gravity
    anchor = grip.here + (point - grip.there).rotated(-grip.turn)
    if limits.x < limits.y:
        return pymunk.GrooveJoint(a, b, point + grip.rail * limits.x, point + grip.rail * limits.y, anchor)
    return pymunk.PivotJoint(a, b, point, anchor)
