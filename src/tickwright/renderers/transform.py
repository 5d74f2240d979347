"""The mapping from a scene's world, or from the screen, to physical pixels."""

from __future__ import annotations

import math
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.packet import CameraView
from tickwright.frame.viewport import Viewport

ROUNDING = 0.4863
"""Added before taking the floor. Not quite a half, so that the usual fractions are never a tie."""

Coordinate = TypeVar("Coordinate", float, NDArray[np.float64])


class Transform(NamedTuple):
    """pixel = (cos * x - sin * y + self.x, sin * x + cos * y + self.y), where both factors hold the scale."""

    cos: float = 1.0
    sin: float = 0.0
    x: float = 0.0
    y: float = 0.0
    snap: bool = False

    @staticmethod
    def of_screen(viewport: Viewport, snap: bool) -> Transform:
        """Return the mapping of screen units."""
        return Transform(viewport.scale, 0.0, viewport.left, viewport.top, snap)

    @staticmethod
    def of_world(viewport: Viewport, camera: CameraView) -> Transform:
        """Return the mapping of the world that a camera sees."""
        scale, angle = viewport.scale * camera.zoom, math.radians(-camera.rotation % 360)
        turn = Transform(scale * math.cos(angle), scale * math.sin(angle))
        x, y = turn.apply(float(camera.x), float(camera.y))
        left, top, across, down = camera.area
        left = viewport.left + viewport.width * viewport.scale * (left + across / 2)
        top = viewport.top + viewport.height * viewport.scale * (top + down / 2)
        if camera.snap:
            # Rounded as a sprite there would be, so that one which the camera follows stands still.
            left, top, x, y = np.floor(np.array([left, top, x, y]) + ROUNDING).tolist()
        return Transform(turn.cos, turn.sin, left - x, top - y, camera.snap)

    @property
    def scale(self) -> float:
        """Physical pixels for each unit."""
        return math.hypot(self.cos, self.sin)

    @property
    def is_usable(self) -> bool:
        """Whether anything can be seen through it."""
        return math.isfinite(self.cos + self.sin + self.x + self.y) and self.scale > 1e-9

    def apply(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Map points."""
        return self.cos * x - self.sin * y + self.x, self.sin * x + self.cos * y + self.y

    def turn(self, x: Coordinate, y: Coordinate) -> tuple[Coordinate, Coordinate]:
        """Map directions."""
        return self.cos * x - self.sin * y, self.sin * x + self.cos * y

    def moved(self, x: float, y: float) -> Transform:
        """Return the mapping of a space whose origin is at (x, y) in this one."""
        return Transform(self.cos, self.sin, *self.apply(x, y), self.snap)
