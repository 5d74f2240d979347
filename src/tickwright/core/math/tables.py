"""Constants and tables, worked out with whole numbers that stand for multiples of 2 ** -BITS."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

BITS = 160
ONE = 1 << BITS
ROUNDER = 1.5 * (1 << 52)
"""`x + ROUNDER - ROUNDER` is the whole number nearest to x, as a float."""


class Table:
    """Rows of floats, whose number is a power of two or whose indices are in range."""

    def __init__(self, rows: Iterable[tuple[float, ...]]) -> None:
        self.rows = list(rows)
        self._columns = np.array(self.rows).T.copy()

    def columns(self, indices: NDArray[Any]) -> list[NDArray[np.float64]]:
        """Look up many rows. An index that is out of range, as from a NaN, gives some row."""
        return [column.take(indices, mode="clip") for column in self._columns]


def arctangent(top: int, bottom: int, *, hyperbolic: bool = False, one: int = ONE) -> int:
    """Return atan or atanh of a small positive fraction, by its series."""
    result, power, odd = 0, one * top // bottom, 1
    while power:
        result += power // odd if hyperbolic or odd & 2 == 0 else -(power // odd)
        power, odd = power * (top * top) // (bottom * bottom), odd + 2
    return result


def exponential_terms(x: int) -> list[int]:
    """Return the terms of the series of exp(x), for a small positive x."""
    terms = [ONE]
    while terms[-1]:
        terms.append((terms[-1] * x >> BITS) // len(terms))
    return terms


def pieces(value: int, *places: int) -> tuple[float, ...]:
    """Cut a value into floats that add up to it: one that ends at each binary place, and then the rest."""
    found = []
    for place in places:
        unit = 1 << (BITS - place)
        head = (value + unit // 2) // unit * unit
        found.append(head / ONE)
        value -= head
    return (*found, value / ONE)


def pair(value: int, one: int = ONE) -> tuple[float, float]:
    """Return the float that is nearest to a value, and what it misses by."""
    head = value / one
    top, bottom = head.as_integer_ratio()
    return head, (value * bottom - top * one) / (one * bottom)


def halves(x: Any) -> tuple[Any, Any]:
    """Split a float in two of 26 bits each, whose products with other such halves are exact."""
    spread = x * 134217729.0
    head = spread - (spread - x)
    return head, x - head


LONG_BITS = 1240
"""Enough bits of pi to take whole turns out of the largest float, and keep the smallest rest exact."""
LONG_PI = 16 * arctangent(1, 5, one=1 << LONG_BITS) - 4 * arctangent(1, 239, one=1 << LONG_BITS)
PI = LONG_PI >> (LONG_BITS - BITS)
LN2 = 2 * arctangent(1, 3, hyperbolic=True)
