"""Works out which way each agent should go: straight, by a shared field, or by a route of its own."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np

from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import LIMIT
from tickwright.navigation.columns import A_POINT, HIDDEN, SEEN, UNKNOWN
from tickwright.navigation.points import unit
from tickwright.navigation.pursuit import Pursuit
from tickwright.navigation.rays import cast
from tickwright.navigation.routes import Routes
from tickwright.navigation.terrain import Flags, Floats, Indices, Terrain
from tickwright.navigation.walkers import Walkers
from tickwright.navigation.walls import nearest_open

Some: TypeAlias = Indices | slice

CROWDS_TARGET = 0
"""A field's key is this, the id of an entity, or minus the cell of a point."""
MOST_FIELDS = 8
FEWEST_FOR_A_FIELD = 16
_LOOK_EVERY = 8
"""Steps between an agent's looks for its target. Agents take turns."""
_SIGHT = 24
"""Cells that an agent sees beyond its `stop_distance`."""


class Guide:
    """The goals of one step. Without `plan`, every agent goes straight."""

    def __init__(self, walkers: Walkers, crowds_goal: Vec2 | None) -> None:
        self._walkers = walkers
        self._own, self._own_ids, own_goals = walkers.own_goals()
        self._goal_x, self._goal_y = (np.full(walkers.count, v) for v in crowds_goal or (np.nan, np.nan))
        self._goal_x[self._own], self._goal_y[self._own] = own_goals.T
        self._has_goal = np.abs(self._goal_x) + np.abs(self._goal_y) <= 2 * LIMIT
        if not self._has_goal.all():
            self._goal_x[~self._has_goal] = self._goal_y[~self._has_goal] = 0.0
        self._stop, self._flees = walkers.amounts("stop_distance"), walkers.read("flee") & self._has_goal
        self._sees = self._has_goal
        self._terrain: Terrain | None = None
        self._fields: list[tuple[Pursuit, Flags]] = []
        self._is_routed: Flags | None = None

    def plan(
        self, terrain: Terrain, fields: dict[int, Pursuit], routes: Routes, step: int, units: int
    ) -> None:
        """Look for the targets, and do this step's share of the searches."""
        walkers, self._terrain, self._routes = self._walkers, terrain, routes
        goals = self._free_goals(terrain)
        is_looking = self._look(terrain, step)
        needs_way = (
            self._has_goal if terrain.costs is not None else self._has_goal & ~self._sees | self._flees
        )
        cells, earlier = terrain.cells_at(walkers.x, walkers.y), fields.copy()
        fields.clear()
        for key, members in self._groups(goals):
            field = earlier.get(key)
            field = fields[key] = field if field and field.layout == terrain.layout else Pursuit(terrain)
            followers, needs_way = members & needs_way, needs_way & ~members
            field.update(terrain, int(goals[members.argmax()]), units, cells[followers])
            self._fields.append((field, followers))
        is_routed = needs_way & ~self._flees
        if routes.aims or routes.waiting or is_routed.any():
            self._is_routed, which = is_routed, is_routed.nonzero()[0]
            trips = self._trips(which, walkers.x[which], walkers.y[which])
            routes.update(terrain, trips, walkers.ids[is_routed & is_looking].tolist(), units)

    def headings(self, some: Some, x: Floats, y: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the way for some agents at these places, at length 1 or 0, and how far they may go."""
        to_x, to_y, has_goal = self._goal_x[some] - x, self._goal_y[some] - y, self._has_goal[some]
        distances, stop, flees = np.sqrt(to_x * to_x + to_y * to_y), self._stop[some], self._flees[some]
        room = np.maximum(distances - stop * self._sees[some], 0.0) * has_goal
        if any_flee := flees.any():
            to_x, to_y = np.where(flees, (distances == 0) - to_x, to_x), np.where(flees, -to_y, to_y)
            room = np.where(flees, np.where(stop > 0, np.maximum(stop - distances, 0.0), np.inf), room)
        if (terrain := self._terrain) is not None:
            cells = terrain.cells(terrain.along(0, x), terrain.along(1, y))
            for field, followers in self._fields:
                at = 4 * cells + 2 * flees if any_flee else 4 * cells
                way_x, way_y = field.directions.take(at), field.directions.take(at + 1)
                is_led = followers[some] & ((way_x | way_y) != 0)
                to_x, to_y = np.where(is_led, way_x, to_x), np.where(is_led, way_y, to_y)
            if self._is_routed is not None and len(routed := self._is_routed[some].nonzero()[0]):
                trips = self._trips(np.arange(self._walkers.count)[some][routed], x[routed], y[routed])
                points = np.array([self._routes.next_point(terrain, n, *trip) for n, trip in trips.items()])
                to_x[routed], to_y[routed] = points[:, 0] - x[routed], points[:, 1] - y[routed]
                room[routed] = np.minimum(room[routed], unit(to_x[routed], to_y[routed])[2])
        return *unit(to_x * has_goal, to_y * has_goal)[:2], room

    def bends(self, some: Indices, x: Floats, y: Floats, way_x: Floats, way_y: Floats) -> Floats:
        """Return how sharply the fields at some places lead to the right of some ways, from -1 to 1."""
        bends = np.zeros(len(some))
        if (terrain := self._terrain) is not None:
            at = 4 * terrain.cells_at(x, y) + 2 * self._flees.take(some)
            for field, followers in self._fields:
                across = way_x * field.directions.take(at + 1) - way_y * field.directions.take(at)
                bends += across * followers.take(some) / 127
        return bends

    def goal_marks(self) -> Floats:
        """Return a number for each agent that is the same for those with the same goal, and NaN for none."""
        return np.where(self._has_goal, self._goal_x + self._goal_y * np.pi, np.nan)

    def _free_goals(self, terrain: Terrain) -> Indices:
        """Move the goals that are in walls to the nearest open place, and return the cell of each goal."""
        cells = terrain.cells_at(self._goal_x, self._goal_y)
        if len(walled := (terrain.walls.take(cells) & self._has_goal).nonzero()[0]):
            points = self._goal_x[walled] + 1j * self._goal_y[walled]  # portable: only pairs them
            is_new = np.append(True, points[1:] != points[:-1])  # most have the goal of the one before
            points, which = points[is_new], is_new.cumsum() - 1
            x, y = nearest_open(terrain, points.real, points.imag, np.zeros(len(points)))
            self._goal_x[walled], self._goal_y[walled] = x[which], y[which]
            cells[walled] = terrain.cells_at(x, y)[which]
        return cells

    def _look(self, terrain: Terrain, step: int) -> Flags:
        """Bring `sight` up to date for those whose turn it is, and return which those are."""
        walkers = self._walkers
        sight = walkers.read("sight") * self._has_goal
        is_looking = (
            (walkers.ids & _LOOK_EVERY - 1 == step % _LOOK_EVERY) | (sight == UNKNOWN)
        ) & self._has_goal
        which = is_looking.nonzero()[0]
        sight[which] = HIDDEN
        x, y, goal_x, goal_y = (v.take(which) for v in (walkers.x, walkers.y, self._goal_x, self._goal_y))
        reach = self._stop.take(which) + _SIGHT * min(terrain.cell_size)
        if len(near := (unit(goal_x - x, goal_y - y)[2] <= reach).nonzero()[0]):
            starts, ends = np.column_stack((x[near], y[near])), np.column_stack((goal_x[near], goal_y[near]))
            sight[which[near][cast(terrain, starts, ends) == np.inf]] = SEEN
        walkers.write("sight", sight)
        self._sees = sight == SEEN
        return is_looking  # type: ignore[no-any-return]

    def _groups(self, goals: Indices) -> list[tuple[int, Flags]]:
        """Return the key and the members of each group that gets a field, which fleeing needs."""
        if not len(self._own):
            return [(CROWDS_TARGET, self._has_goal)] if self._has_goal.any() else []
        keys = np.full(self._walkers.count, CROWDS_TARGET, np.int64)
        keys[self._own] = np.where(self._own_ids == A_POINT, -goals[self._own], self._own_ids)
        distinct, which = np.unique(keys[self._has_goal], return_inverse=True)
        weights = np.bincount(which, np.where(self._flees[self._has_goal], FEWEST_FOR_A_FIELD, 1))
        weights[distinct == CROWDS_TARGET] = np.inf
        largest = np.argsort(-weights, kind="stable")[:MOST_FIELDS]
        chosen = distinct[largest[weights[largest] >= FEWEST_FOR_A_FIELD]]
        return [(key, (keys == key) & self._has_goal) for key in chosen.tolist()]

    def _trips(self, which: Any, x: Floats, y: Floats) -> dict[int, tuple[Vec2, Vec2]]:
        places = map(Vec2, x.tolist(), y.tolist())
        goals = map(Vec2, self._goal_x[which].tolist(), self._goal_y[which].tolist())
        return dict(zip(self._walkers.ids[which].tolist(), zip(places, goals, strict=True), strict=True))
