"""Learning from a class's annotations which fields a file can set, and the kind of each."""

from __future__ import annotations

import builtins
import collections.abc
import dataclasses
import enum
import os
import sys
import types
import typing
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import Rect, RectLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields import kinds
from tickwright.fields.compound import AnyOf, ListOf, MappingOf, TupleOf
from tickwright.fields.declared import REQUIRED, declared_fields, parameters_of
from tickwright.fields.frozen import freeze
from tickwright.fields.kinds import ANY, PATH, TEXT, Choice, EntityLink, FilePath, Kind, to_data
from tickwright.fields.objects import FieldInfo

UNSUPPORTED = Kind()
KINDS: dict[type, Kind] = {
    bool: kinds.FLAG,
    int: kinds.INTEGER,
    float: kinds.NUMBER,
    Vec2: kinds.VECTOR,
    Rect: kinds.RECT,
    Color: kinds.COLOR,
    Path: PATH,
    object: ANY,
}
"""The kind of each class. A folder above adds its own classes, as `world` does entities."""

_ALIASES = {Color: ColorLike, Rect: RectLike, Vec2: VecLike}
_USUAL_NAMES = {**vars(typing), **vars(collections.abc), **vars(builtins)}
"""For names that a module imports only for type checkers."""
_USUAL_NAMES.update(VecLike=VecLike, RectLike=RectLike, ColorLike=ColorLike)


class Unresolved(dict[str, Any]):
    """Stands for a name that only type checkers can see. As a `dict`, it can be subscripted."""


def fields_of(
    cls: type, assets: Mapping[str, str], known: tuple[type, ...] = (), *, runs_code: bool = True
) -> tuple[FieldInfo, ...]:
    """Return the parameters of a class's own `__init__`, and then its public annotated fields.

    `assets` has the fields that name files. Annotations may name the `known` classes without importing them.
    Unless it `runs_code`, a default that a dataclass's factory makes is given as None.
    """
    is_engines = cls.__module__.startswith("tickwright.")
    init = getattr(cls, "__new__" if issubclass(cls, tuple) else "__init__")
    names = _USUAL_NAMES | {each.__name__: each for each in (*KINDS, *known)}
    for base in reversed(cls.__mro__):
        names.update({name: inner for name, inner in vars(base).items() if isinstance(inner, type)})
        names.update(getattr(sys.modules.get(base.__module__), "__dict__", {}))
    names.update(getattr(init, "__globals__", {}))
    parameters = parameters_of(init)[1:] if init is not object.__init__ else []
    takes_any = any(p.kind is p.VAR_KEYWORD for p in parameters)
    declared = declared_fields(cls) if takes_any or not is_engines or issubclass(cls, tuple) else {}
    factories = (
        {f.name: f.default_factory for f in dataclasses.fields(cls)} if dataclasses.is_dataclass(cls) else {}
    )

    def described(name: str, annotation: Any, default: Any) -> FieldInfo:
        if annotation is REQUIRED:
            annotation = Any if default in (None, REQUIRED) else type(default)
            hint = annotation if isinstance(default, int | float | str) else Any
        else:
            annotation = hint = _resolved(annotation, names, is_engines)
        kind = kind_of(annotation, FilePath(assets[name]) if name in assets else TEXT)
        if isinstance(kind, kinds.Text) and name.endswith("path"):
            kind = FilePath(optional=kind.optional)
        data = None
        with suppress(TypeError):
            data = None if default is REQUIRED else freeze(to_data(default))
            if isinstance(kind, kinds.Colour) and data is not None:
                data = Color.parse(data).hex
        return FieldInfo(name, kind, data, has_default=default is not REQUIRED, annotation=hint)

    found = {}
    for p in parameters:
        if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and not p.name.startswith("_"):
            annotation = declared[p.name].annotation if p.name in declared else p.annotation
            default = p.default
            if callable(factory := factories.get(p.name)):
                default = factory() if runs_code else None
            found[p.name] = replace(described(p.name, annotation, default), required=default is REQUIRED)
    others = [name for name in declared if name not in found]
    if is_engines:  # what a slider has of its own comes before what every widget has
        others.sort(key=lambda name: [name not in vars(base) for base in cls.__mro__])
    for name in others:
        # One with no default is usually assigned in on_start, so a file need not give it.
        found[name] = replace(described(*declared[name]), is_argument=takes_any)
    return tuple(found.values())


def _resolved(annotation: Any, names: dict[str, Any], may_name_kind: bool) -> Any:
    """Evaluate an annotation. One of the engine's may name its own kind, as `Annotated[type, kind]`."""
    try:
        holder = types.SimpleNamespace(__annotations__={"field": annotation})
        return typing.get_type_hints(holder, {}, names, include_extras=may_name_kind)["field"]
    except NameError as error:
        if error.name is None or error.name in names:
            return Unresolved
        return _resolved(annotation, {**names, error.name: Unresolved}, may_name_kind)
    except Exception:  # an annotation is any expression
        return Unresolved


def kind_of(annotation: Any, text: Kind = TEXT) -> Kind:
    """Return how a file holds values of an annotation, or `UNSUPPORTED`. `text` is the kind of `str`."""
    origin, arguments = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return _union(list(arguments), text)
    if origin is typing.Annotated and isinstance(arguments[1], Kind):
        return arguments[1]
    if origin is Literal:
        return Choice(tuple(choice for choice in arguments if choice is not None), optional=None in arguments)
    if origin is Any:
        return ANY
    if not isinstance(origin, type):
        return UNSUPPORTED
    if origin is str or issubclass(origin, os.PathLike):
        return text if origin is str or text != TEXT else PATH
    if origin in KINDS:
        return KINDS[origin]
    if issubclass(origin, enum.Enum):
        return Choice(tuple(member.name for member in origin), _second_names(origin), origin)
    if origin is tuple and arguments == (float, float):
        return kinds.VECTOR
    inner = tuple(kind_of(argument, text) for argument in arguments if argument is not ...) or (ANY,)
    if any(type(kind) in (Kind, EntityLink) for kind in inner):
        return UNSUPPORTED
    if origin is tuple and arguments and ... not in arguments:
        return TupleOf(inner)
    if origin in (list, tuple, collections.abc.Sequence, collections.abc.Iterable):
        return ListOf(inner[0], as_list=origin is list)
    if origin in (dict, collections.abc.Mapping) and arguments[:1] in ((), (str,)):
        return MappingOf(inner[-1])
    return UNSUPPORTED


def _second_names(members: type[enum.Enum]) -> dict[str, str]:
    return {name: member.name for name, member in members.__members__.items() if name != member.name}


def _union(members: list[Any], text: Kind) -> Kind:
    for proper, alias in _ALIASES.items():
        if proper in members and all(member in members for member in typing.get_args(alias)):
            members = [m for m in members if m is proper or m not in typing.get_args(alias)]
    options = list(dict.fromkeys(kind_of(member, text) for member in members))
    options = [kind for kind in options if kind != UNSUPPORTED] or [UNSUPPORTED]
    if any(isinstance(kind, FilePath) or getattr(kind, "parse", None) for kind in options):
        options = [kind for kind in options if kind != TEXT]
    kind = options[0] if len(options) == 1 else AnyOf(tuple(options))
    return replace(kind, optional=kind.optional or type(None) in members)
