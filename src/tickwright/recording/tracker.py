"""Hashes the game's state after each frame. `Reach` limits how many entities and items are included."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.game.runtime import runtime_of
from tickwright.game.state import ColumnState, Owned, Owners, references
from tickwright.recording.columns import ColumnWatcher, Members, first_rows
from tickwright.recording.ledger import (
    BEYOND_REACH,
    EXISTS,
    GAME,
    PRIME,
    TABLE_FRAMES,
    Ledger,
    scene_base,
    weight_of,
)
from tickwright.recording.model import Reach, Sums, Table
from tickwright.recording.objects import Fingerprints, ObjectWatcher, look_at_all
from tickwright.scripts.script import Script
from tickwright.world.column import count_of, indices_of
from tickwright.world.component import Component, ObjectComponent
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene import Scene

_CROWD = 4
"""What subsystems simulate is left out of a scene with this many times more entities than the reach has."""


def label_of(entity: Entity) -> str:
    """Return an entity's name in quotes, or else its first script's class in brackets."""
    if entity._name:
        return f"'{entity._name}'"
    return next((f"({type(part).__name__})" for part in entity._parts if isinstance(part, Script)), "")


class _Watched:
    """The watchers of a changing list of owners."""

    def __init__(self, number: int, reach: Reach, ledger: Ledger) -> None:
        self._number, self._reach, self._ledger = number, reach, ledger
        self._known: dict[tuple[str, int], list[ObjectWatcher]] = {}

    def follow(self, found: Iterable[Owned]) -> list[ObjectWatcher]:
        earlier, self._known = self._known, {}
        for owned in found:
            key = owned.prefix, id(owned.owner)
            self._known[key] = earlier.pop(key, []) or ObjectWatcher.all_for(
                self._number, owned, self._reach.objects
            )
        for watchers in earlier.values():
            for watcher in watchers:
                watcher.leave(self._ledger)
        return [watcher for watchers in self._known.values() for watcher in watchers]


class Tracker:
    """Looks at a game after each frame. A replay must look at the same frames with the same reach."""

    def __init__(self, game: Game, reach: Reach) -> None:
        self.ledger = Ledger()
        self.scenes: dict[Scene, SceneTracker] = {}
        self.watchers = list[ObjectWatcher]()
        self.was_partial = False
        """Whether some entities have been beyond the reach."""
        self._game = game
        self._reach = reach
        self._prints = Fingerprints(references(game), reach.items)
        self._owners = Owners()
        self._own = _Watched(GAME, reach, self.ledger)
        self._active: tuple[Scene, ...] = ()
        self._services = 0

    def look(self) -> Sums:
        """Take in the frame that has just ended, and return the sums."""
        game, ledger = self._game, self.ledger
        ledger.begin(game.time.frame_count)
        self._prints.items_read = 0
        if game.scenes._active != self._active:
            self._follow_scenes(game.scenes._active)
        if len(runtime_of(game).services.all) != self._services:
            self.watchers = self._own.follow(self._owners.of_game(game))
            self._services = len(runtime_of(game).services.all)
        for scene in self.scenes.values():
            scene.look()
            self.was_partial |= scene.is_partial
        look_at_all(self.watchers, ledger, self._prints)
        return ledger.sums

    def whole_table(self) -> Table | None:
        """Return the table that ends with this frame, if one does. Ask in every frame, to spread the work."""
        self.ledger.catch_up()
        return None if self.ledger.frame % TABLE_FRAMES else self.ledger.table()

    def _follow_scenes(self, active: tuple[Scene, ...]) -> None:
        for scene in self._active:
            if scene not in active:
                self.scenes.pop(scene).leave()
        for scene in active:
            if scene not in self.scenes:
                self.scenes[scene] = SceneTracker(scene, self._reach, self.ledger, self._prints, self._owners)
        self._active = active


class SceneTracker:
    def __init__(
        self, scene: Scene, reach: Reach, ledger: Ledger, prints: Fingerprints, owners: Owners
    ) -> None:
        self.scene = scene
        self.base = scene_base(scene._number)
        self.is_partial = False
        self._world = world = scene._world
        self._reach, self._ledger, self._prints, self._owners = reach, ledger, prints, owners
        self._version = -1
        self._kinds = 0
        self._count = 0
        self._all = everyone = Members(world, (), self.base, reach.rows)
        self._groups: dict[tuple[tuple[type, ...], int], Members] = {}
        self._classes: set[type] = set()
        self.columns: list[ColumnWatcher] = []
        self._in_each_frame: list[ColumnWatcher] = []
        self._watch_columns(owners.entity_columns(world))
        exists = ColumnState(EXISTS, lambda _rows: np.ones_like(everyone.ids))
        self._existence = ColumnWatcher(exists, everyone, is_listed=False)
        self._own = _Watched(self.base, reach, ledger)
        self._entities: dict[Entity, tuple[tuple[Component, ...], list[ObjectWatcher]]] = {}
        self._entries: list[Any] = []
        self._subsystems = 0
        self.watchers: list[ObjectWatcher] = []
        self._note_own_life(True)

    def look(self) -> None:
        world = self._world
        has_changed = self._version != world.version
        if has_changed:
            self._follow_world()
        if (
            has_changed
            or self._entries != self.scene._systems.entries
            or self._subsystems != len(world.subsystems)
        ):
            self._follow_objects()
        for column in self.columns if has_changed else self._in_each_frame:
            column.look(self._ledger)
        look_at_all(self.watchers, self._ledger, self._prints)

    def leave(self) -> None:
        for column in (*self.columns, self._existence):
            column.leave(self._ledger)
        for watcher in self.watchers:
            watcher.leave(self._ledger)
        self._note_own_life(False)

    def _note_own_life(self, is_born: bool) -> None:
        self._ledger.add(weight_of(self.base, EXISTS), 1 if is_born else -1)
        if self._ledger.has_room_for_lives(1):
            self._ledger.note_life(self.base, is_born, f"the scene '{self.scene.name}'")

    def _follow_world(self) -> None:
        world = self._world
        self._version = world.version
        count, most = count_of(world.rows_with()), self._reach.rows
        self._ledger.add(
            weight_of(self.base, BEYOND_REACH), max(count - most, 0) - max(self._count - most, 0)
        )
        self._count = count
        if self._all.refresh():
            self._existence.look(self._ledger)
            self._note_lives()
        for kind in world.kinds.all[self._kinds :]:
            for cls in kind.types:
                if cls not in self._classes:
                    self._classes.add(cls)
                    self._watch_columns(self._owners.component_columns(world, cls))
        self._kinds = len(world.kinds.all)
        for members in self._groups.values():
            members.refresh()

    def _note_lives(self) -> None:
        ids, earlier = self._all.ids, self._all.earlier_ids
        born = ids[ids.searchsorted(earlier[-1], "right") :] if len(earlier) else ids
        if not self._ledger.has_room_for_lives(2 * len(born) + len(earlier) - len(ids)):
            return
        world = self._world
        for number, row in zip(
            born.tolist(), world.ids.array[: world.used].searchsorted(born).tolist(), strict=True
        ):
            entity = world.handles.get(row)
            self._ledger.note_life((self.base + number) % PRIME, True, label_of(entity) if entity else "")
        if len(born) + len(earlier) > len(ids):
            gone = (
                earlier[ids.take(ids.searchsorted(earlier), mode="clip") != earlier] if len(ids) else earlier
            )
            for number in gone.tolist():
                self._ledger.note_life((self.base + number) % PRIME, False, "")

    def _watch_columns(self, columns: Iterable[ColumnState]) -> None:
        for column in columns:
            limit = self._reach.rows if column.is_numeric else self._reach.objects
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
        for entity in self._entities_in_reach():
            known = earlier.pop(entity, None)
            if known is None or known[0] is not entity._parts:
                for watcher in known[1] if known else ():
                    watcher.leave(self._ledger)
                known = entity._parts, self._watch(entity)
            self._entities[entity] = known
        for _parts, watchers in earlier.values():
            for watcher in watchers:
                watcher.leave(self._ledger)
        scene, owners = self.scene, self._owners
        self._entries, self._subsystems = list(scene._systems.entries), len(self._world.subsystems)
        subsystems = owners.of_subsystems(scene) if self._count <= _CROWD * self._reach.objects else ()
        self.watchers = [watcher for _, watchers in self._entities.values() for watcher in watchers]
        self.watchers += self._own.follow([*owners.of_scene(scene), *subsystems])

    def _entities_in_reach(self) -> list[Entity]:
        world, limit = self._world, self._reach.objects
        candidates = world.rows_with(ObjectComponent)
        self.is_partial = count_of(candidates) > limit or self._count > self._reach.rows
        rows = indices_of(first_rows(candidates, limit)).tolist()
        if count_of(candidates) > limit:
            scripted = indices_of(first_rows(world.rows_with(Script), limit)).tolist()
            rows = list(dict.fromkeys(scripted + rows))[:limit]
        return [world.handles[row] for row in rows]

    def _watch(self, entity: Entity) -> list[ObjectWatcher]:
        number, most = (self.base + entity._id) % PRIME, self._reach.objects
        return [
            w for owned in self._owners.of_entity(entity) for w in ObjectWatcher.all_for(number, owned, most)
        ]
