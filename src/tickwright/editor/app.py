"""Runs the editor until its window is closed."""

from __future__ import annotations

from pathlib import Path

from tickwright.editor.look import theme
from tickwright.editor.window import EditorWindow
from tickwright.window.app import application


def run_editor(folder: Path) -> int:
    """Edit a game folder, and return the exit status."""
    app = application()
    theme.dress(app)
    window = EditorWindow(folder)
    # play mode
    window.show()
    return app.exec()
