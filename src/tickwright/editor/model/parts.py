"""Edits of components and systems. In a prefab's instance, only what differs is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from tickwright.editor.model import edits
from tickwright.editor.model.outline import Outline
from tickwright.fields.frozen import EMPTY, Frozen
from tickwright.files.spelling import fold
from tickwright.scene_files.model import ComponentData, SceneDocument, reference_in
from tickwright.scene_files.reader import MAX_COMPONENTS
from tickwright.scene_files.rule_changes import is_same

Parts = tuple[ComponentData, ...]
Values = Mapping[str, Any] | Callable[[str | None], Mapping[str, Any]]
"""Fields by name, or what gives them for each entity."""
UNSET: Any = object()
"""As a field's value: leave it out of the file."""


class Slot(NamedTuple):
    """The nth component of a type, which is also how an instance's changes find the prefab's components."""

    type: str
    nth: int = 0

    def among(self, parts: Sequence[ComponentData]) -> int | None:
        found = [at for at, part in enumerate(parts) if fold(part.type) == fold(self.type)]
        return found[self.nth] if self.nth < len(found) else None

    def fields_in(self, parts: Sequence[ComponentData]) -> Frozen:
        at = self.among(parts)
        return EMPTY if at is None else parts[at].fields


def slots(parts: Sequence[ComponentData]) -> list[Slot]:
    types = [fold(part.type) for part in parts]
    return [Slot(part.type, types[:at].count(types[at])) for at, part in enumerate(parts)]


def shown(outline: Outline, id: str | None) -> Parts:
    """Return an entity's components as the game gets them. None stands for the scene and its systems."""
    return outline.document.systems if id is None else outline.entities[id].components


def own(outline: Outline, id: str | None) -> Parts:
    """Return them as this file has them."""
    if id is None:
        return outline.document.systems
    return (outline.written[id] if id in outline.written else edits.override_of(outline, id)).components


def overridden(outline: Outline, id: str | None, slot: Slot) -> Frozen | None:
    """Return the fields that this file changes in a prefab's component, or None if it is no prefab's."""
    return slot.fields_in(own(outline, id)) if slot.among(inherited(outline, id)) is not None else None


def inherited(outline: Outline, id: str | None) -> Parts:
    """Return those that come from a prefab."""
    base = outline.inherited(id) if id is not None else None
    return base.components if base else ()


def add(outline: Outline, ids: Iterable[str | None], part: ComponentData) -> SceneDocument:
    """Add a component to entities."""
    changes = {}
    for id in ids:
        present = shown(outline, id)
        if len(present) >= MAX_COMPONENTS:
            raise ValueError(f"An entity has at most {MAX_COMPONENTS} components.")
        count = sum(fold(each.type) == fold(part.type) for each in present)
        changes[id] = (*_reaching(own(outline, id), Slot(part.type, count - 1)), part)
    return _with(outline, changes)


def remove(outline: Outline, ids: Iterable[str | None], slot: Slot) -> SceneDocument:
    """Remove a component from entities."""
    changes = {}
    for id in ids:
        if slot.among(inherited(outline, id)) is not None:
            raise ValueError(f"This {slot.type} is the prefab's. Open the prefab, or unpack the instance.")
        parts = own(outline, id)
        changes[id] = tuple(part for at, part in enumerate(parts) if at != slot.among(parts))
    return _with(outline, changes)


def shift(outline: Outline, id: str | None, slot: Slot, by: int) -> SceneDocument:
    """Move a component earlier or later."""
    if inherited(outline, id):
        raise ValueError("The order of an instance's components is its prefab's.")
    parts = list(own(outline, id))
    if (at := slot.among(parts)) is not None:
        parts.insert(max(at + by, 0), parts.pop(at))
    return _with(outline, {id: tuple(parts)})


def set_fields(outline: Outline, ids: Iterable[str | None], slot: Slot, values: Values) -> SceneDocument:
    """Set fields of a component in entities that have it. `UNSET` goes back to the prefab or the default."""
    changes = {}
    for id in ids:
        parts = list(_reaching(own(outline, id), slot))
        at = slot.among(parts)
        assert at is not None
        base = slot.fields_in(inherited(outline, id))
        for name, whole in (values(id) if callable(values) else values).items():
            value = _own_part(base.lookup(name), whole)
            parts[at] = parts[at].without_field(name) if value is UNSET else parts[at].with_field(name, value)
        is_last = slot._replace(nth=slot.nth + 1).among(parts) is None
        if not parts[at].fields and is_last and slot.among(inherited(outline, id)) is not None:
            del parts[at]
        changes[id] = tuple(parts)
    return _with(outline, changes)


def _own_part(base: Any, value: Any) -> Any:
    """An object is laid over the prefab's key by key, so an instance gives only the keys that differ."""
    if not isinstance(base, dict) or not isinstance(value, dict) or reference_in(value) is not None:
        return value
    for key in base:
        if key not in value:
            raise ValueError(f"{key!r} is the prefab's. Open the prefab, or unpack the instance.")
    own = {key: item for key, item in value.items() if key not in base or not is_same(base[key], item)}
    return own or UNSET


def _reaching(parts: Parts, slot: Slot) -> Parts:
    """Add empty changes until there is one for the slot."""
    count = sum(fold(part.type) == fold(slot.type) for part in parts)
    return parts + (ComponentData(slot.type),) * (slot.nth + 1 - count)


def _with(outline: Outline, changes: Mapping[str | None, Parts]) -> SceneDocument:
    if None in changes:
        return replace(outline.document, systems=changes[None])
    return edits.change(outline, {id: {"components": parts} for id, parts in changes.items() if id})
