"""How the game's view is fitted into a window.

There are three spaces. The *window* is in logical pixels, as pointer events are. The picture is in *physical*
pixels: the window times its ratio. The *screen* is in the game's units, from the top left of what is shown.
"""

from __future__ import annotations

import math

from msgspec import Struct

from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.settings import View

MAX_PICTURE_SIDE = 16384


class Viewport(Struct, frozen=True, array_like=True, gc=False):
    """An immutable mapping between a window and the screen. Make one with `Viewport.of`."""

    pixel_width: int  # the picture, in physical pixels; at least 1
    pixel_height: int
    ratio: float  # physical pixels for each logical one
    scale: float  # physical pixels for each screen unit
    left: int  # the screen's corner in the picture; borders lie around the screen
    top: int
    width: float  # the screen, in units
    height: float
    home: tuple[float, float]  # where a camera that was never moved looks: the middle of the view
    border_color: tuple[int, int, int, int] = (0, 0, 0, 255)

    @staticmethod
    def of(view: View | None, width: float, height: float, ratio: float = 1.0) -> Viewport:
        """Fit a view into a window of a size in logical pixels. An empty window counts as one pixel.

        With no view, a unit is a logical pixel and the screen is the window. Otherwise, by `scale_mode`:
        "fit" shows exactly the view, as large as it fits, between borders; "expand" scales likewise and shows
        more in place of borders; "crop" fills the window and shows less; "none" keeps a unit a logical pixel.
        `integer_scale` makes a unit a whole number of physical pixels, if the window has room for one.
        """
        ratio = ratio if math.isfinite(ratio) and ratio > 0 else 1.0
        across, down = _pixels(width * ratio), _pixels(height * ratio)
        if view is None:
            width, height = across / ratio, down / ratio
            return Viewport(across, down, ratio, ratio, 0, 0, width, height, (width / 2, height / 2))

        mode = view.scale_mode
        choose = max if mode == "crop" else min
        scale = ratio if mode == "none" else choose(across / view.width, down / view.height)
        if view.integer_scale and mode == "crop":
            scale = math.ceil(scale - 1e-9)
        elif view.integer_scale and scale >= 1:
            scale = math.floor(scale + 1e-9)

        width, height = across / scale, down / scale
        if mode in ("fit", "none"):
            width, height = view.width, view.height
        left, top = (across - round(width * scale)) // 2, (down - round(height * scale)) // 2
        home = (view.width / 2, view.height / 2)
        border = Color.parse(view.border_color)
        return Viewport(across, down, ratio, scale, left, top, width, height, home, border)

    @property
    def size(self) -> Vec2:
        """The screen's size in units."""
        return Vec2(self.width, self.height)

    @property
    def clip(self) -> tuple[int, int, int, int]:
        """The part of the picture that is not border: x, y, width and height in physical pixels."""
        x, y = max(self.left, 0), max(self.top, 0)
        right = min(self.left + round(self.width * self.scale), self.pixel_width)
        bottom = min(self.top + round(self.height * self.scale), self.pixel_height)
        return x, y, max(right - x, 0), max(bottom - y, 0)

    def to_screen(self, point: VecLike) -> Vec2:
        """Convert a point in the window to screen units."""
        return Vec2(
            (point[0] * self.ratio - self.left) / self.scale, (point[1] * self.ratio - self.top) / self.scale
        )

    def to_window(self, point: VecLike) -> Vec2:
        """Convert a point in screen units to the window."""
        return Vec2(
            (point[0] * self.scale + self.left) / self.ratio, (point[1] * self.scale + self.top) / self.ratio
        )


def _pixels(length: float) -> int:
    # Halves go up, as they do in Qt.
    return int(min(length + 0.5, MAX_PICTURE_SIDE)) if length >= 1 else 1
