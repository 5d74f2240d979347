"""pymunk's bodies as one array, which can be read and written."""

from __future__ import annotations

import functools
import math
import operator
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pymunk import batch
from pymunk.space import SolverMode

from tickwright.physics.columns import CHARACTER, DYNAMIC, KINEMATIC, MOVER

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Body
    from tickwright.physics.simulation import Simulation

Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]

# A body's state is nine numbers, in pixels, degrees and seconds.
POSITION, ANGLE, VELOCITY, SPIN, FORCE, TORQUE = slice(0, 2), 2, slice(3, 5), 5, slice(6, 8), 8
POSE, MOTION, PUSH = slice(0, 3), slice(3, 6), slice(6, 9)

_BODY, _ARBITER = batch.BodyFields, batch.ArbiterFields
_FIELDS = {
    _BODY.ANGLE: [2],
    _BODY.POSITION: [0, 1],
    _BODY.VELOCITY: [3, 4],
    _BODY.ANGULAR_VELOCITY: [5],
    _BODY.FORCE: [6, 7],
    _BODY.TORQUE: [8],
}
"""In the order of pymunk's batches, with their places in a state."""
_READ = functools.reduce(operator.or_, _FIELDS) | _BODY.BODY_ID
_CONTACT = _ARBITER.BODY_A_ID | _ARBITER.BODY_B_ID | _ARBITER.CONTACT_COUNT | _ARBITER.NORMAL
_NATIVE_ORDER = np.array([[1], [2], [0], [3], [4], [5], [6], [7], [8]])
_UNITS: Floats = np.array([1, 1, 180 / math.pi, 1, 1, 180 / math.pi, 1, 1, 1])
_ROUNDING = np.where(_UNITS == 1, 0, 1e-9)
"""Degrees do not always come back the same from radians."""
_BULK = 24
"""From this many changed bodies on, one call for all costs less than a call for each."""
_CROWD = 256
"""From this many bodies that turn, the processor's vector instructions solve contacts. They work in another
order, so smaller scenes, and those in which nothing turns, keep the solver that every machine has."""
_spare_buffers: list[batch.Buffer] = []
"""pymunk never frees a buffer that it has grown, so scenes share them."""


class Contacts(NamedTuple):
    """The pairs of solid shapes that push on each other, in no order. The index -1 is the static world."""

    ends: Indices
    """Two rows: the first body of each, and the second."""
    normals: Floats
    """From the first to the second."""


