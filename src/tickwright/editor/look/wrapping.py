"""Text that takes more lines where Qt would cut it short. Names have no spaces to break at."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Any

from PySide6.QtCore import QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLabel,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeView,
    QWidget,
)

_GAP = "\N{ZERO WIDTH SPACE}"
_SEAMS = re.compile(r"(?<=[_/\\])|(?<=[a-z])(?=[A-Z.])")
_LEAST_ROOM = 72
MOST_LINES = 8
"""Of a row or a field. What is longer than that is a text, and no name."""


@lru_cache(2**15)
def lines_of(text: str, font: QFont, width: int) -> tuple[str, ...]:
    """Break a text to a width: at spaces, between the parts of a name, or else anywhere."""
    metrics, lines = QFontMetrics(font), []
    for paragraph in text.split("\n"):
        if metrics.horizontalAdvance(paragraph) <= width:
            lines.append(paragraph)
            continue
        marked = _SEAMS.sub(_GAP, paragraph)
        layout, option, units = QTextLayout(marked, font), QTextOption(), marked.encode(*_UTF16)
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(width - 1, 20))
            part = units[2 * line.textStart() : 2 * (line.textStart() + line.textLength())]
            lines.append(part.decode(*_UTF16).replace(_GAP, "").rstrip())
        layout.endLayout()
    return tuple(lines)


_UTF16 = ("utf-16-le", "surrogatepass")
"""Qt counts in these units."""


def few_lines_of(text: str, font: QFont, width: int, most: int = MOST_LINES) -> tuple[str, ...]:
    lines = lines_of(text[: 300 * most], font, width)
    return lines if len(lines) <= most else (*lines[: most - 1], "...")


def _line_height(widget: QWidget) -> int:
    """On Windows a font's lines may be spaced by less than their height."""
    metrics = widget.fontMetrics()
    return max(metrics.height(), metrics.lineSpacing())


def fit_lines(widget: QWidget, text: str, width: int) -> tuple[str, ...]:
    """Make a box of one line tall enough for its text, and return the lines."""
    lines = few_lines_of(text, widget.font(), width)
    widget.setMinimumHeight(len(lines) * _line_height(widget) + 8)
    return lines


def paint_lines(widget: QWidget, area: QRect, lines: tuple[str, ...], align: Qt.AlignmentFlag) -> None:
    with QPainter(widget) as painter:
        painter.setPen(widget.palette().color(widget.foregroundRole()))
        painter.drawText(area, align, "\n".join(lines))


class WrappedLabel(QLabel):
    """Also breaks a word that is wider than the label."""

    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setMinimumWidth(40)

    def lines(self, width: int) -> tuple[str, ...]:
        return lines_of(self.text(), self.font(), width - 2 * self.margin())

    def heightForWidth(self, width: int) -> int:
        if not self._has_wide_word(width):
            return super().heightForWidth(width)
        return len(self.lines(width)) * _line_height(self) + 2 * self.margin() + 1

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._has_wide_word(self.width()):
            return super().paintEvent(event)
        area = self.rect().adjusted(self.margin(), self.margin(), -self.margin(), -self.margin())
        return paint_lines(self, area, self.lines(self.width()), self.alignment())

    def _has_wide_word(self, width: int) -> bool:
        return _widest_word(self.text(), self.font()) > width - 2 * self.margin()


@lru_cache(4096)
def _widest_word(text: str, font: QFont) -> int:
    return max(map(QFontMetrics(font).horizontalAdvance, text.split()), default=0)


class Wrapping(QStyledItemDelegate):
    """Makes a view's rows as tall as their text needs. Only the text is read to measure a row."""

    def __init__(
        self, view: QAbstractItemView, *, taken: int = 30, least: int = 24, most_lines: int = MOST_LINES
    ) -> None:
        """`taken` is the part of a row's width that icons and margins use, and `least` a row's height."""
        super().__init__(view)
        self._view, self.taken, self._least, self._most_lines = view, taken, least, most_lines
        self._relayout = QTimer(self, singleShot=True, interval=0)
        self._relayout.timeout.connect(self._lay_out)
        self._deepest = 1
        view.setItemDelegate(self)
        view.setTextElideMode(Qt.TextElideMode.ElideNone)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if isinstance(view, QTreeView):
            view.setUniformRowHeights(True)  # much quicker, and right until a name has to wrap
            self._indentation = view.indentation()

    def room(self, index: Any) -> int:
        """Return the width that a row's text has."""
        view = self._view
        if not isinstance(view, QTreeView):
            return view.viewport().width() - self.taken
        if index.column():
            return view.columnWidth(index.column()) - 12
        return view.columnWidth(0) - _depth(view, index) * view.indentation() - self.taken

    def lines(self, index: Any) -> tuple[str, ...]:
        return few_lines_of(str(index.data() or ""), self._view.font(), self.room(index), self._most_lines)

    def sizeHint(self, option: QStyleOptionViewItem, index: Any) -> QSize:
        height = len(self.lines(index)) * _line_height(self._view) + 7
        return QSize(self.taken, max(height, self._least))

    def initStyleOption(self, option: QStyleOptionViewItem, index: Any) -> None:
        super().initStyleOption(option, index)
        option.text = "\N{LINE SEPARATOR}".join(self.lines(index))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Any) -> None:
        """A view keeps its rows' heights when a name or its width changes, so they are checked here."""
        view, row = self._view, [index]
        if isinstance(view, QTreeView):
            row = [index.siblingAtColumn(at) for at in range(view.header().count())]
            self._deepest = max(self._deepest, _depth(view, index))
            if self._fitting_indentation(view) != view.indentation():
                self._relayout.start()
        if max(self.sizeHint(option, each).height() for each in row) != option.rect.height():
            self._relayout.start()
        super().paint(painter, option, index)

    def _fitting_indentation(self, view: QTreeView) -> int:
        """A deep tree is indented less, to leave its names some room."""
        spare = view.viewport().width() - self.taken - _LEAST_ROOM
        return min(max(spare // self._deepest, 4), self._indentation)

    def _lay_out(self) -> None:
        if isinstance(self._view, QTreeView):
            self._view.setUniformRowHeights(False)
            self._view.setIndentation(self._fitting_indentation(self._view))
        self._view.doItemsLayout()


def _depth(view: QTreeView, index: Any) -> int:
    depth = int(view.rootIsDecorated())
    while (index := index.parent()).isValid():
        depth += 1
    return depth
