"""An instance's changes to its prefab's rules: applying them, and finding them from two lists of rules.

A change names a rule or a brick by its key, such as "Walk#3fa2c1": a label, then a digest of the content.
Keys are computed, so a prefab needs nothing written in it. The digest finds an item wherever it has moved,
and the label finds it after an edit. Where siblings share a label, ".1" follows and only the digest counts.
An item's "$id" replaces its computed key, which lets a key outlive any edit.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from tickwright.fields.frozen import EMPTY, Frozen, freeze
from tickwright.fields.kinds import show
from tickwright.files.spelling import fold, is_comment_key
from tickwright.scene_files.model import ComponentData

CHANGES = "rule_changes"
"""The field of an instance's `Bricks` that holds its changes."""
ID = "$id"
LISTS = ("sensors", "actuators")

Items = tuple[Any, ...]
"""Rules, or the sensors or the actuators of one, as a file has them."""

_KEY = re.compile(r"(.*?)(?:#([0-9a-f]{6})(\.\d+)?)?", re.DOTALL)
_FORMS = ({"add"}, {"remove"}, {"order"}, {"change", "set", *LISTS})


class Unused(NamedTuple):
    """A change that fits nothing in the prefab, or cannot be read."""

    change: Any
    why: str


def listed(value: Any) -> Items:
    """Return a value as a list. A file may write a list of one item without brackets."""
    return value if isinstance(value, tuple) else () if value is None else (value,)


def as_object(value: Any) -> Frozen:
    """Return a brick as an object. A file may write only its type."""
    return value if isinstance(value, Frozen) else Frozen({"type": value})


def changes_in(part: ComponentData) -> Items:
    """Return the changes that one of an instance's components makes to its prefab's rules."""
    return listed(part.fields.lookup(CHANGES)) if fold(part.type) == "bricks" else ()


def tagged(rules: Items) -> Items:
    """Return rules in which each rule, sensor and actuator has its key as its "$id"."""
    return tuple(
        _with_lists(rule, {key: _tagged(_list(rule, key)) for key in LISTS}) for rule in _tagged(rules)
    )


def untagged(rules: Items, known: Items = ()) -> Items:
    """Return tagged rules with only the "$id"s by which those of the tagged rules `known` are still found."""
    earlier, find, bare = {rule[ID]: rule for rule in known}, _Finder(known).find, []
    for rule in rules:
        was = earlier.get(find(rule[ID]), EMPTY)
        bare.append(_with_lists(rule, {key: _untagged(_list(rule, key), _list(was, key)) for key in LISTS}))
    return _untagged(bare, known)


def with_changes(rules: Items, changes: Items) -> tuple[Items, list[Unused]]:
    """Return a prefab's rules with an instance's changes made, tagged, and the changes that were not used."""
    made, unused = _changed(tagged(rules), changes, "rule")
    return tagged(made), unused


def changes_between(old: Items, new: Items) -> Items:
    """Return the changes that make one list of tagged rules or bricks into another."""
    before, after = ({item[ID]: item for item in items} for items in (old, new))
    changes: list[dict[str, Any]] = [{"remove": key} for key in before if key not in after]
    for key, item in after.items():
        if key not in before:
            changes.append({"add": item})
            continue
        parts = {"set": differences(before[key], item)}
        lists = {name: changes_between(_list(before[key], name), _list(item, name)) for name in LISTS}
        if given := {name: part for name, part in {**parts, **lists}.items() if part}:
            changes.append({"change": key, **given})
    if list(after) != [
        *(key for key in before if key in after),
        *(key for key in after if key not in before),
    ]:
        changes.append({"order": list(after)})
    return tuple(map(freeze, changes))


def differences(old: Frozen, new: Frozen) -> Frozen:
    """Return the values that differ in a rule or a brick, apart from its lists. One that is gone is None."""
    names = [*new, *(name for name in old if new.spelling_of(name) not in new)]
    return Frozen(
        {
            name: new.get(name)
            for name in names
            if fold(name) not in LISTS and not is_same(old.lookup(name), new.get(name))
        }
    )


def is_same(one: Any, other: Any) -> bool:
    """Compare JSON values, in which 1 is 1.0 and is not true."""
    return _canonical(one) == _canonical(other)


def _list(rule: Frozen, key: str) -> Items:
    return listed(rule.lookup(key))


def _with_lists(rule: Frozen, lists: dict[str, Items]) -> Frozen:
    return Frozen({**rule, **{rule.spelling_of(key): items for key, items in lists.items() if items}})


