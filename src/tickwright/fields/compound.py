"""The kinds of value that are made of other kinds."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.fields.kinds import FLAG, INTEGER, MAX_ITEMS, NUMBER, TEXT, Kind, Schema
from tickwright.fields.where import Where

_NATURAL: dict[type, tuple[Kind, ...]] = {
    bool: (FLAG,),
    int: (INTEGER, NUMBER),
    float: (NUMBER,),
    str: (TEXT,),
}


@dataclass(frozen=True)
class ListOf(Kind):
    """A list, which comes back as a tuple unless `as_list`. A single item needs no brackets."""

    item: Kind
    max_length: int = MAX_ITEMS
    as_list: bool = False

    @property
    def allowed(self) -> str:
        return f"a list of up to {self.max_length:,} items"

    def _convert(self, value: Any, where: Where) -> Any:
        items = value if isinstance(value, list | tuple) else [value]
        if value is None or len(items) > self.max_length:
            raise ValueError
        made = [self.item.read(item, where.at(index)) for index, item in enumerate(items)]
        return made if self.as_list else tuple(made)

    def _schema(self) -> Schema:
        return {"type": "array", "items": self.item.schema, "maxItems": self.max_length}


@dataclass(frozen=True)
class TupleOf(Kind):
    items: tuple[Kind, ...]

    @property
    def allowed(self) -> str:
        return f"a list of {len(self.items)} items"

    def _convert(self, value: Any, where: Where) -> tuple[Any, ...]:
        if not isinstance(value, list | tuple) or len(value) != len(self.items):
            raise ValueError
        return tuple(kind.read(value[index], where.at(index)) for index, kind in enumerate(self.items))

    def _schema(self) -> Schema:
        items = [kind.schema for kind in self.items]
        return {"type": "array", "prefixItems": items, "minItems": len(items), "maxItems": len(items)}


@dataclass(frozen=True)
class MappingOf(Kind):
    """An object with any keys."""

    item: Kind

    allowed = "an object, {...}"

    def _convert(self, value: Any, where: Where) -> dict[str, Any]:
        if not isinstance(value, Mapping):
            raise ValueError
        return {key: self.item.read(item, where.then(f".{key}", key)) for key, item in value.items()}

    def _schema(self) -> Schema:
        return {"type": "object", "additionalProperties": self.item.schema}


@dataclass(frozen=True)
class AnyOf(Kind):
    """Takes the option that a value already is, and only then one that it can be turned into."""

    options: tuple[Kind, ...]

    @property
    def allowed(self) -> str:
        return ", or ".join(option.allowed for option in self.options)

    def _convert(self, value: Any, where: Where) -> Any:
        natural = [kind for kind in _NATURAL.get(type(value), ()) if kind in self.options]
        for option in (*natural, *self.options):
            with suppress(ConfigError):
                return option.read(value, where)
        raise ValueError

    def _schema(self) -> Schema:
        return {"anyOf": [option.schema for option in self.options]}
