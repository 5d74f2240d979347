"""The agents of a scene as plain arrays, for the length of one step."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.fields.checks import LIMIT
from tickwright.navigation.columns import A_POINT, NO_TARGET, UNKNOWN, column
from tickwright.navigation.terrain import Floats, Indices
from tickwright.world.column import Rows, gather, indices_of
from tickwright.world.world import World


class Walkers:
    """An agent whose position is not a number is left out. Nonsense in a column counts as 0."""

    def __init__(self, world: World, rows: Rows) -> None:
        places = world.simulated(rows).positions
        if not np.abs(places).max(initial=0) <= LIMIT:
            is_usable = (np.abs(places) <= LIMIT).all(axis=1)
            rows, places = indices_of(rows)[is_usable], places[is_usable]
        self.world, self.rows, self.count = world, rows, len(places)
        self.x: Floats = places[:, 0].copy()
        self.y: Floats = places[:, 1].copy()
        self.ids = gather(world.ids.array, rows)
        self.radii = self.amounts("radius")

    def read(self, name: str) -> NDArray[Any]:
        """Return a field, as an array that must not be written."""
        return gather(column(self.world, name), self.rows)

    def amounts(self, name: str) -> Floats:
        amounts: Floats = np.fmin(np.fmax(self.read(name), 0.0), LIMIT)
        return amounts

    def write(self, name: str, values: object) -> None:
        column(self.world, name)[self.rows] = values

    def rows_at(self, which: Indices) -> Indices:
        return which + self.rows.start if isinstance(self.rows, slice) else self.rows[which]

    def own_goals(self) -> tuple[Indices, NDArray[np.int64], Floats]:
        """Return which have a target of their own, its id or `A_POINT`, and where it is.

        Targets end here if their entity was destroyed or their lease has run out.
        """
        world, own = self.world, self.read("target_id").nonzero()[0]
        if not len(own):
            return own, np.zeros(0, np.int64), np.zeros((0, 2))
        rows, leases = self.rows_at(own), column(world, "lease")
        numbers, has_run_out = column(world, "target_id")[rows], leases[rows] == 1
        leases[rows] = np.maximum(leases[rows] - 1, 0)
        column(world, "flee")[rows[has_run_out]] = False
        there = np.minimum(world.ids.array[: world.used].searchsorted(numbers), world.used - 1)
        is_entity = (world.ids.array[there] == numbers) & (world.archetype_ids.array[there] != 0)
        goals = column(world, "target_point")[rows]
        goals[is_entity] = world.simulated(there[is_entity]).positions
        lasts = (is_entity | (numbers == A_POINT)) & ~has_run_out
        column(world, "target_id")[rows[~lasts]], column(world, "sight")[rows[~lasts]] = NO_TARGET, UNKNOWN
        return own[lasts], numbers[lasts], goals[lasts]


def place(world: World, rows: Rows, x: Floats, y: Floats) -> None:
    """Put entities at points of the world."""
    positions, roots = world.positions.array, rows
    children: list[int] = []
    if world.child_count and (is_child := gather(world.parents.array, rows) >= 0).any():
        roots, children = indices_of(rows)[~is_child], indices_of(rows)[is_child].tolist()
        points = np.column_stack((x[is_child], y[is_child])).tolist()
        x, y = x[~is_child], y[~is_child]
    positions[roots, 0], positions[roots, 1] = x, y
    for at, row in enumerate(children):
        world.entity_at(row).world_position = points[at]
    world.moves.add_many(rows)
