"""When each frame of a recording ends."""

from __future__ import annotations

from bisect import bisect_right
from itertools import accumulate

from tickwright.recording.model import Recording
from tickwright.time.clock import LONGEST_FRAME

_SLACK = 1e-6


class FrameTimes:
    """Seconds from the start of the play. A stall counts as no more than the game let it."""

    def __init__(self, recording: Recording) -> None:
        self._ends = list(accumulate(min(max(f.seconds, 0.0), LONGEST_FRAME) for f in recording.frames))
        self.seconds = self._ends[-1]

    def seconds_at(self, frame: int) -> float:
        return self._ends[frame]

    def frame_at(self, seconds: float) -> int:
        """Return the last frame that has ended by then."""
        return max(bisect_right(self._ends, seconds + _SLACK) - 1, 0)
