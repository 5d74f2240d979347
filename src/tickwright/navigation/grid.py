"""A grid of open and blocked cells, as a game sees it."""

from __future__ import annotations

import operator
import sys
from collections.abc import Coroutine
from numbers import Real
from typing import Any, ClassVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_flag, to_length, to_number, to_vector, to_whole
from tickwright.navigation.flow_field import FieldSearch, FlowField
from tickwright.navigation.paths import PathSearch
from tickwright.navigation.points import Place, Places, to_point, to_points
from tickwright.navigation.rays import cast
from tickwright.navigation.search import CELLS_PER_STEP, gradually
from tickwright.navigation.terrain import Flags, Floats, Terrain
from tickwright.state.declaration import DeclaredState, State
from tickwright.state.kept import kept_as

MAX_CELLS = 1 << 20
MIN_COST, MAX_COST = 0.01, 1e6
MIN_CELL_SIZE = 0.01
_PATHS_SHOWN = 8


@kept_as("NavGrid")
class NavGrid(Sealed):
    """Open and blocked cells, from a (rows, columns) array of booleans. All that is outside it is blocked.

    `cell_size` is a number or (width, height), and `position` is its top left corner in the world.
    Wherever a method takes a point, it takes an entity too.
    """

    declared_state: ClassVar[DeclaredState] = (State("terrain", "_terrain"),)

    _shown_paths: tuple[list[Vec2], ...] = ()

    def __init__(
        self,
        blocked: ArrayLike,
        cell_size: float | VecLike = 16,
        *,
        position: VecLike = (0, 0),
        costs: ArrayLike | None = None,
    ) -> None:
        cells = _to_cells(blocked, "blocked").astype(bool, order="C")
        sides = to_vector((cell_size,) * 2 if isinstance(cell_size, Real) else cell_size, "cell_size")
        size = Vec2(*(to_number(side, "cell_size", MIN_CELL_SIZE) for side in sides))
        self._terrain = Terrain(cells, _to_costs(costs, cells.shape), to_vector(position, "position"), size)

    def __repr__(self) -> str:
        rows, columns = self._current().blocked.shape
        return f"<NavGrid of {columns}x{rows} cells>"

    @property
    def cell_size(self) -> Vec2:
        """The width and the height of a cell."""
        return self._current().cell_size

    @property
    def bounds(self) -> Rect:
        """The box around its cells, in the world."""
        terrain = self._current()
        return Rect(*terrain.position, *(terrain.cell_size * terrain.blocked.shape[::-1]))

    @property
    def blocked(self) -> Flags:
        """A read-only (rows, columns) array. Assign another of the same shape, or call `fill`."""
        return _read_only(self._current().blocked)

    @blocked.setter
    def blocked(self, blocked: ArrayLike) -> None:
        now = self._current()
        self._change(_to_cells(blocked, "blocked", now.blocked.shape).astype(bool, order="C"), now.costs)

    @property
    def costs(self) -> Floats:
        """What a pixel of the way through each cell counts as: a read-only array, like `blocked`."""
        now = self._current()
        return _read_only(np.ones(now.blocked.shape) if now.costs is None else now.costs)

    @costs.setter
    def costs(self, costs: ArrayLike | None) -> None:
        now = self._current()
        self._change(now.blocked, _to_costs(costs, now.blocked.shape))

    def fill(
        self, cells: tuple[int, int, int, int], *, blocked: bool | None = None, cost: float | None = None
    ) -> None:
        """Block or open a block of cells, (x, y, columns, rows), or give it a cost, or both."""
        now = self._current()
        try:
            x, y, columns, rows = map(operator.index, cells)
        except (TypeError, ValueError):
            raise TypeError(
                f"cells must be whole numbers (x, y, columns, rows), not {cells!r:.60}."
            ) from None
        if blocked is None and cost is None:
            raise TypeError("fill needs blocked=True, blocked=False or a cost.")
        if min(x, y, columns, rows) < 0 or y + rows > len(now.blocked) or x + columns > now.blocked.shape[1]:
            raise IndexError(f"the block {(x, y, columns, rows)} does not lie inside {self}.")
        walls, costs, block = now.blocked, now.costs, np.s_[y : y + rows, x : x + columns]
        if blocked is not None:
            walls = walls.copy()
            walls[block] = to_flag(blocked, "blocked")
        if cost is not None:
            costs = self.costs.copy()
            costs[block] = to_number(cost, "cost", MIN_COST, MAX_COST)
            costs = None if cost == 1 and (costs == 1).all() else costs
        self._change(walls, costs)

    def cell_at(self, point: Place) -> tuple[int, int]:
        """Return the (x, y) of the cell at a point, whether or not the grid reaches there."""
        now = self._current()
        x, y = np.floor((to_point(point, "point") - now.position) / now.cell_size)
        return int(x), int(y)

    def cell_center(self, cell: tuple[int, int]) -> Vec2:
        """Return the middle of the cell (x, y), in the world."""
        now = self._current()
        return now.position + (to_vector(cell, "cell") + (0.5, 0.5)) * now.cell_size

    def path(
        self, start: Place, goal: Place, *, smooth: bool = False, radius: float = 0
    ) -> list[Vec2] | None:
        """Return the cheapest way as points: `start`, the middle of each cell between, and `goal`.

        It is None if there is no way, and a start in a blocked cell raises `ValueError`. With `smooth`, it
        takes the shortcuts that cost no more and keep `radius` pixels from the walls.
        """
        search = self._path_search(start, goal, smooth, radius)
        search.advance(sys.maxsize)
        return self._shown(search.result)

    def path_gradually(
        self,
        start: Place,
        goal: Place,
        *,
        smooth: bool = False,
        radius: float = 0,
        cells_per_step: int = CELLS_PER_STEP,
    ) -> Coroutine[Any, Any, list[Vec2] | None]:
        """Like `path`, for a routine to await. It looks at so many cells in each fixed step."""
        search = self._path_search(start, goal, smooth, radius)
        cells = to_whole(cells_per_step, "cells_per_step", 1)

        async def find_path() -> list[Vec2] | None:
            return self._shown(await gradually(search, cells))

        return find_path()

    def flow_field(self, goal: Place) -> FlowField:
        """Return the way to a goal from every cell. A goal in a blocked cell raises `ValueError`."""
        search = FieldSearch(self._current(), self._open_point(goal, "goal"))
        search.advance(sys.maxsize)
        return search.result

    def flow_field_gradually(
        self, goal: Place, *, cells_per_step: int = CELLS_PER_STEP
    ) -> Coroutine[Any, Any, FlowField]:
        """Like `flow_field`, for a routine to await. It looks at so many cells in each fixed step."""
        search = FieldSearch(self._current(), self._open_point(goal, "goal"))
        return gradually(search, to_whole(cells_per_step, "cells_per_step", 1))

    @overload
    def is_blocked(self, points: Place) -> bool: ...
    @overload
    def is_blocked(self, points: Places) -> Flags: ...
    def is_blocked(self, points: Place | Places) -> Any:
        """Tell whether a point is in a blocked cell, or each of an (n, 2) array or of a batch."""
        (places, is_single), terrain = to_points(points, "is_blocked"), self._current()
        found = terrain.walls.take(terrain.cells_at(*places.T))
        return bool(found[0]) if is_single else found

    @overload
    def line_of_sight(self, starts: Place, ends: Place) -> bool: ...  # type: ignore[overload-overlap]
    @overload
    def line_of_sight(self, starts: Place | Places, ends: Place | Places) -> Flags: ...
    def line_of_sight(self, starts: Place | Places, ends: Place | Places) -> Any:
        """Tell whether a line touches no blocked cell. Either end may be an (n, 2) array or a batch."""
        first, last, is_single = _to_lines(starts, ends, "line_of_sight")
        found = cast(self._current(), first, last) == np.inf
        return bool(found[0]) if is_single else found

    @overload
    def raycast(self, starts: Place, ends: Place) -> Vec2: ...  # type: ignore[overload-overlap]
    @overload
    def raycast(self, starts: Place | Places, ends: Place | Places) -> Floats: ...
    def raycast(self, starts: Place | Places, ends: Place | Places) -> Any:
        """Return where a line stops: just before its first wall, or at its end. It takes arrays too."""
        first, last, is_single = _to_lines(starts, ends, "raycast")
        shares = cast(self._current(), first, last)[:, None]
        with np.errstate(all="ignore"):
            stops = np.select([shares == 0, shares == np.inf], [first, last], first + (last - first) * shares)
        return Vec2(*stops[0].tolist()) if is_single else stops

    def _current(self) -> Terrain:
        return self._terrain

    def _change(self, blocked: Flags, costs: Floats | None) -> None:
        self._terrain = Terrain(blocked, costs, self._terrain.position, self._terrain.cell_size)

    def _open_point(self, place: Place, name: str) -> Vec2:
        point, terrain = to_point(place, name), self._current()
        if terrain.walls[terrain.cell_at(*point)]:
            cell, (rows, columns) = self.cell_at(point), terrain.blocked.shape
            where = f"inside a wall: cell {cell} is blocked"
            if not (0 <= cell[0] < columns and 0 <= cell[1] < rows):
                where = f"outside the grid, which covers {self.bounds}"
            raise ValueError(f"the {name} ({point.x:g}, {point.y:g}) is {where}. Ask is_blocked first.")
        return point

    def _path_search(self, start: Place, goal: Place, smooth: bool, radius: float) -> PathSearch:
        radius = to_length(radius, "radius")
        if radius and not smooth:
            raise ValueError("radius is the room that shortcuts keep, so it needs smooth=True.")
        first, last = self._open_point(start, "start"), to_point(goal, "goal")
        return PathSearch(self._current(), first, last, radius if smooth else None)

    def _shown(self, path: list[Vec2] | None) -> list[Vec2] | None:
        if path is not None:
            self._shown_paths = (*self._shown_paths[1 - _PATHS_SHOWN :], path.copy())
        return path


