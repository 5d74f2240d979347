"""Picking out, with arrays, the few pairs whose paths could cross."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from tickwright.core.math import lengths
from tickwright.physics import layers
from tickwright.physics.bodies.solver import POSITION, Flags, Floats, Indices

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Part
    from tickwright.physics.simulation import Simulation

SAFE = 0.8
"""A body that goes less than this share of the way from its rim to its centre cannot pass anything."""
_FEW = 16
_CHUNK = 128


class BroadPhase:
    """Arrays here are in the solver's order. A box is left, top, right, bottom."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self._measured = self._static_version = -1
        self._rows: Indices | None = None
        self._static_boxes: Floats = np.empty((0, 4))
        self._static_parts: list[Part] = []

    def measure(self) -> None:
        """Follow changes to the bodies' sizes."""
        rows, version = self.simulation.solver.rows, self.simulation.bodies.version
        if rows is not self._rows or version != self._measured:
            self._rows, self._measured = rows, version
            depth, self.radius, self.lever = self.simulation.columns.reach.array.take(rows, 0).T.copy()
            self.safe: Floats = SAFE * depth
            """How far each body can go without passing anything."""
            self.safest = float(self.safe.min())

    def boxes(self, state: Floats, motions: Floats) -> Floats:
        """Return a box around each body's path."""
        boxes, radii = np.empty((len(state), 4), order="F"), self.radius[:, None]
        np.subtract(state[:, POSITION] + np.minimum(motions, 0), radii, out=boxes[:, :2])
        np.add(state[:, POSITION] + np.maximum(motions, 0), radii, out=boxes[:, 2:])
        return boxes

    def static_pairs(self, picked: Indices, boxes: Floats) -> Iterator[tuple[int, Part]]:
        """Yield some bodies, each with the static parts that its box meets."""
        bodies, is_streaming = self.simulation.bodies, bool(self.simulation.physics.streams)
        if len(picked) <= _FEW or len(bodies.static_parts) > _FEW * len(picked):
            for index, box in zip(picked.tolist(), boxes[picked].tolist(), strict=True):
                yield from ((index, part) for part in self.simulation.index.near(box, layers.STATIC))
            return
        for box in boxes[picked].tolist() if is_streaming else ():
            self.simulation.index.load(box)
        if self._static_version != bodies.static_version:
            self._static_version, self._static_parts = bodies.static_version, [*bodies.static_parts.values()]
            found = [part.shape.cache_bb() for part in self._static_parts if part.shape]
            self._static_boxes = np.reshape(found, (-1, 4))
        for indices, others in _overlaps(picked, boxes, self._static_boxes):
            yield from zip(
                indices.tolist(), map(self._static_parts.__getitem__, others.tolist()), strict=True
            )

    def pairs(self, picked: Indices, others: Indices, boxes: Floats) -> Iterator[tuple[int, int]]:
        """Yield some bodies, each with those of some others whose boxes its own meets."""
        for a, b in _overlaps(picked, boxes, boxes[others]):
            yield from zip(a.tolist(), others[b].tolist(), strict=True)

    def closing_pairs(
        self, is_fast: Flags, state: Floats, motions: Floats, boxes: Floats
    ) -> Iterator[tuple[int, int]]:
        """Yield, once each, the pairs of bodies that close fast enough to pass each other."""
        fast, safe, (xs, ys) = is_fast.nonzero()[0], self.safe, motions.T
        if not len(fast) or len(boxes) < 2:
            return
        spread_x = np.maximum(xs[fast] - xs.min(), xs.max() - xs[fast])
        spread_y = np.maximum(ys[fast] - ys.min(), ys.max() - ys[fast])
        for a, b in _overlaps(fast[lengths(spread_x, spread_y) > safe[fast] + self.safest], boxes, boxes):
            closing = lengths(xs[a] - xs[b], ys[a] - ys[b])
            keep = (closing > safe[a] + safe[b]) & ((a < b) | ~is_fast[b])
            a, b = a[keep], b[keep]
            apart, motion = state[b, POSITION] - state[a, POSITION], motions[a] - motions[b]
            when = np.clip((apart * motion).sum(axis=1) / np.square(closing[keep]), 0, 1)
            keep = lengths(*(apart - motion * when[:, None]).T) < self.radius[a] + self.radius[b]
            yield from zip(a[keep].tolist(), b[keep].tolist(), strict=True)


def _overlaps(picked: Indices, boxes: Floats, others: Floats) -> Iterator[tuple[Indices, Indices]]:
    """Yield the indices of picked boxes and of the others that they meet, a strip of the world at a time."""
    picked = picked[np.argsort(boxes[picked, 0], kind="stable")]
    for start in range(0, len(picked), _CHUNK):
        chunk = picked[start : start + _CHUNK]
        left, top, right, bottom = boxes[chunk].T[:, :, None]
        near = (
            (others[:, 0] <= right.max())
            & (others[:, 2] >= left.min())
            & (others[:, 1] <= bottom.max())
            & (others[:, 3] >= top.min())
        ).nonzero()[0]
        if len(near):
            lefts, tops, rights, bottoms = others[near].T.copy()
            a, b = ((lefts <= right) & (rights >= left) & (tops <= bottom) & (bottoms >= top)).nonzero()
            yield chunk[a], near[b]
