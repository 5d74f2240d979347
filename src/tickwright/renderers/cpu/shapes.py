"""The quads that are drawn one at a time, each through a transform or as a path."""

from __future__ import annotations

import math
from itertools import starmap

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF, QTransform

from tickwright.frame.looks import NEAREST, TRANSPOSE
from tickwright.renderers.figures import Outline
from tickwright.renderers.quads import Quads

_SMOOTH = QPainter.RenderHint.SmoothPixmapTransform
_ANTIALIASING = QPainter.RenderHint.Antialiasing


def draw_turned(quads: Quads, images: list[QImage], opacities: list[float], painter: QPainter) -> None:
    """Draw pictures at any angle and size, all with the filter of the first."""
    shape = quads.shape
    texels = np.where(quads.flags & TRANSPOSE, quads.source[:1:-1], quads.source[2:])
    # Qt draws an evenly scaled image as a thick line, whose edges stray into its neighbours. One that is
    # uneven by a hair is filled as a polygon.
    texels[0] *= 1 + 1e-9
    matrices = np.concatenate([shape[2:4] / texels[0], shape[4:] / texels[1], shape[:2]]).T.tolist()
    painter.setRenderHint(_SMOOTH, not quads.flags[0] & NEAREST)
    for matrix, image, opacity in zip(starmap(QTransform, matrices), images, opacities, strict=True):
        painter.setTransform(matrix)
        painter.setOpacity(opacity)
        painter.drawImage(0, 0, image)
    painter.setRenderHint(_SMOOTH, False)
    painter.setOpacity(1)
    painter.resetTransform()


def draw_slanted(quads: Quads, painter: QPainter) -> None:
    """Fill parallelograms, with hard edges."""
    square = QRectF(0, 0, 1, 1)
    matrices = np.roll(quads.shape, -2, axis=0).T.tolist()
    for matrix, color in zip(starmap(QTransform, matrices), quads.color.tolist(), strict=True):
        painter.setTransform(matrix)
        painter.fillRect(square, QColor.fromRgba(color))
    painter.resetTransform()


def draw_boxes(quads: Quads, painter: QPainter) -> None:
    """Draw rectangles with smooth edges, which may be rounded or hollow."""
    painter.setRenderHint(_ANTIALIASING)
    rows = zip(quads.shape.T.tolist(), quads.source[:2].T.tolist(), quads.color.tolist(), strict=True)
    for (x, y, ux, uy, vx, vy), (radius, stroke), color in rows:
        width, height = math.hypot(ux, uy), math.hypot(vx, vy)
        if min(width, height) < 1e-3:
            continue
        radius = min(radius, width / 2, height / 2)
        path = QPainterPath()
        path.addRoundedRect(0, 0, width, height, radius, radius)
        if 0 < 2 * stroke < min(width, height):
            inner = max(radius - stroke, 0)
            path.addRoundedRect(stroke, stroke, width - 2 * stroke, height - 2 * stroke, inner, inner)
        painter.setTransform(QTransform(ux / width, uy / width, vx / height, vy / height, x, y))
        painter.fillPath(path, QColor.fromRgba(color))
    painter.resetTransform()
    painter.setRenderHint(_ANTIALIASING, False)


def draw_polygons(outlines: list[Outline], colors: list[int], painter: QPainter) -> None:
    """Fill or stroke polygons."""
    for outline, color in zip(outlines, colors, strict=True):
        _polygon(outline, color, painter)


def _polygon(outline: Outline, color: int, painter: QPainter) -> None:
    path = QPainterPath()
    path.addPolygon(QPolygonF(list(starmap(QPointF, outline.points.tolist()))))
    if outline.closed:
        path.closeSubpath()
    painter.setRenderHint(_ANTIALIASING)
    if outline.stroke:
        # Up to one pixel Qt draws hairlines, which are too dark on slopes and where they join.
        pen = QPen(QColor.fromRgba(color), max(outline.stroke, 1.001))
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setOpacity(min(outline.stroke, 1))
        painter.strokePath(path, pen)
        painter.setOpacity(1)
    else:
        painter.fillPath(path, QColor.fromRgba(color))
    painter.setRenderHint(_ANTIALIASING, False)
