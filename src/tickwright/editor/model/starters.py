"""What new entities and components begin as, and what a dropped file becomes."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import Any

from tickwright.editor.model.cast import Role, Setup
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.project import Project
from tickwright.fields.compound import AnyOf, ListOf, MappingOf, TupleOf
from tickwright.fields.frozen import freeze
from tickwright.fields.kinds import Choice, Colour, FilePath, Flag, Kind, Number, Text, Vector
from tickwright.graphics.effect_fields import EffectKind, MaterialKind
from tickwright.scene_files.model import ComponentData, EntityData, new_id
from tickwright.scene_files.problem import Problem
from tickwright.scene_files.types import engine_types
from tickwright.world.catalogue import TypeInfo

_BOX = {"width": 32, "height": 32}
PRESETS: dict[str, tuple[tuple[str, dict[str, Any]], ...]] = {
    "Empty": (),
    "Sprite": (("Sprite", {"size": (32, 32), "color": "#ffc857"}),),
    "Text": (("Text", {"text": "Text", "size": 24}),),
    "Light": (("Light", {}),),
    "Particles": (("ParticleEmitter", {"rate": 30}),),
    "Wall": (("Sprite", {"size": (128, 32), "color": "#626a80"}), ("BoxCollider", _BOX | {"width": 128})),
    "Crate": (("Sprite", {"size": (32, 32), "color": "#c98a4b"}), ("BoxCollider", _BOX), ("RigidBody", {})),
    "Trigger": (("BoxCollider", _BOX | {"trigger": True}),),
    "Panel": (("Panel", {}),),
    "Label": (("Label", {"text": "Label"}),),
    "Button": (("Button", {"text": "Button"}),),
}
_BLANKS: dict[type, Any] = {
    Number: 0,
    Flag: False,
    Text: "",
    FilePath: "",
    Colour: "#ffffff",
    ListOf: (),
    MappingOf: {},
    MaterialKind: "",
    EffectKind: {"type": "Bloom"},
}


def is_widget(name: str) -> bool:
    """Tell whether a component belongs to the widgets, whose entities are placed by layout."""
    return name in engine_types() and engine_types()[name].group == "Widgets"


def blank(kind: Kind) -> Any:
    """Return a plain value of a kind."""
    match kind:
        case AnyOf(options):
            return blank(options[0])
        case TupleOf(items):
            return tuple(map(blank, items))
        case Vector(is_rect):
            return (0, 0, 32, 32) if is_rect else (0, 0)
        case Choice([first, *_]):
            return first
    return freeze(_BLANKS.get(type(kind)))


def new_component(info: TypeInfo, size: tuple[float, float] = (32, 32)) -> ComponentData:
    """Return a component with its required fields filled in. Colliders fit `size`."""
    width, height = (max(round(abs(side)), 1) for side in size)
    fitted = {
        "width": width,
        "height": height,
        "radius": max(min(width, height) // 2, 1),
        "points": ((0, -height / 2), (width / 2, height / 2), (-width / 2, height / 2)),
    }
    known = fitted if info.group == "Colliders" else {}
    fields = {field.name: known.get(field.name, blank(field.type)) for field in info.fields if field.required}
    first = next(
        (parts[0][1] for parts in PRESETS.values() if len(parts) == 1 and parts[0][0] == info.name), {}
    )
    return ComponentData(info.name, freeze(fields if known else first | fields))


def new_entity(preset: str, name: str) -> EntityData:
    parts = tuple(ComponentData(kind, freeze(fields)) for kind, fields in PRESETS[preset])
    return EntityData(new_id(), name, components=parts)


def cast_entity(role: Role, name: str, project: Project) -> EntityData:
    """Return a preset that has rules, fitted to a project."""
    parts = (ComponentData(part["type"], freeze(part).without("type")) for part in role.parts(Setup(project)))
    return EntityData(new_id(), name, components=tuple(parts))


def components_for(path: str, kind: str, classes: list[TypeInfo]) -> tuple[ComponentData, ...]:
    """Return the components that show or run a file. `classes` are those that a script defines."""
    holders = [
        (at, info.name, field.name)
        for info in engine_types().values()
        for at, field in enumerate(info.fields)
        for option in (field.type.options if isinstance(field.type, AnyOf) else (field.type,))
        if isinstance(option, FilePath) and option.asset == kind and not is_widget(info.name)
    ]
    if holders:
        _, name, key = min(holders)  # the component for which such a file comes first
        return (ComponentData(name, freeze({key: path})),)
    if kind == "script" and classes:
        return (new_component(classes[0]),)
    if kind == "script":
        raise ValueError(f"{path} has no tw.Script or tw.Component that could be read. See Problems.")
    raise ValueError(f"{path} cannot be placed in a scene.")


def entity_for(outline: Outline, path: str, kind: str, classes: list[TypeInfo]) -> EntityData:
    """Return the entity that a file becomes when it is dropped into a scene."""
    if kind in ("prefab", "scene"):
        instance = EntityData(new_id(), prefab=path)
        problems: list[Problem] = []
        outline.expand(instance, problems.append)
        if problems:
            reason = problems[0].mistake.detail.removeprefix(": its prefab cannot be used")
            raise ValueError(f"{path} cannot be placed{reason}")
        return instance
    parts = components_for(path, kind, classes)
    if kind == "font":
        parts = (parts[0].with_field("text", "Text"),)
    return EntityData(new_id(), PurePosixPath(path).stem, components=parts)
