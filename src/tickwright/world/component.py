"""What an entity is made of."""

from __future__ import annotations

import copy
from collections import deque
from collections.abc import Callable, Mapping
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

import numpy as np
from numpy.typing import NDArray

from tickwright.core.errors import suggest
from tickwright.core.sealed import put
from tickwright.fields.declared import (
    REQUIRED,
    DeclaredField,
    admit_engine_attributes,
    declared_fields,
    parameters_of,
)
from tickwright.state.declaration import DeclaredState, is_engine_class
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.declaration import AssetKind, declare
from tickwright.world.stored_field import StoredField
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.world.entity import Entity
    from tickwright.world.world import World


def _required_entity(part: Component) -> Entity:
    """The entity that has this component."""
    if part._attached_to is None:
        raise AttributeError(f"this {type(part).__name__} is not on an entity yet; spawn or add it first")
    return part._attached_to


@dataclass_transform(kw_only_default=True, eq_default=False)
class Component:
    """Data on an entity. Subclass it with annotated fields, which become keyword arguments.

    Each field is a column of the scene. Those declared `float`, `int`, `bool` or `Vec2` are NumPy
    numbers that a system reads and writes for a whole batch with `batch.column(Type, "field")`.
    An instance belongs to one entity; given to `spawn_many`, it is the pattern for all of them.
    The class statement takes the keywords `assets`, `icon`, `group`, `subsystem` and `abstract`.
    """

    declared_state: ClassVar[DeclaredState] = (Kept("attached to", "_attached_to"),)

    # The members below are how the engine's own components plug into a world.

    _in_columns: ClassVar[bool] = True
    """All of its state is in columns, so `spawn_many` makes no object for each entity."""
    _is_one_per_entity: ClassVar[bool] = True
    """An entity can have only one of this class."""
    _interpolates: ClassVar[bool] = False
    """It turns `entity.interpolate` on by default."""
    _sets_entity: ClassVar[bool] = False
    """It keeps `entity` as a plain attribute, which CPython reads fastest when no class defines the name."""
    _declared_fields: ClassVar[dict[str, DeclaredField]] = {}
    _stored_fields: ClassVar[dict[str, StoredField]] = {}
    _mutable_defaults: ClassVar[tuple[DeclaredField, ...]] = ()
    _attached_to: Entity | None = None
    """Set just before `_on_attached`. It stays set when the entity is destroyed, so that later use raises."""

    def __init_subclass__(
        cls,
        *,
        assets: Mapping[str, AssetKind] | None = None,
        icon: str | None = None,
        group: str | None = None,
        subsystem: type[Subsystem] | None = None,
        abstract: bool = False,
        **options: Any,
    ) -> None:
        super().__init_subclass__(**options)
        declare(cls, assets, icon=icon, group=group, subsystem=subsystem, abstract=abstract)
        cls._declared_fields = declared_fields(cls)
        fields = cls._declared_fields.values()
        cls._mutable_defaults = tuple(f for f in fields if isinstance(f.default, list | dict | set))
        if "entity" in cls._declared_fields:
            raise TypeError(f"{cls.__name__} cannot have a field named 'entity': the engine sets that name")
        if not (cls._sets_entity or hasattr(cls, "entity") or "_is_shared_base" in vars(cls)):
            setattr(cls, "entity", property(_required_entity))  # noqa: B010
        if cls._in_columns:
            cls._stored_fields = {
                f.name: StoredField(cls, f) for f in fields if not isinstance(f.default, property)
            }
            for name, stored in cls._stored_fields.items():
                setattr(cls, name, stored)

    def __init__(self, **values: Any) -> None:
        for field in self._mutable_defaults:
            setattr(self, field.name, copy.deepcopy(field.default))
        for name, value in values.items():
            if name not in self._declared_fields:
                raise TypeError(
                    f"{type(self).__name__} has no field {name!r}.{suggest(name, self._declared_fields)}"
                )
            setattr(self, name, value)

    if TYPE_CHECKING:

        @property
        def entity(self) -> Entity:
            """The entity that has this component."""

    @classmethod
    def _make_ready(cls) -> None:
        """Take in what decorators and assignments did to the class. Runs when a scene first meets it."""
        admit_engine_attributes(cls)
        for name, stored in vars(cls).get("_stored_fields", {}).items():
            if vars(cls).get(name) is not stored:  # `dataclass` puts the default of a `field()` in its place
                stored.default = vars(cls).get(name, REQUIRED)
                setattr(cls, name, stored)

    def _on_attached(self, entity: Entity) -> None:
        """Join an entity. If this raises, the spawn or the add is undone without calling `_on_detached`.

        During a spawn, `entity.get` already finds the components that come later, not yet attached.
        """
        for stored in self._stored_fields.values():
            stored.write(self, entity._world, entity._row)

    def _before_detach(self, entity: Entity) -> None:
        """Run game code that must see the entity whole, before any of its components is detached."""

    def _on_detached(self, entity: Entity) -> None:
        """Leave an entity that is being destroyed, or from which this is being removed. Its row is valid.

        `Batch.destroy` does not call this for entities whose components are all in columns.
        """

    def _keep_values(self, entity: Entity) -> None:
        """Copy state out of the columns before `entity.remove`, so that the component can be added again."""
        vars(self).update({name: getattr(self, name) for name in self._stored_fields})

    def _attach_many(self, world: World, rows: slice) -> None:
        """Fill new rows with this component's values. Only for components in columns."""
        for stored in self._stored_fields.values():
            stored.fill(self, world, rows)

    @classmethod
    def _view_in_batch(cls, entity: Entity) -> Self:
        """Make the object through which one entity of a batch is reached. Only for components in columns."""
        view = cls.__new__(cls)
        put(view, "_attached_to", entity)
        return view

    @classmethod
    def _column_for_batch(cls, world: World, field: str) -> NDArray[Any]:
        """Return a field for all rows of the world, as an array whose changes take effect."""
        if not cls._in_columns:
            raise TypeError(
                f"{cls.__name__} is not kept in columns; put the numbers in a subclass of tw.Component"
            )
        if field not in cls._stored_fields:
            raise KeyError(f"{cls.__name__} has no column {field!r}.{suggest(field, cls._stored_fields)}")
        return cls._stored_fields[field].column(world).array

    def _twin_for_batch(self) -> Self:
        """Return an unattached twin, for `spawn_many`. Only for components that are objects."""
        twin = copy.copy(self)
        state: Any = object.__getstate__(self)  # a pair when the class has slots too
        for attributes in state if isinstance(state, tuple) else (state,):
            for name, value in (attributes or {}).items():
                if isinstance(value, list | dict | set | deque | np.ndarray):
                    object.__setattr__(twin, name, copy.copy(value))
        return twin


class ObjectComponent(Component):
    """A component that is an ordinary Python object, one for each entity. Its fields are attributes."""

    _is_shared_base = True  # so it gets no `entity` property, which would slow down every script
    _in_columns = False
    _is_one_per_entity = False

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        """Make one of the engine's components again from its arguments, which checks them."""
        kind: Any = next(base for base in type(self).__mro__ if is_engine_class(base))
        kind.__init__(self, **{name: saved.pop(name) for name in _arguments_of(kind) if name in saved})


@cache
def _arguments_of(kind: type[Component]) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(each.name for each in parameters_of(kind)), *kind._declared_fields]))


entity_of: Callable[[Component], Entity | None] = attrgetter("_attached_to")
"""The entity that a component was added to, destroyed or not, or None."""


def stored_fields_of(kind: type[Component]) -> dict[str, StoredField]:
    """Return the fields of a component class that are kept in columns."""
    return kind._stored_fields


def is_in_columns(part: Component) -> bool:
    return part._in_columns


def already_attached(part: Component) -> ValueError:
    return ValueError(
        f"this {type(part).__name__} already belongs to {part._attached_to}; make a new one for each entity"
    )
