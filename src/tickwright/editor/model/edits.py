"""Edits of whole entities. Each takes an outline and returns a document, or refuses with `ValueError`."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tickwright.editor.model.outline import Outline, is_laid_out
from tickwright.fields.frozen import Frozen
from tickwright.scene_files.model import (
    MAX_DEPTH,
    MAX_ENTITIES,
    ComponentData,
    EntityData,
    Override,
    SceneDocument,
    new_id,
)

Entities = tuple[EntityData, ...]
_OVERRIDABLE = ("name", "position", "rotation", "scale", "components")


def tidy(number: float) -> float:
    """Round away what arithmetic leaves behind, so that files stay readable."""
    return round(number, 4) + 0.0


def rewritten(outline: Outline, changes: Mapping[str, Callable[[EntityData], Entities]]) -> SceneDocument:
    """Replace each of some written entities by any number of others, in one pass."""
    touched = {above for id in changes for above in outline.ancestors(id)}

    def among(entities: Entities) -> Entities:
        made: list[EntityData] = []
        for entity in entities:
            if entity.id in touched:
                entity = replace(entity, children=among(entity.children))
            made += changes[entity.id](entity) if entity.id in changes else (entity,)
        return tuple(made)

    return replace(outline.document, entities=among(outline.document.entities))


def override_of(outline: Outline, id: str) -> Override:
    """Return what this file changes in an entity inside a prefab."""
    instance, _, target = id.partition("/")
    found = [each for each in outline.written[instance].overrides if each.target == target]
    return found[-1] if found else Override(target)


def change(outline: Outline, changes: Mapping[str, Mapping[str, Any]]) -> SceneDocument:
    """Set attributes of entities, as the file has them. Inside a prefab, None gives up an override."""
    owners: dict[str, EntityData] = {}
    for id, values in changes.items():
        owner, _, target = id.partition("/")
        entity = owners.get(owner, outline.written[owner])
        if not target:
            owners[owner] = replace(entity, **values)
            continue
        if not set(values) <= set(_OVERRIDABLE):
            raise ValueError("That can be changed only in the prefab itself.")
        old = override_of(outline, id)
        new = replace(old, **values)
        overrides = [new if each is old else each for each in entity.overrides]
        if not any(each is old for each in entity.overrides):
            overrides.append(new)
        kept = tuple(each for each in overrides if each is not new or new != Override(target))
        owners[owner] = replace(entity, overrides=kept)
    return rewritten(
        outline, dict.fromkeys(owners, lambda old: (replace(owners[old.id], children=old.children),))
    )


def as_written(outline: Outline, id: str) -> EntityData:
    """Return the entity whose name and transform `change` replaces."""
    return outline.written.get(id) or outline.entities[id]


def add(
    outline: Outline, entities: Sequence[EntityData], parent: str | None = None, index: int | None = None
) -> SceneDocument:
    """Add entities, last among their siblings unless `index` is given."""
    if len(outline.written) + sum(1 for entity in entities for _ in entity.walk()) > MAX_ENTITIES:
        raise ValueError(f"A scene file holds at most {MAX_ENTITIES:,} entities.")
    _require_written(outline, [parent] if parent else [], "given children")
    depth = 0 if parent is None else 1 + sum(1 for _ in outline.ancestors(parent))
    if depth + max(map(_height, entities), default=0) > MAX_DEPTH:
        raise ValueError(f"Entities in a scene file are nested at most {MAX_DEPTH} deep.")

    def among(siblings: Entities) -> Entities:
        at = len(siblings) if index is None else index
        return (*siblings[:at], *entities, *siblings[at:])

    if parent is None:
        return replace(outline.document, entities=among(outline.document.entities))
    return rewritten(outline, {parent: lambda old: (replace(old, children=among(old.children)),)})


def remove(outline: Outline, ids: Iterable[str]) -> SceneDocument:
    """Remove entities with their children."""
    top = outline.topmost(ids)
    _require_written(outline, top, "removed")
    return rewritten(outline, dict.fromkeys(top, lambda _: ()))


def move(outline: Outline, ids: Iterable[str], parent: str | None, before: str | None) -> SceneDocument:
    """Put entities under a parent, before one of its children or else last. Nothing moves in the world."""
    top = outline.topmost(ids)
    _require_written(outline, top, "moved")
    if parent is not None and not set(top).isdisjoint((parent, *outline.ancestors(parent))):
        raise ValueError("An entity cannot be moved into itself.")
    _require_written(outline, [parent] if parent else [], "given children")
    siblings = [
        each.id for each in (outline.written[parent].children if parent else outline.document.entities)
    ]
    if before is not None:
        siblings = siblings[: siblings.index(before) if before in siblings else 0]
    moved = [_carried(outline, id, outline.written[id], parent) for id in top]
    rest = Outline(remove(outline, top), outline.read, outline.source, outline)
    return add(rest, moved, parent, len(set(siblings) - set(top)))


def copies(entities: Sequence[EntityData]) -> Entities:
    """Return entities with new ids. References among them follow, and others stay."""
    ids = {each.id: new_id() for entity in entities for each in entity.walk()}

    def rename(id: str) -> str:
        owner, slash, inner = id.partition("/")
        return ids.get(id) or ids.get(owner, owner) + slash + inner

    return tuple(entity.renamed(rename) for entity in entities)


def detached(outline: Outline, ids: Iterable[str]) -> Entities:
    """Return entities for the clipboard, with their transforms in the world."""
    return tuple(_carried(outline, id, as_written(outline, id), None) for id in outline.topmost(ids))


def placed(outline: Outline, entity: EntityData, source: str | None, target: str | None) -> EntityData:
    """Return an entity under another parent, at the same place in the world. A widget keeps its offset."""
    if (outline.pose(source), source in outline.mirrored) == (
        outline.pose(target),
        target in outline.mirrored,
    ):
        return entity
    whole = outline.expand(replace(entity, children=()))  # a prefab adds its own rotation and scale
    if is_laid_out(whole):
        return entity
    (x, y), rotation, scale, _ = outline.relative(target, whole, outline.below(source, whole))
    across, down = (tidy(entity.scale[at] * scale[at] / (whole.scale[at] or 1)) for at in (0, 1))
    turn = tidy(entity.rotation + rotation - whole.rotation)
    return replace(entity, position=(tidy(x), tidy(y)), rotation=turn, scale=(across, down))


def duplicate(outline: Outline, made: Mapping[str, EntityData]) -> SceneDocument:
    """Put each copy after the entity whose id is its key."""
    _require_written(outline, made, "duplicated")
    if len(outline.written) + sum(1 for entity in made.values() for _ in entity.walk()) > MAX_ENTITIES:
        raise ValueError(f"A scene file holds at most {MAX_ENTITIES:,} entities.")
    return rewritten(outline, dict.fromkeys(made, lambda old: (old, made[old.id])))


def unpack(outline: Outline, id: str) -> SceneDocument:
    """Turn an instance into plain entities. References into it follow."""
    _require_written(outline, [id], "unpacked")
    whole = outline.expand(replace(outline.written[id], children=()))
    base = outline.inherited(id)
    if base is None or not (base.components or base.children):
        raise ValueError("There is nothing to unpack: it is no instance, or its prefab cannot be read.")
    ids = {each.id: new_id() for each in whole.walk() if each.id != id}
    document = rewritten(outline, {id: lambda old: (replace(whole, children=whole.children + old.children),)})
    return _renamed(document, ids)


def prefab_from(outline: Outline, id: str) -> SceneDocument:
    """Return the prefab file for an entity."""
    _require_written(outline, [id], "made a prefab")
    return SceneDocument((replace(outline.written[id], position=(0.0, 0.0), rotation=0.0, scale=(1.0, 1.0)),))


def become_instance(outline: Outline, id: str, path: str) -> SceneDocument:
    """Replace an entity by an instance of the prefab that was made from it. References into it follow."""
    old = outline.written[id]
    instance = EntityData(id, "", old.position, old.rotation, old.scale, prefab=path)
    inside = {each.id: f"{id}/{each.id}" for each in outline.entities[id].walk() if each.id != id}
    return _renamed(rewritten(outline, {id: lambda _: (instance,)}), inside)


def free_name(outline: Outline, name: str) -> str:
    """Return a name that no entity has, by adding a number if need be."""
    taken, stem = {entity.name for entity in outline.entities.values()}, re.sub(r"_\d+$", "", name)
    numbered = (f"{stem}_{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)


def _renamed(document: SceneDocument, ids: Mapping[str, str]) -> SceneDocument:
    def rename(id: str) -> str:
        return ids.get(id, id)

    def parts(components: tuple[ComponentData, ...]) -> tuple[ComponentData, ...]:
        return EntityData("", components=components).renamed(rename).components

    def camera(fields: object) -> object:
        return parts((ComponentData("", fields),))[0].fields if isinstance(fields, Frozen) else fields

    for key in ("camera", "cameras"):
        if written := document.settings.lookup(key):
            document = document.with_setting(
                key, [*map(camera, written)] if isinstance(written, tuple) else camera(written)
            )
    entities = tuple(entity.renamed(rename) for entity in document.entities)
    return replace(document, entities=entities, systems=parts(document.systems))


def _carried(outline: Outline, id: str, entity: EntityData, parent: str | None) -> EntityData:
    return placed(outline, entity, outline.parents[id], parent)


def _height(entity: EntityData) -> int:
    return 1 + max(map(_height, entity.children), default=0)


def _require_written(outline: Outline, ids: Iterable[str], what: str) -> None:
    for id in ids:
        if id not in outline.written:
            raise ValueError(
                f"{outline.name_of(id)} is part of a prefab, so it cannot be {what} here. "
                "Open the prefab, or unpack the instance."
            )
