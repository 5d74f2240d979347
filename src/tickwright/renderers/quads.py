"""Parallelograms in physical pixels: the one form in which both renderers receive what they draw."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import FLIP_X, FLIP_Y, HIDDEN, LINEAR, MULTIPLY, NEAREST, TRANSPOSE, UNLIT
from tickwright.frame.resources import Texture
from tickwright.renderers import rows
from tickwright.renderers.rows import BOX, CHUNK, KINDS, POLYGON, SOLID, UPRIGHT, WHOLE
from tickwright.renderers.transform import ROUNDING, Transform

Clip: TypeAlias = tuple[int, int, int, int]

_FLAT = 1e-4  # An axis that strays fewer pixels than this is horizontal or vertical.
_FARTHEST = 1e9


@dataclass(slots=True)
class Quads:
    """n quads, from back to front.

    `shape` is (6, n): the origin, then the axes u and v, each as x and y. `source` is (4, n): a picture's
    texels x, y, width and height; a box's radius and stroke in pixels; for a material, a plain rectangle's
    size in units as its last two. `reference` is an index of `textures` for a picture, and a key of the
    pass's extras for a figure.

    `flash` is a colour to mix toward after lighting, whose alpha says how far. `material` counts the pass's
    materials from 1, with 0 for none. Each is None where no quad has one.
    """

    shape: NDArray[np.float64]
    source: NDArray[np.float64]
    color: NDArray[np.uint32]
    flags: NDArray[np.uint32]
    reference: NDArray[np.intp]
    textures: list[Texture]
    flash: NDArray[np.uint32] | None = None
    material: NDArray[np.intp] | None = None

    @staticmethod
    def none() -> Quads:
        words = np.zeros(0, np.uint32)
        return Quads(np.zeros((6, 0)), np.zeros((4, 0)), words, words, np.zeros(0, np.intp), [])

    def __len__(self) -> int:
        return len(self.flags)

    def __getitem__(self, which: slice | NDArray[np.intp]) -> Quads:
        if isinstance(which, slice):
            shape, source = self.shape[:, which], self.source[:, which]
        else:
            shape, source = self.shape.take(which, axis=1), self.source.take(which, axis=1)
        return Quads(
            *(shape, source, self.color[which], self.flags[which], self.reference[which], self.textures),
            None if self.flash is None else self.flash[which],
            None if self.material is None else self.material[which],
        )

    def where(self, keep: NDArray[np.bool_]) -> Quads:
        """Return the quads for which a mask is true."""
        return self if keep.all() else self[np.flatnonzero(keep)]

    def bounds(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return the top left and the bottom right corners of each quad's upright box, each (2, n)."""
        origin, u, v = self.shape[0:2], self.shape[2:4], self.shape[4:6]
        return origin + np.minimum(u, 0) + np.minimum(v, 0), origin + np.maximum(u, 0) + np.maximum(v, 0)

    def tinted(self, color: tuple[int, int, int, int], which: NDArray[np.bool_] | bool = True) -> Quads:
        """Return the quads with the colours of some multiplied by another."""
        product = (self.color.view(np.uint8).reshape(-1, 4) * np.array(color, np.uint16) + 127) // 255
        colors = np.where(which, product.astype(np.uint8).view(np.uint32)[:, 0], self.color)
        return replace(self, color=colors)


def resolve(table: rows.Table, textures: dict[int, Texture], nearest: bool) -> Quads:
    """Return a table as quads in its own units, each with its texture, texels and filter settled."""
    flags, color = table[rows.FLAGS].astype(np.uint32), table[rows.COLOR].astype(np.uint32)
    reference = table[rows.REFERENCE].astype(np.intp)
    source = table[rows.SOURCE : rows.SOURCE + 4].copy()
    flags[(flags & KINDS == 0) & (reference == 0)] |= SOLID
    flags[flags & MULTIPLY != 0] |= UNLIT  # what lies beneath is lit already

    used: list[Texture] = []
    pictures = flags & KINDS == 0
    if pictures.any():
        which = slice(None) if pictures.all() else np.flatnonzero(pictures)
        named = reference[which]
        keys = named[:1] if named.min() == named.max() else np.unique(named)
        known: list[int] = []
        for key in keys.tolist():
            if (texture := textures.get(key)) is None:
                known += 0, 0, 0, HIDDEN
                continue
            sharp = nearest if texture.nearest is None else texture.nearest
            known += len(used), texture.width, texture.height, NEAREST if sharp else 0
            used.append(texture)
        facts = np.array(known, np.intp).reshape(-1, 4).T
        if len(keys) > 1:
            facts = facts.take(keys.searchsorted(named), axis=1)
        reference[which] = facts[0]
        own = flags[which] | facts[3].astype(np.uint32)
        flags[which] = np.where(flags[which] & LINEAR, own & ~np.uint32(NEAREST), own)
        texels, size = source[:, which], facts[1:3]
        if len(keys) == 1 and (texels == texels[:, :1]).all():
            texels = texels[:, :1]
        entire = texels[2] == 0
        if entire.all():
            source[:2, which], source[2:, which] = 0, size
        else:
            corner = np.where(entire, 0, np.fmin(np.fmax(np.floor(texels[:2]), 0), size - 1))
            extent = np.fmax(np.fmin(np.floor(texels[2:]), size - corner), 1)
            source[:2, which], source[2:, which] = corner, np.where(entire, size, extent)

    shape = np.zeros((6, len(flags)))
    width, height = table[rows.WIDTH], table[rows.HEIGHT]
    slant = table[rows.SLANT]
    if table[rows.ROTATION].any() or slant.any():
        angle = np.radians(table[rows.ROTATION])
        cos, sin = np.cos(angle), np.sin(angle)
        shape[2:] = width * cos, width * sin, slant * cos - height * sin, slant * sin + height * cos
        shape[:2] = table[: rows.Y + 1] - table[rows.PIVOT_X] * shape[2:4] - table[rows.PIVOT_Y] * shape[4:]
    else:
        shape[2::3] = table[rows.WIDTH : rows.HEIGHT + 1]
        np.subtract(table[: rows.Y + 1], table[rows.PIVOT_X : rows.PIVOT_Y + 1] * shape[2::3], out=shape[:2])

    sized = width * height != 0
    if not -_FARTHEST / 6 < shape.min(initial=0) <= shape.max(initial=0) < _FARTHEST / 6:
        sized &= np.abs(shape).sum(axis=0) < _FARTHEST
    seen = (flags & HIDDEN == 0) & (color >> 24 != 0) & (sized | (flags & (POLYGON | CHUNK) != 0))
    quads = Quads(shape, source, color, flags, reference, used)
    if len(table) > rows.FLASH:
        flash, material = table[rows.FLASH].astype(np.uint32), table[rows.MATERIAL].astype(np.intp)
        quads.flash = flash if flash.any() else None
        if material.any():
            quads.material = material
            np.copyto(source[2:], np.abs([width, height]), where=flags & SOLID != 0)
    return quads.where(seen)


