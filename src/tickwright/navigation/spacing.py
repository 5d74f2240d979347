"""How agents make room for each other.

Pushing apart alone would let a crowd's rear crush its front. So an agent gives way to the one before it,
and slides past it or stops. Pushes then only have to undo what overlap is left.
"""

from __future__ import annotations

import numpy as np

from tickwright.navigation.neighbours import close_pairs
from tickwright.navigation.points import shortened, unit
from tickwright.navigation.terrain import Floats, Indices, Pair
from tickwright.navigation.walkers import Walkers

SMALLEST_RADIUS = 0.01
_CLOSING = 0.5
"""The share of a gap that an agent may close in a step."""
_FOLLOWING = 0.9
"""The share of its last move that the one in front is trusted to make again."""
_JOSTLING = 0.25
"""In strides: how much nearer than that an agent may still come."""
_EAGERNESS = 10
_STIFFNESS = 0.5
"""The share of an overlap that a step undoes. More would make a packed crowd shiver."""
_HARDEST_PUSH = 0.5
"""In strides. One who has the right of way therefore gets through, and no door or corridor jams."""
_FANNING = 0.45
"""The most that an agent in company steps aside for each pixel forward."""
_COMPANY_LASTS = 1.5
_STILL_CLOSE = 0.1
_PILED = 1.2
"""An agent is in a pile when its overlaps add up to this many times its width."""
_SCATTER_STEPS = 128


