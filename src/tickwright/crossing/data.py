"""Data as bytes, for the window's process and for recordings. Unlike pickle, reading it runs no foreign code.

The bytes are MessagePack. None, booleans, 64-bit integers, floats, text and bytes stand for themselves.
Everything else is an array whose first item is one of the tags below. Equal sets give equal bytes.
"""

import dataclasses
import datetime
import enum
import functools
import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePath
from typing import Any

import msgspec
import numpy as np

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.crossing.items import count_items
from tickwright.crossing.names import DataError, Names, NotDataError

MAX_BYTES = 64 * 1024 * 1024
MAX_ITEMS = 2_000_000
MAX_DEPTH = 64
READ_ALLOWANCE = 4
"""Tags, class names and field names count as items in reading, and not in writing."""

WHAT_IS_DATA = (
    "Data is None, numbers, text, bytes, paths, dates, enums, NumPy arrays, "
    "and lists, tuples, sets, dicts, dataclasses and NamedTuples of those."
)

# Recordings hold these numbers: add to them, never change them.
_LIST, _TUPLE, _SET, _FROZENSET, _VEC2, _COLOR, _RECT = range(7)
_DICT, _RECORD, _ENUM, _ARRAY, _NUMPY_SCALAR, _BIG_INT, _RAW_TEXT, _PATH, _BYTEARRAY = range(7, 16)
_COMPLEX, _RANGE, _FRACTION, _DECIMAL, _TIMEDELTA, _DATE, _TIME, _DATETIME = range(16, 24)

_COLLECTIONS: dict[type, int] = {
    list: _LIST,
    tuple: _TUPLE,
    set: _SET,
    frozenset: _FROZENSET,
    Vec2: _VEC2,
    Color: _COLOR,
    Rect: _RECT,
}
_PARTS: dict[type, tuple[int, Callable[[Any], Iterable[object]]]] = {
    bytearray: (_BYTEARRAY, lambda value: [bytes(value)]),
    complex: (_COMPLEX, lambda value: [value.real, value.imag]),
    range: (_RANGE, lambda value: [value.start, value.stop, value.step]),
    Fraction: (_FRACTION, lambda value: value.as_integer_ratio()),
    Decimal: (_DECIMAL, lambda value: [str(value)]),
    datetime.timedelta: (_TIMEDELTA, lambda value: [value.days, value.seconds, value.microseconds]),
    datetime.date: (_DATE, lambda value: [value.isoformat()]),
    datetime.time: (_TIME, lambda value: [value.isoformat()]),
    datetime.datetime: (_DATETIME, lambda value: [value.isoformat()]),
}
_PLAIN_DTYPE = re.compile(r"[<>|][biufcSU][1-9]\d{0,5}")
_MAX_INT_BYTES = 4096


def encode(value: object, names: Names) -> bytes:
    """Return `value` as bytes, or raise `NotDataError`, which says what part of it is not data."""
    try:
        data = msgspec.msgpack.encode(_Writer(names).write(value, 0))
    except _Refusal as refusal:
        place = "".join(reversed(refusal.path[-8:]))
        raise NotDataError(f"{refusal} (at {place})" if place else str(refusal)) from None
    if len(data) > MAX_BYTES:
        raise NotDataError(f"the value takes {len(data):,} bytes, and the limit is {MAX_BYTES:,}")
    return data


def decode(data: bytes | bytearray | memoryview, names: Names) -> Any:
    """Return the value that `encode` wrote. Whatever else the bytes hold raises `DataError`."""
    if len(data) > MAX_BYTES:
        raise DataError(f"the data takes {len(data):,} bytes, and the limit is {MAX_BYTES:,}")
    most = MAX_ITEMS * READ_ALLOWANCE
    if len(data) > most and count_items(data, most) > most:
        raise DataError(f"the data has more than {MAX_ITEMS:,} items")
    try:
        return _Reader(names).read(msgspec.msgpack.decode(data), 0)
    except DataError:
        raise
    except Exception as error:
        raise DataError(f"the data is damaged: {str(error)[:200]}") from error


@functools.lru_cache(maxsize=256)
def field_names(kind: type) -> tuple[str, ...] | None:
    """Return the fields of a dataclass, a NamedTuple or a msgspec Struct, or None for any other class."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    if issubclass(kind, msgspec.Struct):
        return kind.__struct_fields__
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


class _Refusal(Exception):
    """Gathers the path to the offending part on its way out."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.path: list[str] = []


