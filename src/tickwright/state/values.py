"""Turns any Python value into plain data that is the same in every process, ready to be hashed."""

from __future__ import annotations

import array
import dis
import enum
import hashlib
import itertools
import numbers
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from decimal import Decimal
from functools import cache, partial
from pathlib import PurePath
from random import Random, SystemRandom
from types import (
    BuiltinFunctionType,
    CodeType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    MappingProxyType,
    MethodType,
)
from typing import Any, TypeAlias

import msgspec
import numpy as np

from tickwright.core.faults import is_game_code
from tickwright.core.vec2 import Vec2
from tickwright.state.declaration import (
    NO_DEFAULT,
    Declaration,
    Revised,
    State,
    data_declaration,
    is_engine_class,
)
from tickwright.state.snapshot import Timeless

References: TypeAlias = Mapping[type, Callable[[Any], object]]
"""For the classes whose objects own state, such as entities: what tells one such object from another."""
_Way: TypeAlias = Callable[[Any, int, int], object]

ABSENT = ("absent",)
"""The description of a generator that nobody has drawn from, and the like."""
DEEPEST = 8
BYTES_PER_ITEM = 512
_LARGEST = 1 << 63
_ENDLESS = 1 << 400
_GENERATOR_ITEMS = 16
"""Reading a generator that does not count its draws takes as long as reading this many items."""

packed = msgspec.msgpack.Encoder().encode
_INLINED = re.compile(r"<(list|set|dict)comp>\.")
"""These have no code of their own from Python 3.12 on."""


def _of_int(value: int, _room: int = 0, _depth: int = 0) -> object:
    return int(value) if -_LARGEST < value < _LARGEST else hex(value)


def _of_float(value: float, _room: int = 0, _depth: int = 0) -> object:
    """Equal numbers get equal descriptions, whatever their type."""
    return _of_int(int(value)) if value.is_integer() else float(value) if value == value else "nan"


def _name_of(code: CodeType) -> object:
    """Return what tells a function from others, and survives edits elsewhere in its file."""
    name = _INLINED.sub("", code.co_qualname)
    if not is_game_code(code.co_filename) and ("<" in name or code.co_name.startswith("_")):
        return ""
    if code.co_name != "<lambda>":
        return name
    return name, sorted(set(_words_of(code)))


def _words_of(code: CodeType) -> Iterator[str]:
    """Yield the names and constants in some code, as every version of Python finds them."""
    yield from code.co_names
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_CONST", "LOAD_SMALL_INT", "RETURN_CONST"):
            value = step.argval
            if isinstance(value, CodeType):
                yield from _words_of(value)
            for each in (value.start, value.stop, value.step) if isinstance(value, slice) else (value,):
                if type(each) in (int, float, str) and each not in (
                    -1,
                    "",
                ):  # these may have a step of their own
                    yield ascii(each)


