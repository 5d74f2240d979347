"""How finely to cut a step. The island that needs most decides, so other bodies never weaken it."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from tickwright.physics.bodies.islands import Islands
from tickwright.physics.bodies.solver import VELOCITY
from tickwright.settings import MOST_SUBSTEPS

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

# Rates are in substeps a second, and were found by trial.
_BASE_RATE, _HIGHEST_RATE = 240.0, 1440.0
_STACK_RATE = 0.5
"""A slender stack needs this times its levels times sqrt(load * gravity / size of a level)."""
_JOINT_RATE = 90.0
"""Joints need this times sqrt(load). A load is counted in masses of the lightest body that bears it."""
_CRUSH_RATE = 45.0
"""A body that bears another needs this times sqrt(load)."""
_SLENDER = 4
"""An island with more bodies than this to a level is a heap, which cannot buckle."""
_PASSES, _STIFF_PASSES, _MOST_PASSES = 10, 20, 80
"""With the first, which is pymunk's own number, a deep heap takes three times as long to come to rest."""
_PASSES_PER_LOAD, _IMPACT_SPEED = 12, 60.0
"""Above this speed, in pixels a second, a heavy body needs that many passes to land on a light one."""
_PASSES_EASED = 20.0
"""They fall by this many a second. Passes that followed a swinging body's speed would feed its swing."""
_INTERVAL = 10
"""The steps from one look at the islands to the next."""
_EASING = 0.9
"""The rate falls by no more than this at a time, since a sudden change jolts a stack."""


class Substeps:
    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._rate = _BASE_RATE
        self._joints = 0
        self._eased = 0.0
        """When the passes for impacts will have fallen to none, in passes since the game began."""
        self._weighed: object = None

    def choose(self, seconds: float, is_forced: bool) -> int:
        """Return the number of substeps for this step, and set the passes that the solver makes in each."""
        simulation, solver = self.simulation, self.simulation.solver
        joints, chosen = len(simulation.constraints.all), simulation.physics.chosen_substeps()
        if not solver.awake_dynamic:
            solver.space.iterations = _STIFF_PASSES
            return 1
        is_stiff = joints or (chosen == "auto" and (is_forced or self._has_weight()))
        now = simulation.world.clock.time.total_time * _PASSES_EASED
        self._eased = max(self._eased, now + self._passes_for_impacts())
        solver.space.iterations = max(_STIFF_PASSES if is_stiff else _PASSES, round(self._eased - now))
        if chosen != "auto":
            return chosen
        if not is_stiff:
            return 1
        is_due = simulation.world.clock.time.step_count % _INTERVAL == 0
        if solver.awake_dynamic > 1 and (is_due or joints > self._joints):
            self._rate = min(max(self._need(), self._rate * _EASING, _BASE_RATE), _HIGHEST_RATE)
        self._joints = joints
        return min(math.ceil(self._rate * seconds - 1e-6), MOST_SUBSTEPS)

    def _passes_for_impacts(self) -> int:
        solver = self.simulation.solver
        if self._weighed != solver.built:
            self._weighed = solver.built
            masses = self.simulation.columns.mass.array.take(solver.rows)
            loads = masses * solver.is_dynamic / masses[solver.is_dynamic].min()
            self._heavy = (loads >= 2).nonzero()[0]
            self._loads = loads[self._heavy]
        if not len(self._heavy):
            return 0
        is_fast = np.abs(solver.state[self._heavy, VELOCITY]).sum(axis=1) > _IMPACT_SPEED
        return int(min(_PASSES_PER_LOAD * (self._loads * is_fast).max(), _MOST_PASSES))

    def _has_weight(self) -> bool:
        """Tell whether gravity can press bodies together."""
        solver, columns = self.simulation.solver, self.simulation.columns
        if self.simulation.physics.gravity == (0, 0):
            return False
        scales = columns.gravity_scale.array.take(solver.rows)
        return bool(np.count_nonzero(scales * solver.is_dynamic))

    def _need(self) -> float:
        """Return the highest rate that an island which is awake needs."""
        solver, columns, gravity = (
            self.simulation.solver,
            self.simulation.columns,
            self.simulation.physics.gravity,
        )
        islands, is_awake = Islands(solver), solver.is_dynamic > solver.is_asleep
        masses, need = np.where(solver.is_dynamic, columns.mass.array[solver.rows], 1.0), 0.0
        if len(joined := islands.joined[is_awake[islands.joined]]):
            is_joined = np.bincount(joined, minlength=len(masses)) > 0
            loads = islands.total(masses * is_joined) + islands.highest(masses * ~is_joined)
            need = _JOINT_RATE * math.sqrt((loads[islands.of_body[joined]] / masses[joined]).max())
        if gravity.length and len(stacks := (is_awake & (islands.sizes > 1)).nonzero()[0]):
            depths = (solver.state[:, 0] * gravity.x + solver.state[:, 1] * gravity.y) / gravity.length
            heights = (islands.highest(depths) + islands.highest(-depths))[stacks]
            counts = islands.sizes[stacks]
            sizes = 2 * islands.total(np.clip(columns.reach.array[solver.rows, 0], 0.5, 1e6))[stacks] / counts
            levels = np.minimum(heights / sizes + 1, counts)
            loads = islands.total(masses)[stacks] / -islands.highest(-masses)[stacks]
            rates = _STACK_RATE * levels * np.sqrt(loads * gravity.length / sizes)
            a, b = islands.pairs
            crush = np.where(depths[a] < depths[b], masses[a] / masses[b], masses[b] / masses[a]).max()
            need = max(need, (rates * (counts <= _SLENDER * levels)).max(), _CRUSH_RATE * math.sqrt(crush))
        return need
