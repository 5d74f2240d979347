"""Runs the editor until its window is closed."""

from __future__ import annotations

import signal
import sys
import traceback
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QTimer

from tickwright.editor.look import theme
from tickwright.editor.play.mode import PlayMode
from tickwright.editor.window import EditorWindow
from tickwright.window.app import application, let_signals_through
from tickwright.window.icon import own_taskbar_button


def run_editor(folder: Path) -> int:
    """Edit a game folder, and return the exit status. Ctrl+C keeps unsaved work for the next start."""
    app = application()
    own_taskbar_button("editor")
    theme.apply_to(app)
    window = EditorWindow(folder)
    PlayMode(window)

    def show_error(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        sys.__excepthook__(kind, error, trace)
        window.console.write("".join(traceback.format_exception(error)), "error")

    sys.excepthook = show_error
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)):
        signal.signal(number, lambda number, _frame: app.exit(128 + number))
    let_signals_through(window)
    window.closing.connect(lambda: app.exit(0))
    window.show()
    QTimer.singleShot(0, window.documents.offer_recovery)
    status = app.exec()
    window.shut_down(keep_unsaved=True)
    return status
