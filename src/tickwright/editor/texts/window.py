"""A window in which one text file is edited."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QDialog, QWidget

from tickwright.core.errors import ConfigError
from tickwright.editor.look.outside import open_outside
from tickwright.editor.look.widgets import action, button, column, label, row, search_box, tool
from tickwright.editor.model.replacement import keep_copy, overwrite
from tickwright.editor.texts.code_edit import CodeEdit, PythonColours
from tickwright.editor.texts.text_file import Draft, TextFile
from tickwright.files.paths import is_inside

_HINT = "To use an editor of your own, set TICKWRIGHT_EDITOR."


class SourceWindow(QDialog):
    """Only the game's own files can be changed. `choose` asks a question, as `Dialogs.choose` does."""

    saved = Signal()

    def __init__(self, parent: QWidget | None, folder: Path, file: Path, choose: Callable[..., str]) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.source, self._folder, self._choose = TextFile(file), folder, choose
        self._is_own = Path(os.path.normpath(file)).is_relative_to(folder) or is_inside(folder, file)
        self.name = file.relative_to(folder).as_posix() if file.is_relative_to(folder) else str(file)
        self._saved_text: str | None = None
        self._draft = Draft(folder, file)
        self.text, self.notice = CodeEdit(), label("", "warning", wrap=True)
        self.text.setAccessibleName(f"Text of {file.name}")
        if file.suffix.lower() == ".py":
            self._colours = PythonColours(self.text.document())
        self.finder = search_box("Find (Ctrl+F)")
        self.finder.setFixedWidth(170)
        self.finder.returnPressed.connect(self._find)
        self._loader, self._saver = button("Load from disk", self._load), button("Save", self.save)
        self._saver.setAccessibleName("Save the text")
        buttons = [self._loader, self._saver, button("Close", self.close)]
        for each in buttons:
            each.setAutoDefault(False)
        self.hint = label(_HINT, "muted")
        folder_button = tool(
            "folder", "Show its folder", lambda: open_outside(self.source.file.parent, self.hint.setText)
        )
        bar = row(self.finder, folder_button, self.hint, None, *buttons, spacing=8)
        column(self.text, self.notice, bar, on=self, margin=10, spacing=8)
        action(self, "Save", self.save, "Ctrl+S")
        action(self, "Find", self.finder.setFocus, "Ctrl+F")
        action(self, "Close", self.close, "Ctrl+W")
        self._load()
        self._timer = QTimer(self, interval=1000)
        self._timer.timeout.connect(self.look_at_disk)
        self._timer.timeout.connect(self.keep_draft)
        self._timer.start()
        self._kept = ""
        self.text.textChanged.connect(self._show_title)
        self.resize(860, 600)

    @property
    def is_unsaved(self) -> bool:
        return self._saved_text is not None and self.text.content != self._saved_text

    def restore(self, source: TextFile, text: str) -> None:
        """Take up unsaved text, and with it what the file held when that was typed."""
        self.source, self._saved_text = source, source.text_of(source.seen)
        self.text.setReadOnly(False)
        self.text.replace_all(text)
        self.look_at_disk()
        self.keep_draft()

    def follow_move(self, moved: Callable[[str], str]) -> None:
        if self._is_own and (name := moved(self.name)) != self.name:
            self.name, self.source.file, self._kept = name, self._folder / name, ""
            self._show_title()
        with contextlib.suppress(ConfigError):
            self._take_mended_lines()
        self.look_at_disk()

    def _take_mended_lines(self) -> None:
        """Make the changes of a rename in the unsaved text too, unless one of their lines has been edited."""
        if self._saved_text is None or not self.is_unsaved or (found := self.source.on_disk()) is None:
            return
        text = self.source.text_of(found)
        old, new, own = (each.split("\n") for each in (self._saved_text, text, self.text.content))
        mended = {was: now for was, now in zip(old, new, strict=False) if was != now}
        if mended and mended.keys() <= set(own) and [mended.get(line, line) for line in old] == new:
            self.source.seen, self._saved_text, self._kept = found, text, ""
            self.text.replace_all("\n".join(mended.get(line, line) for line in own))

    def look_at_disk(self) -> None:
        """Follow a change by another program, unless there are edits here."""
        try:
            found = self.source.on_disk()
        except ConfigError as error:
            return self._warn(str(error))
        if found is None and self.source.seen is not None:
            self._warn(f"{self.name} has been moved or deleted. Saving makes it again.")
        elif found != self.source.seen and self.is_unsaved:
            self._warn(
                f"{self.name} has changed on disk. Saving will ask before it replaces that.", may_load=True
            )
        elif found != self.source.seen:
            self._load()
        elif not self.text.isReadOnly() and self.notice.text().startswith(self.name + " has"):
            self._warn("")
        return None

    def keep_draft(self) -> None:
        if not self.is_unsaved:
            self._kept = ""
            self._draft.drop()
        elif (kept := "\n" + self.text.content) != self._kept:
            try:
                self._draft.keep(self.source, self.text.content)
                self._kept = kept
            except OSError as error:
                self._warn(f"No copy of the unsaved text can be kept: {error.strerror}.")

    def save(self) -> bool:
        """Return whether the file now holds the text."""
        source, text = self.source, self.text.content
        try:
            found = source.on_disk()
            if self.text.isReadOnly() or (not self.is_unsaved and found is not None):
                return True
            data = source.encoded(text)
            if found not in (source.seen, None):
                question = f"{self.name} has been changed by another program. Saving would lose that."
                if self._choose(question, "Overwrite", "Cancel") != "Overwrite":
                    return False
                keep_copy(self._folder, source.file, source.on_disk() or b"")
            overwrite(source.file, data)
        except (ConfigError, OSError) as error:
            self._warn(f"Not saved: {getattr(error, 'strerror', None) or error}. Your text is still here.")
            return False
        source.seen, self._saved_text = data, text
        self._warn("")
        self.keep_draft()
        self.saved.emit()
        return True

    def reject(self) -> None:
        if self.is_unsaved:
            self.raise_()
            answer = self._choose(f"Save the changes to {self.name}?", "Save", "Discard", "Cancel")
            if answer == "Cancel" or (answer == "Save" and not self.save()):
                return
        self._saved_text = None
        self.shut_down()
        super().reject()

    def shut_down(self) -> None:
        """Stop without asking. Unsaved text is left for the next start."""
        self._timer.stop()
        self.keep_draft()
        self._draft.let_go()

    def _load(self) -> None:
        try:
            self.source.seen = self.source.on_disk()
            text = self.source.text_of(self.source.seen)
        except ConfigError as error:
            self.text.setReadOnly(not self.is_unsaved)
            return self._warn(str(error))
        (self.text.setPlainText if self._saved_text is None else self.text.replace_all)(text)
        self._saved_text = self.text.content
        cause = "it has a character that this window would change" if self._saved_text != text else ""
        cause = cause if self._is_own else "it is not one of the game's files"
        self.text.setReadOnly(bool(cause))
        return self._warn(cause and f"It can only be read here, as {cause}.")

    def _find(self) -> None:
        if not self.text.find(self.finder.text()):
            before = self.text.textCursor()
            self.text.moveCursor(QTextCursor.MoveOperation.Start)
            if not self.text.find(self.finder.text()):
                self.text.setTextCursor(before)

    def _warn(self, text: str, *, may_load: bool = False) -> None:
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        self._loader.setVisible(may_load)
        self._show_title()

    def _show_title(self) -> None:
        self.setWindowTitle(f"{self.name}{'*' * self.is_unsaved}".replace("[*]", "[*][*]"))
        self._saver.setEnabled(not self.text.isReadOnly())
