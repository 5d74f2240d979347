"""What the Project menu's windows share."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QDialog, QScrollArea, QToolButton, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.look.widgets import action, button, column, label, plain_tip, row, tool

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow


def scrolling(body: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(body)
    return area


def _mirror(twin: QToolButton, step: QAction) -> None:
    twin.setEnabled(step.isEnabled())
    twin.setToolTip(plain_tip(step.iconText()))


class ConfigWindow(QDialog):
    """Edits one file of `config/`. It holds nothing unsaved, and follows the disk and the editor's undo."""

    def __init__(self, window: EditorWindow, title: str) -> None:
        super().__init__(window)
        self.setWindowTitle(title)
        self.editor, self.project = window, window.project

    def frame(self, body: QWidget) -> None:
        """Show the finished body above the buttons, which the Tab key then reaches last."""
        window, self.body = self.editor, body
        self.message = label("", "error", wrap=True)
        self.message.hide()
        self._place = label("", "muted")
        steps = [
            tool("undo", "Undo (Ctrl+Z)", partial(self._cross, window.session.undo)),
            tool("redo", "Redo (Ctrl+Shift+Z)", partial(self._cross, window.session.redo)),
        ]
        for each, step in zip(steps, (window.menus.undo, window.menus.redo), strict=True):
            step.changed.connect(partial(_mirror, each, step))
            _mirror(each, step)
        action(self, "Undo", partial(self._cross, window.session.undo), "Ctrl+Z")
        action(self, "Redo", partial(self._cross, window.session.redo), "Ctrl+Shift+Z; Ctrl+Y")
        as_text = button("Open as text", lambda: window.show_source(Path(self.path())))
        buttons = [as_text, button("Close", self.close)]
        for plain in buttons:
            plain.setAutoDefault(False)
        box = column(body, self.message, on=self, margin=12, spacing=8)
        box.addLayout(row(*steps, self._place, None, *buttons))
        box.setStretch(0, 1)
        self.project.library.changed.connect(self._follow)
        self.project.session.settings_changed.connect(self._follow)

    def path(self) -> str:
        """Return the file, from the game folder."""
        raise NotImplementedError

    def read(self) -> None:
        """Show what the file holds, or raise `ConfigError`."""
        raise NotImplementedError

    def settle(self) -> None:
        """Write what is still being typed."""

    def refresh(self) -> None:
        self._place.setText(f"Saved as you go, in {self.path()}")
        try:
            self.read()
        except ConfigError as error:
            self.say(f"{error}\nThe file is left as it is. Open it as text to mend that.")
            self.body.setEnabled(False)
        else:
            self.say("")
            self.body.setEnabled(True)

    def say(self, text: str) -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()
        super().showEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # it only ends the typing in a field
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.settle()
        super().done(result)

    def _cross(self, step: Callable[[], object]) -> None:
        self.settle()
        step()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()
