"""A column that shows a part of itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import to_amount
from tickwright.gui.containers import Line
from tickwright.gui.control import Control
from tickwright.gui.fields import field
from tickwright.gui.layout import Size
from tickwright.gui.navigation import usable_in
from tickwright.gui.placing import arrange_if_needed, rect_of
from tickwright.gui.widget import Command, Widget
from tickwright.state.declaration import State

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter


class Scroll(Line, init=False, icon="M4 4h12v16H4zM20 5v7"):
    """A column that scrolls when it is higher than its `height`, or than the room that there is.

    It follows the focus, the wheel and its bar. With no control in it, it takes the focus itself.
    """

    declared_state = (State("position", clock="frames"),)
    _is_solid = True

    position: float = field(0.0, to_amount, "paint")
    """How far it is scrolled, in units. More than its content allows shows the end."""

    _content = 0.0
    """The height of what is in it."""
    _has_controls: bool | None = None
    """None until it is next needed, as the search takes long in a list of labels."""
    _grip: float | None = None
    """Where the pointer holds the thumb of the bar."""

    def scroll_to(self, widget: Widget) -> None:
        """Scroll just far enough to show a widget that is inside it."""
        if self is widget or self not in widget._lineage():
            raise ValueError(f"{widget} is not inside {self}")
        outer, inner = self.rect, widget.rect
        if inner.height:
            margin = min(self._style.row_height / 2, max(outer.height - inner.height, 0) / 2) // 1
            above, below = inner.y - margin - outer.y, inner.bottom + margin - outer.bottom
            self._scroll_by(min(above, max(below, 0)))

    def _reach(self) -> float:
        """Return how far it can be scrolled."""
        arrange_if_needed(self)
        return max(self._content - self._box.height, 0)

    def _shown_position(self) -> float:
        return min(self.position, self._reach())

    def _scroll_by(self, distance: float) -> bool:
        """Scroll as far as it can, and tell whether it moved."""
        before = self._shown_position()
        after = min(max(before + distance, 0), self._reach())
        if after != before:
            self.position = after
        return after != before

    def _gutter(self) -> float:
        return self._style.ems(0.7)

    def _shrinks(self, size: Size) -> bool:
        return True

    def _measure(self, limit: float) -> Size:
        gutter = self._gutter()
        width, height, _ = super()._measure(max(limit - gutter, 0))
        return Size(width + gutter, height, min(height, self._style.row_height))

    def _arrange(self, width: float, height: float) -> None:
        narrower = max(width - self._gutter(), 0)
        self._content = super()._measure(narrower).height
        super()._arrange(narrower if self._content > height else width, max(self._content, height))

    def _origin(self, rect: Rect) -> tuple[float, float]:
        return rect.x, rect.y - self._shown_position()

    def _clip(self, rect: Rect) -> Rect | None:
        return rect if self._reach() else None

    def _bar(self, rect: Rect) -> tuple[Rect, Rect]:
        """Return the track and the thumb."""
        width = self._style.ems(0.3)
        track = Rect(rect.right - width, rect.y, width, rect.height)
        height = min(max(rect.height * rect.height / self._content, self._style.ems(1.5)), rect.height)
        top = (rect.height - height) * self._shown_position() / self._reach()
        return track, Rect(track.x, rect.y + top, width, height)

    def _paint(self, painter: Painter, rect: Rect) -> None:
        if self._reach():
            style, (track, thumb) = self._style, self._bar(rect)
            is_active = self is self._home.focus.widget or self is self._home.held
            radius = min(style.radius, track.width / 2)
            painter.box(track, style.groove, radius)
            painter.box(thumb, style.accent if is_active else style.faint_text, radius)

    def _takes_focus(self) -> bool:
        if self._has_controls is None:
            self._has_controls = any(isinstance(each, Control) for each in usable_in(self._children))
        rect_of(self)  # which gives it its size
        return not self._has_controls and bool(self._reach())

    def _obey(self, command: Command) -> bool:
        return command in ("up", "down") and self._turn(-1 if command == "up" else 1)

    def _turn(self, rows: float) -> bool:
        return self._scroll_by(rows * self._style.row_height)

    def _pointer_down(self, point: Vec2, clicks: int) -> None:
        rect, self._grip = self.rect, None
        if self._reach() and point.x >= rect.right - self._gutter():
            thumb = self._bar(rect)[1]
            self._grip = point.y - thumb.y if thumb.y <= point.y < thumb.bottom else thumb.height / 2
            self._pointer_moved(point)

    def _pointer_moved(self, point: Vec2) -> None:
        rect = self.rect
        if self._grip is not None and self._reach():
            thumb = self._bar(rect)[1]
            if way := rect.height - thumb.height:
                self._scroll_by((point.y - self._grip - thumb.y) * self._reach() / way)
