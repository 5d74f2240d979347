"""Where files wait outside the game folder, so that deleting or adding them can be undone."""

import contextlib
import time
import uuid
from pathlib import Path
from typing import Literal, get_args

from PySide6.QtCore import QFile

from tickwright.editor.model.places import state_folder

Reason = Literal["deleted", "added"]
DAYS_KEPT = 30


def spare_place(game: Path, reason: Reason) -> Path:
    """Return the path of a new folder, which does not exist yet."""
    return state_folder(game) / reason / uuid.uuid4().hex[:8]


def clear_out(game: Path) -> None:
    """Hand what has waited long to the system's trash. Where there is none, it stays."""
    oldest = time.time() - DAYS_KEPT * 24 * 3600
    for reason in get_args(Reason):
        for place in list(state_folder(game).glob(f"{reason}/*")):
            with contextlib.suppress(OSError):
                if place.stat().st_mtime < oldest:
                    for each in list(place.iterdir()):
                        QFile(str(each)).moveToTrash()
                    place.rmdir()
