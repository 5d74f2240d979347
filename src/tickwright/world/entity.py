"""The handle of one entity."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from numbers import Real
from operator import attrgetter
from threading import get_ident
from typing import TYPE_CHECKING, Any, TypeVar

from tickwright.core.errors import DestroyedError
from tickwright.core.placement import Placement
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike, new_tuple
from tickwright.fields.checks import to_number
from tickwright.time.clock import MAX_TIME_SCALE
from tickwright.world.component import Component, already_attached

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.world.archetype import Archetype
    from tickwright.world.world import World

_T = TypeVar("_T")
_C = TypeVar("_C", bound=Component)

MAX_DEPTH = 100
_GONE = 2**30 - 1
"""The row of a destroyed entity. Indexing with it fails, so live entities pay for no check. It is the
largest number that CPython compares by its quick path."""


class Extras:
    """What few entities have, kept apart so that the others are quick to make."""

    __slots__ = ("children", "is_dying", "parent", "skipped_ticks", "teleports", "watchers")

    def __init__(self) -> None:
        self.parent: Entity | None = None
        self.children: dict[int, Entity] = {}
        self.watchers: dict[object, Callable[[], object]] = {}
        """Called, in order, when the entity is destroyed."""
        self.skipped_ticks = 0
        self.teleports = 0
        self.is_dying = False


def checked_skipped_ticks(value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < 2**31 or value % 1:
        raise ValueError(f"skipped_ticks is a whole number from 0 up, not {value!r}")
    return int(float(value))


class EntitySlots:
    """An entity while it is being filled in, when `Sealed` would make that several times as slow."""

    __slots__ = ("__weakref__", "_archetype", "_extras", "_id", "_name", "_parts", "_row", "_world")

    _world: World
    _row: int
    _id: int
    _archetype: Archetype
    _parts: tuple[Component, ...]
    _name: str
    _extras: Extras | None


put_row, _put_parts = (vars(EntitySlots)[name].__set__ for name in ("_row", "_parts"))
"""Quicker than `put`."""


class Entity(EntitySlots, Sealed):
    """A thing in a scene: a transform and some components. `scene.spawn` makes one.

    `x`, `y`, `position`, `rotation` and `scale` are relative to the parent, if there is one. After
    `destroy`, only `is_alive`, `name`, `id`, `scene` and `destroy` work; the rest raises `DestroyedError`.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return f"entity {self._name!r}" if self._name else f"entity #{self._id}"

    @property
    def id(self) -> int:
        """A number that no other entity of this scene has had. It counts from 1 in order of spawning."""
        return self._id

    @property
    def scene(self) -> Scene:
        """The scene in which it was spawned."""
        return self._world.scene

    @property
    def is_alive(self) -> bool:
        """False once it is destroyed."""
        return self._row != _GONE

    @property
    def name(self) -> str:
        """What `scene.find` and error messages call it. Names need not be unique."""
        return self._name

    @name.setter
    def name(self, name: str) -> None:
        row, world = self._live_row(), self._world
        if not isinstance(name, str):
            raise TypeError(f"an entity's name is a string, not {name!r}")
        self._forget_name()
        self._name = name
        if name:
            world.names.setdefault(name, {})[self._id] = self
        world.column("name", "int64").view[row] = zlib.crc32(name.encode(errors="surrogatepass"))
        world.version += 1

    @property
    def x(self) -> float:
        """Pixels to the right."""
        try:
            return self._world.xs[self._row]  # type: ignore[no-any-return]
        except IndexError:
            raise self._destroyed() from None

    @x.setter
    def x(self, x: float) -> None:
        try:
            self._world.xs[self._row] = x
        except IndexError:
            raise self._destroyed() from None
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    @property
    def y(self) -> float:
        """Pixels down."""
        try:
            return self._world.ys[self._row]  # type: ignore[no-any-return]
        except IndexError:
            raise self._destroyed() from None

    @y.setter
    def y(self, y: float) -> None:
        try:
            self._world.ys[self._row] = y
        except IndexError:
            raise self._destroyed() from None
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    @property
    def position(self) -> Vec2:
        """The simulated position."""
        world, row = self._world, self._live_row()
        return new_tuple(Vec2, (world.xs[row], world.ys[row]))

    @position.setter
    def position(self, position: VecLike) -> None:
        world, row = self._world, self._row
        try:
            world.xs[row], world.ys[row] = position
        except IndexError:
            raise self._destroyed() from None
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    @property
    def rotation(self) -> float:
        """Degrees, clockwise."""
        return self._world.rotations.view[self._live_row()]  # type: ignore[no-any-return]

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        try:
            self._world.rotations.view[self._row] = degrees
        except IndexError:
            raise self._destroyed() from None
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    @property
    def scale(self) -> Vec2:
        """The stretch along each axis; negative mirrors. One number sets both."""
        view, row = self._world.scales.view, self._live_row()
        return Vec2(view[2 * row], view[2 * row + 1])

    @scale.setter
    def scale(self, scale: float | VecLike) -> None:
        self._world.scales.array[self._live_row()] = scale
        self._world.is_scaled = True
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    def move(self, dx: float, dy: float) -> None:
        """Add to the position. A body or a character is stopped by walls on the way, in the next step."""
        world, row = self._world, self._row
        try:
            if self._extras is not None:
                x, y = world.xs[row], world.ys[row]
                world.moves.rows.add(row)
                if world.moves.travels is not None:
                    world.moves.note_travel(self._id, x, y, float(dx), float(dy))
            world.xs[row] += dx
            world.ys[row] += dy
        except IndexError:
            raise self._destroyed() from None

    def teleport(self, x: float, y: float) -> None:
        """Set the position so that it is not drawn on the way there, even from inside a fixed step."""
        self.position = (x, y)
        self._world.poses.snap(self._row)
        self._need_extras().teleports += 1
        if self._world.moves.travels:
            self._world.moves.travels.pop(self._id, None)

    @property
    def world_position(self) -> Vec2:
        """The simulated position with the parents' transforms applied. Setting it changes `position`."""
        return self._world.poses.placement(self._live_row(), interpolated=False).position

    @world_position.setter
    def world_position(self, position: VecLike) -> None:
        parent = self.parent
        self.position = position if parent is None else parent._placement().to_local(position)

    @property
    def drawn_position(self) -> Vec2:
        """Where in the world it is drawn this frame. See `interpolate`."""
        return self._world.poses.placement(self._live_row(), interpolated=True).position

    @property
    def drawn_rotation(self) -> float:
        """The angle in the world at which it is drawn this frame, in degrees."""
        return self._world.poses.placement(self._live_row(), interpolated=True).rotation

    @property
    def interpolate(self) -> bool:
        """Whether motion made in fixed steps is drawn between the last two steps.

        On by default for bodies, characters and entities whose scripts have a `fixed_update`.
        """
        choice = self._world.poses.choices.view[self._live_row()]
        return bool(choice > 0) if choice else self._archetype.interpolates

    @interpolate.setter
    def interpolate(self, interpolate: bool) -> None:
        self._world.poses.choose(self._live_row(), interpolate)

    @property
    def skipped_ticks(self) -> int:
        """The default `skipped_ticks` of its scripts and bricks."""
        self._live_row()
        return self._extras.skipped_ticks if self._extras else 0

    @skipped_ticks.setter
    def skipped_ticks(self, ticks: int) -> None:
        if checked_skipped_ticks(ticks) != self.skipped_ticks:
            self._need_extras().skipped_ticks = self._world.column("skipped_ticks", "int64").view[
                self._row
            ] = int(ticks)
            self._world.version += 1
            self._world.scripts.reschedule(self)

    @property
    def time_scale(self) -> float:
        """Multiplies the time of its scripts, animation, particles and agent, and that of its children."""
        row, column = self._live_row(), self._world.times.column
        return column.view[row] if column else 1.0

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        if (scale := to_number(scale, "time_scale", 0, MAX_TIME_SCALE)) != self.time_scale:
            self._world.times.set_scales(slice(self._row, self._row + 1), scale)

    @property
    def parent(self) -> Entity | None:
        """The entity that it moves with and is destroyed with.

        Setting it keeps the relative position. `reparent` keeps the place in the world.
        """
        self._live_row()
        return self._extras.parent if self._extras else None

    @parent.setter
    def parent(self, parent: Entity | None) -> None:
        row = self._live_row()
        if parent is not None:
            self._check_parent(parent)
        if parent is not self.parent:
            self._world.poses.note_new_parent(row)
        self._leave_parent()
        if parent is not None:
            self._need_extras().parent = parent
            parent._need_extras().children[self._id] = self
            self._world.parents.view[row] = parent._row
            self._world.child_count += 1
            if self._world.times.column:
                self._world.times.follow(self)
        self._world.version += 1
        if self._extras is not None:
            self._world.moves.rows.add(self._row)

    def reparent(self, parent: Entity | None) -> None:
        """Change `parent`, and keep the position, rotation and scale that it has in the world."""
        placement = self._placement()
        if parent is self.parent:
            return
        self.parent = parent
        if parent is not None:
            placement = parent._placement().relative(placement, self._world.poses.rigid.view[self._row] != 0)
        self.position, self.rotation, self.scale = placement[:3]

    @property
    def children(self) -> tuple[Entity, ...]:
        """Its children, in the order in which they became so."""
        self._live_row()
        return tuple(self._extras.children.values()) if self._extras else ()

    @property
    def components(self) -> tuple[Component, ...]:
        """Its components, in the order in which they were added."""
        self._live_row()
        return self._parts

    def get(self, component_type: type[_T]) -> _T:
        """Return its first component of this class or a subclass. Raises `LookupError` if there is none."""
        for part in self._parts:
            if isinstance(part, component_type):
                return part
        present = ", ".join(type(part).__name__ for part in self.components) or "no components"
        raise LookupError(f"{self} has no {component_type.__name__}; it has {present}")

    def has(self, component_type: type) -> bool:
        """Tell whether it has a component of this class or a subclass."""
        return any(isinstance(part, component_type) for part in self.components)

    def add(self, component: _C) -> _C:
        """Add a component and return it."""
        self._world.access.verify("Adding a component")
        self._add(component)
        if self._archetype.is_heard:
            self._world.announce(self, (component,))
        return component

    def _add(self, component: Component) -> None:
        parts, world = self.components, self._world
        world.archetypes.extended(self._archetype, component)
        if component._attached_to is not None:
            raise already_attached(component)
        self._set_parts((*parts, component))
        component._attached_to = self
        try:
            component._on_attached(self)
        except BaseException:
            component._attached_to = None
            self._set_parts(parts)
            raise

    def remove(self, component: Component | type[Component]) -> None:
        """Remove a component, or the first of a class. A script ends as if its entity were destroyed."""
        self._world.access.verify("Removing a component")
        part = self.get(component) if isinstance(component, type) else component
        if not any(other is part for other in self.components):
            raise LookupError(f"this {type(part).__name__} is not on {self}")
        part._before_detach(self)
        if self._extras and (tell_subsystem := self._extras.watchers.pop(id(part), None)):
            tell_subsystem()
        if any(other is part for other in self._parts):
            part._keep_values(self)
            part._on_detached(self)
            part._attached_to = None
            self._set_parts(tuple(other for other in self._parts if other is not part))

    def destroy(self) -> None:
        """Destroy it and its children, now. Scripts get `on_destroy` first. A second call does nothing."""
        world = self._world
        if get_ident() != world.access.thread:
            world.access.verify("Destroying")
        if self._row == _GONE:
            return
        if world.held is not None:
            world.held.append(self)
            return
        if (self._extras is not None or self._archetype.runs_code) and not self._wind_down():
            return
        if self._archetype.detaches:
            for part in self._parts:
                part._on_detached(self)
        if self._name:
            self._forget_name()
        del world.handles[self._row]
        world.archetype_ids.view[self._row] = 0
        world.version += 1
        put_row(self, _GONE)
        _put_parts(self, ())

    def _wind_down(self) -> bool:
        """Run the game code that destruction calls for. False if that is already under way."""
        extras = self._need_extras()
        if extras.is_dying:
            return False
        extras.is_dying = True
        ended: tuple[Component, ...] = ()
        while ended is not self._parts:  # an on_destroy may add or remove components
            ended = self._parts
            for part in ended:
                part._before_detach(self)
        while extras.watchers or extras.children:
            for key in tuple(extras.watchers):
                if watcher := extras.watchers.pop(key, None):
                    watcher()
            for child in tuple(extras.children.values()):
                child.destroy()
                child._leave_parent()
        self._leave_parent()
        return True

    def _undo_spawn(self, attached: int) -> None:
        parts, self._parts = self._parts, self._parts[:attached]
        self.destroy()
        for part in parts:
            if part._attached_to is self:
                part._attached_to = None

    def _set_parts(self, parts: tuple[Component, ...]) -> None:
        world = self._world
        archetype = world.archetypes.of([type(part) for part in parts])
        if archetype.interpolates != self._archetype.interpolates and not world.poses.choices.view[self._row]:
            world.poses.forget(self._row)
        self._parts, self._archetype = parts, archetype
        world.archetype_ids.view[self._row] = archetype.number
        world.version += 1

    def _check_parent(self, parent: Entity) -> None:
        if not isinstance(parent, Entity):
            raise TypeError(f"a parent is an entity, not {parent!r}")
        if parent._world is not self._world:
            raise ValueError(f"{parent} is in another scene, so it cannot be the parent of {self}")
        ancestor: Entity | None = parent
        for _ in range(MAX_DEPTH):
            if ancestor is None:
                return
            if ancestor is self:
                raise ValueError(f"{parent} cannot be the parent of {self}: it would be its own ancestor")
            ancestor = ancestor.parent
        raise ValueError(f"{self} would be nested more than {MAX_DEPTH} parents deep")

    def _leave_parent(self) -> None:
        if self._extras is not None and self._extras.parent is not None:
            del self._extras.parent._need_extras().children[self._id]
            self._extras.parent = None
            self._world.parents.view[self._row] = -1
            self._world.child_count -= 1

    def _forget_name(self) -> None:
        if self._name:
            namesakes = self._world.names[self._name]
            del namesakes[self._id]
            if not namesakes:
                del self._world.names[self._name]

    def _placement(self) -> Placement:
        return self._world.poses.placement(self._live_row(), interpolated=False)

    def _teleports(self) -> int:
        """Count its and its ancestors' teleports; a camera that follows it jumps when this changes."""
        extras = self._extras
        if extras is None:
            return 0
        return extras.teleports + (extras.parent._teleports() if extras.parent else 0)

    def _need_extras(self) -> Extras:
        if self._extras is None:
            self._extras = Extras()
        return self._extras

    def _live_row(self) -> int:
        if self._row == _GONE:
            raise self._destroyed()
        return self._row

    def _destroyed(self) -> DestroyedError:
        return DestroyedError(f"{self} was destroyed; check is_alive before using an entity that may be gone")


