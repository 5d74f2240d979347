"""What a scene file says, as immutable plain data. It imports no game code and knows no component."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from tickwright.fields.frozen import EMPTY, Frozen, freeze
from tickwright.files.mistakes import Mistake

FORMAT_VERSION = 2
"""Version 2 adds an instance's "rule_changes". A file that has none is written as version 1."""
MAX_ENTITIES = 100_000
MAX_DEPTH = 50


@dataclass(frozen=True)
class ComponentData:
    """A component, script or system: its type, such as "Sprite" or "player:Player", and the fields given."""

    type: str
    fields: Frozen = EMPTY

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", freeze(self.fields))

    def with_field(self, name: str, value: Any) -> ComponentData:
        return replace(self, fields=self.fields.with_item(name, value))

    def without_field(self, name: str) -> ComponentData:
        return replace(self, fields=self.fields.without(name))


@dataclass(frozen=True)
class Override:
    """What a prefab's instance changes in one entity inside the prefab. None leaves a value as it is."""

    target: str
    """The entity's id in the prefab; "outer/inner" reaches into a prefab inside it."""
    name: str | None = None
    position: tuple[float, float] | None = None
    rotation: float | None = None
    scale: tuple[float, float] | None = None
    components: tuple[ComponentData, ...] = ()
    extra: Frozen = EMPTY


@dataclass(frozen=True)
class EntityData:
    """One entity. With a `prefab` it is an instance, laid over that file's root entity.

    An instance's position replaces the root's, its rotation and scale add to it, and its components change
    the given fields of the root's component of the same type, or are added when there is none.
    """

    id: str
    name: str = ""
    position: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)
    skipped_ticks: int = 0
    components: tuple[ComponentData, ...] = ()
    children: tuple[EntityData, ...] = ()
    prefab: str = ""
    overrides: tuple[Override, ...] = ()
    extra: Frozen = EMPTY
    time_scale: float = 1.0
    """Keys that mean nothing to this version, kept for saving."""

    def walk(self) -> Iterator[EntityData]:
        """Yield it and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def with_new_ids(self) -> EntityData:
        """Return a copy to paste: every id is new, and references among its own entities follow."""
        ids = {entity.id: new_id() for entity in self.walk()}
        return self.renamed(lambda old: ids.get(old, old))

    def renamed(self, rename: Callable[[str], str]) -> EntityData:
        """Return it with `rename` applied to every id and to every reference to an entity."""

        def parts(components: tuple[ComponentData, ...]) -> tuple[ComponentData, ...]:
            return tuple(_with_references(part, rename) for part in components)

        return replace(
            self,
            id=rename(self.id),
            components=parts(self.components),
            overrides=tuple(replace(over, components=parts(over.components)) for over in self.overrides),
            children=tuple(child.renamed(rename) for child in self.children),
        )


@dataclass(frozen=True)
class SceneDocument:
    """A scene or a prefab; a prefab is a scene with one entity at the top.

    Every edit returns a new document that shares all that did not change, so undo is keeping the old one.
    An id that is not in the document raises `KeyError`.
    """

    entities: tuple[EntityData, ...] = ()
    settings: Frozen = EMPTY
    """The other top-level keys: camera, cameras, gravity, ambient_light, map, music, and unknown ones."""
    systems: tuple[ComponentData, ...] = ()
    notices: tuple[Mistake, ...] = field(default=(), compare=False)
    """What was put right while reading, such as an id used twice."""

    def walk(self) -> Iterator[EntityData]:
        """Yield every entity in the order of spawning, parents first."""
        for entity in self.entities:
            yield from entity.walk()

    def find(self, id: str) -> EntityData | None:
        """Return the entity with this id."""
        return next((entity for entity in self.walk() if entity.id == id), None)

    def place_of(self, id: str) -> tuple[str | None, int]:
        """Return an entity's parent's id (None at the top) and its index among its siblings."""
        line = self._line_to(id)
        return (line[-2][0].id if len(line) > 1 else None), line[-1][1]

    def with_setting(self, name: str, value: Any) -> SceneDocument:
        """Return it with a setting changed; None removes the setting."""
        settings = self.settings.without(name) if value is None else self.settings.with_item(name, value)
        return replace(self, settings=settings)

    def with_changes(self, id: str, /, **changes: Any) -> SceneDocument:
        """Return it with some attributes of one entity replaced."""
        return self._spliced(id, lambda entity: (replace(entity, **changes),))

    def with_entity(
        self, entity: EntityData, parent: str | None = None, index: int | None = None
    ) -> SceneDocument:
        """Return it with an entity added, last among its siblings unless `index` is given.

        Raises `ValueError` for an id that is taken, or past the limits on count and depth.
        """
        ids = [each.id for each in (*self.walk(), *entity.walk())]
        if len(set(ids)) < len(ids):
            raise ValueError("An id of the new entity is already in the scene; use with_new_ids().")
        if len(ids) > MAX_ENTITIES:
            raise ValueError(f"A scene file holds at most {MAX_ENTITIES:,} entities.")
        if (0 if parent is None else len(self._line_to(parent))) + _height(entity) > MAX_DEPTH:
            raise ValueError(f"Entities in a scene file are nested at most {MAX_DEPTH} deep.")

        def among(siblings: tuple[EntityData, ...]) -> tuple[EntityData, ...]:
            at = len(siblings) if index is None else index
            return (*siblings[:at], entity, *siblings[at:])

        if parent is None:
            return replace(self, entities=among(self.entities))
        return self._spliced(parent, lambda old: (replace(old, children=among(old.children)),))

    def without_entity(self, id: str) -> SceneDocument:
        """Return it without an entity and its children."""
        return self._spliced(id, lambda entity: ())

    def _line_to(self, id: str) -> list[tuple[EntityData, int]]:
        line = _search(self.entities, id)
        if not line:
            raise KeyError(f"The scene has no entity with the id {id!r}.")
        return line

    def _spliced(self, id: str, change: Callable[[EntityData], tuple[EntityData, ...]]) -> SceneDocument:
        *ancestors, (entity, index) = self._line_to(id)
        new = change(entity)
        for parent, parent_index in reversed(ancestors):
            new = (replace(parent, children=parent.children[:index] + new + parent.children[index + 1 :]),)
            index = parent_index
        return replace(self, entities=self.entities[:index] + new + self.entities[index + 1 :])


def new_id() -> str:
    """Return an id for a new entity. It is random, so that entities added on two branches merge."""
    return secrets.token_hex(5)


def reference_in(value: Any) -> str | None:
    """Return the id that a field's value refers to, if it is written `{"entity": "id"}`."""
    if isinstance(value, dict) and len(value) == 1 and type(value.get("entity")) in (str, int):
        return str(value["entity"])
    return None


def _with_references(part: ComponentData, rename: Callable[[str], str]) -> ComponentData:
    for name, value in part.fields.items():
        if (id := reference_in(value)) is not None:
            part = part.with_field(name, {"entity": rename(id)})
    return part


def _search(entities: tuple[EntityData, ...], id: str) -> list[tuple[EntityData, int]]:
    for index, entity in enumerate(entities):
        if entity.id == id:
            return [(entity, index)]
        if entity.children and (line := _search(entity.children, id)):
            return [(entity, index), *line]
    return []


def _height(entity: EntityData) -> int:
    return 1 + max(map(_height, entity.children), default=0)
