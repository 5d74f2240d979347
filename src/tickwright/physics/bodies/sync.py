"""Following what game code did to entities, at a cost that depends only on how much that was."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.math import turned
from tickwright.core.vec2 import Vec2
from tickwright.physics.columns import ATTACHED, CHARACTER, FARTHEST, STATIC
from tickwright.world.column import gather, rows_from
from tickwright.world.entity import Entity, placement_of, row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

Indices: TypeAlias = NDArray[np.intp]

_ROUNDING = 1e-6
"""A child's place is worked out through its parents. A difference below this is no move."""
_FEW = 32
"""Up to this many moved entities are followed one at a time, which costs less than starting NumPy."""


class TransformSync:
    """Keeps the bodies and the `pose` column up to date with the world."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.physics = simulation.physics
        self.world = simulation.world
        self.columns = simulation.columns
        self.moves = 0
        """Changes whenever game code is found to have moved something."""
        self._listening = bytearray()
        self._nested: tuple[int, list[int]] = -1, []
        """The world's version, and the rows of the bodies that then had a parent."""

    def sync(self) -> None:
        physics, moves = self.physics, self.world.moves
        while physics.changed or moves.rows or moves.span.stop:
            if len(rows := self._rows_to_compare()):
                self._compare(np.asarray(rows))
            if physics.changed:
                changed, physics.changed = physics.changed, {}
                self.simulation.bodies.rebuild(changed)
        if physics.changed_groups:
            self.simulation.bodies.replace_groups()

    def accept(self) -> None:
        """Hear that a step has written the poses of bodies, which also moves the bodies below them."""
        if self.world.child_count:
            self.world.moves.rows.update(self._nested_rows())

    def check_listeners(self) -> None:
        """Rebuild the entities whose scripts or bricks have begun to listen for contacts."""
        world, columns = self.world, self.columns
        if self._listening != (now := columns.listens.raw[: world.used]):
            self._listening = bytearray(now)
            for row in self._simulated(np.flatnonzero(columns.listens.array > columns.heard.array)).tolist():
                self.physics.changed[world.ids.view[row]] = world.entity_at(row)

    def place(self, entity: Entity, x: float, y: float) -> None:
        """Move a body's entity to a point of the world, as physics and not as game code."""
        world, row, poses = self.world, row_of(entity), self.columns.pose.view
        if world.parents.view[row] >= 0:
            place_child(entity, x, y)
        else:
            world.xs[row], world.ys[row] = x, y
        poses[5 * row], poses[5 * row + 1] = x, y
        self.simulation.index.moved.add(entity.id)
        if world.child_count and self._nested_rows():
            world.moves.rows.add(row)

    def take_travel(self, entity: Entity) -> Vec2:
        """Return how far `Entity.move` has taken an entity through the world, and forget it."""
        travel, parent = self.world.moves.take_travel(entity.id, *entity.position), entity.parent
        if parent is None:
            return travel
        return entity.world_position - placement_of(parent).to_world(entity.position - travel)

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

    def _nested_rows(self) -> list[int]:
        if self._nested[0] != self.world.version:
            is_nested = (self.columns.is_body.array > 0) & (self.world.parents.array >= 0)
            self._nested = self.world.version, np.flatnonzero(is_nested).tolist()
        return self._nested[1]

    def _rows_to_compare(self) -> Indices | list[int]:
        """Take the world's list of moves, and return the rows that it may concern, ascending."""
        world, roles = self.world, self.columns.role.view
        listed, span = world.moves.take()
        if span.stop or len(listed) > _FEW:
            is_suspect = world.parents.array >= 0 if world.child_count else np.zeros(world.capacity, np.bool_)
            is_suspect[span] = is_suspect[np.fromiter(listed, np.intp, len(listed))] = True
            return self._simulated(np.flatnonzero(is_suspect & (self.columns.role.array != 0)))
        rows: set[int] = set()
        for entity in filter(None, map(world.handles.get, listed)):
            is_followed, is_rigid = self._follow_plain_move(entity)
            if not is_followed:
                rows.add(row_of(entity))
            if world.child_count and entity.children:
                owners = self.columns.owner.view
                rows.update(row for row in _rows_below(entity) if not (is_rigid and owners[row] == entity.id))
        for entity in self.physics.changed.values() if world.child_count else ():
            if entity.is_alive:
                rows.update(_rows_below(entity))  # they may have another owner
        return sorted(filter(roles.__getitem__, rows))

    def _simulated(self, rows: Indices) -> Indices:
        """Keep the rows of the live entities that the simulation has."""
        roles, kinds = self.columns.role.array[rows], self.world.archetype_ids.array[rows]
        return rows.compress(np.logical_and(roles, kinds))

    def _follow_plain_move(self, entity: Entity) -> tuple[bool, bool]:
        """Follow a movable body that has no parent and has kept its scale.

        Return whether it is such a one, and whether what is attached to it has kept its place on it.
        """
        world, row, poses = self.world, row_of(entity), self.columns.pose.view
        role, scales = self.columns.role.view[row], world.scales.view
        if role <= STATIC or world.parents.view[row] >= 0:
            return False, False
        x, y, angle = world.xs[row], world.ys[row], world.rotations.view[row]
        is_scaled = scales[2 * row] != poses[5 * row + 3] or scales[2 * row + 1] != poses[5 * row + 4]
        if is_scaled or not abs(x) + abs(y) + abs(angle) <= FARTHEST:
            return False, False
        is_turned = angle != poses[5 * row + 2]
        if is_turned or x != poses[5 * row] or y != poses[5 * row + 1]:
            poses[5 * row], poses[5 * row + 1], poses[5 * row + 2] = x, y, angle
            self.simulation.index.moved.add(entity.id)
            self.moves += 1
        return True, not (is_turned and role == CHARACTER)

    def _owner_rows(self, rows: Indices) -> Indices:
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

    def _poses(self, rows: Indices, owners: Indices) -> NDArray[np.float64]:
        """Return what the `pose` column should hold: for an attached entity, its place on its body."""
        now = np.empty((len(rows), 5))
        now[:, :2], now[:, 2], now[:, 3:] = self.world.simulated(rows_from(rows))[:3]
        if len(attached := np.flatnonzero(owners != rows)):
            origins, angles = self.world.simulated(owners[attached])[:2]
            angles = np.where(self.columns.role.array[owners[attached]] == CHARACTER, 0, angles)
            apart = now[attached, :2] - origins
            offsets = turned(apart, -angles) if np.count_nonzero(angles) else apart
            now[attached, :3] = np.column_stack((offsets, now[attached, 2] - angles))
        return now

    def _compare(self, rows: Indices) -> None:
        """Follow the plain moves among some rows, and have those that have changed in other ways rebuilt."""
        world, columns, bodies = self.world, self.columns, self.simulation.bodies
        at, owners = rows_from(rows), self._owner_rows(rows)
        with np.errstate(all="ignore"):
            now, known = self._poses(rows, owners), gather(columns.pose.array, at)
            differs = now != known
            if world.child_count:
                differs &= ~((np.abs(now - known) <= _ROUNDING) & (world.parents.array[at] >= 0)[:, None])
        is_heard = columns.listens.array[owners] > columns.heard.array[at]
        is_adopted = world.ids.array[owners] != columns.owner.array[at]
        if not (differs.any() or is_heard.any() or is_adopted.any()):
            return
        self.moves += 1
        roles, is_moved = columns.role.array[at], differs[:, 0] | differs[:, 1] | differs[:, 2]
        is_bad = ~(np.abs(now) @ np.ones(5) <= FARTHEST)  # portable: no game comes near the limit
        is_changed = is_bad | is_heard | is_adopted | differs[:, 3] | differs[:, 4]
        is_changed |= is_moved & (roles <= STATIC)
        is_plain = is_moved & ~is_changed
        columns.pose.array[rows[is_plain], :3] = now[is_plain, :3]
        self.simulation.index.moved.update(world.ids.array[rows[is_plain]].tolist())
        for index in np.flatnonzero(is_changed).tolist():
            entity, role = world.entity_at(int(rows[index])), roles[index]
            if is_bad[index]:
                self._mend(entity)
            elif role == STATIC and is_moved[index] and not np.isnan(columns.stepped.array[rows[index], 0]):
                bodies.movable.add(entity.id)
                self.simulation.history.note(rows[index : index + 1])
            self.physics.changed[entity.id] = entity
            if role != ATTACHED:
                members = bodies.members[entity.id].body.members
                self.physics.changed.update({key: member.entity for key, member in members.items()})


def _rows_below(entity: Entity) -> Iterator[int]:
    for child in entity.children:
        yield row_of(child)
        yield from _rows_below(child)


def place_child(entity: Entity, x: float, y: float, angle: float | None = None) -> None:
    """Give an entity that has a parent a place in the world."""
    assert entity.parent is not None
    parent = placement_of(entity.parent)
    if parent.scale.x and parent.scale.y:
        entity.position = parent.to_local((x, y))
    if angle is not None:
        entity.rotation = parent.handedness * (angle - parent.rotation)
