"""Hashing the state that lives in Python objects. One that has not changed costs a comparison."""

from __future__ import annotations

import math
import sys
import zlib
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress, islice
from operator import is_not
from typing import Any

from tickwright.game.state import Owned
from tickwright.recording.checksum import PRIME, Change, Checksum, weight_of
from tickwright.recording.model import printable
from tickwright.state.counting_random import CountingRandom
from tickwright.state.declaration import NO_DEFAULT, Announcing, Revised, State, is_engine_class
from tickwright.state.values import ABSENT, Describer, References, packed

_MISSING = object()
_NAN, _NO_DEFAULT = 7_340_033, 5_501_237
_MODULUS = (1 << 61) - 1


def _wide_hash(value: float) -> int:
    """Return what `hash` gives for a float on a 64-bit system."""
    if math.isinf(value):
        return 314_159 if value > 0 else -314_159
    top, bottom = abs(value).as_integer_ratio()
    size = (top << (1 - bottom.bit_length()) % 61) % _MODULUS  # 2 ** 61 leaves 1
    return size if value >= 0 else -2 if size == 1 else -size


_hash_of_float: Callable[[float], int] = hash if sys.hash_info.modulus == _MODULUS else _wide_hash


class Fingerprints(Describer):
    """Gives values small hashes, and looks at only so many items of containers in a frame."""

    def __init__(self, references: References, items_a_frame: int) -> None:
        super().__init__(references)
        self.items_a_frame = items_a_frame
        self._room = max(items_a_frame // 16, 1)

    def of(self, value: Any) -> int | None:
        """Return a value's hash, or None if it counts as absent. `can_change` is then about this value."""
        self.can_change, kind = False, type(value)
        if kind is int:
            return int(value)
        if kind is float:  # Python's hash is the same for equal numbers of any type, but also for -1 and -2
            return -1 if value == -1 else _hash_of_float(value) if value == value else _NAN
        if kind is CountingRandom:
            self.can_change = True
            return int(value.revision) or None
        try:
            described = self.describe(value, self._room if self.items_read < self.items_a_frame else 0)
            if type(described) is int:
                return described
            return None if described is ABSENT else zlib.crc32(packed(described))
        except Exception:  # another thread is changing it, or a class of the game's is unusual
            return 0

    def of_default(self, value: object) -> int:
        """Return the hash that counts as 0, whatever is left of this frame's items."""
        if value is NO_DEFAULT:
            return _NO_DEFAULT
        items_read, self.items_read = self.items_read, 0
        found = self.of(value)
        self.items_read = items_read
        return found or 0


class _Field:
    __slots__ = ("hash", "name", "weight", "zero")

    def __init__(self, owner: int, name: str, zero: int) -> None:
        self.name = printable(name)
        self.weight = weight_of(owner, self.name)
        self.hash = 0
        self.zero = zero
        """The hash of its default, which counts as 0."""


class ObjectWatcher:
    """Keeps the checksum up to date with some of the declared values of one object."""

    __slots__ = ("_fields", "_is_listed", "_keys", "_owned", "attributes", "mutable", "owner", "read", "seen")

    def __init__(self, owner: int, owned: Owned, source: dict[str, Any] | Callable[[], dict[Any, Any]]):
        """`source` is the object's `__dict__`, or a function that computes the values."""
        self.owner = owner
        self.attributes = source if isinstance(source, dict) else None
        self.read = source.copy if isinstance(source, dict) else source
        self.seen: dict[Any, Any] = {}
        """The values as of the last update."""
        self.mutable: dict[Any, int | None] = {}
        """The values that can change in place, each with its last revision if it has one."""
        self._owned = owned
        self._keys: list[Any] = []
        self._is_listed = bool(owned.declaration.others.private)
        """Whether tables list its changes. The first values of a collider would only fill them."""
        self._fields: dict[Any, _Field] = {}

    @property
    def is_announced(self) -> bool:
        """Whether its values change only with `World.revision`. A game's subclass may have others."""
        kind = self._owned.declaration.kind
        return issubclass(kind, Announcing) and is_engine_class(kind)

    @classmethod
    def all_for(cls, owner: int, owned: Owned, most_entries: int) -> list[ObjectWatcher]:
        """Return a watcher for what an object's `__dict__` holds, and one for what it computes, as needed."""
        declaration, watchers = owned.declaration, []
        if declaration.uses_dict and (held := getattr(owned.owner, "__dict__", None)) is not None:
            watchers.append(cls(owner, owned, held))
        if with_entries := [state for state in declaration.computed if state.has_entries]:
            watchers.append(cls(owner, owned, partial(_read_entries, owned, with_entries, most_entries)))
        elif declaration.computed:
            watchers.append(cls(owner, owned, partial(declaration.read_computed, owned.owner)))
        return watchers

    def maybe_mutated(self, prints: Fingerprints) -> list[Any]:
        """Return the keys of the values that may have changed in place."""
        keys = []
        for key, revision in self.mutable.items():
            if (
                prints.items_read < prints.items_a_frame
                if revision is None
                else self.seen[key].revision != revision
            ):
                keys.append(key)
        return keys

    def update(
        self, values: dict[Any, Any], mutated: Iterable[Any], checksum: Checksum, prints: Fingerprints
    ) -> list[Change]:
        """Hash the values that were replaced or `mutated`. Return the changes that a table should list."""
        earlier, self.seen, fields, changes = self.seen, values, self._fields, []
        if (keys := list(values)) == self._keys:
            replaced: Iterable[Any] = compress(keys, map(is_not, values.values(), earlier.values()))
        else:
            changes = self._follow_keys(checksum, prints, keys)
            replaced = [key for key in keys if values[key] is not earlier.get(key, _MISSING)]
        for key in dict.fromkeys([*replaced, *mutated]) if mutated else replaced:
            if (field := fields.get(key)) is None:
                continue
            found = prints.of(value := values[key])
            if prints.can_change:
                self.mutable[key] = value.revision if isinstance(value, Revised) else None
            elif self.mutable:
                self.mutable.pop(key, None)
            if change := (0 if found is None else (found - field.zero) % PRIME) - field.hash:
                field.hash += change
                checksum.add(field.weight, change)
                if self._is_listed:
                    changes.append((self.owner, field.name, change))
        self._is_listed = True
        return changes

    def leave(self, checksum: Checksum) -> None:
        for field in self._fields.values():
            checksum.add(field.weight, -field.hash)

    def values(self) -> Iterable[tuple[str, object]]:
        """Yield each field with its value as of the last update."""
        return ((field.name, self.seen[key]) for key, field in self._fields.items())

    def _follow_keys(self, checksum: Checksum, prints: Fingerprints, keys: list[Any]) -> list[Change]:
        """Drop the fields that have gone, returning their changes, and add those that are new."""
        changes = []
        for key in [key for key in self._fields if key not in self.seen]:
            field = self._fields.pop(key)
            self.mutable.pop(key, None)
            checksum.add(field.weight, -field.hash)
            changes.append((self.owner, field.name, -field.hash))
        (prefix, _, declaration), is_computed = self._owned, self.attributes is None
        computed = declaration.computed
        for key in keys:
            if key in self._fields:
                continue
            if is_computed and isinstance(key, tuple):
                self._fields[key] = _Field(self.owner, f"{prefix}{key[0]}.{key[1]}", _NO_DEFAULT)
            elif (state := declaration.state_of(key)).clock and is_computed == (state in computed):
                zero = prints.of_default(declaration.default_of(state))
                self._fields[key] = _Field(self.owner, prefix + state.name, zero)
        self._keys = keys
        return changes


def _read_entries(owned: Owned, states: list[State], most: int) -> dict[Any, Any]:
    values: dict[Any, Any] = owned.declaration.read_computed(owned.owner)
    for state in states:
        if entries := values.pop(state.attribute):
            for key, value in islice(entries.items(), most):
                values[state.name, key] = value
    return values


def look_at_all(watchers: Iterable[ObjectWatcher], checksum: Checksum, prints: Fingerprints) -> None:
    """Update the watchers whose values have changed."""
    changes: list[Change] = []
    for watcher in watchers:
        values = watcher.read() if watcher.attributes is None else watcher.attributes
        mutated = watcher.maybe_mutated(prints) if watcher.mutable else ()
        try:
            if not mutated and values == watcher.seen:
                continue
        except Exception:  # NumPy arrays do not compare to a plain yes or no
            pass
        changes += watcher.update(values.copy(), mutated, checksum, prints)
    if changes:
        checksum.postpone(len(changes), Checksum.note, changes)
