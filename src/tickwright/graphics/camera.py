"""The part of a scene's world that the screen shows."""

from __future__ import annotations

import math
import random
from typing import TYPE_CHECKING

from tickwright.core.rect import Rect, RectLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike, new_tuple
from tickwright.fields.checks import to_length, to_number, to_positive, to_rect, to_vector
from tickwright.frame.packet import CameraView
from tickwright.time.game_time import GameTime
from tickwright.world.entity import Entity, teleports_of
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.graphics.presenter import Presenter

MIN_ZOOM, MAX_ZOOM = 1e-4, 1e4
_MAX_SHAKES = 16
_STILL = Vec2()


class _Following:
    """A point that trails a target. Its path is solved exactly, so it is the same at every frame rate."""

    def __init__(self, target: Entity, smoothing: float, offset: Vec2, dead_zone: Vec2, jump: bool) -> None:
        self.target, self.smoothing, self.offset, self.dead_zone = target, smoothing, offset, dead_zone
        self.is_unscaled = False
        self.goal = target.drawn_position + offset
        self.teleports = -1 if jump else teleports_of(target)

    def advance(self, position: Vec2, seconds: float) -> Vec2:
        (x, y), (before_x, before_y) = position, self.goal
        aim_x, aim_y = aim = self.target.drawn_position + self.offset
        if not math.isfinite(aim_x + aim_y):
            return position
        teleports = teleports_of(self.target)
        if teleports != self.teleports:
            self.teleports, self.goal = teleports, aim
            return aim
        across, down = self.dead_zone
        goal_x = _clamp(before_x, aim_x - across / 2, aim_x + across / 2)
        goal_y = _clamp(before_y, aim_y - down / 2, aim_y + down / 2)
        self.goal = new_tuple(Vec2, (goal_x, goal_y))
        if not self.smoothing:
            return self.goal
        span = seconds / self.smoothing
        if not span:
            return position
        closed = -math.expm1(-span)
        x = x + (before_x - x) * closed + (goal_x - before_x) * (1 - closed / span)
        y = y + (before_y - y) * closed + (goal_y - before_y) * (1 - closed / span)
        return new_tuple(Vec2, (x, y))


class _Shake:
    """A shake that fades out. Each axis adds two waves of different lengths, so that it does not repeat."""

    def __init__(self, strength: float, duration: float, frequency: float, source: random.Random) -> None:
        self.strength, self.duration, self.age = strength, duration, 0.0
        self._waves = [
            (math.tau * frequency * pace * source.uniform(0.85, 1.15), source.uniform(0, math.tau))
            for pace in (1.0, 0.57, 1.0, 0.63)
        ]

    def offset(self) -> Vec2:
        a, b, c, d = (math.sin(pace * self.age + phase) for pace, phase in self._waves)
        return Vec2(2 * a + b, 2 * c + d) * (self.strength * (1 - self.age / self.duration) / 3)


