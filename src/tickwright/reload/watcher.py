"""Tells which files of a folder have been saved."""

from __future__ import annotations

import contextlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path

QUIET_MILLISECONDS = 50
"""Changes are told once none has come for this long, so that a save in several steps counts once."""
LONGEST_WAIT_MILLISECONDS = 1000
POLL_SECONDS = 0.25
_CLOCK_SLACK_SECONDS = 0.1


def _is_text(name: str) -> bool:
    """Tell whether a file's name is Unicode. One in another encoding comes with lone surrogates."""
    return not any("\ud800" <= character <= "\udfff" for character in name)


class FolderWatcher:
    """Calls `tell(paths)` on a thread of its own. The first call has no paths, and means that it watches."""

    def __init__(self, folder: Path, tell: Callable[[list[Path]], object]) -> None:
        self.is_watching = threading.Event()
        self._folder = folder
        self._tell = tell
        self._heard_at = 0.0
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
        try:
            self._watch()
        except (OSError, RuntimeError):  # the system is out of watches, or a name is not UTF-8
            self._poll()

    def _watch(self) -> None:
        import watchfiles

        for changes in watchfiles.watch(
            self._folder,
            watch_filter=lambda _change, name: self._matters(Path(name)),
            debounce=LONGEST_WAIT_MILLISECONDS,
            step=QUIET_MILLISECONDS,
            stop_event=self._stop,
            rust_timeout=2 * QUIET_MILLISECONDS,
            yield_on_timeout=True,
            raise_interrupt=False,
            ignore_permission_denied=True,
        ):
            self._heard_at = time.time()
            self._report({Path(name) for _, name in changes})

    def _poll(self) -> None:
        """Compare times and sizes, since the library's own polling also ends at a name that is not UTF-8."""
        known = self._stamps()
        missed = {path for path, stamp in known.items() if stamp[0] >= self._heard_at - _CLOCK_SLACK_SECONDS}
        self._report(missed if self.is_watching.is_set() else set())
        spent = 0.0
        while not self._stop.wait(POLL_SECONDS + 20 * spent):
            start = time.thread_time()
            before, known = known, self._stamps()
            spent = time.thread_time() - start
            self._report({path for path, _stamp in before.items() ^ known.items()})

    def _report(self, paths: set[Path]) -> None:
        if paths or not self.is_watching.is_set():
            self._tell(sorted(paths))
            self.is_watching.set()

    def _stamps(self) -> dict[Path, tuple[float, int, int]]:
        stamps = {}
        for root, folders, files in os.walk(self._folder):
            folders[:] = [name for name in folders if self._matters(Path(root, name))]
            for path in filter(self._matters, (Path(root, name) for name in files)):
                with contextlib.suppress(OSError):
                    status = path.stat()
                    stamps[path] = (max(status.st_mtime, status.st_ctime), status.st_mtime_ns, status.st_size)
        return stamps

    def _matters(self, path: Path) -> bool:
        parts = path.relative_to(self._folder).parts if path.is_relative_to(self._folder) else (path.name,)
        return not any(part.startswith(".") or part == "__pycache__" or not _is_text(part) for part in parts)
