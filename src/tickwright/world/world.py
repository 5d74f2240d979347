"""The table of a scene's entities."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from threading import get_ident
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tickwright.core.errors import DestroyedError
from tickwright.core.faults import Faults
from tickwright.core.profiler import FrameTimer
from tickwright.core.sealed import Sealed, put
from tickwright.core.vec2 import VecLike
from tickwright.crossing.access import Access
from tickwright.folder.game_folder import GameFolder
from tickwright.state.declaration import is_engine_class
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import Clock
from tickwright.world import kept as tables
from tickwright.world.archetype import Archetypes, listener_of
from tickwright.world.column import Column, Rows, count_of, rows_from
from tickwright.world.component import Component, already_attached
from tickwright.world.entity import Entity, EntitySlots, put_row
from tickwright.world.kept import Table
from tickwright.world.local_time import LocalTimes
from tickwright.world.moves import Moves
from tickwright.world.poses import Pose, Poses
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.game.scene import Scene

_T = TypeVar("_T")
_S = TypeVar("_S", bound=Subsystem)
_FIRST_CAPACITY = 256
_ROOMY_CAPACITY = 8192
"""A table that keeps filling up grows to this however few entities live, so that it is seldom repacked."""
_HOOKS = ("logic", "physics", "sound", "animate", "draw", "suspend", "resume", "close")


class Scripts(Protocol):
    """What entities and physics ask of a scene's scripts."""

    def add(self, script: Any) -> Any: ...
    def notify(self, entity: Entity, method: str, argument: object) -> None: ...
    def hand_out_time(self, entity: Entity) -> None: ...
    def reschedule(self, entity: Entity) -> None: ...
    def unstarted_entities(self) -> set[Entity | None]: ...


