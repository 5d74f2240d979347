"""Lets a host see, and replace, what the engine reads from a game's code and data files.

The editor's play process does, so that a rewind gets each file as it was when it was first read.
"""

from collections.abc import Callable
from pathlib import Path

Reviser = Callable[[Path, bytes], bytes]

_reviser: Reviser | None = None


def set_reviser(reviser: Reviser | None) -> None:
    """Pass all that is read from now on, in this whole process, through a function."""
    global _reviser
    _reviser = reviser


def revised(path: str | Path, content: bytes) -> bytes:
    """Return what to take a file to hold, given what it holds on the disk."""
    return content if _reviser is None else _reviser(Path(path), content)
