"""Writing a file so that a crash leaves the old contents or the new, never a mixture."""

import contextlib
import os
import re
import shutil
import time
from pathlib import Path
from typing import BinaryIO

from tickwright.files.locks import try_lock

_DRAFT_NAME = re.compile(r"\..+\.tickwright-[0-9a-f]{8}\.tmp", re.DOTALL)
_REPLACE_ATTEMPTS = 10
_IS_WINDOWS = os.name == "nt"


def write_atomically(path: str | os.PathLike[str], data: bytes | str, *, private: bool = False) -> None:
    """Replace a file's contents in one step, as a `Draft` does. Text is written as UTF-8.

    On `OSError` the old file is as it was and nothing is left beside it.
    """
    payload = data.encode() if isinstance(data, str) else data
    draft = Draft(path, private=private)
    try:
        draft.write(payload)
        draft.commit()
    finally:
        draft.discard()


class Draft:
    """The new contents of a file, written beside it until `commit` puts them in its place.

    Making one makes the folder if need be, and removes the drafts that killed processes have left in it.
    The file keeps its permissions, unless it is `private` to its owner, and a symbolic link keeps pointing
    at it. A pipe or a device is written directly. After an `OSError`, call `discard`.
    """

    def __init__(self, path: str | os.PathLike[str], *, private: bool = False) -> None:
        self._target = Path(os.path.realpath(path))
        self._draft: Path | None = None
        self._set_aside: tuple[Path, BinaryIO] | None = None
        self._file: BinaryIO
        if os.path.exists(path) and not os.path.isfile(path):
            self._file = Path(path).open("wb", buffering=0)  # noqa: SIM115
            return
        self._target.parent.mkdir(parents=True, exist_ok=True)
        sweep_drafts(self._target.parent)
        mode = 0o600 if private else 0o666
        while True:
            self._draft = self._draft_path()
            self._file = open(self._draft, "xb", 0, opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
            if _hold(self._file) and self._draft.exists():
                break
            self._file.close()  # another process swept it up before it was held
        if not private:
            with contextlib.suppress(OSError):  # a new file, or a disk without permissions
                shutil.copymode(self._target, self._draft)

    def write(self, data: bytes) -> None:
        """Add to the file, with no buffer."""
        rest = memoryview(data)
        while rest:
            rest = rest[self._file.write(rest) :]

    def publish(self) -> None:
        """Take the file's place already and go on writing, for a file whose beginning is worth having.

        A kill then leaves what was written so far, while `discard` still brings the old file back.
        """
        if self._draft is None:
            return
        if self._target.exists() and self._target.stat().st_size:
            old = self._draft_path()
            replace(self._target, old)
            self._set_aside = old, old.open("rb")
            _hold(self._set_aside[1])
        self._move_into_place()
        self._file = self._target.open("ab", buffering=0)

    def commit(self) -> None:
        """Finish the file, and give up the old one."""
        if self._draft is not None or self._set_aside is not None:
            os.fsync(self._file.fileno())
        self._move_into_place()
        if self._set_aside is not None:
            (old, held), self._set_aside = self._set_aside, None
            held.close()
            with contextlib.suppress(OSError):
                old.unlink()

    def discard(self) -> None:
        """Leave the old file as it was. After `commit` it does nothing, and it never raises.

        What was published where there was no file stays.
        """
        with contextlib.suppress(OSError):
            self._file.close()
        with contextlib.suppress(OSError):
            if self._set_aside is not None:
                (old, held), self._set_aside = self._set_aside, None
                held.close()
                replace(old, self._target)
        with contextlib.suppress(OSError):
            if self._draft is not None:
                self._draft.unlink()

    def _draft_path(self) -> Path:
        return self._target.with_name(f".{self._target.name[:40]}.tickwright-{os.urandom(4).hex()}.tmp")

    def _move_into_place(self) -> None:
        if _IS_WINDOWS:  # it cannot rename an open file
            self._file.close()
        if self._draft is not None:
            replace(self._draft, self._target)
            self._draft = None
        self._file.close()


def sweep_drafts(folder: Path) -> None:
    """Remove the drafts in a folder that no living process holds."""
    with contextlib.suppress(OSError):
        for name in filter(_DRAFT_NAME.fullmatch, os.listdir(folder)):
            with contextlib.suppress(OSError):
                if _IS_WINDOWS:  # it refuses while the file is open
                    os.unlink(folder / name)
                    continue
                with open(folder / name, "rb") as file:
                    if try_lock(file.fileno()):
                        os.unlink(folder / name)


def replace(source: Path, target: Path) -> None:
    """Rename in one step, over whatever file is there."""
    if _IS_WINDOWS:  # virus scanners and indexers hold a file open for a moment after each change
        for _ in range(_REPLACE_ATTEMPTS):
            try:
                return os.replace(source, target)
            except PermissionError:
                time.sleep(0.05)
    return os.replace(source, target)


def _hold(draft: BinaryIO) -> bool:
    """Keep `sweep_drafts` away from an open file. False if a sweep has it already."""
    try:
        return _IS_WINDOWS or try_lock(draft.fileno())
    except OSError:  # a disk without locks, where nothing is swept
        return True
