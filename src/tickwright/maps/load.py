"""What a scene calls to load a map."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickwright.assets.store import SceneAssets
from tickwright.core.errors import AssetError
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.core.work import Work, finish
from tickwright.maps.classes import Factory
from tickwright.maps.prepared import PreparedMap
from tickwright.maps.stage import Stage
from tickwright.maps.tile_map import TileMap
from tickwright.maps.tiled.document import looks_like_map
from tickwright.maps.tiled.limits import MAX_PIXEL

if TYPE_CHECKING:
    from tickwright.game.scene import Scene


def load_map(scene: Scene, path: str | os.PathLike[str], **options: Any) -> TileMap:
    """Do all of `load_map_gradually` now."""
    return finish(load_map_gradually(scene, path, **options))


def load_map_gradually(
    scene: Scene,
    path: str | os.PathLike[str],
    *,
    position: VecLike = (0, 0),
    classes: Mapping[str, Factory | None] | None = None,
    solid: Iterable[str] = (),
    spawn: bool = True,
) -> Work[TileMap]:
    """Put a Tiled map in a scene, or raise `AssetError` and leave the scene as it was."""
    scene._world.verify_open("Loading a map")
    x, y = position
    if not math.hypot(x, y) <= MAX_PIXEL:
        raise ValueError(
            f"a map's position is within {MAX_PIXEL:,.0f} pixels of the origin, not {position!r}"
        )
    if not isinstance(classes, Mapping | None) or not all(
        f is None or callable(f) for f in (classes or {}).values()
    ):
        raise TypeError(f"classes maps names to classes, as in {{'coin': Coin}}; this is {classes!r}")
    store = scene._world.resource(SceneAssets).store
    entry = store.entry(path, PreparedMap)
    names = (solid,) if isinstance(solid, str) else tuple(solid)
    level = TileMap(scene, entry, Vec2(x, y), dict(classes or {}), names, spawn)
    yield from level._open()
    store.claim(entry)
    return level


def loaded_maps(scene: Scene) -> tuple[TileMap, ...]:
    """Return the maps of a scene, in the order in which they were loaded."""
    stage = scene._world.subsystems.get(Stage)
    return tuple(stage.maps) if isinstance(stage, Stage) else ()


def is_map(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file is a Tiled map. A ".json" file is told by its content, so give its whole path."""
    extension = Path(path).suffix.lower()
    try:
        return extension in (".tmx", ".tmj") or (extension == ".json" and looks_like_map(Path(path)))
    except AssetError:
        return False


def build_map_scene(scene: Scene, path: str | os.PathLike[str]) -> Work[None]:
    """Make a scene that is nothing but a map, with the camera kept inside it."""
    level = yield from load_map_gradually(scene, path)
    if not level._prepared.data.infinite:
        scene.camera.bounds = level.bounds
