"""Handing a layer's shapes to physics and to the lights, a part at a time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.maps.grid import Grid
from tickwright.maps.painters import chunks_touching
from tickwright.maps.placed import Placed
from tickwright.maps.prepared import PreparedLayer
from tickwright.maps.solids import Solid, bounds_of
from tickwright.maps.tiled.model import Cells, ChunkKey
from tickwright.physics.terrain import Piece, Terrain

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.world.entity import Entity

_OBJECTS_PER_PART = 16
_MAX_CACHED_EDGES = 512
_FAR = 1e12


class LayerShapes:
    """The shapes of one layer, in parts. A part is `pending` until physics has it as it is now."""

    def __init__(self, scene: Scene, name: str, origin: Vec2) -> None:
        self.pending: dict[Any, None] = {}
        self.stale: dict[Any, None] = {}
        """The pending parts of which physics has an older form."""
        self.entity: Entity | None = None
        self._scene = scene
        self._name = name
        self._origin = origin
        self._edges: dict[Hashable, NDArray[np.float32]] = {}

    def open(self) -> None:
        """Make the entity that contacts and queries report for these shapes."""
        if self.entity is None:
            self.entity = self._scene.spawn(Terrain(), name=self._name, position=self._origin)

    def load(self, key: Any) -> int:
        """Give physics one part, and return how many shapes that was."""
        del self.pending[key]
        self.stale.pop(key, None)
        pieces = [make_piece(solid) for solid in self._solids(key) if solid.surface.collides]
        if self.entity is not None and self.entity.is_alive:
            self.entity.get(Terrain).set(key, pieces)
        return len(pieces)

    def load_area(self, left: float, top: float, right: float, bottom: float) -> None:
        """Give physics the parts that an area of the world touches."""
        for key in self._near(self._local(left, top, right, bottom), self.pending):
            self.load(key)

    def edges(self, area: Rect) -> list[NDArray[np.float32]]:
        """Return the segments that cast shadows in or near an area of the world."""
        keys = self._near(self._local(area.x, area.y, area.right, area.bottom), self._keys())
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
        if self.entity is not None:
            self.entity.destroy()

    def _local(self, left: float, top: float, right: float, bottom: float) -> Rect:
        if not math.isfinite(left + top + right + bottom):
            left, top, right, bottom = (min(_FAR, max(-_FAR, side)) for side in (left, top, right, bottom))
        return Rect(left - self._origin.x - 1, top - self._origin.y - 1, right - left + 2, bottom - top + 2)

    def _keys(self) -> Any:
        raise NotImplementedError

    def _near(self, area: Rect, keys: Any) -> list[Any]:
        raise NotImplementedError

    def _solids(self, key: Any) -> Iterable[Solid]:
        raise NotImplementedError


class TileShapes(LayerShapes):
    """The merged shapes of a tile layer, a chunk to a part."""

    def __init__(
        self, scene: Scene, origin: Vec2, grid: Grid, prepared: PreparedLayer, chunks: dict[ChunkKey, Cells]
    ) -> None:
        super().__init__(scene, prepared.data.name, origin)
        self.pending = dict.fromkeys(prepared.merged)
        self._grid = grid
        self._tiles = prepared.solids
        self._chunks = chunks
        self._merged = dict(prepared.merged)
        self._solid_keys = dict(self.pending)

    def changed(self, key: ChunkKey, cells: Iterable[int]) -> bool:
        """Note that tiles came to a chunk or left it. Returns whether any of them has a shape."""
        if not any([self._tiles.of_cell(cell) for cell in cells]):  # noqa: C419 - each one extends the reach
            return False
        self._merged.pop(key, None)
        self._edges.pop(key, None)
        if key not in self.pending:
            self.stale[key] = None
        self.pending[key] = self._solid_keys[key] = None
        return True

    def _keys(self) -> Any:
        return self._solid_keys

    def _near(self, area: Rect, keys: Any) -> list[Any]:
        reach = self._tiles.reach
        grown = Rect(area.x - reach, area.y - reach, area.width + 2 * reach, area.height + 2 * reach)
        return chunks_touching(self._grid, keys, grown)

    def _solids(self, key: ChunkKey) -> Iterable[Solid]:
        merged = self._merged.get(key)
        if merged is None:
            merged = self._merged[key] = self._tiles.merge(self._chunks[key]) if key in self._chunks else ()
        return self._tiles.laid_out(key, merged)


class ObjectShapes(LayerShapes):
    """The shapes of a layer's objects that have no entities."""

    def __init__(self, scene: Scene, name: str, origin: Vec2, objects: Sequence[Placed]) -> None:
        super().__init__(scene, name, origin)
        self._parts = [objects[i : i + _OBJECTS_PER_PART] for i in range(0, len(objects), _OBJECTS_PER_PART)]
        self._boxes = [bounds_of([corner for each in part for corner in each.reach]) for part in self._parts]
        self.pending = dict.fromkeys(range(len(self._parts)))

    def _keys(self) -> Any:
        return range(len(self._parts))

    def _near(self, area: Rect, keys: Any) -> list[Any]:
        return [key for key in keys if area.overlaps(self._boxes[key])]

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
