"""The worker processes behind `tw.in_process`."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from tickwright.core.child import child_command
from tickwright.core.errors import GameClosedError, TickwrightError
from tickwright.core.faults import name_of
from tickwright.folder.modules import GameModules


class WorkerError(TickwrightError, RuntimeError):
    """A worker process died or could not start, or what it raised could not be brought back."""


class WorkerTraceback(Exception):
    """The cause of an exception from a worker process: the traceback that it had there."""


class _Worker:
    """One process. It ends when its standard input closes, which the game's death does too."""

    def __init__(self) -> None:
        self.is_outdated = False
        # In a group of its own, so that Ctrl+C reaches only the game, which then ends it.
        flags = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        self.process = subprocess.Popen(
            child_command("tickwright.routines.process_worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=os.name == "posix",
            creationflags=flags,
        )

    def ask(self, request: bytes) -> bytes | None:
        """Send a request and wait for the answer. None means that the process has died."""
        from tickwright.routines.process_wire import receive, send

        assert self.process.stdin and self.process.stdout
        try:
            send(self.process.stdin, request)
            return receive(self.process.stdout)
        except OSError:
            return None

    def end(self) -> int:
        """Kill the process if it still runs, and return its exit status."""
        self.process.kill()
        for pipe in (self.process.stdin, self.process.stdout):
            with contextlib.suppress(OSError):
                assert pipe
                pipe.close()
        return self.process.wait()


def _describe(status: int) -> str:
    with contextlib.suppress(ValueError):
        if status < 0:
            return f"was ended by {signal.Signals(-status).name}"
    return f"exited with status {status}"


class ProcessPool:
    """Runs functions in worker processes, which start on first use and are then kept.

    A worker never imports the program's `__main__`: what is defined there, lambdas and closures travel by
    value. The game's modules are imported there by their bare names.
    """

    def __init__(self, folder: Path | None, *, size: int | None = None) -> None:
        self._folder = folder
        self._slots = threading.Semaphore(size or max(2, (os.cpu_count() or 1) - 1))
        self._lock = threading.Lock()
        self._idle: list[_Worker] = []
        self._busy: list[_Worker] = []
        self._closed = False

    def call(self, function: Callable[..., Any], args: Sequence[object]) -> Any:
        """Run `function(*args)` in a worker and wait. Returns its result or raises its exception."""
        from tickwright.routines.process_wire import dumps, loads

        name = name_of(function)
        modules = GameModules.of(self._folder) if self._folder else None
        try:
            work = dumps((function, tuple(args)), modules)
        except Exception as error:
            raise TypeError(
                f"in_process cannot send {name} and its arguments to another process: {error}. "
                "Pass plain data, not entities, scripts or the game."
            ) from None
        path = [os.path.abspath(entry) for entry in sys.path]
        answer = self._run(dumps((path, modules.folder if modules else None, work), None), name)
        succeeded, payload, summary, trace = loads(answer, None)
        if succeeded:
            return loads(payload, modules)
        try:
            failure = loads(payload, modules)
        except Exception:
            failure = WorkerError(f"{name} raised {summary}")
        raise failure from WorkerTraceback(f"in the worker process\n{trace}")

    def renew(self) -> None:
        """Have later calls made by new workers, which import the game's code as it is now."""
        with self._lock:
            idle, self._idle = self._idle, []
            for worker in self._busy:
                worker.is_outdated = True
        for worker in idle:
            worker.end()

    def close(self) -> None:
        """End all workers now. Calls that are under way raise `GameClosedError`."""
        with self._lock:
            self._closed = True
            idle, self._idle, busy = self._idle, [], list(self._busy)
        for worker in busy:
            worker.process.kill()
            worker.process.wait()
        for worker in idle:
            worker.end()

    def _run(self, request: bytes, name: str) -> bytes:
        with self._slots:
            worker = self._take(name)
            answer = None
            try:
                answer = worker.ask(request)
            finally:
                with self._lock:
                    self._busy.remove(worker)
                    keep = answer is not None and not (self._closed or worker.is_outdated)
                    if keep:
                        self._idle.append(worker)
                if not keep:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        worker.process.wait(0 if answer else 1)
                    worker.end()
        if answer is not None:
            return answer
        if self._closed:
            raise GameClosedError(f"The game was closed while {name} ran in a worker process.")
        raise WorkerError(f"The worker process {_describe(worker.process.returncode)} while it ran {name}.")

    def _take(self, name: str) -> _Worker:
        with self._lock:
            if self._closed:
                raise GameClosedError(f"The game was closed before {name} could run.")
            while self._idle and self._idle[-1].process.poll() is not None:
                self._idle.pop().end()
            try:
                worker = self._idle.pop() if self._idle else _Worker()
            except OSError as error:
                raise WorkerError(f"No worker process could be started for {name}: {error}") from None
            self._busy.append(worker)
            return worker
