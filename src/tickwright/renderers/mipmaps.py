"""Smaller copies of pictures, for quads that have fewer pixels than texels, so that they do not shimmer.

A copy is made of just the texels that a quad shows, so a sheet's frames and a tileset's tiles never mix.
It is an ordinary texture, which every renderer draws as it does any other. Each axis has its own level, and
two levels halve a side. That is fine enough for a zoom to pass from one to the next without blending them.
"""

from __future__ import annotations

import weakref
from collections.abc import Container
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import NEAREST, TRANSPOSE
from tickwright.frame.resources import Texture
from tickwright.renderers.cache import Cache
from tickwright.renderers.quads import Quads
from tickwright.renderers.rows import KINDS, UPRIGHT
from tickwright.renderers.shrink import shrink

_LEVELS = 27  # The last leaves one texel of the largest texture.
_SPARE_BYTES = 8 << 20


class _Copy(NamedTuple):
    """Some texels of a texture, and a level for each axis."""

    x: int
    y: int
    width: int
    height: int
    across: int
    down: int

    @property
    def size(self) -> tuple[int, int]:
        width, height = self.width * 0.5 ** (self.across / 2), self.height * 0.5 ** (self.down / 2)
        return max(round(width), 1), max(round(height), 1)


class Mipmaps:
    """Makes each copy when it is first wanted. It is bounded, and does not keep textures alive."""

    def __init__(self) -> None:
        self.drawn: Container[Texture] = ()
        """The textures that cameras draw into in this frame. Their copies are blank, and are drawn too."""
        self._copies: weakref.WeakKeyDictionary[Texture, Cache[tuple[_Copy, bool], Texture]]
        self._copies = weakref.WeakKeyDictionary()
        self._origins: weakref.WeakKeyDictionary[Texture, tuple[weakref.ref[Texture], _Copy]]
        self._origins = weakref.WeakKeyDictionary()

    def apply(self, quads: Quads, scale: float) -> Quads:
        """Return quads that show smaller copies where they should, at `scale` pixels to their unit.

        Pixel art stays sharp until a unit is less than a pixel, so that squashing a sprite does not blur it.
        A material is given the picture itself, since it may look for exact colours or neighbouring texels.
        """
        if not quads.textures:
            return quads
        may_shrink = quads.flags & (KINDS if scale < 1 - 1e-9 else KINDS | NEAREST) == 0
        if quads.material is not None:
            may_shrink &= quads.material == 0
        if not may_shrink.any():
            return quads
        squares = densities(quads)
        is_dense = squares > scale * scale * 1.0001
        if not is_dense.any() or not (is_shrunk := may_shrink & (is_dense[0] | is_dense[1])).any():
            return quads
        quads = replace(quads, flags=np.where(is_shrunk, quads.flags & ~np.uint32(NEAREST), quads.flags))
        squares /= scale * scale
        across, down = np.rint(np.log2(np.clip(squares, 1, 2**_LEVELS), dtype=np.float32)).astype(np.int64)
        levels = (across << 5 | down) * is_shrunk
        which = slice(None) if levels.all() else np.flatnonzero(levels)
        return self._swap(quads, which, levels[which]) if levels.any() else quads

    def origin_of(self, texture: Texture) -> Texture | None:
        """Return the camera's image of which a texture is a copy, if it is one."""
        origin = self._origins.get(texture)
        return origin[0]() if origin else None

    def quad_for(self, texture: Texture) -> Quads:
        """Return the quad that draws a copy of a camera's image, from one at most twice as large."""
        larger, copy = self.origin_of(texture), self._origins[texture][1]
        assert larger is not None
        source = copy[:4]
        if max(copy.across, copy.down) > 2:
            larger = self._copy(
                larger, copy._replace(across=max(copy.across - 2, 0), down=max(copy.down - 2, 0))
            )
            source = (0, 0, larger.width, larger.height)
        shape = np.array([0, 0, texture.width, 0, 0, texture.height], np.float64)[:, None]
        color, flags = np.array([[0xFFFFFFFF], [UPRIGHT]], np.uint32)
        return Quads(
            shape, np.array(source, np.float64)[:, None], color, flags, np.zeros(1, np.intp), [larger]
        )

    def _swap(self, quads: Quads, which: slice | NDArray[np.intp], levels: NDArray[np.int64]) -> Quads:
        """Give some quads their copies. `levels` has five bits for each axis."""
        x, y, width, height = (row[which].astype(np.int64) for row in quads.source)
        reference = quads.reference[which]
        _, regions = _distinct(x << 42 | y << 28 | width << 14 | height)
        firsts, numbers = _distinct((regions * len(quads.textures) + reference) << 10 | levels)
        wanted = zip(*(row[firsts].tolist() for row in (reference, levels, x, y, width, height)), strict=True)
        copies = [
            self._copy(quads.textures[index], _Copy._make((*region, level >> 5, level & 31)))
            for index, level, *region in wanted
        ]
        sources = np.array([(0, 0, copy.width, copy.height) for copy in copies], np.float64).T
        quads = replace(quads, source=quads.source.copy(), reference=quads.reference.copy())
        for row, values in zip(quads.source, sources, strict=True):
            row[which] = values.take(numbers)
        quads.reference[which] = numbers + len(quads.textures)
        # A texture that only its copies stand for need not reach the graphics card.
        textures, pictures = [*quads.textures, *copies], quads.flags & KINDS == 0
        is_used = np.bincount(quads.reference[pictures], minlength=len(textures)) > 0
        quads.reference[pictures] = (is_used.cumsum() - 1)[quads.reference[pictures]]
        quads.textures = [textures[index] for index in np.flatnonzero(is_used).tolist()]
        return quads

    def _copy(self, texture: Texture, copy: _Copy) -> Texture:
        cache = self._copies.get(texture)
        if cache is None:
            cache = self._copies[texture] = Cache(2 * texture.pixels.nbytes + _SPARE_BYTES)
        is_drawn = texture in self.drawn
        if (made := cache.get((copy, is_drawn))) is not None:
            return made
        width, height = copy.size
        if is_drawn:
            made = Texture(np.zeros((height, width, 4), np.uint8), False)
            self._origins[made] = weakref.ref(texture), copy
        else:
            pixels = texture.pixels[copy.y : copy.y + copy.height, copy.x : copy.x + copy.width]
            made = Texture(shrink(pixels, width, height), False)
        return cache.put((copy, is_drawn), made, made.pixels.nbytes)


def densities(quads: Quads) -> NDArray[np.float64]:
    """Return the square of the texels for each unit of length, (2, n), along each picture's x and y."""
    axes = quads.shape[2:].reshape(2, 2, -1)
    lengths = np.einsum("aij,aij->aj", axes, axes)
    if (quads.flags & TRANSPOSE).any():
        lengths = np.where(quads.flags & TRANSPOSE, lengths[::-1], lengths)
    lengths += 1e-30
    squares = np.square(quads.source[2:])
    squares /= lengths
    return squares


def _distinct(keys: NDArray[np.int64]) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
    """Return a place of each distinct key, and for every key which of those it is."""
    if keys.min() == keys.max():
        return np.zeros(1, np.intp), np.zeros(len(keys), np.int64)
    distinct, numbers = np.unique(keys, return_inverse=True)
    firsts = np.empty(len(distinct), np.intp)
    firsts[numbers] = np.arange(len(keys))
    return firsts, numbers.astype(np.int64)
