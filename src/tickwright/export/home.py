"""Keeps the author's home folder, and so their name, out of a build."""

import os
import re
import sys
from pathlib import Path

_FOLDER_OF_IMAGE = re.compile(rb'("image"\s*:\s*")(?:\\?/|[A-Za-z]:)[^"]*(?:/|\\\\)')


def without_home(data: bytes) -> bytes:
    """Mask the home folder in the paths of this Python, which pyenv, uv and conda write into its files.

    The length stays, so a library still loads.
    """
    home = Path.home()
    mask = b"/" + b"_" * (len(os.fsencode(home)) - 1)
    for prefix in map(Path, (sys.base_prefix, sys.prefix)):
        if home in prefix.parents and home != home.parent:
            below = os.fsencode(os.sep + prefix.relative_to(home).parts[0])
            data = data.replace(os.fsencode(home) + below, mask + below)
    return data


def mask_home(libraries: Path) -> None:
    """Mask the home folder in every file below a folder. On macOS that would void their signatures."""
    for file in libraries.rglob("*") if sys.platform != "darwin" else ():
        if file.is_file() and not file.is_symlink():
            data = file.read_bytes()
            if (masked := without_home(data)) != data:
                file.write_bytes(masked)


def shorten_image_path(file: Path) -> None:
    """If a file is a sprite sheet with its image's whole path, as Aseprite writes it, keep only the name.

    The engine looks for such an image beside the sheet.
    """
    data = file.read_bytes()
    if b'"frames"' in data and (short := _FOLDER_OF_IMAGE.sub(rb"\1", data)) != data:
        file.write_bytes(short)
