"""Hashing a game's state once a frame, with an effort that its reach bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.host.recording.columns import ColumnWatcher, Members, first_rows
from tickwright.host.recording.fingerprint import Fingerprints, is_game_class
from tickwright.host.recording.ledger import EXISTS, GAME, PRIME, TABLE_FRAMES, Ledger, scene_base, weight_of
from tickwright.host.recording.model import Reach, Sums, Table
from tickwright.host.recording.objects import ObjectWatcher, look_at_all
from tickwright.scripts.script import Script
from tickwright.world.column import Column, count_of, gather, indices_of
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


class Tracker:
    """Looks at a game after each frame. A replay must look at the same frames with the same reach."""

    def __init__(self, game: Game, reach: Reach) -> None:
        self.ledger = Ledger()
        self.scenes: dict[Scene, SceneTracker] = {}
        self.watchers = [ObjectWatcher(GAME, "", self._read_game)]
        self.was_partial = False
        """Whether some entities have been beyond the reach."""
        self._game = game
        self._reach = reach
        self._prints = Fingerprints(reach.items)
        self._active: tuple[Scene, ...] = ()
        self._services = 0

    def look(self) -> Sums:
        """Take in the frame that has just ended, and return the sums."""
        game, ledger = self._game, self.ledger
        ledger.begin(game.time.frame_count)
        self._prints.begin_frame()
        if game.scenes._active != self._active:
            self._follow_scenes(game.scenes._active)
        if len(game._services.all) != self._services:
            for kind, service in islice(game._services.all.items(), self._services, None):
                if is_game_class(kind):
                    self.watchers.append(ObjectWatcher.of_game_object(GAME, f"{kind.__name__}.", service))
            self._services = len(game._services.all)
        for scene in self.scenes.values():
            scene.look()
            self.was_partial |= scene.is_partial
        look_at_all(self.watchers, ledger, self._prints)
        return ledger.sums

    def whole_table(self) -> Table | None:
        """Return the table that ends with this frame, if one does. Ask in every frame, to spread the work."""
        self.ledger.catch_up()
        return None if self.ledger.frame % TABLE_FRAMES else self.ledger.table()

    def _read_game(self) -> dict[str, Any]:
        game = self._game
        return {
            "is_paused": game._is_paused,
            "time_scale": game._time_scale,
            "step_count": game.time.step_count,
        }

    def _follow_scenes(self, active: tuple[Scene, ...]) -> None:
        for scene in self._active:
            if scene not in active:
                self.scenes.pop(scene).leave()
        for scene in active:
            if scene not in self.scenes:
                self.scenes[scene] = SceneTracker(scene, self._reach, self.ledger, self._prints)
        self._active = active


class SceneTracker:
    def __init__(self, scene: Scene, reach: Reach, ledger: Ledger, prints: Fingerprints) -> None:
        self.scene = scene
        self.base = scene_base(scene._number)
        self.is_partial = False
        self._world = world = scene._world
        self._reach, self._ledger, self._prints = reach, ledger, prints
        self._version = -1
        self._kinds = 0
        self._count = 0
        self._all = everyone = Members(world, (), self.base, reach.rows)
        self._groups: dict[tuple[type, int], Members] = {}
        self.columns = [
            ColumnWatcher("position", everyone, partial(_read, world.positions, everyone)),
            ColumnWatcher("rotation", everyone, partial(_read, world.rotations, everyone)),
            ColumnWatcher("scale", everyone, partial(_read, world.scales, everyone), zero=1),
        ]
        self._existence = ColumnWatcher(EXISTS, everyone, lambda: np.ones_like(everyone.ids), is_listed=False)
        self._own = ObjectWatcher(self.base, "", self._read_scene)
        self._systems: dict[int, tuple[object, ObjectWatcher]] = {}
        self._entities: dict[Entity, tuple[tuple[Component, ...], list[ObjectWatcher]]] = {}
        self._entries: list[Any] = []
        self.watchers = [self._own]
        self._note_own_life(True)

    def look(self) -> None:
        has_changed = self._version != self._world.version
        if has_changed:
            self._follow_world()
        if has_changed or self._entries != self.scene._systems.entries:
            self._follow_objects()
        for column in self.columns:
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

    def _read_scene(self) -> dict[str, Any]:
        values: dict[str, Any] = {"is_suspended": self.scene.is_suspended}
        if self._count > self._reach.rows:
            values["entities"] = self._count
        if self._count <= _CROWD * self._reach.objects:
            for subsystem in self._world.stateful:
                values.update(islice(subsystem._simulated_state(), self._reach.objects))
        return values

    def _follow_world(self) -> None:
        world = self._world
        self._version = world.version
        self._count = count_of(world.rows_with())
        if self._all.refresh():
            self._existence.look(self._ledger)
            self._note_lives()
        for kind in world.kinds.all[self._kinds :]:
            for cls in kind.types:
                if cls._stored_fields and (cls, self._reach.rows) not in self._groups:
                    self._add_columns(cls)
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

    def _add_columns(self, cls: type[Component]) -> None:
        for limit in (self._reach.rows, self._reach.objects):
            self._groups[cls, limit] = Members(self._world, (cls,), self.base, limit)
        for name, stored in cls._stored_fields.items():
            members = self._groups[cls, self._reach.rows if stored.is_numeric else self._reach.objects]
            read = partial(_read, stored.column(self._world), members)
            to_numbers = None if stored.is_numeric else self._fingerprint_all
            self.columns.append(ColumnWatcher(f"{cls.__name__}.{name}", members, read, to_numbers))

    def _fingerprint_all(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.array([self._prints.of(value) for value in values.tolist()], np.int64)

    def _follow_objects(self) -> None:
        earlier, self._entities = self._entities, {}
        for entity in self._entities_in_reach():
            known = earlier.pop(entity, None)
            if known is None or known[0] is not entity._parts:
                for watcher in known[1] if known else ():
                    watcher.leave(self._ledger)
                known = entity._parts, list(self._watch(entity))
            self._entities[entity] = known
        self._entries = list(self.scene._systems.entries)
        systems, self._systems = self._systems, {}
        for system in (entry.system for entry in self._entries):
            prefix = f"{type(system).__name__}."
            watched = systems.pop(id(system), None)
            self._systems[id(system)] = watched or (
                system,
                ObjectWatcher.of_game_object(self.base, prefix, system),
            )
        for watcher in (
            *(w for _, gone in earlier.values() for w in gone),
            *(w for _, w in systems.values()),
        ):
            watcher.leave(self._ledger)
        self.watchers = [watcher for _, watchers in self._entities.values() for watcher in watchers]
        self.watchers += [*(watcher for _, watcher in self._systems.values()), self._own]

    def _entities_in_reach(self) -> list[Entity]:
        world, limit = self._world, self._reach.objects
        candidates = world.rows_with(ObjectComponent)
        self.is_partial = count_of(candidates) > limit or self._count > self._reach.rows
        rows = indices_of(first_rows(candidates, limit)).tolist()
        if count_of(candidates) > limit:
            scripted = indices_of(first_rows(world.rows_with(Script), limit)).tolist()
            rows = list(dict.fromkeys(scripted + rows))[:limit]
        return [world.handles[row] for row in rows]

    def _watch(self, entity: Entity) -> Iterator[ObjectWatcher]:
        owner, counts = (self.base + entity._id) % PRIME, dict[str, int]()
        for part in entity._parts:
            name = type(part).__name__
            counts[name] = counts.get(name, 0) + 1
            prefix = f"{name}." if counts[name] == 1 else f"{name}[{counts[name]}]."
            if isinstance(part, Script):
                yield ObjectWatcher.of_game_object(owner, prefix, part)
            elif (
                isinstance(part, ObjectComponent)
                and type(part)._simulated_state is not Component._simulated_state
            ):
                yield from ObjectWatcher.of_component(owner, prefix, part)


def _read(column: Column, members: Members) -> NDArray[Any]:
    return gather(column.array, members.rows)
