"""Custom properties, from the types that Tiled writes to Python values."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any

from tickwright.core.errors import AssetError
from tickwright.fields.foreign import brief
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_DEPTH, MAX_MEMBERS
from tickwright.maps.tiled.model import ObjectId, Properties

NO_PROPERTIES: Properties = MappingProxyType({})


class XmlMembers(list[Any]):
    """The members of a class property as XML gives them: typed properties, where JSON has bare values."""


class Project:
    """What gives properties their meaning: the game folder, and the classes of a Tiled project.

    Tiled saves only the members of a class that differ from their defaults, which are in the project.
    """

    def __init__(self, root: Path, document: Element | None = None) -> None:
        self.root = root
        self._members: dict[str, dict[str, Element]] = {}
        self._defaults: dict[str, Properties] = {}
        for values in document.items("propertyTypes") if document else ():
            assert document is not None
            name = document.child(values, "a property type").name("name", None)
            declared = document.child(values, f"class {name!r}")
            members = [declared.child(member, "a member") for member in declared.items("members")]
            self._members[name] = {member.name("name", None): member for member in members}

    def defaults(self, class_name: str, depth: int = 0) -> Properties:
        """Return the members of a class as they are when nothing is set."""
        if class_name not in self._members:
            return NO_PROPERTIES
        if class_name not in self._defaults:
            members = self._members[class_name].items()
            values = {name: _read_value(member, self, depth + 1) for name, member in members}
            if sum(1 for _ in islice(all_values(values), MAX_MEMBERS + 1)) > MAX_MEMBERS:
                member = next(iter(self._members[class_name].values()))
                raise AssetError(f"{member.file}: class {class_name!r} has more than {MAX_MEMBERS:,} members")
            self._defaults[class_name] = MappingProxyType(values)
        return self._defaults[class_name]

    def declaration(self, class_name: str, member: str) -> dict[str, Any]:
        """Return what the project says of one member of a class, such as its type."""
        declared = self._members.get(class_name, {}).get(member)
        return declared.values if declared else {}


def read_properties(owner: Element, project: Project, class_name: str = "") -> Properties:
    """Read the properties of an element, over the defaults of its class."""
    entries = owner.values.get("properties")
    if not entries:
        return project.defaults(class_name)
    if isinstance(entries, dict):  # the JSON of Tiled 1.1 and older
        types = owner.child(owner.values.get("propertytypes", {}), "propertytypes").values
        entries = [{"name": name, "type": types.get(name), "value": value} for name, value in entries.items()]
    else:
        entries = owner.items("properties")
    return merge(project.defaults(class_name), _read_all(owner, entries, project, 0))


def merge(under: Properties, over: Properties) -> Properties:
    """Lay one set of properties over another. Class properties are merged member by member."""
    if not under or not over or under is over:
        return over or under
    merged = dict(under)
    for name, value in over.items():
        both_classes = isinstance(value, Mapping) and isinstance(merged.get(name), Mapping)
        merged[name] = merge(merged[name], value) if both_classes else value
    return MappingProxyType(merged)


def all_values(properties: Properties | tuple[Any, ...]) -> Iterator[Any]:
    """Give every value, with those inside classes and lists."""
    for value in properties if isinstance(properties, tuple) else properties.values():
        yield value
        if type(value) in (tuple, MappingProxyType):
            yield from all_values(value)


def plain_name(name: str) -> str:
    """Reduce a name to what `oneWay`, `one_way` and `One Way` have in common."""
    return "".join(filter(str.isalnum, name.lower()))


def _read_all(owner: Element, entries: list[Any], project: Project, depth: int) -> Properties:
    values = {}
    for entry in entries:
        name = owner.child(entry, "a property").name("name", None)
        values[name] = _read_value(owner.child(entry, f"property {name!r}"), project, depth)
    return MappingProxyType(values)


def _read_value(entry: Element, project: Project, depth: int) -> Any:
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
            return relative_path(entry.path("value"), project.root) if value else ""
        case "list":
            items = entry.items("value") if value else []
            return tuple(_read_value(entry.child(item, "an item"), project, depth + 1) for item in items)
        case "class":
            return _read_members(entry, project, depth)
        case "string":
            return entry.text("value")
    return _frozen(entry, "" if value is None else value, depth)


def _read_members(entry: Element, project: Project, depth: int) -> Properties:
    class_name = entry.name("propertytype") or entry.name("propertyType")
    members = entry.values.get("value") or {}
    if isinstance(members, dict):
        members = [
            project.declaration(class_name, name) | {"name": name, "value": value}
            for name, value in members.items()
        ]
    elif not isinstance(members, XmlMembers):
        raise entry.error(f"the value of a class is {brief(members)}, but must list its members")
    return merge(project.defaults(class_name, depth), _read_all(entry, members, project, depth + 1))


def _frozen(entry: Element, value: Any, depth: int) -> Any:
    if depth > MAX_DEPTH:
        raise _too_deep(entry)
    if isinstance(value, dict):
        return MappingProxyType({name: _frozen(entry, item, depth + 1) for name, item in value.items()})
    if isinstance(value, list):
        return tuple(_frozen(entry, item, depth + 1) for item in value)
    return value


def _too_deep(entry: Element) -> Exception:
    entry.where = entry.where[:80]
    return entry.error(f"properties are nested more than {MAX_DEPTH} deep")


def relative_path(path: Path, root: Path) -> str:
    try:
        return Path(os.path.relpath(path, root)).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()
