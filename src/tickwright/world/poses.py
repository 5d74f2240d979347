"""Where entities are drawn: between their last two fixed steps, and through their parents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.math import atan2, direction, hypot, turned
from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2, new_tuple
from tickwright.state.kept import Kept, kept_as
from tickwright.world.column import Column, Rows, gather

if TYPE_CHECKING:
    from tickwright.world.world import World


class Pose(NamedTuple):
    """The transforms of some rows: (n, 2), (n,) in degrees, (n, 2) and (n,). See `Placement`."""

    positions: NDArray[np.float64]
    rotations: NDArray[np.float64]
    scales: NDArray[np.float64]
    shears: NDArray[np.float64] | None = None
    """None when no row has one."""


def _points(pairs: NDArray[np.float64]) -> NDArray[np.complex128]:
    """View (n, 2) as n complex numbers, which compare and select both axes at once."""
    return pairs.view(np.complex128)[:, 0]


def _numbers(column: Column, span: slice) -> NDArray[Any]:
    """View some rows as one number each."""
    rows = column.array[span]
    return rows if rows.ndim == 1 else _points(rows)


class _Trace:
    """Views of one column over a span of rows: as it is, and as it was before and after the last step."""

    __slots__ = ("after", "before", "now")

    def __init__(self, span: slice, now: Column, before: Column, after: Column) -> None:
        self.now, self.before, self.after = _numbers(now, span), _numbers(before, span), _numbers(after, span)


@kept_as("interpolation")
class Poses:
    """Interpolates without asking `move` to mark anything.

    Each fixed step notes the transforms before and after it. A row is drawn between the two only while it
    still is where the step left it, so a move made at any other time shows at once. NaN means "no step yet".
    """

    declared_state = (
        Kept("alpha", holds=float),
        Kept("has teleports", "has_teleports", bool),
        Kept("is chosen", "_any_chosen", bool),
        Kept("is active", "_is_active", bool),
        Kept("is turning", "_is_turning", bool),
    )

    def __init__(self, world: World) -> None:
        self._world = world
        self.alpha = 0.0
        """How far the frame is past the last step. It holds still while the scene is suspended."""
        self.choices = world.column("interpolate", np.int8)
        """1 or -1 where `entity.interpolate` was set, 0 where the components decide."""
        self.rigid = world.column("rigid", np.int8)
        """Above 0 where physics moves a row, whose shape must then not change as it turns."""
        self.arrivals = world.column("arrivals", np.float64, (2,), np.nan)
        """Where a row has teleported to since physics last stepped: NaN if nowhere, infinity if not known."""
        self.has_teleports = False
        self._before = world.column("before", np.float64, (2,), np.nan)
        self._after = world.column("after", np.float64, (2,), np.nan)
        self._turn_before = world.column("turn before", np.float64, (), np.nan)
        self._turn_after = world.column("turn after", np.float64, (), np.nan)
        self._any_chosen = False
        self._version = -1
        self._span: slice | None = None
        self._traces: tuple[_Trace, ...] = ()
        self._smooth: NDArray[np.bool_] | None = None
        """Which rows of the span are interpolated, unless all are. The others never get an "after"."""
        self._begun_at: int | None = None
        """The version at the start of the step, unless some row has been forgotten since."""
        self._is_active = False
        self._is_turning = False

    def begin_step(self) -> None:
        if self._smooth_span():
            for trace in self._traces:
                trace.before[...] = trace.now
        self._begun_at = self._version

    def end_step(self) -> None:
        self._is_active = self._smooth_span() is not None
        if not self._is_active:
            return
        _, turns = self._traces
        if self._begun_at != self._version and np.count_nonzero(fresh := np.isnan(turns.before)):
            for trace in self._traces:
                np.putmask(trace.before, fresh, trace.now)
        for trace in self._traces:
            if self._smooth is None:
                trace.after[...] = trace.now
            else:
                np.putmask(trace.after, self._smooth, trace.now)
        self._is_turning = turns.before.tobytes() != turns.now.tobytes()

    def snap(self, row: int) -> None:
        """Forget where a row came from, so that it is not drawn on its way here."""
        world = self._world
        self._before.view[2 * row] = world.xs[row]
        self._before.view[2 * row + 1] = world.ys[row]
        self._turn_before.view[row] = world.rotations.view[row]
        self._after.view[2 * row] = self._turn_after.view[row] = np.nan
        self.arrivals.view[2 * row], self.arrivals.view[2 * row + 1] = world.xs[row], world.ys[row]
        self.has_teleports = True

    def note_new_parent(self, row: int) -> None:
        """Forget where a row was a step ago, which was relative to another parent."""
        self.forget(row)
        self.arrivals.array[row], self.has_teleports = np.inf, True

    def forget_teleports(self) -> None:
        if self.has_teleports:
            self.has_teleports = False
            self.arrivals.array.fill(np.nan)

    def forget(self, rows: Rows | int) -> None:
        """Treat rows as if they had just been spawned."""
        self._after.array[rows] = self._turn_after.array[rows] = self._turn_before.array[rows] = np.nan
        self._begun_at = None

    def choose(self, rows: Rows | int, interpolate: bool) -> None:
        """Turn interpolation on or off for rows, whatever their components."""
        self.choices.array[rows] = 1 if interpolate else -1
        if not interpolate:
            self.forget(rows)
        self._any_chosen = True
        self._version, self._begun_at = -1, None

    def close(self) -> None:
        """Let go of the columns' arrays, since a game may keep an entity of a scene that has ended."""
        self._version, self._traces = -1, ()

    def _smooth_span(self) -> slice | None:
        """Return the rows from the first interpolated one to the last."""
        world = self._world
        if self._version != world.version:
            self._version, self._span, self._traces = world.version, None, ()
            by_archetype = [archetype.interpolates for archetype in world.archetypes.all]
            if self._any_chosen or any(by_archetype):
                archetypes, choices = (
                    world.archetype_ids.array[: world.used],
                    self.choices.array[: world.used],
                )
                smooth = np.array(by_archetype).take(archetypes)
                if self._any_chosen:
                    smooth = np.where(choices == 0, smooth, (choices > 0) & (archetypes != 0))
                rows = smooth.nonzero()[0]
                if len(rows):
                    self._span = span = slice(int(rows[0]), int(rows[-1]) + 1)
                    self._smooth = smooth[span] if len(rows) < span.stop - span.start else None
                    self._traces = (
                        _Trace(span, world.positions, self._before, self._after),
                        _Trace(span, world.rotations, self._turn_before, self._turn_after),
                    )
        return self._span

    def in_world(self, rows: Rows, *, interpolated: bool) -> Pose:
        pose = self._local(rows, interpolated)
        if not self._world.child_count:
            return pose
        parents = gather(self._world.parents.array, rows)
        below = (parents >= 0).nonzero()[0]
        if not len(below):
            return pose
        above = self.in_world(parents[below].astype(np.intp), interpolated=interpolated)
        is_turned = above.shears is not None or np.count_nonzero(above.rotations)
        if not (is_turned or (self._world.is_scaled and np.count_nonzero(above.scales != 1))):
            positions = pose.positions.copy()  # Most parents only move their children.
            _points(positions)[below] += _points(above.positions)
            return Pose(positions, pose.rotations, pose.scales)
        own = Pose(pose.positions.take(below, 0), pose.rotations[below], pose.scales.take(below, 0))
        children = _children(above, own)
        if above.shears is not None or np.count_nonzero(own.rotations):
            children = _sheared(children, above, own, gather(self.rigid.array, rows)[below] != 0)
        shears = None if children.shears is None else np.zeros(len(parents))
        pose = Pose(pose.positions.copy(), pose.rotations.copy(), pose.scales.copy(), shears)
        for array, values in zip(pose, children, strict=True):
            if array is not None:
                array[below] = values
        return pose

    def _local(self, rows: Rows, interpolated: bool) -> Pose:
        world = self._world
        positions, rotations = gather(world.positions.array, rows), gather(world.rotations.array, rows)
        if interpolated and self._is_active and self._meets_span(rows):
            behind = gather(self._before.array, rows) - positions
            behind *= 1.0 - self.alpha
            np.copyto(
                _points(behind), 0, where=_points(positions) != _points(gather(self._after.array, rows))
            )
            behind += positions
            positions = behind
            if self._is_turning:
                turn: Any = gather(self._turn_before.array, rows) - rotations
                turn -= 360.0 * np.rint(turn / 360.0)
                settled = rotations == gather(self._turn_after.array, rows)
                rotations = np.where(settled, rotations + turn * (1.0 - self.alpha), rotations)
        return Pose(positions, rotations, gather(world.scales.array, rows))

    def _meets_span(self, rows: Rows) -> bool:
        span = self._smooth_span()
        if span is None:
            return False
        return not isinstance(rows, slice) or (rows.start < span.stop and span.start < rows.stop)

    def of_row(self, row: int, *, interpolated: bool) -> tuple[Vec2, float, Vec2]:
        """Return one row's position, rotation and scale in world space, for what cannot be sheared."""
        return self.placement(row, interpolated=interpolated)[:3]

    def placement(self, row: int, *, interpolated: bool) -> Placement:
        """Return one row's transform in world space, without NumPy's overhead."""
        world = self._world
        x, y, rotation = world.xs[row], world.ys[row], world.rotations.view[row]
        scale = new_tuple(Vec2, (world.scales.view[2 * row], world.scales.view[2 * row + 1]))
        if interpolated and self._is_active:
            before, after, rest = self._before.view, self._after.view, 1.0 - self.alpha
            if x == after[2 * row] and y == after[2 * row + 1]:
                x, y = x + (before[2 * row] - x) * rest, y + (before[2 * row + 1] - y) * rest
            if rotation == self._turn_after.view[row]:
                rotation += ((self._turn_before.view[row] - rotation + 180.0) % 360.0 - 180.0) * rest
        parent = world.parents.view[row]
        if parent < 0:
            return new_tuple(Placement, (new_tuple(Vec2, (x, y)), rotation, scale, 0.0))
        above = self.placement(parent, interpolated=interpolated)
        return above.child((x, y), rotation, scale, self.rigid.view[row] != 0)


