"""The simulated state of a game, as named values and as one digest."""

from __future__ import annotations

import dataclasses
import enum
import hashlib
from collections import deque
from collections.abc import Iterator, Mapping, Set
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.game.scene import Scene
from tickwright.scripts.participant import GIVEN_NAMES
from tickwright.scripts.script import Script
from tickwright.world.column import gather, indices_of
from tickwright.world.component import Component, ObjectComponent
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.game.game import Game

_DEEPEST = 8


def state_hash(game: Game) -> str:
    """Digest step counts, transforms, component fields, scripts' fields and what subsystems simulate.

    Frame counts, cameras, pictures and sounds are left out, so that the frame rate does not show.
    """
    digest = hashlib.blake2b(str(game.time.step_count).encode(), digest_size=16)
    for scene in game.scenes:
        for name, value in scene_state(scene):
            digest.update(f"{name}={describe(value)};".encode(errors="backslashreplace"))
    return digest.hexdigest()


def scene_state(scene: Scene) -> Iterator[tuple[str, object]]:
    world = scene._world
    rows = world.rows_with()
    yield "scene", (scene.name, scene.is_suspended)
    yield "id", gather(world.ids.array, rows)
    yield "position", gather(world.positions.array, rows)
    yield "rotation", gather(world.rotations.array, rows)
    yield "scale", gather(world.scales.array, rows)
    classes = dict.fromkeys(cls for kind in world.kinds.all for cls in kind.types if cls._stored_fields)
    for cls in sorted(classes, key=lambda cls: cls.__qualname__):
        if len(having := indices_of(world.rows_with(cls))):
            for name, stored in cls._stored_fields.items():
                yield f"{cls.__name__}.{name}", gather(stored.column(world).array, having)
    for _row, entity in sorted(world.handles.items()):
        if entity.name or entity.parent is not None:
            yield f"#{entity.id}", (entity.name, entity.parent)
        for part in entity._parts:
            if isinstance(part, ObjectComponent):
                for name, value in component_state(part):
                    yield f"#{entity.id}.{type(part).__name__}.{name}", value
    for subsystem in sorted(world.subsystems.values(), key=lambda subsystem: type(subsystem).__name__):
        yield from subsystem._simulated_state()


def component_state(part: Component) -> Iterator[tuple[str, object]]:
    """Yield a script's public attributes, or what an engine component says that it simulates."""
    if not isinstance(part, Script):
        yield from part._simulated_state()
        yield from part._computed_state().items()
        return
    yield "enabled", part.enabled
    for name in sorted({*part._declared_fields, *vars(part)}):
        if not name.startswith("_") and name not in GIVEN_NAMES:
            yield name, getattr(part, name, None)


def describe(value: Any, depth: int = 0) -> str:
    """Return text that is the same for equal data in any process. Other objects count by their class."""
    if isinstance(value, enum.Enum):
        return f"{type(value).__name__}.{value.name}"
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, bool | int | float | complex | str | bytes):
        return repr(value)
    if isinstance(value, Entity):
        return f"#{value.id}"
    if isinstance(value, np.ndarray) and not value.dtype.hasobject:
        return f"{value.shape}{hashlib.blake2b(value.tobytes(), digest_size=16).hexdigest()}"
    if depth < _DEEPEST:
        if dataclasses.is_dataclass(value) and not isinstance(value, type | Component):
            value = [getattr(value, field.name, None) for field in dataclasses.fields(value)]
        if isinstance(value, Mapping):
            value = value.items()
        if isinstance(value, Set):
            return "{" + ",".join(sorted(describe(item, depth + 1) for item in value)) + "}"
        if isinstance(value, list | tuple | deque | np.ndarray):
            return "[" + ",".join(describe(item, depth + 1) for item in value) + "]"
    return f"<{type(value).__name__}>"
