"""Convex outlines: the one form that every collider is reduced to."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from tickwright.core.math import direction, dist, hypot, total
from tickwright.state.kept import kept_as

Point: TypeAlias = tuple[float, float]
Pose: TypeAlias = tuple[float, float, float]
"""x, y and degrees."""
Bounds: TypeAlias = tuple[float, float, float, float]
"""Left, top, right, bottom."""

_FLAT = 1e-9
_ELLIPSE_CORNERS = 24


def turn(a: Point, b: Point, c: Point) -> float:
    """Return twice the signed area of a triangle: positive when it winds clockwise on screen."""
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def edges(points: Sequence[Point]) -> Iterable[tuple[Point, Point]]:
    """Return each side of a closed outline."""
    return zip(points, (*points[1:], points[0]), strict=True)


def hull(points: Iterable[Point]) -> tuple[Point, ...]:
    """Return the corners of the convex hull, clockwise on screen."""
    ordered = sorted(points)
    if dist(ordered[0], ordered[-1]) < _FLAT and len(ordered) < 3:
        return (ordered[0],)
    ring: list[Point] = []
    for run in (ordered, ordered[::-1]):
        side: list[Point] = []
        for point in run:
            while len(side) > 1 and turn(side[-2], side[-1], point) <= 0:
                side.pop()
            side.append(point)
        ring += side[:-1]
    return tuple(a for a, b in edges(ring) if dist(a, b) > 1e-7) or (ring[0],)


@kept_as("outline")
class Convex(NamedTuple):
    """All that lies within `radius` of a convex core, whose corners wind clockwise on screen.

    One corner makes a circle, and two make a capsule or a line.
    """

    points: tuple[Point, ...]
    radius: float = 0.0

    @classmethod
    def box(cls, left: float, top: float, right: float, bottom: float) -> Convex:
        return cls(((left, top), (right, top), (right, bottom), (left, bottom)))

    @classmethod
    def capsule(cls, width: float, height: float) -> Convex:
        x, y = max(width - height, 0) / 2, max(height - width, 0) / 2
        return cls(hull([(-x, -y), (x, y)]), min(width, height) / 2)

    @classmethod
    def ellipse(cls, width: float, height: float) -> Convex:
        if math.isclose(width, height):
            return cls(((0.0, 0.0),), width / 2)
        corners = (direction(360 * index / _ELLIPSE_CORNERS) for index in range(_ELLIPSE_CORNERS))
        return cls(tuple((x * width / 2, y * height / 2) for x, y in corners))

    def placed(self, x: float, y: float, degrees: float = 0.0) -> Convex:
        """Return this outline turned about the origin and then moved."""
        if not degrees:
            return Convex(tuple([(px + x, py + y) for px, py in self.points]), self.radius)
        cos, sin = direction(degrees)
        points = [(px * cos - py * sin + x, px * sin + py * cos + y) for px, py in self.points]
        return Convex(tuple(points), self.radius)

    def scaled(self, x: float, y: float, shear: float = 0.0) -> Convex:
        """Return this outline stretched. Round ends that are stretched unevenly become corners."""
        if x == y == 1 and not shear:
            return self
        core = [(px * x + py * shear, py * y) for px, py in self.points]
        if self.radius and (shear or not math.isclose(abs(x), abs(y))):
            rim = Convex.ellipse(2 * self.radius * abs(x), 2 * self.radius * abs(y)).points
            return Convex(
                hull((px + rx + ry * shear / (y or 1), py + ry) for px, py in core for rx, ry in rim)
            )
        return Convex(hull(core), self.radius * abs(x))

    def bounds(self) -> Bounds:
        xs, ys = zip(*self.points, strict=True)
        return min(xs) - self.radius, min(ys) - self.radius, max(xs) + self.radius, max(ys) + self.radius

    def center(self) -> Point:
        """Return the mean of the corners, which always lies inside."""
        xs, ys = zip(*self.points, strict=True)
        return total(xs) / len(xs), total(ys) / len(ys)

    def core_depth(self) -> float:
        """Return the distance from the centre to the nearest side of the core."""
        if len(self.points) < 3:
            return 0.0
        center = self.center()
        return min(turn(a, b, center) / dist(a, b) for a, b in edges(self.points))

    def inset(self, distance: float) -> Convex:
        """Return an outline smaller by `distance` all round, or by less where it is too slight for that."""
        if self.radius or len(self.points) < 3:
            return Convex(self.points, max(self.radius - distance, self.radius / 2))
        return self._inner(distance)[0]

    def rounded(self, radius: float) -> Convex:
        """Return an outline with the same sides and with corners rounded by up to `radius`."""
        if self.radius or len(self.points) < 3:
            return self
        inner, distance = self._inner(radius)
        return Convex(inner.points, distance)

    def _inner(self, distance: float) -> tuple[Convex, float]:
        normals = []
        for a, b in edges(self.points):
            length = dist(a, b)
            normals.append(((a[1] - b[1]) / length, (b[0] - a[0]) / length))
        mitres = []
        for index, (x, y) in enumerate(normals):
            before_x, before_y = normals[index - 1]
            spread = max(1 + x * before_x + y * before_y, _FLAT)
            mitres.append(((x + before_x) / spread, (y + before_y) / spread))
        shortest = min(dist(a, b) for a, b in edges(self.points))
        distance = min(distance, shortest / 4 / max(hypot(x, y) for x, y in mitres))
        pairs = zip(self.points, mitres, strict=True)
        return Convex(tuple((x + mx * distance, y + my * distance) for (x, y), (mx, my) in pairs)), distance

    def nearest(self, x: float, y: float) -> Point:
        """Return the point of the core's rim that is nearest to (x, y)."""
        best, found = math.inf, self.points[0]
        for (ax, ay), (bx, by) in edges(self.points) if len(self.points) > 1 else ():
            ex, ey = bx - ax, by - ay
            along = min(max(((x - ax) * ex + (y - ay) * ey) / (ex * ex + ey * ey or 1.0), 0.0), 1.0)
            px, py = ax + ex * along, ay + ey * along
            gap = (px - x) * (px - x) + (py - y) * (py - y)
            if gap < best:
                best, found = gap, (px, py)
        return found


