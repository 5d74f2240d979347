"""Counts the display's refreshes: by the window's reports while they are steady, or else by the clock."""

import math

DEFAULT_RATE = 60.0
PATIENCE = 1.5
"""How many intervals a report may take before our own clock stands in."""

_SAME_REFRESH = 0.4
_RATE_TOLERANCE = 0.01
_EPSILON = 1e-9


class Refreshes:
    """Counts the display's refreshes. It reads no clock: every method is told the time.

    Reports are followed one for one unless they pause, or come faster than the display can refresh, as
    they do where presenting does not block. Then refreshes are counted at the display's nominal rate.
    """

    def __init__(self) -> None:
        self.interval = 1 / DEFAULT_RATE
        self._last_report = -math.inf
        self._lead = 0.0
        self._reported: float | None = None
        self._last_refresh = -math.inf
        self._fallback = math.inf

    def restart(self, when: float) -> None:
        """Count from a refresh at `when`."""
        self._last_refresh = when
        self._reported = None
        self._fallback = when + self.interval * (PATIENCE if self._trusted else 1)

    def report(self, when: float, rate: float) -> None:
        """Take a report from the window. A rate that no display has leaves the last good one in force."""
        if 10 <= rate <= 1000:
            self.interval = 1 / rate
        interval = self.interval
        # How far the reports have run ahead of the display. One long gap does not clear a bad record.
        gap, self._last_report = when - self._last_report, when
        early = interval * (1 - _RATE_TOLERANCE) - gap
        self._lead = min(max(self._lead + max(early, -interval / 2), 0.0), 3 * interval)
        if gap > PATIENCE * interval:
            return  # Reports are back when two come in good time. Until then our own clock is steadier.
        if not self._trusted:
            self._fallback = min(self._fallback, self._last_refresh + interval)
        elif when - self._last_refresh >= _SAME_REFRESH * interval:
            self._reported = when
        else:
            # Our own clock has just stood in for this one. The next is probably on time again.
            self._fallback = when + 1.25 * interval

    def deadline(self) -> float:
        """Return when the next refresh is counted if no report comes."""
        return self._fallback if self._reported is None else self._reported

    def take(self, now: float) -> int:
        """Return how many refreshes have passed since the last call that found any."""
        if self._reported is not None:
            refresh, self._reported = self._reported, None
            self._fallback = refresh + PATIENCE * self.interval
        elif now >= self._fallback - _EPSILON:
            refresh = self._fallback
            self._fallback += self.interval
        else:
            return 0
        if now >= self._fallback:
            # The game was away for long: refreshes that it missed are over, not owed.
            refresh = self._fallback + (now - self._fallback) // self.interval * self.interval
            self._fallback = refresh + self.interval
        passed = max(int((refresh - self._last_refresh) / self.interval + 0.4), 1)
        self._last_refresh = refresh
        return passed

    @property
    def _trusted(self) -> bool:
        return self._lead < 1.2 * self.interval
