"""Where the pictures that players take are kept."""

import itertools
import re
from datetime import datetime
from pathlib import Path

import platformdirs
from PySide6.QtGui import QImage


def save_screenshot(picture: QImage, title: str) -> Path:
    """Save a PNG in a folder named after the game, among the user's pictures. It overwrites nothing.

    Raises `OSError` if it cannot, and then leaves no file.
    """
    name = re.sub(r"\W+", "-", title).strip("-")[:60] or "Tickwright"
    folder = platformdirs.user_pictures_path() / name
    folder.mkdir(parents=True, exist_ok=True)
    stem = f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    for number in itertools.count(1):
        path = folder / (f"{stem}.png" if number == 1 else f"{stem}-{number}.png")
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        break
    if not picture.save(str(path)):
        path.unlink()
        raise OSError(f"{path} could not be written")
    return path
