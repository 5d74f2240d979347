"""Colours, and the ways in which they are written."""

from __future__ import annotations

from functools import lru_cache
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from tickwright.core.errors import suggest


class Color(NamedTuple):
    """An immutable colour: red, green, blue and straight alpha, each from 0 to 255."""

    r: int
    g: int
    b: int
    a: int = 255

    @staticmethod
    def parse(value: ColorLike) -> Color:
        """Read "#rgb", "#rrggbb", "#rrggbbaa", a CSS name, or three or four numbers from 0 to 255."""
        if isinstance(value, str):
            return _from_text(value)
        try:
            if len(value) in (3, 4) and all(0 <= channel <= 255 for channel in value):
                refuse_fractions(value)
                return Color(*(round(channel) for channel in value))
        except TypeError:
            pass
        raise ValueError(f"{value!r} is not a colour: give three or four numbers from 0 to 255, or '#rrggbb'")

    @property
    def hex(self) -> str:
        """The colour as "#rrggbb", with "aa" added unless it is opaque."""
        return "#" + bytes(self if self.a != 255 else self[:3]).hex()

    def with_opacity(self, opacity: float) -> Color:
        """Return this colour with an opacity from 0 to 1."""
        return self._replace(a=_channel(opacity * 255))

    def lerp(self, other: ColorLike, fraction: float) -> Color:
        """Return the colour that lies `fraction` of the way to `other`."""
        return Color(
            *(_channel(a + (b - a) * fraction) for a, b in zip(self, Color.parse(other), strict=True))
        )


ColorLike: TypeAlias = Color | str | tuple[int, int, int] | tuple[int, int, int, int]


def refuse_fractions(channels: Any) -> None:
    """Raise if three or four numbers were meant to run from 0 to 1, and would silently give black.

    A computed fade passes through such values too, on its way to 0. So a colour counts as meant that way
    only if it looks typed: its largest channel is exactly 1.0, or none has more than three decimals and the
    largest is not a round share of 255, as 0.51 is.
    """
    red_green_blue = channels[:3]
    if not 0 <= max(red_green_blue) <= 1 or all(isinstance(channel, Integral) for channel in red_green_blue):
        return
    lit = [float(channel) for channel in (channels if max(channels) <= 1 else red_green_blue)]
    is_short = all(round(channel, 3) == channel for channel in lit)
    if max(lit) == 1 or (is_short and round(max(lit) * 1000) % 51):
        meant = tuple(
            _channel(channel * 255 if channel <= 1 else channel) for channel in map(float, channels)
        )
        raise ValueError(
            f"the colour {tuple(map(float, channels))} would be black, since channels run from 0 to 255 and "
            f"not from 0 to 1: write {meant} or {Color(*meant).hex!r}"
        )


def refuse_fractions_in(colors: ArrayLike) -> None:
    """Do the same for an array of colours, by the brightest of them."""
    array = np.asarray(colors)
    if array.dtype.kind == "f" and array.size and array.shape[-1:] in ((3,), (4,)):
        rows = array.reshape(-1, array.shape[-1])
        brightest = rows[rows[:, :3].argmax() // 3]
        if brightest[:3].any():  # Black with a fading alpha is an array of floats too.
            refuse_fractions(brightest)


def is_nearly_black(color: Color) -> bool:
    """Tell whether the same numbers might be refused as floats, which a cache would not tell apart."""
    return max(color[:3]) <= 1 and 1 in color


def _channel(value: float) -> int:
    return min(255, max(0, round(value)))


@lru_cache(maxsize=1024)
def _from_text(text: str) -> Color:
    from PIL import ImageColor

    if text.strip().lower() == "transparent":
        return Color(0, 0, 0, 0)
    try:
        return Color(*ImageColor.getrgb(text.strip()))
    except ValueError:
        hint = suggest(text, ImageColor.colormap)
        raise ValueError(f"{text!r} is not a colour: write '#rrggbb', '#rrggbbaa' or a name.{hint}") from None
