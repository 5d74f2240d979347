"""When the next refresh may begin."""

DEFAULT_RATE = 60.0


def usable_rate(reported: float) -> float:
    """Return a screen's refresh rate, or 60 where it reports one that no display has."""
    return reported if 20 <= reported <= 1000 else DEFAULT_RATE


class RefreshSchedule:
    """Holds refreshes to the display's rate where presenting does not block, and yields where it does.

    Deadlines are a whole interval apart, so a late timer does not lower the rate. Times are handed in.
    """

    def __init__(self, rate: float = DEFAULT_RATE) -> None:
        self.rate = rate
        self._due = float("-inf")
        self._swapped = float("-inf")
        self._waited = False

    def after_swap(self, now: float) -> float:
        """Return how long to wait after a buffer swap: not at all while swaps themselves keep the rate."""
        interval = 1 / self.rate
        blocked = not self._waited and now - self._swapped >= 0.98 * interval
        self._swapped = now
        if blocked:
            # Half an interval of slack: jitter in a blocking swap must not start the timer.
            self._due = now - interval / 2
        else:
            self._due = max(self._due + interval, now - interval / 2)
        self._waited = self._due > now
        return max(self._due - now, 0.0)

    def after_refresh(self, now: float) -> float:
        """Return how long it is until the next deadline. Refreshes missed in a stall are not made up."""
        interval = 1 / self.rate
        self._due += interval
        if self._due < now - interval / 2:
            self._due = now + interval
        return max(self._due - now, 0.0)
