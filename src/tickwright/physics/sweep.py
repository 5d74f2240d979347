"""No tunnelling: before a step, fast bodies are swept along their paths."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.physics import layers
from tickwright.physics.columns import DYNAMIC
from tickwright.physics.convex import meeting_point
from tickwright.physics.obstacle import Entry, Obstacle
from tickwright.physics.pairs import ONE_WAY_SLOPE, Meeting

if TYPE_CHECKING:
    from tickwright.physics.parts import Part, Rig
    from tickwright.physics.simulation import Simulation

Floats: TypeAlias = NDArray[np.float64]

_SAFE = 0.8
"""A body that goes less than this share of the way from its rim to its centre cannot pass anything."""
_SINK = 0.2
"""A swept body is stopped this many pixels inside, so that pymunk finds the contact."""
_CRISP = 1.5
"""While few go faster than this many pixels a step, they are all swept, so that they land without sinking."""
_FEW = 16
_CHUNK = 128


class Sweep:
    """Arrays pick out the few pairs that could pass each other, and only those are examined."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.rigs = simulation.rigs
        self._static_version = -1
        self._static_boxes: Floats = np.empty((0, 4))
        self._static_parts: list[Part] = []
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._starts: Floats = np.empty((0, 2))
        self._motions: Floats = np.empty((0, 2))
        self._found: list[tuple[float, int, int, Meeting]] = []

    def shorten(
        self,
        rows: NDArray[np.intp],
        roles: NDArray[np.int8],
        starts: Floats,
        velocities: Floats,
        seconds: float,
    ) -> None:
        """Move `starts` back so that each dynamic body ends the step on the first thing in its way."""
        motions = velocities * seconds
        is_streaming = bool(self.simulation.physics._streams)
        if not is_streaming and not motions.any():
            return
        reach = self.simulation.columns.reach.array.take(rows, axis=0)
        travel = np.sqrt(motions[:, 0] ** 2 + motions[:, 1] ** 2)
        is_fast = travel > _SAFE * reach[:, 0]
        is_brisk = (travel > _CRISP) & (roles == DYNAMIC)
        swept = (is_fast | is_brisk if np.count_nonzero(is_brisk) <= _FEW else is_fast).nonzero()[0]
        if not is_streaming and not len(swept):
            return
        boxes = np.empty((len(rows), 4))
        boxes[:, :2] = starts + np.minimum(motions, 0) - reach[:, 1:]
        boxes[:, 2:] = starts + np.maximum(motions, 0) + reach[:, 1:]
        for box in boxes.tolist() if is_streaming else ():
            self.rigs.load(box)
        self._rows, self._starts, self._motions = rows, starts, motions
        for index, part in self._static_pairs(swept, boxes):
            self._examine(index, -1, part, seconds)
        for index, other in self._moving_pairs(is_fast, boxes, reach[:, 0]):
            for part in self._rig(other).parts():
                self._examine(index, other, part, seconds)
        if self._found:
            self._stop(roles)

    def _rig(self, index: int) -> Rig:
        return self.rigs.members[self.simulation.world.ids.view[self._rows[index]]].rig

    def _static_pairs(self, swept: NDArray[np.intp], boxes: Floats) -> Iterator[tuple[int, Part]]:
        rigs = self.rigs
        if not rigs.static_parts:
            return
        if len(swept) <= _FEW or len(rigs.static_parts) > 16 * len(swept):
            for index in swept.tolist():
                yield from ((index, part) for part in rigs.near(boxes[index].tolist(), layers.STATIC))
            return
        if self._static_version != rigs.static_version:
            self._static_version, self._static_parts = rigs.static_version, list(rigs.static_parts.values())
            self._static_boxes = np.array([part.shape.bb for part in self._static_parts if part.shape])
        for indices, others in _overlaps(swept, boxes, self._static_boxes):
            for index, other in zip(indices.tolist(), others.tolist(), strict=True):
                yield index, self._static_parts[other]

    def _moving_pairs(
        self, is_fast: NDArray[np.bool_], boxes: Floats, inner: Floats
    ) -> Iterator[tuple[int, int]]:
        motions, fast = self._motions, is_fast.nonzero()[0]
        if not len(fast) or len(boxes) < 2:
            return
        xs, ys = motions[:, 0], motions[:, 1]
        spread_x = np.maximum(xs[fast] - xs.min(), xs.max() - xs[fast])
        spread_y = np.maximum(ys[fast] - ys.min(), ys.max() - ys[fast])
        fast = fast[np.hypot(spread_x, spread_y) > _SAFE * (inner[fast] + inner.min())]
        for a, b in _overlaps(fast, boxes, boxes):
            closing = np.hypot(xs[a] - xs[b], ys[a] - ys[b])
            keep = (closing > _SAFE * (inner[a] + inner[b])) & ((a < b) | ~is_fast[b])
            yield from zip(a[keep].tolist(), b[keep].tolist(), strict=True)

    def _examine(self, index: int, other: int, fixed: Part, seconds: float) -> None:
        rig = self._rig(index)
        x, y = self._starts[index].tolist()
        dx, dy = self._motions[index].tolist()
        other_x, other_y, other_angle = fixed.rig.pose()
        other_dx = other_dy = 0.0
        if other >= 0:
            other_x, other_y = self._starts[other].tolist()
            other_dx, other_dy = self._motions[other].tolist()
        dx, dy = dx - other_dx, dy - other_dy
        for part in rig.parts():
            if not part.meets(fixed) or (rig.links and rig.is_joined_to(fixed.rig)):
                continue
            moving = part.simulated.placed(0, 0, rig.pose()[2])
            obstacle = Obstacle(moving, fixed.simulated.placed(0, 0, other_angle), other_x, other_y)
            is_trigger = part.trigger or fixed.trigger
            entry = obstacle.cast(x, y, dx, dy, 0.0 if is_trigger else min(_SINK, part.depth / 2))
            if entry is None and not (is_trigger or part.one_way or fixed.one_way):
                gap, nx, ny = obstacle.gap(x, y)
                if gap < 0 and dx * nx + dy * ny < -_SAFE * part.depth:
                    entry = Entry(0.0, 0.0, nx, ny)
            if entry is None or (fixed.one_way and entry.ny > -ONE_WAY_SLOPE and not is_trigger):
                continue
            if part.one_way and entry.ny < ONE_WAY_SLOPE and not is_trigger:
                continue
            when, (_, at, nx, ny) = max(entry.deep, 0.0), entry
            point = meeting_point(
                moving.placed(x + (dx + other_dx) * at, y + (dy + other_dy) * at),
                fixed.simulated.placed(other_x + other_dx * at, other_y + other_dy * at, other_angle),
                nx,
                ny,
            )
            meeting = Meeting(part, fixed, point, nx, ny, -(dx * nx + dy * ny) / seconds)
            self._found.append((when, index, other, meeting))

    def _stop(self, roles: NDArray[np.int8]) -> None:
        found, self._found = self._found, []
        stops: dict[int, float] = {}
        for when, index, other, meeting in sorted(found, key=lambda item: item[:3]):
            dynamic = [body for body in (index, other) if body >= 0 and roles[body] == DYNAMIC]
            if meeting.is_trigger or not dynamic:
                if when <= min(stops.get(index, 1.0), stops.get(other, 1.0)):
                    self.simulation.pairs.cross(meeting)
                continue
            pusher = other if index in dynamic else index
            carried = self._motions[pusher] if pusher >= 0 and pusher not in dynamic else 0.0
            for body in dynamic:
                if body not in stops:
                    stops[body] = when
                    self._starts[body] += (carried - self._motions[body]) * (1 - when)


def _overlaps(
    picked: NDArray[np.intp], boxes: Floats, others: Floats
) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp]]]:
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
