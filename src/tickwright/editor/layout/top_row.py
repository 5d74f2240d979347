"""The row at the top of the window."""

from __future__ import annotations

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QSizePolicy, QTabBar, QWidget

from tickwright.editor.look.widgets import column, row

_ARROWS = 44
_LEAST_ROOM = 400


class TopRow(QWidget):
    """The open files lie between the menus and the play controls, or under them if that is too narrow."""

    def __init__(self, menus: QWidget, tools: QWidget, tabs: QTabBar, controls: QWidget) -> None:
        super().__init__()
        self._fixed, self._tabs = (menus, tools, controls), tabs
        for each in self._fixed:
            each.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self._row = row(menus, tools, controls, spacing=8)
        self._row.insertWidget(2, tabs, 1)
        self._row.insertStretch(3, 0)
        self._box = column(self._row, on=self, spacing=0)
        self._box.setContentsMargins(2, 1, 4, 2)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            tabs = self._tabs
            room = self.width() - sum(each.sizeHint().width() + 10 for each in self._fixed)
            widest = max((tabs.tabRect(at).width() for at in range(tabs.count())), default=0)
            is_under = tabs.sizeHint().width() > room < max(widest + _ARROWS, _LEAST_ROOM)
            if is_under and self._row.indexOf(tabs) >= 0:
                self._box.addWidget(tabs)
            elif not is_under and self._row.indexOf(tabs) < 0:
                self._row.insertWidget(2, tabs, 1)
        return super().event(event)
