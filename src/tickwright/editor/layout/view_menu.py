"""The View menu: panels, what the viewport shows, and how close."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from tickwright.editor.layout.workspace import Place
from tickwright.editor.look.widgets import action

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_FOLDS: dict[Place, tuple[str, str]] = {
    "left": ("Left panels", "Ctrl+1"),
    "bottom": ("Bottom panels", "Ctrl+2"),
    "right": ("Right panels", "Ctrl+3"),
}
_ZOOM_STEP = 1.25


class ViewMenu(QObject):
    def __init__(self, window: EditorWindow, menu: QMenu) -> None:
        super().__init__(menu)
        self._window, self._menu = window, menu
        self._states: dict[QAction, Callable[[], bool]] = {}
        workspace, viewport = window.workspace, window.viewport
        self._panels = menu.addMenu("Panels")
        workspace.added.connect(self._list_panel)
        for place, (text, keys) in _FOLDS.items():
            self._switch(text, partial(workspace.toggle, place), partial(workspace.is_open, place), keys)
        self._switch("Only the viewport", workspace.toggle_bare, lambda: workspace.is_bare, "Shift+F11")
        self._switch("Full screen", self._toggle_full_screen, window.isFullScreen, "F11")
        action(menu, "Reset the layout", workspace.reset)
        menu.addSeparator()
        for switch in viewport.switches.values():
            self._switch(switch.accessibleName().partition(" (")[0], switch.click, switch.isChecked)
        menu.addMenu(viewport.previews)
        menu.addSeparator()
        canvas = viewport.scene_view
        action(
            menu, "Zoom in", lambda: canvas.look(canvas.center, canvas.zoom * _ZOOM_STEP), "Ctrl++; Ctrl+="
        )
        action(menu, "Zoom out", lambda: canvas.look(canvas.center, canvas.zoom / _ZOOM_STEP), "Ctrl+-")
        action(menu, "Actual size", lambda: canvas.look(canvas.center, 1), "Ctrl+0")
        menu.addActions([viewport.framing, viewport.framing_all])
        menu.aboutToShow.connect(self._tick)

    def _list_panel(self, panel: QWidget, title: str, symbol: str) -> None:
        action(self._panels, title, partial(self._window.workspace.open_by_hand, panel), "", symbol)

    def _switch(
        self, text: str, call: Callable[[], object], is_on: Callable[[], bool], keys: str = ""
    ) -> None:
        made = action(self._menu, text, call, keys)
        made.setCheckable(True)
        self._states[made] = is_on

    def _tick(self) -> None:
        for each, is_on in self._states.items():
            each.setChecked(is_on())

    def _toggle_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)
