"""Says where a frame is stuck."""

from __future__ import annotations

import sys
import traceback

from tickwright.core.faults import call_site, logger

STUCK_SECONDS = 1.0
MAX_PLACES = 100


class Watchdog:
    """Logs the file and line of game code at which a frame has been for over a second.

    Another thread calls `look` several times a second. Each frame and each place is reported once.
    """

    def __init__(self) -> None:
        self._reported_frame = 0
        self._places: set[str] = set()
        self._frame = 0
        self._seconds = 0.0

    def look(self, thread_id: int, frame: int | None, elapsed: float) -> None:
        """Check on the game thread, now in frame number `frame` or in none, `elapsed` after last time."""
        if frame != self._frame or frame is None:
            self._frame, self._seconds = frame or 0, 0.0
            return
        self._seconds += elapsed
        if self._seconds < STUCK_SECONDS or frame == self._reported_frame:
            return
        self._reported_frame = frame
        stack = sys._current_frames().get(thread_id)
        if stack is None or any(_is_debugger(each.f_globals) for each, _ in traceback.walk_stack(stack)):
            return
        place = call_site(stack) or f"{stack.f_code.co_filename}:{stack.f_lineno}"
        if place not in self._places and len(self._places) < MAX_PLACES:
            self._places.add(place)
            logger.warning(
                "Frame %d has been stuck for over a second, at %s. "
                "Slow work belongs in tw.in_thread or tw.in_process, and waiting in a routine.",
                frame,
                place,
            )


def _is_debugger(module_globals: dict[str, object]) -> bool:
    return str(module_globals.get("__name__")).startswith(("bdb", "pydevd", "_pydevd"))
