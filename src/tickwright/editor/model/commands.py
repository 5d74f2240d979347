"""What the menus, the tree and the viewport do to the selection. Each is one step of undo."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from tickwright.core.errors import ConfigError
from tickwright.core.vec2 import Vec2
from tickwright.editor.model import edits, parts, starters
from tickwright.editor.model.cast import CAST
from tickwright.editor.model.mending.renames import Renames
from tickwright.editor.model.outline import Outline, is_laid_out
from tickwright.editor.model.project import Project
from tickwright.scene_files.model import EntityData, SceneDocument
from tickwright.scene_files.reader import parse_scene
from tickwright.scene_files.writer import dump_scene

ASSETS_MIME = "application/x-tickwright-assets"
ENTITIES_MIME = "application/x-tickwright-entities"


def packed(kind: str, items: Sequence[str]) -> QMimeData:
    """Return what a drag of paths or of ids carries."""
    data = QMimeData()
    data.setData(kind, "\0".join(items).encode(errors="surrogatepass"))
    return data


def unpacked(kind: str, data: QMimeData) -> list[str]:
    return [item for item in bytes(data.data(kind).data()).decode(errors="surrogatepass").split("\0") if item]


class Commands:
    """Edits of the selection. One that cannot be carried out says why through `session.refused`."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._session = project.session
        self._renames = Renames(project)
        self.spot = Vec2()
        """Where new entities appear when no place is given: the middle of the viewport."""

    def add(self, preset: str, parent: str | None = None, at: Vec2 | None = None) -> None:
        role = CAST.get(preset)
        stem = role.name if role else "entity" if preset == "Empty" else preset.lower()
        name = edits.free_name(self._session.outline, stem)
        made = starters.cast_entity(role, name, self._project) if role else starters.new_entity(preset, name)
        self._place(f"Add {name}", [made], parent, at)

    def delete(self) -> None:
        ids = self._session.selection
        self._session.edit("Delete", lambda outline: edits.remove(outline, ids), select=())

    def rename(self, id: str, name: str) -> None:
        """Rename an entity, and mend what names it."""
        self._renames.rename_entities([id], name)

    def finish_renaming(self) -> None:
        """Make a whole rename of a name that has been typed in the inspector, key by key."""
        session, ids, steps = self._session, self._session.selection, self._session.history.done
        if not ids or not steps or steps[-1].label != "Set name" or session.history.undone:
            return
        before, name = (
            Outline(steps[-1].before.document, session.read_prefab),
            session.outline.entities[ids[-1]].name,
        )
        names = {id: {"name": name} for id in ids if id in before.entities}
        if edits.change(before, names) == session.document:
            session.refresh(session.history.drop()._replace(files=session.files.now))
            self._renames.rename_entities(ids, name)

    def apply(self) -> None:
        if id := self._session.current:
            self._renames.apply(id)

    def revert(self) -> None:
        if id := self._session.current:
            self._renames.revert(id)

    def add_animation(self, path: str, animation: str) -> None:
        """Add an entity that plays one of a sheet's animations."""
        entity = starters.entity_for(self._session.outline, path, "sheet", [])
        playing = entity.components[0].with_field("animation", animation)
        self._place(f"Add {entity.name}", [replace(entity, components=(playing,))], None, None)

    def add_layer(self, path: str, layer: str) -> None:
        """Add an entity that shows one layer of an Aseprite file."""
        kind = self._project.library.kind_of(path)
        entity = starters.entity_for(self._session.outline, f"{path}#layer={layer}", kind, [])
        self._place(f"Add {layer}", [replace(entity, name=layer)], None, None)

    def duplicate(self) -> None:
        outline = self._session.outline
        ids = outline.topmost(self._session.selection)
        made = dict(zip(ids, edits.copies([edits.as_written(outline, id) for id in ids]), strict=True))
        chosen = [copy.id for copy in made.values()]
        self._session.edit("Duplicate", lambda outline: edits.duplicate(outline, made), select=chosen)

    def copy(self) -> None:
        """Put the selection on the clipboard, as the text of a scene file."""
        if entities := edits.detached(self._session.outline, self._session.selection):
            QGuiApplication.clipboard().setText(dump_scene(SceneDocument(entities)))

    def cut(self) -> None:
        self.copy()
        self.delete()

    def paste(self) -> None:
        """Add the clipboard's entities beside the selection, at the place from which they were copied."""
        session = self._session
        try:
            entities = edits.copies(parse_scene(QGuiApplication.clipboard().text()).entities)
        except ConfigError:
            entities = ()
        if not entities:
            session.refused.emit("The clipboard holds no entities.")
            return
        beside = session.current and session.current.partition("/")[0]
        parent = self._home(session.outline.parents[beside] if beside else None)
        made = [edits.placed(session.outline, each, None, parent) for each in entities]
        session.edit("Paste", lambda outline: edits.add(outline, made, parent), select=[e.id for e in made])

    def move(self, ids: Sequence[str], parent: str | None, before: str | None = None) -> None:
        home = self._home(parent)
        self._session.edit("Move in the tree", lambda outline: edits.move(outline, ids, home, before))

    def unpack(self) -> None:
        if id := self._session.current:
            self._session.edit("Unpack prefab", lambda outline: edits.unpack(outline, id))

    def drop(self, paths: Sequence[str], parent: str | None = None, at: Vec2 | None = None) -> None:
        """Make an entity of each file. A map becomes the scene's map."""
        session, made = self._session, []
        for path in paths:
            kind = self._project.library.kind_of(path)
            if kind == "map":
                session.edit("Set map", lambda outline: outline.document.with_setting("map", path))  # noqa: B023
                continue
            try:
                classes = self._project.catalogue.classes_in(path)
                made.append(starters.entity_for(session.outline, path, kind, classes))
            except ValueError as error:
                session.refused.emit(str(error))
        if made:
            self._place(f"Add {paths[0].rpartition('/')[2]}", made, parent, at)

    def give(self, id: str, path: str) -> None:
        """Hand a file to an entity: it goes into the component that takes it, which is added if need be."""
        kind = self._project.library.kind_of(path)
        if kind in ("prefab", "map"):
            return self.drop([path], id)

        def change(outline: Outline) -> SceneDocument:
            (part,) = starters.components_for(path, kind, self._project.catalogue.classes_in(path))
            slot = parts.Slot(part.type)
            if slot.among(parts.shown(outline, id)) is None or kind == "script":
                return parts.add(outline, [id], part)
            return parts.set_fields(outline, [id], slot, part.fields)

        self._session.edit(f"Add {path.rpartition('/')[2]}", change, select=[id])
        return None

    def _home(self, parent: str | None) -> str | None:
        """A prefab has one entity at the top, so all else goes below it."""
        roots = self._session.document.entities
        return roots[0].id if parent is None and self._session.is_prefab and roots else parent

    def _place(self, label: str, entities: list[EntityData], parent: str | None, at: Vec2 | None) -> None:
        home = self._home(parent)
        if at is not None or home is None:
            outline = self._session.outline
            x, y = map(edits.tidy, outline.to_local(home, self.spot if at is None else at))
            entities = [
                e if is_laid_out(outline.expand(e)) else replace(e, position=(x, y)) for e in entities
            ]
        chosen = [entity.id for entity in entities]
        self._session.edit(label, lambda outline: edits.add(outline, entities, home), select=chosen)
