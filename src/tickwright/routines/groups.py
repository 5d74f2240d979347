"""Waiting for several things at once."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable
from typing import Any

from tickwright.routines.routine import Routine, as_coroutine
from tickwright.routines.task import FINISHED, Deferred, Task


class _Group(Task[Any]):
    """Watches the members of one `all_of` or `first_of` for the routine that awaits it."""

    __slots__ = ("_is_race", "_left", "_members", "_started", "_waiter")

    def __init__(self, waiter: Routine[Any], is_race: bool, count: int) -> None:
        super().__init__()
        self._waiter = waiter
        self._is_race = is_race
        self._left = count
        self._members: list[Task[Any]] = []
        self._started: list[Task[Any]] = []

    def join(self, awaitable: Awaitable[Any]) -> None:
        """Watch one more member, starting it if it is not running yet."""
        if isinstance(awaitable, Task):
            self._members.append(awaitable)
            if self.done():
                self._drop(awaitable)
            else:
                awaitable._on_done(self._member_done)
        elif not self.done():
            routine = Routine(as_coroutine(awaitable), self._waiter._holder)
            self._members.append(routine)
            self._started.append(routine)
            routine._on_done(self._member_done)
            routine._run_due()
        elif inspect.iscoroutine(awaitable):
            awaitable.close()

    def _member_done(self, member: Task[Any]) -> None:
        self._left -= 1
        scheduler = self._waiter._holder.scheduler
        if self._is_race or member._status != FINISHED:
            scheduler.hand_lateness(member, self)
            self._settle(member._status, member._outcome)
        elif not self._left:
            late = [task for task in self._members if task in scheduler.lateness]
            if member in late:  # of those that ended in this frame, the least late ended last
                scheduler.hand_lateness(min(late, key=lambda task: scheduler.lateness[task].time), self)
            self._finish([task.result() for task in self._members])

    def _abandoned_by(self, routine: Routine[Any]) -> None:
        self._is_race = False
        self.cancel()

    def _release(self) -> None:
        for member in self._members:
            member._unwatch(self._member_done)
        for member in self._members:
            self._drop(member)

    def _drop(self, member: Task[Any]) -> None:
        if self._is_race or member in self._started:
            member.cancel()
        else:
            member._abandoned_by(self._waiter)


def _together(awaitables: tuple[Awaitable[Any], ...], is_race: bool) -> Awaitable[Any]:
    for awaitable in awaitables:
        if not inspect.isawaitable(awaitable):
            raise TypeError(f"{awaitable!r} cannot be awaited; give each one as an argument of its own")

    def start(routine: Routine[Any]) -> _Group:
        group = routine._awaited = _Group(routine, is_race, len(awaitables))
        for awaitable in awaitables:
            group.join(awaitable)
        if not awaitables:
            group._finish([])
        return group

    return Deferred(start)


def all_of(*awaitables: Awaitable[Any]) -> Awaitable[list[Any]]:
    """Run everything side by side, and give the results in the order of the arguments.

    The first error or cancellation ends the wait, and with it the coroutines that were given here.
    """
    return _together(awaitables, is_race=False)


def first_of(*awaitables: Awaitable[Any]) -> Awaitable[Any]:
    """Give the result, or raise the error, of whichever ends first, and cancel the others."""
    if not awaitables:
        raise ValueError("first_of needs at least one thing to wait for")
    return _together(awaitables, is_race=True)
