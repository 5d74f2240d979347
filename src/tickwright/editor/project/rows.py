"""A name, a field and an explanation, as the Project menu's windows lay them out."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from tickwright.editor.fields.base import FieldEditor, on_edit
from tickwright.editor.fields.plain import TextField
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column, label, mark, plain_tip, tool

_Field = TypeVar("_Field", bound=QWidget)


def caption_of(key: str) -> str:
    """Return "Start scene" for "startScene". A lone letter stays with its word, as in "VSync"."""
    words = re.sub(r"(?<=\w\w)[A-Z]", lambda capital: f" {capital[0].lower()}", key)
    return words[0].upper() + words[1:]


def on_typed(field: FieldEditor, call: Callable[[Any], object]) -> None:
    """Hear of a field's values, and of text that it cannot read, so that "1.5" is never taken as 1."""
    on_edit(field, call)
    if isinstance(field, TextField):
        line = field.line
        line.textEdited.connect(lambda text: line.property("invalid") and call(text))


class Row(Generic[_Field]):
    """Adds itself to a grid. With `reset` it has a button that goes back to the default."""

    def __init__(
        self,
        grid: QGridLayout,
        name: str,
        field: _Field,
        about: str,
        reset: Callable[[], object] | None = None,
    ) -> None:
        self.field, self.name = field, label(name, "field")
        self.name.setMinimumHeight(24)
        self.name.setContentsMargins(0, 0, 12, 0)
        field.setAccessibleName(name)
        self.mistake, self.about = label("", "error", wrap=True), label(about, "muted", wrap=True)
        self.about.setStyleSheet("font-size: 12px")
        self.about.setContentsMargins(2, 0, 0, 10)
        self.reset = tool("undo", f"Reset {name}", reset)
        self.reset.setFixedSize(22, 22)
        self.reset.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # emptying the field does the same
        at, top = grid.rowCount(), Qt.AlignmentFlag.AlignTop
        grid.addWidget(self.name, at, 0, top)
        grid.addLayout(column(field, self.mistake, self.about, spacing=3), at, 1)
        grid.addWidget(self.reset, at, 2, top)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(2, 22)
        self._about = about
        self.mistake.hide()
        self.reset.hide()
        mark(self.name, "given", reset is None)

    def show(self, *, is_given: bool, default: str) -> None:
        mark(self.name, "given", is_given)
        self.reset.setVisible(is_given)
        self.reset.setToolTip(plain_tip(f"Go back to the default: {default}"))
        says_it = "default" in self._about
        self.about.setText(self._about + f" Default: {default}." * (not says_it))

    def show_mistake(self, text: str) -> None:
        self.mistake.setText(text)
        self.mistake.setVisible(bool(text))

    def set_enabled(self, is_enabled: bool) -> None:
        self.field.setEnabled(is_enabled)
        for each in (self.name, self.about):
            each.setEnabled(is_enabled)
        self.name.setStyleSheet("" if is_enabled else f"color: {theme.FAINT}")
