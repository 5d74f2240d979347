"""Which entities are locked or hidden in the viewport. It is the editor's own memory, and in no scene."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Callable, Iterable
from typing import Literal
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from tickwright.editor.model.places import state_folder
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.tabs import Tab
from tickwright.files.atomic import write_atomically

Flag = Literal["locked", "hidden"]
FLAGS: tuple[Flag, ...] = ("locked", "hidden")
Flagged = dict[Flag, frozenset[str]]


class Locks(QObject):
    """It goes by ids, and keeps those of deleted entities, so renaming and undoing lose nothing."""

    changed = Signal()

    def __init__(self, session: EditSession) -> None:
        super().__init__()
        self._session, self._file = session, state_folder(session.folder) / "locks.json"
        self._of_tabs: WeakKeyDictionary[Tab, Flagged] = WeakKeyDictionary()
        self._of_files: dict[str, Flagged] = {}
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
            for path, ids in json.loads(self._file.read_bytes())["scenes"].items():
                self._of_files[path] = {flag: frozenset(map(str, ids[flag])) for flag in FLAGS}
        self._written = dict(self._of_files)
        session.file_changed.connect(self._write)
        session.moved.connect(self._follow)

    def own(self, flag: Flag) -> frozenset[str]:
        """Return the entities of the scene in front that have a flag themselves."""
        tab = self._session.tab
        if tab not in self._of_tabs:
            self._of_tabs[tab] = self._of_files.get(tab.path or "") or dict.fromkeys(FLAGS, frozenset())
        return self._of_tabs[tab][flag]

    def has(self, flag: Flag, id: str) -> bool:
        """Tell whether an entity has a flag, or is below one that has."""
        own = self.own(flag)
        return bool(own) and (id in own or not own.isdisjoint(self._session.outline.ancestors(id)))

    def is_free(self, id: str) -> bool:
        """Tell whether the viewport may pick and drag an entity."""
        return not (self.has("locked", id) or self.has("hidden", id))

    def knows(self, id: str) -> bool:
        return id in self._session.outline.entities

    def toggle(self, flag: Flag, ids: Iterable[str]) -> None:
        """Give entities a flag, or take it from them if they all have it."""
        own, chosen = self.own(flag), frozenset(ids)
        self._set(flag, own - chosen if chosen <= own else own | chosen)

    def clear(self, flag: Flag) -> None:
        self._set(flag, frozenset())

    def _set(self, flag: Flag, ids: frozenset[str]) -> None:
        if ids != self.own(flag):
            self._of_tabs[self._session.tab] = self._of_tabs[self._session.tab] | {flag: ids}
            self._write()
            self.changed.emit()

    def _follow(self, moved: Callable[[str], str]) -> None:
        pairs = sorted(self._of_files.items(), key=lambda pair: moved(pair[0]) != pair[0])
        self._of_files = {moved(path): flagged for path, flagged in pairs}

    def _write(self) -> None:
        tabs = [tab for tab in self._session.tabs if tab in self._of_tabs]
        known = self._of_files | {tab.path: self._of_tabs[tab] for tab in tabs if tab.path}
        self._of_files = {path: flagged for path, flagged in known.items() if any(flagged.values())}
        if self._of_files != self._written:
            self._written = dict(self._of_files)
            scenes = {
                path: {flag: sorted(ids[flag]) for flag in FLAGS} for path, ids in self._written.items()
            }
            with contextlib.suppress(OSError):
                write_atomically(self._file, json.dumps({"version": 1, "scenes": scenes}))
