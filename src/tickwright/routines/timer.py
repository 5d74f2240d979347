"""An action that is called again and again."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tickwright.core.faults import name_of, site_for
from tickwright.routines.owner import Owner
from tickwright.routines.task import OwnedTask
from tickwright.routines.timeline import SCALED, DueQueue
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.units import SECOND

_LATEST = 251 * SECOND
"""No timer is further behind than the longest frame at the highest time scale."""


@kept_as("timer")
class Timer(OwnedTask[None]):
    """Each call is due one interval after the last was due, so lateness never becomes drift."""

    __slots__ = (
        "_action _counts_steps _due _first _interval _order _paced_by _queue _site _timeline steps".split()
    )

    declared_state = (
        Kept("action", "_action", Callable[..., object] | None, clock="frames"),
        Kept("first", "_first", int, clock="frames"),
        Kept("interval", "_interval", int, clock="frames"),
        Kept("due", "_due", int),
        Kept("order", "_order", Count),
        Kept("counts steps", "_counts_steps", bool),
        Kept("steps", holds=tuple[int, int] | None),
    )

    def __init__(
        self, owner: Owner, queue: DueQueue[Any], now: int, interval: int, action: Callable[[], object]
    ) -> None:
        if not callable(action):
            raise TypeError(f"give the function itself, without calling it, not {action!r}")
        if inspect.iscoroutinefunction(action):
            raise TypeError(f"{name_of(action)} is async; call start_routine from a plain function")
        super().__init__()
        self._action: Callable[[], object] | None = action
        self._site = site_for(action)
        self._timeline, self._paced_by = owner.timeline, owner.entity
        self._order = next(owner.scheduler.orders)
        self._queue = queue
        self._interval = interval
        self._due = self._first = now + interval
        self._counts_steps = queue is owner.timeline.step_queue
        is_rule = self._counts_steps and not owner.scheduler.clock.is_frame_code
        self.steps = (self._first, interval) if is_rule else None
        owner.hold(self)
        self._enqueue()

    def __str__(self) -> str:
        return f"a timer of {name_of(self._action)}"

    def _run_due(self) -> None:
        assert self._owner is not None and self._action is not None
        self._due += self._interval
        self._enqueue()
        self._owner.scheduler.faults.call(self._action, owner=self._owner, site=self._site)

    def _enqueue(self) -> None:
        self._queue.push(self._due, self)

    def _release(self) -> None:
        self._action = None

    @restores(Stage.RESUME)
    def _resume(self, _saved: Saved) -> None:
        self._site = getattr(self, "_site", "")
        if self.done():
            return
        owner = self._owner
        if not isinstance(owner, Owner) or self not in owner.held or self._action is None:
            raise ValueError("a timer lacks its owner or its action")
        timeline, scheduler = owner.timeline, owner.scheduler
        self._timeline, self._paced_by = timeline, owner.entity
        self._queue = timeline.step_queue if self._counts_steps else scheduler.timers
        now = timeline.steps if self._counts_steps else scheduler.now(timeline, SCALED, owner.entity)
        shortest, latest = (1, 1) if self._counts_steps else (SECOND // 1001, _LATEST)
        if self._interval < shortest or self._due < now - latest:
            raise ValueError("a timer would be called without end")
        scheduler.come_after(self._order)
        self._enqueue()
