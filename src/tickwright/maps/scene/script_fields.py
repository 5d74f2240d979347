"""Making a script from an object: its properties become the script's fields, by their annotations."""

from __future__ import annotations

import dataclasses
import difflib
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import PurePath
from typing import Any

from tickwright.assets.image import Image
from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.core.faults import logger
from tickwright.core.vec2 import Vec2
from tickwright.fields.annotations import Unresolved, kind_of
from tickwright.fields.foreign import brief
from tickwright.fields.kinds import Choice, Flag, Kind, Number
from tickwright.fields.objects import FieldInfo
from tickwright.graphics.effect_fields import MaterialKind
from tickwright.graphics.material import Material
from tickwright.maps.map_object import MapObject
from tickwright.maps.scene.materials import material_in
from tickwright.maps.tiled.fields import parse_color
from tickwright.maps.tiled.model import MapLink, ObjectId, Properties
from tickwright.maps.tiled.properties import plain_name
from tickwright.world.catalogue import describe
from tickwright.world.entity import Entity

_WANTED: dict[type, str] = {
    float: "a number",
    str: "text",
    Color: "a colour",
    Vec2: "a point: write 'x, y', or refer to an object",
}


class Mismatch(Exception):
    """Properties cannot be what a class asks for. The message says which and why."""


