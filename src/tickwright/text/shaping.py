"""Cutting a paragraph into pieces of one font, script and direction, and having HarfBuzz shape each."""

from __future__ import annotations

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import uharfbuzz as hb
from msgspec import Struct
from msgspec.structs import replace

from tickwright.frame.packet import TextStyle
from tickwright.text.bidi import resolve_levels
from tickwright.text.fonts import SEMIBOLD, Face, Fallbacks, Variant, fallbacks
from tickwright.text.markup import Look, Styled
from tickwright.text.segments import character_bounds

GLYPH = struct.Struct("<5i")
"""How a run stores each `Glyph`. Bytes are quick to make, and NumPy reads a whole frame's at once."""

CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")

_TAB_COLUMNS = 4
_CONTEXT = 8  # characters on each side of a run; HarfBuzz looks at five
_BOLD, _BLACK = 700, 900
_ONE_SCRIPT = {"Hira": "Hani", "Kana": "Hani"}  # Japanese mixes them within a word.


class Glyph(NamedTuple):
    """One glyph as HarfBuzz gives it, in the font's own units, with y upward."""

    id: int
    cluster: int
    """The index in the text of the first character that it shows."""
    x_offset: int
    y_offset: int
    advance: int


class Run(Struct, gc=False):
    """Characters of one look, font and direction, with their glyphs from left to right.

    With no font it is an [img], and its one glyph is the picture's number. `x` counts from the line's left.
    """

    start: int
    end: int
    level: int
    font: Variant | None
    size: float
    look: Look
    width: float
    packed: bytes
    x: float = 0.0

    @property
    def glyphs(self) -> list[Glyph]:
        return list(map(Glyph._make, GLYPH.iter_unpack(self.packed)))

    @property
    def unit(self) -> float:
        """The length, in the game's units, of one of the font's."""
        return self.size * self.font.unit if self.font else 0.0

    def cluster_widths(self) -> Iterator[tuple[int, float]]:
        """Yield the first index and the width of each cluster of glyphs, from left to right."""
        if self.font is None or not self.packed:
            yield self.start, self.width
            return
        unit = self.unit
        for cluster, glyphs in groupby(GLYPH.iter_unpack(self.packed), lambda glyph: glyph[1]):
            yield cluster, sum(glyph[4] for glyph in glyphs) * unit


class Piece(Struct, gc=False):
    """What can be shaped in one go. A tab has its number of `spaces`, and a picture has no font."""

    start: int
    end: int
    level: int
    font: Variant | None
    size: float
    spaces: int = 0


