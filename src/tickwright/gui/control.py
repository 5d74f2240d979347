"""What the widgets that a player works have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, ClassVar

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.gui.layout import Size, inset, strip
from tickwright.gui.text import Block
from tickwright.gui.widget import Command, Widget

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter

_DIMMED = Color(228, 228, 228)

_LEAST_CAPTION = 3  # ems that a setting keeps for its caption


class Control(Widget, init=False, abstract=True):
    """A plate that takes the focus and clicks."""

    _is_solid = True

    def _takes_focus(self) -> bool:
        return True

    def _press(self) -> None:
        """Act on Enter, Space, A or a click."""

    def _obey(self, command: Command) -> bool:
        if command == "press":
            self._press()
        return command == "press"

    def _pointer_up(self, point: Vec2) -> None:
        self._press()

    def _aim(self, rect: Rect) -> Rect:
        """Return the part on which a player would click."""
        return rect

    def _block(self, text: str, limit: float = float("inf"), align: str = "start", **options: Any) -> Block:
        return Block(self._home.typesetter, self._style, text, limit, align=align, **options)

    def _change(self, name: str, value: object) -> None:
        """Set a field as the player did: a function that it follows stays, and the game is told."""
        if value != getattr(self, name):
            self._field(name).store(self, value)
            self._home.signal(self, "change", value)

    def _paint_plate(self, painter: Painter, rect: Rect, *, fills: bool = False) -> Color:
        """Draw the background, and return the colour for text on it. The focus `fills` it, or outlines it."""
        style, tree = self._style, self._home
        is_focused, is_hovered, is_pressed = (
            self is tree.focus.widget,
            self is tree.hovered,
            tree.presses(self),
        )
        is_hovered = is_hovered and self._is_usable()
        wanted = ("pressed_image",) * is_pressed + ("focused_image",) * is_focused + ("control_image",)
        if name := next((name for name in wanted if name in style.images), None):
            painter.nine_slice(style, name, rect, None if is_hovered or is_focused else _DIMMED)
        elif fills and (is_focused or is_pressed):
            shift = (style.panel, 0.25) if is_pressed else ((255, 255, 255), 0.18 * is_hovered)
            painter.box(rect, style.accent.lerp(*shift), style.radius)
            return style.on_accent
        else:
            painter.box(rect, style.hovered if is_hovered or is_focused else style.control, style.radius)
        if is_focused and "focused_image" not in style.images:
            painter.box(rect, style.accent, style.radius, stroke=style.line)
        return style.text


class Setting(Control, init=False, abstract=True):
    """A control with a caption on one side, and on the other the part that shows its value."""

    _caption_field: ClassVar[str] = "label"

    def _part_width(self) -> float:
        raise NotImplementedError

    def _paint_part(self, painter: Painter, rect: Rect) -> None:
        raise NotImplementedError

    def _split(self, rect: Rect) -> tuple[Rect, Rect]:
        """Return the places of the caption and of the part. With no caption, the part has all."""
        style = self._style
        inner = inset(rect, style.inset)
        if not getattr(self, self._caption_field):
            return inner._replace(width=0), inner
        width = min(self._part_width(), max(inner.width - style.ems(_LEAST_CAPTION), inner.width / 2))
        rest = max(inner.width - width - style.inset, 0)
        if style.theme.right_to_left:
            return inner._replace(x=inner.right - rest, width=rest), inner._replace(width=width)
        return inner._replace(width=rest), inner._replace(x=inner.right - width, width=width)

    def _well(self, part: Rect) -> Rect:
        """Return a box within the part that keeps clear of the plate's outline."""
        style = self._style
        return strip(part, style.row_height - 2 * max(style.ems(0.25), 2 * style.line))

    def _aim(self, rect: Rect) -> Rect:
        return self._split(rect)[1]

    def _measure(self, limit: float) -> Size:
        style, caption = self._style, getattr(self, self._caption_field)
        width, height = self._part_width() + 2 * style.inset, style.row_height
        if caption:
            width += max(self._block(caption).width + style.ems(1.5), style.ems(_LEAST_CAPTION))
            block = self._block(caption, self._split(Rect(0, 0, min(width, limit), 0))[0].width)
            height = max(height, block.height + style.ems(0.4))
        return Size(min(width, limit), height, height)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        self._paint_caption(painter, rect)
        self._paint_part(painter, self._split(rect)[1])

    def _paint_caption(self, painter: Painter, rect: Rect) -> None:
        """Draw the plate with the caption on it."""
        color, caption = self._paint_plate(painter, rect), self._split(rect)[0]
        if words := getattr(self, self._caption_field):
            painter.text(self._block(words, caption.width), caption, color, self._style.theme.right_to_left)
