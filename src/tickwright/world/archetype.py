"""The combinations of component types that occur in a world."""

from __future__ import annotations

from collections.abc import Callable

from tickwright.world.component import Component
from tickwright.world.declaration import traits_of
from tickwright.world.subsystem import Subsystem


def listener_of(cls: type[Component]) -> type[Subsystem] | None:
    """Return a component's subsystem, if that wants to hear of each one that comes or goes."""
    own = traits_of(cls).subsystem or Subsystem
    return None if (own.on_added, own.on_removed) == (Subsystem.on_added, Subsystem.on_removed) else own


class Archetype:
    """One sequence of component types. Rows store its number, so a query looks at one small column."""

    __slots__ = ("detaches", "in_columns", "interpolates", "is_heard", "next", "number", "runs_code", "types")

    def __init__(self, number: int, types: tuple[type[Component], ...]) -> None:
        self.number = number
        self.types = types
        self.next: dict[type, Archetype] = {}
        self.learn()

    def learn(self) -> None:
        """Note what its classes do, so that spawning and destroying can skip the rest."""
        types = self.types
        self.in_columns = all(cls._in_columns for cls in types)
        self.interpolates = any(cls._interpolates for cls in types)
        self.is_heard = any(map(listener_of, types))
        self.detaches = any(cls._on_detached is not Component._on_detached for cls in types)
        self.runs_code = any(cls._before_detach is not Component._before_detach for cls in types)

    def has(self, wanted: type) -> bool:
        return any(issubclass(cls, wanted) for cls in self.types)


class Archetypes:
    """Numbers each archetype once. Number 0 marks a row that holds no entity."""

    def __init__(self, make_subsystem: Callable[[type[Subsystem]], object]) -> None:
        self._make_subsystem = make_subsystem
        self.bare = Archetype(1, ())
        self.all = [Archetype(0, ()), self.bare]

    def extended(self, archetype: Archetype, component: object) -> Archetype:
        """Return the archetype that has one more component, or raise if it cannot be added."""
        if isinstance(component, Component):
            return self._with_type(archetype, type(component))
        if isinstance(component, type) and issubclass(component, Component):
            raise TypeError(f"give an instance, {component.__name__}(), not the class {component.__name__}")
        raise TypeError(f"{component!r} is not a component; subclass tw.Script or tw.Component")

    def of(self, types: list[type[Component]]) -> Archetype:
        archetype = self.bare
        for cls in types:
            archetype = self._with_type(archetype, cls)
        return archetype

    def equip(self, cls: type[Component]) -> None:
        """Make the subsystem that a component declares, if it does and the scene has none yet."""
        if subsystem := traits_of(cls).subsystem:
            self._make_subsystem(subsystem)

    def _with_type(self, archetype: Archetype, cls: type[Component]) -> Archetype:
        if cls not in archetype.next:
            if cls._is_one_per_entity and cls in archetype.types:
                raise ValueError(f"an entity can have only one {cls.__name__}; put the other on a child")
            cls._make_ready()
            self.equip(cls)
            archetype.next[cls] = Archetype(len(self.all), (*archetype.types, cls))
            self.all.append(archetype.next[cls])
        return archetype.next[cls]
