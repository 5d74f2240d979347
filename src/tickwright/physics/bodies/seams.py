"""Telling a surface from the seam where two solid parts meet, on which nothing should catch."""

from __future__ import annotations

from collections.abc import Iterable

import pymunk

from tickwright.physics import layers
from tickwright.physics.bodies.parts import Part
from tickwright.physics.convex import Point

_FLUSH = 0.1
"""Parts that are no more than this many pixels apart meet in a seam."""
_PROBE, _ROUNDING = 8.0, 1e-7
_ONE_WAY_TOP = 0.5


def is_seam(
    space: pymunk.Space, part: Part, ground: Part, points: Iterable[Point], nx: float, ny: float
) -> bool:
    """Tell whether other ground covers all the points at which a part touches `ground`.

    A point is truly on the surface if no ground is nearer to a probe that stands out from it along the
    normal. The corner of the next tile in a floor fails that, since its normal leans over the tile before.
    """
    wanted = pymunk.ShapeFilter(0, layers.QUERY, part.mask)
    for x, y in points:
        near = space.bb_query(pymunk.BB(x - _FLUSH, y - _FLUSH, x + _FLUSH, y + _FLUSH), wanted)
        others = (s for s in near if s.part is not ground and s.part.is_ground and part.meets(s.part))
        if not any(_covers(other, ground, x, y, nx, ny) for other in others):
            return False
    return True


def _covers(other: pymunk.Shape, ground: Part, x: float, y: float, nx: float, ny: float) -> bool:
    seen = other.point_query(probe := (x + nx * _PROBE, y + ny * _PROBE))
    if seen.distance >= _PROBE - _ROUNDING or other.point_query((x, y)).distance > _FLUSH:
        return False
    if other.part.one_way and not (seen.gradient.y < 0 and seen.distance > -_ONE_WAY_TOP):
        return False
    # At the bottom of a shallow V each side leans over the other, and both are true surfaces.
    assert ground.shape is not None
    beyond = seen.gradient * (_PROBE - seen.distance) + probe
    return ground.shape.point_query(beyond).distance >= _PROBE - _ROUNDING
