"""Files beside the scene, such as its map, whose edits are undone, saved and recovered with the scene's."""

from __future__ import annotations

import codecs
import contextlib
import html
import json
import re
from collections.abc import Callable, Container, Mapping
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from tickwright.core.errors import AssetError
from tickwright.editor.model.library import scan
from tickwright.editor.model.replacement import ConflictError, Replacement, overwrite
from tickwright.files.paths import locate

_MAX_BYTES = 2**28
_MAY_NAME_FILES = (".json", ".tmx", ".tmj", ".py")


class Content(Protocol):
    """What a side file holds at one step. It never changes, so any thread may read it."""

    @property
    def kind(self) -> str:
        """Its key in `READERS`."""

    @property
    def base(self) -> bytes:
        """The bytes that it was read from, before any edit."""

    def encoded(self) -> bytes:
        """Return what to save."""

    def changes(self) -> Any:
        """Return how it differs from `base`, as JSON data."""


Contents = Mapping[str, Content]
"""By their paths from the game folder."""

READERS: dict[str, Callable[[bytes, Path, Any], Content]] = {}
"""Each takes the bytes, their file, and what `changes` returned or None. It raises `AssetError`."""


class Held(NamedTuple):
    """All that is known of a file that has been edited."""

    now: Content | None
    first: Content | None
    saved: Content | None
    seen: bytes | None


