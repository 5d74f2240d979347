"""Lets a host see, and replace, what the engine reads from a game's code and data files.

The editor's play process does, so that a rewind gets each file as it was when it was first read.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

Reviser = Callable[[Path, bytes], bytes]

_reviser: Reviser | None = None

unsaved: dict[Path, bytes] = {}
"""What the editor holds of files. It is read in place of what is on the disk, where there may be nothing."""


@contextmanager
def holding(contents: Mapping[Path, bytes]) -> Iterator[None]:
    """Have some files read as `unsaved` for a while."""
    unsaved.update(contents)
    try:
        yield
    finally:
        for path in contents:
            unsaved.pop(path, None)


def set_reviser(reviser: Reviser | None) -> None:
    """Pass all that is read from now on, in this whole process, through a function."""
    global _reviser
    _reviser = reviser


def revised(path: str | Path, content: bytes) -> bytes:
    """Return what to take a file to hold, given what it holds on the disk."""
    if unsaved:
        content = unsaved.get(Path(path), content)
    return content if _reviser is None else _reviser(Path(path), content)
