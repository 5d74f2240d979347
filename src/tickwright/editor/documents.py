"""Opening and saving, with the questions that keep work from being lost."""

from __future__ import annotations

import re
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QInputDialog, QMessageBox, QWidget

from tickwright.core.errors import AssetError, ConfigError
from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap
from tickwright.editor.model import edits
from tickwright.editor.model.history import Write
from tickwright.editor.model.project import Project
from tickwright.editor.model.recovery import Recovery
from tickwright.editor.model.replacement import ConflictError, Replacement
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.start_scene import set_start_scene
from tickwright.files.paths import locate
from tickwright.scene_files.model import EntityData, SceneDocument, new_id
from tickwright.settings import Settings

_DESTRUCTIVE = ("Replace", "Overwrite", "Discard")


class Dialogs:
    """Every question that the editor asks."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def choose(self, text: str, *answers: str) -> str:
        """Return the answer given. Enter gives the first, unless that loses data; Escape gives the last."""
        box = QMessageBox(self._parent)
        box.setWindowTitle("Tickwright")
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(text)
        box.setIconPixmap(pixmap("warning", theme.WARNING, 36))
        buttons = [box.addButton(f"&{answer}", QMessageBox.ButtonRole.ActionRole) for answer in answers]
        box.setDefaultButton(buttons[-1 if answers[0] in _DESTRUCTIVE else 0])
        box.setEscapeButton(buttons[-1])
        box.exec()
        box.deleteLater()
        return next(
            (a for a, b in zip(answers, buttons, strict=True) if b is box.clickedButton()), answers[-1]
        )

    def name(self, title: str, suggestion: str) -> str:
        """Return a path from the game folder, or nothing."""
        prompt = "Path in the game folder:" + " " * 50
        text, accepted = QInputDialog.getText(self._parent, title, prompt, text=suggestion)
        return text.strip() if accepted else ""


class Documents(QObject):
    """The File menu's actions. Those that return a bool say whether the user went through with it."""

    said = Signal(str, str)
    """A message and its level in the console."""

    def __init__(self, project: Project, parent: QWidget) -> None:
        super().__init__(parent)
        self._project, self._session = project, project.session
        self.dialogs = Dialogs(parent)
        self.recovery = Recovery(self._session)
        self.recovery.failed.connect(lambda text: self.said.emit(text, "error"))
        project.library.changed.connect(self._notice)
        self._session.opened.connect(self._tell_of_encoding)
        self._session.wrote.connect(self._tell_of)

    def open_first(self) -> str:
        """Open the start scene, or else any scene. Return what to tell someone who gets an empty one."""
        start, library = self._session.settings.start_scene, self._project.library
        has_code = ":" in start and any(p.startswith("scripts/") for p in library.paths("script"))
        for path in [start] * (start in library.files) + library.paths("scene")[:1]:
            try:
                self._session.open(path)
            except ConfigError as error:
                self.said.emit(str(error), "error")
                self._session.start(SceneDocument())
                return f"{path} cannot be read, and is left as it is.\nSee the console."
            return ""
        self._session.start(SceneDocument())
        return f"This game starts from the Python function {start}, which Play runs." if has_code else ""

    def offer_recovery(self) -> None:
        for draft in self.recovery.drafts():
            text = f"The editor ended with unsaved changes to {draft.path or 'a new scene'}."
            answer = self.dialogs.choose(text, "Recover", "Discard", "Later")
            if answer == "Recover":
                return self.recovery.restore(draft)
            if answer == "Discard":
                self.recovery.forget(draft)
        return None

    def may_leave(self) -> bool:
        session = self._session
        self._follow_disk()
        if not session.is_dirty:
            return True
        text = f"Save the changes to {session.path or 'the new scene'}?"
        if session.disk == "gone":
            text = f"{session.path} has been moved or deleted, so this may be its only copy. Save it?"
        elif session.disk == "changed" and not session.has_edits:
            text = f"{session.path} has changed on disk and cannot be read. Save the scene as it is here?"
        answer = self.dialogs.choose(text, "Save", "Discard", "Cancel")
        return answer == "Discard" or (answer == "Save" and self.save())

    def new_scene(self) -> None:
        if self.may_leave():
            self._session.start(SceneDocument())

    def new_prefab(self) -> None:
        if self.may_leave() and (path := self._ask_path("New prefab", "prefabs/thing.json")):
            root = EntityData(new_id(), Path(path).stem)
            if written := self._write(SceneStore(self._project.folder, path), SceneDocument((root,))):
                self._session.open(path)
                if written.other is not None:
                    self._session.record_write(f"Replace {path}", Write(written))
                self._project.library.refresh()
                self._session.select([root.id])

    def open(self, path: str) -> None:
        if path != self._session.path and self.may_leave():
            try:
                self._session.open(path)
            except ConfigError as error:
                self._fail(str(error))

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
        first = (
            "scenes/level.json" if "scenes/main.json" in self._project.library.files else "scenes/main.json"
        )
        path = self._ask_path("Save as", self._session.path or first)
        return bool(path) and self._may_overwrite_files() and self._save(path, overwrite=True)

    def _may_overwrite_files(self) -> bool:
        try:
            self._session.files.check()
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
        kept = f" What it held is kept in {written.copy}." if written.copy else ""
        self.said.emit(f"{did} {written.path}.{kept}", "note")
        self._project.library.refresh()

    def _ask_path(self, title: str, suggestion: str) -> str:
        """Return a path in the game folder that is free, or that the user has agreed to replace."""
        name, folder = self.dialogs.name(title, suggestion).replace("\\", "/"), self._project.folder
        if not name:
            return ""
        name = name if "/" in name else f"{Path(suggestion).parent}/{name}"
        try:
            file = locate(folder, name if name.lower().endswith(".json") else name + ".json").resolve()
            path, exists = file.relative_to(folder).as_posix(), file.exists()
        except (OSError, ValueError, AssetError):
            self._fail(f"{name} is not a path inside the game folder, {folder}.")
            return ""
        if exists and self.dialogs.choose(f"{path} exists. Replace it?", "Replace", "Cancel") != "Replace":
            return ""
        return path

    def _notice(self, paths: list[str]) -> None:
        store = self._session.store
        is_scene = store is not None and any(store.file == self._project.folder / path for path in paths)
        if is_scene or any(path in self._session.files.seen for path in paths):
            self._follow_disk()

    def _follow_disk(self) -> None:
        self._session.look_at_disk()
        self._session.follow_files()
        if self._session.disk == "changed" and not self._session.has_edits:
            self.reload()

    def _fail(self, message: str) -> None:
        self.said.emit(message, "error")
        self.dialogs.choose(message, "OK")
