"""The methods with which games, scenes, scripts and systems start things that take time."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import TypeVar

from tickwright.routines.easing import linear
from tickwright.routines.owner import Owner
from tickwright.routines.routine import Routine, as_coroutine
from tickwright.routines.task import Task
from tickwright.routines.timeline import SCALED
from tickwright.routines.timer import Timer
from tickwright.routines.tween import Tween
from tickwright.routines.waits import checked_steps
from tickwright.time.units import checked_duration, to_units

_T = TypeVar("_T")
_SHORTEST_INTERVAL = 0.001


class Starter:
    """What is started here belongs to this object, and is cancelled when it ends."""

    __slots__ = ()

    def _task_owner(self) -> Owner:
        raise NotImplementedError

    def start_routine(self, routine: Awaitable[_T]) -> Task[_T]:
        """Run a coroutine now, up to its first `await`, and return its handle.

        An error in it goes to whoever awaits the handle, and is logged if nobody does.
        """
        coroutine = as_coroutine(routine)
        try:
            owner = self._task_owner().verified("Starting a routine")
        except BaseException:
            coroutine.close()
            raise
        started = Routine(coroutine, owner)
        started._run_due()
        return started

    def every(self, interval: float, action: Callable[[], object]) -> Task[None]:
        """Call `action()` once for each `interval` seconds of game time that pass, without drifting."""
        owner = self._task_owner().verified("Starting a timer")
        if not interval >= _SHORTEST_INTERVAL:
            raise ValueError(f"the interval must be at least a millisecond, not {interval!r}")
        scheduler = owner.scheduler
        now = scheduler.now(owner.timeline, SCALED, owner.entity)
        return Timer(owner, scheduler.timers, now, to_units(interval), action)

    def every_steps(self, steps: int, action: Callable[[], object]) -> Task[None]:
        """Call `action()` inside every `steps`th fixed step, at the start of the scene's logic."""
        owner = self._task_owner().verified("Starting a timer")
        timeline = owner.timeline
        return Timer(
            owner, timeline.step_queue, timeline.steps + timeline.step_bias, checked_steps(steps), action
        )

    def tween(
        self,
        target: object,
        attribute: str,
        *,
        to: object,
        duration: float,
        easing: Callable[[float], float] = linear,
        unscaled: bool = False,
    ) -> Task[None]:
        """Move a number, vector or colour from its present value to exactly `to`.

        With `unscaled` it goes on while the game is paused. It is cancelled when its target (an entity, a
        component, a camera) is destroyed or removed, and with the routine that made and awaits it.
        """
        owner = self._task_owner().verified("Starting a tween")
        return Tween(owner, target, attribute, to, checked_duration(duration, "A duration"), easing, unscaled)
