"""The component that has the camera follow an entity, with no code."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_flag, to_length, to_vector
from tickwright.graphics.camera import Camera
from tickwright.maps.load import finite_bounds
from tickwright.state.declaration import Attributes
from tickwright.world.component import ObjectComponent, entity_of
from tickwright.world.entity import world_of
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World


class CameraTargets(Subsystem):
    def on_added(self, component: CameraTarget) -> None:
        component._aim()

    def on_removed(self, component: CameraTarget) -> None:
        if (camera := self._world.resource(Camera)).target is component.entity:
            camera.follow(None)


class _Aiming:
    """An attribute that is checked, and that the camera takes up at once if it follows the entity."""

    def __init__(self, check: Callable[[Any, str], Any]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, component: CameraTarget, value: Any) -> None:
        vars(component)[self._name] = self._check(value, f"CameraTarget.{self._name}")
        entity = entity_of(component)
        if entity is not None and (camera := world_of(entity).resource(Camera)).target is entity:
            if self._name == "within_map" and camera.bounds == _around_maps(world_of(entity)):
                camera.bounds = None
            component._aim()


def _aiming(check: Callable[[Any, str], Any]) -> Any:
    return _Aiming(check)


def _to_zone(value: VecLike, name: str) -> Vec2:
    to_length(min(zone := to_vector(value, name)), name)
    return zone


class CameraTarget(ObjectComponent, Sealed, icon="camera", subsystem=CameraTargets):
    """Has the scene's camera follow the entity, and with `within_map` show nothing beyond the scene's maps.

    The other fields are those of `camera.follow`.
    """

    declared_state = (Attributes(private=None),)

    smoothing = _aiming(to_length)
    offset = _aiming(to_vector)
    dead_zone = _aiming(_to_zone)
    within_map = _aiming(to_flag)

    def __init__(
        self,
        *,
        smoothing: float = 0.12,
        offset: VecLike = (0, 0),
        dead_zone: VecLike = (0, 0),
        within_map: bool = True,
    ) -> None:
        self.smoothing, self.offset, self.dead_zone, self.within_map = (
            smoothing,
            offset,
            dead_zone,
            within_map,
        )

    def _aim(self) -> None:
        camera = (world := world_of(self.entity)).resource(Camera)
        camera.follow(self.entity, smoothing=self.smoothing, offset=self.offset, dead_zone=self.dead_zone)
        if self.within_map and camera.bounds is None:
            camera.bounds = _around_maps(world)


def _around_maps(world: World) -> Rect | None:
    if not (areas := finite_bounds(world)):
        return None
    left, top = min(area.x for area in areas), min(area.y for area in areas)
    right, bottom = max(area.x + area.width for area in areas), max(area.y + area.height for area in areas)
    return Rect(left, top, right - left, bottom - top)
