"""The light map, in NumPy. `gpu/lights.wgsl` is the same formula."""

import math

import numpy as np

from tickwright.renderers.cpu.images import picture_of, stretched
from tickwright.renderers.lighting import DIRECTIONS, SceneLight
from tickwright.renderers.renderer import Pixels

_PER_RADIAN = DIRECTIONS / math.tau


def light_map(lighting: SceneLight) -> Pixels:
    """Return the light on each pixel as RGBA bytes, with an alpha of 255. It may overhang the picture."""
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

    cells = np.full((lighting.height, lighting.width, 4), 255, np.uint8)
    for index, plane in enumerate(total):
        cells[..., index] = np.minimum(plane, 1) * 255 + 0.5
    if lighting.cell == 1:
        return cells
    width, height = lighting.width * lighting.cell, lighting.height * lighting.cell
    return stretched(picture_of(cells, opaque=True), width, height).pixels


def multiply(pixels: Pixels, light: Pixels) -> None:
    """Multiply pixels by their light, a few rows at a time so that they stay in the processor's cache."""
    for top in range(0, len(pixels), 32):
        rows = pixels[top : top + 32]
        wide = np.multiply(rows, light[top : top + 32], dtype=np.uint16)
        wide += 128
        wide += wide >> 8
        wide >>= 8
        rows[:] = wide
