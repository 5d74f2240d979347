"""Where the cells of a map lie, in each of its orientations."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.maps.tiled.model import CellRect, ChunkKey, MapData

Numbers: TypeAlias = Any  # a number, or a NumPy array of them


class Grid:
    """Rectangular cells, and the base of the other layouts. Pixels count from the map's top left."""

    is_rectangular = True
    is_staggered = False

    def __init__(self, data: MapData) -> None:
        self.width, self.height = data.tile_size
        self._rightward = data.render_order.startswith("right")
        self._downward = data.render_order.endswith("down")

    @property
    def lattice(self) -> tuple[float, float]:
        """The least step between the corners of cells on each axis, in the direction of drawing."""
        return self.width if self._rightward else -self.width, self.height if self._downward else -self.height

    def corner(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Return the top left of the box around a cell, or around each of many."""
        return x * self.width, y * self.height

    def center(self, x: int, y: int) -> Vec2:
        """Return the middle of a cell."""
        left, top = self.corner(x, y)
        return Vec2(left + self.width / 2, top + self.height / 2)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Return the cell that a point lies in."""
        return math.floor(x / self.width), math.floor(y / self.height)

    def outline(self) -> list[Vec2]:
        """Return the corners of a cell, clockwise, from the top left of its box."""
        return [Vec2(0, 0), Vec2(self.width, 0), Vec2(self.width, self.height), Vec2(0, self.height)]

    def bounds(self, cells: CellRect) -> Rect:
        """Return the box around a block of cells."""
        x, y, columns, rows = cells
        return Rect(*self.corner(x, y), columns * self.width, rows * self.height)

    def span(self, left: float, top: float, right: float, bottom: float) -> CellRect:
        """Return the first and last column and row (x0, y0, x1, y1) whose boxes may touch an area."""
        width, height = self.width, self.height
        return int(left // width), int(top // height), int(right // width), int(bottom // height)

    def draw_order(self, x: NDArray[np.int64], y: NDArray[np.int64]) -> NDArray[np.intp]:
        """Return the indices that put cells in the order in which they are drawn."""
        return np.lexsort((x if self._rightward else -x, y if self._downward else -y))

    def chunk_order(self, keys: list[ChunkKey]) -> list[ChunkKey]:
        """Put chunks that come row by row in the order in which they are drawn."""
        return keys if self._downward or not self.is_rectangular else keys[::-1]

    def project(self, point: VecLike) -> Vec2:
        """Turn the coordinates in which objects are saved into pixels."""
        return Vec2(point[0], point[1])


class _SlantedGrid(Grid):
    is_rectangular = False

    def draw_order(self, x: NDArray[np.int64], y: NDArray[np.int64]) -> NDArray[np.intp]:
        return np.lexsort(self.corner(x, y))


class IsometricGrid(_SlantedGrid):
    """Diamonds, with columns running down to the right and rows down to the left."""

    def __init__(self, data: MapData) -> None:
        super().__init__(data)
        self._origin = data.size[1] * self.width // 2

    @property
    def lattice(self) -> tuple[float, float]:
        return self.width / 2, self.height / 2

    def corner(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        return (x - y - 1) * (self.width / 2) + self._origin, (x + y) * (self.height / 2)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        across, down = (x - self._origin) / self.width, y / self.height
        return math.floor(down + across), math.floor(down - across)

    def outline(self) -> list[Vec2]:
        width, height = self.width, self.height
        return [Vec2(width / 2, 0), Vec2(width, height / 2), Vec2(width / 2, height), Vec2(0, height / 2)]

    def bounds(self, cells: CellRect) -> Rect:
        x, y, columns, rows = cells
        left, top = self.corner(x, y + rows - 1)[0], self.corner(x, y)[1]
        return Rect(left, top, (columns + rows) * self.width / 2, (columns + rows) * self.height / 2)

    def span(self, left: float, top: float, right: float, bottom: float) -> CellRect:
        return (
            self.cell_at(left, top)[0] - 1,
            self.cell_at(right, top)[1] - 1,
            self.cell_at(right, bottom)[0] + 1,
            self.cell_at(left, bottom)[1] + 1,
        )

    def project(self, point: VecLike) -> Vec2:
        x, y = point[0] / self.height, point[1] / self.height
        return Vec2((x - y) * self.width / 2 + self._origin, (x + y) * self.height / 2)


class StaggeredGrid(_SlantedGrid):
    """Hexagons with every second row or column shifted. With sides of length 0 they are diamonds."""

    is_staggered = True

    def __init__(self, data: MapData) -> None:
        super().__init__(data)
        self._columns_shift = data.stagger_x
        self._parity = int(data.stagger_even)
        self._side = data.hex_side
        along, across = self._swap(self.width, self.height)
        # As in Tiled from 1.10.1, a cell loses a pixel where its two halves could not be equal.
        self._pitch = across - across % 2
        self._tip = int((along - self._side) / 2)
        self._stride = self._tip + self._side
        self.width, self.height = self._swap(self._stride + self._tip, self._pitch)

    @property
    def lattice(self) -> tuple[float, float]:
        return self._swap(self._stride, self._pitch // 2)

    def corner(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        line, place = self._swap(x, y)
        shift = ((line + self._parity) & 1) * (self._pitch // 2)
        return self._swap(line * self._stride, place * self._pitch + shift)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        along, across = self._swap(x, y)
        line, depth = divmod(along, self._stride)
        half = self._pitch // 2
        place, aside = divmod(across - (int(line) + self._parity) % 2 * half, self._pitch)
        if depth < self._tip * abs(aside - half) / half:  # beside this cell's tip, so in the line before
            line -= 1
            place = (across - (int(line) + self._parity) % 2 * half) // self._pitch
        return self._swap(int(line), int(place))

    def outline(self) -> list[Vec2]:
        tip, stride, pitch = self._tip, self._stride, self._pitch
        corners = [
            (0, pitch / 2),
            (tip, 0),
            (stride, 0),
            (stride + tip, pitch / 2),
            (stride, pitch),
            (tip, pitch),
        ]
        points = [Vec2(*self._swap(*corner)) for corner in dict.fromkeys(corners)]
        return points if self._columns_shift else points[::-1]

    def bounds(self, cells: CellRect) -> Rect:
        line, place = self._swap(cells[0], cells[1])
        lines, places = self._swap(cells[2], cells[3])
        half = self._pitch // 2
        start = place * self._pitch + (half if lines == 1 and (line + self._parity) % 2 else 0)
        length = places * self._pitch + (half if lines > 1 else 0)
        return Rect(
            *self._swap(line * self._stride, start), *self._swap(lines * self._stride + self._tip, length)
        )

    def span(self, left: float, top: float, right: float, bottom: float) -> CellRect:
        width, height = self._swap(self._stride, self._pitch)
        return int(left // width) - 2, int(top // height) - 2, int(right // width), int(bottom // height)

    def _swap(self, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
        """Go from (x, y) to (which shifted line, where in it), or back."""
        return (x, y) if self._columns_shift else (y, x)


def make_grid(data: MapData) -> Grid:
    """Return the grid of a map's orientation."""
    if data.orientation == "orthogonal":
        return Grid(data)
    return IsometricGrid(data) if data.orientation == "isometric" else StaggeredGrid(data)
