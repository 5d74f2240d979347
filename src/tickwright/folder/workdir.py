"""A game plays in its own folder, so that `open("levels.txt")` works wherever it was started."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Make a folder the working directory of the process for a while. Make the user's paths absolute first.

    Imports still find what they found before, here and in child processes.
    """
    try:
        before = os.getcwd()
    except FileNotFoundError:  # the user stands in a folder that has been deleted
        before = str(folder)
    sys.path[:] = [entry if os.path.isabs(entry) else _from(before, entry) for entry in sys.path]
    if entries := os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = os.pathsep.join(_from(before, e) for e in entries.split(os.pathsep))
    os.chdir(folder)
    try:
        yield
    finally:
        with contextlib.suppress(OSError):
            os.chdir(before)


def _from(folder: str, entry: str) -> str:
    """Return an entry of the import path as seen from a folder. One that names no file stays as it is."""
    path = os.path.normpath(os.path.join(folder, entry))
    return path if os.path.exists(path) else entry
