"""Recognising a pixel font: one whose letters are squares on a grid."""

from __future__ import annotations

import numpy as np
import uharfbuzz as hb

_SAMPLE = "AGQSaegks0248"
_MOST_PIXELS = 48  # to an em
_TOLERANCE = 0.06  # of a pixel


class _Corners:
    """A pen that notes the points of outlines, and whether all their edges are level or upright."""

    def __init__(self) -> None:
        self.points: list[tuple[float, float]] = []
        self.is_square = True

    def moveTo(self, point: tuple[float, float]) -> None:
        self.points.append(point)

    def lineTo(self, point: tuple[float, float]) -> None:
        self.is_square &= point[0] == self.points[-1][0] or point[1] == self.points[-1][1]
        self.points.append(point)

    def curveTo(self, *_: object) -> None:
        self.is_square = False

    qCurveTo = curveTo

    def closePath(self) -> None:
        pass


def pixel_size(font: hb.Font) -> float:
    """Return the side of a pixel font's squares in the font's own units, or 0 for any other font."""
    glyphs = [glyph for letter in _SAMPLE if (glyph := font.get_nominal_glyph(ord(letter)))]
    pen = _Corners()
    for glyph in glyphs or range(1, min(font.face.glyph_count, 40)):
        font.draw_glyph_with_pen(glyph, pen)
    if not (pen.is_square and np.any(pen.points)):
        return 0.0
    places = np.unique(np.abs(pen.points))
    # The farthest corner lies a whole number of pixels from the origin. Try the coarsest grid first.
    for count in range(3, _MOST_PIXELS + 1):
        pixel = float(places[-1]) / count
        if np.abs(places / pixel - np.rint(places / pixel)).max() < _TOLERANCE:
            per_em = font.face.upem / pixel
            return font.face.upem / round(per_em) if abs(per_em - round(per_em)) < _TOLERANCE else pixel
    return 0.0
