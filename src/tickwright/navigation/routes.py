"""Paths for the agents whose target is shared by too few to be worth a field."""

from __future__ import annotations

from collections.abc import Iterable

from tickwright.core.vec2 import Vec2
from tickwright.navigation.paths import PathSearch
from tickwright.navigation.rays import is_clear
from tickwright.navigation.terrain import Terrain
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as

_ROOM = 0.4
"""In cells: how far shortcuts keep from walls."""
_REACHED = 0.25
"""In cells: how near to a point counts as at it."""


@kept_as("routes")
class Routes:
    """One search runs at a time, and agents get theirs in the order in which they asked."""

    declared_state = (
        State("points", default={}),
        State("aims", default={}),
        State("waiting", default=()),
        State("search", default=None),
    )

    def __init__(self) -> None:
        self.points: dict[int, list[Vec2] | None] = {}
        """By entity id, the points still to visit, the next one last. It is None where there is no way."""
        self.aims: dict[int, tuple[int, int]] = {}
        """The goal's cell and the terrain's digest with which each agent's last search began."""
        self.waiting: list[int] = []
        """The search is that of the first."""
        self.search: PathSearch | None = None

    def update(
        self, terrain: Terrain, trips: dict[int, tuple[Vec2, Vec2]], looking: Iterable[int], units: int
    ) -> None:
        """`trips` has the place and the goal of each agent that needs a route. Some are `looking` ahead."""
        for number in [number for number in self.aims if number not in trips]:
            self.points.pop(number, None)
            del self.aims[number]
        if self.waiting and self.waiting[0] not in trips:
            self.search = None
        waiting = dict.fromkeys(number for number in self.waiting if number in trips)
        for number in looking:
            (place, goal), points = trips[number], self.points.get(number)
            if points and not is_clear(terrain, place, points[-1], 0):
                del self.points[number]
            if number not in self.points or self.aims[number] != (terrain.cell_at(*goal), terrain.digest):
                waiting[number] = None
        waiting.update((number, None) for number in trips if number not in self.points)
        self.waiting = list(waiting)
        while self.waiting and units > 0:
            units -= self._search(terrain, *trips[self.waiting[0]], units)

    def next_point(self, terrain: Terrain, number: int, place: Vec2, goal: Vec2) -> Vec2:
        """Return what an agent should head for. That is its own place while it waits for a route."""
        if number not in self.points:
            return place
        points, side = self.points[number], min(terrain.cell_size)
        while points and (distance := place.distance_to(points[-1])) < side:
            if distance > side * _REACHED and not (
                len(points) > 1 and is_clear(terrain, place, points[-2], 0)
            ):
                break
            points.pop()
        return points[-1] if points else goal

    def _search(self, terrain: Terrain, place: Vec2, goal: Vec2, units: int) -> int:
        """Work on the first agent's search, and return how many units that took."""
        number = self.waiting[0]
        if self.search is None:
            self.search = PathSearch(terrain, place, goal, _ROOM * min(terrain.cell_size))
            self.aims[number] = terrain.cell_at(*goal), terrain.digest
        search, before = self.search, self.search.spent
        if search.advance(units):
            points = self.points[number] = search.result and search.result[:0:-1]
            while points and len(points) > 1 and place != search.start:  # it has walked on meanwhile
                if not is_clear(terrain, place, points[-2], 0) or terrain.costs is not None:
                    break
                points.pop()
            self.search = None
            del self.waiting[0]
        return search.spent - before