DOT = Convex(((0.0, 0.0),))


def wrap(outlines: Sequence[Convex]) -> Convex:
    """Return the one outline, or a convex one that holds them all."""
    if len(outlines) == 1:
        return outlines[0]
    cornered = (Convex.box(*outline.bounds()) if outline.radius else outline for outline in outlines)
    return Convex(hull(point for outline in cornered for point in outline.points))


def swept(start: Point, end: Point, margin: float, outline: Convex = DOT) -> Bounds:
    """Return the box that an outline covers on its way between two places, with a margin all round."""
    left, top, right, bottom = (0.0, 0.0, 0.0, 0.0) if outline is DOT else outline.bounds()
    (x0, y0), (x1, y1) = start, end
    return (
        left + min(x0, x1) - margin,
        top + min(y0, y1) - margin,
        right + max(x0, x1) + margin,
        bottom + max(y0, y1) + margin,
    )


def meeting_point(a: Convex, b: Convex, nx: float, ny: float) -> Point:
    """Return the middle of where two outlines touch, on `b`. The normal points from `b` to `a`."""

    def face(outline: Convex, sign: float) -> tuple[float, float, float]:
        heights = [(x * nx + y * ny) * sign for x, y in outline.points]
        top = max(heights)
        spans = [y * nx - x * ny for (x, y), h in zip(outline.points, heights, strict=True) if h > top - 1e-4]
        return top + outline.radius, min(spans), max(spans)

    _, a_low, a_high = face(a, -1)
    height, b_low, b_high = face(b, 1)
    across = (max(a_low, b_low) + min(a_high, b_high)) / 2
    return nx * height - ny * across, ny * height + nx * across
