"""Numbers, points and the like, which JSON has no form for. Each is a list that begins with a tag."""

from __future__ import annotations

import base64
import datetime
import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.game.states.arrays import dtype_as_data, dtype_from_data

_LONGEST_NUMBER = 10_000


def int_as_data(value: int) -> Any:
    """Beyond 53 bits, other programs would round a JSON number."""
    return int(value) if -(2**53) < value < 2**53 else ["int", hex(value)]


def float_as_data(value: float) -> Any:
    return float(value) if math.isfinite(value) else ["float", repr(float(value))]


class Scalar(NamedTuple):
    tag: str
    kind: type
    parts: Callable[[Any], Any]
    """Gives the values that it is made from."""
    make: Callable[..., Any]


def _short(text: str) -> str:
    if type(text) is not str or len(text) > _LONGEST_NUMBER:
        raise ValueError(f"a number has at most {_LONGEST_NUMBER:,} digits")
    return text


def _numbers(*values: Any) -> tuple[Any, ...]:
    if not all(isinstance(value, int | float | np.number | np.bool_) for value in values):
        raise ValueError(f"{values!r:.60} are not all numbers")
    return values


def _iso(value: Any) -> tuple[str]:
    return (value.isoformat(),)


def _numpy_number(dtype: str, text: str) -> Any:
    return np.frombuffer(base64.b64decode(_short(text)), dtype_from_data(dtype), 1)[0]


SCALARS = (
    Scalar("Vec2", Vec2, tuple, lambda *parts: Vec2(*_numbers(*parts))),
    Scalar("Rect", Rect, tuple, lambda *parts: Rect(*_numbers(*parts))),
    Scalar("Color", Color, tuple, lambda *parts: Color(*_numbers(*parts))),
    Scalar(
        "numpy", np.generic, lambda v: (v.dtype.str, base64.b64encode(v.tobytes()).decode()), _numpy_number
    ),
    Scalar("dtype", np.dtype, lambda value: (dtype_as_data(value),), dtype_from_data),
    Scalar("int", int, lambda value: (hex(value),), lambda text: int(_short(text), 16)),
    Scalar("float", float, lambda value: (repr(value),), lambda text: float(_short(text))),
    Scalar(
        "complex", complex, lambda value: (value.real, value.imag), lambda *parts: complex(*_numbers(*parts))
    ),
    Scalar("bytes", bytes, lambda value: (base64.b64encode(value).decode(),), base64.b64decode),
    Scalar("range", range, lambda value: (value.start, value.stop, value.step), range),
    Scalar("slice", slice, lambda value: (value.start, value.stop, value.step), slice),
    Scalar("Decimal", Decimal, lambda value: (str(value),), lambda text: Decimal(_short(text))),
    Scalar("Fraction", Fraction, Fraction.as_integer_ratio, lambda top, bottom: Fraction(top, bottom)),
    Scalar("datetime", datetime.datetime, _iso, datetime.datetime.fromisoformat),
    Scalar("date", datetime.date, _iso, datetime.date.fromisoformat),
    Scalar("time", datetime.time, _iso, datetime.time.fromisoformat),
    Scalar(
        "timedelta", datetime.timedelta, lambda v: (v.days, v.seconds, v.microseconds), datetime.timedelta
    ),
)
