"""Where the editor keeps its own files. None of them is in the game folder."""

import hashlib
import os
from pathlib import Path

import platformdirs


def state_folder(game: Path | None = None) -> Path:
    """Return the editor's folder, or the one in it that belongs to a game. It may not exist yet."""
    folder = platformdirs.user_state_path("tickwright", appauthor=False) / "editor"
    if game is None:
        return folder
    return folder / f"{game.name[:40]}-{hashlib.sha256(os.fsencode(game)).hexdigest()[:12]}"
