"""The editor's drop-down list."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QMenu, QStyle, QStyleOptionComboBox

from tickwright.editor.look.chooser import SHORT, Entry, add_chooser
from tickwright.editor.look.wrapping import fit_lines, paint_lines

_MARGINS = 32
_WIDEST_LIST = 460


class Combo(QComboBox):
    """It may be narrow, and wraps a long choice. A long list has a search. The wheel scrolls the panel."""

    def __init__(self) -> None:
        super().__init__(maxVisibleItems=SHORT, minimumContentsLength=3)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.lines: tuple[str, ...] = ("",)
        self.currentTextChanged.connect(self._fit)

    def showPopup(self) -> None:
        texts = [self.itemText(at) for at in range(self.count())]
        widest = max(map(self.fontMetrics().horizontalAdvance, texts[:SHORT]), default=0) + _MARGINS
        if len(texts) <= SHORT and widest <= _WIDEST_LIST:
            self.view().setMinimumWidth(widest)
            return super().showPopup()
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        entries = [Entry(text, partial(self._pick, at), self.itemIcon(at)) for at, text in enumerate(texts)]
        add_chooser(menu, entries, self.currentIndex())
        return menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def resizeEvent(self, event: object) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._fit()  # the choice may have been set with its signals blocked
        if len(self.lines) == 1:
            return super().paintEvent(event)
        self.initStyleOption(option := QStyleOptionComboBox())
        with QPainter(self) as painter:
            self.style().drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
        return paint_lines(self, self.rect().adjusted(7, 0, 0, 0), self.lines, Qt.AlignmentFlag.AlignVCenter)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _pick(self, at: int) -> None:
        self.setCurrentIndex(at)
        self.activated.emit(at)

    def _fit(self) -> None:
        self.lines = fit_lines(self, self.currentText() or self.placeholderText(), self.width() - _MARGINS)
