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
from tickwright.editor.model.places import lock_at, state_folder
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.side_drafts import SideDrafts
from tickwright.editor.model.side_files import Content
from tickwright.files.atomic import write_atomically
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import scene_from_data
from tickwright.scene_files.writer import scene_to_data

DELAY_SECONDS = 1.0


class UnsavedWork(NamedTuple):
    """What an editor that is no longer running left unsaved."""

    file: Path
    path: str | None
    base: str
    """A digest of the scene file that the work began from."""
    guessed: str
    document: SceneDocument
    files: dict[str, Any]
    """What `SideDrafts.store` returned."""


def _digest(data: bytes | None) -> str:
    return hashlib.sha256(data or b"").hexdigest()


class Recovery(QObject):
    """Writes the document shortly after each change, on a thread. Each running editor has its own copy."""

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

    def drafts(self) -> list[UnsavedWork]:
        """Return what crashed editors left, newest first."""
        found = []
        for file in self._folder.glob("unsaved-*.json"):
            lock = lock_at(file.with_suffix(".lock"))
            if file != self.file and lock.tryLock(0):
                with contextlib.suppress(OSError, ValueError, LookupError, TypeError, ConfigError):
                    data = json.loads(file.read_bytes())
                    document = scene_from_data(data["scene"])
                    guessed, files = data.get("guessed", ""), data.get("files", {})
                    draft = UnsavedWork(file, data["path"], data["base"], guessed, document, files)
                    found.append((file.stat().st_mtime, draft))
                lock.unlock()
        return [draft for _, draft in sorted(found, key=lambda pair: -pair[0])]

    def restore(self, draft: UnsavedWork) -> None:
        """Open the work, unsaved. If its file has changed since, saving will ask before replacing that."""
        store = SceneStore(self._session.folder, draft.path) if draft.path else None
        saved = SceneDocument()
        if store is not None:
            with contextlib.suppress(ConfigError):
                saved = store.load()
            if _digest(store.seen) != draft.base:
                store.seen = None
            store.guessed = draft.guessed or store.guessed
        self._session.start(saved, store)
        try:
            files = SideDrafts(draft.file).restore(draft.files, self._session.files)
        except AssetError as error:
            self._session.edit("Recover unsaved work", lambda _: draft.document)
            return self.failed.emit(f"Only the scene has been recovered: {error}")
        document = None if draft.document == saved else draft.document
        self._session.edit_files("Recover unsaved work", files, document=document)
        self._session.look_at_disk()
        if self.flush():
            self.forget(draft)
        return None

    def forget(self, draft: UnsavedWork) -> None:
        with contextlib.suppress(OSError):
            draft.file.unlink()
        SideDrafts(draft.file).sweep({})

    def write(self) -> None:
        self._timer.stop()
        session = self._session
        if not self._is_closed:
            files = {path: (new, session.files.seen[path]) for path, new in session.files.unsaved().items()}
            document = session.document if session.is_dirty else None
            self._writer.submit(self._store, document, copy.copy(session.store), files)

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
                self._store(None, None, {})
            self._lock.unlock()

    def _soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _store(
        self,
        document: SceneDocument | None,
        store: SceneStore | None,
        files: dict[str, tuple[Content, bytes | None]],
    ) -> None:
        try:
            kept = self._side.store(files)
            if document is None:
                self.file.unlink(missing_ok=True)
            else:
                path, seen, guessed = (store.path, store.seen, store.guessed) if store else (None, None, "")
                data = {
                    "path": path,
                    "base": _digest(seen),
                    "guessed": guessed,
                    "scene": scene_to_data(document),
                    "files": kept,
                }
                write_atomically(self.file, json.dumps(data))
            self._side.sweep(kept)
            self._has_failed = False
        except OSError as error:
            if not self._has_failed:
                self.failed.emit(f"Unsaved work cannot be kept in {self._folder}: {error.strerror}.")
            self._has_failed = True
