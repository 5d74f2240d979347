"""Checking scene files and prefabs: their values and bricks, and all that they name."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from tickwright import gui
from tickwright.analyzer.animations import Animations
from tickwright.analyzer.asset_files import AssetFiles
from tickwright.analyzer.bricks import BrickOwner
from tickwright.analyzer.bricks_in_files import brick_owners_in
from tickwright.analyzer.json_files import JsonFile, open_json
from tickwright.analyzer.library import COMPONENT, SCRIPT, SYSTEM
from tickwright.analyzer.mentions import FileUse, Mentions, use_of
from tickwright.analyzer.references import References
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.texts import Texts
from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.kinds import FilePath
from tickwright.files.json_tree import Node
from tickwright.files.mistakes import mistake_in
from tickwright.files.paths import locate
from tickwright.files.spelling import fold, is_comment_key
from tickwright.scene_files.model import MAX_DEPTH, SceneDocument
from tickwright.scene_files.plan import Plan
from tickwright.scene_files.prefabs import root_of
from tickwright.scene_files.problem import Problem
from tickwright.scene_files.reader import MAX_BYTES, read_scene, scene_from_data
from tickwright.scene_files.rule_changes import CHANGES
from tickwright.scene_files.types import SCENE_FIELDS, Role, engine_type
from tickwright.world.declaration import traits_of

_BASES: dict[Role, tuple[str, ...]] = {"component": (SCRIPT, COMPONENT), "system": (SYSTEM,)}
_BRICKS: dict[str, Role] = {"sensors": "sensor", "controller": "controller", "actuators": "actuator"}


def _entities_in(nodes: list[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        yield from _entities_in(node.items("children"))


class SceneCheck:
    """Checks each file with the engine's own reader and `Plan`, without importing the game's code."""

    def __init__(
        self,
        report: Report,
        assets: AssetFiles,
        references: References,
        mentions: Mentions,
        animations: Animations,
        texts: Texts,
    ) -> None:
        self._report = report
        self._assets = assets
        self._references = references
        self._mentions = mentions
        self._animations = animations
        self._texts = texts
        self._documents: dict[Path, SceneDocument | None] = {}
        self._said: dict[object, set[Path]] = {}
        self.holders: list[BrickOwner] = []
        self.on_opened: list[Callable[[JsonFile], None]] = []
        """Each is called with every file that is a scene or a prefab."""

    @property
    def are_all_read(self) -> bool:
        return all(self._documents.values())

    def check(self, file: Path, *, if_a_scene: bool = False) -> SceneDocument | None:
        """Check a file once. With `if_a_scene`, JSON with no entities is taken for the game's own data."""
        if file in self._documents:
            return self._documents[file]
        opened = open_json(file, "TW503", self._report, MAX_BYTES, 2 * MAX_DEPTH + 24)
        if opened and if_a_scene and not opened.root.get("entities"):
            return None
        self._documents[file] = None
        if opened is None:
            return None
        try:
            document = self._documents[file] = scene_from_data(opened.data, str(file))
        except ConfigError as error:
            self._complain(opened, Problem(mistake_in(error, str(file)), is_error=True), opened.root)
            return None
        entities = list(_entities_in(opened.root.items("entities")))
        self._names(opened, entities)
        for listener in self.on_opened:
            listener(opened)
        by_id = {data.id: node for data, node in zip(document.walk(), entities, strict=False)}
        plugins = self._references.plugins.working
        plan = Plan(document, str(file), None, self._read_prefab, imports=False, plugins=plugins)
        for problem in plan.problems:
            if not problem.is_in_prefab:  # that is told at the path, or in the prefab
                self._complain(opened, problem, by_id.get(problem.entity or "", opened.root))
        self.holders += brick_owners_in(opened, document, plan, by_id, self._animations)
        return document

    def check_prefab(self, path: str, place: Place) -> None:
        file = self._assets.find(path, place)
        if file is not None and (document := self.check(file)) is not None:
            try:
                root_of(document, path)
            except ConfigError as error:
                self._report.add(place, "TW503", str(error), breaks=True)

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

    def _complain(self, opened: JsonFile, problem: Problem, start: Node) -> None:
        """Report a problem whose path begins at `start`. An instance does not repeat what its prefab has."""
        mistake = problem.mistake
        told_in = self._said.setdefault((mistake.path[-1:], mistake.detail), set())
        told_in.add(opened.file)
        if len(told_in) == 1 or not start.text("prefab"):
            node = start.follow(mistake.path)
            if "rules" in mistake.path and (
                changes := node.get(CHANGES)
            ):  # the path is in the rules that result
                node = next((each for each in changes.walk() if each.key == mistake.path[-1]), changes)
            place = opened.place(node, of_key=True)
            self._report.add(place, "TW503", mistake.cause, mistake.detail, breaks=problem.is_error)

    def _names(self, opened: JsonFile, entities: list[Node]) -> None:
        for field in SCENE_FIELDS:
            if isinstance(field.type, FilePath):
                self._mention(opened, opened.root, field.name, use_of(field.type.asset))
        for system in opened.root.items("systems"):
            self._part(opened, system, "system")
        for entity in entities:
            self._mention(opened, entity, "prefab", "prefab")
            for holder in (entity, *entity.items("overrides")):
                for component in holder.items("components"):
                    self._component(opened, component)

    def _mention(self, opened: JsonFile, holder: Node, key: str, kind: FileUse) -> None:
        for node in holder.items(key):
            if node.string.strip():
                self._mentions.files.append((kind, node.string.strip(), opened.place(node)))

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
        elif name in ("action", "walk", "drive") and (action := brick.get("action")) and brick.text("action"):
            self._mentions.actions.append((action.string, "is_down", opened.place(action)))

    def _part(self, opened: JsonFile, part: Node, role: Role, inherited: str = "") -> str:
        """Check the class and the files that a component, a system or a brick names. Returns its type."""
        named = part.get("type") or part
        name = named.string.strip() or inherited
        place, plugins = opened.place(named), self._references.plugins
        assets: Mapping[str, str] = {}
        if ":" not in name:
            if info := engine_type(name, role):
                assets = traits_of(info.cls).assets
                if info.cls is gui.Rebind and (action := part.get("action")):
                    self._mentions.actions.append((action.string, "is_down", opened.place(action)))
                self._texts.add_part(info.cls, part, opened)
        elif plugins.listed.allows(name):
            if plugged := plugins.named(name, role, place, "TW503"):
                assets = traits_of(plugged).assets
                self._texts.add_part(plugged, part, opened)
        elif own := self._references.subclass(
            name, place, "TW503", *_BASES.get(role, [f"tw.extend.{role.title()}"])
        ):
            assets = self._references.assets(own)
            if role in _BASES:
                self._own_fields(opened, part, name, self._references.fields(own))
        for field, asset in assets.items():
            self._mention(opened, part, field, use_of(asset))
        return name

    def _own_fields(self, opened: JsonFile, part: Node, name: str, fields: list[str] | None) -> None:
        for given in part.children if fields is not None else ():
            known = ["type", *(fields or ())]
            if fold(given.key) not in map(fold, known) and not is_comment_key(given.key):
                message = f"{name} has no field {given.key[:60]!r}, so it is ignored."
                self._report.add(
                    opened.place(given, of_key=True), "TW503", message + suggest(given.key[:60], known)
                )
