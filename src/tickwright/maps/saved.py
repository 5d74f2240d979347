"""A map in a saved state: how it was made, and what the game has done to it since."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from tickwright.assets.store import SceneAssets
from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2
from tickwright.graphics.sprite import Sprite
from tickwright.maps.layer import MapLayer
from tickwright.maps.made import Recipe, check_room
from tickwright.maps.map_object import MapObject, identity_of
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.scene.cell_store import NO_CELLS
from tickwright.maps.scene.collision import ShapesRecord, TileShapes
from tickwright.maps.scene.layer_setup import draw_layers, with_solid
from tickwright.maps.scene.painters import TilePainter
from tickwright.maps.tiled.model import CHUNK, GID_MASK
from tickwright.state.kept import kept_as
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap


@kept_as("layer record")
class LayerRecord(NamedTuple):
    layer: MapLayer
    visible: bool
    opacity: float
    tint: Color
    draw_layer: int
    chunks: tuple[tuple[int, int, np.ndarray], ...]
    """Those that are not as the file has them. The arrays are shared with the map until it changes."""
    shapes: ShapesRecord | None


@kept_as("map record")
class MapRecord(NamedTuple):
    path: str
    made: Recipe | None
    position: Vec2
    solid: tuple[str, ...]
    classes: tuple[tuple[str, Callable[..., Any] | None], ...]
    spawn: bool
    added: tuple[tuple[str, bool, int], ...]
    background: Color | None
    milliseconds: float
    layers: tuple[LayerRecord, ...]
    animated: tuple[Sprite, ...]
    is_unloaded: bool


def record(level: TileMap) -> MapRecord:
    spawner = None if level._is_closed else level._spawner
    return MapRecord(
        *_source_of(level),
        tuple(spawner._classes.items()) if spawner else (),
        bool(spawner and spawner._spawn),
        tuple(level._added),
        level.background,
        level._milliseconds,
        tuple(map(_record_layer, level.layers)) if spawner else (),
        tuple(spawner.animated()) if spawner else (),
        level._is_closed,
    )


def _source_of(level: TileMap) -> tuple[str, Recipe | None, Vec2, tuple[str, ...]]:
    return level.path, level._recipe, level.position, tuple(level._solid)


def _record_layer(layer: MapLayer) -> LayerRecord:
    chunks = tuple((*key, cells) for key, cells in layer._store.changed().items())
    shapes = layer._shapes.record() if layer._shapes else None
    return LayerRecord(layer, layer.visible, layer.opacity, layer.tint, layer.draw_layer, chunks, shapes)


def same_parts(saved: Sequence[TileMap], living: Sequence[TileMap]) -> Iterator[tuple[object, object]]:
    """Pair the maps that were made in the same way, and their layers."""
    for level, other in zip(saved, living, strict=False):
        if _source_of(level) == _source_of(other):
            yield level, other
            layers = zip(level.layers, other.layers, strict=False)
            yield from ((layer, its) for layer, its in layers if layer.path == its.path)


def put_back(level: TileMap, world: World, saved: MapRecord, objects: list[MapObject]) -> None:
    """Make a map as it was, in a world whose entities are back. `objects` are those that the state holds."""
    layers, store = tuple(each.layer for each in saved.layers), world.resource(SceneAssets).store
    if level._set_aside_at != store.reloads or level._layers != layers or not layers:
        _make_again(level, world, saved)
    level._is_closed, level._set_aside_at = saved.is_unloaded, None
    level.background, level._milliseconds = saved.background, saved.milliseconds
    if saved.is_unloaded:
        level._layers = ()
    records = {each.layer: each for each in saved.layers}
    for layer, kept in records.items():
        if kept.chunks and (layer not in level._layers or layer.kind != "tiles"):
            raise ValueError(
                f"{level} no longer has the tile layer {layer.path!r}, in which tiles were changed"
            )
    for layer in level._layers:
        earlier, layer._objects = layer._objects, ()  # their sprites have their own saved looks
        if layer in records:
            _put_back_layer(layer, records[layer])
        _put_back_objects(layer, earlier, [each for each in objects if each._layer is layer])
    level._spawner.resume(saved.animated)
    for layer in level._layers:
        if layer._shapes is not None:
            layer._shapes.put_back(records[layer].shapes if layer in records else None)


def _make_again(level: TileMap, world: World, saved: MapRecord) -> None:
    """Read the map as its files now have it. The saved layers take on the new ones of the same path."""
    store, navigation = world.resource(SceneAssets).store, level._navigation
    if saved.made is not None:
        check_room(len(saved.made.layers) + len(saved.added), *saved.made.size)
    entry = store.entry(saved.path, PreparedMap) if saved.made is None else saved.made.entry(store)
    vars(level).clear()
    type(level).__init__(
        level, world, entry, saved.position, dict(saved.classes), saved.solid, saved.spawn, saved.made
    )
    level._added, level._navigation, prepared = list(saved.added), navigation, level._prepared
    sources = with_solid(prepared, saved.solid)
    fresh = [MapLayer(level, prepared, *pair) for pair in zip(sources, draw_layers(sources), strict=True)]
    check_room(len(fresh) + len(saved.added), 0, 0)
    fresh += [level._new_layer(prepared, *added) for added in saved.added]
    unmatched = list(fresh)
    for layer in (each.layer for each in saved.layers):
        if (new := next((each for each in unmatched if each.path == layer.path), None)) is not None:
            unmatched.remove(new)
            vars(layer).update(vars(new))
            fresh[fresh.index(new)] = layer
    level._layers = tuple(fresh)


def _put_back_layer(layer: MapLayer, kept: LayerRecord) -> None:
    """Only the chunks that differ are written."""
    look = kept.visible, kept.opacity, kept.tint, kept.draw_layer
    if look != (layer.visible, layer.opacity, layer.tint, layer.draw_layer):
        layer.visible, layer.opacity, layer.tint, layer.draw_layer = look
    store = layer._store
    chunks = {key: store.original.get(key, NO_CELLS) for key in store.touched}
    for (x, y), cells in (chunks | {(x, y): cells for x, y, cells in kept.chunks}).items():
        if cells is not store.chunks.get((x, y), NO_CELLS):
            assert isinstance(layer._painter, TilePainter) and isinstance(layer._shapes, TileShapes)
            _check_chunk(layer, x, y, cells)
            for key, gone, come in store.write(x * CHUNK, y * CHUNK, cells):
                layer._painter.changed(key, come)
                layer._shapes.changed(key, (*come, *gone))


def _check_chunk(layer: MapLayer, x: int, y: int, cells: Any) -> None:
    low, (width, height) = layer._limits
    is_inside = low - CHUNK < min(x, y) * CHUNK and x * CHUNK < width and y * CHUNK < height
    if cells.shape != (CHUNK, CHUNK) or cells.dtype != np.uint32 or not is_inside:
        raise ValueError(f"the saved tiles of {layer} do not fit it")
    for cell in np.unique(cells).tolist():
        if cell and not layer._palette.has(cell & GID_MASK):
            raise ValueError(f"{layer} no longer has tile {(cell & GID_MASK) - 1}")


def _put_back_objects(layer: MapLayer, earlier: tuple[MapObject, ...], saved: list[MapObject]) -> None:
    """One that the file no longer has keeps its entity, and is not among the layer's objects."""
    known: dict[object, list[MapObject]] = {}
    for each in (*saved, *(each for each in earlier if each._attached_to is None)):
        known.setdefault(identity_of(each._prepared), []).append(each)
    objects = []
    for prepared in layer._prepared.objects:
        alike = known.get(identity_of(prepared))
        objects.append(alike.pop(0) if alike else MapObject(layer, prepared))
        objects[-1]._prepared = prepared
    layer._objects = tuple(objects)
