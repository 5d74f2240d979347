"""Writing saves in the background."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from typing import Protocol

from tickwright.routines.workers import Workers
from tickwright.saves.files import SaveFiles
from tickwright.saves.later import Content, as_texts


class SaveKeeper(Protocol):
    """Where saves last from one play to the next. A host that has no disk brings its own."""

    def read(self, name: str) -> str | None:
        """Return a save as strict JSON, or None if it is missing or damaged. Else raises `SaveError`."""

    def write(self, changes: Mapping[str, str | None]) -> Future[str]:
        """Make all of the changes or none. The future gives "", or else says what went wrong."""

    def flush(self) -> str:
        """Finish what is under way as the game closes, and return what went wrong, or ""."""


class SaveWriter:
    """Writes changes in the background. Those that wait, or have failed, are written with the next."""

    def __init__(self, files: SaveFiles, workers: Workers) -> None:
        self._files = files
        self._workers = workers
        self._lock = threading.Condition()
        self._changes: dict[str, Content] = {}
        self._outcome: Future[str] | None = None
        """That of the next write, if one has been asked for."""
        self._is_writing = False

    def read(self, name: str) -> str | None:
        return self._files.read(name)

    def write(self, changes: Mapping[str, Content]) -> Future[str]:
        """Queue changes. The future gives "" when they are on the disk, or else says what went wrong."""
        with self._lock:
            self._changes.update(changes)
            outcome = self._outcome = self._outcome or Future()
            was_writing, self._is_writing = self._is_writing, True
        if not was_writing:
            self._workers.run_to_end(self._drain)
        return outcome

    def flush(self) -> str:
        """Wait for the queue, try once more whatever has failed, and return the outcome of that."""
        with self._lock:
            self._lock.wait_for(lambda: not self._is_writing)
        return self.write({}).result() if self._changes else ""

    def _drain(self) -> None:
        while True:
            with self._lock:
                outcome, self._outcome = self._outcome, None
                if outcome is None:
                    self._is_writing = False
                    self._lock.notify_all()
                    return
                waiting, self._changes = self._changes, {}
            changes, problem = as_texts(waiting)
            try:
                self._files.write(changes)
            except Exception as error:
                with self._lock:
                    self._changes = {**changes, **self._changes}
                names = ", ".join(map(repr, list(changes)[:5])) + (", ..." if len(changes) > 5 else "")
                cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
                outcome.set_result(
                    f"The save of {names} could not be written to {self._files.folder}: {cause}"
                )
            else:
                outcome.set_result(problem)
