"""Where straight lines meet walls."""

from __future__ import annotations

import math

import numpy as np

from tickwright.core.vec2 import VecLike
from tickwright.navigation.terrain import Floats, Pair, Terrain

_HAIR = 1e-6
"""In cells: how near to a blocked corner counts as touching it, and how far before a wall a ray stops."""
_FIRST_LINES = 6
_MOST_CROSSINGS = 1 << 18


def cast(terrain: Terrain, starts: Floats, ends: Floats) -> Floats:
    """Return the share of each line that lies before its first wall, or infinity where it meets none.

    It is 0 for a line that starts in a wall, or is not finite.
    """
    with np.errstate(all="ignore"):
        first = ((starts - terrain.position) / terrain.cell_size).T
        way = ((ends - terrain.position) / terrain.cell_size).T - first
        can_start = ~terrain.walls.take(terrain.cells_at(*starts.T)) & np.isfinite(way[0] + way[1])
        shares = np.where(can_start, np.inf, 0.0)
        live, passed = can_start.nonzero()[0], 0
        while len(live):
            count = max(min(passed + _FIRST_LINES, _MOST_CROSSINGS // len(live)), 1)
            lines = np.arange(passed, passed + count, dtype=float)[:, None]
            own_first, own_way = first.take(live, 1), way.take(live, 1)
            across, seen_across = _first_wall(terrain, 0, own_first, own_way, lines)
            down, seen_down = _first_wall(terrain, 1, own_first, own_way, lines)
            shares[live] = found = np.minimum(np.minimum(across, down), shares[live])
            live, passed = live[np.minimum(seen_across, seen_down) < np.minimum(found, 1.0)], passed + count
        return shares


def _first_wall(terrain: Terrain, axis: int, first: Floats, way: Floats, lines: Floats) -> Pair:
    """Follow rays over some more lines of one axis. Return where they are stopped, and how far they got."""
    start, length, beside, drift = first[axis], np.abs(way[axis]), first[1 - axis], way[1 - axis]
    cell, sign = np.floor(start), np.sign(way[axis])
    gaps = np.where(sign < 0, start - cell, cell + 1 - start) + lines
    shares = gaps / length
    entered = cell + sign * (lines + 1)
    is_crossed = sign * entered <= sign * np.floor(start + way[axis])
    strides = (1, terrain.stride) if axis == 0 else (terrain.stride, 1)
    base = entered * strides[0] + (terrain.stride + 1)
    there, end = beside + shares * drift, beside + drift
    low, high = (
        np.fmax(there - _HAIR, np.minimum(beside, end)),
        np.fmin(there + _HAIR, np.maximum(beside, end)),
    )
    # A cell beyond the border gives a wrong answer, but the border has stopped the ray before it.
    is_wall = terrain.walls.take((np.floor(low) * strides[1] + base).astype(np.intp), mode="clip")
    is_wall |= terrain.walls.take((np.floor(high) * strides[1] + base).astype(np.intp), mode="clip")
    stops = np.where(is_wall & is_crossed & (sign != 0), gaps, np.inf).min(axis=0)
    return np.maximum(stops - _HAIR, 0.0) / length, np.where(is_crossed[-1], shares[-1], np.inf)


def is_clear(terrain: Terrain, start: VecLike, end: VecLike, radius: float) -> bool:
    """Tell whether a square that reaches `radius` from its middle can slide along a line."""
    (left, top), (width, height), (rows, columns) = terrain.position, terrain.cell_size, terrain.blocked.shape
    (y, x), (last_y, last_x) = sorted(((p[1] - top) / height, (p[0] - left) / width) for p in (start, end))
    wide, tall = radius / width or _HAIR, radius / height or _HAIR
    if y < tall or last_y + tall > rows or min(x, last_x) < wide or max(x, last_x) + wide > columns:
        return False
    slope = (last_x - x) / (last_y - y) if last_y - y > _HAIR else None
    for row in range(math.floor(y - tall), math.ceil(last_y + tall)):
        a, b = x, last_x
        if slope is not None:
            a, b = x + slope * max(row - tall - y, 0), x + slope * (min(row + 1 + tall, last_y) - y)
        base = (row + 1) * terrain.stride + 1
        first, last = math.floor(min(a, b) - wide), math.ceil(max(a, b) + wide)
        if terrain.wall_bytes.find(1, base + first, base + last) >= 0:
            return False
    return True
