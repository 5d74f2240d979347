"""Quads made ready for a QPainter: NumPy works on all at once, and leaves a stroke for each run of a kind."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from tickwright.frame.looks import ADDITIVE, MULTIPLY, NEAREST, TRANSPOSE, UNLIT
from tickwright.renderers.cpu import shapes
from tickwright.renderers.cpu.copies import Ints, Stroke, copies, exhaust
from tickwright.renderers.cpu.images import FLIPS, Images, Picture
from tickwright.renderers.figures import Outline
from tickwright.renderers.quads import Clip, Quads, runs, whole_corners
from tickwright.renderers.rows import BOX, CHUNK, KINDS, POLYGON, SOLID, UPRIGHT

BLENDS = ADDITIVE | MULTIPLY
MODES = {
    0: QPainter.CompositionMode.CompositionMode_SourceOver,
    ADDITIVE: QPainter.CompositionMode.CompositionMode_Plus,
    MULTIPLY: QPainter.CompositionMode.CompositionMode_Multiply,
    BLENDS: QPainter.CompositionMode.CompositionMode_Multiply,
}
LARGEST_COPY = 1 << 22  # pixels; a larger picture is scaled as it is drawn, not beforehand

_ALPHA = np.uint32(0xFF000000)
_MANY_TINTS = 512  # With more in one pass, each channel keeps five bits, so that pictures can be shared.
_MANY_FAINT = 2000  # So many translucent pictures take their opacity from a tint, which Qt draws faster,
_SMALL_PICTURE = 32 * 32  # if they have at most this many pixels.


class Run(NamedTuple):
    """Neighbouring quads that are drawn alike. `flags` has their kind, their blend and UNLIT."""

    flags: int
    first: int
    stop: int
    stroke: Stroke


def painter_on(picture: Picture, clip: Clip) -> QPainter:
    """Begin to paint on a picture, inside a clip. The painter is a context manager."""
    painter = QPainter(picture.image)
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
            start, end = (np.where(solid, corner.clip(low, high), corner) for corner in (start, end))
        size = end - start
        copied = (flags & UPRIGHT != 0) & (solid | (size[0] * size[1] <= LARGEST_COPY))
        keep = ~copied | (flags & BOX != 0) | size.all(axis=0)
        if not keep.all():
            quads, start, size, copied = quads.where(keep), start[:, keep], size[:, keep], copied[keep]
            flags = quads.flags
        self.quads = quads
        if quads.flash is not None:
            flash = np.where(flags & UNLIT, quads.flash, quads.flash & _ALPHA) if lit else quads.flash
            colors = np.where(flags & KINDS, _mixed(quads.color, flash), quads.color)
            quads = replace(quads, color=colors, flash=flash)

        corners, sizes = start.astype(np.int64), (size * copied).astype(np.int64)
        # These keep the memory of the images alive, whatever the cache forgets meanwhile.
        self._pictures, numbers, opacities = _pictures(quads, sizes, images)
        keys = flags & (KINDS | BLENDS | lit * UNLIT) | np.where(copied, UPRIGHT, flags & NEAREST)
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
            self.runs.append(Run(key, first, stop, stroke))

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
        return Painting(replace(quads, color=quads.color & _ALPHA), self._extras, self._images, self.clip)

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


def _pictures(quads: Quads, sizes: Ints, images: Images) -> tuple[list[Picture], Ints, NDArray[np.float64]]:
    """Return the distinct pictures, and for each quad its picture's index and its opacity.

    A size of 0 asks for the picture at its own. Quads that are not pictures get meaningless values.
    """
    numbers, opacities = np.zeros(len(quads), np.int64), np.ones(len(quads))
    is_picture = quads.flags & KINDS == 0
    if not is_picture.any():
        return [], numbers, opacities
    which = slice(None) if is_picture.all() else np.flatnonzero(is_picture)
    flags, tints = quads.flags[which], quads.color[which]
    looks = np.empty((10, len(flags)), np.int64)  # the texture, and then the fields of a `Look`
    looks[0], looks[1:5], looks[5:7] = quads.reference[which], quads.source[:, which], sizes[:, which]
    own = np.where(flags & TRANSPOSE, looks[4:2:-1], looks[3:5])
    looks[5:7] *= (looks[5] != own[0]) | (looks[6] != own[1])
    looks[7] = flags & np.where(looks[5], FLIPS | NEAREST, FLIPS)

    faint = tints < _ALPHA
    if faint.any():
        # Qt applies opacity to a sum after it has been clamped, so added pictures carry theirs in the tint.
        carries = flags & ADDITIVE != 0
        if np.count_nonzero(faint) > _MANY_FAINT and _are_few(tints):
            carries |= np.maximum(own.prod(axis=0), looks[5] * looks[6]) <= _SMALL_PICTURE
        opacities[which] = np.where(carries, 1, (tints >> 24) / 255)
        tints = np.where(carries, tints, tints | _ALPHA)
    looks[8] = _shared(tints)
    looks[9] = 0 if quads.flash is None else _shared(np.where(quads.flash >> 24, quads.flash, 0)[which])
    firsts, numbers[which] = _distinct(looks)
    textures = quads.textures
    return (
        [images.get(textures[look[0]], look[1:]) for look in looks[:, firsts].T.tolist()],
        numbers,
        opacities,
    )


def _are_few(colors: NDArray[np.uint32]) -> bool:
    if len(colors) <= _MANY_TINTS or colors.min() == colors.max():
        return True
    ordered = np.sort(colors)
    return bool(np.count_nonzero(ordered[1:] != ordered[:-1]) < _MANY_TINTS)


def _shared(colors: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return colors if _are_few(colors) else colors & 0xF8F8F8F8 | colors >> 5 & 0x07070707


def _mixed(colors: NDArray[np.uint32], flashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return colours that have gone toward their flashes as far as those are opaque, and keep their alpha."""
    own, toward = (
        np.ascontiguousarray(words).view(np.uint8).astype(np.uint32) for words in (colors, flashes)
    )
    amounts = (flashes >> 24).repeat(4)
    mixed = ((own * (255 - amounts) + toward * amounts + 127) // 255).astype(np.uint8).view(np.uint32)
    return mixed & ~_ALPHA | colors & _ALPHA


def _distinct(looks: Ints) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return one index for each distinct column, and for each column which of those it equals."""
    low = looks.min(axis=1)
    spans = (looks.max(axis=1) - low + 1).tolist()
    # Rows are packed into as few keys as hold them, since each key costs a sort.
    keys: list[Ints] = []
    room = 0
    for row, least, span in zip(looks, low.tolist(), spans, strict=True):
        if span > max(room, 1):
            keys.append(row - least)
            room = (1 << 62) // span
        elif span > 1:
            keys[-1] = keys[-1] * span + (row - least)
            room //= span
    if not keys:
        return np.zeros(1, np.intp), np.zeros(looks.shape[1], np.intp)
    order = np.lexsort(keys) if len(keys) > 1 else keys[0].argsort()
    ordered = np.take(keys, order, axis=1)
    new = np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
    numbers = np.empty_like(order)
    numbers[order] = new.cumsum() - 1
    return order[new], numbers
