"""What a text field asks: where the caret is, what the pointer is on, and where the keys go.

Indices are those of the string, and results always lie between whole characters. Where two directions meet,
the caret stands beside the text that runs the paragraph's way.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from tickwright.core.rect import Rect
from tickwright.core.vec2 import VecLike
from tickwright.text.layout import Layout, Line
from tickwright.text.segments import character_bounds, characters, word_bounds

__all__ = [
    "caret",
    "characters",
    "index_at",
    "next_character",
    "next_word",
    "previous_character",
    "previous_word",
    "selection",
    "step",
    "word_at",
]


class _Cell(NamedTuple):
    """The room that one character takes on its line."""

    start: int
    end: int
    left: float
    right: float
    level: int


def caret(layout: Layout, index: int) -> Rect:
    """Return the caret before a character, as a rectangle of no width."""
    line = layout.lines[_line_number(layout, index)]
    stops = _stops(layout, line)
    return Rect(stops[_stop_before(stops, index)], line.top, 0.0, line.height)


def index_at(layout: Layout, point: VecLike) -> int:
    """Return the index whose caret is nearest to a point."""
    number = max(bisect_right(layout.lines, point[1], key=lambda line: line.top) - 1, 0)
    stops = _own_stops(layout, number)
    return min(stops, key=lambda index: abs(stops[index] - point[0]))


def selection(layout: Layout, start: int, end: int) -> list[Rect]:
    """Return the rectangles that cover the characters between two indices, which may come in any order."""
    start, end = sorted((start, end))
    found = []
    for line in layout.lines[_line_number(layout, start) : _line_number(layout, end) + 1]:
        spans: list[list[float]] = []
        for cell in _cells(layout, line):
            if start <= cell.start < end and cell.right > cell.left:
                if spans and abs(spans[-1][1] - cell.left) < 1e-6:
                    spans[-1][1] = cell.right
                else:
                    spans.append([cell.left, cell.right])
        found += [Rect(left, line.top, right - left, line.height) for left, right in spans]
    return found


def step(layout: Layout, index: int, direction: int) -> int:
    """Return where the Left key (-1) or the Right key (1) takes the caret, on to the next line at an end."""
    number = _line_number(layout, index)
    level = layout.lines[number].level
    order = _from_the_left(layout, number)
    place = order.index(_stop_before(_own_stops(layout, number), index))
    if 0 <= place + direction < len(order):
        return order[place + direction]
    onward = -direction if level else direction
    if not 0 <= number + onward < len(layout.lines):
        return order[place]
    stops = _own_stops(layout, number + onward)
    return min(stops) if onward > 0 else max(stops)


def previous_character(text: str, index: int) -> int:
    """Return where the character before an index begins."""
    bounds = character_bounds(text)
    return bounds[max(bisect_left(bounds, index) - 1, 0)]


def next_character(text: str, index: int) -> int:
    """Return where the character at an index ends."""
    bounds = character_bounds(text)
    return bounds[min(bisect_right(bounds, index), len(bounds) - 1)]


def previous_word(text: str, index: int) -> int:
    """Return the last start of a word before an index, or 0."""
    return max((start for start, _ in _words(text) if start < index), default=0)


def next_word(text: str, index: int) -> int:
    """Return the first end of a word after an index, or the text's length."""
    return min((end for _, end in _words(text) if end > index), default=len(text))


def word_at(text: str, index: int) -> tuple[int, int]:
    """Return the start and the end of the word, or of the gap between words, that an index is in."""
    index = min(max(index, 0), len(text) - 1)
    return next(((start, end) for start, end in pairwise(word_bounds(text)) if index < end), (0, 0))


def _words(text: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end in pairwise(word_bounds(text)) if text[start:end][0].isalnum()]


def _line_number(layout: Layout, index: int) -> int:
    return max(bisect_right(layout.lines, index, key=lambda line: line.start) - 1, 0)


def _cells(layout: Layout, line: Line) -> Iterator[_Cell]:
    """Yield a line's characters from left to right. Those of a ligature share its width."""
    bounds = [line.start + bound for bound in character_bounds(layout.text[line.start : line.end])]
    for run in line.runs:
        clusters = list(run.cluster_widths())
        # HarfBuzz may cut a character in two, as in a conjunct for which the font has no glyph.
        widths: dict[int, float] = {}
        for cluster, width in clusters:
            first = bisect_right(bounds, cluster) - 1
            widths[first] = widths.get(first, 0.0) + width
        following = dict(pairwise([*sorted(widths), bisect_left(bounds, run.end)]))
        x = line.left + run.x
        for first, width in widths.items():
            spans = list(pairwise(bounds[first : following[first] + 1]))
            for start, end in reversed(spans) if run.level % 2 else spans:
                yield _Cell(start, end, x, x + width / len(spans), run.level)
                x += width / len(spans)


def _stops(layout: Layout, line: Line) -> dict[int, float]:
    """Return the caret's x for each index of a line."""
    edges = line.left, line.left + line.width
    stops = {line.start: (line.level, edges[line.level]), line.end: (line.level, edges[1 - line.level])}
    for cell in _cells(layout, line):
        leading, trailing = (cell.right, cell.left) if cell.level % 2 else (cell.left, cell.right)
        for index, x in ((cell.start, leading), (cell.end, trailing)):
            if index not in stops or cell.level < stops[index][0]:
                stops[index] = cell.level, x
    return {index: x for index, (_, x) in stops.items()}


def _own_stops(layout: Layout, number: int) -> dict[int, float]:
    """The same, without an end that is also the start of the next line, where its caret shows."""
    line = layout.lines[number]
    stops = _stops(layout, line)
    if len(stops) > 1 and _line_number(layout, line.end) != number:
        del stops[line.end]
    return stops


def _stop_before(stops: dict[int, float], index: int) -> int:
    return max((stop for stop in stops if stop <= index), default=min(stops))


def _from_the_left(layout: Layout, number: int) -> list[int]:
    stops, sign = _own_stops(layout, number), -1 if layout.lines[number].level else 1
    return sorted(stops, key=lambda index: (round(stops[index], 6), sign * index))
