"""The light map, in NumPy. `gpu/lights.wgsl` is the same formula."""

import math

import numpy as np
from PySide6.QtGui import QPainter, QTransform

from tickwright.renderers.cpu.images import WHITE, Picture, picture_of
from tickwright.renderers.lighting import DIRECTIONS, SceneLight
from tickwright.renderers.renderer import Pixels

_PER_RADIAN = DIRECTIONS / math.tau


def _light_of_cells(lighting: SceneLight) -> Picture:
    total = np.empty((3, lighting.height, lighting.width), np.float32)
    total[:] = np.array(lighting.ambient)[:, None, None]
    for x, y, radius, falloff, *color, depth, direction, half, row in lighting.lights.tolist():
        left, right = max(int(x - radius), 0), min(math.ceil(x + radius), lighting.width)
        top, bottom = max(int(y - radius), 0), min(math.ceil(y + radius), lighting.height)
        dx = np.arange(left, right, dtype=np.float32) + (0.5 - x)
        dy = np.arange(top, bottom, dtype=np.float32)[:, None] + (0.5 - y)
        distance = np.sqrt(dx * dx + dy * dy)
        power = np.maximum(1 - distance * (1 / radius), 0) ** falloff
        if row >= 0 or half < math.pi:
            angle = np.arctan2(dy, dx)
            if half < math.pi:
                aside = np.abs(angle - direction)
                power *= np.clip((half - np.minimum(aside, math.tau - aside)) * (4 / half), 0, 1)
            if row >= 0:
                reach = lighting.reach[int(row)] / depth + 1
                middle = (angle + 3 * math.pi) * _PER_RADIAN
                spread = np.maximum(0.5 * _PER_RADIAN / np.maximum(distance, 1), 1)
                distance *= 1 / depth
                power *= (1 / 3) * sum(
                    np.clip(reach.take(ray.astype(np.int32) & (DIRECTIONS - 1)) - distance, 0, 1)
                    for ray in (middle - spread, middle, middle + spread)
                )
        for plane, channel in zip(total, color, strict=True):
            plane[top:bottom, left:right] += power * channel

    total *= 255
    total += 0.5
    np.minimum(total, 255, out=total)
    cells = np.full((lighting.height, lighting.width, 4), 255, np.uint8)
    for index, plane in enumerate(total):
        cells[..., index] = plane
    return picture_of(cells, opaque=True)


class LightMap:
    """A scene's light on a grid of cells, which is stretched over pixels only where they need it."""

    def __init__(self, lighting: SceneLight) -> None:
        self._cell = lighting.cell
        self._cells = _light_of_cells(lighting)
        self._words = self._cells.pixels.view(np.uint32)[..., 0]

    def shade(self, pixels: Pixels, x: int, y: int) -> None:
        """Multiply some pixels by their light. The first is at (x, y) in the picture."""
        cell, (height, width, _) = self._cell, pixels.shape
        rows = slice(max(y // cell - 1, 0), (y + height) // cell + 2)
        near = self._words[rows, max(x // cell - 1, 0) : (x + width) // cell + 2]
        if (word := near.min()) == near.max():
            if word != WHITE:
                multiply(pixels, np.full((1, width, 1), word, np.uint32).view(np.uint8))
            return
        light = picture_of(np.empty(pixels.shape, np.uint8), opaque=True)
        with QPainter(light.image) as painter:
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Source)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setTransform(QTransform(cell, 0, 0, cell, -x, -y))
            painter.drawImage(0, 0, self._cells.image)
        multiply(pixels, light.pixels)


def multiply(pixels: Pixels, factors: Pixels) -> None:
    """Multiply bytes by bytes, of which 255 counts as 1. Keep them few, to stay in the processor's cache."""
    wide = pixels.astype(np.uint16)
    wide *= factors.astype(np.uint16)
    wide += 128
    wide += wide >> 8
    wide >>= 8
    pixels[:] = wide
