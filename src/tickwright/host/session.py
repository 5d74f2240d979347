"""One run of a game on a thread of its own."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Callable
from time import perf_counter

from tickwright.core.faults import call_site, logger
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.host.collector import Collector
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.tuning import raise_thread_priority, short_switch_interval
from tickwright.host.watchdog import Watchdog
from tickwright.host.window_link import WindowLink
from tickwright.link.channel import Channel, LocalChannel
from tickwright.link.port import Port
from tickwright.pacing.pacer import Pacer, Unpaced
from tickwright.pacing.wall_clock import WallClock
from tickwright.recording.model import UiKind

STOP_PATIENCE = 2.0
"""How long a frame may go on after `stop` before `KeyboardInterrupt` is thrown into it."""
INTERRUPT_PATIENCE = 1.0
CLOSE_PATIENCE = 10.0
WINDOW_PATIENCE = 20.0

_LOOK_PERIOD = 0.1


class Session:
    """Takes a game over, runs it on the game thread, and closes it there.

    With a channel the game is paced for the window at the other end; without one it runs headless.
    Set up the hooks, `loop` and `link` before `start`.
    """

    def __init__(self, game: Game, channel: Channel | None = None, *, max_frames: int | None = None) -> None:
        schedule = Unpaced(game.settings) if channel is None else Pacer(game.settings, game.pacing)
        self.game = game
        self.runtime = runtime_of(game)
        self.loop = FrameRunner(game, schedule, WallClock(), max_frames=max_frames)
        self.link = None if channel is None else WindowLink(self.loop, channel)
        self.on_load: list[Callable[[], object]] = []
        """Called on the game thread before the first frame, while the window is still opening."""
        self.on_finish: list[Callable[[], object]] = []
        """Called on the game thread after the last frame, before the game is closed."""
        self.on_stuck: Callable[[], object] = lambda: None
        """Called on another thread when the game was told to stop and cannot be made to."""
        self.error: BaseException | None = None
        """What ended the run, if it did not end in order."""
        self.has_loaded = False
        """Whether all of `on_load` has run."""
        self._closing = False
        self._deadline: float | None = None
        self._done = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tickwright-game", daemon=True)
        self._guard = threading.Thread(target=self._watch, name="tickwright-watchdog", daemon=True)

    @classmethod
    def in_process(cls, game: Game, *, max_frames: int | None = None) -> tuple[Session, Port]:
        """Return a session, and the port for its window in this process."""
        game_end, window_end = LocalChannel.pair()
        folder = None if runtime_of(game).folder is None else game.folder
        return cls(game, game_end, max_frames=max_frames), Port(window_end, game.settings, folder)

    @property
    def ui_kind(self) -> UiKind:
        """Where `game.ui.post` runs its functions."""
        return "none" if self.link is None else "thread" if self.link.is_local else "process"

    def start(self) -> None:
        """Start the game thread. From now on the game belongs to it."""
        if self.link is not None:
            self.link.open(self.stop)
        self._thread.start()
        self._guard.start()

    def stop(self, patience: float = STOP_PATIENCE) -> None:
        """End the game after its present frame, or interrupt that frame after `patience` seconds."""
        if self._deadline is None:
            self._deadline = perf_counter() + patience
        self.loop.stop()

    def join(self, timeout: float | None = None) -> bool:
        """Wait until the game is closed and the session's threads have ended. Tell whether they have."""
        if not self._done.wait(timeout):
            return False
        self._thread.join()
        self._guard.join()
        return True

    def _run(self) -> None:
        try:
            self.runtime.access.take_over()
            with short_switch_interval():
                try:
                    self._attempt(self._play)
                finally:
                    self._closing = True
                    self._close()
        finally:
            self._done.set()

    def _play(self) -> None:
        for load in self.on_load:
            load()
        self.has_loaded = True
        if self.link is not None:
            self.link.send_state()
        self.loop.collector = Collector()
        self.loop.collector.start()
        if self.link is not None:
            raise_thread_priority()
            give_up = perf_counter() + WINDOW_PATIENCE
            while not (self.link.ready.wait(0.02) or self.loop.finished or perf_counter() > give_up):
                self.loop.run_calls()
        self.loop.run()

    def _close(self) -> None:
        steps: list[Callable[[], object]] = [*self.on_finish, self.game.close]
        if self.link is not None:
            steps.append(self.link.close)
        if self.loop.collector is not None:
            steps.append(self.loop.collector.stop)
        for step in steps:
            self._attempt(step)

    def _attempt(self, step: Callable[[], object]) -> None:
        try:
            step()
        except BaseException as error:
            self.error = self.error or error

    def _watch(self) -> None:
        assert self._thread.ident is not None
        watchdog = Watchdog()
        while not self._done.wait(_LOOK_PERIOD):
            frame = None if self.loop.frame_began is None else self.loop.frames
            watchdog.look(self._thread.ident, frame, _LOOK_PERIOD)
            if self._deadline is not None and perf_counter() > self._deadline:
                self._force_stop(self._thread.ident)
                return

    def _force_stop(self, thread_id: int) -> None:
        if not self._closing:
            self._warn_of_stuck("The game does not stop, so it is interrupted", thread_id)
            interrupt = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread_id), interrupt)
            self._done.wait(INTERRUPT_PATIENCE)
        if not self._done.wait(CLOSE_PATIENCE if self._closing else 0):
            self._warn_of_stuck("The game cannot be ended in order", thread_id)
            self.on_stuck()

    def _warn_of_stuck(self, text: str, thread_id: int) -> None:
        stack = sys._current_frames().get(thread_id)
        place = call_site(stack) if stack else ""
        logger.warning("%s%s.", text, f" at {place}" if place else "")
