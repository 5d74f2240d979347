"""Turning the tree that `tags.py` describes back into a value."""

import contextlib
import datetime
import enum
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

import msgspec

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.crossing.data import tags
from tickwright.crossing.data.arrays import read_array, read_view
from tickwright.crossing.data.parts import SCALARS, attributes_of, field_names, is_mutable, set_attribute
from tickwright.crossing.data.references import plan
from tickwright.crossing.names import DataError, Names


class _MissingError(DataError):
    """A part refers to an object that is not there, or not yet."""


class Reader:
    """Reads one value."""

    def __init__(self, names: Names, most_spelled_out: int, given: Sequence[object] = ()) -> None:
        self._names = names
        self._most_spelled_out = most_spelled_out
        self._objects: dict[int, dict[int, Any]] = {tags.REFERENCE: {}, tags.GIVEN: dict(enumerate(given))}
        self._same: dict[int, tuple[object, object]] = {}

    def value_of(self, tree: Any) -> Any:
        """Return the value, or raise any error."""
        if tags.tag_of(tree) == tags.GRAPH:
            _, tree, *table = tree
            self._read_table(table, plan(tree, table, self._most_spelled_out))
        return self._read(tree, 0)

    def _read_table(self, table: list[Any], order: list[int]) -> None:
        built = self._objects[tags.REFERENCE]
        for number in sorted(order, key=lambda number: table[number][0] != tags.BYTEARRAY):
            built[number] = _mutable(self._read(table[number], 0))
        shells = {n: _mutable(self._shell(node)) for n, node in enumerate(table) if n not in built}
        built |= shells
        for number, shell in shells.items():
            whole = self._read(table[number], 0)
            if type(shell) is list:
                shell += whole
            elif type(shell) is dict or type(shell) is set:
                shell.update(whole)
            else:
                for name, value in attributes_of(whole).items():
                    set_attribute(shell, name, value)

    def _shell(self, node: list[Any]) -> object:
        """Begin an object that leads to a cycle. A record gets its other fields, as a set may hash it."""
        if node[0] != tags.RECORD:
            return self._read(node[:1], 0)
        values = dict.fromkeys(fields := _paired(node[2:]))
        for name, part in fields.items():
            with contextlib.suppress(_MissingError):
                values[name] = self._read(part, 1)
        return self._record(node[1], values)

    def _read(self, node: Any, depth: int) -> Any:
        if type(node) in SCALARS:
            return node
        if (tag := tags.tag_of(node)) is None:
            raise DataError("the data is damaged: a value has no tag")
        if depth > tags.MAX_DEPTH:
            raise DataError(f"the data is nested more than {tags.MAX_DEPTH} deep")
        if tag == tags.SAME:
            return self._read_same(node[1], node[2], depth)
        parts = [part if type(part) in SCALARS else self._read(part, depth + 1) for part in node[1:]]
        if tag in _BUILDERS:
            return _BUILDERS[tag](parts)
        if tag == tags.RECORD:
            return self._record(parts[0], _paired(parts[1:]))
        if tag == tags.ENUM:
            return self._member(*parts)
        if tag == tags.VIEW:
            return read_view(parts[0], self._find(tags.REFERENCE, parts[1]), *parts[2:])
        if tag in self._objects:
            return self._find(tag, parts[0])
        raise DataError(f"the data is damaged, or from a newer version: unknown tag {tag}")

    def _find(self, tag: int, number: int) -> Any:
        if number not in self._objects[tag]:
            raise _MissingError("the data is damaged: it refers to an object that it does not have")
        return self._objects[tag][number]

    def _read_same(self, number: int, node: Any, depth: int) -> object:
        """Each use spells the object out, so that none can stand for more than the limits have counted."""
        if number not in self._same and tags.tag_of(node) != tags.SAME:
            self._same[number] = node, self._read(node, depth)
        elif msgspec.msgpack.encode(self._same[number][0]) != msgspec.msgpack.encode(node):
            raise DataError("the data is damaged: two uses of one object differ")
        return self._same[number][1]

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


def _mutable(entry: Any) -> Any:
    """Hashing follows immutable parts, so sharing those could make it take for ever."""
    if not is_mutable(entry.__class__):
        raise DataError(f"the data is damaged: a {type(entry).__name__} is in the table of shared objects")
    return entry


def _read_big_int(parts: list[Any]) -> int:
    if len(_exactly(bytes, parts[0])) > tags.MAX_INT_BYTES:
        raise DataError(f"an integer takes more than {tags.MAX_INT_BYTES} bytes")
    return int.from_bytes(parts[0], "little", signed=True)


def _read_path(text: str, kind: str = "") -> object:
    return {"PurePosixPath": PurePosixPath, "PureWindowsPath": PureWindowsPath}.get(kind, Path)(text)


def _read_moment(kind: Any, text: str, fold: int = 0, zone_name: str = "", zone_key: str = "") -> object:
    moment = kind.fromisoformat(text).replace(fold=fold)
    if zone_key:
        import zoneinfo

        with contextlib.suppress(zoneinfo.ZoneInfoNotFoundError):
            return moment.replace(tzinfo=zoneinfo.ZoneInfo(zone_key))
    if moment.tzinfo is not None and zone_name not in ("", moment.tzname()):
        return moment.replace(tzinfo=datetime.timezone(moment.utcoffset(), zone_name))
    return moment


_BUILDERS: dict[int, Callable[[list[Any]], object]] = {
    tags.LIST: list,
    tags.TUPLE: tuple,
    tags.SET: set,
    tags.FROZENSET: frozenset,
    tags.VEC2: Vec2._make,
    tags.COLOR: Color._make,
    tags.RECT: Rect._make,
    tags.DICT: _paired,
    tags.ARRAY: read_array,
    tags.NUMPY_SCALAR: lambda parts: read_array(parts)[()],
    tags.BIG_INT: _read_big_int,
    tags.RAW_TEXT: lambda parts: _exactly(bytes, parts[0]).decode(errors="surrogatepass"),
    tags.PATH: lambda parts: _read_path(*parts),
    tags.BYTEARRAY: lambda parts: bytearray(_exactly(bytes, parts[0])),
    tags.COMPLEX: lambda parts: complex(*(_exactly(float, part) for part in parts)),
    tags.RANGE: lambda parts: range(*parts),
    tags.FRACTION: lambda parts: Fraction(_exactly(int, parts[0]), _exactly(int, parts[1])),
    tags.DECIMAL: lambda parts: Decimal(_exactly(str, parts[0])),
    tags.TIMEDELTA: lambda parts: datetime.timedelta(*parts),
    tags.DATE: lambda parts: datetime.date.fromisoformat(parts[0]),
    tags.TIME: lambda parts: _read_moment(datetime.time, *parts),
    tags.DATETIME: lambda parts: _read_moment(datetime.datetime, *parts),
}
