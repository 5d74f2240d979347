"""No tunnelling: what is fast, or was moved by game code, is swept along its path."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from tickwright.core.math import hypot, lengths
from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.broad_phase import SAFE, BroadPhase
from tickwright.physics.bodies.pairs import ONE_WAY_SLOPE, Meeting
from tickwright.physics.bodies.parts import Part
from tickwright.physics.bodies.seams import is_seam
from tickwright.physics.bodies.solver import ANGLE, POSE, POSITION, SPIN, VELOCITY, Floats
from tickwright.physics.columns import DYNAMIC, STATIC
from tickwright.physics.convex import meeting_point
from tickwright.physics.obstacle import Obstacle
from tickwright.settings import MOST_SUBSTEPS
from tickwright.world.entity import Entity, row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_SINK = 0.1
"""A swept body is stopped this many pixels inside, so that pymunk finds the contact."""
_GRAZE = 0.3
"""A path that gets no deeper than this many pixels hits nothing."""
_BRISK, _FEW = 1.5, 16
"""While few go faster than this many pixels a step, they are all swept, so that they land without sinking."""
_GAIN = 3.0
"""Within a step, being hit makes no body faster than this times the fastest."""
_NUDGE = 64.0
"""Setting a dynamic body's position farther off than this puts it there, as a respawn means to."""
_SAME_FACE = 0.999
"""Normals whose product is above this belong to one flat face."""


class _Impact(NamedTuple):
    when: float
    """As a share of the path."""
    mover: int
    other: int
    """-1 for something static."""
    meeting: Meeting
    """Its speed is in pixels for the whole path."""


