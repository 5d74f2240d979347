"""One process of a game, as the editor sees it. Nothing here waits for it."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
from pathlib import Path

import msgspec
from PySide6.QtCore import QObject, QTimer, Signal

from tickwright.editor.play import messages
from tickwright.editor.play.output import OutputReader
from tickwright.link.peer import Peer
from tickwright.link.port import Port
from tickwright.settings import Settings

POLL_SECONDS = 0.05
STUCK_SECONDS = 8.0
LOADING_SECONDS = 120.0
END_SECONDS = 3.0
"""How long a game may take to end before it is killed."""


class GameProcess(QObject):
    """Starts the game's process, or raises `OSError`, and polls its output and whether it still lives."""

    printed = Signal(str, str)
    """A text and its level."""
    stuck = Signal(float)
    """The game has not been heard from for this many seconds."""
    exited = Signal(object, object)
    """This object, and the exit status."""

    def __init__(
        self, request: messages.PlayRequest, settings: Settings, stem: Path, parent: QObject
    ) -> None:
        super().__init__(parent)
        self.recording = stem.with_suffix(".twrec")
        self._files = request_file, output = stem.with_suffix(".request"), stem.with_suffix(".log")
        request_file.write_bytes(
            msgspec.msgpack.encode(msgspec.structs.replace(request, recording=str(self.recording)))
        )
        with output.open("ab") as file:
            self._peer = Peer(
                "tickwright.editor.play.child",
                str(request_file),
                stdout=file,
                stderr=subprocess.STDOUT,
                env={**os.environ, "PYTHONUNBUFFERED": "1", "PYTHONIOENCODING": "utf-8:backslashreplace"},
            )
        self.pid = self._peer.process.pid
        self.port = Port(self._peer.channel, settings, Path(request.folder))
        self.port.on_ended.append(self.stop)
        self._output = OutputReader(output)
        # Counted in polls, so that time for which the editor itself was busy is not held against the game.
        self._silence = 0.0
        self._patience = LOADING_SECONDS
        self._ending: float | None = None
        self._timer = QTimer(self, interval=round(POLL_SECONDS * 1000))
        self._timer.timeout.connect(self._poll)
        self._timer.start()

    def heard(self, *, is_running: bool) -> None:
        """Note a sign of life."""
        self._silence, self._patience = 0.0, STUCK_SECONDS if is_running else LOADING_SECONDS

    def stop(self) -> None:
        """Ask the game to end, and kill it if it does not. `exited` follows."""
        if self._ending is None:
            self._ending = 0.0
            self.port.quit()

    def kill(self) -> None:
        """End the game now."""
        if self._timer.isActive():
            self._peer.kill()
            self._poll()

    def _poll(self) -> None:
        status = self._peer.process.poll()
        for level, text in self._output.read(is_last=status is not None):
            self.printed.emit(text, level)
        if status is not None:
            self._timer.stop()
            self._peer.channel.close()
            for file in self._files:
                with contextlib.suppress(OSError):  # on Windows, the game's workers may hold the log open
                    file.unlink()
            self.exited.emit(self, status)
        elif self._ending is not None:
            self._ending += POLL_SECONDS
            if self._ending > END_SECONDS:
                self._peer.process.kill()
        else:
            self._silence += POLL_SECONDS
            if self._silence > self._patience:
                self.stuck.emit(self._patience)
                self.stop()


def describe_exit(status: int) -> tuple[str, str]:
    """Return what to say of a game that has ended by itself, and the level at which to say it."""
    if status == messages.QUIT:
        return "The game has quit.", "note"
    if status == messages.NOT_LOADED:
        return "The game could not be started.", "error"
    if status == messages.FAILED:
        return "The game has failed, so play mode has ended.", "error"
    try:
        cause = f"{signal.Signals(-status).name}, {signal.strsignal(-status)}"
    except ValueError:
        cause = f"exit status {status if status < 256 else hex(status)}"
    return f"The game's process has crashed ({cause}), so play mode has ended.", "error"
