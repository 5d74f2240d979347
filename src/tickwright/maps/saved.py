"""A map as plain data, for saved states: how it was made, and what the game has done to it since."""

from __future__ import annotations

from typing import Any

import numpy as np

from tickwright.assets.image import Image
from tickwright.assets.store import SceneAssets
from tickwright.core.vec2 import Vec2
from tickwright.core.work import finish
from tickwright.maps.layer import MapLayer
from tickwright.maps.made import Recipe
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.scene.cell_store import NO_CELLS
from tickwright.maps.tile_map import TileMap
from tickwright.maps.tiled.model import CHUNK, GID_MASK
from tickwright.world.world import World

Record = dict[str, Any]
"""Text, numbers, lists and read-only arrays, which are shared with the map until it changes."""


def record(level: TileMap) -> Record:
    """Describe a map, apart from the entities of its objects."""
    recipe = level._recipe
    made = None if recipe is None else {name: _listed(value) for name, value in recipe._asdict().items()}
    return {
        "path": level.path,
        "made": made,
        "position": list(level.position),
        "solid": list(level._solid),
        "added": [list(each) for each in level._added],
        "background": level.background and list(level.background),
        "milliseconds": level._milliseconds,
        "layers": [_record_layer(layer) for layer in level.layers],
    }


def remake(world: World, saved: Record) -> TileMap:
    """Put a recorded map in a scene again, without entities for its objects. If it raises, there is none."""
    store, position = world.resource(SceneAssets).store, Vec2(*saved["position"])
    if saved["made"] is None:
        recipe, entry = None, store.entry(saved["path"], PreparedMap)
    else:
        recipe = Recipe(**{name: _unlisted(value) for name, value in saved["made"].items()})
    level = TileMap(
        world, recipe.entry(store) if recipe else entry, position, {}, saved["solid"], False, recipe
    )
    finish(level._open())
    try:
        put_back(level, saved)
    except BaseException:
        level.unload()
        raise
    return level


def put_back(level: TileMap, saved: Record) -> None:
    """Make a map as it was. Layers are matched by path, and only the chunks that differ are written."""
    added = [tuple(each) for each in saved["added"]]
    while level._added != added[: len(level._added)]:
        level._remove_last_layer()
    for name, solid, draw_layer in added[len(level._added) :]:
        level.add_layer(name, solid=solid, draw_layer=draw_layer)
    unmatched, pairs = list(level.layers), []
    for kept in saved["layers"]:
        layer = next((each for each in unmatched if each.path == kept["path"]), None)
        if kept["chunks"]:
            _check_chunks(level, layer, kept)
        if layer is not None:
            unmatched.remove(layer)
            pairs.append((layer, kept))
    level.background = saved["background"] and tuple(saved["background"])
    level._milliseconds = saved["milliseconds"]
    level._spawner.rewind()
    for layer, kept in pairs:
        look = kept["visible"], kept["opacity"], tuple(kept["tint"]), kept["draw_layer"]
        if look != (layer.visible, layer.opacity, layer.tint, layer.draw_layer):
            layer.visible, layer.opacity, layer.tint, layer.draw_layer = look
        store = layer._store
        chunks = {key: store.original.get(key, NO_CELLS) for key in store.touched}
        for (x, y), cells in (chunks | {(x, y): cells for x, y, cells in kept["chunks"]}).items():
            if cells is not store.chunks.get((x, y)):
                layer._write((x * CHUNK, y * CHUNK, CHUNK, CHUNK), cells)


def _record_layer(layer: MapLayer) -> Record:
    return {
        "path": layer.path,
        "visible": layer.visible,
        "opacity": layer.opacity,
        "tint": list(layer.tint),
        "draw_layer": layer.draw_layer,
        "chunks": [[*key, cells] for key, cells in layer._store.changed().items()],
    }


def _check_chunks(level: TileMap, layer: MapLayer | None, kept: Record) -> None:
    if layer is None or layer.kind != "tiles":
        raise ValueError(
            f"{level} no longer has the tile layer {kept['path']!r}, in which tiles were changed"
        )
    for x, y, cells in kept["chunks"]:
        if cells is not layer._store.chunks.get((x, y)):
            if getattr(cells, "shape", None) != (CHUNK, CHUNK) or cells.dtype != np.uint32:
                raise ValueError(f"the saved tiles of {layer} are damaged")
            for cell in np.unique(cells).tolist():
                if cell and not layer._palette.has(cell & GID_MASK):
                    raise ValueError(f"{layer} no longer has tile {(cell & GID_MASK) - 1}")


def _listed(value: Any) -> Any:
    return value.pixels if isinstance(value, Image) else list(value) if isinstance(value, tuple) else value


def _unlisted(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return Image.from_array(value)
    return tuple(value) if isinstance(value, list) else value
