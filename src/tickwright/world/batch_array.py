"""The arrays that a batch hands out. Each stays the values of the same entities for as long as it is kept."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.color import refuse_fractions_in
from tickwright.world.column import Rows, gather

if TYPE_CHECKING:
    from tickwright.world.component import Component
    from tickwright.world.world import World

_view = np.ndarray.view
_set_writeable: Any = np.ndarray.setflags
"""Its first argument is `write`, which as a keyword takes over twice as long."""
_WRITE_INTO_FIRST = (np.copyto, np.put, np.putmask, np.place, np.put_along_axis, np.fill_diagonal)
_WRITING_METHODS = "fill partition put sort".split()
_READING_METHODS = """
    __bool__ __complex__ __contains__ __copy__ __deepcopy__ __float__ __format__ __index__ __int__
    __reduce__ __reduce_ex__ __repr__ __str__ argmax argmin argpartition argsort astype choose compress copy
    dot dump dumps flatten item nonzero ravel repeat reshape round searchsorted take tobytes tofile tolist
""".split()
"""NumPy's methods that reach an array's memory without going through a ufunc."""


class _Link:
    """Ties `values` to some entities' rows of one column.

    While the rows lie together and have not moved, `values` is a slice of the column. Otherwise it is a
    copy, which is loaded before each use and stored after each write.
    """

    __slots__ = "_ids _layout _live _source _start _world column rows values".split()

    def __init__(self, world: World, owner: type[Component] | None, field: str, rows: Rows) -> None:
        self._world, self._source, self._layout = world, (owner, field), world.layout
        self._ids = world.ids.array, rows
        self._live: NDArray[np.bool_] | None = None
        """Which of the entities still have a row, once rows have moved."""
        self._start = 0
        self.column = self._find()
        self.rows: Any = rows
        self.values = _take(self.column, rows)

    def load(self, view: NDArray[Any], key: Any = ...) -> Rows | int | None:
        """Bring the entities' values into what `view[key]` reaches. Return what `store` then needs."""
        if self._layout != self._world.layout:
            self._follow_rows()
        if type(self.rows) is slice or not view.size:
            return None
        part = self._covered(view, key)
        rows = self.rows[part]
        self.values[part] = self.column[rows] if type(part) is int else _take(self.column, rows)
        return part

    def store(self, part: Rows | int | None) -> None:
        """Give the entities a part of `values` that was loaded and then written."""
        self._world.note_written(self.column, self.rows)
        if part is not None:
            _as_numbers(self.column)[self.rows[part]] = _as_numbers(self.values)[part]

    def _find(self) -> NDArray[Any]:
        """Return a component's field, or with no component one of the world's transforms."""
        owner, field = self._source
        return owner._column_for_batch(self._world, field) if owner else getattr(self._world, field).array

    def _follow_rows(self) -> None:
        world, (old_ids, old_rows) = self._world, self._ids
        ids, present = old_ids[old_rows], world.ids.array[: world.used]
        self.rows = present.searchsorted(ids)
        self._live = (self.rows < world.used) & (world.ids.array.take(self.rows, mode="clip") == ids)
        self.column, self._layout = self._find(), world.layout

    def _covered(self, view: NDArray[Any], key: Any) -> Rows | int:
        """Return indices of `values`, few where the key allows: a loop over entities takes linear time."""
        along = key[0] if type(key) is tuple and key else key
        if isinstance(along, int | np.integer | slice) and type(along) is not bool:
            view = view[along, ...]
        first, last = 0, len(self.values) - 1
        if 0 < view.size <= last:
            self._start = self._start or self.values.ctypes.data
            first = last = view.ctypes.data - self._start
            for count, stride in zip(view.shape, view.strides, strict=True):
                first, last = first + (count - 1) * min(stride, 0), last + (count - 1) * max(stride, 0)
            first, last = first // self.values.strides[0], last // self.values.strides[0]
        if self._live is not None:
            return self._live[first : last + 1].nonzero()[0] + first
        return first if first == last else slice(first, last + 1)


def _take(column: NDArray[Any], rows: Rows) -> NDArray[Any]:
    return gather(column, rows) if column.flags.c_contiguous else column[rows]  # `take` would copy it all


def _as_numbers(array: NDArray[Any]) -> NDArray[Any]:
    """View pairs as one number each, which NumPy scatters far more quickly."""
    return array.view(np.complex128)[:, 0] if array.ndim == 2 and array.dtype == np.float64 else array


