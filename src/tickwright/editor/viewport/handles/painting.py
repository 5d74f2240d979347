"""How handles look, and the cursors over them."""

from __future__ import annotations

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF, QTransform

from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.viewport.handles.knob import SIDES, Knob
from tickwright.editor.viewport.handles.layout import Figure, Placed
from tickwright.editor.viewport.shapes import point, transform_of
from tickwright.ui.painting import faded

_Cursor = Qt.CursorShape
_RESIZING = (_Cursor.SizeHorCursor, _Cursor.SizeFDiagCursor, _Cursor.SizeVerCursor, _Cursor.SizeBDiagCursor)
_CURSORS = {
    "point": _Cursor.CrossCursor,
    "add": _Cursor.DragCopyCursor,
    "offset": _Cursor.SizeAllCursor,
    "angle": _Cursor.PointingHandCursor,
}


def cursor_for(knob: Knob) -> Qt.CursorShape:
    return _CURSORS.get(knob.look, _RESIZING[round(knob.away.angle / 45) % 4])


def paint_figure(painter: QPainter, view: QTransform, figure: Figure, is_hot: bool) -> None:
    path = (transform_of(figure.subject.pose) * view).map(figure.shape.outline(figure.subject.values))
    if is_hot:
        painter.fillPath(path, faded(figure.color, 36))
    painter.strokePath(path, QPen(faded(figure.color, 255 if is_hot else 200), 1.3))


def paint_knob(painter: QPainter, placed: Placed, home: Vec2, is_hot: bool) -> None:
    """`home` is where it would be if it had not stepped aside."""
    look, at, dark = placed.knob.look, point(placed.spot), QColor(theme.GROUND)
    color, size = QColor("white" if is_hot else placed.figure.color), 5.0 if is_hot else 4.0
    if home != placed.spot:
        painter.setPen(QPen(faded(placed.figure.color, 150), 1, Qt.PenStyle.DotLine))
        painter.drawLine(point(home), at)
    is_hollow = look in ("add", "offset")
    painter.setPen(QPen(color, 1.1) if is_hollow else QPen(dark, 1.2))
    painter.setBrush(faded(theme.GROUND, 220) if is_hollow else color)
    if look == "size":
        painter.drawRoundedRect(QRectF(at - QPointF(size, size), at + QPointF(size, size)), 1.5, 1.5)
    elif look in ("angle", "offset"):
        painter.drawPolygon(QPolygonF([at + point(side * (size + 2)) for side in SIDES]))
    else:
        painter.drawEllipse(at, size + 0.7, size + 0.7)
    if look == "add":
        painter.drawLines([QLineF(at - point(side * 2), at + point(side * 2)) for side in SIDES[:2]])
    elif look == "offset":
        painter.setBrush(color)
        painter.drawEllipse(at, 1, 1)
