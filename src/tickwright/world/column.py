"""One value for every entity of a scene, side by side in memory."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

Rows: TypeAlias = slice | NDArray[np.intp]
"""Ascending rows: a slice when they lie together, so that indexing with them copies nothing."""

NO_ROWS = slice(0, 0)


def rows_from(indices: NDArray[np.intp]) -> Rows:
    """Return ascending indices as a slice if they have no gap."""
    if not len(indices):
        return NO_ROWS
    first, last = int(indices[0]), int(indices[-1])
    return slice(first, last + 1) if last - first + 1 == len(indices) else indices


def count_of(rows: Rows) -> int:
    """Return how many rows there are."""
    return int(rows.stop - rows.start) if isinstance(rows, slice) else len(rows)


def indices_of(rows: Rows) -> NDArray[np.intp]:
    """Return rows as an array."""
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def gather(array: NDArray[Any], rows: Rows) -> NDArray[Any]:
    """Return `array[rows]`, by the quickest way: a view for a slice, otherwise a copy."""
    return array[rows] if isinstance(rows, slice) else array.take(rows, 0)


class Column:
    """An array with a row for each entity. Rows that are not yet used hold the default.

    Spawning may replace `array`, `view` and `raw`: keep the column, not those.
    """

    __slots__ = ("_default", "array", "raw", "view")

    array: NDArray[Any]
    view: Any
    """The array as a flat memoryview, which reads and writes single numbers without NumPy's boxing.
    It is the array itself for records and objects."""
    raw: Any
    """The array as a flat memoryview of bytes, to write a whole record at once. None for objects."""

    def __init__(self, capacity: int, dtype: DTypeLike, shape: tuple[int, ...], default: object) -> None:
        self._default = default
        array = np.empty((capacity, *shape), dtype)
        self._adopt(array, used=0)

    def reallocate(self, keep: Rows, capacity: int) -> None:
        """Move the kept rows to the start of a new array. Arrays handed out earlier stay as they were."""
        array = np.empty((capacity, *self.array.shape[1:]), self.array.dtype)
        used = count_of(keep)
        array[:used] = gather(self.array, keep)
        self._adopt(array, used)

    def _adopt(self, array: NDArray[Any], used: int) -> None:
        self.array = array
        if array.dtype.hasobject:
            self.view, self.raw = array, None
            array[used:] = None
            return
        flat = array.reshape(-1)
        self.raw = flat.view(np.uint8).data
        self.view = flat.data if array.dtype.kind in "biuf" else array
        if isinstance(self._default, int) and self._default == 0:
            array[used:].reshape(-1).view(np.uint8)[:] = 0
        else:
            array[used:] = self._default
