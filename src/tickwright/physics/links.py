"""Building pymunk's constraints from joints."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import pymunk

from tickwright.core.errors import suggest
from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.physics import checks
from tickwright.physics.columns import DYNAMIC, STATIC
from tickwright.physics.joints import DistanceJoint, HingeJoint, Joint, SliderJoint, SpringJoint
from tickwright.physics.parts import Rig, release, to_local

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation
    from tickwright.world.entity import Entity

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


class Link:
    """One joint's constraints. It has no rigs while it waits to be built."""

    def __init__(self, joint: Joint, entity: Entity) -> None:
        self.joint = joint
        self.entity = entity
        self.other: Entity | None = None
        self.grip: _Grip | None = None
        self.rigs: list[Rig] = []
        self.constraints: list[pymunk.Constraint] = []


class Links:
    """Every joint of a scene. Dictionaries are keyed by `id(joint)`, and keep the order of arrival."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.all: dict[int, Link] = {}
        self._breakable: dict[int, Link] = {}

    def update(self, seconds: float) -> None:
        physics = self.simulation.physics
        if not physics._changed_joints:
            return
        ready = []
        for key, joint in list(physics._changed_joints.items()):
            link = self.all.pop(key, None)
            self._breakable.pop(key, None)
            if link is not None:
                self._unbuild(link)
            entity = joint._attached_to
            if entity is not None and entity.is_alive and entity._world is self.simulation.world:
                link = link if link is not None and link.entity is entity else Link(joint, entity)
                if self._find_ends(link):
                    self.all[key] = link
                    ready.append(link)
        physics._changed_joints.clear()
        self.simulation.tracker.sync()
        for link in ready:
            self._build(link, seconds)
        for link in ready:
            physics._changed_joints.pop(id(link.joint), None)

    def loosen(self, link: Link) -> None:
        """Take a joint off a rig that is going, to be built again at the next step if it still can be."""
        self._unbuild(link)
        self.simulation.physics._changed_joints[id(link.joint)] = link.joint

    def break_strained(self, seconds: float) -> None:
        for link in list(self._breakable.values()):
            limit = link.joint.break_force
            if limit is not None and link.constraints and abs(link.constraints[0].impulse) > limit * seconds:
                self._unbuild(link)
                link.entity.remove(link.joint)

    def _find_ends(self, link: Link) -> bool:
        """Find the other entity, and see that both have a body. Remove the joint if that cannot be."""
        world, other = self.simulation.world, link.joint.other
        if link.grip is None or link.grip.settings[0] != other:
            link.other = world.scene.find(other) if isinstance(other, str) else other
            if other is not None and link.other in (None, link.entity):
                self.simulation.report(
                    f"The {type(link.joint).__name__} of {link.entity} names {other!r}, but no other entity "
                    f"is called that.{suggest(str(other), world.names)}"
                )
                link.entity.remove(link.joint)
                return False
        if link.other is not None and not link.other.is_alive:
            link.entity.remove(link.joint)
            return False
        rigs = self.simulation.rigs
        for entity in filter(None, (link.entity, link.other)):
            member = rigs.members.get(entity.id)
            needy = member.rig.entity if member else entity
            if member is None or member.rig.role == STATIC:
                rigs.make_anchor(needy)
        return True

    def _build(self, link: Link, seconds: float) -> None:
        joint, members, space = link.joint, self.simulation.rigs.members, self.simulation.space
        link.rigs = [members[entity.id].rig for entity in filter(None, (link.entity, link.other))]
        for rig in link.rigs:
            rig.links.append(link)
        here = link.rigs[0].body
        there = link.rigs[1].body if link.other else space.static_body
        if here is there or all(rig.role != DYNAMIC for rig in link.rigs):
            return
        settings = tuple(getattr(joint, name, None) for name in _BINDING_SETTINGS)
        if link.grip is None or link.grip.settings != settings:
            link.grip = self._grip(link, settings)
        link.constraints = _constraints(joint, there, here, link.grip, seconds)
        for constraint in link.constraints:
            constraint.collide_bodies = joint.collide or there is space.static_body
            space.add(constraint)
        if joint.break_force is not None:
            self._breakable[id(joint)] = link

    def _unbuild(self, link: Link) -> None:
        for constraint in link.constraints:
            self.simulation.space.remove(constraint)
            release(constraint)
        for rig in link.rigs:
            rig.links.remove(link)
        link.rigs, link.constraints = [], []

    def _grip(self, link: Link, settings: tuple[object, ...]) -> _Grip:
        joint = link.joint
        here = there = self._in_world(link.entity, getattr(joint, "anchor", (0, 0)))
        if isinstance(joint, DistanceJoint | SpringJoint):
            there = self._in_world(link.other, joint.other_anchor) if link.other else joint.other_anchor
        own, other = link.rigs[0].pose(), link.rigs[1].pose() if link.other else (0.0, 0.0, 0.0)
        rail = Vec2.from_angle(getattr(joint, "angle", 0.0) - other[2])
        turn = math.radians(own[2] - other[2])
        return _Grip(
            settings, to_local(here, *own), to_local(there, *other), here.distance_to(there), turn, rail
        )

    def _in_world(self, entity: Entity, point: VecLike) -> Vec2:
        x, y, angle, scale_x, scale_y = self.simulation.tracker.world_pose(entity)
        shear = self.simulation.tracker.shear(entity)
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
