"""Islands: the groups of dynamic bodies that touch or are joined, directly or through each other."""

from __future__ import annotations

import numpy as np

from tickwright.physics.bodies.solver import Floats, Indices, Solver


class Islands:
    """The islands of the last substep. Each is known by the index of its oldest body."""

    def __init__(self, solver: Solver) -> None:
        joints = solver.simulation.constraints.ends()
        a, b = np.concatenate((solver.contacts().ends, joints), axis=1)
        is_dynamic = np.append(solver.is_dynamic, False)
        is_inner = is_dynamic[a] & is_dynamic[b]
        self.pairs = a[is_inner], b[is_inner]
        """The dynamic bodies that touch or are joined."""
        self.of_body = _connect(len(solver.rows), *self.pairs)
        self.sizes = np.bincount(self.of_body, minlength=len(solver.rows))
        self.joined: Indices = joints[is_dynamic[joints]]
        """The dynamic bodies that have a joint."""
        a, b = a[~is_inner], b[~is_inner]
        self.supports: Indices = np.where(is_dynamic[a], b, a)
        """What is not dynamic and touches or holds an island. The index -1 is the static world."""
        self.supported: Indices = self.of_body[np.where(is_dynamic[a], a, b)]
        """The island that each of those supports."""

    def highest(self, values: Floats) -> Floats:
        """Return the highest of each island's values, given one for each body."""
        found = np.full(len(values), -np.inf)
        np.maximum.at(found, self.of_body, values)
        return found

    def total(self, values: Floats) -> Floats:
        return np.bincount(self.of_body, values, len(values)).astype(np.float64)


def _connect(count: int, a: Indices, b: Indices) -> Indices:
    """Return, for each node of a graph, the lowest node that the edges connect it to."""
    lowest = np.arange(count)
    while np.count_nonzero((ends := lowest[a]) != (other_ends := lowest[b])):
        np.minimum.at(lowest, np.maximum(ends, other_ends), np.minimum(ends, other_ends))
        while np.count_nonzero((further := lowest[lowest]) != lowest):
            lowest = further
    return lowest