class Shaper:
    """Shapes parts of one text. `pictures` gives the width in ems of each [img]."""

    def __init__(
        self, styled: Styled, style: TextStyle, faces: tuple[Face, ...], pictures: tuple[float, ...]
    ) -> None:
        self._styled, self._style, self._faces = styled, style, faces
        # Control characters give way to a space of no width, so that every index stays the same.
        self.text = CONTROLS.sub("\u200b", styled.text)
        self._pictures = {index: number for number, (index, _) in enumerate(styled.pictures)}
        self._picture_widths = pictures

    def look_at(self, index: int) -> Look:
        return self._styled.looks[bisect_right(self._styled.starts, index) - 1]

    def fonts_for(self, look: Look) -> tuple[Fallbacks, float]:
        """Return the fonts and the size that a look asks for."""
        weight = self._style.weight
        if look.bold:
            weight = _BOLD if weight < SEMIBOLD else max(weight, _BLACK)
        return fallbacks(self._faces, weight, look.italic), look.size or self._style.size

    def pieces(self, start: int, end: int) -> tuple[int, list[Piece]]:
        """Return a paragraph's level, and its pieces in the order of the text."""
        paragraph = self.text[start:end]
        fonts, size = self.fonts_for(look := self.look_at(start))
        if paragraph and len(self._styled.looks) == 1 and fonts.plain.issuperset(paragraph):
            return 0, [Piece(start, end, 0, fonts.first, size)]

        base, levels = resolve_levels(paragraph)
        script = next(filter(None, map(_script_of, paragraph)), "")
        pieces: list[Piece] = []
        last: object = None
        column = 0
        for first, stop in pairwise(character_bounds(paragraph)):
            character, index = paragraph[first:stop], start + first
            if (here := self.look_at(index)) is not look:
                fonts, size = self.fonts_for(look := here)
            spaces = _TAB_COLUMNS - column % _TAB_COLUMNS if character == "\t" else 0
            column += spaces or 1
            script = _script_of(character[0]) or script
            font = fonts.find(character) or fonts.find(character[0]) or fonts.first
            is_picture = index in self._pictures
            kind = index if spaces or is_picture else (levels[first], font, size, script)
            if kind == last:
                pieces[-1].end = start + stop
            else:
                pieces.append(
                    Piece(index, start + stop, levels[first], None if is_picture else font, size, spaces)
                )
            last = kind
        return base, pieces

    def shape(self, piece: Piece, start: int, end: int, level: int) -> list[Run]:
        """Return the runs, from left to right, of a part of a piece."""
        font, size, look = piece.font, piece.size, self.look_at(start)
        if font is None:
            number = self._pictures[piece.start]
            width = self._picture_widths[number] * size if number < len(self._picture_widths) else 0.0
            packed = GLYPH.pack(number, start, 0, 0, 0) if width else b""
            return [Run(start, end, level, None, size, look, width, packed)]
        if piece.spaces:
            space = shape_run(" ", 0, 1, 0, font, size, look, self._style.language)
            return [Run(start, end, level, font, size, look, space.width * piece.spaces, b"")]
        run = shape_run(self.text, start, end, level, font, size, look, self._style.language)
        starts = self._styled.starts
        return [run] if bisect_right(starts, start) == bisect_right(starts, end - 1) else self._by_look(run)

    def hyphen(self, index: int, level: int) -> Run:
        """Return the hyphen that shows where a line breaks at the soft hyphen with this index."""
        fonts, size = self.fonts_for(look := self.look_at(index))
        run = shape_run("-", 0, 1, level, fonts.find("-") or fonts.first, size, look, self._style.language)
        packed = b"".join(GLYPH.pack(*glyph._replace(cluster=index)) for glyph in run.glyphs)
        return replace(run, start=index, end=index + 1, packed=packed)

    def _by_look(self, whole: Run) -> list[Run]:
        """Part a run where its colour or motion changes. Letters still join and kern across the cut."""
        groups = [(look, list(some)) for look, some in groupby(whole.glyphs, lambda g: self.look_at(g[1]))]
        starts = [min(glyph.cluster for glyph in glyphs) for _, glyphs in groups]
        ends = dict(pairwise([*sorted(starts), whole.end]))
        return [
            replace(
                whole,
                start=start,
                end=ends[start],
                look=look,
                width=sum(glyph.advance for glyph in glyphs) * whole.unit,
                packed=b"".join(GLYPH.pack(*glyph) for glyph in glyphs),
            )
            for start, (look, glyphs) in zip(starts, groups, strict=True)
        ]


def shape_run(
    text: str, start: int, end: int, level: int, font: Variant, size: float, look: Look, language: str
) -> Run:
    """Shape a part of a text. HarfBuzz sees what is around it, so Arabic letters join across its ends."""
    buffer = hb.Buffer()
    # It copies all that it is given, so a text of many runs would take time by the square of its length.
    first = start - _CONTEXT if start > _CONTEXT else 0
    buffer.add_str(text[first : end + _CONTEXT], start - first, end - start)
    buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", language
    buffer.guess_segment_properties()
    hb.shape(font.hb, buffer)
    pack, glyphs, width = GLYPH.pack, [], 0
    for info, place in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
        x_offset, y_offset, advance, _ = place.position
        glyphs.append(pack(info.codepoint, first + info.cluster, x_offset, y_offset, advance))
        width += advance
    return Run(start, end, level, font, size, look, width * font.unit * size, b"".join(glyphs))


@lru_cache(maxsize=16384)
def _script_of(letter: str) -> str:
    """Return a character's script, or "" for those that all scripts share."""
    buffer = hb.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    script = buffer.script or ""
    return _ONE_SCRIPT.get(script, script)
