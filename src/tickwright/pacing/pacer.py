"""When frames run, and how long each of them is. Pure logic: every method is told the time."""

from __future__ import annotations

import math
from typing import NamedTuple

from tickwright.game.services import FramePacing
from tickwright.pacing.refreshes import Refreshes
from tickwright.settings import Settings

HEADLESS_FRAME = 1 / 60
SNAP_NOISE = 0.3
"""How far from a whole number of refreshes, in refreshes, a delta may be and still be snapped."""
CATCH_UP_FRAMES = 3
"""A limiter that is later than this many frames forgets them. Less is made up at twice the rate at most."""

_EPSILON = 1e-9


class DueFrame(NamedTuple):
    """A frame that is due: the arguments of `Game.tick`."""

    seconds: float
    render: bool = True


class Unpaced:
    """The schedule of headless runs: equal frames, as fast as they go."""

    def __init__(self, settings: Settings) -> None:
        ticks = settings.loop_mode == "ticks"
        self._frame = DueFrame(1 / settings.fixed_update_rate if ticks else HEADLESS_FRAME)

    def report_refresh(self, when: float, rate: float) -> None:
        pass

    def poll(self, now: float) -> DueFrame:
        return self._frame

    def deadline(self) -> tuple[float, bool]:
        return -math.inf, False


class Pacer:
    """The schedule of a game in a window: by refreshes, by a frame limit, or by logic ticks.

    Time begins at the first `poll`, so whatever came before, such as loading, is in no frame's delta.
    """

    def __init__(self, settings: Settings, pacing: FramePacing) -> None:
        self._settings = settings
        self._pacing = pacing
        self._ticks = settings.loop_mode == "ticks"
        self._refreshes = Refreshes()
        self._mode: tuple[bool, float] | None = None
        self._last_frame = -math.inf
        self._due = 0.0
        self._credit = 0.0
        self._carry = 0.0
        self._skipped = 0

    def report_refresh(self, when: float, rate: float) -> None:
        """Take note that the display, whose nominal rate is `rate`, refreshed at `when`."""
        self._refreshes.report(when, rate)

    def poll(self, now: float) -> DueFrame | None:
        """Return the frame to run now, if one is due."""
        mode = (self._pacing.vsync, self._pacing.max_frames_per_second)
        if self._mode is None:
            self._mode, self._last_frame = mode, now
            self._restart()
            return DueFrame(self._period() or self._refreshes.interval)
        if self._ticks:
            return self._poll_ticks(now)
        if mode != self._mode:
            self._mode = mode
            self._restart()
        return self._poll_refreshes(now) if mode[0] else self._poll_limit(now)

    def deadline(self) -> tuple[float, bool]:
        """Return when to poll again unless a report comes first, and whether to be exact about it."""
        if self._ticks:
            return self._due, True
        if self._mode is not None and self._mode[0]:
            return self._refreshes.deadline(), False
        return max(self._due, self._last_frame + self._period() / 2), True

    def _period(self) -> float:
        """Return the mean time between frames that is aimed at, or 0 for no limit."""
        if self._ticks:
            return 1 / self._settings.fixed_update_rate
        assert self._mode is not None
        vsync, limit = self._mode
        if vsync:
            return self._refreshes_per_frame(limit) * self._refreshes.interval
        return 1 / limit if limit else 0.0

    def _restart(self) -> None:
        self._due = self._last_frame + self._period()
        self._credit = 0.0
        self._refreshes.restart(self._last_frame)

    def _refreshes_per_frame(self, limit: float) -> float:
        if not limit:
            return 1.0
        ratio = 1 / (limit * self._refreshes.interval)
        # 30 on 59.94 Hz means every second refresh, not a short frame now and then.
        return max(round(ratio) if abs(ratio - round(ratio)) < 0.002 * ratio else ratio, 1.0)

    def _poll_refreshes(self, now: float) -> DueFrame | None:
        passed = self._refreshes.take(now)
        needed = self._refreshes_per_frame(self._pacing.max_frames_per_second)
        self._credit += passed
        if not passed or self._credit < needed - _EPSILON:
            return None
        self._credit = min(self._credit - needed, 1 - 2 * _EPSILON)
        seconds = self._elapsed(now)
        return DueFrame(self._smooth(seconds) if self._settings.smooth_delta_time else seconds)

    def _smooth(self, seconds: float) -> float:
        interval = self._refreshes.interval
        snapped = max(round(seconds / interval), 1) * interval
        if abs(seconds - snapped) > SNAP_NOISE * interval:
            return seconds
        # Noise cancels out in the carry. Only drift gets past half a refresh, and is paid as it comes.
        self._carry += seconds - snapped
        kept = min(max(self._carry, -interval / 2), interval / 2)
        paid, self._carry = self._carry - kept, kept
        return snapped + paid

    def _poll_limit(self, now: float) -> DueFrame | None:
        if now < self.deadline()[0] - _EPSILON:
            return None
        period = self._period()
        stalled = now - self._due > CATCH_UP_FRAMES * period
        self._due = (now if stalled else self._due) + period
        return DueFrame(self._elapsed(now))

    def _poll_ticks(self, now: float) -> DueFrame | None:
        if now < self._due - _EPSILON:
            return None
        step = self._period()
        self._due += step
        behind = now >= self._due
        if behind and self._skipped < self._settings.max_skipped_renders:
            self._skipped += 1
            return DueFrame(step, render=False)
        self._skipped = 0
        if behind:
            self._due = now + step
        return DueFrame(step)

    def _elapsed(self, now: float) -> float:
        seconds, self._last_frame = now - self._last_frame, now
        return seconds
