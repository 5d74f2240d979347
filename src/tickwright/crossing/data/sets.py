"""Giving the sets that reach a game from outside an order that depends only on their items.

A set's order also depends on how it was filled and emptied, which no recording can hold.
"""

from collections import Counter
from collections.abc import Iterable
from typing import Any, TypeVar

from tickwright.crossing.data.given import NOTHING, Given
from tickwright.crossing.data.parts import SCALARS, attributes_of, field_names, set_attribute
from tickwright.crossing.data.tags import MAX_DEPTH

_T = TypeVar("_T")


def _in_order(items: Iterable[Any]) -> list[Any]:
    """Return the order in which to fill a set, so that equal sets are laid out alike."""
    ordered = sorted(items, key=hash)
    counts = Counter(map(hash, ordered))
    if len(counts) < len(ordered):  # -1 and -2 have the same hash, and so have cells that hold them
        ordered.sort(key=lambda item: (code := hash(item), _spelling(item, 4) if counts[code] > 1 else ""))
    return ordered


def _spelling(value: Any, depth: int) -> str:
    """Like `repr`, but it does not follow a record's links to the rest of a graph."""
    if type(value) in SCALARS:
        return repr(value)
    if isinstance(value, tuple | frozenset):
        parts = value
    elif field_names(value.__class__) is not None:
        parts = tuple(attributes_of(value).values())
    else:
        return "" if type(value).__hash__ is None else repr(value)
    return f"({','.join(_spelling(part, depth - 1) for part in parts) if depth else ''})"


def with_ordered_sets(value: _T, given: Given = NOTHING) -> _T:
    """Return a value in which each set has been replaced by an equal one that was filled in a fixed order.

    A tuple that holds a set is replaced too. All other objects stay themselves, and those that the game
    has `given` keep the sets that they had.
    """
    holder = [value]
    _Replacer(given).run(holder)
    return holder[0]


class _Replacer:
    def __init__(self, given: Given) -> None:
        self._given = set(map(id, given.objects))
        self._unopened = given.unopened
        self._is_in_given = False
        self._seen: dict[int, tuple[object, object]] = {}
        """By id, each object and what takes its place. Holding the first keeps its id from being reused."""
        self._holders: list[Any] = []

    def run(self, root: list[Any]) -> None:
        self._holders.append(root)
        for holder in self._holders:
            self._is_in_given = id(holder) in self._given
            if type(holder) is list:
                if items := self._changed(holder.copy(), 0):
                    holder[:] = items
            elif type(holder) is dict:
                pairs = holder.copy()
                keys, values = list(pairs), list(pairs.values())
                new_keys, new_values = self._changed(keys, 0), self._changed(values, 0)
                if new_keys:
                    holder.clear()
                if new_keys or new_values:
                    holder.update(zip(new_keys or keys, new_values or values, strict=True))
            else:
                for name, old in attributes_of(holder).items():
                    if (new := self._replace(old, 0)) is not old:
                        set_attribute(holder, name, new)

    def _changed(self, items: Any, depth: int) -> list[Any] | None:
        """Return the items with their replacements, or None if all of them stay."""
        if SCALARS.issuperset(map(type, items)):
            return None
        replaced = [self._replace(item, depth + 1) for item in items]
        return replaced if any(new is not old for new, old in zip(replaced, items, strict=True)) else None

    def _replace(self, value: Any, depth: int) -> Any:
        kind: type = type(value)
        if kind in SCALARS or (kind is tuple and SCALARS.issuperset(map(type, value))):
            return value
        if depth > MAX_DEPTH or (id(value) in self._unopened and (self._is_in_given or kind is not set)):
            return value
        if id(value) not in self._seen:
            new = value
            if kind is set or kind is frozenset:
                items = list(value)
                new = kind(_in_order(self._changed(items, depth) or items))
            elif kind is tuple or (issubclass(kind, tuple) and field_names(kind) is not None):
                if parts := self._changed(value, depth):
                    new = tuple.__new__(kind, parts)
            elif kind is list or kind is dict or field_names(kind) is not None:
                self._holders.append(value)
            self._seen[id(value)] = value, new
        return self._seen[id(value)][1]
