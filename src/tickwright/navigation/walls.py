"""Keeps points out of blocked cells."""

from __future__ import annotations

import numpy as np

from tickwright.navigation.points import unit
from tickwright.navigation.terrain import DOWN, LEFT, RIGHT, UP, Floats, Pair, Terrain

LONGEST_MOVE = 0.75
"""In cells. A move that is shorter than one cannot pass over a wall."""
_LEAST_MARGIN, _MOST_MARGIN = 1 / 1024, 0.45
"""In cells. The largest margin still fits through a gap of one cell."""

_MASKS = np.arange(256)
_ROOM = {side: np.where(_MASKS & side, np.inf, 0.0) for side in (LEFT, RIGHT, UP, DOWN)}
"""How far one may go past a side of a cell, by the cell's moves."""
_JUTS = np.column_stack(
    [
        _MASKS & (sides | 16 << corner) == sides
        for corner, sides in enumerate((LEFT | UP, RIGHT | UP, LEFT | DOWN, RIGHT | DOWN))
    ]
).reshape(-1)
"""Whether a wall touches a cell at a corner alone, by four times its moves plus the corner."""


def margins(terrain: Terrain, radii: Floats) -> Floats:
    """Return how far from walls agents of these radii keep."""
    side = min(terrain.cell_size)
    return np.minimum(np.maximum(radii, side * _LEAST_MARGIN), side * _MOST_MARGIN)


def slide(terrain: Terrain, x: Floats, y: Floats, dx: Floats, dy: Floats, margin: Floats) -> Pair:
    """Move points that are in open cells, by at most `LONGEST_MOVE`, and return where they end.

    They move along one axis and then along the other, so each only ever enters a cell through an open
    side. The margin is restored afterwards, within the cell that the point has reached.
    """
    (left, top), (width, height) = terrain.position, terrain.cell_size
    columns, rows = terrain.along(0, x), terrain.along(1, y)

    def moves_here() -> np.ndarray[tuple[int, ...], np.dtype[np.intp]]:
        return terrain.moves.take(terrain.cells(columns, rows)).astype(np.intp)

    def held(values: Floats, low: Floats, size: float, before: int, after: int) -> Floats:
        least, most = _ROOM[before].take(moves), _ROOM[after].take(moves)
        np.subtract(margin, least, out=least)
        least += low
        most += low
        most += size
        most -= margin
        return np.minimum(np.maximum(values, least, out=least), most, out=most)

    moves = moves_here()
    x = held(x + dx, left + columns * width, width, LEFT, RIGHT)
    columns = terrain.along(0, x)
    moves = moves_here()
    y = held(y + dy, top + rows * height, height, UP, DOWN)
    rows = terrain.along(1, y)
    moves = moves_here()
    lefts, tops = left + columns * width, top + rows * height
    x, y = held(x, lefts, width, LEFT, RIGHT), held(y, tops, height, UP, DOWN)

    is_right, is_low = x - lefts > width / 2, y - tops > height / 2
    corner_x, corner_y = lefts + is_right * width, tops + is_low * height
    off_x, off_y = np.abs(x - corner_x), np.abs(y - corner_y)
    is_near = off_x * off_x + off_y * off_y < margin * margin * 0.999
    near = (is_near & _JUTS.take(4 * moves + 2 * is_low + is_right)).nonzero()[0]
    if len(near):
        room, inward_x, inward_y = margin[near], 1.0 - 2 * is_right[near], 1.0 - 2 * is_low[near]
        out_x, out_y = _round_corner(off_x[near], off_y[near], dx[near] * inward_x, dy[near] * inward_y, room)
        x[near], y[near] = corner_x[near] + out_x * inward_x, corner_y[near] + out_y * inward_y
    return x, y


def _round_corner(x: Floats, y: Floats, dx: Floats, dy: Floats, room: Floats) -> Pair:
    """Put points that came too near a corner at (0, 0) on its circle, where x and y are not negative.

    Some of the move that the corner stopped is made along the circle, or it would hold them up.
    """
    out_x, out_y, _ = unit(x + room * 1e-9, y + room * 2e-9)
    along, stopped = out_x * dy - out_y * dx, np.maximum(-(out_x * dx + out_y * dy), 0.0)
    gained = np.minimum(unit(along, stopped)[2] - np.abs(along), 3 * np.abs(along) + stopped / 4)
    turn = np.copysign(gained / room, along + (out_x - out_y) * 1e-9)
    out_x, out_y, _ = unit(np.maximum(out_x - out_y * turn, 0.0), np.maximum(out_y + out_x * turn, 0.0))
    return out_x * room, out_y * room


def nearest_open(terrain: Terrain, x: Floats, y: Floats, radii: Floats) -> Pair:
    """Return the nearest place in an open cell for each finite point. The terrain must have such a cell."""
    (width, height), (rows, columns), margin = (
        terrain.cell_size,
        terrain.blocked.shape,
        margins(terrain, radii),
    )
    cells = terrain.cells(
        np.clip(terrain.along(0, x), 0, columns - 1), np.clip(terrain.along(1, y), 0, rows - 1)
    )
    around = cells + np.array([[dx + dy * terrain.stride] for dy in (-1, 0, 1) for dx in (-1, 0, 1)])
    middle_x, middle_y = terrain.center(around)
    gap_x, gap_y = (
        np.maximum(np.abs(middle_x - x) - width / 2, 0),
        np.maximum(np.abs(middle_y - y) - height / 2, 0),
    )
    gaps = np.where(terrain.walls.take(around), np.inf, gap_x * gap_x + gap_y * gap_y)
    found = around[gaps.argmin(axis=0), np.arange(len(cells))]
    if len(deep := terrain.walls.take(found).nonzero()[0]):
        distinct, which = np.unique(cells[deep], return_inverse=True)
        found[deep] = np.array([_nearest_open_cell(terrain, cell) for cell in distinct.tolist()])[which]
    middle_x, middle_y = terrain.center(found)
    room_x, room_y = width / 2 - margin, height / 2 - margin
    return np.clip(x, middle_x - room_x, middle_x + room_x), np.clip(y, middle_y - room_y, middle_y + room_y)


def _nearest_open_cell(terrain: Terrain, cell: int) -> int:
    (row, column), walls, reach = divmod(cell, terrain.stride), terrain.walls.reshape(-1, terrain.stride), 4
    while True:
        top, left = max(row - reach, 0), max(column - reach, 0)
        rows, columns = (~walls[top : row + reach + 1, left : column + reach + 1]).nonzero()
        squares = np.square(rows + (top - row)) + np.square(columns + (left - column))
        if len(squares) and squares[best := squares.argmin()] <= reach * reach:
            return int((rows[best] + top) * terrain.stride + columns[best] + left)
        reach *= 2
