"""The Tiles panel."""

from __future__ import annotations

from PySide6.QtWidgets import QWidget

from tickwright.editor.documents import Documents
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.canvas import Canvas


class TilesPanel(QWidget):
    """While it is in front, the pointer paints in the scene view."""

    def __init__(self, project: Project, canvas: Canvas, documents: Documents) -> None:
        super().__init__()
