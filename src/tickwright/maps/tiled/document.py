"""Opening one of Tiled's files. Its content, not its name, tells whether it is XML or JSON."""

from __future__ import annotations

import contextlib
import json
import re
from pathlib import Path
from typing import Any

from tickwright.core.errors import AssetError
from tickwright.fields.foreign import brief
from tickwright.files.jsonfile import parse_json, parse_large_json
from tickwright.files.paths import is_inside
from tickwright.files.textfile import decode_text, read_bytes, read_text
from tickwright.maps.tiled.cells import Csv
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_DEPTH, MAX_FILE_BYTES
from tickwright.maps.tiled.xml_document import parse_xml

_DECLARES_ENCODING = re.compile(rb"""\s*<\?xml[^>]{0,200}encoding\s*=\s*["'](?!utf)""", re.IGNORECASE)
_TILED_KEY = re.compile(r'"(?:tilewidth|layers)"\s*:|"type"\s*:\s*"(?:map|tileset|template)"')
_FIRST = re.compile(r"\S")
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
    """Lists of cells, which are nearly all of a large file, are decoded later and in pieces."""

    def keep(holder: dict[str, Any], start: int, end: int) -> object:
        is_layer = "width" in holder and "height" in holder
        return Csv(text, start, end) if is_layer else json.loads(f"[{text[start:end]}]")

    try:
        return parse_large_json(text, "data", keep)
    except ValueError:
        quotes = is_inside(folder, path) or bool(_TILED_KEY.search(text))
        return parse_json(text, str(path), max_depth=3 * MAX_DEPTH + 8, error=AssetError, quotes=quotes)
