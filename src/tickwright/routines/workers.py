"""Where background work runs. The host chooses, so that a game can run where there are no threads."""

from __future__ import annotations

import copy
import os
import queue
import threading
import time
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from pathlib import Path
from typing import Any

from tickwright.routines.processes import ProcessPool

_MOST_THREADS = min(16, (os.cpu_count() or 1) + 4)
_PATIENCE = 0.5
"""How long closing waits for work that is running. The threads are daemons, so stuck work cannot keep a
game from exiting, as it would with the standard library's executor."""


class Workers:
    """Does each piece of work at once, on the calling thread. Its outcome still arrives in a later frame."""

    def run(self, work: Callable[[], None]) -> None:
        """Run work that raises nothing, and that may be abandoned when the game closes."""
        work()

    def run_to_end(self, work: Callable[[], None]) -> None:
        """Run work that must be finished even if the program is ending, as writing a save must."""
        work()

    def run_coroutine(self, coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        """Run a coroutine in an asyncio event loop."""
        import asyncio

        future: Future[Any] = Future()
        run_into(future, lambda: asyncio.run(coroutine))
        return future

    def call_apart(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        """Call a function with copies of its arguments, and wait for its result. `in_process` uses it."""
        return function(*copy.deepcopy(args))

    def renew_processes(self) -> None:
        """Have later calls use the game's code as it is now."""

    def close(self) -> None:
        """End all threads and processes."""


def run_into(future: Future[Any], work: Callable[[], object]) -> None:
    """Give a future the result or the error of some work, unless it is cancelled."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)


class ThreadWorkers(Workers):
    """The default. It starts a thread, a process or an event loop only when work needs one."""

    def __init__(self, folder: Path | None) -> None:
        self._work: queue.SimpleQueue[Callable[[], None] | None] = queue.SimpleQueue()
        self._idle = threading.Semaphore(0)
        self._pool: list[threading.Thread] = []
        self._lasting: list[threading.Thread] = []
        self._processes = ProcessPool(folder)
        self._event_loop: _EventLoopThread | None = None

    def run(self, work: Callable[[], None]) -> None:
        self._work.put(work)
        if not self._idle.acquire(blocking=False) and len(self._pool) < _MOST_THREADS:
            name = f"tickwright-worker-{len(self._pool) + 1}"
            self._pool.append(threading.Thread(target=self._serve, name=name, daemon=True))
            self._pool[-1].start()

    def run_to_end(self, work: Callable[[], None]) -> None:
        thread = threading.Thread(target=work, name="tickwright-saves", daemon=False)
        try:
            thread.start()
        except RuntimeError:  # the interpreter is shutting down
            work()
        else:
            self._lasting = [*filter(threading.Thread.is_alive, self._lasting), thread]

    def run_coroutine(self, coroutine: Coroutine[Any, Any, Any]) -> Future[Any]:
        import asyncio

        self._event_loop = self._event_loop or _EventLoopThread()
        return asyncio.run_coroutine_threadsafe(coroutine, self._event_loop.loop)

    def call_apart(self, function: Callable[..., Any], args: tuple[Any, ...]) -> Any:
        return self._processes.call(function, args)

    def renew_processes(self) -> None:
        self._processes.renew()

    def close(self) -> None:
        self._processes.close()
        if self._event_loop is not None:
            self._event_loop.close()
        for _thread in self._pool:
            self._work.put(None)
        deadline = time.monotonic() + _PATIENCE
        for thread in self._pool:
            thread.join(max(0.0, deadline - time.monotonic()))
        for thread in self._lasting:
            thread.join()

    def _serve(self) -> None:
        while work := self._work.get():
            work()
            del work
            self._idle.release()


class _EventLoopThread:
    def __init__(self) -> None:
        import asyncio

        made: Future[asyncio.AbstractEventLoop] = Future()
        self._stop = asyncio.Event()

        def serve() -> None:
            # On Windows, a loop that is made on the main thread takes over the signals, and Ctrl+C with them.
            with asyncio.Runner() as runner:
                made.set_result(runner.get_loop())
                runner.run(self._stop.wait())

        self._thread = threading.Thread(target=serve, name="tickwright-asyncio", daemon=True)
        self._thread.start()
        self.loop = made.result(_PATIENCE * 10)

    def close(self) -> None:
        self.loop.call_soon_threadsafe(self._stop.set)
        self._thread.join(_PATIENCE)
