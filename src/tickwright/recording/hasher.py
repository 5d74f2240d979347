"""Hashes the game's state after each frame. `Coverage` limits how many entities and items are included."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.game.scene import Scene
from tickwright.game.scene_runner import SceneRunner
from tickwright.game.state import ColumnState, Owned, StateOwners, references
from tickwright.recording.checksum import (
    EXISTS,
    GAME,
    PRIME,
    TABLE_FRAMES,
    UNCOVERED,
    Checksum,
    scene_base,
    weight_of,
)
from tickwright.recording.columns import ColumnWatcher, Members, first_rows
from tickwright.recording.model import Coverage, Sums, Table
from tickwright.recording.objects import Fingerprints, ObjectWatcher, look_at_all
from tickwright.scripts.script import Script
from tickwright.scripts.systems import SystemRunner
from tickwright.world.column import count_of, indices_of
from tickwright.world.component import Component, ObjectComponent
from tickwright.world.entity import Entity, parts_of, world_of

_NOTES_EVERY = 12
"""A table's notes cost far less when several frames' are taken together, and all 60 would be a spike."""
_CROWD = 4
"""Subsystems are not hashed in a scene with this many times more entities than `Coverage.objects`."""


def label_of(entity: Entity) -> str:
    """Return an entity's name in quotes, or else its first script's class in brackets."""
    if entity.name:
        return f"'{entity.name}'"
    return next((f"({type(part).__name__})" for part in parts_of(entity) if isinstance(part, Script)), "")


class _Watched:
    """The watchers of a changing list of owners."""

    def __init__(self, number: int, coverage: Coverage, checksum: Checksum) -> None:
        self._number, self._coverage, self._checksum = number, coverage, checksum
        self._known: dict[tuple[str, int], list[ObjectWatcher]] = {}

    def follow(self, found: Iterable[Owned]) -> list[ObjectWatcher]:
        earlier, self._known = self._known, {}
        for owned in found:
            key = owned.prefix, id(owned.owner)
            self._known[key] = earlier.pop(key, []) or ObjectWatcher.all_for(
                self._number, owned, self._coverage.objects
            )
        for watchers in earlier.values():
            for watcher in watchers:
                watcher.leave(self._checksum)
        return [watcher for watchers in self._known.values() for watcher in watchers]


class StateHasher:
    """Looks at a game after each frame. A replay must look at the same frames with the same coverage."""

    def __init__(self, game: Game, coverage: Coverage) -> None:
        self.checksum = Checksum()
        self.scenes: dict[SceneRunner, SceneHasher] = {}
        self.watchers = list[ObjectWatcher]()
        self.was_partial = False
        """Whether some entities have been beyond the coverage."""
        self._runtime = runtime_of(game)
        self._coverage = coverage
        self._prints = Fingerprints(references(game), coverage.items)
        self._owners = StateOwners()
        self._own = _Watched(GAME, coverage, self.checksum)
        self._active: tuple[SceneRunner, ...] = ()
        self._service_count = self._restores = 0

    def look(self) -> Sums:
        """Take in the frame that has just ended, and return the sums."""
        runtime, checksum = self._runtime, self.checksum
        checksum.begin(runtime.clock.frames_run)
        self._prints.items_read = 0
        if runtime.restores != self._restores:  # any object or column may be another
            self._follow_scenes(())
            self._own.follow(())
            self._restores, self._service_count = runtime.restores, 0
        if runtime.scenes.active != self._active:
            self._follow_scenes(runtime.scenes.active)
        if len(runtime.services.all) != self._service_count:
            self.watchers = self._own.follow(self._owners.of_game(runtime.game))
            self._service_count = len(runtime.services.all)
        for scene in self.scenes.values():
            scene.look()
            self.was_partial |= scene.is_partial
        look_at_all(self.watchers, checksum, self._prints)
        return checksum.sums

    def whole_table(self) -> Table | None:
        """Return the table that ends with this frame, if one does. Ask in every frame, to spread the work."""
        if self.checksum.frame % _NOTES_EVERY == 0:
            self.checksum.catch_up()
        return None if self.checksum.frame % TABLE_FRAMES else self.checksum.table()

    def _follow_scenes(self, active: tuple[SceneRunner, ...]) -> None:
        for scene in self._active:
            if scene not in active:
                self.scenes.pop(scene).leave()
        for scene in active:
            if scene not in self.scenes:
                self.scenes[scene] = SceneHasher(
                    scene.scene, self._coverage, self.checksum, self._prints, self._owners
                )
        self._active = active


class SceneHasher:
    """Keeps the checksum up to date with one scene: its columns, and the objects of its entities."""

    def __init__(
        self, scene: Scene, coverage: Coverage, checksum: Checksum, prints: Fingerprints, owners: StateOwners
    ) -> None:
        self.scene = scene
        self.base = scene_base(world_of(scene).number)
        self.is_partial = False
        self._world = world = world_of(scene)
        self._coverage, self._checksum, self._prints, self._owners = coverage, checksum, prints, owners
        self._systems = world.resource(SystemRunner)
        self._version = self._revision = -1
        self._kinds = 0
        self._count = 0
        self._all = everyone = Members(world, (), self.base, coverage.rows)
        self._groups: dict[tuple[tuple[type, ...], int], Members] = {}
        self._classes: set[type] = set()
        self.columns: list[ColumnWatcher] = []
        self._in_each_frame: list[ColumnWatcher] = []
        self._watch_columns(owners.entity_columns(world))
        exists = ColumnState(EXISTS, lambda _rows: np.ones_like(everyone.ids))
        self._existence = ColumnWatcher(exists, everyone, is_listed=False)
        self._own = _Watched(self.base, coverage, checksum)
        self._entities: dict[Entity, tuple[tuple[Component, ...], list[ObjectWatcher]]] = {}
        self._entries: list[Any] = []
        self._subsystems = 0
        self.watchers: list[ObjectWatcher] = []
        self._unannounced: list[ObjectWatcher] = []
        self._note_own_life(True)

    def look(self) -> None:
        world = self._world
        has_changed = self._version != world.version
        if has_changed:
            self._follow_world()
        if has_changed or self._entries != self._systems.entries or self._subsystems != len(world.subsystems):
            self._follow_objects()
        for column in self.columns if has_changed else self._in_each_frame:
            column.look(self._checksum)
        is_revised, self._revision = has_changed or self._revision != world.revision, world.revision
        look_at_all(self.watchers if is_revised else self._unannounced, self._checksum, self._prints)

    def leave(self) -> None:
        for column in (*self.columns, self._existence):
            column.leave(self._checksum)
        for watcher in self.watchers:
            watcher.leave(self._checksum)
        self._note_own_life(False)

    def _note_own_life(self, is_born: bool) -> None:
        self._checksum.add(weight_of(self.base, EXISTS), 1 if is_born else -1)
        if self._checksum.has_room_for_lives(1):
            self._checksum.note_life(self.base, is_born, f"the scene '{self.scene.name}'")

    def _follow_world(self) -> None:
        world = self._world
        self._version = world.version
        count, most = count_of(world.rows_with()), self._coverage.rows
        self._checksum.add(weight_of(self.base, UNCOVERED), max(count - most, 0) - max(self._count - most, 0))
        self._count = count
        if self._all.refresh():
            self._existence.look(self._checksum)
            self._note_lives()
        for kind in world.archetypes.all[self._kinds :]:
            for cls in kind.types:
                if cls not in self._classes:
                    self._classes.add(cls)
                    self._watch_columns(self._owners.component_columns(world, cls))
        self._kinds = len(world.archetypes.all)
        for members in self._groups.values():
            members.refresh()

    def _note_lives(self) -> None:
        ids, earlier = self._all.ids, self._all.earlier_ids
        born = ids[ids.searchsorted(earlier[-1], "right") :] if len(earlier) else ids
        if not self._checksum.has_room_for_lives(2 * len(born) + len(earlier) - len(ids)):
            return
        world = self._world
        for number, row in zip(
            born.tolist(), world.ids.array[: world.used].searchsorted(born).tolist(), strict=True
        ):
            entity = world.handles.get(row)
            self._checksum.note_life((self.base + number) % PRIME, True, label_of(entity) if entity else "")
        if len(born) + len(earlier) > len(ids):
            gone = (
                earlier[ids.take(ids.searchsorted(earlier), mode="clip") != earlier] if len(ids) else earlier
            )
            for number in gone.tolist():
                self._checksum.note_life((self.base + number) % PRIME, False, "")

    def _watch_columns(self, columns: Iterable[ColumnState]) -> None:
        for column in columns:
            limit = self._coverage.rows if column.is_numeric else self._coverage.objects
            if column.having and (column.having, limit) not in self._groups:
                self._groups[column.having, limit] = Members(self._world, column.having, self.base, limit)
            members = self._groups[column.having, limit] if column.having else self._all
            to_numbers = None if column.is_numeric else self._fingerprint_all
            self.columns.append(ColumnWatcher(column, members, to_numbers))
            if not column.is_structural:
                self._in_each_frame.append(self.columns[-1])

    def _fingerprint_all(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.array([(self._prints.of(value) or 0) % PRIME for value in values.tolist()], np.int64)

    def _follow_objects(self) -> None:
        earlier, self._entities = self._entities, {}
        for entity in self._covered_entities():
            known = earlier.pop(entity, None)
            if known is None or known[0] is not parts_of(entity):
                for watcher in known[1] if known else ():
                    watcher.leave(self._checksum)
                known = parts_of(entity), self._watch(entity)
            self._entities[entity] = known
        for _parts, watchers in earlier.values():
            for watcher in watchers:
                watcher.leave(self._checksum)
        scene, owners = self.scene, self._owners
        self._entries, self._subsystems = list(self._systems.entries), len(self._world.subsystems)
        subsystems = owners.of_subsystems(scene) if self._count <= _CROWD * self._coverage.objects else ()
        self.watchers = [watcher for _, watchers in self._entities.values() for watcher in watchers]
        self.watchers += self._own.follow([*owners.of_scene(scene), *subsystems])
        self._unannounced = [watcher for watcher in self.watchers if not watcher.is_announced]

    def _covered_entities(self) -> list[Entity]:
        world, limit = self._world, self._coverage.objects
        candidates = world.rows_with(ObjectComponent)
        self.is_partial = count_of(candidates) > limit or self._count > self._coverage.rows
        rows = indices_of(first_rows(candidates, limit)).tolist()
        if count_of(candidates) > limit:
            scripted = indices_of(first_rows(world.rows_with(Script), limit)).tolist()
            rows = list(dict.fromkeys(scripted + rows))[:limit]
        return [world.handles[row] for row in rows]

    def _watch(self, entity: Entity) -> list[ObjectWatcher]:
        number, most = (self.base + entity.id) % PRIME, self._coverage.objects
        return [
            w for owned in self._owners.of_entity(entity) for w in ObjectWatcher.all_for(number, owned, most)
        ]
