"""Playing a recording again, and checking it frame by frame."""

from __future__ import annotations

import dataclasses
import json
import os
from pathlib import Path

import msgspec

from tickwright.core.errors import ConfigError
from tickwright.crossing.names import DataError, Names
from tickwright.crossing.ui import UiThread
from tickwright.files.paths import locate, split_level
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import Game, open_game
from tickwright.game.runtime import runtime_of
from tickwright.game.scene_build import Build
from tickwright.game.states.state import GameState
from tickwright.input.profile import InputProfile
from tickwright.recording.divergence import Diagnosis, Divergence
from tickwright.recording.environment import engine_change, mismatches
from tickwright.recording.hasher import StateHasher
from tickwright.recording.model import (
    NO_SUMS,
    Ending,
    Extras,
    Frame,
    Recording,
    RecordingError,
    Restored,
    printable,
)
from tickwright.recording.recorder import Recorder
from tickwright.recording.replay_tap import ReplayTap, ReplayUi
from tickwright.recording.writer import RecordingWriter
from tickwright.settings import Settings

_SHOWN_GAPS = 5


def recorded_settings(recording: Recording) -> tuple[Settings, InputProfile]:
    """Return the settings and the bindings of a recording, or raise `RecordingError`."""
    try:
        header = recording.header
        return Settings.from_data(header.settings), InputProfile.from_data(header.bindings)
    except ConfigError as error:
        raise RecordingError(f"{recording.path} is damaged: {printable(str(error))}") from None


def open_recorded(folder: str | os.PathLike[str], recording: Recording) -> Game:
    """Make the game of a folder with the recorded seed, settings and bindings. Nothing is built yet."""
    settings, bindings = recorded_settings(recording)
    opened = GameFolder(folder)
    try:
        if settings.start_scene != opened.settings.start_scene:
            _require_own(settings.start_scene, opened.path, recording)
        opened.input_profile = bindings
        return open_game(opened, seed=recording.header.seed, settings=settings)
    except BaseException:
        opened.close()
        raise


def _require_own(start_scene: str, folder: Path, recording: Recording) -> None:
    try:
        if ":" in start_scene and not start_scene.startswith("tickwright."):
            Names(folder).find(start_scene)
            return
        file = split_level(locate(folder, start_scene, error=ValueError))[0].resolve()
        if file.is_relative_to(folder) and file.is_file():
            return
    except (DataError, OSError, ValueError):
        pass
    raise RecordingError(f"{recording.path} starts with {start_scene!r}, which {folder} does not have.")


def warnings_for(recording: Recording) -> list[str]:
    """Return what to warn of before a recording is played."""
    path, found = recording.path, []
    if other := mismatches(recording.header.versions, "tickwright", "pymunk"):
        found.append(f"{path} was recorded with {', '.join(other)}, so the replay may not be exact.")
    if recording.ending is None:
        found.append(f"{path} was cut short; it plays up to its last whole frame, {recording.length}.")
    first_frames = dict(reversed([(gap, frame) for frame, gap in recording.gaps]))
    gaps = sorted((frame, gap) for gap, frame in first_frames.items())
    found += [
        f"{path} lacks something from frame {n} on: {printable(gap, 1000)}." for n, gap in gaps[:_SHOWN_GAPS]
    ]
    return found


