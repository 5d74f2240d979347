"""Keeps the world where it is on the screen while panels around the canvas open, fold or are dragged."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSize

from tickwright.core.vec2 import Vec2
from tickwright.editor.viewport.canvas import Canvas


class Steady(QObject):
    """A change in the size of the window itself is left to the canvas."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._window_size, self._middle = QSize(), QPointF()
        canvas.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() not in (QEvent.Type.Paint, QEvent.Type.Resize) or not isinstance(watched, Canvas):
            return False
        window = watched.window()
        before, self._middle = self._middle, watched.mapTo(window, QRectF(watched.rect()).center())
        if event.type() == QEvent.Type.Paint:
            self._window_size = window.size()
            return False
        if window.size() != self._window_size:
            self._window_size = QSize()
            return False
        moved, was_framed = self._middle - before, watched.is_framed
        watched.look(watched.center + Vec2(moved.x(), moved.y()) / watched.zoom, watched.zoom)
        watched.is_framed = was_framed
        return True
