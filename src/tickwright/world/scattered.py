"""An array of rows that do not lie together, whose changes still reach the column."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_WRITE_INTO_FIRST = (np.copyto, np.put, np.putmask, np.place, np.put_along_axis)


class _Source:
    """Where a gathered copy came from."""

    __slots__ = ("_places", "column", "copy", "rows")

    def __init__(self, column: NDArray[Any], rows: NDArray[np.intp]) -> None:
        self.column = column
        self.rows = rows
        self.copy = column.take(rows, axis=0)
        self._places: NDArray[np.intp] | None = None

    def places_of(self, view: NDArray[Any]) -> NDArray[np.intp]:
        """Return, for each element of a view of the copy, its flat index in the copy."""
        if self._places is None:
            self._places = np.arange(self.copy.size)
        size, step = self.copy.itemsize, self._places.itemsize
        offset = view.__array_interface__["data"][0] - self.copy.__array_interface__["data"][0]
        strides = [stride // size * step for stride in view.strides]
        return np.ndarray(view.shape, np.intp, self._places.data, offset // size * step, strides)

    def write_back(self, places: Any) -> None:
        """Store only the elements that were written, so that other changes to the column are kept."""
        values = self.copy.reshape(-1)[places]
        if self.copy.ndim == 1:
            self.column[self.rows[places]] = values
        else:
            row, axis = np.divmod(places, self.copy.shape[1])
            self.column[self.rows[row], axis] = values


def scatter(column: NDArray[Any], rows: NDArray[np.intp], values: NDArray[Any]) -> None:
    """Do `column[rows] = values`, taking each pair as one number, which is far quicker."""
    if column.ndim == 2 and column.shape[1] * column.itemsize == 16 and column.flags.c_contiguous:
        column.view(np.complex128)[:, 0][rows] = values.view(np.complex128)[:, 0]
    else:
        column[rows] = values


class Scattered(np.ndarray[Any, Any]):
    """A gathered copy that writes through, as the slice of a batch whose rows lie together does.

    Item assignment, in-place operators, `out=`, `fill` and `np.copyto` and its kin reach the column,
    on views of it too. Results of arithmetic are ordinary arrays.
    """

    _source: _Source | None = None

    @classmethod
    def of(cls, column: NDArray[Any], rows: NDArray[np.intp]) -> Scattered:
        source = _Source(column, rows)
        array = source.copy.view(cls)
        array._source = source
        return array

    def __array_finalize__(self, original: Any) -> None:
        source = getattr(original, "_source", None)
        if source is not None and self.dtype == source.copy.dtype and np.may_share_memory(self, source.copy):
            self._source = source

    def __setitem__(self, key: Any, value: Any) -> None:
        super().__setitem__(key, value)
        if self._source is not None and self.size:
            self._source.write_back(self._source.places_of(self)[key])

    def fill(self, value: Any) -> None:
        self[...] = value

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        targets = options.get("out", ())
        if targets:
            options["out"] = tuple(map(_plain, targets))
        if "where" in options:
            options["where"] = _plain(options["where"])
        result = getattr(ufunc, method)(*map(_plain, inputs), **options)
        for target in inputs[:1] if method == "at" else targets:
            _store(target)
        return targets[0] if len(targets) == 1 else result

    def __array_function__(
        self, func: Callable[..., Any], types: Iterable[type], args: Iterable[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        result = super().__array_function__(func, types, args, kwargs)
        _store(next(iter(args), None) if func in _WRITE_INTO_FIRST else kwargs.get("out"))
        return result

    def __repr__(self) -> str:
        return repr(_plain(self))


def _plain(value: Any) -> Any:
    return value.view(np.ndarray) if isinstance(value, Scattered) else value


def _store(array: object) -> None:
    if not isinstance(array, Scattered) or array._source is None or not array.size:
        return
    source = array._source
    if array.size == source.copy.size:
        scatter(source.column, source.rows, source.copy)
    else:
        source.write_back(source.places_of(array))
