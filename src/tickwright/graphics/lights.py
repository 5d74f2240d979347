"""Lights, and what casts their shadows."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields import checks
from tickwright.fields.checks import Checked
from tickwright.frame import packet
from tickwright.frame.looks import LOOK
from tickwright.graphics.cameras import Cameras
from tickwright.graphics.drawable import Drawable, DrawList
from tickwright.graphics.frame import Frame, packet_of
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.values import WHITE
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

MAX_CASTER_POINTS = 1024


class Light(Drawable[packet.Light], icon="light"):
    """A light at its entity. It shows once `scene.ambient_light` is darker than white.

    At distance d it adds `color * intensity * (1 - d / radius) ** falloff` to the ambient light. A `cone`
    under 360 degrees makes a beam along the entity's rotation plus `direction`. With `shadows`, shadow
    casters and solid tiles stop it within `depth` units, so that their faces are lit. The entity's scale
    does not affect it. Each argument is an attribute that can be set and tweened.
    """

    radius = Checked(checks.to_amount)
    color = Checked(checks.to_color)
    intensity = Checked(checks.to_amount)
    falloff = Checked(checks.to_amount)
    cone = Checked(checks.to_amount)
    direction = Checked(checks.to_number)
    shadows = Checked(checks.to_truth)
    depth = Checked(checks.to_amount)
    visible = Checked(checks.to_truth)

    def __init__(
        self,
        radius: float = 128.0,
        *,
        color: ColorLike = "#ffffff",
        intensity: float = 1.0,
        falloff: float = 2.0,
        cone: float = 360.0,
        direction: float = 0.0,
        shadows: bool = True,
        depth: float = 8.0,
        visible: bool = True,
    ) -> None:
        self.radius, self.color, self.intensity, self.falloff = radius, color, intensity, falloff
        self.cone, self.direction, self.shadows, self.depth = cone, direction, shadows, depth
        self.visible = visible

    def _list_in(self, world: World) -> DrawList[packet.Light]:
        return world.subsystem(Lighting).lights

    def _item(
        self, x: float, y: float, rotation: float, scale_x: float, scale_y: float, shear: float
    ) -> packet.Light | None:
        if not (self.visible and self.radius and self.intensity and self.cone):
            return None
        aim = Vec2.from_angle(self.direction)
        direction = (
            rotation + Vec2(aim.x * math.copysign(1, scale_x), aim.y * math.copysign(1, scale_y)).angle
        )
        return packet.Light(
            *(x, y, self.radius, self.color, self.intensity, self.falloff),
            *(direction, min(self.cone, 360.0), self.shadows, self.depth),
        )


def _to_size(value: VecLike | None, name: str) -> Vec2 | None:
    return None if value is None else checks.to_vector(value, name)


def _to_points(value: Sequence[VecLike] | None, name: str) -> tuple[Vec2, ...] | None:
    if value is not None and not 2 <= len(value) <= MAX_CASTER_POINTS:
        raise ValueError(f"{name} is 2 to {MAX_CASTER_POINTS} points, not {len(value)}")
    return None if value is None else tuple(checks.to_vector(point, f"each of {name}") for point in value)


class ShadowCaster(Drawable[packet.Floats], icon="shadow"):
    """A shape that stops light, and moves, turns and scales with its entity.

    It is the polygon through `points` (two make a thin wall), or else a centred box of `size`. With
    neither, it is the rectangle of the entity's sprite.
    """

    size = Checked(_to_size)
    points = Checked(_to_points)
    enabled = Checked(checks.to_truth)

    def __init__(
        self, size: VecLike | None = None, *, points: Sequence[VecLike] | None = None, enabled: bool = True
    ) -> None:
        self.size, self.points, self.enabled = size, points, enabled

    def _list_in(self, world: World) -> DrawList[packet.Floats]:
        return world.subsystem(Lighting).casters

    def _on_attached(self, entity: Entity) -> None:
        if not (self.size or self.points or entity.has(Sprite)):
            raise ValueError(f"a ShadowCaster on {entity} needs a size or points, or a Sprite beside it")
        super()._on_attached(entity)

    def _outline(self) -> Sequence[Vec2]:
        if self.points:
            return self.points
        if self.size:
            size, pivot = self.size, Vec2(0.5, 0.5)
        elif self.entity.has(Sprite):
            size, pivot = self.entity.get(Sprite).size, self.entity.get(Sprite).pivot
        else:
            return ()
        corners = ((0, 0), (1, 0), (1, 1), (0, 1))
        return [Vec2((x - pivot.x) * size.x, (y - pivot.y) * size.y) for x, y in corners]

    def _item(
        self, x: float, y: float, rotation: float, scale_x: float, scale_y: float, shear: float
    ) -> packet.Floats | None:
        outline = self._outline() if self.enabled else ()
        if not outline or not math.isfinite(x + y + rotation + scale_x + scale_y):
            return None
        turn, origin = complex(*Vec2.from_angle(rotation)), complex(x, y)
        ends = [complex(u * scale_x + v * shear, v * scale_y) * turn + origin for u, v in outline]
        edges = list(zip(ends, [*ends[1:], ends[0]], strict=True))
        return np.array(edges[:1] if len(ends) == 2 else edges, np.complex64).view(np.float32)


class Lighting(Subsystem):
    """A scene's ambient light, lights and occluders. With a white ambient light it costs nothing."""

    declared_state = (
        Kept("ambient", holds=Color),
        Kept("members", "_members", tuple[tuple[Light, ...], tuple[ShadowCaster, ...]]),
    )

    order = 30
    only_shows = True

    def on_open(self) -> None:
        self.lights: DrawList[packet.Light] = DrawList(self._world)
        self.casters: DrawList[packet.Floats] = DrawList(self._world)
        self.occluder_sources: list[Callable[[list[Rect]], NDArray[Any]]] = []
        """Each gives the (n, 4) segments within the rectangles of the world that visible lights reach."""
        self.ambient = WHITE
        self._caster_looks = b""
        self._edges: tuple[object, packet.Floats] = (None, np.zeros((0, 4), np.float32))

    def on_draw(self, frame: Frame) -> None:
        if self.ambient[:3] == WHITE[:3]:
            return
        start, target = perf_counter(), packet_of(frame)
        target.ambient = self.ambient
        if lights := self.lights.items():
            self._add_visible(lights, target)
        self._world.profiler.record("Lights", start)

    def _add_visible(self, lights: list[packet.Light], target: packet.ScenePacket) -> None:
        cameras = self._world.resource(Cameras).enabled
        seen = [_reaching(lights, camera.visible_rect) for camera in cameras if camera.lit]
        target.lights += {id(light): light for some in seen for light in some}.values()
        # One rectangle for each camera, since two players may be a whole map apart.
        casting = ([light for light in some if light.shadows] for some in seen)
        if reaches := [_reach_of(some) for some in casting if some]:
            found = [np.asarray(source(reaches), np.float32) for source in self.occluder_sources]
            target.occluders.extend(segments for segments in (self._caster_edges(), *found) if len(segments))

    def _follow_sprites(self) -> None:
        """Notice the casters whose sprites have another size or pivot than in the last frame."""
        rows, world = self.casters.rows(), self._world
        if not len(rows) or SpriteStore not in world.subsystems:
            return
        looks = world.subsystem(SpriteStore).looks.array.take(rows)
        before, self._caster_looks = self._caster_looks, rows.tobytes() + looks.tobytes()
        if before == self._caster_looks:
            return
        boxes = np.hstack((looks.view(LOOK)["size"], looks.view(LOOK)["pivot"]))
        known = world.column("caster box", np.float32, (4,), kept=False)
        if len(changed := (boxes != known.array[rows]).any(axis=1).nonzero()[0]):
            self.casters.invalidate(changed.tolist())
            known.array[rows] = boxes

    def _caster_edges(self) -> packet.Floats:
        self._follow_sprites()
        shapes = self.casters.items()
        if self._edges[0] is not shapes:
            edges = np.concatenate(shapes) if shapes else np.zeros((0, 4), np.float32)
            edges.flags.writeable = False
            self._edges = shapes, edges
        return self._edges[1]

    @property
    def _members(self) -> tuple[tuple[object, ...], ...]:
        return tuple(self.lights.members), tuple(self.casters.members)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        self.lights.put_back(saved["_members"][0])
        self.casters.put_back(saved["_members"][1])


def _reaching(lights: list[packet.Light], view: Rect) -> list[packet.Light]:
    left, top, right, bottom = view.x, view.y, view.right, view.bottom
    return [
        each
        for each in lights
        if left - each.radius < each.x < right + each.radius
        and top - each.radius < each.y < bottom + each.radius
    ]


def _reach_of(lights: list[packet.Light]) -> Rect:
    discs = [(each.x, each.y, each.radius) for each in lights]
    left, right = min([x - radius for x, _, radius in discs]), max([x + radius for x, _, radius in discs])
    top, bottom = min([y - radius for _, y, radius in discs]), max([y + radius for _, y, radius in discs])
    return Rect(left, top, right - left, bottom - top)
