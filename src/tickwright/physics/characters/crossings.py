"""Triggers that are passed within a step. pymunk sees only those in which a step ends."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tickwright.physics.bodies.pairs import Meeting
from tickwright.physics.bodies.parts import OVERLAP, Part
from tickwright.physics.characters.history import NEAR, between, carried
from tickwright.physics.convex import Convex

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation


def report_crossings(simulation: Simulation, part: Part, way: Sequence[Convex]) -> None:
    """Report what a part has met on a way, given as its outlines in the world, if either is a trigger."""
    lefts, tops, rights, bottoms = zip(*(outline.bounds() for outline in way), strict=True)
    bounds = min(lefts) - NEAR, min(tops) - NEAR, max(rights) + NEAR, max(bottoms) + NEAR
    history, legs = simulation.history, len(way) - 1
    for other in dict.fromkeys(simulation.index.around(part, bounds) + history.fast_parts(bounds)):
        if not (part.trigger or other.trigger) or not part.meets(other) or part.body.is_joined_to(other.body):
            continue
        before, now = history.motion(other)
        shift_x, shift_y = (now[0] - before[0]) / legs, (now[1] - before[1]) / legs
        for leg, (start, end) in enumerate(itertools.pairwise(way)):
            # The other stands still where it has ended, and the part makes up for that.
            (start_x, start_y), (end_x, end_y) = start.center(), end.center()
            dx, dy = end_x - start_x - shift_x, end_y - start_y - shift_y
            x, y = shift_x * (legs - leg - 1) - dx, shift_y * (legs - leg - 1) - dy
            obstacle = other.obstacle_for(end)
            if obstacle.cast(x, y, dx, dy, 2 * OVERLAP) or (leg and obstacle.gap(x, y)[0] < -2 * OVERLAP):
                simulation.pairs.cross(Meeting(part, other, (end_x, end_y), 0.0, 0.0, 0.0))
                break


def report_thrusts(simulation: Simulation) -> None:
    """Sweep the colliders that game code has moved on their bodies, as a sword is swung."""
    for part in simulation.history.fast_parts():
        before, now = simulation.history.motion(part)
        if before != now:
            points, radius = part.placed()
            way = [
                Convex(tuple(carried(p, now, pose) for p in points), radius) for pose in between(before, now)
            ]
            report_crossings(simulation, part, way)
