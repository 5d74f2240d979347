"""The loop around `Game.tick`."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from time import perf_counter

from tickwright.core.profiler import FrameProfile
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.host.collector import Collector
from tickwright.pacing.pacer import DueFrame, Pacer, Unpaced
from tickwright.pacing.wall_clock import WallClock


class FrameRunner:
    """Runs a game's frames when its schedule says so, until it quits.

    A host that drives frames in its own way, to pause, step or seek, replaces `on_due`, and calls
    `tick` from there or from `call_soon` as often as it likes. Only `report_refresh`, `call_soon` and
    `stop` may be called from other threads.
    """

    def __init__(
        self, game: Game, schedule: Pacer | Unpaced, clock: WallClock, *, max_frames: int | None = None
    ) -> None:
        self.game = game
        self.schedule = schedule
        self.frames = 0
        self.on_due: Callable[[DueFrame], object] = lambda due: self.tick(*due)
        self.after_frame: list[Callable[[FrameProfile], None]] = []
        self.collector: Collector | None = None
        self.frame_began: float | None = None
        """When the frame that is running began, on the loop's clock. None between frames."""
        self.stopping = False
        self.runtime = runtime_of(game)
        self._clock = clock
        self._max_frames = max_frames
        self._reports: deque[tuple[float, float]] = deque(maxlen=32)
        self._calls: deque[tuple[Callable[..., object], tuple[object, ...]]] = deque()
        self._scenes: tuple[object, ...] = ()

    @property
    def finished(self) -> bool:
        """Whether no further frame is to run."""
        if self.stopping or self.game.is_quitting:
            return True
        return self._max_frames is not None and self.frames >= self._max_frames

    def run(self) -> None:
        """Run until `finished`, on the game thread."""
        clock = self._clock
        self._scenes = self.runtime.scenes.alive
        while not self.finished:
            if self._calls:
                self.run_calls()
                if self.finished:
                    break
            while self._reports:
                self.schedule.report_refresh(*self._reports.popleft())
            if (due := self.schedule.poll(clock.now())) is None:
                clock.wait(*self.schedule.deadline())
            else:
                self.on_due(due)

    def tick(self, seconds: float, render: bool = True) -> None:
        """Run one frame, and all that a host does after one."""
        self.frames += 1
        self.frame_began = self._clock.now()
        try:
            self.game.tick(seconds, render=render or self.frames == self._max_frames)
        finally:
            self.frame_began = None
        profile = self.game.profiler.frames[-1]
        if self.collector is not None:
            self._collect(self.collector, profile)
        for listener in self.after_frame:
            listener(profile)

    def run_calls(self) -> None:
        """Run what `call_soon` has been given so far."""
        for _ in range(len(self._calls)):
            function, args = self._calls.popleft()
            self.runtime.faults.call(function, *args)

    def call_soon(self, function: Callable[..., object], *args: object) -> None:
        """Call a host's function on the game thread between two frames. The game's inbox never sees it."""
        self._calls.append((function, args))
        self._clock.wake()

    def report_refresh(self, rate: float) -> None:
        """Say that the display has just refreshed."""
        self._reports.append((self._clock.now(), rate))
        self._clock.wake()

    def stop(self) -> None:
        """End the loop after the present frame."""
        self.stopping = True
        self._clock.wake()

    def _collect(self, collector: Collector, profile: FrameProfile) -> None:
        scenes = self.runtime.scenes.alive
        removed = 0 if scenes == self._scenes else sum(scene not in scenes for scene in self._scenes)
        self._scenes = scenes
        start = perf_counter()
        is_loading = self.runtime.scenes.is_changing or self.game.assets.progress < 1
        if collector.after_frame(removed, self.game.is_paused, is_loading):
            end = perf_counter()
            profile.spans.append(("GarbageCollection", start, end))
            profile.collections += 1
            profile.duration = end - profile.start
