"""Runs the player's window until its game ends."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterator

from PySide6.QtCore import (
    QEventLoop,
    QMessageLogContext,
    QTimer,
    QtMsgType,
    qFormatLogMessage,
    qInstallMessageHandler,
)
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import delete

from tickwright.core.child import exit_now
from tickwright.core.terminal import say
from tickwright.link.port import Port
from tickwright.window.game_window import GameWindow
from tickwright.window.icon import own_taskbar_button

_FONT_PIXELS = 15
_SIGNAL_MILLISECONDS = 200
_DISPLAY_LOST = re.compile(r"The (X11|Wayland) connection (broke|experienced a fatal error)")


def application() -> QApplication:
    """Return the process's `QApplication`, making it if need be.

    Where Qt would abort because it cannot start, the process ends with one plain message and status 2.
    """
    existing = QApplication.instance()
    if isinstance(existing, QApplication):
        return existing
    heard: list[str] = []

    def listen(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
        heard.append(" ".join(message.split()))
        if kind == QtMsgType.QtFatalMsg:
            cause = heard[0].rstrip(".")
            say(f"Cannot open a window: {cause}. Use --headless to run without one.", err=True)
            exit_now(2)

    previous = qInstallMessageHandler(listen)
    try:
        made = QApplication(["tickwright"])
    finally:
        qInstallMessageHandler(previous)
    made.setStyle("Fusion")
    font = made.font()
    font.setPixelSize(_FONT_PIXELS)
    made.setFont(font)
    return made


@contextlib.contextmanager
def on_fatal_error(finish: Callable[[str], object]) -> Iterator[None]:
    """Call `finish` with the cause when Qt is about to end the process, as it does when the display is lost.

    Qt gives no sign of that but its message, and raises nothing.
    """

    def listen(kind: QtMsgType, context: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg or _DISPLAY_LOST.match(message):
            finish(message)
        say(qFormatLogMessage(kind, context, message), err=True)

    previous = qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(previous)


def let_signals_through(window: QWidget) -> None:
    """Wake Python regularly for as long as a window lives. Its signal handlers cannot run while Qt idles."""
    timer = QTimer(window, interval=_SIGNAL_MILLISECONDS)
    timer.timeout.connect(lambda: None)
    timer.start()


def run_window(port: Port, decorate: Callable[[GameWindow], None] | None = None) -> None:
    """Show the game behind a port, and return when it has ended. Call it on the main thread.

    `decorate` may add to the window before it is shown. A wrong overlay name, or a renderer that cannot
    start, raises a `TickwrightError`.
    """
    app = application()
    app.setQuitOnLastWindowClosed(False)
    own_taskbar_button(port.state.title)
    window = GameWindow(port)
    view = window.view
    loop = QEventLoop()
    let_signals_through(window)
    view.ended.connect(loop.quit)
    try:
        if decorate is not None:
            decorate(window)
        view.start()
        window.open()
        loop.exec()
    finally:
        view.stop()
        window.hide()
        delete(window)
    if view.failure is not None:
        raise view.failure
