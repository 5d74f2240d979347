"""Laying a text out in lines. The game and the renderers both call it, so they always agree.

Lengths come from the font's outlines and scale with the size exactly, so a text wraps in the same places at
any zoom.
"""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate

from msgspec import Struct
from msgspec.structs import astuple

from tickwright.core.vec2 import Vec2
from tickwright.frame.packet import Text, TextStyle
from tickwright.text.bidi import blank_tail, visual_order
from tickwright.text.fonts import Face, face_of, fallbacks, on_release
from tickwright.text.markup import PLAIN, Styled, parse_markup
from tickwright.text.segments import character_bounds, line_breaks
from tickwright.text.shaping import Piece, Run, Shaper, shape_run

MAX_TEXT_LENGTH = 100_000
ALIGN_SHARES = {"start": 0.0, "left": 0.0, "center": 0.5, "right": 1.0, "end": 1.0}
PICTURE_ASCENT = 0.85
"""How much of an [img], which is one em high, stands above the baseline."""

_LINE_ENDS = re.compile(r"\r\n|[\n\r\u2028\u2029]|\Z")
_SOFT_HYPHEN = "\xad"
_HANGING = " \t\u200b\u3000"  # These take no room at the end of a wrapped line.
_SLACK = 0.5  # ems by which a line can be narrower than it was within its paragraph


class Line(Struct, gc=False):
    """The characters from `start` to `end`, without the line end or the spaces at which it wrapped."""

    start: int
    end: int
    level: int
    """1 if its paragraph runs from right to left, and otherwise 0."""
    runs: list[Run]
    """From left to right."""
    width: float
    height: float
    baseline: float
    left: float = 0.0
    top: float = 0.0


class Layout(Struct, gc=False):
    """A block of lines. Lengths are in units from its top left corner. It is shared, so do not change it."""

    text: str
    """Without its tags. Every index refers to this."""
    lines: list[Line]
    width: float
    """Of the widest line."""
    height: float
    is_animated: bool = False

    @property
    def size(self) -> Vec2:
        return Vec2(self.width, self.height)

    @property
    def character_count(self) -> int:
        """How many characters a reader would count, and `visible_characters` does."""
        return len(character_bounds(self.text)) - 1

    @property
    def right_to_left(self) -> bool:
        """Whether the first paragraph runs that way."""
        return bool(self.lines[0].level)


class _Recent:
    """The layouts used lately, up to a total of characters. When that is reached, the older half goes."""

    BUDGET = 120_000
    OVERHEAD = 16  # what a layout costs beside its characters

    def __init__(self) -> None:
        self.newer: dict[Hashable, Layout] = {}
        self.older: dict[Hashable, Layout] = {}
        self._size = 0

    def keep(self, key: Hashable, layout: Layout) -> Layout:
        if self._size > self.BUDGET:
            self.older, self.newer, self._size = self.newer, {}, 0
        self._size += len(layout.text) + self.OVERHEAD
        self.newer[key] = layout
        return layout

    def clear(self) -> None:
        self.newer, self.older = {}, {}


_recent = _Recent()
on_release.append(_recent.clear)


def lay_out(text: str, style: TextStyle, pictures: tuple[float, ...] = ()) -> Layout:
    """Shape a text and break it into lines. An empty text is one line high.

    `pictures` gives the width in ems of each [img]. What is past MAX_TEXT_LENGTH is left out.
    """
    # The key holds faces, not the fonts themselves, so that a font is still released with its last user.
    faces = tuple(map(face_of, style.fonts)) if style.fonts else ()
    key = (text, faces, astuple(style)[1:], pictures)
    return _recent.newer.get(key) or _recent.keep(
        key, _recent.older.get(key) or _lay_out(text[:MAX_TEXT_LENGTH], style, faces, pictures)
    )


def layout_of(item: Text) -> Layout:
    """Return the layout of a text that a frame holds."""
    widths = tuple(picture.width for picture in item.pictures) if item.pictures else ()
    return lay_out(item.text, item.style, widths)


def _lay_out(text: str, style: TextStyle, faces: tuple[Face, ...], pictures: tuple[float, ...]) -> Layout:
    has_tags = style.markup and "[" in text
    fonts = fallbacks(faces, style.weight, False)
    if not has_tags and fonts.plain.issuperset(text):
        # Scores and timers change in every frame, and are one run on one line.
        font, size = fonts.first, style.size
        run = shape_run(text, 0, len(text), 0, font, size, PLAIN, style.language)
        if text and not 0 < style.wrap < run.width:
            height = (font.ascent + font.descent) * size
            line = Line(0, len(text), 0, [run], run.width, height, font.ascent * size)
            return Layout(text, [line], run.width, height)

    styled = parse_markup(text) if has_tags else Styled(text)
    shaper = Shaper(styled, style, faces, pictures)
    lines: list[Line] = []
    start = 0
    for line_end in _LINE_ENDS.finditer(shaper.text):
        lines += _Paragraph(shaper, start, line_end.start()).lines(style.wrap)
        start = line_end.end()

    width, top = max(line.width for line in lines), 0.0
    for line in lines:
        share = ALIGN_SHARES[style.align]
        is_mirrored = line.level and style.align in ("start", "end")
        line.left = (width - line.width) * (1 - share if is_mirrored else share)
        line.top, line.baseline = top, top + line.baseline
        top += line.height * style.line_spacing
    return Layout(styled.text, lines, width, lines[-1].top + lines[-1].height, styled.moves)


