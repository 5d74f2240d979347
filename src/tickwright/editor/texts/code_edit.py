"""A plain editor of code: line numbers, indenting, and a little colour."""

from __future__ import annotations

import keyword
import re

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSyntaxHighlighter,
    QTextCursor,
    QTextFormat,
)
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from tickwright.editor.look import theme

_WORDS = re.compile(
    rf"""(?P<quotes>\"\"\"|''')|(?P<comment>#.*)|(?P<text>"(?:[^"\\]|\\.)*+"?|'(?:[^'\\]|\\.)*+'?)"""
    rf"|\b(?:(?P<keyword>{'|'.join(keyword.kwlist)})|(?P<number>\d[\w.]*))\b"
)
_COLORS = {"comment": theme.MUTED, "text": theme.GOOD, "keyword": theme.PREFAB, "number": theme.WARNING}
_QUOTES = ('"""', "'''")
_Move, _KEEP = QTextCursor.MoveOperation, QTextCursor.MoveMode.KeepAnchor


class PythonColours(QSyntaxHighlighter):
    """A line's state is the triple quote that is open at its end, or -1."""

    def highlightBlock(self, text: str) -> None:
        state, start, at = self.previousBlockState(), 0, 0
        while True:
            if state >= 0:
                end = text.find(_QUOTES[state], at)
                at, state = (len(text), state) if end < 0 else (end + 3, -1)
                self._colour(text, start, at, "text")
            if state >= 0 or not (word := _WORDS.search(text, at)):
                return self.setCurrentBlockState(state)
            start, at = word.span()
            if word.lastgroup == "quotes":
                state = _QUOTES.index(word[0])
            else:
                self._colour(text, start, at, word.lastgroup or "")

    def _colour(self, text: str, start: int, end: int, kind: str) -> None:
        if not text.isascii():
            start, end = (_length(text[:place]) for place in (start, end))
        self.setFormat(start, end - start, QColor(_COLORS[kind]))


def _length(text: str) -> int:
    """Qt counts an emoji as two characters."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


class _Numbers(QWidget):
    def __init__(self, edit: CodeEdit) -> None:
        super().__init__(edit)
        self._edit = edit

    def paintEvent(self, event: QPaintEvent) -> None:
        edit = self._edit
        block = edit.firstVisibleBlock()
        with QPainter(self) as painter:
            painter.setFont(edit.font())
            while block.isValid():
                box = edit.blockBoundingGeometry(block).translated(edit.contentOffset()).toRect()
                if box.top() > event.rect().bottom():
                    break
                painter.setPen(QColor(theme.TEXT if block == edit.textCursor().block() else theme.FAINT))
                place = QRect(0, box.top(), self.width() - 10, box.height())
                painter.drawText(place, Qt.AlignmentFlag.AlignRight, str(block.blockNumber() + 1))
                block = block.next()


class CodeEdit(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.setFont(theme.fixed_font())
        self.setTabStopDistance(self.fontMetrics().horizontalAdvance("    "))
        self._numbers = _Numbers(self)
        self.blockCountChanged.connect(self._make_room)
        self.updateRequest.connect(lambda *_: self._numbers.update())
        self.cursorPositionChanged.connect(self._mark_line)
        self._make_room()

    @property
    def content(self) -> str:
        """Its text. `toPlainText` would turn a no-break space into a plain one."""
        return self.document().toRawText().replace("\u2029", "\n")

    def replace_all(self, text: str) -> None:
        """Show another text, as a step that can be undone."""
        line, scrolled = self.textCursor().blockNumber() + 1, self.verticalScrollBar().value()
        cursor = self.textCursor()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.insertText(text)
        self.go_to(line)
        self.verticalScrollBar().setValue(scrolled)

    def go_to(self, line: int) -> None:
        block = self.document().findBlockByNumber(min(max(line, 1), self.blockCount()) - 1)
        self.setTextCursor(QTextCursor(block))
        self._mark_line()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._make_room()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, cursor = event.key(), self.textCursor()
        start = QTextCursor(self.document())
        start.setPosition(cursor.selectionStart())
        start.movePosition(_Move.StartOfBlock, _KEEP)
        before = start.selectedText()
        if self.isReadOnly():
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            indent = before[: len(before) - len(before.lstrip(" \t"))]
            opens = before.rstrip().endswith((":", "{", "[", "(")) and not before.lstrip().startswith("#")
            self.insertPlainText("\n" + indent + self._step() * opens)
        elif key == Qt.Key.Key_Backtab or (key == Qt.Key.Key_Tab and cursor.hasSelection()):
            self._shift(inward=key == Qt.Key.Key_Tab)
        elif key == Qt.Key.Key_Tab:
            self.insertPlainText((step := self._step())[len(before) % len(step) :])
        elif key == Qt.Key.Key_Backspace and before and not before.strip(" ") and not cursor.hasSelection():
            cursor.movePosition(_Move.Left, _KEEP, (len(before) - 1) % len(self._step()) + 1)
            cursor.removeSelectedText()
        else:
            super().keyPressEvent(event)
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Tab):
            self.ensureCursorVisible()

    def _step(self) -> str:
        """Return one level of indenting, as the file has it."""
        first = re.search(r"[:{\[][ \t]*\n+(\t| {2,4})", self.content[:20_000])
        return first[1] if first else "    "

    def _shift(self, *, inward: bool) -> None:
        cursor, step, document = self.textCursor(), self._step(), self.document()
        first = document.findBlock(cursor.selectionStart()).blockNumber()
        last = document.findBlock(cursor.selectionEnd() - cursor.hasSelection()).blockNumber()
        cursor.beginEditBlock()
        for block in map(document.findBlockByNumber, range(first, last + 1)):
            line, start = block.text(), QTextCursor(block)
            if inward:
                start.insertText(step * bool(line))
            else:
                spaces = 1 if line.startswith("\t") else len(line) - len(line.lstrip(" "))
                start.movePosition(_Move.Right, _KEEP, min(spaces, len(step)))
                start.removeSelectedText()
        cursor.endEditBlock()

    def _make_room(self) -> None:
        width = self.fontMetrics().horizontalAdvance("0" * max(len(str(self.blockCount())), 3)) + 16
        self.setViewportMargins(width, 0, 0, 0)
        self._numbers.setGeometry(0, 0, width, self.height())

    def _mark_line(self) -> None:
        marked, cursor = QTextEdit.ExtraSelection(), self.textCursor()
        cursor.clearSelection()
        marked.cursor = cursor
        marked.format.setBackground(QColor(theme.RAISED))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.setExtraSelections([marked])
