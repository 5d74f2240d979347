"""Noticing what game code did to entities. Moving one sets no flag, so columns are compared."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.physics.bodies import few
from tickwright.physics.bodies.snapshot import Snapshot
from tickwright.physics.columns import ATTACHED, CHARACTER, FARTHEST, STATIC
from tickwright.world.column import NO_ROWS, Rows, gather, rows_from
from tickwright.world.entity import (
    Entity,
    placement_of,
    row_of,
)

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_ROUNDING = 1e-6
_FINELY = 1e6
"""Within this distance, moving a body changes the places of its attachments by less than the rounding."""


class TransformSync:
    """Keeps the bodies and the `pose` column up to date with the world."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.physics = simulation.physics
        self.world = simulation.world
        self.columns = simulation.columns
        self.is_stale = False
        """Some body has moved, and pymunk has not been told."""
        self.moves = 0
        """Changes whenever game code is found to have moved something."""
        self._version = -1
        self._indices: NDArray[np.intp] = np.empty(0, np.intp)
        self._rows: Rows = NO_ROWS
        self._attached: NDArray[np.intp] = np.empty(0, np.intp)
        """Indices into `_indices`."""
        self._owners: NDArray[np.intp] = np.empty(0, np.intp)
        self._span: slice | None = None
        """The rows whose bytes are compared first, unless they are mostly others'."""
        self._snapshot: Snapshot | None = None
        self._has_nested = False
        self._listening = bytearray()

    def sync(self) -> None:
        physics = self.physics
        if physics.changed or self._version != self.world.version:
            self._restructure()
        if self._snapshot is None:
            if len(self._indices):
                self._compare()
        elif not (self._snapshot.is_current() or self._follow_few(self._snapshot)):
            self._compare()
        if physics.changed_groups:
            self.simulation.bodies.replace_groups()

    def index(self) -> None:
        """Tell pymunk where moved bodies are, for its queries. A step does that in bulk instead."""
        if self.is_stale:
            self.is_stale = False
            stale, bodies = self.columns.stale, self.simulation.bodies
            for row in self._indices[gather(stale.array, self._rows)].tolist():
                stale.view[row] = False
                body = bodies.members[self.world.ids.view[row]].body
                x, y, angle = body.pose()
                if body.role > STATIC:
                    if body.native.angle != (radians := math.radians(angle)):
                        body.native.angle = radians
                    body.native.position = x, y
                    bodies.space.reindex_shapes_for_body(body.native)

    def accept(self) -> None:
        """Take what a step has written as known, unless it has also moved bodies through their parents."""
        if not self._has_nested:
            self._copy_columns()

    def check_listeners(self) -> None:
        """Notice scripts that have gained a contact callback without being added, as on a reload."""
        listens, heard = self.columns.listens, self.columns.heard
        if self._listening != (now := listens.raw[: self.world.used]):
            self._listening = bytearray(now)
            if (gather(listens.array, self._rows) > gather(heard.array, self._rows)).any():
                self._version = -1

    def place(self, entity: Entity, x: float, y: float) -> None:
        """Move a body's entity to a point of the world, as physics and not as game code."""
        world, row = self.world, row_of(entity)
        self.columns.pose.view[5 * row], self.columns.pose.view[5 * row + 1] = x, y
        if world.parents.view[row] >= 0:
            place_child(entity, x, y)
            self.columns.pose.array[row, :2] = world.simulated(slice(row, row + 1)).positions[0]
            return
        world.xs[row], world.ys[row] = x, y
        if self._snapshot is not None and not self._has_nested:
            self._snapshot.note_position(row, x, y)

    def world_pose(self, entity: Entity) -> tuple[float, ...]:
        """Return x, y, rotation and scale in the world, after mending a transform that cannot be used."""
        position, angle, scale = self.world.poses.of_row(row_of(entity), interpolated=False)
        pose = (*position, angle, *scale)
        if all(abs(value) <= FARTHEST for value in pose):
            return pose
        self._mend(entity)
        position, angle, scale = self.world.poses.of_row(row_of(entity), interpolated=False)
        return tuple(min(max(value, -FARTHEST), FARTHEST) for value in (*position, angle, *scale))

    def shear(self, entity: Entity) -> float:
        """Return the shear that goes with `world_pose`, or 0 where it is only rounding or cannot be used."""
        shear = 0.0 if entity.parent is None else placement_of(entity).shear
        return shear if 1e-9 < abs(shear) <= FARTHEST else 0.0

    def _mend(self, entity: Entity) -> None:
        culprit: Entity | None = entity
        while culprit is not None:
            values = (*culprit.position, culprit.rotation, *culprit.scale)
            if not all(abs(value) <= FARTHEST for value in values):
                is_known = culprit.parent is None and self.columns.role.view[row_of(culprit)]
                last = self.columns.pose.array[row_of(culprit)].tolist() if is_known else (0, 0, 0, 1, 1)
                good = [new if abs(new) <= FARTHEST else old for new, old in zip(values, last, strict=True)]
                self.simulation.report(
                    f"{culprit} was given the position {values[:2]}, rotation {values[2]} and scale "
                    f"{values[3:]}, which physics cannot use; the bad values were undone."
                )
                culprit.rotation, culprit.scale = good[2], good[3:]
                culprit.teleport(*good[:2])
            culprit = culprit.parent

    def _follow_few(self, snapshot: Snapshot) -> bool:
        """Follow a few bodies that were simply moved. Return False, with nothing done, for anything else."""
        world, columns, has_attached = self.world, self.columns, len(self._attached)
        found = None if self._has_nested else snapshot.moved(or_turned=not has_attached)
        if found is None or len(found) > 2 * few.LIMIT:
            return False
        moved, limit = [], _FINELY if has_attached else FARTHEST
        for index in found.tolist():
            row = snapshot.start + index
            if has_attached and world.parents.view[row] >= 0:
                return False
            if (role := columns.role.view[row]) and world.kind_numbers.view[row]:
                x, y, angle = world.xs[row], world.ys[row], world.rotations.view[row]
                if role <= STATIC or not abs(x) + abs(y) + abs(angle) <= limit:
                    return False
                moved.append((row, x, y, angle))
        poses = columns.pose.view
        for row, x, y, angle in moved:
            poses[5 * row], poses[5 * row + 1], poses[5 * row + 2] = x, y, angle
            columns.stale.view[row] = self.is_stale = True
        self.moves += bool(moved)
        snapshot.note_all()
        return True

    def _restructure(self) -> None:
        world, columns, changed = self.world, self.columns, self.physics.changed
        rows = self._live_rows()
        owners = self._owner_rows(rows)
        is_heard = columns.listens.array[rows] | columns.listens.array[owners]
        differs = (world.ids.array[owners] != columns.owner.array[rows]) | (
            is_heard != columns.heard.array[rows]
        )
        for row in rows[differs].tolist():
            changed[world.ids.view[row]] = world.entity_at(row)
        if changed:
            self.physics.changed = {}
            self.simulation.bodies.rebuild(changed)
            rows = self._live_rows()
            owners = self._owner_rows(rows)
        self._version = world.version
        self._indices, self._rows = rows, rows_from(rows)
        self._attached = (owners != rows).nonzero()[0]
        self._owners = np.searchsorted(rows, owners[self._attached])
        self._snapshot, self._span, self._has_nested = None, None, False
        if len(rows):
            first, last = int(rows[0]), int(rows[-1])
            above = world.parents.array[rows]
            self._has_nested = bool((above[owners == rows] >= 0).any())
            while len(above := above[above >= 0]):
                first, last = min(first, int(above.min())), max(last, int(above.max()))
                above = world.parents.array[above]
            if last - first < 8 * len(rows) + 2048:
                self._span = slice(first, last + 1)

    def _live_rows(self) -> NDArray[np.intp]:
        used = self.world.used
        roles, kinds = self.columns.role.array[:used], self.world.kind_numbers.array[:used]
        return np.flatnonzero(np.logical_and(roles, kinds))

    def _owner_rows(self, rows: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return, for each row, the nearest body at or above it, or else itself."""
        owners = rows.copy()
        if self.world.child_count:
            is_body, parents = self.columns.is_body.array, self.world.parents.array
            seeking = (is_body[rows] == 0).nonzero()[0]
            above = parents[rows[seeking]]
            while len(seeking):
                seeking, above = seeking[above >= 0], above[above >= 0]
                found = is_body[above] != 0
                owners[seeking[found]] = above[found]
                seeking, above = seeking[~found], parents[above[~found]]
        return owners

    def _compare(self) -> None:
        world, columns = self.world, self.columns
        now = np.empty((len(self._indices), 5))
        with np.errstate(all="ignore"):
            now[:, :2], now[:, 2], now[:, 3:] = world.simulated(self._rows)[:3]
            known = gather(columns.pose.array, self._rows)
            if len(self._attached):
                self._relate(now, known)
        differs = now != known
        if differs.any():
            self._follow(now, differs)
        self._copy_columns()

    def _copy_columns(self) -> None:
        if self._snapshot is not None:
            self._snapshot.note_all()
        elif self._span is not None:
            self._snapshot = Snapshot(self.world, self._span)

    def _relate(self, now: NDArray[np.float64], known: NDArray[np.float64]) -> None:
        """Turn the poses of attached entities into ones relative to their bodies."""
        child, owner = now[self._attached], now[self._owners]
        angle = np.where(self.columns.role.array[self._indices[self._owners]] == CHARACTER, 0, owner[:, 2])
        offset = (child[:, 0] - owner[:, 0] + 1j * (child[:, 1] - owner[:, 1])) * np.exp(
            -1j * np.radians(angle)
        )
        child[:, 0], child[:, 1], child[:, 2] = offset.real, offset.imag, child[:, 2] - angle
        before = known[self._attached]
        now[self._attached] = np.where(np.abs(child - before) <= _ROUNDING, before, child)

    def _follow(self, now: NDArray[np.float64], differs: NDArray[Any]) -> None:
        world, columns, bodies = self.world, self.columns, self.simulation.bodies
        moved = np.flatnonzero(differs.any(axis=1))
        rows, poses = self._indices[moved], now[moved]
        roles = columns.role.array[rows]
        is_bad = np.invert(np.abs(poses).max(axis=1) <= FARTHEST)
        reshaped: NDArray[Any] = is_bad | (roles <= STATIC) | differs[moved, 3:].any(axis=1)
        has_stepped = ~np.isnan(columns.stepped.array[rows, 0])
        self.moves += 1
        if not reshaped.all():
            columns.pose.array[rows[~reshaped]] = poses[~reshaped]
            columns.stale.array[rows[~reshaped]] = self.is_stale = True
        for index in np.flatnonzero(reshaped).tolist():
            entity = world.entity_at(int(rows[index]))
            body = bodies.members[entity.id].body
            if is_bad[index]:
                self._mend(entity)
            elif roles[index] == STATIC and has_stepped[index] and differs[moved[index], :3].any():
                bodies.movable.add(entity.id)
            self.physics.changed[entity.id] = entity
            if roles[index] != ATTACHED:
                self.physics.changed.update({key: member.entity for key, member in body.members.items()})
        if self.physics.changed:
            self._restructure()


def place_child(entity: Entity, x: float, y: float, angle: float | None = None) -> None:
    """Give an entity that has a parent a place in the world."""
    assert entity.parent is not None
    parent = placement_of(entity.parent)
    if parent.scale.x and parent.scale.y:
        entity.position = parent.to_local((x, y))
    if angle is not None:
        entity.rotation = parent.handedness * (angle - parent.rotation)
