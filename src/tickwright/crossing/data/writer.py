"""Turning a value into the tree that `tags.py` describes."""

import datetime
import enum
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import PurePath
from typing import Any

import msgspec
import numpy as np

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.crossing.data import tags
from tickwright.crossing.data.arrays import PLAIN_DTYPE, blocks_of
from tickwright.crossing.data.parts import attributes_of, field_names, is_mutable
from tickwright.crossing.data.references import plan
from tickwright.crossing.names import DataError, Names, NotDataError


def _moment_parts(moment: datetime.time | datetime.datetime) -> list[object]:
    return [moment.isoformat(), moment.fold, moment.tzname() or "", getattr(moment.tzinfo, "key", None) or ""]


_COLLECTIONS: dict[type, int] = {
    list: tags.LIST,
    tuple: tags.TUPLE,
    set: tags.SET,
    frozenset: tags.FROZENSET,
    Vec2: tags.VEC2,
    Color: tags.COLOR,
    Rect: tags.RECT,
}
_PARTS: dict[type, tuple[int, Callable[[Any], Iterable[object]]]] = {
    bytearray: (tags.BYTEARRAY, lambda value: [bytes(value)]),
    complex: (tags.COMPLEX, lambda value: [value.real, value.imag]),
    range: (tags.RANGE, lambda value: [value.start, value.stop, value.step]),
    Fraction: (tags.FRACTION, lambda value: value.as_integer_ratio()),
    Decimal: (tags.DECIMAL, lambda value: [str(value)]),
    datetime.timedelta: (tags.TIMEDELTA, lambda value: [value.days, value.seconds, value.microseconds]),
    datetime.date: (tags.DATE, lambda value: [value.isoformat()]),
    datetime.time: (tags.TIME, _moment_parts),
    datetime.datetime: (tags.DATETIME, _moment_parts),
}


