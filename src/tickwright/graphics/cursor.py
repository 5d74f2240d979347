"""The mouse's cursor over the game."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image, texture_of
from tickwright.assets.store import AssetStore, SceneAssets
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_positive, to_truth, to_vector
from tickwright.frame.viewport import Viewport
from tickwright.graphics.values import to_image
from tickwright.state.kept import Kept, kept_as

MAX_CURSOR_SIDE = 256
"""In pixels, of the image and on the screen. Systems refuse or cut larger cursors."""


class CursorLook(NamedTuple):
    """What a window needs to show a cursor. With no `pixels` it is the system's."""

    visible: bool = True
    pixels: NDArray[np.uint8] | None = None
    size: tuple[int, int] = (0, 0)
    """On the screen, in physical pixels, as `hotspot` is."""
    hotspot: tuple[int, int] = (0, 0)
    ratio: float = 1.0
    nearest: bool = False


@kept_as("Cursor")
class Cursor(Sealed):
    """The mouse's cursor while it is over the game. It is `game.cursor`, and outlives scenes.

    The system draws it, so it never lags behind the hand and is in no screenshot.
    """

    declared_state = tuple(map(Kept, ("visible", "image", "hotspot", "scale")))

    def __init__(self, assets: AssetStore, nearest: bool) -> None:
        self._assets = assets
        self._nearest = nearest
        self._visible = True
        self._given: str | Image | None = None
        self._image: Image | None = None
        self._files: object = None
        """Keeps the image's files loaded, and so watched by hot reload."""
        self._hotspot = Vec2()
        self._scale = 1.0
        self._look = CursorLook()
        self._look_is_for: tuple[object, ...] = ()

    @property
    def visible(self) -> bool:
        """Whether it shows. A hidden cursor still moves and clicks."""
        return self._visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._assets.access.verify("Changing the cursor")
        self._visible = to_truth(visible, "visible")

    @property
    def image(self) -> str | Image | None:
        """Its picture, named as a sprite's is and at most 256 pixels a side. None is the system's arrow."""
        return self._given

    @image.setter
    def image(self, image: str | Image | None) -> None:
        self._assets.access.verify("Changing the cursor")
        if (given := to_image(image)) == self._given:
            return
        finder = SceneAssets(self._assets)
        try:
            found = None if given is None else finder.image(given)
            if found is not None and max(found.size) > MAX_CURSOR_SIDE:
                raise ValueError(
                    f"A cursor is at most {MAX_CURSOR_SIDE} pixels on each side, "
                    f"but {given!r} is {found.width}x{found.height}."
                )
            self._given, self._image, self._files = given, found, tuple(finder.held)
        finally:
            finder.close()

    @property
    def hotspot(self) -> Vec2:
        """The pixel of the picture that points, from its top left corner."""
        return self._hotspot

    @hotspot.setter
    def hotspot(self, hotspot: VecLike) -> None:
        self._assets.access.verify("Changing the cursor")
        self._hotspot = to_vector(hotspot, "hotspot")

    @property
    def scale(self) -> float:
        """The view's units for each pixel of the picture, so it grows with the window as sprites do."""
        return self._scale

    @scale.setter
    def scale(self, scale: float) -> None:
        self._assets.access.verify("Changing the cursor")
        self._scale = to_positive(scale, "scale")

    def _look_in(self, viewport: Viewport) -> CursorLook:
        """Return how it looks. That is the same object for as long as nothing has changed."""
        zoom = viewport.scale * self._scale
        key = self._visible, self._image, self._hotspot, zoom, viewport.ratio, self._assets.reloads
        if key != self._look_is_for:
            self._look_is_for, self._look = key, self._new_look(zoom, viewport.ratio)
        return self._look

    def _new_look(self, zoom: float, ratio: float) -> CursorLook:
        if (image := self._image) is None or not self._visible:
            return CursorLook(self._visible)
        nearest = texture_of(image).nearest
        nearest = self._nearest if nearest is None else nearest
        zoom = min(zoom, MAX_CURSOR_SIDE / max(image.size))
        if nearest and zoom > 1:
            zoom = min(round(zoom), MAX_CURSOR_SIDE // max(image.size))  # uneven pixels spoil pixel art
        width, height = (max(round(side * zoom), 1) for side in image.size)
        x, y = (int((along + 0.5) * zoom) for along in self._hotspot)
        hotspot = min(max(x, 0), width - 1), min(max(y, 0), height - 1)
        return CursorLook(True, image.pixels, (width, height), hotspot, ratio, nearest)


look_of = Cursor._look_in
