"""Tells which files of a folder have been saved."""

from __future__ import annotations

import threading
from collections.abc import Callable
from pathlib import Path

from tickwright.core.faults import logger

QUIET_MILLISECONDS = 50
"""Changes are told once none has come for this long, so that a save in several steps counts once."""
LONGEST_WAIT_MILLISECONDS = 1000


class Watcher:
    """Calls `tell(paths)` on a thread of its own. The first call has no paths, and means that it watches."""

    def __init__(self, folder: Path, tell: Callable[[list[Path]], object]) -> None:
        self.is_watching = threading.Event()
        self._folder = folder
        self._tell = tell
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="tickwright-watcher", daemon=True)

    def start(self) -> None:
        import watchfiles  # noqa: F401 - on this thread, as importing beside a loading game can deadlock

        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        for polling in (None, True):  # a system that is out of watches can still be polled
            try:
                self._watch(polling)
                return
            except (OSError, RuntimeError) as error:
                if polling:
                    logger.warning("%s cannot be watched, so nothing is reloaded: %s", self._folder, error)

    def _watch(self, polling: bool | None) -> None:
        import watchfiles

        for changes in watchfiles.watch(
            self._folder,
            watch_filter=self._matters,
            debounce=LONGEST_WAIT_MILLISECONDS,
            step=QUIET_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=2 * QUIET_MILLISECONDS,
            yield_on_timeout=True,
            raise_interrupt=False,
            force_polling=polling,
            ignore_permission_denied=True,
        ):
            if changes or not self.is_watching.is_set():
                self._tell(sorted({Path(name) for _, name in changes}))
                self.is_watching.set()

    def _matters(self, _change: object, name: str) -> bool:
        path = Path(name)
        parts = path.relative_to(self._folder).parts if path.is_relative_to(self._folder) else (path.name,)
        return not any(part.startswith(".") or part == "__pycache__" for part in parts)
