"""An image, zoomed, with a rectangle on it that the pointer and the keys change."""

from __future__ import annotations

from PySide6.QtCore import QLineF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPixmap,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from tickwright.assets.image import Image
from tickwright.editor.look import theme
from tickwright.editor.regions.areas import Cells, Islands
from tickwright.editor.tiles.pictures import to_qt
from tickwright.ui.painting import faded

_ZOOMS = (*(1 / each for each in (32, 16, 8, 6, 4, 3, 2, 1.5)), 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32, 48)
_REACH, _SLACK, _NOTCH, _LEAST_SIDE = 5, 3, 120, 100
_Cursor, _LEFT, _SHIFT = Qt.CursorShape, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class RegionView(QWidget):
    """With `is_slicing`, the rectangle is the middle of a nine-slice picture."""

    picked = Signal()
    chosen = Signal()
    """A double click has picked it for good."""

    def __init__(self, image: Image, area: QRect, *, is_slicing: bool = False) -> None:
        super().__init__()
        self._picture, self._islands = to_qt(image), Islands(image.pixels[..., 3])
        self.area, self._is_slicing = area, is_slicing
        self.cells: Cells | None = None
        self.zoom, self._corner, self._is_fitted, self._turned = 1.0, QPointF(), True, 0
        self._hovered: QRect | None = None
        self._pressed: QPointF | None = None
        self._pointer, self._edges, self._before, self._has_moved = QPointF(), (0, 0), area, False
        self.setAccessibleName("Image")
        self.setMinimumSize(320, 240)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def to_widget(self, at: QPointF) -> QPointF:
        return self._corner + at * self.zoom

    def _to_image(self, at: QPointF) -> QPointF:
        return (at - self._corner) / self.zoom

    def _shown(self, area: QRect) -> QRectF:
        return QRectF(self.to_widget(QPointF(area.topLeft())), area.size().toSizeF() * self.zoom)

    def _cell_at(self, at: QPointF) -> QRect:
        return (self.cells or Cells()).at(self._to_image(at), self._picture.size())

    def _under(self, at: QPointF) -> QRect | None:
        """Return what a click would pick."""
        pixel = self._to_image(at)
        if self._is_slicing or not QRectF(self._picture.rect()).contains(pixel):
            return None
        return self._cell_at(at) if self.cells else self._islands.at(int(pixel.x()), int(pixel.y()))

    def _edges_at(self, at: QPointF) -> tuple[int, int]:
        """Return which side of the rectangle is near on each axis: -1, 1, or 0 for neither."""
        box = self._shown(self.area)
        is_near = self._is_slicing or box.adjusted(-_REACH, -_REACH, _REACH, _REACH).contains(at)
        if self.cells or not is_near:
            return 0, 0
        across, down = (
            0 if min(abs(along - low), abs(along - high)) > _REACH else -1 if 2 * along < low + high else 1
            for along, low, high in ((at.x(), box.left(), box.right()), (at.y(), box.top(), box.bottom()))
        )
        return across, down

    def _pick(self, area: QRect) -> None:
        self.area = area
        self.picked.emit()
        self.update()

    def _stretch(self, area: QRect, edges: tuple[int, int], by: QPoint) -> None:
        """Move some sides of a rectangle, within the image."""
        area, whole = QRect(area), self._picture.rect()
        if edges[0] < 0:
            area.setLeft(max(min(area.left() + by.x(), area.right()), 0))
        if edges[0] > 0:
            area.setRight(min(max(area.right() + by.x(), area.left()), whole.right()))
        if edges[1] < 0:
            area.setTop(max(min(area.top() + by.y(), area.bottom()), 0))
        if edges[1] > 0:
            area.setBottom(min(max(area.bottom() + by.y(), area.top()), whole.bottom()))
        self._pick(area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.button() == _LEFT:
            self._pressed, self._before, self._has_moved = self._pointer, self.area, False
            self._edges = self._edges_at(self._pointer)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, before, self._pointer, self._hovered = event.position(), self._pointer, event.position(), None
        if self._pressed is not None:
            self._has_moved |= (at - self._pressed).manhattanLength() > _SLACK
            if self._has_moved and any(self._edges):
                self._stretch(self._before, self._edges, ((at - self._pressed) / self.zoom).toPoint())
            elif self._has_moved:
                self._pick(self._cell_at(self._pressed) | self._cell_at(at))
        elif event.buttons():
            self._corner, self._is_fitted = self._corner + QPointF((at - before).toPoint()), False
        else:
            (across, down), self._hovered = self._edges_at(at), self._under(at)
            straight = (
                _Cursor.SizeHorCursor if across else _Cursor.SizeVerCursor if down else _Cursor.CrossCursor
            )
            slanted = _Cursor.SizeFDiagCursor if across == down else _Cursor.SizeBDiagCursor
            self.setCursor(slanted if across and down else straight)
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT and self._pressed is not None:
            if not self._has_moved and (under := self._under(self._pressed)) is not None:
                self._pick(under | self.area if event.modifiers() & _SHIFT else under)
            self._pressed = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if event.button() == _LEFT and self._under(event.position()) == self.area:
            self.chosen.emit()
        else:
            self.mousePressEvent(event)

    def leaveEvent(self, event: object) -> None:
        self._hovered = None
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._turned += event.angleDelta().y()
        if (notches := int(self._turned / _NOTCH)) and self._pressed is None:
            self._turned = 0
            self.zoom_by(notches, event.position())

    def zoom_by(self, steps: int, about: QPointF | None = None) -> None:
        about = QPointF(self.rect().center()) if about is None else about
        held, self._is_fitted = self._to_image(about), False
        self.zoom = _ZOOMS[min(max(_ZOOMS.index(self.zoom) + steps, 0), len(_ZOOMS) - 1)]
        self._corner = QPointF((about - held * self.zoom).toPoint())
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            return event.ignore()
        (across, down), cells = _ARROWS[event.key()], self.cells or Cells()
        by = QPoint(across * (cells.width + cells.spacing), down * (cells.height + cells.spacing))
        if event.modifiers() & _SHIFT:
            self._stretch(self.area, (1, 1), by)
        elif self._picture.rect().contains(self.area.translated(by)):
            self._pick(self.area.translated(by))
        return None

    def resizeEvent(self, event: object) -> None:
        """Show all of the image, unless it would be too small to pick from, as a long strip is."""
        if self._is_fitted:
            size = self._picture.size()
            fits = (self.width() - 24) / size.width(), (self.height() - 24) / size.height()
            room = max(min(fits), min(_LEAST_SIDE / min(size.width(), size.height()), max(fits)))
            self.zoom = max((each for each in _ZOOMS if each <= room), default=_ZOOMS[0])
            spare = self.size().toSizeF() - size.toSizeF() * self.zoom
            start = QPointF(self.rect().center() - self.area.topLeft() * self.zoom)
            x, y = (
                free // 2 if free >= 24 else min(max(along, free - 12), 12)
                for free, along in ((spare.width(), start.x()), (spare.height(), start.y()))
            )
            self._corner = QPointF(x // 1, y // 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        whole, box = self._shown(self._picture.rect()), self._shown(self.area)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.FIELD))
            painter.setBrushOrigin(self._corner)
            painter.fillRect(whole, _checkerboard())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.zoom < 1)
            painter.drawImage(whole, self._picture)
            if not self._is_slicing:
                outside = QPainterPath()
                outside.addRect(whole)
                outside.addRect(box & whole)
                painter.fillPath(outside, faded(theme.GROUND, 70))
            self._paint_lines(painter, whole, box)
            if self._hovered is not None:
                painter.setPen(QPen(QColor("white"), 1, Qt.PenStyle.DashLine))
                painter.drawRect(self._shown(self._hovered))
            painter.setPen(QPen(QColor(theme.ACCENT), 2, j=Qt.PenJoinStyle.MiterJoin))
            painter.drawRect(box)
            for corner in (
                () if self.cells else (box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight())
            ):
                painter.fillRect(QRectF(corner - QPointF(4, 4), corner + QPointF(4, 4)), QColor(theme.ACCENT))

    def _paint_lines(self, painter: QPainter, whole: QRectF, box: QRectF) -> None:
        xs, ys = ([box.left(), box.right()], [box.top(), box.bottom()]) if self._is_slicing else ([], [])
        if (cells := self.cells) and min(cells[:2]) * self.zoom >= 4:
            xs, ys = (
                [
                    (start + edge * self.zoom) // 1
                    for edge in {
                        at + side
                        for at in cells.starts(axis, self._picture.size())
                        for side in (0, cells[axis])
                    }
                ]
                for axis, start in enumerate((whole.left(), whole.top()))
            )
        painter.setPen(faded(theme.ACCENT, 255) if self._is_slicing else faded(theme.TEXT, 70))
        painter.drawLines([QLineF(x, whole.top(), x, whole.bottom()) for x in xs])
        painter.drawLines([QLineF(whole.left(), y, whole.right(), y) for y in ys])


def _checkerboard() -> QBrush:
    tile = QPixmap(16, 16)
    tile.fill(QColor("#3a4052"))
    with QPainter(tile) as painter:
        for at in (0, 8):
            painter.fillRect(at, at, 8, 8, QColor("#4a5166"))
    return QBrush(tile)
