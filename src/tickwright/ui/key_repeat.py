"""Tells key repeat from typing on X11, where Qt only guesses."""

import contextlib
import ctypes
from typing import Any

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtGui import QGuiApplication, QKeyEvent


def _suppress_false_releases(suppress: bool) -> None:
    """X11 puts a release before each repeat, unless a client asks it not to."""
    application = QGuiApplication.instance()
    if not isinstance(application, QGuiApplication) or application.platformName() != "xcb":
        return
    with contextlib.suppress(OSError, AttributeError):
        native: Any = application.nativeInterface()
        if display := native.display():
            xlib = ctypes.CDLL("libX11.so.6")
            xlib.XkbSetDetectableAutoRepeat(ctypes.c_void_p(display), int(suppress), None)


class KeyRepeat(QObject):
    """A filter for a native window: a press of a key that is already down goes on as a repeat.

    It changes the X connection only while that window has the keyboard, so others are left as they were.
    """

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._down: set[int] = set()
        self._active = False

    def set_active(self, active: bool) -> None:
        """Start or stop. Either way, what was held is forgotten: its release may go elsewhere."""
        self._down.clear()
        self._active = active and QGuiApplication.platformName() == "xcb"
        _suppress_false_releases(active)

    def forget(self) -> None:
        """Call this when a popup takes the keyboard."""
        self._down.clear()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind in (QEvent.Type.FocusIn, QEvent.Type.FocusOut):
            self.set_active(kind == QEvent.Type.FocusIn)
        if not (self._active and isinstance(event, QKeyEvent)) or event.isAutoRepeat():
            return False
        code = event.nativeScanCode()
        if kind == QEvent.Type.KeyRelease:
            self._down.discard(code)
        elif kind == QEvent.Type.KeyPress and code in self._down:
            native = (code, event.nativeVirtualKey(), event.nativeModifiers())
            repeat = QKeyEvent(kind, event.key(), event.modifiers(), *native, event.text(), True)
            QCoreApplication.sendEvent(watched, repeat)
            return True
        elif kind == QEvent.Type.KeyPress and code:
            self._down.add(code)
        return False