class _Writer:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._items = 0

    def write(self, value: Any, depth: int) -> object:
        self._items += 1
        if self._items > MAX_ITEMS:
            raise _Refusal(f"the value has more than {MAX_ITEMS:,} items; use a NumPy array")
        kind = type(value)
        if value is None or kind is float or kind is bool or kind is bytes:
            return value
        if kind is int:
            return value if -(2**63) <= value < 2**63 else _big_int(value)
        if kind is str:
            return value if value.isascii() else _text(value)
        if depth >= MAX_DEPTH:
            raise _Refusal(f"the value contains itself, or is nested more than {MAX_DEPTH} deep")
        if kind in _COLLECTIONS:
            items = self._each(enumerate(value), "[{}]", depth)
            if kind is set or kind is frozenset:
                items.sort(key=msgspec.msgpack.encode)
            return [_COLLECTIONS[kind], *items]
        if kind is dict:
            keys = self._each(enumerate(value), ".keys()[{}]", depth)
            return [_DICT, *keys, *self._each(value.items(), "[{!r}]", depth)]
        if kind in _PARTS:
            tag, parts = _PARTS[kind]
            return [tag, *(self.write(part, depth + 1) for part in parts(value))]
        return self._write_object(value, depth)

    def _write_object(self, value: Any, depth: int) -> object:
        if isinstance(value, np.ndarray) and type(value) is not np.ndarray:
            value = value.copy()  # a batch's array becomes a plain one; other subclasses stay what they are
        kind: type = type(value)
        if isinstance(value, enum.Enum):
            member = value.value if isinstance(value, enum.Flag) else value.name
            return [_ENUM, self._name(kind), self.write(member, depth + 1)]
        if kind is np.ndarray or isinstance(value, np.generic):
            array = np.asarray(value)
            if not _PLAIN_DTYPE.fullmatch(array.dtype.str):
                raise _Refusal(f"a NumPy array of {array.dtype} is not data; numbers, booleans and text are")
            if array.nbytes > MAX_BYTES:
                raise _Refusal(f"the array takes {array.nbytes:,} bytes, and the limit is {MAX_BYTES:,}")
            tag = _ARRAY if kind is np.ndarray else _NUMPY_SCALAR
            return [tag, array.dtype.str, array.tobytes(), *array.shape]
        if isinstance(value, PurePath):
            return [_PATH, _text(value.as_posix())]
        fields = field_names(kind)
        if fields is None:
            raise _Refusal(f"the {kind.__qualname__} is not data")
        name = self._name(kind)
        if dataclasses.is_dataclass(kind):
            fields += tuple(_extra_attributes(value, fields))
        values = self._each(((field, getattr(value, field)) for field in fields), ".{}", depth)
        return [_RECORD, name, *fields, *values]

    def _each(self, items: Iterable[tuple[object, object]], step: str, depth: int) -> list[object]:
        written = []
        for key, item in items:
            try:
                written.append(self.write(item, depth + 1))
            except _Refusal as refusal:
                refusal.path.append(step.format(key))
                raise
        return written

    def _name(self, kind: type) -> str:
        try:
            return self._names.name(kind)
        except NotDataError as error:
            raise _Refusal(f"the class {error}") from None


def _extra_attributes(value: object, fields: tuple[str, ...]) -> Iterable[str]:
    """Yield what `__post_init__` added beside the fields: reading calls no constructor to add it again."""
    for name in getattr(value, "__dict__", ()):
        cached = isinstance(getattr(type(value), name, None), functools.cached_property)
        if name not in fields and not name.startswith("__") and not cached:
            yield name


def _big_int(value: int) -> object:
    size = value.bit_length() // 8 + 1
    if size > _MAX_INT_BYTES:
        raise _Refusal(f"an integer takes more than {_MAX_INT_BYTES} bytes")
    return [_BIG_INT, value.to_bytes(size, "little", signed=True)]


def _text(value: str) -> object:
    try:
        value.encode()
    except UnicodeEncodeError:
        return [_RAW_TEXT, value.encode(errors="surrogatepass")]
    return value


