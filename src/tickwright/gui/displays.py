"""Widgets that only show something: labels, pictures and bars."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Real
from typing import TYPE_CHECKING, Any, Literal

from tickwright.assets.image import Image
from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import Rect
from tickwright.fields.checks import to_amount, to_color, to_number, to_truth
from tickwright.graphics.values import WHITE, to_image, to_weight
from tickwright.gui.containers import Column, Panel
from tickwright.gui.fields import Field, Length, field, one_of, to_size, to_text
from tickwright.gui.layout import ANCHORS, Size
from tickwright.gui.text import Block
from tickwright.gui.widget import Widget
from tickwright.state.kept import Kept

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter
    from tickwright.gui.tree import Tree

TextAlign = Literal["start", "center", "end", "left", "right"]
_BY_ANCHOR: dict[float, TextAlign] = {0.0: "start", 0.5: "center", 1.0: "end"}


class Label(Widget, icon="text"):
    """Text, which wraps where it has no more room."""

    translated_fields = ("text",)

    text: str = field("", to_text)
    size: Length = field("1em", to_size)
    """The size of the font."""
    weight: float | None = field(None, to_weight)
    color: ColorLike | None = field(None, to_color, "paint")
    align: TextAlign | None = field(None, one_of(TextAlign), "paint")
    """Unset, it is "start", or in a plain column the side of the screen to which that is anchored."""
    markup: bool = field(False, to_truth)
    reveal_speed: float = field(0.0, to_amount)
    """Above 0, each new text appears at this many characters a second, in unscaled time."""

    declared_state = (Kept("revealed", "_revealed", Real),)

    _revealed = 0.0

    def __init__(self, text: str | Callable[[], object] = "", **options: Any) -> None:
        super().__init__(text=text, **options)

    @property
    def is_revealing(self) -> bool:
        """Whether some of the text has yet to appear."""
        if not self.reveal_speed or self._tree is None:
            return False
        return self._revealed < self._block().layout.character_count

    def reveal(self) -> None:
        """Show the rest of the text at once."""
        self._revealed = float("inf")
        if self._tree is not None:
            self._tree.repaint(self)

    def _changed(self, field: Field) -> None:
        if field.name == "text":
            self._revealed = 0.0
        super()._changed(field)

    def _load(self, tree: Tree) -> None:
        if self.reveal_speed:
            tree.animate(self)

    def _advance(self, seconds: float) -> bool:
        if self.is_revealing and self._is_shown():
            self._revealed += self.reveal_speed * seconds
            self._home.repaint(self)
        return self.is_revealing

    def _block(self, limit: float = float("inf"), align: TextAlign = "start") -> Block:
        style = self._style
        size, weight = max(style.units(self.size, axis=1), 1), self.weight or style.theme.weight
        options = {"size": size, "weight": weight, "markup": self.markup, "align": align}
        return Block(self._home.typesetter, style, self.text, limit, **options)

    def _measure(self, limit: float) -> Size:
        block = self._block(limit)
        return Size(block.width, block.height, block.height)

    def _alignment(self) -> TextAlign:
        if self.align is not None:
            return self.align
        for widget in self._lineage():
            if widget is not self and not isinstance(widget, Column | Panel):
                break
            if widget.anchor is not None or widget.parent is None:
                return _BY_ANCHOR[ANCHORS[widget.anchor or "center"][0]]
        return "start"

    def _paint(self, painter: Painter, rect: Rect) -> None:
        style, align = self._style, self._alignment()
        block = self._block(rect.width, align)
        start = float(block.layout.right_to_left or style.theme.right_to_left)
        before = {"start": start, "end": 1 - start, "left": 0.0, "center": 0.5, "right": 1.0}[align]
        color = style.text if self.color is None else Color.parse(self.color)
        characters = int(self._revealed) if self.is_revealing else None
        painter.text(block, rect, color, before, outline=style.theme.text_outline, characters=characters)


class Picture(Widget, icon="sprite", assets={"image": "image"}):
    """An image, as large as fits its place without changing its shape."""

    _is_rigid = True

    image: str | Image | None = field(None, to_image)
    scale: float = field(1.0, to_amount)
    """Units for each pixel, unless `width` or `height` is set."""
    color: ColorLike = field(WHITE, to_color, "paint")
    """Tints it."""

    def __init__(self, image: str | Image | Callable[[], str | Image] | None = None, **options: Any) -> None:
        super().__init__(image=image, **options)

    def _load(self, tree: Tree) -> None:
        if self.image is not None:
            tree.image(self.image)

    def _scale_for(self, image: Image) -> float:
        given = enumerate((self.width, self.height))
        scales = [
            self._style.units(side, axis) / image.size[axis] for axis, side in given if side is not None
        ]
        return min(scales, default=self.scale)

    def _measure(self, limit: float) -> Size:
        if self.image is None:
            return Size(0, 0, 0)
        image = self._home.image(self.image)
        width, height = image.size * min(self._scale_for(image), limit / image.width)
        return Size(width, height, height)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        if self.image is not None:
            image = self._home.image(self.image)
            painter.picture(image, fitted(image, rect), Color.parse(self.color))


def fitted(image: Image, rect: Rect) -> Rect:
    """Return the largest part of a rectangle, about its middle, that has the shape of an image."""
    width, height = image.size * min(rect.width / image.width, rect.height / image.height)
    return Rect(rect.x + (rect.width - width) // 2, rect.y + (rect.height - height) // 2, width, height)


class Bar(Widget, icon="M3 9h18v6H3zM6 12h8"):
    """Shows how much there is of something, such as health or progress."""

    value: float = field(1.0, to_number, "paint")
    maximum: float = field(1.0, to_amount, "paint")
    color: ColorLike | None = field(None, to_color, "paint")
    """Unset, it is the theme's accent."""

    def __init__(self, value: float | Callable[[], float] = 1.0, **options: Any) -> None:
        super().__init__(value=value, **options)

    def _measure(self, limit: float) -> Size:
        height = self._style.ems(0.7)
        return Size(min(self._style.ems(8), limit), height, height)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        style = self._style
        painter.box(rect, style.groove, style.radius)
        painter.box(rect, style.edge, style.radius, stroke=style.line / 2)
        if self.value > 0 and self.maximum:
            inner = rect.grown(-min(style.line, rect.height // 4))
            width = max(inner.width * min(self.value / self.maximum, 1), min(style.line, inner.width))
            x = inner.right - width if style.theme.right_to_left else inner.x
            color = style.accent if self.color is None else Color.parse(self.color)
            painter.box(inner._replace(x=x, width=width), color, max(style.radius - style.line, 0))