class BatchArray(np.ndarray[Any, Any]):
    """An array whose reads and writes reach entities, however their rows lie or move. So do its views'.

    NumPy is told that it is read-only, and the methods here lift that for one operation at a time. A write
    that goes round them, as through `np.asarray`, therefore raises and is never lost. Copies and results of
    arithmetic are ordinary arrays.
    """

    _link: _Link | None = None

    @classmethod
    def of(cls, world: World, owner: type[Component] | None, field: str, rows: Rows) -> BatchArray:
        """Return some rows of a component's field, or of "positions", "rotations" or "scales"."""
        link = _Link(world, owner, field, rows)
        return _linked(link.values, link)

    def is_all_of(self, column: NDArray[Any], rows: Rows) -> bool:
        """Tell whether it is these rows of this column, in their order."""
        link = self._link
        if link is None or link.column is not column or link.rows is not rows:
            return False
        return (self.shape, self.strides) == (link.values.shape, link.values.strides)

    def __array_finalize__(self, original: Any) -> None:
        if not self.flags.writeable:  # a view; a copy has memory of its own, which can be written
            self._link = getattr(original, "_link", None)

    def __getitem__(self, key: Any) -> Any:
        plain = _view(self, np.ndarray)
        if self._link is not None:
            self._link.load(plain, key)
        return _like(self, plain[up_to_date(key)])

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.dtype == np.uint8:  # Only colours are kept as bytes.
            refuse_fractions_in(value)
        plain, link = _opened(self), self._link
        part = link.load(plain, key) if link else None
        plain[up_to_date(key)] = up_to_date(value) if type(value) is BatchArray else value
        if link:
            link.store(part)

    def __iter__(self) -> Iterator[Any]:
        if self.ndim == 1 and len(self) <= 4:  # one entity's numbers, being unpacked
            return iter(self.copy())
        return map(self.__getitem__, range(len(self)))

    @property
    def flat(self) -> Any:
        return up_to_date(self).flat

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__" and not options:  # Plain arithmetic is most calls, and writes nothing.
            return ufunc(*map(up_to_date, inputs))
        return _call(getattr(ufunc, method), inputs, options, writes_first=method == "at")

    def __array_function__(
        self, func: Callable[..., Any], types: Iterable[type], args: Iterable[Any], kwargs: Mapping[str, Any]
    ) -> Any:
        return _call(func, tuple(args), kwargs, writes_first=func in _WRITE_INTO_FIRST)


def _linked(plain: NDArray[Any], link: _Link | None) -> BatchArray:
    array = _view(plain, BatchArray)
    _set_writeable(array, False)
    array._link = link
    return array


def _like(source: Any, result: Any) -> Any:
    """Return a result that is a view of a batch's array as such an array too. Only views are read-only."""
    if type(result) is np.ndarray and not result.flags.writeable and type(source) is BatchArray:
        return _linked(result, source._link) if result.dtype == source.dtype else result  # or a stored object
    return result


def up_to_date(value: Any) -> Any:
    """Return an argument with each batch's array in it as an ordinary one, for code that reads raw memory."""
    kind = type(value)
    if kind is BatchArray:
        plain = _view(value, np.ndarray)
        if value._link is not None:
            value._link.load(plain)
        return plain
    if (kind is tuple or kind is list) and BatchArray in map(type, value):
        return kind(map(up_to_date, value))
    return value


def _opened(array: BatchArray) -> NDArray[Any]:
    """Return a batch's array as an ordinary one that can be written."""
    plain = _view(array, np.ndarray)
    _set_writeable(plain, True)
    return plain


def _call(func: Any, args: tuple[Any, ...], options: Mapping[str, Any], writes_first: bool) -> Any:
    """Call NumPy with the entities' present values, and store what it writes."""
    out = options.get("out")
    targets = args[:1] if writes_first else out if type(out) is tuple else (out,)
    written = [(target, _opened(target)) for target in targets if type(target) is BatchArray]
    loads = [(target._link, target._link.load(plain)) for target, plain in written if target._link]

    def given(value: Any) -> Any:
        for target, plain in written:
            if value is target:
                return plain
        return tuple(map(given, value)) if value is targets else up_to_date(value)

    result = func(*map(given, args), **{name: given(value) for name, value in options.items()})
    for link, part in loads:
        link.store(part)
    for target, plain in written:
        if result is plain:
            return target
    return _like(args[0], result) if args else result


def _forward_in_place(name: str) -> None:
    method = getattr(np.ndarray, name)

    def operate(self: BatchArray, other: Any) -> Any:
        plain, link = _opened(self), self._link
        part = link.load(plain) if link else None
        result = method(plain, up_to_date(other))
        if link:
            link.store(part)
        return self if result is plain else result

    setattr(BatchArray, name, operate)


def _forward(name: str) -> None:
    method, writes = getattr(np.ndarray, name), name in _WRITING_METHODS
    setattr(BatchArray, name, lambda *args, **options: _call(method, args, options, writes))


for _name in (*_READING_METHODS, *_WRITING_METHODS):
    _forward(_name)
for _name in ("__iadd__", "__isub__", "__imul__"):  # `__array_ufunc__` would do, in twice the time
    _forward_in_place(_name)
