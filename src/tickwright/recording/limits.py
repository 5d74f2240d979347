"""How much a recording may unpack to, so that a small file cannot fill the memory.

The reader refuses what is beyond these limits, and the recorder stops before them.
"""

from __future__ import annotations

from tickwright.crossing import data
from tickwright.crossing.items import count_items
from tickwright.recording import model
from tickwright.recording.model import Ending, Extras, Rerun
from tickwright.saves.format import MAX_SAVE_BYTES

MAX_ITEMS = 4_000_000
"""In one packed value, not counting what its data holds."""
FREE_STRUCTURE_BYTES = 16 << 20
STRUCTURE_RATIO = 16
"""Limits all but saves and data. Those stay bytes until their frame; the rest is decoded into objects."""

_ITEMS_OF_A_VALUE = data.MAX_ITEMS * data.READ_ALLOWANCE
_ITEMS_OF_A_FRAME = 2 * _ITEMS_OF_A_VALUE
_ROOM_AROUND_A_SAVE = 1 << 20


class LimitError(ValueError):
    """Says what is too large, in words that follow a file's name."""


class SizeBudget:
    """Counts what the packed values of one file unpack to. A `share` under 1 keeps some room."""

    def __init__(self, share: float = 1.0) -> None:
        self._share = share
        self._unpacked = self._structure = 0

    def admit(self, plain: bytes | bytearray) -> None:
        """Raise `LimitError` if a value, or the beginning of one, is too large to decode."""
        if self._unpacked + len(plain) > model.MAX_UNPACKED_BYTES * self._share:
            raise LimitError(f"it unpacks to more than the limit of {model.MAX_UNPACKED_BYTES >> 20} MB")
        if len(plain) > MAX_ITEMS and count_items(plain, MAX_ITEMS) > MAX_ITEMS:
            raise LimitError(f"a frame has more than the limit of {MAX_ITEMS:,} items")

    def spend(self, value: Extras | Ending, size: int, file_bytes: int) -> None:
        """Count a value of `size` unpacked bytes, which ends `file_bytes` into the records."""
        self._unpacked += size
        self._structure += size
        if isinstance(value, Extras) and (value.calls or value.events or value.saves):
            self._structure -= _check_data(_data_of(value)) + _check_saves(value)
        if self._structure > FREE_STRUCTURE_BYTES * self._share + STRUCTURE_RATIO * file_bytes:
            raise LimitError(f"it unpacks to more than the limit of {STRUCTURE_RATIO} times its size")


def _data_of(extras: Extras) -> list[bytes]:
    calls = [call for call in extras.calls if not isinstance(call, int)]
    events = [event for event in extras.events if not isinstance(event, int)]
    return [call.data for call in calls if not isinstance(call, Rerun)] + events


def _check_data(values: list[bytes]) -> int:
    """Return the size of a frame's data. An item takes a byte at least, so small data needs no counting."""
    size, room = sum(map(len, values)), _ITEMS_OF_A_FRAME
    for value in values if size > _ITEMS_OF_A_VALUE else ():
        most = min(room, _ITEMS_OF_A_VALUE)
        if len(value) > data.MAX_BYTES or (items := count_items(value, most)) > most:
            raise LimitError("a frame's results, commands or events are larger than the limit")
        room -= items
    return size


def _check_saves(extras: Extras) -> int:
    """Return the size of a frame's saves."""
    sizes = [len(text) for text in extras.saves.values() if text]
    if max(sizes, default=0) > MAX_SAVE_BYTES + _ROOM_AROUND_A_SAVE:
        raise LimitError(f"a save is larger than the limit of {MAX_SAVE_BYTES >> 20} MB")
    return sum(sizes)
