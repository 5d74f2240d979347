"""Which entities of two batches are near each other."""

import math

import numpy as np
from numpy.typing import NDArray

from tickwright.world.batch import Batch
from tickwright.world.entity import Entity

MAX_PAIRS = 10_000_000
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_FARTHEST_CELL = 2.0**52


def overlaps(a: Batch | Entity, b: Batch | Entity, distance: float) -> NDArray[np.intp]:
    """Return a (k, 2) array of the pairs (i, j) for which `a[i]` is within `distance` of `b[j]`.

    Pairs are sorted, and distances are between world positions. Given the same batch twice, it returns
    each pair once, with i < j. The time grows with the entities and the pairs found, not with their product.
    An entity counts as a batch of one. It raises `ValueError` if more than 10,000,000 pairs are close enough
    to need comparing, which is within two or three times `distance`.
    """
    if not 0 <= distance < math.inf:
        raise ValueError(f"the distance must be a finite number from 0 up, not {distance!r}")
    first, second = _positions(a), _positions(b)
    if not len(first) or not len(second):
        return np.empty((0, 2), np.intp)
    if len(first) >= len(second):
        i, j = _near(first, second, distance)
    else:
        j, i = _near(second, first, distance)
    if a is b:
        i, j = i[i < j], j[i < j]
    return np.column_stack((i, j))[np.lexsort((j, i))]


def _positions(side: Batch | Entity) -> NDArray[np.float64]:
    if isinstance(side, Batch):
        return side._world.simulated(side._rows()).positions
    if isinstance(side, Entity):
        return np.array([side.world_position], np.float64)
    raise TypeError(f"overlaps takes batches, as scene.query gives, or entities, not {side!r}")


def _near(
    many: NDArray[np.float64], few: NDArray[np.float64], distance: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Enter each of the few in the nine cells around it, then look each of the many up once.

    The grid wraps around, so its size depends on the count and not on how far apart the points are.
    """
    if len(few) == 1:
        with np.errstate(invalid="ignore", over="ignore"):
            i = (np.hypot(many[:, 0] - few[0, 0], many[:, 1] - few[0, 1]) <= distance).nonzero()[0]
        return i, np.zeros_like(i)
    bits = min(10, max(3, (len(few).bit_length() + 1) // 2 + 3))
    cell = distance * (1 + 1e-9) or 1.0
    entered = _keys(_cells(few, cell)[:, None, :] + _AROUND, bits).reshape(-1)
    owners = np.argsort(entered, kind="stable") // len(_AROUND)
    counts = np.bincount(entered, minlength=1 << 2 * bits)
    keys = _keys(_cells(many, cell), bits)
    candidates = (counts.take(keys) != 0).nonzero()[0]
    keys = keys[candidates]
    found = counts[keys]
    ends = np.cumsum(found)
    if len(ends) and ends[-1] > MAX_PAIRS:
        raise ValueError(
            f"overlaps would compare {ends[-1]:,} pairs that lie close together, and the limit is "
            f"{MAX_PAIRS:,}; use a smaller distance, or spread the entities out"
        )
    i = np.repeat(candidates, found)
    j = owners[np.arange(len(i)) + np.repeat(np.cumsum(counts)[keys] - ends, found)]
    with np.errstate(invalid="ignore", over="ignore"):
        gap = many.take(i, axis=0) - few.take(j, axis=0)
        close = np.hypot(gap[:, 0], gap[:, 1]) <= distance
    return i[close], j[close]


def _cells(points: NDArray[np.float64], cell: float) -> NDArray[np.int64]:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.floor(np.clip(points / cell, -_FARTHEST_CELL, _FARTHEST_CELL)).astype(np.int64)


def _keys(cells: NDArray[np.int64], bits: int) -> NDArray[np.int64]:
    wrapped = cells & ((1 << bits) - 1)
    return wrapped[..., 0] | (wrapped[..., 1] << bits)
