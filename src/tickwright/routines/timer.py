"""An action that is called again and again."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tickwright.core.faults import name_of, site_for
from tickwright.routines.owner import Owner
from tickwright.routines.task import OwnedTask
from tickwright.routines.timeline import DueQueue
from tickwright.state.declaration import State


class Timer(OwnedTask[None]):
    """Each call is due one interval after the last was due, so lateness never becomes drift."""

    __slots__ = "_action _due _first _interval _order _paced_by _queue _site _timeline steps".split()

    declared_state = (
        State("action", "_action", clock="frames"),
        State("first", "_first", clock="frames"),
        State("interval", "_interval", clock="frames"),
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
        is_rule = queue is owner.timeline.step_queue and not owner.scheduler.clock.is_frame_code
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
