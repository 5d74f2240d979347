"""Tiled's XML files, rewritten in the shape of its JSON files so that one reader serves both."""

from __future__ import annotations

from array import array
from pathlib import Path
from typing import Any
from xml.parsers import expat

from tickwright.core.errors import AssetError
from tickwright.files.mistakes import Mistake
from tickwright.maps.tiled.limits import MAX_DEPTH, MAX_ELEMENTS, MAX_LAYER_CELLS
from tickwright.maps.tiled.properties import XmlMembers

_PIECE = 64 * 1024
_MAX_NESTING = 3 * MAX_DEPTH + 8  # groups, and then two elements for each level of class properties
_LAYERS = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}
_LISTS = {
    ("map", "tileset"): "tilesets",
    ("tileset", "tile"): "tiles",
    ("wangsets", "wangset"): "entries",
    ("wangset", "wangcolor"): "colors",
    ("wangset", "wangtile"): "wangtiles",
    ("terraintypes", "terrain"): "entries",
    ("objectgroup", "object"): "objects",
    ("animation", "frame"): "frames",
    ("data", "chunk"): "chunks",
    ("properties", "property"): "entries",
    ("property", "item"): "items",
    ("item", "item"): "items",
}
_SINGLES = frozenset({"tileset", "object", "objectgroup", "tileoffset", "grid"})


def parse_xml(content: bytes | str, path: Path) -> dict[str, Any]:
    """Parse a map, a tileset or a template. The result's "type" is the name of the root element.

    Bytes are read in the encoding that they declare.
    """
    builder = _Builder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.characters
    parser.EntityDeclHandler = parser.AttlistDeclHandler = _refuse_declaration
    body = content.lstrip()
    try:
        for start in range(0, len(body), _PIECE):
            parser.Parse(body[start : start + _PIECE], False)
        parser.Parse(body[:0], True)
    except (expat.ExpatError, ValueError, LookupError) as error:
        cause = str(error)
        if isinstance(error, expat.ExpatError):
            ended = expat.ErrorString(error.code) in ("no element found", "unclosed token")
            cause = "the XML is cut short" if ended else f"damaged XML: {expat.ErrorString(error.code)}"
        if "encoding" in cause:
            cause = f"it cannot be read in the encoding that it declares ({cause}). Save it as UTF-8"
        blank_lines = len(content[: len(content) - len(body) + 1].splitlines()) - 1
        line = parser.CurrentLineNumber + blank_lines
        raise Mistake(str(path), "", f": {cause}", line=line).error(AssetError) from None
    return builder.root


def _refuse_declaration(*_: object) -> None:
    raise ValueError("it declares XML entities or defaults, which Tiled never writes and which are not read")


class _Builder:
    """Folds each element into its parent as it ends, and keeps no tree."""

    def __init__(self) -> None:
        self.root: dict[str, Any] = {}
        self._open: list[tuple[str, dict[str, Any], list[str]]] = []
        self._elements = 0

    def start(self, tag: str, attributes: dict[str, Any]) -> None:
        if tag == "tile" and self._open and self._open[-1][0] in ("data", "chunk"):
            self._add_cell(self._open[-1][1], attributes.get("gid", "0"))
            tag = ""
        else:
            self._elements += 1
        if self._elements > MAX_ELEMENTS:
            raise ValueError(f"it has more than {MAX_ELEMENTS:,} elements")
        if len(self._open) > _MAX_NESTING:
            raise ValueError(f"groups or properties are nested more than {MAX_DEPTH} deep")
        self._open.append((tag, attributes, []))

    def characters(self, text: str) -> None:
        self._open[-1][2].append(text)

    def end(self, _: str) -> None:
        tag, values, text = self._open.pop()
        if not self._open:
            self.root = values | {"type": tag}
        elif tag:
            _fold(self._open[-1][0], self._open[-1][1], tag, values, text)

    @staticmethod
    def _add_cell(holder: dict[str, Any], gid: str) -> None:
        cells = holder.get("data")
        if not isinstance(cells, array):
            cells = holder["data"] = array("I")
        if len(cells) >= MAX_LAYER_CELLS:
            raise ValueError(f"a layer has more than {MAX_LAYER_CELLS:,} cells")
        try:
            cells.append(int(gid))
        except (ValueError, OverflowError):
            raise ValueError(f"{gid[:40]!r} is not the number of a tile") from None


def _fold(parent_tag: str, parent: dict[str, Any], tag: str, values: dict[str, Any], text: list[str]) -> None:
    if tag in ("data", "chunk") and "chunks" not in values:
        values.setdefault("data", "".join(text))
    elif tag in ("property", "item"):
        if "properties" in values:
            values["value"] = XmlMembers(values["properties"])
        elif "items" in values:
            values["value"] = values["items"]
        elif "value" not in values and values.get("type") not in ("class", "list"):
            values["value"] = "".join(text)

    if tag in _LAYERS and parent_tag in ("map", "group"):
        values["class"] = values.get("class") or values.get("type")
        values["type"] = _LAYERS[tag]
        _append(parent, "layers", values)
    elif (parent_tag, tag) in _LISTS:
        _append(parent, _LISTS[parent_tag, tag], values)
    elif tag in _SINGLES:
        parent[tag] = values
    elif tag == "properties":
        parent["properties"] = values.get("entries", [])
    elif tag in ("wangsets", "terraintypes"):
        parent[tag.replace("types", "s")] = values.get("entries")
    elif tag == "animation":
        parent["animation"] = values.get("frames")
    elif tag == "data":
        parent.update({key: values.get(key) for key in ("data", "chunks", "encoding", "compression")})
    elif tag == "image":
        parent.update(image=values.get("source"), transparentcolor=values.get("trans"))
        parent["imagedata"] = values.get("data")
    elif tag in ("ellipse", "capsule", "point"):
        parent[tag] = True
    elif tag in ("polygon", "polyline"):
        pairs = (pair.partition(",") for pair in values.get("points", "").split())
        parent[tag] = [{"x": x, "y": y} for x, _, y in pairs]
    elif tag == "text":
        parent["text"] = values | {"text": "".join(text)}


def _append(parent: dict[str, Any], key: str, values: dict[str, Any]) -> None:
    if not isinstance(parent.get(key), list):
        parent[key] = []
    parent[key].append(values)
