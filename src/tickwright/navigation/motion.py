"""Moves the agents by one step, and turns them."""

from __future__ import annotations

import numpy as np

from tickwright.core.math import atan2
from tickwright.fields.checks import LIMIT
from tickwright.navigation.guide import Guide
from tickwright.navigation.points import shortened, unit
from tickwright.navigation.spacing import Neighbours
from tickwright.navigation.terrain import Flags, Floats, Indices, Pair, Terrain
from tickwright.navigation.walkers import Walkers, place
from tickwright.navigation.walls import LONGEST_MOVE, margins, nearest_open, slide
from tickwright.world.column import gather

MOST_MOVES = 64
"""A fast agent's step is made of so many moves at most, and it is steered before each."""
TURN_SPEED = 720.0
_FORESIGHT, _SWING = 20, 1.2
"""A bend this many radii ahead makes an agent in company step this far aside for each pixel forward."""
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


def walk(walkers: Walkers, guide: Guide, terrain: Terrain | None, seconds: Floats, step: int) -> Pair:
    """Move each for its own seconds. Return where each is heading, which is (0, 0) if it has arrived."""
    x, y, strides = walkers.x, walkers.y, walkers.amounts("speed") * seconds
    way_x, way_y, room = guide.headings(slice(None), x, y)
    neighbours, forward = Neighbours(walkers, strides, seconds), np.minimum(strides, room)
    right = forward * neighbours.fanning(room)
    if terrain is not None:
        way_x, way_y = _swung_wide(walkers, guide, terrain, neighbours.in_company(), way_x, way_y)
    if terrain is not None:
        right *= _may_step_aside(terrain, x, y, way_x, way_y, right)
    dx, dy = way_x * forward - way_y * right, way_y * forward + way_x * right
    dx, dy = neighbours.give_way(way_x, way_y, guide.goal_marks(), dx, dy)
    push_x, push_y = neighbours.pushes(step)
    dx, dy = shortened(dx + push_x, dy + push_y, strides)
    knocks = _take_knockback(walkers, seconds)
    if terrain is None:
        x, y = (x + dx, y + dy) if knocks is None else (x + dx + knocks[0], y + dy + knocks[1])
    else:
        x, y = _among_walls(walkers, guide, terrain, (way_x, way_y), (dx, dy), knocks)
    place(walkers.world, walkers.rows, x, y)
    rates = (seconds > 0) / np.maximum(seconds, 1e-150)
    walkers.write("velocity", np.column_stack(((x - walkers.x) * rates, (y - walkers.y) * rates)))
    return way_x * (room > 1e-6), way_y * (room > 1e-6)


def _swung_wide(
    walkers: Walkers, guide: Guide, terrain: Terrain, some: Indices, way_x: Floats, way_y: Floats
) -> Pair:
    """Turn some away from a bend that lies ahead, so that a crowd rounds it abreast and not at one point."""
    ahead, x, y = _FORESIGHT * walkers.radii.take(some), way_x.take(some), way_y.take(some)
    here_x, here_y = walkers.x.take(some), walkers.y.take(some)
    right = -_SWING * guide.bends(some, here_x + x * ahead, here_y + y * ahead, x, y)
    right *= _may_step_aside(terrain, here_x, here_y, x, y, right)
    way_x, way_y = way_x.copy(), way_y.copy()
    way_x[some], way_y[some], _ = unit(x - y * right, y + x * right)
    return way_x, way_y


def _may_step_aside(
    terrain: Terrain, x: Floats, y: Floats, way_x: Floats, way_y: Floats, right: Floats
) -> Flags:
    """Tell whether there is no wall ahead on the side that each would step to."""
    reach = min(terrain.cell_size) / 2
    side = np.copysign(reach, right)
    x, y = x + way_x * reach - way_y * side, y + way_y * reach + way_x * side
    return ~terrain.walls.take(terrain.cells(terrain.along(0, x), terrain.along(1, y)))


def _among_walls(
    walkers: Walkers, guide: Guide, terrain: Terrain, ways: Pair, walks: Pair, knocks: Pair | None
) -> Pair:
    """Make the moves in parts that are shorter than a cell, and return where they end."""
    longest, margin = LONGEST_MOVE * min(terrain.cell_size), margins(terrain, walkers.radii)
    dx, dy = walks if knocks is None else (walks[0] + knocks[0], walks[1] + knocks[1])
    if (dx * dx + dy * dy).max() <= longest * longest:
        return slide(terrain, walkers.x, walkers.y, dx, dy, margin)
    # The share of a move that follows the way is steered again for each part, and the rest is kept.
    forward = np.maximum(walks[0] * ways[0] + walks[1] * ways[1], 0.0)
    rest_x, rest_y = dx - ways[0] * forward, dy - ways[1] * forward
    lengths = np.maximum(forward + unit(rest_x, rest_y)[2], longest)
    counts = np.minimum(np.ceil(lengths / longest), MOST_MOVES)
    shares = np.minimum(1 / counts, longest / lengths)
    x, y = slide(terrain, walkers.x, walkers.y, dx * shares, dy * shares, margin)
    for done in range(1, int(counts.max())):
        some = (counts > done).nonzero()[0]
        way_x, way_y, room = guide.headings(some, x[some], y[some])
        ahead = np.minimum(forward[some] * shares[some], room)
        dx, dy = way_x * ahead + rest_x[some] * shares[some], way_y * ahead + rest_y[some] * shares[some]
        x[some], y[some] = slide(terrain, x[some], y[some], dx, dy, margin[some])
    return x, y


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


def _take_knockback(walkers: Walkers, seconds: Floats) -> Pair | None:
    """Return how far pushes move each in this step, unless none is pushed, and let the pushes fade."""
    pushes = walkers.read("knockback")
    if not pushes.any():
        return None
    x, y = np.clip(np.nan_to_num(pushes), -LIMIT, LIMIT).T
    kept = np.maximum(1 - walkers.amounts("drag") * seconds, 0.0) * (x * x + y * y >= _FADED)
    walkers.write("knockback", np.column_stack((x * kept, y * kept)))
    return x * seconds, y * seconds
