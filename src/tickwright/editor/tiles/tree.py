"""Tiled's XML and JSON files as trees with one interface. Whatever is not asked for stays as it is."""

from __future__ import annotations

import contextlib
import copy
import json
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self
from xml.etree import ElementTree
from xml.parsers import expat

from tickwright.core.errors import AssetError
from tickwright.files.jsonfile import parse_json
from tickwright.files.textfile import decode_text
from tickwright.maps.tiled.limits import MAX_DEPTH

_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,200}encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)
_PROLOG = re.compile(r"(?:<\?xml\s.*?\?>)?((?:\s+|<!--.*?-->|<\?.*?\?>|<!DOCTYPE[^>]*>)*)", re.DOTALL)
_LAYER_TAGS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_TAGS = {
    "layers": tuple(_LAYER_TAGS),
    "tilesets": ("tileset",),
    "objects": ("object",),
    "tiles": ("tile",),
    "properties": ("property",),
    "wangsets": ("wangset",),
    "colors": ("wangcolor",),
    "wangtiles": ("wangtile",),
}
_WRAPPED = ("properties", "wangsets")
_COMES_BEFORE = {"tilesets": tuple(_LAYER_TAGS), "tiles": ("wangsets",)}


class Block(NamedTuple):
    """Cells as a file has them: rows of numbers, or base64 text."""

    place: dict[str, int]
    cells: list[list[int]] | str


class Node(ABC):
    """One element. Keys and the names of lists are those of the JSON format."""

    @property
    @abstractmethod
    def layer_kind(self) -> str:
        """One of tilelayer, objectgroup, imagelayer and group."""

    @abstractmethod
    def get(self, key: str, default: Any = "") -> Any: ...

    @abstractmethod
    def set(self, **values: Any) -> None:
        """Set some keys. None removes one."""

    @abstractmethod
    def children(self, kind: str) -> list[Self]: ...

    @abstractmethod
    def add(self, kind: str, after: Self | None = None, /, **values: Any) -> Self:
        """Add a child after another, or else as the last of its kind."""

    @abstractmethod
    def remove(self, kind: str, child: Self) -> None: ...

    @abstractmethod
    def swap(self, kind: str, one: Self, other: Self) -> None: ...

    @abstractmethod
    def storage(self) -> Node:
        """Return what has the encoding and the compression of a tile layer."""

    @abstractmethod
    def take_cells(self) -> Any:
        """Remove a tile layer's cells, and return them for `put_back_cells`."""

    @abstractmethod
    def put_back_cells(self, taken: Any) -> None: ...

    @abstractmethod
    def put_cells(self, blocks: Sequence[Block], is_infinite: bool) -> None: ...

    @abstractmethod
    def copy(self) -> Self: ...

    @abstractmethod
    def text(self) -> str:
        """Return the file of which it is the root."""

    def number(self, key: str, default: float = 0) -> float:
        with contextlib.suppress(TypeError, ValueError):
            return float(self.get(key, default))
        return default

    def whole(self, key: str) -> int:
        return int(self.number(key))

    def flag(self, key: str, default: bool = False) -> bool:
        return str(self.get(key, default)).strip().lower() not in ("0", "false", "")


