"""Checks on the numbers that physics takes. Chipmunk aborts the process on bad ones, so none may reach it."""

import math
from collections.abc import Iterable
from numbers import Real

from tickwright.core.vec2 import Vec2, VecLike

LIMIT = 1e9
"""No coordinate, size, speed or force may be larger than this."""
MIN_SIZE = 0.01


def number(name: str, value: float, low: float = -LIMIT, high: float = LIMIT) -> float:
    """Return `value` as a float, or raise an error that names it and the range."""
    if type(value) is not float and (isinstance(value, bool) or not isinstance(value, Real)):
        raise TypeError(f"{name} must be a number, not {value!r}.")
    if not low <= value <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}.")
    return float(value)


def size(name: str, value: float) -> float:
    return number(name, value, MIN_SIZE)


def amount(name: str, value: float) -> float:
    return number(name, value, 0.0)


def share(name: str, value: float) -> float:
    return number(name, value, 0.0, 1.0)


def limit(name: str, value: float | None) -> float | None:
    """Check an amount for which `None` means no limit."""
    return None if value is None or value == math.inf else amount(name, value)


def pair(name: str, value: VecLike) -> Vec2:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be a pair of numbers, not {value!r}.") from None
    return Vec2(number(name, x), number(name, y))


def flag(name: str, value: bool) -> bool:
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r}.")
    return bool(value)


def layer(name: str, value: str) -> str:
    if not isinstance(value, str) or not value:
        raise TypeError(f"{name} must be a layer's name, such as 'enemy', not {value!r}.")
    return value


def mask(name: str, value: Iterable[str] | None) -> tuple[str, ...] | None:
    """Check a list of layers. `None` stands for all of them, and one name for a list of one."""
    if value is None:
        return None
    if isinstance(value, str):
        return (layer(name, value),)
    if not isinstance(value, Iterable):
        raise TypeError(f"{name} must be a list of layer names, or None for all, not {value!r}.")
    return tuple(sorted({layer(name, item) for item in value}))
