"""Reading an object whose keys are known, however they are spelled."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from tickwright.core.errors import suggest
from tickwright.fields.frozen import thaw
from tickwright.fields.kinds import Kind, Schema, show
from tickwright.fields.where import Where
from tickwright.files.mistakes import Mistake
from tickwright.files.spelling import COMMENT_KEYS, fold, is_comment_key

_MAX_WARNINGS = 20


@dataclass(frozen=True)
class FieldInfo:
    """One field that a file or an inspector can set."""

    name: str
    type: Kind
    default: Any = None
    """As a file would have it."""
    required: bool = False
    is_argument: bool = True
    """False for a field that the class's own `__init__` does not take, which is assigned afterwards."""
    has_default: bool = True
    annotation: Any = Any


def field_named(fields: Iterable[FieldInfo], name: str) -> FieldInfo | None:
    """Return the field with this name, or else one that differs only in letter case and underscores."""
    exact = next((field for field in fields if field.name == name), None)
    return exact or next((field for field in fields if fold(field.name) == fold(name)), None)


@lru_cache(maxsize=256)
def _by_spelling(keys: tuple[str, ...]) -> dict[str, str]:
    return {fold(key): key for key in reversed(keys)} | {key: key for key in keys}


def match_keys(data: Any, keys: tuple[str, ...], where: Where) -> tuple[dict[str, str], list[str]]:
    """Return how an object spells each of the `keys` that it has, and its other keys."""
    if not isinstance(data, (dict, Mapping)):
        raise where.error(f" is {show(thaw(data))}, but must be an object, {{...}}.")
    known, others = _by_spelling(keys), []
    found: dict[str, str] = {}
    for written, value in data.items():
        key = known.get(written) or known.get(fold(str(written)))
        if key is None:
            others.append(written)
        elif key not in found or data[found[key]] is None:
            found[key] = written
        elif value is not None and value != data[found[key]]:
            raise where.error(
                f" gives {key!r} twice, as both {found[key]!r} and {written!r}. Keep only one.", written
            )
    return found, others


def warn_of_keys(
    others: Iterable[str],
    keys: Sequence[str],
    where: Where,
    wording: str = "has an unknown key, {}, which is",
) -> None:
    """Warn of the keys that are neither known nor notes. The log gets only so many, and a tool gets all."""
    unknown = [str(key) for key in others if not is_comment_key(str(key))]
    most = _MAX_WARNINGS if where.warn_to is Mistake.log else len(unknown)
    for key in unknown[:most]:
        hint = suggest(key[:60], keys) or f" The keys are {', '.join(keys)}." * bool(keys)
        where.warn(f" {wording.format(repr(key[:60]))} ignored.{hint}", key)
    if len(unknown) > most:
        where.warn(f" has {len(unknown) - most} more unknown keys.", unknown[most])


def read_object(data: Any, keys: tuple[str, ...], where: Where) -> dict[str, Any]:
    """Return an object's values by their proper keys, and warn of its other keys."""
    found, others = match_keys(data, keys, where)
    warn_of_keys(others, keys, where)
    return {key: data[written] for key, written in found.items()}


def read_fields(fields: Sequence[FieldInfo], data: Any, where: Where) -> dict[str, Any]:
    """Read a file's values by field name. A bad or missing one raises `ConfigError`; an unknown one warns."""
    kinds = {field.name: field.type for field in fields}
    found, others = match_keys(data, tuple(kinds), where)
    if others:
        warn_of_keys(others, tuple(kinds), where, "has no field {}, which is kept and")
    values = {
        name: kinds[name].read(data[written], where.at(written, name))
        for name, written in found.items()
        if data[written] is not None or kinds[name].optional
    }
    for field in fields:
        if field.required and field.name not in values:
            raise where.error(f" needs {field.name!r}: {field.type.allowed}.")
    return values


def object_schema(properties: Mapping[str, Schema], *required: str) -> Schema:
    """Return the JSON Schema of an object that has only these keys, and notes."""
    schema = {"type": "object", "properties": properties, "patternProperties": {COMMENT_KEYS: {}}}
    return schema | {"additionalProperties": False} | ({"required": list(required)} if required else {})


def schema_ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}
