"""The base of the physics components. Chipmunk aborts on bad numbers, so their attributes are checked."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, overload

from tickwright.core.sealed import Sealed
from tickwright.fields.checks import to_length, to_number
from tickwright.physics.space import physics_of
from tickwright.physics.world import PhysicsWorld
from tickwright.state.declaration import Attributes, DeclaredState
from tickwright.world.component import ObjectComponent, entity_of
from tickwright.world.entity import Entity, live_row, world_of

_Read = TypeVar("_Read")
_Written = TypeVar("_Written")

MIN_SIZE = 0.01


def to_size(value: float, name: str) -> float:
    return to_number(value, name, MIN_SIZE)


def to_limit(value: float | None, name: str) -> float | None:
    """Check an amount for which `None` means no limit."""
    return None if value is None or value == math.inf else to_length(value, name)


class PhysicsComponent(ObjectComponent, Sealed):
    """A component that tells its scene's physics whenever it comes, goes or changes."""

    declared_state: ClassVar[DeclaredState] = (Attributes(private=None),)

    def _on_attached(self, entity: Entity) -> None:
        self._announce(physics_of(world_of(entity)), entity)

    def _on_detached(self, entity: Entity) -> None:
        self._announce(physics_of(world_of(entity)), entity)

    def _announce(self, physics: PhysicsWorld, entity: Entity) -> None:
        physics.changed[entity.id] = entity

    def _changes(self, entity: Entity, name: str, value: object) -> None:
        """Hear that a setting is about to get another value."""
        self._announce(physics_of(world_of(entity)), entity)

    def _check(self, name: str, value: object) -> None:
        """Raise if a setting, good in itself, cannot be used here."""


class Setting(Generic[_Read, _Written]):
    """An attribute that is checked as it is set. It has no `__get__` at run time, so reads are plain."""

    def __init__(self, check: Callable[[_Written, str], _Read]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    if TYPE_CHECKING:

        @overload
        def __get__(self, component: None, owner: type) -> Self: ...
        @overload
        def __get__(self, component: PhysicsComponent, owner: type) -> _Read: ...
        def __get__(self, component: Any, owner: type) -> Any: ...

    def __set__(self, component: PhysicsComponent, value: _Written) -> None:
        checked = self._check(value, f"{type(component).__name__}.{self._name}")
        values, entity = vars(component), entity_of(component)
        if entity is not None:
            live_row(entity)
        component._check(self._name, checked)
        if entity is not None and values[self._name] != checked:
            world_of(entity).revision += 1
            component._changes(entity, self._name, checked)
        values[self._name] = checked
