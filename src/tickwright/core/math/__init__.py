"""Arithmetic for rules, built only from operations whose results IEEE 754 fixes.

Each function reduces its argument to a row of a table and a small rest, for which a few terms of a Taylor
series are enough. The arithmetic is written once, in kernels that take floats and arrays alike.
`tickwright.math` is the public part.
"""

from tickwright.core.math.polar import atan2, dist, hypot, lengths
from tickwright.core.math.powers import exp, expm1, log, pow
from tickwright.core.math.sums import total
from tickwright.core.math.waves import cos, direction, sin, tan, turned

__all__ = [
    "atan2",
    "cos",
    "direction",
    "dist",
    "exp",
    "expm1",
    "hypot",
    "lengths",
    "log",
    "pow",
    "sin",
    "tan",
    "total",
    "turned",
]
