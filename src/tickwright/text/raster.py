"""Pictures of glyphs, made by HarfBuzz, so that every renderer and every system draws the same."""

from __future__ import annotations

import io
import math
from typing import NamedTuple, TypeAlias

import numpy as np
import uharfbuzz as hb
from numpy.typing import NDArray

from tickwright.text.fonts import Variant

Bytes: TypeAlias = NDArray[np.uint8]

_LARGEST = 4096  # pixels on a side; a glyph that claims more is damaged
_FINE_EM = 128  # Below it, outlines are made at four times the size, so that their width can be a fraction.


class Bitmap(NamedTuple):
    """RGBA bytes with straight alpha, and the pixels from the pen on the baseline to their top left corner.

    One that is not `colored` is white, to be tinted.
    """

    pixels: Bytes
    left: int
    top: int
    colored: bool = False


class _Mask(NamedTuple):
    alpha: Bytes
    left: int
    top: int


def smooth_glyph(font: Variant, glyph: int, em: float, shift: float, outline: float) -> Bitmap | None:
    """Draw a glyph at `em` pixels to the em, `shift` of a pixel to the right. Return None if it is blank.

    With an `outline` above 0, the result is its silhouette, grown by that many pixels all round.
    """
    if not outline:
        return _color_glyph(font, glyph, em, shift) or _white(_mask(font, glyph, em, shift))
    fine = 4 if em < _FINE_EM else 1
    if colored := _color_glyph(font, glyph, em * fine, shift * fine):
        mask: _Mask | None = _Mask(colored.pixels[..., 3], colored.left, colored.top)
    else:
        mask = _mask(font, glyph, em * fine, shift * fine)
    if mask is None:
        return None
    radius = max(round(outline * fine), 1)
    spans = [math.isqrt(radius * (radius + 1) - row * row) for row in range(radius + 1)]
    return _white(_reduced(_grown(mask, spans), fine))


def pixel_glyph(font: Variant, glyph: int, outline: int) -> Bitmap | None:
    """Draw a glyph of a pixel font with one pixel for each of its squares. An outline has square corners."""
    mask = _mask(font, glyph, 1 / font.face.pixel, 0.0)
    if mask is None:
        return None
    mask = mask._replace(alpha=np.where(mask.alpha > 127, 255, 0).astype(np.uint8))
    return _white(_grown(mask, [outline] * (outline + 1)) if outline else mask)


def _fits(font: Variant, glyph: int, em: float) -> bool:
    box = font.hb.get_glyph_extents(glyph)
    return bool(box and 0 < max(abs(box.width), abs(box.height)) * font.unit * em < _LARGEST)


def _mask(font: Variant, glyph: int, em: float, shift: float) -> _Mask | None:
    if not _fits(font, glyph, em):
        return None
    pen = hb.RasterDraw()
    pen.transform = (em * font.unit, 0, 0, -em * font.unit, shift, 0)
    pen.draw_glyph(font.hb, glyph)
    image = pen.render()
    if image is None or not (box := image.extents).width * box.height:
        return None
    rows = np.frombuffer(image.buffer, np.uint8).reshape(box.height, box.stride)
    return _Mask(rows[:, : box.width], box.x_origin, box.y_origin)


def _white(mask: _Mask | None) -> Bitmap | None:
    """Return a mask as the alpha of white. An empty pixel all round keeps its edges smooth when it turns."""
    if mask is None:
        return None
    height, width = mask.alpha.shape
    pixels = np.full((height + 2, width + 2, 1), 0x00FFFFFF, "<u4").view(np.uint8)
    pixels[1:-1, 1:-1, 3] = mask.alpha
    return Bitmap(pixels, mask.left - 1, mask.top - 1)


def _grown(mask: _Mask, spans: list[int]) -> _Mask:
    """Spread a mask by a brush that reaches `spans[n]` pixels sideways in the row n from its middle."""
    radius = len(spans) - 1
    height, width = mask.alpha.shape
    grown = np.zeros((height + 2 * radius, width + 2 * radius), np.uint8)
    wide = np.zeros((height, width + 2 * radius), np.uint8)
    reached = -1
    for row in range(radius, -1, -1):
        for reach in range(reached + 1, spans[row] + 1):
            for left in (radius - reach, radius + reach):
                np.maximum(wide[:, left : left + width], mask.alpha, out=wide[:, left : left + width])
        reached = spans[row]
        for top in (radius - row, radius + row):
            np.maximum(grown[top : top + height], wide, out=grown[top : top + height])
    return _Mask(grown, mask.left - radius, mask.top - radius)


def _reduced(mask: _Mask, factor: int) -> _Mask:
    """Average each square of `factor` pixels."""
    (left, before), (top, above) = divmod(mask.left, factor), divmod(mask.top, factor)
    height, width = mask.alpha.shape
    alpha = np.pad(mask.alpha, ((above, -(above + height) % factor), (before, -(before + width) % factor)))
    rows = alpha.reshape(-1, factor, alpha.shape[1]).sum(axis=1, dtype=np.uint16)
    sums = sum((rows[:, column::factor] for column in range(1, factor)), rows[:, ::factor])
    return _Mask(((sums + factor**2 // 2) // factor**2).astype(np.uint8), left, top)


def _color_glyph(font: Variant, glyph: int, em: float, shift: float) -> Bitmap | None:
    """Draw a glyph that has colours of its own: layers (COLR), or a PNG picture (CBDT, sbix)."""
    face = font.face.hb
    if not (font.face.has_color and _fits(font, glyph, em)):
        return None
    scale, box = em * font.unit, font.hb.get_glyph_extents(glyph)
    if face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph):
        brush = hb.RasterPaint()
        brush.transform = (scale, 0, 0, -scale, shift, 0)
        brush.foreground = hb.Color(255, 255, 255, 255)
        brush.set_glyph_extents(box)
        brush.paint_glyph(font.hb, glyph)
        if (painted := brush.render()) is None:
            return None
        left, top, width, height, stride = painted.extents
        rows = np.frombuffer(painted.buffer, np.uint8).reshape(height, stride // 4, 4)
        pixels = rows[:, :width, [2, 1, 0, 3]]
        pixels[..., :3] = np.minimum(pixels[..., :3] * np.uint16(255) // np.maximum(pixels[..., 3:], 1), 255)
    elif png := font.hb.get_glyph_color_png(glyph):
        from PIL import Image

        left, top = round(box.x_bearing * scale + shift), round(-box.y_bearing * scale)
        size = max(round(box.width * scale), 1), max(round(-box.height * scale), 1)
        try:
            image = Image.open(io.BytesIO(png.data), formats=["PNG"]).convert("RGBA")
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            return None  # One damaged glyph must not cost the whole picture.
        pixels = np.asarray(image.resize(size, Image.Resampling.LANCZOS))
    else:
        return None
    return Bitmap(np.pad(pixels, ((1, 1), (1, 1), (0, 0))), left - 1, top - 1, True)
