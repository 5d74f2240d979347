"""Small hashes of Python values that are the same in every process."""

from __future__ import annotations

import dataclasses
import enum
import functools
import sys
import zlib
from collections import deque
from itertools import islice
from pathlib import PurePath
from typing import Any

import numpy as np

from tickwright.core.faults import is_game_code
from tickwright.core.vec2 import Vec2
from tickwright.host.recording.ledger import PRIME
from tickwright.scripts.participant import Participant
from tickwright.world.component import Component
from tickwright.world.entity import Entity

_FACTOR = 10_000_019
_NONE, _NAN = 5_501_237, 7_340_033
_BYTES_PER_ITEM = 512
_DEEPEST = 6


def of_text(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass")) + 1


def of_float(value: float) -> int:
    """Equal numbers get equal hashes, whatever their type. Python's own hash confuses -1 with -2."""
    return -1 if value == -1 else hash(value) if value == value else _NAN


@functools.lru_cache(maxsize=1024)
def is_game_class(kind: type) -> bool:
    """Tell whether a class is the game's own, not the engine's or a library's."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return isinstance(file, str) and is_game_code(file)


@functools.lru_cache(maxsize=1024)
def slots_of(kind: type) -> list[str]:
    """Return the names of the `__slots__` that the game's own classes give an object."""
    own = [vars(base) for base in kind.__mro__ if "__slots__" in vars(base) and is_game_class(base)]
    return [
        name for held in own for name, member in held.items() if type(member).__name__ == "member_descriptor"
    ]


class Fingerprints:
    """Hashes values with a bounded effort. An entity counts by its id, a foreign object by its class."""

    def __init__(self, items_a_frame: int) -> None:
        self.allowance = items_a_frame
        """How many more items of containers may be looked at in this frame."""
        self.can_change = False
        """Whether the last value could change in place."""
        self._items_a_frame = items_a_frame
        self._room = max(items_a_frame // 16, 1)

    def begin_frame(self) -> None:
        self.allowance = self._items_a_frame

    def of(self, value: object) -> int:
        """Return a value's hash. A sequence that is too long counts by its length and its last items."""
        self.can_change = False
        if type(value) is float:
            return of_float(value) % PRIME
        try:
            return self._of(value, self._room if self.allowance > 0 else 0, 0) % PRIME
        except Exception:  # another thread is changing it, or a class of the game's is unusual
            return of_text(type(value).__name__) % PRIME

    def _of(self, value: Any, room: int, depth: int) -> int:
        kind = type(value)
        if kind is float:
            return of_float(value)
        if kind is int or kind is bool:
            return int(value)
        if kind is str:
            return of_text(value[-4096:]) + len(value)
        if value is None:
            return _NONE
        if kind is Vec2:
            return of_float(value[0]) * _FACTOR + of_float(value[1])
        if kind is Entity:
            return int(value._id * _FACTOR + 1)
        return self._of_other(value, room if depth < _DEEPEST else 0, depth + 1)

    def _of_other(self, value: Any, room: int, depth: int) -> int:
        if isinstance(value, list | tuple | deque):
            self.can_change |= not isinstance(value, tuple) or not room
            total, share = len(value) + 1, self._share(len(value), room)
            for item in islice(reversed(value), room):
                total = (total * _FACTOR + self._of(item, share, depth)) % PRIME
            return total
        if isinstance(value, dict | set | frozenset):
            self.can_change = True
            return self._of_unordered(value.items() if isinstance(value, dict) else value, room, depth)
        if isinstance(value, enum.Enum):
            return of_text(str(value.name))
        if isinstance(value, np.number | np.bool_):
            return self._of(value.item(), 0, depth) if not isinstance(value, np.longdouble) else _NAN
        if isinstance(value, np.ndarray | bytes | bytearray):
            self.can_change |= not isinstance(value, bytes) or not room
            return self._of_array(
                value if isinstance(value, np.ndarray) else np.frombuffer(value, "u1"), room
            )
        for plain in (float, int, str):
            if isinstance(value, plain):
                return self._of(plain(value), 0, depth)
        if isinstance(value, PurePath):  # the game may be replayed from another folder
            return of_text(value.name)
        kind: type = type(value)
        name = of_text(kind.__name__)
        if isinstance(value, Component | Participant | type):
            return name
        if dataclasses.is_dataclass(value) or is_game_class(kind):
            is_frozen = getattr(getattr(kind, "__dataclass_params__", None), "frozen", False)
            self.can_change |= not (is_frozen and room)
            held = {slot: getattr(value, slot, None) for slot in slots_of(kind)} | getattr(
                value, "__dict__", {}
            )
            return name + self._of_unordered(held.items(), room, depth)
        return name

    def _of_unordered(self, items: Any, room: int, depth: int) -> int:
        """Either all items count or none does, as the order of a set differs between processes."""
        total = len(items) + 2
        if len(items) <= room:
            share = max(self._share(len(items), room), 2)
            for item in items:
                total += pow(self._of(item, share, depth) + 7, 3, PRIME)
        return total

    def _of_array(self, array: Any, room: int) -> int:
        size = room * _BYTES_PER_ITEM // max(array.itemsize, 1)
        if array.dtype.hasobject or array.dtype.kind == "V":
            return int(array.size) + 3
        head = array.tobytes() if array.size <= size else array.flat[:size].tobytes()
        self.allowance -= len(head) // _BYTES_PER_ITEM + 1
        return zlib.crc32(head) + int(array.size)

    def _share(self, count: int, room: int) -> int:
        """Pay for a container, and return how much room each of its items gets."""
        self.allowance -= min(count, room) + 1
        return room // count if count else 0
