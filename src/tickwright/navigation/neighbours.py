"""Finds the agents that are near each other, with work that stays linear however they pile up."""

from __future__ import annotations

import numpy as np

from tickwright.navigation.terrain import Floats, Indices

_SIDE = 1 << 20
"""Bins in a row. Points beyond them all count as in the outermost ones."""
_INDEX_BITS = 23
_MOST_IN_A_ROW = 14
"""More neighbours than this in a row of three bins are a pile, of which a sample is taken."""


class Bins:
    """Points, sorted by the square that each is in, row by row."""

    def __init__(self, x: Floats, y: Floats, size: float) -> None:
        self._size = size
        # With the index in them no two numbers are equal, so every method of sorting gives one result.
        packed = np.sort(self._keys_at(x, y) << _INDEX_BITS | np.arange(len(x)))
        self._keys, self._order = packed >> _INDEX_BITS, (packed & (1 << _INDEX_BITS) - 1).astype(np.intp)

    def pairs(self) -> tuple[Indices, Indices]:
        """Return the indices of points in bins that touch, each pair once. Piles give a sample."""
        keys, find = self._keys, self._keys.searchsorted
        starts = np.concatenate((np.arange(1, len(keys) + 1), find(keys + (_SIDE - 1))))
        stops = np.concatenate((find(keys + 2), find(keys + (_SIDE + 2))))
        ranges, places = _spread_out(starts, stops, _MOST_IN_A_ROW)
        return self._order.take(ranges, mode="wrap"), self._order.take(places)

    def around(self, x: Floats, y: Floats, most: int | None = None) -> tuple[Indices, Indices]:
        """Pair the index of each of some other places with those of the points in the nine bins around it."""
        middles = (self._keys_at(x, y)[:, None] + np.array([-_SIDE, 0, _SIDE])).reshape(-1)
        find = self._keys.searchsorted
        ranges, places = _spread_out(find(middles - 1), find(middles + 2), most)
        return ranges // 3, self._order.take(places)

    def _keys_at(self, x: Floats, y: Floats) -> np.ndarray[tuple[int, ...], np.dtype[np.int64]]:
        column, row = (
            np.floor(np.minimum(np.maximum(v / self._size + _SIDE // 2, 1), _SIDE - 3)) for v in (x, y)
        )
        return (row * _SIDE + column).astype(np.int64)  # type: ignore[no-any-return]


def _spread_out(starts: Indices, stops: Indices, most: int | None) -> tuple[Indices, Indices]:
    """Return, for each number of some ranges, which range it is in and the number. Long ones give a part."""
    ranges = (stops > starts).nonzero()[0]
    starts = starts.take(ranges)
    counts = stops.take(ranges) - starts
    if most is not None and len(full := (counts > most).nonzero()[0]):
        starts[full] += ranges[full].astype(np.int64) * 7919 % (counts[full] - most // 2 + 1)
        counts[full] = most // 2
    which = np.repeat(np.arange(len(counts)), counts)
    return ranges.take(which), np.arange(len(which)) + (starts + counts - counts.cumsum()).take(which)


def close_pairs(x: Floats, y: Floats, radii: Floats) -> tuple[Indices, Indices]:
    """Return pairs of circles that may overlap. Large ones are taken apart, or the bins would be as large."""
    largest = float(radii.max())
    bins, is_large = Bins(x, y, 2 * largest), radii > largest / 2
    if is_large.all():
        return bins.pairs()
    large, small = is_large.nonzero()[0], (~is_large).nonzero()[0]
    which, others = bins.around(x[large], y[large], _MOST_IN_A_ROW * len(x) // len(large))
    once = ~is_large.take(others) | (large.take(which) < others)
    first, second = close_pairs(x[small], y[small], radii[small])
    return np.concatenate((large.take(which[once]), small[first])), np.concatenate(
        (others[once], small[second])
    )
