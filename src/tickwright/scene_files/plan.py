"""Checking a document against the classes that it names, before anything is spawned."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.core.work import CLASS, COMPONENT, GLANCE, Effort, Work, finish
from tickwright.fields.kinds import EntityId
from tickwright.fields.objects import FieldInfo, field_named, read_fields, warn_of_keys
from tickwright.fields.where import Where
from tickwright.files.mistakes import Item, mistake_in
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.own_code import resolve_own
from tickwright.folder.plugins import Plugins
from tickwright.logic.bricks import Bricks
from tickwright.logic.controllers import Python
from tickwright.scene_files.cameras import ADDED_CAMERA_FIELDS, CAMERA_FIELDS, verify_camera
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.prefabs import expand_prefabs
from tickwright.scene_files.problem import Problem, where_is
from tickwright.scene_files.reader import ENTITY_KEYS, OVERRIDE_KEYS, SCENE_KEYS
from tickwright.scene_files.types import ROLES, SCENE_FIELDS, Role, find_type
from tickwright.world.catalogue import TypeInfo

_KEPT = "has an unknown key, {}, which is kept and"


class Part(NamedTuple):
    """A component or system that is ready to be made."""

    info: TypeInfo
    values: dict[str, Any]
    references: dict[str, str]
    """The fields that are set to entities once all have been spawned, with those entities' ids."""


class PlannedEntity(NamedTuple):
    data: EntityData
    parent: int
    """The index of its parent among the nodes, or -1."""
    parts: tuple[Part, ...]
    where: Where