class Describer:
    """Describes values with a bounded effort.

    `room` is how many items of a container are looked at. They share that room for what they hold in turn.
    A sequence or a dict that is too long counts by its length and its last items, and a set by its size.
    """

    def __init__(self, references: References) -> None:
        self.items_read = 0
        self.can_change = False
        """Turns True at a value that can change in place."""
        self._references = references
        # These are kept for each describer, since a hot reload changes classes in place.
        self._way: Callable[[type], _Way] = cache(self._way_for)
        self._declaration: Callable[[type], Declaration] = cache(data_declaration)
        self._name = cache(_name_of)

    def describe(self, value: object, room: int, depth: int = 0) -> object:
        return self._way(type(value))(value, room if depth < DEEPEST else 0, depth + 1)

    def _way_for(self, kind: type) -> _Way:
        for base in kind.__mro__:
            if (reference := self._references.get(base)) is not None:
                return lambda value, _room, _depth: ("reference", reference(value))
        ways: tuple[tuple[Any, _Way], ...] = (
            ((type(None), Timeless), lambda *_: None),
            (enum.Enum, lambda value, *_: (ascii(kind.__name__), ascii(value.name))),
            (int, _of_int),
            (float, _of_float),
            (str, self._of_text),
            (Vec2, lambda value, *_: (2, self.describe(value[1], 0), self.describe(value[0], 0))),
            (np.floating, lambda value, *_: _of_float(float(value))),
            (np.integer | np.bool_, lambda value, *_: _of_int(int(value))),
            (numbers.Number | Decimal | range | slice | itertools.count, lambda value, *_: ascii(value)),
            (PurePath, lambda value, *_: ascii(value.name)),  # the game may be replayed from another folder
            (type, lambda value, *_: ("class", ascii(value.__name__))),
            (BuiltinFunctionType | np.ufunc, lambda value, *_: value.__name__),
            (CoroutineType, lambda value, *_: self._name(value.cr_code)),
            (GeneratorType, lambda value, *_: self._name(value.gi_code)),
            (bytes | bytearray | array.array | np.ndarray, self._of_array),
            (SystemRandom, lambda *_: "system random"),
        )
        holders: tuple[tuple[Any, _Way], ...] = (
            (list | tuple | deque, self._of_sequence),
            (dict | MappingProxyType, self._of_dict),
            (set | frozenset, self._of_set),
            (FunctionType, self._of_function),
            (MethodType, self._of_method),
            (partial, self._of_partial),
            (Revised, self._of_object),
            (Random | np.random.RandomState | np.random.Generator | np.random.BitGenerator, self._of_random),
            (object, self._of_object),
        )
        plain = next((way for bases, way in ways if issubclass(kind, bases)), None)
        return plain or self._holding(next(way for bases, way in holders if issubclass(kind, bases)))

    def _holding(self, way: _Way) -> _Way:
        """Return the way to describe a value that holds others."""
        return way

    def _share(self, count: int, room: int) -> int:
        """Count the items of a container as read, and return how much room each of its items gets."""
        self.items_read += min(count, room) + 1
        return room // count if count else 0

    def _of_text(self, value: str, _room: int, _depth: int) -> object:
        return len(value), str.encode(value[-4096:], errors="surrogatepass")

    def _of_sequence(self, value: Any, room: int, depth: int) -> object:
        self.can_change |= not isinstance(value, tuple) or not room
        if value and isinstance(value[-1], Timeless):  # an undo list, which a restore leaves alone
            value = [item for item in value if not isinstance(item, Timeless)]
        count, describe = len(value), self.describe
        share = self._share(count, room)
        last = itertools.islice(reversed(value), min(count, room))
        return count, *[describe(item, share, depth) for item in last]

    def _of_dict(self, value: Any, room: int, depth: int) -> object:
        self.can_change = True
        count, describe = len(value), self.describe
        share = self._share(count, room)
        last = itertools.islice(reversed(value.items()), min(count, room))
        return (
            "dict",
            count,
            [(describe(key, max(share, 2), depth), describe(v, share, depth)) for key, v in last],
        )

    def _of_set(self, value: Any, room: int, depth: int) -> object:
        """Either all items count or none does, as the order of a set differs between processes."""
        self.can_change = True
        if len(value) > room:
            return "set", len(value)
        share = max(self._share(len(value), room), 2)
        return "set", sorted([packed(self.describe(item, share, depth)) for item in value])

    def _of_array(self, value: Any, room: int, depth: int) -> object:
        self.can_change |= not isinstance(value, bytes) or not room
        items = value if isinstance(value, np.ndarray) else np.frombuffer(value, "u1")
        if items.dtype.hasobject or items.dtype.kind == "V":
            return items.shape, self._of_sequence(items.flat[: min(room, items.size)].tolist(), room, depth)
        is_short = items.itemsize == 4 and items.dtype.kind in "iu"  # as NumPy's default is in a browser
        size = room * BYTES_PER_ITEM // (8 if is_short else max(items.itemsize, 1))
        first = items if items.size <= size else items.flat[:size]
        head = (first.astype(np.int64) if is_short else first).tobytes()
        self.items_read += len(head) // BYTES_PER_ITEM + 1
        return items.shape, head

    def _of_function(self, value: FunctionType, room: int, depth: int) -> object:
        name = self._name(value.__code__)
        if not (value.__closure__ or value.__defaults__) or not is_game_code(value.__code__.co_filename):
            return name
        return name, self.describe(value.__defaults__, room, depth), self._of_closure(value, room, depth)

    def _of_closure(self, function: FunctionType, room: int, depth: int) -> object:
        held = []
        for cell in function.__closure__ or ():
            try:
                held.append(cell.cell_contents)
            except ValueError:  # the variable has no value yet
                held.append(None)
        return self._of_sequence(held, room, depth) if held else None

    def _of_method(self, value: MethodType, room: int, depth: int) -> object:
        return "method", self.describe(value.__func__, 0, depth), self.describe(value.__self__, room, depth)

    def _of_partial(self, value: partial[object], room: int, depth: int) -> object:
        parts = (value.func, *value.args, *sorted(value.keywords.items()))
        return "partial", self._of_sequence(parts, room, depth)

    def _of_random(self, value: Any, room: int, _depth: int) -> object:
        self.can_change = True
        if not room:
            return "random"
        self.items_read += _GENERATOR_ITEMS
        if isinstance(value, Random):
            _version, words, gauss = value.getstate()
            return "random", words[1], words[-2], words[-1], gauss
        if isinstance(value, np.random.RandomState):
            state = value.get_state(legacy=False)
        else:
            state = getattr(value, "bit_generator", value).state
        return "random", Describer({}).describe(state, _ENDLESS)

    def _of_object(self, value: Any, room: int, depth: int) -> object:
        kind = type(value)
        declaration = self._declaration(kind)
        name = "" if is_engine_class(kind) else kind.__name__
        if declaration.is_empty:
            return name
        self.can_change |= not (
            room and getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
        )
        values = self._of_state(declaration, value, room, depth)
        return (name, values) if values or not isinstance(value, Revised) else ABSENT

    def _of_state(self, declaration: Declaration, owner: object, room: int, depth: int) -> object:
        values = list(declaration.read(owner))
        if len(values) > room:
            return len(values)
        share = self._share(len(values), room)
        return sorted(self._named(declaration, values, max(share, 2), depth), key=lambda pair: pair[0])

    def _named(
        self, declaration: Declaration, values: Iterable[tuple[State, object]], room: int, depth: int
    ) -> Iterable[tuple[str, object]]:
        """Describe the values of an object's state that are not at their defaults."""
        for state, value in values:
            described, default = self.describe(value, room, depth), declaration.default_of(state)
            if described != ABSENT and (default is NO_DEFAULT or described != self.describe(default, room)):
                yield ascii(state.name), described


