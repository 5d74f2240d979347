"""Large pictures that lie on one another, as the layers of a sky do. What they hide is not drawn."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QPainter, QRegion

from tickwright.renderers.cpu.copies import Floats, Stroke
from tickwright.renderers.quads import Clip

_SHARE = 8  # A backdrop has at least one in so many of the clip's pixels,
_SMALLEST = 20_000  # and at least this many.
_MOST = 24


class Backdrops:
    """Finds the backdrops among some quads. Go through `rows`, which is from front to back, with `add`."""

    def __init__(self, areas: Floats, clip: Clip) -> None:
        large = areas >= max(clip[2] * clip[3] // _SHARE, _SMALLEST)
        self.rows: list[int] = np.flatnonzero(large)[: -_MOST - 1 : -1].tolist()
        self.covered = QRegion()
        """The pixels through which nothing shows."""
        self._clip = QRect(*clip)
        self._shown: dict[int, QRect] = {}

    def add(self, row: int, box: Clip, opaque_rows: tuple[int, int]) -> None:
        """Note the pixels that a backdrop may touch, and which of its rows hide what is behind them."""
        (x, y, width, _), (first, stop) = box, opaque_rows
        self._shown[row] = (
            QRegion(self._clip.intersected(QRect(*box))).subtracted(self.covered).boundingRect()
        )
        if stop > first:
            self.covered = self.covered.united(
                self._clip.intersected(QRect(x, y + first, width, stop - first))
            )

    def trimmed(self, row: int, stroke: Stroke) -> Stroke:
        """Return the stroke of the run that begins with a row, kept to what shows if that is a backdrop."""
        if (shown := self._shown.get(row)) is None:
            return stroke
        clip = self._clip

        def draw(painter: QPainter) -> None:
            if not shown.isEmpty():
                painter.setClipRect(shown)
                stroke(painter)
                painter.setClipRect(clip)

        return draw
