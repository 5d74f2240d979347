"""What scenes and tools call to load a map, and to look at one."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from tickwright.assets.store import SceneAssets
from tickwright.core.errors import AssetError
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.core.work import Work
from tickwright.frame.packet import Item
from tickwright.graphics.camera import Camera
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.scene.classes import Factory
from tickwright.maps.scene.scene_maps import SceneMaps
from tickwright.maps.tile_map import TileMap
from tickwright.maps.tiled.document import looks_like_map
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
    """Put a Tiled map in a scene, or raise `AssetError` and leave the scene as it was."""
    world.verify_open("Loading a map")
    x, y = position
    if not math.hypot(x, y) <= MAX_PIXEL:
        raise ValueError(
            f"a map's position is within {MAX_PIXEL:,.0f} pixels of the origin, not {position!r}"
        )
    if not isinstance(classes, Mapping | None) or not all(
        f is None or callable(f) for f in (classes or {}).values()
    ):
        raise TypeError(f"classes maps names to classes, as in {{'coin': Coin}}; this is {classes!r}")
    store = world.resource(SceneAssets).store
    entry = store.entry(path, PreparedMap)
    names = (solid,) if isinstance(solid, str) else tuple(solid)
    level = TileMap(world, entry, Vec2(x, y), dict(classes or {}), names, spawn)
    yield from level._open()
    store.claim(entry)
    return level


def loaded_maps(world: World) -> tuple[TileMap, ...]:
    """Return the maps of a scene, in the order in which they were loaded."""
    loaded = world.subsystems.get(SceneMaps)
    return tuple(loaded.maps) if isinstance(loaded, SceneMaps) else ()


def is_map(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file is a Tiled map. A ".json" file is told by its content, so give its whole path."""
    extension = Path(path).suffix.lower()
    try:
        return extension in (".tmx", ".tmj") or (extension == ".json" and looks_like_map(Path(path)))
    except AssetError:
        return False


def build_map_scene(world: World, path: str | os.PathLike[str]) -> Work[None]:
    """Make a scene that is nothing but a map, with the camera kept inside it."""
    level = yield from load_map(world, path)
    if not level._prepared.data.infinite:
        world.resource(Camera).bounds = level.bounds


def draw_without_parallax(level: TileMap, items: list[Item], area: Rect) -> None:
    """Add what shows of a map in an area to a frame's items, with each layer where Tiled shows it."""
    level._draw(items, area, parallax=False)


def layer_offsets(level: TileMap) -> list[Vec2]:
    return [layer._prepared.data.offset for layer in level.layers]


def is_visible(each: MapObject) -> bool:
    return each.layer.visible and each._prepared.data.visible
