"""Showing a line of a file: in the user's own editor, or else in a window."""

from __future__ import annotations

import importlib.util
import os
import shlex
from pathlib import Path

from PySide6.QtCore import QProcess, Qt, QUrl
from PySide6.QtGui import QColor, QDesktopServices, QTextCursor, QTextFormat
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QTextEdit, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import button, column, label, row
from tickwright.files.textfile import read_bytes, read_text

MAX_BYTES = 2**23
_GOTO = ("--goto", "{file}:{line}")
_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "code-insiders", "cursor"), _GOTO),
    **dict.fromkeys(("subl", "zed"), ("{file}:{line}",)),
    **dict.fromkeys(("pycharm", "idea", "kate"), ("--line", "{line}", "{file}")),
    **dict.fromkeys(("gvim", "mvim", "gedit", "emacs", "geany"), ("+{line}", "{file}")),
}


def editor_command(file: Path, line: int) -> list[str] | None:
    """Return the command that opens a line in the user's editor, if one with its own window is set."""
    for variable in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        try:
            words = [w.strip('"') for w in shlex.split(os.environ.get(variable, ""), posix=os.name != "nt")]
        except ValueError:
            continue
        known = _ARGUMENTS.get(Path(words[0]).stem.lower()) if words else None
        if known or (words and variable == "TICKWRIGHT_EDITOR"):
            if not any("{file}" in word for word in words):
                words += known or ("{file}",)
            return [word.replace("{line}", str(line)).replace("{file}", str(file)) for word in words]
    return None


def show_source(parent: QWidget, file: Path, line: int = 1) -> None:
    """Show a file at a line, counted from 1."""
    command = editor_command(file, line)
    if command:
        process = QProcess()
        process.setProgram(command[0])
        process.setArguments(command[1:])
        started = process.startDetached()
        if started[0] if isinstance(started, tuple) else started:
            return
    SourceWindow(parent, file, line).show()


def _text_of(file: Path) -> str:
    """Return a file's text as the game reads it, or else why it cannot be read."""
    try:
        if file.suffix == ".py":
            return importlib.util.decode_source(read_bytes(file, max_bytes=MAX_BYTES))
        return read_text(file, max_bytes=MAX_BYTES)
    except ConfigError as error:
        return str(error)
    except (SyntaxError, UnicodeError) as error:
        return f"{file}: Python cannot decode it: {error}. Save it as UTF-8"


class SourceWindow(QDialog):
    """A file to read, with one line marked."""

    def __init__(self, parent: QWidget, file: Path, line: int) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"{file.name}:{line}")
        lines = _text_of(file).split("\n")
        self.text = QPlainTextEdit(readOnly=True, lineWrapMode=QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(theme.fixed_font())
        self.text.setPlainText("\n".join(f"{at:5}  {text.rstrip()}" for at, text in enumerate(lines, 1)))
        cursor = QTextCursor(self.text.document().findBlockByNumber(min(max(line, 1), len(lines)) - 1))
        marked = QTextEdit.ExtraSelection()
        marked.cursor = cursor
        marked.format.setBackground(QColor(theme.SELECTED))
        marked.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
        self.text.setExtraSelections([marked])
        self.text.setTextCursor(cursor)
        hint = label("Set TICKWRIGHT_EDITOR to open links in your own editor.", "muted")
        folder = button("Show folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(file.parent)))
        column(self.text, row(hint, None, folder, button("Close", self.close)), on=self, margin=10, spacing=8)
        self.resize(820, 560)
        self.text.centerCursor()
