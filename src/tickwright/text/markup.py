"""Tags such as [b] and [color=gold] in a text. A tag that is wrong is reported, and shows as it was typed."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tickwright.core.color import Color
from tickwright.core.errors import suggest

PICTURE = "\ufffc"
"""The character that stands for an [img] in the text."""

MAX_SIZE = 10_000

# A non-joiner after a bracket keeps it from opening a tag. It is not seen, with markup on or off, and it
# stays with the text through f-strings, translation and saves.
_ESCAPED_BRACKET = "[\u200c"

_QUOTED = 24  # characters on each side of a mistake
_TAG = re.compile(r"\[(/?)([a-z]+)(?:\s*=([^\[\]\n]*))?(\]?)")
_OPENS_A_TAG = re.compile(r"\[(?=/?[a-z]|/?\Z)")
_ENDS_IN_A_NAME = re.compile(r"\[/?[a-z]*\s*\Z")
_ENDS_IN_AN_ARGUMENT = re.compile(r"\[(?:color|size|img)\s*=[^\[\]\n]*\Z")
_EXAMPLES = {"color": "gold", "size": "24", "img": "art/coin.png"}
_SWITCHES = {"b": "bold", "i": "italic", "wave": "wave", "shake": "shake"}
_NAMES = (*_SWITCHES, *_EXAMPLES, "lb")


class Look(NamedTuple):
    """What the tags around a character ask for. None leaves the text's own."""

    bold: bool = False
    italic: bool = False
    size: float | None = None
    color: Color | None = None
    wave: bool = False
    shake: bool = False


PLAIN = Look()


class Problem(NamedTuple):
    """A mistake in markup, at an index of the text as it was written."""

    place: int
    cause: str

    def describe(self, text: str) -> str:
        start = max(self.place - _QUOTED, 0)
        near = "..." * bool(start) + text[start : self.place + _QUOTED]
        return f"Bad markup at character {self.place + 1}, in {near!r}: {self.cause}"


class Styled(NamedTuple):
    """A text without its tags."""

    text: str
    starts: tuple[int, ...] = (0,)
    """Where each of `looks` begins."""
    looks: tuple[Look, ...] = (PLAIN,)
    pictures: tuple[tuple[int, str], ...] = ()
    """The index and the path of each [img]."""
    problems: tuple[Problem, ...] = ()
    moves: bool = False


def escape_markup(text: str) -> str:
    """Return a text that shows as it was typed, with markup on or off. Use it on what players type."""
    return _OPENS_A_TAG.sub(_ESCAPED_BRACKET, str(text))


def join_with_values(parts: Sequence[str]) -> str:
    """Join markup and values, which take turns, so that no value makes a tag or gets out of one.

    "Press [", "b", "]" is no bold tag. A value may still be a tag's argument: "[img=", "key.png", "]".
    """
    joined = parts[0]
    for value, after in zip(parts[1::2], parts[2::2], strict=True):
        if _ENDS_IN_AN_ARGUMENT.search(joined):
            value = value.replace("[", "").replace("]", "")
        elif (opened := _ENDS_IN_A_NAME.search(joined)) and _OPENS_A_TAG.match(opened[0] + value + after):
            joined = joined[: opened.start()] + _ESCAPED_BRACKET + opened[0][1:]
        joined += escape_markup(value) + after
    return joined


@lru_cache(maxsize=512)
def parse_markup(source: str) -> Styled:
    """Take the tags out of a text. A tag that is never closed lasts to the end."""
    reader = _Reader()
    done = 0
    for tag in _TAG.finditer(source):
        reader.write(source[done : tag.start()])
        done = tag.end()
        try:
            reader.obey(*tag.groups())
        except ValueError as error:
            reader.problems.append(Problem(tag.start(), f"{tag[0]:.60} {error}"))
            reader.write(tag[0])
    reader.write(source[done:])
    looks = tuple(reader.looks.values())
    return Styled(
        "".join(reader.parts),
        tuple(reader.looks),
        looks,
        tuple(reader.pictures),
        tuple(reader.problems),
        any(look.wave or look.shake for look in looks),
    )


class _Reader:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.looks = {0: PLAIN}
        self.pictures: list[tuple[int, str]] = []
        self.problems: list[Problem] = []
        self._open: dict[str, list[object]] = {name: [] for name in (*_SWITCHES, "color", "size")}

    def write(self, text: str) -> None:
        self.parts.append(text)
        self.length += len(text)

    def obey(self, closes: str, name: str, value: str | None, bracket: str) -> None:
        """Act on one tag, or raise ValueError with what is wrong with it."""
        if name not in _NAMES:
            if bracket:
                raise ValueError(f"is not a tag; for a plain [ write [lb].{suggest(name, _NAMES)}")
            self.write(f"[{closes}{name}" if value is None else f"[{closes}{name}={value}")
            return
        if not bracket:
            raise ValueError("lacks its closing ].")
        if value is not None and (closes or name not in _EXAMPLES):
            raise ValueError("takes no value.")
        value = (value or "").strip().strip("\"'")
        if closes:
            if not self._open.get(name):
                raise ValueError("closes nothing.")
            self._open[name].pop()
        elif name in _EXAMPLES and not value:
            raise ValueError(f"needs a value, as in [{name}={_EXAMPLES[name]}].")
        elif name == "lb":
            self.write("[")
            return
        elif name == "img":
            self.pictures.append((self.length, value))
            self.write(PICTURE)
        else:
            self._open[name].append(_color(value) if name == "color" else _size(value) if value else True)
        fields = {_SWITCHES.get(name, name): values[-1] for name, values in self._open.items() if values}
        self.looks[self.length] = Look(**fields)  # type: ignore[arg-type]


def _color(value: str) -> Color:
    try:
        return Color.parse(value)
    except ValueError as error:
        raise ValueError(f"has no colour: {error}") from None


def _size(value: str) -> float:
    try:
        size = float(value)
    except ValueError:
        size = math.nan
    if not 0 < size <= MAX_SIZE:
        raise ValueError(f"needs a number above 0 and up to {MAX_SIZE:,}.")
    return size
