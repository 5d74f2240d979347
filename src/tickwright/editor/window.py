"""The editor's window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QToolBar, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.model.session import Session
from tickwright.editor.panels.console import Console
from tickwright.editor.panels.source import show_source

Area = Literal["left", "lower_left", "center", "bottom", "right"]


class EditorWindow(QMainWindow):
    """Panels in five tabbed areas around one `Session`."""

    closing = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setStyleSheet(theme.style_sheet())
        self.session = Session(folder)
        self.areas = {name: QTabWidget() for name in ("left", "lower_left", "center", "bottom", "right")}
        middle = QSplitter(Qt.Orientation.Vertical)
        middle.addWidget(self.areas["center"])
        middle.addWidget(self.areas["bottom"])
        self.setCentralWidget(middle)
        self.play_bar = QToolBar(iconSize=QSize(18, 18))
        self.addToolBar(self.play_bar)
        self.play_menu = self.menuBar().addMenu("&Play")
        self.console = Console(self.session.folder)
        self.console.link_clicked.connect(self.show_source)
        self.viewport = QWidget()
        self.add_panel(self.viewport, "Scene", "scene", "center")
        self.add_panel(self.console, "Console", "console")
        self.setWindowTitle(self.session.settings.title)
        if self.session.settings.start_scene.endswith(".json"):
            self.session.open(self.session.settings.start_scene)
        self.resize(1440, 900)

    def add_panel(self, panel: QWidget, title: str, symbol: str, area: Area = "bottom") -> None:
        self.areas[area].addTab(panel, icon(symbol, theme.MUTED), title)

    def show_panel(self, panel: QWidget) -> None:
        for tabs in self.areas.values():
            if tabs.indexOf(panel) >= 0:
                tabs.setCurrentWidget(panel)

    def show_source(self, file: Path, line: int = 1) -> None:
        show_source(self, self.session.folder / file, line)

    def show_live_values(self, id: str | None, values: Mapping[str, Any] | None = None) -> None:
        pass

    def show_activity(self, id: str | None, rules: Sequence[Sequence[Any]] = ()) -> None:
        pass

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closing.emit()
