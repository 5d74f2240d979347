"""Work that a routine hands off, and awaits."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Generator
from typing import Any, Generic, TypeVar, TypeVarTuple

from tickwright.core.faults import call_site, name_of
from tickwright.routines.jobs import Job, Jobs
from tickwright.routines.routine import Routine
from tickwright.routines.task import Request

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


class _Work(Request, Generic[_T]):
    """Starts when it is awaited, which is how it learns its game without any global."""

    __slots__ = ("_job", "_site", "_start")

    def __init__(self, start: Callable[[Jobs], Job[_T]]) -> None:
        self._start = start
        self._site = call_site()
        self._job: Job[_T] | None = None

    def __await__(self) -> Generator[Any, None, _T]:
        try:
            if self._job is None:
                yield self
            assert self._job is not None
            return (yield from self._job.__await__())
        finally:
            if self._job is not None:
                self._job.cancel()

    def _begin(self, routine: Routine[Any]) -> None:
        self._job = self._start(routine._holder.scheduler.jobs)
        self._job.site = self._site
        routine._await_task(self._job)


def _check(function: object, name: str) -> None:
    if inspect.iscoroutinefunction(function) or inspect.iscoroutine(function):
        raise TypeError(f"{name_of(function)} is async; use tw.in_asyncio for it")
    if not callable(function):
        raise TypeError(
            f"give the function and then its arguments, as in {name}(load, path), not {function!r}"
        )


def in_thread(function: Callable[[*_Args], _T], /, *args: *_Args) -> Awaitable[_T]:
    """Await `function(*args)` on a worker thread: for work that blocks, such as files and the network.

    The routine resumes in a Continuations step, with the result or the error. The function must not
    touch the game, and pure Python in it competes with the game for the interpreter.
    """
    _check(function, "in_thread")
    return _Work(lambda jobs: jobs.submit(function, *args))


def in_process(function: Callable[[*_Args], _T], /, *args: *_Args) -> Awaitable[_T]:
    """Await `function(*args)` in a worker process: for long computations in pure Python.

    The arguments and the result are copied between the processes, so they must be picklable.
    """
    _check(function, "in_process")
    return _Work(lambda jobs: jobs.submit_to_process(function, *args))


def in_asyncio(coroutine: Coroutine[Any, Any, _T]) -> Awaitable[_T]:
    """Await an asyncio coroutine, which runs in an event loop on a thread of its own."""
    if not inspect.iscoroutine(coroutine):
        raise TypeError(f"in_asyncio takes a coroutine, as in in_asyncio(fetch(url)), not {coroutine!r}")
    return _Work(lambda jobs: jobs.submit_to_asyncio(coroutine))
