"""A theme worked out for one screen: its measures in units, its pictures, and the colours that follow."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tickwright.assets.image import Image
from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2
from tickwright.gui.fields import Length, in_units
from tickwright.gui.theme import IMAGES, Theme

_SMALLEST_FONT = 8
_WHITE = Color(255, 255, 255)


def font_size_for(view: Vec2) -> float:
    """Return the size of text in a view. A small view gets more than its share, so that it stays legible."""
    height = min(view.y, view.x * 0.75)
    return round(max(height / 36, 4 + height / 45, _SMALLEST_FONT))


class Style:
    """What a widget measures and paints with. It does not change; a new theme or screen makes another."""

    def __init__(
        self, given: dict[str, Any], em: float, screen: Vec2, image: Callable[[str | Image], Image]
    ) -> None:
        self._given = given
        self._image = image
        self.theme = theme = Theme(**given)
        self.screen = screen
        """The size of the screen within its margin."""
        self.em = em
        self.images = {name: image(given[name]) for name in IMAGES if given.get(name) is not None}

        self.gap = self.units(theme.gap)
        self.radius = self.units(theme.radius)
        self.line = self.ems(0.1)
        self.row_height = self.ems(2 if em > 10 else 1.75)
        self.inset = self.ems(0.7)
        """From the edge of a control to what is in it."""

        self.text, self.accent = Color.parse(theme.text_color), Color.parse(theme.accent_color)
        self.control, self.panel = Color.parse(theme.control_color), Color.parse(theme.panel_color)
        self.shade = Color.parse(theme.shade_color)
        self.faint_text = self.text.lerp(self.control, 0.45)
        self.hovered = self.control.lerp(self.text, 0.09)
        self.edge = self.control.lerp(self.text, 0.14)
        is_dark = _brightness(self.panel) < 128
        self.groove = self.panel.lerp((0, 0, 0), 0.3) if is_dark else self.control.lerp(self.text, 0.18)
        self.on_accent = self.accent.lerp((0, 0, 0), 0.88) if _brightness(self.accent) > 140 else _WHITE

    def under(self, theme: Theme) -> Style:
        """Return the style of a theme inside this one."""
        given = theme._given()
        size = given.get("font_size")
        em = self.em if size is None else max(self.units(size, axis=1), 1)
        return Style(self._given | given, em, self.screen, self._image)

    def ems(self, count: float) -> float:
        """Return a number of font sizes as whole units, at least one."""
        return max(int(count * self.em + 0.5), 1)

    def units(self, length: Length, axis: int = 0) -> float:
        return in_units(length, self.em, self.screen[axis])


def _brightness(color: Color) -> float:
    return 0.3 * color.r + 0.59 * color.g + 0.11 * color.b
