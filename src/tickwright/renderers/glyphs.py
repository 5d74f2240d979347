"""Text as textures, rasterised at the size that it has in physical pixels."""

from __future__ import annotations

import itertools
import math
import weakref
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from tickwright.frame.looks import FLIP_X, FLIP_Y, NEAREST, TRANSPOSE
from tickwright.frame.packet import Stamp, Text
from tickwright.frame.resources import MAX_TEXTURE_SIDE, FontData, Texture
from tickwright.frame.text import default_font, layout, open_font
from tickwright.renderers.cache import Cache
from tickwright.renderers.transform import Transform

LARGEST_EM = 512  # Larger text is stretched from this many pixels.
_PIECE_WIDTH = 960  # Lines are cut into pieces of about this many pixels at most, which share pages.
_PHASES = 4  # A glyph starts on a quarter of a pixel.
_FINE_EM = 40  # Smaller glyphs are drawn large and scaled down, since hinting would space them unevenly.
_SHARES = {"left": 0.0, "center": 0.5, "right": 1.0}


class _Glyph(NamedTuple):
    mask: NDArray[np.uint8]
    left: int  # from the pen on the baseline to the mask's corner
    top: int


class _Piece(NamedTuple):
    texture: Texture | None
    left: int
    top: int


class TextRaster:
    """Turns text into stamps. Its caches are bounded, and do not keep fonts alive."""

    def __init__(self) -> None:
        self.clip = (0, 0, 0, 0)  # Text outside these pixels is not rasterised.
        self.pieces: Cache[tuple[int, float, str, int], _Piece] = Cache(16 << 20)
        self._glyphs: Cache[tuple[int, float, str, int], _Glyph] = Cache(8 << 20)
        self._sizes: Cache[tuple[int, float], FreeTypeFont] = Cache(32 << 20)
        self._fonts: weakref.WeakKeyDictionary[FontData, int] = weakref.WeakKeyDictionary()
        # Below zero, so that they differ from the ids that come from the game's process.
        self._ids = itertools.count(-1, -1)

    def stamps(self, text: Text, transform: Transform) -> Iterator[Stamp]:
        """Yield the pieces of a text that may show."""
        scale_x, scale_y = text.scale
        shown = text.size * transform.scale * max(abs(scale_x), abs(scale_y))
        if not (0.5 <= shown < 1e7 and math.isfinite(text.x + text.y + text.rotation + text.line_spacing)):
            return
        font = text.font or default_font()
        block = layout(text.text, text.size, font, text.wrap, text.line_spacing)
        em = round(min(shown, LARGEST_EM), 2)
        pixels = em / text.size  # of the raster, for each unit of the text
        angle = math.radians(text.rotation)
        local = Transform(math.cos(angle), math.sin(angle), text.x, text.y)
        left, top, width, height = self.clip
        letters = max(int(_PIECE_WIDTH / em), 1)
        flags = text.flags & ~(FLIP_X | FLIP_Y | TRANSPOSE | NEAREST)

        for number, line in enumerate(block.lines):
            x = (block.width - line.width * text.size) * _SHARES[text.align] - text.pivot[0] * block.width
            y = block.ascent + number * block.line_height - text.pivot[1] * block.height
            for first in range(0, len(line.text), letters):
                starts = line.starts[first : first + letters]
                middle = x + (starts[0] + starts[-1]) / 2 * text.size
                at_x, at_y = transform.apply(*local.apply(middle * scale_x, y * scale_y))
                reach = ((starts[-1] - starts[0]) / 2 + 2) * shown
                if not (-reach < at_x - left < width + reach and -reach < at_y - top < height + reach):
                    continue
                pen, phase = divmod(round(starts[0] * em * _PHASES), _PHASES)
                piece = self._piece(font, em, line.text[first : first + letters], starts, phase)
                if (texture := piece.texture) is not None:
                    pivot_x = -(x * pixels + pen + piece.left) / texture.width
                    pivot_y = -(y * pixels + piece.top) / texture.height
                    yield Stamp(
                        texture,
                        text.x,
                        text.y,
                        texture.width / pixels * scale_x,
                        texture.height / pixels * scale_y,
                        rotation=text.rotation,
                        pivot=(pivot_x, pivot_y),
                        color=text.color,
                        layer=text.layer,
                        flags=flags,
                    )

    def _piece(self, font: FontData, em: float, text: str, starts: tuple[float, ...], phase: int) -> _Piece:
        face = self._fonts.get(font)
        if face is None:
            face = self._fonts[font] = next(self._ids)
        piece = self.pieces.get((face, em, text, phase))
        if piece is not None:
            return piece

        placed = []
        for letter, start in zip(text, starts, strict=True):
            pen, own_phase = divmod(round((start - starts[0]) * em * _PHASES) + phase, _PHASES)
            glyph = self._glyph(font, face, max(round(em * 4) / 4, 1), letter, own_phase)
            if glyph.mask.size:
                placed.append((glyph.mask, pen + glyph.left, glyph.top))
        if not placed:
            return self.pieces.put((face, em, text, phase), _Piece(None, 0, 0), 0)

        # An empty pixel all round keeps the edges smooth when the text is turned.
        left, top = min(x for _, x, _ in placed) - 1, min(y for _, _, y in placed) - 1
        right = max(x + mask.shape[1] for mask, x, _ in placed) + 1
        bottom = max(y + mask.shape[0] for mask, _, y in placed) + 1
        pixels = np.full((bottom - top, right - left), 0x00FFFFFF, "<u4")[..., None].view(np.uint8)
        for mask, x, y in placed:
            spot = pixels[y - top : y - top + mask.shape[0], x - left : x - left + mask.shape[1], 3]
            np.maximum(spot, mask, out=spot)
        texture = Texture(pixels[:MAX_TEXTURE_SIDE, :MAX_TEXTURE_SIDE], False, id=next(self._ids))
        return self.pieces.put((face, em, text, phase), _Piece(texture, left, top), pixels.nbytes)

    def _glyph(self, font: FontData, face: int, em: float, letter: str, phase: int) -> _Glyph:
        glyph = self._glyphs.get((face, em, letter, phase))
        if glyph is not None:
            return glyph
        if em <= _FINE_EM:
            glyph = _scaled_down(self._rasterise(font, face, em * _PHASES, letter), phase)
        elif phase:
            # Pillow draws on whole pixels only; a share of each column moves to the next one.
            mask, left, top = self._glyph(font, face, em, letter, 0)
            if mask.size:
                wide = np.zeros((mask.shape[0], mask.shape[1] + 1), np.uint16)
                wide[:, :-1] = mask * np.uint16(_PHASES - phase)
                wide[:, 1:] += mask * np.uint16(phase)
                mask = (wide // _PHASES).astype(np.uint8)
            glyph = _Glyph(mask, left, top)
        else:
            glyph = self._rasterise(font, face, em, letter)
        return self._glyphs.put((face, em, letter, phase), glyph, glyph.mask.nbytes)

    def _rasterise(self, font: FontData, face: int, em: float, letter: str) -> _Glyph:
        try:
            sized = self._sizes.get((face, em))
            if sized is None:
                sized = self._sizes.put((face, em), open_font(font.data, em), len(font.data))
            left, top, right, bottom = map(int, sized.getbbox(letter, anchor="ls"))
            image = Image.new("L", (right - left, bottom - top))
            ImageDraw.Draw(image).text((-left, -top), letter, 255, sized, anchor="ls")
        except OSError:  # One damaged glyph must not cost the whole picture.
            return _Glyph(np.zeros((0, 0), np.uint8), 0, 0)
        return _Glyph(np.asarray(image), left, top)


def _scaled_down(large: _Glyph, phase: int) -> _Glyph:
    """Average each square of _PHASES pixels of a glyph, after moving it `phase` of them to the right."""
    if not large.mask.size:
        return large
    (left, before), (top, above) = divmod(large.left + phase, _PHASES), divmod(large.top, _PHASES)
    height, width = large.mask.shape
    mask = np.pad(large.mask, ((above, -(above + height) % _PHASES), (before, -(before + width) % _PHASES)))
    return _Glyph(np.asarray(Image.fromarray(mask).reduce(_PHASES)), left, top)
