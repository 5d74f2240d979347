"""The files and classes that Tiled's files name, each with its place."""

from __future__ import annotations

import contextlib
from pathlib import Path
from typing import Literal, NamedTuple
from xml.parsers import expat

from tickwright.analyzer.json_files import JsonFile
from tickwright.analyzer.report import Place, Report
from tickwright.assets.files import MAX_FILE_BYTES
from tickwright.core.errors import AssetError
from tickwright.files.json_tree import Node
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
    report.comments(file, text)
    opened, names = JsonFile(file, text), []
    in_properties: set[Node] = set()
    for node in opened.root.walk():
        if node.key == "properties" and node not in in_properties:
            in_properties.update(node.walk())
        kind = ("value" if node.key == "value" else None) if node in in_properties else _IN_JSON.get(node.key)
        if kind and node.string:
            names.append(Name(kind, node.string, opened.place(node)))
    return names
