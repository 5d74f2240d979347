"""One export, in a child process."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QProcess, Signal

from tickwright.core.child import child_command

_MILLISECONDS_TO_CLEAN_UP = 30_000
_LAST_WORDS = 4000


class ExportRun(QObject):
    """When it has `ended`, it has an `outcome` or a `failure`, or neither if it was cancelled."""

    stepped = Signal(str)
    said = Signal(str, str)
    """A text, and whether it is a line of the list of "files", a "note", a "warning" or an "error"."""
    downloaded = Signal(str, object, object)
    """A file's name, its bytes so far, and its size or None."""
    ended = Signal()

    def __init__(self, parent: QObject, order: Mapping[str, Any]) -> None:
        super().__init__(parent)
        self.order = order
        self.program: Path | None = None
        self.outcome: list[str] = []
        self.failure = ""
        self.is_running, self.is_cancelled = True, False
        self.process = QProcess(self)
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.finished.connect(self._finish)
        self.process.errorOccurred.connect(self._on_error)

    def start(self) -> None:
        program, *rest = child_command("tickwright.editor.project.export_child")
        self.process.start(program, [*rest, json.dumps(self.order)])

    def cancel(self) -> None:
        """Ask it to clean up and end. A build that is being put in place is finished first."""
        self.is_cancelled = True
        self.process.closeWriteChannel()

    def stop(self) -> None:
        """Cancel it, and wait."""
        if self.is_running:
            self.cancel()
            if not self.process.waitForFinished(_MILLISECONDS_TO_CLEAN_UP):
                self.process.kill()
                self.process.waitForFinished()

    def _read(self) -> None:
        while self.process.canReadLine():
            with contextlib.suppress(ValueError):
                self._hear(json.loads(bytes(self.process.readLine().data())))

    def _hear(self, message: Any) -> None:
        match message:
            case {"said": text} if text.startswith(("  ", "Shipped (", "Left out (")):
                self.said.emit(text, "files")
            case {"said": text} if text.endswith("..."):
                self.stepped.emit(text.removesuffix("..."))
            case {"said": text}:
                self.said.emit(text, "warning")
            case {"text": text, "level": level}:
                self.said.emit(text, level)
            case {"download": name, "arrived": arrived, "size": size}:
                self.downloaded.emit(name, arrived, size)
            case {"made": program, "outcome": lines}:
                self.program, self.outcome = program and Path(program), lines
            case {"failed": text}:
                self.failure = text

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.failure = f"Python did not start: {self.process.errorString()}"
            self._finish()

    def _finish(self) -> None:
        self._read()
        if not (self.outcome or self.failure or self.is_cancelled):
            words = bytes(self.process.readAllStandardError().data()).decode(errors="replace")[-_LAST_WORDS:]
            self.failure = (
                f"The export ended unexpectedly, with status {self.process.exitCode()}.\n{words}".strip()
            )
        self.is_running = False
        self.ended.emit()