class Camera(Sealed):
    """Looks at a scene. It is `scene.camera`.

    Until it is moved it looks at the middle of the view, so that the world and the screen coincide.
    Following and shaking advance after LateUpdate, on game time, and stop while the scene is suspended.
    """

    __slots__ = (
        *("__weakref__", "_bounds", "_following", "_jolt", "_position", "_random"),
        *("_presenter", "_rotation", "_seed", "_shakes", "_world", "_zoom", "pixel_snap"),
    )
    _settable = ("pixel_snap",)

    def __init__(self, world: World, presenter: Presenter, seed: int) -> None:
        self._world, self._presenter, self._seed = world, presenter, seed
        self._position: Vec2 | None = None
        self._zoom = 1.0
        self._rotation = 0.0
        self._bounds: Rect | None = None
        self._following: _Following | None = None
        self._shakes: list[_Shake] = []
        self._jolt = _STILL
        self._random: random.Random | None = None
        self.pixel_snap = presenter.settings.texture_filter == "nearest"
        """Draw the camera and each sprite on whole pixels. On by default with the "nearest" filter."""

    @property
    def position(self) -> Vec2:
        """The point of the world in the middle of the screen, kept within `bounds`, without the shake."""
        return self._within_bounds(self._position or new_tuple(Vec2, self._presenter.viewport.home))

    @position.setter
    def position(self, position: VecLike) -> None:
        self._position = to_vector(position, "Camera.position")

    @property
    def zoom(self) -> float:
        """Screen units for each unit of the world: 2 shows everything twice as large."""
        return self._zoom

    @zoom.setter
    def zoom(self, zoom: float) -> None:
        self._zoom = _clamp(to_positive(zoom, "Camera.zoom"), MIN_ZOOM, MAX_ZOOM)

    @property
    def rotation(self) -> float:
        """Degrees, clockwise. The world appears to turn the other way."""
        return self._rotation

    @rotation.setter
    def rotation(self, degrees: float) -> None:
        self._rotation = to_number(degrees, "Camera.rotation")

    @property
    def bounds(self) -> Rect | None:
        """The part of the world that the view stays inside, or None. One smaller than the view is centred."""
        return self._bounds

    @bounds.setter
    def bounds(self, bounds: RectLike | None) -> None:
        self._bounds = None if bounds is None else to_rect(bounds, "Camera.bounds")

    @property
    def target(self) -> Entity | None:
        """The entity that it follows."""
        following = self._following
        return following.target if following and following.target.is_alive else None

    @property
    def visible_rect(self) -> Rect:
        """The smallest upright rectangle of the world that holds all that is shown."""
        middle, half = self._shaken(), self._half_extent()
        return Rect(middle.x - half.x, middle.y - half.y, 2 * half.x, 2 * half.y)

    def follow(
        self,
        target: Entity | None,
        *,
        smoothing: float = 0.0,
        offset: VecLike = (0, 0),
        dead_zone: VecLike = (0, 0),
        jump: bool = True,
        unscaled: bool = False,
    ) -> None:
        """Keep an entity's drawn position, plus `offset`, in the middle. None stops that, as its end does.

        The camera trails by `smoothing` seconds, and holds still while the entity is in a box of the size
        `dead_zone`. It jumps when the entity teleports, and to a new target unless `jump` is false.
        With `unscaled` the seconds are real ones, for an entity that moves while time is slowed or paused.
        """
        if target is None:
            self._following = None
            return
        if not isinstance(target, Entity):
            raise TypeError(f"a camera follows an entity, such as self.entity, not {target!r}")
        zone = to_vector(dead_zone, "dead_zone")
        to_length(min(zone), "dead_zone")
        jump = jump and target is not self.target
        following = _Following(
            target, to_length(smoothing, "smoothing"), to_vector(offset, "offset"), zone, jump
        )
        following.is_unscaled = bool(unscaled)
        if self._following is not None and self._following.target is target:
            following.goal, following.teleports = self._following.goal, self._following.teleports
        elif jump:
            self.position = following.goal
        self._following = following

    def shake(self, strength: float = 6.0, duration: float = 0.3, *, frequency: float = 18.0) -> None:
        """Shake by up to `strength` units of the world on each axis, fading out, within `bounds`.

        Shakes add up. They draw on a generator of their own, and change neither `position` nor conversions.
        """
        self._random = self._random or random.Random(f"shake {self._seed}")
        strength, duration = to_length(strength, "strength"), to_length(duration, "duration")
        shake = _Shake(strength, duration, to_positive(frequency, "frequency"), self._random)
        self._shakes = [*self._shakes[1 - _MAX_SHAKES :], shake]

    def screen_to_world(self, point: VecLike) -> Vec2:
        """Return the point of the world that is shown at a point of the screen."""
        viewport = self._presenter.viewport
        away = Vec2(point[0] - viewport.width / 2, point[1] - viewport.height / 2) / self._zoom
        return self.position + (away.rotated(self._rotation) if self._rotation else away)

    def world_to_screen(self, point: VecLike) -> Vec2:
        """Return the point of the screen at which a point of the world is shown."""
        away = (Vec2(point[0], point[1]) - self.position) * self._zoom
        middle = self._presenter.viewport.size / 2
        return middle + (away.rotated(-self._rotation) if self._rotation else away)

    @property
    def _view(self) -> CameraView:
        x, y = self._shaken()
        return CameraView(x, y, self._zoom, self._rotation, bool(self.pixel_snap))

    def _shaken(self) -> Vec2:
        return self.position if self._jolt is _STILL else self._within_bounds(self.position + self._jolt)

    def _within_bounds(self, position: Vec2) -> Vec2:
        if self._bounds is None:
            return position
        (left, top, width, height), (across, down) = self._bounds, self._half_extent()
        x = _clamp(position.x, left + across, left + width - across)
        return new_tuple(Vec2, (x, _clamp(position.y, top + down, top + height - down)))

    def _advance(self, time: GameTime) -> None:
        if self._following is None and not self._shakes:
            return
        if self.target is None:
            self._following = None
        if self._following is not None:
            seconds = time.unscaled_delta_time if self._following.is_unscaled else time.delta_time
            self._position = self._following.advance(self._position or self.position, seconds)
        if self._shakes and time.delta_time:
            for shake in self._shakes:
                shake.age += time.delta_time
            self._shakes = [shake for shake in self._shakes if shake.age < shake.duration - 1e-6]
            self._jolt = sum((shake.offset() for shake in self._shakes), _STILL)

    def _half_extent(self) -> Vec2:
        viewport = self._presenter.viewport
        x, y = viewport.width / 2 / self._zoom, viewport.height / 2 / self._zoom
        if not self._rotation:
            return new_tuple(Vec2, (x, y))
        cos, sin = map(abs, Vec2.from_angle(self._rotation))
        return Vec2(x * cos + y * sin, x * sin + y * cos)


advance_camera = Camera._advance
"""Move a camera's following and shaking on by one frame."""


def _clamp(value: float, low: float, high: float) -> float:
    """Keep a value in a range. A range that is inside out gives its middle."""
    if low <= high:
        return low if value < low else high if value > high else value
    return (low + high) / 2
