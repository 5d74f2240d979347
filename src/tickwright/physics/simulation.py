"""One scene's pymunk space, and the order of a physics step."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
import pymunk

from tickwright.physics.bodies.builder import Bodies
from tickwright.physics.bodies.constraints import Constraints
from tickwright.physics.bodies.dynamics import Dynamics
from tickwright.physics.bodies.pairs import Pairs
from tickwright.physics.bodies.sleep import Sleep
from tickwright.physics.bodies.solver import Solver
from tickwright.physics.bodies.steady import steady_bias
from tickwright.physics.bodies.sync import TransformSync
from tickwright.physics.characters.history import History
from tickwright.physics.characters.motor import finish_step
from tickwright.physics.queries.index import SpatialIndex
from tickwright.world.entity import row_of

if TYPE_CHECKING:
    from tickwright.physics.columns import Columns
    from tickwright.physics.world import PhysicsWorld
    from tickwright.world.world import World

_OVERLAP_LEFT = 5e-14
"""The share of an overlap that is left after a second: 60% after a step of the usual length."""


class Simulation:
    """Everything that needs pymunk. A scene has one from when it first uses physics."""

    def __init__(self, physics: PhysicsWorld) -> None:
        self.physics = physics
        self.world: World = physics.world
        self.columns: Columns = physics.columns
        self.seconds = self.world.clock.step_length
        """The length of the last step, by the scene's time."""
        self.travels: dict[int, tuple[float, float, float, float]] = {}
        self.world.moves.travels = self.travels
        self.space: pymunk.Space = pymunk.Space()
        self.space.collision_bias = steady_bias(_OVERLAP_LEFT, self.world.clock.step_length)
        self.bodies: Bodies = Bodies(self)
        self.solver: Solver = Solver(self)
        self.sleep: Sleep = Sleep(self)
        self.transforms: TransformSync = TransformSync(self)
        self.constraints = Constraints(self)
        self.pairs = Pairs(self)
        self.index: SpatialIndex = SpatialIndex(self)
        self.history: History = History(self)
        self.dynamics: Dynamics = Dynamics(self)

    def advance(self) -> None:
        """Pass one fixed step of the scene's time. A scene that runs fast takes several."""
        scale, forces = self.world.times.scale_of(None), self.columns.force
        count = math.ceil(scale)
        # It is a column, since a callback's spawn may move every row.
        held = self.world.column("physics held force", np.float64, (3,), kept=False) if count > 1 else None
        if held is not None:
            held.array[:] = forces.array
        if not count:
            forces.array[:] = 0  # they have acted for no time
        for number in range(count):
            if number and held is not None:
                forces.array += held.array
            self.step(self.world.clock.step_length * scale / count)

    def step(self, seconds: float) -> None:
        transforms, self.seconds = self.transforms, seconds
        transforms.check_listeners()
        transforms.sync()
        self.constraints.update()
        self.index.begin_step()
        self.end_placement()
        self.dynamics.step(seconds)
        self.constraints.break_strained(seconds)
        transforms.sync()
        finish_step(self)
        self.world.poses.forget_teleports()
        self.travels.clear()
        self.pairs.deliver()
        # With nothing left over, a query between steps changes nothing, whatever the frame rate.
        transforms.sync()
        self.dynamics.end_step()

    def stamp(self) -> int:
        """Return a number that changes whenever anything but a character may have moved or changed."""
        return self.transforms.moves + self.bodies.version + self.dynamics.moves

    def report(self, message: str) -> None:
        """Log a fault of the game's that was found too late to raise."""
        self.world.faults.report(ValueError(message), "Physics")

    def close(self) -> None:
        self.bodies.close()
        self.pairs.close()
        self.index.preview.close()

    def end_placement(self) -> None:
        """From here on, moving what has just been built is motion, which meets what lies on its way."""
        self.history.note_fresh()
        for entity in self.bodies.fresh:
            if entity.is_alive and math.isnan(self.columns.stepped.view[3 * row_of(entity)]):
                self.columns.stepped.array[row_of(entity)] = self.columns.pose.array[row_of(entity), :3]
                self.world.poses.arrivals.array[row_of(entity)] = math.nan
                self.travels.pop(entity.id, None)
        self.bodies.fresh.clear()
