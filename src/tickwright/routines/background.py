"""Work that a routine hands off, and awaits."""

from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar, TypeVarTuple

from tickwright.core.faults import call_site, name_of
from tickwright.routines.jobs import Job, Jobs
from tickwright.routines.routine import Routine
from tickwright.routines.task import Deferred

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")


def _work(submit: Callable[[Jobs], Job[_T]]) -> Awaitable[_T]:
    site = call_site()

    def start(routine: Routine[Any]) -> Job[_T]:
        job = submit(routine._holder.scheduler.jobs)
        job.site = site
        return job

    return Deferred(start)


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
    return _work(lambda jobs: jobs.submit(function, *args))


def in_process(function: Callable[[*_Args], _T], /, *args: *_Args) -> Awaitable[_T]:
    """Await `function(*args)` in a worker process: for long computations in pure Python.

    The arguments and the result are copied between the processes, so they must be picklable.
    """
    _check(function, "in_process")
    return _work(lambda jobs: jobs.submit_to_process(function, *args))


def in_asyncio(coroutine: Coroutine[Any, Any, _T]) -> Awaitable[_T]:
    """Await an asyncio coroutine, which runs in an event loop on a thread of its own."""
    if not inspect.iscoroutine(coroutine):
        raise TypeError(f"in_asyncio takes a coroutine, as in in_asyncio(fetch(url)), not {coroutine!r}")
    return _work(lambda jobs: jobs.submit_to_asyncio(coroutine))
