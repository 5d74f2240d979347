"""A copy of some transforms, against which moves are found."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from tickwright.world.world import World


class Snapshot:
    """The transforms of a span of rows as they were last noted.

    It keeps views of the world's columns, so it is of use only until the world's `version` changes.
    """

    def __init__(self, world: World, span: slice) -> None:
        start, stop = span.start, span.stop
        self.start: int = start
        self._positions = world.positions.raw[16 * start : 16 * stop]
        self._rotations = world.rotations.raw[8 * start : 8 * stop]
        self._scales = world.scales.raw[16 * start : 16 * stop]
        # A bytearray compares as one block of memory, where a memoryview goes item by item.
        self._old_positions = bytearray(self._positions)
        self._old_rotations = bytearray(self._rotations)
        self._old_scales = bytearray(self._scales)
        self._points = np.frombuffer(self._positions, np.complex128)
        self._old_points = np.frombuffer(self._old_positions, np.complex128)
        self._old_numbers = memoryview(self._old_positions).cast("d")

    def is_current(self) -> bool:
        return bool(
            self._old_positions == self._positions
            and self._old_rotations == self._rotations
            and self._old_scales == self._scales
        )

    def moved(self, *, or_turned: bool) -> NDArray[np.intp] | None:
        """Return the rows that have moved, counted from `start`, or None if more than that has happened."""
        if self._old_scales != self._scales:
            return None
        differs: NDArray[np.bool_] = self._old_points != self._points
        if self._old_rotations != self._rotations:
            if not or_turned:
                return None
            differs |= np.frombuffer(self._old_rotations) != np.frombuffer(self._rotations)
        return differs.nonzero()[0]

    def note_all(self) -> None:
        self._old_positions[:] = self._positions
        self._old_rotations[:] = self._rotations
        self._old_scales[:] = self._scales

    def note_position(self, row: int, x: float, y: float) -> None:
        at = 2 * (row - self.start)
        self._old_numbers[at], self._old_numbers[at + 1] = x, y
