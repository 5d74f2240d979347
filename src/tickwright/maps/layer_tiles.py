"""Reading and changing the tiles of a layer, one at a time or as arrays."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.errors import DestroyedError
from tickwright.core.sealed import Sealed
from tickwright.maps import arrays
from tickwright.maps.arrays import Cell, Ids, Mask
from tickwright.maps.autotile.autotiler import Autotiler
from tickwright.maps.prepared.map import PreparedLayer, PreparedMap
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.scene.cell_store import NO_CELLS, CellStore
from tickwright.maps.scene.collision import LayerShapes, TileShapes
from tickwright.maps.scene.painters import Painter, TilePainter
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.limits import MAX_COORDINATE, MAX_LAYER_CELLS
from tickwright.maps.tiled.model import CHUNK, GID_MASK, CellRect, Cells, ChunkKey, LayerKind

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap


class LayerTiles(Sealed):
    """The part of `MapLayer` that is about tiles. An edit that raises has changed nothing."""

    map: TileMap
    """The map that it belongs to."""
    kind: LayerKind
    """One of "tiles", "objects" and "image"."""
    _whole: PreparedMap
    _prepared: PreparedLayer
    _palette: Palette
    _store: CellStore
    _painter: Painter | None
    _shapes: LayerShapes | None
    _is_closed: bool

    def __getitem__(self, cell: Cell) -> Tile | None:
        self._verify_tiles()
        return self._palette.tile(self._store.get(*arrays.to_cell(cell)))

    def __setitem__(self, cell: Cell, tile: Tile | int | None) -> None:
        self._verify_edit()
        (x, y), value = arrays.to_cell(cell), self._value_of(tile)
        self._check_inside((x, y, 1, 1))
        self._follow((x, y, 1, 1), self._store.put(x, y, value))

    @property
    def cells(self) -> Ids:
        """The ids of its tiles as a (rows, columns) array, with -1 for an empty cell.

        The array is a read-only copy. Assign another to change them all, or use `paste` or `fill`.
        """
        return self.cells_in(self._extent)

    @cells.setter
    def cells(self, cells: ArrayLike) -> None:
        self._verify_edit()
        x, y, columns, rows = self._extent
        self.paste(arrays.to_ids(cells, f"the cells of {self}", (rows, columns)), (x, y))

    def cells_in(self, block: tuple[int, int, int, int]) -> Ids:
        """Like `cells`, for a block: (x, y, columns, rows). What lies outside the map is empty."""
        self._verify_tiles()
        x, y, columns, rows = arrays.to_block(block)
        arrays.check_size(columns, rows, "the block")
        return arrays.read_only(_ids_of(self._store.read((x, y, max(columns, 0), max(rows, 0)))))

    def paste(self, cells: ArrayLike, at: Cell = (0, 0), *, where: ArrayLike | None = None) -> None:
        """Write a (rows, columns) array of tile ids, with its top left in the cell `at`.

        With a mask of the same shape as `where`, only those cells are written. A cell that keeps its id
        keeps its flips.
        """
        self._verify_edit()
        name = f"the cells for {self}"
        ids = arrays.to_ids(cells, name)
        block = (*arrays.to_cell(at), ids.shape[1], ids.shape[0])
        self._check_inside(block)
        before = self._store.read(block)
        changes = ids != _ids_of(before)
        if where is not None:
            changes &= arrays.to_mask(where, "where", ids.shape)
        check_tiles(ids, changes, self._palette, name)
        self._write(block, np.where(changes, ids.astype(np.uint32) + np.uint32(1), before))

    def fill(self, cells: tuple[int, int, int, int] | ArrayLike, tile: Tile | int | None) -> None:
        """Put a tile, or None, in a block of cells, (x, y, columns, rows), or wherever a mask is true.

        Raises `IndexError` if the block leaves a map that is not infinite.
        """
        self._verify_edit()
        value = np.uint32(self._value_of(tile))
        block, mask = self._selection(cells)
        if mask is not None and self._palette.takes_gids and not isinstance(tile, Tile | None):
            raise TypeError(f"on a Tiled map, {tile} could be an id or a gid; give level.tile({tile})")
        if mask is not None:
            self._write(block, np.where(mask, value, self._store.read(block)))
        elif min(block[2:]) > 0:
            self._write(block, np.broadcast_to(value, (block[3], block[2])))

    def paint(
        self, cells: tuple[int, ...] | ArrayLike, autotiler: Autotiler, terrain: bool | int | str = True
    ) -> None:
        """Paint a terrain on a cell, a block or a mask, and mend the tiles around. False erases it."""
        self._verify_edit()
        if not isinstance(autotiler, Autotiler):
            raise TypeError(f"paint takes a tw.Autotiler, not {autotiler!r:.60}")
        (x, y, columns, rows), mask = self._selection(cells)
        if min(columns, rows) <= 0:
            return
        low, high = self._limits
        left, top = max(x - 2, low), max(y - 2, low)  # a neighbour's tile depends on its own neighbours
        right, bottom = min(x + columns + 2, high[0]), min(y + rows + 2, high[1])
        ids = self.cells_in((left, top, right - left, bottom - top))
        brush = np.zeros(ids.shape, bool)
        brush[y - top :, x - left :][:rows, :columns] = True if mask is None else mask
        self.paste(autotiler.paint(ids, brush, terrain, origin=(left, top)), (left, top))

    def tiles(self, class_name: str | None = None) -> Iterator[tuple[Cell, Tile]]:
        """Give (cell, tile) for each tile, or each of one class, row by row, as they were at the call."""
        self._verify_tiles()
        found: list[tuple[int, int, Tile]] = []
        for (column, row), cells in self._store.chunks.items():
            for value in np.unique(cells).tolist():
                tile = self._palette.tile(value)
                if tile is not None and class_name in (None, tile.class_name):
                    places = np.argwhere(cells == value).tolist()
                    found += [(row * CHUNK + y, column * CHUNK + x, tile) for y, x in places]
        return (((x, y), tile) for y, x, tile in sorted(found))

    @property
    def _extent(self) -> CellRect:
        own = self._prepared.data.own_map
        return self._whole.cells if own is None else (0, 0, *own.size)

    @property
    def _limits(self) -> tuple[int, tuple[int, int]]:
        """The lowest column and row that can be written, and the column and row past the last."""
        reach = MAX_COORDINATE
        return (-reach, (reach, reach)) if self._whole.data.infinite else (0, self._extent[2:])

    def _verify_tiles(self) -> None:
        if self.kind != "tiles":
            raise TypeError(f"{self} holds {'objects' if self.kind == 'objects' else 'an image'}, not tiles")

    def _verify_edit(self) -> None:
        self._verify_tiles()
        self.map._verify("Changing a tile")
        if self._is_closed:
            raise DestroyedError(f"{self} is no longer in the map's file")

    def _verify_palette(self, palette: Palette) -> None:
        """Raise `ValueError` unless a tileset that was read again still has every tile of the layer."""
        for cells in self._store.chunks.values():
            for gid in np.unique(cells & GID_MASK).tolist():
                if gid and not palette.has(gid):
                    raise ValueError(f"it no longer has tile {gid - 1}, which {self} uses")

    def _selection(self, cells: Any) -> tuple[CellRect, Mask | None]:
        if arrays.is_grid(cells):
            block = self._extent
            return block, arrays.to_mask(cells, f"a mask for {self}", (block[3], block[2]))
        block = arrays.to_block(cells)
        if min(block[2:]) > 0:
            self._check_inside(block)
        return block, None

    def _check_inside(self, block: CellRect) -> None:
        (x, y, columns, rows), (low, (width, height)) = block, self._limits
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
        if isinstance(tile, Tile):
            return self._palette.cell_of(tile)
        if tile is None:
            return 0
        number = "gid" if self._palette.takes_gids else "id"
        if isinstance(tile, bool) or not isinstance(tile, int | np.integer):
            raise TypeError(f"a cell holds a Tile, its {number} or None, not {tile!r:.60}; see TileMap.tile")
        if not self._palette.takes_gids:
            if tile != arrays.EMPTY and not self._palette.has(int(tile) + 1):
                raise ValueError(f"{self} has no tile {tile}. {self._palette.summary()}")
            return int(tile) + 1
        if not 0 <= tile < 2**32:
            raise ValueError(f"{tile} is not the gid of a tile; None empties a cell")
        try:
            self._palette.tile(int(tile))
        except LookupError as error:
            raise ValueError(str(error)) from None
        return int(tile) if tile & GID_MASK else 0

    def _write(self, block: CellRect, cells: Cells) -> None:
        self._follow(block, self._store.write(block[0], block[1], cells))

    def _follow(self, block: CellRect, changes: list[tuple[ChunkKey, set[int], set[int]]]) -> None:
        """Tell the picture, physics and the map's watchers of cells that have been written."""
        assert isinstance(self._painter, TilePainter) and isinstance(self._shapes, TileShapes)
        has_shapes = False
        for key, gone, come in changes:
            self._painter.changed(key, come)
            has_shapes |= self._shapes.changed(key, (*come, *gone))
        if has_shapes:
            self.map._scene_maps.stream(self._shapes)
            for watcher in self.map._watchers:
                watcher(self, block)

    def _redo(self, earlier: CellStore) -> None:
        """Make changes again after a reload, except where the file has changed or lost the cell or tile."""
        low, (width, height) = self._limits
        for key, cells in earlier.changed().items():
            x, y = key[0] * CHUNK, key[1] * CHUNK
            known = [
                cell for cell in np.unique(cells).tolist() if not cell or self._palette.has(cell & GID_MASK)
            ]
            now = self._store.chunks.get(key, NO_CELLS)
            redone = (now == earlier.original.get(key, NO_CELLS)) & np.isin(cells, known)
            if min(x, y) >= low and x < width and y < height:
                merged = np.where(redone, cells, now)[: height - y, : width - x]
                self._write((x, y, merged.shape[1], merged.shape[0]), merged)


def check_tiles(ids: NDArray[Any], where: Mask | bool, palette: Palette, name: str) -> None:
    """Raise `ValueError` with the place of an id that is no tile's."""
    for tile_id in np.unique(ids[where]).tolist():
        if tile_id != arrays.EMPTY and not palette.has(tile_id + 1):
            place = arrays.first_place(where & (ids == tile_id))
            raise ValueError(f"{name}: there is no tile {tile_id}, at {place}. {palette.summary()}")


def _ids_of(cells: Cells) -> Ids:
    return (cells & np.uint32(GID_MASK)).astype(np.int32) - np.int32(1)
