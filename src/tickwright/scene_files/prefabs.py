"""Replacing a document's prefab instances with the entities that they stand for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from tickwright.core.errors import AssetError, ConfigError
from tickwright.fields.frozen import Frozen
from tickwright.fields.where import Where
from tickwright.files.mistakes import Item
from tickwright.files.spelling import fold
from tickwright.scene_files.extent import Extent, Prefabs, normal_path
from tickwright.scene_files.model import (
    ComponentData,
    EntityData,
    Override,
    SceneDocument,
    reference_in,
)
from tickwright.scene_files.problem import Problem, where_is
from tickwright.scene_files.rule_changes import CHANGES, changes_in, listed, with_changes
from tickwright.time.clock import MAX_TIME_SCALE

Report = Callable[[Problem], object]
Parts = tuple[ComponentData, ...]


def expand_prefabs(
    document: SceneDocument,
    read: Callable[[str], SceneDocument],
    *,
    source: str = "the scene",
    report: Report | None = None,
) -> SceneDocument:
    """Return a document without instances. An entity from inside a prefab gets the id "instance/inner".

    `read` returns the document at a path. A missing prefab, a cycle or a scene past the limits raise
    `ConfigError`; given `report`, they go there and the instance stays as a bare entity.
    """
    expander = _Expander(source, read, report)
    return replace(document, entities=tuple(expander.entity(each, 1) for each in document.entities))


def root_of(prefab: SceneDocument, source: str) -> EntityData:
    """Return the one entity at the top of a prefab."""
    if len(prefab.entities) != 1:
        raise ConfigError(
            f"{source}: a prefab has one entity at the top, but this has {len(prefab.entities)}."
        )
    return prefab.entities[0]


class _Expander:
    def __init__(self, source: str, read: Callable[[str], SceneDocument], report: Report | None) -> None:
        self._source = normal_path(source)
        self._read = read
        self._prefabs = Prefabs(self._source, self._read_root)
        self._unreadable: set[Exception] = set()
        self._report = report
        self._roots: dict[str, EntityData] = {}
        self._total = Extent()

    def entity(self, entity: EntityData, depth: int) -> EntityData:
        """Expand an entity of the scene itself. An instance is measured before any of it is made."""
        self._total = self._total.beside(Extent(entities=1))
        if not entity.prefab and not entity.children:
            return entity
        entity = replace(entity, children=tuple(self.entity(child, depth + 1) for child in entity.children))
        if not entity.prefab:
            return entity
        where = where_is(entity, self._source, self._report or (lambda _problem: None))
        try:
            added = self._prefabs.added_by(entity)
            total = self._total.beside(added._replace(height=depth + added.height))
            self._total = total.checked(normal_path(entity.prefab))
        except (ConfigError, AssetError) as error:
            mistake = where.mistake(f": its prefab cannot be used: {error}", "prefab")
            if self._report is None:
                raise mistake.error() from None
            self._report(Problem(mistake, entity.id, True, error in self._unreadable))
            return replace(entity, prefab="", overrides=())
        return self._instance(entity, where)

    def _read_root(self, path: str) -> EntityData:
        try:
            return root_of(self._read(path), path)
        except (ConfigError, AssetError) as error:
            self._unreadable.add(error)
            raise

    def _inside_prefab(self, entity: EntityData, where: Where) -> EntityData:
        entity = replace(
            entity, children=tuple(self._inside_prefab(child, where) for child in entity.children)
        )
        return self._instance(entity, where) if entity.prefab else entity

    def _instance(self, instance: EntityData, where: Where) -> EntityData:
        path = normal_path(instance.prefab)
        if path not in self._roots:
            self._roots[path] = self._inside_prefab(self._prefabs.roots[path], where)
        prefab = self._roots[path]

        def rename(id: str) -> str:
            return instance.id if id == prefab.id else f"{instance.id}/{id}"

        root = prefab.renamed(rename)
        if instance.overrides:
            ids = {entity.id for entity in root.walk()}
            overrides: dict[str, list[Override]] = {}
            for override in instance.overrides:
                overrides.setdefault(rename(override.target), []).append(override)
                if rename(override.target) not in ids:
                    cause = f": it overrides {override.target!r}, which is not in {instance.prefab}."
                    where.warn(cause, "overrides", Item("target", override.target), "target")
            root = _overridden(root, overrides, where)
        return replace(
            root,
            name=instance.name or root.name,
            position=instance.position,
            rotation=root.rotation + instance.rotation,
            scale=(root.scale[0] * instance.scale[0], root.scale[1] * instance.scale[1]),
            skipped_ticks=instance.skipped_ticks or root.skipped_ticks,
            time_scale=min(root.time_scale * instance.time_scale, MAX_TIME_SCALE),
            components=_merged(root.components, instance.components, where),
            children=root.children + instance.children,
            extra=Frozen({**root.extra, **instance.extra}),
        )


def _overridden(entity: EntityData, overrides: dict[str, list[Override]], where: Where) -> EntityData:
    for override in overrides.get(entity.id, ()):
        given = {key: getattr(override, key) for key in ("name", "position", "rotation", "scale")}
        entity = replace(
            entity,
            components=_merged(
                entity.components,
                override.components,
                where.then("", "overrides", Item("target", override.target)),
            ),
            **{key: value for key, value in given.items() if value is not None},
        )
    return replace(entity, children=tuple(_overridden(child, overrides, where) for child in entity.children))


def _merged(base: Parts, changes: Parts, where: Where) -> Parts:
    """Lay the nth change of each type over the nth component of that type, and add the rest."""
    parts = list(base)
    untouched = list(range(len(base)))
    for change in changes:
        at = next((at for at in untouched if fold(base[at].type) == fold(change.type)), None)
        if at is None:
            at = len(parts)
            parts.append(change)
        else:
            untouched.remove(at)
            for name, value in change.fields.items():
                parts[at] = parts[at].with_field(name, _merged_value(parts[at].fields.lookup(name), value))
        if fold(change.type) == "bricks":
            parts[at] = parts[at].without_field(CHANGES)
        if rule_changes := changes_in(change):
            rules, unused = with_changes(listed(parts[at].fields.lookup("rules")), rule_changes)
            parts[at] = parts[at].with_field("rules", rules)
            for each in unused:
                cause = f": one of its {CHANGES!r} is kept and ignored: {each.why}."
                where.warn(cause, "components", Item("type", change.type), CHANGES)
    return tuple(parts)


def _merged_value(old: Any, new: Any) -> Any:
    """An object, such as a brick's properties, changes only the keys that it gives."""
    if isinstance(old, dict) and isinstance(new, dict) and reference_in(new) is None:
        return {**old, **new}
    return new