class Maker:
    """Makes instances from properties. `find` gives the object of an id, and `image` that of a path.

    Numbers, flags and choices are read as in a scene file. Tiled has its own ways to write all else.
    """

    def __init__(
        self, map_name: str, find: Callable[[int], MapObject | None], image: Callable[[str], Image]
    ) -> None:
        self._map_name = map_name
        self._find, self._image = find, image
        # The caches do not refer to `self`: a cycle would keep the map's meshes after it is unloaded.
        self._describe = info_of = cache(lambda cls: describe(cls, known=(MapObject,)))
        self._fields = cache(lambda cls: {plain_name(f.name): f for f in info_of(cls).fields})
        self._scalar_kind = cache(_scalar_kind)
        self._passed_over: set[tuple[type, str]] = set()

    def make(self, cls: type, properties: Properties) -> Any:
        """Call a class with the properties that its constructor takes, and set its other fields."""
        fields, values = self._fields(cls), {}
        for name, value in properties.items():
            field = fields.get(plain_name(name))
            if field is None:
                if "." not in name:  # as a material's uniforms have
                    self._warn_if_misspelt(cls, name, fields)
            elif isinstance(field.type, MaterialKind):
                if (material := material_of(properties, name)) is not None:
                    values[field.name] = material
                elif value:
                    raise Mismatch(f"property {name!r}: {_show(value)} is not a WGSL file")
            elif not (_is_unset(value) and field.has_default):
                try:
                    values[field.name] = self._convert(value, field.annotation)
                except Mismatch as problem:
                    raise Mismatch(f"property {name!r}, for {cls.__name__}.{field.name}: {problem}") from None
        for name in (field.name for field in fields.values() if field.required and field.name not in values):
            raise Mismatch(f"it needs the property {name!r}, for which {cls.__name__} has no default")
        return self._describe(cls).create(values)

    def _warn_if_misspelt(self, cls: type, name: str, fields: Mapping[str, FieldInfo]) -> None:
        if (cls, name) not in self._passed_over:
            self._passed_over.add((cls, name))
            for near in difflib.get_close_matches(plain_name(name), list(fields), 1, 0.8):
                message = "%s: %s has no field for the property %r. Did you mean %r?"
                logger.warning(message, self._map_name, cls.__name__, name, fields[near].name)

    def _convert(self, value: Any, hint: Any) -> Any:
        origin: Any = typing.get_origin(hint) or hint
        arguments = typing.get_args(hint)
        if origin in (typing.Union, types.UnionType):
            return self._convert_to_any(value, arguments)
        kind = self._scalar_kind(hint)
        if origin in (Any, Unresolved) or not (kind or isinstance(origin, type)):
            return value
        if origin is Image and isinstance(value, Mapping) and "image" in value:
            return self._cut(value)
        if origin in (Entity, MapObject, MapLink) or (origin is Vec2 and isinstance(value, ObjectId)):
            return self._follow(value, origin)
        try:
            return kind.read(value, "") if kind else self._convert_plain(value, origin, arguments)
        except (ValueError, TypeError, KeyError, OverflowError):
            wanted = _WANTED.get(origin) or (kind.allowed if kind else f"a {origin.__name__}")
            raise Mismatch(f"{_show(value)} is not {wanted}") from None

    def _convert_to_any(self, value: Any, hints: Sequence[Any]) -> Any:
        if _is_unset(value) and type(None) in hints:
            return None
        if type(value) in hints:
            return value
        problems = []
        for hint in hints:
            try:
                return self._convert(value, hint)
            except Mismatch as problem:
                problems.append(problem)
        raise problems[0]

    def _convert_plain(self, value: Any, cls: type, arguments: tuple[Any, ...]) -> Any:
        if cls is str and isinstance(value, Color | str | int | float):
            return value.hex if isinstance(value, Color) else str(value)
        if cls is Color:
            return parse_color(value) if isinstance(value, str) else Color.parse(value)
        if issubclass(cls, PurePath):
            return cls(value)
        if isinstance(value, Mapping) and (dataclasses.is_dataclass(cls) or hasattr(cls, "_fields")):
            return self.make(cls, value)
        if isinstance(value, Mapping) and issubclass(dict, cls):
            return {
                key: self._convert(item, arguments[1] if arguments else Any) for key, item in value.items()
            }
        if issubclass(cls, tuple | list) or cls is Sequence:
            return self._convert_items(value, cls, arguments)
        if isinstance(value, cls):
            return value
        raise TypeError(value)

    def _convert_items(self, items: Any, cls: type, hints: tuple[Any, ...]) -> Any:
        if isinstance(items, ObjectId) and hints[:1] == (Vec2,):
            items = self._follow(items, MapObject).points
        elif isinstance(items, str):
            items = [word.strip() for word in items.split(",") if word.strip()]
        if hasattr(cls, "_fields"):
            hints = tuple(field.annotation for field in self._fields(cls).values())
        elif cls is not tuple or not hints or hints[-1] is Ellipsis:
            hints = (hints or (Any,))[:1] * len(items)
        converted = [self._convert(item, hint) for item, hint in zip(items, hints, strict=True)]
        return cls(*converted) if hasattr(cls, "_fields") else converted if cls is list else tuple(converted)

    def _cut(self, tile: Properties) -> Image:
        """Return the picture that an LDtk field of the type Tile holds."""
        if not tile["image"]:
            raise Mismatch("it is one of LDtk's built-in icons, which no project contains")
        try:
            return self._image(tile["image"]).region((tile["x"], tile["y"], tile["width"], tile["height"]))
        except (AssetError, ValueError, KeyError) as error:
            raise Mismatch(str(error)) from None

    def _follow(self, value: Any, cls: type) -> Any:
        if isinstance(value, MapLink):
            if cls is not MapLink:
                raise Mismatch(
                    f"it refers to an entity in another level, {value.path}; annotate it as tw.MapLink"
                )
            return value
        if value is None:
            raise Mismatch("it refers to no object")
        if isinstance(value, bool) or not isinstance(value, int):
            raise Mismatch(f"{_show(value)} is not an object; give the property the type 'object' in Tiled")
        target = self._find(value)
        if target is None:
            raise Mismatch(f"the map has no object {value}" if value else "it refers to no object")
        if cls is MapLink:
            return MapLink(target.map.level.path if target.map.level else target.map.path, target.iid)
        return target if cls is MapObject else target.position if cls is Vec2 else target.entity


def material_of(properties: Properties, name: str = "material") -> Material | None:
    try:
        return material_in(properties, name)
    except ValueError as error:
        raise Mismatch(str(error)) from None


def _scalar_kind(hint: Any) -> Kind | None:
    kind = kind_of(hint)
    if isinstance(kind, Choice) and kind.members:  # Tiled saves an enum as a name or as a number
        by_value = {str(member.value): member.name for member in kind.members}
        return dataclasses.replace(kind, aliases={**by_value, **kind.aliases})
    return kind if isinstance(kind, Number | Flag | Choice) else None


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, ObjectId) and not value)


def _show(value: Any) -> str:
    return "a class property" if isinstance(value, Mapping) else brief(value)
