"""The light map, in NumPy. `gpu/lights.wgsl` is the same formula."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QPainter, QTransform

from tickwright.renderers.cpu.images import picture_of
from tickwright.renderers.cpu.painting import Corners
from tickwright.renderers.lighting import DIRECTIONS, SceneLight
from tickwright.renderers.renderer import Pixels

_PER_RADIAN = DIRECTIONS / math.tau
_STRIP = 20_000  # pixels that are multiplied at a time, so that they stay in the processor's cache
_SIDES = np.array([-1, 0, 1], np.float32)[:, None, None]


class LightMap:
    """A scene's light between two corners, on a grid that is stretched over pixels only as they need it."""

    def __init__(self, lighting: SceneLight, corners: Corners) -> None:
        cell = self._cell = lighting.cell
        # A pixel mixes its own cell with the next.
        left, top = self._origin = max(corners[0] // cell - 1, 0), max(corners[1] // cell - 1, 0)
        right = min(corners[2] // cell + 2, lighting.width)
        bottom = min(corners[3] // cell + 2, lighting.height)
        lights = []
        for light in lighting.lights.tolist():
            x, y, radius = light[:3]
            x1, x2 = max(int(x - radius), left), min(math.ceil(x + radius), right)
            y1, y2 = max(int(y - radius), top), min(math.ceil(y + radius), bottom)
            if x1 < x2 and y1 < y2:
                lights.append(((x1, y1, x2, y2), light))
        self._boxes = [box for box, _ in lights]
        self._ambient = np.array([*(round(channel * 255) for channel in lighting.ambient), 255], np.uint8)
        self._cells = picture_of(np.empty((bottom - top, right - left, 4), np.uint8), opaque=True)
        words = self._cells.pixels.view(np.uint32)[..., 0]
        words.fill(self._ambient.view(np.uint32)[0])
        if lights:
            (x1, y1, _, _), (_, _, x2, y2) = (map(end, zip(*self._boxes, strict=True)) for end in (min, max))
            total = np.empty((3, y2 - y1, x2 - x1), np.float32)
            total[:] = self._ambient[:3, None, None] + np.float32(0.5)
            for box, light in lights:
                color = np.array(light[4:7], np.float32)[:, None, None] * 255
                total[:, box[1] - y1 : box[3] - y1, box[0] - x1 : box[2] - x1] += (
                    _power(lighting, light, box) * color
                )
            red, green, blue = np.minimum(total, 255, out=total).astype(np.int32).view(np.uint32)
            words[y1 - top : y2 - top, x1 - left : x2 - left] = red | green << 8 | blue << 16 | 0xFF000000

    def over(self, x: int, y: int, width: int, height: int) -> Pixels:
        """Return the light on a rectangle of the picture, or one row of it where no lamp reaches."""
        cell = self._cell
        left, top, right, bottom = x / cell - 1, y / cell - 1, (x + width) / cell + 1, (y + height) / cell + 1
        if not any(x1 < right and y1 < bottom and x2 > left and y2 > top for x1, y1, x2, y2 in self._boxes):
            return self._ambient[None].repeat(width, axis=0)
        light = picture_of(np.empty((height, width, 4), np.uint8), opaque=True)
        with QPainter(light.image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(QTransform(cell, 0, 0, cell, -x, -y))
            painter.drawImage(*self._origin, self._cells.image)
        return light.pixels


def _power(lighting: SceneLight, light: list[float], box: Corners) -> NDArray[np.float32]:
    """Return how much of a light reaches each of some cells."""
    x, y, radius, falloff, _, _, _, depth, direction, half, row = light
    dx = np.arange(box[0], box[2], dtype=np.float32) + (0.5 - x)
    dy = np.arange(box[1], box[3], dtype=np.float32)[:, None] + (0.5 - y)
    distance = np.sqrt(dx * dx + dy * dy)
    power: NDArray[np.float32] = (1 - distance * (1 / radius)).clip(0, 1) ** falloff
    if row < 0 and half >= math.pi:
        return power
    angle = np.arctan2(dy, dx)
    if half < math.pi:
        aside = np.abs(angle - direction)
        power *= ((half - np.minimum(aside, math.tau - aside)) * (4 / half)).clip(0, 1)
    if row >= 0:
        # Three rays, which lie about half a cell apart.
        rays = _SIDES * (0.5 * _PER_RADIAN / distance.clip(1, 0.5 * _PER_RADIAN))
        rays += (angle + 3 * math.pi) * _PER_RADIAN
        reach = lighting.reach[int(row)] / depth + 1
        shares = np.concatenate([reach, reach, reach]).take(rays.astype(np.intp), mode="clip")
        shares -= distance * (1 / depth)
        power *= shares.clip(0, 1, out=shares).sum(axis=0) * (1 / 3)
    return power


def multiply(pixels: Pixels, factors: Pixels) -> None:
    """Multiply bytes by bytes, of which 255 counts as 1. `factors` may be one row for all."""
    step = max(_STRIP // pixels.shape[1], 1)
    for top in range(0, len(pixels), step):
        rows = pixels[top : top + step]
        wide = rows.astype(np.uint16)
        wide *= factors[top : top + step] if factors.ndim == 3 else factors
        wide += 127
        wide //= 255
        rows[:] = wide
