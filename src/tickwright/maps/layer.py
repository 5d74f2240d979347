"""One layer of a map in a scene."""

from __future__ import annotations

import math
import operator
import zlib
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import DestroyedError
from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.frame import looks
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.map import PreparedLayer, PreparedMap
from tickwright.maps.scene.collision import LayerShapes, TileShapes
from tickwright.maps.scene.painters import ImagePainter, LayerStyle, Painter, TilePainter
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.limits import MAX_COORDINATE, MAX_LAYER_CELLS
from tickwright.maps.tiled.model import CHUNK, GID_MASK, Cells, ChunkKey, LayerKind, Properties

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap

Cell = tuple[int, int]


class MapLayer(Sealed):
    """A layer of tiles, of objects or of one image. It includes the settings of the groups that it is in.

    `layer[x, y]` is the `Tile` in a cell, or None for an empty cell or one outside the map. Assign a
    `Tile`, its gid or None to change it: the picture and the collision follow at once. Changes belong to
    this scene, and never reach the file.
    """

    map: TileMap
    """The map that it belongs to."""
    kind: LayerKind
    """One of "tiles", "objects" and "image"."""
    name: str
    """Its name in Tiled."""
    path: str
    """The names of its groups and its own, joined by "/"."""
    class_name: str
    """Its class in Tiled."""
    properties: Properties
    """Its custom properties, over those of its groups."""
    parallax: Vec2
    """How fast it scrolls past: (1, 1) with the world, (0, 0) not at all."""

    def __init__(self, owner: TileMap, whole: PreparedMap, prepared: PreparedLayer, draw_layer: int) -> None:
        data = prepared.data
        self.map, self.kind, self.name, self.path = owner, data.kind, data.name, data.path
        self.class_name, self.properties, self.parallax = data.class_name, data.properties, data.parallax
        self._whole, self._prepared = whole, prepared
        self._grid, self._palette = whole.grid, whole.palette
        self._origin = self.map.position + data.offset
        self._visible, self._opacity, self._tint = data.visible, data.opacity, data.tint
        self._draw_layer = draw_layer
        self._is_closed = False
        self._chunks: dict[ChunkKey, Cells] = dict(data.chunks)
        self._digests: dict[ChunkKey, int | None] = {}
        self._objects: tuple[MapObject, ...] = ()
        self._painter: Painter | None = None
        self._shapes: LayerShapes | None = None
        if data.kind == "tiles":
            self._painter = TilePainter(whole.palette, prepared, self._chunks)
            self._shapes = TileShapes(owner._world, self._origin, whole.grid, prepared, self._chunks)
        elif prepared.image is not None:
            self._painter = ImagePainter(prepared.image, data.repeat)
        self._style = self._new_style()

    def __repr__(self) -> str:
        return f"layer {self.path!r} of {self.map.path}"

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """Its objects, in drawing order. Only an object layer has any."""
        return self._objects

    @property
    def visible(self) -> bool:
        """Whether it is drawn. A hidden layer still collides."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._visible = bool(visible)
        self._restyle()

    @property
    def opacity(self) -> float:
        """From 0 to 1."""
        return self._opacity

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        if math.isnan(opacity):
            raise ValueError("an opacity is a number from 0 to 1, not nan")
        self._opacity = min(1.0, max(0.0, opacity))
        self._restyle()

    @property
    def tint(self) -> Color:
        """The colour that its pictures are multiplied by."""
        return self._tint

    @tint.setter
    def tint(self, tint: ColorLike) -> None:
        self._tint = Color.parse(tint)
        self._restyle()

    @property
    def draw_layer(self) -> int:
        """The sprite `layer` that it is drawn in. A sprite in `draw_layer + 1` is just in front of it."""
        return self._draw_layer

    @draw_layer.setter
    def draw_layer(self, number: int) -> None:
        self._draw_layer = operator.index(number)
        self._restyle()

    def __getitem__(self, cell: Cell) -> Tile | None:
        x, y = self._checked(cell)
        cells = self._chunks.get((x // CHUNK, y // CHUNK))
        return None if cells is None else self._palette.tile(cells.item(y % CHUNK, x % CHUNK))

    def __setitem__(self, cell: Cell, tile: Tile | int | None) -> None:
        self.fill((*self._checked(cell), 1, 1), tile)

    def fill(self, cells: tuple[int, int, int, int], tile: Tile | int | None) -> None:
        """Put a tile, or None, in a block of cells: (x, y, columns, rows).

        Raises `IndexError`, and changes nothing, if the block leaves a map that is not infinite.
        """
        self.map._verify("Changing a tile")
        x, y = self._checked((cells[0], cells[1]))
        columns, rows = self._checked((cells[2], cells[3]))
        value = self._value_of(tile)
        if columns <= 0 or rows <= 0:
            return
        self._check_inside(x, y, columns, rows)
        for row in range(y // CHUNK, (y + rows - 1) // CHUNK + 1):
            down = slice(max(y - row * CHUNK, 0), y + rows - row * CHUNK)
            for column in range(x // CHUNK, (x + columns - 1) // CHUNK + 1):
                across = slice(max(x - column * CHUNK, 0), x + columns - column * CHUNK)
                self._write((column, row), down, across, value)

    def tiles(self, class_name: str | None = None) -> Iterator[tuple[Cell, Tile]]:
        """Give (cell, tile) for each tile, or each of one class, row by row, as they were at the call."""
        self._checked((0, 0))
        found: list[tuple[int, int, Tile]] = []
        for (column, row), cells in self._chunks.items():
            for value in np.unique(cells).tolist():
                tile = self._palette.tile(value)
                if tile is not None and class_name in (None, tile.class_name):
                    places = np.argwhere(cells == value).tolist()
                    found += [(row * CHUNK + y, column * CHUNK + x, tile) for y, x in places]
        return (((x, y), tile) for y, x, tile in sorted(found))

    def cell_at(self, point: VecLike) -> Cell:
        """Return the cell at a point of the world, whether or not the map reaches there."""
        return self._grid.cell_at(point[0] - self._origin.x, point[1] - self._origin.y)

    def tile_at(self, point: VecLike) -> Tile | None:
        """Return the tile in the cell at a point of the world."""
        return self[self.cell_at(point)]

    def cell_center(self, cell: Cell) -> Vec2:
        """Return the middle of a cell, in the world."""
        return self._origin + self._grid.center(*_whole_numbers(cell))

    def cell_bounds(self, cell: Cell) -> Rect:
        """Return the upright box around a cell, in the world."""
        corner = self._origin + self._grid.corner(*_whole_numbers(cell))
        return Rect(*corner, self._grid.width, self._grid.height)

    def _close(self) -> None:
        self._is_closed = True
        self._objects = ()
        if self._shapes is not None:
            self._shapes.close()

    def _become(self, fresh: MapLayer) -> MapLayer:
        """Take on the content of a reloaded layer, because game code may still hold this one."""
        changes, was = self._changes(), self._prepared.data
        settings = {name: getattr(self, name) for name in ("visible", "opacity", "tint")}
        vars(self).update(vars(fresh))
        for each in self._objects:
            each._layer = self
        for name, value in settings.items():
            if getattr(was, name) == getattr(self, name) != value:
                setattr(self, name, value)
        self._redo(changes)
        return self

    def _new_style(self) -> LayerStyle:
        options, tint = self._prepared.options, self._tint
        flags = looks.ADDITIVE * self._prepared.data.additive
        flags |= looks.UNLIT * options.get("unlit", False) | looks.Y_SORT * options.get("ysort", False)
        return LayerStyle(
            *self._origin, tint.with_opacity(tint.a / 255 * self._opacity), self._draw_layer, flags
        )

    def _restyle(self) -> None:
        self._style = self._new_style()
        if not self._is_closed:
            self.map._spawner.restyle(self)

    def _changes(self) -> list[tuple[Cell, int, int]]:
        """Return each cell that game code has changed, with what the file has there and what it has now."""
        changes = []
        for key in self._digests:
            before, now = self._prepared.data.chunks.get(key, _EMPTY), self._chunks.get(key, _EMPTY)
            for y, x in np.argwhere(before != now).tolist():
                changes.append(((key[0] * CHUNK + x, key[1] * CHUNK + y), before.item(y, x), now.item(y, x)))
        return changes

    def _redo(self, changes: Sequence[tuple[Cell, int, int]]) -> None:
        """Make changes again after a reload, except where the file itself has changed."""
        for cell, before, now in changes:
            tile = self[cell]
            if (tile._cell if tile else 0) == before:
                try:
                    self[cell] = now
                except (IndexError, ValueError):
                    continue  # the new map has no such cell, or no such tile

    def _changed_chunks(self) -> Iterator[tuple[str, object]]:
        """Yield a name and a digest for each chunk of tiles that is not as the file has it."""
        for key in sorted(self._digests):
            if self._digests[key] is None:
                cells = self._chunks.get(key, _EMPTY)
                if np.array_equal(cells, self._prepared.data.chunks.get(key, _EMPTY)):
                    del self._digests[key]
                    continue
                self._digests[key] = zlib.crc32(cells.astype("<u4").tobytes())
            yield f"{self.path} from ({key[0] * CHUNK}, {key[1] * CHUNK})", self._digests[key]

    def _checked(self, cell: Cell) -> Cell:
        if self.kind != "tiles":
            raise TypeError(f"{self} holds {'objects' if self.kind == 'objects' else 'an image'}, not tiles")
        return _whole_numbers(cell)

    def _check_inside(self, x: int, y: int, columns: int, rows: int) -> None:
        data, reach = self._whole.data, MAX_COORDINATE
        low, (width, height) = (-reach, (reach, reach)) if data.infinite else (0, data.size)
        if min(x, y) < low or x + columns > width or y + rows > height:
            corner = (x, y) if min(x, y) < low else (x + columns - 1, y + rows - 1)
            raise IndexError(
                f"cell {corner} is outside {self}: ({low}, {low}) to ({width - 1}, {height - 1})"
            )
        if columns * rows > MAX_LAYER_CELLS:
            raise ValueError(
                f"at most {MAX_LAYER_CELLS:,} cells can be filled at once, not {columns * rows:,}"
            )

    def _value_of(self, tile: Tile | int | None) -> int:
        if self._is_closed:
            raise DestroyedError(f"{self} is no longer in the map's file")
        if isinstance(tile, Tile):
            return self._palette.cell_of(tile)
        if tile is None:
            return 0
        if isinstance(tile, bool) or not isinstance(tile, int | np.integer):
            raise TypeError(f"a cell holds a Tile, its gid or None, not {tile!r}; see TileMap.tile")
        if not 0 <= tile < 2**32:
            raise ValueError(f"{tile} is not the gid of a tile; None empties a cell")
        try:
            self._palette.tile(int(tile))
        except LookupError as error:
            raise ValueError(str(error)) from None
        return int(tile) if tile & GID_MASK else 0

    def _write(self, key: ChunkKey, down: slice, across: slice, value: int) -> None:
        cells = self._chunks.get(key, _EMPTY)
        replaced = set(cells[down, across].ravel().tolist()) - {value}
        if not replaced:
            return
        if not cells.flags.writeable:
            cells = self._chunks[key] = cells.copy()
        cells[down, across] = value
        if not value and not cells.any():
            del self._chunks[key]
        self._digests[key] = None
        assert isinstance(self._painter, TilePainter) and isinstance(self._shapes, TileShapes)
        self._painter.changed(key, value)
        if self._shapes.changed(key, (value, *replaced)):
            self.map._scene_maps.stream(self._shapes)


_EMPTY: Cells = np.zeros((CHUNK, CHUNK), np.uint32)
_EMPTY.flags.writeable = False


def _whole_numbers(cell: Cell) -> Cell:
    try:
        x, y = cell
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise TypeError(f"a cell is two whole numbers, not {cell!r}; cell_at(point) gives one") from None