def _canonical(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (f"{fold(key)}:{_canonical(item)}" for key, item in value.items() if not is_comment_key(key))
        return f"{{{','.join(sorted(pairs))}}}"
    if isinstance(value, tuple):
        return f"[{','.join(map(_canonical, value))}]"
    return json.dumps(int(value) if isinstance(value, float) and value.is_integer() else value)


def _digest(item: Frozen) -> str:
    proper = _with_lists(item, {key: tuple(map(as_object, _list(item, key))) for key in LISTS})
    return hashlib.sha256(_canonical(proper).encode()).hexdigest()[:6]


def _label(item: Frozen) -> str:
    """Return a brick's type, a rule's name, or else what the rule's sensors wait for."""
    if name := item.lookup("type") or item.lookup("name"):
        return str(name)
    values = [
        value
        for sensor in map(as_object, _list(item, "sensors"))
        for key, value in sorted(sensor.items(), key=lambda pair: (fold(pair[0]) != "type", fold(pair[0])))
        if not is_comment_key(key)
    ]
    return " ".join(value if isinstance(value, str) else _canonical(value) for value in values)


def _parts(key: str) -> tuple[str, str, str]:
    """Return a key's label, its digest and, if it shares its label, its number."""
    match = _KEY.fullmatch(key)
    assert match is not None
    return match[1], match[2] or "", match[3] or ""


def _tagged(items: Sequence[Any]) -> Items:
    objects = [as_object(item) for item in items]
    given: dict[str, int] = {}
    for at, item in enumerate(objects):
        if isinstance(item.get(ID), str):
            given.setdefault(item[ID], at)  # a copy of an item gets a key of its own
    keys = {at: key for key, at in given.items()}
    labels = [_parts(keys[at])[0] if at in keys else _label(item) for at, item in enumerate(objects)]
    counts = Counter(labels)
    taken = {(label, digest, number or ".1") for label, digest, number in map(_parts, given)}
    numbers: defaultdict[tuple[str, str], Iterator[int]] = defaultdict(lambda: itertools.count(1))
    for at, (label, item) in enumerate(zip(labels, objects, strict=True)):
        if at not in keys:
            digest = _digest(item)
            number = next(n for n in numbers[label, digest] if (label, digest, f".{n}") not in taken)
            objects[at] = Frozen({**item, ID: f"{label}#{digest}" + f".{number}" * (counts[label] > 1)})
    return tuple(objects)


def _untagged(items: Sequence[Frozen], known: Items) -> Items:
    find = _Finder(known).find
    kept: set[str] = set()
    while True:  # an "$id" that is kept can change the computed keys of the others
        bare = tuple(item if item[ID] in kept else item.without(ID) for item in items)
        lost = {
            item[ID]
            for item, computed in zip(items, _tagged(bare), strict=True)
            if find(item[ID]) and not _stands_for(computed[ID], item[ID])
        }
        if not lost:
            return bare
        kept |= lost


def _stands_for(new: str, old: str) -> bool:
    """Tell whether every change that finds an item by one key also finds it by another."""
    return new == old or _parts(new)[::2] == _parts(old)[::2] == (_parts(old)[0], "")


class _Finder:
    """Finds the key that a change means, which may have been written for an earlier state of the prefab."""

    def __init__(self, items: Items) -> None:
        self._by_content: dict[tuple[str, str, str], str] = {}
        self._by_label: dict[str, str | None] = {}
        for item in items:
            label, digest, number = _parts(item[ID])
            self._by_content[label, digest, number or ".1"] = item[ID]
            if not number:
                self._by_label[label] = None if label in self._by_label else item[ID]

    def find(self, key: Any) -> str | None:
        if not isinstance(key, str):
            return None
        label, digest, number = _parts(key)
        only = None if number else self._by_label.get(label)
        return only or self._by_content.get((label, digest, number or ".1"))


def _changed(items: Items, changes: Items, what: str) -> tuple[Items, list[Unused]]:
    inherited, unused = _Finder(items), []
    made = {item[ID]: item for item in items}
    added, order = [], ()
    for written in changes:
        given = written.items() if isinstance(written, Frozen) else ()
        change = Frozen({fold(key): value for key, value in given if not is_comment_key(key)})
        keys = set(change)
        is_form = any(keys <= form for form in _FORMS) and isinstance(change.get("set", EMPTY), Frozen)
        if not keys or not is_form:
            forms = '"add", "remove", "order", or "change" with "set", "sensors" or "actuators"'
            unused.append(
                Unused(written, f"{show(written)} is no change to a {what}, which has one of {forms}")
            )
        elif "add" in keys:
            added.append(as_object(change["add"]))
        elif "order" in keys:
            order = listed(change["order"])
        elif (key := inherited.find(target := change.get("remove", change.get("change")))) not in made:
            if "remove" not in keys:
                unused.append(Unused(written, f"the prefab has no {what} {show(target)}, or several"))
        elif "remove" in keys:
            del made[key]
        else:
            made[key] = _changed_item(made[key], change, unused)
    whole = _tagged([*made.values(), *added])
    find, by_key = _Finder(whole).find, {item[ID]: item for item in whole}
    ordered = dict.fromkeys(key for key in map(find, order) if key is not None)
    turns = iter(ordered)
    return tuple(by_key[next(turns)] if item[ID] in ordered else item for item in whole), unused


def _changed_item(item: Frozen, change: Frozen, unused: list[Unused]) -> Frozen:
    for name, value in change.get("set", EMPTY).items():
        if name != ID:
            item = item.with_item(name, value)
    for name in LISTS:
        if name in change:
            bricks, left = _changed(_tagged(_list(item, name)), listed(change[name]), name[:-1])
            item = item.with_item(name, bricks)
            unused += [
                Unused(
                    freeze({"change": change["change"], name: [inner]}),
                    f"in the rule {show(item[ID])}, {why}",
                )
                for inner, why in left
            ]
    return item