class Neighbours:
    """The pairs of agents that notice each other at the start of a step."""

    def __init__(self, walkers: Walkers, strides: Floats, seconds: Floats) -> None:
        self._walkers, self._strides, self._seconds = walkers, strides, seconds
        x, y = walkers.x, walkers.y
        self._radii = radii = np.maximum(walkers.radii, SMALLEST_RADIUS)
        reach = radii + np.minimum(strides + radii / 20, radii / 2)
        first, second = close_pairs(x, y, reach)
        dx, dy = x.take(second) - x.take(first), y.take(second) - y.take(first)
        near = (dx * dx + dy * dy < np.square(reach.take(first) + reach.take(second))).nonzero()[0]
        self._first, self._second = first, second = first.take(near), second.take(near)
        self._dx, self._dy, distances = unit(dx.take(near), dy.take(near))
        if len(same := (distances < 1e-9).nonzero()[0]):
            self._dx[same], self._dy[same], _ = unit(*_scatter(walkers.ids.take(first[same]), 0))
        self._touch = radii.take(first) + radii.take(second)
        self._gaps = distances - self._touch

    def in_company(self) -> Indices:
        """Return those who have met another lately, once `fanning` has noted that."""
        return (self._walkers.read("company") > _COMPANY_LASTS - _STILL_CLOSE).nonzero()[0]

    def fanning(self, room: Floats) -> Floats:
        """Return how far each steps to its right for a pixel forward, so that a crowd walks abreast.

        One that has met nobody for a while goes straight, and so does one that is nearly there or hemmed in.
        """
        company = np.maximum(self._walkers.amounts("company") - self._seconds, 0.0)
        company[self._first] = company[self._second] = _COMPANY_LASTS
        self._walkers.write("company", company)
        sides = (self._walkers.ids * 40503 & 0xFFFF) * (2 * _FANNING / 0xFFFF) - _FANNING
        is_touching = self._gaps < 0
        sides[self._first[is_touching]] = sides[self._second[is_touching]] = 0.0
        return sides * np.minimum(np.minimum(company, room / (8 * self._radii)), 1.0)  # type: ignore[no-any-return]

    def give_way(self, way_x: Floats, way_y: Floats, goals: Floats, x: Floats, y: Floats) -> Pair:
        """Return what is left of the moves `x` and `y`. Agents with the same goal have equal `goals`."""
        first, second, count = self._first, self._second, len(x)
        first_x, first_y, second_x, second_y = (
            w.take(side) for side in (first, second) for w in (way_x, way_y)
        )
        if not (is_queue := goals.take(first) == goals.take(second)).all():
            # Those with different goals queue only while both walk the same way, or one could wait for ever.
            is_walking = unit(*self._walkers.read("velocity").T)[2] > self._walkers.read("speed") / 4
            is_walking &= (x != 0) | (y != 0)
            is_along = first_x * second_x + first_y * second_y > 0
            is_queue |= is_along & is_walking.take(first) & is_walking.take(second)
        is_first_behind = (first_x + second_x) * self._dx + (first_y + second_y) * self._dy > 0
        behind, signs = np.where(is_first_behind, first, second), 2.0 * is_first_behind - 1.0
        dx, dy, front = self._dx * signs, self._dy * signs, first + second - behind
        last_x, last_y = (velocity * self._seconds for velocity in self._walkers.read("velocity").T)
        leaving = np.maximum(last_x.take(front) * dx + last_y.take(front) * dy, 0.0)
        allowed = self._gaps * _CLOSING + leaving * _FOLLOWING
        held = (is_queue & (allowed < self._strides.take(behind))).nonzero()[0]
        behind, dx, dy, allowed = (values.take(held) for values in (behind, dx, dy, allowed))
        free = np.maximum(allowed, 0.0)

        def closing(x: Floats, y: Floats) -> Floats:
            speeds: Floats = x.take(behind) * dx + y.take(behind) * dy
            return speeds

        def slid(x: Floats, y: Floats) -> Pair:
            excess = np.maximum(closing(x, y) - free, 0.0)
            return x - np.bincount(behind, dx * excess, count), y - np.bincount(behind, dy * excess, count)

        # What is left sideways is lengthened again, so that it walks around a queue at full speed.
        left_x, left_y = slid(x, y)
        x, y = slid(*shortened(left_x * _EAGERNESS, left_y * _EAGERNESS, np.sqrt(x * x + y * y)))
        # Sliding past one may lead into another, and several may have taken more than there was.
        shares, allowed = np.ones(count), np.maximum(allowed + _JOSTLING * self._strides.take(behind), 1e-9)
        np.minimum.at(shares, behind, allowed / np.maximum(closing(x, y), 1e-12))
        shares *= x * way_x + y * way_y > 0
        return x * shares, y * shares

    def pushes(self, step: int) -> Pair:
        """Return how far overlaps push each. Of two, the smaller is pushed more."""
        count, overlapping = self._walkers.count, (self._gaps < 0).nonzero()[0]
        first, second = self._first.take(overlapping), self._second.take(overlapping)
        depths = self._gaps.take(overlapping) / -self._touch.take(overlapping)
        dx, dy = (way.take(overlapping) * depths * _STIFFNESS for way in (self._dx, self._dy))
        first_radii, second_radii = self._radii.take(first), self._radii.take(second)

        def total(on_first: Floats, on_second: Floats) -> Floats:
            return np.bincount(first, on_first, count) + np.bincount(second, on_second, count) + 0.0

        x, y = (total(-way * second_radii, way * first_radii) for way in (dx, dy))
        x, y = shortened(x, y, self._strides * _HARDEST_PUSH)
        if len(piled := (total(depths, depths) > _PILED).nonzero()[0]):
            # Inside a pile the pushes cancel out, so each keeps to a way of its own until it is clear.
            own_x, own_y = _scatter(self._walkers.ids.take(piled), step // _SCATTER_STEPS)
            x[piled] += own_x * self._strides.take(piled)
            y[piled] += own_y * self._strides.take(piled)
        return x, y


def _scatter(ids: np.ndarray[tuple[int, ...], np.dtype[np.int64]], seed: int) -> Pair:
    """Return a vector for each id. Together they cover the square from -1 to 1 evenly, and none is 0."""
    ids = ids * (2 * seed + 1)
    return ((ids * 49471 & 0xFFFF) + 0.5) / 0x8000 - 1, ((ids * 37345 & 0xFFFF) + 0.5) / 0x8000 - 1
