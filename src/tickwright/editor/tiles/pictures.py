"""Tiles as Qt draws them, and the icons of the tools."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPixmap, QTransform

from tickwright.assets.image import Image
from tickwright.editor.look import theme
from tickwright.frame import looks
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.tiled.model import Cells

ICONS = {
    "brush": "M20 4l-9 7.5 2 2zM10 13c-3 0-4 2-4 4 0 1.5-1 2.5-2.5 3 5 1 8.5-1 8.5-5z",
    "rectangle": "M4 6h16v12H4z",
    "fill": "M8 3l9 9-7 7-7-7 7-7M3.5 12.5h13M20 15c-3 4-1 5 0 5s3-1 0-5z",
    "picker": "M13 7l4 4M14 8l-9 9-1 3 3-1 9-9M14 8l3-3.5a1.8 1.8 0 0 1 2.5 2.5L16 10",
    "eraser": "M9 19l-5-5 10-10 7 7-8 8zM9 9l7 7M13 19h8",
    "objects": "M5 4l6 16 2.5-6.5L20 11z",
    "flip across": "M12 3v18M8.5 7v10H3zM15.5 7v10H21z",
    "flip down": "M3 12h18M7 8.5h10V3zM7 15.5h10V21z",
    "solid": "M4 4h16v16H4zM4 12l8-8M4 20L20 4M12 20l8-8",
    "one-way": "M3 6h18M12 20v-9M8.5 14.5L12 11l3.5 3.5",
    "terrain": "M3 20V13h5V8h6V4h7v16z",
    "hidden": "M3 10q9 10 18 0M6 13l-2 3M12 15v3.5M18 13l2 3",
}


def to_qt(image: Image) -> QImage:
    return QImage(image.pixels.tobytes(), image.width, image.height, QImage.Format.Format_RGBA8888).copy()


@lru_cache(4096)
def _picture(image: Image) -> QImage:
    return to_qt(image)


def forget() -> None:
    """Give up the pictures of a map that is no longer shown."""
    _picture.cache_clear()


def draw_in_cell(painter: QPainter, palette: Palette, cell: int, corner: QPointF) -> None:
    """Draw a tile as the map would, with its flips."""
    center, size, flags, rotation = palette.place(cell)
    painter.save()
    painter.translate(corner + QPointF(*center))
    painter.rotate(rotation)
    painter.scale(size.x * (-1 if flags & looks.FLIP_X else 1), size.y * (-1 if flags & looks.FLIP_Y else 1))
    if flags & looks.TRANSPOSE:
        painter.setTransform(QTransform(0, 1, 1, 0, 0, 0), True)
    painter.drawImage(QRectF(-0.5, -0.5, 1, 1), _picture(palette.kind(cell).image))
    painter.restore()


def draw_fitted(painter: QPainter, palette: Palette, gid: int, box: QRectF) -> None:
    """Draw a tile as large as fits in a box."""
    picture = _picture(palette.kind(gid).image)
    target = QRectF(
        QPointF(), picture.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio)
    )
    target.moveCenter(box.center())
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, target.width() < picture.width())
    painter.drawImage(target, picture)


def sample(palette: Palette, gids: Cells, side: int) -> QPixmap:
    """Return a picture of some cells, each `side` pixels wide."""
    made = QPixmap(gids.shape[1] * side, gids.shape[0] * side)
    made.fill(QColor(theme.FIELD))
    with QPainter(made) as painter:
        for y, x in np.argwhere(gids).tolist():
            draw_fitted(painter, palette, int(gids[y, x]), QRectF(x * side, y * side, side, side))
    return made
