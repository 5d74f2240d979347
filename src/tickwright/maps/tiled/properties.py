"""Custom properties, from the types that Tiled writes to Python values."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping
from pathlib import Path
from types import MappingProxyType
from typing import Any

from tickwright.maps.tiled.fields import Fields, brief
from tickwright.maps.tiled.limits import MAX_DEPTH
from tickwright.maps.tiled.model import ObjectId, Properties

NO_PROPERTIES: Properties = MappingProxyType({})


class XmlMembers(list[Any]):
    """The members of a class property as XML gives them: typed properties, where JSON has bare values."""


def read_properties(owner: Fields, root: Path) -> Properties:
    """Read the properties of an element. Paths in them become relative to `root`."""
    entries = owner.values.get("properties")
    if not entries:
        return NO_PROPERTIES
    if isinstance(entries, dict):  # the JSON of Tiled 1.1 and older
        types = owner.child(owner.values.get("propertytypes", {}), "propertytypes").values
        entries = [{"name": name, "type": types.get(name), "value": value} for name, value in entries.items()]
    else:
        entries = owner.items("properties")
    return _read_all(owner, entries, root, 0)


def merge(under: Properties, over: Properties) -> Properties:
    """Lay one set of properties over another. Class properties are merged member by member."""
    if not under or not over:
        return over or under
    merged = dict(under)
    for name, value in over.items():
        both_classes = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = merge(merged[name], value) if both_classes else value
    return MappingProxyType(merged)


def plain_name(name: str) -> str:
    """Reduce a name to what `oneWay`, `one_way` and `One Way` have in common."""
    return "".join(filter(str.isalnum, name.lower()))


def _read_all(owner: Fields, entries: list[Any], root: Path, depth: int) -> Properties:
    values = {}
    for entry in entries:
        name = owner.child(entry, "a property").text("name", None)
        values[name] = _read_value(owner.child(entry, f"property {name!r}"), root, depth)
    return MappingProxyType(values)


def _read_value(entry: Fields, root: Path, depth: int) -> Any:
    value = entry.values.get("value")
    if depth > MAX_DEPTH:
        raise _too_deep(entry)
    match entry.text("type").lower():
        case "int":
            return entry.integer("value", 0, -(2**53), 2**53)
        case "float":
            return entry.number("value", 0.0, -math.inf, math.inf)
        case "bool":
            return entry.flag("value")
        case "color":
            return entry.color("value")
        case "object":
            return ObjectId(entry.integer("value"))
        case "file":
            return _relative(entry.path("value"), root) if value else ""
        case "list":
            items = entry.items("value") if value else []
            return tuple(_read_value(entry.child(item, "an item"), root, depth + 1) for item in items)
        case "class" if isinstance(value, XmlMembers):
            return _read_all(entry, value, root, depth + 1)
        case "class":
            if value and not isinstance(value, dict):
                raise entry.error(f"the value of a class is {brief(value)}, but must list its members")
            return _frozen(entry, value or {}, depth)
        case "string":
            return entry.text("value")
    return _frozen(entry, "" if value is None else value, depth)


def _frozen(entry: Fields, value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise _too_deep(entry)
    if isinstance(value, dict):
        return MappingProxyType({name: _frozen(entry, item, depth + 1) for name, item in value.items()})
    if isinstance(value, list):
        return tuple(_frozen(entry, item, depth + 1) for item in value)
    return value


def _too_deep(entry: Fields) -> Exception:
    entry.where = entry.where[:80]
    return entry.error(f"properties are nested more than {MAX_DEPTH} deep")


def _relative(path: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