class Sweep:
    """A path is a body's pose in a state, and a motion. Arrays here are in the solver's order."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.solver = simulation.solver
        self.broad_phase = BroadPhase(simulation)
        self._landing: list[int] = []
        """The bodies that will hit something static in this step."""

    def stop_moves(self, state: Floats, moves: Floats) -> None:
        """Take back, from dynamic bodies that game code has moved or mirrored, what would enter a wall."""
        solver, mirrored, broad = self.solver, self.simulation.bodies.mirrored, self.broad_phase
        if not (mirrored or np.count_nonzero(moves.compress(solver.is_dynamic, 0))):
            return
        moves = moves * solver.is_dynamic[:, None]
        for index in np.flatnonzero(lengths(*moves.T) > _NUDGE).tolist():
            moves[index] = self._travelled(solver.body(index).entity, Vec2(*moves[index].tolist()))
        for body, shift in mirrored.items():
            moves[solver.rows.searchsorted(row_of(body.entity))] += shift
        mirrored.clear()
        starts, moved = state[:, POSE].copy(), np.flatnonzero(moves.any(axis=1))
        starts[:, POSITION] -= moves
        broad.measure()
        boxes, walls = broad.boxes(starts, moves), dict[int, list[tuple[int, Part]]]()
        for index, part in broad.static_pairs(moved, boxes):
            walls.setdefault(index, []).append((-1, part))
        for index, other in broad.pairs(moved, (~solver.is_dynamic).nonzero()[0], boxes):
            walls.setdefault(index, []).extend((other, part) for part in solver.body(other).parts())
        for index, near in walls.items():
            for _ in range(3):  # it slides along what it hits
                found = [
                    hit
                    for other, part in near
                    for hit in self._impacts(starts, moves, index, other, part, 1e-6)
                ]
                if (stop := self._cross_until_stopped(found)) is None:
                    state[index, POSITION] = starts[index, POSITION] + moves[index]
                    break
                when, _, _, (_, _, _, nx, ny, closing) = stop
                state[index, POSITION] = starts[index, POSITION] = (
                    starts[index, POSITION] + moves[index] * when
                )
                moves[index] = (moves[index] + (nx * closing, ny * closing)) * (1 - when)

    def _cross_until_stopped(self, found: list[_Impact]) -> _Impact | None:
        """Report the triggers that a move passes, and return the first solid thing that it meets."""
        for impact in sorted(found, key=lambda impact: impact.when):
            if not impact.meeting.is_trigger:
                return impact
            self.simulation.pairs.cross(impact.meeting._replace(speed=0.0))
        return None

    def _travelled(self, entity: Entity, move: Vec2) -> Vec2:
        """Return the part of a long move that passed through the world."""
        is_listed = entity.id in self.simulation.travels
        travel = self.simulation.transforms.take_travel(entity) if is_listed else Vec2()
        return move if (move - travel).length <= _NUDGE else travel

    def look_ahead(self, state: Floats, seconds: float, substeps: int) -> tuple[int, bool]:
        """Have maps load what bodies may reach in this step, and note who will land.

        Return the substeps that it needs, and whether all is too slow for any of them to need a sweep.
        """
        solver, broad, self._landing = self.solver, self.broad_phase, []
        broad.measure()
        motions, arcs = (
            state[:, VELOCITY] * seconds,
            np.abs(state[:, SPIN]) * broad.lever * math.radians(seconds),
        )
        lengths = _lengths(motions)
        if self.simulation.physics.streams:
            for box in broad.boxes(state, motions)[~solver.is_asleep].tolist():
                self.simulation.index.load(box)
        farthest = float((lengths + arcs).max())
        brisk = (solver.is_dynamic & (lengths > _BRISK)).nonzero()[0] if farthest > _BRISK else ()
        if 0 < len(brisk) <= _FEW:
            for index, part in broad.static_pairs(np.asarray(brisk), broad.boxes(state, motions)):
                if self._impacts(state, motions, index, -1, part, _BRISK):
                    self._landing.append(index)
        falling = self.simulation.physics.gravity.length * (seconds * seconds)
        if _GAIN * (farthest + falling) <= substeps * broad.safest:
            return substeps, not self._landing
        return self._substeps_for_turns(state, motions, arcs, substeps), False

    def _substeps_for_turns(self, state: Floats, motions: Floats, arcs: Floats, substeps: int) -> int:
        """Return at least `substeps`, and enough that nothing turns through what is near it."""
        broad = self.broad_phase
        if not len(turning := (arcs > substeps * broad.safe).nonzero()[0]):
            return substeps
        boxes, near = broad.boxes(state, motions), list[tuple[int, Part]]()
        near += broad.static_pairs(turning, boxes)
        for index, other in broad.pairs(turning, np.arange(len(state)), boxes):
            near += ((index, part) for part in self.solver.body(other).parts())
        for index, fixed in near:
            for part in self.solver.body(index).parts():
                if _can_meet(part, fixed) and (part.trigger or fixed.trigger or fixed.body.role != STATIC):
                    needed = arcs[index] / (SAFE * max(part.depth + fixed.depth, _GRAZE))
                    substeps = max(substeps, min(math.ceil(needed), MOST_SUBSTEPS))
        return substeps

    def hold_back(self, state: Floats, seconds: float) -> Floats:
        """Return a state from which each dynamic body ends the substep on the first thing in its way.

        It is the same array if nothing is held back. What is passed without being stopped is reported.
        """
        broad = self.broad_phase
        if not self._landing and np.abs(state[:, VELOCITY]).max() * seconds * math.sqrt(2) <= broad.safest:
            return state
        motions = state[:, VELOCITY] * seconds
        is_fast = _lengths(motions) > broad.safe
        is_swept = is_fast.copy()
        is_swept[self._landing] = True
        if not len(swept := is_swept.nonzero()[0]):
            return state
        boxes, found = broad.boxes(state, motions), []
        for index, part in broad.static_pairs(swept, boxes):
            found += self._impacts(state, motions, index, -1, part, _GRAZE)
        for index, other in broad.closing_pairs(is_fast, state, motions, boxes):
            for part in self.solver.body(other).parts():
                found += self._impacts(state, motions, index, other, part, _GRAZE)
        return self._stop(state, motions, found, seconds) if found else state

    def _impacts(
        self, state: Floats, motions: Floats, index: int, other: int, fixed: Part, slightest: float
    ) -> list[_Impact]:
        """Return where a body's parts meet another part. pymunk is left to find a touch that is slight."""
        (x, y, angle), (own_dx, own_dy) = state[index, POSE].tolist(), motions[index].tolist()
        other_x, other_y, other_angle = state[other, POSE].tolist() if other >= 0 else fixed.body.pose()
        other_dx, other_dy = motions[other].tolist() if other >= 0 else (0.0, 0.0)
        dx, dy, found = own_dx - other_dx, own_dy - other_dy, []
        for part in self.solver.body(index).parts():
            if not _can_meet(part, fixed):
                continue
            moving, still = part.simulated.placed(0, 0, angle), fixed.simulated.placed(0, 0, other_angle)
            obstacle, is_solid = (
                Obstacle(moving, still, other_x, other_y),
                not (part.trigger or fixed.trigger),
            )
            is_blocked = is_solid and DYNAMIC in (part.body.role, fixed.body.role)
            graze = min(_GRAZE, part.depth / 2) if is_solid else 0.0
            if is_blocked and obstacle.is_near(x, y, 0) and (gap := obstacle.gap(x, y))[0] < -graze:
                if part.one_way or fixed.one_way:
                    continue
                when, (_, nx, ny) = 0.0, gap
            elif entry := obstacle.cast(x, y, dx, dy, graze):
                when, _, nx, ny = entry
            else:
                continue
            closing = -(dx * nx + dy * ny)
            is_wrong_way = (fixed.one_way and ny > -ONE_WAY_SLOPE) or (part.one_way and ny < ONE_WAY_SLOPE)
            if (is_solid and is_wrong_way) or (is_blocked and closing <= min(slightest, SAFE * part.depth)):
                continue
            when = max(when - graze * (1 - _SINK / _GRAZE) / closing, 0.0) if closing > 0 else 0.0
            there = still.placed(other_x + other_dx * when, other_y + other_dy * when)
            point = meeting_point(moving.placed(x + own_dx * when, y + own_dy * when), there, nx, ny)
            spot = Vec2(nx, ny) * there.radius + there.nearest(*point)
            if not (is_blocked and other < 0 and is_seam(self.solver.space, part, fixed, [spot], nx, ny)):
                found.append(_Impact(when, index, other, Meeting(part, fixed, point, nx, ny, closing)))
        return found

    def _stop(self, state: Floats, motions: Floats, found: list[_Impact], seconds: float) -> Floats:
        held, stops, is_dynamic = state.copy("F"), dict[int, float](), self.solver.is_dynamic
        for impact in sorted(found, key=lambda impact: impact[:3]):
            when, index, other, meeting = impact
            dynamic = [each for each in (index, other) if each >= 0 and is_dynamic[each]]
            if meeting.is_trigger or not dynamic:
                if when <= min(stops.get(index, 1.0), stops.get(other, 1.0)):
                    self.simulation.pairs.cross(meeting._replace(speed=meeting.speed / seconds))
                continue
            pusher = other if index in dynamic else index
            carried = motions[pusher] if pusher >= 0 and pusher not in dynamic else 0.0
            for each in dynamic:
                if each not in stops:
                    stops[each] = when
                    lost = (motions[each] - carried) * (1 - when)
                    normal = np.array((meeting.nx, meeting.ny))
                    inward = normal * (lost[0] * meeting.nx + lost[1] * meeting.ny)
                    goal = state[each, POSITION] + motions[each]
                    if hypot(*lost) <= SAFE * meeting.a.depth or (
                        other < 0 and self._can_slide(impact, goal - lost, goal - inward, state[each, ANGLE])
                    ):
                        lost = inward  # it goes on along the surface
                    # It has not fallen all the way, and a bounce must not return the speed of a longer fall.
                    scale = self.simulation.columns.gravity_scale.view[self.solver.rows[each]]
                    fall = normal * (
                        self.simulation.physics.gravity.dot(meeting[3:5]) * scale * seconds * (1 - when)
                    )
                    held[each, VELOCITY] -= fall
                    held[each, POSITION] -= lost - fall * seconds
        return held

    def _can_slide(self, impact: _Impact, start: Floats, end: Floats, angle: float) -> bool:
        """Tell whether a body that meets a wall can spend the rest of its path along it, meeting no more."""
        (x0, y0), (x1, y1), (part, fixed, _, nx, ny, _) = start.tolist(), end.tolist(), impact.meeting
        reach, own = float(self.broad_phase.radius[impact.mover]), list(part.body.parts())
        box = min(x0, x1) - reach, min(y0, y1) - reach, max(x0, x1) + reach, max(y0, y1) + reach
        if any(
            near is not fixed and any(p.meets(near) for p in own) for near in self.simulation.index.near(box)
        ):
            return False
        x, y, turn = fixed.body.pose()
        gap = Obstacle(part.simulated.placed(0, 0, angle), fixed.simulated.placed(0, 0, turn), x, y).gap(
            x1, y1
        )
        return gap[0] < 0 and gap[1] * nx + gap[2] * ny > _SAME_FACE


def _can_meet(part: Part, other: Part) -> bool:
    return part.meets(other) and not (part.body.connections and part.body.is_joined_to(other.body))


def _lengths(motions: Floats) -> Floats:
    squares = motions * motions
    lengths: Floats = np.sqrt(squares[:, 0] + squares[:, 1])
    return lengths
