"""From a scene document to text that people can read, and that changes only where the scene did."""

from __future__ import annotations

import json
from typing import Any

from tickwright.files.spelling import fold
from tickwright.scene_files.model import (
    FORMAT_VERSION,
    ComponentData,
    EntityData,
    Override,
    SceneDocument,
)
from tickwright.scene_files.rule_changes import CHANGES, changes_in

_WIDTH = 110
_BLANK = EntityData("")
_SPREAD = ("entities", "children", "components", "systems", "overrides", "rules", CHANGES)
"""Lists that always get a line for each item, so that adding one is one hunk of a diff."""
_encode = json.JSONEncoder(ensure_ascii=False, separators=(", ", ": ")).encode


def dump_scene(document: SceneDocument) -> str:
    """Return a document's text. Values at their defaults are left out, and nothing is reordered."""
    text = _format(scene_to_data(document), "", 0, "spread") + "\n"
    return text.encode(errors="backslashreplace").decode()  # half a surrogate pair stays an escape


def scene_to_data(document: SceneDocument) -> dict[str, Any]:
    """Return a document as JSON data."""
    data = {"version": _version_for(document), **document.settings}
    if document.systems:
        data["systems"] = [_component(system) for system in document.systems]
    return data | {"entities": [_entity(entity) for entity in document.entities]}


def _version_for(document: SceneDocument) -> int:
    """Return the oldest format that can hold a document, so that earlier releases open what they can."""
    holders: list[EntityData | Override] = []
    for entity in document.walk():
        holders += (entity, *entity.overrides) if entity.prefab else ()
    return FORMAT_VERSION if any(changes_in(part) for each in holders for part in each.components) else 1


def _entity(entity: EntityData) -> dict[str, Any]:
    data: dict[str, Any] = {"id": entity.id}
    for key in ("name", "prefab", "position", "rotation", "scale", "skipped_ticks", "time_scale"):
        if getattr(entity, key) != getattr(_BLANK, key):
            data[key] = _whole(getattr(entity, key))
    lists = {
        "components": [_component(part) for part in entity.components],
        "overrides": [_override(override) for override in entity.overrides],
        "children": [_entity(child) for child in entity.children],
    }
    return data | entity.extra | {key: items for key, items in lists.items() if items}


def _override(override: Override) -> dict[str, Any]:
    data: dict[str, Any] = {"target": override.target}
    for key in ("name", "position", "rotation", "scale"):
        if getattr(override, key) is not None:
            data[key] = _whole(getattr(override, key))
    if override.components:
        data["components"] = [_component(part) for part in override.components]
    return data | override.extra


def _component(part: ComponentData) -> dict[str, Any]:
    if any(fold(name) in ("type", "fields") for name in part.fields):
        return {"type": part.type, "fields": part.fields}
    return {"type": part.type, **part.fields}


def _whole(value: Any) -> Any:
    """Write 16.0 as 16."""
    if isinstance(value, tuple | list):
        return [_whole(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def _format(value: Any, indent: str, used: int, style: str = "") -> str:
    """Return a value on one line if it fits, and otherwise with a line for each of its items."""
    if not value or not isinstance(value, dict | list | tuple):
        return _encode(value)
    inner = indent + "  "
    if style != "spread" and not (isinstance(value, dict) and any(value.get(key) for key in _SPREAD)):
        line = _encode(value)
        if len(indent) + used + len(line) < _WIDTH:
            return line
    if not isinstance(value, dict):
        return "[\n" + ",\n".join(inner + _format(item, inner, 0) for item in value) + f"\n{indent}]"
    lines = [
        f"{inner}{_encode(key)}: {_format(item, inner, len(key) + 4, 'spread' if key in _SPREAD else '')}"
        for key, item in value.items()
    ]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
