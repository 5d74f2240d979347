"""Finds the first agent on each of many lines."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tickwright.core.vec2 import Vec2
from tickwright.navigation.neighbours import Bins
from tickwright.navigation.spacing import SMALLEST_RADIUS
from tickwright.navigation.terrain import Floats, Indices
from tickwright.world.entity import Entity

_MOST_SAMPLES = 100_000
_SAMPLES_AT_ONCE = 512
"""This bounds the memory that bullets take in a pile of agents."""


class Impact(NamedTuple):
    """What stopped a bullet in `scene.crowd.move_bullets`."""

    bullet: Entity
    """The bullet, which is now at `point`."""
    agent: Entity | None
    """The entity of the agent that it hit, or None for a wall."""
    point: Vec2
    """Where in the world it stopped."""
    direction: Vec2
    """The way that it was flying, at length 1."""


def first_circles(
    starts: Floats, ways: Floats, lengths: Floats, x: Floats, y: Floats, radii: Floats
) -> tuple[Indices, Floats]:
    """Follow each ray, whose way has length 1, for its length.

    Return the first circle that it meets, or -1, and how far it gets.
    """
    found, lengths = np.full(len(starts), -1, np.intp), lengths.copy()
    if not len(x) or not len(starts):
        return found, lengths
    reach = max(float(radii.max()), SMALLEST_RADIUS)
    # Only the part of a ray that is level with the circles needs to be searched.
    along = (np.array([(x.min() + x.max()) / 2, (y.min() + y.max()) / 2]) - starts) * ways
    middle, extent = along[:, 0] + along[:, 1], (np.ptp(x) + np.ptp(y)) / 2 + reach
    first = np.clip(middle - extent, 0, lengths)
    spans = np.clip(middle + extent, 0, lengths) - first
    size = max(2 * reach, float(spans.max()) * len(spans) / _MOST_SAMPLES)
    counts = np.ceil(spans / size).astype(np.intp) + 1
    sampled = np.repeat(np.arange(len(starts)), counts)
    distances = first[sampled] + (np.arange(len(sampled)) - (counts.cumsum() - counts)[sampled]) * size
    bins, order = Bins(x, y, size), np.argsort(distances - first[sampled], kind="stable")
    for at in range(0, len(order), _SAMPLES_AT_ONCE):
        some = order[at : at + _SAMPLES_AT_ONCE]
        some = some[distances[some] - size < lengths[sampled[some]]]  # the others are behind a hit
        rays = sampled[some]
        which, circles = bins.around(*(starts[rays] + ways[rays] * distances[some, None]).T)
        rays = rays.take(which)
        way_x, way_y = ways[:, 0].take(rays), ways[:, 1].take(rays)
        dx, dy = x.take(circles) - starts[:, 0].take(rays), y.take(circles) - starts[:, 1].take(rays)
        room = np.square(radii.take(circles)) - np.square(dx * way_y - dy * way_x)
        ahead, half = dx * way_x + dy * way_y, np.sqrt(np.maximum(room, 0.0))
        is_met = (room >= 0) & (ahead + half >= 0)
        entries = np.where(is_met, np.maximum(ahead - half, 0.0), np.inf)
        np.minimum.at(lengths, rays, entries)
        hits = (entries == lengths.take(rays)).nonzero()[0]
        hit_rays, firsts = np.unique(rays[hits], return_index=True)
        found[hit_rays] = circles[hits[firsts]]
    return found, lengths
