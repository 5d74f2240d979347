"""When to try the other renderer, and whether it has won. Times are handed in."""

from collections import deque
from statistics import median

_SLOW = 0.014  # seconds; a renderer that draws faster than this keeps up with a display, and is left alone
_WATCHED = 10  # pictures
_TRIAL = 1.5  # about the seconds of work in a trial, so none begins until slow drawing has lost as many
_HEATS = 4
_WIN = 0.75  # The rival must take at most this share of the time, so that noise decides nothing.
_FIRST_WAIT, _LONGEST_WAIT = 15.0, 600.0


class Race:
    """Asks for a trial while drawing is slow. The wait doubles after each, so the choice settles."""

    def __init__(self) -> None:
        self._times: deque[float] = deque(maxlen=_WATCHED)
        self._shares: list[float] = []
        self._lost = 0.0
        self._wait = _FIRST_WAIT
        self._not_before = float("-inf")

    def note(self, seconds: float, now: float) -> bool:
        """Note how long a picture took, and tell whether the rival should draw it too."""
        self._times.append(seconds)
        if len(self._times) >= _WATCHED / 2:
            excess = median(self._times) - _SLOW
            self._lost = self._lost + excess if excess > 0 else 0.0
        return bool(self._shares) or (self._lost > _TRIAL and now >= self._not_before)

    def note_rival(self, seconds: float, now: float) -> bool:
        """Note how long the rival took over the same picture, and tell whether it takes over."""
        self._shares.append(seconds / max(self._times[-1], 1e-9))
        is_hopeless = min(self._shares) > (2 if len(self._shares) == 1 else 1)
        if len(self._shares) < _HEATS and not is_hopeless:
            return False
        has_won = median(self._shares) <= _WIN
        self.put_off(now)
        self._wait = min(self._wait * 2, _LONGEST_WAIT)
        return has_won

    def put_off(self, now: float) -> None:
        """Drop any trial, and begin none for a while."""
        self._times.clear()
        self._shares.clear()
        self._lost = 0.0
        self._not_before = now + self._wait
