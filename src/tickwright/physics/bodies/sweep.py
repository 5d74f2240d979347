"""No tunnelling: before a step, fast bodies are swept along their paths."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.physics import layers
from tickwright.physics.bodies import few
from tickwright.physics.bodies.pairs import ONE_WAY_SLOPE, Meeting
from tickwright.physics.columns import DYNAMIC
from tickwright.physics.convex import meeting_point
from tickwright.physics.obstacle import Entry, Obstacle

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Body, Part
    from tickwright.physics.simulation import Simulation

Floats: TypeAlias = NDArray[np.float64]

_SAFE = 0.8
"""A body that goes less than this share of the way from its rim to its centre cannot pass anything."""
_SINK = 0.2
"""A swept body is stopped this many pixels inside, so that pymunk finds the contact."""
_CRISP = 1.5
"""While few go faster than this many pixels a step, they are all swept, so that they land without sinking."""
_SAME_FACE = 0.999
"""Normals whose product is above this belong to one flat face."""
_FEW = 16
_CHUNK = 128


class _Impact(NamedTuple):
    when: float
    body: int
    other: int
    """-1 for something static."""
    part: Part
    fixed: Part
    entry: Entry


class Sweep:
    """Arrays pick out the few pairs that could pass each other, and only those are examined."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.bodies = simulation.bodies
        self._static_version = -1
        self._static_boxes: Floats = np.empty((0, 4))
        self._static_parts: list[Part] = []
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._starts: Floats = np.empty((0, 2))
        self._motions: Floats = np.empty((0, 2))
        self._found: list[_Impact] = []
        self._reach: Floats = np.empty((0, 2))
        self._safe: Floats = np.empty(0)
        """How far each body can go in a step without passing anything."""
        self._measured = -1

    def shorten(
        self,
        rows: NDArray[np.intp],
        roles: NDArray[np.int8],
        starts: Floats,
        velocities: Floats,
        seconds: float,
    ) -> list[int]:
        """Move `starts` back so that each dynamic body ends the step on the first thing in its way.

        Return the bodies that were held back.
        """
        if rows is not self._rows or self._measured != self.bodies.version:
            self._rows, self._measured = rows, self.bodies.version
            self._reach = np.asfortranarray(self.simulation.columns.reach.array.take(rows, axis=0))
            self._safe = _SAFE * self._reach[:, 0]
        is_streaming, reach = bool(self.simulation.physics.streams), self._reach
        # Laid out by columns, so that each operation is a few long loops and not many short ones.
        motions = np.multiply(velocities.T, seconds, order="C").T
        squares = motions * motions
        travel = np.sqrt(squares[:, 0] + squares[:, 1])
        is_fast = travel > self._safe
        is_brisk = (travel > _CRISP) & (roles == DYNAMIC)
        swept = (is_fast | is_brisk if np.count_nonzero(is_brisk) <= _FEW else is_fast).nonzero()[0]
        if not is_streaming and not len(swept):
            return []
        boxes, origins = np.empty((len(rows), 4), order="F"), np.asfortranarray(starts)
        np.subtract(origins + np.minimum(motions, 0), reach[:, 1:], out=boxes[:, :2])
        np.add(origins + np.maximum(motions, 0), reach[:, 1:], out=boxes[:, 2:])
        for left, top, right, bottom in boxes.tolist() if is_streaming else ():
            self.simulation.index.load((left, top, right, bottom))
        self._starts, self._motions = starts, motions
        for index, part in self._static_pairs(swept, boxes):
            self._examine(index, -1, part)
        for index, other in self._moving_pairs(is_fast, boxes, reach):
            for part in self._body(other).parts():
                self._examine(index, other, part)
        return self._stop(roles, seconds)

    def are_slow(self, rows: list[int], states: list[few.State], seconds: float) -> bool:
        """Tell, for a few bodies, that `shorten` would have nothing to do."""
        if self.simulation.physics.streams:
            return False
        columns = self.simulation.columns
        roles, reach = columns.role.view, columns.reach.view
        for row, state in zip(rows, states, strict=True):
            dx, dy = state[3] * seconds, state[4] * seconds
            travel = math.sqrt(dx * dx + dy * dy)
            if travel > _SAFE * reach[2 * row] or (travel > _CRISP and roles[row] == DYNAMIC):
                return False
        return True

    def _body(self, index: int) -> Body:
        return self.bodies.members[self.simulation.world.ids.view[self._rows[index]]].body

    def _static_pairs(self, swept: NDArray[np.intp], boxes: Floats) -> Iterator[tuple[int, Part]]:
        bodies = self.bodies
        if not bodies.static_parts:
            return
        if len(swept) <= _FEW or len(bodies.static_parts) > 16 * len(swept):
            is_bare = len(bodies.static_parts) <= _FEW and not self.simulation.physics.streams
            walls = self._walls().tolist() if is_bare else None
            for index, box in zip(swept.tolist(), boxes[swept].tolist(), strict=True):
                if walls is None or _meets_any(box, walls):
                    yield from ((index, part) for part in self.simulation.index.near(box, layers.STATIC))
            return
        for indices, others in _overlaps(swept, boxes, self._walls()):
            for index, other in zip(indices.tolist(), others.tolist(), strict=True):
                yield index, self._static_parts[other]

    def _walls(self) -> Floats:
        """Return the box of each of `_static_parts`."""
        bodies = self.bodies
        if self._static_version != bodies.static_version:
            self._static_version, self._static_parts = (
                bodies.static_version,
                list(bodies.static_parts.values()),
            )
            self._static_boxes = np.array([part.shape.bb for part in self._static_parts if part.shape])
        return self._static_boxes

    def _moving_pairs(
        self, is_fast: NDArray[np.bool_], boxes: Floats, reach: Floats
    ) -> Iterator[tuple[int, int]]:
        motions, fast, (inner, outer) = self._motions, is_fast.nonzero()[0], reach.T
        if not len(fast) or len(boxes) < 2:
            return
        xs, ys = motions[:, 0], motions[:, 1]
        spread_x = np.maximum(xs[fast] - xs.min(), xs.max() - xs[fast])
        spread_y = np.maximum(ys[fast] - ys.min(), ys.max() - ys[fast])
        fast = fast[np.hypot(spread_x, spread_y) > _SAFE * (inner[fast] + inner.min())]
        for a, b in _overlaps(fast, boxes, boxes):
            closing = np.hypot(xs[a] - xs[b], ys[a] - ys[b])
            keep = (closing > _SAFE * (inner[a] + inner[b])) & ((a < b) | ~is_fast[b])
            a, b = a[keep], b[keep]
            apart, motion = self._starts[b] - self._starts[a], motions[a] - motions[b]
            when = np.clip((apart * motion).sum(axis=1) / closing[keep] ** 2, 0, 1)
            keep = np.hypot(*(apart - motion * when[:, None]).T) < outer[a] + outer[b]
            yield from zip(a[keep].tolist(), b[keep].tolist(), strict=True)

    def _examine(self, index: int, other: int, fixed: Part) -> None:
        body = self._body(index)
        x, y = self._starts[index].tolist()
        dx, dy = self._motions[index].tolist()
        other_x, other_y, other_angle = fixed.body.pose()
        other_dx = other_dy = 0.0
        if other >= 0:
            other_x, other_y = self._starts[other].tolist()
            other_dx, other_dy = self._motions[other].tolist()
        dx, dy = dx - other_dx, dy - other_dy
        for part in body.parts():
            if not part.meets(fixed) or (body.connections and body.is_joined_to(fixed.body)):
                continue
            moving = part.simulated.placed(0, 0, body.pose()[2])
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
            is_blocked = not is_trigger and DYNAMIC in (body.role, fixed.body.role)
            if is_blocked and -(dx * entry.nx + dy * entry.ny) <= min(_CRISP, _SAFE * part.depth):
                continue  # a glancing touch, which pymunk finds in time
            self._found.append(_Impact(max(entry.deep, 0.0), index, other, part, fixed, entry))

    def _meeting(self, impact: _Impact, seconds: float) -> Meeting:
        _, at, nx, ny = impact.entry
        outlines, closing = [], 0.0
        for each, part, sign in ((impact.body, impact.part, -1), (impact.other, impact.fixed, 1)):
            x, y, angle = part.body.pose()
            if each >= 0:
                x, y = (self._starts[each] + self._motions[each] * at).tolist()
                closing += sign * float(self._motions[each, 0] * nx + self._motions[each, 1] * ny)
            outlines.append(part.outline.placed(x, y, angle))
        point = meeting_point(outlines[0], outlines[1], nx, ny)
        return Meeting(impact.part, impact.fixed, point, nx, ny, closing / seconds)

    def _stop(self, roles: NDArray[np.int8], seconds: float) -> list[int]:
        found, self._found = self._found, []
        stops: dict[int, float] = {}
        for impact in sorted(found, key=lambda item: item[:3]):
            when, index, other, part, fixed, entry = impact
            dynamic = [each for each in (index, other) if each >= 0 and roles[each] == DYNAMIC]
            if part.trigger or fixed.trigger or not dynamic:
                if when <= min(stops.get(index, 1.0), stops.get(other, 1.0)):
                    self.simulation.pairs.cross(self._meeting(impact, seconds))
                continue
            pusher = other if index in dynamic else index
            carried = self._motions[pusher] if pusher >= 0 and pusher not in dynamic else 0.0
            for each in dynamic:
                if each not in stops:
                    stops[each] = when
                    lost = (self._motions[each] - carried) * (1 - when)
                    inward = np.multiply(entry[2:], lost[0] * entry.nx + lost[1] * entry.ny)
                    is_short = math.hypot(*lost) <= _SAFE * part.depth
                    if is_short or (other < 0 and self._can_slide(impact, lost, inward)):
                        lost = inward  # it goes on along the surface
                    self._starts[each] -= lost
        return list(stops)

    def _can_slide(self, impact: _Impact, lost: Floats, inward: Floats) -> bool:
        """Tell whether a body that meets a wall can spend the rest of its step along it, meeting no more."""
        part, fixed, goal = impact.part, impact.fixed, self._starts[impact.body] + self._motions[impact.body]
        (x0, y0), (x1, y1) = (goal - lost).tolist(), (goal - inward).tolist()
        reach, own = float(self._reach[impact.body, 1]), list(part.body.parts())
        box = min(x0, x1) - reach, min(y0, y1) - reach, max(x0, x1) + reach, max(y0, y1) + reach
        if any(
            near is not fixed and any(p.meets(near) for p in own) for near in self.simulation.index.near(box)
        ):
            return False
        x, y, angle = fixed.body.pose()
        moving = part.simulated.placed(0, 0, part.body.pose()[2])
        gap, nx, ny = Obstacle(moving, fixed.simulated.placed(0, 0, angle), x, y).gap(x1, y1)
        return gap < 0 and nx * impact.entry.nx + ny * impact.entry.ny > _SAME_FACE


def _meets_any(box: list[float], others: list[list[float]]) -> bool:
    left, top, right, bottom = box
    return any(x0 <= right and x1 >= left and y0 <= bottom and y1 >= top for x0, y0, x1, y1 in others)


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
