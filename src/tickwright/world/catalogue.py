"""All that files and tools know of a component, a system or a brick: its declaration and its fields."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

from tickwright.fields.annotations import KINDS, fields_of
from tickwright.fields.kinds import EntityLink, Kind
from tickwright.fields.objects import FieldInfo, field_named
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of
from tickwright.world.entity import Entity

KINDS[Entity] = EntityLink()


@dataclass(frozen=True)
class TypeInfo:
    """A class with the name that files give it, and its fields in order."""

    name: str
    cls: type
    fields: tuple[FieldInfo, ...]
    icon: str
    group: str
    is_single: bool
    """An entity can have only one."""

    @property
    def summary(self) -> str:
        """The first paragraph of its docstring."""
        return " ".join(inspect.cleandoc(self.cls.__doc__ or "").split("\n\n")[0].split())

    def field(self, name: str) -> FieldInfo | None:
        """Return a field by any spelling of its name."""
        return field_named(self.fields, name)

    def create(self, values: Mapping[str, Any]) -> Any:
        """Make an instance from values that `read_fields` gave."""
        later = [field.name for field in self.fields if not field.is_argument and field.name in values]
        made = self.cls(**{name: value for name, value in values.items() if name not in later})
        for name in later:
            setattr(made, name, values[name])
        return made


def describe(
    cls: type, name: str | None = None, known: tuple[type, ...] = (), *, runs_code: bool = True
) -> TypeInfo:
    """Describe a class. Its annotations may name the `known` classes without importing them."""
    traits, is_single = traits_of(cls), issubclass(cls, Component) and cls._is_one_per_entity
    # A game's classes are read anew each time, since a reload may have changed them.
    is_engines = cls.__module__.startswith("tickwright.")
    fields = _engine_fields(cls) if is_engines else fields_of(cls, traits.assets, known, runs_code=runs_code)
    return TypeInfo(name or cls.__name__, cls, fields, traits.icon, traits.group, is_single)


@cache
def _engine_fields(cls: type) -> tuple[FieldInfo, ...]:
    """Leave out what only code can give, such as a button's callback."""
    fields = fields_of(cls, traits_of(cls).assets)
    return tuple(field for field in fields if field.required or type(field.type) is not Kind)
