"""Hashing the state that lives in columns, without a Python loop over entities."""

from __future__ import annotations

from collections.abc import Callable
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.game.state import ColumnState
from tickwright.recording.checksum import LISTED_OWNERS, PRIME, Checksum
from tickwright.world.column import NO_ROWS, Rows, gather
from tickwright.world.world import World

_MULTIPLIERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F], np.uint64)
_HALF, _TOP = np.array(32, np.uint64), np.array(40, np.uint64)  # NumPy would convert scalars at each use
_BLOCK = 1 << 14
"""So many products of two 24-bit numbers fit into a sum of 64 bits."""
_NOTHING: NDArray[np.int64] = np.zeros(0, np.int64)


def first_rows(rows: Rows, count: int) -> Rows:
    return slice(rows.start, min(rows.stop, rows.start + count)) if isinstance(rows, slice) else rows[:count]


def _hashes(values: NDArray[Any]) -> NDArray[np.int64]:
    """Return 24 bits for each row of one or two numbers. A row of zeros gives 0."""
    words: Any = values.view(np.uint64) if values.itemsize == 8 else values.astype(np.uint64)
    mixed = words >> _HALF
    mixed ^= words
    hashes: NDArray[Any] = mixed @ _MULTIPLIERS if mixed.ndim == 2 else mixed * _MULTIPLIERS[0]
    hashes >>= _TOP
    return hashes.view(np.int64)


def _moments(powers: NDArray[np.int64], hashes: NDArray[np.int64]) -> list[int]:
    """Return the sums of h, h*e and h*e*e."""
    if len(hashes) <= _BLOCK:
        return list(powers.dot(hashes).tolist())
    blocks = [slice(start, start + _BLOCK) for start in range(0, len(hashes), _BLOCK)]
    sums = [(powers[:, block] @ hashes[block]).tolist() for block in blocks]
    return [sum(column) for column in zip(*sums, strict=True)]


def _note_changes(
    checksum: Checksum, field: str, powers: NDArray[np.int64], old: NDArray[np.int64], new: NDArray[np.int64]
) -> None:
    changes, owners = new - old, powers[1]
    changed = changes.nonzero()[0]
    listed = changed[:LISTED_OWNERS]
    checksum.note(zip(owners[listed].tolist(), repeat(field), changes[listed].tolist()))
    if len(changed) > LISTED_OWNERS:
        changes[listed] = 0
        plain, by_owner, _ = _moments(powers, changes)
        checksum.note_rest(field, int(owners[changed[LISTED_OWNERS]]), plain + by_owner)


class Members:
    """The oldest entities of a scene that have some components."""

    def __init__(self, world: World, types: tuple[type, ...], base: int, limit: int) -> None:
        self.rows: Rows = NO_ROWS
        self.ids = self.owners = self.earlier_ids = _NOTHING
        self.powers = np.zeros((3, 0), np.int64)
        """1, e and e*e for each owner e."""
        self.changes = 0
        """Counts the times that an entity has come or gone."""
        self._world, self._types, self._base, self._limit = world, types, base, limit
        self._places: tuple[NDArray[np.intp], NDArray[np.bool_]] | None = None

    def refresh(self) -> bool:
        """Follow the world, and tell whether the entities are others now."""
        self.rows = first_rows(self._world.rows_with(*self._types), self._limit)
        ids = gather(self._world.ids.array, self.rows)
        if ids.tobytes() == self.ids.tobytes():
            return False
        self.earlier_ids, self.ids = self.ids, ids.copy()
        self.owners = (ids + self._base) % PRIME
        self.powers = np.array([np.ones_like(ids), self.owners, self.owners * self.owners % PRIME])
        self._places = None
        if len(self.earlier_ids):
            places = self.earlier_ids.searchsorted(ids)
            self._places = places, self.earlier_ids.take(places, mode="clip") == ids
        self.changes += 1
        return True

    def carried_over(self, earlier: NDArray[np.int64]) -> NDArray[np.int64]:
        """Line up a number for each of the earlier entities with the present ones. Newcomers get 0."""
        if self._places is None or len(earlier) != len(self.earlier_ids):
            return np.zeros_like(self.ids)
        places, stayed = self._places
        return earlier.take(places, mode="clip") * stayed


class ColumnWatcher:
    """Keeps the checksum up to date with one field of some members."""

    def __init__(
        self,
        column: ColumnState,
        members: Members,
        to_numbers: Callable[[NDArray[Any]], NDArray[Any]] | None = None,
        *,
        is_listed: bool = True,
    ) -> None:
        self.column = column
        self.field = column.name
        self.members = members
        self._to_numbers = to_numbers
        self._zero = column.zero
        self._is_listed = is_listed
        self._changes = 0
        self._seen = b""
        self._hashes = _NOTHING
        self._moments = [0, 0, 0]

    def look(self, checksum: Checksum) -> None:
        members = self.members
        values = self.column.read(members.rows)
        if self._to_numbers is not None:
            values = self._to_numbers(values)
        seen = values.tobytes()
        if self._changes != members.changes:
            self._changes = members.changes
            self._hashes = members.carried_over(self._hashes)
        elif seen == self._seen:
            return
        self._seen = seen
        hashes = _hashes(values - self._zero if self._zero else values)
        self._update(checksum, _moments(members.powers, hashes))
        if self._is_listed:
            checksum.postpone(len(hashes), _note_changes, self.field, members.powers, self._hashes, hashes)
        self._hashes = hashes

    def leave(self, checksum: Checksum) -> None:
        self._update(checksum, [0, 0, 0])

    def _update(self, checksum: Checksum, moments: list[int]) -> None:
        (a, b, c), (old_a, old_b, old_c) = moments, self._moments
        checksum.add_column(self.field, a - old_a, b - old_b, c - old_c)
        self._moments = moments
