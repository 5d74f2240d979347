"""Which paths the editor gives to files and folders."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path

from tickwright.editor.model.library import is_skipped
from tickwright.files.file_names import avoid_devices
from tickwright.folder.modules import ROOTS, hidden_by

_UNPORTABLE = re.compile(r'[<>:"|?*\\\x00-\x1f\ud800-\udfff]|^[. ]|[. ]$|^$')


def portable(name: str) -> str:
    """Return a name that every system accepts and shows."""
    return avoid_devices(_UNPORTABLE.sub("_", name))


def caseless(name: str) -> str:
    """Return the same text for names that are one file on Windows or macOS."""
    return unicodedata.normalize("NFC", name).casefold()


def why_unusable(folder: Path, path: str, old: str = "") -> str:
    """Say what is wrong with the names in a path that do not exist yet. `old` is the file that goes there."""
    above = ""
    for name in path.split("/"):
        names = os.listdir(folder / above) if _is_listable(folder / above) else []
        if name not in names:
            if portable(name) != name:
                return f"{path!r} is not a name that every system accepts inside a game's folder."
            for twin in (above + each for each in names if caseless(each) == caseless(name)):
                if (twin, above + name) != (old, path):
                    return f"{twin} exists, and on Windows and macOS that is the same name."
            if is_skipped(above, name):
                return f"{above}{name} is for files that tools make, and the editor does not look into it."
            if above[:-1] in ROOTS and (owner := hidden_by(name.removesuffix(".py"))):
                return f"{above}{name} would hide {owner}."
        above += f"{name}/"
    return ""


def _is_listable(folder: Path) -> bool:
    return os.path.isdir(folder) and os.access(folder, os.R_OK)
