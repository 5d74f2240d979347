"""Where the editor keeps its own files. None of them is in the game folder."""

import hashlib
import os
from pathlib import Path

import platformdirs
from PySide6.QtCore import QLockFile


def state_folder(game: Path | None = None) -> Path:
    """Return the editor's folder, or the one in it that belongs to a game. It may not exist yet."""
    folder = platformdirs.user_state_path("tickwright", appauthor=False) / "editor"
    if game is None:
        return folder
    return folder / f"{game.name[:40]}-{hashlib.sha256(os.fsencode(game)).hexdigest()[:12]}"


def lock_at(file: Path) -> QLockFile:
    """Return a lock that holds for as long as the process that takes it lives."""
    lock = QLockFile(str(file))
    lock.setStaleLockTime(0)
    return lock
