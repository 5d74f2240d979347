"""The slider under the game, which is dragged back to rewind."""

from __future__ import annotations

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from tickwright.editor.look import theme

_KNOB = 7.0
_TRACK = 5.0


class TimelineBar(QWidget):
    """Shows frames `first` to `last`. It does not take the keyboard from the game."""

    grabbed = Signal()
    dragged = Signal(int)
    released = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.first = self.frame = self.last = 0
        self.replayed: float | None = None
        """How much of a rewind is done, from 0 to 1."""
        self.held: int | None = None
        """The frame under the pointer, while it is dragged."""
        self.setAccessibleName("Timeline")
        self.setToolTip("Drag back to rewind, and play on from there")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_span(self, first: int, frame: int, last: int, replayed: float | None) -> None:
        self.first, self.frame, self.last, self.replayed = first, frame, last, replayed
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 24)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.last > self.first:
            self.held = self.frame
            self.grabbed.emit()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held is not None:
            share = (event.position().x() - _KNOB - 1) / max(self._length(), 1)
            self.held = self.first + round(min(max(share, 0), 1) * (self.last - self.first))
            self.dragged.emit(self.held)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.held is not None and event.button() == Qt.MouseButton.LeftButton:
            frame, self.held = self.held, None
            self.released.emit(frame)

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = self.frame if self.held is None else self.held
        share = (frame - self.first) / (self.last - self.first) if self.last > self.first else 0.0
        share, middle = min(max(share, 0), 1), self.height() / 2
        parts = [(1.0, QColor(theme.OUTLINE))]
        if self.replayed is None:
            parts.append((share, QColor(theme.ACCENT)))
        else:
            parts += [(share, theme.faded(theme.WARNING, 70)), (share * self.replayed, QColor(theme.WARNING))]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for part, color in parts:
                painter.setBrush(color)
                track = QRectF(_KNOB + 1, middle - _TRACK / 2, self._length() * part, _TRACK)
                painter.drawRoundedRect(track, _TRACK / 2, _TRACK / 2)
            if self.isEnabled():
                painter.setPen(QPen(QColor(theme.PANEL), 2))
                painter.setBrush(QColor(theme.TEXT))
                painter.drawEllipse(QPointF(_KNOB + 1 + self._length() * share, middle), _KNOB, _KNOB)

    def _length(self) -> float:
        return self.width() - 2 * (_KNOB + 1)
