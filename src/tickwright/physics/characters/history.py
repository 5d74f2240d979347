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

NEAR = 6.0
"""What has moved no farther than this, in pixels, is found by looking as far round."""
_NONE: tuple[NDArray[np.intp], NDArray[np.float64]] = np.empty(0, np.intp), np.empty((0, 4))
_ARC = 10.0
"""A turn is followed in straight pieces of up to this many degrees."""


class History:
    """Records the `pose` of each collider that is not static, in scenes with characters or children."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world, self.columns = simulation.world, simulation.columns
        self.first_new_id = 0
        """Entities from this id on were spawned after the last step."""
        self._before = self.world.column("physics pose before", np.float64, (5,))
        self._owners = self.world.column("physics owner before", np.int64)
        """The body that each belonged to then, or 0 where there is no record."""
        self._key: object = None
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._weights: NDArray[np.float64] = np.empty((0, 5))
        """How far each can have gone for a unit of change in each number of its pose."""
        self._noted: object = None
        self._fast: tuple[object, NDArray[np.intp], NDArray[np.float64]] = None, *_NONE
        """When they were found, their rows, and the boxes that hold their ways."""

    def note_fresh(self) -> None:
        """Start the record of the bodies that are new."""
        if self.simulation.bodies.fresh and (self.simulation.bodies.characters or self.world.child_count):
            rows = self._moving_rows()
            self.note(rows[self._owners.array[rows] == 0])

    def end_step(self) -> None:
        world = self.world
        self.first_new_id = world.ids.view[max(world.used - 1, 0)] + 1
        rows = self._moving_rows() if self.simulation.bodies.characters or world.child_count else _NONE[0]
        if rows is not self._noted:
            self._owners.array.fill(0)
            self.note(rows)
            self._noted = rows
        elif len(rows):
            self._before.array[rows] = self.columns.pose.array.take(rows, 0)
        self._fast = self._moves(), *_NONE

    def note(self, rows: NDArray[np.intp]) -> None:
        self._before.array[rows] = self.columns.pose.array[rows]
        self._owners.array[rows], self._noted = self.columns.owner.array[rows], None

    def look_again(self) -> None:
        """Have `fast_parts` include the characters, whose own moves are not counted."""
        self._fast = None, *_NONE

    def motion(self, part: Part) -> tuple[Pose, Pose]:
        """Return where a part's entity was in the world when the last step ended, and where it is."""
        before, now = self._poses(part.body.entity)
        if part.body.role == CHARACTER:
            before, now = (*before[:2], 0.0), (*now[:2], 0.0)
        if part.entity is part.body.entity:
            return before, now
        own_before, own_now = self._poses(part.entity)
        return _within(before, own_before), _within(now, own_now)

    def fast_parts(self, bounds: Bounds | None = None) -> list[Part]:
        """Return the parts that have gone far through a box, or else those that have moved on their body."""
        if self._fast[0] != (moves := self._moves()):
            self._fast = moves, *self._find_fast()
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
        bodies, columns = self.simulation.bodies, self.columns
        if self._key != (key := (bodies.version, bodies.bodies_version, self.world.layout)):
            roles, is_alive = columns.role.array, self.world.archetype_ids.array != 0
            self._key, self._rows = key, np.flatnonzero(((roles > STATIC) | (roles == ATTACHED)) & is_alive)
            self._weights = np.tile((1.0, 1.0, 0.0, 0.0, 0.0), (len(self._rows), 1))
            self._weights[:, 2] = np.radians(columns.reach.array[self._rows, 1])
            self._weights[roles[self._rows] == ATTACHED, :3] = 1e9  # any move on a body counts
        return self._rows

    def _find_fast(self) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        rows, columns = self._moving_rows(), self.columns
        before, now = self._before.array.take(rows, 0), columns.pose.array.take(rows, 0)
        travel = (now - before) * self._weights
        if np.vdot(travel, travel) <= NEAR * NEAR / 2:  # portable: only a shortcut, with room to spare
            return _NONE
        is_fast = ((travel * travel).sum(axis=1) > NEAR * NEAR) & (self._owners.array[rows] != 0)
        rows, ends = rows[is_fast], (before[is_fast, :2], now[is_fast, :2])
        reach = np.where(columns.role.array[rows] == ATTACHED, np.inf, columns.reach.array[rows, 1])[:, None]
        return rows, np.hstack((np.minimum(*ends) - reach, np.maximum(*ends) + reach))

    def _poses(self, entity: Entity) -> tuple[Pose, Pose]:
        """Return the recorded pose and the present one, or that twice if the entity has jumped."""
        row, columns = row_of(entity), self.columns
        x, y, angle, *scale = self._before.view[5 * row : 5 * row + 5]
        now_x, now_y, now_angle, *now_scale = columns.pose.view[5 * row : 5 * row + 5]
        now, owner = (now_x, now_y, now_angle), self._owners.view[row]
        if owner != columns.owner.view[row] or (owner != entity.id and scale != now_scale):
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
