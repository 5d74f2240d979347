"""The open scenes. Side files belong to all of them, so a map that two show is one map."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, Literal, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from tickwright.editor.model.history import History, State, Step, Write
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.side_files import Contents, SideFiles
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.writer import dump_scene

_T = TypeVar("_T")
Disk = Literal["same", "changed", "gone"]


def is_prefab_path(path: str | None) -> bool:
    return "prefabs" in (path or "").lower().split("/")[:-1]


@dataclass(eq=False)
class Tab:
    """One open scene or prefab."""

    document: SceneDocument
    saved: SceneDocument
    store: SceneStore | None = None
    disk: Disk = "same"
    """What was last found of its file."""
    history: History = field(default_factory=History)
    selection: tuple[str, ...] = ()
    view: tuple[float, float, float] | None = None
    """The middle of the viewport and its zoom, unless it frames the whole scene."""
    touched: set[str] = field(default_factory=set)
    """The side files that have been edited in it."""
    leftovers: list[Write] = field(default_factory=list)
    """The files whose making has been undone while its saved scene used them."""

    @property
    def path(self) -> str | None:
        """Its file from the game folder, or None for a scene that has never been saved."""
        return self.store.path if self.store else None

    @property
    def name(self) -> str:
        return self.path or "the new scene"

    @property
    def has_edits(self) -> bool:
        return self.document is not self.saved

    @property
    def is_blank(self) -> bool:
        return not (self.store or self.document.entities or self.history.done or self.history.undone)

    @property
    def side_paths(self) -> set[str]:
        """The side files that are saved with it."""
        shown = self.document.settings.lookup("map")
        return self.touched | ({normal_path(shown)} if isinstance(shown, str) else set())

    def look_at_disk(self) -> None:
        found, seen = (self.store.on_disk(), self.store.seen) if self.store else (b"", b"")
        self.disk = "gone" if found is None else "same" if found == seen else "changed"

    def follow_disk(self) -> None:
        """Load its file if only that has changed, as a step that can be undone. Raises `ConfigError`."""
        if self.store is not None and self.disk == "changed" and not self.has_edits:
            before = State(self.document, self.selection, {})
            self.saved = self.document = self.store.load()
            self.history.record(Step("Reload from disk", before, before._replace(document=self.document)))
            self.disk = "same"


class _InFront(Generic[_T]):
    """An attribute of the tab that is in front."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, tabs: Tabs, owner: type | None = None) -> _T:
        return cast(_T, self if tabs is None else getattr(tabs.tab, self._name))

    def __set__(self, tabs: Tabs, value: _T) -> None:
        setattr(tabs.tab, self._name, value)


class Tabs(QObject):
    """There is always a tab in front, and the document, the selection and the history are that tab's."""

    leaving = Signal()
    """Another tab is about to come to the front."""
    refused = Signal(str)
    moved = Signal(object)
    """Files are being moved. It carries a function that gives a path's new place."""

    document = _InFront[SceneDocument]()
    saved = _InFront[SceneDocument]()
    store = _InFront[SceneStore | None]()
    disk = _InFront[Disk]()
    history = _InFront[History]()
    selection = _InFront[tuple[str, ...]]()
    path = _InFront[str | None]()
    has_edits = _InFront[bool]()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.files = SideFiles(folder)
        self.tab = Tab(empty := SceneDocument(), empty)
        self.tabs = [self.tab]
        self.last_change = ""
        """The name of the last change of several files, which the tabs have followed."""

    @property
    def is_dirty(self) -> bool:
        return self.is_unsaved(self.tab)

    @property
    def is_prefab(self) -> bool:
        return is_prefab_path(self.path)

    def is_unsaved(self, tab: Tab) -> bool:
        """Tell whether closing would lose something: edits, or a scene that its file no longer holds."""
        unsaved = (*self.files.edited(), *self.files.stale)
        return tab.has_edits or tab.disk != "same" or not tab.side_paths.isdisjoint(unsaved)

    def tab_of(self, path: str) -> Tab | None:
        return next(
            (tab for tab in self.tabs if tab.path and normal_path(tab.path) == normal_path(path)), None
        )

    def unsaved_files(self) -> dict[str, bytes]:
        """Return what a play is to read in place of the disk, apart from the scene in front."""
        others = [tab for tab in self.tabs if tab is not self.tab and (tab.has_edits or tab.disk == "gone")]
        scenes = {tab.path: dump_scene(tab.document).encode() for tab in others if tab.path}
        return scenes | {path: content.encoded() for path, content in self.files.unsaved().items()}

    def _files_across(self, step: Step, *, is_done: bool) -> Contents | None:
        """Return the side files on a step's other side, or None if another tab's edits are in the way."""
        here, there = (step.before.files, step.after.files)[:: 1 if is_done else -1]
        now = dict(self.files.now)
        for path in step.changed_files():
            if path not in there and (user := self._user_of(path, self.tab)):
                self.refused.emit(f"{path} has been put to use in {user.name} since. Undo that first.")
                return None
            if now.get(path) is here.get(path):
                now.pop(path, None)
                now |= {path: there[path]} if path in there else {}
            elif is_done:
                self.refused.emit(f"{path} has changed in another tab, so this cannot be redone.")
                return None
            elif other := self._last_to_edit(path):
                self.refused.emit(f"{path} has been edited in {other.name} since. Undo that first.")
                return None
            else:
                self.refused.emit(f"{path} stays as it is, because a tab that is closed has edited it since.")
        return now

    def _user_of(self, path: str, owner: Tab) -> Tab | None:
        """Return another tab whose own work needs a file that has never been saved."""
        for tab in self.tabs:
            if any(self.files.depends_on(user, path) for user in tab.touched - owner.touched):
                return tab
        return None

    def _last_to_edit(self, path: str) -> Tab | None:
        for tab in self.tabs:
            if tab is not self.tab and path in tab.touched:
                last = next(
                    (step for step in reversed(tab.history.done) if path in step.changed_files()), None
                )
                if last and last.after.files.get(path) is self.files.now.get(path):
                    return tab
        return None

    def _let_go(self, tab: Tab) -> None:
        """Drop a closed tab's unsaved edits of side files, but for those that another tab has built on."""
        files = self.files
        for path in tab.touched:
            if user := self._user_of(path, tab):
                user.touched.add(path)
                continue
            if not any(path in other.touched for other in self.tabs):
                files.take(path)
                continue
            for before, after in (step[1:3] for step in reversed(tab.history.done)):
                if path in files.edited() and files.now.get(path) is after.files.get(path):
                    rest = {key: content for key, content in files.now.items() if key != path}
                    files.now = rest | ({path: before.files[path]} if path in before.files else {})
