"""The length and the angle of a vector."""

import math
from collections.abc import Sequence
from math import sqrt
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from tickwright.core.math.arrays import Floats, apply, plain_nans
from tickwright.core.math.tables import PI, ROUNDER, Table, arctangent, halves, pair

# Between these, nothing that matters overflows or underflows. Other numbers are first scaled by _SCALE.
_LEAST, _MOST, _SCALE = 1 / (1 << 400), float(1 << 400), float(1 << 600)
_LEAST_SQUARE, _MOST_SQUARE = _LEAST * _LEAST, _MOST * _MOST
_NEGLIGIBLE = 1 / (1 << 60)
_SLOPES = 128


def _angles() -> Table:
    """For four octants and each slope from 0 to 1, the angle, negated where it falls with the slope."""
    angles = [0]
    for slope in range(_SLOPES):
        angles.append(angles[-1] + arctangent(_SLOPES, _SLOPES * _SLOPES + slope * (slope + 1)))
    return Table(pair(start + angle) for start in (0, -PI // 2, -PI, PI // 2) for angle in angles)


_ANGLES = _angles()


def _scale(size: Any) -> Any:
    return (size > _MOST) * (1 / _SCALE) + (size < _LEAST) * _SCALE + ((size >= _LEAST) & (size <= _MOST))


def _angle(short: Any, long: Any, slope: Any, steps: Any, row: Any) -> Any:
    """Return the angle, up to its sign, for a slope that is `short / long` rounded and near a row's."""
    (slope_head, slope_tail), (long_head, long_tail) = halves(slope), halves(long)
    error = (short - slope_head * long_head - slope_head * long_tail) / long - slope_tail
    near = steps * (1 / _SLOPES)
    rest, product = slope - near, slope * near
    loss = rest * product / (1.0 + product)
    turn = rest - loss  # the tangent of the angle between the two slopes
    square = turn * turn
    bend = turn * square * (square * (1 / 5 - square * (1 / 7)) - 1 / 3)
    return row[0] + (rest + (row[1] + error * (slope > _NEGLIGIBLE) / (1.0 + product) + bend - loss))


def _atan2_of_arrays(y: Floats, x: Floats) -> Floats:
    across, down = np.abs(x), np.abs(y)
    short, long = np.minimum(across, down), np.maximum(across, down)
    long[long == 0] = 1.0
    slope = short / long
    if not (is_plain := long.min() >= _LEAST and long.max() <= _MOST):
        endless = np.isinf(long)
        short[endless] = slope[endless] = np.isinf(short[endless])
        long[endless] = 1.0
        scale = _scale(long)
        short, long = short * scale, long * scale
    steps = np.rint(slope * _SLOPES)
    index = steps.astype(np.int64) + ((down > across) + 2 * np.signbit(x)) * (_SLOPES + 1)
    angles: Floats = np.copysign(_angle(short, long, slope, steps, _ANGLES.columns(index)), y)
    return angles if is_plain else plain_nans(angles)


@overload
def atan2(y: float, x: float, /) -> float: ...
@overload
def atan2(y: ArrayLike, x: ArrayLike, /) -> Floats: ...
def atan2(y: Any, x: Any, /) -> Any:
    """Return the angle of the vector (x, y) in radians, from -pi to pi."""
    if type(y) is not float or type(x) is not float:
        return apply(atan2, _atan2_of_arrays, y, x)
    short, long, octant = abs(y), abs(x), 2 if math.copysign(1.0, x) < 0 else 0
    if short > long:
        short, long, octant = long, short, octant + 1
    elif not short <= long:
        return math.nan
    if long == 0 or long == math.inf:
        short, long = float(short == math.inf), 1.0
    slope = short / long
    if not _LEAST <= long <= _MOST:
        short, long = short * _scale(long), long * _scale(long)
    steps = slope * _SLOPES + ROUNDER - ROUNDER
    row = _ANGLES.rows[int(steps) + octant * (_SLOPES + 1)]
    return math.copysign(_angle(short, long, slope, steps, row), y)


def _hypot_of_arrays(x: Floats, y: Floats) -> Floats:
    squares = x * x
    squares += y * y
    result = np.sqrt(squares)
    if squares.min() >= _LEAST_SQUARE and squares.max() <= _MOST_SQUARE:
        return result
    odd = ~(squares <= _MOST_SQUARE) | (squares < _LEAST_SQUARE) & ((x != 0) | (y != 0))
    if odd.any():
        x, y, scale = x[odd], y[odd], np.where(squares[odd] < 1, _SCALE, 1 / _SCALE)
        scaled = np.sqrt(np.square(x * scale) + np.square(y * scale)) / scale
        result[odd] = np.where(np.isinf(x) | np.isinf(y), np.inf, plain_nans(scaled))
    return result


@overload
def hypot(x: float, y: float, /) -> float: ...
@overload
def hypot(x: ArrayLike, y: ArrayLike, /) -> Floats: ...
def hypot(x: Any, y: Any, /) -> Any:
    """Return the length of the vector (x, y)."""
    if type(x) is not float or type(y) is not float:
        if not isinstance(x, (int, float)) or not isinstance(y, (int, float)):
            return apply(hypot, _hypot_of_arrays, x, y)
        x, y = float(x), float(y)
    square = x * x + y * y
    if _LEAST_SQUARE <= square <= _MOST_SQUARE or not (x or y):
        return sqrt(square)
    if math.isinf(x) or math.isinf(y):
        return math.inf
    scale = _SCALE if square < 1 else 1 / _SCALE
    x, y = x * scale, y * scale
    return sqrt(x * x + y * y) / scale if square == square else math.nan


def dist(a: Sequence[float], b: Sequence[float], /) -> float:
    """Return the distance between two points."""
    x, y = a[0] - b[0], a[1] - b[1]
    if type(square := x * x + y * y) is float and _LEAST_SQUARE <= square <= _MOST_SQUARE:
        return sqrt(square)
    return hypot(x, y)


def lengths(xs: Floats, ys: Floats, /) -> Floats:
    """Return `hypot` of vectors that are known to be far from overflow, at less cost for a few."""
    return np.sqrt(xs * xs + ys * ys)
