"""How a character pushes the dynamic bodies that are in its way."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tickwright.physics.bodies.parts import Part
from tickwright.physics.characters.hull import Hull
from tickwright.physics.columns import DYNAMIC
from tickwright.physics.convex import Point
from tickwright.world.entity import row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation


class Push(NamedTuple):
    """What one move did to a body."""

    speed: float
    """The speed that it was meant to reach."""
    load: float
    """The speed that friction, and the bodies before it, were expected to take from it."""


def push_bodies(
    simulation: Simulation, hull: Hull, move: Point, seconds: float, force: float, last: dict[Part, Push]
) -> dict[Part, Push]:
    """Keep what is in a hull's way moving ahead of it, with at most `force` on each body.

    The force gives a body the speed that it lacks, and bears its load, which is learned from how far the
    `last` push fell short. A body that has got a little ahead is still pushed, or it would go in jerks.
    """
    near = (
        {each.part: each.gap(hull.x, hull.y) for each in hull.blockers if each.part in last} if last else {}
    )
    near |= {blocker.part: (0.0, nx, ny) for blocker, nx, ny in hull.met if blocker.part.body.role == DYNAMIC}
    columns, pushes, pushed = simulation.columns, {}, set()
    for part, (gap, nx, ny) in near.items():
        way, body = -(move[0] * nx + move[1] * ny), part.body
        if body.role != DYNAMIC or body in pushed or hull.is_floor(ny) or way <= 0 or gap > 2 * way:
            continue
        pushed.add(body)
        row = row_of(body.entity)
        (vx, vy), mass = columns.velocity.array[row].tolist(), columns.mass.view[row]
        wanted, speed = (way - max(gap, 0.0) / 2) / seconds, -(vx * nx + vy * ny)
        strongest = force * seconds / mass
        load = last[part].load + (last[part].speed - speed) / 2 if part in last else 0.0
        load = min(max(load, 0.0), strongest)
        gain = min(max(wanted - speed + load, 0.0), strongest)
        pushes[part] = Push(speed + gain - load, load)
        pull = mass * gain / simulation.seconds
        columns.force.array[row, :2] -= nx * pull, ny * pull
    return pushes
