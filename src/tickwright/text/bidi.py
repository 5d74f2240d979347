"""The reading order of text that mixes directions: Unicode's bidirectional algorithm (UAX #9).

Each character gets a level. Even levels run left to right and odd ones right to left. Comments name the
standard's rules. It is written out here because the libraries for it are compiled, and so do not run in a
browser, or lack the rules for isolates and brackets.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from uniseg.emoji import extended_pictographic

_MAX_LEVEL = 125
_MAX_OPEN_BRACKETS = 63
_ISOLATES = frozenset(("LRI", "RLI", "FSI"))
_EMBEDDINGS = frozenset(("LRE", "RLE", "LRO", "RLO"))
_REMOVED = _EMBEDDINGS | {"PDF", "BN"}
_NEUTRALS = _ISOLATES | {"PDI", "B", "S", "WS", "ON"}
_BLANKS = _ISOLATES | _REMOVED | {"PDI", "WS"}
_NEEDS_ORDERING = _ISOLATES | _EMBEDDINGS | {"R", "AL", "AN"}
_STRONG = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_CROSSED_BRACKETS = {"\u298d": "\u2990", "\u298f": "\u298e"}


class _Embedding(NamedTuple):
    level: int
    override: str
    is_isolate: bool


def resolve_levels(text: str, base: int | None = None) -> tuple[int, list[int]]:
    """Return the level of a paragraph, from its first letter unless it is given, and of each character."""
    given = list(map(_class_of, text))
    if not base and _NEEDS_ORDERING.isdisjoint(given):
        return 0, [0] * len(text)
    isolate_ends = _match_isolates(given)
    if base is None:
        base = _first_strong(given, 0, len(given), isolate_ends)
    classes, embedded = _explicit_levels(given, base, isolate_ends)
    levels = embedded.copy()
    for indices, before, after in _sequences(given, embedded, base, isolate_ends):
        level = embedded[indices[0]]
        kinds = [classes[index] for index in indices]
        _resolve_weak(kinds, before)
        _resolve_brackets(kinds, [text[index] for index in indices], before, _direction(level))
        _resolve_neutrals(kinds, before, after, _direction(level))
        for index, kind in zip(indices, kinds, strict=True):  # I1, I2
            levels[index] += (kind != "R") if level % 2 else {"L": 0, "R": 1}.get(kind, 2)
    for index, kind in enumerate(given):
        if kind in _REMOVED:
            levels[index] = levels[index - 1] if index else base
        elif kind in ("S", "B"):  # L1
            start = blank_tail(text, 0, index)
            levels[start : index + 1] = [base] * (index + 1 - start)
    return base, levels


def blank_tail(text: str, start: int, end: int) -> int:
    """Return where the blanks that end a line begin. They take the paragraph's level (L1)."""
    while end > start and _class_of(text[end - 1]) in _BLANKS:
        end -= 1
    return end


