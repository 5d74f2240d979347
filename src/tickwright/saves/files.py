"""A folder of saves, which several processes may use and any of them may die in.

Changes are written into `.draft/`. Renaming that to `.ready/` is the one step that makes them all count, and
the files are then moved up. An empty file there stands for a deletion. Readers look in `.ready/` first, so
they need neither the lock nor a disk that can be written.
"""

import contextlib
import hashlib
import itertools
import os
import shutil
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from tickwright.core.errors import ConfigError, SaveError
from tickwright.core.faults import logger
from tickwright.files.atomic import replace, write_atomically
from tickwright.files.file_names import avoid_devices
from tickwright.files.locks import try_lock
from tickwright.files.textfile import read_bytes
from tickwright.saves.format import MAX_SAVE_BYTES, checked_text

MAX_FILE_NAME_BYTES = 240
"""Leaves room for ".displaced-1" and the like."""
MAX_DISPLACED = 20
"""How many displaced saves of one name a run keeps: the first ones, and the newest."""
LOCK_PATIENCE = 8.0

_DRAFT, _READY = ".draft", ".ready"
_UNKNOWN = b""


def file_name(name: str) -> str:
    """Return a save's file name, which is its own even on a disk that ignores letter case."""
    marked = "".join(f"^{letter}" if letter != letter.lower() else letter for letter in name)
    return avoid_devices(marked) + ".json"


