"""Upright pictures at their own size, which are most of what a game draws, in as few calls as Qt allows."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import compress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPixmap
from shiboken6 import wrapInstance

from tickwright.renderers.cpu.images import Picture, picture_of
from tickwright.renderers.quads import Clip

Stroke: TypeAlias = Callable[[QPainter], None]
Ints: TypeAlias = NDArray[np.signedinteger]
Floats: TypeAlias = NDArray[np.float64]
_Corners: TypeAlias = Ints | tuple[Ints, Ints]

_CROWD = 200  # Fewer copies are not worth a sheet.
_PIXELS_A_CALL = 1000  # Moving this many onto a sheet takes about as long as a call from Python.
_TALLEST_SHEET = 32_000
_AT_ONCE = 512  # copies in one call, during which no other Python thread runs
_THRONG = 1000
_BAND_PIXELS = 100_000  # what stays in the processor's cache while a throng is drawn on it


def copies(pictures: list[Picture], numbers: Ints, corners: Ints, opacities: Floats, clip: Clip) -> Stroke:
    """Prepare to draw `pictures[number]` for each number, at top left corners that are (2, n)."""
    if len(numbers) < _CROWD:
        return partial(_one_by_one, *_listed(pictures, numbers, corners, opacities))
    if len(pictures) > 1:
        used = np.bincount(numbers, minlength=len(pictures)) > 0
        pictures = list(compress(pictures, used.tolist()))
        numbers = (used.cumsum() - 1)[numbers]
    heights, widths = np.array([picture.pixels.shape[:2] for picture in pictures], np.int32).T
    sheet = _sheet(pictures, int(widths.max()), int(heights.sum()), len(numbers))
    if sheet is not None:
        # The fields of a QPainter.PixmapFragment: its middle, its texels, two scales, an angle, the opacity.
        kinds = np.zeros((len(pictures), 10))
        kinds[:, 0], kinds[:, 1], kinds[:, 3] = widths / 2, heights / 2, heights.cumsum() - heights
        kinds[:, 4], kinds[:, 5], kinds[:, 6:8] = widths, heights, 1

    def stroke_of(which: Ints | slice) -> Stroke:
        some = numbers[which], (corners[0][which], corners[1][which]), opacities[which]
        if sheet is None:
            return partial(_one_by_one, *_listed(pictures, *some))
        return partial(_from_sheet, sheet, kinds, *some)

    bands = _bands(corners[1], int(heights.max()), clip)
    if not bands:
        return stroke_of(slice(None))
    strokes = [(band, stroke_of(which)) for band, which in bands]

    def draw(painter: QPainter) -> None:
        for band, stroke in strokes:
            painter.setClipRect(*band)
            stroke(painter)
        painter.setClipRect(*clip)

    return draw


def exhaust(calls: Iterable[object]) -> None:
    """Run through a `map` without a step of the interpreter for each call."""
    deque(calls, maxlen=0)


def _bands(tops: Ints, tallest: int, clip: Clip) -> list[tuple[Clip, Ints]]:
    """Cut the clip into bands, each with the copies that may touch it, if they are many and scattered.

    Small pictures that land all over a large one wait for memory more than they compute.
    """
    left, top, width, height = clip
    rows = max(_BAND_PIXELS // width, 4 * tallest)
    if len(tops) <= _THRONG or np.abs(tops[1:] - tops[:-1]).mean() < rows / 2:
        return []
    return [
        (
            (left, y, width, min(rows, top + height - y)),
            np.flatnonzero((tops < y + rows) & (tops > y - tallest)),
        )
        for y in range(top, top + height, rows)
    ]


def _sheet(pictures: list[Picture], width: int, height: int, count: int) -> QPixmap | None:
    """Stack pictures on one pixmap, if that pays. Qt has pixmaps only in a program that can open windows."""
    pays = width * height // _PIXELS_A_CALL + 3 * len(pictures) < count and height <= _TALLEST_SHEET
    if not (pays and isinstance(QCoreApplication.instance(), QGuiApplication)):
        return None
    pixels, top = np.zeros((height, width, 4), np.uint8), 0
    for _, own, _ in pictures:
        pixels[top : (top := top + len(own)), : own.shape[1]] = own
    sheet = QPixmap.fromImage(picture_of(pixels).image.copy(), Qt.ImageConversionFlag.NoOpaqueDetection)
    return None if sheet.isNull() else sheet


def _from_sheet(
    sheet: QPixmap, kinds: Floats, numbers: Ints, corners: _Corners, opacities: Floats, painter: QPainter
) -> None:
    fragments = kinds.take(numbers, axis=0)
    fragments[:, 0] += corners[0]
    fragments[:, 1] += corners[1]
    fragments[:, 9] = opacities
    address, step = fragments.ctypes.data, fragments.strides[0]
    for first in range(0, len(fragments), _AT_ONCE):
        # PySide takes one fragment where Qt takes an array, so it is given the first of ours.
        array = wrapInstance(address + first * step, QPainter.PixmapFragment)
        assert isinstance(array, QPainter.PixmapFragment)
        painter.drawPixmapFragments(array, min(_AT_ONCE, len(fragments) - first), sheet)


def _listed(
    pictures: list[Picture], numbers: Ints, corners: _Corners, opacities: Floats
) -> tuple[list[int], list[int], list[QImage], list[float]]:
    images = [pictures[number].image for number in numbers.tolist()]
    return corners[0].tolist(), corners[1].tolist(), images, opacities.tolist()


def _one_by_one(
    xs: list[int], ys: list[int], images: list[QImage], opacities: list[float], painter: QPainter
) -> None:
    if opacities.count(1) == len(opacities):
        exhaust(map(painter.drawImage, xs, ys, images))
        return
    for x, y, image, opacity in zip(xs, ys, images, opacities, strict=True):
        painter.setOpacity(opacity)
        painter.drawImage(x, y, image)
    painter.setOpacity(1)
