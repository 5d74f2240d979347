"""A spare picture, for what must be reworked between its drawing and its place in the real one."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

import numpy as np
from PySide6.QtGui import QPainter

from tickwright.renderers.cpu.images import Picture, picture_of
from tickwright.renderers.cpu.lights import multiply
from tickwright.renderers.cpu.painting import BLENDS, MODES, Painting, Run, painter_on
from tickwright.renderers.quads import Clip
from tickwright.renderers.renderer import Pixels

# Work goes piece by piece, so that each stays in the processor's cache and empty ones are passed over.
_ROWS, _COLUMNS, _WIDEST = 48, 32, 1024


class Layer:
    """It is clear between calls, unless one has raised."""

    def __init__(self, width: int, height: int) -> None:
        self._picture = picture_of(np.zeros((height, width, 4), np.uint8))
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
        image, pixels = self._picture
        for x, y, width, height in self._pieces(*_corners(painting, runs)):
            piece = slice(y, y + height), slice(x, x + width)
            rework(pixels[piece], x, y)
            painter.drawImage(x, y, image, x, y, width, height)
            self._words[piece] = 0

    def multiply(self, painting: Painting, runs: list[Run], target: Picture) -> None:
        """Multiply a picture by some runs and keep its alpha, which Qt does only for an opaque one."""
        left, top, right, bottom = _corners(painting, runs)
        self._words[top:bottom, left:right] = 0xFFFFFFFF
        with painter_on(self._picture, painting.clip) as apart:
            painting.draw(apart, runs)
        for y in range(top, bottom, _ROWS):
            piece = slice(y, min(y + _ROWS, bottom)), slice(left, right)
            multiply(target.pixels[piece], self._picture.pixels[piece])
            self._words[piece] = 0

    def _pieces(self, left: int, top: int, right: int, bottom: int) -> Iterator[Clip]:
        """Yield rectangles that hold all that has been drawn between two corners."""
        if (right - left) * (bottom - top) <= 8 * _ROWS * _COLUMNS:
            yield left, top, right - left, bottom - top
            return
        starts = np.arange(0, right - left, _COLUMNS)
        for y in range(top, bottom, _ROWS):
            band = self._words[y : min(y + _ROWS, bottom), left:right]
            used = np.bitwise_or.reduceat(np.bitwise_or.reduce(band), starts).tolist()
            first = None
            for x, is_used in zip(range(left, right + _COLUMNS, _COLUMNS), [*used, 0], strict=True):
                if first is not None and (not is_used or x - first >= _WIDEST):
                    yield first, y, min(x, right) - first, len(band)
                    first = None
                if is_used and first is None:
                    first = x


def _corners(painting: Painting, runs: list[Run]) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of all that some neighbouring runs can touch."""
    low, high = painting.quads[runs[0].first : runs[-1].stop].bounds()
    left, top, width, height = painting.clip
    x1, y1 = (math.floor(side) - 2 for side in low.min(axis=1).tolist())
    x2, y2 = (math.ceil(side) + 2 for side in high.max(axis=1).tolist())
    return max(x1, left), max(y1, top), min(x2, left + width), min(y2, top + height)
