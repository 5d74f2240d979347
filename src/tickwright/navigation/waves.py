"""Distances from a goal by fast marching, whose fronts are round, and the directions that they give."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import Any

import numpy as np

from tickwright.core.work import Work
from tickwright.navigation.search import UNIT, Search
from tickwright.navigation.terrain import Floats, Indices, Terrain
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as

_SIDES = 15
"""The bits of the moves that are not diagonal."""
_NUDGE = 0.02


@kept_as("wave")
class Wave(Search[None]):
    """Spreads from a goal's cell, nearest cells first."""

    declared_state = (State("terrain"), State("goal"), State("stamp"))

    distances: Floats
    """Infinite where it has not been."""
    _reached: list[int]

    def __init__(self, terrain: Terrain, goal: int, stamp: int = 0) -> None:
        self.terrain, self.goal, self.stamp = terrain, goal, stamp

    def take_reached(self) -> Indices:
        """Return the cells that it has reached since the last call. After a restore, the earlier ones too."""
        cells = np.array(self._reached, np.intp)
        self._reached.clear()
        return cells

    def directions(self, cells: Indices) -> Floats:
        """Return a (4, n) array of x and y toward the goal, then x and y away from it, each from -1 to 1.

        They point only at open cells that are nearer, or no nearer. Later work does not change them.
        """
        stride, own = self.terrain.stride, self.distances.take(cells)
        around = cells + np.array([[[-1], [-stride]], [[1], [stride]]])
        gains = np.maximum(own - self.distances.take(around), 0.0) / np.array(self.terrain.cell_size)[:, None]
        toward = np.where(gains[0] > gains[1], -gains[0], gains[1])
        toward /= np.maximum(np.abs(toward).max(axis=0), 1e-150)
        leads_away = (gains == 0) & ~self.terrain.walls.take(around) & (own > 0)
        away = np.maximum(np.abs(toward), _NUDGE) * np.where(leads_away[1], 1.0, -1.0 * leads_away[0])
        return np.concatenate((toward, away))

    def _begin(self) -> Work[None]:
        self.distances, self._reached = np.full(len(self.terrain.walls), np.inf), []
        return self._spread()

    def _spread(self) -> Work[None]:
        known: Any = self.distances.data
        terrain, reach = self.terrain, self._reached.append
        stride, steps, moves = terrain.stride, terrain.steps, terrain.moves.data
        sides = [[step[0] for step in steps[mask]] for mask in range(_SIDES + 1)]
        costs = None if terrain.cell_costs is None else terrain.cell_costs.data
        width, height = across, down = terrain.cell_size
        squares = width * width + height * height
        share, skew = height * height / squares, width * height / squares
        heap, left, never = [(0.0, self.goal)], UNIT, math.inf
        while heap:
            if not (left := left - 1):
                yield (left := UNIT)
            distance, cell = heappop(heap)
            if known[cell] != never:
                continue
            known[cell] = distance
            reach(cell)
            for offset in sides[moves[cell] & _SIDES]:
                if known[near := cell + offset] != never:
                    continue
                if costs is not None:
                    across, down = width * costs[near], height * costs[near]
                a, other = known[near - 1], known[near + 1]
                a = a if a < other else other
                b, other = known[near - stride], known[near + stride]
                b = b if b < other else other
                if a + across <= b:
                    heappush(heap, (a + across, near))
                elif b + down <= a:
                    heappush(heap, (b + down, near))
                else:  # the front comes in at a slant, past both neighbours
                    root = math.sqrt(across * across + down * down - (a - b) * (a - b))
                    heappush(heap, (b + (a - b) * share + skew * root, near))
