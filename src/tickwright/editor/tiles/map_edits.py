"""Edits of a map's size, layers and objects. Each returns a new file, or refuses with `ValueError`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import count
from pathlib import Path
from typing import Any

from tickwright.core.vec2 import Vec2
from tickwright.editor.model.edits import tidy
from tickwright.editor.tiles import chunks
from tickwright.editor.tiles.file import KEY, MAP, Layer, TiledFile, layers_in, parse, read_file
from tickwright.editor.tiles.tree import Node
from tickwright.maps.tiled.limits import MAX_CELLS, MAX_COORDINATE, MAX_LAYER_CELLS, MAX_LAYERS, MAX_PIXEL
from tickwright.maps.tiled.properties import plain_name

_NEW_XML = '<map version="1.8"/>'
_NEW_JSON = '{"type": "map", "version": "1.8", "layers": [], "tilesets": []}'


def new_map(file: Path, size: tuple[int, int], tile_size: tuple[int, int], is_infinite: bool) -> TiledFile:
    """Return a map with one empty layer, as XML if it is to be a .tmx file and else as JSON."""
    _check_size(size, 1)
    root = parse(_NEW_XML if file.suffix.lower() == ".tmx" else _NEW_JSON, file.name)
    root.set(orientation="orthogonal", renderorder="right-down", width=size[0], height=size[1])
    root.set(tilewidth=tile_size[0], tileheight=tile_size[1], infinite=is_infinite)
    root.set(nextlayerid=1, nextobjectid=1)
    return add_layer(read_file(MAP, root.text().encode(), file), None, "Ground")[0]


def resize(map: TiledFile, size: tuple[int, int], is_infinite: bool) -> TiledFile:
    """The top left corner stays where it is, so the tiles stay where they are in the scene."""
    if (size, is_infinite) == (map.size, map.limits is None):
        return map
    _check_size((1, 1) if is_infinite else size, len(map.cells))
    root = map.root.copy()
    root.set(width=size[0], height=size[1], infinite=is_infinite)
    for layer in layers_in(root):
        if layer.key in map.cells:
            layer.node.set(width=size[0], height=size[1])
    cells = map.cells if is_infinite else {key: chunks.cropped(old, *size) for key, old in map.cells.items()}
    return map.changed(root, cells)


def add_layer(map: TiledFile, above: int | None, name: str = "") -> tuple[TiledFile, int]:
    """Add a tile layer over another, or over all, and return its key too. It is encoded as the others are."""
    root = map.root.copy()
    layers = list(layers_in(root))
    if len(layers) >= MAX_LAYERS:
        raise ValueError(f"A map has at most {MAX_LAYERS:,} layers.")
    _check_size(map.limits or (1, 1), len(map.cells) + 1)
    names = {layer.name for layer in layers}
    name = name or next(name for n in count(len(layers) + 1) if (name := f"Layer {n}") not in names)
    key = 1 + max((layer.key for layer in (*layers, *layers_in(map.first.root))), default=0)
    id = max([root.whole("nextlayerid"), 1, *(layer.node.whole("id") + 1 for layer in layers)])
    parent, after = next(((each.parent, each.node) for each in layers if each.key == above), (root, None))
    columns, rows = map.size
    node = parent.add("layers", after, type="tilelayer", id=id, name=name, width=columns, height=rows)
    node.set(**{KEY: key})
    like = next((layer.node.storage() for layer in layers if layer.key in map.cells), None)
    node.storage().set(encoding=like.get("encoding", "csv") if like else "csv")
    node.storage().set(compression=like.get("compression", None) if like else None)
    root.set(nextlayerid=id + 1)
    return map.changed(root, {**map.cells, key: {}}), key


def set_layer(map: TiledFile, key: int, **values: Any) -> TiledFile:
    if not str(values.get("name", "")).isprintable():
        raise ValueError("A layer's name cannot have control characters or line breaks.")
    root = map.root.copy()
    _layer(root, key).node.set(**values)
    return map.changed(root)


def set_layer_solid(map: TiledFile, key: int, is_solid: bool, is_solid_anyway: bool) -> TiledFile:
    root = map.root.copy()
    set_flag(_layer(root, key).node, "solid", None if is_solid == is_solid_anyway else is_solid)
    return map.changed(root)


def move_layer(map: TiledFile, key: int, by: int) -> TiledFile:
    """Move a layer up (1) or down (-1) among those of its group."""
    root = map.root.copy()
    layer = _layer(root, key)
    others = layer.parent.children("layers")
    at = [each.whole(KEY) for each in others].index(key) + by
    if not 0 <= at < len(others):
        return map
    layer.parent.swap("layers", layer.node, others[at])
    return map.changed(root)


def remove_layer(map: TiledFile, key: int) -> TiledFile:
    root = map.root.copy()
    layer = _layer(root, key)
    layer.parent.remove("layers", layer.node)
    return map.changed(
        root, {each.key: map.cells[each.key] for each in layers_in(root) if each.key in map.cells}
    )


def move_objects(map: TiledFile, ids: Collection[int], by: Vec2) -> TiledFile:
    """Move objects by a distance in the world."""
    if by == (0, 0):
        return map
    root = map.root.copy()
    if str(root.get("orientation")).lower() == "isometric":
        across = by.x * root.number("tileheight") / root.number("tilewidth")
        by = Vec2(by.y + across, by.y - across)
    for _, node in _objects(root, ids):
        for axis, step in zip("xy", by, strict=True):
            if abs(place := node.number(axis) + step) > MAX_PIXEL:
                raise ValueError(f"An object lies within {MAX_PIXEL:,.0f} pixels of the map's corner.")
            if step:
                node.set(**{axis: int(place) if place.is_integer() else tidy(place)})
    return map.changed(root)


def remove_objects(map: TiledFile, ids: Collection[int]) -> TiledFile:
    root = map.root.copy()
    for layer, node in list(_objects(root, ids)):
        layer.remove("objects", node)
    return map.changed(root)


def set_flag(owner: Node, name: str, value: bool | None) -> None:
    """Set one of the engine's properties, in place of any other spelling of it. None removes it."""
    for each in owner.children("properties"):
        if plain_name(str(each.get("name"))).replace("collides", "solid") == plain_name(name):
            owner.remove("properties", each)
    if value is not None:
        owner.add("properties", name=name, type="bool", value=value)


def _layer(root: Node, key: int) -> Layer:
    return next(layer for layer in layers_in(root) if layer.key == key)


def _objects(root: Node, ids: Collection[int]) -> Iterator[tuple[Node, Node]]:
    if 0 in ids:
        raise ValueError("This map's objects have no ids. Save it once in Tiled, which gives them some.")
    for layer in layers_in(root):
        for node in layer.node.children("objects"):
            if node.whole("id") in ids:
                if any(each.flag("locked") for each in (layer.node, *layer.groups)):
                    raise ValueError(f"The layer {layer.name!r} is locked.")
                yield layer.node, node


def _check_size(size: tuple[int, int], layers: int) -> None:
    cells = size[0] * size[1]
    if min(size) < 1 or max(size) > MAX_COORDINATE or cells > MAX_LAYER_CELLS or cells * layers > MAX_CELLS:
        raise ValueError(
            f"A map has 1 to {MAX_LAYER_CELLS:,} cells in a layer and at most {MAX_CELLS:,} in all. "
            f"This one would be {size[0]:,} by {size[1]:,}."
        )
