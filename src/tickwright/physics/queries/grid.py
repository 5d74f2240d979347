"""A spatial hash for boxes of any size."""

import itertools
import math
from typing import Generic, TypeVar

from tickwright.physics.convex import Bounds

_T = TypeVar("_T")
_Cell = tuple[int, int]


class Grid(Generic[_T]):
    """Finds the items whose boxes meet a box. No operation slows down as items are added elsewhere.

    There is a level of square cells for each power of two. An item is kept in the first level whose cells
    are larger than it is, in the cell that holds its top left corner.
    """

    def __init__(self) -> None:
        self._levels: dict[float, dict[_Cell, dict[_T, Bounds]]] = {}
        self._homes: dict[_T, dict[_T, Bounds]] = {}

    def __len__(self) -> int:
        return len(self._homes)

    def put(self, item: _T, bounds: Bounds) -> None:
        """Add an item, or move it."""
        self.discard(item)
        left, top, right, bottom = bounds
        size = math.ldexp(1.0, math.frexp(max(right - left, bottom - top))[1])
        home = self._levels.setdefault(size, {}).setdefault((int(left // size), int(top // size)), {})
        home[item], self._homes[item] = bounds, home

    def discard(self, item: _T) -> None:
        if item in self._homes:
            del self._homes.pop(item)[item]

    def clear(self) -> None:
        self._levels.clear()
        self._homes.clear()

    def meeting(self, bounds: Bounds) -> dict[_T, Bounds]:
        """Return the items that meet a box, with their own boxes, in no particular order."""
        left, top, right, bottom = bounds
        found = {}
        for size, cells in self._levels.items():
            if ((right - left) / size + 2) * ((bottom - top) / size + 2) < len(cells):
                columns = range(int(left // size) - 1, int(right // size) + 1)
                rows = range(int(top // size) - 1, int(bottom // size) + 1)
                homes = map(cells.get, itertools.product(columns, rows))
            else:
                homes = map(cells.get, cells)
            for home in filter(None, homes):
                for item, box in home.items():
                    if box[0] <= right and box[2] >= left and box[1] <= bottom and box[3] >= top:
                        found[item] = box
        return found
