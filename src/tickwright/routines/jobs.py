"""Background work: it starts on the game thread, runs elsewhere, and comes back through the inbox."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from functools import partial
from typing import Any, TypeVar

from tickwright.core.errors import Cancelled
from tickwright.core.faults import name_of
from tickwright.crossing.data.given import NOTHING, Given, given_to
from tickwright.crossing.inbox import Arrival, Inbox
from tickwright.routines.task import Task
from tickwright.routines.workers import Workers, run_into

_T = TypeVar("_T")


class Job(Task[_T]):
    """One piece of background work. Cancelling keeps it from starting, or drops its result."""

    __slots__ = ("given", "is_repeatable", "label", "number", "site")

    def __init__(self, number: int, label: str, is_repeatable: bool = False, given: Given = NOTHING) -> None:
        super().__init__()
        self.number = number
        """Counts from 1 in the order of starting, which is the same in a replay."""
        self.label = label
        self.is_repeatable = is_repeatable
        """Running it again gives the same result, so a recording needs only the frame of its arrival."""
        self.site = ""
        """The file and line of the game code that asked for it, if that is known."""
        self.given = given
        """The game's objects that the work could reach when it started."""


class Jobs:
    """Hands work to the host's workers, and keeps count of it until its outcome is delivered."""

    def __init__(self, inbox: Inbox, workers: Workers) -> None:
        self.workers = workers
        self._inbox = inbox
        self._numbers = itertools.count(1)
        self._watch_numbers = itertools.count(-1, -1)
        self._undelivered: dict[int, Job[Any]] = {}
        self._held: dict[int, tuple[Callable[[], object], Callable[[], object]]] = {}
        """How to start, and how to discard, each job that the tap has held back."""
        self._running: set[int] = set()
        self._changed = threading.Condition()
        self._is_closed = False

    def submit(self, function: Callable[..., _T], *args: Any, repeatable: bool = False) -> Job[_T]:
        """Run `function(*args)` on the pool."""
        work = partial(function, *args)
        return self._on_pool(name_of(function), work, repeatable, NOTHING if repeatable else given_to(work))

    def submit_to_process(self, function: Callable[..., _T], *args: Any) -> Job[_T]:
        return self._on_pool(
            name_of(function), partial(self.workers.call_apart, function, args), False, NOTHING
        )

    def submit_to_asyncio(self, coroutine: Coroutine[Any, Any, _T]) -> Job[_T]:
        job: Job[_T] = Job(next(self._numbers), name_of(coroutine), given=given_to(coroutine))
        self._admit(job, partial(self._on_asyncio, job, coroutine), coroutine.close)
        return job

    def watch(self, label: str, future: Future[_T]) -> Job[_T]:
        """Deliver the outcome of work that is already under way, and that cancelling does not stop.

        Such jobs count down from -1, so the game's own jobs keep the numbers that recordings know them by.
        """
        job: Job[_T] = Job(next(self._watch_numbers), label)
        self._admit(
            job, partial(future.add_done_callback, lambda _: self._run(job, future.result)), lambda: None
        )
        return job

    def head_start(self, work: Callable[[], _T]) -> Callable[[], _T]:
        """Begin work on the pool, and return a function that waits for its result.

        It is no job: the game cannot tell when it ends, so a recording needs nothing of it.
        """
        future: Future[_T] = Future()
        with self._inbox.access.released():
            self.workers.run(partial(run_into, future, work))
        return lambda: work() if future.cancel() else future.result()  # the pool may have been full

    def find(self, number: int) -> Job[Any] | None:
        """Return the job of this number, unless it is done."""
        return self._undelivered.get(number)

    def release(self, job: Job[Any] | None = None) -> None:
        """Start one job that the inbox's tap held back, or all of them."""
        for number in list(self._held) if job is None else [job.number]:
            if number in self._held:
                self._start(number, self._held.pop(number)[0])

    def deliver(self, arrival: Arrival) -> None:
        """Complete a job. Only in the Continuations step."""
        if arrival.error is None:
            arrival.job._finish(arrival.value)
        else:
            arrival.job._fail(arrival.error)

    @property
    def pending(self) -> int:
        """How many jobs have not been delivered."""
        return len(self._undelivered)

    def wait_idle(self, timeout: float | None = None) -> bool:
        """Block until all work has reached the inbox. False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(lambda: not self._running, timeout)

    def wait_for(self, job: Job[Any], timeout: float | None = None) -> bool:
        """Block until one job has reached the inbox. False if the time ran out first."""
        with self._changed:
            return self._changed.wait_for(lambda: job.number not in self._running, timeout)

    def close(self) -> None:
        self._is_closed = True
        for job in tuple(self._undelivered.values()):
            job.cancel()
        self.workers.close()

    def _on_pool(self, label: str, work: Callable[[], _T], repeatable: bool, given: Given) -> Job[_T]:
        job: Job[_T] = Job(next(self._numbers), label, repeatable, given)
        self._admit(job, partial(self.workers.run, partial(self._run, job, work)), lambda: None)
        return job

    def _on_asyncio(self, job: Job[Any], coroutine: Coroutine[Any, Any, Any]) -> None:
        future = self.workers.run_coroutine(coroutine)
        job._on_done(lambda _job: future.cancel())
        future.add_done_callback(
            lambda done: self._run(job, _raise_cancelled if done.cancelled() else done.result)
        )

    def _admit(self, job: Job[Any], start: Callable[[], object], discard: Callable[[], object]) -> None:
        if self._is_closed:
            job.cancel()
            discard()
            return
        self._undelivered[job.number] = job
        job._on_done(self._forget)
        if self._inbox.tap.start_job(job):
            self._start(job.number, start)
        else:
            self._held[job.number] = start, discard

    def _start(self, number: int, start: Callable[[], object]) -> None:
        with self._changed:
            self._running.add(number)
        with self._inbox.access.released():
            start()

    def _forget(self, job: Any) -> None:
        del self._undelivered[job.number]
        if job.number in self._held:
            self._held.pop(job.number)[1]()

    def _run(self, job: Job[Any], work: Callable[[], Any]) -> None:
        try:
            if not job.done():
                self._inbox.continuations.put(Arrival(job, work()))
        except BaseException as error:
            self._inbox.continuations.put(Arrival(job, error=error))
        with self._changed:
            self._running.discard(job.number)
            self._changed.notify_all()


def _raise_cancelled() -> None:
    raise Cancelled
