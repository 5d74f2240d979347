"""Naming the entities and fields in which a replay first differs from its recording."""

from __future__ import annotations

import reprlib
from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from itertools import combinations
from types import FunctionType, MethodType, SimpleNamespace
from typing import NamedTuple

from tickwright.recording.checksum import (
    EXISTS,
    GAME,
    PRIME,
    UNCOVERED,
    field_number,
    place_of,
    signature,
)
from tickwright.recording.hasher import StateHasher, label_of
from tickwright.recording.model import Life, Sums, Table, Trail, printable
from tickwright.world.entity import world_of

_Key = tuple[int, str]
_SHOWN = 8
_MOST_FOR_PAIRS, _MOST_FOR_TRIPLES = 150, 30


class _Brief(reprlib.Repr):
    def repr_instance(self, x: object, level: int) -> str:
        """Show the parts of a dataclass or a namespace within the limits too, as its own `repr` has none."""
        if is_dataclass(type(x)) or isinstance(x, SimpleNamespace):
            names = [field.name for field in fields(x)] if is_dataclass(x) else list(vars(x))
            parts = (f"{name}={self.repr1(getattr(x, name, None), level - 1)}" for name in names[:6])
            return f"{type(x).__name__}({', '.join(parts) if level > 0 else '...'})"
        if isinstance(x, MethodType | FunctionType):
            return x.__qualname__
        return super().repr_instance(x, level)


_BRIEF = _Brief()
_BRIEF.maxlevel = 3
_BRIEF.maxother = _BRIEF.maxstring = 70


class Difference(NamedTuple):
    """One entity's field, with what the replay has there. An unknown entity or field is ""."""

    entity: str
    field: str
    detail: str = ""

    def __str__(self) -> str:
        if self.field == EXISTS:
            return f"{self.entity} {self.detail}"
        what = f"field {self.field}" if self.field else "several fields"
        return f"{self.entity or 'several entities'}, {what}" + (f": {self.detail}" if self.detail else "")


@dataclass(frozen=True)
class Divergence:
    """The first frame after which the state was not the recorded one. Frame 0 builds the start scene.

    If too much differs to tell what did in that very frame, `differences` holds what had by frame `known_by`.
    """

    frame: int
    differences: tuple[Difference, ...] = ()
    known_by: int | None = None
    cause: str = ""

    @property
    def headline(self) -> str:
        start = " (building the start scene)" if not self.frame else ""
        what = str(self.differences[0]) if self.differences else self.cause
        return f"Diverged at frame {self.frame}{start}: {what or 'the state is not the recorded one'}"

    def __str__(self) -> str:
        lines = [self.headline, *(f"  and {other}" for other in self.differences[1:_SHOWN])]
        if len(self.differences) > _SHOWN:
            lines.append(f"  and {len(self.differences) - _SHOWN} more")
        if self.known_by is not None and self.known_by > self.frame and len(self.differences) > 1:
            lines.append(f"  (several differ at once; some may have followed only by frame {self.known_by})")
        if self.cause and self.differences:
            lines.append(f"  {self.cause}")
        return "\n".join(lines)


