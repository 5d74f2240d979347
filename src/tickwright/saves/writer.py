"""The thread that writes saves."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future

from tickwright.saves.files import SaveFiles


class SaveWriter:
    """Writes changes in the background. Those that wait, or have failed, are written together with the next.

    The thread lives only while there is something to write, and the interpreter waits for it at exit.
    """

    def __init__(self, files: SaveFiles) -> None:
        self.files = files
        self._lock = threading.Lock()
        self._changes: dict[str, str | None] = {}
        self._outcome: Future[str] | None = None
        """That of the next write, if one has been asked for."""
        self._is_writing = False
        self._thread: threading.Thread | None = None

    def write(self, changes: Mapping[str, str | None]) -> Future[str]:
        """Queue changes. The future gives "" when they are on the disk, or else says what went wrong."""
        with self._lock:
            self._changes.update(changes)
            outcome = self._outcome = self._outcome or Future()
            was_writing, self._is_writing = self._is_writing, True
        if not was_writing:
            thread = threading.Thread(target=self._drain, name="tickwright-saves", daemon=False)
            try:
                thread.start()
            except RuntimeError:  # the interpreter is shutting down
                self._drain()
            else:
                self._thread = thread
        return outcome

    def flush(self) -> str:
        """Wait for the queue, try once more whatever has failed, and return the outcome of that."""
        if self._thread is not None:
            self._thread.join()
        problem = self.write({}).result() if self._changes else ""
        if self._thread is not None:
            self._thread.join()
        return problem

    def _drain(self) -> None:
        while True:
            with self._lock:
                outcome, self._outcome = self._outcome, None
                if outcome is None:
                    self._is_writing = False
                    return
                changes, self._changes = self._changes, {}
            try:
                self.files.write(changes)
            except Exception as error:
                with self._lock:
                    self._changes = changes | self._changes
                names = ", ".join(map(repr, list(changes)[:5])) + (", ..." if len(changes) > 5 else "")
                cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
                outcome.set_result(
                    f"The save of {names} could not be written to {self.files.folder}: {cause}"
                )
            else:
                outcome.set_result("")
