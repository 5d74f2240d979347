"""Upright pictures at their own size, which are most of what a game draws, in as few calls as Qt allows."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import compress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QCoreApplication, Qt
from PySide6.QtGui import QGuiApplication, QImage, QPainter, QPixmap

from tickwright.renderers.cpu.fragments import direct_call, draw_fragments
from tickwright.renderers.cpu.images import Picture, picture_of
from tickwright.renderers.quads import Clip

Stroke: TypeAlias = Callable[[QPainter], None]
Ints: TypeAlias = NDArray[np.signedinteger]
Floats: TypeAlias = NDArray[np.float64]
_Corners: TypeAlias = Ints | tuple[Ints, Ints]

_CROWD = 200  # Fewer copies are not worth a sheet.
_PIXELS_A_CALL = 1000  # Moving this many onto a sheet takes about as long as a call from Python.
_TALLEST_SHEET = 32_000
_VECTOR = 8  # pixels that Qt blends at once
_THREADS = 4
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
    sheet = _Sheet.of(pictures, len(numbers))
    if sheet is not None and sheet.shifts > 1:
        numbers = numbers * _VECTOR + (corners[0] & _VECTOR - 1)

    def stroke_of(which: Ints | slice) -> Stroke:
        some = numbers[which], (corners[0][which], corners[1][which]), opacities[which]
        return (
            partial(_one_by_one, *_listed(pictures, *some)) if sheet is None else partial(sheet.draw, *some)
        )

    bands = _bands(corners[1], max(len(picture.pixels) for picture in pictures), clip)
    if not bands:
        return stroke_of(slice(None))
    threads = 1 if sheet is None or direct_call() is None else min(os.cpu_count() or 1, _THREADS)
    return partial(_in_bands, [(band, stroke_of(which)) for band, which in bands], threads)


def _in_bands(strokes: list[tuple[Clip, Stroke]], threads: int, painter: QPainter) -> None:
    """Draw bands on a painter's image. They share no pixels, so each thread takes the next that is left."""
    image, mode, left = painter.device(), painter.compositionMode(), iter(strokes)
    assert isinstance(image, QImage)
    memory = image.bits(), image.width(), image.height(), image.bytesPerLine(), image.format()

    def work() -> None:
        twin = QImage(*memory)  # An image takes one painter at a time.
        with QPainter(twin) as own:
            own.setCompositionMode(mode)
            for band, stroke in left:
                own.setClipRect(*band)
                stroke(own)

    with ThreadPoolExecutor(threads, "tickwright-band") as pool:
        helpers = [pool.submit(work) for _ in range(threads - 1)]
        work()
    for helper in helpers:
        helper.result()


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


class _Sheet:
    """Pictures stacked on one pixmap, from which Qt draws many in a call.

    With `shifts`, each is there once for every place that it can have within a vector of the processor,
    padded to whole vectors. Qt then blends no odd pixels at the ends of its rows.
    """

    def __init__(self, pictures: list[Picture], shifts: int) -> None:
        self.shifts = shifts
        kinds, top = [], 0
        widest = max(picture.pixels.shape[1] for picture in pictures) + 2 * (shifts - 1)
        pixels = np.zeros((sum(len(picture.pixels) for picture in pictures) * shifts, widest, 4), np.uint8)
        for _, own, _ in pictures:
            height, width, _ = own.shape
            for shift in range(shifts):
                pixels[top : top + height, shift : shift + width] = own
                padded = shift + width + -(shift + width) % shifts
                kinds.append((padded / 2 - shift, height / 2, 0, top, padded, height, 1, 1, 0, 1))
                top += height
        self._kinds = np.array(kinds, np.float64)
        image = picture_of(pixels).image.copy()
        self._pixmap = QPixmap.fromImage(image, Qt.ImageConversionFlag.NoOpaqueDetection)

    @staticmethod
    def of(pictures: list[Picture], count: int) -> _Sheet | None:
        """Return a sheet for so many copies, if one pays. Only a program with windows has pixmaps."""
        heights, widths, _ = zip(*(picture.pixels.shape for picture in pictures), strict=True)
        calls = max(widths) * sum(heights) // _PIXELS_A_CALL + 3 * len(pictures)
        shifts = _VECTOR if calls * _VECTOR * 10 < count else 1
        pays = calls < count and sum(heights) * shifts <= _TALLEST_SHEET
        if not (pays and isinstance(QCoreApplication.instance(), QGuiApplication)):
            return None
        sheet = _Sheet(pictures, shifts)
        return None if sheet._pixmap.isNull() else sheet

    def draw(self, numbers: Ints, corners: _Corners, opacities: Floats, painter: QPainter) -> None:
        """Draw copies. A number counts shifts too."""
        fragments = self._kinds.take(numbers, axis=0)
        fragments[:, 0] += corners[0]
        fragments[:, 1] += corners[1]
        fragments[:, 9] = opacities
        draw_fragments(painter, fragments, self._pixmap)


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
