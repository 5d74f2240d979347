"""The display's refresh rate, which a browser does not tell."""

from collections import deque

from tickwright.pacing.refreshes import DEFAULT_RATE

_FEWEST_GAPS = 8
_TOLERANCE = 0.01


class RefreshRate:
    """Estimates it from the times of animation frames. Their short gaps count, as the long ones miss some."""

    def __init__(self) -> None:
        self.rate = DEFAULT_RATE
        self._gaps: deque[float] = deque(maxlen=120)
        self._last: float | None = None
        self._count = 0

    def note(self, now: float) -> float:
        """Take the time of an animation frame, and return the rate."""
        if self._last is not None and now > self._last:
            self._gaps.append(now - self._last)
            self._count += 1
            if self._count % _FEWEST_GAPS == 0:
                short = sorted(self._gaps)[len(self._gaps) // 8]
                single = [gap for gap in self._gaps if 0.7 * short < gap < 1.4 * short]
                measured = len(single) / sum(single)
                if abs(measured - self.rate) > _TOLERANCE * self.rate:
                    self.rate = float(round(measured))
        self._last = now
        return self.rate
