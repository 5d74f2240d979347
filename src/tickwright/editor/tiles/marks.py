"""What is drawn over the scene while painting: the map's edge, and what a click would paint."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from tickwright.editor.look import theme
from tickwright.editor.tiles import pictures
from tickwright.editor.tiles.inks import Stamp
from tickwright.editor.tiles.workbench import Workbench
from tickwright.editor.viewport.canvas import Canvas
from tickwright.maps.load import palette_of
from tickwright.maps.prepared.grid import Grid
from tickwright.maps.tiled.model import CellRect
from tickwright.ui.painting import faded

_MAX_GHOSTS = 1024


def paint_edge(painter: QPainter, bench: Workbench, canvas: Canvas) -> None:
    if bench.file is not None and bench.map is not None and bench.file.limits:
        edge = canvas.view().map(_outline(palette_of(bench.map).grid, (0, 0, *bench.file.size)))
        painter.setPen(QPen(faded(theme.WARNING, 170), 1.5))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPolygon(edge)


def paint_cells(
    painter: QPainter, bench: Workbench, canvas: Canvas, block: CellRect, shows_ink: bool
) -> None:
    assert bench.map is not None
    palette, (left, top, columns, rows) = palette_of(bench.map), block
    origin = bench.shown[bench.layer].cell_center((0, 0)) - palette.grid.center(0, 0)
    view = canvas.view().translate(*origin)
    if shows_ink and isinstance(bench.ink, Stamp) and columns * rows <= _MAX_GHOSTS:
        painter.save()
        painter.setTransform(view, True)
        painter.setOpacity(0.75)
        painter.setRenderHints(
            QPainter.RenderHint.SmoothPixmapTransform | QPainter.RenderHint.Antialiasing, False
        )
        cells = bench.ink.pattern(block, block[:2])
        for y, x in np.argwhere(cells).tolist():
            pictures.draw_in_cell(
                painter, palette, int(cells[y, x]), QPointF(*palette.grid.corner(left + x, top + y))
            )
        painter.restore()
    color = theme.BAD if bench.tool == "eraser" else theme.ACCENT
    painter.setPen(QPen(QColor(color), 1.5))
    painter.setBrush(faded(color, 36))
    painter.drawPolygon(view.map(_outline(palette.grid, block)))


def paint_box(painter: QPainter, box: QRectF) -> None:
    painter.setPen(QColor(theme.ACCENT))
    painter.setBrush(faded(theme.ACCENT, 36))
    painter.drawRect(box)


def paint_reading(painter: QPainter, canvas: Canvas, text: str) -> None:
    """Write in the view's corner, where it hides no tile near the pointer."""
    box = QRectF(8, canvas.height() - 30, painter.fontMetrics().horizontalAdvance(text) + 14, 22)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(theme.RAISED))
    painter.drawRoundedRect(box, 5, 5)
    painter.setPen(QColor(theme.TEXT))
    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _outline(grid: Grid, block: CellRect) -> QPolygonF:
    x, y, columns, rows = block
    if not grid.is_staggered:
        cells = (x, y), (x + columns - 1, y), (x + columns - 1, y + rows - 1), (x, y + rows - 1)
        return QPolygonF(
            [QPointF(*(tip + grid.corner(*cell))) for cell, tip in zip(cells, grid.outline(), strict=True)]
        )
    if columns * rows == 1:
        return QPolygonF([QPointF(*(tip + grid.corner(x, y))) for tip in grid.outline()])
    return QPolygonF(QRectF(*grid.bounds(block)))
