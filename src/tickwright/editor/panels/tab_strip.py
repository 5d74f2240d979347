"""The row of open scenes and prefabs."""

from __future__ import annotations

from functools import partial
from pathlib import PurePosixPath

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QTabBar

from tickwright.core.vec2 import Vec2
from tickwright.editor.documents import Documents
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import action, plain_caption, plain_tip, tool
from tickwright.editor.model.tab_memory import remember_tabs
from tickwright.editor.model.tabs import Tab, is_prefab_path
from tickwright.editor.viewport.canvas import Canvas

_STYLE = f"""
QTabBar::tab {{ padding: 5px 4px 5px 10px; border-radius: 0; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ border-bottom-color: {theme.ACCENT}; }}
QToolButton {{ padding: 0; }}
"""


class TabStrip(QTabBar):
    """Also keeps each tab's view of the scene, and notes the tabs for the next run."""

    def __init__(self, documents: Documents, canvas: Canvas) -> None:
        super().__init__()
        self._documents, self._canvas, self._session = documents, canvas, canvas.session
        self._tabs: list[Tab] = []
        self._shown: object = None
        self._paths: object = None
        self.setObjectName("open_tabs")
        self.setAccessibleName("Open files")
        self.setStyleSheet(_STYLE)
        self.setExpanding(False)
        self.setMovable(True)
        self.setElideMode(Qt.TextElideMode.ElideNone)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.currentChanged.connect(lambda at: documents.show(self._tabs[at]))
        self.tabMoved.connect(self._moved)
        action(self, "Next tab", partial(self._step, 1), "Ctrl+Tab; Ctrl+PgDown")
        action(self, "Previous tab", partial(self._step, -1), "Ctrl+Shift+Tab; Ctrl+PgUp")
        self._session.changed.connect(self._refresh)
        self._session.file_changed.connect(self._refresh)
        self._session.settings_changed.connect(self._refresh)
        self._session.leaving.connect(self._keep_view)
        self._session.opened.connect(self._show_view)

    def remember(self) -> None:
        self._keep_view()
        remember_tabs(self._session)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if (
            event.button() == Qt.MouseButton.MiddleButton
            and (at := self.tabAt(event.position().toPoint())) >= 0
        ):
            self._documents.close(self._tabs[at])

    def _step(self, by: int) -> None:
        self.setCurrentIndex((self.currentIndex() + by) % self.count())

    def _moved(self, source: int, target: int) -> None:
        self._tabs.insert(target, self._tabs.pop(source))
        self._session.tabs[:] = self._tabs

    def _keep_view(self) -> None:
        canvas = self._canvas
        self._session.tab.view = None if canvas.is_framed else (canvas.center.x, canvas.center.y, canvas.zoom)

    def _show_view(self) -> None:
        if view := self._session.tab.view:
            self._canvas.look(Vec2(*view[:2]), view[2])

    def _refresh(self) -> None:
        session = self._session
        shown = [(tab, tab.path, session.is_unsaved(tab), tab is session.tab) for tab in session.tabs]
        start = session.settings.start_scene
        if (shown, start) == self._shown:
            return
        self._shown = (shown, start)
        stems = [PurePosixPath(tab.path or "New scene").stem for tab in session.tabs]
        with QSignalBlocker(self):
            if self._tabs != session.tabs:
                self._make_tabs()
            for at, (_, path, is_unsaved, _) in enumerate(shown):
                name = path if path and stems.count(stems[at]) > 1 else stems[at]
                self.setTabText(at, plain_caption(name) + "*" * is_unsaved)
                is_start = path is not None and path == start
                self.setTabToolTip(at, plain_tip((path or "Not saved yet") + ", the start scene" * is_start))
                symbol = icon("flag" if is_start else "scene")
                self.setTabIcon(at, icon("prefab", theme.PREFAB) if is_prefab_path(path) else symbol)
            self.setCurrentIndex(self._tabs.index(session.tab))
        if (paths := (session.path, [tab.path for tab in self._tabs])) != self._paths:
            self._paths = paths
            remember_tabs(session)

    def _make_tabs(self) -> None:
        self._tabs = list(self._session.tabs)
        while self.count():
            self.removeTab(0)
        for tab in self._tabs:
            closer = tool("close", "Close the tab (Ctrl+W)", partial(self._documents.close, tab))
            closer.setObjectName("close_tab")
            closer.setIconSize(QSize(12, 12))
            closer.setFixedSize(18, 18)
            self.setTabButton(self.addTab(""), QTabBar.ButtonPosition.RightSide, closer)
