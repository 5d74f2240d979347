"""Quads made ready for a QPainter: NumPy works on all at once, and leaves a stroke for each run of a kind."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple, TypeAlias

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter

from tickwright.frame.looks import ADDITIVE, MULTIPLY, NEAREST, UNLIT
from tickwright.renderers.cpu import shapes
from tickwright.renderers.cpu.backdrops import Backdrops
from tickwright.renderers.cpu.copies import Ints, Stroke, copies, exhaust
from tickwright.renderers.cpu.images import Images, Picture
from tickwright.renderers.cpu.pictures import ALPHA, mixed, pictures_for
from tickwright.renderers.figures import Outline
from tickwright.renderers.quads import Clip, Quads, runs, whole_corners
from tickwright.renderers.rows import BOX, CHUNK, KINDS, POLYGON, SOLID, UPRIGHT

Corners: TypeAlias = tuple[int, int, int, int]

BLENDS = ADDITIVE | MULTIPLY
MODES = {
    0: QPainter.CompositionMode.CompositionMode_SourceOver,
    ADDITIVE: QPainter.CompositionMode.CompositionMode_Plus,
    MULTIPLY: QPainter.CompositionMode.CompositionMode_Multiply,
    BLENDS: QPainter.CompositionMode.CompositionMode_Multiply,
}
LARGEST_COPY = 1 << 22  # pixels; a larger picture is scaled as it is drawn, not beforehand


class Run(NamedTuple):
    """Neighbouring quads that are drawn alike. `flags` has their kind, their blend and UNLIT."""

    flags: int
    first: int
    stop: int
    stroke: Stroke


def painter_on(image: QImage, clip: Clip) -> QPainter:
    """Begin to paint on an image, inside a clip. The painter is a context manager."""
    painter = QPainter(image)
    painter.setClipRect(*clip)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


class Painting:
    """Some quads, which can be drawn any number of times. A chunk among them is a picture in `extras`.

    If they are `lit`, a flash only dims a quad that takes light. `glow` has its colour, to add afterwards.
    """

    def __init__(
        self,
        quads: Quads,
        extras: Mapping[int, Outline | Picture],
        images: Images,
        clip: Clip,
        lit: bool = False,
    ) -> None:
        self.clip, self._extras, self._images = clip, extras, images
        flags = quads.flags
        start, end = whole_corners(quads.shape)
        solid = flags & SOLID != 0
        if solid.any():
            low = np.array(clip[:2])[:, None]
            high = low + np.array(clip[2:])[:, None]
            start, end = (np.where(solid, np.minimum(np.maximum(c, low), high), c) for c in (start, end))
        size = end - start
        areas, upright = size[0] * size[1], flags & UPRIGHT != 0
        if not (keep := (areas != 0) | (flags & (UPRIGHT | BOX) != UPRIGHT)).all():
            quads, start, size = quads.where(keep), start[:, keep], size[:, keep]
            flags, areas, upright, solid = quads.flags, areas[keep], upright[keep], solid[keep]
        copied = upright & (solid | (areas <= LARGEST_COPY))
        self.quads = quads
        if quads.flash is not None:
            flash = np.where(flags & UNLIT, quads.flash, quads.flash & ALPHA) if lit else quads.flash
            colors = np.where(flags & KINDS, mixed(quads.color, flash), quads.color)
            quads = replace(quads, color=colors, flash=flash)

        corners, sizes = start.astype(np.int32), (size * copied).astype(np.int32)
        # These keep the memory of the images alive, whatever the cache forgets meanwhile.
        self._pictures, numbers, opacities = pictures_for(quads, sizes, images)
        keys = flags & (KINDS | BLENDS | lit * UNLIT | UPRIGHT | NEAREST)
        keys &= np.where(copied, ~np.uint32(NEAREST), ~np.uint32(UPRIGHT))
        backdrops = Backdrops(areas * (upright & (flags & KINDS == 0)), clip)
        for count, row in enumerate(backdrops.rows, 1):
            keys[row] |= count << 24  # a run of its own
            (x, y), (width, height) = corners[:, row].tolist(), sizes[:, row].tolist()
            hides = width and opacities[row] == 1 and not flags[row] & BLENDS
            rows = self._pictures[numbers[row]].opaque_rows if hides else (0, 0)
            backdrops.add(row, (x, y, width, height) if width else clip, rows)
        self.covered = backdrops.covered
        """The pixels that it hides for certain."""

        self.runs: list[Run] = []
        for first, stop in runs(keys):
            key, part = int(keys[first]), slice(first, stop)
            stroke: Stroke
            if key & KINDS:
                stroke = self._figures(key, quads[part], corners[:, part], sizes[:, part])
            elif key & UPRIGHT:
                stroke = copies(self._pictures, numbers[part], corners[:, part], opacities[part], clip)
            else:
                turned = [self._pictures[number].image for number in numbers[part].tolist()]
                stroke = partial(shapes.draw_turned, quads[part], turned, opacities[part].tolist())
            self.runs.append(Run(key, first, stop, backdrops.trimmed(first, stroke)))

    @cached_property
    def _bounds(self) -> dict[int, tuple[float, ...]]:
        """The left, top, right and bottom of each run, by its first quad."""
        firsts, (low, high) = [run.first for run in self.runs], self.quads.bounds()
        sides = (
            np.minimum.reduceat(low, firsts, axis=1).tolist() + np.maximum.reduceat(high, firsts, 1).tolist()
        )
        return dict(zip(firsts, zip(*sides, strict=True), strict=True))

    def corners(self, some: list[Run]) -> Corners:
        """Return the left, top, right and bottom of all the pixels that some runs can touch."""
        x1, y1, x2, y2 = zip(*(self._bounds[run.first] for run in some), strict=True)
        left, top, width, height = self.clip
        return (
            *(max(math.floor(min(x1)) - 2, left), max(math.floor(min(y1)) - 2, top)),
            *(min(math.ceil(max(x2)) + 2, left + width), min(math.ceil(max(y2)) + 2, top + height)),
        )

    def draw(self, painter: QPainter, some: Iterable[Run] | None = None) -> None:
        """Draw some of the runs, or all, with a painter that has this clip."""
        for run in self.runs if some is None else some:
            painter.setCompositionMode(MODES[run.flags & BLENDS])
            run.stroke(painter)

    def flashes(self, run: Run) -> bool:
        """Tell whether any quad of a run flashes."""
        flash = self.quads.flash
        return flash is not None and not run.flags & CHUNK and bool(flash[run.first : run.stop].max() >> 24)

    def glow(self, run: Run) -> Painting:
        """Return a run with nothing but the colours of its flashes, on black."""
        quads = self.quads[run.first : run.stop]
        return Painting(replace(quads, color=quads.color & ALPHA), self._extras, self._images, self.clip)

    def _figures(self, key: int, quads: Quads, corners: Ints, sizes: Ints) -> Stroke:
        if key & BOX:
            return partial(shapes.draw_boxes, quads)
        if key & SOLID and not key & UPRIGHT:
            return partial(shapes.draw_slanted, quads)
        colors = quads.color.tolist()
        if key & SOLID:
            paints = {color: QColor.fromRgba(color) for color in set(colors)}
            columns = *corners.tolist(), *sizes.tolist(), list(map(paints.__getitem__, colors))
            return lambda painter: exhaust(map(painter.fillRect, *columns))
        extras = [self._extras[reference] for reference in quads.reference.tolist()]
        if key & POLYGON:
            return partial(shapes.draw_polygons, [e for e in extras if isinstance(e, Outline)], colors)
        baked = [extra for extra in extras if isinstance(extra, Picture)]
        return copies(baked, np.arange(len(baked)), corners, np.ones(len(baked)), self.clip)
