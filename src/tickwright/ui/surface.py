"""The widget that shows the game's pictures and reports the display's refreshes."""

import functools
import os
from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QOffscreenSurface,
    QOpenGLContext,
    QPainter,
    QPaintEvent,
)
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from tickwright.renderers.renderer import Pixels
from tickwright.ui.refresh import RefreshSchedule, usable_rate

_STILL_SECONDS = 1.0
_GL_RENDERER = 0x1F01
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render", "gdi generic")


@functools.cache
def opengl_renderer() -> str | None:
    """Return the name of the OpenGL driver, or None where there is no OpenGL."""
    if QGuiApplication.platformName() in ("offscreen", "minimal", "vnc", "linuxfb"):
        return None
    surface, context = QOffscreenSurface(), QOpenGLContext()
    surface.create()
    if not (context.create() and context.makeCurrent(surface)):
        return None
    name = str(context.functions().glGetString(_GL_RENDERER))
    context.doneCurrent()
    return name


def prefers_opengl() -> bool:
    """Tell whether to present with OpenGL. A software driver costs twenty times a plain copy."""
    wish = os.environ.get("TICKWRIGHT_SURFACE", "").lower()
    name = None if wish == "plain" else opengl_renderer()
    return name is not None and (wish == "opengl" or not any(word in name.lower() for word in _SOFTWARE))


class _PlainCanvas(QWidget):
    def __init__(self, parent: QWidget, paint: Callable[[], None]) -> None:
        super().__init__(parent)
        self._paint = paint
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def paintEvent(self, event: QPaintEvent) -> None:
        self._paint()


class _OpenGlCanvas(QOpenGLWidget):
    def __init__(self, parent: QWidget, paint: Callable[[], None]) -> None:
        super().__init__(parent)
        self._paint = paint

    def paintGL(self) -> None:
        self._paint()


class Surface(QObject):
    """Shows the newest picture in `canvas`, and calls `on_refresh(rate)` once for each refresh.

    With OpenGL a refresh is a buffer swap; without, a timer at the screen's rate stands in. The timer rests
    while the picture stands still, as the game's own clock does as well and costs less. There are no
    refreshes until `set_running(True)`.
    """

    def __init__(self, parent: QWidget, background: QColor, on_refresh: Callable[[float], None]) -> None:
        super().__init__(parent)
        self.uses_opengl = prefers_opengl()
        self.canvas: QWidget = (_OpenGlCanvas if self.uses_opengl else _PlainCanvas)(parent, self._paint)
        self.picture: QImage | None = None
        self.pixels: Pixels | None = None
        self.pictures_shown = 0
        self.background = background
        self._on_refresh = on_refresh
        self._schedule = RefreshSchedule()
        self._running = False
        self._swapping = False
        self._fresh = False
        self._changed = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._refresh)
        if isinstance(self.canvas, QOpenGLWidget):
            self.canvas.frameSwapped.connect(self._swapped)

    @property
    def rate(self) -> float:
        """The refresh rate of the screen that the canvas is on."""
        return self._schedule.rate

    def read_rate(self) -> None:
        """Look at the screen again: the window may have moved to another."""
        self._schedule.rate = usable_rate(self.canvas.screen().refreshRate())

    def set_running(self, running: bool) -> None:
        """Start or stop refreshing. A window that nobody can see need not."""
        if running == self._running:
            return
        self._running = running
        self._swapping = False
        if running:
            self.read_rate()
            self._changed = perf_counter()
            self._timer.start(0)
        else:
            self._timer.stop()

    def show(self, pixels: Pixels) -> None:
        """Show an RGBA picture from the next refresh on. It is not copied, and its alpha is ignored."""
        height, width, _ = pixels.shape
        self.picture = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_RGBX8888)
        self.pixels = pixels
        self._fresh = True
        self._changed = perf_counter()
        if not self.uses_opengl:
            self.canvas.update()
            if self._running and not self._timer.isActive():
                # This picture's frame began about a render ago; the next is due well within an interval.
                self._timer.start(round(500 / self.rate))

    def _refresh(self) -> None:
        self._on_refresh(self.rate)
        if self.uses_opengl:
            self._swapping = True
            self.canvas.update()
        elif perf_counter() - self._changed < _STILL_SECONDS:
            self._timer.start(round(1000 * self._schedule.after_refresh(perf_counter())))

    def _swapped(self) -> None:
        # Overlays cause swaps of their own, which are not refreshes.
        if self._swapping:
            self._swapping = False
            self._timer.start(round(1000 * self._schedule.after_swap(perf_counter())))

    def _paint(self) -> None:
        area = QRectF(self.canvas.rect())
        with QPainter(self.canvas) as painter:
            if self.picture is None:
                painter.fillRect(area, self.background)
                return
            self.pictures_shown += self._fresh
            self._fresh = False
            ratio = self.canvas.devicePixelRatioF()
            size = self.picture.size().toSizeF() / ratio
            if abs(size.width() - area.width()) < 1 and abs(size.height() - area.height()) < 1:
                painter.drawImage(QRectF(QPointF(), size), self.picture)
                return
            # The game has not drawn at the new size yet.
            painter.fillRect(area, self.background)
            target = QRectF(QPointF(), size.scaled(area.size(), Qt.AspectRatioMode.KeepAspectRatio))
            target.moveCenter(area.center())
            painter.drawImage(target, self.picture)
