"""Asking for a new script's name."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QLineEdit

from tickwright.core.errors import ConfigError
from tickwright.editor.look.widgets import button, column, label, plain_caption, row
from tickwright.editor.model.new_script import make_script, script_name

if TYPE_CHECKING:
    from tickwright.editor.window import EditorWindow

_FIRST_LINE = 5


class ScriptDialog(QDialog):
    """It says what a name will make, or why it cannot be used, as it is typed."""

    def __init__(self, window: EditorWindow, *, attach: bool) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("New script")
        self._window, session = window, window.session
        self.name = QLineEdit(placeholderText="A name, such as Patrol")
        self.name.setAccessibleName("Name of the script")
        self.name.textChanged.connect(self._check)
        self.outcome, self.mistake = label("", "muted", wrap=True), label("", "error", wrap=True)
        count = len(session.selection)
        whom = repr(session.outline.name_of(session.selection[0])) if count == 1 else f"{count:,} entities"
        self.attach = QCheckBox(plain_caption(f"Add it to {whom if count else 'the selected entity'}"))
        self.attach.setChecked(attach and count > 0)
        self.attach.setEnabled(count > 0)
        self.maker = button("Create", self._make)
        self.maker.setDefault(True)
        buttons = row(self.attach, None, self.maker, button("Cancel", self.reject))
        column(self.name, self.outcome, self.mistake, None, buttons, on=self, margin=14, spacing=8)
        self.resize(460, 140)
        self._check()

    def _check(self) -> None:
        try:
            name = script_name(self._window.project, self.name.text())
        except ConfigError as error:
            self._refuse(str(error) if self.name.text() else "")
        else:
            self._refuse("")
            self.outcome.setText(f"Makes the class {name.cls} in {name.path}.")
            self.maker.setEnabled(True)

    def _refuse(self, cause: str) -> None:
        self.mistake.setText(cause)
        self.mistake.setVisible(bool(cause))
        self.outcome.setText("A script gives an entity behaviour, in Python.")
        self.outcome.setVisible(not cause)
        self.maker.setEnabled(False)

    def _make(self) -> None:
        try:
            name = make_script(self._window.project, self.name.text(), attach=self.attach.isChecked())
        except (ConfigError, ValueError) as error:
            return self._refuse(str(error))
        self.accept()
        return self._window.show_source(Path(name.path), _FIRST_LINE)
