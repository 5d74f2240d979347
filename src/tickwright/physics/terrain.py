"""Many static shapes that belong to one entity: how maps collide."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple, TypedDict, Unpack

from tickwright.core.vec2 import VecLike
from tickwright.fields.checks import to_fraction, to_length, to_number, to_vector
from tickwright.physics.colliders import FRICTION
from tickwright.physics.component import MIN_SIZE, PhysicsComponent
from tickwright.physics.convex import Convex, Point, hull
from tickwright.physics.layers import to_layer
from tickwright.physics.polygons import decompose
from tickwright.physics.space import physics_of
from tickwright.physics.world import PhysicsWorld
from tickwright.state.declaration import Attributes
from tickwright.state.kept import Kept, Saved, kept_as
from tickwright.world.entity import Entity, live_row, world_of


class Options(TypedDict, total=False):
    """As on a collider."""

    one_way: bool
    trigger: bool
    layer: str
    friction: float
    bounce: float


@kept_as("piece")
class Piece(NamedTuple):
    """One shape of a terrain, in its entity's pixels. One that has no size is empty, not an error."""

    outlines: tuple[Convex, ...]
    is_chain: bool = False
    """The outlines are lines, each of which may go on where the one before it ends."""
    one_way: bool = False
    trigger: bool = False
    layer: str = "default"
    friction: float = FRICTION
    bounce: float = 0.0

    @property
    def mask(self) -> None:
        return None

    @classmethod
    def rect(cls, x: float, y: float, width: float, height: float, **options: Unpack[Options]) -> Piece:
        """A rectangle, from its top left corner."""
        if not _has_area(x, y, width, height):
            return cls(())
        return cls((Convex.box(float(x), float(y), float(x + width), float(y + height)),), **options)

    @classmethod
    def ellipse(cls, x: float, y: float, width: float, height: float, **options: Unpack[Options]) -> Piece:
        """The ellipse that fills a rectangle."""
        if not _has_area(x, y, width, height):
            return cls(())
        return cls((Convex.ellipse(width, height).placed(x + width / 2, y + height / 2),), **options)

    @classmethod
    def polygon(cls, points: Iterable[VecLike], **options: Unpack[Options]) -> Piece:
        """A filled outline, convex or not. Raises `ValueError` if its sides cross."""
        return cls(tuple(decompose([to_vector(p, "A polygon's point") for p in points])), **options)

    @classmethod
    def polyline(cls, points: Iterable[VecLike], closed: bool = False, **options: Unpack[Options]) -> Piece:
        """A line with no thickness."""
        corners: list[Point] = [to_vector(point, "A line's point") for point in points]
        ends = corners[1:] + (corners[:1] if closed and len(corners) > 2 else [])
        lines = [
            (a, b) for a, b in zip(corners, ends, strict=False) if abs(a[0] - b[0]) + abs(a[1] - b[1]) > 1e-6
        ]
        return cls(tuple(Convex(line) for line in lines), True, **options)


def _has_area(x: float, y: float, width: float, height: float) -> bool:
    for value in (x, y, width, height):
        to_number(value, "A shape's place or size")
    return min(width, height) >= MIN_SIZE


class Terrain(PhysicsComponent):
    """Groups of pieces, each of which can be replaced without touching the others."""

    declared_state = (
        Attributes(public=None, private=None),
        Kept("pieces", "_own_groups", tuple[tuple[str, tuple[Piece, ...]], ...]),
    )
    """Hashes have nothing: pieces follow from their map, and which are loaded is no part of the game."""

    _is_one_per_entity = True

    def __init__(self) -> None:
        self._groups: dict[Hashable, tuple[Piece, ...]] = {}

    def set(self, key: Hashable, pieces: Iterable[Piece]) -> None:
        """Replace the group under `key`. No pieces remove it."""
        group = tuple(piece for piece in pieces if piece.outlines)
        for layer, friction, bounce in dict.fromkeys((p.layer, p.friction, p.bounce) for p in group):
            to_layer(layer, "layer")
            to_length(friction, "friction")
            to_fraction(bounce, "bounce")
        if self._attached_to is not None:
            live_row(self._attached_to)
            physics = physics_of(world_of(self._attached_to))
            _name_layers(physics, group)
            physics.changed_groups[self._attached_to.id, key] = self
        self._groups.pop(key, None)  # so they stay in the order in which physics was given them
        if group:
            self._groups[key] = group

    def keys(self) -> tuple[Hashable, ...]:
        return tuple(self._groups)

    @property
    def _own_groups(self) -> tuple[tuple[Hashable, tuple[Piece, ...]], ...]:
        """Those with a name. The others are the parts of a map's layer, which loads them again."""
        return tuple(each for each in self._groups.items() if isinstance(each[0], str))

    def _renew(self, saved: Saved) -> None:
        self._groups = {}
        for key, pieces in saved["_own_groups"]:
            for points, radius in (outline for piece in pieces for outline in piece.outlines):
                corners = [to_vector(point, "A piece's corner") for point in points]
                if (
                    not 0 < len(corners) == len(hull(corners))
                    or to_length(radius, "radius") + len(corners) == 1
                ):
                    raise ValueError("a piece of terrain has no shape")
            self.set(key, pieces)

    def _on_attached(self, entity: Entity) -> None:
        for group in self._groups.values():
            _name_layers(physics_of(world_of(entity)), group)
        super()._on_attached(entity)


def _name_layers(physics: PhysicsWorld, group: Sequence[Piece]) -> None:
    for piece in group:
        physics.layers.bit(piece.layer)
