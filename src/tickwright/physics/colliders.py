"""The shapes with which entities collide."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_flag, to_fraction, to_length, to_vector
from tickwright.physics.component import PhysicsComponent, Setting, to_size
from tickwright.physics.convex import Convex
from tickwright.physics.layers import to_layer, to_mask
from tickwright.physics.polygons import decompose
from tickwright.physics.space import physics_of
from tickwright.state.declaration import Announcing
from tickwright.world.entity import Entity, world_of

FRICTION = 0.7


def _corners(points: Sequence[VecLike], name: str) -> tuple[Vec2, ...]:
    return tuple(to_vector(point, name) for point in points)


class Collider(PhysicsComponent, Announcing, icon="collider", group="Colliders", abstract=True):
    """The base of all colliders. One with no `RigidBody` on its entity or an ancestor is static.

    It is centred on the entity, plus `offset`, and turns and scales with it. A `trigger` blocks nothing
    and reports overlaps. A `one_way` collider blocks only what comes down on it. Two colliders meet if
    each one's `mask` holds the other's `layer`; `None` holds all. A contact takes the geometric mean of
    the two frictions and the larger `bounce` (0 to 1). Everything can be set at any time.
    """

    offset = Setting(to_vector)
    trigger = Setting(to_flag)
    one_way = Setting(to_flag)
    friction = Setting(to_length)
    bounce = Setting(to_fraction)
    layer = Setting(to_layer)
    mask = Setting(to_mask)

    def __init__(self) -> None:
        raise TypeError("Use BoxCollider, CircleCollider, CapsuleCollider or PolygonCollider.")

    def _configure(
        self,
        offset: VecLike,
        trigger: bool,
        one_way: bool,
        friction: float,
        bounce: float,
        layer: str,
        mask: Sequence[str] | None,
    ) -> None:
        self.offset = offset
        self.trigger = trigger
        self.one_way = one_way
        self.friction = friction
        self.bounce = bounce
        self.layer = layer
        self.mask = mask

    def _outlines(self) -> Sequence[Convex]:
        """Return the shape, before the offset."""
        raise NotImplementedError

    def _on_attached(self, entity: Entity) -> None:
        self._check("layer", self.layer)
        self._check("mask", self.mask)
        super()._on_attached(entity)

    def _check(self, name: str, value: Any) -> None:
        if self._attached_to is not None and name in ("layer", "mask"):
            physics_of(world_of(self._attached_to)).layers.mask((value,) if name == "layer" else value)


class BoxCollider(Collider):
    """A rectangle. See `Collider` for the options."""

    width = Setting(to_size)
    height = Setting(to_size)

    def __init__(
        self,
        width: float,
        height: float,
        *,
        offset: VecLike = (0, 0),
        trigger: bool = False,
        one_way: bool = False,
        friction: float = FRICTION,
        bounce: float = 0.0,
        layer: str = "default",
        mask: Sequence[str] | None = None,
    ) -> None:
        self.width = width
        self.height = height
        self._configure(offset, trigger, one_way, friction, bounce, layer, mask)

    def _outlines(self) -> Sequence[Convex]:
        return (Convex.box(-self.width / 2, -self.height / 2, self.width / 2, self.height / 2),)


class CircleCollider(Collider):
    """A circle; an uneven scale makes it an ellipse. See `Collider` for the options."""

    radius = Setting(to_size)

    def __init__(
        self,
        radius: float,
        *,
        offset: VecLike = (0, 0),
        trigger: bool = False,
        one_way: bool = False,
        friction: float = FRICTION,
        bounce: float = 0.0,
        layer: str = "default",
        mask: Sequence[str] | None = None,
    ) -> None:
        self.radius = radius
        self._configure(offset, trigger, one_way, friction, bounce, layer, mask)

    def _outlines(self) -> Sequence[Convex]:
        return (Convex(((0.0, 0.0),), self.radius),)


class CapsuleCollider(Collider):
    """A rectangle of this size whose two short ends are half circles. See `Collider` for the options."""

    width = Setting(to_size)
    height = Setting(to_size)

    def __init__(
        self,
        width: float,
        height: float,
        *,
        offset: VecLike = (0, 0),
        trigger: bool = False,
        one_way: bool = False,
        friction: float = FRICTION,
        bounce: float = 0.0,
        layer: str = "default",
        mask: Sequence[str] | None = None,
    ) -> None:
        self.width = width
        self.height = height
        self._configure(offset, trigger, one_way, friction, bounce, layer, mask)

    def _outlines(self) -> Sequence[Convex]:
        return (Convex.capsule(self.width, self.height),)


class PolygonCollider(Collider):
    """An outline of 3 to 1,024 points relative to the entity, convex or not, in either winding.

    Its sides must not cross. See `Collider` for the options.
    """

    points = Setting(_corners)

    def __init__(
        self,
        points: Sequence[VecLike],
        *,
        offset: VecLike = (0, 0),
        trigger: bool = False,
        one_way: bool = False,
        friction: float = FRICTION,
        bounce: float = 0.0,
        layer: str = "default",
        mask: Sequence[str] | None = None,
    ) -> None:
        self.points = points
        self._configure(offset, trigger, one_way, friction, bounce, layer, mask)

    def _check(self, name: str, value: Any) -> None:
        super()._check(name, value)
        if name == "points":
            pieces = tuple(decompose(value))
            if not pieces:
                raise ValueError("PolygonCollider.points needs at least 3 points that are not on one line.")
            self._pieces = pieces

    def _outlines(self) -> Sequence[Convex]:
        return self._pieces
