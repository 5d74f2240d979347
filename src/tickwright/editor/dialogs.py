"""The questions that the editor asks."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QMessageBox, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap

_DESTRUCTIVE = ("Replace", "Overwrite", "Discard")


class Dialogs:
    """Every question that the editor asks."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def choose(self, text: str, *answers: str) -> str:
        """Return the answer given. Enter gives the first, unless that loses data; Escape gives the last."""
        box = QMessageBox(self._parent)
        box.setWindowTitle("Tickwright")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setIconPixmap(pixmap("warning", theme.WARNING, 36))
        buttons = [box.addButton(f"&{answer}", QMessageBox.ButtonRole.ActionRole) for answer in answers]
        box.setDefaultButton(buttons[-1 if answers[0] in _DESTRUCTIVE else 0])
        box.setEscapeButton(buttons[-1])
        box.exec()
        box.deleteLater()
        return next(
            (a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), answers[-1]
        )

    def name(self, title: str, suggestion: str) -> str:
        """Return a path from the game folder, or nothing."""
        prompt = "Path in the game folder:" + " " * 50
        text, accepted = QInputDialog.getText(self._parent, title, prompt, text=suggestion)
        return text.strip() if accepted else ""

    def files(self, title: str) -> list[str]:
        """Return files from anywhere."""
        return QFileDialog.getOpenFileNames(self._parent, title)[0]
