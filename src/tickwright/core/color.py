"""Colours, and the ways in which they are written."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple, TypeAlias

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
