"""Running a child process that answers in lines of JSON."""

from __future__ import annotations

import json
from collections.abc import Sequence

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from tickwright.core.child import child_command

START_SECONDS = 60.0


class InspectionProcess(QObject):
    """One child at a time. One that says nothing for too long is killed."""

    heard = Signal(object)
    ended = Signal(bool)
    """With whether it was killed for its silence."""

    def __init__(self, parent: QObject, patience: float) -> None:
        super().__init__(parent)
        self.patience = patience
        self._process: QProcess | None = None
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._give_up)

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def start(self, folder: str, arguments: Sequence[str]) -> None:
        self.stop()
        program, *rest = child_command("tickwright.editor.inspection")
        process = self._process = QProcess(self)
        process.setWorkingDirectory(folder)
        process.setStandardErrorFile(QProcess.nullDevice())
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._finish)
        process.errorOccurred.connect(self._finish)
        self._timer.start(round(START_SECONDS * 1000))
        process.start(program, [*rest, folder, *arguments])

    def stop(self) -> None:
        process, self._process = self._process, None
        self._timer.stop()
        if process is not None:
            process.blockSignals(True)
            process.kill()
            process.waitForFinished(2000)
            process.deleteLater()

    def _read(self) -> None:
        while self._process is not None and self._process.canReadLine():
            try:
                message = json.loads(bytes(self._process.readLine().data()))
            except ValueError:
                continue
            self._timer.start(round(self.patience * 1000))
            if isinstance(message, dict):
                self.heard.emit(message)

    def _finish(self) -> None:
        self._read()
        self.stop()
        self.ended.emit(False)

    def _give_up(self) -> None:
        self.stop()
        self.ended.emit(True)