class SaveFiles:
    """Reads and writes one folder of saves, and destroys no save that this game has not seen.

    A folder that does not exist yet begins as a copy of `earlier`, which is never changed.
    """

    def __init__(self, folder: Path, earlier: Path | None = None) -> None:
        self.folder = folder
        self._earlier = earlier
        self._opened = time.time_ns()
        self._seen: dict[str, bytes] = {}
        """By file name, the digest of what this game last read or wrote."""
        self._displaced: defaultdict[str, list[Path]] = defaultdict(list)
        if earlier is not None or os.path.isdir(folder):
            with contextlib.suppress(OSError), self._locked(patience=0):  # else the first write tidies up
                pass

    def read(self, name: str) -> str | None:
        """Return a save as strict JSON, or None if it is missing or damaged. Else raises `SaveError`."""
        file = file_name(name)
        self._seen[file] = _UNKNOWN
        try:
            folder = self._earlier if self._earlier and not _exists(self.folder) else self.folder
            content = _content(folder, file)
        except SaveError:
            raise
        except OSError as error:
            raise SaveError(f"{self.folder / file}: cannot be read: {error.strerror}") from None
        if content is None:
            return None
        try:
            text = checked_text(content, str(folder / file))
        except ConfigError as damage:
            try:
                with self._locked(patience=0):
                    self._keep_if_damaged(file, _content(self.folder, file) or b"")
            except OSError:  # the next write tries again
                logger.warning("A save is damaged. %s", damage)
            return None
        self._seen[file] = _digest(content)
        return text

    def write(self, changes: Mapping[str, str | None]) -> None:
        """Make all of the changes or none, even if the process dies. None deletes. Raises `OSError`."""
        contents = {file_name(name): (text or "").encode() for name, text in changes.items()}
        draft = self.folder / _DRAFT
        with self._locked(LOCK_PATIENCE):
            try:
                draft.mkdir()
                for file, content in contents.items():
                    _write_through(draft / file, content, like=self.folder / file)
                for file, content in contents.items():
                    self._keep_if_unseen(file, content)
                _rename_through(draft, self.folder / _READY)
            finally:
                shutil.rmtree(draft, ignore_errors=True)
            self._seen.update((file, _digest(content)) for file, content in contents.items())
            self._move_up()

    @contextlib.contextmanager
    def _locked(self, patience: float) -> Iterator[None]:
        """Have the folder alone, with whatever a dead process began finished or swept away."""
        self.folder.parent.mkdir(parents=True, exist_ok=True)
        with self.folder.with_name(f".{self.folder.name}.lock").open("ab") as lock:
            give_up = time.monotonic() + patience
            while not _take(lock.fileno()):
                if time.monotonic() >= give_up:
                    raise TimeoutError("another copy of the game is holding the folder")
                time.sleep(0.005)
            if self._earlier is not None and not _exists(self.folder):
                self._copy_from(self._earlier)
            self.folder.mkdir(exist_ok=True)
            shutil.rmtree(self.folder / _DRAFT, ignore_errors=True)
            for draft in self.folder.glob(".*.tmp"):
                with contextlib.suppress(OSError):
                    draft.unlink()
            self._move_up()
            yield

    def _move_up(self) -> None:
        ready = self.folder / _READY
        if not _exists(ready):
            return
        for file in os.listdir(ready):
            new, path = ready / file, self.folder / file
            if not new.stat().st_size:
                path.unlink(missing_ok=True)
            elif path.is_symlink():
                write_atomically(path, new.read_bytes())
            else:
                replace(new, path)
            new.unlink(missing_ok=True)
        ready.rmdir()

    def _copy_from(self, earlier: Path) -> None:
        draft = self.folder.with_name(f".{self.folder.name}{_DRAFT}")
        shutil.rmtree(draft, ignore_errors=True)
        try:
            for part in filter(lambda part: _exists(earlier / part), ("", _READY)):
                (draft / part).mkdir()
                for old in (earlier / part).iterdir():
                    if old.suffix == ".json" and old.is_file():
                        _write_through(draft / part / old.name, old.read_bytes(), like=old)
                        os.utime(draft / part / old.name, (old.stat().st_mtime,) * 2)
            _rename_through(draft, self.folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
        logger.info("The game's earlier saves are copied from %s to %s.", earlier, self.folder)

    def _keep_if_unseen(self, file: str, new: bytes) -> None:
        """Keep a file that is about to be replaced, unless the game knows it or it is from an earlier run."""
        path = self.folder / file
        try:
            old = _content(self.folder, file)
            if old is None or (old and old == new) or _digest(old) == self._seen.get(file):
                return
            if self._keep_if_damaged(file, old):
                return
        except SaveError as error:
            kept = path.rename(_free_path(path, "displaced"))
            logger.warning("A save that cannot be loaded has been kept as %s. %s", kept, error)
            return
        if file not in self._seen and path.stat().st_mtime_ns < self._opened:
            return
        places = self._displaced[file]
        is_new = len(places) < MAX_DISPLACED
        kept = _free_path(path, "displaced") if is_new else places[-1]
        write_atomically(kept, old)
        self._seen[file] = _digest(old)
        if is_new:
            places.append(kept)
            logger.warning(
                "%s holds a save that this game has not loaded, perhaps from another copy of it. "
                "That save has been kept as %s.",
                file,
                kept,
            )

    def _keep_if_damaged(self, file: str, content: bytes) -> bool:
        path = self.folder / file
        try:
            checked_text(content, str(path))
        except ConfigError as damage:
            kept = path.rename(_free_path(path, "damaged"))
            logger.warning("A save is damaged, and has been kept as %s. %s", kept.name, damage)
            return True
        return False


def _content(folder: Path, file: str) -> bytes | None:
    """Return what a save's file holds, or None if there is none. Raises `OSError`."""
    ready = folder / _READY / file
    for path in filter(_exists, (ready, folder / file)):
        try:
            content = read_bytes(path, max_bytes=MAX_SAVE_BYTES)
        except ConfigError as error:
            if _exists(path):  # or else a writer has just moved it
                raise SaveError(str(error)) from None
        else:
            return None if path is ready and not content else content
    return None


def _exists(path: Path) -> bool:
    """Unlike `Path.exists`, raise where it cannot be known."""
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return False
    return True


def _free_path(path: Path, word: str) -> Path:
    paths = (path.with_name(f"{path.name}.{word}-{number}") for number in itertools.count(1))
    return next(itertools.filterfalse(_exists, paths))


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def _take(lock: int) -> bool:
    try:
        return try_lock(lock)
    except OSError:  # a disk without locks
        return True


def _write_through(path: Path, content: bytes, *, like: Path) -> None:
    with path.open("wb") as file:
        if like.is_file() and os.access(like, os.R_OK | os.W_OK):
            with contextlib.suppress(OSError):  # a disk without permissions
                shutil.copymode(like, path)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _rename_through(folder: Path, target: Path) -> None:
    """Rename a folder so that a power cut finds it whole under one name or the other."""
    _sync_folder(folder)
    replace(folder, target)
    _sync_folder(target.parent)


def _sync_folder(folder: Path) -> None:
    with contextlib.suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
