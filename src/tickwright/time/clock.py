"""Turns the seconds of each frame into game time and fixed steps."""

import math
from fractions import Fraction
from typing import NamedTuple

from tickwright.core.sealed import put
from tickwright.time.game_time import GameTime
from tickwright.time.units import MICROSECOND, SECOND, to_units

LONGEST_FRAME = 0.25
MAX_TIME_SCALE = 1000
"""A frame's steps and timer calls grow with the time scale, so only a limit keeps a frame finite."""
USUAL_CAP = 5
"""The most steps in a frame at the usual rate and speed: a frame of up to 1/12 s loses no time."""
USUAL_RATE = 60


class Reading(NamedTuple):
    """A clock at one moment."""

    rate: float
    scaled: int
    unscaled: int
    owed: int
    """The scaled time for which no step has run yet."""
    frame_count: int
    step_count: int
    dropped_steps: int
    delta_time: float
    unscaled_delta_time: float
    interpolation: float
    wants_one_step: bool


class Clock:
    """Keeps a `GameTime` current. It reads no real clock.

    The accumulator counts in units of which a step is a whole number, whatever the rate.
    With `is_by_ticks` every frame is one step long, whatever it is told. Without `max_steps`, the cap on
    a frame's steps grows with the rate and the time scale.
    """

    def __init__(self, rate: float, max_steps: int | None, *, is_by_ticks: bool = False) -> None:
        exact = Fraction(rate).limit_denominator(10**6)
        self.time = GameTime()
        self.frames_run = 0
        """Counts frames as `time.frame_count` does, and goes on when a restore sets that back."""
        self.rate = rate
        self.step_length = 1 / rate
        self.scaled = 0
        """All scaled time, in the units of `time.units`."""
        self.unscaled = 0
        self.is_frame_code = False
        """Whether the game code that is running follows frames. Steps, building and starting do not."""
        self.is_in_step = False
        self.frame_delta = 0.0
        """The frame's scaled seconds, during its fixed steps too."""
        self.time_scale = 1.0
        self.is_paused = self.wants_one_step = False
        self.is_stopped = False
        """Whether this frame is part of a pause, and runs no step."""
        self._max_steps = max_steps
        self._is_by_ticks = is_by_ticks
        self._gain = exact.numerator
        self._step = SECOND * exact.denominator
        self._accumulator = 0
        self._dropped_steps = 0
        self._steps_left = 0

    def begin_frame(self, seconds: float, is_held: bool) -> int:
        """Advance by the game's time scale, unless it is paused or `is_held`. Return the steps due."""
        is_held = is_held or self.is_paused
        is_single, self.wants_one_step = is_held and self.wants_one_step, False
        self.is_stopped = is_held and not is_single
        return self.advance(seconds, 0.0 if is_held else self.time_scale, forced_step=is_single)

    def begin_still_frame(self) -> None:
        """Count a frame in which no time passes. Game code's `frame_count` leaves it out."""
        self.frames_run += 1
        self.frame_delta = 0.0
        put(self.time, "unscaled_delta_time", 0.0)
        self.end_steps()

    def advance(self, seconds: float, scale: float, *, forced_step: bool = False) -> int:
        """Begin a frame and return how many fixed steps are due.

        Steps beyond the cap are dropped, so that a slow frame cannot make the next one slower.
        With `forced_step` the frame is one step of scaled time, and the accumulator is left alone.
        """
        time = self.time
        unscaled = self.step_length if self._is_by_ticks else float(min(max(seconds, 0.0), LONGEST_FRAME))
        self.frame_delta = self.step_length if forced_step else unscaled * scale
        delta = to_units(self.frame_delta)
        self.scaled += delta
        self.unscaled += to_units(unscaled)
        self.frames_run += 1
        put(time, "frame_count", time.frame_count + 1)
        put(time, "unscaled_delta_time", unscaled)
        put(time, "unscaled_total_time", self.unscaled / SECOND)
        self.end_steps()
        self._steps_left = 0 if forced_step else self._fill(delta, scale)
        return 1 if forced_step else self._steps_left

    def begin_step(self) -> None:
        time, self.is_frame_code, self.is_in_step = self.time, False, True
        self._steps_left -= 1
        put(time, "step_count", time.step_count + 1)
        put(time, "delta_time", self.step_length)
        put(time, "total_time", time.step_count / self.rate)

    def end_steps(self) -> None:
        self.is_frame_code, self.is_in_step = True, False
        put(self.time, "delta_time", self.frame_delta)
        put(self.time, "total_time", self.scaled / SECOND)

    def reading(self) -> Reading:
        """Return what `set` needs. The steps that this frame has yet to run are left for the next."""
        time, owed = self.time, self._accumulator + max(self._steps_left, 0) * self._step
        counts = time.frame_count, time.step_count, self._dropped_steps
        last_frame = self.frame_delta, time.unscaled_delta_time, time.interpolation
        return Reading(self.rate, self.scaled, self.unscaled, owed, *counts, *last_frame, self.wants_one_step)

    def set(self, reading: Reading) -> None:
        """Go to another time, between frames. Steps that were counted at another rate are converted."""
        time, share = self.time, self.rate / reading.rate
        self.scaled, self.unscaled, self.frame_delta = reading.scaled, reading.unscaled, reading.delta_time
        self._accumulator, self._steps_left = reading.owed * (share == 1), 0
        self._dropped_steps, self.wants_one_step = (
            round(reading.dropped_steps * share),
            reading.wants_one_step,
        )
        put(time, "frame_count", reading.frame_count)
        put(time, "step_count", reading.step_count if share == 1 else round(reading.step_count * share))
        put(time, "dropped_time", self._dropped_steps / self.rate)
        put(time, "delta_time", reading.delta_time)
        put(time, "total_time", self.scaled / SECOND)
        put(time, "unscaled_delta_time", reading.unscaled_delta_time)
        put(time, "unscaled_total_time", self.unscaled / SECOND)
        put(time, "interpolation", reading.interpolation)

    def _fill(self, delta: int, scale: float) -> int:
        self._accumulator += delta * self._gain
        due = (self._accumulator + MICROSECOND * self._gain) // self._step
        self._accumulator -= due * self._step
        put(self.time, "interpolation", max(self._accumulator, 0) / self._step)
        if due <= 1:
            return due
        cap = self._max_steps or math.ceil(USUAL_CAP * max(self.rate * scale / USUAL_RATE, 1))
        if due > cap:
            self._dropped_steps += due - cap
            put(self.time, "dropped_time", self._dropped_steps / self.rate)
        return min(due, cap)
