"""The open scene, its selection and its history: what every panel shows and changes."""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

from PySide6.QtCore import Signal

from tickwright.core.errors import AssetError, ConfigError
from tickwright.editor.model import replacement, writes
from tickwright.editor.model.history import State, Step, Write
from tickwright.editor.model.mending.disk import take_back_unfinished
from tickwright.editor.model.mending.spare_places import clear_out
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.replacement import ConflictError, Replacement
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.side_files import Contents
from tickwright.editor.model.tabs import Tab, Tabs
from tickwright.files.paths import locate
from tickwright.folder.game_folder import find_folder, read_settings
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import read_scene
from tickwright.scene_files.writer import dump_scene
from tickwright.settings import Settings

Edit = Callable[[Outline], SceneDocument]
"""Returns the changed document. It refuses with `ValueError`, whose message is shown."""


class EditSession(Tabs):
    """All edits go through `edit`, so all of them can be undone."""

    changed = Signal()
    """The document is another, or a side file or a prefab that it uses is."""
    selection_changed = Signal()
    file_changed = Signal()
    """Another file is open, or this one has been saved, or has changed on disk."""
    wrote = Signal(object)
    """With the `Replacement` that has been done, undone or redone."""
    opened = Signal()
    """Another tab is in front."""
    rearranged = Signal()
    """Files have been moved or mended, or that has been undone."""
    settings_changed = Signal()
    noted = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__(find_folder(folder))
        take_back_unfinished(self.folder)
        clear_out(self.folder)
        self.settings = Settings(
            title="".join(filter(str.isprintable, self.folder.name)).strip()[:99] or "Game"
        )
        self.settings_error = ""
        self._prefabs: dict[str, SceneDocument | str] = {}
        self.outline = Outline(self.document, self.read_prefab)
        self.reload_settings()

    @property
    def state(self) -> State:
        return State(self.document, self.selection, self.files.now)

    @property
    def encoding_notice(self) -> str:
        """What to say of an open file whose encoding is a guess."""
        if self.store is None or not self.store.guessed:
            return ""
        return (
            f"{self.path} is not UTF-8, so it is read as Windows-1252. Saving keeps its bytes. "
            "If its text looks right, save it as UTF-8; if not, convert it in a text editor."
        )

    @property
    def current(self) -> str | None:
        """The entity that was selected last."""
        return self.selection[-1] if self.selection else None

    def reload_settings(self) -> None:
        """Read game.json. A broken one leaves the old settings, and its message in `settings_error`."""
        before = self.settings, self.settings_error
        try:
            self.settings, self.settings_error = read_settings(self.folder), ""
        except ConfigError as error:
            self.settings_error = str(error)
        if (self.settings, self.settings_error) != before:
            self.settings_changed.emit()

    def read_prefab(self, path: str) -> SceneDocument:
        """Return a prefab, with the unsaved edits of its tab. Raises `ConfigError`."""
        if (tab := self.tab_of(path)) and tab.has_edits:
            return tab.document
        if path not in self._prefabs:
            try:
                file = locate(self.folder, path, error=ConfigError)
                self._prefabs[path] = read_scene(file, path, folder=self.folder)
            except ConfigError as error:
                self._prefabs[path] = str(error)
        if isinstance(found := self._prefabs[path], str):
            raise ConfigError(found)
        return found

    def reload_prefabs(self) -> None:
        if self._prefabs:
            self._prefabs = {}
            self._show(self.state, fresh=True)

    def open(self, path: str) -> None:
        """Bring a file's tab to the front, opening one if need be. Raises `ConfigError`."""
        if (tab := self.tab_of(path)) is None:
            store = SceneStore(self.folder, path)
            tab = Tab(document := store.load(), document, store)
        self.switch(tab)

    def start(self, document: SceneDocument, store: SceneStore | None = None) -> None:
        """Begin editing a document in place of the one in front, with no history."""
        self.switch(Tab(document, document, store), closing=self.tab)

    def switch(self, tab: Tab, *, closing: Tab | None = None) -> None:
        """Bring a tab to the front, and close another without asking. A new tab replaces a blank one."""
        if tab is self.tab and closing is None:
            return
        self.leaving.emit()
        self.history.seal()
        if tab not in self.tabs:
            closing = closing or (self.tab if self.tab.is_blank else None)
            self.tabs.insert(self.tabs.index(closing) if closing else len(self.tabs), tab)
        if closing is not None:
            self.tabs.remove(closing)
            self._let_go(closing)
        self.tab = tab
        self.refresh()
        self.selection_changed.emit()
        self.opened.emit()

    def close(self, tab: Tab) -> None:
        """Close a tab without asking. The last one leaves an empty scene."""
        at, rest = self.tabs.index(tab), [each for each in self.tabs if each is not tab]
        beside = rest[min(at, len(rest) - 1)] if rest else Tab(empty := SceneDocument(), empty)
        self.switch(beside if tab is self.tab else self.tab, closing=tab)

    def refresh(self, state: State | None = None) -> None:
        """Show the tab in front anew, after files or other tabs have changed."""
        self._prefabs = {}
        self.reload_settings()
        self._show(state or self.state, fresh=True)
        self.look_at_disk()

    def look_at_disk(self) -> None:
        """Compare the open files with what was last read from them or written to them."""
        for tab in self.tabs:
            tab.look_at_disk()
        self.files.look_at_disk()
        self.file_changed.emit()

    def reload(self) -> None:
        """Take what is on disk, as a step that can be undone. Raises `ConfigError`."""
        assert self.store is not None
        document = self.store.load()
        self.edit("Reload from disk", lambda _: document)
        self.saved = self.document
        self.look_at_disk()

    def reload_file(self, path: str) -> None:
        """Take a side file from disk, as a step that can be undone. Raises `AssetError`."""
        if (old := self.files.get(path)) is not None:
            content = self.files.read(path, old.kind)
            self.files.mark_saved(path, content, content.base)
            self.edit_files(f"Reload {path}", {path: content})
            self.file_changed.emit()

    def follow_files(self) -> None:
        """Reload the side files that have changed on disk and have no edits here."""
        for path in sorted(self.files.stale.keys() & self.tab.side_paths - self.files.edited().keys()):
            with contextlib.suppress(AssetError):  # it stays stale, and the banner says so
                self.reload_file(path)

    def follow_tabs(self) -> None:
        """Do the same for the scenes of the tabs behind."""
        for tab in self.tabs:
            if tab is not self.tab:
                with contextlib.suppress(ConfigError):
                    tab.follow_disk()

    def store_at(self, path: str) -> SceneStore:
        """Return a store for another file that is to hold text from the open one."""
        return SceneStore(self.folder, path, self.store.guessed if self.store else "")

    def save(self, path: str | None = None, *, overwrite: bool = False) -> None:
        """Write the document, under a new name if one is given. Raises `ConflictError` or `OSError`."""
        store = self.store if path in (None, self.path) else self.store_at(path or "")
        assert store is not None
        is_changed = store.on_disk() not in (store.seen, None)
        if not overwrite:
            if is_changed:
                raise ConflictError(store.path)
            self.files.check(self.tab.side_paths)
        self.files.save(self.tab.side_paths)
        if is_changed:
            return self.save_over(copy.copy(store))
        data = store.encoded(self.document)
        replacement.overwrite(store.file, data)
        self.store, self.saved, store.seen = store, self.document, data
        self.files.remove_undone(self.tab.side_paths)
        writes.remove_leftovers(self)
        self.history.seal()
        return self.look_at_disk()

    def save_over(self, store: SceneStore) -> None:
        """Save in place of what a file holds, as a step that can be undone. Raises `OSError`."""
        store.seen = store.encoded(self.document)
        write = Write(Replacement(self.folder, store.path, store.seen), (self.store, self.saved))
        self.store, self.saved = store, self.document
        self.record_write(f"Replace {store.path}", write)

    def record_write(self, label: str, write: Write, document: SceneDocument | None = None) -> None:
        """Make one step of a file that has been written and of the document that goes with it."""
        before = self.state
        after = before._replace(document=document or self.document)
        self.history.record(Step(label, before, after, write))
        self._show_written(after, write)

    def edit(
        self, label: str, change: Edit, *, merge: Hashable = None, select: Iterable[str] | None = None
    ) -> bool:
        """Make an edit, and return whether it was accepted. Edits in a row with one `merge` undo as one."""
        try:
            document = change(self.outline)
        except ValueError as error:
            self.refused.emit(str(error))
            return False
        if _same(document, self.document):
            return True
        after = State(document, self.selection if select is None else tuple(select), self.files.now)
        start = self.history.done[-1].before if self.history.is_merging(merge) else None
        if start and start.files is after.files and _same(document, start.document):
            self._show(self.history.drop())
        else:
            self.history.record(Step(label, self.state, after), merge)
            self._show(after)
        return True

    def edit_files(
        self, label: str, changes: Contents, *, merge: Hashable = None, document: SceneDocument | None = None
    ) -> None:
        """Change or make side files, and with `document` the scene too, in one step. Nothing is written."""
        if document is not None or any(self.files.get(path) is not new for path, new in changes.items()):
            after = State(document or self.document, self.selection, self.files.with_changes(changes))
            self.tab.touched.update(changes)
            self.history.record(Step(label, self.state, after), merge)
            self._show(after)

    def seal(self) -> None:
        """End a drag or a run of typing, so that the next edit is a step of its own."""
        self.history.seal()

    def give_up(self) -> None:
        """Take back a drag or a run of typing that is still going on."""
        if self.history.is_open:
            self._show(self.history.drop())

    def undo(self) -> None:
        if self.history.done:
            self._cross(self.history.done[-1], is_done=False)

    def redo(self) -> None:
        if self.history.undone:
            self._cross(self.history.undone[-1], is_done=True)

    def select(self, ids: Iterable[str]) -> None:
        """Select entities. One inside a prefab has the id "instance/inner"."""
        selection = tuple(id for id in dict.fromkeys(ids) if id in self.outline.entities)
        if selection != self.selection:
            self.selection = selection
            self.history.seal()
            self.selection_changed.emit()

    def _cross(self, step: Step, *, is_done: bool) -> None:
        if step.shared is not None:
            step.shared.swap()
            return
        if step.write is not None and not is_done and (other := writes.later_writer(self, step.write)):
            path = step.write.replacement.path
            self.refused.emit(f"{path} or its folder has been edited in {other.name} since. Undo that first.")
            return
        if (files := self._files_across(step, is_done=is_done)) is None:
            return
        state = self.history.redo().after if is_done else self.history.undo().before
        state, write = state._replace(files=files), step.write
        if write is not None and write.replacement.is_done != is_done and writes.swap(self, write):
            self._show_written(state, write)
        else:
            self._show(state)

    def _show_written(self, state: State, write: Write) -> None:
        self.refresh(state)
        self.wrote.emit(write.replacement)

    def _show(self, state: State, *, fresh: bool = False) -> None:
        self.document, self.files.now = state.document, state.files
        previous = None if fresh else self.outline
        self.outline = Outline(state.document, self.read_prefab, self.path or "the scene", previous)
        before = self.selection
        self.selection = tuple(id for id in state.selection if id in self.outline.entities)
        self.changed.emit()
        if self.selection != before:
            self.selection_changed.emit()


def _same(one: SceneDocument, other: SceneDocument) -> bool:
    """Python finds 1 equal to True, and a file does not."""
    return one is other or (one == other and dump_scene(one) == dump_scene(other))
