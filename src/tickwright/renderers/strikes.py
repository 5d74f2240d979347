"""Glyphs as textures, made at the size that they have in physical pixels and kept while they are in use."""

from __future__ import annotations

import itertools
import math
import weakref
from typing import NamedTuple

from tickwright.frame.looks import NEAREST
from tickwright.frame.packet import InlinePicture
from tickwright.frame.resources import Texture
from tickwright.renderers.cache import Cache
from tickwright.text.fonts import Variant
from tickwright.text.layout import PICTURE_ASCENT
from tickwright.text.raster import pixel_glyph, smooth_glyph

LARGEST_EM = 512  # Larger text is stretched from this many pixels.
PHASES = 4  # A small glyph starts on a quarter of a pixel,
_SMALL_EM = 48  # and a larger one on a whole pixel.
_SIZES = 128  # Sizes are rounded to half this many steps for each doubling, so that a zoom reuses pictures.


class Strike(NamedTuple):
    """A font at one size and with one outline, both in texels. An `em` of 0 is a pixel font's own grid."""

    font: Variant
    em: float
    outline: float
    texel: float
    """The physical pixels that one texel covers."""
    phases: int

    @staticmethod
    def of(font: Variant, em: float, outline: float) -> Strike:
        """Return the strike for a size and an outline in physical pixels. An outline is at most an em."""
        outline = min(outline, em)
        if (square := font.face.pixel * em) > 0.99:
            return Strike(font, 0.0, max(round(outline / square), 1) if outline else 0, square, 1)
        texel = max(em / LARGEST_EM, 1.0)
        fraction, exponent = math.frexp(em / texel)
        em = math.ldexp(round(fraction * _SIZES) / _SIZES, exponent)
        phases = PHASES if em <= _SMALL_EM else 1
        return Strike(font, em, math.ceil(outline / texel * PHASES) / PHASES, texel, phases)


class Sprite(NamedTuple):
    """A glyph or an [img], ready to draw. Lengths are texels of its strike, from the pen on the baseline."""

    texture: Texture | None = None
    left: float = 0.0
    top: float = 0.0
    width: float = 0.0
    height: float = 0.0
    source: tuple[int, int, int, int] = (0, 0, 0, 0)
    flags: int = 0
    is_colored: bool = False

    @staticmethod
    def of_picture(picture: InlinePicture) -> Sprite:
        """Return an [img], whose lengths are in ems."""
        left, top, width, height = picture.box
        return Sprite(picture.texture, left, top - PICTURE_ASCENT, width, height, picture.source, 0, True)


class GlyphCache:
    """Makes each glyph once. It is bounded, and does not keep fonts alive."""

    def __init__(self) -> None:
        self.sprites: Cache[tuple[float, ...], Sprite] = Cache(32 << 20)
        self._fonts: weakref.WeakKeyDictionary[Variant, int] = weakref.WeakKeyDictionary()
        # Below zero, so that they differ from the ids that come from the game's process.
        self._ids = itertools.count(-1, -1)

    def sprite(self, strike: Strike, glyph: int, phase: int) -> Sprite:
        """Return a glyph that starts `phase` quarters of a pixel to the right."""
        font, em, outline, _, _ = strike
        number = self._fonts.get(font) or self._fonts.setdefault(font, next(self._ids))
        key = (number, em, outline, glyph, phase)
        if (sprite := self.sprites.get(key)) is not None:
            return sprite
        if em:
            bitmap = smooth_glyph(font, glyph, em, phase / PHASES, outline)
        else:
            bitmap = pixel_glyph(font, glyph, int(outline))
        if bitmap is None:
            return self.sprites.put(key, Sprite(), 0)
        texture = Texture(bitmap.pixels, False, id=next(self._ids))
        box = bitmap.left, bitmap.top, texture.width, texture.height
        sprite = Sprite(texture, *box, flags=0 if em else NEAREST, is_colored=bitmap.colored)
        return self.sprites.put(key, sprite, bitmap.pixels.nbytes)
