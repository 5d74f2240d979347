"""Checking what games say about how things look, so that a mistake is reported at the line that made it."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from typing import Any, Generic, Literal, Protocol, Self, TypeAlias, TypeVar, overload

from tickwright.assets.font import Font
from tickwright.assets.image import Image
from tickwright.core.color import Color, ColorLike, is_nearly_black
from tickwright.core.errors import suggest
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.frame.looks import ADDITIVE, SCREEN, UNLIT

Blend: TypeAlias = Literal["alpha", "add"]
Align: TypeAlias = Literal["left", "center", "right"]

WHITE = Color(255, 255, 255)
MAX_LAYER = 1_000_000_000
MAX_LENGTH = 1e9

_Read = TypeVar("_Read")
_Written = TypeVar("_Written")
_Text = TypeVar("_Text", bound=str)

_MAX_COLORS = 4096
_colors: dict[ColorLike, Color] = {}


def to_color(value: ColorLike, name: str = "color") -> Color:
    try:
        return _colors[value]
    except KeyError:
        color = Color.parse(value)
    except TypeError:
        return Color.parse(value)
    if len(_colors) >= _MAX_COLORS:
        _colors.clear()
    if not is_nearly_black(color):
        _colors[value] = color
    return color


def to_number(value: Any, name: str) -> float:
    try:
        if -MAX_LENGTH <= value <= MAX_LENGTH:
            return float(value)
    except TypeError:
        raise TypeError(f"{name} is a number, not {value!r}") from None
    raise ValueError(f"{name} is a number within {MAX_LENGTH:,.0f} of zero, not {value!r}")


def to_length(value: Any, name: str) -> float:
    if to_number(value, name) < 0:
        raise ValueError(f"{name} cannot be negative, and was given {value!r}")
    return float(value)


def to_positive(value: Any, name: str) -> float:
    if to_number(value, name) <= 0:
        raise ValueError(f"{name} is a number above 0, not {value!r}")
    return float(value)


def to_amount(value: Any, name: str) -> float:
    """Return a number from 0 up. Less counts as 0, because an easing may overshoot on its way there."""
    number = to_number(value, name)
    return 0.0 if number < 0 else number


def to_opacity(value: Any, name: str = "opacity") -> float:
    amount = to_amount(value, name)
    return 1.0 if amount > 1 else amount


def to_vector(value: Any, name: str) -> Vec2:
    try:
        x, y = value
        if math.isfinite(x) and math.isfinite(y):
            return Vec2(to_number(x, name), to_number(y, name))
    except TypeError:
        raise TypeError(f"{name} is two numbers, not {value!r}") from None
    except ValueError:
        pass
    raise ValueError(f"{name} is two numbers within {MAX_LENGTH:,.0f} of zero, not {value!r}")


def to_rect(value: Any, name: str) -> Rect:
    try:
        x, y, width, height = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} is (x, y, width, height), not {value!r}") from None
    return Rect(to_number(x, name), to_number(y, name), to_length(width, name), to_length(height, name))


def to_layer(value: Any, name: str = "layer") -> int:
    if type(value) is int and -MAX_LAYER <= value <= MAX_LAYER:
        return value
    if to_number(value, name) % 1:
        raise ValueError(f"{name} is a whole number, not {value!r}")
    return int(value)


def to_flag(value: Any, name: str) -> bool:
    return bool(value)


def to_choice(value: Any, name: str, choices: tuple[_Text, ...]) -> _Text:
    if value not in choices:
        allowed = " or ".join(map(repr, choices))
        raise ValueError(f"{name} is {allowed}, not {value!r}.{suggest(str(value), choices)}")
    return choices[choices.index(value)]


_BLENDS: tuple[Blend, ...] = ("alpha", "add")
_ALIGNS: tuple[Align, ...] = ("left", "center", "right")


def to_blend(value: Any, name: str = "blend") -> Blend:
    return to_choice(value, name, _BLENDS)


def to_align(value: Any, name: str = "align") -> Align:
    return to_choice(value, name, _ALIGNS)


def to_image(value: Any, name: str = "image") -> str | Image | None:
    if value is None or isinstance(value, str | Image):
        return value
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    raise TypeError(f"{name} is a path or a tw.Image, not {value!r:.60}")


def to_font(value: Any, name: str = "font") -> str | Font | None:
    if value is None or isinstance(value, str | Font):
        return value
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    raise TypeError(f"{name} is the path of a TTF or OTF file, or a tw.Font, not {value!r:.60}")


def faded(color: Color, opacity: float) -> Color:
    """Return a colour whose alpha is multiplied by an opacity."""
    return color if opacity == 1 else Color(color.r, color.g, color.b, int(color.a * opacity + 0.5))


def flags_of(blend: Blend, lit: bool, screen: bool) -> int:
    flags = (0 if lit else UNLIT) | (SCREEN if screen else 0)
    return flags if blend == "alpha" or to_blend(blend) == "alpha" else flags | ADDITIVE


class _Watched(Protocol):
    def _changed(self) -> None: ...


class Checked(Generic[_Read, _Written]):
    """An attribute that is checked when it is set. A new value that `_changed` refuses is not kept."""

    def __init__(self, check: Callable[[_Written, str], _Read]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self._label = name, f"{owner.__name__}.{name}"

    @overload
    def __get__(self, owner: None, kind: type) -> Self: ...
    @overload
    def __get__(self, owner: _Watched, kind: type) -> _Read: ...
    def __get__(self, owner: _Watched | None, kind: type) -> Any:
        return self if owner is None else owner.__dict__[self._name]

    def __set__(self, owner: _Watched, value: _Written) -> None:
        values, new = owner.__dict__, self._check(value, self._label)
        old = values.get(self._name, new)
        values[self._name] = new
        if old is not new and old != new:
            try:
                owner._changed()
            except Exception:
                values[self._name] = old
                raise