class StepsDescriber(Describer):
    """Describes the whole of what follows fixed steps, and leaves out what may follow frames."""

    def __init__(self, references: References) -> None:
        super().__init__(references)
        self._is_declared = False
        """Whether a `State` names the value. Only then do the generators and closures in it count."""
        self._known: dict[tuple[int, int, bool], tuple[object, object]] = {}

    def of_owner(self, declaration: Declaration, owner: object, *, only_named: bool = False) -> object:
        """Describe an object's state. The result is empty if all of it is at its defaults."""
        values = [pair for pair in declaration.read(owner) if not only_named or declaration.names(pair[0])]
        return self._of_steps(declaration, values, 0)

    def of(self, value: object) -> object:
        return self.describe(value, _ENDLESS)

    def _holding(self, way: _Way) -> _Way:
        """Describe each object once for each depth, so that shared and circular data take linear time."""

        def once(value: object, room: int, depth: int) -> object:
            key = id(value), depth, self._is_declared
            if key not in self._known:
                described = way(value, room, depth)
                if described is not ABSENT and len(data := packed(described)) > 64:
                    described = hashlib.blake2b(data, digest_size=16).digest()
                self._known[key] = value, described
            return self._known[key][1]

        return once

    def _share(self, count: int, room: int) -> int:
        return room

    def _of_text(self, value: str, _room: int, _depth: int) -> object:
        return str.encode(value, errors="surrogatepass")

    def _of_closure(self, function: FunctionType, room: int, depth: int) -> object:
        return super()._of_closure(function, room, depth) if self._is_declared else None

    def _of_random(self, value: Any, room: int, depth: int) -> object:
        return super()._of_random(value, room if self._is_declared else 0, depth)

    def _of_state(self, declaration: Declaration, owner: object, room: int, depth: int) -> object:
        return self._of_steps(declaration, declaration.read(owner), depth) if room else None

    def _of_steps(self, declaration: Declaration, values: Iterable[tuple[State, Any]], depth: int) -> object:
        found: list[tuple[str, object]] = []
        outer = self._is_declared
        for state, value in values:
            if state.clock == "steps":
                self._is_declared = outer or declaration.names(state)
                found += self._named(declaration, [(state, value)], _ENDLESS, depth)
        self._is_declared = outer
        return sorted(found, key=lambda pair: pair[0])
