"""A game's cursor as Qt's."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QGuiApplication, QImage, QPixmap

from tickwright.graphics.cursor import CursorLook


def qt_cursor(look: CursorLook) -> QCursor:
    if not look.visible or look.pixels is None:
        return QCursor(Qt.CursorShape.ArrowCursor if look.visible else Qt.CursorShape.BlankCursor)
    pixels, modes = np.ascontiguousarray(look.pixels), Qt.TransformationMode
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
    mode = modes.FastTransformation if look.nearest else modes.SmoothTransformation
    picture = QPixmap.fromImage(image.scaled(*look.size, Qt.AspectRatioMode.IgnoreAspectRatio, mode))
    picture.setDevicePixelRatio(look.ratio)
    # Qt hands X11 the hotspot as it is, and takes it for logical pixels on the other systems.
    unit = 1 if QGuiApplication.platformName() == "xcb" else look.ratio
    x, y = (int(along / unit) for along in look.hotspot)
    return QCursor(picture, x, y)
