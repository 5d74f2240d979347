"""The temporary folder of one play."""

from __future__ import annotations

import shutil
import tempfile
from pathlib import Path

from tickwright.editor.model.places import lock_at

_PREFIX = "tickwright-play-"
_LOCK = "editor.lock"


class Scratch:
    """A folder that is locked while its editor lives, so that another editor can tell if it is abandoned."""

    def __init__(self) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=_PREFIX))
        self._lock = lock_at(self.path / _LOCK)
        self._lock.tryLock(0)

    def remove(self) -> None:
        """On Windows a file that a worker still has open stays, and a later `sweep` removes it."""
        self._lock.unlock()
        shutil.rmtree(self.path, ignore_errors=True)


def sweep() -> None:
    """Remove the folders of editors that have been killed. An empty one may be about to be locked."""
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        lock = lock_at(folder / _LOCK)
        if not folder.is_symlink() and any(folder.glob("*")) and lock.tryLock(0):
            lock.unlock()
            shutil.rmtree(folder, ignore_errors=True)
