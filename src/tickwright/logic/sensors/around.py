"""Sensors of what is around an entity."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain
from typing import Literal

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.graphics.camera import Camera
from tickwright.logic.bearing import bearing_of
from tickwright.logic.brick import Sensor
from tickwright.logic.wiring import Probe, Wiring
from tickwright.maps.load import loaded_maps
from tickwright.physics.sides import fixed_boxes
from tickwright.world.entity import row_of, world_of

_FARTHEST = 1e9


@dataclass(frozen=True)
class Collision(Sensor):
    """On while its colliders touch an entity that has this `name` and this `property`, where given.

    It sends a pulse for each entity that it begins to touch, and that entity is the rule's "@other".
    """

    name: str = ""
    property: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        runner = wiring.runner
        touched = [e for e in runner.touching(wiring.entity) if runner.matches(e, self.name, self.property)]
        before = frozenset(probe.memory or ())
        probe.events = [entity for entity in touched if entity.id not in before]
        probe.memory = tuple([entity.id for entity in touched])
        probe.other = touched[0] if touched else None
        return bool(touched)


@dataclass(frozen=True)
class Near(Sensor):
    """On while another entity with this `name` and this `property` is within `distance` pixels.

    Once on, it stays on up to `reset_distance`, so that it does not flicker at the edge.
    """

    distance: float = 100.0
    name: str = ""
    property: str = ""
    reset_distance: float = 0.0

    def check(self) -> None:
        if not (0 <= self.distance <= _FARTHEST and 0 <= self.reset_distance <= _FARTHEST):
            raise ValueError(f"a distance is from 0 to {_FARTHEST:g}")

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        reach = max(self.distance, self.reset_distance) if probe.memory else self.distance
        probe.other = wiring.runner.near(wiring.entity, reach, self.name, self.property)
        probe.memory = probe.other is not None
        return probe.other is not None


@dataclass(frozen=True)
class Ray(Sensor):
    """On while the first solid thing along `direction`, within `distance`, has this `name` and `property`.

    With `local` it turns with the entity, and faces as a Walker does. With `x_ray` it passes through what
    does not match.
    """

    direction: VecLike = (1.0, 0.0)
    distance: float = 100.0
    name: str = ""
    property: str = ""
    local: bool = True
    x_ray: bool = False

    def check(self) -> None:
        if not Vec2(*self.direction).length or not 0 < self.distance <= _FARTHEST:
            raise ValueError(
                f"a ray needs a direction other than [0, 0] and a distance above 0, up to {_FARTHEST:g}"
            )

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        entity, runner = wiring.entity, wiring.runner
        start, rotation, _ = world_of(entity).poses.of_row(row_of(entity), interpolated=False)
        way = bearing_of(entity, rotation, self.local).outward(Vec2(*self.direction).normalized())
        end = start + way * self.distance
        hits = runner.scene.physics.raycast_all(start, end, ignore=entity)
        seen = (hit.entity for hit in (hits if self.x_ray else hits[:1]))
        probe.other = next((other for other in seen if runner.matches(other, self.name, self.property)), None)
        return probe.other is not None


@dataclass(frozen=True)
class Outside(Sensor):
    """On while the entity is more than `margin` pixels beyond a side of the level, as when it has fallen off.

    The level is all of the scene's maps, the camera's bounds and the other solid colliders that do not fall.
    """

    side: Literal["bottom", "top", "left", "right", "any"] = "bottom"
    margin: float = 64.0

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        world, (x, y) = world_of(wiring.entity), wiring.entity.world_position
        areas = [world.resource(Camera).bounds, *(level.bounds for level in loaded_maps(world))]
        boxes = ((a.x, a.y, a.x + a.width, a.y + a.height) for a in areas if a is not None)
        sides, has_level = ["bottom", "top", "left", "right"] if self.side == "any" else [self.side], False
        for left, top, right, bottom in chain(boxes, fixed_boxes(wiring.entity)):
            beyond = {"bottom": y - bottom, "top": top - y, "left": left - x, "right": x - right}
            sides, has_level = [side for side in sides if beyond[side] > self.margin], True
            if not sides:
                return False
        return has_level
