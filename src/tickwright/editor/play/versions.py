"""Remembers the files that a play has read, so that a rewind reads what was there at the time."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from tickwright.editor.play.messages import Version

_KEPT = frozenset({".py", ".json", ".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".ldtk", ".ldtkl"})
"""Code, prefabs, sheets and maps. Pictures and sounds are large, and seldom decide what happens."""


class Versions:
    """Any thread may call `revise`. `tell` is given each version that is new."""

    def __init__(self, known: Iterable[Version], tell: Callable[[Version], object]) -> None:
        self.reloads = 0
        self.is_replaying = False
        self.unsaved: dict[Path, bytes] = {}
        """Files that are open in the editor, as they are there."""
        self._known: dict[str, list[Version]] = {}
        self._tell = tell
        self._on_trial: list[Version] | None = None
        self._lock = threading.Lock()
        for version in known:
            self._known.setdefault(version.path, []).append(version)

    def revise(self, path: Path, content: bytes) -> bytes:
        """Return what the game is to find in a file that holds `content`."""
        if path in self.unsaved or path.suffix.lower() not in _KEPT:
            return self.unsaved.get(path, content)
        earlier = [version for version in self._known.get(str(path), ()) if version.reloads <= self.reloads]
        if earlier and self.is_replaying:
            return earlier[-1].content
        version = Version(self.reloads, str(path), content)
        if not earlier or earlier[-1].content != version.content:
            with self._lock:
                if self._on_trial is None:
                    self._keep(version)
                else:
                    self._on_trial.append(version)
        return version.content

    def begin_reload(self) -> None:
        with self._lock:
            self.reloads += 1
            self._on_trial = []

    def end_reload(self, has_changed_the_game: bool) -> None:
        """Keep what was read since `begin_reload`, unless nothing came of it."""
        with self._lock:
            read, self._on_trial = self._on_trial or [], None
            if has_changed_the_game:
                for version in dict.fromkeys(read):
                    self._keep(version)
            else:
                self.reloads -= 1

    def _keep(self, version: Version) -> None:
        self._known.setdefault(version.path, []).append(version)
        self._tell(version)
