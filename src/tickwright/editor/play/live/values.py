"""Reads an entity of the running game, in the shape that it has in a scene file."""

from __future__ import annotations

import enum
import inspect
import json
from contextlib import suppress
from itertools import islice
from types import MappingProxyType
from typing import Any

import numpy as np

from tickwright.editor.inspection import plain_kind
from tickwright.editor.play.live.rows import name_of, title_of
from tickwright.editor.play.live.wire import Origin
from tickwright.fields.kinds import EntityLink, to_data
from tickwright.fields.objects import FieldInfo
from tickwright.game.edits import ENTITY_FIELDS, is_editable
from tickwright.game.runtime import Runtime
from tickwright.logic.bricks import Bricks
from tickwright.logic.rule import Rule
from tickwright.physics.characters.walker import mirrored_fields
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.spawn import SceneFiles
from tickwright.world.catalogue import describe
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of
from tickwright.world.entity import Entity, world_of
from tickwright.world.world import World

MAX_ITEMS = 1000
"""A value with more items than this, or with ten times as many characters, is not shown."""
MAX_CHOICES = 300
MAX_OTHERS = 40
_ENGINE = "tickwright."
_KNOWN = (_ENGINE, "pathlib")
_SCALARS = (bool, int, float, str, type(None))


def origin_of(entity: Entity) -> Origin | None:
    """Return where a scene file has an entity, if it came from one."""
    files = world_of(entity).subsystems.get(SceneFiles)
    if not isinstance(files, SceneFiles):
        return None
    id = next((id for id, each in files.entities.items() if each is entity), None)
    return None if id is None else Origin(_source_of(files, entity), id)


def counterparts(worlds: list[World], origin: Origin) -> list[Entity]:
    """Return the live entities that were made from one of a file's, the newest first."""
    found = []
    for world in reversed(worlds):
        files = world.subsystems.get(SceneFiles)
        entity = files.entities.get(origin.id) if isinstance(files, SceneFiles) else None
        if entity is not None and entity.is_alive and _source_of(files, entity) == origin.file:
            found.append(entity)
    return found


def turned_round(value: Any) -> Any:
    """Return a position, a rotation or a flip as it is when a Walker faces the other way."""
    if isinstance(value, list | tuple):
        return [0 - value[0], *value[1:]]
    return not value if isinstance(value, bool) else 0 - value if isinstance(value, int | float) else value


def _source_of(files: Any, entity: Entity) -> str:
    earlier = [(first, source) for source, first in files.sources.items() if first <= entity.id]
    return normal_path(max(earlier)[1]) if earlier else ""


def _is_computed(cls: type, name: str) -> bool:
    """Tell whether reading an attribute would run the game's code."""
    found = inspect.getattr_static(cls, name, None)
    if not hasattr(type(found), "__get__") or inspect.ismemberdescriptor(found):
        return False
    home = found.fget if isinstance(found, property) else type(found)
    return not str(getattr(home, "__module__", "")).startswith(_ENGINE)


class _Unreadable(Exception):
    """Says what stands in the place of a value."""


