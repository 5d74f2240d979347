"""Changing the words in a scene's values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tickwright.fields.frozen import Frozen
from tickwright.files.spelling import fold, is_comment_key
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.rule_changes import listed, tagged, untagged

Reword = Callable[[str, tuple[str, ...]], str]
"""Takes a text and what leads to it: a component's type, then keys, with a brick's type before its own."""


def reworded(document: SceneDocument, reword: Reword, *, is_prefab: bool = False) -> SceneDocument:
    """Return a document with its texts changed, or itself if none is. A prefab's rules keep their keys."""

    def fields(part: ComponentData) -> ComponentData:
        return replace(part, fields=_value(part.fields, (fold(part.type),), reword))

    def component(part: ComponentData) -> ComponentData:
        new = replace(fields(part), type=reword(part.type, ("type",)))
        rules = part.fields.lookup("rules")
        if is_prefab and fold(part.type) == "bricks" and new.fields.lookup("rules") != rules:
            known = tagged(listed(rules))
            kept = untagged(fields(part.with_field("rules", known)).fields.lookup("rules"), known)
            if kept != untagged(tagged(listed(new.fields.lookup("rules")))):
                return new.with_field("rules", kept)
        return new

    def entity(old: EntityData) -> EntityData:
        return replace(
            old,
            prefab=old.prefab and reword(old.prefab, ("prefab",)),
            components=tuple(map(component, old.components)),
            overrides=tuple(
                replace(o, components=tuple(map(component, o.components))) for o in old.overrides
            ),
            children=tuple(map(entity, old.children)),
        )

    new = replace(
        document,
        entities=tuple(map(entity, document.entities)),
        settings=_value(document.settings, ("",), reword),
        systems=tuple(map(component, document.systems)),
    )
    return document if new == document else new


def words_in(document: SceneDocument, key: str = "") -> set[str]:
    """Return a document's texts, or only those under one key."""
    found: set[str] = set()

    def note(text: str, keys: tuple[str, ...]) -> str:
        if key in ("", keys[-1]):
            found.add(text)
        return text

    reworded(document, note)
    return found


def _value(value: Any, keys: tuple[str, ...], reword: Reword) -> Any:
    if isinstance(value, str):
        return reword(value, keys)
    if isinstance(value, tuple):
        return tuple(_value(item, keys, reword) for item in value)
    if not isinstance(value, Frozen):
        return value
    if isinstance(kind := value.lookup("type"), str):
        keys = (*keys, fold(kind))
    return Frozen(
        {k: v if is_comment_key(k) else _value(v, (*keys, fold(k)), reword) for k, v in value.items()}
    )
