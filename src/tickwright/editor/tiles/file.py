"""A Tiled map or tileset at one step of the history."""

from __future__ import annotations

import os
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tickwright.core.errors import AssetError
from tickwright.editor.model.side_files import READERS
from tickwright.editor.tiles import chunks
from tickwright.editor.tiles.chunks import Chunks
from tickwright.editor.tiles.json_tree import JsonNode
from tickwright.editor.tiles.tree import Node
from tickwright.editor.tiles.xml_tree import parse_xml
from tickwright.files.jsonfile import keep_comments, parse_json
from tickwright.files.revisions import holding
from tickwright.files.textfile import decode_text
from tickwright.maps.tiled.document import read_document
from tickwright.maps.tiled.limits import MAX_DEPTH
from tickwright.maps.tiled.reader import read_cells

MAP, TILESET = "Tiled map", "Tiled tileset"
KEY = "tickwright-layer"
"""Tells layers apart while they are edited, since names may repeat and ids be missing. It is never saved."""
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,200}encoding\s*=\s*["'](?!utf)([\w.-]+)""", re.IGNORECASE)


class Layer(NamedTuple):
    key: int
    node: Node
    parent: Node
    groups: tuple[Node, ...]

    @property
    def name(self) -> str:
        return str(self.node.get("name"))


def layers_in(parent: Node, groups: tuple[Node, ...] = ()) -> Iterator[Layer]:
    """Yield the layers, the lowest first, and each group after its members."""
    for node in parent.children("layers"):
        if node.layer_kind == "group":
            yield from layers_in(node, (*groups, node))
        yield Layer(node.whole(KEY), node, parent, groups)


@dataclass(frozen=True, eq=False)
class TiledFile:
    """The cells are kept apart from the tree, so a stroke copies a few chunks and nothing else."""

    kind: str
    base: bytes
    root: Node
    """All but the cells. To change it, change a copy."""
    cells: Mapping[int, Chunks] = field(default_factory=dict)
    """Of each tile layer, by its key."""
    _as_written: Mapping[int, Any] = field(default_factory=dict)
    _first: TiledFile | None = None

    @property
    def first(self) -> TiledFile:
        """The file as it was read."""
        return self._first or self

    @property
    def size(self) -> tuple[int, int]:
        return self.root.whole("width"), self.root.whole("height")

    @property
    def limits(self) -> tuple[int, int] | None:
        """Its size, or None if it is infinite."""
        return None if self.root.flag("infinite") else self.size

    def changed(self, root: Node | None = None, cells: Mapping[int, Chunks] | None = None) -> TiledFile:
        return replace(
            self, root=root or self.root, cells=self.cells if cells is None else cells, _first=self.first
        )

    def encoded(self) -> bytes:
        """Return the file. A layer that has not been painted keeps its data as it was written."""
        first = self.first
        if self is first:
            return self.base
        root = self.root.copy()
        for key, node, _, _ in layers_in(root):
            node.set(**{KEY: None})
            if key in self.cells and self.cells[key] is first.cells.get(key) and self.limits == first.limits:
                node.put_back_cells(self._as_written[key])
            elif key in self.cells:
                chunks.store_in(node, self.cells[key], self.limits)
        text = root.text().replace("\n", "\r\n" if b"\r\n" in self.base[:4096].replace(b"\0", b"") else "\n")
        return text.encode(errors="backslashreplace")

    def changes(self) -> Any:
        first = self.first
        cells = {
            key: [
                [*at, chunks.packed(new)] for at, new in chunks.differences(first.cells.get(key, {}), layer)
            ]
            for key, layer in self.cells.items()
        }
        return {"tree": None if self.root is first.root else self.root.text(), "cells": cells}

    def with_changes(self, changes: Any) -> TiledFile:
        cells = {}
        for key, changed in changes["cells"].items():
            layer = self.cells.get(int(key), {})
            if changed:
                try:
                    layer = {**layer, **{(x, y): chunks.unpacked(text) for x, y, text in changed}}
                except zlib.error as error:
                    raise ValueError(error) from None
                layer = {at: chunk for at, chunk in layer.items() if chunk.any()}
            cells[int(key)] = layer
        return self.changed(changes["tree"] and parse(changes["tree"], "the copy"), cells)


def read_file(kind: str, data: bytes, file: Path, changes: Any = None) -> TiledFile:
    """Raises `AssetError` for what the engine cannot read."""
    with holding({file: data}):
        found = read_cells(file, file.parent) if kind == MAP else []
        if kind == TILESET:
            read_document(file, "tileset", file.parent)
    root = parse(_text_of(data, str(file)), str(file))
    tile_layers = {}
    for key, layer in enumerate(layers_in(root), 1):
        layer.node.set(**{KEY: key})
        if layer.node.layer_kind == "tilelayer":
            tile_layers[key] = layer.node
    as_written = {key: node.take_cells() for key, node in tile_layers.items()}
    made = TiledFile(kind, data, root, dict(zip(tile_layers, found, strict=True)), as_written)
    return made if changes is None else made.with_changes(changes)


def _text_of(data: bytes, name: str) -> str:
    """Decode a file that the engine has been able to read."""
    if (declared := _DECLARED.match(data)) and not data.isascii():
        return data.decode(declared[1].decode()).replace("\r\n", "\n")
    return decode_text(data, name, error=AssetError)


def parse(text: str, name: str) -> Node:
    """Return the root of a file that the engine has been able to read, and so is within its limits."""
    text = text.lstrip()
    if not text.startswith("<"):
        values = parse_json(text, name, max_depth=3 * MAX_DEPTH + 8, error=AssetError)
        keep_comments(values, text)
        return JsonNode(values)
    return parse_xml(text)


def path_from(folder: Path, file: Path) -> str:
    """Return the way from a folder to a file, as Tiled and the editor write it."""
    try:
        return Path(os.path.relpath(file, folder)).as_posix()
    except ValueError:  # another drive
        return file.as_posix()


READERS.update({kind: partial(read_file, kind) for kind in (MAP, TILESET)})
