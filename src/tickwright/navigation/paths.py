"""The cheapest way between two points, by A*, and its smoothing."""

from __future__ import annotations

import math
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise

from tickwright.core.vec2 import Vec2
from tickwright.core.work import Work
from tickwright.navigation.rays import is_clear
from tickwright.navigation.search import UNIT, Search
from tickwright.navigation.terrain import MOVES, Terrain, step_length
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as


@cache
def _onward_moves(mask: int) -> list[int]:
    """For each move out of a cell that allows `mask`, return the next moves that are no detour from it."""
    direct = {(0, 0), *(move for bit, move in enumerate(MOVES) if mask >> bit & 1)}
    return [
        sum(1 << bit for bit, (x, y) in enumerate(MOVES) if (dx + x, dy + y) not in direct)
        for dx, dy in MOVES
    ]


_ALL_ONWARD = [255] * len(MOVES)
"""With costs, a detour may be cheaper."""


@kept_as("path search")
class PathSearch(Search[list[Vec2] | None]):
    """Finds a path from a point in an open cell. With a radius, which may be 0, it is smoothed."""

    declared_state = (State("terrain"), State("start"), State("goal"), State("radius"))

    def __init__(self, terrain: Terrain, start: Vec2, goal: Vec2, radius: float | None) -> None:
        self.terrain, self.start, self.goal, self.radius = terrain, start, goal, radius

    def _begin(self) -> Work[list[Vec2] | None]:
        terrain = self.terrain
        cells = yield from _cheapest_cells(terrain, terrain.cell_at(*self.start), terrain.cell_at(*self.goal))
        if cells is None:
            return None
        if self.radius is None:
            return [self.start, *terrain.centers(cells[1:-1]), self.goal]
        turns = [b for a, b, c in zip(cells, cells[1:], cells[2:], strict=False) if b - a != c - b]
        centers = terrain.centers([cells[0], *turns, cells[-1]])
        return (yield from _smoothed(terrain, [self.start, *centers, self.goal], self.radius))


def _cheapest_cells(terrain: Terrain, start: int, goal: int) -> Work[list[int] | None]:
    """A move costs its length times the mean cost of its two cells."""
    if terrain.walls[goal]:
        return None
    stride, steps, moves = terrain.stride, terrain.steps, terrain.moves.data
    costs = None if terrain.cell_costs is None else terrain.cell_costs.data
    (width, height), least = terrain.cell_size, terrain.least_cost
    across, down = step_length(width, 0) * least, step_length(0, height) * least
    diagonal = step_length(width, height) * least
    slant_across, slant_down = diagonal - down, diagonal - across
    goal_row, goal_column = divmod(goal, stride)
    best, heap, left = {start: 0.0}, [(0.0, -0.0, start, start, 255)], UNIT
    came_from: dict[int, int] = {}
    while heap:
        if not (left := left - 1):
            yield (left := UNIT)
        _, behind, cell, last, useful = heappop(heap)  # of equal estimates, the one that has come farthest
        if cell in came_from:
            continue
        came_from[cell] = last
        if cell == goal:
            cells = [goal]
            while cell != start:
                cells.append(cell := came_from[cell])
            return cells[::-1]
        rows_off, columns_off, mask = cell // stride - goal_row, cell % stride - goal_column, moves[cell]
        onward = _onward_moves(mask) if costs is None else _ALL_ONWARD
        for offset, length, x, y, bit in steps[mask & useful]:
            near = cell + offset
            total = (length if costs is None else length * (costs[cell] + costs[near]) * 0.5) - behind
            if near not in best or total < best[near]:
                best[near] = total
                x, y = abs(x + columns_off), abs(y + rows_off)
                rest = y * down + x * slant_across if x < y else x * across + y * slant_down
                heappush(heap, (total + rest, -total, near, cell, onward[bit]))
    return None


def _smoothed(terrain: Terrain, points: list[Vec2], radius: float) -> Work[list[Vec2]]:
    """Leave out each point whose neighbours are joined by a clear line that costs no more."""
    kept = points[:1]
    for point, following in pairwise(points[1:]):
        last = kept[-1]
        for _ in range(1 + int(last.distance_to(following) / min(terrain.cell_size)) // UNIT):
            yield UNIT
        if point in (last, following):
            continue
        if not is_clear(terrain, last, following, radius) or (
            terrain.costs is not None
            and _cost(terrain, last, following)
            > _cost(terrain, last, point) + _cost(terrain, point, following) + 1e-9
        ):
            kept.append(point)
    return [*kept, points[-1]]


def _cost(terrain: Terrain, start: Vec2, end: Vec2) -> float:
    """Return the sum, over the cells that a line crosses, of their cost times its length in them."""
    assert terrain.cell_costs is not None
    cuts = [0.0, 1.0]
    for a, b, origin, size in zip(start, end, terrain.position, terrain.cell_size, strict=True):
        a, b = (a - origin) / size, (b - origin) / size
        cuts += [(line - a) / (b - a) for line in range(math.floor(min(a, b)) + 1, math.ceil(max(a, b)))]
    total, costs = 0.0, terrain.cell_costs.data
    for a, b in pairwise(sorted(cuts)):
        total += (b - a) * costs[terrain.cell_at(*start.lerp(end, (a + b) / 2))]
    return total * start.distance_to(end)
