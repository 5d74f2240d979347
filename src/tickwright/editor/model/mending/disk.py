"""Moving and writing several files, all or none, whenever the editor is killed."""

from __future__ import annotations

import contextlib
import errno
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from tickwright.editor.model.places import lock_at, state_folder
from tickwright.editor.model.replacement import overwrite
from tickwright.files.atomic import write_atomically

Moves = Sequence[tuple[Path, Path]]
Writes = Mapping[Path, tuple[bytes, bytes]]
"""What each file holds and is to hold, by its place after the moves."""


def is_taken(source: Path, target: Path) -> bool:
    """On a disk that ignores letter case, a file is not in the way of its own new spelling."""
    if not os.path.lexists(target):
        return False
    is_respelled = str(source).casefold() == str(target).casefold()
    return not is_respelled or target.name in os.listdir(target.parent)


@contextlib.contextmanager
def changing(folder: Path, moves: Moves, writes: Writes) -> Iterator[str]:
    """Make the change, or raise `OSError` with none of it made. Yield its name.

    It is final when the block ends, or as soon as a copy of unsaved work says that it comes "after" it.
    """
    journal = state_folder(folder) / f"changing-{uuid.uuid4().hex[:12]}.json"
    journal.parent.mkdir(parents=True, exist_ok=True)
    lock = lock_at(journal.with_suffix(".lock"))
    lock.tryLock(0)
    texts = {str(file): [data.decode("latin_1") for data in pair] for file, pair in writes.items()}
    places = [[str(source), str(target)] for source, target in moves]
    try:
        write_atomically(journal, json.dumps({"version": 1, "moves": places, "writes": texts}), private=True)
        try:
            for source, target in moves:
                _move(source, target)
            for file, (_, new) in writes.items():
                overwrite(file, new)
        except OSError:
            _take_back(moves, writes)
            journal.unlink()
            raise
        try:
            yield journal.stem
        finally:
            with contextlib.suppress(OSError):
                journal.unlink()
    finally:
        lock.unlock()


def take_back_unfinished(folder: Path) -> None:
    """Undo what an editor was in the middle of when it was killed."""
    for journal in state_folder(folder).glob("changing-*.json"):
        lock = lock_at(journal.with_suffix(".lock"))
        if lock.tryLock(0):
            with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
                data = json.loads(journal.read_bytes())
                writes = {
                    Path(file): (old.encode("latin_1"), new.encode("latin_1"))
                    for file, (old, new) in data["writes"].items()
                }
                if not any(_follows(draft, journal) for draft in journal.parent.glob("unsaved-*.json")):
                    _take_back([(Path(source), Path(target)) for source, target in data["moves"]], writes)
                journal.unlink()
            lock.unlock()


def _follows(draft: Path, journal: Path) -> bool:
    with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
        return bool(json.loads(draft.read_bytes())["after"] == journal.stem)
    return False


def _take_back(moves: Moves, writes: Writes) -> None:
    for file, (old, new) in writes.items():
        if file.is_file() and file.read_bytes() == new:
            write_atomically(file, old)
    for source, target in reversed(moves):
        if os.path.lexists(target) and not is_taken(target, source):
            _move(target, source)


def _move(source: Path, target: Path) -> None:
    if is_taken(source, target):
        raise OSError(errno.EEXIST, "another file has that name", str(target))
    source.lstat()  # no folder is made for a file that has gone
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        # Across disks, a file appears whole and then goes whole, each by a rename.
        arriving, leaving = (each.with_name(f".{uuid.uuid4().hex[:12]}.tmp") for each in (target, source))
        try:
            if _is_folder(source):
                shutil.copytree(source, arriving, symlinks=True)
            else:
                shutil.copy2(source, arriving, follow_symlinks=False)
            arriving.rename(target)
            source.rename(leaving)
        finally:
            for each in (arriving, leaving):
                shutil.rmtree(each, ignore_errors=True) if _is_folder(each) else each.unlink(missing_ok=True)


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()
