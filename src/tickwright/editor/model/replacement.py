"""Writing a file in a way that can be taken back."""

from __future__ import annotations

import contextlib
import errno
import hashlib
import os
from pathlib import Path

from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.editor.model.places import state_folder
from tickwright.files.atomic import write_atomically
from tickwright.files.paths import locate

MAX_COPIES = 100


class ConflictError(TickwrightError):
    """The file is not as the editor last saw it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} has been changed by another program.")
        self.path = path


class Replacement:
    """Writes a file as it is made, or raises `OSError`. It remembers what was there, or that nothing was.

    History ends when its tab is closed, so whatever is displaced is also copied to the editor's folder.
    """

    def __init__(self, folder: Path, path: str, data: bytes | None) -> None:
        self.path = path
        self.file = locate(folder, path, error=ConfigError)
        self.is_done = False
        self.copy: Path | None = None
        """Where the contents that were displaced last are kept."""
        self.present = self._read()
        self.other: bytes | None = data
        self._folder = folder
        self.new_folders = [parent for parent in self.file.parents if not parent.exists()]
        self.swap()

    def swap(self) -> None:
        """Undo it, or do it again. A file that has changed meanwhile stays, and raises `ConflictError`."""
        found = self._read()
        if found not in (self.present, None):
            raise ConflictError(self.path)
        self.copy = None if found is None else keep_copy(self._folder, self.file, found)
        if self.other is None:
            self.file.unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # one that has been given other files stays
                for made in self.new_folders:
                    made.rmdir()
        else:
            overwrite(self.file, self.other)
        self.present, self.other, self.is_done = self.other, self.present, not self.is_done

    def _read(self) -> bytes | None:
        return self.file.read_bytes() if self.file.is_file() else None


def overwrite(file: Path, data: bytes) -> None:
    """Write one of a game's files, or raise `OSError`. A rename alone would replace a read-only one."""
    if os.path.isfile(file) and not (os.access(file, os.W_OK) and file.stat().st_mode & 0o222):
        raise PermissionError(errno.EACCES, "it is read-only", str(file))
    write_atomically(file, data)


def keep_copy(folder: Path, file: Path, data: bytes) -> Path | None:
    """Keep what a file of a game held in the editor's folder, and return where."""
    copies = state_folder(folder) / "replaced"
    copy = copies / f"{file.stem[:40]}-{hashlib.sha256(data).hexdigest()[:8]}{file.suffix}"
    with contextlib.suppress(OSError):  # undo does not need the copy
        write_atomically(copy, data, private=True)
        for old in sorted(copies.iterdir(), key=lambda each: each.stat().st_mtime)[:-MAX_COPIES]:
            old.unlink()
        return copy
    return None
