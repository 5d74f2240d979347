"""A document as the game would see it: prefabs expanded, and every entity found by its id."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from tickwright.core.errors import ConfigError
from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2
from tickwright.fields.kinds import FLAG
from tickwright.files.spelling import fold
from tickwright.gui import Widget
from tickwright.scene_files.model import MAX_ENTITIES, EntityData, SceneDocument
from tickwright.scene_files.prefabs import Report, expand_prefabs
from tickwright.scene_files.types import engine_type


def is_rigid(entity: EntityData) -> bool:
    """Tell whether physics moves an entity, which then keeps its shape as it turns in a stretched parent."""
    return any(
        fold(part.type) in ("charactercontroller", "walker")
        or (fold(part.type) == "rigidbody" and fold(str(part.fields.lookup("kind"))) != "static")
        for part in entity.components
    )


def is_laid_out(entity: EntityData) -> bool:
    """Tell whether an entity has a widget. Its position is then an offset, and no place in the world."""
    return any(
        (info := engine_type(part.type)) and issubclass(info.cls, Widget) for part in entity.components
    )


def _faces_left(entity: EntityData) -> bool:
    for part in entity.components:
        if fold(part.type) == "walker" and fold(str(part.fields.lookup("facing"))) == "left":
            with suppress(ConfigError):
                return bool(FLAG.read(part.fields.lookup("flip", True), "flip"))
    return False


class Outline:
    """An index of one document. Given the `previous` one, it expands only the instances that changed."""

    def __init__(
        self,
        document: SceneDocument,
        read: Callable[[str], SceneDocument],
        source: str = "the scene",
        previous: Outline | None = None,
    ) -> None:
        self.document = document
        self.read = read
        self.source = source
        self.written = {entity.id: entity for entity in document.walk()}
        """The entities as the file has them. Those inside prefabs are not among them."""
        self.entities: dict[str, EntityData] = {}
        """All of them, expanded, in the order of spawning."""
        self.parents: dict[str, str | None] = {}
        self._earlier = previous._instances if previous else {}
        self._instances: dict[str, tuple[EntityData, EntityData, int]] = {}
        self._poses: dict[str | None, Placement] = {None: Placement()}
        self.mirrored: set[str] = set()
        """Those whose picture and children a `Walker` turns round. The file has them as if it faced right."""
        self._room = MAX_ENTITIES
        self.roots = tuple(map(self._expanded, document.entities))
        self._earlier = {}
        self._index(self.roots, None)

    def _expanded(self, entity: EntityData) -> EntityData:
        if not entity.prefab:
            if not entity.children:
                return entity
            return replace(entity, children=tuple(map(self._expanded, entity.children)))
        known = self._earlier.get(entity.id)
        if known is None or known[0] is not entity:
            if self._room <= 0:
                return entity
            whole = self.expand(entity)
            known = entity, whole, sum(1 for _ in whole.walk())
        self._instances[entity.id] = known
        self._room -= known[2]
        return known[1]

    def expand(self, entity: EntityData, report: Report = lambda *_: None) -> EntityData:
        """Return an entity without instances. One whose prefab cannot be used stays bare."""
        alone = SceneDocument((entity,))
        return expand_prefabs(alone, self.read, source=self.source, report=report).entities[0]

    def _index(self, entities: tuple[EntityData, ...], parent: str | None) -> None:
        for entity in entities:
            self.entities[entity.id] = entity
            self.parents[entity.id] = parent
            if (parent in self.mirrored) != _faces_left(entity):
                self.mirrored.add(entity.id)
            if entity.children:
                self._index(entity.children, entity.id)

    def inherited(self, id: str) -> EntityData | None:
        """Return what an entity would be if this file changed nothing in it, or None if it is no prefab's."""
        instance = self.written[id.partition("/")[0]]
        if not instance.prefab:
            return None
        bare = self.expand(EntityData(instance.id, prefab=instance.prefab))
        return next((entity for entity in bare.walk() if entity.id == id), None)

    def prefabs_in(self, id: str) -> set[str]:
        """Return the prefabs that a written entity and its children use, however deep they are nested."""
        paths: set[str] = set()

        def read(path: str) -> SceneDocument:
            paths.add(path)
            return self.read(path)

        expand_prefabs(SceneDocument((self.written[id],)), read, source=self.source, report=lambda *_: None)
        return paths

    def pose(self, id: str | None) -> Placement:
        """Return an entity's place in the world. None is the world itself."""
        if id is not None and id not in self._poses:
            self._poses[id] = self.below(self.parents[id], self.entities[id])
        return self._poses[id]

    def local(self, parent: str | None, entity: EntityData) -> tuple[Vec2, float]:
        """Return the position and the rotation that the game gives a child."""
        (x, y), side = entity.position, self._side(parent)
        return Vec2(side * x, y), side * entity.rotation

    def below(self, parent: str | None, entity: EntityData) -> Placement:
        """Return where a child is in the world."""
        return self.pose(parent).child(*self.local(parent, entity), entity.scale, is_rigid(entity))

    def to_local(self, parent: str | None, at: Vec2) -> Vec2:
        """Return the position to write for a child that is to be at a point of the world."""
        x, y = self.pose(parent).to_local(at)
        return Vec2(self._side(parent) * x, y)

    def relative(self, parent: str | None, entity: EntityData, goal: Placement) -> Placement:
        """Undo `below`: return the transform to write for a child that is to have a place in the world."""
        found = self.pose(parent).relative(goal, is_rigid(entity))
        return Placement(
            self.to_local(parent, goal.position), self._side(parent) * found.rotation, found.scale
        )

    def shifted(self, id: str, by: Vec2) -> Vec2:
        """Return the position to write for a widget that is to move on the screen."""
        return Vec2(self._side(self.parents[id]) * by.x, by.y) + self.entities[id].position

    def _side(self, parent: str | None) -> int:
        return -1 if parent in self.mirrored else 1

    def ancestors(self, id: str) -> Iterator[str]:
        while (parent := self.parents[id]) is not None:
            yield (id := parent)

    def topmost(self, ids: Iterable[str]) -> list[str]:
        """Return those that are not below another of them, in the scene's order."""
        chosen = set(ids)
        return [id for id in self.entities if id in chosen and chosen.isdisjoint(self.ancestors(id))]

    def name_of(self, id: str) -> str:
        """Return what to call an entity: its name, or else what it is."""
        entity = self.entities[id]
        return entity.name or f"({entity.components[0].type if entity.components else 'entity'})"
