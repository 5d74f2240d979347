"""What scenes and tools call to load a map, and to look at one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from tickwright.assets.store import SceneAssets
from tickwright.core.math import hypot
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.core.work import Work, finish
from tickwright.frame.packet import Item
from tickwright.graphics.camera import Camera
from tickwright.maps.layer_tiles import check_tiles
from tickwright.maps.made import to_layers, to_recipe
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.loaders import is_map as is_map
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.scene.classes import Factory
from tickwright.maps.scene.scene_maps import SceneMaps
from tickwright.maps.tile_map import TileMap
from tickwright.maps.tiled.limits import MAX_PIXEL
from tickwright.world.world import World


def load_map(
    world: World,
    path: str | os.PathLike[str],
    *,
    position: VecLike = (0, 0),
    classes: Mapping[str, Factory | None] | None = None,
    solid: Iterable[str] = (),
    spawn: bool = True,
) -> Work[TileMap]:
    """Put a map in a scene, or raise `AssetError` and leave the scene as it was."""
    world.verify_open("Loading a map")
    origin = _to_position(position)
    if not isinstance(classes, Mapping | None) or not all(
        f is None or callable(f) for f in (classes or {}).values()
    ):
        raise TypeError(f"classes maps names to classes, as in {{'coin': Coin}}; this is {classes!r}")
    store = world.resource(SceneAssets).store
    entry = store.entry(path, PreparedMap)
    names = (solid,) if isinstance(solid, str) else tuple(solid)
    level = TileMap(world, entry, origin, dict(classes or {}), names, spawn)
    yield from level._open()
    store.claim(entry)
    return level


def create_map(world: World, cells: Any, position: VecLike, **options: Any) -> TileMap:
    """Make a map from arrays, or raise and leave the scene as it was. `options` are those of `to_recipe`."""
    world.verify_open("Making a map")
    store, origin, layers = world.resource(SceneAssets).store, _to_position(position), to_layers(cells)
    recipe = to_recipe(store, layers, **options)
    entry = recipe.entry(store)
    level = TileMap(world, entry, origin, {}, (), False, recipe)
    for name, ids in layers.items():
        check_tiles(ids, True, level._prepared.palette, f"the cells of layer {name!r}")
    finish(level._open())
    for layer, ids in zip(level.layers, layers.values(), strict=True):
        layer._write(level.cells, ids.astype(np.uint32) + np.uint32(1))
    if entry is not None:
        store.claim(entry)
    return level


def _to_position(position: VecLike) -> Vec2:
    x, y = position
    if not hypot(x, y) <= MAX_PIXEL:
        raise ValueError(
            f"a map's position is within {MAX_PIXEL:,.0f} pixels of the origin, not {position!r}"
        )
    return Vec2(x, y)


def loaded_maps(world: World) -> tuple[TileMap, ...]:
    """Return the maps of a scene, in the order in which they were loaded."""
    loaded = world.subsystems.get(SceneMaps)
    return tuple(loaded.maps) if isinstance(loaded, SceneMaps) else ()


def finite_bounds(world: World) -> list[Rect]:
    """Return the bounds of those of a scene's maps that have edges."""
    return [level.bounds for level in loaded_maps(world) if not level._prepared.data.infinite]


def build_map_scene(world: World, path: str | os.PathLike[str]) -> Work[None]:
    """Make a scene that is nothing but a map, with the camera kept inside it."""
    level = yield from load_map(world, path)
    if not level._prepared.data.infinite:
        world.resource(Camera).bounds = level.bounds


def draw_without_parallax(level: TileMap, items: list[Item], area: Rect) -> None:
    """Add what shows of a map in an area to a frame's items, with each layer where Tiled shows it."""
    level._draw(items, area, parallax=False)


def palette_of(level: TileMap) -> Palette:
    """Return a map's tilesets, with their pictures, and its grid."""
    return level._prepared.palette


def layer_offsets(level: TileMap) -> list[Vec2]:
    return [layer._prepared.data.offset for layer in level.layers]


def is_visible(each: MapObject) -> bool:
    return each.layer.visible and each._prepared.data.visible
