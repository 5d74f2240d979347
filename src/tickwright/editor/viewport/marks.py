"""What is drawn over the engine's picture: the grid, the camera, colliders, icons and the selection."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap, symbol_of
from tickwright.editor.viewport.handles.table import color_of
from tickwright.editor.viewport.shapes import camera_frames, point, transform_of, type_below
from tickwright.physics.colliders import Collider
from tickwright.ui.painting import faded

if TYPE_CHECKING:
    from tickwright.editor.viewport.canvas import Canvas

LOCKED = "M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 7 0v3"
MAX_MARKS = 600
"""Of each kind. More could not be told apart."""
_NO_BRUSH = Qt.BrushStyle.NoBrush


def paint_grid(painter: QPainter, canvas: Canvas) -> None:
    step = canvas.grid
    while step * canvas.zoom < 14:
        step *= 4
    for axis, size in enumerate((canvas.width(), canvas.height())):
        first = canvas.to_world(QPointF())[axis]
        for number in range(start := math.ceil(first / step), start + int(size / canvas.zoom / step) + 1):
            at = math.floor((number * step - first) * canvas.zoom) + 0.5
            painter.setPen(faded(theme.TEXT, 50 if number == 0 else 9 if number % 4 else 19))
            painter.drawLine(
                QLineF(0, at, canvas.width(), at) if axis else QLineF(at, 0, at, canvas.height())
            )


def paint_camera(painter: QPainter, canvas: Canvas) -> None:
    screen = canvas.preview.screen()
    frames = [
        (f"Camera {index + 1}" if index else "Camera", canvas.view().map(frame), size, theme.PREFAB)
        for index, (frame, size) in enumerate(
            camera_frames(canvas.session.outline, screen, canvas.preview.map_edges())
        )
    ]
    outside = QPainterPath()
    outside.addRect(QRectF(canvas.rect()))
    for _, frame, _, _ in frames:
        seen = QPainterPath()
        seen.addPolygon(frame)
        outside = outside.subtracted(seen)
    painter.fillPath(outside, faded(theme.CARD, 70))
    home = canvas.view().map(QPolygonF(QRectF(0, 0, *screen)))
    if home.boundingRect() != frames[0][1].boundingRect():
        frames.insert(0, ("Screen", home, screen, theme.MUTED))
    painter.setBrush(_NO_BRUSH)
    for name, shape, size, color in frames:
        painter.setPen(QColor(color))
        painter.drawPolygon(shape)
        place = QRectF(shape.at(0) + QPointF(16, -22), QSizeF(400, 18))
        paint_words(painter, place, Qt.AlignmentFlag.AlignLeft, f"{name}  {size.x:g} x {size.y:g}", color)


def paint_words(painter: QPainter, area: QRectF, align: Qt.AlignmentFlag, text: str, color: str) -> None:
    """Write on a dark plate, as the scene behind may have any colour."""
    flags = int(align) | int(Qt.TextFlag.TextWordWrap)
    plate, margin = QPainterPath(), 12 if "\n" in text else 1
    plate.addRoundedRect(
        painter.boundingRect(area, flags, text).adjusted(-5 - margin, -margin, 5 + margin, margin), 4, 4
    )
    painter.fillPath(plate, faded(theme.GROUND, 190))
    painter.setPen(QColor(color))
    painter.drawText(area, flags, text)


def paint_entities(painter: QPainter, canvas: Canvas) -> None:
    outline, view, shown = canvas.session.outline, canvas.view(), QRectF(canvas.rect()).adjusted(-9, -9, 9, 9)
    colliders = icons = 0
    for id, entity in outline.entities.items():
        if canvas.locks.has("hidden", id):
            continue
        for part in entity.components if canvas.shows_colliders and colliders < MAX_MARKS else ():
            if type_below(Collider, canvas.catalogue.base_of(part.type)):
                pose = outline.pose(id)
                path = canvas.collider(part := canvas.catalogue.engine_part(part))
                if path and (path := (transform_of(pose) * view).map(path)).boundingRect().intersects(shown):
                    painter.strokePath(path, QPen(faded(color_of(part), 170), 1))
                    colliders += 1
        if id not in canvas.preview.boxes and icons < MAX_MARKS:
            at = view.map(point(outline.pose(id).position))
            if shown.contains(at) and not canvas.is_icon_hidden(id):
                name, color = (
                    symbol_of(canvas.catalogue.icon_of(entity.components[0].type))
                    if entity.components
                    else ("entity", "")
                )
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(faded(theme.GROUND, 190))
                painter.drawEllipse(at, 12, 12)
                painter.drawPixmap(at - QPointF(8, 8), pixmap(name, color or theme.MUTED))
                icons += 1


def paint_selection(painter: QPainter, canvas: Canvas) -> None:
    outline, view = canvas.session.outline, canvas.view()
    painter.setBrush(_NO_BRUSH)
    for id in canvas.session.selection[-MAX_MARKS:]:
        if canvas.locks.has("hidden", id):
            continue
        at, is_locked = view.map(point(outline.pose(id).position)), canvas.locks.has("locked", id)
        painter.setPen(QPen(QColor(theme.MUTED if is_locked else theme.ACCENT), 1.5))
        if id in canvas.preview.boxes:
            painter.drawPolygon(view.map(canvas.shape_of(id)))
        else:
            painter.drawEllipse(at, 13, 13)
        if is_locked:
            corner = view.map(canvas.shape_of(id)).boundingRect().topRight()
            painter.drawPixmap(corner + QPointF(2, -14), pixmap(LOCKED, theme.TEXT, 14))


def paint_caption(painter: QPainter, canvas: Canvas, at: QPointF, text: str, *, is_bad: bool = False) -> None:
    box = QRectF(at.x() + 16, at.y() + 16, painter.fontMetrics().horizontalAdvance(text) + 14, 22)
    box.moveLeft(max(min(box.left(), canvas.width() - box.width()), 0))
    if box.bottom() > canvas.height():
        box.moveBottom(at.y() - 16)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.RAISED))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(theme.BAD if is_bad else theme.TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)
