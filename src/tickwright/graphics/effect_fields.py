"""Materials and camera effects as files hold them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tickwright.fields.annotations import KINDS
from tickwright.fields.frozen import thaw
from tickwright.fields.kinds import PATH, Choice, Kind, Schema, to_data
from tickwright.fields.objects import match_keys, object_schema, read_fields
from tickwright.fields.where import Where
from tickwright.files.spelling import is_comment_key
from tickwright.graphics.camera_effects import BUILT_IN, Effect
from tickwright.graphics.material import Material
from tickwright.world.catalogue import describe

EFFECT_NAMES = Choice(tuple(BUILT_IN))


@dataclass(frozen=True)
class MaterialKind(Kind):
    """A shader's path, or an object with that as "shader" and a key for each uniform. "" is no material."""

    allowed = 'a shader\'s path, or an object such as {"shader": "shaders/outline.wgsl", "width": 2}'

    def _convert(self, value: Any, where: Where) -> Material | None:
        data = value if isinstance(value, Mapping) else {"shader": value}
        found, others = match_keys(data, ("shader",), where)
        if not (path := PATH.read(data[found["shader"]], where)):
            return None
        material = Material(path)
        for name in others:
            if not is_comment_key(name) and data[name] not in (None, ""):
                try:
                    setattr(material, name, thaw(data[name]))
                except (AttributeError, TypeError, ValueError) as error:
                    raise where.error(f" has a bad {name[:60]!r}: {error}", name) from None
        return material

    def _schema(self) -> Schema:
        written = {"type": "object", "properties": {"shader": PATH.schema}, "required": ["shader"]}
        return {"anyOf": [PATH.schema, written]}


@dataclass(frozen=True)
class EffectKind(Kind):
    """A material, or a built-in effect as its name or as an object with that as "type"."""

    allowed = 'an effect such as {"type": "Bloom", "strength": 2}, or a material with a "shader"'

    def _convert(self, value: Any, where: Where) -> Effect | Material | None:
        if is_material(value):
            return MATERIAL._convert(value, where)
        data = value if isinstance(value, Mapping) else {"type": value}
        found, others = match_keys(data, ("type",), where)
        name = EFFECT_NAMES.read(data[found["type"]], where.at(found["type"]))
        info = describe(BUILT_IN[name])
        values = read_fields(info.fields, {key: data[key] for key in others}, where)
        try:
            made: Effect = info.create(values)
        except ValueError as error:
            raise where.error(f": {error}") from None
        return made

    def _schema(self) -> Schema:
        built_in = [
            object_schema(
                {"type": {"const": name}} | {field.name: field.type.schema for field in describe(cls).fields},
                "type",
            )
            for name, cls in BUILT_IN.items()
        ]
        return {"anyOf": [*built_in, MATERIAL.schema]}


def is_material(data: Any) -> bool:
    """Tell whether one of a file's effects is written as a material."""
    if isinstance(data, Mapping):
        return any(str(key).lower() == "shader" for key in data)
    return isinstance(data, str) and "." in data


MATERIAL, EFFECT = MaterialKind(), EffectKind()
KINDS.update({Material: MATERIAL, Effect: EFFECT})


@to_data.register
def _material_as_data(material: Material) -> Any:
    return {"shader": material.shader, **to_data(material.uniforms)}


@to_data.register
def _effect_as_data(effect: Effect) -> Any:
    return {"type": type(effect).__name__, **to_data(vars(effect))}
