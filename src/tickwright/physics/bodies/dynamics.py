"""One step of the bodies: gather their state from the columns, solve, and store the result."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from tickwright.fields.checks import LIMIT
from tickwright.physics.bodies import steering
from tickwright.physics.bodies.idle import IdleStep
from tickwright.physics.bodies.solver import (
    ANGLE,
    FORCE,
    MOTION,
    POSE,
    POSITION,
    PUSH,
    SPIN,
    VELOCITY,
    Flags,
    Floats,
)
from tickwright.physics.bodies.substeps import Substeps
from tickwright.physics.bodies.sweep import Sweep
from tickwright.physics.bodies.sync import place_child
from tickwright.physics.columns import FARTHEST
from tickwright.time.units import SECOND

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation


class Dynamics:
    """Arrays here are in the solver's order."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.world = simulation.world
        self.columns = simulation.columns
        self.solver = simulation.solver
        self.sweep = Sweep(simulation)
        self.substeps = Substeps(simulation)
        self.idle = IdleStep(simulation)
        self.moves = 0
        """Counts the steps that have moved something."""
        self._seen_moves = 0
        self._is_gliding = False
        """Frame code has moved something since the last frame's steps."""
        self._gravity = (0.0, 0.0)
        self._plain_tuning: list[bytes] = []
        """The columns of drag and gravity, when they were last found to hold only defaults."""

    def begin_frame(self) -> None:
        """Mark what has moved since the last step, by `update` or a tween, before any step moves more."""
        columns, transforms = self.columns, self.simulation.transforms
        transforms.sync()
        self._is_gliding = transforms.moves != self._seen_moves
        if self._is_gliding:
            self.solver.refresh()
            rows = self.solver.rows
            columns.glides.array[rows] = (columns.pose.array[rows, :3] != columns.stepped.array[rows]).any(1)

    def end_step(self) -> None:
        self._seen_moves = self.simulation.transforms.moves

    def step(self, seconds: float) -> None:
        simulation, solver = self.simulation, self.solver
        solver.refresh()
        if not len(solver.rows):
            simulation.space.step(seconds)
            return
        if self.idle.run(seconds, self._is_gliding):
            if solver.awake_dynamic:  # one has been hit
                self._store(self._gather(), solver.state, None, seconds)
                self.idle.note(is_idle=False)
            return
        if not solver.is_read:
            solver.read()
        given = self._gather()
        start = given.copy("F")
        behind = self._follow_moves(start, seconds)
        kicked = steering.keep_out_of_contacts(solver, start, seconds)
        self._add_drag_and_gravity(start, seconds)
        if is_forced := bool(np.count_nonzero(given[:, PUSH])):
            self.columns.force.array[solver.rows] = 0
            simulation.sleep.keep_awake(np.count_nonzero(given[:, PUSH], axis=1) > 0)
        if kicked is not None:
            simulation.sleep.keep_awake(kicked)
        result = self._solve(start, kicked, seconds, is_forced)
        self._store(given, result, behind, seconds)
        if not solver.awake_dynamic:
            self.substeps.choose(seconds, False)  # an idle step must make the same passes as a full one
        self.idle.note(is_idle=not (solver.awake_dynamic or np.count_nonzero(given[:, MOTION])))

    def _gather(self) -> Floats:
        """Return the state as the columns have it."""
        columns, solver, rows = self.columns, self.solver, self.solver.rows
        poses, spins = columns.pose.array.take(rows, 0), columns.angular_velocity.array.take(rows)
        parts = (
            poses[:, :3],
            columns.velocity.array.take(rows, 0),
            spins[:, None],
            columns.force.array.take(rows, 0),
        )
        state = np.concatenate(parts, axis=1, out=np.empty((len(rows), 9), order="F"))
        for index in _unusable(state):
            self._halt(index, "was given a velocity that is not a usable number")
            state[index, 3:] = columns.force.array[rows[index]] = 0
        state[:, MOTION] *= solver.has_velocity
        return state

    def _follow_moves(self, state: Floats, seconds: float) -> Floats | None:
        """Turn what game code has moved into motion, so that it pushes and carries, or is stopped.

        A frame's move is spread over the time that the frame took, whatever the number of its steps.
        Return how far that leaves each body behind its entity.
        """
        solver, behind = self.solver, None
        moved = state[:, POSE] - self.columns.stepped.array.take(solver.rows, 0)
        state[solver.characters, ANGLE] = 0
        if np.count_nonzero(moved) or self.simulation.bodies.mirrored:
            if np.count_nonzero(turns := moved[:, ANGLE]):
                turns -= 360 * np.rint(turns / 360)
            self._skip_teleports(moved)
            self.sweep.stop_moves(state, moved[:, POSITION])
            moved *= solver.is_driven
            state[:, POSE] -= moved
            clock = self.world.clock
            ahead = clock.scaled / SECOND - clock.time.dropped_time - clock.time.total_time
            if self._is_gliding and ahead > clock.step_length / 1000:
                share = ahead / (ahead + clock.step_length)
                behind = moved * (self.columns.glides.array[solver.rows] * share)[:, None]
                moved -= behind
            state[:, MOTION] += moved / seconds
        return behind

    def _skip_teleports(self, moved: Floats) -> None:
        """Keep only what each body has moved since it, or one of its ancestors, last teleported."""
        world, rows = self.world, self.solver.rows
        if world.poses.has_teleports:
            arrivals, parents = world.poses.arrivals.array, world.parents.array
            moved[~np.isnan(arrivals[rows, 0])] = 0
            since = np.isfinite(arrivals[rows, 0]) & (parents[rows] < 0)
            moved[since, POSITION] = world.positions.array[rows[since]] - arrivals[rows[since]]
            below, above = np.arange(len(rows)), parents[rows]
            while len(below := below[above >= 0]):
                above = above[above >= 0]
                moved[below[~np.isnan(arrivals[above, 0])]] = 0
                above = parents[above]

    def _add_drag_and_gravity(self, state: Floats, seconds: float) -> None:
        columns, solver, gravity = self.columns, self.solver, self.simulation.physics.gravity
        if self._gravity != gravity:
            solver.wake(np.arange(len(state)))
            self._gravity = solver.space.gravity = gravity
        settings = columns.damping, columns.angular_damping, columns.gravity_scale
        tuning = [column.array.take(solver.rows).tobytes() for column in settings]
        if tuning == self._plain_tuning:
            return
        is_plain = True
        for name, part in ("damping", VELOCITY), ("angular_damping", slice(SPIN, SPIN + 1)):
            if (damping := self._tuning(name, 0.0, 0.0)) is not None:
                state[:, part] *= _decay(seconds * damping * solver.is_dynamic)[:, None]
                is_plain = False
        if (scale := self._tuning("gravity_scale", -LIMIT, 1.0)) is not None:
            state[:, FORCE] += np.outer(
                columns.mass.array[solver.rows] * (scale - 1) * solver.is_dynamic, gravity
            )
        elif is_plain:
            self._plain_tuning = tuning

    def _tuning(self, name: str, low: float, default: float) -> Floats | None:
        """Return a column of settings, or None if all are the default. Batches write there unchecked."""
        column, rows = getattr(self.columns, name).array, self.solver.rows
        values: Floats = column.take(rows)
        if not np.count_nonzero(values != default):
            return None
        for index in (~((values >= low) & (values <= LIMIT))).nonzero()[0].tolist():
            self.simulation.report(
                f"{self.solver.body(index).entity} cannot have the {name} {values[index]}."
            )
            values[index] = column[rows[index]] = default
        return values

    def _solve(self, start: Floats, kicked: Flags | None, seconds: float, is_forced: bool) -> Floats:
        """Advance pymunk by a step from a state, and return the state that results."""
        simulation, solver, sweep = self.simulation, self.solver, self.sweep
        solver.write(start)
        needed = self.substeps.choose(seconds, is_forced)
        substeps, is_calm = sweep.look_ahead(start, seconds, needed)
        is_pushed, length = np.count_nonzero(start[:, PUSH]), seconds / substeps
        is_watched = not is_calm or is_pushed or kicked is not None or simulation.constraints.all
        velocities = []
        for substep in range(substeps):
            if is_watched:
                state = solver.read() if substep else start
                if _unusable(state):
                    break
                velocities.append(state[:, VELOCITY])
                state = sweep.hold_back(state, length)
                if is_pushed and substep:  # pymunk forgets a force once it has acted
                    state = np.asfortranarray(np.hstack((state[:, :6], start[:, PUSH])))
                if state is not solver.state:
                    solver.write(state)
            solver.space.step(length)
            simulation.constraints.add_loads()
        solver.read()
        simulation.sleep.update(start[:, PUSH])
        return (
            solver.state
            if kicked is None
            else steering.make_up_travel(solver.state, velocities, kicked, length)
        )

    def _store(self, given: Floats, result: Floats, behind: Floats | None, seconds: float) -> None:
        world, columns, solver, rows = self.world, self.columns, self.solver, self.solver.rows
        after = given[:, :6].copy("F")
        after[:, POSE] += given[:, MOTION] * seconds  # right for all but dynamic bodies
        np.copyto(after, result[:, :6], where=solver.is_dynamic[:, None])
        for index in _unusable(after):
            self._halt(index, "was thrown out of the world by its forces or joints")
            after[index] = *given[index, POSE], 0, 0, 0
            self.simulation.bodies.discard(solver.body(index))
        pose = after[:, POSE]
        columns.stepped.array[rows] = pose if behind is None else pose - behind
        if behind is not None:
            self.simulation.index.moved.update(world.ids.array[rows[behind.any(axis=1)]].tolist())
        if not np.count_nonzero(after != given[:, :6]):
            return
        self.moves += 1
        dynamic = solver.is_dynamic if solver.awake_dynamic < len(rows) else slice(None)
        columns.velocity.array[rows[dynamic]] = after[dynamic, VELOCITY]
        columns.angular_velocity.array[rows[dynamic]] = after[dynamic, SPIN]
        columns.pose.array[rows, :3] = pose
        if world.child_count and np.count_nonzero(is_child := world.parents.array.take(rows) >= 0):
            self._store_with_parents(pose, pose - given[:, POSE], is_child)
        else:
            world.positions.array[rows], world.rotations.array[rows] = pose[:, POSITION], pose[:, ANGLE]
        self.simulation.transforms.accept()

    def _store_with_parents(self, pose: Floats, travel: Floats, is_child: Flags) -> None:
        world, solver, roots = self.world, self.solver, self.solver.rows[~is_child]
        world.positions.array[roots] = pose[~is_child, POSITION]
        world.rotations.array[roots] = pose[~is_child, ANGLE]
        children = (is_child & (solver.is_dynamic | travel.any(axis=1))).nonzero()[0].tolist()
        for index in sorted(children, key=self._depth):
            entity, target = solver.body(index).entity, pose[index]
            if not solver.is_dynamic[index]:  # it goes with its parent, and at its own velocity on top
                target = self.simulation.transforms.world_pose(entity)[:3] + travel[index]
            place_child(entity, *target.tolist())

    def _depth(self, index: int) -> int:
        depth, row = 0, self.solver.rows[index]
        while (row := self.world.parents.view[row]) >= 0:
            depth += 1
        return depth

    def _halt(self, index: int, cause: str) -> None:
        row = self.solver.rows[index]
        self.columns.velocity.array[row] = self.columns.angular_velocity.array[row] = 0
        self.simulation.report(f"The body of {self.solver.body(index).entity} {cause}; it was stopped.")


def _decay(x: Floats) -> Floats:
    """Return nearly exp(-x). NumPy's own gives different last digits on different processors."""
    return 1 / (1 + x * (1 + x / 2 * (1 + x / 3 * (1 + x / 4))))


def _unusable(state: Floats) -> list[int]:
    """Return the bodies that have a NaN or a number too large."""
    if np.vdot(state.T, state.T) <= FARTHEST * FARTHEST / 2:  # portable: only a shortcut, with room to spare
        return []
    return [int(index) for index in np.flatnonzero(~(np.abs(state) <= FARTHEST).all(axis=1))]
