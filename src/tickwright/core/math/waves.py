"""Sine, cosine and tangent. A table has them at 1,024 steps of a turn."""

import math
from collections.abc import Callable
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from tickwright.core.math import tables
from tickwright.core.math.arrays import FEW, Floats, apply
from tickwright.core.math.tables import BITS, LONG_BITS, LONG_PI, ONE, PI, ROUNDER, Table, halves, pair

_STEPS, _QUARTER, _LAST = 1024, 256, 1023
_PER_RADIAN = ONE * _STEPS / (2 * PI)
_STEP_1, _STEP_2, _STEP_3, _STEP_4 = tables.pieces(2 * PI // _STEPS, 32, 57, 82)
_NEAR = float(1 << 20)
"""Below this, an angle's number of steps times any of a step's first three pieces is exact."""
_RADIANS_PER_DEGREE = PI / (180 * ONE)
_MANY_DEGREES = float(1 << 40)


def _sines() -> list[int]:
    terms = tables.exponential_terms(2 * PI // _STEPS)
    twice_cosine = 2 * (sum(terms[::4]) - sum(terms[2::4]))
    rising = [0, sum(terms[1::4]) - sum(terms[3::4])]
    while len(rising) < _QUARTER:
        rising.append((twice_cosine * rising[-1] >> BITS) - rising[-2])
    half = [*rising, ONE, *rising[:0:-1]]
    return half + [-sine for sine in half]


def _tables() -> tuple[Table, Table]:
    """The slope is kept as -1, 0 or 1 and a rest, so that near a root its larger part multiplies exactly."""
    sines = _sines()
    values = [pair(sine) for sine in sines[: 2 * _QUARTER]]
    values += [(0.0 - head, -tail) for head, tail in values]
    waves, points = [], []
    for (head, tail), slope in zip(values, sines[_QUARTER:] + sines[:_QUARTER], strict=True):
        whole = (slope + ONE // 2) >> BITS
        waves.append((head, tail, float(whole), (slope - whole * ONE) / ONE))
        points.append((slope / ONE, head))
    return Table(waves), Table(points)


_WAVE, _CIRCLE = _tables()
_WAVE_ROWS, _CIRCLE_ROWS = _WAVE.rows, _CIRCLE.rows


def _rest(x: Any, steps: Any) -> tuple[Any, Any]:
    """Return what is left of an angle without so many steps, as a float and its error."""
    near, third = x - steps * _STEP_1 - steps * _STEP_2, steps * _STEP_3
    rest = near - third
    return rest, near - rest - third - steps * _STEP_4


def _wave(row: Any, rest: Any, error: Any) -> tuple[Any, Any, Any]:
    """Return three terms of falling size, whose sum is the sine at `rest` past a row."""
    head, tail, whole, part = row
    square = rest * rest
    bend = error + rest * square * (square * (1 / 120) - 1 / 6)
    drop = square * (square * (1 / 24) - 0.5)
    return head, whole * rest, tail + whole * bend + head * drop + part * (rest + bend)


def _sine(step: Any, rest: Any, error: Any, look_up: Callable[[Any], Any]) -> Any:
    first, second, third = _wave(look_up(step & _LAST), rest, error)
    return first + (second + third)


def _cosine(step: Any, rest: Any, error: Any, look_up: Callable[[Any], Any]) -> Any:
    return _sine(step + _QUARTER, rest, error, look_up)


def _tangent(step: Any, rest: Any, error: Any, look_up: Callable[[Any], Any]) -> Any:
    sums = []
    for index in (step, step + _QUARTER):
        first, second, third = _wave(look_up(index & _LAST), rest, error)
        head = halves(first + (second + third))[0]
        sums.append((head, first - head + second + third))
    (sine, sine_tail), (cosine, cosine_tail) = sums
    rough = halves(sine / cosine)[0]
    return rough + (sine - rough * cosine + (sine_tail - rough * cosine_tail)) / (cosine + cosine_tail)


def _reduced(x: float) -> tuple[int, float, float]:
    """Return the step that is nearest to a finite angle, the rest, and the error of the rest."""
    if -_NEAR < x < _NEAR:
        steps = x * _PER_RADIAN + ROUNDER - ROUNDER
        return int(steps), *_rest(x, steps)
    top, bottom = x.as_integer_ratio()
    step, rest = divmod((top * _STEPS << LONG_BITS) // bottom + LONG_PI, 2 * LONG_PI)
    return step & _LAST, *pair(rest - LONG_PI, _STEPS << LONG_BITS)


def _of_number(kernel: Callable[..., float], x: float) -> float:
    if math.isfinite(x):
        return kernel(*_reduced(x), _WAVE_ROWS.__getitem__)
    if math.isinf(x):
        raise ValueError("math domain error")
    return math.nan


def _of_array(kernel: Callable[..., Floats], x: Floats) -> Floats:
    steps = np.rint(x * _PER_RADIAN)
    step, (rest, error) = steps.astype(np.int64), _rest(x, steps)
    sizes = np.abs(x)
    is_near = sizes.max() < _NEAR
    if not is_near:
        for index in np.flatnonzero((sizes >= _NEAR) & (sizes < np.inf)).tolist():
            step[index], rest[index], error[index] = _reduced(float(x[index]))
    result = kernel(step, rest, error, _WAVE.columns)
    if not is_near:
        result[~np.isfinite(x)] = np.nan
    if kernel is not _cosine and not x.all():
        np.copyto(result, x, where=x == 0)  # keeps the sign of a zero
    return result


@overload
def sin(x: float, /) -> float: ...
@overload
def sin(x: ArrayLike, /) -> Floats: ...
def sin(x: Any, /) -> Any:
    """Return the sine of an angle in radians."""
    if type(x) is not float:
        return apply(sin, lambda x: _of_array(_sine, x), x)
    if not -_NEAR < x < _NEAR:
        return _of_number(_sine, x)
    steps = x * _PER_RADIAN + ROUNDER - ROUNDER
    rest, error = _rest(x, steps)
    first, second, third = _wave(_WAVE_ROWS[int(steps) & _LAST], rest, error)
    return first + (second + third) if x else x


@overload
def cos(x: float, /) -> float: ...
@overload
def cos(x: ArrayLike, /) -> Floats: ...
def cos(x: Any, /) -> Any:
    """Return the cosine of an angle in radians."""
    if type(x) is not float:
        return apply(cos, lambda x: _of_array(_cosine, x), x)
    if not -_NEAR < x < _NEAR:
        return _of_number(_cosine, x)
    steps = x * _PER_RADIAN + ROUNDER - ROUNDER
    rest, error = _rest(x, steps)
    first, second, third = _wave(_WAVE_ROWS[int(steps) + _QUARTER & _LAST], rest, error)
    return first + (second + third)


@overload
def tan(x: float, /) -> float: ...
@overload
def tan(x: ArrayLike, /) -> Floats: ...
def tan(x: Any, /) -> Any:
    """Return the tangent of an angle in radians."""
    if type(x) is not float:
        return apply(tan, lambda x: _of_array(_tangent, x), x)
    return _of_number(_tangent, x) if x else x


@overload
def direction(degrees: float, /) -> tuple[float, float]: ...
@overload
def direction(degrees: Floats, /) -> tuple[Floats, Floats]: ...
def direction(degrees: Any, /) -> tuple[Any, Any]:
    """Return the cosine and the sine of an angle in degrees. They are exact at right angles."""
    x: Any
    y: Any
    if type(degrees) is float or not getattr(degrees, "ndim", 0):
        if not -_MANY_DEGREES < degrees < _MANY_DEGREES:
            if degrees != degrees:
                return math.nan, math.nan
            degrees = math.fmod(degrees, 360.0)
        degrees = float(degrees)
        steps = degrees * (_STEPS / 360) + ROUNDER - ROUNDER
        x, y = _CIRCLE_ROWS[int(steps) & _LAST]
    elif degrees.ndim == 1 and 0 < len(degrees) <= FEW and np.isfinite(degrees).all():
        x, y = np.array(list(zip(*map(direction, degrees.tolist()), strict=True)))
        return x, y
    else:
        degrees = np.asarray(degrees, np.float64)
        with np.errstate(invalid="ignore"):
            if not np.abs(degrees).max(initial=0.0) < _MANY_DEGREES:
                degrees = np.where(np.abs(degrees) < _MANY_DEGREES, degrees, np.fmod(degrees, 360.0))
            steps = np.rint(degrees * (_STEPS / 360))
            x, y = _CIRCLE.columns(steps.astype(np.int64) & _LAST)
    rest = (degrees - steps * (360 / _STEPS)) * _RADIANS_PER_DEGREE
    square = rest * rest
    rise = rest + rest * square * (square * (1 / 120) - 1 / 6)
    drop = square * (square * (1 / 24) - 0.5)
    return x + (x * drop - y * rise), y + (y * drop + x * rise)


def turned(points: Floats, degrees: Floats, /) -> Floats:
    """Turn each row of an (n, 2) array by its own angle, as `Vec2.rotated` does."""
    (cos, sin), xs, ys = direction(degrees), points[:, 0], points[:, 1]
    result = np.empty(points.shape)
    np.subtract(xs * cos, ys * sin, out=result[:, 0])
    np.add(xs * sin, ys * cos, out=result[:, 1])
    return result
