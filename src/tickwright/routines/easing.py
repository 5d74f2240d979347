"""Easing curves: each maps 0 to 0 and 1 to 1. Any function that does so will serve a tween.

`_in` starts slowly, `_out` ends slowly, and `_in_out` does both.
"""

import math
from collections.abc import Callable
from typing import TypeAlias

from tickwright.core.math import cos, pow

_Curve: TypeAlias = Callable[[float], float]


def _family(ease_in: _Curve) -> tuple[_Curve, _Curve, _Curve]:
    def ease_out(t: float) -> float:
        return 1 - ease_in(1 - t)

    def ease_in_out(t: float) -> float:
        return ease_in(2 * t) / 2 if t < 0.5 else 1 - ease_in(2 - 2 * t) / 2

    return ease_in, ease_out, ease_in_out


def _expo(t: float) -> float:
    return (pow(2.0, 10 * t) - 1) / 1023


def _elastic(t: float) -> float:
    return _expo(t) * cos((1 - t) * math.tau / 0.3)


def _bounce(t: float) -> float:
    """Four arcs of one parabola, each a quarter as high as the next; the last is cut at its top."""
    for end, top, height in ((1, 0.5, 1 / 64), (3, 2, 1 / 16), (7, 5, 1 / 4)):
        if t * 11 < end:
            return height - (t * 11 - top) * (t * 11 - top) / 16
    return 1 - (t * 11 - 11) * (t * 11 - 11) / 16


def linear(t: float) -> float:
    """Constant speed."""
    return t


quad_in, quad_out, quad_in_out = _family(lambda t: t * t)
cubic_in, cubic_out, cubic_in_out = _family(lambda t: t * t * t)
quart_in, quart_out, quart_in_out = _family(lambda t: t * t * (t * t))
sine_in, sine_out, sine_in_out = _family(lambda t: 1 - cos(t * math.pi / 2))
expo_in, expo_out, expo_in_out = _family(_expo)
back_in, back_out, back_in_out = _family(lambda t: t * t * (t + 1.70158 * (t - 1)))
elastic_in, elastic_out, elastic_in_out = _family(_elastic)
bounce_in, bounce_out, bounce_in_out = _family(_bounce)

__all__ = [
    "back_in", "back_in_out", "back_out", "bounce_in", "bounce_in_out", "bounce_out",
    "cubic_in", "cubic_in_out", "cubic_out", "elastic_in", "elastic_in_out", "elastic_out",
    "expo_in", "expo_in_out", "expo_out", "linear", "quad_in", "quad_in_out", "quad_out",
    "quart_in", "quart_in_out", "quart_out", "sine_in", "sine_in_out", "sine_out",
]  # fmt: skip
