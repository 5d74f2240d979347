"""The slider over the frames of a play, in the replay window and under the editor's game."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QWidget

from tickwright.ui import theme
from tickwright.ui.painting import smooth_painter

_MARGIN, _KNOB, _TRACK = 8, 7, 5


class Band(NamedTuple):
    """A coloured stretch of frames. One that is thicker than the track is a mark, and always shows."""

    start: float
    end: float
    color: QColor | str
    thickness: float = _TRACK


class SeekBar(QWidget):
    """Going back replays from the start, so a frame is chosen only when the knob is let go."""

    grabbed = Signal()
    dragged = Signal(int)
    released = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.held: int | None = None
        """The frame under the pointer, while it is dragged."""
        self.setAccessibleName(name)
        self.setMinimumWidth(120)
        self.setFixedHeight(20)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.show_span(0, 0, 0)

    def show_span(self, first: int, frame: int, last: int, bands: Sequence[Band] = ()) -> None:
        """Show the frames from `first` to `last`, with the knob at `frame`."""
        self._first, self._frame, self._last, self._bands = first, frame, last, bands
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._last > self._first:
            self.held = self._frame
            self.grabbed.emit()
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.held is not None:
            share = (event.position().x() - _MARGIN) / (self.width() - 2 * _MARGIN)
            self.held = self._first + round(min(max(share, 0), 1) * (self._last - self._first))
            self.dragged.emit(self.held)
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.held is not None and event.button() == Qt.MouseButton.LeftButton:
            self._frame, self.held = self.held, None
            self.released.emit(self._frame)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle, track = self.height() / 2, Band(self._first, self._last + 1, theme.OUTLINE)
        with smooth_painter(self) as painter:
            for start, end, color, thickness in (track, *self._bands):
                left, right = self._x(start), self._x(end)
                area = QRectF(left, middle - thickness / 2, right - left, thickness)
                painter.setBrush(QColor(color))
                painter.drawRoundedRect(area.adjusted(-1.5, 0, 1.5, 0) if thickness > _TRACK else area, 2, 2)
            if self.isEnabled():
                frame = self._frame if self.held is None else self.held
                painter.setBrush(QColor(theme.TEXT))
                painter.drawEllipse(QPointF(self._x(frame), middle), _KNOB, _KNOB)

    def _x(self, frame: float) -> float:
        share = (frame - self._first) / max(self._last - self._first, 1)
        return _MARGIN + (self.width() - 2 * _MARGIN) * min(max(share, 0), 1)