class XmlNode(Node):
    def __init__(self, element: ElementTree.Element, around: tuple[str, str] = ("\n", "\n")) -> None:
        self._element = element
        self._around = around
        """The comments before and after a root."""

    @property
    def layer_kind(self) -> str:
        return _LAYER_TAGS[self._element.tag]

    def get(self, key: str, default: Any = "") -> Any:
        return self._element.get(key, default)

    def set(self, **values: Any) -> None:
        for key, value in values.items():
            if value is None:
                self._element.attrib.pop(key, None)
            elif isinstance(value, bool):
                self._element.set(key, str(value).lower() if key == "value" else str(int(value)))
            else:
                self._element.set(key, ",".join(map(str, value)) if isinstance(value, list) else str(value))

    def children(self, kind: str) -> list[Self]:
        holder = self._element.find(kind) if kind in _WRAPPED else self._element
        return [type(self)(each) for each in (() if holder is None else holder) if each.tag in _TAGS[kind]]

    def add(self, kind: str, after: Self | None = None, /, **values: Any) -> Self:
        holder, tag = self._holder(kind), _TAGS[kind][0]
        if kind == "layers":
            wanted = values.pop("type")
            tag = next(tag for tag, name in _LAYER_TAGS.items() if name == wanted)
        if last := after or next(reversed(self.children(kind)), None):
            at = list(holder).index(last._element) + 1
        else:
            at = next((n for n, e in enumerate(holder) if e.tag in _COMES_BEFORE.get(kind, ())), len(holder))
        child = type(self)(ElementTree.Element(tag))
        child.set(**values)
        holder.insert(at, child._element)
        return child

    def remove(self, kind: str, child: Self) -> None:
        holder = self._holder(kind)
        holder.remove(child._element)
        if kind in _WRAPPED and not len(holder):
            self._element.remove(holder)
        if not len(self._element):
            self._element.text = (self._element.text or "").strip()

    def swap(self, kind: str, one: Self, other: Self) -> None:
        holder = self._holder(kind)
        first, second = (list(holder).index(each._element) for each in (one, other))
        holder[first], holder[second] = other._element, one._element

    def storage(self) -> XmlNode:
        data = self._element.find("data")
        return XmlNode(ElementTree.SubElement(self._element, "data") if data is None else data)

    def take_cells(self) -> Any:
        data = self.storage()._element
        taken, data.text, data[:] = (data.text, list(data)), None, []
        return taken

    def put_back_cells(self, taken: Any) -> None:
        data = self.storage()._element
        data.text, data[:] = copy.deepcopy(taken)

    def put_cells(self, blocks: Sequence[Block], is_infinite: bool) -> None:
        data = self.storage()._element
        for place, cells in blocks:
            holder = ElementTree.SubElement(data, "chunk") if is_infinite else data
            XmlNode(holder).set(**place if is_infinite else {})
            if isinstance(cells, str):
                holder.text = f"\n   {cells}\n  "
            elif data.get("encoding"):
                holder.text = "\n" + ",\n".join(",".join(map(str, row)) for row in cells) + "\n"
            else:
                for cell in (cell for row in cells for cell in row):
                    ElementTree.SubElement(holder, "tile", {"gid": str(cell)} if cell else {})

    def copy(self) -> Self:
        return type(self)(copy.deepcopy(self._element), self._around)

    def text(self) -> str:
        element = copy.deepcopy(self._element)
        ElementTree.indent(element, " ")
        body = ElementTree.tostring(element, "unicode").replace('" />', '"/>').replace("\r", "&#13;")
        return f'<?xml version="1.0" encoding="UTF-8"?>{self._around[0]}{body}{self._around[1]}'

    def _holder(self, kind: str) -> ElementTree.Element:
        holder = self._element.find(kind) if kind in _WRAPPED else self._element
        if holder is None:
            holder = ElementTree.Element(kind)
            self._element.insert(0 if kind == "properties" else len(self._element), holder)
        return holder


