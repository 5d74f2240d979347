"""Exponentials, logarithms and powers."""

import math
from collections.abc import Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from tickwright.core.math import tables
from tickwright.core.math.arrays import Floats, apply, plain_nans
from tickwright.core.math.tables import BITS, LN2, ONE, ROUNDER, Table, halves, pair, pieces

_STEPS = 128
"""The table of exponentials has so many steps from 1 to 2."""
_PER_UNIT = ONE * _STEPS / LN2
_STEP_HEAD, _STEP_TAIL = pieces(LN2 // _STEPS, 41)
_LN2_HEAD, _LN2_TAIL = pieces(LN2, 42)
_FAR = 750.0
"""Beyond this an exponential is 0 or too large."""
_HUGE = float(1 << 70)
"""Any exponent beyond this gives what this gives."""
_LOWEST_TWO = -550
_TWOS = Table((math.ldexp(1.0, power),) for power in range(_LOWEST_TWO, -_LOWEST_TWO))


def _exponentials() -> Table:
    factor, values = sum(tables.exponential_terms(LN2 // _STEPS)), [ONE]
    while len(values) < _STEPS:
        values.append(values[-1] * factor >> BITS)
    return Table(map(pair, values))


def _logarithms() -> Table:
    """The logarithms of 256/256 to 512/256. The last is cut as ln 2 is, so that the two cancel exactly."""
    values = [0]
    for top in range(256, 511):
        values.append(values[-1] + 2 * tables.arctangent(1, 2 * top + 1, hyperbolic=True))
    return Table(pieces(value, 42) for value in (*values, LN2))


_EXPONENTIALS, _LOGARITHMS = _exponentials(), _logarithms()


def exponential(x: Any, error: Any) -> tuple[Any, Any, Any, Any]:
    """Return exp(x + error) as two terms, and two factors for their sum. x is within `_FAR`."""
    steps = x * _PER_UNIT + ROUNDER - ROUNDER
    is_number = type(x) is float
    step: Any = int(steps) if is_number else steps.astype(np.int64)
    # The power of two comes as two factors: it may be too large itself, and systems round `ldexp` apart.
    twos = (step >> 7) - 2 * _LOWEST_TWO
    index, half = step & (_STEPS - 1), twos >> 1
    found: Sequence[Any]
    if is_number:
        found = _EXPONENTIALS.rows[index] + _TWOS.rows[half] + _TWOS.rows[twos - half]
    else:
        found = _EXPONENTIALS.columns(index) + _TWOS.columns(half) + _TWOS.columns(twos - half)
    head, tail, first, second = found
    rest = x - steps * _STEP_HEAD + (error - steps * _STEP_TAIL)
    growth = rest + rest * rest * (0.5 + rest * (1 / 6 + rest * (1 / 24 + rest * (1 / 120))))
    return head, tail + head * growth, first, second


def _exponential(x: Any, error: Any) -> Any:
    head, tail, first, second = exponential(x, error)
    return (head + tail) * first * second


def _logarithm(x: Any) -> tuple[Any, Any]:
    """Return the logarithm of a positive finite x as two terms, which together have some 68 good bits."""
    is_number = type(x) is float
    fraction, twos = math.frexp(x) if is_number else np.frexp(x)
    steps = 256.0 / fraction + ROUNDER - ROUNDER
    head, tail = (
        _LOGARITHMS.rows[int(steps) - 256] if is_number else _LOGARITHMS.columns(steps.astype(int) - 256)
    )
    # The fraction times the table's number is 1 + rest, exactly.
    factor, coarse = steps * (1 / 256), fraction + 4096.0 - 4096.0
    rest = coarse * factor - 1.0 + (fraction - coarse) * factor
    whole, rough = twos * _LN2_HEAD - head, rest + 6291456.0 - 6291456.0
    fine, drop = rest - rough, rough * rough * -0.5
    first = whole + rest
    second = first + drop
    series = 1 / 3 - rest * (1 / 4 - rest * (1 / 5 - rest * (1 / 6 - rest * (1 / 7 - rest * (1 / 8)))))
    lost = (whole - first + rest) + (first - second + drop)
    return second, twos * _LN2_TAIL - tail + lost - fine * (rough + 0.5 * fine) + rest * rest * rest * series


def times_logarithm(y: Any, x: Any) -> tuple[Any, Any]:
    """Return y * log(x) as a float and its error."""
    first, second = _logarithm(x)
    head, (y_head, y_tail) = halves(first + second)[0], halves(y)
    exact, rest = y_head * head, y_tail * head + y * (first - head + second)
    product = exact + rest
    return product, exact - product + rest


def _exp_of_array(x: Floats) -> Floats:
    return plain_nans(_exponential(x.clip(-_FAR, _FAR), 0.0))


@overload
def exp(x: float, /) -> float: ...
@overload
def exp(x: ArrayLike, /) -> Floats: ...
def exp(x: Any, /) -> Any:
    """Return e to the power of x."""
    if type(x) is not float:
        return apply(exp, _exp_of_array, x)
    if not -_FAR <= x <= _FAR:
        return math.exp(x) if x == x else math.nan  # portable: 0, infinite or an error
    if (result := _exponential(x, 0.0)) == math.inf:
        raise OverflowError("math range error")
    return result


def expm1(x: Any, /) -> Any:
    """Return exp(x) - 1, with some 14 good digits even where x is near 0."""
    is_array = isinstance(x, np.ndarray)
    if not is_array and not abs(x) < 0.01:
        return exp(x) - 1.0
    near = x.clip(-0.01, 0.01) if is_array else x
    series = near + near * near * (1 / 2 + near * (1 / 6 + near * (1 / 24 + near * (1 / 120 + near / 720))))
    return np.where(np.abs(x) < 0.01, series, exp(x) - 1.0) if is_array else series


def _log_of_array(x: Floats) -> Floats:
    first, second = _logarithm(x)
    result: Floats = first + second
    if not (x.min() > 0 and x.max() < np.inf):
        odd = ~((x > 0) & (x < np.inf))
        result[odd] = plain_nans(np.log(x[odd]))  # portable: infinite or NaN
    return result


@overload
def log(x: float, base: float = ..., /) -> float: ...
@overload
def log(x: ArrayLike, base: ArrayLike = ..., /) -> Floats: ...
def log(x: Any, base: Any = None, /) -> Any:
    """Return the logarithm of x: the natural one, or that divided by the logarithm of `base`."""
    if base is not None:
        with np.errstate(all="ignore"):
            ratio = log(x) / log(base)
        return plain_nans(ratio) if isinstance(ratio, np.ndarray) else ratio if ratio == ratio else math.nan
    if type(x) is not float:
        if type(x) is int and x > 0 and (extra := x.bit_length() - 1000) > 0:
            return log(x >> extra) + extra * _LN2_TAIL + extra * _LN2_HEAD
        return apply(log, _log_of_array, x)
    if not 0 < x < math.inf:
        return math.log(x) if x == x else math.nan  # portable: infinite or an error
    first, second = _logarithm(x)
    return first + second


def _pow_of_arrays(x: Floats, y: Floats) -> Floats:
    squares = y == 2
    if squares.all():
        return plain_nans(x * x)
    product, error = times_logarithm(y.clip(-_HUGE, _HUGE), np.abs(x))
    result: Floats = _exponential(product.clip(-_FAR, _FAR), error * (np.abs(product) <= _FAR))
    if not (x.min() > 0 and x.max() < np.inf and np.isfinite(y).all()):
        parity = np.abs(np.fmod(y, 2.0))
        result *= np.where((x > 0) | (parity == 0), 1.0, np.where(parity == 1, -1.0, np.nan))
        # These are 0, 1, infinite or NaN. NumPy would take a lone exponent of 0.5 for a square root.
        odd = (x == 0) | ~np.isfinite(x) | ~np.isfinite(y)
        result[odd] = np.power(x[odd], np.where(y[odd] == 0.5, 1.5, y[odd]))  # portable: see above
    np.multiply(x, x, out=result, where=squares)
    return plain_nans(result)


@overload
def pow(x: float, y: float, /) -> float: ...
@overload
def pow(x: ArrayLike, y: ArrayLike, /) -> Floats: ...
def pow(x: Any, y: Any, /) -> Any:
    """Return x to the power of y. Use it in the place of `x ** y`, which asks the C library."""
    if type(x) is not float or type(y) is not float:
        return apply(pow, _pow_of_arrays, x, y)
    if not (x and math.isfinite(x) and math.isfinite(y)):
        result = math.pow(x, y)  # portable: 0, 1, infinite, NaN or an error
        return result if result == result else math.nan
    if y == 2:
        result = x * x
    elif x < 0 and not y.is_integer():
        raise ValueError("math domain error")
    else:
        product, error = times_logarithm(y if -_HUGE < y < _HUGE else math.copysign(_HUGE, y), abs(x))
        result = (
            _exponential(product, error) if -_FAR <= product <= _FAR else math.inf if product > 0 else 0.0
        )
    if result == math.inf:
        raise OverflowError("math range error")
    return -result if x < 0 and y % 2 else result
