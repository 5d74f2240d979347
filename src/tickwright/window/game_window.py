"""The player's window."""

from __future__ import annotations

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QCloseEvent, QKeyEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tickwright.crossing.ui import set_fullscreen
from tickwright.link.port import Port, WindowState
from tickwright.ui.view import GameView, is_fullscreen_key
from tickwright.window.icon import window_icon


class GameWindow(QWidget):
    """A window that holds a `GameView` in `box`, and follows the game's title and fullscreen wish.

    Its close button asks the game to quit, and it closes when the game has ended. F11 and Alt+Enter go in
    and out of fullscreen.
    """

    def __init__(self, port: Port) -> None:
        super().__init__()
        self._port = port
        self._wished = False  # fullscreen, as the game last asked for it
        self._known = False  # fullscreen, as the game knows it or is about to
        self.view = GameView(port, self)
        self.box = QVBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        self.box.setSpacing(0)
        self.box.addWidget(self.view, 1)
        self._show_title(port.state.title)
        self.setWindowIcon(window_icon(port.folder))
        port.on_state.append(self._on_state)

    def open(self) -> None:
        """Show the window at the game's size, or as much of that as the screen has room for."""
        size, room = self.sizeHint(), self.screen().availableSize()
        if size.width() > room.width() or size.height() > room.height():
            size.scale(room, Qt.AspectRatioMode.KeepAspectRatio)
        self.resize(size)
        self.view.setFocus()
        self.show()
        self.activateWindow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if is_fullscreen_key(event) and not event.isAutoRepeat():
            self._set_fullscreen(not self.isFullScreen())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._port.quit()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and self.isFullScreen() != self._known:
            self._known = self.isFullScreen()
            self._port.post(set_fullscreen, self._known)

    def _on_state(self, state: WindowState) -> None:
        asked = state.fullscreen != self._wished
        self._wished = state.fullscreen
        self._show_title(state.title)
        if asked:
            self._known = state.fullscreen
            self._set_fullscreen(state.fullscreen)

    def _set_fullscreen(self, fullscreen: bool) -> None:
        if fullscreen != self.isFullScreen():
            self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _show_title(self, title: str) -> None:
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt takes a single one for a placeholder


def follow_reloads(window: GameWindow) -> None:
    """Make a window tell of hot reloads, and renew its overlays."""
    from tickwright.ui.reloading import ReloadNotice  # an exported game has no hot reload

    ReloadNotice(window.view)