class _Paragraph:
    """The text between two line ends."""

    def __init__(self, shaper: Shaper, start: int, end: int) -> None:
        self._shaper, self._start, self._end = shaper, start, end
        self._level, self._pieces = shaper.pieces(start, end)
        self._piece_starts = [piece.start for piece in self._pieces]

    def lines(self, wrap: float) -> Iterator[Line]:
        """Yield lines that are each as full as `wrap` allows. A word that is too long by itself is broken."""
        whole = self._line(self._start, self._end)
        if not 0 < wrap < whole.width - 1e-6:
            yield whole
            return
        text, first = self._shaper.text[self._start : self._end], self._start
        widths = [0.0] * len(text)
        for run in whole.runs:
            for cluster, width in run.cluster_widths():
                widths[cluster - first] += width
        # The paragraph's own widths say roughly where a line ends. Shaping the line then says if it fits.
        reach = list(accumulate(widths, initial=0.0))
        room = wrap + _SLACK * max(piece.size for piece in self._pieces)
        characters = character_bounds(text)
        between_words = [*sorted(set(line_breaks(text)).intersection(characters)), len(text)]
        start = 0
        while start < len(text):
            farthest = max(bisect_right(reach, reach[start] + room, start) - 1, start + 1)
            while farthest < len(text) and text[farthest] in _HANGING:
                farthest += 1
            words = between_words[bisect_right(between_words, start) : bisect_right(between_words, farthest)]
            at = bisect_right(characters, start)
            letters = characters[at : max(bisect_right(characters, farthest), at + 1)]
            # An indent is no line of its own.
            ends = [end for end in reversed(words) if end == len(text) or text[start:end].strip(_HANGING)]
            for end in (*ends, *reversed(letters)):
                line = self._wrapped_line(first + start, first + end, wrap)
                if line.width <= wrap + 1e-6:
                    break
            yield line
            start = end
            while start < len(text) and text[start] == " " and _has(characters, start + 1):
                start += 1

    def _wrapped_line(self, start: int, end: int, wrap: float) -> Line:
        text = self._shaper.text
        if end == self._end and (line := self._line(start, end)).width <= wrap + 1e-6:
            return line
        is_hyphenated = end < self._end and text[end - 1] == _SOFT_HYPHEN
        return self._line(start, start + len(text[start:end].rstrip(_HANGING)), is_hyphenated)

    def _line(self, start: int, end: int, is_hyphenated: bool = False) -> Line:
        shaper = self._shaper
        shaped_end = end - is_hyphenated
        blanks = blank_tail(shaper.text, start, shaped_end)
        parts: list[list[Run]] = []
        for piece in self._pieces_in(start, shaped_end):
            first, stop = max(piece.start, start), min(piece.end, shaped_end)
            cut = stop if piece.level == self._level else min(max(blanks, first), stop)
            if first < cut:
                parts.append(shaper.shape(piece, first, cut, piece.level))
            if cut < stop:
                parts.append(shaper.shape(piece, cut, stop, self._level))
        if is_hyphenated:
            parts.append([shaper.hyphen(shaped_end, parts[-1][0].level if parts else self._level)])
        runs = [run for index in visual_order([part[0].level for part in parts]) for run in parts[index]]

        fonts, size = shaper.fonts_for(shaper.look_at(start))
        ascent, descent, x = fonts.first.ascent * size, fonts.first.descent * size, 0.0
        for run in runs:
            run.x, x = x, x + run.width
            above, below = (run.font.ascent, run.font.descent) if run.font else (PICTURE_ASCENT, 0.0)
            ascent, descent = max(ascent, above * run.size), max(descent, below * run.size)
        return Line(start, end, self._level, runs, x, ascent + descent, ascent)

    def _pieces_in(self, start: int, end: int) -> list[Piece]:
        starts = self._piece_starts
        return self._pieces[bisect_right(starts, start) - 1 : bisect_left(starts, end)] if start < end else []


def _has(ordered: Sequence[int], value: int) -> bool:
    return ordered[bisect_left(ordered, value)] == value