class Replay:
    """Feeds a recording to a game from `open_recorded`. Call `start`, then `step`, `run_to` or `verify`.

    The game's saves stay in memory unless a host gives it a folder. `window` gets what it sends to its UI.
    """

    def __init__(self, game: Game, recording: Recording, *, window: UiThread | None = None) -> None:
        self.game = game
        self.runtime = runtime = runtime_of(game)
        self.recording = recording
        self.frame = 0
        """The number of the last frame that has run."""
        self.divergence: Divergence | None = None
        """Set in the first frame that differs. It may gain detail during the next 60."""
        self._hasher = StateHasher(game, recording.header.coverage)
        self._tap = runtime.inbox.tap = ReplayTap(runtime, recording)
        self._diagnosis: Diagnosis | None = None
        self._has_stopped = False
        self._sums = NO_SUMS
        self._errors_before = 0
        self._window = window or runtime.ui.thread
        runtime.ui.attach(ReplayUi(runtime.faults, recording.header.ui, self._window))

    @property
    def was_partial(self) -> bool:
        """Whether some entities have been beyond the recording's coverage."""
        return self._hasher.was_partial

    @property
    def is_over(self) -> bool:
        return self._has_stopped or self.frame >= self.recording.length

    @property
    def obstacle(self) -> str:
        """Why the game could not be given all of the input so far, or ""."""
        return "the game called sys.exit" if self._has_stopped else self._tap.trouble

    def start(self, build: Build | None = None) -> None:
        """Build the start scene, which is frame 0."""
        self.runtime.build_start(build)
        self._check()

    def step(self, *, is_seen: bool = True) -> None:
        """Run the next frame. One that nobody will see makes no picture, though game code draws as ever."""
        if self.is_over:
            raise IndexError("the recording has no more frames")
        self.frame += 1
        self._tap.frame = frame = self.recording.frames[self.frame]
        self._tap.has_diverged = self.divergence is not None
        self._errors_before = self.runtime.faults.count
        self.runtime.presenter.is_seen = is_seen
        try:
            self._restore(frame.extras.restored if frame.extras else [])
            self.game.tick(frame.seconds, render=frame.render)
        except SystemExit:
            self._has_stopped = True
            self.divergence = self.divergence or Divergence(self.frame, cause=self.obstacle)
        else:
            self._check()
        finally:
            self.runtime.presenter.is_seen = True

    def last_picture(self, frame: int) -> int:
        """Return the frame whose picture shows at a frame: the last one up to it that was rendered."""
        frames = self.recording.frames
        return next((n for n in range(min(frame, len(frames) - 1), 0, -1) if frames[n].render), 0)

    def run_to(self, frame: int) -> None:
        """Run up to and including a frame, or to the end. Only the last picture is published."""
        shown = self.last_picture(frame)
        while self.frame < frame and not self.is_over:
            self.step(is_seen=self.frame + 1 >= shown)

    def verify(self) -> Divergence | None:
        """Run to the end, or until a divergence is named as well as it can be.

        A recording from another engine is expected to differ, and always runs to the end.
        """
        goes_on = bool(engine_change(self.recording))
        while not self.is_over and (goes_on or self.divergence is None or self._diagnosis is not None):
            self.step(is_seen=False)
        return self.divergence

    def as_played(self) -> Frame:
        """Return the frame that has just run as this play would be recorded. Ask after every frame."""
        recorded = self.recording.frames[self.frame]
        extras = msgspec.structs.replace(
            recorded.extras or Extras(),
            calls=self._tap.calls + (self._tap.outcomes.unclaimed() if self.is_over else []),
            errors=self.runtime.faults.count - self._errors_before,
            table=self._hasher.whole_table(),
        )
        return recorded._replace(sums=self._sums, extras=None if extras == Extras() else extras)

    def ending(self) -> Ending:
        """Return what would end a recording of this play at the frame that has just run."""
        return Ending(self._hasher.checksum.table(), self.game.state_hash())

    def go_live(self, writer: RecordingWriter, *, rounds: bool = False) -> Recorder:
        """Let the world outside in again, and record on: `writer` gets the earlier frames and all new ones.

        Background work that was under way at this frame starts now. Keys that were down stay down.
        """
        self.runtime.ui.thread = self._window
        for arrival in self._tap.early.values():
            self.runtime.inbox.continuations.put(arrival)
        past = dataclasses.replace(self.recording, frames=self.recording.frames[: self.frame + 1])
        recorder = Recorder(self.game, writer, rounds=rounds, after=(past, self._hasher))
        self.runtime.jobs.release()
        self._has_stopped = True
        return recorder

    def _restore(self, restored: list[Restored]) -> None:
        for each in restored:
            try:
                self.game.restore(GameState.from_data(json.loads(each.text)), music=each.has_music)
            except (ValueError, RecursionError) as error:
                self._tap.trouble = self._tap.trouble or printable(f"a recorded restore fails: {error}")

    def _check(self) -> None:
        hasher, recorded = self._hasher, self.recording.frames[self.frame]
        sums = self._sums = hasher.look()
        if self.divergence is None and sums != recorded.sums:
            self._diagnosis = Diagnosis(hasher, recorded.sums, self._earlier_labels())
            self._conclude(self._diagnosis.conclude())
        elif self.divergence is None and self._trouble():
            self.divergence = Divergence(self.frame, cause=self._trouble())
        ending = self.recording.ending if self.frame == self.recording.length else None
        table = (recorded.extras.table if recorded.extras else None) or (ending.table if ending else None)
        if self._diagnosis is not None and table is not None:
            self._conclude(self._diagnosis.conclude((table, hasher.checksum.table()), self.frame))
            self._diagnosis = None
        if ending and self.divergence is None and ending.state_hash not in ("", self.game.state_hash()):
            cause = "the final state differs, in something that is not compared in each frame"
            self.divergence = Divergence(self.frame, cause=cause)

    def _trouble(self) -> str:
        return self._tap.trouble or self._tap.outcomes.trouble

    def _earlier_labels(self) -> dict[int, str]:
        """Return what entities were called when they were made, for those that the replay has destroyed."""
        tables = [frame.extras.table for frame in self.recording.frames[: self.frame] if frame.extras]
        return {life.owner: life.label for table in tables if table for life in table.lives if life.label}

    def _conclude(self, divergence: Divergence) -> None:
        cause = self._trouble() if self.divergence is None else self.divergence.cause
        self.divergence = dataclasses.replace(divergence, cause=cause)
