"""The switch between the edited scene and the running game, at the top of the Entities panel."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QSizePolicy, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import row, tool

_HEIGHT = 32


class Switch(QWidget):
    """`choose` is told whether the live side is wanted."""

    def __init__(self, panel: QWidget, choose: Callable[[bool], object]) -> None:
        super().__init__(panel)
        self._panel = panel
        self.scene = tool(
            "scene", "Edits change the scene, and this play too", partial(choose, False), "Scene"
        )
        self.live = tool(
            "game", "The running game. Edits change only this play", partial(choose, True), "Live"
        )
        self.live.setIcon(icon("game", theme.GOOD))
        self.live.setStyleSheet(f"QToolButton:checked {{ background: #1f4436; color: {theme.GOOD} }}")
        for side in (self.scene, self.live):
            side.setCheckable(True)
            side.setAccessibleName(f"{side.text()} side")
            side.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        row(self.scene, self.live, on=self).setContentsMargins(6, 6, 6, 0)
        panel.setContentsMargins(0, _HEIGHT, 0, 0)
        panel.installEventFilter(self)
        self.resize(panel.width(), _HEIGHT)
        self.show()

    def show_side(self, is_live: bool) -> None:
        self.live.setChecked(is_live)
        self.scene.setChecked(not is_live)

    def remove(self) -> None:
        self._panel.setContentsMargins(0, 0, 0, 0)
        self.hide()
        self.deleteLater()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.resize(self._panel.width(), _HEIGHT)
        return False
