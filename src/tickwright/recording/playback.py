"""Playing a recording as a video is played: pause, speed, single steps and seeking."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from time import perf_counter
from typing import NamedTuple

from tickwright.crossing.ui import UiThread
from tickwright.recording.divergence import Divergence
from tickwright.recording.model import Recording
from tickwright.recording.replay import Replay, open_recorded

SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_PLAY_SLICE, _SEEK_SLICE = 0.012, 0.05


class PlaybackState(NamedTuple):
    """What the controls show. While seeking, `target` is the frame that is sought."""

    frame: int
    length: int
    seconds: float
    duration: float
    is_playing: bool
    speed: float
    target: int | None
    diverged_at: int | None
    divergence: str
    error_frames: tuple[int, ...]


class Playback:
    """Owns the replayed game. To go back it starts a new one from fresh modules, and runs that forward."""

    def __init__(
        self,
        folder: str | os.PathLike[str],
        recording: Recording,
        *,
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        self.recording = recording
        self.window: UiThread | None = None
        """Gets what the game sends to its UI."""
        self.is_playing = True
        self.speed = 1.0
        self.target: int | None = None
        self.divergence: Divergence | None = None
        """The earliest that any run through the recording has met."""
        self.has_failed = False
        """Whether game code has failed in any run."""
        self._folder = folder
        self._clock = clock
        self._replay: Replay | None = None
        self._position = 0.0
        self._diverged: Replay | None = None
        errors = [n for n, frame in enumerate(recording.frames) if frame.extras and frame.extras.errors]
        self._error_frames = tuple(errors[:: len(errors) // 100 + 1])

    @property
    def replay(self) -> Replay:
        assert self._replay is not None
        return self._replay

    @property
    def state(self) -> PlaybackState:
        frame, times, divergence = self.replay.frame, self.recording.times, self.divergence
        return PlaybackState(
            frame,
            self.recording.length,
            times[frame],
            times[-1],
            self.is_playing,
            self.speed,
            self.target,
            None if divergence is None else divergence.frame,
            "" if divergence is None else divergence.headline,
            self._error_frames,
        )

    def start(self) -> None:
        """Go to frame 0 of a new game."""
        self.close()
        game = open_recorded(self._folder, self.recording)
        earlier, self._replay = self._replay, Replay(game, self.recording, window=self.window)
        if earlier is not None and (folder := self._replay.runtime.folder):
            folder.modules.forget()
        self._position = 0.0
        self._replay.start()
        self._note_problems()

    def close(self) -> None:
        if self._replay is not None:
            self._replay.game.close()
            self._note_problems()

    def play(self, is_playing: bool) -> None:
        """Play or pause. At the end, playing starts again."""
        if is_playing and self.replay.is_over and self.target is None:
            self.seek(0)
        self.is_playing = is_playing

    def set_speed(self, speed: float) -> None:
        if math.isfinite(speed):
            self.speed = min(max(speed, SPEEDS[0]), SPEEDS[-1])

    def seek(self, frame: int) -> None:
        """Begin to go to a frame. The first that has a picture is 1."""
        self.target = min(max(frame, 1), self.recording.length)

    def step(self, frames: int) -> None:
        """Pause, and go some frames forward or back."""
        self.is_playing = False
        self.seek(self._destination + frames)

    def skip(self, seconds: float) -> None:
        self.seek(self.recording.frame_at(self.recording.times[self._destination] + seconds))

    def advance(self, seconds: float) -> None:
        """Do what is due after this much real time, but for no longer than about a frame."""
        if self.target is not None:
            if self.target < self.replay.frame:
                self.start()
            if self._run(self.target, _SEEK_SLICE):
                self.target = None
            self._position = self.recording.times[self.replay.frame]
        elif self.is_playing:
            self._position += min(seconds, 0.25) * self.speed
            # Half a refresh ahead, so that a play at the display's own rate gets one frame in each.
            due = self.recording.frame_at(self._position + seconds * self.speed / 2)
            if not self._run(due, _PLAY_SLICE):
                self._position = self.recording.times[self.replay.frame]
        if self.replay.is_over and self.target is None:
            self.is_playing = False

    @property
    def _destination(self) -> int:
        return self.replay.frame if self.target is None else self.target

    def _run(self, frame: int, patience: float) -> bool:
        """Run towards a frame, and tell whether there is no further to go."""
        replay, give_up = self.replay, self._clock() + patience
        shown = 0 if self.target is None else replay.last_picture(frame)
        while replay.frame < frame and not replay.is_over:
            replay.step(is_seen=replay.frame + 1 >= shown)
            if self._clock() > give_up:
                break
        self._note_problems()
        return replay.frame >= frame or replay.is_over

    def _note_problems(self) -> None:
        replay = self.replay
        self.has_failed |= replay.runtime.faults.count > 0
        found, known = replay.divergence, self.divergence
        if found is not None and (known is None or replay is self._diverged or found.frame < known.frame):
            self.divergence, self._diverged = found, replay
