"""Hashing the state that lives in Python objects. One that has not changed costs a comparison."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tickwright.host.recording.fingerprint import Fingerprints, slots_of
from tickwright.host.recording.ledger import PRIME, Change, Ledger, weight_of
from tickwright.host.recording.model import printable
from tickwright.scripts.participant import GIVEN_NAMES
from tickwright.world.component import Component

_ENGINE_NAMES = frozenset(
    {*GIVEN_NAMES, "_attached_to", "_script_record", "_script_number", "_system_owner", "_system_number"}
)
_ABSENT = object()


class _Field:
    __slots__ = ("hash", "name", "weight", "zero")

    def __init__(self, owner: int, name: str, zero: int) -> None:
        self.name = name
        self.weight = weight_of(owner, name)
        self.hash = 0
        self.zero = zero
        """The hash of its default, which counts as 0."""


class ObjectWatcher:
    """Keeps the ledger up to date with the named values of one object."""

    __slots__ = (
        "_fields",
        "_is_listed",
        "_kind",
        "_prefix",
        "_values",
        "changing",
        "gate",
        "owner",
        "read",
        "seen",
    )

    def __init__(
        self,
        owner: int,
        prefix: str,
        read: Callable[[], dict[str, Any]],
        *,
        gate: dict[str, Any] | None = None,
        kind: type | None = None,
    ) -> None:
        self.owner = owner
        self.read = read
        self.gate = gate
        """The object's `__dict__`, if none of its values can be replaced without that showing it."""
        self.seen: dict[str, Any] = {}
        """The gate as it was."""
        self.changing: dict[str, None] = {}
        """The names of values that can change in place."""
        self._prefix = prefix
        self._kind = kind
        self._is_listed = kind is not None
        self._values: dict[str, Any] = {}
        self._fields: dict[str, _Field] = {}

    @classmethod
    def of_game_object(cls, owner: int, prefix: str, thing: Any) -> ObjectWatcher:
        """Watch every attribute of a script, a system or a service."""
        kind: type = type(thing)
        held, slots = getattr(thing, "__dict__", {}), slots_of(kind)
        if not slots:
            return cls(owner, prefix, held.copy, gate=held, kind=kind)
        return cls(
            owner,
            prefix,
            lambda: held | {name: getattr(thing, name, None) for name in slots},
            kind=kind,
        )

    @classmethod
    def of_component(cls, owner: int, prefix: str, part: Component) -> Iterator[ObjectWatcher]:
        """Watch what one of the engine's components says that it simulates."""
        held = vars(part)
        is_plain = all(held.get(name, _ABSENT) is value for name, value in part._simulated_state())
        yield cls(owner, prefix, lambda: dict(part._simulated_state()), gate=held if is_plain else None)
        if part._computed_state():
            yield cls(owner, prefix, part._computed_state)

    def look(self, ledger: Ledger, prints: Fingerprints, changes: list[Change]) -> None:
        """Bring the sums up to date, and append what a table should list to `changes`."""
        values, earlier, changing = self.read(), self._values, self.changing
        if self.gate is not None:
            self.seen = values if self._kind else self.gate.copy()
        elif self._is_listed and not changing and _are_equal(values, earlier):
            return
        self._values = values
        for name, value in values.items():
            if value is not earlier.get(name, _ABSENT) or (name in changing and prints.allowance > 0):
                self._book(ledger, prints, changes, name, value)
        if not earlier.keys() <= values.keys():
            for name in [name for name in earlier if name not in values and name in self._fields]:
                field = self._fields.pop(name)
                changing.pop(name, None)
                ledger.add(field.weight, -field.hash)
                changes.append((self.owner, field.name, -field.hash))
        self._is_listed = True

    def leave(self, ledger: Ledger) -> None:
        for field in self._fields.values():
            ledger.add(field.weight, -field.hash)

    def values(self) -> Iterable[tuple[str, object]]:
        """Yield each field with its value as of the last look."""
        return ((field.name, self._values[name]) for name, field in self._fields.items())

    def _book(
        self, ledger: Ledger, prints: Fingerprints, changes: list[Change], name: str, value: object
    ) -> None:
        field = self._fields.get(name)
        if field is None:
            if self._kind is not None and name in _ENGINE_NAMES:
                return
            shown = (
                str(name).removeprefix("_own_") if name in ("_own_enabled", "_own_skipped_ticks") else name
            )
            default = getattr(self._kind, shown, 0) if self._kind and isinstance(shown, str) else 0
            zero = prints.of(default) if isinstance(default, float | int | str | None) else 0
            field = self._fields[name] = _Field(self.owner, printable(f"{self._prefix}{shown}"), zero)
        new = (prints.of(value) - field.zero) % PRIME
        if prints.can_change:
            self.changing[name] = None
        elif self.changing:
            self.changing.pop(name, None)
        if change := new - field.hash:
            field.hash = new
            ledger.add(field.weight, change)
            if self._is_listed:
                changes.append((self.owner, field.name, change))


def _are_equal(values: dict[str, Any], earlier: dict[str, Any]) -> bool:
    try:
        return values == earlier
    except Exception:  # NumPy arrays do not compare to a plain yes or no
        return False


def look_at_all(watchers: Iterable[ObjectWatcher], ledger: Ledger, prints: Fingerprints) -> None:
    changes: list[Change] = []
    for watcher in watchers:
        try:
            if not watcher.changing and watcher.gate == watcher.seen:
                continue
        except Exception:  # NumPy arrays do not compare to a plain yes or no
            pass
        watcher.look(ledger, prints, changes)
    if changes:
        ledger.postpone(len(changes), Ledger.note, changes)
