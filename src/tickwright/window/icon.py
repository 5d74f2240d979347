"""A window's icon."""

from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPen, QPixmap

from tickwright.ui import theme
from tickwright.ui.painting import smooth_painter


def window_icon(folder: Path | None = None) -> QIcon:
    """Return the `icon.png` of a game folder, or the engine's own icon: a tick on a clock face."""
    if folder is not None and not (own := QPixmap(folder / "icon.png")).isNull():
        return QIcon(own)
    pixmap = QPixmap(128, 128)
    pixmap.fill(Qt.GlobalColor.transparent)
    with smooth_painter(pixmap) as painter:
        painter.setBrush(QColor(theme.PANEL))
        painter.drawRoundedRect(QRectF(4, 4, 120, 120), 28, 28)
        pen = QPen(QColor(theme.ACCENT), 9)
        pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawArc(QRectF(24, 24, 80, 80), 75 * 16, 295 * 16)
        pen.setColor(QColor(theme.WARNING))
        painter.setPen(pen)
        painter.drawPolyline([QPointF(47, 60), QPointF(62, 76), QPointF(98, 34)])
    return QIcon(pixmap)
