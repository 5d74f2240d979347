"""Stepping the bodies: columns go to pymunk in bulk, and the results come back the same way."""

from __future__ import annotations

import math
import struct
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch
from pymunk.space import SolverMode

from tickwright.core.vec2 import Vec2
from tickwright.physics import checks
from tickwright.physics.bodies import few
from tickwright.physics.bodies.sweep import Sweep
from tickwright.physics.bodies.sync import place_child
from tickwright.physics.columns import CHARACTER, DYNAMIC, FARTHEST, KINEMATIC, MOVER
from tickwright.world.column import NO_ROWS, Column, Rows, gather, rows_from

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Body
    from tickwright.physics.simulation import Simulation

Floats: TypeAlias = NDArray[np.float64]

_FIELDS = batch.BodyFields
_READ = _FIELDS.ANGLE | _FIELDS.POSITION | _FIELDS.VELOCITY | _FIELDS.ANGULAR_VELOCITY
_WRITTEN = _READ | _FIELDS.FORCE | _FIELDS.TORQUE
_ANGLE, _POSITION, _VELOCITY, _SPIN = 0, slice(1, 3), slice(3, 5), 5
_DEGREES = 180 / math.pi
_POSE = np.dtype((np.void, 24))
_START, _RESULT = struct.Struct("9d"), struct.Struct("6d")
CROWD = 256
"""From this many dynamic bodies on, the processor's vector instructions solve contacts. They work in another
order, so smaller scenes, which gain nothing, keep the solver that every machine has."""
_SOLVER_BUDGET, _FEWEST_PASSES, _MOST_PASSES = 4000, 10, 80


