"""What the name of a frame in an Aseprite export says.

By default "hero (Body) #walk 2.aseprite" is the layer Body in the third frame of the tag walk. The layer is
there with Split Layers, and the tag with Split Tags or when one tag is exported. Without a tag, the number
is the frame's in the sprite. In a name of another form, the known tags and layers are sought.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

_LONGEST_NAME = 300
_MOST_WORD_EDGES = 12
_EXTENSION = re.compile(r"\.[A-Za-z]*$")
_USUAL_NUMBER = re.compile(r"(.*) (\d{1,9})")
_LAST_NUMBER = re.compile(r"(.*?)(\d{1,9})(\D*)")
_WORD_EDGE = re.compile(r"(?<=[\W_])|(?=[\W_])|(?<=\D)(?=\d)")


class Label(NamedTuple):
    title: str
    """What is left of the name, which tells sprites apart."""
    layer: str | None = None
    tag: str | None = None
    number: int | None = None
    is_aseprite: bool = False
    has_usual_tag: bool = False
    has_usual_number: bool = False


def read_label(name: str, tags: Mapping[str, range], layers: Collection[str], is_aseprite: bool) -> Label:
    """Take a name apart. `is_aseprite` tells that the sheet says it comes from there.

    Raises `ValueError` with the cause if the name can be read in two ways.
    """
    is_aseprite = is_aseprite or name.lower().endswith((".ase", ".aseprite"))
    if len(name) > _LONGEST_NAME or not (is_aseprite or tags):
        return Label(name)
    rest = _EXTENSION.sub("", name)
    layer = tag = number = None
    if is_aseprite:
        if (match := _USUAL_NUMBER.fullmatch(rest)) and not _ends_in_tag(rest, tags):
            rest, number = match[1], int(match[2])
        if " #" in rest:
            rest, _, tag = rest.rpartition(" #")
        rest, layer = _without_usual_layer(rest, layers)
    has_usual_tag, has_usual_number = tag is not None, number is not None
    if tag is None:
        rest, tag = _without_word(rest, tags)
    if layer is None:
        rest, layer = _without_word(rest, layers)
    if not (has_usual_tag or has_usual_number) and (match := _LAST_NUMBER.fullmatch(rest)):
        rest, number = match[1] + match[3], int(match[2])
    return Label(rest, layer, tag, number, is_aseprite, has_usual_tag, has_usual_number)


def _ends_in_tag(text: str, tags: Mapping[str, range]) -> bool:
    """A tag of one frame gets no number, so "hero #attack 2" may be all of the tag "attack 2"."""
    _, mark, tag = text.rpartition(" #")
    if not mark or len(tags.get(tag, ())) != 1:
        return False
    shorter, _, number = tag.rpartition(" ")
    if len(tags.get(shorter, ())) > max(int(number), 1):
        raise ValueError(f"{text!r} may be the tag {tag!r} or a frame of {shorter!r}. Rename one of them")
    return True


def _without_usual_layer(text: str, layers: Collection[str]) -> tuple[str, str | None]:
    """Cut " (layer)" off the end. The title and the layer may have brackets of their own."""
    for bracket in re.finditer(r" \(", text) if text.endswith(")") else ():
        layer = text[bracket.end() : -1]
        if not layers or layer in layers:
            return text[: bracket.start()], layer
    return text, None


def _without_word(text: str, words: Container[str]) -> tuple[str, str | None]:
    """Cut out the longest of `words` that stands apart in the text."""
    edges = sorted({0, len(text), *(edge.start() for edge in _WORD_EDGE.finditer(text))})[-_MOST_WORD_EDGES:]
    spans = [
        (end - start, start) for start in edges for end in edges if start < end and text[start:end] in words
    ]
    if not spans:
        return text, None
    length, start = max(spans)
    return text[:start] + text[start + length :], text[start : start + length]
