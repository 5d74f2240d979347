"""The columns of agents. All classes of agent share them, so that one step moves them all."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import to_flag, to_length, to_vector
from tickwright.fields.declared import DeclaredField
from tickwright.navigation.points import Place
from tickwright.world.column import Rows
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.stored_field import StoredField
from tickwright.world.world import World

NO_TARGET, A_POINT = 0, -1
"""What `target_id` holds when it is not an entity's id."""
UNKNOWN, SEEN, HIDDEN = range(3)
"""What `sight` holds."""

SETTINGS: dict[str, Callable[[Any, str], Any]] = {
    "radius": to_length,
    "speed": to_length,
    "stop_distance": to_length,
    "flee": to_flag,
    "rotate": to_flag,
    "flip": to_flag,
    "drag": to_length,
}
"""The checks of the fields that games set."""
WORKINGS: dict[str, Any] = {
    "velocity": Vec2(0.0, 0.0),
    "knockback": Vec2(0.0, 0.0),
    "target_id": NO_TARGET,
    "target_point": Vec2(0.0, 0.0),
    "sight": UNKNOWN,
    "lease": 0,
    "company": 0.0,
}
"""The first values of the fields that the crowd sets. A target ends when its `lease` counts down to 0, and
`company` is how many more seconds an agent will count as one of a group."""
_KINDS = {
    **{name: "bool" if check is to_flag else "float" for name, check in SETTINGS.items()},
    **{name: type(value).__name__ for name, value in WORKINGS.items()},
}


class SharedField(StoredField):
    """One of the fields above, with the default that one class gives it."""

    def __init__(self, name: str, default: object) -> None:
        super().__init__(type("Agent", (), {}), DeclaredField(name, _KINDS[name], default))
        self.key = self.label
        if name in SETTINGS:
            self.checked = lambda value: SETTINGS[name](value, self.label)
            self.default = self.checked(default)


_FIELDS = {name: SharedField(name, WORKINGS.get(name, 0)) for name in _KINDS}


def column(world: World, name: str) -> NDArray[Any]:
    """Return a field for all rows of the world. Spawning may replace the array."""
    return _FIELDS[name].column(world).array


def to_target(target: Place | None, world: World | None, name: str) -> Entity | Vec2 | None:
    if not isinstance(target, Entity):
        try:
            return None if target is None else to_vector(target, name)
        except TypeError:
            raise TypeError(f"{name} must be an entity, a point or None, not {target!r:.60}.") from None
    live_row(target)
    if world not in (None, world_of(target)):
        raise ValueError(f"{name} cannot be {target}, which is in another scene.")
    return target


def aim(world: World, rows: Rows | int, target: Entity | Vec2 | None) -> None:
    """Give some agents a target of their own, or none."""
    number = NO_TARGET if target is None else target.id if isinstance(target, Entity) else A_POINT
    point = target if isinstance(target, Vec2) else (0.0, 0.0)
    numbers, points = column(world, "target_id"), column(world, "target_point")
    if np.any(numbers[rows] != number) or np.any(points[rows] != point):
        numbers[rows], points[rows], column(world, "sight")[rows] = number, point, UNKNOWN
    column(world, "lease")[rows] = 0
