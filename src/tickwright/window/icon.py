"""A window's icon."""

import ctypes
import sys
import zlib
from pathlib import Path

from PySide6.QtCore import QBuffer, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QImageWriter, QPen, QPixmap

from tickwright.core.child import exported_program
from tickwright.ui import theme
from tickwright.ui.painting import smooth_painter


def window_icon(folder: Path | None = None) -> QIcon:
    """Return the `icon.png` of a game folder, or the engine's own icon: a tick on a clock face."""
    return QIcon(QPixmap.fromImage(_picture(folder)))


def own_taskbar_button(title: str) -> None:
    """Have Windows show a program's own icon on the taskbar, not Python's. Call it before a window shows."""
    if sys.platform == "win32" and not exported_program():  # an export's .exe has the icon itself
        name = f"Tickwright.{zlib.crc32(title.encode(errors='replace')):08x}"
        ctypes.windll.shell32.SetCurrentProcessExplicitAppUserModelID(name)


def icon_file(folder: Path, size: int) -> bytes:
    """Return the same as a square PNG file. It needs no application. Small art keeps its hard edges."""
    picture, modes = _picture(folder), Qt.TransformationMode
    is_small = 2 * max(picture.width(), picture.height()) <= size
    mode = modes.FastTransformation if is_small else modes.SmoothTransformation
    picture = picture.convertToFormat(QImage.Format.Format_ARGB32)
    picture = picture.scaled(size, size, Qt.AspectRatioMode.KeepAspectRatio, mode)
    square = picture.copy((picture.width() - size) // 2, (picture.height() - size) // 2, size, size)
    file = QBuffer()
    QImageWriter(file, b"png").write(square)
    return bytes(file.data().data())


def _picture(folder: Path | None) -> QImage:
    if folder is not None and not (own := QImage(str(folder / "icon.png"))).isNull():
        return own
    picture = QImage(256, 256, QImage.Format.Format_ARGB32_Premultiplied)
    picture.fill(Qt.GlobalColor.transparent)
    with smooth_painter(picture) as painter:
        painter.scale(2, 2)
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
    return picture