class Diagnosis:
    """Works out what differs. It is made in the first frame that does, and keeps that frame's values."""

    def __init__(self, hasher: StateHasher, recorded: Sums, labels: dict[int, str]) -> None:
        self.frame = hasher.checksum.frame
        self._error = [(a - b) % PRIME for a, b in zip(recorded, hasher.checksum.sums, strict=True)]
        self._labels = dict(labels)
        self._bases = {scene.base: scene.scene.name for scene in hasher.scenes.values()}
        self._values: dict[_Key, str] = {}
        self._columns = []
        self._digests: set[str] = set()
        self._owners = {GAME, *self._bases}
        watchers = list(hasher.watchers)
        for scene in hasher.scenes.values():
            watchers += scene.watchers
            self._columns += [
                (c.field, c.members.owners, c.column.read(c.members.rows).copy()) for c in scene.columns
            ]
            self._digests.update(c.field for c in scene.columns if c.column.is_digest)
            self._owners.update(scene.columns[0].members.owners.tolist())
            for entity in world_of(scene.scene).handles.values():
                self._labels[(scene.base + entity.id) % PRIME] = label_of(entity)
        for watcher in watchers:
            self._values.update(((watcher.owner, f), _BRIEF.repr(value)) for f, value in watcher.values())
        self._fields = {
            EXISTS,
            UNCOVERED,
            *(key[1] for key in self._values),
            *(column[0] for column in self._columns),
        }
        self._lives = [life for life in hasher.checksum.table().lives if life.frame == self.frame]
        self._owners.update(life.owner for life in self._lives)

    def conclude(self, tables: tuple[Table, Table] | None = None, last: int = 0) -> Divergence:
        """Name what differs. `tables` are the recorded and the replayed one that end with frame `last`."""
        one_sided: dict[int, Difference] = {}
        suspects: list[_Key] = []
        unlisted: list[str] = []
        if tables is not None:
            one_sided = self._on_one_side(*tables)
            suspects, unlisted = self._suspects(*tables)
        owner, field = self._sole_owner(), self._sole_field()
        if owner in one_sided:
            return Divergence(self.frame, (one_sided[owner],))
        if owner is not None:
            suspects = [key for key in suspects if key[0] == owner]
            suspects += [(owner, name) for name in unlisted if self._value((owner, name))]
        suspects = [key for key in suspects if key[0] not in one_sided and field in (None, key[1])]
        if owner is not None and field is not None:
            exact: Sequence[_Key] | None = [(owner, field)]
        else:
            pool = suspects if owner is None else list(dict.fromkeys(suspects + self._keys_of(owner)))
            exact = self._explain(pool, 3 if owner is None and field is None else 2)
        found = [*one_sided.values(), *map(self._difference, exact or suspects)]
        if exact is None and owner is None and not one_sided:
            named = {key[1] for key in suspects}
            found += [Difference("", name) for name in ([field] if field else unlisted) if name not in named]
        if not found and owner is not None:
            found = [Difference(self._name(owner), "")]
        return Divergence(self.frame, tuple(found), None if exact else last)

    def _ratio(self, index: int) -> int | None:
        return self._error[index] * pow(self._error[0], -1, PRIME) % PRIME if self._error[0] else None

    def _sole_owner(self) -> int | None:
        owner = self._ratio(1)
        return owner if owner in self._owners else None

    def _sole_field(self) -> str | None:
        number = self._ratio(2)
        return next((field for field in sorted(self._fields) if field_number(field) == number), None)

    def _keys_of(self, owner: int) -> list[_Key]:
        columns = [(owner, field) for field, owners, _ in self._columns if owner in owners]
        return columns + [key for key in self._values if key[0] == owner]

    def _explain(self, keys: list[_Key], most: int) -> tuple[_Key, ...] | None:
        """Find the few keys whose differences, whatever they are, would give the difference of the sums."""
        for count, limit in ((1, len(keys)), (2, _MOST_FOR_PAIRS), (3, _MOST_FOR_TRIPLES))[:most]:
            for chosen in combinations(keys[:limit], count):
                if _is_combination(self._error, [signature(*key) for key in chosen]):
                    return chosen
        return None

    def _on_one_side(self, recorded: Table, replayed: Table) -> dict[int, Difference]:
        for life in recorded.lives:
            if life.is_born and not self._labels.get(life.owner):
                self._labels[life.owner] = printable(life.label, 80)
            self._owners.add(life.owner)
        if min(recorded.lives_cut, replayed.lives_cut) <= self.frame:
            return {}
        theirs = [life for life in recorded.lives if life.frame == self.frame]
        found: dict[int, Difference] = {}
        for lives, others, is_recorded in ((theirs, self._lives, True), (self._lives, theirs, False)):
            for life in _without(lives, others):
                side = "recording" if life.is_born == is_recorded else "replay"
                name = self._name(life.owner, printable(life.label, 80) if life.is_born else None)
                found.setdefault(life.owner, Difference(name, EXISTS, f"exists only in the {side}"))
        return found

    def _suspects(self, recorded: Table, replayed: Table) -> tuple[list[_Key], list[str]]:
        """Return the keys that differ and had changed by this frame, and the fields that differ elsewhere."""
        place = place_of(self.frame)
        sides = [{printable(trail.field): trail for trail in table.trails} for table in (recorded, replayed)]
        suspects, unlisted = [], []
        for field in sorted({*sides[0], *sides[1]}):
            self._fields.add(field)
            pair = [side.get(field) or Trail(field, 0, PRIME, [], b"") for side in sides]
            cut = min(trail.cut for trail in pair)
            marks = [{e: t.marks[3 * n : 3 * n + 3] for n, e in enumerate(t.owners) if e < cut} for t in pair]
            for owner in sorted({*marks[0], *marks[1]}):
                both = [side.get(owner) or b"\xff" for side in marks]
                if both[0] != both[1] and min(both)[0] <= place:
                    suspects.append((owner, field))
            if cut < PRIME and pair[0].total != pair[1].total:
                unlisted.append(field)
        return sorted(suspects), unlisted

    def _value(self, key: _Key) -> str:
        for field, owners, values in self._columns:
            if field == key[1] and key[0] in owners:
                value = values[owners == key[0]].tolist()[0]
                return _BRIEF.repr(tuple(value) if values.ndim == 2 else value)
        return self._values.get(key, "")

    def _difference(self, key: _Key) -> Difference:
        if key[1] == EXISTS:
            return Difference(self._name(key[0]), EXISTS, "exists on one side only")
        value = "" if key[1] in self._digests else printable(self._value(key))
        return Difference(self._name(key[0]), key[1], value and f"{value} in the replay")

    def _name(self, owner: int, label: str | None = None) -> str:
        label = printable(self._labels.get(owner, "") if label is None else label, 80)
        if owner == GAME:
            return "the game"
        if owner in self._bases or label.startswith("the scene"):
            return f"the scene {self._bases[owner]!r}" if owner in self._bases else label
        base = min(self._bases, key=lambda base: (owner - base) % PRIME, default=0)
        number = f"#{(owner - base) % PRIME}"
        name = f"entity {label} ({number})" if label.startswith("'") else f"entity {number} {label}".strip()
        return f"{name} of the scene {self._bases[base]!r}" if len(self._bases) > 1 else name


def _without(lives: list[Life], others: list[Life]) -> list[Life]:
    known = {(life.owner, life.is_born) for life in others}
    return [life for life in lives if (life.owner, life.is_born) not in known]


def _is_combination(target: Sequence[int], vectors: Sequence[Sequence[int]]) -> bool:
    """Tell whether multiples of the vectors add up to the target, by elimination modulo the prime."""
    rows = [*vectors, target]
    for index in range(len(vectors)):
        row = rows[index]
        pivot = next((n for n, value in enumerate(row) if value), None)
        if pivot is None:
            continue
        for later in range(index + 1, len(rows)):
            other = rows[later]
            rows[later] = [
                (b * row[pivot] - a * other[pivot]) % PRIME for a, b in zip(row, other, strict=True)
            ]
    return not any(rows[-1])