# What features need of an entity and game code does not. The getters run at the speed of C.

world_of: Callable[[Entity | Scene], World] = attrgetter("_world")
row_of: Callable[[Entity], int] = attrgetter("_row")
"""Its row in the world's columns. That of a destroyed entity is past the end of every column."""
parts_of: Callable[[Entity], tuple[Component, ...]] = attrgetter("_parts")
"""Its components, or none once it is destroyed."""
live_row = Entity._live_row
"""Its row. Raises `DestroyedError` if it has none."""
placement_of = Entity._placement
teleports_of = Entity._teleports
watch_moves = Entity._need_extras
"""Have `World.moves` list the entity whenever it is moved."""


def watchers_of(entity: Entity) -> dict[object, Callable[[], object]]:
    """Return what is called when an entity is destroyed, in order, by a key of the watcher's choosing."""
    return entity._need_extras().watchers


def gone_entity(world: World, number: int, name: str) -> Entity:
    """Return the handle of a destroyed entity, which a restore may then bring back."""
    entity: Any = EntitySlots()
    entity._world, entity._row, entity._id, entity._archetype = world, _GONE, number, world.archetypes.bare
    entity._parts, entity._name, entity._extras, entity.__class__ = (), name, None, Entity
    return entity  # type: ignore[no-any-return]
