"""One layer of a map in a scene."""

from __future__ import annotations

import math
import operator
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import suggest
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.frame import looks
from tickwright.maps.arrays import EMPTY, Cell, Ids, Mask, read_only, to_cell, to_ids
from tickwright.maps.layer_tiles import LayerTiles
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.map import PreparedLayer, PreparedMap
from tickwright.maps.scene.cell_store import CellStore
from tickwright.maps.scene.collision import TileShapes
from tickwright.maps.scene.painters import ImagePainter, LayerStyle, TilePainter
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.model import Properties
from tickwright.state.kept import Kept, kept_as

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap


@kept_as("MapLayer")
class MapLayer(LayerTiles):
    """A layer of tiles, of objects or of one image. It includes the settings of the groups that it is in.

    `layer[x, y]` is the `Tile` in a cell, or None for an empty cell or one outside the map. Assign a
    `Tile`, its id (on a Tiled map, its gid) or None to change it: the picture and the collision follow at
    once. Changes belong to this scene, and never reach the file.
    """

    declared_state = (Kept("map"), Kept("path", holds=str))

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
        self._grid, self._palette = prepared.palette.grid, prepared.palette
        self._origin = self.map.position + data.offset
        self._visible, self._opacity, self._tint = data.visible, data.opacity, data.tint
        self._draw_layer = draw_layer
        self._is_closed = False
        self._store = CellStore(data.chunks)
        self._objects: tuple[MapObject, ...] = ()
        self._painter = self._shapes = None
        if data.kind == "tiles":
            self._painter = TilePainter(prepared, self._store.chunks)
            self._shapes = TileShapes(owner._world, self._origin, self._grid, prepared, self._store.chunks)
        elif prepared.image is not None:
            self._painter = ImagePainter(prepared.image, data.repeat, data.image_size)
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

    @property
    def values(self) -> Ids:
        """The values of an IntGrid layer, as `cells` but with 0 for an empty cell. It can be assigned too."""
        self._verify_values()
        return read_only(np.maximum(self.cells, 0))

    @values.setter
    def values(self, values: ArrayLike) -> None:
        self._verify_values()
        given = to_ids(values, f"the values of {self}").astype(np.int64)
        self.cells = np.where(given == 0, EMPTY, given)

    def mask(self, *names: str) -> Mask:
        """Return a read-only (rows, columns) array that is true for the tiles of some classes.

        On an IntGrid layer the names are those of values, or of groups of values.
        """
        known = self._prepared.data.value_ids
        if known is None:
            classes: dict[str, tuple[int, ...]] = {}
            for first, tileset in self._palette.tilesets:
                for number, tile in tileset.tiles.items():
                    classes[tile.class_name] = (*classes.get(tile.class_name, ()), first - 1 + number)
            known = classes
        for name in names:
            if not name or name not in known:
                raise LookupError(f"{self} has no class or value {name!r}.{suggest(str(name), known)}")
        return read_only(np.isin(self.cells, [number for name in names for number in known[name]]))

    def cell_at(self, point: VecLike) -> Cell:
        """Return the cell at a point of the world, whether or not the map reaches there."""
        return self._grid.cell_at(point[0] - self._origin.x, point[1] - self._origin.y)

    def tile_at(self, point: VecLike) -> Tile | None:
        """Return the tile in the cell at a point of the world."""
        return self[self.cell_at(point)]

    def cell_center(self, cell: Cell) -> Vec2:
        """Return the middle of a cell, in the world."""
        return self._origin + self._grid.center(*to_cell(cell))

    def cell_bounds(self, cell: Cell) -> Rect:
        """Return the upright box around a cell, in the world."""
        corner = self._origin + self._grid.corner(*to_cell(cell))
        return Rect(*corner, self._grid.width, self._grid.height)

    def _close(self) -> None:
        self._is_closed = True
        self._objects = ()
        if self._shapes is not None:
            self._shapes.close()

    def _become(self, fresh: MapLayer) -> MapLayer:
        """Take on the content of a reloaded layer, because game code may still hold this one."""
        earlier, was = self._store, self._prepared.data
        settings = {name: getattr(self, name) for name in ("visible", "opacity", "tint")}
        vars(self).update(vars(fresh))
        for each in self._objects:
            each._layer = self
        for name, value in settings.items():
            if getattr(was, name) == getattr(self, name) != value:
                setattr(self, name, value)
        self._redo(earlier)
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

    def _verify_values(self) -> None:
        if self._prepared.data.value_ids is None:
            raise TypeError(f"{self} is not an IntGrid layer, so it has no values; its tiles are in cells")
