"""What the editor knows of the tilesets of the map that is shown."""

from __future__ import annotations

import contextlib
import math
from functools import cached_property

import numpy as np

from tickwright.core.errors import AssetError
from tickwright.editor.tiles.inks import Ink, Stamp, Terrain
from tickwright.maps.autotile.autotiler import Autotiler
from tickwright.maps.autotile.terrain_sets import terrain_sets_of
from tickwright.maps.prepared.options import read_options
from tickwright.maps.prepared.palette import PLAIN, Palette
from tickwright.maps.tiled.model import Cells, TilesetData

_COLLECTION_COLUMNS = 6


class Tileset:
    def __init__(self, palette: Palette, first: int, data: TilesetData) -> None:
        self.palette, self.first, self.data = palette, first, data
        self.columns, self.rows = palette.grid_of(data)
        """Both 0 for a collection of images."""

    @property
    def end(self) -> int:
        """The first gid after its own."""
        return self.first + max(self.columns * self.rows, max(self.data.tiles, default=0) + 1)

    @cached_property
    def gids(self) -> Cells:
        """Its tiles as the palette lays them out."""
        if self.columns * self.rows:
            return np.arange(self.columns * self.rows, dtype=np.uint32).reshape(self.rows, -1) + self.first
        gids = [self.first + id for id, tile in sorted(self.data.tiles.items()) if tile.image]
        cells = np.zeros((math.ceil(len(gids) / _COLLECTION_COLUMNS) or 1, _COLLECTION_COLUMNS), np.uint32)
        cells.flat[: len(gids)] = gids
        return cells

    @cached_property
    def terrains(self) -> list[Terrain]:
        """A set that is damaged, or has no marked tiles, offers none. Nor does any on a staggered map."""
        found = []
        with contextlib.suppress(AssetError):
            for each in () if self.palette.grid.is_staggered else terrain_sets_of(self.data):
                tiles = [tile._replace(id=self.first - 1 + tile.id) for tile in each.tiles]
                with contextlib.suppress(ValueError):
                    autotiler = Autotiler(
                        each._replace(tiles=tuple(t for t in tiles if self.palette.has(t.id + 1)))
                    )
                    found += [
                        Terrain(each.name, n + 1, self.first, autotiler) for n in range(len(each.terrains))
                    ]
        return found

    @property
    def first_ink(self) -> Ink:
        """What the brush begins with: its first terrain, or else its first tile."""
        return self.terrains[0] if self.terrains else Stamp(self.gids[:1, :1])

    def has_by_default(self, id: int, flag: str) -> bool:
        """Tell whether a tile is "solid" or "oneway" when it does not say so itself."""
        has_shapes = flag == "solid" and bool(self.data.tiles.get(id, PLAIN).shapes)
        return bool(read_options(self.data.properties).get(flag, has_shapes))

    def has(self, id: int, flag: str) -> bool:
        own = read_options(self.data.tiles.get(id, PLAIN).properties)
        return bool(own.get(flag, self.has_by_default(id, flag)))
