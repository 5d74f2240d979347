"""Describing a class's fields from its annotations, for files, inspectors and schemas."""

from __future__ import annotations

import builtins
import collections.abc
import dataclasses
import enum
import inspect
import os
import sys
import types
import typing
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.rect import Rect, RectLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.declared import REQUIRED, declared_fields, parameters_of
from tickwright.fields.frozen import freeze
from tickwright.fields.kinds import fold
from tickwright.files.jsonfile import is_comment_key
from tickwright.logic.values import (
    ANY,
    COLOR,
    FLAG,
    INTEGER,
    NUMBER,
    PATH,
    RECT,
    TEXT,
    VECTOR,
    ValueType,
    to_data,
)
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of
from tickwright.world.entity import Entity

_UNSUPPORTED = ValueType("unsupported")
_PLAIN: dict[Any, ValueType] = {
    bool: FLAG,
    int: INTEGER,
    float: NUMBER,
    str: TEXT,
    Vec2: VECTOR,
    Rect: RECT,
    Color: COLOR,
    Entity: ValueType("entity"),
    Any: ANY,
    object: ANY,
}
_ALIASES = ((Color, ColorLike), (Rect, RectLike), (Vec2, VecLike))
_USUAL_NAMES = {
    **vars(typing),
    **vars(collections.abc),
    **vars(builtins),
    **{cls.__name__: cls for cls in (Entity, Vec2, Rect, Color)},
    "VecLike": VecLike,
    "RectLike": RectLike,
    "ColorLike": ColorLike,
}
"""For names that a module imports only for type checkers."""


@dataclass(frozen=True)
class FieldInfo:
    """One field that a file or an inspector can set."""

    name: str
    type: ValueType
    default: Any = None
    """As a file would have it."""
    required: bool = False
    is_argument: bool = True
    """False for a field that the class's own `__init__` does not take, which is assigned afterwards."""


@dataclass(frozen=True)
class TypeInfo:
    """A component, system or brick: the name that files give it, and its fields in order."""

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


def field_named(fields: Iterable[FieldInfo], name: str) -> FieldInfo | None:
    """Return the field with this name, or else one that differs only in letter case and underscores."""
    exact = next((field for field in fields if field.name == name), None)
    return exact or next((field for field in fields if fold(field.name) == fold(name)), None)


def read_fields(
    fields: tuple[FieldInfo, ...], data: Mapping[str, Any], where: str, warnings: list[str]
) -> dict[str, Any]:
    """Read a file's values by field name. A bad or missing one raises `ConfigError`; an unknown one warns."""
    values: dict[str, Any] = {}
    for written, value in data.items():
        field = field_named(fields, written)
        if field is None:
            if not is_comment_key(written):
                hint = suggest(written[:60], [field.name for field in fields])
                warnings.append(f"{where} has no field {written[:60]!r}, which is kept and ignored.{hint}")
        elif field.name in values:
            raise ConfigError(f"{where} gives {field.name!r} twice, in two spellings. Keep only one.")
        elif value is not None or field.type.optional or field.type.kind == "any":
            values[field.name] = field.type.read(value, f"{where}: {field.name}", warnings)
    for field in fields:
        if field.required and field.name not in values:
            raise ConfigError(f"{where} needs {field.name!r}: {field.type.allowed}.")
    return values


def describe(cls: type, name: str | None = None) -> TypeInfo:
    """Describe a class: the parameters of its own `__init__`, and then its public annotated fields."""
    # A game's classes are read anew each time, since a reload may have changed them.
    read = _engine_fields if cls.__module__.startswith("tickwright.") else _fields_of
    declared, is_single = traits_of(cls), issubclass(cls, Component) and cls._is_one_per_entity
    return TypeInfo(name or cls.__name__, cls, read(cls), declared.icon, declared.group, is_single)


@cache
def _engine_fields(cls: type) -> tuple[FieldInfo, ...]:
    return _fields_of(cls)


