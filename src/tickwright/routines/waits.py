"""What a routine can wait for."""

from __future__ import annotations

import operator
from collections.abc import Awaitable, Callable, Generator
from typing import Any, cast

from tickwright.routines.routine import NEXT_FRAME, POLL, Routine
from tickwright.routines.task import Request
from tickwright.routines.timeline import SCALED, STEPS, UNSCALED
from tickwright.time.units import checked_duration


class _NextFrame:
    __slots__ = ()
    __await__ = staticmethod((NEXT_FRAME,).__iter__)  # no Python frame to make or to resume


_NEXT_FRAME = cast(Awaitable[None], _NextFrame())


class _Wait(Request):
    __slots__ = ("_clock", "_length")

    def __init__(self, clock: int, length: int) -> None:
        self._clock = clock
        self._length = length

    def __await__(self) -> Generator[Any, None, None]:
        yield self

    def _begin(self, routine: Routine[Any]) -> None:
        timeline, scheduler = routine._timeline, routine._holder.scheduler
        if self._clock == STEPS:
            timeline.step_queue.push(timeline.steps + timeline.step_bias + self._length, routine)
        else:
            began = scheduler.start_time(timeline, self._clock, routine._paced_by, routine)
            scheduler.sleepers[self._clock].push(began + self._length, routine)


class _WaitUntil:
    __slots__ = ("_predicate",)

    def __init__(self, predicate: Callable[[], object]) -> None:
        self._predicate = predicate

    def __await__(self) -> Generator[Any, None, None]:
        yield NEXT_FRAME
        while not self._predicate():
            yield POLL


def next_frame() -> Awaitable[None]:
    """Resume in the next frame's Scheduling step, paused or not."""
    return _NEXT_FRAME


def wait(seconds: float) -> Awaitable[None]:
    """Resume after this much game time, in the Scheduling step of a later frame."""
    return _wait(SCALED, seconds)


def wait_realtime(seconds: float) -> Awaitable[None]:
    """Resume after this much unscaled time, which goes on while the game is paused."""
    return _wait(UNSCALED, seconds)


def _wait(clock: int, seconds: float) -> Awaitable[None]:
    length = checked_duration(seconds, "A wait")
    return _Wait(clock, length) if length else _NEXT_FRAME


def wait_until(predicate: Callable[[], object]) -> Awaitable[None]:
    """Resume in the first later frame in whose Scheduling step `predicate()` is true."""
    if not callable(predicate):
        raise TypeError(f"wait_until takes a function, as in wait_until(lambda: done), not {predicate!r}")
    return _WaitUntil(predicate)


def wait_steps(steps: int) -> Awaitable[None]:
    """Resume inside the fixed step that comes `steps` later, at the start of the scene's logic."""
    return _Wait(STEPS, checked_steps(steps))


def checked_steps(steps: int) -> int:
    if operator.index(steps) < 1:
        raise ValueError(f"the number of steps must be at least 1, not {steps}")
    return int(steps)
