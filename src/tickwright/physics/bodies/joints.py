"""Joints between two bodies, or between a body and the world."""

from __future__ import annotations

from typing import Any

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_flag, to_length, to_number, to_vector
from tickwright.physics.component import PhysicsComponent, Setting, to_limit
from tickwright.physics.world import PhysicsWorld
from tickwright.world.entity import Entity, live_row, world_of


def _other(value: Entity | str | None, name: str) -> Entity | str | None:
    if value is not None and not isinstance(value, Entity | str):
        raise TypeError(f"{name} must be an entity, an entity's name, or None for the world, not {value!r}.")
    return value or None


def _limits(value: VecLike | None, name: str) -> Vec2 | None:
    limits = None if value is None else to_vector(value, name)
    if limits is not None and limits.x > limits.y:
        raise ValueError(f"{name} must be (lowest, highest), not {value!r}.")
    return limits


def _speed(value: float | None, name: str) -> float | None:
    return None if value is None else to_number(value, name)


class Joint(PhysicsComponent, icon="joint", group="Joints", abstract=True):
    """The base of all joints. It ties its entity to `other`: an entity, its name, or `None` for the world.

    It takes hold at the next step, from where the two then are, and acts while at least one is a dynamic
    body. The two pass through each other unless `collide`. The joint is removed from its entity when it
    carries more than `break_force`, or when the other is destroyed.
    """

    other = Setting(_other)
    collide = Setting(to_flag)
    break_force = Setting(to_limit)

    def __init__(self) -> None:
        raise TypeError("Use HingeJoint, DistanceJoint, SpringJoint, SliderJoint or WeldJoint.")

    def _configure(self, other: Entity | str | None, collide: bool, break_force: float | None) -> None:
        self.other = other
        self.collide = collide
        self.break_force = break_force

    def _check(self, name: str, value: Any) -> None:
        entity = self._attached_to
        if name == "other" and entity is not None and isinstance(value, Entity):
            live_row(value)
            if value is entity or world_of(value) is not world_of(entity):
                raise ValueError(
                    f"{entity} can be joined only to another entity of its scene, not to {value}."
                )

    def _on_attached(self, entity: Entity) -> None:
        self._check("other", self.other)
        super()._on_attached(entity)

    def _announce(self, physics: PhysicsWorld, entity: Entity) -> None:
        physics.changed_joints[id(self)] = self


class HingeJoint(Joint):
    """Pins the two together at `anchor`, a point of this entity, and lets them turn.

    `limits` are the lowest and highest degrees from the starting angle. A `motor_speed`, in degrees a
    second clockwise, drives it with up to `motor_torque`. See `Joint` for the rest.
    """

    anchor = Setting(to_vector)
    limits = Setting(_limits)
    motor_speed = Setting(_speed)
    motor_torque = Setting(to_limit)

    def __init__(
        self,
        other: Entity | str | None = None,
        *,
        anchor: VecLike = (0, 0),
        limits: VecLike | None = None,
        motor_speed: float | None = None,
        motor_torque: float | None = None,
        collide: bool = False,
        break_force: float | None = None,
    ) -> None:
        self._configure(other, collide, break_force)
        self.anchor = anchor
        self.limits = limits
        self.motor_speed = motor_speed
        self.motor_torque = motor_torque


class DistanceJoint(Joint):
    """Keeps a point of each `length` apart (by default, as they start). A `rope` lets them come nearer.

    With no `other`, `other_anchor` is a point of the world. See `Joint` for the rest.
    """

    anchor = Setting(to_vector)
    other_anchor = Setting(to_vector)
    length = Setting(to_limit)
    rope = Setting(to_flag)

    def __init__(
        self,
        other: Entity | str | None = None,
        *,
        anchor: VecLike = (0, 0),
        other_anchor: VecLike = (0, 0),
        length: float | None = None,
        rope: bool = False,
        collide: bool = False,
        break_force: float | None = None,
    ) -> None:
        self._configure(other, collide, break_force)
        self.anchor = anchor
        self.other_anchor = other_anchor
        self.length = length
        self.rope = rope


class SpringJoint(Joint):
    """Pulls a point of each toward being `length` apart (by default, as they start).

    The force is `stiffness` for each pixel of stretch, less `damping` for each pixel a second. A stiffness
    too high for the masses and the step is lowered to what stays stable. With no `other`, `other_anchor`
    is a point of the world. See `Joint` for the rest.
    """

    anchor = Setting(to_vector)
    other_anchor = Setting(to_vector)
    length = Setting(to_limit)
    stiffness = Setting(to_length)
    damping = Setting(to_length)

    def __init__(
        self,
        other: Entity | str | None = None,
        *,
        anchor: VecLike = (0, 0),
        other_anchor: VecLike = (0, 0),
        length: float | None = None,
        stiffness: float = 100.0,
        damping: float = 2.0,
        collide: bool = False,
        break_force: float | None = None,
    ) -> None:
        self._configure(other, collide, break_force)
        self.anchor = anchor
        self.other_anchor = other_anchor
        self.length = length
        self.stiffness = stiffness
        self.damping = damping


class SliderJoint(Joint):
    """Lets this entity slide, without turning, along a rail that is fixed to the other.

    The rail runs through where it starts, at `angle` degrees in the world, and `limits` are the lowest and
    highest pixels along it. See `Joint` for the rest.
    """

    angle = Setting(to_number)
    limits = Setting(_limits)

    def __init__(
        self,
        other: Entity | str | None = None,
        *,
        angle: float = 0.0,
        limits: VecLike | None = None,
        collide: bool = False,
        break_force: float | None = None,
    ) -> None:
        self._configure(other, collide, break_force)
        self.angle = angle
        self.limits = limits


class WeldJoint(Joint):
    """Holds the two as they start, in place and angle. See `Joint` for the rest."""

    def __init__(
        self, other: Entity | str | None = None, *, collide: bool = False, break_force: float | None = None
    ) -> None:
        self._configure(other, collide, break_force)