def _fields_of(cls: type) -> tuple[FieldInfo, ...]:
    own_engine = cls.__module__.startswith("tickwright.")
    names = dict(_USUAL_NAMES)
    for base in reversed(cls.__mro__):
        names.update(getattr(sys.modules.get(base.__module__), "__dict__", {}))
    init = getattr(cls, "__init__")  # noqa: B009
    names.update(getattr(init, "__globals__", {}))
    parameters = parameters_of(init)[1:] if init is not object.__init__ else []
    takes_any = init is Component.__init__ or any(p.kind is p.VAR_KEYWORD for p in parameters)
    declared = declared_fields(cls)
    factories = (
        {f.name: f.default_factory for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    )

    found: dict[str, tuple[Any, Any, bool]] = {}
    for p in parameters:
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and not p.name.startswith("_"):
            annotation = (
                declared[p.name].annotation if p.name in declared and not own_engine else p.annotation
            )
            factory = factories.get(p.name)
            found[p.name] = (annotation, factory() if callable(factory) else p.default, True)
    if takes_any or not own_engine:
        for field in declared.values():
            # One with no default is usually assigned in on_start, so a file need not give it.
            default = (
                None if field.default is REQUIRED or isinstance(field.default, property) else field.default
            )
            found.setdefault(field.name, (field.annotation, default, takes_any))

    fields = []
    for name, (annotation, default, is_argument) in found.items():
        kind = type_of(_resolved(annotation, default, names))
        if asset := traits_of(cls).assets.get(name):
            kind = kind.changed(("text", "path"), kind="path", asset=asset)
        elif kind.kind == "text" and name.endswith("path"):
            kind = replace(kind, kind="path")
        data = None
        with suppress(TypeError):
            data = None if default is REQUIRED else freeze(to_data(default))
            if kind.kind == "color" and data is not None:
                data = Color.parse(data).hex
        fields.append(FieldInfo(name, kind, data, default is REQUIRED, is_argument))
    return tuple(fields)


class _Unknown(dict[str, Any]):
    """Stands for a name that only type checkers can see. As a `dict`, it can be subscripted."""


def _resolved(annotation: Any, default: Any, names: dict[str, Any]) -> Any:
    if annotation is REQUIRED:
        return Any if default in (None, REQUIRED) else type(default)
    try:
        holder = types.SimpleNamespace(__annotations__={"field": annotation})
        return typing.get_type_hints(holder, {}, names)["field"]
    except NameError as error:
        if error.name is None or error.name in names:
            return _Unknown
        return _resolved(annotation, default, {**names, error.name: _Unknown})
    except Exception:  # an annotation is any expression
        return _Unknown


def type_of(annotation: Any) -> ValueType:
    """Return how a file holds values of an annotation. Its kind is "unsupported" if it cannot."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return _union(list(arguments))
    if origin is Literal:
        choices = tuple(choice for choice in arguments if choice is not None)
        return ValueType("choice", None in arguments, choices)
    if not isinstance(origin, type):
        return _UNSUPPORTED
    if origin in _PLAIN:
        return _PLAIN[origin]
    if issubclass(origin, enum.Enum):
        return ValueType("choice", choices=tuple(member.name for member in origin), make=origin)
    if issubclass(origin, os.PathLike):
        return PATH
    if hasattr(origin, "_from_data"):
        return ValueType("rule", make=origin._from_data)
    if origin is tuple and arguments == (float, float):
        return VECTOR
    inner = tuple(type_of(argument) for argument in arguments if argument is not ...) or (ANY,)
    if any(kind.kind in ("unsupported", "entity") for kind in inner):
        return _UNSUPPORTED
    if origin is tuple and arguments and ... not in arguments:
        return ValueType("tuple", options=inner)
    if origin in (list, tuple, collections.abc.Sequence, collections.abc.Iterable):
        return ValueType("list", options=inner, make=list if origin is list else tuple)
    if origin in (dict, collections.abc.Mapping) and arguments[:1] in ((), (str,)):
        return ValueType("mapping", options=inner[-1:])
    return _UNSUPPORTED


def _union(members: list[Any]) -> ValueType:
    optional = type(None) in members
    for proper, alias in _ALIASES:
        if proper in members and all(member in members for member in typing.get_args(alias)):
            members = [m for m in members if m is proper or m not in typing.get_args(alias)]
    kinds = [type_of(member) for member in members if member is not type(None)]
    kinds = list(dict.fromkeys(kind for kind in kinds if kind.kind != "unsupported"))
    if TEXT in kinds and any(kind.kind == "path" or hasattr(kind.make, "parse") for kind in kinds):
        kinds.remove(TEXT)
    if not kinds:
        return replace(_UNSUPPORTED, optional=optional)
    return (
        replace(kinds[0], optional=optional)
        if len(kinds) == 1
        else ValueType("union", optional, (), tuple(kinds))
    )
