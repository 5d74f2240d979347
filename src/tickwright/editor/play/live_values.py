"""Reads an entity of the running game for the inspector, in the shape that it has in a scene file."""

from __future__ import annotations

import reprlib
from collections.abc import Sized
from typing import Any

import msgspec
import numpy as np

from tickwright.fields.kinds import to_data
from tickwright.game.runtime import Runtime
from tickwright.logic.bricks import Bricks
from tickwright.scene_files.spawn import SceneFiles
from tickwright.world.catalogue import describe
from tickwright.world.component import Component
from tickwright.world.entity import Entity, world_of

MAX_ITEMS = 200
"""A longer list or text is shown cut short."""


class LiveValues:
    """Reading changes nothing in the game, and a field that cannot be read is left out."""

    def __init__(self, runtime: Runtime) -> None:
        self._game, self._folder = runtime.game, runtime.folder
        self._fields: dict[type, list[str]] = {}
        self._step = 0

    def forget_classes(self) -> None:
        self._fields.clear()

    def read(self, id: str | None) -> tuple[dict[str, Any] | None, list[Any]]:
        """Return an entity's values, and which of its bricks have been on since the last call."""
        step = self._game.time.step_count
        ticks, self._step = max(step - self._step, 1), step
        entity = self._find(id) if id else None
        if entity is None:
            return None, []
        values = {
            "position": list(entity.position),
            "rotation": entity.rotation,
            "scale": _data(entity.scale),
            "components": [self._component(part) for part in entity.components],
        }
        rules = entity.get(Bricks).activity(ticks) if entity.has(Bricks) else ()
        return values, [list(rule) for rule in rules]

    def _find(self, id: str) -> Entity | None:
        for scene in self._game.scenes:
            files = world_of(scene).subsystems.get(SceneFiles)
            if isinstance(files, SceneFiles) and id in files.entities and files.entities[id].is_alive:
                return files.entities[id]
        return None

    def _component(self, part: Component) -> dict[str, Any]:
        cls = type(part)
        is_built_in = cls.__module__.startswith("tickwright.")
        values: dict[str, Any] = {}
        if cls not in self._fields:
            self._fields[cls] = _field_names(cls)
        for name in self._fields[cls]:
            try:
                values[name] = _data(getattr(part, name))
            except Exception:
                continue
        plugged = self._folder and self._folder.plugins.name_of(cls)
        return values | {
            "type": cls.__name__ if is_built_in else plugged or f"{cls.__module__}:{cls.__qualname__}"
        }


def _field_names(cls: type[Component]) -> list[str]:
    if issubclass(cls, Bricks):
        return ["state", "properties"]
    try:
        return [field.name for field in describe(cls).fields]
    except Exception:
        return list(cls._declared_fields)


def _data(value: Any) -> Any:
    if isinstance(value, Entity):
        return value.name or f"#{value.id}" if value.is_alive else None
    if isinstance(value, Sized) and len(value) > MAX_ITEMS:
        return reprlib.repr(value)
    plain = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return msgspec.msgpack.decode(msgspec.msgpack.encode(to_data(plain)))
