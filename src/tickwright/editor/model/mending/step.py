"""One step of undo that moves and writes files, and changes every tab that shows them."""

from __future__ import annotations

import contextlib
import itertools
import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tickwright.core.errors import AssetError, ConfigError
from tickwright.editor.model.history import State, Step
from tickwright.editor.model.mending.disk import Moves, changing
from tickwright.editor.model.mending.paths import moved
from tickwright.editor.model.replacement import keep_copy
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.session import EditSession
from tickwright.editor.model.side_files import READERS, Content, Held
from tickwright.editor.model.tabs import Tab
from tickwright.scene_files.model import SceneDocument

_NUMBERS = itertools.count()


@dataclass
class Change:
    """What is to happen. Files go by the paths that they have before it."""

    moves: Moves = ()
    """One that begins or ends outside the game folder adds or removes a file."""
    texts: dict[str, tuple[bytes, bytes]] = field(default_factory=dict)
    """What files hold, and are to hold."""
    documents: dict[Tab, SceneDocument] = field(default_factory=dict)
    side_file: Callable[[str, bytes], bytes] = lambda _path, data: data
    """Mends the unsaved work in a side file."""


class SharedStep:
    """It is undone in all of its tabs at once, so it must be the latest step in each of them."""

    def __init__(self, session: EditSession, label: str, change: Change) -> None:
        self._session, self._label, self._change = session, label, change
        self._moves, self._texts = list(change.moves), change.texts
        self._is_done, self._number = False, next(_NUMBERS)
        self._steps: dict[Tab, Step] = {}
        self._homes: dict[Tab, tuple[str | None, SceneStore, SceneDocument]] = {}
        """A tab's path, with its file and saved document on the step's other side."""
        self._held: dict[str, Held | None] = {}
        """The side files that are mended, on the other side."""
        self._put: set[str] = set()
        """Those that it has put in place on this side."""
        self._left: Mapping[str, Content] = session.files.now
        self._new_folders = [p for _, target in self._moves for p in target.parents if not p.exists()]
        self._listings: dict[Path, set[tuple[Path, int]]] = {}
        """What is in the files and folders that leave the game on the other side."""

    def do(self) -> bool:
        """Return whether it could be done. If not, nothing has changed and the session has said why."""
        session = self._session
        try:
            for path, held in session.files.held().items():
                self._mend_side_file(path, held)
            for tab in session.tabs:
                self._join(tab)
        except (AssetError, ConfigError) as error:
            return self._refuse(str(error))
        if not self._flip(lambda tab, step: tab.history.record(step)):
            return False
        for tab in session.tabs:
            if any(step.shared for step in tab.history.undone):
                tab.history.undone.clear()
        return True

    def swap(self) -> None:
        steps = {t: s for t, s in self._steps.items() if any(each is s for each in self._side_of(t))}
        if not self._is_done and (gone := [t for t in self._session.tabs if t in self._steps.keys() - steps]):
            self._refuse(f"{gone[0].name} has been edited since.")
            return
        self._steps = steps
        if obstacle := self._obstacle():
            self._refuse(obstacle)
        elif self._flip(lambda tab, _: tab.history.undo() if self._is_done else tab.history.redo()):
            self._session.noted.emit(f"{self._label}: {'done again' if self._is_done else 'undone'}.")

    def has_written(self, path: str, content: bytes | None) -> bool:
        if content is None:  # it may have been moved away
            return any((self._session.folder / path).is_relative_to(home) for _, home in self._moves)
        return path in self._texts and self._texts[path][0] == content

    def _side_of(self, tab: Tab) -> list[Step]:
        if tab not in self._session.tabs:
            return []
        return tab.history.done if self._is_done else tab.history.undone

    def _must_wait_for(self, other: object) -> bool:
        """Files move back in the reverse of the order in which they moved, whatever the tab."""
        if not isinstance(other, SharedStep) or other is self or not other._moves:
            return False
        return other._number > self._number if self._is_done else other._number < self._number

    def _moved(self, path: str) -> str:
        folder = self._session.folder
        inside = (pair for pair in self._moves if all(each.is_relative_to(folder) for each in pair))
        return moved(
            {a.relative_to(folder).as_posix(): b.relative_to(folder).as_posix() for a, b in inside}, path
        )

    def _concerns(self, path: str) -> bool:
        return path in self._texts or path in self._held or self._moved(path) != path

    def _mend_side_file(self, path: str, held: Held) -> None:
        if (content := held.now or held.first) is None:
            return
        old = content.encoded()
        if (new := self._change.side_file(path, old)) != old or path in self._texts:
            read, file = READERS[content.kind], self._session.folder / path
            seen = self._texts[path][1] if self._texts.get(path, [b""])[0] == held.seen else held.seen
            saved = read(seen, file, None) if seen else None
            self._held[path] = Held(
                None if content is held.saved else read(new, file, None), saved, saved, seen
            )

    def _join(self, tab: Tab) -> None:
        document = self._change.documents.get(tab, tab.document)
        if tab.store is not None and (text := self._texts.get(tab.store.path)) and text[0] == tab.store.seen:
            store = tab.store.at(self._moved(tab.store.path))
            store.seen, saved = text[1], store.learn(text[1])
            self._homes[tab] = tab.path, store, saved
            document = saved if document == saved or not tab.has_edits else document
        is_concerned = any(map(self._concerns, [*tab.touched, *filter(None, [tab.path])]))
        if tab is self._session.tab or document is not tab.document or is_concerned:
            before = State(tab.document, tab.selection, {})
            self._steps[tab] = Step(self._label, before, before._replace(document=document), shared=self)

    def _obstacle(self) -> str:
        session, files = self._session, self._session.files
        for tab in session.tabs:
            is_buried = tab in self._steps and self._side_of(tab)[-1] is not self._steps[tab]
            if is_buried or any(self._must_wait_for(step.shared) for step in self._side_of(tab)):
                return f"{'undo' if self._is_done else 'redo'} the other steps in {tab.name} first."
            if tab not in self._steps and tab.path in self._texts and tab.has_edits:
                return f"{tab.name} has been edited since."
        for path in filter(self._concerns, {**files.now, **self._left}):
            if files.now.get(path) is not self._left.get(path):
                return f"{path} has been edited since."
        for path, (expected, _) in self._texts.items():
            ours = [expected, *(t.store.seen for t in self._steps if t.store and t.path == path)]
            if (content := files.get(path)) and (path in self._put or content.base == expected):
                ours.append(files.seen[path])
            if (found := files.on_disk(path)) is None or found not in ours:
                return f"{path} has been changed since."
        for source, listing in self._listings.items():
            if _listing(source) - listing:
                return (
                    f"{source.name} has been {'given other files' if source.is_dir() else 'changed'} since."
                )
        return ""

    def _flip(self, note: Callable[[Tab, Step], object]) -> bool:
        session, folder = self._session, self._session.folder
        texts = {
            self._moved(path): (session.files.on_disk(path) or b"", new)
            for path, (_, new) in self._texts.items()
        }
        for path, (expected, _) in self._texts.items():
            if (found := texts[self._moved(path)][0]) != expected:  # it has been saved since
                keep_copy(folder, folder / path, found)
        try:
            with changing(folder, self._moves, {folder / path: pair for path, pair in texts.items()}) as name:
                self._flip_side_files()
                for tab in session.tabs:
                    self._flip_tab(tab, note)
                session.moved.emit(self._moved)
                self._is_done = not self._is_done
                self._texts = {path: (new, old) for path, (old, new) in texts.items()}
                self._moves = [(target, source) for source, target in reversed(self._moves)]
                self._listings = {a: _listing(a) for a, b in self._moves if not b.is_relative_to(folder)}
                session.last_change = name
                session.refresh()
                session.rearranged.emit()
        except OSError as error:
            return self._refuse(f"{os.path.basename(error.filename or '')}: {error.strerror}.".lstrip(": "))
        finally:
            for made in () if self._is_done else self._new_folders:
                with contextlib.suppress(OSError):
                    made.rmdir()
        return True

    def _flip_side_files(self) -> None:
        files, mended = self._session.files, {*self._texts, *self._held}
        taken = {path: files.take(path) for path in list(files.seen) if self._concerns(path)}
        for path, held in (taken | {path: self._held.get(path) for path in sorted(mended)}).items():
            if held is not None:
                files.put(self._moved(path), held)
        for tab in self._session.tabs:
            if tab not in self._steps and not tab.touched.isdisjoint(taken):
                tab.history.undone.clear()
        self._put = {self._moved(path) for path, held in self._held.items() if held}
        self._held = {self._moved(path): taken.get(path) for path in mended}
        self._left = files.now

    def _flip_tab(self, tab: Tab, note: Callable[[Tab, Step], object]) -> None:
        tab.touched = set(map(self._moved, tab.touched))
        if tab.store is not None:
            path, store, saved = self._homes.pop(tab, (None, tab.store, tab.saved))
            if tab in self._steps and path == tab.path:
                self._homes[tab] = store.path, tab.store, tab.saved
                tab.store, tab.saved = store, saved
            elif (path := self._moved(tab.store.path)) != tab.path:
                tab.store = tab.store.at(path)
        if step := self._steps.get(tab):
            note(tab, step)
            tab.document = (step.before if self._is_done else step.after).document

    def _refuse(self, cause: str) -> bool:
        self._session.refused.emit(
            f"{self._label} cannot be {'undone' if self._is_done else 'done'}: {cause}"
        )
        return False


def _listing(top: Path) -> set[tuple[Path, int]]:
    """Return a file, or all that is in a folder, with checksums."""

    def checksum(file: Path) -> int:
        with contextlib.suppress(OSError):
            return zlib.crc32(file.read_bytes()) if file.is_file() else 0
        return 0

    return set() if top.is_symlink() else {(each, checksum(each)) for each in (top, *top.rglob("*"))}
