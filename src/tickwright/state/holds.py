"""Checks the values of a save against the types that were declared for them."""

from __future__ import annotations

import math
from collections import abc
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeAlias, Union, get_args, get_origin

import numpy as np

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2

Count: TypeAlias = Annotated[int, range(2**62)]
_LARGEST = 2**126


def fits(value: Any, kind: Any) -> bool:
    """Tell whether a value is of a type. A `float` is finite, and `Annotated` gives the values allowed."""
    origin, parts = get_origin(kind), get_args(kind)
    if origin is None:
        return _is_a(value, kind)
    if origin in (Union, UnionType):
        return any(fits(value, part) for part in parts)
    if origin is Annotated:
        return fits(value, parts[0]) and int(value) in parts[1]
    if origin is Literal:
        return isinstance(value, str) and value in parts
    if not isinstance(value, origin):
        return False
    if origin is tuple and parts[-1] is not ...:
        return len(value) == len(parts) and all(map(fits, value, parts))
    if origin in (tuple, list):
        return all(fits(item, parts[0]) for item in value)
    if origin is dict:
        return all(fits(key, parts[0]) and fits(item, parts[1]) for key, item in value.items())
    return origin is not type or issubclass(value, parts[0])


def _is_a(value: Any, kind: Any) -> bool:
    if kind is float:
        return isinstance(value, Real) and -_LARGEST < value < _LARGEST  # type: ignore[operator]
    if kind is int:
        return isinstance(value, Integral) and -_LARGEST < int(value) < _LARGEST
    if kind is bool:
        return isinstance(value, bool | np.bool_)
    if kind in (Vec2, Rect):
        return isinstance(value, kind) and all(map(math.isfinite, value))
    if kind is abc.Callable:
        return callable(value)
    return kind is Any or isinstance(value, NoneType if kind is None else kind)
