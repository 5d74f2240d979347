"""The way to one goal from everywhere."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.core.work import Work
from tickwright.navigation.points import Place, Places, to_points, unit
from tickwright.navigation.search import UNIT, Search
from tickwright.navigation.terrain import Floats, Terrain
from tickwright.navigation.waves import Wave
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as

_CELLS_A_UNIT = 10 * UNIT
"""Directions take about a tenth of the time that distances do."""


@kept_as("FlowField")
class FlowField(Sealed):
    """What `grid.flow_field(goal)` returns. It is of the grid as that was then.

    Its methods take a point or an entity, or else an (n, 2) array or a batch, for which they give an array.
    """

    declared_state = (State("goal"), State("terrain", "_terrain"), State("cells", "_cells"))

    goal: Vec2
    """The point that it leads to."""

    def __init__(self, terrain: Terrain, goal: Vec2, cells: Floats) -> None:
        """`cells` has a row for each cell: the x and y of its direction, and its distance."""
        self.goal, self._terrain, self._cells = goal, terrain, cells

    @overload
    def direction(self, points: Place) -> Vec2: ...
    @overload
    def direction(self, points: Places) -> Floats: ...
    def direction(self, points: Place | Places) -> Any:
        """Return which way to go, at length 1. It is (0, 0) at the goal, and where there is no way."""
        places, is_single = to_points(points, "direction")
        x, y, distances = self._cells.take(self._terrain.cells_at(*places.T), 0).T
        beside = distances == 0
        x[beside], y[beside] = (self.goal - places[beside]).T
        found = np.column_stack(unit(x, y)[:2])
        return Vec2(*found[0].tolist()) if is_single else found

    @overload
    def distance(self, points: Place) -> float: ...
    @overload
    def distance(self, points: Places) -> Floats: ...
    def distance(self, points: Place | Places) -> Any:
        """Return about how far the goal's cell is to walk, in pixels times costs, or else infinity."""
        places, is_single = to_points(points, "distance")
        found = self._cells[self._terrain.cells_at(*places.T), 2]
        return float(found[0]) if is_single else found


class FieldSearch(Search[FlowField]):
    """Makes a flow field for a goal in an open cell."""

    def __init__(self, terrain: Terrain, goal: Vec2) -> None:
        self.terrain, self.goal = terrain, goal

    def _begin(self) -> Work[FlowField]:
        wave = Wave(self.terrain, self.terrain.cell_at(*self.goal))
        while not wave.advance(1):
            yield UNIT
        cells, reached = np.zeros((len(wave.distances), 3)), wave.take_reached()
        cells[:, 2] = wave.distances
        for first in range(0, len(reached), _CELLS_A_UNIT):
            some = reached[first : first + _CELLS_A_UNIT]
            cells[some, :2] = wave.directions(some)[:2].T
            yield UNIT
        return FlowField(self.terrain, self.goal, cells)
