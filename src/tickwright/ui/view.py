"""A game as a widget, whichever process the game is in."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QImage,
    QInputMethodEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
    QWindow,
)
from PySide6.QtWidgets import QSizePolicy, QWidget
from shiboken6 import isValid

from tickwright.core.color import Color
from tickwright.core.faults import logger
from tickwright.core.profiler import FrameProfile
from tickwright.frame.thumbnail import thumbnail_of
from tickwright.graphics.cursor import CursorLook
from tickwright.input.events import InputEvent, Resized
from tickwright.input.rumble import Motors
from tickwright.link.port import Port, WindowState
from tickwright.renderers import Renderer
from tickwright.ui.controls import Controls
from tickwright.ui.cursor import qt_cursor
from tickwright.ui.gamepads import GamepadPoller
from tickwright.ui.layer import OverlayLayer
from tickwright.ui.performance_panel import PerformancePanel
from tickwright.ui.qt_types import load_qt_types
from tickwright.ui.render_thread import RenderThread, warm_renderer
from tickwright.ui.screenshots import save_screenshot
from tickwright.ui.surface import Surface
from tickwright.ui.toast import Toast

# A new window gets the keyboard a moment after it is shown; until then it is not "in the background".
_FOCUS_GRACE_MILLISECONDS = 750
_QUEUED = Qt.ConnectionType.QueuedConnection
_VISIBILITY_EVENTS = frozenset({QEvent.Type.Show, QEvent.Type.Hide, QEvent.Type.ScreenChangeInternal})
_ACTIVATION_EVENTS = frozenset({QEvent.Type.WindowActivate, QEvent.Type.WindowDeactivate})
_WINDOW_EVENTS = frozenset({QEvent.Type.Expose, QEvent.Type.WindowStateChange})


def is_fullscreen_key(event: QKeyEvent) -> bool:
    """Tell F11 and Alt+Enter, which a view leaves to its window."""
    with_alt = bool(event.modifiers() & Qt.KeyboardModifier.AltModifier)
    return event.key() == Qt.Key.Key_F11 or (with_alt and event.key() == Qt.Key.Key_Return)


class GameView(QWidget):
    """Shows the game behind a port, with its overlays, and sends it input, its size and the refreshes.

    Put it in a window and call `start`. It stops by itself when the game ends, and keeps the last picture.
    F3 shows the performance overlay and F12 saves a screenshot. A wrong overlay name raises `ConfigError`.
    """

    ended = Signal()
    """The game has ended or died, or the renderer could not start, in which case `failure` says why."""

    _mail_arrived = Signal()
    _renderer_called = Signal()
    _said = Signal(str)

    def __init__(
        self,
        port: Port,
        parent: QWidget | None = None,
        make_renderer: Callable[[], Renderer] | None = None,
    ) -> None:
        super().__init__(parent)
        self.port = port
        self.failure: Exception | None = None
        self.takes_input = True
        """Turn this off to watch a game, as a replay does. Keys and clicks then go on to the parent."""
        settings = port.settings
        background = QColor(
            *Color.parse(settings.view.border_color if settings.view else settings.clear_color)
        )
        background.setAlpha(255)
        self.surface = Surface(self, background, port.report_refresh)
        self.layer = OverlayLayer(self, port)
        self.performance = PerformancePanel(settings, self)
        self.performance.move(8, 8)
        self.performance.hide()
        self.toast = Toast(self)
        self.controls = Controls(self, self.layer, self._send_input)
        self.render_thread = RenderThread(
            port.frames,
            make_renderer or (lambda: warm_renderer(settings.renderer)),
            lambda: self._emit("_renderer_called"),
        )
        self._gamepads = GamepadPoller(self, self.controls.gamepad_event)
        self._overlay_classes = self.layer.find_classes()
        self._handle: QWindow | None = None
        self._size: Resized | None = None
        self._running = False
        self._ready = False
        self._greeted = False
        self._focus_counts = False
        self._savers: list[threading.Thread] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self._mail_arrived.connect(self._pump, _QUEUED)
        self._renderer_called.connect(self._on_renderer, _QUEUED)
        self._said.connect(self.toast.say, _QUEUED)

    def start(self) -> None:
        """Start the render thread and the link. The game's first frame follows when the renderer is up."""
        self._running = True
        self.port.on_state.append(self._on_state)
        self.port.on_profiles.append(self._on_profiles)
        self.port.on_ended.append(self._end)
        self.port.on("say", self.toast.say)
        self.port.on("typing", self.controls.text.use_input_method)
        self.port.on("caret", self.controls.text.follow_text_field)
        self.port.on("copy", self._copy)
        self.port.on("cursor", self._show_cursor)
        self.port.on("rumble", self._rumble)
        self.port.on("thumbnail", self._send_thumbnail)
        load_qt_types()
        self.render_thread.start()
        self.port.start(lambda: self._emit("_mail_arrived"))
        self.show_performance(self.port.settings.show_performance_overlay)
        self._update_visibility()

    def stop(self) -> None:
        """Stop drawing and end the overlays' work. The game is not told; stopping twice does nothing."""
        if not self._running:
            return
        self._running = False
        self._gamepads.stop()
        if isValid(self):
            self.surface.set_running(False)
            self.unsetCursor()
            self._watch_window(None)
            self.layer.end()
        self.render_thread.stop()
        for saver in self._savers:
            saver.join()

    def show_performance(self, shown: bool) -> None:
        """Show or hide the performance overlay."""
        if shown == self.performance.isHidden():
            self.performance.clear()
            self.performance.setVisible(shown)
            self.port.want_profiles(shown)

    def save_screenshot(self) -> None:
        """Save the picture with its overlays, off the UI thread, and say where."""
        self.toast.hide()
        picture = self.grab().toImage()
        saver = threading.Thread(target=self._save, args=(picture,), name="tickwright-screenshot")
        self._savers = [*filter(threading.Thread.is_alive, self._savers), saver]
        saver.start()

    def _send_thumbnail(self, _nothing: None) -> None:
        pixels = self.surface.pixels
        self.port.send("thumbnail", None if pixels is None else thumbnail_of(pixels))

    def _copy(self, text: str) -> None:
        if self.takes_input:  # a replay leaves the clipboard alone
            QGuiApplication.clipboard().setText(text)

    def _show_cursor(self, look: CursorLook) -> None:
        if self.takes_input and self._running:  # whoever watches a replay needs the pointer for its bar
            self.setCursor(qt_cursor(look))

    def _rumble(self, motors: dict[int, Motors]) -> None:
        self._gamepads.rumble(motors if self.takes_input else {})

    def sizeHint(self) -> QSize:
        return QSize(self.port.settings.window_width, self.port.settings.window_height)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab is one of the game's keys."""
        return False if self.takes_input else super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat() and event.key() == Qt.Key.Key_F3:
            self.show_performance(self.performance.isHidden())
        elif not event.isAutoRepeat() and event.key() == Qt.Key.Key_F12:
            self.save_screenshot()
        if is_fullscreen_key(event):
            event.ignore()
            return
        self.controls.key_pressed(event)
        event.setAccepted(self.takes_input)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        self.controls.key_released(event)
        event.setAccepted(self.takes_input)

    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        self.controls.text.composed(event)

    def inputMethodQuery(self, query: Qt.InputMethodQuery) -> Any:
        if query == Qt.InputMethodQuery.ImCursorRectangle:  # an input method lists its choices beside this
            return self.controls.text.caret()
        return super().inputMethodQuery(query)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.controls.button_pressed(event)
        event.setAccepted(self.takes_input)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.controls.button_released(event)
        event.setAccepted(self.takes_input)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.controls.pointer_moved(event.position())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.controls.wheel_turned(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.surface.canvas.setGeometry(self.rect())
        self.layer.setGeometry(self.rect())
        self._send_size()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.DevicePixelRatioChange:
            self._send_size()
        elif kind == QEvent.Type.WindowActivate:
            self._focus_counts = True
        if kind in _VISIBILITY_EVENTS:
            QTimer.singleShot(0, self, self._update_visibility)
        if kind in _ACTIVATION_EVENTS:
            self._update_focus()
        return super().event(event)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _WINDOW_EVENTS:
            QTimer.singleShot(0, self, self._update_visibility)
        return False

    def _emit(self, signal: str, *arguments: object) -> None:
        """Called on other threads, which may outlive the widget."""
        try:
            getattr(self, signal).emit(*arguments)
        except RuntimeError:
            if isValid(self):
                raise

    def _pump(self) -> None:
        if self._running:
            self.port.pump()

    def _send_input(self, event: InputEvent) -> None:
        if self.takes_input and self._running:
            self.port.send_input(event)

    def _send_size(self) -> None:
        size = Resized(self.width(), self.height(), self.devicePixelRatioF())
        if self._ready and size != self._size:
            self._size = size
            self.port.send_input(size)

    def _on_state(self, state: WindowState) -> None:
        """The first state follows the game's first snapshots, so overlays can start with it."""
        if not self._greeted:
            self._greeted = True
            for kind in self._overlay_classes:
                self.layer.add(kind)
            self._begin()

    def _on_renderer(self) -> None:
        thread = self.render_thread
        if not self._running:
            return
        if thread.failure is not None:
            self.failure = thread.failure
            self.port.quit()
            self._end()
            return
        self._begin()
        if error := thread.take_error():
            self.port.faults.report(error, "Drawing a frame")
        if (pixels := thread.take()) is not None:
            if self.surface.picture is None:
                self._gamepads.start()
            self.surface.show(pixels)

    def _begin(self) -> None:
        if self._ready or not self._greeted or self.render_thread.renderer is None:
            return
        self._ready = True
        self._send_size()
        self.controls.send_layout()
        self.port.ready()
        QTimer.singleShot(_FOCUS_GRACE_MILLISECONDS, self, self._end_focus_grace)

    def _end(self) -> None:
        if self._running:
            self.stop()
            self.ended.emit()

    def _end_focus_grace(self) -> None:
        self._focus_counts = True
        self._update_focus()

    def _update_focus(self) -> None:
        if self._focus_counts:
            self.controls.set_focused(self.isActiveWindow() and self.isVisible())

    def _watch_window(self, handle: QWindow | None) -> None:
        if handle is self._handle:
            return
        for watcher in (self, self.controls, self.controls.key_repeat):
            if self._handle is not None and isValid(self._handle):
                self._handle.removeEventFilter(watcher)
            if handle is not None:
                handle.installEventFilter(watcher)
        self._handle = handle
        self.controls.key_repeat.set_active(handle is not None)

    def _update_visibility(self) -> None:
        handle = self.window().windowHandle()
        self._watch_window(handle if self._running else None)
        seen = (
            self.isVisible() and handle is not None and handle.isExposed() and not self.window().isMinimized()
        )
        self.surface.read_rate()
        self.surface.set_running(seen and self._running)
        self.render_thread.rate = self.surface.rate
        self.render_thread.set_visible(seen)
        self._update_focus()

    def _on_profiles(self, profiles: list[FrameProfile]) -> None:
        panel, renderer = self.performance, self.render_thread.renderer
        if panel.isVisible() and renderer is not None:
            presenter = "OpenGL" if self.surface.uses_opengl else "a timer"
            panel.renderer = f"{renderer.description}; {self.surface.rate:.4g} Hz by {presenter}"
            panel.render_time = self.render_thread.render_time
            panel.frames_shown = self.surface.pictures_shown + self.render_thread.unchanged
            panel.refresh_rate = self.surface.rate
            panel.add(profiles)

    def _save(self, picture: QImage) -> None:
        try:
            message = f"Saved the screenshot {save_screenshot(picture, self.port.state.title)}"
            logger.info("%s", message)
        except OSError as error:
            message = f"The screenshot was not saved: {error}"
            logger.warning("%s", message)
        self._emit("_said", message)
