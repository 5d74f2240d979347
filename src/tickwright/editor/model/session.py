"""The open scene, its selection and its history: what every panel shows and changes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from tickwright.core.errors import ConfigError
from tickwright.core.paths import locate
from tickwright.core.settings import Settings
from tickwright.editor.model.history import History, State, Step
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.scene_store import SceneStore
from tickwright.game.folder import find_folder, read_settings
from tickwright.game.scene_file_model import SceneDocument
from tickwright.game.scene_file_reader import read_scene
from tickwright.game.scene_file_writer import dump_scene

Edit = Callable[[Outline], SceneDocument]
"""Returns the changed document. It refuses with `ValueError`, whose message is shown."""


class Session(QObject):
    """All edits go through `edit`, so all of them can be undone."""

    changed = Signal()
    """The document is another, or a prefab that it uses is."""
    selection_changed = Signal()
    file_changed = Signal()
    """Another file is open, or this one has been saved."""
    opened = Signal()
    settings_changed = Signal()
    refused = Signal(str)

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = find_folder(folder)
        self.settings = Settings(
            title="".join(filter(str.isprintable, self.folder.name)).strip()[:99] or "Game"
        )
        self.settings_error = ""
        self.store: SceneStore | None = None
        self.history = History()
        self.selection: tuple[str, ...] = ()
        self._prefabs: dict[str, SceneDocument | str] = {}
        self._saved = self.document = SceneDocument()
        self.outline = Outline(self.document, self.read_prefab)
        self.reload_settings()

    @property
    def path(self) -> str | None:
        """The open file from the game folder, or None for a scene that has never been saved."""
        return self.store.path if self.store else None

    @property
    def is_dirty(self) -> bool:
        return self.document is not self._saved

    @property
    def is_prefab(self) -> bool:
        return "prefabs" in (self.path or "").lower().split("/")[:-1]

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
        if path not in self._prefabs:
            try:
                self._prefabs[path] = read_scene(locate(self.folder, path, error=ConfigError), path)
            except ConfigError as error:
                self._prefabs[path] = str(error)
        if isinstance(found := self._prefabs[path], str):
            raise ConfigError(found)
        return found

    def reload_prefabs(self) -> None:
        if self._prefabs:
            self._prefabs = {}
            self._show(State(self.document, self.selection), fresh=True)

    def open(self, path: str) -> None:
        """Open a file. On `ConfigError` the old one stays open."""
        store = SceneStore(self.folder, path)
        self.start(store.load(), store)

    def start(self, document: SceneDocument, store: SceneStore | None = None) -> None:
        """Begin editing a document, with no history."""
        self.store, self.history, self._saved, self._prefabs = store, History(), document, {}
        self._show(State(document, ()), fresh=True)
        self.file_changed.emit()
        self.opened.emit()

    def reload(self) -> None:
        """Take what is on disk, as a step that can be undone. Raises `ConfigError`."""
        assert self.store is not None
        document = self.store.load()
        self.edit("Reload from disk", lambda _: document)
        self._saved = self.document
        self.file_changed.emit()

    def save(self, path: str | None = None, *, overwrite: bool = False) -> None:
        """Write the document, under a new name if one is given. Raises `ConflictError` or `OSError`."""
        store = self.store if path in (None, self.path) else SceneStore(self.folder, path or "")
        assert store is not None
        store.save(self.document, overwrite=overwrite)
        self.store, self._saved = store, self.document
        self.history.seal()
        self.file_changed.emit()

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
        after = State(document, self.selection if select is None else tuple(select))
        if self.history.is_merging(merge) and _same(document, self.history.done[-1].before.document):
            self._show(self.history.drop())
        else:
            self.history.record(Step(label, State(self.document, self.selection), after), merge)
            self._show(after)
        return True

    def seal(self) -> None:
        """End a drag or a run of typing, so that the next edit is a step of its own."""
        self.history.seal()

    def give_up(self) -> None:
        """Take back a drag or a run of typing that is still going on."""
        if self.history.is_open:
            self._show(self.history.drop())

    def undo(self) -> None:
        if self.history.done:
            self._show(self.history.undo())

    def redo(self) -> None:
        if self.history.undone:
            self._show(self.history.redo())

    def select(self, ids: Iterable[str]) -> None:
        """Select entities. One inside a prefab has the id "instance/inner"."""
        selection = tuple(id for id in dict.fromkeys(ids) if id in self.outline.entities)
        if selection != self.selection:
            self.selection = selection
            self.history.seal()
            self.selection_changed.emit()

    def _show(self, state: State, *, fresh: bool = False) -> None:
        self.document = state.document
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
