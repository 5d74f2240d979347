"""Where colliders were when the last step ended, which tells what they have passed on their way since."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tickwright.physics.bodies.parts import Part, to_local
from tickwright.physics.columns import ATTACHED, CHARACTER, STATIC
from tickwright.physics.convex import Bounds, Point, Pose
from tickwright.world.entity import Entity, row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

NEAR = 8.0
"""What has moved no farther than this, in pixels, is found by looking as far round."""
_ARC = 10.0
"""A turn is followed in straight pieces of up to this many degrees."""


class History:
    """Has a record of each collider that is not static: its `pose`, its owner, and the number of the step."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world, self.columns = simulation.world, simulation.columns
        self.first_new_id = 0
        """Entities from this id on were spawned after the last step."""
        self._records = self.world.column("physics history", np.float64, (7,))
        self._step = 1
        self._rows: tuple[object, NDArray[np.intp]] = None, np.empty(0, np.intp)
        self._fast: tuple[object, NDArray[np.intp], NDArray[np.float64]] | None = None
        """When they were found, their rows, and the boxes that hold their ways."""

    def begin_step(self) -> None:
        """Start the record of the bodies that are new, which the step is about to move."""
        if self.simulation.bodies.fresh and self.simulation.bodies.characters:
            rows = self._moving_rows()
            self.note(rows[self._records.array[rows, 6] != self._step])

    def end_step(self) -> None:
        self._step += 1
        self.first_new_id = self.world.ids.view[max(self.world.used - 1, 0)] + 1
        if self.simulation.bodies.characters or self.world.child_count:
            self.note(self._moving_rows())
        self._fast = self._moves(), np.empty(0, np.intp), np.empty((0, 4))

    def note(self, rows: NDArray[np.intp]) -> None:
        records, columns = self._records.array, self.columns
        records[rows, :5], records[rows, 5] = columns.pose.array[rows], columns.owner.array[rows]
        records[rows, 6] = self._step

    def motion(self, part: Part) -> tuple[Pose, Pose]:
        """Return where a part's entity was in the world when the last step ended, and where it is."""
        before, now = self._poses(part.body.entity)
        if part.body.role == CHARACTER:
            before, now = (*before[:2], 0.0), (*now[:2], 0.0)
        if part.entity is part.body.entity:
            return before, now
        own_before, own_now = self._poses(part.entity)
        return _within(before, own_before), _within(now, own_now)

    def fast_parts(self, bounds: Bounds | None = None, *, anew: bool = False) -> list[Part]:
        """Return the parts that have gone far through a box, or else those that have moved on their body."""
        if anew or self._fast is None or self._fast[0] != self._moves():
            self._fast = self._moves(), *self._find_fast()
        _, rows, boxes = self._fast
        if not len(rows):
            return []
        if bounds is None:
            rows = rows[np.isinf(boxes[:, 0])]
        else:
            rows = rows[((boxes[:, :2] <= bounds[2:]) & (boxes[:, 2:] >= bounds[:2])).all(axis=1)]
        found = filter(None, map(self.simulation.bodies.members.get, self.world.ids.array[rows].tolist()))
        return [p for each in found for p in (each.body if each.body.entity is each.entity else each).parts()]

    def _moves(self) -> object:
        return self.simulation.transforms.moves, self.simulation.dynamics.moves, self.world.layout

    def _moving_rows(self) -> NDArray[np.intp]:
        key = self.simulation.bodies.version, self.simulation.bodies.bodies_version, self.world.layout
        if key != self._rows[0]:
            roles, kinds = self.columns.role.array, self.world.archetype_ids.array
            self._rows = key, np.flatnonzero(((roles > STATIC) | (roles == ATTACHED)) & (kinds != 0))
        return self._rows[1]

    def _find_fast(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        rows, columns = self._moving_rows(), self.columns
        before, now = self._records.array.take(rows, 0), columns.pose.array.take(rows, 0)
        is_attached, change = columns.role.array[rows] == ATTACHED, np.abs(now[:, :3] - before[:, :3])
        reach = np.where(is_attached, np.inf, columns.reach.array[rows, 1])
        travel = change[:, 0] + change[:, 1] + np.radians(change[:, 2]) * np.minimum(reach, 1e9)
        is_fast = (travel > NEAR) & (before[:, 6] == self._step)
        ends, reach = (before[is_fast, :2], now[is_fast, :2]), reach[is_fast, None]
        return rows[is_fast], np.hstack((np.minimum(*ends) - reach, np.maximum(*ends) + reach))

    def _poses(self, entity: Entity) -> tuple[Pose, Pose]:
        """Return the recorded pose and the present one, or that twice if the entity has jumped."""
        row, columns = row_of(entity), self.columns
        x, y, angle, *scale, owner, step = self._records.view[7 * row : 7 * row + 7]
        now_x, now_y, now_angle, *now_scale = columns.pose.view[5 * row : 5 * row + 5]
        now = now_x, now_y, now_angle
        if (
            step != self._step
            or owner != columns.owner.view[row]
            or (owner != entity.id and scale != now_scale)
        ):
            return now, now
        while row >= 0:
            if not math.isnan(self.world.poses.arrivals.view[2 * row]):
                return now, now
            row = self.world.parents.view[row]
        return (x, y, angle), now


def between(before: Pose, now: Pose) -> list[Pose]:
    """Return poses from one to the other, close enough for the way between two to count as straight."""
    turn = (now[2] - before[2] + 180) % 360 - 180
    pieces = max(math.ceil(abs(turn) / _ARC), 1)
    rests = [1 - piece / pieces for piece in range(pieces + 1)]
    dx, dy = now[0] - before[0], now[1] - before[1]
    return [(now[0] - dx * rest, now[1] - dy * rest, now[2] - turn * rest) for rest in rests]


def carried(point: Point, before: Pose, now: Pose) -> Point:
    """Return where a point goes if it is fixed to something that moves from one pose to another."""
    if before[2] == now[2]:
        return point[0] + (now[0] - before[0]), point[1] + (now[1] - before[1])
    return to_local(point, *before).rotated(now[2]) + now[:2]


def seen_from(before: Pose, now: Pose, start: Point, end: Point) -> list[Point]:
    """Return the path from `start` to `end` as it looks to something that meanwhile went to `now`."""
    poses = between(before, now)
    (x, y), dx, dy, last = start, end[0] - start[0], end[1] - start[1], len(poses) - 1
    return [carried((x + dx * i / last, y + dy * i / last), pose, now) for i, pose in enumerate(poses)]


def _within(frame: Pose, pose: Pose) -> Pose:
    return *carried(pose[:2], (0.0, 0.0, 0.0), frame), frame[2] + pose[2]
