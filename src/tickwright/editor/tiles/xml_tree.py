"""Tiled's XML files as trees, with their comments and unknown elements."""

from __future__ import annotations

import copy
import re
from collections.abc import Sequence
from typing import Any, Self
from xml.etree import ElementTree
from xml.parsers import expat

from tickwright.editor.tiles.tree import Block, Node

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


def parse_xml(text: str) -> XmlNode:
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