def place(quads: Quads, transform: Transform, clip: Clip) -> Quads:
    """Return the quads that show within a clip, in physical pixels."""
    if transform.sin:
        shape = np.empty_like(quads.shape)
        shape[0::2], shape[1::2] = transform.turn(quads.shape[0::2], quads.shape[1::2])
    else:
        shape = quads.shape * transform.cos
    shape[0] += transform.x
    shape[1] += transform.y
    # Most passes have nothing turned or mirrored, which spares most of the work.
    are_upright = not shape[3:5].any() and shape[2::3].min(initial=0) >= 0
    quads = replace(quads, shape=shape, flags=quads.flags | np.uint32(UPRIGHT))
    low, high = (shape[:2], shape[:2] + shape[2::3]) if are_upright else quads.bounds()
    left, top, width, height = clip
    inside = (high[0] > left) & (high[1] > top) & (low[0] < left + width) & (low[1] < top + height)
    quads = quads.where(inside | (quads.flags & (POLYGON | CHUNK) != 0))

    if not are_upright:
        straighten(quads)
    shape, flags = quads.shape, quads.flags
    boxes = flags & BOX != 0
    if boxes.any():
        sizes = np.fmax(quads.source * transform.scale, 0)
        quads.source = np.where(boxes, sizes, quads.source)
        # A plain box on whole pixels has no edge to smooth.
        plain = boxes & (flags & UPRIGHT != 0) & ~sizes[:2].any(axis=0)
        flags[plain & (np.abs(shape - np.rint(shape)).max(axis=0) < _FLAT)] ^= BOX | SOLID

    upright = (flags & UPRIGHT != 0) & (flags & (BOX | POLYGON | CHUNK) == 0)
    whole = upright if transform.snap else upright & (flags & (WHOLE | NEAREST | SOLID) != 0)
    if whole.any():
        start, end = whole_corners(shape)
        np.copyto(shape[:2], start, where=whole)
        np.copyto(shape[2::3], end - start, where=whole)
        # One texel on each pixel needs no filter.
        size = np.where(flags & TRANSPOSE, quads.source[:1:-1], quads.source[2:])
        flags[whole & (shape[2] == size[0]) & (shape[5] == size[1])] |= NEAREST
    return quads


def whole_corners(shape: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Round the corners of upright quads. Neighbours share a corner, so no seam opens between them."""
    start, end = shape[:2] + ROUNDING, shape[:2] + shape[2::3]
    end += ROUNDING
    return np.floor(start, out=start), np.floor(end, out=end)


def straighten(quads: Quads) -> None:
    """Mark UPRIGHT the quads with upright edges, turning their mirrors and quarter turns into flags."""
    shape, flags = quads.shape, quads.flags
    flat = np.abs(shape[2:]) < _FLAT
    upright, turned = flat[1] & flat[2], flat[0] & flat[3]
    if turned.any():
        shape[2:, turned] = shape[[4, 5, 2, 3]][:, turned]
        own = flags[turned]
        differ = (own ^ own >> 1) & 1
        flags[turned] = own ^ differ * (FLIP_X | FLIP_Y) ^ TRANSPOSE
        upright |= turned
    for start, length, flip in ((shape[0], shape[2], FLIP_X), (shape[1], shape[5], FLIP_Y)):
        backwards = upright & (length < 0)
        if backwards.any():
            start[backwards] += length[backwards]
            length[backwards] *= -1
            flags[backwards] ^= flip
    flags[:] = np.where(upright, flags | UPRIGHT, flags & ~np.uint32(UPRIGHT))


def runs(keys: NDArray[np.integer]) -> list[tuple[int, int]]:
    """Return the start and the end of each stretch of equal keys."""
    if not len(keys):
        return []
    starts = (np.flatnonzero(keys[1:] != keys[:-1]) + 1).tolist()
    return list(zip([0, *starts], [*starts, len(keys)], strict=True))