class _Reader:
    def __init__(self, names: Names) -> None:
        self._names = names

    def read(self, node: Any, depth: int) -> Any:
        if node is None or type(node) in (int, float, str, bool, bytes):
            return node
        if type(node) is not list or not node or type(node[0]) is not int:
            raise DataError("the data is damaged: a value has no tag")
        if depth > MAX_DEPTH:
            raise DataError(f"the data is nested more than {MAX_DEPTH} deep")
        tag, parts = node[0], [self.read(part, depth + 1) for part in node[1:]]
        if tag == _RECORD:
            return self._record(parts[0], _paired(parts[1:]))
        if tag == _ENUM:
            return self._member(*parts)
        if tag not in _BUILDERS:
            raise DataError(f"the data is damaged, or from a newer version: unknown tag {tag}")
        return _BUILDERS[tag](parts)

    def _record(self, name: str, values: dict[str, object]) -> object:
        kind: Any = self._names.find(name)
        fields = field_names(kind) if isinstance(kind, type) else None
        if fields is None:
            raise DataError(f"{name!r} is not a data class")
        if missing := [field for field in fields if field not in values]:
            raise DataError(f"{name!r} has changed: the data lacks its field {missing[0]!r}")
        if issubclass(kind, tuple):
            return tuple.__new__(kind, [values[field] for field in fields])
        if issubclass(kind, msgspec.Struct):
            return kind(**values)
        record = object.__new__(kind)
        for field, value in values.items():
            if field.startswith("__"):
                raise DataError(f"{field[:80]!r} is not a field of {name!r}")
            object.__setattr__(record, field, value)
        return record

    def _member(self, name: str, member: Any) -> object:
        kind = self._names.find(name)
        if not isinstance(kind, type) or not issubclass(kind, enum.Enum):
            raise DataError(f"{name!r} is not an enum")
        if issubclass(kind, enum.Flag):
            return kind(_exactly(int, member))
        if member not in kind.__members__:
            raise DataError(f"{name!r} has no member {str(member)[:80]!r}")
        return kind[member]


def _paired(parts: list[Any]) -> dict[Any, Any]:
    half = len(parts) // 2
    return dict(zip(parts[:half], parts[half:], strict=True))


def _exactly(kind: type, value: object) -> Any:
    if type(value) is not kind:
        raise DataError(f"the data is damaged: {kind.__name__} expected, {type(value).__name__} found")
    return value


def _read_array(parts: list[Any]) -> Any:
    dtype, data, *shape = parts
    if not _PLAIN_DTYPE.fullmatch(dtype) or any(_exactly(int, side) < 0 for side in shape):
        raise DataError("the data is damaged: an array has a bad type or shape")
    if math.prod(shape) * np.dtype(dtype).itemsize != len(_exactly(bytes, data)):
        raise DataError("the data is damaged: an array's shape does not match its size")
    return np.frombuffer(data, dtype).reshape(shape).copy()


def _read_big_int(parts: list[Any]) -> int:
    if len(_exactly(bytes, parts[0])) > _MAX_INT_BYTES:
        raise DataError(f"an integer takes more than {_MAX_INT_BYTES} bytes")
    return int.from_bytes(parts[0], "little", signed=True)


_BUILDERS: dict[int, Callable[[list[Any]], object]] = {
    _LIST: list,
    _TUPLE: tuple,
    _SET: set,
    _FROZENSET: frozenset,
    _VEC2: Vec2._make,
    _COLOR: Color._make,
    _RECT: Rect._make,
    _DICT: _paired,
    _ARRAY: _read_array,
    _NUMPY_SCALAR: lambda parts: _read_array(parts)[()],
    _BIG_INT: _read_big_int,
    _RAW_TEXT: lambda parts: _exactly(bytes, parts[0]).decode(errors="surrogatepass"),
    _PATH: lambda parts: Path(parts[0]),
    _BYTEARRAY: lambda parts: bytearray(_exactly(bytes, parts[0])),
    _COMPLEX: lambda parts: complex(*(_exactly(float, part) for part in parts)),
    _RANGE: lambda parts: range(*parts),
    _FRACTION: lambda parts: Fraction(_exactly(int, parts[0]), _exactly(int, parts[1])),
    _DECIMAL: lambda parts: Decimal(_exactly(str, parts[0])),
    _TIMEDELTA: lambda parts: datetime.timedelta(*parts),
    _DATE: lambda parts: datetime.date.fromisoformat(parts[0]),
    _TIME: lambda parts: datetime.time.fromisoformat(parts[0]),
    _DATETIME: lambda parts: datetime.datetime.fromisoformat(parts[0]),
}
