"""Sweeping one convex outline against another, which pymunk cannot do."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from tickwright.core.math import hypot
from tickwright.physics.convex import Bounds, Convex, Point, edges, hull

GRAZE = 1e-4
"""An overlap no deeper than this, in pixels, is only a touch. It lets a shape slide over flush seams."""


class Entry(NamedTuple):
    """Where a path meets an obstacle, as fractions of the path."""

    deep: float
    """When it is more than a graze. Of two entries, the one to believe has this first."""
    fraction: float
    nx: float
    ny: float


class Obstacle:
    """The places where a moving outline's origin cannot be, if it is to stay out of a fixed one.

    This is their Minkowski difference, so sweeping the outline is casting a ray, and the gap between the
    two is the distance from a point. `x` and `y` move the fixed outline.
    """

    __slots__ = ("bounds", "core", "planes", "radius", "x", "y")

    def __init__(self, moving: Convex, fixed: Convex, x: float = 0.0, y: float = 0.0) -> None:
        self.x, self.y = x, y
        self.core, self.bounds, self.planes = _shape(moving, fixed)
        self.radius = self.core.radius

    def is_near(self, x: float, y: float, margin: float) -> bool:
        """Tell cheaply whether a point could be within `margin`."""
        left, top, right, bottom = self.bounds
        return left - margin <= x - self.x <= right + margin and top - margin <= y - self.y <= bottom + margin

    def gap(self, x: float, y: float) -> tuple[float, float, float]:
        """Return the distance to a point, negative inside, and the direction that leads out."""
        x -= self.x
        y -= self.y
        best, best_x, best_y = -math.inf, 0.0, -1.0
        for nx, ny, offset in self.planes:
            height = nx * x + ny * y - offset
            if height > best + 1e-9 or (height > best - 1e-9 and ny < best_y):
                best, best_x, best_y = height, nx, ny
        if best <= GRAZE and len(self.planes) > 2:
            return best - self.radius, best_x, best_y
        px, py = self.core.nearest(x, y)
        distance = hypot(x - px, y - py)
        if distance > best + 1e-9 and distance > 1e-9:
            best_x, best_y = (x - px) / distance, (y - py) / distance
        return distance - self.radius, best_x, best_y

    def cast(self, x: float, y: float, dx: float, dy: float, graze: float = GRAZE) -> Entry | None:
        """Return where a path first gets in from outside. A path that starts inside meets nothing."""
        x -= self.x
        y -= self.y
        left, top, right, bottom = self.bounds
        if (
            (x < left and x + dx < left)
            or (x > right and x + dx > right)
            or (y < top and y + dy < top)
            or (y > bottom and y + dy > bottom)
        ):
            return None
        if self.radius > graze or len(self.planes) < 3:
            return self._cast_round(x, y, dx, dy, min(graze, self.radius))
        enter, leave, found = -math.inf, 1.0 + 1e-12, None
        for nx, ny, offset in self.planes:
            height = nx * x + ny * y - offset + graze
            rate = nx * dx + ny * dy
            if rate < -1e-12:
                if -height / rate > enter:
                    enter, found = -height / rate, (nx, ny, rate)
            elif height > 0:
                return None
            elif rate > 1e-12:
                leave = min(leave, -height / rate)
        if found is None or enter > leave or leave <= 0:
            return None
        nx, ny, rate = found
        # A path may start a hair inside after rounding; that still counts as outside.
        if enter * rate > graze + 1e-9:
            return None
        return Entry(enter, max(enter + graze / rate, 0.0), nx, ny)

    def _cast_round(self, x: float, y: float, dx: float, dy: float, graze: float) -> Entry | None:
        if self.gap(x + self.x, y + self.y)[0] < -2 * graze - 1e-9:
            return None
        reach = self.radius - graze
        best = None
        points = self.core.points
        for (nx, ny, offset), (a, b) in zip(self.planes, edges(points), strict=False):
            rate = nx * dx + ny * dy
            height = nx * x + ny * y - offset - reach
            if rate > -1e-12 or height < -graze - 1e-9 or height > -rate:
                continue
            when = -height / rate
            start = max(when, 0.0)
            across = (y + dy * start) * nx - (x + dx * start) * ny
            if a[1] * nx - a[0] * ny - 1e-9 <= across <= b[1] * nx - b[0] * ny + 1e-9:
                return Entry(when, max(when + graze / rate, 0.0), nx, ny)
        speed = dx * dx + dy * dy
        for px, py in points if reach and speed else ():
            ox, oy = x - px, y - py
            along, squared = ox * dx + oy * dy, ox * ox + oy * oy
            room = along * along - speed * (squared - reach * reach)
            if along > -1e-12 or room <= 0:
                continue
            when = (-along - math.sqrt(room)) / speed
            if when <= 1 and (best is None or when < best.deep):
                room = along * along - speed * (squared - self.radius * self.radius)
                fraction = max((-along - math.sqrt(room)) / speed, 0.0)
                ox, oy = ox + dx * fraction, oy + dy * fraction
                length = hypot(ox, oy) or 1.0
                best = Entry(when, fraction, ox / length, oy / length)
        return best

    def exit_distance(self, x: float, y: float, dx: float, dy: float) -> float:
        """Return how far a point inside must go along a unit direction to be out."""
        left, top, right, bottom = self.bounds
        far = right - left + bottom - top + 1
        entry = self.cast(x + dx * far, y + dy * far, -dx * far, -dy * far, 0.0)
        return 0.0 if entry is None else far * (1 - entry.fraction)


@lru_cache(maxsize=256)
def _shape(moving: Convex, fixed: Convex) -> tuple[Convex, Bounds, tuple[tuple[float, float, float], ...]]:
    """Return an obstacle's outline, bounds and sides, which a crowd of one kind needs again and again.

    Adding 0.0 makes equal keys give equal bits, whichever of 0.0 and -0.0 was cached.
    """
    points = tuple((x + 0.0, y + 0.0) for x, y in _difference(fixed.points, moving.points))
    core, planes = Convex(points, moving.radius + fixed.radius + 0.0), []
    for (ax, ay), (bx, by) in edges(points) if len(points) > 1 else ():
        length = hypot(bx - ax, by - ay)
        nx, ny = (by - ay) / length, (ax - bx) / length
        planes.append((nx + 0.0, ny + 0.0, nx * ax + ny * ay))
    return core, core.bounds(), tuple(planes)


def _difference(fixed: Sequence[Point], moving: Sequence[Point]) -> tuple[Point, ...]:
    """Return the corners of the Minkowski difference, by taking the sides of the two in order of angle."""
    if len(fixed) * len(moving) <= 8:
        return hull([(fx - mx, fy - my) for fx, fy in fixed for mx, my in moving])
    first, second = _from_left(fixed), _from_left([(-x, -y) for x, y in moving])
    i, j, corners = 0, 0, []
    while i < len(fixed) or j < len(moving):
        (ax, ay), (bx, by), (cx, cy), (dx, dy) = first[i], first[i + 1], second[j], second[j + 1]
        corners.append((ax + cx, ay + cy))
        cross = (bx - ax) * (dy - cy) - (by - ay) * (dx - cx)
        i, j = (
            i + (i < len(fixed) and (j == len(moving) or cross >= 0)),
            j + (j < len(moving) and (i == len(fixed) or cross <= 0)),
        )
    return hull(corners)


def _from_left(points: Sequence[Point]) -> list[Point]:
    """Return a ring of corners from the leftmost one on, with the first two again at the end."""
    start = points.index(min(points))
    return [points[(start + index) % len(points)] for index in range(len(points) + 2)]
