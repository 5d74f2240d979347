"""Upright pictures at their own size, which are most of what a game draws, in as few calls as Qt allows."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPixmap
from shiboken6 import wrapInstance

from tickwright.renderers.cpu.images import Picture, picture_of
from tickwright.renderers.quads import Clip

Stroke: TypeAlias = Callable[[QPainter], None]
Ints: TypeAlias = NDArray[np.int64]

_CROWD = 48  # Fewer copies are not worth a sheet.
_SHEET_PIXELS = 1000  # for each copy: moving this many onto a sheet takes about as long as one call saves
_TALLEST_SHEET = 32_000
_AT_ONCE = 512  # copies in one call, during which no other Python thread runs
_THRONG = 1000
_BAND_PIXELS = 100_000  # what stays in the processor's cache while a throng is drawn on it


def copies(
    pictures: list[Picture], numbers: Ints, corners: Ints, opacities: NDArray[np.float64], clip: Clip
) -> Stroke:
    """Prepare to draw `pictures[number]` for each number, at top left corners that are (2, n)."""
    if len(numbers) < _CROWD:
        return partial(_one_by_one, *_listed(pictures, numbers, corners, opacities))
    used = np.bincount(numbers, minlength=len(pictures)) > 0
    if not used.all():
        pictures = [pictures[number] for number in np.flatnonzero(used).tolist()]
        numbers = (used.cumsum() - 1)[numbers]
    heights, widths = np.array([picture.pixels.shape[:2] for picture in pictures]).T
    bands = _bands(corners[1], heights[numbers], clip)
    sheet = _sheet(pictures, int(widths.max()), int(heights.sum()), len(numbers))
    strokes: list[Stroke]
    if sheet is None:
        strokes = [
            partial(_one_by_one, *_listed(pictures, numbers[which], corners[:, which], opacities[which]))
            for _, which in bands
        ]
    else:
        # The fields of a QPainter.PixmapFragment: its middle, its texels, two scales, an angle, the opacity.
        kinds = np.zeros((len(pictures), 10))
        kinds[:, 0], kinds[:, 1], kinds[:, 3] = widths / 2, heights / 2, heights.cumsum() - heights
        kinds[:, 4], kinds[:, 5], kinds[:, 6:8] = widths, heights, 1
        fragments = kinds.take(numbers, axis=0)
        fragments[:, 0] += corners[0]
        fragments[:, 1] += corners[1]
        fragments[:, 9] = opacities
        strokes = [partial(_from_sheet, sheet, fragments, which) for _, which in bands]

    def draw(painter: QPainter) -> None:
        for (band, _), stroke in zip(bands, strokes, strict=True):
            painter.setClipRect(*band)
            stroke(painter)
        painter.setClipRect(*clip)

    return draw


def exhaust(calls: Iterable[object]) -> None:
    """Run through a `map` without a step of the interpreter for each call."""
    deque(calls, maxlen=0)


def _bands(tops: Ints, heights: Ints, clip: Clip) -> list[tuple[Clip, Ints]]:
    """Cut the clip into bands, each with the copies that touch it.

    Small pictures that land all over a large one wait for memory more than they compute.
    """
    left, top, width, height = clip
    rows = max(_BAND_PIXELS // width, 4 * int(heights.mean()))
    is_scattered = len(tops) > _THRONG and np.abs(np.diff(tops)).mean() > rows / 2
    if not is_scattered:
        return [(clip, np.arange(len(tops)))]
    tops, bottoms = tops.astype(np.int32), (tops + heights).astype(np.int32)
    return [
        ((left, y, width, min(rows, top + height - y)), np.flatnonzero((tops < y + rows) & (bottoms > y)))
        for y in range(top, top + height, rows)
    ]


def _sheet(pictures: list[Picture], width: int, height: int, count: int) -> QPixmap | None:
    """Stack pictures on one pixmap, if that pays. Qt has pixmaps only in a program that can open windows."""
    fits = width * height <= count * _SHEET_PIXELS and height <= _TALLEST_SHEET
    if not (fits and isinstance(QCoreApplication.instance(), QGuiApplication)):
        return None
    pixels, top = np.zeros((height, width, 4), np.uint8), 0
    for _, own in pictures:
        pixels[top : (top := top + len(own)), : own.shape[1]] = own
    sheet = QPixmap.fromImage(picture_of(pixels).image.copy(), Qt.ImageConversionFlag.NoOpaqueDetection)
    return None if sheet.isNull() else sheet


def _from_sheet(sheet: QPixmap, fragments: NDArray[np.float64], which: Ints, painter: QPainter) -> None:
    for first in range(0, len(which), _AT_ONCE):
        some = fragments.take(which[first : first + _AT_ONCE], axis=0)
        # PySide takes one fragment where Qt takes an array, so it is given the first of ours.
        array = wrapInstance(some.ctypes.data, QPainter.PixmapFragment)
        assert isinstance(array, QPainter.PixmapFragment)
        painter.drawPixmapFragments(array, len(some), sheet)


def _listed(
    pictures: list[Picture], numbers: Ints, corners: Ints, opacities: NDArray[np.float64]
) -> tuple[list[int], list[int], list[QImage], list[float]]:
    xs, ys = corners.tolist()
    return xs, ys, [pictures[number].image for number in numbers.tolist()], opacities.tolist()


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
