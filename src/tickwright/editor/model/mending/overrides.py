"""Giving up an instance's overrides, or making them its prefab's own."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from tickwright.editor.model import edits, parts
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.rule_list import BRICKS, RuleList
from tickwright.files.spelling import fold
from tickwright.scene_files.model import ComponentData, EntityData, Override, SceneDocument, reference_in
from tickwright.scene_files.rule_changes import CHANGES, listed


def reverted(outline: Outline, id: str) -> SceneDocument:
    """Drop the overrides of an instance, or of one entity in it. Its name, place and own children stay."""
    if id not in outline.entities or not outline.written[id.partition("/")[0]].prefab:
        return outline.document
    if id not in outline.written:
        nothing = dict.fromkeys(("name", "position", "rotation", "scale")) | {"components": ()}
        return edits.change(outline, {id: nothing})
    return edits.change(outline, {id: {"components": (), "overrides": ()}})


def applied(outline: Outline, instance: EntityData, prefab: SceneDocument) -> SceneDocument:
    """Return the prefab with an instance's overrides. Raises `ValueError`."""
    made, root = prefab, prefab.entities[0].id
    for override in (None, *instance.overrides):
        target = override.target if override else root
        id = instance.id if target == root else f"{instance.id}/{target}"
        if id not in outline.entities or target not in Outline(made, outline.read).entities:
            continue
        if override is not None:
            given = {key: getattr(override, key) for key in ("name", "position", "rotation", "scale")}
            values = {key: value for key, value in given.items() if value is not None}
            made = edits.change(Outline(made, outline.read), {target: values})
        own = (override or instance).components
        for slot, part in zip(parts.slots(own), own, strict=True):
            inside, whole = Outline(made, outline.read), slot.fields_in(parts.shown(outline, id))
            fields = {
                key: _inward(whole.lookup(key), instance.id, root)
                for key, value in part.fields.items()
                if not _leads_out(value, instance.id) and fold(key) != fold(CHANGES)
            }
            if slot.among(parts.shown(inside, target)) is None:
                made = parts.add(inside, [target], ComponentData(part.type, fields))  # type: ignore[arg-type]
                continue
            made = parts.set_fields(inside, [target], slot, {k: v for k, v in fields.items() if k != "rules"})
            if fold(slot.type) == fold(BRICKS.type) and (part.fields.lookup(CHANGES) or "rules" in fields):
                rules = listed(whole.lookup("rules"))
                made = RuleList(Outline(made, outline.read), target).changed(lambda _: rules, prefab)  # noqa: B023
    return made


def after_applying(instance: EntityData, outline: Outline) -> SceneDocument:
    """Return the scene with only the overrides that no prefab can hold.

    Those are links to entities outside it, and changes to entities and rules that the prefab has lost.
    """
    root = outline.read(instance.prefab).entities[0].id

    def is_lost(override: Override) -> bool:
        return override.target != root and f"{instance.id}/{override.target}" not in outline.entities

    def left(own: parts.Parts, target: str) -> parts.Parts:
        kept = [
            replace(part, fields={k: v for k, v in part.fields.items() if _leads_out(v, instance.id)})  # type: ignore[arg-type]
            for part in own
        ]
        id = instance.id if target == root else f"{instance.id}/{target}"
        if unused := tuple(each.change for each in RuleList(outline, id).unused):
            kept = [p.with_field(CHANGES, unused) if fold(p.type) == fold(BRICKS.type) else p for p in kept]
        needed = {fold(part.type) for part in kept if part.fields}  # an empty one keeps its twins' places
        return tuple(part for part in kept if fold(part.type) in needed)

    bare: dict[str, Any] = dict.fromkeys(("name", "position", "rotation", "scale"))
    overrides = [
        each if is_lost(each) else replace(each, **bare, components=left(each.components, each.target))
        for each in instance.overrides
        if is_lost(each) or left(each.components, each.target)
    ]
    values = {"components": left(instance.components, root), "overrides": tuple(overrides)}
    return edits.change(outline, {instance.id: values})


def _leads_out(value: Any, instance: str) -> bool:
    return (id := reference_in(value)) is not None and id.partition("/")[0] != instance


def _inward(value: Any, instance: str, root: str) -> Any:
    id = reference_in(value)
    return value if id is None else {"entity": root if id == instance else id.partition("/")[2]}
