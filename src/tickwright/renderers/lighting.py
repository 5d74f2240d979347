"""The lights of a scene that reach the picture, and how far each shines in every direction.

Both renderers turn this into a light map that is coarser than the picture, and stretch it smoothly.
"""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.packet import Floats, ScenePacket
from tickwright.frame.viewport import Viewport
from tickwright.renderers.quads import Clip
from tickwright.renderers.transform import Transform

DIRECTIONS = 1024
_CELLS = 180  # about how many cells the light map has on its shorter side
_FAR = 1e9


@dataclass(slots=True)
class SceneLight:
    """Lengths are in cells of the light map, each `cell` pixels wide.

    `lights` is (n, 11): x, y, radius, falloff; red, green, blue, depth; direction and half cone in radians,
    and the row of `reach` or -1. `reach` is (rows, DIRECTIONS): the distance to the nearest occluder,
    for angles from -pi up.
    """

    cell: int
    width: int
    height: int
    ambient: tuple[float, float, float]
    lights: NDArray[np.float32]
    reach: NDArray[np.float32]


def light_scene(
    scene: ScenePacket, world: Transform, viewport: Viewport, clip: Clip, *, always: bool = False
) -> SceneLight | None:
    """Return a scene's lighting. Unless `always`, that is None when no light reaches the clip."""
    cell = max(round(min(viewport.clip[2:]) / _CELLS), 1)
    left, top = clip[0] // cell - 1, clip[1] // cell - 1
    # One cell more than the clip needs, if the picture has it, since each pixel mixes neighbouring cells.
    width = -(-min(clip[0] + clip[2] + cell, viewport.pixel_width) // cell)
    height = -(-min(clip[1] + clip[3] + cell, viewport.pixel_height) // cell)
    cells = Transform(world.cos / cell, world.sin / cell, world.x / cell, world.y / cell)
    scale, turn = cells.scale, math.atan2(world.sin, world.cos)
    lights = []
    for light in scene.lights:
        x, y = cells.apply(light.x, light.y)
        radius, power = light.radius * scale, light.intensity * light.color[3] / 255**2
        is_near = left - radius < x < width + radius and top - radius < y < height + radius
        if radius > 0 and power > 0 and is_near:
            red, green, blue = (channel * power for channel in light.color[:3])
            direction = (math.radians(light.direction) + turn + math.pi) % math.tau - math.pi
            # A cone this wide never fades.
            half = math.radians(light.cone / 2) if light.cone < 360 else math.tau
            falloff, depth = max(light.falloff, 1e-3), max(light.depth * scale, 1)
            row = (x, y, radius, falloff, red, green, blue, depth, direction, half, light.shadows)
            if half > 0 and abs(sum(row)) < _FAR:
                lights.append(row)
    if not (lights or always):
        return None

    table = np.array(lights, np.float32).reshape(-1, 11)
    casting = np.flatnonzero(table[:, 10])
    table[:, 10] = -1
    reach: list[NDArray[np.float64]] = []
    walls = _walls(scene.occluders, cells, table[casting]) if len(casting) and scene.occluders else None
    if walls is not None:
        low, high = np.minimum(walls[:2], walls[2:]), np.maximum(walls[:2], walls[2:])
        for index in casting.tolist():
            middle, radius = table[index, :2, None], table[index, 2]
            near = ((high > middle - radius) & (low < middle + radius)).all(axis=0)
            if near.any():
                table[index, 10] = len(reach)
                reach.append(_reach(walls[:2, near] - middle, walls[2:, near] - middle))
    red, green, blue = (channel / 255 for channel in scene.ambient[:3])
    reaches = np.array(reach, np.float32).reshape(-1, DIRECTIONS)
    return SceneLight(cell, width, height, (red, green, blue), table, reaches)


def _walls(occluders: list[Floats], cells: Transform, lights: Floats) -> NDArray[np.float64]:
    """Return the segments that lie about the lights, as (4, n) in cells."""
    walls = np.concatenate([part.reshape(-1, 4) for part in occluders]).T.astype(np.float64, order="C")
    walls[0::2], walls[1::2] = cells.apply(walls[0::2], walls[1::2])
    low = (lights[:, :2] - lights[:, 2:3]).min(axis=0)[:, None]
    high = (lights[:, :2] + lights[:, 2:3]).max(axis=0)[:, None]
    near = (np.maximum(walls[:2], walls[2:]) > low) & (np.minimum(walls[:2], walls[2:]) < high)
    return walls[:, near.all(axis=0) & np.isfinite(walls.sum(axis=0))]


_ANGLES = (np.arange(DIRECTIONS) + 0.5) * (math.tau / DIRECTIONS) - math.pi
_COS, _SIN = np.cos(_ANGLES), np.sin(_ANGLES)


def _reach(a: NDArray[np.float64], b: NDArray[np.float64]) -> NDArray[np.float64]:
    """Cast rays from the origin, each only at the segments a-b that lie across its direction."""
    cross = a[0] * b[1] - a[1] * b[0]
    a, b = np.where(cross < 0, b, a), np.where(cross < 0, a, b)
    first, end = (
        np.ceil((np.arctan2(point[1], point[0]) + math.pi) * (DIRECTIONS / math.tau) - 0.5).astype(np.intp)
        for point in (a, b)
    )
    # A segment seen edge on, or one that the light lies on, hides nothing.
    counts = np.where(np.abs(cross) > 1e-4, (end - first) % DIRECTIONS, 0)
    segment = np.repeat(np.arange(len(counts)), counts)
    ray = (np.arange(len(segment)) + (first - (counts.cumsum() - counts))[segment]) % DIRECTIONS
    along = (b - a)[:, segment]
    distance = np.abs(cross[segment] / (_COS[ray] * along[1] - _SIN[ray] * along[0]))
    reach = np.full(DIRECTIONS, _FAR)
    np.minimum.at(reach, ray, distance)
    return reach
