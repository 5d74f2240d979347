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


def fill_from(array: NDArray[Any], saved: NDArray[Any]) -> None:
    """Copy saved values of the same shape. A record's fields go by name, and those that it lacks stay."""
    if array.shape != saved.shape or bool(array.dtype.names) != bool(saved.dtype.names):
        raise ValueError(f"an array has the shape {saved.shape} in the place of {array.shape}")
    if array.dtype.names is None:
        np.copyto(array, saved, "same_kind")
    for name in set(array.dtype.names or ()).intersection(saved.dtype.names or ()):
        fill_from(array[name], saved[name])


class Column:
    """An array with a row for each entity. Rows that are not yet used hold the default.

    Spawning may replace `array`, `view` and `raw`: keep the column, not those.
    """

    __slots__ = ("_default", "_fields", "array", "is_kept", "raw", "view")

    array: NDArray[Any]
    view: Any
    """The array as a flat memoryview, which reads and writes single numbers without NumPy's boxing.
    It is the array itself for records and objects."""
    raw: Any
    """The array as a flat memoryview of bytes, to write a whole record at once. None for objects."""

    def __init__(
        self,
        capacity: int,
        dtype: DTypeLike,
        shape: tuple[int, ...],
        default: object,
        kept: bool | np.dtype[Any] = True,
        saved: NDArray[Any] | None = None,
    ) -> None:
        """`kept` says whether saved states hold it. For bare bytes, it names the fields that they hold."""
        self._default, self.is_kept = default, kept is not False
        self._fields = kept if isinstance(kept, np.dtype) else None
        array = np.empty((capacity, *shape), dtype)
        if saved is not None and saved.dtype is self._fields:
            array[: len(saved)] = saved.view(array.dtype)
        elif saved is not None:
            if self._fields is not None:
                array[: len(saved)].view(np.uint8)[:] = 0
            fill_from(array[: len(saved)].view(self._fields or array.dtype), saved)
        self._adopt(array, used=0 if saved is None else len(saved))

    def copy(self, used: int, holes: NDArray[np.bool_] | None) -> NDArray[Any]:
        """Return a read-only copy of the rows in use. The objects of destroyed entities are left out."""
        copy = self.array[:used].copy()
        if holes is not None and copy.dtype.hasobject:
            copy[holes] = None
        copy.flags.writeable = False
        return copy if self._fields is None else copy.view(self._fields)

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
