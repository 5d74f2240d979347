"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

import re
from itertools import count
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tickwright.core.errors import AssetError, ConfigError
from tickwright.editor.dialogs import Dialogs
from tickwright.editor.model import edits
from tickwright.editor.model.history import Write
from tickwright.editor.model.new_paths import why_unusable
from tickwright.editor.model.project import Project
from tickwright.editor.model.recovery import Recovery
from tickwright.editor.model.replacement import ConflictError, Replacement
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.start_scene import set_start_scene
from tickwright.editor.model.tab_memory import recall_tabs
from tickwright.editor.model.tabs import Tab
from tickwright.editor.panels.source import Sources
from tickwright.editor.tiles.own_map import offer_own_map
from tickwright.files.paths import locate
from tickwright.scene_files.model import EntityData, SceneDocument, new_id
from tickwright.settings import Settings


class Documents(QObject):
    """The File menu's actions. Those that return a bool say whether the user went through with it."""

    said = Signal(str, str)
    """A message and its level in the console."""

    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self._project, self._session = project, project.session
        self.dialogs = Dialogs(parent)
        self.sources = Sources(parent, project.folder, lambda *asked: self.dialogs.choose(*asked))
        self._session.moved.connect(self.sources.follow_move)
        self.sources.saved.connect(project.library.refresh)
        self.recovery = Recovery(self._session)
        self.recovery.failed.connect(lambda text: self.said.emit(text, "error"))
        project.library.changed.connect(self._notice)
        self._session.opened.connect(self._tell_of_encoding)
        self._session.wrote.connect(self._tell_of)
        self._session.noted.connect(lambda text: self.said.emit(text, "note"))
        self._session.rearranged.connect(project.library.refresh)

    def open_first(self) -> str:
        """Open the last tabs, the start scene or any scene. Return what to say if it cannot be read."""
        if recall_tabs(self._session):
            return ""
        start, library = self._session.settings.start_scene, self._project.library
        for path in [start] * (start in library.files) + library.paths("scene")[:1]:
            try:
                self._session.open(path)
            except ConfigError as error:
                self.said.emit(str(error), "error")
                self._session.start(SceneDocument())
                return f"{path} cannot be read, and is left as it is.\nSee the console."
            return ""
        self._session.start(SceneDocument())
        return ""

    def offer_recovery(self) -> None:
        self.sources.offer_recovery()
        for draft in self.recovery.drafts():
            names = ", ".join(tab.path or "a new scene" for tab in draft.tabs)
            text = f"The editor ended with unsaved changes to {names}."
            answer = self.dialogs.choose(text, "Recover", "Discard", "Later")
            if answer == "Recover":
                return self.recovery.restore(draft)
            if answer == "Discard":
                self.recovery.forget(draft)
        return None

    def may_leave(self) -> bool:
        """Ask about the unsaved work of every tab and text."""
        if not self.sources.may_leave():
            return False
        unsaved = self._unsaved_tabs()
        if len(unsaved) < 2:
            return all(map(self._may_close, unsaved))
        text = "Save the changes to these?\n" + "".join(f"\n{tab.name}" for tab in unsaved)
        answer = self.dialogs.choose(text, "Save all", "Discard", "Cancel")
        return answer == "Discard" or (answer == "Save all" and self.save_all())

    def show(self, tab: Tab) -> None:
        self._session.switch(tab)
        self._follow_disk()

    def close(self, tab: Tab | None = None) -> bool:
        session = self._session
        tab, front = tab or session.tab, session.tab
        session.look_at_disk()
        if session.is_unsaved(tab) and not self._may_close(tab):
            return False
        session.switch(front)
        session.close(tab)
        self._follow_disk()
        return True

    def save_all(self) -> bool:
        session, front = self._session, self._session.tab
        for tab in self._unsaved_tabs():
            self.show(tab)
            if session.is_dirty and not self.save():
                return False
        session.switch(front)
        return self.sources.save_all()

    def unsaved_names(self) -> list[str]:
        return [tab.name for tab in self._unsaved_tabs()] + [text.name for text in self.sources.unsaved()]

    def _unsaved_tabs(self) -> list[Tab]:
        self._follow_disk()
        return list(filter(self._session.is_unsaved, self._session.tabs))

    def _may_close(self, tab: Tab) -> bool:
        session = self._session
        session.switch(tab)
        self._follow_disk()
        if not session.is_dirty:
            return True
        text = f"Save the changes to {tab.name}?"
        if session.disk == "gone":
            text = f"{session.path} has been moved or deleted, so this may be its only copy. Save it?"
        elif session.disk == "changed" and not session.has_edits:
            text = f"{session.path} has changed on disk and cannot be read. Save the scene as it is here?"
        answer = self.dialogs.choose(text, "Save", "Discard", "Cancel")
        return answer == "Discard" or (answer == "Save" and self.save())

    def new_scene(self) -> None:
        self._session.switch(Tab(empty := SceneDocument(), empty))

    def new_prefab(self) -> None:
        if path := self._ask_path("New prefab", "prefabs/thing.json"):
            root = EntityData(new_id(), Path(path).stem)
            if written := self._write(SceneStore(self._project.folder, path), SceneDocument((root,))):
                self._session.open(path)
                if written.other is not None:
                    self._session.record_write(f"Replace {path}", Write(written))
                self._project.library.refresh()
                self._session.select([root.id])

    def open(self, path: str) -> None:
        try:
            self._session.open(path)
        except ConfigError as error:
            self._fail(str(error))
        self._follow_disk()

    def reload(self) -> None:
        try:
            if self._session.store is not None:
                self._session.reload()
        except ConfigError as error:
            self.said.emit(str(error), "error")

    def reload_changed(self) -> None:
        """Take the scene from disk if it has changed there, or else the side files that have."""
        if self._session.disk == "changed":
            return self.reload()
        for path in list(self._session.files.stale):
            try:
                self._session.reload_file(path)
            except AssetError as error:
                self.said.emit(str(error), "error")
        return None

    def save(self) -> bool:
        return self._save(self._session.path, overwrite=False) if self._session.path else self.save_as()

    def save_as(self) -> bool:
        library = self._project.library
        stems = (f"level-{number}" for number in count(1)) if library.paths("scene") else ["main"]
        paths = (f"scenes/{stem}.json" for stem in stems)
        free = next((path for path in paths if path not in library.files), "scenes/level.json")
        path = self._ask_path("Save as", self._session.path or free, own=self._session.tab)
        if not path or not offer_own_map(self._session, path, self.dialogs.choose):
            return False
        return self._may_overwrite_files() and self._save(path, overwrite=True)

    def _may_overwrite_files(self) -> bool:
        try:
            self._session.files.check(self._session.tab.side_paths)
        except ConflictError as error:
            return self.dialogs.choose(f"{error} Saving would lose that.", "Overwrite", "Cancel") != "Cancel"
        return True

    def save_as_utf8(self) -> None:
        """Take the guesses of Windows-1252 as the file's text."""
        path = self._session.path or ""
        try:
            self._session.save_over(SceneStore(self._project.folder, path))
        except OSError as error:
            self._fail(f"{path} cannot be saved: {error.strerror}.")

    def make_prefab(self) -> None:
        session, id = self._session, self._session.current
        if id is None or id not in session.outline.written:
            return session.refused.emit("Select an entity of this scene to make a prefab of.")
        stem = re.sub(r"\W+", "_", session.outline.entities[id].name) or "thing"
        path = self._ask_path("Make prefab", f"prefabs/{stem}.json")
        if path and (path == session.path or path in session.outline.prefabs_in(id)):
            self._fail(f"{path} would then contain itself. Choose another name.")
        elif path and (
            written := self._write(session.store_at(path), edits.prefab_from(session.outline, id))
        ):
            session.record_write(
                "Make prefab", Write(written), edits.become_instance(session.outline, id, path)
            )
        return None

    def make_start_scene(self, *, is_a_step: bool = True) -> None:
        if self._session.path or self.save():
            try:
                written = set_start_scene(self._project.folder, self._session.path or "")
            except ConfigError as error:
                return self._fail(str(error))
            if is_a_step and written.other != written.present:
                self._session.record_write("Set as start scene", Write(written))
            self._project.library.refresh()
            self.said.emit(f"The game now starts with {self._session.path}.", "note")
        return None

    def _save(self, path: str, *, overwrite: bool) -> bool:
        session, library = self._session, self._project.library
        try:
            session.save(path, overwrite=overwrite)
        except ConflictError as error:
            answer = "Overwrite"  # a side file has no other name to go to, and is asked about below
            if error.path == path:
                text = f"{error} Saving would lose that."
                answer = self.dialogs.choose(text, "Save as", "Overwrite", "Cancel")
            if answer == "Save as":
                return self.save_as()
            return answer == "Overwrite" and self._may_overwrite_files() and self._save(path, overwrite=True)
        except (OSError, ValueError) as error:
            self._fail(
                f"{path} cannot be saved: {getattr(error, 'strerror', error)}. Your changes are still here."
            )
            return False
        library.refresh()
        self.said.emit(f"Saved {path}.", "note")
        start = session.settings.start_scene
        has_start = start.partition(":")[0] in self._project.catalogue.files or start in library.files
        if not has_start and not session.is_prefab and library.paths("scene") == [path]:
            # Naming a game's first scene displaces no choice, so undo goes on to the scene's own edits.
            self.make_start_scene(is_a_step=start != Settings().start_scene)
        return True

    def _write(self, store: SceneStore, document: SceneDocument) -> Replacement | None:
        try:
            return Replacement(self._project.folder, store.path, store.encoded(document))
        except OSError as error:
            self._fail(f"{store.path} cannot be saved: {error.strerror}.")
            return None

    def _tell_of_encoding(self) -> None:
        if notice := self._session.encoding_notice:
            self.said.emit(notice, "warning")

    def _tell_of(self, written: Replacement) -> None:
        did = "Wrote" if written.is_done else "Removed" if written.present is None else "Restored"
        kept = f"\nWhat it held is kept in {written.copy}." if written.copy else ""
        self.said.emit(f"{did} {written.path}.{kept}", "note")
        self._project.library.refresh()

    def _ask_path(self, title: str, suggestion: str, own: Tab | None = None) -> str:
        """Return a path in the game folder that is free, or that the user has agreed to replace."""
        name, folder = self.dialogs.name(title, suggestion).replace("\\", "/"), self._project.folder
        if not name:
            return ""
        name = name if "/" in name else f"{Path(suggestion).parent}/{name}"
        try:
            file = locate(folder, name if name.lower().endswith(".json") else name + ".json")
            path, exists = file.relative_to(folder).as_posix(), file.exists()
        except (OSError, ValueError, AssetError):
            self._fail(f"{name} is not a path inside the game folder, {folder}.")
            return ""
        if cause := why_unusable(folder, path):
            self._fail(cause)
            return ""
        if self._session.tab_of(path) not in (None, own):
            self._fail(f"{path} is open in a tab. Close that first, or choose another name.")
            return ""
        if exists and self.dialogs.choose(f"{path} exists. Replace it?", "Replace", "Cancel") != "Replace":
            return ""
        return path

    def _notice(self, paths: list[str]) -> None:
        if any(self._session.tab_of(path) or path in self._session.files.seen for path in paths):
            self._follow_disk()

    def _follow_disk(self) -> None:
        self._session.look_at_disk()
        self._session.follow_files()
        self._session.follow_tabs()
        if self._session.disk == "changed" and not self._session.has_edits:
            self.reload()

    def _fail(self, message: str) -> None:
        self.said.emit(message, "error")
        self.dialogs.choose(message, "OK")
