"""The cells of a grid at one moment, in the forms that searches and agents read."""

from __future__ import annotations

import math
import zlib
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2, new_tuple
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Step: TypeAlias = tuple[int, float, int, int, int]
Pair: TypeAlias = tuple[Floats, Floats]
"""The x and the y of many vectors, which NumPy works on faster than on an (n, 2) array."""

MOVES = ((-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
"""The eight ways out of a cell, in the order of their bits in `Terrain.moves`."""
LEFT, RIGHT, UP, DOWN = 1, 2, 4, 8
_GRAIN = 1 << 24


@kept_as("grid cells")
class Terrain:
    """It never changes, so a search that takes many steps can keep the one that it began on.

    A cell is known by one number: its place in the flattened grid, which has a border of blocked cells.
    """

    declared_state = (State("blocked"), State("costs"), State("position"), State("cell_size"))

    def __init__(self, blocked: Flags, costs: Floats | None, position: Vec2, cell_size: Vec2) -> None:
        self.blocked, self.costs, self.position, self.cell_size = blocked, costs, position, cell_size

    @cached_property
    def stride(self) -> int:
        """What to add to a cell to get the one below it."""
        return int(self.blocked.shape[1]) + 2

    @cached_property
    def layout(self) -> tuple[float, ...]:
        """Terrains with the same layout give the same cell for each point."""
        return (*self.blocked.shape, *self.position, *self.cell_size)

    @cached_property
    def digest(self) -> int:
        """Tells terrains apart by what they hold, since a restored game has other objects."""
        digest = zlib.crc32(self.walls.data, zlib.crc32(np.array(self.layout, np.float64).data))
        return digest if self.cell_costs is None else zlib.crc32(self.cell_costs.data, digest)

    @cached_property
    def walls(self) -> Flags:
        """Whether each cell is blocked."""
        return _bordered(self.blocked, True)

    @cached_property
    def wall_bytes(self) -> bytes:
        return self.walls.tobytes()

    @cached_property
    def has_open_cells(self) -> bool:
        return not self.walls.all()

    @cached_property
    def cell_costs(self) -> Floats | None:
        return None if self.costs is None else _bordered(self.costs, 1.0)

    @cached_property
    def least_cost(self) -> float:
        return 1.0 if self.costs is None else float(self.costs.min())

    @cached_property
    def moves(self) -> NDArray[np.uint8]:
        """For each cell, a bit for each of `MOVES` that ends in an open cell and cuts no blocked corner."""
        stride, free = self.stride, (~self.walls).view(np.uint8)
        moves = np.zeros_like(free)
        first, last = stride + 1, len(free) - stride - 1

        def shifted(offset: int) -> NDArray[np.uint8]:
            return free[first + offset : last + offset]

        for bit, (dx, dy) in enumerate(MOVES):
            allowed = shifted(dx) & shifted(dy * stride) & shifted(dx + dy * stride)
            moves[first:last] |= allowed * np.uint8(1 << bit)
        return moves

    @property
    def steps(self) -> tuple[tuple[Step, ...], ...]:
        """For each value of `moves`, those moves as (offset, length, columns, rows, bit)."""
        return _steps(self.stride, self.cell_size)

    def cell_at(self, x: float, y: float) -> int:
        """Return the cell at a finite point, or one of the border if the point is outside."""
        (left, top), (width, height), (rows, columns) = self.position, self.cell_size, self.blocked.shape
        column, row = math.floor((x - left) / width), math.floor((y - top) / height)
        return (min(max(row, -1), rows) + 1) * self.stride + min(max(column, -1), columns) + 1

    def cells_at(self, x: Floats, y: Floats) -> Indices:
        """Do what `cell_at` does for arrays. NaN is outside."""
        rows, columns = self.blocked.shape
        column, row = (
            np.fmin(np.fmax(self.along(0, x), -1), columns),
            np.fmin(np.fmax(self.along(1, y), -1), rows),
        )
        return self.cells(column, row)

    def along(self, axis: int, coordinates: Floats) -> Floats:
        """Return the column (axis 0) or the row (axis 1) that each coordinate lies in."""
        return np.floor((coordinates - self.position[axis]) / self.cell_size[axis])

    def cells(self, columns: Floats, rows: Floats) -> Indices:
        return (rows * self.stride + columns + (self.stride + 1)).astype(np.intp)

    def center(self, cell: Any) -> tuple[Any, Any]:
        """Return the x and the y of the middle of a cell, or of each of an array."""
        row, column = divmod(cell, self.stride)
        (left, top), (width, height) = self.position, self.cell_size
        return left + (column - 0.5) * width, top + (row - 0.5) * height

    def centers(self, cells: list[int]) -> list[Vec2]:
        return [
            new_tuple(Vec2, point)
            for point in zip(*(v.tolist() for v in self.center(np.array(cells))), strict=True)
        ]


def step_length(width: float, height: float) -> float:
    """Return a length on a grain that makes sums exact, so that equally long ways tie."""
    return round(math.sqrt(width * width + height * height) * _GRAIN) / _GRAIN


@lru_cache(maxsize=16)
def _steps(stride: int, size: Vec2) -> tuple[tuple[Step, ...], ...]:
    steps = [
        (x + y * stride, step_length(x * size.x, y * size.y), x, y, bit) for bit, (x, y) in enumerate(MOVES)
    ]
    return tuple(tuple(step for bit, step in enumerate(steps) if mask >> bit & 1) for mask in range(256))


def _bordered(values: NDArray[Any], border: object) -> NDArray[Any]:
    whole = np.full((values.shape[0] + 2, values.shape[1] + 2), border, values.dtype)
    whole[1:-1, 1:-1] = values
    return whole.reshape(-1)
