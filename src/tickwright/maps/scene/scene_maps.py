"""Drawing, animating and colliding a scene's maps in each frame."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.store import SceneAssets
from tickwright.core.rect import Rect
from tickwright.core.work import finish
from tickwright.frame.packet import Item
from tickwright.graphics import Frame
from tickwright.graphics.camera import Camera
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.frame import packet_of
from tickwright.graphics.lights import Lighting
from tickwright.maps.scene.collision import LayerShapes
from tickwright.maps.tiled.model import CHUNK
from tickwright.physics.space import physics_of
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap

SHAPES_PER_STEP = 32
SHAPES_AHEAD = 4096
"""Physics is given this many shapes over the first steps, and after that only those that it comes near."""


class SceneMaps(Subsystem):
    """The maps of one scene: it draws and animates them, and gives physics their shapes as it needs them."""

    declared_state = (
        State("tiles", "_changed_tiles", has_entries=True),
        Kept("maps", holds=list[object]),
        Kept("streaming", "_streaming_layers", tuple[object, ...]),
        Kept("shapes ahead", "_ahead", int),
        Kept("casts shadows", "_casts_shadows", bool),
    )

    order = -100
    only_shows = True

    def on_open(self) -> None:
        self.maps: list[TileMap] = []
        self._streaming: list[LayerShapes] = []
        self._ahead = 0
        self._casts_shadows = False
        self._shadow_parts: list[NDArray[np.float32]] = []
        self._shadows: NDArray[np.float32] = np.zeros((0, 4), np.float32)
        self._world.resource(SceneAssets).on_reload.append(self._reloaded)

    def stream(self, shapes: LayerShapes) -> None:
        """Begin to give physics the shapes of a layer that it lacks."""
        if not shapes.is_loaded and shapes not in self._streaming:
            shapes.open()
            streams = physics_of(self._world).streams
            if self._load_area not in streams:
                streams.append(self._load_area)
            self._streaming.append(shapes)
            if not self._casts_shadows:
                self._casts_shadows = True
                self._world.subsystem(Lighting).occluder_sources.append(self._edges)

    def on_physics(self) -> None:
        if not self._streaming:
            return
        until = min(self._ahead + SHAPES_PER_STEP, SHAPES_AHEAD)
        for shapes in self._streaming:
            shapes.load_stale()
            while shapes.pending and self._ahead < until:
                self._ahead += max(1, shapes.load(next(iter(shapes.pending))))
        self._streaming = [shapes for shapes in self._streaming if not shapes.is_loaded]
        if not self._streaming:
            self._ahead = 0
            physics_of(self._world).streams.remove(self._load_area)

    def on_animate(self) -> None:
        milliseconds = self._world.times.of(None).delta_time * 1000
        for level in self.maps:
            level._advance(milliseconds)

    def on_draw(self, frame: Frame) -> None:
        for index, camera in enumerate(self._world.resource(Cameras).enabled):
            items: list[Item] = []
            view = camera.visible_rect
            for level in self.maps:
                level._draw(items, view, camera=index)
            with frame.only_for(camera):
                packet_of(frame).items += items

    def on_close(self) -> None:
        for level in tuple(self.maps):
            level._close()
        self._streaming.clear()

    def _set_aside(self) -> None:
        for level in self.maps:
            level._set_aside()

    @property
    def _streaming_layers(self) -> tuple[object, ...]:
        layers = {layer._shapes: layer for level in self.maps for layer in level.layers}
        return tuple(layers[shapes] for shapes in self._streaming if shapes in layers)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        if any(level._world is not self._world or level._is_closed for level in self.maps):
            raise ValueError("a scene lists a map that is not in it")
        shapes = [layer._shapes for level in self.maps for layer in level.layers if layer._shapes]
        self._streaming = [
            each._shapes for each in saved["_streaming_layers"] if vars(each).get("_shapes") in shapes
        ]
        if self._streaming:
            physics_of(self._world).streams.append(self._load_area)
        if self._casts_shadows:
            self._world.subsystem(Lighting).occluder_sources.append(self._edges)
        saved.restoring.later += [
            partial(self.stream, each) for each in shapes
        ]  # a patch may have added some

    @property
    def _changed_tiles(self) -> dict[str, object]:
        entries: dict[str, object] = {}
        for index, level in enumerate(self.maps):
            is_namesake = any(other.path == level.path for other in self.maps[:index])
            title = f"{level.path} (map {index + 1})" if is_namesake else level.path
            if level._recipe is not None:
                entries[title] = (*level.position, *level._recipe[1:])
            if level._added:
                entries[f"{title}: added layers"] = [each[:2] for each in level._added]
            for layer in level.layers:
                for (x, y), digest in layer._store.digests() if layer._store.touched else ():
                    entries[f"{title}: {layer.path} from ({x * CHUNK}, {y * CHUNK})"] = digest
        return entries

    def _load_area(self, left: float, top: float, right: float, bottom: float) -> None:
        for shapes in self._streaming:
            shapes.load_area(left, top, right, bottom)

    def _edges(self, areas: list[Rect]) -> NDArray[np.float32]:
        layers = (layer._shapes for level in self.maps for layer in level.layers)
        parts = [part for shapes in layers if shapes for part in shapes.edges(areas)]
        if list(map(id, parts)) != list(map(id, self._shadow_parts)):
            self._shadow_parts = parts
            self._shadows = np.concatenate([self._shadows[:0], *parts])
            self._shadows.flags.writeable = False
        return self._shadows

    def _reloaded(self, asset: Any) -> None:
        for level in tuple(self.maps):
            if level._entry is not None and asset is level._entry.value:
                before, camera = level.bounds, self._world.resource(Camera)
                finish(level._adopt(level._prepare()))
                if camera.bounds == before != level.bounds:
                    camera.bounds = None if level._prepared.data.infinite else level.bounds
