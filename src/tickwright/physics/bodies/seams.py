"""Telling a surface from the seam where two solid parts meet, on which nothing should catch."""

from __future__ import annotations

from collections.abc import Iterable

import pymunk

from tickwright.physics import layers
from tickwright.physics.bodies.parts import Part
from tickwright.physics.convex import Point

_FLUSH = 0.1
"""Parts that are no more than this many pixels apart meet in a seam."""
_PROBE, _ROUNDING = 8.0, 1e-5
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
        probe = x + nx * _PROBE, y + ny * _PROBE
        for shape in space.bb_query(pymunk.BB(x - _FLUSH, y - _FLUSH, x + _FLUSH, y + _FLUSH), wanted):
            other: Part = shape.part
            if other is not ground and other.is_ground and part.meets(other):
                seen = shape.point_query(probe)
                is_solid = not other.one_way or (seen.gradient.y < 0 and seen.distance > -_ONE_WAY_TOP)
                if (
                    is_solid
                    and seen.distance < _PROBE - _ROUNDING
                    and shape.point_query((x, y)).distance <= _FLUSH
                ):
                    break
        else:
            return False
    return True
