"""Checking a document against the classes that it names, before anything is spawned."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from tickwright.core.errors import ConfigError, suggest
from tickwright.core.work import CLASS, COMPONENT, GLANCE, Effort, Work, finish
from tickwright.fields.frozen import Frozen, freeze
from tickwright.files.jsonfile import is_comment_key
from tickwright.files.paths import locate
from tickwright.folder.own_code import resolve_own
from tickwright.folder.plugins import Plugins
from tickwright.logic.brick import Brick
from tickwright.logic.catalogue import FieldInfo, TypeInfo, field_named, read_fields
from tickwright.logic.controllers import Python
from tickwright.logic.rule import Rule
from tickwright.logic.values import Reference
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.prefabs import expand_prefabs
from tickwright.scene_files.reader import ENTITY_KEYS, OVERRIDE_KEYS, SCENE_KEYS, read_scene
from tickwright.scene_files.types import CAMERA_FIELDS, ROLES, SCENE_FIELDS, Role, find_type

if TYPE_CHECKING:
    from tickwright.folder.game_folder import GameFolder


@dataclass(frozen=True)
class Problem:
    """Something wrong in a scene file. An error keeps it from loading; after a warning the rest loads."""

    message: str
    """Whole, beginning with the file's name."""
    entity: str | None = None
    """The id of the entity in the file: for one inside a prefab, that of its instance."""
    is_error: bool = False


class Part(NamedTuple):
    """A component or system that is ready to be made."""

    info: TypeInfo
    values: dict[str, Any]
    references: dict[str, str]
    """The fields that are set to entities once all have been spawned, with those entities' ids."""


class Node(NamedTuple):
    data: EntityData
    parent: int
    """The index of its parent among the nodes, or -1."""
    parts: tuple[Part, ...]
    where: str


