"""Spare pictures, for what must be reworked between its drawing and its place in the real one."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage, QPainter

from tickwright.frame.looks import ADDITIVE
from tickwright.renderers.cpu.images import Picture, blank, picture_of
from tickwright.renderers.cpu.lights import LightMap, multiply
from tickwright.renderers.cpu.painting import MODES, Corners, Painting, Run, painter_on
from tickwright.renderers.quads import Clip

# Work goes piece by piece, so that each stays in the processor's cache and empty ones are passed over.
_ROWS, _COLUMNS, _WIDEST = 64, 32, 1280
_GAP = 160  # Fewer empty columns than this cost less than one piece more.
_SWAPPED = [2, 1, 0, 3]


class Layer:
    """It is clear between calls, unless one has raised."""

    def __init__(self, width: int, height: int) -> None:
        self._picture = blank(width, height + -height % _ROWS)
        self._picture.pixels.fill(0)
        self._words = self._picture.pixels.view(np.uint32)[..., 0]

    @cached_property
    def _sums(self) -> tuple[QImage, NDArray[np.float32]]:
        """A picture of floats, on which colours add up past white."""
        height, width = self._words.shape
        sums = np.zeros((height, width, 4), np.float32)
        form = QImage.Format.Format_RGBA32FPx4_Premultiplied
        return QImage(sums.data, width, height, sums.strides[0], form), sums

    def lay(self, painting: Painting, runs: list[Run], light: LightMap, painter: QPainter) -> None:
        """Draw some runs apart, light them, and lay them over a picture."""
        image, pixels, _ = self._picture
        with painter_on(image, painting.clip) as apart:
            painting.draw(apart, runs)
        painter.setCompositionMode(MODES[0])
        for x, y, width, height in _pieces(self._words, painting.corners(runs)):
            piece = slice(y, y + height), slice(x, x + width)
            multiply(pixels[piece], light.over(x, y, width, height))
            painter.drawImage(x, y, image, x, y, width, height)
            self._words[piece] = 0

    def add(self, painting: Painting, runs: list[Run], light: LightMap | None, painter: QPainter) -> None:
        """Draw some runs apart, light them, and add their colours to a picture, which keeps its alpha."""
        image, sums = self._sums
        with painter_on(image, painting.clip) as apart:
            painting.draw(apart, runs)
        painter.setCompositionMode(MODES[ADDITIVE])
        for x, y, width, height in _pieces(sums.view(np.uint32)[..., 3], painting.corners(runs)):
            piece = sums[y : y + height, x : x + width]
            # Qt has put red and blue in each other's places, as it takes our bytes for ARGB words.
            piece *= 255 if light is None else light.over(x, y, width, height).take(_SWAPPED, axis=-1)
            piece += 0.5
            pixels = np.minimum(piece, 255, out=piece).astype(np.uint8).take(_SWAPPED, axis=-1)
            pixels[..., 3] = 0
            painter.drawImage(x, y, picture_of(pixels).image)
            piece.fill(0)

    def multiply(self, painting: Painting, runs: list[Run], target: Picture) -> None:
        """Multiply a picture by some runs and keep its alpha, which Qt does only for an opaque one."""
        left, top, right, bottom = painting.corners(runs)
        area = slice(top, bottom), slice(left, right)
        self._words[area] = 0xFFFFFFFF
        with painter_on(self._picture.image, painting.clip) as apart:
            painting.draw(apart, runs)
        multiply(target.pixels[area], self._picture.pixels[area])
        self._words[area] = 0


def _pieces(words: NDArray[np.uint32], corners: Corners) -> Iterator[Clip]:
    """Yield rectangles that hold all the words between two corners that are not 0."""
    left, top, right, bottom = corners
    if (right - left) * (bottom - top) <= _GAP * _ROWS:
        yield left, top, right - left, bottom - top
        return
    first_band, last_band = top // _ROWS, (bottom - 1) // _ROWS
    bands = words[first_band * _ROWS : (last_band + 1) * _ROWS, left:right]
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
