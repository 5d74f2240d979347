"""The JSON Schema of scene files and prefabs, for completion in text editors."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tickwright.fields.frozen import thaw
from tickwright.fields.kinds import TEXT, Schema
from tickwright.fields.objects import FieldInfo, object_schema, schema_ref
from tickwright.logic.bricks import Bricks
from tickwright.scene_files.cameras import ADDED_CAMERA_FIELDS, CAMERA_FIELDS
from tickwright.scene_files.model import FORMAT_VERSION
from tickwright.scene_files.reader import ENTITY_KINDS, OVERRIDE_KEYS
from tickwright.scene_files.rule_changes import CHANGES
from tickwright.scene_files.types import (
    ROLES,
    SCENE_FIELDS,
    Role,
    engine_types,
    types_among,
)

_OWN_TYPE = {"type": "string", "pattern": "^[^:]+:[^:]+$"}


def scene_schema(plugged: Mapping[str, type] | None = None) -> Schema:
    """Return the schema of the form in which scenes are saved. The reader itself accepts more.

    `plugged` has the classes of the game's plug-ins.
    """
    entity = {key: kind.schema for key, kind in {"id": TEXT, **ENTITY_KINDS}.items()} | {
        "components": _list_of("component"),
        "overrides": _list_of("override"),
        "children": _list_of("entity"),
    }
    rule = {
        "name": TEXT.schema,
        "states": {"type": "array", "items": TEXT.schema},
        "sensors": _list_of("sensor"),
        "controller": schema_ref("controller"),
        "actuators": _list_of("actuator"),
    }
    scene = {
        "version": {"type": "integer", "minimum": 1, "maximum": FORMAT_VERSION},
        **_properties(SCENE_FIELDS),
        "camera": object_schema(_properties(CAMERA_FIELDS)),
        "cameras": {"type": "array", "items": object_schema(_properties(ADDED_CAMERA_FIELDS))},
        "systems": _list_of("system"),
        "entities": _list_of("entity"),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Tickwright scene",
        **object_schema(scene),
        "$defs": {
            "entity": object_schema(entity),
            "override": object_schema({key: entity.get(key, TEXT.schema) for key in OVERRIDE_KEYS}, "target"),
            "rule": object_schema(rule),
            "rule_change": _change(
                "rule",
                object_schema({key: {} for key in ("name", "states", "controller")}),
                sensors=_list_of("sensor_change"),
                actuators=_list_of("actuator_change"),
            ),
            "sensor_change": _change("sensor", {"type": "object"}),
            "actuator_change": _change("actuator", {"type": "object"}),
            **{role: _one_of(role, plugged or {}) for role in ROLES},
        },
    }


def _list_of(name: str) -> Schema:
    return {"type": "array", "items": schema_ref(name)}


def _change(item: str, values: Schema, **lists: Any) -> Schema:
    forms = [
        {"change": TEXT.schema, "set": values, **lists},
        {"add": schema_ref(item)},
        {"remove": TEXT.schema},
        {"order": {"type": "array", "items": TEXT.schema}},
    ]
    return {"anyOf": [object_schema(form, next(iter(form))) for form in forms]}


def _properties(fields: Iterable[FieldInfo]) -> Schema:
    return {f.name: f.type.schema | ({} if f.required else {"default": thaw(f.default)}) for f in fields}


def _one_of(role: Role, plugged: Mapping[str, type]) -> Schema:
    names: list[Schema] = [_OWN_TYPE]
    cases = []
    for info in (engine_types(role) | types_among(plugged, role)).values():
        names.append({"const": info.name, "description": info.summary})
        fields = object_schema({"type": {}, **_properties(info.fields)})
        if info.cls is Bricks:
            fields["properties"][CHANGES] = _list_of("rule_change")
        if role != "component":  # an instance gives only the fields of a component that it changes
            fields["required"] = [field.name for field in info.fields if field.required]
        cases.append({"if": {"properties": {"type": {"const": info.name}}}, "then": fields})
    schema = {"type": "object", "properties": {"type": {"anyOf": names}}, "required": ["type"]}
    return schema | ({"allOf": cases} if cases else {})
