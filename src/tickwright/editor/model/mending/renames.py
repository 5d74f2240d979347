"""The commands that reach beyond one scene: renaming, moving, adding, deleting, and applying to a prefab."""

from __future__ import annotations

import contextlib
import os
import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model import edits
from tickwright.editor.model.mending import disk, imports, links, overrides
from tickwright.editor.model.mending.names import NameMender, menders_between
from tickwright.editor.model.mending.paths import PathMender
from tickwright.editor.model.mending.spare_places import DAYS_KEPT, spare_place
from tickwright.editor.model.mending.step import Change, SharedStep
from tickwright.editor.model.mending.texts import decoded, recoded, scene_text
from tickwright.editor.model.new_paths import why_unusable
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.project import Project
from tickwright.files.textfile import read_bytes
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.scene_files.extent import normal_path
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import parse_scene

Mend = Callable[[str, SceneDocument], SceneDocument]
_FOUND_BY_NAME = re.compile(r"config(/(game|input)\.json)?|scripts|ui|icon\.png|locale(/.*\.po)?")
_MAX_LISTED = 30


class Renames:
    """Each is one step of undo, and returns whether it was made. The session says why one was not."""

    def __init__(self, project: Project) -> None:
        self._session, self._library, self._folder = project.session, project.library, project.folder
        self._doubts: list[str] = []

    def rename_entities(self, ids: Sequence[str], name: str) -> bool:
        def rename(outline: Outline) -> SceneDocument:
            return edits.change(outline, {id: {"name": name} for id in ids if id in outline.entities})

        return self._edit_names("Rename", rename, "Rename {old}")

    def revert(self, id: str) -> bool:
        """Drop the overrides of an instance, or of one entity in it."""
        if not self._session.outline.written[id.partition("/")[0]].prefab:
            return self._refuse(f"{self._session.outline.name_of(id)} is no instance of a prefab.")
        return self._edit_names("Revert to the prefab", lambda outline: overrides.reverted(outline, id))

    def _edit_names(self, label: str, edit: Callable[[Outline], SceneDocument], shared: str = "") -> bool:
        """Make an edit that may rename entities. `shared` is its label if it changes other files too."""
        session, path = self._session, self._session.tab.name
        edited = edit(session.outline)
        menders = menders_between(session.outline, Outline(edited, session.read_prefab))
        if not menders:
            return session.edit(label, lambda _: edited)

        def mend(each: str, document: SceneDocument) -> SceneDocument:
            return edit(Outline(document, session.read_prefab)) if each == path else document

        self._doubts = []
        change = self._with_names(mend, [path], menders, edited)
        if change.texts.keys() - {path} or any(new != edited for new in change.documents.values()):
            taken = {entity.name for entity in session.outline.entities.values()}
            for name in (mender.new for mender in menders if mender.new in taken):
                self._doubts.append(f"Another entity is named {name!r} too, so bricks may now find that one.")
        if change.texts.keys() - {path} or change.documents.keys() - {session.tab}:
            return self._do(shared.format(old=menders[0].old) or label, change)
        if session.store is not None and path in change.texts:
            session.store.learn(change.texts[path][1])  # so saving keeps the file's layout
        self._doubts = [each for each in self._doubts if not each.startswith(f"{path} could not")]
        self._tell_of_doubts()
        return session.edit(label, lambda outline: change.documents.get(session.tab, outline.document))

    def _with_names(
        self, edit: Mend, paths: list[str], menders: list[NameMender], edited: SceneDocument
    ) -> Change:
        """Edit some scenes, and mend what names the entities of the first, which becomes `edited`."""
        scenes = self._scenes()
        concerned = {mender: mender.concerned(scenes, paths[0], edited) for mender in menders}

        def mend(path: str, document: SceneDocument) -> SceneDocument:
            document = edit(path, document) if path in paths else document
            for mender, among in concerned.items():
                document = mender.scene(path, document) if path in among else document
            return document

        change = self._of_scenes(mend, set(paths).union(*concerned.values()))
        self._doubts += [doubt for mender in menders for doubt in mender.doubts]
        for mender in filter(concerned.get, menders):
            self._doubts += self._mentions(mender.old, self._library.paths("script"), "the old name")
        return change

    def apply(self, id: str) -> bool:
        """Make the overrides of the instance that an entity belongs to its prefab's own values."""
        session, outline = self._session, self._session.outline
        instance, self._doubts = outline.written[id.partition("/")[0]], []
        prefab = normal_path(instance.prefab)
        if not instance.prefab or not (instance.components or instance.overrides):
            return self._refuse("There are no overrides to apply.")

        def mend(path: str, document: SceneDocument) -> SceneDocument:
            if path == prefab:
                return overrides.applied(outline, instance, document)
            there = document.find(instance.id)
            is_same = there is not None and there.prefab == instance.prefab
            return (
                overrides.after_applying(instance, Outline(document, outline.read)) if is_same else document
            )

        try:
            if len((old := session.read_prefab(prefab)).entities) != 1:
                raise ValueError(f"{prefab} does not have one entity at the top.")
            new, paths = mend(prefab, old), [prefab, session.tab.name]
            menders = menders_between(Outline(old, outline.read), Outline(new, outline.read))
            change = self._with_names(mend, paths, menders, new)
        except (ValueError, ConfigError) as error:
            return self._refuse(str(error))
        for doubt in self._doubts:
            if doubt.startswith(tuple(f"{path} could not" for path in paths)):
                return self._refuse(doubt)
        return self._do(f"Apply to {posixpath.basename(prefab)}", change)

    def move(self, wanted: Mapping[str, str]) -> bool:
        """Give files and folders other paths."""
        moves = {old: new for old in _topmost(wanted) if (new := wanted[old].replace("\\", "/")) != old}
        for old, new in moves.items():
            if new.startswith(old + "/"):
                return self._refuse(f"{old} cannot be moved into itself.")
            if not self._is_free(new, old):
                return False
        if not moves:
            return True
        change = self._of_moves(moves)
        try:
            change.moves = [
                *change.moves,
                *links.exchanges(self._folder, moves, spare_place(self._folder, "added")),
            ]
        except OSError as error:
            return self._refuse(f"A link cannot follow the move: {error.strerror}.")
        is_rename = all(posixpath.dirname(old) == posixpath.dirname(new) for old, new in moves.items())
        return self._do(f"{'Rename' if is_rename else 'Move'} {_some(list(moves))}", change)

    def delete(self, paths: Iterable[str]) -> bool:
        """Move files and folders to the editor's own folder."""
        top, home = _topmost(paths), spare_place(self._folder, "deleted")
        away = {path: posixpath.join(posixpath.dirname(path), "deleted") for path in top}
        mended = self._of_moves(away)
        users = {*mended.texts, *(tab.name for tab in mended.documents), *links.broken_by(self._folder, away)}
        others = [each for each in self._doubts if each.partition(":")[0] not in users]
        doubts = [f"{user} still uses it." for user in sorted(users)]
        doubts += [each.replace("the old name", "it") for each in others]
        gone = tuple(path + end for path in top for end in ("/", ":", " still uses", " could not"))
        self._doubts = [each for each in doubts if not each.startswith(gone)]
        moves = [(self._folder / path, home / path) for path in top]
        kept = f" It is kept for {DAYS_KEPT} days in {home}."
        return bool(top) and self._do(f"Delete {_some(top)}", Change(moves), kept)

    def new_folder(self, path: str) -> bool:
        if not self._is_free(path := path.replace("\\", "/").rstrip("/")):
            return False
        self._doubts, made = [], spare_place(self._folder, "added") / "folder"
        try:
            made.mkdir(parents=True)
        except OSError as error:
            return self._refuse(f"{path} cannot be made: {error.strerror}.")
        return self._do(f"New folder {path}", Change([(made, self._folder / path)]))

    def bring_in(self, sources: Sequence[Path], into: str) -> list[str]:
        """Copy files and folders into the game, numbering names that are taken. Return their paths."""
        self._doubts, home = [], spare_place(self._folder, "added")
        try:
            paths = imports.copied(sources, self._folder, into, home)
        except ConfigError as error:
            self._refuse(str(error))
            return []
        moves = [(home / posixpath.basename(path), self._folder / path) for path in paths]
        return paths if paths and self._do(f"Import {_some(paths)}", Change(moves)) else []

    def _is_free(self, path: str, old: str = "") -> bool:
        if cause := why_unusable(self._folder, path, old):
            return self._refuse(cause)
        is_open = path in self._session.files.unsaved() or self._session.tab_of(path)
        if is_open or disk.is_taken(self._folder / old, self._folder / path):
            return self._refuse(f"There is already a {path}.")
        return True

    def _mentions(self, name: str, paths: Iterable[str], what: str) -> Iterator[str]:
        """Yield a doubt for each line that has a name in quotes."""
        quoted = (f'"{name}"', f"'{name}'", f'\\"{name}\\"', f"&quot;{name}&quot;")
        for path in paths:
            with contextlib.suppress(ConfigError):
                for number, line in enumerate(self._text_of(path).split("\n"), 1):
                    if any(each in line for each in quoted):
                        yield f"{path}:{number}: this may still use {what}."

    def _text_of(self, path: str) -> str:
        return decoded(read_bytes(self._folder / path), path).text

    def _scenes(self) -> dict[str, SceneDocument]:
        """Return every scene and prefab that can be read, with the work in its tab."""
        self._library.refresh()
        found = {tab.path: tab.document for tab in self._session.tabs if tab.path}
        for path in self._library.paths("scene", "prefab"):
            with contextlib.suppress(ConfigError):
                found[path] = found.get(path) or parse_scene(self._text_of(path), path)
        return found | {self._session.tab.name: self._session.document}

    def _of_scenes(self, mend: Mend, paths: Iterable[str]) -> Change:
        """Mend scenes both as they are saved and as they are in their tabs."""

        def in_text(path: str, text: str) -> str:
            old = parse_scene(text.replace("\r\n", "\n"), path)
            return text if (new := mend(path, old)) == old else scene_text(text, old, new)

        change, wanted = Change(), set(paths)
        for path in sorted(wanted):
            if os.path.isfile(self._folder / path):
                self._rewrite(change, path, partial(in_text, path))
        for tab in self._session.tabs:
            is_wanted = tab.name in wanted and (tab.path or tab is self._session.tab or "" in wanted)
            if is_wanted and (new := mend(tab.name, tab.document)) != tab.document:
                change.documents[tab] = new
        return change

    def _of_moves(self, moves: Mapping[str, str]) -> Change:
        library, self._doubts = self._library, []
        library.refresh()
        mender = PathMender(self._folder, moves, library.paths("script"))
        scenes = {"", *library.paths("scene", "prefab"), *(tab.name for tab in self._session.tabs)}
        change = self._of_scenes(mender.scene, scenes)
        change.moves = [(self._folder / old, self._folder / new) for old, new in moves.items()]
        change.side_file = lambda path, data: recoded(data, path, partial(mender.text, path, "map"))
        for path in self._texts():
            if path not in scenes:
                self._rewrite(change, path, partial(mender.text, path, library.kind_of(path)))
            with contextlib.suppress(ConfigError):
                text = (
                    decoded(change.texts[path][1], path).text if path in change.texts else self._text_of(path)
                )
                if path in scenes or library.kind_of(path) not in ("map", "sheet"):
                    self._doubts += mender.doubts(path, text)
        is_implied = self._session.settings.start_scene == "main:build" and SETTINGS_FILE not in change.texts
        for path in moves:
            if _FOUND_BY_NAME.fullmatch(path) or (is_implied and path == "scripts/main.py"):
                self._doubts.append(f"The engine looks for {path} by that name.")
        return change

    def _texts(self) -> Iterator[str]:
        for path in self._library.paths("scene", "prefab", "map", "sheet", "script", "other"):
            if not path.lower().endswith((".ase", ".aseprite")):
                yield path

    def _rewrite(self, change: Change, path: str, mend: Callable[[str], str]) -> None:
        try:
            old = read_bytes(self._folder / path)
            if (new := recoded(old, path, mend)) != old:
                change.texts[path] = old, new
        except (ConfigError, RecursionError) as error:
            self._doubts.append(f"{path} could not be mended: {str(error).removeprefix(path).lstrip(':, ')}")

    def _do(self, label: str, change: Change, more: str = "") -> bool:
        if not SharedStep(self._session, label, change).do():
            return False
        mended = f" Mended {', '.join(sorted(change.texts)[:_MAX_LISTED])}." if change.texts else ""
        self._session.noted.emit(f"{label}: done.{mended}{more}")
        self._tell_of_doubts()
        return True

    def _tell_of_doubts(self) -> None:
        if doubts := list(dict.fromkeys(self._doubts)):
            heading = [f"{len(doubts):,} places need a look, listed in the console."] * (len(doubts) > 1)
            self._refuse("\n".join([*heading, *doubts]))

    def _refuse(self, message: str) -> bool:
        self._session.refused.emit(message)
        return False


def _topmost(paths: Iterable[str]) -> list[str]:
    given = list(paths)
    return [path for path in given if not any(path.startswith(other + "/") for other in given)]


def _some(paths: Sequence[str]) -> str:
    return posixpath.basename(paths[0]) if len(paths) == 1 else f"{len(paths):,} files"
