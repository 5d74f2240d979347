"""The Project menu. Each of its windows is made when it is first wanted."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QMenu, QToolBar

from tickwright.editor.look.widgets import action
from tickwright.editor.project.bindings_window import BindingsWindow
from tickwright.editor.project.export_window import ExportWindow
from tickwright.editor.project.script_dialog import ScriptDialog
from tickwright.editor.project.settings_window import SettingsWindow

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_OUTWARD = "M12 15V4M8 7.5L12 3.5l4 4M5 13v7h14v-7"


class ProjectMenu:
    def __init__(self, window: EditorWindow, menu: QMenu, bar: QToolBar) -> None:
        self._window = window
        settings = action(menu, "Project settings...", lambda: _raise(self.settings), "Ctrl+,", "sliders")
        action(menu, "Input bindings...", lambda: _raise(self.bindings), "Ctrl+K", "game")
        action(menu, "New script...", self.new_script, "Ctrl+Alt+N", "script")
        menu.addSeparator()
        export = action(menu, "Export...", lambda: _raise(self.export), "Ctrl+E", _OUTWARD)
        bar.addActions([settings, export])
        window.inspector.script_wanted.connect(self.new_script)
        window.assets.script_wanted.connect(lambda: self.new_script(attach=False))

    @cached_property
    def settings(self) -> SettingsWindow:
        return SettingsWindow(self._window)

    @cached_property
    def bindings(self) -> BindingsWindow:
        return BindingsWindow(self._window)

    @cached_property
    def export(self) -> ExportWindow:
        return ExportWindow(self._window)

    def new_script(self, *, attach: bool = True) -> None:
        ScriptDialog(self._window, attach=attach).open()


def _raise(window: QDialog) -> None:
    window.show()
    window.raise_()
    window.activateWindow()
