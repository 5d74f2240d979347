"""The files and classes that Tiled's files name, each with its place."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Literal, NamedTuple
from xml.parsers import expat

from tickwright.analyzer.json_files import Lines
from tickwright.analyzer.report import Place, Report
from tickwright.assets.files import MAX_FILE_BYTES
from tickwright.core.errors import AssetError
from tickwright.files.json_tree import unquoted
from tickwright.files.jsonfile import TOKEN, without_comments
from tickwright.files.spelling import is_comment_key
from tickwright.files.textfile import decode_text, read_bytes

NameKind = Literal["file", "class", "value"]

_IN_XML: dict[str, dict[str, NameKind]] = {
    "tileset": {"source": "file"},
    "image": {"source": "file"},
    "object": {"template": "file", "class": "class", "type": "class"},
    "tile": {"class": "class", "type": "class"},
    "property": {"value": "value"},
}
_IN_JSON: dict[str, NameKind] = {
    "image": "file",
    "source": "file",
    "template": "file",
    "class": "class",
    "type": "class",
}
_IN_PROPERTIES: dict[str, NameKind] = {"value": "value"}
_IN_NOTES: dict[str, NameKind] = {}


class Name(NamedTuple):
    kind: NameKind
    """"value" is the text of a custom property."""
    text: str
    place: Place


def names_in(file: Path, report: Report) -> list[Name]:
    """Read a map, a tileset or a template as far as it is well formed. Raises `AssetError` if it cannot."""
    content = read_bytes(file, max_bytes=MAX_FILE_BYTES, error=AssetError)
    if content[:4096].lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        return _in_xml(content, file, report)
    return _in_json(decode_text(content, str(file), error=AssetError), file, report)


def _in_xml(content: bytes, file: Path, report: Report) -> list[Name]:
    names: list[Name] = []
    parser, body = expat.ParserCreate(), content.lstrip()
    blank_lines = content.count(b"\n", 0, len(content) - len(body))

    def start(tag: str, attributes: dict[str, str]) -> None:
        place = Place(file, parser.CurrentLineNumber + blank_lines, parser.CurrentColumnNumber + 1)
        kinds = _IN_XML.get(tag, {})
        names.extend(Name(kinds[key], text, place) for key, text in attributes.items() if key in kinds)

    def refuse(*_: object) -> None:
        raise ValueError

    parser.StartElementHandler = start
    parser.EntityDeclHandler = parser.AttlistDeclHandler = refuse
    parser.CommentHandler = lambda text: report.comment(
        file, parser.CurrentLineNumber + blank_lines, f"<!--{text}"
    )
    with contextlib.suppress(expat.ExpatError, ValueError, LookupError):  # the map's reader words these
        parser.Parse(body, True)
    return names


def _in_json(text: str, file: Path, report: Report) -> list[Name]:
    """Go through the tokens. A tree of a large map would take longer to make than the map to read."""
    report.comments(file, text)
    names: list[Name] = []
    lines = Lines(file, text)
    # For each open list or object, the kinds of name that its keys hold.
    inside = [_IN_JSON]
    for token in TOKEN.finditer(without_comments(text)):
        first, value, opener, closer = token.groups()
        if closer and len(inside) > 1:
            inside.pop()
        elif opener:
            inside.append(inside[-1])
        elif value in ("{", "["):
            key = unquoted(first)
            is_skipped = inside[-1] is _IN_NOTES or (key and is_comment_key(key))
            inside.append(_IN_NOTES if is_skipped else _IN_PROPERTIES if key == "properties" else inside[-1])
        elif value and value[0] in "'\"" and (kind := inside[-1].get(unquoted(first))) and unquoted(value):
            names.append(Name(kind, unquoted(value), lines.place(token.start("value"))))
    return names
