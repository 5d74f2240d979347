"""The tiles that a map can use, by their numbers: their pictures, animations and places in a cell."""

from __future__ import annotations

import math
import operator
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import NamedTuple

from tickwright.assets.image import Image
from tickwright.core.errors import AssetError, suggest
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.frame import looks
from tickwright.maps.prepared.grid import Grid
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.limits import MAX_TILES
from tickwright.maps.tiled.model import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    GID_MASK,
    TURN_120,
    ImageData,
    MapData,
    TileData,
    TilesetData,
)
from tickwright.maps.tiled.properties import NO_PROPERTIES, merge

PLAIN = TileData("", NO_PROPERTIES, None, None, (), ())


@dataclass(frozen=True, slots=True, eq=False)
class Cycle:
    """A looping animation. `ends` holds the millisecond at which each frame is over."""

    gids: tuple[int, ...]
    ends: tuple[int, ...]

    def at(self, milliseconds: float) -> tuple[int, float]:
        """Return the tile that shows at a time, and the time of the next change."""
        if not self.ends[-1]:
            return self.gids[0], math.inf
        phase = milliseconds % self.ends[-1]
        frame = bisect_right(self.ends, phase)
        return self.gids[frame], milliseconds - phase + self.ends[frame]


class TileKind(NamedTuple):
    """One tile of a tileset."""

    tileset: TilesetData
    data: TileData
    tile: Tile
    image: Image
    cycle: Cycle | None


class TilePlacement(NamedTuple):
    """Where a tile is drawn in a box. `size` is taken after the flips, and `flags` are a look's."""

    center: Vec2
    size: Vec2
    flags: int
    rotation: float

    def apply(self, point: VecLike, image: Image) -> Vec2:
        """Return where in the box a point of the picture is drawn."""
        u, v = point[0] / image.width - 0.5, point[1] / image.height - 0.5
        if self.flags & looks.TRANSPOSE:
            u, v = v, u
        offset = Vec2(
            u * self.size.x * (-1 if self.flags & looks.FLIP_X else 1),
            v * self.size.y * (-1 if self.flags & looks.FLIP_Y else 1),
        )
        x, y = self.center + (offset.rotated(self.rotation) if self.rotation else offset)
        return Vec2(round(x, 6), round(y, 6))


