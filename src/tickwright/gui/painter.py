"""Turns a tree of widgets into what a renderer draws. A widget that has not changed is not asked again."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.assets.image import Image, source_of, texture_of, trim_of
from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.frame import packet
from tickwright.frame.looks import SCREEN
from tickwright.graphics.values import WHITE, faded
from tickwright.gui.layout import overlap
from tickwright.gui.placing import children_in

if TYPE_CHECKING:
    from tickwright.gui.style import Style
    from tickwright.gui.text import Block
    from tickwright.gui.widget import Widget

_DISABLED_OPACITY = 0.4


class Painter:
    """Collects the items of one picture. Edges go to whole pixels, so that they are sharp at any scale."""

    def __init__(self, screen: Rect, scale: float, shaded: Widget | None) -> None:
        self._shaded = shaded
        """The widget behind which the screen is darkened."""
        self._screen = self._clip = screen
        self._scale = scale
        self._opacity = 1.0
        self._is_enabled = True
        self.moving = 0
        """How many texts wave or shake. What holds one is painted again in each frame."""
        self._items: list[Any] = []
        """Items of a packet, and between them the `Rect` that clips those that follow."""

    def groups(self) -> list[packet.ClipGroup]:
        """Return all that was painted."""
        groups, clip = [], self._screen
        for is_clip, run in groupby(self._items, lambda item: type(item) is Rect):
            if is_clip:
                *_, clip = run
            else:
                groups.append(packet.ClipGroup(clip, list(run)))
        return groups

    def widget(self, widget: Widget, rect: Rect) -> None:
        """Paint a widget and what is in it."""
        box, items, outer = widget._box, self._items, (self._opacity, self._is_enabled)
        if widget is self._shaded:
            self.box(self._screen, faded(widget._style.shade, widget.opacity))
        if box.drawn_for == (key := (rect, self._clip, outer)):
            items += box.drawn
            return
        first, moving = len(items), self.moving
        self._opacity *= widget.opacity
        if self._is_enabled and not widget.enabled:
            self._opacity, self._is_enabled = self._opacity * _DISABLED_OPACITY, False
        widget._paint(self, rect)
        if widget._children:
            with self.clipped(widget._clip(rect)):
                for child, place in children_in(widget, rect, self._clip):
                    self.widget(child, place)
        self._opacity, self._is_enabled = outer
        box.drawn_for, box.drawn = key if moving == self.moving else None, items[first:]

    @contextmanager
    def clipped(self, rect: Rect | None) -> Iterator[None]:
        """Keep what is painted meanwhile inside a rectangle, if one is given."""
        if rect is None:
            yield
            return
        outer, self._clip = self._clip, overlap(self._clip, rect)
        self._items.append(self._clip)
        yield
        self._clip = outer
        self._items.append(outer)

    def box(self, rect: Rect, color: Color, radius: float = 0.0, stroke: float = 0.0) -> None:
        """Fill a rectangle, or with a `stroke` draw its edge."""
        x, y, width, height = self._snapped(rect)
        if width and height and color.a:
            stroke = stroke and max(self._snap(stroke), 1 / self._scale)
            color = faded(color, self._opacity)
            self._items.append(packet.Box(x, y, width, height, color, stroke, radius, flags=SCREEN))

    def line(self, points: Sequence[tuple[float, float]], color: Color, width: float) -> None:
        path = np.array(points, np.float32)
        path.flags.writeable = False
        self._items.append(packet.Polygon(path, faded(color, self._opacity), width, False, flags=SCREEN))

    def picture(self, image: Image, rect: Rect, color: Color = WHITE) -> None:
        """Stretch a picture over a rectangle."""
        x, y, width, height = self._snapped(rect)
        left, top, across, down = trim_of(image)
        place = x + left * width, y + top * height, width * across, height * down
        color = faded(color, self._opacity)
        self._items.append(
            packet.Stamp(texture_of(image), *place, source_of(image), pivot=(0, 0), color=color, flags=SCREEN)
        )

    def nine_slice(self, style: Style, name: str, rect: Rect, tint: Color | None = None) -> bool:
        """Fill a rectangle with one of a theme's pictures, keeping its corners. False if it has none."""
        if (image := style.images.get(name)) is None:
            return False
        borders: Any = style.theme.image_border or (image.width // 3, image.height // 3) * 2
        rect, scale = self._snapped(rect), style.theme.image_scale
        columns = _slices(image.width, borders[0], borders[2], rect.x, rect.width, scale)
        for top, rows, y, height in _slices(image.height, borders[1], borders[3], rect.y, rect.height, scale):
            for left, count, x, width in columns:
                part = image.region((left, top, count, rows))
                self.picture(part, Rect(x, y, width, height), tint or WHITE)
        return True

    def text(
        self,
        block: Block,
        rect: Rect,
        color: Color,
        before: float = 0.0,
        *,
        outline: float = 0.0,
        characters: int | None = None,
    ) -> None:
        """Draw text in the middle of a rectangle's height, with a share of its spare width `before` it."""
        if block.layout.text:
            x, y, width, height = self._snapped(rect)
            x = self._snap(x + (width - block.layout.width) * before)
            item = block.item(x, y + height / 2)
            item.color, item.flags, item.visible_characters = faded(color, self._opacity), SCREEN, characters
            if outline:
                item.outline, item.outline_color = outline, faded(Color(0, 0, 0), self._opacity)
            self._items.append(item)
            self.moving += item.time is not None

    def _snap(self, length: float) -> float:
        return math.floor(length * self._scale + 0.5) / self._scale

    def _snapped(self, rect: Rect) -> Rect:
        x, y = self._snap(rect.x), self._snap(rect.y)
        return Rect(x, y, self._snap(rect.x + rect.width) - x, self._snap(rect.y + rect.height) - y)


def _slices(
    pixels: int, first: int, last: int, start: float, length: float, scale: float
) -> list[tuple[int, int, float, float]]:
    """Cut one axis in three. Each part is its first pixel, its pixels, and where and how long it is shown."""
    if first + last >= pixels:
        first = last = (pixels - 1) // 2
    scale = min(scale, length / (first + last)) if first + last else scale
    parts = (
        (0, first, start, first * scale),
        (first, pixels - first - last, start + first * scale, length - (first + last) * scale),
        (pixels - last, last, start + length - last * scale, last * scale),
    )
    return [part for part in parts if part[1] and part[3] > 0]
