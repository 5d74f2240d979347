"""The JSON Schema of scene files and prefabs, for completion in text editors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tickwright.fields.frozen import thaw
from tickwright.logic.catalogue import FieldInfo
from tickwright.logic.values import NUMBER, TEXT, VECTOR
from tickwright.scene_files.model import FORMAT_VERSION
from tickwright.scene_files.rule_changes import CHANGES
from tickwright.scene_files.types import (
    CAMERA_FIELDS,
    ROLES,
    SCENE_FIELDS,
    Role,
    engine_types,
    types_among,
)

_OWN_TYPE = {"type": "string", "pattern": "^[^:]+:[^:]+$"}


def scene_schema(plugged: Mapping[str, type] | None = None) -> dict[str, Any]:
    """Return the schema of the form in which scenes are saved. The reader itself accepts more.

    `plugged` has the classes of the game's plug-ins.
    """
    placed = {
        "name": TEXT.schema,
        "position": VECTOR.schema,
        "rotation": NUMBER.schema,
        "scale": {"anyOf": [VECTOR.schema, NUMBER.schema]},
        "components": _list_of("component"),
    }
    entity = {
        "id": TEXT.schema,
        **placed,
        "skipped_ticks": {"type": "integer", "minimum": 0},
        "prefab": TEXT.schema,
        "overrides": _list_of("override"),
        "children": _list_of("entity"),
    }
    rule = {
        "name": TEXT.schema,
        "states": {"type": "array", "items": TEXT.schema},
        "sensors": _list_of("sensor"),
        "controller": {"$ref": "#/$defs/controller"},
        "actuators": _list_of("actuator"),
    }
    scene = {
        "version": {"type": "integer", "minimum": 1, "maximum": FORMAT_VERSION},
        **_properties(SCENE_FIELDS),
        "camera": _object(_properties(CAMERA_FIELDS)),
        "systems": _list_of("system"),
        "entities": _list_of("entity"),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Tickwright scene",
        **_object(scene),
        "$defs": {
            "entity": _object(entity),
            "override": _object({"target": TEXT.schema, **placed}) | {"required": ["target"]},
            "rule": _object(rule),
            "rule_change": _change(
                "rule",
                _object({key: {} for key in ("name", "states", "controller")}),
                sensors=_list_of("sensor_change"),
                actuators=_list_of("actuator_change"),
            ),
            "sensor_change": _change("sensor", {"type": "object"}),
            "actuator_change": _change("actuator", {"type": "object"}),
            **{role: _one_of(role, plugged or {}) for role in ROLES},
        },
    }


def _list_of(name: str) -> dict[str, Any]:
    return {"type": "array", "items": {"$ref": f"#/$defs/{name}"}}


def _change(item: str, values: dict[str, Any], **lists: Any) -> dict[str, Any]:
    forms = [
        {"change": TEXT.schema, "set": values, **lists},
        {"add": {"$ref": f"#/$defs/{item}"}},
        {"remove": TEXT.schema},
        {"order": {"type": "array", "items": TEXT.schema}},
    ]
    return {"anyOf": [_object(form) | {"required": list(form)[:1]} for form in forms]}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    notes: dict[str, Any] = {"^([$#]|//|_*comments?$)": {}}
    return {
        "type": "object",
        "properties": properties,
        "patternProperties": notes,
        "additionalProperties": False,
    }


def _properties(fields: Iterable[FieldInfo]) -> dict[str, Any]:
    return {f.name: f.type.schema | ({} if f.required else {"default": thaw(f.default)}) for f in fields}


def _one_of(role: Role, plugged: Mapping[str, type]) -> dict[str, Any]:
    names: list[dict[str, Any]] = [_OWN_TYPE]
    cases = []
    for info in (engine_types(role) | types_among(plugged, role)).values():
        names.append({"const": info.name, "description": info.summary})
        fields = _object({"type": {}, **_properties(info.fields)})
        if info.name == "Bricks":
            fields["properties"][CHANGES] = _list_of("rule_change")
        if role != "component":  # an instance gives only the fields of a component that it changes
            fields["required"] = [field.name for field in info.fields if field.required]
        cases.append({"if": {"properties": {"type": {"const": info.name}}}, "then": fields})
    schema = {"type": "object", "properties": {"type": {"anyOf": names}}, "required": ["type"]}
    return schema | ({"allOf": cases} if cases else {})
