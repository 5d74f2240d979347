"""The parts of an image that one click picks: cells of a grid, and islands of pixels."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRect, QSize


class Cells(NamedTuple):
    """A grid as `Image.grid` cuts it."""

    width: int = 1
    height: int = 1
    margin: int = 0
    spacing: int = 0

    def starts(self, axis: int, size: QSize) -> range:
        """Return where each column or row begins. An image that is too small for a whole cell has one."""
        side, room = (self.height, size.height()) if axis else (self.width, size.width())
        return range(self.margin, room - side + 1, side + self.spacing) or range(1)

    def at(self, point: QPointF, size: QSize) -> QRect:
        """Return the cell nearest to a point."""
        lines = (self.starts(axis, size) for axis in (0, 1))
        x, y = (
            each[max(bisect_right(each, along) - 1, 0)]
            for each, along in zip(lines, (point.x(), point.y()), strict=True)
        )
        return QRect(x, y, self.width, self.height) & QRect(0, 0, size.width(), size.height())


class Islands:
    """Groups of pixels that are not clear and touch, by a side or a corner. Each is found on demand."""

    def __init__(self, alpha: NDArray[np.uint8]) -> None:
        self._alpha = alpha
        self._rows: dict[int, tuple[list[int], list[int]]] = {}
        self._boxes: dict[tuple[int, int], QRect] = {}
        """By the row and the number of each run of pixels."""

    def at(self, x: int, y: int) -> QRect | None:
        """Return the rectangle around the island that a pixel is in."""
        height, width = self._alpha.shape
        if not (0 <= x < width and 0 <= y < height and self._alpha[y, x]):
            return None
        if (run := (y, bisect_right(self._runs(y)[0], x) - 1)) not in self._boxes:
            self._explore(run)
        return self._boxes[run]

    def _runs(self, y: int) -> tuple[list[int], list[int]]:
        """Return where the runs of a row start, and where they have ended."""
        if y not in self._rows:
            edges = np.flatnonzero(np.diff(self._alpha[y] > 0, prepend=False, append=False)).tolist()
            self._rows[y] = edges[::2], edges[1::2]
        return self._rows[y]

    def _explore(self, first: tuple[int, int]) -> None:
        box, waiting = QRect(), [first]
        left, top, right, bottom = self._alpha.shape[1], first[0], 0, first[0]
        self._boxes[first] = box
        while waiting:
            y, number = waiting.pop()
            start, end = (each[number] for each in self._runs(y))
            left, top, right, bottom = min(left, start), min(top, y), max(right, end), max(bottom, y)
            for row in (row for row in (y - 1, y + 1) if 0 <= row < len(self._alpha)):
                starts, ends = self._runs(row)
                for other in range(bisect_left(ends, start), bisect_right(starts, end)):
                    if (row, other) not in self._boxes:
                        self._boxes[row, other] = box
                        waiting.append((row, other))
        box.setRect(left, top, right - left, bottom - top + 1)
