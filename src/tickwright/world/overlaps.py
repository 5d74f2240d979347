"""Which entities of two batches, or points of two arrays, are near each other."""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.math import hypot
from tickwright.world.batch import Batch
from tickwright.world.batch_array import up_to_date
from tickwright.world.entity import Entity

MAX_PAIRS = 10_000_000
_AROUND = np.array([(x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)])
_FARTHEST_CELL = 2.0**52


def overlaps(
    a: Batch | Entity | ArrayLike, b: Batch | Entity | ArrayLike, distance: float
) -> NDArray[np.intp]:
    """Return a (k, 2) array of the pairs (i, j) for which `a[i]` is within `distance` of `b[j]`.

    Pairs are sorted, and distances are between world positions. Given the same batch twice, it returns
    each pair once, with i < j. The time grows with the entities and the pairs found, not with their product.
    Either side may also be an (n, 2) array of points, or one entity or point, which counts as a batch of one.
    It raises `ValueError` if more than 10,000,000 pairs are close enough to need comparing, which is within
    two or three times `distance`.
    """
    if not 0 <= distance < math.inf:
        raise ValueError(f"the distance must be a finite number from 0 up, not {distance!r}")
    first, second = points_of(a, "overlaps"), points_of(b, "overlaps")
    if not len(first) or not len(second):
        return np.empty((0, 2), np.intp)
    if len(first) >= len(second):
        i, j = _near(first, second, distance)
    else:
        j, i = _near(second, first, distance)
    if a is b:
        i, j = i[i < j], j[i < j]
    return np.column_stack((i, j))[np.lexsort((j, i))]


def points_of(side: Batch | Entity | ArrayLike, taker: str) -> NDArray[np.float64]:
    """Return a batch, an entity, a point or an array of points as (n, 2) places in the world."""
    if isinstance(side, Batch):
        return side._world.simulated(side._rows()).positions
    if isinstance(side, Entity):
        return np.array([side.world_position], np.float64)
    points = np.asarray(up_to_date(side))
    if points.dtype.kind not in "iuf" or not points.ndim:
        raise TypeError(f"{taker} takes batches, as scene.query gives, entities or points, not {side!r}")
    if points.size and (points.ndim > 2 or points.shape[-1] != 2):
        raise ValueError(f"{taker} takes points of shape (n, 2), not {points.shape}")
    return points.reshape(-1, 2).astype(np.float64, copy=False)


def _near(
    many: NDArray[np.float64], few: NDArray[np.float64], distance: float
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Enter each of the few in the nine cells around it, then look each of the many up once.

    The grid wraps around, so its size depends on the count and not on how far apart the points are.
    """
    if len(few) == 1:
        with np.errstate(invalid="ignore", over="ignore"):
            i = (hypot(many[:, 0] - few[0, 0], many[:, 1] - few[0, 1]) <= distance).nonzero()[0]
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
        close = hypot(gap[:, 0], gap[:, 1]) <= distance
    return i[close], j[close]


def _cells(points: NDArray[np.float64], cell: float) -> NDArray[np.int64]:
    with np.errstate(invalid="ignore", over="ignore"):
        return np.floor(np.clip(points / cell, -_FARTHEST_CELL, _FARTHEST_CELL)).astype(np.int64)


def _keys(cells: NDArray[np.int64], bits: int) -> NDArray[np.int64]:
    wrapped = cells & ((1 << bits) - 1)
    return wrapped[..., 0] | (wrapped[..., 1] << bits)
