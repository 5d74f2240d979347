"""Making a script from an object: its properties become the script's fields, by their annotations."""

from __future__ import annotations

import dataclasses
import difflib
import enum
import logging
import sys
import types
import typing
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePath
from typing import Any

from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2
from tickwright.fields.declared import REQUIRED, Field, declared_fields, parameters_of
from tickwright.maps.map_object import MapObject
from tickwright.maps.tiled.fields import brief, parse_color
from tickwright.maps.tiled.model import ObjectId, Properties
from tickwright.maps.tiled.properties import plain_name
from tickwright.world.entity import Entity

_log = logging.getLogger("tickwright")
_NOT_MEANT = (ValueError, TypeError, KeyError, OverflowError)
_USUAL_NAMES = {cls.__name__: cls for cls in (Entity, MapObject, Vec2, Color, Path, Sequence, Mapping)}
"""For names that a module imports only for type checkers."""


class Mismatch(Exception):
    """Properties cannot be what a class asks for. The message says which and why."""


class Maker:
    """Makes instances from properties. `find` gives the object that an id refers to."""

    def __init__(self, map_name: str, find: Callable[[int], MapObject | None]) -> None:
        self._map_name = map_name
        self._find = find
        self._recipes: dict[type, tuple[dict[str, Field], frozenset[str]]] = {}
        self._passed_over: set[tuple[type, str]] = set()

    def make(self, cls: type, properties: Properties) -> Any:
        """Call a class with the properties that its constructor takes, and set its other fields."""
        if cls not in self._recipes:
            self._recipes[cls] = _recipe_of(cls)
        fields, keywords = self._recipes[cls]
        values = {}
        for name, value in properties.items():
            field = fields.get(plain_name(name))
            if field is None:
                self._warn_if_misspelt(cls, name, fields)
            elif not (_is_unset(value) and field.default is not REQUIRED):
                try:
                    values[field.name] = self._convert(value, field.annotation)
                except Mismatch as problem:
                    raise Mismatch(f"property {name!r}, for {cls.__name__}.{field.name}: {problem}") from None
        for field in fields.values():
            if field.default is REQUIRED and field.name in keywords and field.name not in values:
                raise Mismatch(
                    f"it needs the property {field.name!r}, for which {cls.__name__} has no default"
                )
        made = cls(**{name: value for name, value in values.items() if name in keywords})
        for name, value in values.items():
            if name not in keywords:
                setattr(made, name, value)
        return made

    def _warn_if_misspelt(self, cls: type, name: str, fields: Mapping[str, Field]) -> None:
        if (cls, name) not in self._passed_over:
            self._passed_over.add((cls, name))
            for near in difflib.get_close_matches(plain_name(name), list(fields), 1, 0.8):
                message = "%s: %s has no field for the property %r. Did you mean %r?"
                _log.warning(message, self._map_name, cls.__name__, name, fields[near].name)

    def _convert(self, value: Any, hint: Any) -> Any:
        origin, arguments = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin is typing.Annotated:
            return self._convert(value, arguments[0])
        if origin in (typing.Union, types.UnionType):
            return self._convert_to_any(value, arguments)
        if origin is typing.Literal:
            return _choose(value, {str(choice): choice for choice in arguments})
        if origin is Any or not isinstance(origin, type):
            return value
        if issubclass(origin, enum.Enum):
            names = {str(member.value): member for member in origin} | dict(origin.__members__)
            return _choose(value, names, list(origin.__members__))
        if origin in (Entity, MapObject) or (origin is Vec2 and isinstance(value, ObjectId)):
            return self._follow(value, origin)
        try:
            return self._convert_plain(value, origin, arguments)
        except _NOT_MEANT:
            raise Mismatch(f"{_show(value)} is not {_WANTED.get(origin, f'a {origin.__name__}')}") from None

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

    def _convert_plain(self, value: Any, kind: type, arguments: tuple[Any, ...]) -> Any:
        if kind is bool:
            return {"true": True, "false": False, "1": True, "0": False}[str(value).strip().lower()]
        if kind in (int, float):
            number = float(value)
            if isinstance(value, bool) or number - number != 0 or (kind is int and not number.is_integer()):
                raise ValueError(value)
            return kind(number)
        if kind is str and isinstance(value, Color | str | int | float):
            return value.hex if isinstance(value, Color) else str(value)
        if kind is Color:
            return parse_color(value) if isinstance(value, str) else Color.parse(value)
        if issubclass(kind, PurePath):
            return kind(value)
        if isinstance(value, Mapping) and (dataclasses.is_dataclass(kind) or hasattr(kind, "_fields")):
            return self.make(kind, value)
        if isinstance(value, Mapping) and issubclass(dict, kind):
            return {
                name: self._convert(item, arguments[1] if arguments else Any) for name, item in value.items()
            }
        if issubclass(kind, tuple | list) or kind is Sequence:
            return self._convert_items(value, kind, arguments)
        if isinstance(value, kind):
            return value
        raise TypeError(value)

    def _convert_items(self, value: Any, kind: type, arguments: tuple[Any, ...]) -> Any:
        if isinstance(value, ObjectId) and arguments[:1] == (Vec2,):
            items: Sequence[Any] = self._follow(value, MapObject).points
        else:
            items = (
                [word.strip() for word in value.split(",") if word.strip()]
                if isinstance(value, str)
                else value
            )
        if hasattr(kind, "_fields"):
            arguments = tuple(field.annotation for field in _recipe_of(kind)[0].values())
        elif kind is not tuple or not arguments or arguments[-1] is Ellipsis:
            arguments = (arguments or (Any,))[:1] * len(items)
        converted = [self._convert(item, hint) for item, hint in zip(items, arguments, strict=True)]
        return (
            kind(*converted) if hasattr(kind, "_fields") else converted if kind is list else tuple(converted)
        )

    def _follow(self, value: Any, kind: type) -> Any:
        if isinstance(value, bool) or not isinstance(value, int):
            raise Mismatch(f"{_show(value)} is not an object; give the property the type 'object' in Tiled")
        target = self._find(value)
        if target is None:
            raise Mismatch(f"the map has no object {value}" if value else "it refers to no object")
        return target if kind is MapObject else target.position if kind is Vec2 else target.entity


