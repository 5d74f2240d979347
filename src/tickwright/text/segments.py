"""Where a text divides into characters as a reader counts them, into words, and into lines.

The rules are Unicode's (UAX #14 and #29) as `uniseg` applies them. Thai has no spaces between its words, so
BudouX finds those.
"""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise

from uniseg.derived import indic_conjunct_break
from uniseg.emoji import extended_pictographic
from uniseg.graphemecluster import grapheme_cluster_break, grapheme_cluster_breakables
from uniseg.linebreak import line_break, line_break_breakables
from uniseg.wordbreak import word_break, word_breakables

_LONGEST_PIECE = 64
_DOTTED_CIRCLE = "\u25cc"
_THAI = re.compile("[\u0e01-\u0e3a\u0e40-\u0e4e]{4,}")
_THAI_LEADING_VOWELS = "\u0e40\u0e41\u0e42\u0e43\u0e44"
_THAI_FOLLOWERS = "\u0e2f\u0e30\u0e32\u0e33\u0e45\u0e46"


class _Rules(dict[int, str]):
    """One of uniseg's algorithms, with its answers remembered, since it takes up to 0.1 ms a character.

    Each character is replaced by the first one seen of its kind. No rule looks past an anchor, such as a
    letter, so the text is cut at those. The pieces are short, and the same few recur in any text.
    As a dict, this is the table for `str.translate` that makes the replacements.
    """

    def __init__(
        self,
        breakables: Callable[[str], Iterable[int]],
        kind_of: Callable[[str], Hashable],
        is_anchor: Callable[[str], bool],
    ) -> None:
        self._kind_of, self._is_anchor = kind_of, is_anchor
        self._examples: dict[Hashable, str] = {}
        self._anchors: set[str] = set()

        @lru_cache(maxsize=8192)
        def breaks_in(piece: str) -> list[int]:
            return [index for index, breaks in enumerate(breakables(piece)) if breaks and index]

        self._breaks_in = breaks_in

    def __missing__(self, code: int) -> str:
        example = self._examples.setdefault(self._kind_of(chr(code)), chr(code))
        if self._is_anchor(example):
            self._anchors.add(example)
        self[code] = example
        return example

    def breaks(self, text: str) -> list[int]:
        """Return the indices inside a text before which it divides."""
        kinds, anchors = text.translate(self), self._anchors
        found: list[int] = []
        start, last = 0, len(kinds) - 1
        for index, kind in enumerate(kinds):
            if kind in anchors or index == last or index - start >= _LONGEST_PIECE:
                for offset in self._breaks_in(kinds[start : index + 1]):
                    found.append(start + offset)
                start = index
        return found


def _line_kind(letter: str) -> Hashable:
    category = unicodedata.category(letter)
    return (
        line_break(letter),
        category if category in ("Pi", "Pf", "Mn", "Mc", "Cn") else "",
        unicodedata.east_asian_width(letter) in ("F", "W", "H"),
        extended_pictographic(letter),
        letter == _DOTTED_CIRCLE,
    )


def _is_line_anchor(letter: str) -> bool:
    return (
        line_break(letter).name in ("AL", "AI", "HL", "NU", "ID", "CJ", "EB", "H2", "H3", "SA", "XX")
        and unicodedata.category(letter) not in ("Mn", "Mc")
        and letter != _DOTTED_CIRCLE
    )


_CHARACTERS = _Rules(
    grapheme_cluster_breakables,
    lambda c: (grapheme_cluster_break(c), indic_conjunct_break(c), extended_pictographic(c)),
    lambda c: grapheme_cluster_break(c).name in ("OTHER", "LV", "LVT", "CONTROL", "LF"),
)
_WORDS = _Rules(
    word_breakables,
    lambda c: (word_break(c), extended_pictographic(c)),
    lambda c: word_break(c).name in ("OTHER", "ALETTER", "HEBREW_LETTER", "NUMERIC", "KATAKANA"),
)
_LINES = _Rules(line_break_breakables, _line_kind, _is_line_anchor)


def character_bounds(text: str) -> Sequence[int]:
    """Return where each character (grapheme cluster) begins, and then the text's length."""
    if not text or (text.isascii() and "\r" not in text):
        return range(len(text) + 1)
    return [0, *_CHARACTERS.breaks(text), len(text)]


def characters(text: str) -> list[str]:
    """Return a text's characters: a letter with its accents is one, and so is a whole emoji."""
    return [text[start:end] for start, end in pairwise(character_bounds(text))]


def word_bounds(text: str) -> list[int]:
    """Return where each word, and each stretch between words, begins, and then the text's length."""
    # Unicode's rules part all Thai letters from each other.
    inside = {index for match in _THAI.finditer(text) for index in range(match.start() + 1, match.end())}
    return sorted({0, *(set(_WORDS.breaks(text)) - inside), *_thai_breaks(text), len(text)})


def line_breaks(text: str) -> list[int]:
    """Return the indices inside a paragraph before which a line may end."""
    return sorted({*_LINES.breaks(text), *_thai_breaks(text)})


def _thai_breaks(text: str) -> Iterator[int]:
    for match in _THAI.finditer(text):
        for word, end in _words_with_ends(match[0]):
            index = match.start() + end - len(word)
            # The model sometimes cuts a syllable, which these signs give away.
            is_whole = (
                len(word) > 1
                and word[0] not in _THAI_FOLLOWERS
                and unicodedata.category(word[0]) != "Mn"
                and text[index - 1] not in _THAI_LEADING_VOWELS
            )
            if is_whole and index > match.start() + 1:
                yield index


def _words_with_ends(thai: str) -> Iterable[tuple[str, int]]:
    words = _thai_parser()(thai)
    return zip(words, accumulate(map(len, words)), strict=True)


@cache
def _thai_parser() -> Callable[[str], list[str]]:
    import budoux

    return budoux.load_default_thai_parser().parse
