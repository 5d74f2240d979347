"""A coroutine that the game runs."""

from __future__ import annotations

import inspect
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from tickwright.core.errors import Cancelled
from tickwright.core.faults import is_handed_on, name_of
from tickwright.routines.owner import Owner
from tickwright.routines.task import OwnedTask, Request, Task
from tickwright.state.declaration import State

if TYPE_CHECKING:
    from tickwright.routines.scheduler import Scheduler

_T = TypeVar("_T")

NEXT_FRAME = object()
"""Yielded to resume in the next Scheduling step."""
POLL = object()
"""Yielded to resume in the next Scheduling step, keeping the place in the order."""
OVER = object()
"""Stands for a request when a routine that has ended is resumed once more."""

_USE_IN_ASYNCIO = (
    "a routine cannot await asyncio objects, as it does not run in an event loop: "
    "use tw.wait(seconds) to wait, or await tw.in_asyncio(coroutine)"
)


def _lacks_event_loop(error: Exception) -> bool:
    """Tell whether asyncio, called by the routine itself, failed for want of a running loop."""
    frames = [frame for frame, _line in traceback.walk_tb(error.__traceback__)]
    if not isinstance(error, RuntimeError | AttributeError) or any(map(is_handed_on, frames)):
        return False
    if isinstance(error, RuntimeError):
        return "event loop" in str(error) and "no " in str(error)
    return "NoneType" in str(error) and str(frames[-1].f_globals.get("__name__")).startswith("asyncio.")


def _over(_value: None) -> object:
    return OVER


async def _awaiting(awaitable: Awaitable[_T]) -> _T:
    return await awaitable


def as_coroutine(awaitable: Awaitable[_T]) -> Coroutine[Any, Any, _T]:
    if inspect.iscoroutine(awaitable):
        return awaitable
    if inspect.isawaitable(awaitable):
        return _awaiting(awaitable)
    if inspect.iscoroutinefunction(awaitable):
        raise TypeError(f"call the function to get a routine: {name_of(awaitable)}(), with the parentheses")
    raise TypeError(f"a routine is what an 'async def' function returns, not {awaitable!r}")


class Routine(OwnedTask[_T]):
    """Runs a coroutine from one `await` to the next, on the game thread."""

    __slots__ = (
        "_awaited",
        "_coroutine",
        "_holder",
        "_is_cancelling",
        "_order",
        "_paced_by",
        "_send",
        "_timeline",
    )

    declared_state = (State("function", "_coroutine", clock="frames"),)

    def __init__(self, coroutine: Coroutine[Any, Any, _T], owner: Owner) -> None:
        super().__init__()
        self._coroutine: Any = coroutine
        self._send: Callable[[None], object] = coroutine.send
        self._holder = owner
        self._timeline, self._paced_by = owner.timeline, owner.entity
        self._order = 0
        self._awaited: Task[Any] | None = None
        self._is_cancelling = False
        owner.hold(self)
        owner.scheduler.hand_lateness(owner.scheduler.current, self)

    def __str__(self) -> str:
        return f"the routine {name_of(self._coroutine)}"

    def cancel(self) -> None:
        """Throw `Cancelled` into it now, or at its next `await` if it is the one that asks."""
        if self.done() or self._is_cancelling:
            return
        self._holder.scheduler.access.verify("Cancelling a routine")
        self._is_cancelling = True
        if not self._coroutine.cr_running:
            self._throw_cancelled()

    def _run_due(self) -> None:
        resume(self._holder.scheduler, (self,))

    def _wait_for(self, request: object) -> None:
        scheduler = self._holder.scheduler
        if request is OVER:
            return
        if self._is_cancelling:
            if isinstance(request, Task):
                self._awaited = request
            self._throw_cancelled()
        elif request is POLL:
            scheduler.polling.append(self)
        else:
            self._order = next(scheduler.orders)
            self._begin_request(getattr(request, "_tickwright_future", request))

    def _begin_request(self, request: object) -> None:
        try:
            if isinstance(request, Request):
                request._begin(self)
            elif isinstance(request, Future):
                scheduler = self._holder.scheduler
                request.add_done_callback(lambda _future: scheduler.post(scheduler.wake, (self,)))
            else:
                raise TypeError(_USE_IN_ASYNCIO)
        except Exception as error:
            self._send = partial(self._throw, error)
            self._run_due()

    def _throw(self, error: Exception, _value: None) -> object:
        self._send = self._coroutine.send
        return self._coroutine.throw(error)

    def _await_task(self, task: Task[Any]) -> None:
        if task is self:
            raise RuntimeError("a routine cannot await itself")
        self._awaited = task
        task._on_done(self._task_done)

    def _task_done(self, task: Task[Any]) -> None:
        if task._untold_error() is None:
            self._awaited = None
        self._holder.scheduler.hand_lateness(task, self)
        self._holder.scheduler.wake(self)

    def _throw_cancelled(self) -> None:
        awaited, self._awaited = self._awaited, None
        if awaited is not None:
            awaited._unwatch(self._task_done)
            if isinstance(missed := awaited._untold_error(), Exception):  # it failed just before this cancel
                self._report(missed)
            awaited._abandoned_by(self)
        try:
            self._coroutine.throw(Cancelled())
            self._coroutine.close()  # it awaited again: a cancelled routine does not get to go on
        except (Cancelled, StopIteration):
            pass
        except Exception as error:
            self._report(error)
        finally:
            super().cancel()

    def _ended(self, error: BaseException) -> None:
        if isinstance(error, StopIteration):
            self._finish(error.value)
        elif isinstance(error, Exception):
            if _lacks_event_loop(error):
                error = RuntimeError(_USE_IN_ASYNCIO).with_traceback(error.__traceback__)
            if not self._fail(error):
                self._report(error)
        else:
            super().cancel()
            if not isinstance(error, Cancelled):
                raise error

    def _report(self, error: Exception) -> None:
        self._holder.scheduler.faults.report(error, f"Routine {name_of(self._coroutine)} of {self._holder}")

    def _release(self) -> None:
        self._send = _over
        self._awaited = None


def resume(scheduler: Scheduler, routines: Iterable[Routine[Any]], frozen: Sequence[object] = ()) -> None:
    """Run each routine up to its next `await`. While any scene is `frozen`, those of such scenes wait."""
    outer, again, orders = scheduler.current, scheduler.next_frame, scheduler.orders
    try:
        for routine in routines:
            if frozen and routine._timeline.is_frozen:
                scheduler.polling.append(routine)
                continue
            scheduler.current = routine
            try:
                request = routine._send(None)
            except BaseException as error:
                routine._ended(error)
                continue
            if request is NEXT_FRAME and not routine._is_cancelling:
                routine._order = next(orders)
                again.append(routine)
            else:
                routine._wait_for(request)
    finally:
        scheduler.current = outer