_WANTED: dict[type, str] = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    Color: "a colour",
    Vec2: "a point: write 'x, y', or refer to an object",
}


def _is_unset(value: Any) -> bool:
    return value is None or (isinstance(value, ObjectId) and not value)


def _show(value: Any) -> str:
    return "a class property" if isinstance(value, Mapping) else brief(value)


def _choose(value: Any, choices: dict[str, Any], shown: list[str] | None = None) -> Any:
    plain = {plain_name(name): choice for name, choice in choices.items()}
    if str(value) in choices:
        return choices[str(value)]
    if isinstance(value, str) and plain_name(value) in plain:
        return plain[plain_name(value)]
    raise Mismatch(f"{_show(value)} is not one of {', '.join(shown or choices)}")


def _recipe_of(cls: type) -> tuple[dict[str, Field], frozenset[str]]:
    """Return a class's fields by plain name, with evaluated annotations, and those it is called with."""
    fields = {} if issubclass(cls, tuple) else declared_fields(cls)
    keywords: set[str] = set()
    for parameter in parameters_of(cls):
        if parameter.kind is parameter.VAR_KEYWORD:
            keywords.update(name for name, field in fields.items() if field.default is not REQUIRED)
        elif parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            known = fields.get(parameter.name)
            annotation = known.annotation if known else parameter.annotation
            fields[parameter.name] = Field(parameter.name, annotation, parameter.default)
            keywords.add(parameter.name)
    evaluated = {plain_name(name): f._replace(annotation=_evaluate(cls, f)) for name, f in fields.items()}
    return evaluated, frozenset(keywords)


def _evaluate(cls: type, field: Field) -> Any:
    """Evaluate one annotation where it was written. One that cannot be takes any value."""
    if field.annotation is REQUIRED:
        return type(field.default) if isinstance(field.default, int | float | str) else Any
    holder = type("Holder", (), {"__annotations__": {"value": field.annotation}})
    for base in cls.__mro__:
        module, names = sys.modules.get(base.__module__), {**_USUAL_NAMES, **vars(base)}
        try:
            return typing.get_type_hints(holder, names, vars(module) if module else {})["value"]
        except (NameError, AttributeError, TypeError, SyntaxError):
            continue
    return Any
