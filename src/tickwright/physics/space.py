"""A scene's physics, as a game sees it."""

from __future__ import annotations

from collections.abc import Sequence
from time import perf_counter
from typing import TYPE_CHECKING, Literal

from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import (
    to_choice,
    to_vector,
    to_whole,
)
from tickwright.physics.layers import to_mask
from tickwright.physics.records import PhysicsRecord
from tickwright.physics.world import PhysicsWorld
from tickwright.settings import MOST_SUBSTEPS
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.graphics import Frame
    from tickwright.physics.colliders import Collider
    from tickwright.physics.contacts import Hit
    from tickwright.physics.queries.query import Query

_AUTO: tuple[Literal["auto"]] = ("auto",)


class Physics(Subsystem, Sealed):
    """`scene.physics`: gravity, queries and the debug view. It steps after each fixed step's logic.

    Queries see the scene as it is now, with what was spawned, moved or destroyed a moment ago. Each takes
    a `mask` of layers (all by default), whether to see `triggers`, and an entity to `ignore` with
    everything that is part of its body. Lists of entities are in the order in which those were made.
    """

    declared_state = (
        State("gravity", default=(0, 980)),
        Kept("substeps", "_own_substeps", clock="steps", default=None),
        State("contacts", "_touching", default=()),
        Kept("record", "_record", PhysicsRecord),
    )

    _settable = ("debug",)

    debug: bool
    """Draw the outlines of colliders and joints over the scene."""

    def on_open(self) -> None:
        self.debug = vars(self).get("debug", False)  # a restore leaves it on
        self._inside = PhysicsWorld(self._world)

    @property
    def gravity(self) -> Vec2:
        """What dynamic bodies fall by, in pixels a second squared. It starts as (0, 980)."""
        return self._inside.gravity

    @gravity.setter
    def gravity(self, gravity: VecLike) -> None:
        self._inside.gravity = to_vector(gravity, "gravity")

    @property
    def substeps(self) -> int | Literal["auto"]:
        """How many parts a step is solved in: 1 to 64, or "auto" for as many as stacks and joints need.

        It starts as the setting `physicsSubsteps`.
        """
        return self._inside.chosen_substeps()

    @substeps.setter
    def substeps(self, substeps: int | Literal["auto"]) -> None:
        if isinstance(substeps, str):
            self._inside.substeps = to_choice(substeps, "substeps, unless it is a number,", _AUTO)
        else:
            self._inside.substeps = to_whole(substeps, "substeps", 1, MOST_SUBSTEPS)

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
        live_row(entity)
        if world_of(entity) is not self._world:
            raise ValueError(f"{entity} is in another scene; ask that scene's physics.")
        return self._query(mask, triggers, entity).touching(entity)

    def on_physics(self) -> None:
        if self._inside.simulation is not None or self._inside.changed or self._inside.changed_joints:
            start = perf_counter()
            self._inside.loaded().advance()
            self._world.profiler.record("Physics", start)

    def on_draw(self, frame: Frame) -> None:
        if self.debug:
            from tickwright.physics.debug import draw_debug

            draw_debug(self._inside.ready(), frame)

    def on_close(self) -> None:
        self._inside.close()

    def _set_aside(self) -> None:
        self._inside.close()

    @property
    def _record(self) -> PhysicsRecord:
        return self._inside.record()

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        if saved["_own_substeps"] is not None:
            self.substeps = saved["_own_substeps"]
        self._inside.put_back(saved["_record"])

    @property
    def _own_substeps(self) -> object:
        return self._inside.substeps

    @property
    def _touching(self) -> tuple[object, ...]:
        return tuple(sorted(self._inside.simulation.pairs.entered)) if self._inside.simulation else ()

    def _query(self, mask: Sequence[str] | None, triggers: bool, ignore: Entity | None) -> Query:
        from tickwright.physics.queries.query import Query

        return Query(self._inside.ready(), to_mask(mask, "mask"), triggers, ignore)


def physics_of(world: World) -> PhysicsWorld:
    """Return the inside of a world's physics, making it on first use."""
    return world.subsystem(Physics)._inside


def physics_if_used(world: World) -> PhysicsWorld | None:
    """Return the inside of a world's physics, if anything has asked for it."""
    return physics_of(world) if Physics in world.subsystems else None
