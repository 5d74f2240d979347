"""A scene's physics, as a game sees it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from time import perf_counter
from typing import TYPE_CHECKING

from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.physics import checks
from tickwright.physics.columns import Columns
from tickwright.physics.layers import Layers
from tickwright.state.declaration import State
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.graphics import Frame
    from tickwright.physics.colliders import Collider
    from tickwright.physics.contacts import Hit
    from tickwright.physics.joints import Joint
    from tickwright.physics.queries import Query
    from tickwright.physics.simulation import Simulation
    from tickwright.physics.terrain import Terrain
    from tickwright.world.entity import Entity


class Physics(Subsystem, Sealed):
    """`scene.physics`: gravity, queries and the debug view. It steps after each fixed step's logic.

    Queries see the scene as it is now, with what was spawned, moved or destroyed a moment ago. Each takes
    a `mask` of layers (all by default), whether to see `triggers`, and an entity to `ignore` with
    everything that is part of its body. Lists of entities are in the order in which those were made.
    """

    declared_state = (
        State("gravity", "_gravity", default=(0, 980)),
        State("contacts", "_touching", default=()),
    )

    scene: Scene
    _settable = ("debug",)

    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        self.debug = False
        """Draw the outlines of colliders and joints over the scene."""
        self._gravity = Vec2(0.0, 980.0)
        self._columns = Columns(scene._world)
        self._layers = Layers()
        self._changed: dict[int, Entity] = {}
        self._changed_groups: dict[tuple[int, Hashable], Terrain] = {}
        self._changed_joints: dict[int, Joint] = {}
        self._streams: list[Callable[[float, float, float, float], None]] = []
        """Called with the bounds of each region before it is used, so that a large map can load it."""
        self._is_previewing = False
        """True while the streams are called for a query, which must leave the simulation as it is."""
        self._simulation: Simulation | None = None

    @property
    def gravity(self) -> Vec2:
        """What dynamic bodies fall by, in pixels a second squared. It starts as (0, 980)."""
        return self._gravity

    @gravity.setter
    def gravity(self, gravity: VecLike) -> None:
        self._gravity = checks.pair("gravity", gravity)

    def raycast(
        self,
        start: VecLike,
        end: VecLike,
        *,
        mask: Sequence[str] | None = None,
        triggers: bool = False,
        ignore: Entity | None = None,
    ) -> Hit | None:
        """Return the first thing on a line. Colliders that it starts inside are passed over."""
        return next(self._query(mask, triggers, ignore).ray(start, end), None)

    def raycast_all(
        self,
        start: VecLike,
        end: VecLike,
        *,
        mask: Sequence[str] | None = None,
        triggers: bool = False,
        ignore: Entity | None = None,
    ) -> list[Hit]:
        """Return where a line enters each entity on it, nearest first."""
        return list(self._query(mask, triggers, ignore).ray(start, end))

    def shape_cast(
        self,
        shape: Collider,
        start: VecLike,
        end: VecLike,
        *,
        mask: Sequence[str] | None = None,
        triggers: bool = False,
        ignore: Entity | None = None,
        rotation: float = 0.0,
    ) -> Hit | None:
        """Return the first thing that a collider would meet on a line. It need not be on an entity."""
        return self._query(mask, triggers, ignore).cast(shape, start, end, rotation)

    def query_point(
        self,
        point: VecLike,
        *,
        mask: Sequence[str] | None = None,
        triggers: bool = True,
        ignore: Entity | None = None,
    ) -> list[Entity]:
        """Return the entities that have a collider at a point."""
        return self._query(mask, triggers, ignore).point(point)

    def query_shape(
        self,
        shape: Collider,
        position: VecLike,
        *,
        mask: Sequence[str] | None = None,
        triggers: bool = True,
        ignore: Entity | None = None,
        rotation: float = 0.0,
    ) -> list[Entity]:
        """Return the entities that a collider would overlap at a position. It need not be on an entity."""
        return self._query(mask, triggers, ignore).shape(shape, position, rotation)

    def touching(
        self, entity: Entity, *, mask: Sequence[str] | None = None, triggers: bool = True
    ) -> list[Entity]:
        """Return what an entity touches or overlaps now, and what it passed through in the last step."""
        entity._live_row()
        if entity._world is not self.scene._world:
            raise ValueError(f"{entity} is in another scene; ask that scene's physics.")
        return self._query(mask, triggers, entity).touching(entity)

    def on_physics(self) -> None:
        if self._simulation is not None or self._changed or self._changed_joints:
            start = perf_counter()
            self._loaded().step(1 / self.scene.game.settings.fixed_update_rate)
            self.scene.game.profiler._record("Physics", start)

    def on_draw(self, frame: Frame) -> None:
        if self.debug:
            from tickwright.physics.debug import draw_debug

            draw_debug(self._ready(), frame)

    def on_close(self) -> None:
        if self._simulation is not None:
            self._simulation.close()
        self._simulation = None
        self._changed.clear()
        self._changed_groups.clear()
        self._changed_joints.clear()

    @property
    def _touching(self) -> tuple[object, ...]:
        return tuple(sorted(self._simulation.pairs.entered)) if self._simulation else ()

    def _begin_step(self) -> None:
        """Build what was spawned between steps, as a query would have, so that queries change nothing."""
        if self._changed or self._changed_joints:
            self._ready()

    def _loaded(self) -> Simulation:
        if self._simulation is None:
            from tickwright.physics.simulation import Simulation

            self._simulation = Simulation(self)
        return self._simulation

    def _ready(self) -> Simulation:
        """Return the simulation, brought up to date with the entities."""
        self.scene._world.verify_open("Using physics")
        simulation = self._loaded()
        simulation.tracker.sync()
        simulation.tracker.index()
        return simulation

    def _query(self, mask: Sequence[str] | None, triggers: bool, ignore: Entity | None) -> Query:
        from tickwright.physics.queries import Query

        return Query(self._ready(), checks.mask("mask", mask), triggers, ignore)
