"""The handle of anything that finishes later."""

from __future__ import annotations

from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, TypeVar, cast

from tickwright.core.errors import Cancelled
from tickwright.state.declaration import DeclaredState, Revised
from tickwright.state.kept import Kept, Saved, Stage, restores

if TYPE_CHECKING:
    from tickwright.routines.owner import Owner
    from tickwright.routines.routine import Routine

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)
_PENDING, FINISHED, _FAILED, _CANCELLED = range(4)


class Request:
    """What an `await` hands to the routine that runs it."""

    __slots__ = ()

    def _begin(self, routine: Routine[Any]) -> None:
        """Arrange for the routine to be resumed."""
        raise NotImplementedError


class Task(Request, Generic[_T_co]):
    """A routine, timer, tween or load that is under way. Await it in a routine, or ask it.

    Awaiting gives its result, or raises its error, or `Cancelled`. One that ends late in a frame, in a
    fixed step or an update, resumes those who await it in the next Scheduling step.
    """

    __slots__ = ("__weakref__", "_is_error_told", "_outcome", "_owner", "_status", "_watchers")

    def __init__(self) -> None:
        self._status = _PENDING
        self._outcome: Any = None
        self._is_error_told = False
        self._owner: Owner | None = None
        self._watchers: list[Callable[[Task[Any]], object]] | None = None

    def __await__(self) -> Generator[Any, None, _T_co]:
        if self._status == _PENDING:
            yield self
        return self.result()

    def done(self) -> bool:
        """Tell whether it has finished, failed or been cancelled."""
        return self._status != _PENDING

    def cancelled(self) -> bool:
        """Tell whether it was cancelled."""
        return self._status == _CANCELLED

    def result(self) -> _T_co:
        """Return its result, or raise what ended it. It never waits, so asking too early raises."""
        if self._status == FINISHED:
            return cast(_T_co, self._outcome)
        if self._status == _FAILED:
            self._is_error_told = True
            raise self._outcome
        if self._status == _CANCELLED:
            raise Cancelled
        raise RuntimeError("this has not finished yet; await it in a routine, or check done() first")

    def cancel(self) -> None:
        """End it now. Whoever awaits it gets `Cancelled`. It does nothing once it is done."""
        self._settle(_CANCELLED, None)

    def _untold_error(self) -> BaseException | None:
        """Return the error that ended it, unless `result` has raised that to someone."""
        return self._outcome if self._status == _FAILED and not self._is_error_told else None

    def _finish(self: Task[_T], value: _T) -> None:
        self._settle(FINISHED, value)

    def _fail(self, error: BaseException) -> bool:
        """End with an error, and tell whether anyone is waiting to be told of it."""
        is_awaited = bool(self._watchers)
        self._settle(_FAILED, error)
        return is_awaited

    def _on_done(self, watcher: Callable[[Task[Any]], object]) -> None:
        """Call `watcher(task)` the moment that it ends, or now if it has."""
        if self._status != _PENDING:
            watcher(self)
        elif self._watchers is None:
            self._watchers = [watcher]
        else:
            self._watchers.append(watcher)

    def _unwatch(self, watcher: Callable[[Task[Any]], object]) -> None:
        if self._watchers and watcher in self._watchers:
            self._watchers.remove(watcher)

    def _abandoned_by(self, routine: Routine[Any]) -> None:
        """Learn that a routine which awaited this was cancelled."""

    def _release(self) -> None:
        """Let go of what only a pending task needs. Runs once, however it ends."""

    def _begin(self, routine: Routine[Any]) -> None:
        routine._await_task(self)

    def _settle(self, status: int, outcome: object) -> None:
        if self._status != _PENDING:
            return
        self._status, self._outcome = status, outcome
        self._release()
        if self._owner is not None:
            self._owner.held.pop(self, None)
            self._owner.revision += 1
            self._owner = None
        watchers, self._watchers = self._watchers, None
        for watcher in watchers or ():
            watcher(self)


class Deferred(Request, Generic[_T]):
    """A task that starts when a routine awaits it, which is how it learns its game without any global."""

    __slots__ = ("_start", "_task")

    def __init__(self, start: Callable[[Routine[Any]], Task[_T]]) -> None:
        self._start = start
        self._task: Task[_T] | None = None

    def __await__(self) -> Generator[Any, None, _T]:
        try:
            if self._task is None:
                yield self
            assert self._task is not None
            return (yield from self._task.__await__())
        finally:
            if self._task is not None:
                self._task.cancel()

    def _begin(self, routine: Routine[Any]) -> None:
        self._task = self._start(routine)
        routine._await_task(self._task)


class OwnedTask(Task[_T_co], Revised):
    """A timer, a tween or a routine. Its state is what it was started with; the rest follows from time."""

    __slots__ = ()

    declared_state: ClassVar[DeclaredState] = (
        Kept("status", "_status", Annotated[int, range(4)], clock="frames"),
        Kept("owner", "_owner"),
    )

    steps: tuple[int, int] | None = None
    """The first step and the interval, if it is a timer that is the same at any frame rate."""

    @property
    def revision(self) -> int:  # type: ignore[override]
        return self._status

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        Task.__init__(self)
        if saved["_status"] == _FAILED:  # its error is not kept
            saved["_status"] = _CANCELLED


# For the engine's features, which make and end tasks. Game code only awaits and cancels them.

finish_task = Task._finish
fail_task = Task._fail
when_done = Task._on_done


def outcome_of(task: Task[Any]) -> tuple[str, object]:
    """Return how a task stands, for a saved state, with its result if that is a number or text."""
    result = task._outcome if type(task._outcome) in (bool, int, float, str) else None
    return ("pending", "finished", "failed", "cancelled")[task._status], result


def undo_ending(task: Task[Any], outcome: tuple[str, object]) -> None:
    """Have a task that ended after a capture count as cancelled, as it would had it still been going."""
    if outcome[0] == "pending" and task.done():
        task._status, task._outcome = _CANCELLED, None


def ended_task(status: str, result: object) -> Task[Any]:
    """Return what stands for a task in a state that was loaded."""
    task: Task[Any] = Task()
    task._settle(FINISHED if status == "finished" else _CANCELLED, result)
    return task
