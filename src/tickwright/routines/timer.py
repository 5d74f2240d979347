"""An action that is called again and again."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tickwright.core.faults import name_of, site_for
from tickwright.routines.owner import Owner
from tickwright.routines.scope import DueQueue
from tickwright.routines.task import Task


class Timer(Task[None]):
    """Each call is due one interval after the last was due, so lateness never becomes drift."""

    __slots__ = ("_action", "_due", "_interval", "_order", "_queue", "_scope", "_site")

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
        self._scope = owner.scope
        self._order = next(owner.scheduler.orders)
        self._queue = queue
        self._interval = interval
        self._due = now + interval
        owner.hold(self)
        self._enqueue()

    def _run_due(self) -> None:
        assert self._owner is not None and self._action is not None
        self._due += self._interval
        self._enqueue()
        self._owner.scheduler.faults.call(self._action, owner=self._owner, site=self._site)

    def _enqueue(self) -> None:
        self._queue.push(self._due, self)

    def _release(self) -> None:
        self._action = None
