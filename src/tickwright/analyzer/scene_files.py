"""Checking scene files and prefabs: their values and bricks, and all that they name."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tickwright.analyzer.animations import Animations
from tickwright.analyzer.asset_files import AssetFiles
from tickwright.analyzer.bricks import Holder
from tickwright.analyzer.bricks_in_files import holders_in
from tickwright.analyzer.json_places import JsonFile, Node, open_json, without_file
from tickwright.analyzer.library import COMPONENT, SCRIPT, SYSTEM
from tickwright.analyzer.mentions import Kind, Mentions, kind_of
from tickwright.analyzer.references import References
from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.kinds import fold
from tickwright.files.jsonfile import is_comment_key
from tickwright.files.paths import locate
from tickwright.scene_files.model import MAX_DEPTH, SceneDocument
from tickwright.scene_files.plan import Plan, Problem
from tickwright.scene_files.prefabs import root_of
from tickwright.scene_files.reader import MAX_BYTES, read_scene, scene_from_data
from tickwright.scene_files.types import Role, engine_type
from tickwright.world.declaration import traits_of

_ENTITY = re.compile(r"entity (['\"])(.*?)\1:? ?")
_BASES: dict[Role, tuple[str, ...]] = {"component": (SCRIPT, COMPONENT), "system": (SYSTEM,)}
_BRICKS: dict[str, Role] = {"sensors": "sensor", "controller": "controller", "actuators": "actuator"}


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
        plugins = self._references.plugins.working
        plan = Plan(document, str(file), None, self._read_prefab, imports=False, plugins=plugins)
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
            self._part(opened, system, "system")
        for entity in entities:
            self._mention(opened, entity, "prefab", "prefab")
            for holder in (entity, *entity.items("overrides")):
                for component in holder.items("components"):
                    self._component(opened, component)

    def _mention(self, opened: JsonFile, holder: Node, key: str, kind: Kind) -> None:
        for node in holder.items(key):
            if isinstance(node.data, str) and node.data.strip():
                self._mentions.files.append((kind, node.data.strip(), opened.place(node.offset)))

    def _component(self, opened: JsonFile, component: Node) -> None:
        self._part(opened, component, "component")
        for node in component.walk() if fold(component.text("type")) == "bricks" else ():
            for key, role in _BRICKS.items():
                for item in node.items(key):
                    self._brick(opened, item, role)

    def _brick(self, opened: JsonFile, item: Node, role: Role) -> None:
        # An instance's change to a brick is {"change": "Sound#3fa2c1", "set": {...}}, or {"add": {...}}.
        brick = item.get("set") or item.get("add") or item
        name = fold(self._part(opened, brick, role, item.text("change").partition("#")[0]))
        if name == "python":
            self._mention(opened, brick, "function", "controller")
        elif name == "action" and (action := brick.get("action")) and brick.text("action"):
            self._mentions.actions.append((action.data, "is_down", opened.place(action.offset)))

    def _part(self, opened: JsonFile, part: Node, role: Role, inherited: str = "") -> str:
        """Check the class and the files that a component, a system or a brick names. Returns its type."""
        named = part.get("type") or part
        name = named.data.strip() if isinstance(named.data, str) else inherited
        place, plugins = opened.place(named.offset), self._references.plugins
        assets: Mapping[str, str] = {}
        if ":" not in name:
            if info := engine_type(name, role):
                assets = traits_of(info.cls).assets
        elif plugins.listed.allows(name):
            if plugged := plugins.named(name, role, place, "TW503"):
                assets = traits_of(plugged).assets
        elif own := self._references.subclass(
            name, place, "TW503", *_BASES.get(role, [f"tw.extend.{role.title()}"])
        ):
            assets = self._references.assets(own)
            if role in _BASES:
                self._own_fields(opened, part, name, self._references.fields(own))
        for field, asset in assets.items():
            self._mention(opened, part, field, kind_of(asset))
        return name

    def _own_fields(self, opened: JsonFile, part: Node, name: str, fields: list[str] | None) -> None:
        for given in part.children if fields is not None else ():
            known = ["type", *(fields or ())]
            if fold(given.key) not in map(fold, known) and not is_comment_key(given.key):
                message = f"{name} has no field {given.key[:60]!r}, so it is ignored."
                self._report.add(
                    opened.place(given.key_offset), "TW503", message + suggest(given.key[:60], known)
                )
