"""Which cells of a map are in the way, for navigation."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.maps.arrays import Mask, check_size
from tickwright.maps.tiled.model import CellRect

if TYPE_CHECKING:
    from tickwright.maps.layer import MapLayer
    from tickwright.maps.tile_map import TileMap


def blocked_cells(level: TileMap, block: CellRect | None = None) -> Mask:
    """Return a (rows, columns) array for `level.cells`, or for a block (x, y, columns, rows).

    A cell is blocked if a tile that stops things from every side overlaps it, in any layer.
    """
    x, y, columns, rows = block = level.cells if block is None else block
    check_size(columns, rows, str(level))
    blocked = np.zeros((rows, columns), bool)
    for layer in (each for each in level.layers if each.kind == "tiles"):
        if _is_aligned(layer):
            blocked |= _blocked_in(layer, block)
            continue
        (lefts, rights), (tops, bottoms) = _overlapped(layer, 0, x, columns), _overlapped(layer, 1, y, rows)
        left, top = int(lefts[0]), int(tops[0])
        own = _blocked_in(layer, (left, top, int(rights[-1]) - left, int(bottoms[-1]) - top))
        blocked |= _any_between(_any_between(own, tops - top, bottoms - top).T, lefts - left, rights - left).T
    return blocked


def watch(level: TileMap, callback: Callable[[CellRect | None], None]) -> None:
    """Have a function called with a block of cells, as soon as an edit may have blocked or freed any of them.

    It gets None when the map has been reloaded or unloaded, or has lost a layer.
    """

    def tell(layer: Any, block: CellRect | None) -> None:
        callback(block if block is None or _is_aligned(layer) else level.cells)

    level._watchers.append(tell)


def _is_aligned(layer: MapLayer) -> bool:
    grid, whole = layer._grid, layer._whole.grid
    is_alike = (grid.width, grid.height) == (whole.width, whole.height) and layer._prepared.data.offset == (
        0,
        0,
    )
    return is_alike or not whole.is_rectangular


def _blocked_in(layer: MapLayer, block: CellRect) -> Mask:
    cells, solids = layer._store.read(block), layer._prepared.solids
    surfaces = ((cell, solid.surface) for cell in np.unique(cells).tolist() for solid in solids.of_cell(cell))
    return np.isin(cells, [cell for cell, s in surfaces if s.collides and not (s.one_way or s.trigger)])


def _overlapped(layer: MapLayer, axis: int, first: int, count: int) -> tuple[NDArray[Any], NDArray[Any]]:
    """For some columns or rows of the map, return the first of the layer's that overlap each, and the end."""
    size = (layer._grid.width, layer._grid.height)[axis]
    edges = (
        np.arange(first, first + count + 1) * layer.map.tile_size[axis] - layer._prepared.data.offset[axis]
    ) / size
    return np.floor(edges[:-1]).astype(np.int64), np.ceil(edges[1:]).astype(np.int64)


def _any_between(marked: Mask, starts: NDArray[Any], ends: NDArray[Any]) -> Mask:
    totals = np.pad(marked.cumsum(0), ((1, 0), (0, 0)))
    between: Mask = totals[ends] > totals[starts]
    return between
