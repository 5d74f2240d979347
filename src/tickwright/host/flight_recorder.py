"""Recording a session: to the file that was asked for, or else in memory in case something goes wrong."""

from __future__ import annotations

import contextlib
import os
import time
from functools import partial
from pathlib import Path

import platformdirs

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.core.profiler import FrameProfile
from tickwright.files.atomic import write_atomically
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.host.session import Session
from tickwright.input.events import InputEvent, KeyChanged
from tickwright.input.keys import Key
from tickwright.recording.model import FULL, LIGHT, SUFFIX
from tickwright.recording.recorder import Recorder
from tickwright.recording.verdict import replay_command
from tickwright.recording.writer import RecordingWriter

SAVE_KEY = Key.F9
FLIGHT_BYTES = 32 << 20
KEPT_FILES = 20
SWITCH = "TICKWRIGHT_FLIGHT_RECORDER"
"""The environment variable that turns the flight recorder off when it is 0."""

_CONTENTS = (
    "The file is private to you. It holds the keys, the typed text and the saves that the game read, "
    "the use of the mouse and gamepads, and what menus and background work gave the game."
)
_CONTENTS_IN_SHORT = "It holds the input, typed text and saves that the game read."


def record_session(session: Session, path: Path | None, *, flight: bool = True) -> None:
    """Record a session that has not started: into `path`, or without one by the flight recorder.

    A game without a folder has no flight recorder, as no command could replay it.
    """
    wanted = flight and os.environ.get(SWITCH, "").lower() not in ("0", "false", "no", "off")
    if path is not None or (wanted and session.runtime.folder is not None):
        _SessionRecorder(session, path)


def flight_folder(game: Game, *, headless: bool) -> Path:
    """Return where the flight recorder saves. Headless runs come by the dozen, and keep apart from plays."""
    own = runtime_of(game).saves.identity.folder
    if headless:
        return platformdirs.user_state_path("tickwright", appauthor=False).absolute() / "headless" / own.name
    return own / "recordings"


class _SessionRecorder:
    def __init__(self, session: Session, path: Path | None) -> None:
        self._session = session
        self._game, self._faults = session.game, session.runtime.faults
        self._is_live = session.link is not None
        self._folder = flight_folder(self._game, headless=not self._is_live)
        if path is None:
            self._writer = RecordingWriter(max_bytes=FLIGHT_BYTES)
        else:
            self._writer = RecordingWriter(path, at_once=not self._is_live)
        self._recorder: Recorder | None = None
        self._is_key_down = self._is_asked = False
        self._saved_errors = 0
        self._failure_file: Path | None = None
        session.on_load.insert(0, self._begin)
        session.loop.after_frame.append(self._after_frame)
        session.on_finish.append(self._finish)

    def _begin(self) -> None:
        coverage = LIGHT if self._writer.path is None else FULL
        ui = self._session.ui_kind
        self._recorder = Recorder(self._game, self._writer, coverage=coverage, ui=ui, rounds=self._is_live)
        self._recorder.on_input = self._on_input

    def _on_input(self, events: list[InputEvent]) -> None:
        for event in events:
            if isinstance(event, KeyChanged) and event.key is SAVE_KEY:
                self._is_asked |= event.down and not self._is_key_down
                self._is_key_down = event.down

    def _after_frame(self, _profile: FrameProfile) -> None:
        if self._faults.count and not self._saved_errors:
            self._save(is_failure=True)
        if self._is_asked:
            self._is_asked = False
            self._save(is_failure=False)

    def _finish(self) -> None:
        if self._recorder is None:
            return
        crashed = isinstance(self._session.error, Exception)
        if self._session.loop.frames and (crashed or self._faults.count > self._saved_errors):
            self._save(is_failure=True)
        self._recorder.close(has_loaded=self._session.has_loaded)
        if self._writer.has_failed and self._session.error is None:
            raise TickwrightError(f"The play is not recorded whole in {self._writer.path}.")

    def _save(self, *, is_failure: bool) -> None:
        assert self._recorder is not None
        is_update = is_failure and self._saved_errors > 0
        if is_failure:
            self._saved_errors = max(self._faults.count, 1)
        if self._writer.path is None:
            self._writer.copy(self._recorder.ending(), partial(self._write, is_failure))
        elif not is_update and not self._writer.has_failed:
            self._writer.put(partial(self._announce, self._writer.path.absolute()))

    def _write(self, is_failure: bool, data: bytes) -> None:
        """A session keeps one file for its failures, which ends up holding the last of them."""
        earlier = self._failure_file if is_failure else None
        path = earlier or self._new_path("error" if is_failure else "play")
        try:
            write_atomically(path, data, private=True)
        except OSError as error:
            logger.warning("The play so far cannot be saved as %s: %s.", path, error.strerror)
            return
        if is_failure:
            self._failure_file = path
        if earlier is None:
            self._announce(path)
            self._prune()

    def _new_path(self, kind: str) -> Path:
        stem = f"{kind}-{time.strftime('%Y%m%d-%H%M%S')}-{os.getpid()}-{self._writer.frames - 1:07}"
        return self._folder / (stem + SUFFIX)

    def _announce(self, path: Path) -> None:
        what = "The play so far is saved"
        if self._writer.is_stopped:
            frames = self._writer.frames - 1
            what = f"The recorder stopped, so only the play's first {frames} frames are saved"
        logger.info("%s. %s To watch it:\n  %s", what, _CONTENTS, replay_command(self._game.folder, path))
        if self._session.link is not None:
            self._session.link.send("say", f"Saved the play so far: {path}\n{_CONTENTS_IN_SHORT}")

    def _prune(self) -> None:
        for kind in ("error", "play"):
            for old in sorted(self._folder.glob(f"{kind}-{'[0-9]' * 8}-*{SUFFIX}"))[:-KEPT_FILES]:
                with contextlib.suppress(OSError):
                    old.unlink()
