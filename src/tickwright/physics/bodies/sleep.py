"""Putting islands to sleep when they have come to rest, and waking them."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np
import pymunk

from tickwright.physics import layers
from tickwright.physics.bodies.islands import Islands
from tickwright.physics.bodies.solver import MOTION, SPIN, Flags, Floats
from tickwright.physics.columns import DYNAMIC, STATIC

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Body, Part
    from tickwright.physics.simulation import Simulation

_REST_TIME = 0.5
_STILL = 0.02
"""A lone body is at rest while no point of it is faster than this, in pixels a second."""
_TREMBLE, _LARGE = 1 / 240, 10
"""The solver leaves a large island trembling. It is at rest at the speed that gravity gives in this time."""


class Sleep:
    """pymunk skips sleeping bodies and wakes those that are hit, but the choice of who sleeps is made here.

    Its own timers would start again whenever a force or a batch was written. It also keeps awake whatever
    touches a kinematic body, so one that supports a sleeping island is made static until it moves.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.solver = simulation.solver
        self.columns = simulation.columns
        self._interval = max(round(_REST_TIME * simulation.world.clock.rate), 1)
        self._checked_in = -1

    def keep_awake(self, flags: Flags) -> None:
        self.columns.top_speed.array[self.solver.rows[flags]] = math.inf

    def update(self, pushes: Floats) -> None:
        """Note each body's speed, and now and then put to sleep the islands that have kept still."""
        solver, column = self.solver, self.columns.top_speed.array
        if not solver.awake_dynamic:
            return
        motion, rows = np.abs(solver.state[:, MOTION]), solver.rows
        radii = np.maximum(self.columns.reach.array[:, 1].take(rows), 1)
        speeds = motion[:, 0] + motion[:, 1] + np.radians(motion[:, SPIN - 3]) * radii
        column[rows] = speeds = np.maximum(speeds, column.take(rows))
        world = self.simulation.world
        step, scale = world.clock.time.step_count, world.times.scale_of(None)
        if step != self._checked_in and step % round(self._interval / min(max(scale, 1e-9), 1)) == 0:
            self._checked_in = step
            weights = self.simulation.physics.gravity.length * np.abs(self.columns.gravity_scale.array[rows])
            if np.count_nonzero(solver.is_dynamic & (speeds <= _STILL + _TREMBLE * weights)):
                self._put_to_sleep(speeds, weights, pushes)
            column[rows] = np.where(solver.is_asleep, math.inf, 0)

    def wake(self, body: Body) -> None:
        """Wake a dynamic body's island, or the islands that another body supports."""
        if body.role == DYNAMIC:
            body.native.activate()
        elif body.role != STATIC and body.native.body_type == pymunk.Body.STATIC:
            touching: list[pymunk.Body] = []
            body.native.each_arbiter(lambda arbiter: touching.extend(arbiter.bodies))
            for native in touching:
                native.activate()
            self._set_type(body, pymunk.Body.KINEMATIC)

    def wake_near(self, parts: Iterable[Part]) -> None:
        """Wake what new static parts touch, since pymunk looks for no contacts between things at rest."""
        for part in parts if self.solver.sleepers else ():
            assert part.shape is not None
            near = self.solver.space.bb_query(part.shape.bb, pymunk.ShapeFilter(0, layers.QUERY, part.mask))
            for other in sorted((shape.part for shape in near), key=lambda other: other.serial):
                self.wake(other.body)

    def _put_to_sleep(self, speeds: Floats, weights: Floats, pushes: Floats) -> None:
        solver, islands = self.solver, Islands(self.solver)
        is_supported = np.zeros(len(speeds), np.bool_)
        is_supported[islands.supported] = True
        leeway = (is_supported * np.minimum((islands.sizes - 1) / _LARGE, 1))[islands.of_body]
        is_falling = (weights > 0) & ~is_supported[islands.of_body]
        is_restless = (speeds > _STILL + _TREMBLE * weights * leeway) | is_falling | solver.is_asleep
        is_active = ~solver.is_dynamic
        is_active[islands.of_body[is_restless]] = True
        is_moving = np.append((speeds > 0) & ~solver.is_asleep, False)
        is_moving[solver.characters] = True
        is_active[islands.supported[is_moving[islands.supports]]] = True
        is_tired = ~is_active[islands.of_body]
        if not np.count_nonzero(is_tired):
            return
        for index in np.unique(islands.supports[~is_active[islands.supported]]).tolist():
            if index >= 0 and not solver.is_asleep[index]:
                self._set_type(solver.body(index), pymunk.Body.STATIC)
        solver.space.sleep_time_threshold = sys.float_info.max
        for index in is_tired.nonzero()[0].tolist():
            native, oldest = solver.body(index).native, int(islands.of_body[index])
            native.velocity, native.angular_velocity = (0, 0), 0
            # It sleeps with the force of its own gravity, which then acts from the moment when it is hit.
            native.force = pushes[index, :2].tolist()
            if oldest == index:
                native.sleep()
            else:
                native.sleep_with_group(solver.body(oldest).native)
        solver.read()

    def _set_type(self, body: Body, body_type: int) -> None:
        with self.simulation.constraints.released(body):  # pymunk refuses while the body has constraints
            body.native.body_type = body_type
