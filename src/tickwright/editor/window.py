"""The editor's window."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QToolBar, QWidget

from tickwright.editor.bricks.panel import BricksPanel
from tickwright.editor.documents import Documents
from tickwright.editor.layout.notice import Notice
from tickwright.editor.layout.steady import Steady
from tickwright.editor.layout.top_row import TopRow
from tickwright.editor.layout.workspace import Place, Workspace
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column
from tickwright.editor.menus import Menus
from tickwright.editor.model import parts
from tickwright.editor.model.commands import Commands
from tickwright.editor.model.places import state_folder
from tickwright.editor.model.project import Project
from tickwright.editor.model.rule_list import BRICKS
from tickwright.editor.panels.assets import AssetsPanel
from tickwright.editor.panels.banner import Banner
from tickwright.editor.panels.console import Console
from tickwright.editor.panels.inspector import Inspector
from tickwright.editor.panels.problems import ProblemsPanel
from tickwright.editor.panels.tab_strip import TabStrip
from tickwright.editor.panels.tree import TreePanel
from tickwright.editor.project.menu import ProjectMenu
from tickwright.editor.tiles.panel import TilesPanel
from tickwright.editor.viewport.panel import ViewportPanel
from tickwright.window.icon import window_icon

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
        self.workspace = Workspace()
        self._is_closed = False
        self._wired: str | None = None
        self._problem_count = 0
        self._layout = QSettings(str(state_folder() / "layout.ini"), QSettings.Format.IniFormat)
        self._arrange()
        self._connect()
        self.setWindowIcon(window_icon(project.folder))
        self._show_hint(self.documents.open_first())
        self.session.opened.connect(self._show_hint)
        if self.session.settings_error:
            self.report(self.session.settings_error, "error")
        self.viewport.scene_view.setFocus()

    def add_panel(self, panel: QWidget, title: str, symbol: str, area: Place = "bottom") -> None:
        """Give a panel a tab, and a line in the View menu."""
        self.workspace.add(panel, title, symbol, area)

    def show_panel(self, panel: QWidget) -> None:
        self.workspace.open(panel)

    def show_source(self, file: Path, line: int = 1) -> None:
        self.documents.sources.show(self.session.folder / file, line)

    def show_live_values(self, id: str | None, values: Mapping[str, Any] | None = None) -> None:
        """Show a running entity's values, shaped as in a file. No values: it is gone. No id: play is over."""
        self.inspector.show_live(id, values)
        self.bricks.show_live(id, values)

    def show_activity(self, id: str | None, rules: Sequence[Sequence[Any]] = ()) -> None:
        """Light an entity's bricks by what `Bricks.activity` returned. No id: play has ended."""
        self.bricks.show_activity(id, rules)

    def report(self, message: str, level: str = "warning") -> None:
        """Say something over the viewport and in the console. An error brings the console forward."""
        self.console.write(message, level)
        self.notice.say(message, level)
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
        self.documents.sources.shut_down()
        self.problems.stop()
        self.project.close()
        self.viewport.scene_view.preview.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_closed and not self.documents.may_leave():
            return event.ignore()
        self._layout.setValue("window", self.saveGeometry())
        self.workspace.save(self._layout)
        return self.shut_down()

    def _arrange(self) -> None:
        menu_bar = QMenuBar()
        bar, self.play_bar = (QToolBar(iconSize=QSize(16, 16)) for _ in range(2))
        self.menus = Menus(self, menu_bar, bar)
        self.project_menu = ProjectMenu(self, self.menus.add("P&roject"), bar)
        self.play_menu = self.menus.play
        self.add_panel(self.tree, "Entities", "group", "left")
        self.add_panel(self.assets, "Assets", "folder", "lower_left")
        self.add_panel(self.viewport, "Scene", "scene", "center")
        self.add_panel(self.inspector, "Inspector", "sliders", "right")
        self.add_panel(self.tiles, "Tiles", "map", "right")
        self.add_panel(self.bricks, "Bricks", "bricks")
        self.add_panel(self.console, "Console", "console")
        self.add_panel(self.problems, "Problems", "warning")
        self.banner = Banner(self.session, self.documents)
        self.notice = Notice(self.workspace.areas["center"])
        Steady(self.viewport.scene_view)
        top = TopRow(menu_bar, bar, self.tabs, self.play_bar)
        self.setCentralWidget(QWidget())
        column(top, self.banner, on=self.centralWidget(), spacing=0).addWidget(self.workspace, 1)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.resize(QSize(1440, 900).boundedTo(self.screen().availableSize().expandedTo(QSize(1000, 640))))
        if isinstance(geometry := self._layout.value("window"), QByteArray):
            self.restoreGeometry(geometry)
        self.workspace.restore(self._layout)

    def _connect(self) -> None:
        for signal in (self.session.changed, self.session.file_changed, self.session.settings_changed):
            signal.connect(self._show_title)
        for signal in (self.session.changed, self.session.selection_changed):
            signal.connect(self._follow_bricks)
        self.session.selection_changed.connect(self._leave_tiles)
        self.console.written.connect(self._follow_console)
        self.session.refused.connect(self.report)
        self.documents.said.connect(self.report)
        self.console.link_clicked.connect(self.show_source)
        self.problems.source_wanted.connect(self.show_source)
        self.problems.counted.connect(self._show_count)
        self.assets.file_wanted.connect(self.open_file)
        self.inspector.file_wanted.connect(self.open_file)
        self.inspector.bricks_wanted.connect(lambda: self.show_panel(self.bricks))

    def _show_hint(self, matter: str = "") -> None:
        lines = [matter or self.project.code_notice(), _INVITATION]
        self.viewport.scene_view.hint = "\n\n".join(filter(None, lines))

    def _show_title(self) -> None:
        session = self.session
        name = (session.path or "New scene") + "*" * session.is_dirty
        title = f"{session.settings.title} - {name} - Tickwright"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))  # Qt's placeholder for a changed document

    def _leave_tiles(self) -> None:
        """Selecting an entity ends painting, so the palette gives way to the entity's fields."""
        if self.session.selection and self.tiles.isVisible():
            self.show_panel(self.inspector)

    def _follow_bricks(self) -> None:
        id = self.session.current
        has_rules = id is not None and BRICKS.among(parts.shown(self.session.outline, id)) is not None
        if (wired := id if has_rules else None) != self._wired:
            self._wired = wired
            self.workspace.areas["bottom"].mark(self.bricks, theme.BRICKS if wired else theme.MUTED)
            self.workspace.tell(self.bricks, has_rules, may_open=not (wired and self._would_cover(wired)))

    def _would_cover(self, id: str) -> bool:
        canvas = self.viewport.scene_view
        above_edge = canvas.height() - canvas.to_widget(self.session.outline.pose(id).position).y
        return canvas.isVisible() and 0 <= above_edge < self.workspace.room_to_open()

    def _follow_console(self, level: str) -> None:
        """What the game prints and errors open the console. A warning only colours its tab."""
        if level in ("", "warning", "error"):
            color = {"warning": theme.WARNING, "error": theme.BAD}.get(level, theme.MUTED)
            self.workspace.areas["bottom"].mark(self.console, color)
        if level in ("", "info", "error"):
            self.workspace.tell(self.console, bool(level))

    def _show_count(self, count: int) -> None:
        before, self._problem_count = self._problem_count, count
        self.workspace.areas["bottom"].mark(self.problems, theme.WARNING if count else theme.MUTED, count)
        if count > before or count == 0 < before:
            self.workspace.tell(self.problems, count > 0)

    def _size_of(self, id: str) -> tuple[float, float]:
        preview = self.viewport.scene_view.preview
        preview.sync()
        return preview.boxes[id][0].size if id in preview.boxes else (32, 32)