@kept_as("world")
class World:
    """Columns with one row for each entity, in the order in which the entities were made.

    Spawning appends a row and destroying leaves a hole, so both are a few writes and no order is ever
    sorted. When the table is full, the spawn that finds it so closes the holes: that renumbers rows and
    replaces every array. Whoever keeps rows or arrays across game code must compare `version`.
    """

    # Without slots, CPython is slower to read the attributes of an object that has more than thirty.
    __slots__ = """
        __weakref__ _id_offset _matches _resources access archetype_ids archetypes build capacity
        child_count clock columns faults folder handles held hooks ids is_closed is_scaled layout moves names
        number open_worlds parents poses positions profiler revision rotations scales scene scripts seed
        subsystems times unclaimed untouched used version xs ys
    """.split()

    declared_state = (
        Kept("entities", "_table", Table),
        Kept("subsystems", "_subsystems", tuple[Subsystem, ...]),
        Kept("interpolation", "poses", is_part=True),
        Kept("time", "times", is_part=True),
    )

    scripts: Scripts

    def __init__(
        self,
        scene: Scene,
        number: int,
        game_seed: int,
        access: Access,
        faults: Faults,
        clock: Clock,
        profiler: FrameTimer,
    ) -> None:
        self.scene = scene
        """It is only handed on to game code. A feature takes what it needs from here and from `resource`."""
        self.number = number
        """Counts the game's scenes from 0, in the order in which they were made."""
        self.seed = f"{game_seed}/{number}"
        """What the scene's random generators are seeded from."""
        self.folder: GameFolder | None = None
        self.build: Any = None
        """The function or the file that filled the scene."""
        self.open_worlds: list[World] = []
        """The worlds of all the game's scenes, shown or not."""
        self.access = access
        self.faults = faults
        self.clock = clock
        self.profiler = profiler
        self._resources: dict[type, Any] = {}
        self.version = 0
        """Changes whenever an entity or a component comes or goes."""
        self.revision = 0
        """Changes whenever an attribute of an `Announcing` component does."""
        self.layout = 0
        """Changes whenever rows are renumbered and arrays replaced."""
        self.is_closed = False
        self.archetypes = Archetypes(self.subsystem)
        self.subsystems: dict[type[Subsystem], Subsystem] = {}
        self.hooks: dict[str, tuple[Callable[..., None], ...]] = defaultdict(tuple)
        """The hooks in order, by name. "unseen" has the draw hooks that must never be left out."""
        self.times = LocalTimes(self)
        self.poses = Poses.__new__(Poses)
        self.start_afresh(0, 1, {})

    def start_afresh(self, used: int, next_id: int, saved: dict[Any, NDArray[Any]]) -> None:
        """Begin a new table with some rows. A column starts with what is `saved` under its key."""
        self.unclaimed: dict[Hashable, NDArray[Any]] = dict(saved)
        """The saved columns that have yet to be made."""
        self.used = used
        self.capacity = _FIRST_CAPACITY + used + used // 16
        self.held: list[Entity] | None = None
        """While this is a list, `destroy` only adds to it, so that both entities of a contact hear of it."""
        self.untouched: set[Column] = set()
        """Put a column here to learn of writes to it through a batch, which take it out again."""
        self.columns: dict[Hashable, Column] = {}
        self.handles: dict[int, Entity] = {}
        """The entities that have an object, by row. Those of a batch get one when it is asked for."""
        self.names: dict[str, dict[int, Entity]] = {}
        self.child_count = 0
        self.is_scaled = False
        """Whether game code has ever had the chance to change a scale."""
        self.positions = self.column("position", np.float64, (2,))
        self.rotations = self.column("rotation", np.float64)
        self.scales = self.column("scale", np.float64, (2,), 1.0)
        self.parents = self.column("parent", np.int32, (), -1, kept=False)
        self.archetype_ids = self.column("archetype", np.int32)
        self.ids = self.column("id", np.int64)
        Poses.__init__(self.poses, self)
        self.moves = Moves()
        self._id_offset = next_id - used
        self._matches: dict[tuple[type, ...], tuple[int, NDArray[np.bool_], Rows]] = {}
        self._prepare_unused_rows()
        self.version, self.revision, self.layout = self.version + 1, self.revision + 1, self.layout + 1

    def column(
        self,
        key: Hashable,
        dtype: DTypeLike,
        shape: tuple[int, ...] = (),
        default: object = 0,
        *,
        kept: bool | np.dtype[Any] = True,
    ) -> Column:
        """Return the column under `key`, making it on first use. Saved states hold it if it is `kept`."""
        if key not in self.columns:
            saved = self.unclaimed.pop(key, None)
            if saved is not None and len(saved) != self.used:
                raise ValueError(f"the column {key!r} does not fit its scene")
            self.columns[key] = Column(self.capacity, dtype, shape, default, kept, saved)
        return self.columns[key]

    def provide(self, *resources: object) -> None:
        """Hand the scene's features what they may need, such as the scheduler, the assets and the camera."""
        self._resources.update((type(resource), resource) for resource in resources)

    def resource(self, cls: type[_T]) -> _T:
        """Return the object of this class that was provided."""
        return self._resources[cls]  # type: ignore[no-any-return]

    def subsystem(self, cls: type[_S]) -> _S:
        """Return this world's subsystem of a class, making it on first use."""
        found: Any = self.subsystems.get(cls)
        if found is None:
            found = cls(self.scene)
            found.on_open()
            self.subsystems[cls] = found
            self._find_hooks()
        return found  # type: ignore[no-any-return]  # `cast` is a call, and most components come by here

    def forget_classes(self) -> None:
        """Work out again all that depends on the code of component and subsystem classes, after a reload."""
        self._matches.clear()
        self.version += 1
        for archetype in self.archetypes.all:
            archetype.learn()
            for cls in archetype.types:
                self.archetypes.equip(cls)
        self._find_hooks()

    def _find_hooks(self) -> None:
        """List the hooks that the subsystems override."""
        ordered = sorted(self.subsystems.values(), key=lambda subsystem: subsystem.order)
        for hook in _HOOKS:
            name = f"on_{hook}"
            having = [each for each in ordered if getattr(type(each), name) is not getattr(Subsystem, name)]
            self.hooks[hook] = tuple(getattr(each, name) for each in having)
            if hook == "draw":
                self.hooks["unseen"] = tuple(each.on_draw for each in having if not each.only_shows)

    def spawn(
        self, parts: tuple[Component, ...], name: str, position: VecLike, parent: Entity | None
    ) -> Entity:
        """Make one entity. When anything is wrong, nothing of it is left."""
        if get_ident() != self.access.thread or self.is_closed:
            self.verify_open("Spawning")
        archetype = self.archetypes.bare
        for part in parts:
            try:
                archetype = archetype.next[type(part)]
            except KeyError:
                archetype = self.archetypes.extended(archetype, part)
        if self.used == self.capacity:
            self._make_room(1)
        row = self.used
        try:
            self.xs[row], self.ys[row] = position
        except (TypeError, ValueError):
            self.xs[row] = 0.0
            raise TypeError(f"a position is two numbers, not {position!r}") from None
        self.used = row + 1
        self.version += 1
        self.archetype_ids.view[row] = archetype.number
        entity: Any = EntitySlots()  # as in `entity_at`; a call to share this would be a tenth of a spawn
        entity._world, entity._row, entity._id = self, row, row + self._id_offset
        entity._archetype, entity._parts = archetype, parts
        entity._name, entity._extras, entity.__class__ = "", None, Entity
        self.handles[row] = entity
        attached = 0
        try:
            if name:
                entity.name = name
            if parent is not None:
                entity.parent = parent
            for part in parts:
                if part._attached_to is not None:
                    raise already_attached(part)
                put(part, "_attached_to", entity)
                part._on_attached(entity)
                attached += 1
        except BaseException:
            entity._undo_spawn(attached)
            raise
        if archetype.is_heard:
            self.announce(entity, parts)
        return entity  # type: ignore[no-any-return]

    def spawn_many(self, positions: NDArray[np.float64], parts: tuple[Component, ...]) -> tuple[int, int]:
        """Make an entity for each position, and return the first of their ids and the one past the last."""
        self.verify_open("Spawning")
        whole = self.archetypes.bare
        for part in parts:
            whole = self.archetypes.extended(whole, part)
            if part._attached_to is not None:
                raise already_attached(part)
        count = len(positions)
        if self.used + count > self.capacity:
            self._make_room(count)
        rows = slice(self.used, self.used + count)
        first = rows.start + self._id_offset
        self.used += count
        self.version += 1
        self.positions.array[rows] = positions
        for part in parts:
            if part._in_columns:
                part._attach_many(self, rows)
        self.archetype_ids.array[rows] = self.archetypes.of([type(p) for p in parts if p._in_columns]).number
        self.version += 1
        if whole.is_heard or not whole.in_columns:
            entities = [self.entity_at(row) for row in range(rows.start, rows.stop)]
            self._add_copies(entities, parts)
            for entity in entities if whole.is_heard else ():
                self.announce(entity, entity._parts)
        return first, first + count

    @staticmethod
    def _add_copies(entities: list[Entity], parts: tuple[Component, ...]) -> None:
        try:
            for entity in entities:
                for part in parts:
                    if not part._in_columns:
                        entity._add(part._twin_for_batch())
        except BaseException:
            for entity in entities:
                entity.destroy()
            raise

    def announce(self, entity: Entity, parts: tuple[Component, ...]) -> None:
        """Tell subsystems of their new components, and arrange that they hear when those leave."""
        for part in parts:
            if entity.is_alive and part._attached_to is entity and (subsystem := self.watch(entity, part)):
                self.faults.call(subsystem.on_added, part)

    def watch(self, entity: Entity, part: Component) -> Subsystem | None:
        """Arrange that a component's subsystem hears when it leaves, and return that, if it wants to hear."""
        if (listener := listener_of(type(part))) is None:
            return None
        subsystem = self.subsystem(listener)
        entity._need_extras().watchers[id(part)] = partial(self.faults.call, subsystem.on_removed, part)
        return subsystem

    def entity_at(self, row: int) -> Entity:
        """Return the entity in a live row."""
        if row not in self.handles:
            archetype = self.archetypes.all[self.archetype_ids.view[row]]
            entity: Any = EntitySlots()
            entity._world, entity._row, entity._id = self, row, self.ids.view[row]
            entity._archetype, entity._parts = (
                archetype,
                tuple([cls._view_in_batch(entity) for cls in archetype.types]),
            )
            entity._name, entity._extras, entity.__class__ = "", None, Entity
            self.handles[row] = entity
        return self.handles[row]

    def entity_with_id(self, number: int) -> Entity | None:
        """Return the live entity that has this id, if there is one."""
        row = int(np.searchsorted(self.ids.array[: self.used], number))
        found = row < self.used and self.ids.view[row] == number and self.archetype_ids.view[row]
        return self.entity_at(row) if found else None

    def rows_with(self, *types: type) -> Rows:
        """Return the rows of the live entities that have all the types, or subclasses of them."""
        cached = self._matches.get(types)
        if cached is not None and cached[0] == self.version:
            return cached[2]
        archetypes = self.archetypes.all
        if cached is not None and len(cached[1]) == len(archetypes):
            matching = cached[1]
        else:
            matching = np.array(
                [archetype.number > 0 and all(map(archetype.has, types)) for archetype in archetypes]
            )
        rows = rows_from(matching.take(self.archetype_ids.array[: self.used]).nonzero()[0])
        self._matches[types] = (self.version, matching, rows)
        return rows

    def destroy_rows(self, rows: NDArray[np.intp]) -> None:
        """Destroy live rows, visiting only the entities that have an object."""
        self.access.verify("Destroying")
        with_object = (
            [self.handles[row] for row in rows.tolist() if row in self.handles] if self.handles else []
        )
        self.archetype_ids.array[rows] = 0
        for entity in with_object:
            self.archetype_ids.view[entity._row] = entity._archetype.number
        self.version += 1
        for entity in with_object:
            entity.destroy()

    def note_written(self, column: NDArray[Any], rows: Rows) -> None:
        """Tell `moves` or `untouched` that some rows of a column's array were written."""
        if column is self.positions.array or column is self.rotations.array or column is self.scales.array:
            self.moves.add_many(rows)
        elif self.untouched:
            self.untouched = {each for each in self.untouched if each.array is not column}

    def drawn(self, rows: Rows) -> Pose:
        """Return where rows are drawn: interpolated and in world space. Do not write into the arrays."""
        return self.poses.in_world(rows, interpolated=True)

    def simulated(self, rows: Rows) -> Pose:
        """Return where rows are, in world space. Do not write into the arrays."""
        return self.poses.in_world(rows, interpolated=False)

    def close(self) -> None:
        """Destroy every entity, oldest first, and close the subsystems."""
        for _row, entity in sorted(self.handles.items()):
            entity.destroy()
        self.is_closed = True
        for entity in list(self.handles.values()):  # spawned by an on_destroy just now
            entity.destroy()
        self.archetype_ids.array[:] = 0
        self.version += 1
        for close in self.hooks["close"]:
            self.faults.call(close)
        self.hooks.clear()
        self.poses.close()
        self._make_room(0)

    def set_aside(self, *, stays: bool) -> None:
        """Prepare for a restore. Unless it `stays`, it is closed. No game code runs."""
        for subsystem in self.subsystems.values():
            subsystem._set_aside()
        if not stays:
            for entity in self.handles.values():
                tables.drop(entity)
            self.is_closed = True
            self.hooks.clear()
            self.start_afresh(0, self.used + self._id_offset, {})

    @property
    def _table(self) -> Table:
        return tables.table_of(self)

    @property
    def _subsystems(self) -> tuple[Subsystem, ...]:
        return tuple(self.subsystems.values())

    @restores(Stage.WORLDS)
    def _put_back(self, saved: Saved) -> None:
        """Game code may hold `scene.physics` and the like, so those stay even if the state has none."""
        table, is_loaded = saved["_table"], saved.restoring.is_loaded
        earlier = tables.put_back(self, table, is_loaded=is_loaded)
        before, self.subsystems, self.is_closed = self.subsystems, {}, False
        held = (each for kind, each in before.items() if is_engine_class(kind) and isinstance(each, Sealed))
        for subsystem in (*saved["_subsystems"], *held):
            if type(subsystem) not in self.subsystems:
                put(subsystem, "scene", self.scene)
                put(subsystem, "_world", self)
                if is_engine_class(type(subsystem)):
                    subsystem.on_open()
                self.subsystems[type(subsystem)] = subsystem
        self._find_hooks()
        if before.keys() != self.subsystems.keys():  # an archetype makes its subsystems only once
            self.archetypes = Archetypes(self.subsystem)
        tables.put_back_entities(self, table, earlier, is_loaded=is_loaded)

    @restores(Stage.LAST)
    def _finish_restore(self, saved: Saved) -> None:
        if self.unclaimed:
            raise ValueError(f"it has the column {next(iter(self.unclaimed))!r:.60}, which nothing uses")
        if saved.restoring.is_loaded:
            tables.check_attachments(self)
        saved.restoring.later += [link.entity.destroy for link in saved["_table"].links if link.is_dying]

    def verify_open(self, what: str) -> None:
        self.access.verify(what)
        if self.is_closed:
            raise DestroyedError(
                f"{what} is not possible in the scene {self.scene.name!r}, which was removed"
            )

    def _make_room(self, extra: int) -> None:
        alive = self.archetype_ids.array[: self.used] != 0
        keep = rows_from(alive.nonzero()[0])
        live = count_of(keep)
        self.capacity = max(min(2 * self.capacity, _ROOMY_CAPACITY), 2 * live + extra + extra // 4)
        for column in self.columns.values():
            column.reallocate(keep, self.capacity)
        if live < self.used:
            self._renumber(np.cumsum(alive) - 1, live)
            self.moves.renumber(live)
        self._id_offset += self.used - live
        self.used = live
        self.version += 1
        self.layout += 1
        self._prepare_unused_rows()

    def _renumber(self, new_rows: NDArray[Any], live: int) -> None:
        entities = list(self.handles.values())
        rows = new_rows[np.fromiter(self.handles, np.intp, len(entities))].tolist()
        list(map(put_row, entities, rows))
        self.handles = dict(zip(rows, entities, strict=True))
        if self.child_count:
            parents = self.parents.array[:live]
            children = parents >= 0
            parents[children] = new_rows[parents[children]]

    def _prepare_unused_rows(self) -> None:
        self.ids.array[self.used :] = np.arange(self.used, self.capacity) + self._id_offset
        self.xs: Any = self.positions.view[0::2]
        self.ys: Any = self.positions.view[1::2]


def home_of(part: object) -> World | None:
    """Return the world of an entity, a scene, a camera or a subsystem, and None for other objects."""
    world = getattr(part, "_world", None)
    return world if isinstance(world, World) else None
