"""The cameras of one scene."""

from __future__ import annotations

from itertools import groupby
from typing import TYPE_CHECKING, cast

import numpy as np

from tickwright.assets.image import Image
from tickwright.core.rect import RectLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.frame.looks import SCREEN
from tickwright.frame.packet import CameraItems, Item, Sprites
from tickwright.frame.resources import Texture
from tickwright.graphics.camera import Camera
from tickwright.graphics.camera_values import to_image_size
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.graphics.presenter import Presenter

MAX_CAMERAS = 64


@kept_as("cameras")
class Cameras:
    """`all` is in the order of drawing. The first is `scene.camera`, and is never removed."""

    declared_state = (Kept("all", "_listed", tuple[Camera, ...]), Kept("added", "_added", int))

    def __init__(self, world: World, presenter: Presenter, seed: int) -> None:
        self._world, self._presenter = world, presenter
        self._added = 0
        self.all: list[Camera] = []
        self.all.append(Camera(world, presenter, self.all, str(seed)))

    def add(self, viewport: RectLike, size: VecLike | None) -> Camera:
        self._world.verify_open("Adding a camera")
        if len(self.all) >= MAX_CAMERAS:
            raise ValueError(f"a scene has at most {MAX_CAMERAS} cameras; remove those that it is done with")
        camera = Camera(self._world, self._presenter, self.all, f"{self._world.seed} {self._added}")
        camera.viewport = viewport
        if size is not None:
            width, height = to_image_size(size)
            camera._image = Image(Texture(np.zeros((height, width, 4), np.uint8)))
        self._added += 1
        self.all.append(camera)
        return camera

    @property
    def enabled(self) -> list[Camera]:
        return [camera for camera in self.all if camera.enabled]

    def advance(self) -> None:
        """Move following and shaking on by one frame."""
        for camera in self.all:
            camera._advance(self._world.clock.time)

    def shake(self, strength: float, duration: float) -> None:
        """Shake the players' views, but no minimap or portrait."""
        for camera in self.all:
            if not camera._is_inset:
                camera.shake(strength, duration)

    def at(self, point: VecLike) -> Camera | None:
        """Return the topmost camera that draws on a point of the screen."""
        return next((camera for camera in self._on_screen() if camera.screen_rect.contains(point)), None)

    def nearest(self, point: Vec2) -> Camera:
        """Return the camera at a point of the screen, or else the one that is nearest to it."""
        return self.at(point) or min(
            self._on_screen(),
            key=lambda camera: (camera.screen_rect.clamp(point) - point).length,
            default=self.all[0],
        )

    def to_world(self, point: Vec2) -> Vec2:
        """Return the point of the world that is shown at a point of the screen."""
        return self.nearest(point).screen_to_world(point)

    def _on_screen(self) -> list[Camera]:
        return [camera for camera in reversed(self.all) if camera.enabled and camera.image is None]

    @property
    def _listed(self) -> tuple[Camera, ...]:
        return tuple(self.all)

    @restores(Stage.RESUME)
    def _put_back(self, saved: Saved) -> None:
        cameras = saved["_listed"]
        if (
            cameras[0] is not self.all[0]
            or len(cameras) > MAX_CAMERAS
            or any(c._all is not self.all for c in cameras)
        ):
            raise ValueError("a scene lists cameras that are not its own")
        self.all[:] = cameras


def kept_for(camera: int | None, items: list[Item | CameraItems]) -> list[Item | CameraItems]:
    """Return items, with those in the world given to the camera of an index. With None they are left out."""
    kept: list[Item | CameraItems] = []
    for is_seen_by_all, run in groupby(items, _is_in_every_view):
        if not is_seen_by_all:
            kept += run
        elif camera is not None:
            kept.append(CameraItems(camera, cast("list[Item]", list(run))))
    return kept


def _is_in_every_view(item: Item | CameraItems) -> bool:
    if isinstance(item, Sprites):
        return not (item.looks["flags"][:1] & SCREEN).any()
    return not (isinstance(item, CameraItems) or item.flags & SCREEN)