class Palette:
    """Opens the images of a map's tilesets, and cuts each tile from them when it is first asked for."""

    def __init__(self, data: MapData, grid: Grid, open_image: Callable[[ImageData], Image]) -> None:
        self.grid = grid
        self.tilesets = data.tilesets
        self.takes_gids = data.takes_gids
        self._cell_size = Vec2(*data.tile_size)
        self._hexagonal = data.orientation == "hexagonal"
        self._firsts = [first for first, _ in data.tilesets]
        self._images: dict[ImageData, Image] = {}
        self._kinds: dict[int, TileKind] = {}
        self._placements: dict[int, TilePlacement] = {}
        for _, tileset in data.tilesets:
            for image in (tileset.image, *(tile.image for tile in tileset.tiles.values())):
                if image is not None and image not in self._images:
                    self._images[image] = open_image(image)
            self._check(tileset)

    def kind(self, cell: int) -> TileKind:
        """Return the tile in a cell, whatever its flips. Raises `LookupError` if no tileset has it."""
        gid = cell & GID_MASK
        if gid not in self._kinds:
            index = bisect_right(self._firsts, gid) - 1
            if index < 0:
                raise LookupError(f"tile {gid} is in none of the map's tilesets")
            first, tileset = self.tilesets[index]
            image = self._cut(tileset, gid - first)
            if image is None:
                raise LookupError(
                    f"tile {gid} is in none of the map's tilesets ({tileset.name!r} has no id {gid - first})"
                )
            data = tileset.tiles.get(gid - first, PLAIN)
            properties = merge(tileset.properties, data.properties)
            tile = Tile(tileset.name, gid - first, data.class_name, properties, gid, self.takes_gids)
            cycle = None
            if data.frames:
                ids, lengths = zip(*data.frames, strict=True)
                cycle = Cycle(tuple(first + tile_id for tile_id in ids), tuple(accumulate(lengths)))
            self._kinds[gid] = TileKind(tileset, data, tile, image, cycle)
        return self._kinds[gid]

    def tile(self, cell: int) -> Tile | None:
        """Return what game code sees in a cell."""
        if not cell & GID_MASK:
            return None
        tile = self.kind(cell).tile
        return tile if cell == tile._cell else replace(tile, _cell=cell)

    def has(self, gid: int) -> bool:
        """Tell whether a number, without flips, is that of a tile."""
        try:
            return 0 < gid <= GID_MASK and self.kind(gid) is not None
        except LookupError:
            return False

    def summary(self) -> str:
        """Say which ids there are, for a message."""
        parts = []
        for first, tileset in self.tilesets[:8]:
            ids = range(math.prod(self.grid_of(tileset))) or sorted(tileset.tiles)
            if ids:
                parts.append(f"{tileset.name!r} has ids from {first - 1 + ids[0]} to {first - 1 + ids[-1]}")
        return f"{', '.join(parts) or 'It has no tiles'}, and -1 is an empty cell"

    def find(self, first: int, tile_id: int) -> Tile | None:
        """Return a tile by the first gid of its tileset and its id there, if there is one."""
        try:
            tile = self.kind(first + tile_id).tile
        except LookupError:
            return None
        return tile if tile.id == tile_id else None

    def search(self, which: int | str, tileset: str | None, owner: str) -> Tile:
        """Return a tile by its id or its class, from the first tileset that has it or from the one named."""
        tilesets = [entry for entry in self.tilesets if tileset in (None, entry[1].name)]
        if tileset is not None and not tilesets:
            hint = suggest(tileset, [data.name for _, data in self.tilesets])
            raise LookupError(f"{owner} has no tileset {tileset!r}.{hint}")
        for first, data in tilesets:
            of_class = (number for number, tile in data.tiles.items() if tile.class_name == which)
            for tile_id in of_class if isinstance(which, str) else [operator.index(which)]:
                if (tile := self.find(first, tile_id)) is not None:
                    return tile
        classes = [tile.class_name for _, data in tilesets for tile in data.tiles.values()]
        raise LookupError(f"{owner} has no tile {which!r}.{suggest(str(which), classes)}")

    def cell_of(self, tile: Tile) -> int:
        """Return a tile as this map numbers it. It may come from another map that has the same tileset."""
        firsts = [first for first, tileset in self.tilesets if tileset.name == tile.tileset]
        for first in sorted(firsts, key=lambda first: first + tile.id != tile._cell & GID_MASK):
            if (own := self.find(first, tile.id)) is not None:
                return tile._cell & ~GID_MASK | own._cell
        raise ValueError(f"{tile} is in none of the map's tilesets")

    def frames(self, cell: int) -> list[int]:
        """Return a cell, and every frame of its animation with the cell's flips."""
        cycle = self.kind(cell).cycle
        return [cell, *(cell & ~GID_MASK | gid for gid in (cycle.gids if cycle else ()))]

    def shown(self, cell: int, milliseconds: float) -> int:
        """Return the frame that an animated cell shows at a time, with the cell's flips."""
        cycle = self.kind(cell).cycle
        return cell & ~GID_MASK | cycle.at(milliseconds)[0] if cycle else cell

    def place(self, cell: int) -> TilePlacement:
        """Return where a tile is drawn, from the top left of its cell. It stands on the bottom left."""
        if cell not in self._placements:
            kind = self.kind(cell)
            box = self._cell_size if kind.tileset.fits_grid else kind.image.size * kind.tileset.scale
            center, size, flags, rotation = self.fit(cell, box)
            if self._hexagonal:
                rotation = 60.0 * bool(cell & FLIP_DIAGONAL) + 120.0 * bool(cell & TURN_120)
            elif cell & FLIP_DIAGONAL:
                half = (box.y - box.x) / 2
                center, size, flags = center + Vec2(half, half), Vec2(size.y, size.x), flags | looks.TRANSPOSE
            center += (0, self.grid.height - box.y)
            self._placements[cell] = TilePlacement(center, size, flags, rotation)
        return self._placements[cell]

    def fit(self, cell: int, box: Vec2) -> TilePlacement:
        """Return where a tile is drawn when it is stretched to a box, from the top left of that box."""
        kind = self.kind(cell)
        x_scale, y_scale = box.x / kind.image.width, box.y / kind.image.height
        if kind.tileset.keeps_aspect:
            x_scale = y_scale = min(x_scale, y_scale)
        offset = kind.tileset.offset
        return TilePlacement(
            box / 2 + (offset.x * x_scale, offset.y * y_scale),
            Vec2(kind.image.width * x_scale, kind.image.height * y_scale),
            looks.FLIP_X * bool(cell & FLIP_X) | looks.FLIP_Y * bool(cell & FLIP_Y),
            0.0,
        )

    def _cut(self, tileset: TilesetData, tile_id: int) -> Image | None:
        data = tileset.tiles.get(tile_id, PLAIN)
        if data.image is not None:
            whole = self._images[data.image]
            return whole.region(data.region) if data.region else whole
        columns, rows = self.grid_of(tileset)
        if tileset.image is None or tile_id >= columns * rows:
            return None
        row, column = divmod(tile_id, columns)
        width, height = tileset.tile_size
        x, y = column * (width + tileset.spacing), row * (height + tileset.spacing)
        return self._images[tileset.image].region((tileset.margin + x, tileset.margin + y, width, height))

    def grid_of(self, tileset: TilesetData) -> tuple[int, int]:
        """Count columns and rows from the image itself, as Tiled does: the file's counts may be stale."""
        if tileset.image is None:
            return 0, 0
        image, spacing = self._images[tileset.image], tileset.spacing
        return (
            max(0, (image.width - tileset.margin + spacing) // (tileset.tile_size[0] + spacing)),
            max(0, (image.height - tileset.margin + spacing) // (tileset.tile_size[1] + spacing)),
        )

    def _check(self, tileset: TilesetData) -> None:
        where = f"{tileset.path}: tileset {tileset.name!r}"
        count = math.prod(self.grid_of(tileset))
        if count > MAX_TILES:
            raise AssetError(f"{where}: its image holds {count:,} tiles, and the limit is {MAX_TILES:,}")
        for tile_id, data in tileset.tiles.items():
            try:
                if data.image is not None:
                    self._cut(tileset, tile_id)
                for frame, _ in data.frames:
                    if self._cut(tileset, frame) is None:
                        raise ValueError(f"its animation shows tile {frame}, which the tileset does not have")
            except ValueError as error:
                raise AssetError(f"{where}, tile {tile_id}: {error}") from None