class SideFiles:
    """`now` is part of each step of the history. A file that is not in it is as it was first read."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.now: Contents = {}
        self.seen: dict[str, bytes | None] = {}
        """Each file as last read or written; None if there was none."""
        self.stale: dict[str, str] = {}
        """The files that `look_at_disk` last found "changed" or "gone"."""
        self._first: dict[str, Content] = {}
        self._saved: dict[str, Content | None] = {}
        """Only the files that have been edited at some time."""

    def get(self, path: str) -> Content | None:
        return self.now.get(path) or self._first.get(path)

    def open(self, path: str, kind: str) -> Content:
        """Return a file as it is here, reading it if need be. Raises `AssetError`."""
        if (found := self.get(path)) is None:
            found = self._first[path] = self.read(path, kind)
            self.seen[path] = found.base
            if path in self._saved:
                self._saved[path] = found
        return found

    def read(self, path: str, kind: str) -> Content:
        """Return a file as it is on disk. Raises `AssetError`."""
        if (data := self.on_disk(path)) is None:
            raise AssetError(f"{path}: there is no such file")
        return READERS[kind](data, locate(self.folder, path), None)

    def with_changes(self, changes: Contents) -> Contents:
        """Return what `now` is after an edit. A path that was never opened is a new file."""
        for path in changes:
            self.seen.setdefault(path, None)
            self._saved.setdefault(path, self._first.get(path))
        return {**self.now, **changes}

    def edited(self) -> dict[str, Content | None]:
        """Return the files that are not as saved, with None for one whose making has been undone."""
        return {path: self.get(path) for path, saved in self._saved.items() if self.get(path) is not saved}

    def unsaved(self) -> dict[str, Content]:
        """Return the files that the disk does not hold as they are here."""
        return {path: found for path in (*self.edited(), *self.stale) if (found := self.get(path))}

    def mark_saved(self, path: str, content: Content | None, data: bytes | None) -> None:
        self._saved[path], self.seen[path] = content, data
        self.stale.pop(path, None)

    def held(self) -> dict[str, Held]:
        return {
            path: Held(self.now.get(path), self._first.get(path), saved, self.seen[path])
            for path, saved in self._saved.items()
        }

    def take(self, path: str) -> Held | None:
        """Forget a file, and return it for `put` if it has been edited."""
        held = self.held().get(path)
        self.now = {key: content for key, content in self.now.items() if key != path}
        for known in (self._first, self._saved, self.seen, self.stale):
            known.pop(path, None)
        return held

    def put(self, path: str, held: Held) -> None:
        self.take(path)
        self.mark_saved(path, held.saved, held.seen)
        if held.now is not None:
            self.now = {**self.now, path: held.now}
        if held.first is not None:
            self._first[path] = held.first

    def look_at_disk(self) -> None:
        """Note which files have changed there. One that was never edited is forgotten, to be read again."""
        self.stale = {}
        for path, seen in list(self.seen.items()):
            if (found := self.on_disk(path)) == seen:
                continue
            if path not in self._saved:
                del self._first[path], self.seen[path]
            elif self.get(path) is not None:
                self.stale[path] = "gone" if found is None else "changed"

    def check(self, paths: Container[str]) -> None:
        """Raise `ConflictError` if saving would replace what another program has written."""
        for path in self.unsaved():
            if path in paths and self.on_disk(path) not in (self.seen[path], None):
                raise ConflictError(path)

    def save(self, paths: Container[str]) -> None:
        """Write the files, each before those that led to it. Raises `OSError`."""
        unsaved = self.unsaved()
        due = {path: unsaved[path].encoded() for path in self.seen if path in unsaved and path in paths}
        for path, content in unsaved.items():  # a new file from another tab, without which these would break
            if path not in due and self.on_disk(path) is None and any(_names(d, path) for d in due.values()):
                due[path] = content.encoded()
        for path, data in reversed(due.items()):
            if self.on_disk(path) in (self.seen[path], None):
                overwrite(locate(self.folder, path), data)
            else:
                Replacement(self.folder, path, data)  # which keeps a copy
            self.mark_saved(path, unsaved[path], data)

    def remove_undone(self, paths: Container[str]) -> None:
        """Remove the files whose making has been undone, unless they have been changed or are in use."""
        undone = [path for path in self.edited() if path in paths]
        left = [path for path in undone if self.on_disk(path) == self.seen[path]]
        while free := [path for path in left if not self.is_named(path)]:  # a map goes before its tileset
            for path in free:
                left.remove(path)
                with contextlib.suppress(OSError):
                    Replacement(self.folder, path, None)
        for path in undone:
            self.mark_saved(path, None, None)

    def is_taken(self, path: str) -> bool:
        is_undone = path in self.edited() and self.get(path) is None
        return self.get(path) is not None or (locate(self.folder, path).exists() and not is_undone)

    def free_path(self, path: str) -> str:
        """Return a path, with a number if it is taken."""
        stem, _, suffix = path.rpartition(".")
        paths = (f"{stem}-{number}.{suffix}" if number > 1 else path for number in count(1))
        return next(each for each in paths if not self.is_taken(each))

    def depends_on(self, user: str, path: str) -> bool:
        """Tell whether a file names another, which exists only here."""
        content = self.get(user) if user != path and self.seen.get(path) is None else None
        return content is not None and _names(content.encoded(), path)

    def is_named(self, path: str) -> bool:
        """Tell whether another scene, map or script on disk names a file."""
        others = (other for other in scan(self.folder, {}) if other.lower().endswith(_MAY_NAME_FILES))
        return any(_names(self.on_disk(other) or b"", path) for other in others if other != path)

    def on_disk(self, path: str) -> bytes | None:
        file = locate(self.folder, path)
        try:
            if not file.is_file():
                return None
            with file.open("rb") as source:
                return source.read(min(file.stat().st_size, _MAX_BYTES) + 1)
        except OSError:
            return b"\0unreadable"


def _names(data: bytes, path: str) -> bool:
    """Tell whether some text has a path that ends in a file's name, or uses a script as a module."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data.decode("utf_16", "replace").encode()
    name = path.rpartition("/")[2]
    spellings = map(re.escape, (name, html.escape(name, quote=False), json.dumps(name)[1:-1]))
    pattern = f"[\"'/](?:{'|'.join(spellings)})[\"']"
    if name.endswith(".py"):
        module = re.escape(name.removesuffix(".py"))
        pattern += rf"""|["']{module}:|\b(import|from) +{module}(?!\w)"""
    return re.search(pattern.encode(errors="replace"), data) is not None
