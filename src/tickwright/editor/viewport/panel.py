"""The scene view with its row of tools."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QButtonGroup, QMenu, QToolButton, QWidget

from tickwright.editor.fields.base import on_edit
from tickwright.editor.fields.plain import NumberField
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import action, column, label, row, tool
from tickwright.editor.model.commands import Commands
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.playback import MODES
from tickwright.editor.viewport.scene_view import SceneView

_SWITCHES = {
    "shows_grid": ("grid", "Show the grid"),
    "shows_colliders": ("collider", "Show colliders"),
    "shows_handles": (
        "M4 4h4v4H4zM16 4h4v4h-4zM4 16h4v4H4zM16 16h4v4h-4zM8 6h8M8 18h8M6 8v8M18 8v8",
        "Show handles",
    ),
    "shows_light": ("light", "Show the scene's lighting"),
    "snaps": ("snap", "Snap to the grid (hold Ctrl for the opposite)"),
}


class ViewportPanel(QWidget):
    def __init__(self, project: Project, commands: Commands) -> None:
        super().__init__()
        scene_view = self.scene_view = SceneView(project, commands)
        self.setFocusProxy(scene_view)
        self.strip_tools = QWidget()
        bar, group = row(on=self.strip_tools, spacing=2), QButtonGroup(self)
        bar.setContentsMargins(10, 0, 0, 2)
        self.switches: dict[str, QToolButton] = {}
        for name, key in (("move", "W"), ("rotate", "E"), ("scale", "R")):
            choice = tool(name, f"{name.capitalize()} ({key})", partial(self._set, "tool", name))
            choice.setCheckable(True)
            choice.setChecked(name == scene_view.tool)
            group.addButton(choice)
            bar.addWidget(choice)
            action(self, name.capitalize(), choice.click, key)
        bar.addSpacing(10)
        for name, (symbol, tip) in _SWITCHES.items():
            switch = self.switches[name] = tool(symbol, tip)
            switch.setCheckable(True)
            switch.setChecked(getattr(scene_view, name))
            switch.toggled.connect(partial(self._set, name))
            bar.addWidget(switch)
        grid = self.grid_field = NumberField()
        grid.setToolTip("The size of the grid")
        grid.setFixedWidth(46)
        grid.set_value(scene_view.grid)
        scene_view.grid_changed.connect(grid.set_value)
        on_edit(grid, lambda size: self._set("grid", min(max(size, 0.25), 4096)))
        self._zoom = label("", "muted")
        bar.addWidget(grid)
        bar.addWidget(self._preview_button())
        bar.addStretch(1)
        bar.addWidget(self._zoom)
        bar.addWidget(tool("frame", "Frame the selection (F)", scene_view.frame_selection))
        bar.addWidget(tool("camera", "Frame the camera's view (Home)", scene_view.frame_all))
        self.framing = action(self, "Frame selection", scene_view.frame_selection, "F", "frame")
        self.framing_all = action(self, "Frame the camera's view", scene_view.frame_all, "Home", "camera")
        for each in self.actions():
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        column(scene_view, on=self)
        scene_view.view_changed.connect(self._show_zoom)

    def _preview_button(self) -> QToolButton:
        made, group = tool("particles", "Previews of particles and animations"), QActionGroup(self)
        self.previews = QMenu("Previews", made)
        colors = {"selection": theme.MUTED, "all": theme.WARNING, "none": theme.OUTLINE}

        def choose(mode: str) -> None:
            self.scene_view.playback.mode = mode
            self.scene_view.update()
            made.setIcon(icon("particles", colors[mode]))

        for mode, text in MODES.items():
            choice = group.addAction(action(self.previews, text, partial(choose, mode)))
            choice.setCheckable(True)
            choice.setChecked(mode == self.scene_view.playback.mode)
        made.setMenu(self.previews)
        made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        return made

    def _set(self, name: str, value: object) -> None:
        setattr(self.scene_view, name, value)
        self.scene_view.view_changed.emit()
        self.scene_view.update()

    def _show_zoom(self) -> None:
        self._zoom.setText(f"{self.scene_view.zoom:.0%}  ")
