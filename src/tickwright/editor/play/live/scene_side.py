"""Between the edited scenes and the running game: edits that go there, and values that are kept here."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from tickwright.editor.model import edits, parts
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.rule_list import BRICKS
from tickwright.editor.play.live.bricks import retuned
from tickwright.editor.play.live.sender import Address, changed_keys
from tickwright.editor.play.live.wire import Change, Origin
from tickwright.fields.frozen import EMPTY, freeze
from tickwright.fields.objects import field_named
from tickwright.files.spelling import fold
from tickwright.game.edits import ENTITY_FIELDS, is_editable
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument, reference_in
from tickwright.scene_files.rule_changes import is_same


def differences(
    old: Outline, new: Outline, file: str, catalogue: Catalogue, rewired: set[Origin]
) -> Iterator[Change | None]:
    """Yield what turns one version of a scene into another, and None for what only a new play can have.

    `rewired` gathers the entities whose bricks are no longer where the game has them.
    """
    settings = [(each.document.settings, each.document.systems) for each in (old, new)]
    if old.parents != new.parents or settings[0] != settings[1]:
        yield None
    for id, entity in new.entities.items():
        was = old.entities.get(id)
        if was is None or was is entity:
            continue
        origin = Origin(file, id)
        for field in ENTITY_FIELDS if old.parents[id] == new.parents[id] else ():
            if (value := getattr(entity, field.name)) != getattr(was, field.name):
                yield Change(origin, "", 0, field.name, value)
        if [part.type for part in was.components] != [part.type for part in entity.components]:
            if BRICKS.among(was.components) is None or BRICKS.among(entity.components) is None:
                rewired.add(origin)
            yield None
            continue
        for at, (before, after) in enumerate(zip(was.components, entity.components, strict=True)):
            if before is not after:
                slot = _address_of(entity, at, catalogue)
                if slot[0] == BRICKS.type:
                    lists = before.fields.lookup("rules"), after.fields.lookup("rules")
                    before, after = before.without_field("rules"), after.without_field("rules")
                    tuned = retuned(*lists, catalogue)
                    if tuned is None or (tuned and origin in rewired):
                        rewired.add(origin)
                        yield None
                    else:
                        yield from (Change(origin, *slot, path, value) for path, _, value in tuned)
                yield from _of_part(origin, slot, before, after, catalogue)


def _address_of(entity: EntityData, at: int, catalogue: Catalogue) -> tuple[str, int]:
    found = [(catalogue.find(part.type), part) for part in entity.components[: at + 1]]
    names = [(info.name if info else part.type).rpartition(":")[2] for info, part in found]
    return names[-1], names[:-1].count(names[-1])


def _of_part(
    origin: Origin, slot: tuple[str, int], before: ComponentData, after: ComponentData, catalogue: Catalogue
) -> Iterator[Change | None]:
    info = catalogue.find(after.type)
    for name in before.fields | after.fields:
        old, new = before.fields.lookup(name), after.fields.lookup(name)
        field = field_named(info.fields, name) if info else None
        if is_same(old, new) and (name in before.fields) == (name in after.fields):
            continue
        if field is None or not is_editable(field.type):
            yield None
            continue
        if new is None and (name not in after.fields or not field.type.optional):
            new = field.default
        keys = changed_keys(old or EMPTY, new or EMPTY) if reference_in(old) is None else ()
        yield Change(origin, *slot, field.name, (new or {}) if keys else new, keys)


def kept(
    outline: Outline, id: str, address: Address, value: Any, keys: set[int | str], origins: Mapping[str, Any]
) -> SceneDocument:
    """Return a scene with a live value in it, or raise `ValueError`. `origins` are of linked entities."""
    if id not in outline.entities:
        raise ValueError("The entity has been deleted from the scene since the play began.")
    if not address.part:
        if address.field in ("position", "scale"):
            old = getattr(outline.entities[id], address.field)
            value = tuple(value[at] if at in keys else old[at] for at in (0, 1))
        return edits.change(outline, {id: {address.field: _as_written(outline, id, address.field, value)}})
    shown = parts.shown(outline, id)
    same = [slot for slot in parts.slots(shown) if fold(slot.type.rpartition(":")[2]) == fold(address.part)]
    if address.nth >= len(same):
        raise ValueError(f"This {address.part} was added while playing, so the scene has no place for it.")
    if (link := reference_in(value)) is not None:
        if not origins.get(link) or origins[link][1] not in outline.entities:
            raise ValueError("It refers to an entity that is not in the scene's file.")
        value = {"entity": origins[link][1]}
    elif isinstance(value, dict) and keys:
        old = same[address.nth].fields_in(shown).lookup(address.field) or {}
        rest = {key: item for key, item in old.items() if key in value or key not in keys}
        value = rest | {key: item for key, item in value.items() if key in keys}
    return parts.set_fields(outline, [id], same[address.nth], {address.field: freeze(value)})


def _as_written(outline: Outline, id: str, name: str, value: Any) -> Any:
    """An instance's rotation, scale and time scale go on top of those of its prefab's root."""
    base = outline.inherited(id) if id in outline.written else None
    if base is None:
        return value
    if name == "rotation":
        return value - base.rotation
    if name == "scale":
        return tuple(new / old if old else new for new, old in zip(value, base.scale, strict=True))
    return value / base.time_scale if name == "time_scale" and base.time_scale else value
