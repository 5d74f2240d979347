"""Where the pictures that players take are kept."""

import itertools
from datetime import datetime
from pathlib import Path

import platformdirs
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from tickwright.files.atomic import write_atomically
from tickwright.files.file_names import name_from


def save_screenshot(picture: QImage, title: str) -> Path:
    """Save a PNG in a folder named after the game, among the user's pictures. It overwrites nothing.

    Raises `OSError` if it cannot, and then leaves no file.
    """
    name = name_from(title)
    stem = platformdirs.user_pictures_path() / name / f"{name}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (Path(f"{stem}.png" if number == 1 else f"{stem}-{number}.png") for number in itertools.count(1))
    encoded = QBuffer()
    writer = QImageWriter(encoded, b"png")
    if not writer.write(picture):
        raise OSError(writer.errorString())
    stem.parent.mkdir(parents=True, exist_ok=True)
    path = next(filter(_claim, paths))
    try:
        write_atomically(path, bytes(encoded.data().data()))
    except OSError:
        path.unlink()
        raise
    return path


def _claim(path: Path) -> bool:
    """Make an empty file unless one is there, as other threads may be looking for a name too."""
    try:
        path.touch(exist_ok=False)
    except FileExistsError:
        return False
    return True
