"""How agents make room for each other."""

from __future__ import annotations

import numpy as np

from tickwright.navigation.neighbours import close_pairs
from tickwright.navigation.points import unit
from tickwright.navigation.terrain import Floats

SMALLEST_RADIUS = 0.01
_NOTICE = 1.3
"""An agent steps around another that is ahead within this many times the distance at which they touch."""
_STIFFNESS = 0.5
"""The share of an overlap that a step undoes. More would make a packed crowd shiver."""
_SIDESTEP = 0.7
_BRAKING = 0.15
"""An agent has stopped when it overlaps one ahead by this share of their distance, and two steps' length."""


def make_room(
    x: Floats, y: Floats, radii: Floats, way_x: Floats, way_y: Floats, strides: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """Given where agents head and how far they want to go in this step, return what their neighbours do.

    That is the share of its stride that each still takes, the share by which it steps to its right, and
    the x and y by which it is pushed. Stopping behind others is what keeps a crowd from being crushed.
    """
    count, radii = len(x), np.maximum(radii, SMALLEST_RADIUS)
    first, second = close_pairs(x, y, radii * _NOTICE)
    dx, dy = x.take(second) - x.take(first), y.take(second) - y.take(first)
    touch = radii.take(first) + radii.take(second)
    near = (dx * dx + dy * dy < touch * touch * (_NOTICE * _NOTICE)).nonzero()[0]
    first, second, touch = first.take(near), second.take(near), touch.take(near)
    dx, dy, distance = unit(dx.take(near), dy.take(near))
    if len(same := (distance < 1e-9).nonzero()[0]):
        seeds = first[same].astype(np.int64) * 7919 + second[same].astype(np.int64) * 104_729
        dx[same], dy[same], _ = unit(seeds % 101 - 50.25, seeds % 89 - 44.25)
    depth = np.maximum(touch - distance, 0.0)
    nearness = np.minimum((_NOTICE - distance / touch) / (_NOTICE - 1), 1.0)
    ways = [(way_x.take(side), way_y.take(side)) for side in (first, second)]
    is_along = ways[0][0] * ways[1][0] + ways[0][1] * ways[1][1] > -0.5
    queued, give, softness = depth * is_along, depth * _STIFFNESS / touch, touch * _BRAKING

    brake, sidestep, push_x, push_y = np.zeros((4, count))
    for own, other, (own_x, own_y) in ((first, second, ways[0]), (second, first, ways[1])):
        ahead = np.maximum(own_x * dx + own_y * dy, 0.0)
        np.maximum.at(brake, own, ahead * queued / (softness + 2 * strides.take(own)))
        to_right = own_x * dy - own_y * dx
        sidestep -= np.bincount(own, np.copysign(ahead * ahead * nearness, to_right + 1e-9), count)
        share = give * radii.take(other)
        push_x -= np.bincount(own, dx * share, count)
        push_y -= np.bincount(own, dy * share, count)
        dx, dy = -dx, -dy
    return (
        np.maximum(1.0 - 2 * brake, 0.0),
        np.minimum(np.maximum(sidestep, -1.0), 1.0) * _SIDESTEP,
        push_x,
        push_y,
    )
