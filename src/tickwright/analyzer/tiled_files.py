"""The files and classes that Tiled's files name, each with its place."""

from __future__ import annotations

import contextlib
import re
from pathlib import Path
from typing import Literal, NamedTuple
from xml.parsers import expat

from tickwright.analyzer.json_places import Lines
from tickwright.analyzer.report import Place, Report
from tickwright.assets.files import MAX_FILE_BYTES
from tickwright.core.errors import AssetError, ConfigError
from tickwright.files.jsonfile import parse_json
from tickwright.files.textfile import decode_text, read_bytes

Kind = Literal["file", "class", "value"]

_IN_XML: dict[str, dict[str, Kind]] = {
    "tileset": {"source": "file"},
    "image": {"source": "file"},
    "object": {"template": "file", "class": "class", "type": "class"},
    "tile": {"class": "class", "type": "class"},
    "property": {"value": "value"},
}
_STRING = r'"(?:[^"\\]|\\.)*+"'
_IN_JSON = re.compile(
    r'(?P<properties>"properties"\s*:\s*[\[{](?:[^"\]}]++|"(?:[^"\\]|\\.)*+"|}\s*,\s*(?={))*+)'
    rf'|"(?:image|source|template)"\s*:\s*(?P<file>{_STRING})|"(?:class|type)"\s*:\s*(?P<class>{_STRING})'
)
_VALUE = re.compile(rf'"value"\s*:\s*({_STRING})')


class Name(NamedTuple):
    kind: Kind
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
    report.comments(file, text)
    lines, names = Lines(file, text), []

    def add(kind: Kind, written: str, offset: int) -> None:
        with contextlib.suppress(ConfigError):
            names.append(Name(kind, parse_json(written, ""), lines.place(offset)))

    for match in _IN_JSON.finditer(text):
        if match.lastgroup == "properties":
            for value in _VALUE.finditer(text, *match.span()):
                add("value", value[1], value.start(1))
        else:
            kind: Kind = "file" if match["file"] else "class"
            add(kind, match[kind], match.start(kind))
    return names
