"""Opening one of Tiled's files. Its content, not its name, tells whether it is XML or JSON."""

from __future__ import annotations

import contextlib
import json
import re
from pathlib import Path
from typing import Any

from tickwright.core.errors import AssetError
from tickwright.files.jsonfile import parse_json
from tickwright.files.paths import is_inside
from tickwright.files.textfile import decode_text, read_bytes, read_text
from tickwright.maps.tiled.cells import Csv
from tickwright.maps.tiled.fields import Element, brief
from tickwright.maps.tiled.limits import MAX_DEPTH, MAX_FILE_BYTES
from tickwright.maps.tiled.xml_document import parse_xml

_DECLARES_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)
_TILED_KEY = re.compile(r'"(?:tilewidth|layers)"\s*:|"type"\s*:\s*"(?:map|tileset|template)"')
_FIRST = re.compile(r"\S")
_CELL_LIST = re.compile(r'"data"\s*:\s*\[(?=\s*\d)')
_NUMBERS = re.compile(r"[\d,\s]*")
_STAND_IN = "\0cells "
_PIECE = 64 * 1024
_TAIL = 512
_ENDS_AS_MAP = re.compile(rb'"tilewidth"\s*:\s*\d+\s*,\s*"type"\s*:\s*"map"')
_MAP_KEYS = [re.compile(rf"""{key}["']?\s*:""") for key in ("tilewidth", "layers")]
_TELLING_KEYS = {"map": ("layers", "tilesets"), "tileset": ("image", "tiles"), "template": ("object",)}


def read_document(path: Path, kind: str, folder: Path) -> Element:
    """Read a file that has to be a "map", a "tileset" or a "template", for the game in `folder`."""
    data = read_bytes(path, max_bytes=MAX_FILE_BYTES, error=AssetError)
    document = Element(_parse(data, path, kind, folder), path, "")
    found = document.text("type").lower() or next(
        (name for name, keys in _TELLING_KEYS.items() if any(key in document for key in keys)), ""
    )
    if found != kind:
        other = f"but a {found}" if found in _TELLING_KEYS else f"(its type is {brief(found or None)})"
        raise document.error(f"this is not a Tiled {kind} {other}")
    return document


def looks_like_map(path: Path) -> bool:
    """Tell a map from other JSON by its keys, without parsing it.

    Tiled writes the keys that tell at the end, so a large map is known without reading all of it.
    """
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                file.seek(max(0, path.stat().st_size - _TAIL))
                if _ENDS_AS_MAP.search(file.read(_TAIL)):
                    return True
    text = read_text(path, max_bytes=MAX_FILE_BYTES, error=AssetError)
    return all(key.search(text) for key in _MAP_KEYS)


def _parse(data: bytes, path: Path, kind: str, folder: Path) -> Any:
    if _DECLARES_ENCODING.match(data) and not data.isascii():
        return parse_xml(data, path)
    # A text editor leaves the declaration of UTF-8 as it is, whatever it saves the file as.
    text = decode_text(data, str(path), error=AssetError)
    first = _FIRST.search(text)
    if first is None:
        raise AssetError(f"{path}: the file is empty")
    if first[0] not in "<{/#":
        raise AssetError(f"{path}: this is not a Tiled {kind}: it is neither XML nor a JSON object")
    return parse_xml(text, path) if first[0] == "<" else _parse_json(text, path, folder)


def _parse_json(text: str, path: Path, folder: Path) -> Any:
    """Parse JSON without holding the GIL for long.

    Lists of cells, which are nearly all of a large file, are taken out first and decoded later in pieces,
    and the hook lets other threads run after each object. Whatever is not strict JSON goes whole to the
    lenient parser, which also words the errors.
    """
    lists: list[Csv] = []

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values = dict(pairs)
        if len(values) < len(pairs):
            raise ValueError("a key is repeated")
        data = values.get("data")
        if isinstance(data, str) and data.startswith(_STAND_IN):
            cells = lists[int(data.removeprefix(_STAND_IN))]
            is_layer = "width" in values and "height" in values
            values["data"] = cells if is_layer else json.loads(f"[{text[cells.start : cells.end]}]")
        return values

    try:
        return json.loads(_without_cell_lists(text, lists), object_pairs_hook=make_object)
    except (ValueError, IndexError, RecursionError):
        quotes = is_inside(folder, path) or bool(_TILED_KEY.search(text))
        return parse_json(text, str(path), max_depth=3 * MAX_DEPTH + 8, error=AssetError, quotes=quotes)


def _without_cell_lists(text: str, lists: list[Csv]) -> str:
    parts, kept, searched = [], 0, 0
    while match := _CELL_LIST.search(text, searched):
        searched = start = match.end()
        while (numbers := _NUMBERS.match(text, searched, searched + _PIECE)) and numbers.end() > searched:
            searched = numbers.end()
        if text.startswith("]", searched):
            parts += [text[kept : start - 1], json.dumps(f"{_STAND_IN}{len(lists)}")]
            lists.append(Csv(text, start, searched))
            kept = searched + 1
    return "".join([*parts, text[kept:]])
