"""What stands for entities and their colliders in the simulation."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any

import pymunk

from tickwright.core.vec2 import Vec2
from tickwright.physics import layers
from tickwright.physics.columns import CHARACTER, DYNAMIC, KINEMATIC, STATIC, Columns
from tickwright.physics.convex import Convex, Point
from tickwright.physics.obstacle import Obstacle
from tickwright.physics.terrain import Piece
from tickwright.world.entity import Entity, row_of

if TYPE_CHECKING:
    from tickwright.physics.bodies.constraints import Connection
    from tickwright.physics.characters.motor import Motor
    from tickwright.physics.colliders import Collider

WATCHED, UNDECIDED = 1, 2
"""Collision types. A new contact of a watched shape needs Python: the shape is heard, one-way, bouncy or
ground. An undecided shape lies over a seam, and its contacts need Python until it has left that."""
OVERLAP = 0.002
"""A trigger is entered by more than this many pixels, so one that lies flush with a floor is not."""
_CORNER_RADIUS = 1.0
"""Dynamic polygons are rounded by this, so that they slide over each other's corners."""
_SKIN = 0.002
"""They are also this much larger, so that one which is placed exactly on a floor rests on both corners."""


class Body:
    """One body, with every entity whose colliders belong to it. Static ones share a pymunk body."""

    __slots__ = (
        "columns",
        "connections",
        "entity",
        "members",
        "motor",
        "native",
        "reshaped_at",
        "role",
        "signs",
    )

    def __init__(self, entity: Entity, role: int, native: pymunk.Body, columns: Columns) -> None:
        self.entity = entity
        self.role = role
        self.native = native
        self.columns = columns
        self.members: dict[int, Member] = {}
        self.connections: list[Connection] = []
        self.motor: Motor | None = None
        self.reshaped_at = -math.inf
        """The last step in which its shape changed."""
        self.signs: tuple[bool, ...] = ()
        """Whether it is mirrored across and down."""

    def pose(self) -> tuple[float, float, float]:
        """Return x, y and degrees in the world."""
        view, at = self.columns.pose.view, 5 * row_of(self.entity)
        return view[at], view[at + 1], 0.0 if self.role == CHARACTER else view[at + 2]

    def parts(self) -> Iterator[Part]:
        for member in self.members.values():
            yield from member.parts()

    def is_joined_to(self, other: Body) -> bool:
        """Tell whether a joint makes the two pass through each other."""
        return any(
            other in connection.bodies and not connection.joint.collide for connection in self.connections
        )


class Member:
    """One entity's share of a body. Its colliders' parts are the group `None`; a terrain adds others."""

    __slots__ = ("body", "entity", "groups", "is_heard")

    def __init__(self, entity: Entity, body: Body, is_heard: bool) -> None:
        self.entity = entity
        self.body = body
        self.is_heard = is_heard
        self.groups: dict[Hashable, list[Part]] = {}

    def parts(self) -> Iterator[Part]:
        for group in self.groups.values():
            yield from group


class Part:
    """One convex piece of a collider. It never changes: a changed collider gets new parts."""

    __slots__ = (
        "body",
        "bounce",
        "category",
        "collider",
        "depth",
        "entity",
        "is_ground",
        "is_heard",
        "is_watched",
        "mask",
        "one_way",
        "order",
        "outline",
        "serial",
        "shape",
        "simulated",
        "trigger",
    )

    def __init__(
        self, serial: int, member: Member, source: Collider | Piece, outline: Convex, names: layers.Layers
    ) -> None:
        self.serial = serial
        self.entity = member.entity
        self.order = member.entity.id, serial
        """Sorts parts, oldest entity first."""
        self.body = body = member.body
        self.is_heard = member.is_heard
        self.collider = None if isinstance(source, Piece) else source
        self.trigger = source.trigger
        self.one_way = source.one_way and not source.trigger
        self.bounce = source.bounce
        self.is_ground = not self.trigger and body.role <= KINEMATIC
        self.is_watched = bool(self.is_heard or self.one_way or self.bounce or self.is_ground)
        self.is_watched |= body.role == CHARACTER
        self.category = names.bit(source.layer)
        self.mask = names.mask(source.mask)
        self.outline = outline
        """Scaled, and relative to the body."""
        self.simulated = outline
        """The same as pymunk has it."""
        if self.trigger:
            self.simulated = outline.inset(OVERLAP)
        elif body.role == DYNAMIC:
            points, radius = outline.rounded(_CORNER_RADIUS)
            self.simulated = Convex(points, radius + _SKIN * (len(points) > 1))
        self.depth = 0.0 if body.role == STATIC else outline.core_depth() + outline.radius
        self.shape: pymunk.Shape | None = self._make_shape(source.friction)

    def _make_shape(self, friction: float) -> pymunk.Shape:
        is_static, native = self.body.role == STATIC, self.body.native
        points, radius = self.simulated.placed(*self.body.pose()) if is_static else self.simulated
        shape: pymunk.Shape
        if len(points) == 1:
            shape = pymunk.Circle(native, radius, points[0])
        elif len(points) == 2:
            shape = pymunk.Segment(native, points[0], points[1], radius)
        else:
            shape = pymunk.Poly(native, points, radius=radius)
        shape.friction = math.sqrt(friction)
        category = self.category | (layers.STATIC if is_static else 0)
        shape.filter = pymunk.ShapeFilter(0, category, self.mask | layers.QUERY)
        if self.trigger:
            shape.sensor = True
        if self.is_watched:
            shape.collision_type = WATCHED
        shape.part = self
        return shape

    def meets(self, other: Part) -> bool:
        """Tell whether layers and bodies let the two touch."""
        return bool(self.category & other.mask and other.category & self.mask) and self.body is not other.body

    def placed(self) -> Convex:
        """Return the outline in the world."""
        return self.outline.placed(*self.body.pose())

    def obstacle_for(self, moving: Convex) -> Obstacle:
        x, y, angle = self.body.pose()
        return Obstacle(moving, self.outline.placed(0, 0, angle) if angle else self.outline, x, y)

    def gap_to(self, other: Part) -> tuple[float, float, float]:
        """Return the distance between the two, negative if they overlap, and the direction from `other`."""
        x, y, angle = self.body.pose()
        return other.obstacle_for(self.outline.placed(0, 0, angle)).gap(x, y)


def release(thing: Any) -> None:
    """Break the cycle through which pymunk finds an object from C, so that no garbage is left."""
    for name in ("part", "_h", "_data_handle"):
        vars(thing).pop(name, None)


def to_local(point: Point, x: float, y: float, angle: float) -> Vec2:
    """Return a point of the world as seen from a pose."""
    offset = Vec2(point[0] - x, point[1] - y)
    return offset.rotated(-angle) if angle else offset