class Dynamics:
    """Arrays here have a row for each body that is not static, in the order in which they were made."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world = simulation.world
        self.columns = simulation.columns
        self.sweep = Sweep(simulation)
        self.moves = 0
        """Counts the steps in which something other than a character may have moved."""
        self._plain_tuning: list[bytes] = []
        """The columns of drag and gravity, when they were last found to hold only defaults."""
        self._left_counts: tuple[object, ...] = ()
        self._left_spins = b""
        self._key = (-1, -1)
        self._indices: NDArray[np.intp] = np.empty(0, np.intp)
        self._rows: Rows = NO_ROWS
        self._few: list[int] = []
        """The rows again, if they are few enough to be taken one at a time."""
        self._slots: NDArray[np.intp] = np.empty(0, np.intp)
        """Where each body stands in pymunk's batches."""
        self._few_slots: list[int] = []
        self._roles: NDArray[np.int8] = np.empty(0, np.int8)
        self._others: NDArray[np.intp] = np.empty(0, np.intp)
        """The bodies that are not dynamic."""
        self._outgoing: Floats = np.empty((0, 9))
        self._incoming: Floats = np.empty((0, 6))
        self._gravity: Vec2 | None = None
        self._has_motion = False
        """Some body is not a character."""
        self._writer, self._reader = batch.Buffer(), batch.Buffer()

    def step(self, seconds: float) -> None:
        simulation = self.simulation
        self._find_bodies()
        if not self._has_motion:  # characters move themselves, so only contacts are left to find
            for body in simulation.bodies.characters.values():
                body.native.position = body.pose()[:2]
            simulation.space.step(seconds)
            return
        is_calm = self._counts() == self._left_counts and self._has_same_motion()
        if not is_calm and self._few and (states := few.begin(simulation, self._few, seconds)):
            self._send_few(states, seconds)
        else:
            self._begin(is_calm, seconds)
        if self._gravity is not simulation.physics.gravity:
            self._gravity = simulation.space.gravity = simulation.physics.gravity
        simulation.space.step(seconds)
        self._reader.clear()
        batch.get_space_bodies(simulation.space, _READ, self._reader)
        received = self._incoming.data
        results = [_RESULT.unpack_from(received, _RESULT.size * slot) for slot in self._few_slots]
        if not (results and few.store(simulation, self._few, results, seconds)):
            self._store(self._last_state(), seconds)
        simulation.transforms.accept()
        self._left_counts, self._left_spins = self._counts(), self._bytes_of(self.columns.angular_velocity)
        self.moves += 1

    def _last_state(self) -> Floats:
        """Return the angle, position, velocity and spin of each, as pymunk had them after the last step."""
        return self._incoming.take(self._slots, axis=0)

    def _begin(self, is_calm: bool, seconds: float) -> None:
        """Tell pymunk what has changed. `is_calm` says that the game has touched no body."""
        state, pushes = (self._last_state(), np.zeros((len(self._slots), 3))) if is_calm else self._gather()
        if len(self._others) < len(state):
            is_calm &= not self._apply_drag_and_gravity(state, pushes, seconds)
            if not is_calm:
                self._keep_kicks_out_of_walls(state, pushes, seconds)
        if len(self._others):
            self._drive_others(state, seconds)
            pushes[self._others] = 0
        is_slow = self._few and self.sweep.are_slow(self._few, state.tolist(), seconds)
        stopped = [] if is_slow else self._shorten(state, seconds)
        if is_calm and 16 * (len(self._others) + len(stopped)) <= len(state):
            self._send_some(state, [*self._others.tolist(), *stopped])
        else:
            self._send_all(np.concatenate((state, pushes), axis=1))

    def _shorten(self, state: Floats, seconds: float) -> list[int]:
        starts, velocities = state[:, _POSITION], state[:, _VELOCITY]
        return self.sweep.shorten(self._indices, self._roles, starts, velocities, seconds)

    def _counts(self) -> tuple[object, ...]:
        return self._key, self.simulation.transforms.moves, self.simulation.bodies.version

    def _has_same_motion(self) -> bool:
        """Tell that the game has given no body a velocity, a spin or a force since the last step."""
        columns = self.columns
        return (
            self._bytes_of(columns.velocity) == self._bytes_of(columns.solved)
            and self._bytes_of(columns.angular_velocity) == self._left_spins
            and self._bytes_of(columns.force) == bytes(24 * len(self._indices))
        )

    def _bytes_of(self, column: Column) -> bytes:
        return gather(column.array, self._rows).tobytes()

    def _send_all(self, both: Floats) -> None:
        self._outgoing[self._slots] = both
        batch.set_space_bodies(self.simulation.space, _WRITTEN, self._writer)

    def _send_few(self, states: list[few.State], seconds: float) -> None:
        simulation = self.simulation
        if not self.sweep.are_slow(self._few, states, seconds):
            both = np.array(states)
            self._shorten(both, seconds)
            self._send_all(both)
            return
        sent = self._outgoing.data
        for slot, state in zip(self._few_slots, states, strict=True):
            _START.pack_into(sent, _START.size * slot, *state)
        batch.set_space_bodies(simulation.space, _WRITTEN, self._writer)

    def _send_some(self, state: Floats, indices: list[int]) -> None:
        for index in indices:
            body = self._body(index).native
            angle, x, y, vx, vy, spin = state[index].tolist()
            body.angle, body.position, body.velocity, body.angular_velocity = angle, (x, y), (vx, vy), spin

    def _body(self, index: int) -> Body:
        return self.simulation.bodies.members[self.world.ids.view[self._indices[index]]].body

    def _find_bodies(self) -> None:
        world, columns = self.world, self.columns
        key = self.simulation.bodies.bodies_version, world.layout
        if key == self._key:
            return
        self._key = key
        alive = world.archetype_ids.array[: world.used] != 0
        self._indices = (alive & (columns.role.array[: world.used] >= MOVER)).nonzero()[0]
        self._rows = rows_from(self._indices)
        self._few = self._indices.tolist() if len(self._indices) <= few.LIMIT else []
        self._roles = columns.role.array[self._indices]
        self._others = (self._roles != DYNAMIC).nonzero()[0]
        self._has_motion = bool((self._roles != CHARACTER).any())
        self._choose_solver(len(self._indices) - len(self._others))
        # pymunk would never free arrays of its own. These have room to spare, so that it does not grow them.
        room = len(self.simulation.space.bodies) + 8
        handles = np.zeros(room, np.uintp)
        self._incoming, self._outgoing = np.zeros((room, 6)), np.zeros((room, 9))
        self._writer.set_float_buf(self._outgoing)
        self._reader.set_float_buf(self._incoming)
        self._reader.set_int_buf(handles)
        self._reader.clear()
        batch.get_space_bodies(self.simulation.space, _FIELDS.BODY_ID, self._reader)
        order = handles.argsort()
        self._slots = order[np.searchsorted(handles[order], columns.handle.array[self._indices])]
        self._few_slots = self._slots.tolist() if self._few else []

    def _choose_solver(self, bodies: int) -> None:
        """Few bodies can afford many passes over their contacts, which is what keeps a stack standing."""
        space = self.simulation.space
        space.iterations = min(max(_SOLVER_BUDGET // max(bodies, 1), _FEWEST_PASSES), _MOST_PASSES)
        mode = SolverMode.AUTO if bodies >= CROWD else SolverMode.BASELINE
        if space.solver_mode != mode:
            space.solver_mode = mode

    def _gather(self) -> tuple[Floats, Floats]:
        """Return the state as the columns have it, and take the forces and torques."""
        columns, rows = self.columns, self._rows
        both, pose = np.empty((len(self._indices), 9)), gather(columns.pose.array, rows)
        np.radians(pose[:, 2], out=both[:, _ANGLE])
        _pairs(both[:, _POSITION])[:] = _pairs(pose[:, :2])
        _pairs(both[:, _VELOCITY])[:] = _pairs(gather(columns.velocity.array, rows))
        np.radians(gather(columns.angular_velocity.array, rows), out=both[:, _SPIN])
        both[:, 6:] = gather(columns.force.array, rows)
        columns.force.array[rows] = 0
        if not _is_modest(both):
            for index in _unusable(both[:, 3:]):
                self._halt(index, "was given a velocity that is not a usable number")
                both[index, 3:] = 0
        return both[:, :6], both[:, 6:]

    def _halt(self, index: int, cause: str) -> None:
        row = self._indices[index]
        self.columns.velocity.array[row] = self.columns.angular_velocity.array[row] = 0
        self.simulation.report(f"The body of {self._body(index).entity} {cause}; it was stopped.")

    def _tuning(self, name: str, low: float, default: float) -> Floats | None:
        """Return a column of settings, or None if all are the default. Batches write there unchecked."""
        column = getattr(self.columns, name).array
        values: Floats = gather(column, self._rows)
        if not np.count_nonzero(values != default):
            return None
        for index in (~((values >= low) & (values <= checks.LIMIT))).nonzero()[0].tolist():
            self.simulation.report(f"{self._body(index).entity} cannot have the {name} {values[index]}.")
            values[index] = column[self._indices[index]] = default
        return values

    def _apply_drag_and_gravity(self, state: Floats, pushes: Floats, seconds: float) -> bool:
        """Return whether any body has drag or a gravity of its own."""
        columns = self.columns.damping, self.columns.angular_damping, self.columns.gravity_scale
        tuning = [self._bytes_of(column) for column in columns]
        if tuning == self._plain_tuning:
            return False
        if (damping := self._tuning("damping", 0.0, 0.0)) is not None:
            state[:, _VELOCITY] *= _decay(seconds * damping)[:, None]
        if (angular := self._tuning("angular_damping", 0.0, 0.0)) is not None:
            state[:, _SPIN] *= _decay(seconds * angular)
        if (scale := self._tuning("gravity_scale", -checks.LIMIT, 1.0)) is not None:
            weight = gather(self.columns.mass.array, self._rows) * (scale - 1)
            pushes[:, :2] += np.outer(weight, self.simulation.physics.gravity)
        if damping is None and angular is None and scale is None:
            self._plain_tuning = tuning
            return False
        return True

    def _keep_kicks_out_of_walls(self, state: Floats, pushes: Floats, seconds: float) -> None:
        """Chipmunk moves bodies before it solves contacts, so a velocity that a game sets at every step
        would drive a body through a wall. What goes into a contact is therefore applied as a force."""
        columns = self.columns
        solved = gather(columns.solved.array, self._rows)
        change = np.abs(gather(columns.velocity.array, self._rows) - solved)
        if change.max() * seconds <= few.SMALL_KICK:
            return
        kicked = (change.max(axis=1) * seconds > few.SMALL_KICK) & (self._roles == DYNAMIC)
        for index in kicked.nonzero()[0].tolist():
            body = self._body(index).native
            contacts: list[tuple[pymunk.Vec2d, pymunk.Vec2d]] = []
            body.each_arbiter(_note_contact, contacts)
            if contacts:
                wanted = velocity = Vec2(*state[index, _VELOCITY].tolist())
                for normal, other in contacts:
                    allowed = max(normal.dot(solved[index].tolist()), normal.dot(other))
                    velocity -= normal * max(velocity.dot(normal) - allowed, 0.0)
                state[index, _VELOCITY] = velocity
                pushes[index, :2] += (wanted - velocity) * (body.mass / seconds)

    def _drive_others(self, state: Floats, seconds: float) -> None:
        """Give what game code has moved the velocity of that move, so that it pushes and carries bodies."""
        columns, others = self.columns, self._others
        if len(others) <= few.LIMIT:
            state[others] = [
                few.drive(self.simulation, row, seconds) for row in self._indices[others].tolist()
            ]
            return
        rows, roles = self._indices[others], self._roles[others]
        pose = columns.pose.array[rows, :3]
        motion = np.column_stack((columns.velocity.array[rows], columns.angular_velocity.array[rows]))
        motion = np.where((roles == KINEMATIC)[:, None], motion, 0.0)
        pose[roles == CHARACTER, 2] = 0
        moved = np.nan_to_num(pose - columns.stepped.array[rows])
        moved[roles == CHARACTER] = 0
        if moved.any():
            moved[:, 2] = (moved[:, 2] + 180) % 360 - 180
            moved[np.hypot(moved[:, 0], moved[:, 1]) > few.LONGEST_SHOVE] = 0
            for index in moved.any(axis=1).nonzero()[0].tolist():
                if self._body(others[index]).take_teleport():
                    moved[index] = 0
            pose -= moved
            motion += moved / seconds
        state[others, _ANGLE], state[others, _POSITION] = np.radians(pose[:, 2]), pose[:, :2]
        state[others, _VELOCITY], state[others, _SPIN] = motion[:, :2], np.radians(motion[:, 2])

    def _store(self, result: Floats, seconds: float) -> None:
        world, columns, rows, others = self.world, self.columns, self._rows, self._others
        pose = np.empty((len(result), 3))
        _pairs(pose[:, :2])[:] = _pairs(result[:, _POSITION])
        np.multiply(result[:, _ANGLE], _DEGREES, out=pose[:, 2])
        velocity, spin = result[:, _VELOCITY], result[:, _SPIN] * _DEGREES
        if len(others):
            at = self._indices[others]
            velocity[others], spin[others] = columns.velocity.array[at], columns.angular_velocity.array[at]
            travel = np.column_stack((velocity[others], spin[others])) * seconds
            pose[others] = columns.pose.array[at, :3] + travel * (self._roles[others] == KINEMATIC)[:, None]
        if not _is_modest(result):
            for index in _unusable(result):
                self._halt(index, "was thrown out of the world by its forces or joints")
                pose[index], velocity[index], spin[index] = columns.pose.array[self._indices[index], :3], 0, 0
                self.simulation.bodies.discard(self._body(index))
        _pairs(columns.velocity.array)[rows] = _pairs(columns.solved.array)[rows] = _pairs(velocity)
        columns.angular_velocity.array[rows] = spin
        if world.child_count and np.count_nonzero(gather(world.parents.array, rows) >= 0):
            self._store_with_parents(pose)
        else:
            _pairs(world.positions.array)[rows], world.rotations.array[rows] = _pairs(pose[:, :2]), pose[:, 2]
        columns.pose.array[:, :3].view(_POSE)[rows] = pose.view(_POSE)
        columns.stepped.array[rows] = pose

    def _store_with_parents(self, pose: Floats) -> None:
        world = self.world
        is_root = world.parents.array[self._indices] < 0
        roots = self._indices[is_root]
        world.positions.array[roots], world.rotations.array[roots] = pose[is_root, :2], pose[is_root, 2]
        travel = pose - self.columns.pose.array[self._indices, :3]
        children = (~is_root & ((self._roles == DYNAMIC) | travel.any(axis=1))).nonzero()[0].tolist()
        for index in sorted(children, key=self._depth):
            entity, target = self._body(index).entity, pose[index]
            if self._roles[index] != DYNAMIC:  # it goes with its parent, and at its own velocity on top
                target = self.simulation.transforms.world_pose(entity)[:3] + travel[index]
            place_child(entity, *target.tolist())

    def _depth(self, index: int) -> int:
        depth, row = 0, self._indices[index]
        while (row := self.world.parents.view[row]) >= 0:
            depth += 1
        return depth


def _pairs(values: Floats) -> NDArray[np.complex128]:
    """View (n, 2) as single numbers, which NumPy copies in one loop and not in n."""
    return values.view(np.complex128)


def _decay(x: Floats) -> Floats:
    """Return nearly exp(-x). NumPy's own gives different last digits on different processors."""
    return 1 / (1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4))))


def _is_modest(values: Floats) -> bool:
    """Tell in one pass that nothing is `_unusable`. False means that something may be."""
    return bool(np.vdot(values, values) <= FARTHEST**2)


def _unusable(values: Floats) -> list[int]:
    """Return the rows that hold a NaN or a number too large."""
    return [int(index) for index in np.flatnonzero(~(np.abs(values) <= FARTHEST).all(axis=1))]


def _note_contact(arbiter: pymunk.Arbiter, contacts: list[tuple[pymunk.Vec2d, pymunk.Vec2d]]) -> None:
    contacts.append((arbiter.normal, arbiter.bodies[1].velocity))
