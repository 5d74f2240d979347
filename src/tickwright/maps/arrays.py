"""Checking the arrays of tile ids, and the masks, that game code gives to a map."""

from __future__ import annotations

import operator
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.maps.tiled.limits import MAX_COORDINATE, MAX_LAYER_CELLS
from tickwright.maps.tiled.model import CellRect

Cell: TypeAlias = tuple[int, int]
Ids: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]

EMPTY = -1


def check_size(columns: int, rows: int, name: str) -> None:
    if columns * rows > MAX_LAYER_CELLS or max(columns, rows) > MAX_COORDINATE:
        raise ValueError(
            f"{name} has {rows:,} rows of {columns:,} cells. The limit is {MAX_LAYER_CELLS:,} cells, "
            f"such as 4096x4096, and {MAX_COORDINATE:,} on a side"
        )


def to_grid(values: Any, name: str, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """Return an array or nested lists as a (rows, columns) array, of one `shape` if that is given."""
    if isinstance(values, list | tuple) and values and isinstance(values[0], list | tuple | np.ndarray):
        check_size(len(values[0]), len(values), name)
        for number, row in enumerate(values):
            if hasattr(row, "__len__") and len(row) != len(values[0]):
                raise ValueError(f"{name}: row {number} has {len(row)} cells, but row 0 has {len(values[0])}")
    if np.ma.is_masked(values):
        raise TypeError(f"{name} is a masked array; say what its masked cells hold with .filled(value)")
    try:
        grid = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be shaped (rows, columns), with one number in each cell") from None
    if grid.ndim != 2 or not grid.size:
        found = f"the shape {grid.shape}" if grid.ndim else f"{values!r:.60}"
        raise ValueError(f"{name} must be shaped (rows, columns), with at least one of each, not {found}")
    if shape is not None and grid.shape != shape:
        hint = " Rows come first: try its .T" if grid.shape[::-1] == shape else ""
        raise ValueError(f"{name} must be shaped (rows, columns) = {shape}, not {grid.shape}.{hint}")
    check_size(grid.shape[1], grid.shape[0], name)
    return grid


def to_ids(values: Any, name: str, shape: tuple[int, ...] | None = None) -> NDArray[np.integer[Any]]:
    """Like `to_grid`, for whole numbers. Whether there are such tiles is for the caller to say."""
    grid = to_grid(values, name, shape)
    if grid.dtype.kind not in "iu":
        found = {
            "b": "booleans. Choose the tiles with np.where(mask, tile_id, -1)",
            "f": "floats. Convert them with .astype(int)",
        }.get(grid.dtype.kind, "text or objects")
        raise TypeError(f"{name} must hold whole numbers, with -1 for an empty cell, not {found}")
    return grid


def to_mask(values: Any, name: str, shape: tuple[int, ...] | None = None) -> Mask:
    grid = to_grid(values, name, shape)
    if grid.dtype.kind != "b":
        raise TypeError(f"{name} must hold booleans, such as cells == 3, not values of type {grid.dtype}")
    return grid


def first_place(marked: Mask) -> str:
    row, column = divmod(int(marked.argmax()), marked.shape[1])
    return f"row {row}, column {column}"


def to_cell(cell: Any) -> Cell:
    try:
        x, y = cell
        return operator.index(x), operator.index(y)
    except (TypeError, ValueError):
        raise TypeError(f"a cell is two whole numbers, not {cell!r:.60}; cell_at(point) gives one") from None


def to_block(cells: Any) -> CellRect:
    """Return (x, y, columns, rows), or a cell (x, y) as a block of one."""
    if not hasattr(cells, "__len__") or len(cells) not in (2, 4):
        raise TypeError(f"give a cell (x, y), a block (x, y, columns, rows) or a mask, not {cells!r:.60}")
    return (*to_cell(cells[:2]), *to_cell(cells[2:] if len(cells) == 4 else (1, 1)))


def is_grid(values: Any) -> bool:
    """Tell a mask from a cell or a block."""
    if isinstance(values, np.ndarray):
        return values.ndim > 1
    return isinstance(values, list | tuple) and bool(values) and hasattr(values[0], "__len__")


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    """Return a view that refuses writes, and cannot be told to take them."""
    array.flags.writeable = False
    return array.view()
