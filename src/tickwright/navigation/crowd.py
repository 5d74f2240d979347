"""A scene's agents, as a game sees them."""

from __future__ import annotations

from collections.abc import Iterator
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_length, to_number, to_whole
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.navigation import motion
from tickwright.navigation.bullets import Impact, first_circles
from tickwright.navigation.columns import aim, column, to_target
from tickwright.navigation.grid import NavGrid, terrain_of
from tickwright.navigation.guide import Guide
from tickwright.navigation.points import Place, Places, to_point, to_vectors, unit
from tickwright.navigation.pursuit import Pursuit
from tickwright.navigation.rays import cast
from tickwright.navigation.routes import Routes
from tickwright.navigation.search import CELLS_PER_STEP, units_of
from tickwright.navigation.terrain import Floats, Terrain
from tickwright.navigation.walkers import Walkers, place
from tickwright.state.declaration import State
from tickwright.world.batch import Batch, place_of
from tickwright.world.column import Rows, count_of, indices_of
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.graphics import Frame

_SIDEWAYS = 0.2
"""A sprite keeps its flip while its heading is nearly straight up or down."""


class Crowd(Subsystem, Sealed):
    """`scene.crowd`: what steers the scene's agents. They move in each fixed step, just before physics."""

    declared_state = (
        State("grid of the crowd", "_grid", default=None),
        State("crowd follows the map", "_follows_map", default=True),
        State("target of the crowd", "_target", default=None),
        State("cells_per_step of the crowd", "_cells_per_step", default=CELLS_PER_STEP),
        State("steps of the crowd", "_steps", default=0),
        State("fields of the crowd", "_fields", default={}),
        State("routes of the crowd", "_routes", default=None),
    )

    order = -1
    only_shows = True
    _settable = ("debug",)

    debug: bool
    """Draw the grid, the fields, the paths and the agents over the scene."""

    def on_open(self) -> None:
        from tickwright.navigation.agent import Agent  # which names this class as its subsystem

        self.debug = False
        self._agent_type: type[Component] = Agent
        self._grid: NavGrid | None = None
        self._follows_map = True
        self._target: Entity | Vec2 | None = None
        self._cells_per_step = CELLS_PER_STEP
        self._steps = 0
        self._fields: dict[int, Pursuit] = {}
        self._routes: Routes | None = None

    @property
    def grid(self) -> NavGrid | None:
        """The walls, or None for open ground. Until it is set, it is that of the scene's only map."""
        if self._follows_map and len(maps := self.scene.maps) == 1 and maps[0].orientation == "orthogonal":
            return maps[0].navigation()
        return self._grid

    @grid.setter
    def grid(self, grid: NavGrid | None) -> None:
        if not isinstance(grid, NavGrid | None):
            raise TypeError(
                f"crowd.grid must be a tw.NavGrid, as level.navigation() gives, not {grid!r:.60}."
            )
        self._grid, self._follows_map = grid, False

    @property
    def target(self) -> Entity | Vec2 | None:
        """The entity or the point for agents that have none of their own. With None, they stand."""
        return None if isinstance(self._target, Entity) and not self._target.is_alive else self._target

    @target.setter
    def target(self, target: Place | None) -> None:
        self._target = to_target(target, self._world, "crowd.target")

    @property
    def cells_per_step(self) -> int:
        """How many cells a field looks at in a step, and so do all routes together. It starts as 400."""
        return self._cells_per_step

    @cells_per_step.setter
    def cells_per_step(self, cells: int) -> None:
        self._cells_per_step = to_whole(cells, "cells_per_step", 100)

    def send(self, agents: Batch, target: Place | None) -> None:
        """Set the `target` of each agent of a batch."""
        aim(self._world, self._agent_rows(agents), to_target(target, self._world, "target"))

    def push(self, agents: Batch, velocity: VecLike | Places) -> None:
        """Knock back each agent of a batch, by one velocity or by an (n, 2) array of them."""
        rows = indices_of(self._agent_rows(agents))
        np.add.at(column(self._world, "knockback"), rows, to_vectors(velocity, len(rows), "velocity"))

    def blast(self, center: Place, radius: float, speed: float) -> list[Entity]:
        """Push the agents within `radius` away from a point, unless a wall shields them, and return them."""
        point, radius, speed = (
            to_point(center, "center"),
            to_length(radius, "radius"),
            to_number(speed, "speed"),
        )
        walkers, terrain = Walkers(self._world, self._agent_rows(None)), self._terrain()
        way_x, way_y, distances = unit(walkers.x - point.x, walkers.y - point.y)
        which = (distances <= radius).nonzero()[0]
        if terrain is not None:
            ends = np.column_stack((walkers.x[which], walkers.y[which]))
            which = which[cast(terrain, np.broadcast_to(point, ends.shape), ends) == np.inf]
        rows = walkers.rows_at(which)
        column(self._world, "knockback")[rows] += np.column_stack((way_x[which], way_y[which])) * speed
        return [self._world.entity_at(row) for row in rows.tolist()]

    def move_bullets(
        self, bullets: Batch, steps: VecLike | Places, *, radius: float = 0, among: Batch | None = None
    ) -> Iterator[Impact]:
        """Move each entity of a batch by its step, in pixels, or up to the first wall or agent on the way.

        It returns what stopped each, passing over a bullet or an agent that you destroy meanwhile. A bullet
        hits agents within `radius` of its line, and with `among` only those of that batch.
        """
        world, rows, terrain = self._world, self._own_rows(bullets), self._terrain()
        steps, radius = to_vectors(steps, count_of(rows), "steps"), to_length(radius, "radius")
        walkers = Walkers(world, np.setdiff1d(indices_of(self._agent_rows(among)), indices_of(rows)))
        starts = world.simulated(rows).positions
        if not (is_usable := np.isfinite(starts).all(axis=1)).all():
            rows, starts, steps = indices_of(rows)[is_usable], starts[is_usable], steps[is_usable]
        way_x, way_y, lengths = unit(*steps.T)
        way_x[lengths == 0] = 1.0
        shares = np.full(len(starts), np.inf) if terrain is None else cast(terrain, starts, starts + steps)
        ways, free = np.column_stack((way_x, way_y)), lengths * np.minimum(shares, 1.0)
        hit, flown = first_circles(starts, ways, free, walkers.x, walkers.y, walkers.radii + radius)
        stopped = ((hit >= 0) | (shares < np.inf)).nonzero()[0]
        ends = starts + steps
        ends[stopped] = starts[stopped] + ways[stopped] * flown[stopped, None]
        place(world, rows, *ends.T)
        agents = [None if at < 0 else world.entity_at(int(walkers.rows_at(at))) for at in hit[stopped]]
        entities = map(world.entity_at, indices_of(rows)[stopped].tolist())
        points, directions = (map(Vec2._make, array[stopped].tolist()) for array in (ends, ways))
        impacts = list(map(Impact, entities, agents, points, directions))
        return (each for each in impacts if each.bullet.is_alive and (not each.agent or each.agent.is_alive))

    def on_physics(self) -> None:
        start, world = perf_counter(), self._world
        rows = world.rows_with(self._agent_type)
        if not count_of(rows) or not (walkers := Walkers(world, rows)).count:
            self._fields, self._routes = {}, None
            return
        terrain, target = self._terrain(), self.target
        if terrain is not None:
            if not terrain.has_open_cells:
                walkers.write("velocity", 0.0)
                return
            motion.free_from_walls(walkers, terrain)
        guide = Guide(walkers, target.world_position if isinstance(target, Entity) else target)
        if terrain is None:
            self._fields, self._routes = {}, None
        else:
            self._routes = self._routes or Routes()
            guide.plan(terrain, self._fields, self._routes, self._steps, units_of(self._cells_per_step))
        seconds = world.clock.step_length * world.times.scales_of(walkers.rows)
        way_x, way_y = motion.walk(walkers, guide, terrain, seconds, self._steps)
        self._steps += 1
        motion.turn(walkers, way_x, way_y, seconds)
        self._flip(walkers, way_x * (seconds > 0))
        world.profiler.record("Crowd", start)

    def on_draw(self, frame: Frame) -> None:
        if self.debug:
            from tickwright.navigation.debug import DebugView

            agents = self._world.rows_with(self._agent_type)
            for camera in (each for each in self.scene.cameras if each.enabled):
                with frame.only_for(camera):
                    view = DebugView(frame, camera)
                    if (grid := self.grid) is not None:
                        view.draw_grid(grid, list(self._fields.values()))
                    view.draw_agents(self._world, agents, self._routes)

    def on_close(self) -> None:
        self._grid, self._follows_map, self._fields, self._routes = None, False, {}, None

    def _flip(self, walkers: Walkers, way_x: Floats) -> None:
        flips = walkers.read("flip")
        if flips.any():
            which = (flips & (np.abs(way_x) > _SIDEWAYS)).nonzero()[0]
            self._world.subsystem(SpriteStore).expose("flip_x")[walkers.rows_at(which)] = way_x[which] < 0

    def _terrain(self) -> Terrain | None:
        return None if (grid := self.grid) is None else terrain_of(grid)

    def _own_rows(self, batch: Batch) -> Rows:
        self._world.verify_open("Using the crowd")
        if not isinstance(batch, Batch):
            raise TypeError(f"give a batch, as scene.query does, not {batch!r:.60}.")
        world, rows = place_of(batch)
        if world is not self._world:
            raise ValueError("this batch is of another scene; ask that scene's crowd.")
        return rows

    def _agent_rows(self, batch: Batch | None) -> Rows:
        """Return the rows of a batch of agents, or of all agents."""
        self._world.verify_open("Using the crowd")
        agents = self._world.rows_with(self._agent_type)
        if batch is None:
            return agents
        rows = self._own_rows(batch)
        if not np.isin(indices_of(rows), indices_of(agents)).all():
            raise LookupError("not every entity of this batch has an Agent; query for it too")
        return rows
