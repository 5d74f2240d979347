"""Scrolls to what has just been added, however late its layout settles."""

from __future__ import annotations

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QScrollArea, QWidget
from shiboken6 import isValid


class InView(QObject):
    """It follows the page's growth until the user scrolls, or until it is given something else."""

    def __init__(self, area: QScrollArea) -> None:
        super().__init__(area)
        self._area = area
        self._parts: tuple[QWidget, ...] = ()
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._scroll)
        area.verticalScrollBar().rangeChanged.connect(lambda: self._timer.start())
        area.verticalScrollBar().actionTriggered.connect(lambda: self.keep())

    def keep(self, *parts: QWidget) -> None:
        """If they do not all fit, the last is shown."""
        self._parts = parts
        self._timer.start()

    def _scroll(self) -> None:
        for part in self._parts:
            if isValid(part) and part.isVisible():
                self._area.ensureWidgetVisible(part, 0, 6)
