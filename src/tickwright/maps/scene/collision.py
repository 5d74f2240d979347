"""Handing a layer's shapes to physics and to the lights, a part at a time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.maps.prepared.grid import Grid
from tickwright.maps.prepared.map import PreparedLayer
from tickwright.maps.prepared.objects import PreparedObject
from tickwright.maps.prepared.solids import Band, Solid, bounds_of
from tickwright.maps.scene.painters import chunks_touching
from tickwright.maps.tiled.model import Cells, ChunkKey
from tickwright.physics.space import physics_of
from tickwright.physics.terrain import Piece, Terrain
from tickwright.state.kept import Plain, kept_as
from tickwright.world.entity import Entity
from tickwright.world.world import World

if TYPE_CHECKING:  # importing it loads pymunk
    from tickwright.physics.queries.index import Preview

_OBJECTS_PER_PART = 16
_MAX_CACHED_EDGES = 512
_STEP = 64  # the edges are looked for again when the lit area crosses a multiple of this
_FAR = 1e12
_NOTHING = Band({}, {})


@kept_as("layer shapes")
class ShapesRecord(NamedTuple):
    """Which parts of a layer physics has, in the order in which it was given them, and which it lacks."""

    entity: Entity | None
    loaded: tuple[int | tuple[int, int], ...]
    pending: tuple[int | tuple[int, int], ...]


class LayerShapes:
    """The shapes of one layer, in parts. A part is `pending` until physics has it as it is now."""

    def __init__(self, world: World, name: str, origin: Vec2) -> None:
        self.pending: dict[Any, None] = {}
        self.stale: dict[Any, None] = {}
        """The pending parts of which physics has an older form."""
        self.entity: Entity | None = None
        self._world = world
        self._name = name
        self._origin = origin
        self._edges: dict[Hashable, NDArray[np.float32]] = {}
        self._lit: tuple[object, list[NDArray[np.float32]]] = None, []
        self._changed_rows: dict[int, None] = {}
        self._previewed: dict[Any, Preview] = {}
        """The pending parts that queries can see already."""

    @property
    def is_loaded(self) -> bool:
        """Whether physics has all of it, as it is now."""
        return not (self.pending or self._changed_rows)

    def open(self) -> None:
        """Make the entity that contacts and queries report for these shapes."""
        if self.entity is None:
            self.entity = self._world.spawn((Terrain(),), self._name, self._origin, None)

    def load(self, key: Any) -> int:
        """Give physics one part, and return how many shapes that was."""
        del self.pending[key]
        self.stale.pop(key, None)
        self._end_preview(key)
        pieces = self._pieces(key)
        if self.entity is not None and self.entity.is_alive:
            self.entity.get(Terrain).set(key, pieces)
        return len(pieces)

    def load_area(self, left: float, top: float, right: float, bottom: float) -> None:
        """Give physics the parts that touch an area of the world. For a query they are only previewed."""
        self.load_stale()
        for key in self._near(self._local(left, top, right, bottom)) if self.pending else ():
            if key in self.pending and not self._preview(key):
                self.load(key)

    def load_stale(self) -> None:
        """Replace the parts that physics has and that have changed since."""
        self.refresh()
        while self.stale:
            self.load(next(iter(self.stale)))

    def refresh(self) -> None:
        """Bring the parts up to date with the changes noted since the last call."""

    def edges(self, areas: list[Rect]) -> list[NDArray[np.float32]]:
        """Return the segments that cast shadows in or near some areas of the world."""
        self.refresh()
        boxes = (self._local(area.x, area.y, area.right, area.bottom) for area in areas)
        windows = [
            (x // _STEP, y // _STEP, (x + w) // _STEP + 1, (y + h) // _STEP + 1) for x, y, w, h in boxes
        ]
        if windows != self._lit[0]:
            sides = ([side * _STEP for side in window] for window in windows)
            self._lit = windows, self._edges_in([Rect(x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in sides])
        return self._lit[1]

    def _edges_in(self, areas: list[Rect]) -> list[NDArray[np.float32]]:
        keys = dict.fromkeys(key for area in areas for key in self._near(area))
        if len(self._edges) > len(keys) + _MAX_CACHED_EDGES:
            self._edges.clear()
        for key in keys:
            if key not in self._edges:
                sides = [
                    side for solid in self._solids(key) if solid.surface.shadows for side in solid.edges()
                ]
                moved = np.reshape(sides, (-1, 4)) + np.tile(self._origin, 2)
                self._edges[key] = moved.astype(np.float32)
        return [self._edges[key] for key in keys]

    def close(self) -> None:
        """Take every shape out of the scene."""
        self.pending.clear()
        self.stale.clear()
        self._changed_rows.clear()
        for key in tuple(self._previewed):
            self._end_preview(key)
        if self.entity is not None:
            self.entity.destroy()

    def record(self) -> ShapesRecord:
        entity = self.entity
        loaded = entity.get(Terrain).keys() if entity and entity.is_alive and entity.has(Terrain) else ()
        return ShapesRecord(
            entity, Plain(loaded), Plain(key for key in self.pending if key not in self.stale)
        )

    def put_back(self, record: ShapesRecord | None) -> None:
        """Give a terrain that a restore has emptied what it had."""
        self._previewed.clear()
        self.refresh()
        self.pending, self.stale = dict.fromkeys(self._keys()), {}
        self.entity = record.entity if record else None
        if record and record.entity:
            waiting = dict.fromkeys(key for key in record.pending if key in self.pending)
            for key in (*record.loaded, *self._keys()):
                if key in self.pending and key not in waiting:
                    self.load(key)
            self.pending = waiting

    def _keys(self) -> Iterable[Any]:
        raise NotImplementedError

    def _pieces(self, key: Any) -> list[Piece]:
        return [make_piece(solid) for solid in self._solids(key) if solid.surface.collides]

    def _preview(self, key: Any) -> bool:
        """Let the running query see a part without loading it. Return whether that was possible."""
        physics, entity = physics_of(self._world), self.entity
        if not physics.is_previewing or entity is None or not entity.is_alive:
            return False
        preview = physics.loaded().index.preview
        if not preview.can_show(entity):
            return False
        if key not in self._previewed:
            preview.show(entity, key, self._pieces(key))
            self._previewed[key] = preview
        return True

    def _end_preview(self, key: Any) -> None:
        if key in self._previewed and self.entity is not None:
            self._previewed.pop(key).drop(self.entity.id, key)

    def _local(self, left: float, top: float, right: float, bottom: float) -> Rect:
        if not math.isfinite(left + top + right + bottom):
            left, top, right, bottom = (min(_FAR, max(-_FAR, side)) for side in (left, top, right, bottom))
        return Rect(left - self._origin.x - 1, top - self._origin.y - 1, right - left + 2, bottom - top + 2)

    def _near(self, area: Rect) -> Iterable[Any]:
        raise NotImplementedError

    def _solids(self, key: Any) -> Iterable[Solid]:
        raise NotImplementedError


class TileShapes(LayerShapes):
    """The merged shapes of a tile layer. A part holds the shapes that begin in one chunk."""

    def __init__(
        self, world: World, origin: Vec2, grid: Grid, prepared: PreparedLayer, chunks: dict[ChunkKey, Cells]
    ) -> None:
        super().__init__(world, prepared.data.name, origin)
        self._grid = grid
        self._tiles = prepared.solids
        self._chunks = chunks
        self._bands = dict(prepared.bands)
        self._parts = {key: part for band in self._bands.values() for key, part in band.parts.items()}
        self._owners = {key: owners for band in self._bands.values() for key, owners in band.owners.items()}
        self.pending = dict.fromkeys(self._parts)

    def changed(self, key: ChunkKey, cells: Iterable[int]) -> bool:
        """Note that tiles came to a chunk or left it. Returns whether any of them has a shape."""
        matters = any(map(self._tiles.of_cell, cells))
        if matters:
            self._changed_rows[key[1]] = None
        return matters

    def refresh(self) -> None:
        if not self._changed_rows:
            return
        self._lit = None, []
        merged = self._tiles.merge(self._chunks, self._changed_rows)
        for row in self._changed_rows:
            old, new = self._bands.get(row, _NOTHING), merged.get(row, _NOTHING)
            self._bands[row] = new
            self._owners.update(dict.fromkeys(old.owners, ()) | new.owners)
            for key in old.parts | new.parts:
                if old.parts.get(key) != new.parts.get(key):
                    if key in old.parts and key not in self.pending:
                        self.stale[key] = None
                    self._parts[key] = new.parts.get(key, ())
                    self._edges.pop(key, None)
                    self._end_preview(key)
                    self.pending[key] = None
        self._changed_rows.clear()

    def _keys(self) -> Iterable[ChunkKey]:
        return [key for key, part in self._parts.items() if part]

    def _near(self, area: Rect) -> Iterable[ChunkKey]:
        reach = self._tiles.reach
        grown = Rect(area.x - reach, area.y - reach, area.width + 2 * reach, area.height + 2 * reach)
        touched = chunks_touching(self._grid, self._owners, grown)
        return dict.fromkeys([owner for key in touched for owner in self._owners[key]])

    def _solids(self, key: ChunkKey) -> Iterable[Solid]:
        return self._tiles.laid_out(self._parts[key])


class ObjectShapes(LayerShapes):
    """The shapes of a layer's objects that have no entities."""

    def __init__(self, world: World, name: str, origin: Vec2, objects: Sequence[PreparedObject]) -> None:
        super().__init__(world, name, origin)
        self._parts = [objects[i : i + _OBJECTS_PER_PART] for i in range(0, len(objects), _OBJECTS_PER_PART)]
        self._boxes = [bounds_of([corner for each in part for corner in each.reach]) for part in self._parts]
        self.pending = dict.fromkeys(range(len(self._parts)))

    def _keys(self) -> Iterable[int]:
        return range(len(self._parts))

    def _near(self, area: Rect) -> Iterable[int]:
        return [key for key, box in enumerate(self._boxes) if area.overlaps(box)]

    def _solids(self, key: int) -> Iterable[Solid]:
        return [solid for each in self._parts[key] for solid in each.solids_in_layer()]


def make_piece(solid: Solid) -> Piece:
    """Return a shape as terrain. A polygon that cannot be filled, as it crosses itself, is kept as lines."""
    options = solid.surface.keywords()
    if solid.form == "rect":
        return Piece.rect(*solid.points[0], *(solid.points[2] - solid.points[0]), **options)
    if solid.form == "ellipse":
        return Piece.ellipse(*bounds_of(solid.points), **options)
    if solid.form == "polyline":
        return Piece.polyline(solid.points, **options)
    try:
        return Piece.polygon(solid.points, **options)
    except ValueError:
        return Piece.polyline(solid.points, closed=True, **options)
