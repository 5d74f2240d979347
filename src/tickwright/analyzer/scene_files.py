"""Checking scene files and prefabs: their values and bricks, and all that they name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

from tickwright.analyzer.animations import Animations
from tickwright.analyzer.asset_files import AssetFiles
from tickwright.analyzer.bricks import Holder
from tickwright.analyzer.bricks_in_files import holders_in
from tickwright.analyzer.json_places import JsonFile, Node, open_json, without_file
from tickwright.analyzer.library import COMPONENT, SCRIPT, SYSTEM
from tickwright.analyzer.mentions import Kind, Mentions
from tickwright.analyzer.references import References
from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.fields import fold
from tickwright.core.jsonfile import is_comment_key
from tickwright.core.paths import locate
from tickwright.game.scene_file_model import MAX_DEPTH, SceneDocument
from tickwright.game.scene_file_plan import Plan, Problem
from tickwright.game.scene_file_prefabs import root_of
from tickwright.game.scene_file_reader import MAX_BYTES, read_scene, scene_from_data
from tickwright.game.scene_file_types import engine_components

_ENTITY = re.compile(r"entity (['\"])(.*?)\1:? ?")
_BRICK_FILES: dict[str, tuple[str, Kind]] = {
    "sound": ("path", "asset"),
    "music": ("path", "asset"),
    "spawn": ("prefab", "prefab"),
    "scene": ("path", "scene"),
    "python": ("function", "controller"),
}


class _Entities:
    """Finds a file's entities by what messages call them."""

    def __init__(self, root: Node) -> None:
        self.all = list(self._below(root.items("entities")))
        self.by_id: dict[str, Node] = {}
        self.by_label = {each.text(key)[:60]: each for each in reversed(self.all) for key in ("id", "name")}

    def _below(self, nodes: list[Node]) -> Iterator[Node]:
        for node in nodes:
            yield node
            yield from self._below(node.items("children"))


class SceneFiles:
    """The engine's own reader and `Plan` judge each file. They import nothing of the game."""

    def __init__(
        self,
        report: Report,
        assets: AssetFiles,
        references: References,
        mentions: Mentions,
        animations: Animations,
    ) -> None:
        self._report = report
        self._assets = assets
        self._references = references
        self._mentions = mentions
        self._animations = animations
        self._documents: dict[Path, SceneDocument | None] = {}
        self._said: dict[str, set[Path]] = {}
        self.holders: list[Holder] = []

    @property
    def are_all_read(self) -> bool:
        return all(self._documents.values())

    def check(self, file: Path, *, if_a_scene: bool = False) -> SceneDocument | None:
        """Check a file once. With `if_a_scene`, JSON with no entities is taken for the game's own data."""
        if file in self._documents:
            return self._documents[file]
        opened = open_json(file, "TW503", self._report, MAX_BYTES, 2 * MAX_DEPTH + 24)
        if opened and if_a_scene and not self._holds_entities(opened.root):
            return None
        self._documents[file] = None
        if opened is None:
            return None
        entities = _Entities(opened.root)
        try:
            document = self._documents[file] = scene_from_data(opened.data, str(file))
        except ConfigError as error:
            self._complain(opened, Problem(str(error), is_error=True), entities)
            return None
        self._names(opened, entities.all)
        entities.by_id = {data.id: node for data, node in zip(document.walk(), entities.all, strict=False)}
        plan = Plan(document, str(file), None, self._read_prefab, imports=False)
        for problem in plan.problems:
            self._complain(opened, problem, entities)
        self.holders += holders_in(opened, document, plan, entities.by_id, self._animations)
        return document

    def check_prefab(self, path: str, place: Place) -> None:
        file = self._assets.find(path, place)
        if file is not None and (document := self.check(file)) is not None:
            try:
                root_of(document, path)
            except ConfigError as error:
                self._report.add(place, "TW503", str(error), breaks=True)

    def _holds_entities(self, root: Node) -> bool:
        return any(fold(child.key) == "entities" for child in root.children)

    def _read_prefab(self, path: str) -> SceneDocument:
        """A prefab's own mistakes are reported in its own file, before those of what uses it."""
        file = locate(self._report.folder, path, error=ConfigError)
        document = (
            read_scene(file, path, folder=self._report.folder)
            if file not in self._documents
            else self._documents[file]
        )
        if document is None:
            raise ConfigError(f"{path} cannot be read")
        self.check(file)
        return document

    def _complain(self, opened: JsonFile, problem: Problem, entities: _Entities) -> None:
        message = without_file(problem.message, opened.file)
        named = _ENTITY.match(message)
        rest = message[named.end() :] if named else message
        entity = entities.by_id.get(problem.entity or "") or (
            entities.by_label.get(named[2]) if named else None
        )
        if (
            rest.startswith("its prefab cannot be used")
            and "contain each other" not in rest
            and "limit of" not in rest
        ):
            return  # told at the path, or in the prefab
        told_in = self._said.setdefault(rest, set())
        told_in.add(opened.file)
        if not (len(told_in) > 1 and entity and entity.text("prefab")):
            place = opened.place_of(rest if entity else message, entity)
            self._report.add(place, "TW503", message, subject=rest, breaks=problem.is_error)

    def _names(self, opened: JsonFile, entities: list[Node]) -> None:
        for key in ("map", "music"):
            self._mention(opened, opened.root, key, "asset")
        for system in opened.root.items("systems"):
            self._own_type(opened, system, SYSTEM)
        for entity in entities:
            self._mention(opened, entity, "prefab", "prefab")
            for holder in (entity, *entity.items("overrides")):
                for component in holder.items("components"):
                    self._component(opened, component)

    def _mention(self, opened: JsonFile, holder: Node, key: str, kind: Kind) -> None:
        if (node := holder.get(key)) and holder.text(key):
            self._mentions.files.append((kind, holder.text(key), opened.place(node.offset)))

    def _component(self, opened: JsonFile, component: Node) -> None:
        self._own_type(opened, component, SCRIPT, COMPONENT)
        written = fold(component.text("type"))
        info = next((info for name, info in engine_components().items() if fold(name) == written), None)
        for field in info.fields if info else ():
            if field.type.kind == "path":
                self._mention(opened, component, field.name, "asset")
        for node in component.walk() if written == "bricks" else ():
            # An instance's change to a brick is {"change": "Sound#3fa2c1", "set": {...}}.
            brick = node.get("set") or node
            kind = fold(brick.text("type") or node.text("change").partition("#")[0])
            if kind in _BRICK_FILES:
                self._mention(opened, brick, *_BRICK_FILES[kind])
            elif kind == "action" and (action := brick.get("action")) and brick.text("action"):
                self._mentions.actions.append((action.data, "is_down", opened.place(action.offset)))

    def _own_type(self, opened: JsonFile, part: Node, *bases: str) -> None:
        named = part.get("type") or part
        if not isinstance(named.data, str) or ":" not in named.data:
            return
        cls = self._references.subclass(named.data, opened.place(named.offset), "TW503", *bases)
        fields = self._references.fields(cls) if cls else None
        for given in part.children if fields is not None else ():
            known = ["type", *(fields or ())]
            if fold(given.key) not in map(fold, known) and not is_comment_key(given.key):
                message = f"{named.data} has no field {given.key[:60]!r}, so it is ignored."
                self._report.add(
                    opened.place(given.key_offset), "TW503", message + suggest(given.key[:60], known)
                )
