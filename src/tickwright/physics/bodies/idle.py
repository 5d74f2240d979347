"""The step of a scene in which no dynamic body is awake, which is how most small games spend their time."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from tickwright.core.math import hypot
from tickwright.physics.bodies.broad_phase import SAFE
from tickwright.physics.bodies.solver import SPIN
from tickwright.world.entity import row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_FEW = 32


class IdleStep:
    """There is nothing to solve, so characters and a few slow platforms are moved without starting NumPy."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._sleeping: list[object] | None = None
        """What the last full step left, if it left every dynamic body asleep."""

    def note(self, *, is_idle: bool) -> None:
        """Hear that a full step has ended, and whether no body had a velocity of its own in it."""
        solver, self._sleeping = self.simulation.solver, None
        if is_idle and not np.count_nonzero(solver.state[:, SPIN]):
            movers = ((solver.is_driven[:, 0] > 0) & ~solver.is_asleep).nonzero()[0].tolist()
            if len(movers) <= _FEW:
                self._movers = [(int(solver.rows[index]), solver.body(index).native) for index in movers]
                self._resting = solver.rows[solver.is_asleep]
                sleepers = solver.is_dynamic.nonzero()[0].tolist()
                self._sleepers = (
                    [solver.body(each).native for each in sleepers] if len(sleepers) <= _FEW else None
                )
                self._built = solver.built
                self._sleeping = self._fingerprint()

    def run(self, seconds: float, is_gliding: bool) -> bool:
        """Do the step. Return False, with nothing done, if it needs to be a full one."""
        simulation, columns = self.simulation, self.simulation.columns
        if self._sleeping is None or (is_gliding and self._movers) or self._sleeping != self._fingerprint():
            return False
        poses, stepped, moves = columns.pose.view, columns.stepped.view, []
        for row, native in self._movers:
            x, y = stepped[3 * row], stepped[3 * row + 1]
            dx, dy = poses[5 * row] - x, poses[5 * row + 1] - y
            if poses[5 * row + 2] != stepped[3 * row + 2] or ((dx or dy) and not self._is_plain(row, dx, dy)):
                return False
            moves.append((row, native, dx, dy))
        for row, native, dx, dy in moves:
            x, y = stepped[3 * row], stepped[3 * row + 1] = poses[5 * row], poses[5 * row + 1]
            native.position, native.velocity = (x - dx, y - dy), (dx / seconds, dy / seconds)
        for body in simulation.bodies.characters.values():
            row = row_of(body.entity)
            body.native.position = stepped[3 * row], stepped[3 * row + 1] = poses[5 * row], poses[5 * row + 1]
        simulation.space.step(seconds)
        simulation.solver.is_read = False
        if self._sleepers is None or not all(native.is_sleeping for native in self._sleepers):
            simulation.solver.read()
        return True

    def _is_plain(self, row: int, dx: float, dy: float) -> bool:
        """Tell whether a move needs no sweep, is no teleport, and makes no map load."""
        simulation, world = self.simulation, self.simulation.world
        if simulation.physics.streams or hypot(dx, dy) > SAFE * simulation.columns.reach.view[3 * row]:
            return False
        while row >= 0 and math.isnan(world.poses.arrivals.view[2 * row]):
            row = world.parents.view[row]
        return row < 0

    def _fingerprint(self) -> list[object]:
        """Return all that could wake a body, or give one a velocity."""
        simulation, columns, rows = self.simulation, self.simulation.columns, self.simulation.solver.rows
        if len(rows) == len(simulation.bodies.characters):
            return []
        if self._built != simulation.solver.built:
            return [None]
        pushes = columns.velocity, columns.angular_velocity, columns.force, columns.gravity_scale
        found = [column.array.take(rows, 0).tobytes() for column in pushes]
        return [*found, simulation.physics.gravity, columns.pose.array.take(self._resting, 0).tobytes()]
