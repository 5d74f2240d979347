"""A view of a scene's world, on the screen or in an image."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tickwright.assets.image import Image, texture_of
from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import Rect, RectLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike, new_tuple
from tickwright.fields.checks import to_color, to_flag, to_length, to_number, to_positive, to_rect, to_vector
from tickwright.frame.packet import CameraView
from tickwright.graphics.camera_effects import Effect, to_effects
from tickwright.graphics.camera_motion import Following, Shake, clamp
from tickwright.graphics.camera_values import WHOLE, to_layers, to_viewport
from tickwright.graphics.material import Material
from tickwright.graphics.shadings import Shadings
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.game_time import GameTime
from tickwright.world.entity import Entity
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.graphics.presenter import Presenter

MIN_ZOOM, MAX_ZOOM = 1e-4, 1e4
_MAX_SHAKES = 16
_STILL = Vec2()


@kept_as("Camera")
class Camera(Sealed):
    """Looks at a scene. It is `scene.camera`, or one that `scene.add_camera` gave.

    Until it is moved it looks at the middle of the view, so that the world and the screen coincide.
    Following and shaking advance after LateUpdate, on game time, and stop while the scene is suspended.
    """

    __slots__ = (
        *("__weakref__", "_all", "_background", "_bounds", "_following", "_hidden_layers", "_image", "_jolt"),
        *("_layers", "_listens", "_position", "_presenter", "_random", "_rotation", "_seed", "_shakes"),
        *("_effects", "_viewport", "_world", "_zoom", "enabled", "lit", "pixel_snap"),
    )
    _settable = ("enabled", "lit", "pixel_snap")
    declared_state = (
        *map(Kept, ("enabled", "lit", "pixel_snap", "zoom", "rotation", "bounds", "viewport", "background")),
        *map(Kept, ("layers", "hidden_layers")),
        Kept("world", "_world", World),
        Kept("position", "_position", Vec2 | None),
        Kept("image", "_image", Image | None),
        Kept("listens", "_listens", bool | None),
        Kept("effects", "_effects", list[object]),
        Kept("following", "_following", Following | None),
        Kept("shakes", "_shakes", list[Shake]),
        Kept("jolt", "_jolt", Vec2),
        Kept("seed", "_seed", str),
        Kept("random", "_random", random.Random | None),
    )

    def __init__(self, world: World, presenter: Presenter, cameras: list[Camera], seed: str) -> None:
        self._world, self._presenter, self._all, self._seed = world, presenter, cameras, seed
        self._viewport = WHOLE
        self._image: Image | None = None
        self._background: Color | None = None
        self._layers: tuple[int, ...] | None = None
        self._hidden_layers: tuple[int, ...] = ()
        self._listens: bool | None = None
        self._effects: list[Effect | Material] = []
        self._position: Vec2 | None = None
        self._zoom = 1.0
        self._rotation = 0.0
        self._bounds: Rect | None = None
        self._following: Following | None = None
        self._shakes: list[Shake] = []
        self._jolt = _STILL
        self._random: random.Random | None = None
        self.pixel_snap = presenter.settings.texture_filter == "nearest"
        """Draw the camera and each sprite on whole pixels. On by default with the "nearest" filter."""
        self.enabled = True
        """While this is false it draws, hears and picks nothing. It still follows its target."""
        self.lit = True
        """False shows the world without the scene's ambient light and lights, as a map would."""

    @property
    def position(self) -> Vec2:
        """The point of the world in the middle of its view, kept within `bounds`, without the shake."""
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
        self._zoom = clamp(to_positive(zoom, "Camera.zoom"), MIN_ZOOM, MAX_ZOOM)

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
    def effects(self) -> list[Effect | Material]:
        """Materials and `tw.effects` that rework its picture in order, under screen sprites and widgets."""
        return self._effects

    @effects.setter
    def effects(self, effects: Iterable[Effect | Material]) -> None:
        effects = to_effects(effects)
        self._world.subsystem(Shadings).load(effects)
        self._effects = effects

    @property
    def viewport(self) -> Rect:
        """Where it draws: x, y, width and height as fractions of the screen, or of its `image`."""
        return self._viewport

    @viewport.setter
    def viewport(self, viewport: RectLike) -> None:
        self._viewport = to_viewport(viewport)

    @property
    def screen_rect(self) -> Rect:
        """Its viewport in units of the screen, or in pixels of its `image`."""
        (x, y, width, height), screen = self._viewport, self._image or self._presenter.viewport
        return Rect(x * screen.width, y * screen.height, width * screen.width, height * screen.height)

    @property
    def image(self) -> Image | None:
        """What it draws into instead of the screen, if it was added with a `size`. Its `pixels` are blank."""
        return self._image

    @property
    def background(self) -> Color | None:
        """Covers the viewport first. With None, an added camera uses the game's clear colour, made opaque."""
        return self._background

    @background.setter
    def background(self, color: ColorLike | None) -> None:
        self._background = None if color is None else to_color(color, "Camera.background")

    @property
    def layers(self) -> tuple[int, ...] | None:
        """The layers of the world that it shows, or None for all."""
        return self._layers

    @layers.setter
    def layers(self, layers: Iterable[int] | None) -> None:
        self._layers = None if layers is None else to_layers(layers, "Camera.layers")

    @property
    def hidden_layers(self) -> tuple[int, ...]:
        """The layers of the world that it leaves out."""
        return self._hidden_layers

    @hidden_layers.setter
    def hidden_layers(self, layers: Iterable[int]) -> None:
        self._hidden_layers = to_layers(layers, "Camera.hidden_layers")

    @property
    def listens(self) -> bool:
        """Whether sounds are heard from it. With None, the default, all listen but images and insets."""
        return not self._is_inset if self._listens is None else self._listens

    @listens.setter
    def listens(self, listens: bool | None) -> None:
        self._listens = None if listens is None else to_flag(listens, "Camera.listens")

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
        following = Following(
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
        shake = Shake(strength, duration, to_positive(frequency, "frequency"), self._random)
        self._shakes = [*self._shakes[1 - _MAX_SHAKES :], shake]

    def shows_layer(self, layer: int) -> bool:
        """Tell whether `layers` and `hidden_layers` let it show a layer."""
        return (self._layers is None or layer in self._layers) and layer not in self._hidden_layers

    def remove(self) -> None:
        """Take an added camera from its scene, which leaves its image blank. Removing again does nothing."""
        self._world.access.verify("Removing a camera")
        if self is self._all[0]:
            raise ValueError("scene.camera cannot be removed; set its `enabled` to False")
        if self in self._all:
            self._all.remove(self)

    def screen_to_world(self, point: VecLike) -> Vec2:
        """Return the point of the world that is shown at a point of the screen."""
        away = (Vec2(point[0], point[1]) - self.screen_rect.center) / self._zoom
        return self.position + (away.rotated(self._rotation) if self._rotation else away)

    def world_to_screen(self, point: VecLike) -> Vec2:
        """Return the point of the screen at which a point of the world is shown."""
        away = (Vec2(point[0], point[1]) - self.position) * self._zoom
        middle = self.screen_rect.center
        return middle + (away.rotated(-self._rotation) if self._rotation else away)

    @property
    def _view(self) -> CameraView:
        x, y = self._shaken()
        view = CameraView(x, y, self._zoom, self._rotation, bool(self.pixel_snap), self._viewport)
        view.layers, view.hidden_layers, view.lit = self._layers, self._hidden_layers, bool(self.lit)
        if self._background is not None:
            view.background = self._background
        elif self is not self._all[0]:
            view.background = (*self._presenter.clear_color[:3], 255)
        if self._image is not None:
            view.target = texture_of(self._image)
        if self._effects:
            view.effects = self._world.subsystem(Shadings).of_effects(self._effects)
        if not self.enabled:
            view.area = (0.0, 0.0, 0.0, 0.0)
        return view

    @property
    def _is_inset(self) -> bool:
        """Whether it draws into an image, or lies over an earlier camera as a minimap does."""
        if self._image is not None or self not in self._all:
            return True
        earlier = self._all[: self._all.index(self)]
        middle = self._viewport.center
        return any(each.enabled and not each._image and each._viewport.contains(middle) for each in earlier)

    def _shaken(self) -> Vec2:
        return self.position if self._jolt is _STILL else self._within_bounds(self.position + self._jolt)

    def _within_bounds(self, position: Vec2) -> Vec2:
        if self._bounds is None:
            return position
        (left, top, width, height), (across, down) = self._bounds, self._half_extent()
        x = clamp(position.x, left + across, left + width - across)
        return new_tuple(Vec2, (x, clamp(position.y, top + down, top + height - down)))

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
        screen, (_, _, across, down) = self._image or self._presenter.viewport, self._viewport
        x, y = screen.width * across / 2 / self._zoom, screen.height * down / 2 / self._zoom
        if not self._rotation:
            return new_tuple(Vec2, (x, y))
        cos, sin = map(abs, Vec2.from_angle(self._rotation))
        return Vec2(x * cos + y * sin, x * sin + y * cos)

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        main = saved["_world"].resource(Camera)
        Camera.__init__(self, saved["_world"], main._presenter, main._all, "")

    @restores(Stage.RESUME)
    def _load_effects(self, _saved: Saved) -> None:
        if Shadings in self._world.subsystems:
            self._world.subsystem(Shadings).of_effects(self._effects)