def _children(parents: Pose, own: Pose) -> Pose:
    """Do what `Placement.child` does for many, as if all were rigid."""
    places = _stretched(parents, own.positions)
    if np.count_nonzero(parents.rotations):
        places = turned(places, parents.rotations)
    turns = np.where(parents.scales[:, 0] * parents.scales[:, 1] < 0, -own.rotations, own.rotations)
    return Pose(places + parents.positions, parents.rotations + turns, parents.scales * own.scales)


def _sheared(children: Pose, parents: Pose, own: Pose, is_rigid: NDArray[np.bool_]) -> Pose:
    """Correct the children that are not rigid and whose parents are stretched unevenly."""
    across, down = parents.scales.T
    is_uneven = np.abs(across) != np.abs(down)
    bent = ~is_rigid & (is_uneven if parents.shears is None else is_uneven | (parents.shears != 0))
    if not bent.any():
        return children
    (cos, sin), signs = direction(own.rotations), np.copysign(1.0, across)
    xs, ys = _stretched(parents, np.column_stack((cos, sin))).T * signs
    turns = children.rotations - parents.rotations
    mended = (np.degrees(atan2(ys, xs)) - turns + 180.0) % 360.0 - 180.0
    second = turned(_stretched(parents, np.column_stack((-sin, cos))), -turns - mended)
    scales = np.column_stack((hypot(xs, ys) * signs, second[:, 1])) * own.scales
    shears = np.where(bent, second[:, 0] * own.scales[:, 1], 0.0)
    bent &= own.rotations != 0  # The others keep their exact numbers.
    return Pose(
        children.positions,
        np.where(bent, children.rotations + mended, children.rotations),
        np.where(bent[:, None], scales, children.scales),
        shears,
    )


def _stretched(parents: Pose, points: NDArray[np.float64]) -> NDArray[np.float64]:
    stretched = points * parents.scales
    if parents.shears is not None:
        stretched[:, 0] += points[:, 1] * parents.shears
    return stretched
