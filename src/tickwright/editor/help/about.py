"""The About box."""

from __future__ import annotations

import platform
from importlib import metadata

from PySide6.QtCore import Qt, qVersion
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from tickwright.editor.help.manual import manual_folder
from tickwright.editor.look.widgets import button, column, label, row


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("About Tickwright")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        title = label(f"Tickwright {metadata.version('tickwright')}", "heading")
        title.setStyleSheet("font-size: 20px")
        facts = label(f"Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}", "muted")
        for each in (title, facts):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        file = manual_folder() / "LICENSE"
        paragraphs = (file.read_text("utf-8") if file.is_file() else "MIT License").split("\n\n")
        self.licence = QPlainTextEdit(
            "\n\n".join(" ".join(each.split()) for each in paragraphs), readOnly=True
        )
        about = label("A 2D game engine for Python, built around a game loop that can be trusted.")
        qt = label("Qt and PySide6 are used under the LGPL, version 3.", "muted")
        column(
            title,
            about,
            facts,
            self.licence,
            row(qt, None, button("Close", self.close)),
            on=self,
            margin=16,
            spacing=8,
        )
        self.resize(560, 470)
