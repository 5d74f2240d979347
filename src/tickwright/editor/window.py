"""The editor's window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QSizePolicy, QSplitter, QTabWidget, QToolBar, QWidget

from tickwright.editor.bricks.panel import BricksPanel
from tickwright.editor.documents import Documents
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import column, label
from tickwright.editor.menus import Menus
from tickwright.editor.model.commands import Commands
from tickwright.editor.model.places import state_folder
from tickwright.editor.model.project import Project
from tickwright.editor.panels.assets import AssetsPanel
from tickwright.editor.panels.banner import Banner
from tickwright.editor.panels.console import Console
from tickwright.editor.panels.inspector import Inspector
from tickwright.editor.panels.problems import ProblemsPanel
from tickwright.editor.panels.source import show_source
from tickwright.editor.panels.tab_strip import TabStrip
from tickwright.editor.panels.tree import TreePanel
from tickwright.editor.tiles.panel import TilesPanel
from tickwright.editor.viewport.panel import ViewportPanel
from tickwright.window.icon import window_icon

Area = Literal["left", "lower_left", "center", "bottom", "right"]
_INVITATION = "Drag a file here from Assets, or right-click to add an entity."


class EditorWindow(QMainWindow):
    """Panels in five tabbed areas around one `Session`. Play mode adds its own."""

    closing = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.setStyleSheet(theme.style_sheet())
        project = self.project = Project(folder)
        self.session = project.session
        self.commands = Commands(project)
        self.documents = Documents(project, self)
        self.tree = TreePanel(self.session, self.commands, self.project.catalogue)
        self.assets = AssetsPanel(project, self.commands, self.documents)
        self.viewport = ViewportPanel(project, self.commands)
        project.implied = self.viewport.scene_view.preview.implied
        self.inspector = Inspector(project, self.commands, self._size_of)
        self.tiles = TilesPanel(project, self.viewport.scene_view)
        self.tabs = TabStrip(self.documents, self.viewport.scene_view)
        self.bricks = BricksPanel(project)
        self.console = Console(project.folder)
        self.problems = ProblemsPanel(project, self.viewport.scene_view.preview)
        self._is_closed = False
        self._layout = QSettings(str(state_folder() / "layout.ini"), QSettings.Format.IniFormat)
        self._arrange()
        self._connect()
        self.setWindowIcon(window_icon(project.folder))
        self.viewport.scene_view.hint = "\n\n".join(filter(None, [self.documents.open_first(), _INVITATION]))
        self.session.opened.connect(lambda: setattr(self.viewport.scene_view, "hint", _INVITATION))
        if self.session.settings_error:
            self.report(self.session.settings_error, "error")
        self.viewport.scene_view.setFocus()

    def add_panel(self, panel: QWidget, title: str, symbol: str, area: Area = "bottom") -> None:
        self.areas[area].addTab(panel, icon(symbol, theme.MUTED), title)

    def show_panel(self, panel: QWidget) -> None:
        for tabs in self.areas.values():
            if tabs.indexOf(panel) >= 0:
                tabs.setCurrentWidget(panel)

    def show_source(self, file: Path, line: int = 1) -> None:
        show_source(self, self.session.folder / file, line)

    def show_live_values(self, id: str | None, values: Mapping[str, Any] | None = None) -> None:
        """Show a running entity's values, shaped as in a file. No values: it is gone. No id: play is over."""
        self.inspector.show_live(id, values)
        self.bricks.show_live(id, values)

    def show_activity(self, id: str | None, rules: Sequence[Sequence[Any]] = ()) -> None:
        """Light an entity's bricks by what `Bricks.activity` returned. No id: play has ended."""
        self.bricks.show_activity(id, rules)

    def report(self, message: str, level: str = "warning") -> None:
        """Say something in the status bar and the console. An error brings the console forward."""
        self.console.write(message, level)
        self.statusBar().showMessage(message.partition("\n")[0], 8000)
        if level == "error":
            self.show_panel(self.console)

    def open_file(self, path: str) -> None:
        kind = self.project.library.kind_of(path)
        is_json = kind == "other" and path.lower().endswith(".json")
        if kind in ("scene", "prefab") or (is_json and path not in self.project.library.files):
            self.documents.open(path)
        elif kind in ("script", "shader") or is_json:
            self.show_source(Path(path))
        else:
            self.assets.open_outside(path)

    def shut_down(self, *, keep_unsaved: bool = False) -> None:
        """End threads and processes, asking nothing."""
        if self._is_closed:
            return
        self._is_closed = True
        self.closing.emit()
        self.tabs.remember()
        self.hide()
        self.documents.recovery.close(keep=keep_unsaved)
        self.problems.stop()
        self.project.close()
        self.viewport.scene_view.preview.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_closed and not self.documents.may_leave():
            return event.ignore()
        self._layout.setValue("window", self.saveGeometry())
        for name, splitter in self._splitters.items():
            self._layout.setValue(name, splitter.saveState())
        return self.shut_down()

    def _arrange(self) -> None:
        areas = self.areas = {
            name: QTabWidget() for name in ("left", "lower_left", "center", "bottom", "right")
        }
        self.add_panel(self.tree, "Entities", "group", "left")
        self.add_panel(self.assets, "Assets", "folder", "lower_left")
        self.add_panel(self.viewport, "Scene", "scene", "center")
        self.add_panel(self.inspector, "Inspector", "sliders", "right")
        self.add_panel(self.tiles, "Tiles", "map", "right")
        self.add_panel(self.bricks, "Bricks", "bricks")
        self.add_panel(self.console, "Console", "console")
        self.add_panel(self.problems, "Problems", "warning")
        down, across = Qt.Orientation.Vertical, Qt.Orientation.Horizontal
        left = _split(down, {areas["left"]: 440, areas["lower_left"]: 380})
        middle = _split(down, {areas["center"]: 500, areas["bottom"]: 320})
        whole = _split(across, {left: 258, middle: 850, areas["right"]: 310})
        whole.setStretchFactor(1, 1)
        self._splitters = {"left": left, "middle": middle, "whole": whole}
        self.banner = Banner(self.session, self.documents)
        self.setCentralWidget(QWidget())
        box = column(self.tabs, self.banner, on=self.centralWidget())
        box.addWidget(whole, 1)
        box.setContentsMargins(6, 0, 6, 0)
        bar, self.play_bar = (QToolBar(iconSize=QSize(18, 18), movable=False) for _ in range(2))
        self.addToolBar(bar)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.menus = Menus(self, bar)
        self.play_menu = self.menuBar().addMenu("&Play")
        self._place = label("", "muted")
        for widget in (None, self.play_bar, None, self._place):
            gap = QWidget()
            gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            bar.addWidget(widget or gap)
        self.play_bar.setStyleSheet("QToolBar { padding: 0 }")
        self.statusBar().setSizeGripEnabled(False)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize().expandedTo(QSize(1000, 640))))
        if self._layout.contains("window"):
            self.restoreGeometry(self._layout.value("window"))
            for name, splitter in self._splitters.items():
                if isinstance(state := self._layout.value(name), QByteArray):
                    splitter.restoreState(state)

    def _connect(self) -> None:
        for signal in (self.session.changed, self.session.file_changed, self.session.settings_changed):
            signal.connect(self._show_title)
        self.session.refused.connect(self.report)
        self.documents.said.connect(self.report)
        self.console.link_clicked.connect(self.show_source)
        self.problems.source_wanted.connect(self.show_source)
        self.problems.counted.connect(self._show_count)
        self.assets.file_wanted.connect(self.open_file)
        self.inspector.file_wanted.connect(self.open_file)
        self.inspector.bricks_wanted.connect(lambda: self.show_panel(self.bricks))

    def _show_title(self) -> None:
        session = self.session
        name = (session.path or "New scene") + "*" * session.is_dirty
        title = f"{session.settings.title} - {name} - Tickwright"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt's placeholder for a changed document
        self._place.setText(
            name + ("   ·   start scene  " if session.path == session.settings.start_scene else "  ")
        )

    def _show_count(self, count: int) -> None:
        tabs = self.areas["bottom"]
        tabs.setTabText(at := tabs.indexOf(self.problems), f"Problems ({count:,})" if count else "Problems")
        tabs.setTabIcon(at, icon("warning", theme.WARNING if count else theme.MUTED))

    def _size_of(self, id: str) -> tuple[float, float]:
        preview = self.viewport.scene_view.preview
        preview.sync()
        return preview.boxes[id][0].size if id in preview.boxes else (32, 32)


def _split(orientation: Qt.Orientation, sizes: Mapping[QWidget, int]) -> QSplitter:
    made = QSplitter(orientation, handleWidth=6, childrenCollapsible=False)
    for widget in sizes:
        made.addWidget(widget)
    made.setSizes(list(sizes.values()))
    return made
