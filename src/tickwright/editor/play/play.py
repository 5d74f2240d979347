"""One play in the editor, from Play to Stop. Each rewind gives it a new process."""

from __future__ import annotations

import contextlib
import enum
import itertools
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal

from tickwright.editor.play import messages
from tickwright.editor.play.messages import PlayControl, PlayRequest, Reload, Status, Version
from tickwright.editor.play.process import GameProcess, describe_exit
from tickwright.editor.play.scratch import Scratch
from tickwright.link.port import Port
from tickwright.settings import Settings


class PlayPhase(enum.Enum):
    STARTING = enum.auto()
    REWINDING = enum.auto()
    RUNNING = enum.auto()
    OVER = enum.auto()


class Timeline:
    """The frames from `first` to `last` can be reached. A hot reload starts it anew at its frame.

    After a rewind the frames ahead stay within reach until the game goes on from there.
    """

    def __init__(self, request: PlayRequest) -> None:
        self.first = 1
        self.frame = 0
        self.last = 0
        self.reloads: list[Reload] = []
        self.versions: list[Version] = []
        self.source: Path | None = None
        """The recording that holds the frames up to `last`."""
        self._request = request

    def advance(self, frame: int, recording: Path) -> None:
        """Note that the process which records into `recording` is at a frame."""
        if frame > self.frame or self.source is None:
            self.last, self.source = frame, recording
        self.frame = frame

    def restart(self, reload: Reload) -> None:
        self.reloads.append(reload)
        self.frame = self.last = reload.frame
        self.first = max(reload.frame, 1)

    def request(self, control: PlayControl, frame: int | None = None) -> PlayRequest:
        """Return what a new process needs, to start the play or to go on from one of its frames."""
        if frame is None:
            return replace(self._request, control=control)
        self.frame = min(max(frame, self.first), self.last)
        return replace(
            self._request,
            control=control,
            source=str(self.source),
            frame=self.frame,
            versions=tuple(self.versions),
            reloads=tuple(self.reloads),
        )


class Play(QObject):
    """One play. `show` gets the port of each new process and must start it; what it raises ends the play."""

    changed = Signal()
    said = Signal(str, str)
    """A text for the console, and its level."""
    ended = Signal(bool)
    """Whether it ended badly. Its processes may take a moment longer."""
    gone = Signal()

    def __init__(
        self, request: PlayRequest, settings: Settings, show: Callable[[Port], None], parent: QObject
    ) -> None:
        super().__init__(parent)
        self.phase = PlayPhase.STARTING
        self.control = request.control
        self.timeline = Timeline(request)
        self.status: Status | None = None
        self.replayed = 0
        """The frame that a rewind has come to."""
        self.process: GameProcess | None = None
        self._processes: list[GameProcess] = []
        self._settings = settings
        self._show = show
        self._numbers = itertools.count()
        self._scratch = Scratch()
        self._folder = self._scratch.path

    def start(self) -> None:
        self._launch(self.timeline.request(self.control))

    def set_control(self, control: PlayControl) -> None:
        self.control = control
        if self.process is not None:
            self.process.port.send(messages.CONTROL, control)
        self.changed.emit()

    def step(self) -> None:
        self.set_control(self.control._replace(is_paused=True))
        if self.process is not None and self.phase is PlayPhase.RUNNING:
            self.process.port.send(messages.STEP)

    def rewind(self, frame: int) -> None:
        """Go on from a frame of the timeline, in a new process."""
        if self.phase in (PlayPhase.RUNNING, PlayPhase.REWINDING) and self.timeline.last:
            self._let_go()
            self.phase, self.replayed = PlayPhase.REWINDING, 0
            self._launch(self.timeline.request(self.control, frame))

    def stop(self, text: str = "", level: str = "note") -> None:
        if self.phase is PlayPhase.OVER:
            return
        self.phase = PlayPhase.OVER
        if self.process is not None:
            self.process.stop()
            self.process = None
        if text:
            self.said.emit(text, level)
        self.ended.emit(level == "error")
        self._tidy()

    def kill(self) -> None:
        """Stop, and leave no process or file behind."""
        self.stop()
        for process in tuple(self._processes):
            process.kill()

    def _launch(self, request: PlayRequest) -> None:
        try:
            process = GameProcess(request, self._settings, self._folder / str(next(self._numbers)), self)
        except OSError as error:
            self.stop(f"The game's process cannot be started: {error}", "error")
            return
        self.process = process
        self._processes.append(process)
        process.printed.connect(self.said)
        process.stuck.connect(self._on_stuck)
        process.exited.connect(self._on_exit)
        process.port.on(messages.STATUS, self._on_status)
        process.port.on(messages.PROGRESS, self._on_progress)
        process.port.on(messages.VERSION, self.timeline.versions.append)
        process.port.on(messages.RELOADED, self._on_reloaded)
        try:
            self._show(process.port)
        except (Exception, SystemExit) as error:
            self.stop(f"The game cannot be shown: {error}", "error")
        self.changed.emit()

    def _let_go(self) -> None:
        """End the present process without a word. It finishes its recording first."""
        if self.process is not None:
            self.process.printed.disconnect(self.said)
            self.process.stop()
            self.process = None

    def _on_status(self, status: Status) -> None:
        if self.process is not None:
            self.process.heard(is_running=True)
            self.phase, self.status = PlayPhase.RUNNING, status
            self.timeline.advance(status.frame, self.process.recording)
            self.changed.emit()

    def _on_progress(self, frame: int) -> None:
        if self.process is not None:
            self.process.heard(is_running=False)
            self.replayed = frame
            self.changed.emit()

    def _on_reloaded(self, reload: Reload) -> None:
        if self.process is not None:
            self.timeline.advance(reload.frame, self.process.recording)
            self.timeline.restart(reload)
            self.said.emit(f"A new timeline starts at frame {reload.frame}.", "note")
            self.changed.emit()

    def _on_stuck(self, seconds: float) -> None:
        self.stop(
            f"The game has not finished a frame in {seconds:g} seconds, so play mode has ended. "
            "It may be in an endless loop.",
            "error",
        )

    def _on_exit(self, process: GameProcess, status: int) -> None:
        process.deleteLater()
        self._processes.remove(process)
        if process is self.process:
            self.stop(*describe_exit(status))
        else:
            self._tidy()

    def _tidy(self) -> None:
        """Delete the recordings that no rewind can need."""
        if self.phase is PlayPhase.OVER and not self._processes:
            self._scratch.remove()
            self.gone.emit()
            return
        needed = {self.timeline.source, *(process.recording for process in self._processes)}
        for recording in set(self._folder.glob("*.twrec")) - needed:
            with contextlib.suppress(OSError):
                recording.unlink()