def visual_order(levels: Sequence[int]) -> list[int]:
    """Return the indices of a line's pieces from left to right (L2)."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        is_inside = [own >= level for own in levels]
        groups = [(turns, list(group)) for turns, group in groupby(order, is_inside.__getitem__)]
        order = [index for turns, group in groups for index in (reversed(group) if turns else group)]
    return order


@lru_cache(maxsize=8192)
def _class_of(letter: str) -> str:
    # Python does not know the characters that are newer than it is, which are mostly emoji.
    return unicodedata.bidirectional(letter) or ("ON" if extended_pictographic(letter) else "L")


def _direction(level: int) -> str:
    return "R" if level % 2 else "L"


def _match_isolates(classes: list[str]) -> dict[int, int]:
    """Return the index of the PDI that closes each isolate (BD9)."""
    ends, opened = {}, []
    for index, kind in enumerate(classes):
        if kind in _ISOLATES:
            opened.append(index)
        elif kind == "PDI" and opened:
            ends[opened.pop()] = index
    return ends


def _first_strong(classes: list[str], index: int, end: int, isolate_ends: dict[int, int]) -> int:
    """Return the level that the first letter outside isolates asks for (P2, P3)."""
    while index < end:
        if classes[index] in ("L", "R", "AL"):
            return int(classes[index] != "L")
        index = (isolate_ends.get(index, end) if classes[index] in _ISOLATES else index) + 1
    return 0


def _explicit_levels(
    given: list[str], base: int, isolate_ends: dict[int, int]
) -> tuple[list[str], list[int]]:
    """Follow embeddings, overrides and isolates (X1 to X8). Return the classes and levels that result."""
    classes, levels = given.copy(), [base] * len(given)
    stack = [_Embedding(base, "", False)]
    excess_isolates = excess_embeddings = open_isolates = 0
    for index, kind in enumerate(given):
        if kind == "PDI":
            if excess_isolates:
                excess_isolates -= 1
            elif open_isolates:
                excess_embeddings, open_isolates = 0, open_isolates - 1
                while not stack.pop().is_isolate:
                    pass
        elif kind == "PDF" and not excess_isolates:
            if excess_embeddings:
                excess_embeddings -= 1
            elif len(stack) > 1 and not stack[-1].is_isolate:
                stack.pop()
        if kind == "B":
            continue
        levels[index], classes[index] = stack[-1].level, stack[-1].override or kind
        if kind in _ISOLATES or kind in _EMBEDDINGS:
            is_odd = kind[0] == "R"
            if kind == "FSI":
                end = isolate_ends.get(index, len(given))
                is_odd = bool(_first_strong(given, index + 1, end, isolate_ends))
            level = (stack[-1].level + 1) | 1 if is_odd else (stack[-1].level + 2) & ~1
            if level <= _MAX_LEVEL and not (excess_isolates or excess_embeddings):
                stack.append(_Embedding(level, kind[0] if kind[2] == "O" else "", kind in _ISOLATES))
                open_isolates += kind in _ISOLATES
            elif kind in _ISOLATES:
                excess_isolates += 1
            elif not excess_isolates:
                excess_embeddings += 1
    return classes, levels


def _sequences(
    given: list[str], levels: list[int], base: int, isolate_ends: dict[int, int]
) -> Iterator[tuple[list[int], str, str]]:
    """Yield the indices of each isolating run sequence, and the directions before and after it (X9, X10)."""
    kept = [index for index, kind in enumerate(given) if kind not in _REMOVED]
    runs = [list(run) for _, run in groupby(kept, levels.__getitem__)]
    around = [base, *(levels[run[0]] for run in runs), base]
    unused = {run[0]: number for number, run in enumerate(runs)}
    for first, run in enumerate(runs):
        if unused.pop(run[0], None) is None:
            continue
        indices, last, level = run.copy(), first, levels[run[0]]
        while isolate_ends.get(indices[-1]) in unused:
            last = unused.pop(isolate_ends[indices[-1]])
            indices += runs[last]
        after = base if given[indices[-1]] in _ISOLATES else around[last + 2]
        yield indices, _direction(max(level, around[first])), _direction(max(level, after))


def _stretches(kinds: list[str], wanted: frozenset[str]) -> list[tuple[int, int]]:
    found, start = [], 0
    for is_wanted, group in groupby(kinds, wanted.__contains__):
        end = start + len(list(group))
        if is_wanted:
            found.append((start, end))
        start = end
    return found


def _resolve_weak(kinds: list[str], before: str) -> None:
    """Settle marks, numbers and the signs around numbers (W1 to W7)."""
    previous = strong = before
    for index, kind in enumerate(kinds):
        if kind == "NSM":
            kind = "ON" if previous in _ISOLATES or previous == "PDI" else previous
        previous = kind
        strong = kind if kind in ("L", "R", "AL") else strong
        kinds[index] = "AN" if kind == "EN" and strong == "AL" else "R" if kind == "AL" else kind
    for index in range(1, len(kinds) - 1):
        left, kind, right = kinds[index - 1 : index + 2]
        if left == right and (kind, left) in (("ES", "EN"), ("CS", "EN"), ("CS", "AN")):
            kinds[index] = left
    for start, end in _stretches(kinds, frozenset(["ET"])):
        if "EN" in kinds[max(start - 1, 0) : end + 1]:
            kinds[start:end] = ["EN"] * (end - start)
    strong = before
    for index, kind in enumerate(kinds):
        if kind in ("L", "R"):
            strong = kind
        elif kind in ("ES", "ET", "CS"):
            kinds[index] = "ON"
        elif kind == "EN" and strong == "L":
            kinds[index] = "L"


@lru_cache(maxsize=512)
def _closer_of(letter: str) -> str:
    """Return the bracket that closes an opening one, or "". It is one of the next two characters."""
    if unicodedata.category(letter) != "Ps" or not unicodedata.mirrored(letter):
        return ""
    following = (chr(ord(letter) + step) for step in (1, 2))
    closer = next((other for other in following if unicodedata.category(other) == "Pe"), "")
    return unicodedata.normalize("NFD", _CROSSED_BRACKETS.get(letter, closer))


def _bracket_pairs(kinds: list[str], letters: list[str]) -> list[tuple[int, int]]:
    """Return the indices of matching brackets, in the order of their opening (BD16)."""
    pairs: list[tuple[int, int]] = []
    starts: list[int] = []
    closers: list[str] = []
    for index, letter in enumerate(letters):
        if kinds[index] != "ON":
            continue
        if closer := _closer_of(letter):
            if len(starts) == _MAX_OPEN_BRACKETS:
                return []
            starts.insert(0, index)
            closers.insert(0, closer)
        elif (closer := unicodedata.normalize("NFD", letter)) in closers:
            depth = closers.index(closer)
            pairs.append((starts[depth], index))
            del starts[: depth + 1], closers[: depth + 1]
    return sorted(pairs)


def _resolve_brackets(kinds: list[str], letters: list[str], before: str, own: str) -> None:
    """Give both brackets of a pair one direction (N0)."""
    for start, end in _bracket_pairs(kinds, letters):
        inside = {_STRONG[kind] for kind in kinds[start + 1 : end] if kind in _STRONG}
        if not inside:
            continue
        earlier = (_STRONG[kinds[index]] for index in range(start - 1, -1, -1) if kinds[index] in _STRONG)
        direction = own if own in inside else next(earlier, before)
        for index in (start, end):
            kinds[index] = direction
            while index + 1 < len(kinds) and _class_of(letters[index + 1]) == "NSM":
                index += 1
                kinds[index] = direction


def _resolve_neutrals(kinds: list[str], before: str, after: str, own: str) -> None:
    """Give spaces and punctuation the direction on both of their sides, or else the level's (N1, N2)."""
    for start, end in _stretches(kinds, _NEUTRALS):
        left = _STRONG[kinds[start - 1]] if start else before
        right = _STRONG[kinds[end]] if end < len(kinds) else after
        kinds[start:end] = [left if left == right else own] * (end - start)
