"""What all field editors share."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QStringListModel, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QCompleter,
    QLineEdit,
    QSizePolicy,
    QStyle,
    QStyleOptionFrame,
    QWidget,
)

from tickwright.editor.look.wrapping import fit_lines, paint_lines
from tickwright.editor.model.project import Project


class FieldContext(NamedTuple):
    """Which field an editor is for, so that it can offer fitting choices."""

    project: Project
    owner: str
    name: str


def as_text(value: Any) -> str:
    """Return a value in short, for reading."""
    if isinstance(value, float):
        return f"{round(value, 3) + 0.0:.10g}"
    if isinstance(value, tuple | list):
        return ", ".join(f"({as_text(v)})" if isinstance(v, tuple | list) else as_text(v) for v in value[:20])
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(item)}" for key, item in list(value.items())[:20])
    return value if isinstance(value, str) else json.dumps(value, default=str)


class FieldEditor(QWidget):
    """Shows one JSON value. `edited` comes for every key or step of a drag, and `finished` after the last."""

    edited = Signal(object)
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.value: Any = None
        self._shown: str | None = None

    def set_value(self, value: Any) -> None:
        """Show a value. What has just been typed is left as it was typed."""
        if (text := json.dumps(value)) != self._shown:
            self.value, self._shown = value, text
            self.display(value)

    def display(self, value: Any) -> None:
        raise NotImplementedError

    def offer(self, value: Any) -> None:
        """Report a value that the widget already shows."""
        self.value, self._shown = value, json.dumps(value)
        self.edited.emit(Boxed(value))

    def commit(self, value: Any) -> None:
        """Show a value and report it as one whole edit."""
        self.display(value)
        self.offer(value)
        self.finished.emit()


class Boxed:
    """Carries a value through a signal, where Qt would turn tuples into lists and reorder keys."""

    def __init__(self, value: Any) -> None:
        self.value = value


def on_edit(field: FieldEditor, call: Callable[[Any], object]) -> None:
    field.edited.connect(lambda boxed: call(boxed.value))


class Line(QLineEdit):
    """A line of text that leaves undo to the editor, and offers `words` as it is typed in.

    While it is not typed in, it shows on several lines what does not fit on one.
    """

    def __init__(self, words: Callable[[], list[str]] | None = None) -> None:
        super().__init__(maxLength=100_000)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(30)
        self.setAcceptDrops(False)
        self._words = words
        self.wraps = True
        self.lines: tuple[str, ...] = ("",)

    def show_text(self, text: str) -> None:
        self.setText(text)
        if not self.hasFocus():
            self.setCursorPosition(0)
            self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if len(self.lines) == 1 or self.hasFocus():
            return super().paintEvent(event)
        self.initStyleOption(option := QStyleOptionFrame())
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, option, painter, self)
        return paint_lines(self, self.rect().adjusted(8, 0, 0, 0), self.lines, Qt.AlignmentFlag.AlignVCenter)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self.wraps:
            self.lines = fit_lines(self, self.text(), self.width() - 16)

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        if isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo)):
            event.ignore()
            return False
        return super().event(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        reason = event.reason()
        if self._words and reason != Qt.FocusReason.PopupFocusReason and (words := self._words()):
            completer = QCompleter(self)
            completer.setModel(QStringListModel(words, completer))
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            completer.setFilterMode(Qt.MatchFlag.MatchContains)
            completer.activated.connect(self.textEdited)
            self.setCompleter(completer)
        super().focusInEvent(event)

    def mouseReleaseEvent(self, event: Any) -> None:
        super().mouseReleaseEvent(event)
        if not self.text() and (completer := self.completer()) is not None:
            completer.setCompletionPrefix("")
            completer.complete()