def terrain_of(grid: NavGrid) -> Terrain:
    return grid._current()


def check_size(rows: int, columns: int, name: str) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(
            f"{name} has {columns:,}x{rows:,} cells, "
            f"and a NavGrid takes at most {MAX_CELLS:,}, as in 1,024x1,024."
        )


def _to_cells(values: Any, name: str, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    if isinstance(values, list | tuple) and values and isinstance(values[0], list | tuple | np.ndarray):
        check_size(len(values), np.size(values[0]), name)
    try:
        cells = np.asarray(values)
    except ValueError:
        raise ValueError(f"the rows of {name} must all be equally long.") from None
    if cells.dtype.kind not in "biuf":
        raise TypeError(f"{name} must be a (rows, columns) array of booleans or numbers, not {values!r:.60}.")
    if cells.ndim != 2 or not cells.size or shape not in (None, cells.shape):
        wanted = (
            f"the grid's shape, {shape}" if shape else "the shape (rows, columns), with at least one cell"
        )
        raise ValueError(f"{name} must have {wanted}, not {cells.shape}.")
    check_size(len(cells), cells.shape[1], name)
    return cells


def _to_costs(values: ArrayLike | None, shape: tuple[int, ...]) -> Floats | None:
    if values is None:
        return None
    costs = _to_cells(values, "costs", shape).astype(float, order="C")
    for y, x in np.argwhere(~((costs >= MIN_COST) & (costs <= MAX_COST)))[:1].tolist():
        to_number(costs.item(y, x), f"the cost of cell ({x}, {y})", MIN_COST, MAX_COST)
    return None if (costs == 1).all() else costs


def _to_lines(starts: Place | Places, ends: Place | Places, taker: str) -> tuple[Floats, Floats, bool]:
    (first, is_one_start), (last, is_one_end) = to_points(starts, taker), to_points(ends, taker)
    if len(first) != len(last) and not (is_one_start or is_one_end):
        raise ValueError(
            f"there are {len(first)} starts and {len(last)} ends; give as many, or a single point."
        )
    first, last = np.broadcast_arrays(first, last)
    return first, last, is_one_start and is_one_end


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view
