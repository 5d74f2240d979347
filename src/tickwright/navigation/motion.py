"""Moves the agents by one step, and turns them."""

from __future__ import annotations

import numpy as np

from tickwright.core.math import atan2
from tickwright.fields.checks import LIMIT
from tickwright.navigation.guide import Guide, Some
from tickwright.navigation.points import shortened, unit
from tickwright.navigation.spacing import make_room
from tickwright.navigation.terrain import Floats, Terrain
from tickwright.navigation.walkers import Walkers, place
from tickwright.navigation.walls import LONGEST_MOVE, margins, nearest_open, slide
from tickwright.world.column import gather

MOST_MOVES = 64
"""A fast agent's step is made of so many moves at most, and it is steered before each."""
TURN_SPEED = 720.0
_FADED = 1.0
"""A push that is slower than this has ended."""


def free_from_walls(walkers: Walkers, terrain: Terrain) -> None:
    """Teleport those that are in a blocked cell to the nearest open place."""
    x, y = walkers.x, walkers.y
    if len(walled := terrain.walls.take(terrain.cells_at(x, y)).nonzero()[0]):
        x[walled], y[walled] = nearest_open(terrain, x[walled], y[walled], walkers.radii[walled])
        place(walkers.world, walkers.rows, x, y)
        for row in walkers.rows_at(walled).tolist():
            walkers.world.poses.snap(row)


def walk(walkers: Walkers, guide: Guide, terrain: Terrain | None, seconds: Floats) -> tuple[Floats, Floats]:
    """Move each for its own seconds. Return where each is heading, which is (0, 0) if it has arrived."""
    x, y, strides = walkers.x, walkers.y, walkers.amounts("speed") * seconds
    way_x, way_y, room = guide.headings(slice(None), x, y)
    drive, sidestep, push_x, push_y = make_room(x, y, walkers.radii, way_x, way_y, np.minimum(strides, room))
    facing = way_x * (room > 1e-6), way_y * (room > 1e-6)
    knocks = _take_knockback(walkers, seconds)

    def moves_of(some: Some) -> tuple[Floats, Floats]:
        forward = np.minimum(strides[some], room) * drive[some]
        right = forward * sidestep[some]
        dx, dy = (
            way_x * forward - way_y * right + push_x[some],
            way_y * forward + way_x * right + push_y[some],
        )
        dx, dy = shortened(dx, dy, strides[some])
        return (dx, dy) if knocks is None else (dx + knocks[0][some], dy + knocks[1][some])

    if terrain is None:
        dx, dy = moves_of(slice(None))
        x, y = x + dx, y + dy
    else:
        longest, margin = LONGEST_MOVE * min(terrain.cell_size), margins(terrain, walkers.radii)
        lengths = strides if knocks is None else strides + unit(*knocks)[2]
        counts = np.minimum(np.maximum(np.ceil(lengths / longest), 1), MOST_MOVES)
        if (most := int(counts.max())) > 1:
            shares = np.minimum(1 / counts, longest / np.maximum(lengths, longest))
            strides, push_x, push_y = strides * shares, push_x * shares, push_y * shares
            knocks = knocks and (knocks[0] * shares, knocks[1] * shares)
        x, y = slide(terrain, x, y, *moves_of(slice(None)), margin)
        for done in range(1, most):
            some = (counts > done).nonzero()[0]
            way_x, way_y, room = guide.headings(some, x[some], y[some])
            x[some], y[some] = slide(terrain, x[some], y[some], *moves_of(some), margin[some])
    place(walkers.world, walkers.rows, x, y)
    rates = (seconds > 0) / np.maximum(seconds, 1e-150)
    walkers.write("velocity", np.column_stack(((x - walkers.x) * rates, (y - walkers.y) * rates)))
    return facing


def turn(walkers: Walkers, way_x: Floats, way_y: Floats, seconds: Floats) -> None:
    """Turn those that `rotate` toward where they are heading."""
    rotates, world = walkers.read("rotate"), walkers.world
    if rotates.any() and len(which := (rotates & ((way_x != 0) | (way_y != 0))).nonzero()[0]):
        rows, most = walkers.rows_at(which), TURN_SPEED * seconds[which]
        angles = atan2(way_y[which], way_x[which]) * (180 / np.pi) - world.simulated(rows).rotations
        turned = gather(world.rotations.array, rows) + np.clip(
            angles - 360 * np.rint(angles / 360), -most, most
        )
        world.rotations.array[rows] = turned - 360 * np.rint(turned / 360)


def _take_knockback(walkers: Walkers, seconds: Floats) -> tuple[Floats, Floats] | None:
    """Return how far pushes move each in this step, unless none is pushed, and let the pushes fade."""
    pushes = walkers.read("knockback")
    if not pushes.any():
        return None
    x, y = np.clip(np.nan_to_num(pushes), -LIMIT, LIMIT).T
    kept = np.maximum(1 - walkers.amounts("drag") * seconds, 0.0) * (x * x + y * y >= _FADED)
    walkers.write("knockback", np.column_stack((x * kept, y * kept)))
    return x * seconds, y * seconds
