"""A label and an editor for each field of a component, a brick or the scene."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QToolButton, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.fields.base import FieldContext, FieldEditor, as_text, on_edit
from tickwright.editor.fields.compound import field_for
from tickwright.editor.look.widgets import label, mark, plain_tip, tool
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.project import Project
from tickwright.fields.compound import MappingOf
from tickwright.fields.frozen import Frozen, freeze
from tickwright.fields.kinds import ANY
from tickwright.fields.objects import FieldInfo, field_named
from tickwright.fields.where import QUIETLY

Setter = Callable[[str, Any], object]
"""Takes a field's name and its value, which is `UNSET` to reset it."""
_LEAST_FIELD = 130


class Row(NamedTuple):
    info: FieldInfo
    name: QLabel
    field: FieldEditor
    reset: QToolButton
    note: QLabel


def with_strays(fields: Iterable[FieldInfo], given: Mapping[str, Any]) -> tuple[FieldInfo, ...]:
    """Return fields followed by those that a file gives and the class lacks."""
    fields = tuple(fields)
    return fields + tuple(FieldInfo(name, ANY) for name in given if field_named(fields, name) is None)


class Form(QWidget):
    """A row for each field. Its name is bright if the file sets it, and purple if that overrides a prefab."""

    def __init__(
        self, project: Project, owner: str, fields: Iterable[FieldInfo], setter: Setter, indent: int = 98
    ) -> None:
        super().__init__()
        self.rows: dict[str, Row] = {}
        self._mistakes: dict[str, str] = {}
        self._live: Mapping[str, Any] = {}
        self._under: dict[str, QWidget] = {}
        self._keyed: set[str] = set()
        """The fields that now hold names with values."""
        self._indent, self._is_narrow = indent, False
        grid = self._grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setHorizontalSpacing(3)
        grid.setVerticalSpacing(3)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(2, 18)
        for info in fields:
            name = label(info.name.replace("_", " ").capitalize(), "field", wrap=True)
            name.setMinimumHeight(24)
            name.setToolTip(plain_tip(f"{info.name}: {info.type.allowed}"))
            field = field_for(info.type, FieldContext(project, owner, info.name))
            field.setAccessibleName(info.name)
            on_edit(field, partial(setter, info.name))
            field.finished.connect(project.session.seal)
            reset = tool("undo", "Reset", partial(self._reset, project, setter, info.name))
            reset.setFixedSize(18, 22)
            reset.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            note = label(wrap=True)
            self.rows[info.name] = Row(info, name, field, reset, note)
            self._place(self.rows[info.name])
            note.hide()

    def put_under(self, name: str, widget: QWidget) -> None:
        """Add a widget below a field's editor."""
        self._under[name] = widget
        self._place(self.rows[name])

    def resizeEvent(self, event: object) -> None:
        if self._is_narrow != (is_narrow := 0 < self._indent > self.width() - _LEAST_FIELD):
            self._is_narrow = is_narrow
            for each in self.rows.values():
                self._place(each)

    def _place(self, row: Row) -> None:
        """An editor goes under its name where there is little room, and if it has names of its own."""
        is_under = self._is_narrow or row.info.name in self._keyed
        top, left, span = 4 * list(self.rows).index(row.info.name), int(not is_under), 1 + is_under
        row.name.setMinimumWidth(20 if is_under else self._indent)
        row.name.setMaximumWidth(10_000 if is_under else self._indent)
        self._grid.addWidget(row.name, top, 0, 1, span, Qt.AlignmentFlag.AlignTop)
        self._grid.addWidget(row.field, top + is_under, left, 1, span + is_under)
        self._grid.addWidget(row.reset, top, 2, Qt.AlignmentFlag.AlignTop)
        if under := self._under.get(row.info.name):
            self._grid.addWidget(under, top + 2, left, 1, span)
        self._grid.addWidget(row.note, top + 3, left, 1, span + 1)

    def show_values(self, values: Frozen, own: Frozen | None = None) -> None:
        """`own` is what an instance changes, when `values` come from a prefab."""
        self._mistakes = {}
        for info, name, field, reset, _ in self.rows.values():
            value = values.lookup(info.name, UNSET)
            is_own = (values if own is None else own).lookup(info.name, UNSET) is not UNSET
            field.set_value(info.default if value is UNSET else value)
            if isinstance(info.type, MappingOf) and bool(field.value) != (info.name in self._keyed):
                self._keyed ^= {info.name}
                self._place(self.rows[info.name])
            mark(name, "given", value is not UNSET)
            mark(name, "overridden", is_own and own is not None)
            reset.setVisible(is_own and (own is not None or not info.required))
            try:
                if value is not UNSET and value is not None:
                    info.type.read(value, QUIETLY.then("It"))
            except ConfigError as error:
                self._mistakes[info.name] = str(error)
        self.show_live(self._live)

    def show_live(self, values: Mapping[str, Any]) -> None:
        """Show under each field the running game's value, where that differs."""
        self._live = values
        for info, _, field, _, note in self.rows.values():
            text = mistake = self._mistakes.get(info.name, "")
            if not mistake and info.name in values:
                now = as_text(freeze(values[info.name]))
                text = f"now {now[:200]}" if now != as_text(field.value) else ""
            if text and note.objectName() != (style := "error" if mistake else "live"):
                note.setObjectName(style)
                note.style().polish(note)
            note.setText(text)
            # A live line stays until play ends, so that the rows below do not jump.
            note.setVisible(bool(text) or (bool(values) and not note.isHidden()))

    @staticmethod
    def _reset(project: Project, setter: Setter, name: str) -> None:
        project.session.seal()
        setter(name, UNSET)
        project.session.seal()
