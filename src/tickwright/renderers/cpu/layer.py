"""A spare picture, for what must be reworked between its drawing and its place in the real one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import compress

import numpy as np
from PySide6.QtGui import QPainter

from tickwright.renderers.cpu.images import Picture, blank
from tickwright.renderers.cpu.lights import multiply
from tickwright.renderers.cpu.painting import BLENDS, MODES, Painting, Run, painter_on
from tickwright.renderers.quads import Clip
from tickwright.renderers.renderer import Pixels

# Work goes piece by piece, so that each stays in the processor's cache and empty ones are passed over.
_ROWS, _COLUMNS, _WIDEST = 64, 32, 1280
_GAP = 160  # Fewer empty columns than this cost less than one piece more.


class Layer:
    """It is clear between calls, unless one has raised."""

    def __init__(self, width: int, height: int) -> None:
        self._picture = blank(width, height + -height % _ROWS)
        self._picture.pixels.fill(0)
        self._words = self._picture.pixels.view(np.uint32)[..., 0]

    def lay(
        self,
        painting: Painting,
        runs: list[Run],
        rework: Callable[[Pixels, int, int], None],
        painter: QPainter,
        blend: int,
    ) -> None:
        """Draw some runs apart, call `rework(pixels, x, y)` on each piece of them, and blend that in."""
        with painter_on(self._picture, painting.clip) as apart:
            painting.draw(apart, runs)
        painter.setCompositionMode(MODES[blend & BLENDS])
        image, pixels, _ = self._picture
        for x, y, width, height in self._pieces(*painting.corners(runs)):
            piece = slice(y, y + height), slice(x, x + width)
            rework(pixels[piece], x, y)
            painter.drawImage(x, y, image, x, y, width, height)
            self._words[piece] = 0

    def multiply(self, painting: Painting, runs: list[Run], target: Picture) -> None:
        """Multiply a picture by some runs and keep its alpha, which Qt does only for an opaque one."""
        left, top, right, bottom = painting.corners(runs)
        area = slice(top, bottom), slice(left, right)
        self._words[area] = 0xFFFFFFFF
        with painter_on(self._picture, painting.clip) as apart:
            painting.draw(apart, runs)
        multiply(target.pixels[area], self._picture.pixels[area])
        self._words[area] = 0

    def _pieces(self, left: int, top: int, right: int, bottom: int) -> Iterator[Clip]:
        """Yield rectangles that hold all that has been drawn between two corners."""
        if (right - left) * (bottom - top) <= _GAP * _ROWS:
            yield left, top, right - left, bottom - top
            return
        first_band, last_band = top // _ROWS, (bottom - 1) // _ROWS
        bands = self._words[first_band * _ROWS : (last_band + 1) * _ROWS, left:right]
        columns = np.bitwise_or.reduce(bands.reshape(-1, _ROWS, right - left), axis=1)
        blocks = np.bitwise_or.reduceat(columns, np.arange(0, right - left, _COLUMNS), axis=1)
        for band, used in enumerate(blocks.tolist(), first_band):
            y1, y2 = max(band * _ROWS, top), min((band + 1) * _ROWS, bottom)
            x1 = x2 = 0
            for x in compress(range(left, right, _COLUMNS), used):
                if x2 and (x - x2 >= _GAP or x - x1 >= _WIDEST):
                    yield x1, y1, x2 - x1, y2 - y1
                    x2 = 0
                x1, x2 = x1 if x2 else x, min(x + _COLUMNS, right)
            if x2:
                yield x1, y1, x2 - x1, y2 - y1
