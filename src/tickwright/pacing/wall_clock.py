"""Real time, and waking up on time without burning a core."""

import contextlib
import sys
import time
from queue import Empty, SimpleQueue

MIN_SPIN = 0.0002
MAX_SPIN = 0.001

# On Windows a wait that can be interrupted is good to a millisecond or two, and `sleep` is much better.
_COARSE = 0.002 if sys.platform == "win32" else 0.0


class WallClock:
    """Sleeps until shortly before an exact deadline and spins for the rest.

    The spin is as long as sleeps have lately overshot, and at most 6% of a 60 Hz frame.
    """

    def __init__(self) -> None:
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._spin = MAX_SPIN / 2

    def now(self) -> float:
        """Return seconds from an arbitrary start."""
        return time.perf_counter()

    def wake(self) -> None:
        """End the present or the next wait. Safe from any thread."""
        if self._wakeups.empty():
            self._wakeups.put(None)

    def wait(self, until: float, exact: bool) -> None:
        """Return at `until`, or sooner after `wake`."""
        alarm = until - self._spin if exact else until
        if (seconds := alarm - time.perf_counter()) > 0:
            with contextlib.suppress(Empty):
                self._wakeups.get(timeout=min(max(seconds - _COARSE, 0), 3600))
                return
            if _COARSE:
                time.sleep(max(alarm - time.perf_counter(), 0))
            overshoot = time.perf_counter() - alarm
            self._spin = min(max(self._spin * 0.995, overshoot * 1.5, MIN_SPIN), MAX_SPIN)
        while exact and 0 < until - time.perf_counter() <= MAX_SPIN:
            pass