class JsonNode(Node):
    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    @property
    def layer_kind(self) -> str:
        return "".join(filter(str.isalpha, str(self.get("type")).lower()))

    def get(self, key: str, default: Any = "") -> Any:
        return default if self._values.get(key) is None else self._values[key]

    def set(self, **values: Any) -> None:
        for key, value in values.items():
            if value is None:
                self._values.pop(key, None)
            else:
                self._values[key] = value

    def children(self, kind: str) -> list[Self]:
        return [type(self)(each) for each in self._list(kind)]

    def add(self, kind: str, after: Self | None = None, /, **values: Any) -> Self:
        items = self._values[kind] = self._list(kind)
        usual = {"opacity": 1, "visible": True, "x": 0, "y": 0} if kind == "layers" else {}
        child = type(self)(usual)
        child.set(**values)
        items.insert(self._index(kind, after) + 1 if after else len(items), child._values)
        return child

    def remove(self, kind: str, child: Self) -> None:
        del self._list(kind)[self._index(kind, child)]
        if kind == "properties" and not self._list(kind):
            del self._values[kind]

    def swap(self, kind: str, one: Self, other: Self) -> None:
        items, first, second = self._list(kind), self._index(kind, one), self._index(kind, other)
        items[first], items[second] = items[second], items[first]

    def storage(self) -> Node:
        return self

    def take_cells(self) -> Any:
        return {key: self._values.pop(key) for key in ("data", "chunks") if key in self._values}

    def put_back_cells(self, taken: Any) -> None:
        self._values.update(taken)

    def put_cells(self, blocks: Sequence[Block], is_infinite: bool) -> None:
        flat = [c if isinstance(c, str) else [cell for row in c for cell in row] for _, c in blocks]
        if not is_infinite:
            return self.set(data=flat[0], startx=None, starty=None)
        places = [block.place for block in blocks]
        left, top = (min((place[axis] for place in places), default=0) for axis in "xy")
        return self.set(
            chunks=[{"data": data, **place} for data, place in zip(flat, places, strict=True)],
            startx=left,
            starty=top,
            width=max((place["x"] + place["width"] for place in places), default=0) - left,
            height=max((place["y"] + place["height"] for place in places), default=0) - top,
        )

    def copy(self) -> Self:
        return type(self)(copy.deepcopy(self._values))

    def text(self) -> str:
        return _dumped(self._values, "\n") + "\n"

    def _list(self, kind: str) -> list[dict[str, Any]]:
        items = self._values.get(kind) or []
        if not isinstance(items, list):
            raise ValueError(f"Its {kind} are written as Tiled 1.1 wrote them. Save it with a later Tiled.")
        return items

    def _index(self, kind: str, child: Self) -> int:
        return next(n for n, each in enumerate(self._list(kind)) if each is child._values)


def text_of(data: bytes, name: str) -> str:
    """Decode a file that the engine has been able to read."""
    if (declared := _DECLARED.match(data)) and not data.isascii():
        return data.decode(declared[1].decode()).replace("\r\n", "\n")
    return decode_text(data, name, error=AssetError)


def parse(text: str, name: str) -> Node:
    """Return the root of a file that the engine has been able to read, and so is within its limits."""
    text = text.lstrip()
    if not text.startswith("<"):
        return JsonNode(parse_json(text, name, max_depth=3 * MAX_DEPTH + 8, error=AssetError))
    prolog = _PROLOG.match(text)
    assert prolog is not None
    # Through expat itself, since ElementTree's parser would rename the prefixes of namespaces.
    builder, parser = ElementTree.TreeBuilder(insert_comments=True, insert_pis=True), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.CommentHandler = builder.data, builder.comment
    parser.ProcessingInstructionHandler = builder.pi
    parser.Parse(text, True)
    root = builder.close()
    _, end, epilog = text.rpartition(f"</{root.tag}>")
    return XmlNode(root, (prolog[1] or "\n", epilog if end else "\n"))


def _dumped(value: Any, line: str, width: Any = 0) -> str:
    """Write JSON with a row of cells to a line, so that a change to a map is a small difference."""
    inner = line + " "
    if isinstance(value, dict) and value:
        pairs = (f"{_dumped(key, '')}:{_dumped(v, inner, value.get('width'))}" for key, v in value.items())
        return "{" + inner + f",{inner}".join(pairs) + line + "}"
    if isinstance(value, list) and value:
        if isinstance(value[0], dict):
            rows = [_dumped(each, inner) for each in value]
        elif isinstance(width, int) and width > 0:
            rows = [json.dumps(value[at : at + width])[1:-1] for at in range(0, len(value), width)]
        else:
            return json.dumps(value)
        return "[" + inner + f",{inner}".join(rows) + line + "]"
    return json.dumps(value, ensure_ascii=False)
