"""Measuring and wrapping text, without Qt. The game and the renderers share it, so they always agree.

Widths come from the font's outlines and scale with the size exactly, so a text wraps in the same places at
any zoom. Characters run left to right with no shaping, kerned only by a `kern` table.
"""

from __future__ import annotations

import io
import re
import threading
import unicodedata
import weakref
from functools import cache
from importlib import resources
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from tickwright.core.vec2 import Vec2
from tickwright.frame.resources import FontData

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

MAX_TEXT_LENGTH = 100_000

_EM = 2048
_CACHED_TEXTS = 1024
_CACHED_PAIRS = 65536
_LINE_ENDS = re.compile(r"\r\n|[\n\r\u2028\u2029]")
_UNSEEN = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


class TextLine(NamedTuple):
    """One line as it is drawn. Lengths are in ems: multiply them by the size."""

    text: str
    width: float
    starts: tuple[float, ...]  # where each character begins


class Layout(NamedTuple):
    """A block of lines. Lengths are in units."""

    lines: tuple[TextLine, ...]
    width: float  # of the widest line
    height: float
    ascent: float  # from the top to the first baseline
    line_height: float  # from one baseline to the next


def measure(
    text: str, size: float, font: FontData | None = None, wrap: float = 0.0, line_spacing: float = 1.0
) -> Vec2:
    """Return the width and height of a text in units. An empty text is one line high."""
    block = layout(text, size, font, wrap, line_spacing)
    return Vec2(block.width, block.height)


def layout(
    text: str, size: float, font: FontData | None = None, wrap: float = 0.0, line_spacing: float = 1.0
) -> Layout:
    """Break a text into lines at its line ends and, when `wrap` is above 0, to fit that width.

    Lines wrap at spaces; a word that is too long by itself is broken. Text past MAX_TEXT_LENGTH is left out.
    """
    face = _face(font or default_font())
    lines = face.lines(text[:MAX_TEXT_LENGTH], wrap / size if wrap > 0 and size > 0 else 0.0)
    step = face.height * size * line_spacing
    width = max(line.width for line in lines) * size
    return Layout(lines, width, face.height * size + step * (len(lines) - 1), face.ascent * size, step)


def load_font(data: bytes) -> FontData:
    """Make a font from the bytes of a TTF or OTF file. Raise ValueError, with the cause, if they are none."""
    font = FontData(data)
    try:
        _face(font).lines("Ag", 0.0)
    except OSError as error:
        raise ValueError(f"it is not a usable TTF or OTF font ({error})") from None
    return font


@cache
def default_font() -> FontData:
    """Return the built-in font, Roboto, which covers Latin, Greek and Cyrillic."""
    return FontData(resources.files("font_roboto").joinpath("files", "Roboto-Regular.ttf").read_bytes())


def open_font(data: bytes, pixels: float) -> FreeTypeFont:
    """Open a font with an em of so many pixels. The result is for one thread at a time."""
    from PIL import ImageFont

    # The basic engine is on every system, so text measures the same everywhere.
    return ImageFont.truetype(io.BytesIO(data), pixels, layout_engine=ImageFont.Layout.BASIC)


class _Face:
    """The measurements of one font, in ems."""

    def __init__(self, data: bytes) -> None:
        self._font = open_font(data, _EM)
        ascent, descent = self._font.getmetrics()
        self.ascent, self.height = ascent / _EM, (ascent + descent) / _EM
        self._lock = threading.Lock()
        self._lengths: dict[str, float] = {"": 0.0}
        self._texts: dict[tuple[str, float], tuple[TextLine, ...]] = {}

    def lines(self, text: str, wrap: float) -> tuple[TextLine, ...]:
        lines = self._texts.get((text, wrap))
        if lines is None:
            clean = _UNSEEN.sub("", unicodedata.normalize("NFC", text))
            paragraphs = (part.expandtabs(4) for part in _LINE_ENDS.split(clean))
            lines = tuple(line for part in paragraphs for line in self._wrap(part, wrap))
            if len(self._texts) >= _CACHED_TEXTS:
                self._texts = {}
            self._texts[text, wrap] = lines
        return lines

    def _wrap(self, text: str, wrap: float) -> list[TextLine]:
        length = self._length
        widths = [length(letter) for letter in text]
        steps = (length(text[i : i + 2]) - widths[i + 1] for i in range(len(text) - 1))
        starts = [0.0, *accumulate(steps)]

        def line(first: int, end: int) -> TextLine:
            if end == first:
                return TextLine("", 0.0, ())
            placed = tuple(start - starts[first] for start in starts[first:end])
            return TextLine(text[first:end], placed[-1] + widths[end - 1], placed)

        lines, first = [], 0
        for i, letter in enumerate(text if wrap else ""):
            while letter != " " and i > first and starts[i] + widths[i] - starts[first] > wrap + 1e-6:
                space = text.rfind(" ", first, i)
                words = text[first : max(space, first)].rstrip(" ")
                lines.append(line(first, first + len(words) if words else i))
                first = space + 1 if words else i
        return [*lines, line(first, len(text))]

    def _length(self, letters: str) -> float:
        length = self._lengths.get(letters)
        if length is None:
            if len(self._lengths) >= _CACHED_PAIRS:
                self._lengths = {}
            with self._lock:
                length = self._lengths[letters] = self._font.getlength(letters) / _EM
        return length


_faces: weakref.WeakKeyDictionary[FontData, _Face] = weakref.WeakKeyDictionary()


def _face(font: FontData) -> _Face:
    face = _faces.get(font)
    if face is None:
        face = _faces[font] = _Face(font.data)
    return face
