"""Copies of unsaved work, which outlive a crash."""

from __future__ import annotations

import contextlib
import copy
import hashlib
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from tickwright.core.errors import AssetError, ConfigError
from tickwright.editor.model.history import History
from tickwright.editor.model.places import lock_at, state_folder
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.side_drafts import SideDrafts
from tickwright.editor.model.side_files import Content
from tickwright.editor.model.tabs import Tab
from tickwright.files.atomic import write_atomically
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import scene_from_data
from tickwright.scene_files.writer import scene_to_data

DELAY_SECONDS = 1.0


class UnsavedTab(NamedTuple):
    path: str | None
    base: str
    """A digest of the scene file that the work began from."""
    guessed: str
    document: SceneDocument
    touched: list[str]


class UnsavedWork(NamedTuple):
    """What an editor that is no longer running left unsaved."""

    file: Path
    tabs: list[UnsavedTab]
    files: dict[str, Any]
    """What `SideDrafts.store` returned."""


def _digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


def _tab_data(document: SceneDocument, store: SceneStore | None, touched: list[str]) -> dict[str, Any]:
    path, seen, guessed = (store.path, store.seen, store.guessed) if store else (None, None, "")
    scene = scene_to_data(document)
    return {"path": path, "base": _digest(seen), "guessed": guessed, "scene": scene, "touched": touched}


def _read_tab(data: dict[str, Any]) -> UnsavedTab:
    document = scene_from_data(data["scene"])
    return UnsavedTab(data["path"], data["base"], data.get("guessed", ""), document, data.get("touched", []))


class Recovery(QObject):
    """Writes the unsaved tabs shortly after each change, on a thread. Each editor has its own copy."""

    failed = Signal(str)

    def __init__(self, session: EditSession) -> None:
        super().__init__()
        self._session = session
        self._folder = state_folder(session.folder)
        self.file = self._folder / f"unsaved-{uuid.uuid4().hex[:12]}.json"
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._lock = lock_at(self.file.with_suffix(".lock"))
        self._lock.tryLock(0)
        self._side = SideDrafts(self.file)
        self._has_failed = self._is_closed = False
        self._writer = ThreadPoolExecutor(1, "editor recovery")
        self._timer = QTimer(self, singleShot=True, interval=round(DELAY_SECONDS * 1000))
        self._timer.timeout.connect(self.write)
        session.changed.connect(self._soon)
        session.file_changed.connect(self.write)
        session.rearranged.connect(self.flush)

    def drafts(self) -> list[UnsavedWork]:
        """Return what crashed editors left, newest first."""
        found = []
        for file in self._folder.glob("unsaved-*.json"):
            lock = lock_at(file.with_suffix(".lock"))
            if file != self.file and lock.tryLock(0):
                with contextlib.suppress(OSError, ValueError, LookupError, TypeError, ConfigError):
                    data = json.loads(file.read_bytes())
                    tabs = [_read_tab(each) for each in data.get("tabs", [data])]
                    draft = UnsavedWork(file, tabs, data.get("files", {}))
                    found.append((file.stat().st_mtime, draft))
                lock.unlock()
        return [draft for _, draft in sorted(found, key=lambda pair: -pair[0])]

    def restore(self, draft: UnsavedWork) -> None:
        """Open the work, unsaved. If a file has changed since, saving will ask before replacing that."""
        session, is_whole = self._session, True
        opened = [self._open(each) for each in draft.tabs]
        try:
            files = SideDrafts(draft.file).restore(draft.files, session.files)
        except AssetError as error:
            files, is_whole = {}, False
            self.failed.emit(f"Only the scenes have been recovered: {error}")
        for tab, work in zip(opened, draft.tabs, strict=True):
            session.switch(tab)
            own = {path: files.pop(path) for path in list(files) if path in work.touched or tab is opened[-1]}
            document = None if work.document == tab.saved else work.document
            session.edit_files("Recover unsaved work", own, document=document)
        session.look_at_disk()
        if self.flush() and is_whole:
            self.forget(draft)

    def _open(self, work: UnsavedTab) -> Tab:
        """Return a tab with the file as it is saved. It has none if another tab has unsaved work in that."""
        session, saved = self._session, SceneDocument()
        old = session.tab_of(work.path) if work.path else None
        is_taken = old is not None and old.has_edits
        store = SceneStore(session.folder, work.path) if work.path and not is_taken else None
        if store is not None:
            with contextlib.suppress(ConfigError):
                saved = store.load()
            if _digest(store.seen) != work.base:
                store.seen = None
            store.guessed = work.guessed or store.guessed
        if store is None or old is None:
            return Tab(saved, saved, store)
        old.document, old.saved, old.store, old.history = saved, saved, store, History()
        session.refresh()
        return old

    def forget(self, draft: UnsavedWork) -> None:
        with contextlib.suppress(OSError):
            draft.file.unlink()
        SideDrafts(draft.file).sweep({})

    def write(self) -> None:
        self._timer.stop()
        session = self._session
        if not self._is_closed:
            files = {path: (new, session.files.seen[path]) for path, new in session.files.unsaved().items()}
            unsaved = filter(session.is_unsaved, session.tabs)
            tabs = [(tab.document, copy.copy(tab.store), sorted(tab.touched)) for tab in unsaved]
            self._writer.submit(self._store, tabs, files, session.last_change)

    def flush(self) -> bool:
        """Write now and wait. Return whether that worked."""
        self.write()
        self._writer.submit(int).result()
        return not self._has_failed

    def close(self, *, keep: bool = False) -> None:
        """Stop, and remove the copy unless it is to be kept."""
        if not self._is_closed:
            self.write()
            self._is_closed = True
            self._writer.shutdown()
            if not keep:
                self._store([], {})
            self._lock.unlock()

    def _soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _store(
        self,
        tabs: list[tuple[SceneDocument, SceneStore | None, list[str]]],
        files: dict[str, tuple[Content, bytes | None]],
        after: str = "",
    ) -> None:
        try:
            kept = self._side.store(files)
            if tabs:
                data = {"version": 2, "tabs": [_tab_data(*tab) for tab in tabs], "files": kept}
                write_atomically(self.file, json.dumps(data | {"after": after}))
            else:
                self.file.unlink(missing_ok=True)
            self._side.sweep(kept)
            self._has_failed = False
        except OSError as error:
            if not self._has_failed:
                self.failed.emit(f"Unsaved work cannot be kept in {self._folder}: {error.strerror}.")
            self._has_failed = True
