"""Where the time of each frame goes."""

import gc
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter

from tickwright.core.sealed import Sealed

HISTORY_FRAMES = 240


@dataclass(slots=True)
class FrameProfile:
    """What one frame cost. Times are in real seconds, on the clock of `time.perf_counter`."""

    frame: int = 0
    start: float = 0.0
    duration: float = 0.0
    fixed_steps: int = 0
    dropped_time: float = 0.0
    script_time: float = 0.0
    collections: int = 0
    rendered: bool = True
    spans: list[tuple[str, float, float]] = field(default_factory=list)
    """Each marker's name, start and end, in the order in which they ended."""
    thread_spans: list[tuple[tuple[int, str], str, float, float]] = field(default_factory=list)
    """The same for other threads than the game's, each after its thread's id and name."""

    @property
    def markers(self) -> dict[str, float]:
        """The total time under each marker, on all threads."""
        totals: dict[str, float] = {}
        for name, start, end in (*self.spans, *(span[1:] for span in self.thread_spans)):
            totals[name] = totals.get(name, 0.0) + end - start
        return totals


def _this_thread() -> tuple[int, str]:
    """Return this thread's id and name. `current_thread` would register a native thread for good."""
    number = threading.get_ident()
    return number, next(
        (each.name for each in threading.enumerate() if each.ident == number), "Native thread"
    )


class FrameTimer:
    """The inside of `game.profiler`, through which the loop and the features time themselves."""

    def __init__(self) -> None:
        self.frames: deque[FrameProfile] = deque(maxlen=HISTORY_FRAMES)
        self.current = FrameProfile()
        self.listeners: list[Callable[[FrameProfile], None]] = []
        self._collecting_since = 0.0
        self._thread: int | None = None
        """The id of the thread that is running a frame."""

    def record(self, name: str, start: float) -> float:
        """End a marker that began at `start`, and return the time now."""
        end = perf_counter()
        if threading.get_ident() == self._thread:
            self.current.spans.append((name, start, end))
        elif self._thread is not None:
            self.current.thread_spans.append((_this_thread(), name, start, end))
        return end

    def begin_frame(self) -> FrameProfile:
        self.current, self._thread = FrameProfile(start=perf_counter()), threading.get_ident()
        gc.callbacks.append(self._on_collection)
        return self.current

    def end_frame(self) -> None:
        gc.callbacks.remove(self._on_collection)
        profile, self._thread = self.current, None
        profile.duration = perf_counter() - profile.start
        self.frames.append(profile)
        for listener in self.listeners:
            listener(profile)

    def _on_collection(self, phase: str, _info: dict[str, int]) -> None:
        if phase == "start":
            self._collecting_since = perf_counter()
        else:
            self.current.collections += 1
            self.record("GarbageCollection", max(self._collecting_since, self.current.start))


class Profiler(Sealed):
    """Times every frame, always. It is `game.profiler`.

    There is a marker for each step of the frame, `Scripts/{class}`, `Systems/{class}` and
    `GarbageCollection`. These are real times, so game logic that reads them cannot be replayed.
    """

    frames: deque[FrameProfile]
    """The last 240 frames, oldest first."""

    def __init__(self, timer: FrameTimer) -> None:
        self.frames = timer.frames
        self._timer = timer

    @contextmanager
    def measure(self, name: str) -> Iterator[None]:
        """Time a `with` block under a marker of your own."""
        start = perf_counter()
        try:
            yield
        finally:
            self._timer.record(name, start)