class Solver:
    """Arrays here have a row for each body that is not static, oldest first. Its place is its index."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.space = simulation.space
        self.state: Floats = np.empty((0, 9))
        """As pymunk has it."""
        self.is_read = False
        """False while pymunk has stepped on since."""
        self.is_asleep: Flags = np.empty(0, np.bool_)
        self.sleepers = self.awake_dynamic = 0
        self._order = b""
        self.built: tuple[object, ...] = ()
        self._reader, self._writer = batch.Buffer(), batch.Buffer()
        self._anchor = self.space.static_body.id
        self._lay_out()

    def body(self, index: int) -> Body:
        return self.simulation.bodies.members[self.simulation.world.ids.view[self.rows[index]]].body

    def indices_of(self, handles: NDArray[np.uint64]) -> Indices:
        """Return the indices of pymunk's bodies, given their ids."""
        return self._by_handle.take(self._sorted_handles.searchsorted(handles))

    def refresh(self) -> None:
        """Follow the bodies that have come, gone or changed, which may also have woken others."""
        simulation = self.simulation
        if self._layout != (simulation.bodies.bodies_version, simulation.world.layout):
            self._lay_out()
        if self.built != (built := (self._layout, simulation.bodies.version, simulation.constraints.version)):
            self.built = built
            self.read()

    def read(self) -> Floats:
        self.is_read = True
        self._reader.clear()
        batch.get_space_bodies(self.space, _READ, self._reader)
        if (order := self._ids.tobytes()) != self._order:
            # pymunk lists the bodies that are awake, then its static body, then the rest.
            self._order, slots = order, np.empty(len(self.rows) + 1, np.intp)
            indices = self.indices_of(self._ids[: len(slots)])
            slots[indices], self._by_slot = np.arange(len(slots)), indices[:-1]
            self._cells, self.is_asleep = 9 * slots[:-1] + _NATIVE_ORDER, slots[:-1] > slots[-1]
            self.sleepers = int(np.count_nonzero(self.is_asleep))
            self.awake_dynamic = int(np.count_nonzero(self.is_dynamic > self.is_asleep))
        # It is laid out by columns, so that each operation is a few long loops and not many short ones.
        native: Floats = self._native.take(self._cells).T
        self.state = native * _UNITS
        return self.state

    def write(self, state: Floats) -> None:
        """Give pymunk what differs from the last state that was read. That wakes those bodies."""
        differs = np.abs(state - self.state) > _ROUNDING
        changed = np.logical_or.reduce(differs, axis=1).nonzero()[0]
        if len(changed) >= _BULK and not self.sleepers:  # a batch would wake them all
            self._write_all(state, np.logical_or.reduce(differs).tolist())
        elif len(changed):
            self.wake(changed)
            rows = zip(
                changed.tolist(),
                (state.take(changed, 0) / _UNITS).tolist(),
                differs.take(changed, 0).tolist(),
                strict=True,
            )
            for index, (x, y, angle, vx, vy, spin, fx, fy, torque), new in rows:
                native = self.body(index).native
                if new[0] or new[1] or new[2]:
                    native.angle, native.position = angle, (x, y)
                if new[3] or new[4]:
                    native.velocity = vx, vy
                if new[5]:
                    native.angular_velocity = spin
                if new[6] or new[7]:
                    native.force = fx, fy
                if new[8]:
                    native.torque = torque
        self.state = state

    def _write_all(self, state: Floats, is_new: list[bool]) -> None:
        is_new[ANGLE] = is_new[0] = is_new[0] or is_new[1] or is_new[ANGLE]  # each can change the other
        fields = {field: at for field, at in _FIELDS.items() if any(is_new[each] for each in at)}
        columns = [each for at in fields.values() for each in at]
        records = self._native[: (len(state) + 1) * len(columns)].reshape(-1, len(columns))
        records[:-1], records[-1] = state.take(self._by_slot, 0)[:, columns] / _UNITS[columns], 0
        batch.set_space_bodies(self.space, functools.reduce(operator.or_, fields), self._writer)

    def wake(self, indices: Indices) -> None:
        """Wake some bodies, with their islands."""
        if self.sleepers and len(sleepers := indices.compress(self.is_asleep.take(indices))):
            for index in sleepers.tolist():
                self.simulation.sleep.wake(self.body(index))
            self.read()

    def contacts(self) -> Contacts:
        """Return the contacts of the bodies that are awake, as the last substep found them."""
        buffer = _spare_buffers.pop() if _spare_buffers else batch.Buffer()
        buffer.clear()
        batch.get_space_arbiters(self.space, _CONTACT, buffer)
        numbers = np.frombuffer(buffer.int_buf(), np.uintp).reshape(-1, 3)
        solid = numbers[:, 2].nonzero()[0]  # the others have no points
        normals = np.frombuffer(buffer.float_buf()).reshape(-1, 2).take(solid, 0)
        found = Contacts(self.indices_of(numbers.take(solid, 0).T[:2]), normals)
        _spare_buffers.append(buffer)
        return found

    def _lay_out(self) -> None:
        world, columns = self.simulation.world, self.simulation.columns
        self._layout = self.simulation.bodies.bodies_version, world.layout
        alive = world.archetype_ids.array[: world.used] != 0
        self.rows: Indices = (alive & (columns.role.array[: world.used] >= MOVER)).nonzero()[0]
        """Their rows in the world's columns."""
        roles = columns.role.array[self.rows]
        self.is_dynamic: Flags = roles == DYNAMIC
        self.has_velocity: Floats = np.where(self.is_dynamic | (roles == KINEMATIC), 1.0, 0.0)[:, None]
        """A column of 1 where a body goes at its own velocity, and 0 elsewhere."""
        self.characters: Indices = (roles == CHARACTER).nonzero()[0]
        self.is_driven: Floats = np.where(roles <= KINEMATIC, 1.0, 0.0)[:, None]
        """A column of 1 where a body follows its entity, and pushes what is in its way."""
        handles = np.append(columns.handle.array[self.rows], np.uint64(self._anchor))
        self._by_handle = handles.argsort(kind="stable")
        self._sorted_handles = handles[self._by_handle]
        self._by_handle[self._by_handle == len(self.rows)] = -1
        # These have room to spare, so that pymunk does not try to grow them.
        self._native, self._ids = np.zeros(9 * (len(handles) + 8)), np.zeros(len(handles) + 8, np.uintp)
        self._order = b""
        self._reader.set_int_buf(self._ids)
        for buffer in (self._reader, self._writer):
            buffer.set_float_buf(self._native)
        turning = np.count_nonzero(self.is_dynamic & columns.turns.array[self.rows])
        mode = SolverMode.AUTO if turning >= _CROWD else SolverMode.BASELINE
        if self.space.solver_mode != mode:
            self.space.solver_mode = mode