class Plan:
    """A document with its prefabs expanded, its classes found and its values read.

    With `imports` False the game's own classes are neither imported nor checked, and those of `plugins`
    are checked if they are found. With `resolves` False it runs no game code, so any thread may make it, and
    `resolve` is left to be done. `expanded` spares it the prefabs, if they have been expanded already.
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
        expanded: SceneDocument | None = None,
    ) -> None:
        self.source = source
        self.problems = [Problem(notice._replace(file=source)) for notice in document.notices]
        self.nodes: list[PlannedEntity] = []
        self.failures: list[Exception] = []
        """What the game's modules raised as they were imported."""
        self.own_types: dict[tuple[str, Role], TypeInfo | None] = {}
        self._folder = folder
        self._imports = imports
        self._plugins = plugins
        self._parts: dict[int, Part | None] = {}
        self._top = Where(source, warn_to=lambda mistake: self.problems.append(Problem(mistake)))
        for entity in document.walk():
            for index, override in enumerate(entity.overrides):
                where = where_is(entity, source, self.problems.append).then(
                    ": an override", "overrides", index
                )
                warn_of_keys(override.extra, OVERRIDE_KEYS, where, _KEPT)
        if expanded is None:
            expanded = expand_prefabs(document, read, source=source, report=self.problems.append)
        self.expanded = expanded
        self._ids = {entity.id for entity in self.expanded.walk()}

        known = {key: value for key, value in document.settings.items() if field_named(SCENE_FIELDS, key)}
        keys = (*SCENE_KEYS, *(field.name for field in SCENE_FIELDS))
        warn_of_keys([key for key in document.settings if key not in known], keys, self._top, _KEPT)
        self.settings = self._values(SCENE_FIELDS, known, self._top) or {}
        camera = self.settings.pop("camera", {})
        self.camera = self._camera(CAMERA_FIELDS, camera, self._top.at("camera"))
        self.added_cameras = [
            self._camera(ADDED_CAMERA_FIELDS, added, self._top.at("cameras").at(index))
            for index, added in enumerate(self.settings.pop("cameras", ()))
        ]
        self.systems: list[Part] = []
        if resolves:
            finish(self.resolve())

    def resolve(self) -> Work[None]:
        """Find the classes and read the values, which fills `systems` and `nodes`."""
        for index, data in enumerate(self.expanded.systems):
            yield CLASS
            if part := self._part(data, "system", self._top.then("", "systems", index)):
                self.systems.append(part)
        for entity in self.expanded.entities:
            yield from self._add(entity, -1)

    def _add(self, entity: EntityData, parent: int) -> Work[None]:
        yield GLANCE
        where = where_is(entity, self.source, self.problems.append)
        if entity.extra:
            warn_of_keys(entity.extra, ENTITY_KEYS, where, _KEPT)
        if entity.overrides:
            where.warn(" has overrides but no prefab, so they are kept and ignored.", "overrides")
        for index, data in enumerate(entity.components):
            if id(data) not in self._parts:  # the instances of a prefab share what they do not change
                is_new_class = ":" in data.type and (data.type, "component") not in self.own_types
                yield CLASS if is_new_class else effort_of(data.fields)
                # An instance lists only the components that it changes, so an index would not find this one.
                nth = sum(fold(other.type) == fold(data.type) for other in entity.components[:index])
                here = where.then("", "components", Item("type", data.type, nth))
                self._parts[id(data)] = self._part(data, "component", here, entity.id.partition("/")[0])
        parts = [self._parts[id(data)] for data in entity.components]
        self.nodes.append(PlannedEntity(entity, parent, tuple(part for part in parts if part), where))
        index = len(self.nodes) - 1
        for child in entity.children:
            yield from self._add(child, index)

    def _type(self, name: str, role: Role, where: Where, id: str | None) -> TypeInfo | None:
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
            cause = f": {name!r} cannot be imported: {type(error).__name__}: {error}"
            self.problems.append(Problem(where.mistake(cause), id, True))
        return self.own_types[name, role]

    def _part(self, data: ComponentData, role: Role, where: Where, id: str | None = None) -> Part | None:
        def find_brick(name: str, family: type) -> type | None:
            found = self._type(name, next(role for role, base in ROLES.items() if base is family), where, id)
            return found.cls if found else None

        try:
            info = self._type(data.type, role, where, id)
        except ConfigError as error:
            where.warn(f": {error} It is kept in the file and left out of the scene.", "type")
            return None
        if info is None:
            return None
        inside = Where(
            where.file,
            ": ".join(filter(None, (where.subject, info.name))),
            where.path,
            where.warn_to,
            find_brick,
        )
        values = self._values(info.fields, data.fields, inside, id)
        if values is None:
            return None
        for rule in values.get("rules", ()) if info.cls is Bricks and self._imports else ():
            if isinstance(rule.controller, Python):
                try:
                    resolve_own(self._folder, str(rule.controller.function), "a Python controller")
                except Exception as error:
                    where.warn(f": {error}")
        references = {name: value.id for name, value in values.items() if isinstance(value, EntityId)}
        return Part(info, values | dict.fromkeys(references), references)

    def _camera(self, fields: tuple[FieldInfo, ...], data: Mapping[str, Any], where: Where) -> dict[str, Any]:
        values = self._values(fields, data, where) or {}
        try:
            verify_camera(values, self.expanded, where)
        except ConfigError as error:
            self.problems.append(Problem(mistake_in(error, self.source), None, True))
        return values

    def _values(
        self, fields: tuple[FieldInfo, ...], data: Mapping[str, Any], where: Where, id: str | None = None
    ) -> dict[str, Any] | None:
        try:
            values = read_fields(fields, data, where)
        except ConfigError as error:
            self.problems.append(Problem(mistake_in(error, self.source), id, True))
            return None
        for name, value in tuple(values.items()):
            if isinstance(value, EntityId) and value.id not in self._ids:
                where.at(name).warn(f" refers to the entity {value.id!r}, which is not in the file.")
                values[name] = None
        return values


def effort_of(fields: Mapping[str, Any]) -> Effort:
    """Return what it costs to read or to make a component with these fields."""
    rules = fields.get("rules")
    return Effort(COMPONENT * (1 + len(rules))) if isinstance(rules, list | tuple) else COMPONENT