class Values:
    """Reading runs none of the game's code, so it changes nothing: no property, and no `__repr__`."""

    def __init__(self, runtime: Runtime) -> None:
        self._folder = runtime.folder
        self._classes: dict[type, tuple[tuple[FieldInfo, ...], str]] = {}
        self._computed: dict[tuple[type, str], bool] = {}
        self._rules: tuple[object, str] = ((), "[]")
        self._origins: dict[tuple[int, int], Origin | None] = {}
        self._linked: dict[int, Entity] = {}
        self._room, self._is_full = 0, False

    def forget_classes(self) -> None:
        self._classes.clear()
        self._computed.clear()
        self._rules = ((), "[]")

    def read(self, entity: Entity, *, is_full: bool) -> dict[str, Any]:
        """Return its values. In full, with all else that the live inspector needs to show and edit them."""
        self._linked, self._is_full = {}, is_full
        values = {field.name: self._field(entity, field) for field in ENTITY_FIELDS}
        values["components"] = [self._component(part, is_full) for part in entity.components]
        if is_full:
            world, line, parent = world_of(entity), [], entity.parent
            while parent is not None:
                line.append(parent.id)
                parent = parent.parent
            has_links = any(EntityLink.__name__ in self._fields(type(part))[1] for part in entity.components)
            named = (each for same in world.names.values() for each in same.values())
            choices = [*islice(named, MAX_CHOICES * has_links), *self._linked.values()]
            values |= {
                "title": name_of(entity),
                "scene": title_of(world),
                "ancestors": line,
                "mirrored": mirrored_fields(entity),
                "origin": self._origin(entity),
                "choices": {each.id: name_of(each) for each in choices},
                "origins": {each.id: self._origin(each) for each in self._linked.values()},
                "rules": self._rules_of(entity.get(Bricks)) if entity.has(Bricks) else None,
            }
        return values

    def _origin(self, entity: Entity) -> Origin | None:
        if (key := (world_of(entity).number, entity.id)) not in self._origins:
            self._origins[key] = origin_of(entity)
        return self._origins[key]

    def _type_name(self, cls: type) -> str:
        plugged = self._folder and self._folder.plugins.name_of(cls)
        own = plugged or f"{cls.__module__}:{cls.__name__}"
        return cls.__name__ if cls.__module__.startswith(_ENGINE) else own

    def _fields(self, cls: type) -> tuple[tuple[FieldInfo, ...], str]:
        """Return a class's fields, and those that can be edited as JSON."""
        if cls not in self._classes:
            fields = describe(cls, runs_code=False).fields
            fields = tuple(f for f in fields if f.name != "rules" or not issubclass(cls, Bricks))
            shown = [[field.name, field.type] for field in fields if is_editable(field.type)]
            self._classes[cls] = fields, json.dumps(shown, default=plain_kind)
        return self._classes[cls]

    def _component(self, part: Component, is_full: bool) -> dict[str, Any]:
        cls = type(part)
        fields, kinds = self._fields(cls)
        values: dict[str, Any] = {}
        others: dict[str, Any] = {}
        for field in fields:
            try:
                value = self._field(part, field)
            except _Unreadable as stand_in:
                others[field.name] = str(stand_in)
            else:
                (values if is_editable(field.type) else others)[field.name] = value
        made: dict[str, Any] = {"type": self._type_name(cls), "values": values}
        if not is_full:
            return made
        if not cls.__module__.startswith(_ENGINE):
            attributes = getattr(part, "__dict__", {}).items()
            public = ((name, each) for name, each in attributes if name[:1] != "_" and name not in values)
            for name, each in islice(public, MAX_OTHERS):
                if isinstance(each, Entity):
                    others |= {name: name_of(each)} if each.is_alive and name != "entity" else {}
                elif not type(each).__module__.startswith(_ENGINE) or isinstance(each, tuple | enum.Enum):
                    others[name] = self._brief(each)
        return made | {"icon": traits_of(cls).icon, "kinds": kinds, "others": others}

    def _field(self, owner: object, field: FieldInfo) -> Any:
        if (key := (type(owner), field.name)) not in self._computed:
            self._computed[key] = _is_computed(*key)
        if self._computed[key]:
            raise _Unreadable("a property")
        try:
            value = object.__getattribute__(owner, field.name)
        except Exception:
            raise _Unreadable("not set") from None
        self._room = MAX_ITEMS
        if isinstance(owner, Entity):
            return to_data(value)
        if isinstance(value, Entity) and value.is_alive and isinstance(owner, Component):
            if world_of(value) is not world_of(owner.entity):
                raise _Unreadable(f"{name_of(value)}, in another scene")
            self._linked[value.id] = value
            return {"entity": str(value.id)} if self._is_full else name_of(value)
        return self._data(value)

    def _brief(self, value: Any) -> Any:
        self._room = 30
        try:
            return self._data(value)
        except _Unreadable as stand_in:
            return str(stand_in)

    def _data(self, value: Any) -> Any:
        self._room -= len(value) // 10 if type(value) is str else 1
        kind = type(value)
        if self._room < 0 or (kind is int and value.bit_length() > 1000):
            raise _Unreadable("too long to show")
        if kind is Entity:
            return name_of(value) if value.is_alive else None
        if (kind is np.ndarray or isinstance(value, np.generic)) and value.size <= MAX_ITEMS:
            return self._data(value.tolist())
        if kind is MappingProxyType:
            return self._data(dict(value))
        if isinstance(value, dict):
            return {k if type(k) is str else str(self._data(k)): self._data(v) for k, v in dict.items(value)}
        if kind in _SCALARS or isinstance(value, enum.Enum) or kind.__module__.startswith(_KNOWN):
            with suppress(TypeError):
                return to_data(value)
        elif kind is list or isinstance(value, tuple):
            return [self._data(each) for each in value]
        raise _Unreadable(kind.__name__)

    def _rules_of(self, bricks: Bricks) -> str:
        if bricks.rules is not self._rules[0]:
            self._rules = bricks.rules, json.dumps([self._rule(rule) for rule in bricks.rules])
        return self._rules[1]

    def _rule(self, rule: Rule) -> Any:
        """`to_data` knows only the short names of bricks, and cannot write all that code may give them."""

        def brick(made: object) -> Any:
            data = {}
            with suppress(TypeError):
                data = to_data(made)
            return data | {"type": self._type_name(type(made))}

        return {
            "name": rule.name,
            "states": list(rule.states),
            "sensors": [brick(each) for each in rule.sensors],
            "controller": brick(rule.controller),
            "actuators": [brick(each) for each in rule.actuators],
        }
