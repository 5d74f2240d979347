"""Showing a line of a file: in the user's own editor, or else in a window."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Signal
from PySide6.QtWidgets import QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.texts.text_file import left_drafts
from tickwright.editor.texts.window import SourceWindow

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


class Sources(QObject):
    """The text files that are open, each in one window. `choose` asks a question."""

    saved = Signal()

    def __init__(self, parent: QWidget, folder: Path, choose: Callable[..., str]) -> None:
        super().__init__(parent)
        self._parent, self._folder, self._choose = parent, folder, choose
        self.windows: dict[Path, SourceWindow] = {}

    def show(self, file: Path, line: int = 1) -> None:
        """Show a file at a line, counted from 1."""
        if command := editor_command(file, line):
            process = QProcess()
            process.setProgram(command[0])
            process.setArguments(command[1:])
            started = process.startDetached()
            if started[0] if isinstance(started, tuple) else started:
                return
        is_open = file in self.windows
        window = self._window_of(file)
        if command:
            window.hint.setText(f"{command[0][:60]} could not be started.")
        if line > 1 or not is_open:
            window.text.go_to(line)
            window.text.centerCursor()

    def unsaved(self) -> list[SourceWindow]:
        return [window for window in self.windows.values() if window.is_unsaved]

    def save_all(self) -> bool:
        return all(window.save() for window in self.unsaved())

    def may_leave(self) -> bool:
        return all(window.close() for window in self.unsaved())

    def offer_recovery(self) -> None:
        for copy, source, text in left_drafts(self._folder):
            if source.file in self.windows and self.windows[source.file].is_unsaved:
                continue
            question = f"The editor ended with unsaved changes to {source.file.name}."
            answer = self._choose(question, "Recover", "Discard", "Later")
            with contextlib.suppress(ConfigError, OSError):
                if answer == "Recover":
                    self._window_of(source.file).restore(source, text)
                if answer != "Later":
                    copy.unlink()

    def follow_move(self, moved: Callable[[str], str]) -> None:
        for window in self.windows.values():
            window.follow_move(moved)
        self.windows = {window.source.file: window for window in self.windows.values()}

    def shut_down(self) -> None:
        for window in self.windows.values():
            window.shut_down()

    def _window_of(self, file: Path) -> SourceWindow:
        if file not in self.windows:
            made = self.windows[file] = SourceWindow(self._parent, self._folder, file, self._choose)
            made.finished.connect(lambda: self.windows.pop(made.source.file, None))
            made.saved.connect(self.saved)
        window = self.windows[file]
        window.show()
        window.raise_()
        window.activateWindow()
        return window
