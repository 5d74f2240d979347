"""The stage with its row of tools."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget

from tickwright.editor.fields.base import on_edit
from tickwright.editor.fields.plain import NumberField
from tickwright.editor.look.widgets import action, column, label, row, tool
from tickwright.editor.model.commands import Commands
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.stage import Stage

_SWITCHES = {
    "shows_grid": ("grid", "Show the grid"),
    "shows_colliders": ("collider", "Show colliders"),
    "shows_light": ("light", "Show the scene's lighting"),
    "snaps": ("snap", "Snap to the grid (hold Ctrl for the opposite)"),
}


class ViewportPanel(QWidget):
    def __init__(self, project: Project, commands: Commands) -> None:
        super().__init__()
        stage = self.stage = Stage(project, commands)
        self.setFocusProxy(stage)
        bar, group = row(margin=4, spacing=2), QButtonGroup(self)
        for name, key in (("move", "W"), ("rotate", "E"), ("scale", "R")):
            choice = tool(name, f"{name.capitalize()} ({key})", partial(self._set, "tool", name))
            choice.setCheckable(True)
            choice.setChecked(name == stage.tool)
            group.addButton(choice)
            bar.addWidget(choice)
            action(self, name, choice.click, key)
        bar.addSpacing(14)
        for name, (symbol, tip) in _SWITCHES.items():
            switch = tool(symbol, tip)
            switch.setCheckable(True)
            switch.setChecked(getattr(stage, name))
            switch.toggled.connect(partial(self._set, name))
            bar.addWidget(switch)
        grid = NumberField()
        grid.setToolTip("The size of the grid")
        grid.setFixedWidth(46)
        grid.set_value(16)
        on_edit(grid, lambda size: self._set("grid", min(max(size, 0.25), 4096)))
        self._zoom = label("", "muted")
        bar.addWidget(grid)
        bar.addStretch(1)
        bar.addWidget(self._zoom)
        bar.addWidget(tool("frame", "Frame the selection (F)", stage.frame_selection))
        bar.addWidget(tool("camera", "Frame the camera's view (Home)", stage.frame_all))
        self.framing = action(self, "Frame selection", stage.frame_selection, "F", "frame")
        action(self, "Frame all", stage.frame_all, "Home")
        for each in self.actions():
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        column(bar, on=self, spacing=0).addWidget(stage, 1)
        stage.view_changed.connect(self._show_zoom)

    def _set(self, name: str, value: object) -> None:
        setattr(self.stage, name, value)
        self.stage.view_changed.emit()
        self.stage.update()

    def _show_zoom(self) -> None:
        self._zoom.setText(f"{self.stage.zoom:.0%}  ")
