"""Fits the fields that an earlier version of a class saved to the class as it is now."""

from __future__ import annotations

import copy
import dataclasses
import inspect
from collections.abc import Iterator
from types import CodeType
from typing import Any, NamedTuple

from tickwright.fields.declared import REQUIRED, declared_fields
from tickwright.state.declaration import is_engine_class
from tickwright.state.layout import stored_in

SET_UP_METHODS = ("__init__", "on_open", "on_create", "on_start")
_SIMPLE = (bool, int, float, str, type(None))


class Outline(NamedTuple):
    """What a save remembers of one of the game's classes."""

    version: int
    fields: tuple[str, ...]
    """Those that it annotates."""
    defaults: dict[str, Any]
    """The defaults that are numbers, text and the like. An object lacks these until they are set."""
    set_up: tuple[str, ...]
    """The attributes that its `SET_UP_METHODS` assign."""


def outline_of(kind: type) -> Outline:
    fields = declared_fields(kind)
    defaults = {name: field.default for name, field in fields.items() if type(field.default) in _SIMPLE}
    methods = (vars(base).get(name) for base in own_bases(kind) for name in SET_UP_METHODS)
    return Outline(
        version_of(kind), tuple(fields), defaults, tuple(sorted(set().union(*map(stored_in, methods))))
    )


def version_of(kind: type) -> int:
    """Return a class's `state_version`. One that has a `migrate_state` and no number is at 1."""
    version = getattr(kind, "state_version", int(hasattr(kind, "migrate_state")))
    if type(version) is not int:
        raise TypeError(f"{kind.__name__}.state_version must be a whole number, not {version!r:.60}")
    return version


def own_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__[:-1] if not is_engine_class(base)]


def needs_migration(kind: type, version: int) -> bool:
    if version > version_of(kind):
        raise ValueError(
            f"it was saved by a newer version of the game: {kind.__name__} had the state_version {version}"
        )
    return version < version_of(kind) and hasattr(kind, "migrate_state")


def migrate(kind: Any, fields: dict[str, Any], version: int) -> None:
    try:
        kind.migrate_state(fields, version)
    except Exception as error:
        raise ValueError(f"{kind.__name__}.migrate_state failed: {type(error).__name__}: {error}") from error


class Patch:
    """The way from an outline to a class."""

    def __init__(self, kind: type, earlier: Outline, *, migrates: bool = True) -> None:
        self._kind, self._earlier = kind, earlier
        self._migrates = needs_migration(kind, earlier.version) and migrates
        fields = declared_fields(kind)
        self._removed = {name for name in earlier.fields if name not in fields}
        if self._removed:
            self._removed -= _mentioned_by(kind)
        self._added = [field for name, field in fields.items() if name not in earlier.fields]

    def apply(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return one object's fields, by the names that saves give them, as the class wants them now."""
        fields = dict(fields)
        if self._migrates:
            unset = {name: value for name, value in self._earlier.defaults.items() if name not in fields}
            fields = unset | fields
            migrate(self._kind, fields, self._earlier.version)
            fields = {name: value for name, value in fields.items() if unset.get(name, REQUIRED) is not value}
        for name in self._removed:
            fields.pop(name, None)
        for name, _annotation, default in self._added:
            if name not in fields:
                fields.update((name, value) for value in self._own_default(name, default))
        return fields

    def _own_default(self, name: str, default: object) -> Iterator[object]:
        """Yield a new field's default, unless objects read it off the class."""
        field = getattr(self._kind, "__dataclass_fields__", {}).get(name)
        if field is not None and field.default_factory is not dataclasses.MISSING:
            yield field.default_factory()
        elif field is not None and field.default is not dataclasses.MISSING:
            yield field.default
        elif isinstance(default, list | dict | set):
            yield copy.deepcopy(default)


def _mentioned_by(kind: type) -> set[str]:
    members = [member for base in own_bases(kind) for member in vars(base).values()]
    codes = [member.__code__ for member in members if inspect.isfunction(member)]
    for code in codes:  # grows by the functions inside
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return {name for code in codes for name in code.co_names}
