"""The component that has the camera follow an entity, with no code."""

from __future__ import annotations

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.graphics.camera import Camera
from tickwright.maps.load import finite_bounds
from tickwright.world.component import Component
from tickwright.world.subsystem import Subsystem


class CameraTargets(Subsystem):
    def on_added(self, component: CameraTarget) -> None:
        camera = self._world.resource(Camera)
        camera.follow(
            component.entity,
            smoothing=component.smoothing,
            offset=component.offset,
            dead_zone=component.dead_zone,
        )
        if component.within_map and camera.bounds is None and (areas := finite_bounds(self._world)):
            left, top = min(area.x for area in areas), min(area.y for area in areas)
            right = max(area.x + area.width for area in areas)
            camera.bounds = Rect(left, top, right - left, max(area.y + area.height for area in areas) - top)

    def on_removed(self, component: CameraTarget) -> None:
        if (camera := self._world.resource(Camera)).target is component.entity:
            camera.follow(None)


class CameraTarget(Component, icon="camera", subsystem=CameraTargets):
    """Has the scene's camera follow the entity, and with `within_map` show nothing beyond the scene's maps.

    The fields are those of `camera.follow`, and are read when the component is added.
    """

    smoothing: float = 0.12
    offset: Vec2 = Vec2()
    dead_zone: Vec2 = Vec2()
    within_map: bool = True