class _Refusal(Exception):
    """Gathers the path to the offending part on its way out."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.path: list[str] = []


class Writer:
    """Writes one value. A mutable object is written where it is first met, and moved if it is met again."""

    def __init__(
        self, names: Names, most_items: int, most_spelled_out: int, most_bytes: int, given: Sequence[object]
    ) -> None:
        self.has_used_given = False
        self._names = names
        self._most_items, self._most_spelled_out, self._most_bytes = most_items, most_spelled_out, most_bytes
        self._places = {id(thing): place for place, thing in enumerate(given)}
        self.items = 0
        self._most_with_cycles = math.inf
        self._same_numbers = itertools.count()
        self._seen: dict[int, tuple[object, list[Any]]] = {}
        """By id, each object and its node. Holding the object keeps its id from being reused."""
        self._table: list[list[Any]] = []
        self._deep: list[object] = []
        self._arrays: list[Any] = []

    def tree_of(self, value: object, most_with_cycles: float = math.inf) -> object:
        """Return the tree, or raise `NotDataError`."""
        self._most_with_cycles = most_with_cycles
        try:
            root = self._write(value, 0)
            for thing in self._deep:
                parts = self._parts(thing, 0)
                self._entry(thing)[:] = parts
            if self._arrays:
                self._write_arrays()
            if not self._table:
                return root
            plan(root, self._table, self._most_spelled_out)
        except _Refusal as refusal:
            place = "".join(reversed(refusal.path[-8:]))
            raise NotDataError(f"{refusal} (at {place})" if place else str(refusal)) from None
        except DataError as error:
            raise NotDataError(str(error)) from None
        return [tags.GRAPH, root, *self._table]

    def _write(self, value: Any, depth: int) -> object:
        self._count(1)
        kind: type = type(value)
        if value is None or kind is float or kind is bool or kind is bytes:
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**63 else _big_int(value)
        if kind is str:
            return value if value.isascii() else _text(value)
        if isinstance(value, str) and not isinstance(value, enum.Enum | np.generic):
            return _text(str(value))  # such as what `game.translate` returns
        if id(value) in self._places:
            self.has_used_given = True
            return [tags.GIVEN, self._places[id(value)]]
        if depth >= tags.MAX_DEPTH:
            raise _Refusal(f"the value is nested more than {tags.MAX_DEPTH} deep")
        if is_mutable(kind):
            return self._write_mutable(value, depth)
        parts = self._parts(value, depth)
        if parts[0] == tags.ENUM:
            return parts
        node = self._seen.setdefault(id(value), (value, parts))[1]
        if node is not parts and node[0] != tags.SAME:
            node[:] = [tags.SAME, next(self._same_numbers), node.copy()]
        return node

    def _write_mutable(self, value: Any, depth: int) -> list[Any]:
        if id(value) in self._seen:
            if self.items > self._most_with_cycles and not self._entry(value):
                raise _Refusal("it leads into a large graph of objects that the game already had")
            return self._reference(value)
        node: list[Any] = []
        self._seen[id(value)] = value, node
        if depth >= tags.MAX_DEPTH // 2:  # a path through linked objects can be as long as they are many
            self._deep.append(value)
            return self._reference(value)
        parts = self._parts(value, depth)
        self._entry(value)[:] = parts
        return node

    def _reference(self, value: object) -> list[Any]:
        """Move an object to the table, unless it is there, and return the reference that stands for it."""
        node = self._seen[id(value)][1]
        if not node or node[0] != tags.REFERENCE:
            self._table.append(node.copy())
            node[:] = [tags.REFERENCE, len(self._table) - 1]
        return node

    def _entry(self, value: object) -> list[Any]:
        """Return where a mutable object's parts are kept. It is empty until all of them are written."""
        node = self._seen[id(value)][1]
        return self._table[node[1]] if node and node[0] == tags.REFERENCE else node

    def _parts(self, value: Any, depth: int) -> list[Any]:
        kind: type = type(value)
        if kind in _COLLECTIONS:
            items = self._numbers_of(value) or self._each(enumerate(value), "[{}]", depth)
            if kind is set or kind is frozenset:
                items.sort(key=msgspec.msgpack.encode)
            return [_COLLECTIONS[kind], *items]
        if kind is dict:
            keys = self._each(enumerate(value), ".keys()[{}]", depth)
            return [tags.DICT, *keys, *self._each(value.items(), "[{!r}]", depth)]
        if kind in _PARTS:
            tag, parts = _PARTS[kind]
            return [tag, *(self._write(part, depth + 1) for part in parts(value))]
        if isinstance(value, enum.Enum):
            member = value.value if isinstance(value, enum.Flag) else value.name
            return [tags.ENUM, self._name(kind), self._write(member, depth + 1)]
        if isinstance(value, np.ndarray | np.generic):
            return self._array_parts(value)
        if isinstance(value, PurePath):
            return [tags.PATH, _text(value.as_posix()), kind.__name__]
        if (fields := field_names(kind)) is None:
            raise _Refusal(f"the {kind.__qualname__} is not data")
        name, held = self._name(kind), attributes_of(value)
        if unset := [field for field in fields if field not in held]:
            raise _Refusal(f"the {kind.__qualname__} has no value for its field {unset[0]!r}")
        return [tags.RECORD, name, *held, *self._each(held.items(), ".{}", depth)]

    def _array_parts(self, value: Any) -> list[Any]:
        if not PLAIN_DTYPE.fullmatch(value.dtype.str if value.itemsize else np.asarray(value).dtype.str):
            raise _Refusal(f"a NumPy array of {value.dtype} is not data; numbers, booleans and text are")
        self._require_room(value.nbytes)
        if type(value) is np.ndarray and value.size:
            self._arrays.append(value)
            return [tags.ARRAY]
        if isinstance(value, np.generic):
            return _plain_array(tags.NUMPY_SCALAR, np.asarray(value))
        if type(copy := value.copy()) is not np.ndarray:  # a batch's array becomes a plain one
            raise _Refusal(f"the {type(value).__qualname__} is not data")
        return _plain_array(tags.ARRAY, copy)

    def _write_arrays(self) -> None:
        """Write the arrays last, when it is known which of them share memory."""
        buffers = [thing for thing, _ in self._seen.values() if type(thing) is bytearray and thing]
        blocks = list(blocks_of(self._arrays, buffers))
        self._require_room(sum(block.size for block in blocks))
        for block in blocks:
            if block.is_plain:
                self._entry(block.views[0][0])[:] = _plain_array(tags.ARRAY, block.views[0][0])
                continue
            if block.buffer is None:
                self._table.append([tags.BYTEARRAY, block.memory()])
            number = len(self._table) - 1 if block.buffer is None else self._reference(block.buffer)[1]
            for array, offset, strides in block.views:
                layout = [offset, array.flags.writeable, [tags.TUPLE, *array.shape], [tags.TUPLE, *strides]]
                self._entry(array)[:] = [tags.VIEW, array.dtype.str, number, *layout]

    def _require_room(self, size: int) -> None:
        if size > self._most_bytes:
            raise _Refusal(f"its arrays take {size:,} bytes, and the limit is {self._most_bytes:,}")

    def _numbers_of(self, collection: Any) -> list[Any] | None:
        """Return the items if all stand for themselves, as those of most cells, points and rows do."""
        for item in collection:
            if type(item) is not float and (type(item) is not int or not -(2**63) <= item < 2**63):
                return None
        self._count(len(collection))
        return list(collection)

    def _count(self, items: int) -> None:
        self.items += items
        if self.items > self._most_items:
            raise _Refusal(f"the value has more than {self._most_items:,} items; use a NumPy array")

    def _each(self, items: Iterable[tuple[object, object]], step: str, depth: int) -> list[object]:
        written = []
        for key, item in items:
            try:
                written.append(self._write(item, depth + 1))
            except _Refusal as refusal:
                refusal.path.append(step.format(key))
                raise
        return written

    def _name(self, kind: type) -> str:
        try:
            return self._names.name(kind)
        except NotDataError as error:
            raise _Refusal(f"the class {error}") from None


def _plain_array(tag: int, array: Any) -> list[Any]:
    return [tag, array.dtype.str, array.tobytes(), *array.shape]


def _big_int(value: int) -> object:
    size = value.bit_length() // 8 + 1
    if size > tags.MAX_INT_BYTES:
        raise _Refusal(f"an integer takes more than {tags.MAX_INT_BYTES} bytes")
    return [tags.BIG_INT, value.to_bytes(size, "little", signed=True)]


def _text(value: str) -> object:
    try:
        value.encode()
    except UnicodeEncodeError:
        return [tags.RAW_TEXT, value.encode(errors="surrogatepass")]
    return value