class Plan:
    """A document with its prefabs expanded, its classes found and its values read.

    With `imports` False the game's own classes are neither imported nor checked, and those of `plugins`
    are checked if they are found. With `resolves` False it runs no game code, so any thread may make it, and
    `resolve` is left to be done.
    """

    def __init__(
        self,
        document: SceneDocument,
        source: str,
        folder: GameFolder | None,
        read: Callable[[str], SceneDocument],
        *,
        imports: bool = True,
        resolves: bool = True,
        plugins: Plugins | None = None,
    ) -> None:
        self.source = source
        self.problems = [Problem(f"{source}: {notice}") for notice in document.notices]
        self.nodes: list[Node] = []
        self.failures: list[Exception] = []
        """What the game's modules raised as they were imported."""
        self.own_types: dict[tuple[str, Role], TypeInfo | None] = {}
        self._folder = folder
        self._imports = imports
        self._plugins = plugins
        self._parts: dict[int, Part | None] = {}
        self._places = {entity.id: self._where(entity) for entity in document.walk()}
        for entity in document.walk():
            for override in entity.overrides:
                self._unknown_keys(
                    override.extra, OVERRIDE_KEYS, f"{self._where(entity)}: an override", entity.id
                )
        self.expanded = expand_prefabs(document, read, source=source, report=self._prefab_problem)
        self._ids = {entity.id for entity in self.expanded.walk()}

        known = Frozen({k: v for k, v in document.settings.items() if field_named(SCENE_FIELDS, k)})
        unknown = Frozen({k: v for k, v in document.settings.items() if k not in known})
        self._unknown_keys(unknown, (*SCENE_KEYS, *(field.name for field in SCENE_FIELDS)), source, None)
        self.settings = self._values(SCENE_FIELDS, known, source, None) or {}
        camera = freeze(self.settings.pop("camera", {}))
        self.camera = self._values(CAMERA_FIELDS, camera, f"{source}: camera", None) or {}
        self.systems: list[Part] = []
        if resolves:
            finish(self.resolve())

    def resolve(self) -> Work[None]:
        """Find the classes and read the values, which fills `systems` and `nodes`."""
        for data in self.expanded.systems:
            yield CLASS
            if part := self._part(data, "system", self.source, None):
                self.systems.append(part)
        for entity in self.expanded.entities:
            yield from self._add(entity, -1)

    def _where(self, entity: EntityData) -> str:
        return f"{self.source}: entity {(entity.name or entity.id)[:60]!r}"

    def _note(self, message: str, id: str | None, is_error: bool = False) -> None:
        self.problems.append(Problem(message, id and id.partition("/")[0], is_error))

    def _prefab_problem(self, id: str, message: str, is_error: bool) -> None:
        self._note(f"{self._places.get(id, self.source)}: {message}", id, is_error)

    def _unknown_keys(self, extra: Frozen, keys: tuple[str, ...], where: str, id: str | None) -> None:
        for key in extra:
            if not is_comment_key(key):
                hint = suggest(key[:60], keys)
                self._note(f"{where} has an unknown key, {key[:60]!r}, which is kept and ignored.{hint}", id)

    def _add(self, entity: EntityData, parent: int) -> Work[None]:
        yield GLANCE
        where = self._where(entity)
        self._unknown_keys(entity.extra, ENTITY_KEYS, where, entity.id)
        if entity.overrides:
            self._note(f"{where} has overrides but no prefab, so they are kept and ignored.", entity.id)
        for data in entity.components:
            if id(data) not in self._parts:  # the instances of a prefab share what they do not change
                is_new_class = ":" in data.type and (data.type, "component") not in self.own_types
                yield CLASS if is_new_class else effort_of(data.fields)
                self._parts[id(data)] = self._part(data, "component", where, entity.id)
        parts = [self._parts[id(data)] for data in entity.components]
        self.nodes.append(Node(entity, parent, tuple(part for part in parts if part), where))
        index = len(self.nodes) - 1
        for child in entity.children:
            yield from self._add(child, index)

    def _type(self, name: str, role: Role, where: str, id: str | None) -> TypeInfo | None:
        """Raises `ConfigError` if there is no such class. Gives None if that cannot be told."""
        if ":" not in name:
            return find_type(name, None, role)
        if not (self._imports or (self._plugins and self._plugins.allows(name))):
            return None
        try:
            if not self.own_types.setdefault((name, role), None):
                self.own_types[name, role] = find_type(name, self._folder, role, self._plugins)
        except ConfigError:
            if self._imports:
                raise
        except Exception as error:
            self.failures.append(error)
            self._note(f"{where}: {name!r} cannot be imported: {type(error).__name__}: {error}", id, True)
        return self.own_types[name, role]

    def _brick(self, where: str, id: str | None, name: str, family: type[Brick]) -> type[Brick] | None:
        info = self._type(name, next(role for role, base in ROLES.items() if base is family), where, id)
        return info.cls if info else None

    def _part(self, data: ComponentData, role: Role, where: str, id: str | None) -> Part | None:
        try:
            info = self._type(data.type, role, where, id)
        except ConfigError as error:
            self._note(f"{where}: {error} It is kept in the file and left out of the scene.", id)
            return None
        if info is None:
            return None
        fields = info.fields
        if info.name == "Bricks":
            make = partial(Rule._from_data, find=partial(self._brick, where, id))
            fields = (replace(fields[0], type=fields[0].type.changed(("rule",), make=make)), *fields[1:])
        values = self._values(fields, data.fields, f"{where}: {info.name}", id)
        if values is None:
            return None
        if info.name == "Bricks" and self._imports:
            self._check_functions(values, where, id)
        references = {name: value.id for name, value in values.items() if isinstance(value, Reference)}
        return Part(info, values | dict.fromkeys(references), references)

    def _check_functions(self, values: dict[str, Any], where: str, id: str | None) -> None:
        for rule in values.get("rules", ()):
            if isinstance(rule.controller, Python):
                try:
                    resolve_own(self._folder, str(rule.controller.function), "a Python controller")
                except Exception as error:
                    self._note(f"{where}: {error}", id)

    def _values(
        self, fields: tuple[FieldInfo, ...], data: Frozen, where: str, id: str | None
    ) -> dict[str, Any] | None:
        warnings: list[str] = []
        try:
            values = read_fields(fields, data, where, warnings)
        except ConfigError as error:
            self._note(str(error), id, True)
            return None
        finally:
            for warning in warnings:
                self._note(warning, id)
        for name, value in tuple(values.items()):
            if isinstance(value, Reference) and value.id not in self._ids:
                self._note(
                    f"{where}: {name} refers to the entity {value.id!r}, which is not in the file.", id
                )
                values[name] = None
        return values


def effort_of(fields: Mapping[str, Any]) -> Effort:
    """Return what it costs to read or to make a component with these fields."""
    rules = fields.get("rules")
    return Effort(COMPONENT * (1 + len(rules))) if isinstance(rules, list | tuple) else COMPONENT


def check_scene(
    document: SceneDocument, folder: GameFolder, source: str = "the scene", *, imports: bool = True
) -> list[Problem]:
    """Return all that is wrong in a document, without spawning it. Prefabs are read from `folder`."""

    def read(path: str) -> SceneDocument:
        return read_scene(locate(folder.path, path), path, folder=folder.path)

    return Plan(document, source, folder, read, imports=imports).problems
