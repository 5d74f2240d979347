"""What the objects of data are made of."""

import dataclasses
import functools
from typing import Any

import msgspec
import numpy as np

SCALARS = frozenset({type(None), bool, int, float, str, bytes})


@functools.lru_cache(maxsize=256)
def field_names(kind: type) -> tuple[str, ...] | None:
    """Return the fields of a dataclass, a NamedTuple or a msgspec Struct, or None for any other class."""
    if dataclasses.is_dataclass(kind):
        return tuple(field.name for field in dataclasses.fields(kind))
    if issubclass(kind, msgspec.Struct):
        return kind.__struct_fields__
    return getattr(kind, "_fields", None) if issubclass(kind, tuple) else None


def attributes_of(record: Any) -> dict[str, Any]:
    """Return a record's fields, and what `__post_init__` added: reading calls no constructor to add it."""
    kind: type = type(record)
    held = {name: getattr(record, name) for name in field_names(kind) or () if hasattr(record, name)}
    added = getattr(record, "__dict__", {}) if dataclasses.is_dataclass(kind) else {}
    for name, value in list(added.items()):
        if not name.startswith("__") and not isinstance(getattr(kind, name, None), functools.cached_property):
            held.setdefault(name, value)
    return held


def set_attribute(record: Any, name: str, value: object) -> None:
    """Set an attribute of a dataclass or a Struct, even of a frozen one."""
    if isinstance(record, msgspec.Struct):
        msgspec.structs.force_setattr(record, name, value)
    else:
        object.__setattr__(record, name, value)


@functools.lru_cache(maxsize=256)
def is_mutable(kind: Any) -> bool:
    """Tell whether this is a class of data whose objects can change, or are equal only to themselves."""
    if dataclasses.is_dataclass(kind):
        options = getattr(kind, "__dataclass_params__")  # noqa: B009
    elif issubclass(kind, msgspec.Struct):
        options = kind.__struct_config__
    else:
        return kind in (list, dict, set, bytearray) or issubclass(kind, np.ndarray)
    return not (options.frozen and options.eq)
