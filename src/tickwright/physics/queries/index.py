"""Finding the parts of colliders that lie in a box or along a line."""

from __future__ import annotations

import functools
import math
import zlib
from array import array
from collections.abc import Hashable, Iterable
from itertools import chain
from operator import attrgetter
from typing import TYPE_CHECKING

import pymunk

from tickwright.core.vec2 import Vec2
from tickwright.physics import layers
from tickwright.physics.bodies.parts import Body, Member, Part, release
from tickwright.physics.columns import STATIC
from tickwright.physics.convex import Bounds, Convex, swept
from tickwright.physics.queries.grid import Grid

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation
    from tickwright.physics.terrain import Piece
    from tickwright.world.entity import Entity

MARGIN = 0.5
"""More than pymunk's shapes can differ from the exact outlines."""
_GOLDEN = (math.sqrt(5) - 1) / 2
_RUN = 256
_ORDER = attrgetter("order")


class SpatialIndex:
    """pymunk's tree knows the scene as the last step left it, and a grid knows what has changed since.

    pymunk's results follow the order in which its tree was changed. Queries come at the frame rate, so only
    a step may change that tree. Answers can include parts that have moved away; exact outlines decide.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.space = simulation.space
        self.moved: set[int] = set()
        """The ids of the bodies that have moved since the grid was last asked."""
        self.preview = Preview(simulation)
        self._unadded: dict[Part, None] = {}
        """The parts that pymunk has yet to be given."""
        self._new: list[Part] = []
        """Those of them that the grid has yet to be given."""
        self._grid: Grid[Part] = Grid()

    def add(self, part: Part) -> None:
        self._unadded[part] = None
        self._new.append(part)

    def remove(self, part: Part) -> None:
        self._grid.discard(part)
        if part in self._unadded:
            del self._unadded[part]
        elif part.shape:
            self.space.remove(part.shape)
        _release(part)

    def flush(self) -> None:
        """Give pymunk the new shapes.

        It never balances its tree, which a row of shapes added in order would turn into a list. So static
        shapes are shuffled. The others are shuffled in long runs, since a stack is best solved in order.
        """
        if self._unadded:
            static = [part for part in self._unadded if part.body.role == STATIC]
            static.sort(key=lambda part: part.serial * _GOLDEN % 1)
            moving = list(enumerate(part for part in self._unadded if part.body.role != STATIC))
            moving.sort(key=lambda item: item[0] // _RUN * _GOLDEN % 1)
            self.space.add(*[part.shape for part in (*static, *(part for _, part in moving)) if part.shape])
            self.simulation.sleep.wake_near(static)
            self._unadded.clear()
        self._new.clear()

    def begin_step(self) -> None:
        """Leave everything to pymunk's tree, which the step is about to bring up to date."""
        self.flush()
        self.moved.clear()
        self._grid.clear()

    def load(self, bounds: Bounds) -> None:
        """Let large maps add their pieces in a region."""
        physics = self.simulation.physics
        for stream in tuple(physics.streams):
            stream(*bounds)
        if physics.changed_groups:
            self.simulation.bodies.replace_groups()
            if not physics.is_previewing:
                self.flush()

    def near(self, bounds: Bounds, mask: int = layers.ALL) -> list[Part]:
        """Return the parts whose boxes meet a box, oldest first."""
        if self.simulation.physics.streams:
            self.load(bounds)
        return self.loaded_near(bounds, mask)

    def loaded_near(self, bounds: Bounds, mask: int = layers.ALL, *, preview: bool = False) -> list[Part]:
        """The same, without making maps load anything."""
        parts = {shape.part for shape in self.space.bb_query(pymunk.BB(*bounds), _filter(mask))}
        if self._new or self.moved or self._grid or preview:
            parts.update(self._in_grids(bounds, mask, preview))
        return sorted(parts, key=_ORDER)

    def around(self, part: Part, bounds: Bounds) -> list[Part]:
        """Return the parts in a box that one could meet. Where its own body has gone is of no interest."""
        number = part.body.entity.id
        is_moved = number in self.moved
        self.moved.discard(number)
        parts = self.near(bounds, part.mask)
        if is_moved:
            self.moved.add(number)
        return parts

    def along(self, start: Vec2, end: Vec2, mask: int) -> set[Part]:
        """Return the parts, loaded or previewed, that a line may meet."""
        way = (end - start).normalized()
        found = self.space.segment_query(start - way * MARGIN, end + way * MARGIN, MARGIN, _filter(mask))
        parts = {info.shape.part for info in found}
        for part, (left, top, right, bottom) in self._in_grids(swept(start, end, MARGIN), mask, True).items():
            aside = ((left + right) / 2 - start.x) * way.y - ((top + bottom) / 2 - start.y) * way.x
            if abs(aside) <= ((right - left) * abs(way.y) + (bottom - top) * abs(way.x)) / 2 + MARGIN:
                parts.add(part)
        return parts

    def _in_grids(self, bounds: Bounds, mask: int, preview: bool) -> dict[Part, Bounds]:
        members = self.simulation.bodies.members
        for number in self.moved:
            if number in members:
                self._new += members[number].body.parts()
        for part in self._new:
            if part.shape:
                self._grid.put(part, part.placed().bounds())
        self.moved.clear()
        self._new.clear()
        found = self._grid.meeting(bounds)
        if preview:
            found |= self.preview.grid.meeting(bounds)
        return {
            part: box
            for part, box in found.items()
            if part.category & mask or (mask & layers.STATIC and part.body.role == STATIC)
        }


class Preview:
    """The parts of a large map that queries have seen before any body has come near them."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.grid: Grid[Part] = Grid()
        self._groups: dict[tuple[int, Hashable], list[Part]] = {}

    def can_show(self, entity: Entity) -> bool:
        """Tell whether a terrain is still and unscaled, as a map makes it."""
        member = self.simulation.bodies.members.get(entity.id)
        is_own = member is not None and member.body.entity is entity and member.body.role == STATIC
        return is_own and entity.parent is None and entity.scale == (1, 1)

    def show(self, entity: Entity, key: Hashable, pieces: Iterable[Piece]) -> None:
        """Let queries see a group of pieces that a terrain will be given later."""
        body = Body(entity, STATIC, self.simulation.space.static_body, self.simulation.columns)
        member, names = Member(entity, body, False), self.simulation.physics.layers
        # Serials break ties, so they follow from the shapes and not from who asked first.
        parts = self._groups[entity.id, key] = [
            Part(_serial_of(outline), member, piece, outline, names)
            for piece in pieces
            for outline in piece.outlines
        ]
        for part in parts:
            self.grid.put(part, part.placed().bounds())

    def drop(self, number: int, key: Hashable) -> None:
        """Forget a group of the entity that has this id."""
        for part in self._groups.pop((number, key), ()):
            self.grid.discard(part)
            _release(part)

    def close(self) -> None:
        for number, key in tuple(self._groups):
            self.drop(number, key)


@functools.lru_cache(256)
def _serial_of(outline: Convex) -> int:
    """Python's own `hash` is shorter in a browser."""
    return zlib.crc32(array("d", chain((outline.radius,), *outline.points)))


def _filter(mask: int) -> pymunk.ShapeFilter:
    return pymunk.ShapeFilter(0, layers.QUERY, mask)


def _release(part: Part) -> None:
    shape, part.shape = part.shape, None
    assert shape is not None
    shape.body = None
    release(shape)
