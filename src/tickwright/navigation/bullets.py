"""Finds the first agent on each of many lines."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tickwright.core.vec2 import Vec2
from tickwright.navigation.neighbours import Bins
from tickwright.navigation.points import unit
from tickwright.navigation.spacing import SMALLEST_RADIUS
from tickwright.navigation.terrain import Floats, Indices
from tickwright.world.entity import Entity

_MOST_SAMPLES = 100_000
_SAMPLES_AT_ONCE = 1024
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
    """Follow each ray for its length. Return the first circle that it meets, or -1, and how far it gets."""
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
    samples, bins = starts[sampled] + ways[sampled] * distances[:, None], Bins(x, y, size)
    for at in range(0, len(samples), _SAMPLES_AT_ONCE):
        which, circles = bins.around(*samples[at : at + _SAMPLES_AT_ONCE].T)
        rays = sampled[which + at]
        dx, dy, (way_x, way_y) = x[circles] - starts[rays, 0], y[circles] - starts[rays, 1], ways[rays].T
        ahead, aside, radius = dx * way_x + dy * way_y, dx * way_y - dy * way_x, radii[circles]
        is_inside = unit(dx, dy)[2] <= radius
        entries = np.where(is_inside, 0.0, ahead - np.sqrt(np.maximum(radius * radius - aside * aside, 0.0)))
        hits = ((is_inside | (ahead > 0) & (np.abs(aside) <= radius)) & (entries <= lengths[rays])).nonzero()[
            0
        ]
        hits = hits[np.lexsort((circles[hits], entries[hits], rays[hits]))]
        hits = hits[np.diff(rays[hits], prepend=-1) != 0]
        found[rays[hits]], lengths[rays[hits]] = circles[hits], np.maximum(entries[hits], 0.0)
    return found, lengths
