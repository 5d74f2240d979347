"""Strict checks on the values that code gives, so that a mistake is reported at the line that made it.

Each takes a value and the name to call it by, and returns it in its proper form. A value of the wrong
type raises `TypeError`, and one that is out of range raises `ValueError`. Files are read more leniently,
by `kinds`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar, overload

from tickwright.core.color import Color, ColorLike, is_nearly_black
from tickwright.core.errors import suggest
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2

LIMIT = 1e9
"""No coordinate, size, speed or force may be larger than this."""

_Read = TypeVar("_Read")
_Written = TypeVar("_Written")
_Word = TypeVar("_Word", bound=str)


def _float_pair(value: Any) -> Vec2:
    x, y = value
    return Vec2(float(x), float(y))


_CONVERSIONS: dict[str, Callable[[Any], Any]] = {
    "float": float,
    "int": int,
    "bool": bool,
    "Vec2": _float_pair,
}
_MAX_COLORS = 4096
_colors: dict[ColorLike, Color] = {}


def to_number(value: Any, name: str, low: float = -LIMIT, high: float = LIMIT) -> float:
    """Return a number within bounds, as a float. True counts as 1, as in `volume = not muted`."""
    try:
        if low <= value <= high:
            return float(value)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a number, not {value!r:.60}.") from None
    raise ValueError(f"{name} must be a number from {low:,.10g} to {high:,.10g}, not {value!r:.60}.")


def to_length(value: Any, name: str) -> float:
    """Return a number from 0 up."""
    return to_number(value, name, 0.0)


def to_positive(value: Any, name: str) -> float:
    """Return a number above 0."""
    if to_number(value, name) <= 0:
        raise ValueError(f"{name} must be a number above 0, not {value!r}.")
    return float(value)


def to_fraction(value: Any, name: str) -> float:
    """Return a number from 0 to 1."""
    return to_number(value, name, 0.0, 1.0)


def to_amount(value: Any, name: str) -> float:
    """Return a number from 0 up. Less counts as 0, because an easing may overshoot on its way there."""
    number = to_number(value, name)
    return 0.0 if number < 0 else number


def to_whole(value: Any, name: str, low: float = -LIMIT, high: float = LIMIT) -> int:
    """Return a whole number within bounds. 3.0 will do for 3."""
    if not (isinstance(value, int) and low <= value <= high) and to_number(value, name, low, high) % 1:
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    return int(value)


def to_vector(value: Any, name: str) -> Vec2:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be two numbers, not {value!r:.60}.") from None
    return Vec2(to_number(x, name), to_number(y, name))


def to_rect(value: Any, name: str) -> Rect:
    try:
        x, y, width, height = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be (x, y, width, height), not {value!r:.60}.") from None
    return Rect(to_number(x, name), to_number(y, name), to_length(width, name), to_length(height, name))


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


def to_flag(value: Any, name: str) -> bool:
    """Return True or False, and refuse all else but 1 and 0."""
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r:.60}.")
    return bool(value)


def to_truth(value: Any, name: str) -> bool:
    """Return whether any value is true, as `if` would."""
    return bool(value)


def to_choice(value: Any, name: str, choices: tuple[_Word, ...]) -> _Word:
    if value not in choices:
        allowed = " or ".join(map(repr, choices))
        raise ValueError(f"{name} must be {allowed}, not {value!r:.60}.{suggest(str(value), choices)}")
    return choices[choices.index(value)]


def check_for(declared: str, name: str) -> Callable[[Any], Any]:
    """Return the check of a game's own field, by the name of its type. It sets no bounds."""
    convert: Any = _CONVERSIONS.get(declared)

    def check(value: Any) -> Any:
        if type(value) is convert:
            return value
        try:
            if isinstance(value, str) or (declared == "int" and int(value) != value):
                raise TypeError
            return convert(value)
        except (TypeError, ValueError, OverflowError):
            raise TypeError(f"{name} is declared as {declared}, so it cannot hold {value!r}") from None

    return check if declared in _CONVERSIONS else lambda value: value


class _Watched(Protocol):
    def _changed(self) -> None: ...


class Checked(Generic[_Read, _Written]):
    """An attribute that is checked when it is set. A new value that `_changed` refuses is not kept."""

    def __init__(self, check: Callable[[_Written, str], _Read]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name, self._label = name, f"{owner.__name__}.{name}"

    if TYPE_CHECKING:  # without a `__get__` at run time, reading it costs no call

        @overload
        def __get__(self, owner: None, kind: type) -> Self: ...
        @overload
        def __get__(self, owner: _Watched, kind: type) -> _Read: ...
        def __get__(self, owner: _Watched | None, kind: type) -> Any: ...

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
