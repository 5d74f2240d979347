"""The arithmetic of a step for a few bodies, one at a time, which costs less than starting NumPy.

These give the very numbers that the arrays of `Dynamics` do.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeAlias

from tickwright.physics.columns import CHARACTER, DYNAMIC, FARTHEST, KINEMATIC

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

LIMIT = 16
"""The most bodies that count as a few."""
LONGEST_SHOVE = 64.0
"""A collider that game code moves farther than this in one step has jumped there, and shoves nothing."""
SMALL_KICK = 0.05
"""A change of velocity that makes less than this many pixels of difference to a step is not examined."""
_NO_PUSH = 0.0, 0.0, 0.0

State: TypeAlias = tuple[float, ...]
"""A body as pymunk's batches have it: angle, position, velocity and spin, then perhaps force and torque."""


def begin(simulation: Simulation, rows: list[int], seconds: float) -> list[State] | None:
    """Return the state and the pushes with which each body begins a step.

    Return None, with nothing done, if a body has drag, its own gravity, a kick or an unusable number.
    """
    columns = simulation.columns
    roles, poses, forces = columns.role.view, columns.pose.view, columns.force.view
    velocities, solved, spins = columns.velocity.view, columns.solved.view, columns.angular_velocity.view
    drags, turn_drags, weights = (
        columns.damping.view,
        columns.angular_damping.view,
        columns.gravity_scale.view,
    )
    dynamic: dict[int, State] = {}
    is_pushed = False
    for row in rows:
        vx, vy, spin = velocities[2 * row], velocities[2 * row + 1], spins[row]
        fx, fy, torque = forces[3 * row], forces[3 * row + 1], forces[3 * row + 2]
        if fx or fy or torque:
            is_pushed = True
        if not math.hypot(vx, vy, spin, fx, fy, torque) <= FARTHEST:
            return None
        if drags[row] or turn_drags[row] or weights[row] != 1:
            return None
        if roles[row] == DYNAMIC:
            if not max(abs(vx - solved[2 * row]), abs(vy - solved[2 * row + 1])) * seconds <= SMALL_KICK:
                return None
            angle, x, y = math.radians(poses[5 * row + 2]), poses[5 * row], poses[5 * row + 1]
            dynamic[row] = angle, x, y, vx, vy, math.radians(spin), fx, fy, torque
    if is_pushed:
        columns.force.array[rows] = 0
    return [dynamic.get(row) or drive(simulation, row, seconds) + _NO_PUSH for row in rows]


def drive(simulation: Simulation, row: int, seconds: float) -> State:
    """Return the state with which a body that is not dynamic begins a step."""
    columns = simulation.columns
    role = columns.role.view[row]
    poses, stepped = columns.pose.view, columns.stepped.view
    x, y, angle = poses[5 * row], poses[5 * row + 1], poses[5 * row + 2]
    if role == CHARACTER:
        return 0.0, x, y, 0.0, 0.0, 0.0
    vx = vy = spin = 0.0
    if role == KINEMATIC:
        (vx, vy), spin = columns.velocity.view[2 * row : 2 * row + 2], columns.angular_velocity.view[row]
    dx, dy = x - stepped[3 * row], y - stepped[3 * row + 1]
    turn = (angle - stepped[3 * row + 2] + 180) % 360 - 180
    if (dx or dy or turn) and math.hypot(dx, dy) <= LONGEST_SHOVE:  # not so for the NaN of a new body
        body = simulation.bodies.members[simulation.world.ids.view[row]].body
        if not body.take_teleport():
            x, y, angle = x - dx, y - dy, angle - turn
            vx, vy, spin = vx + dx / seconds, vy + dy / seconds, spin + turn / seconds
    return math.radians(angle), x, y, vx, vy, math.radians(spin)


def store(simulation: Simulation, rows: list[int], results: list[State], seconds: float) -> bool:
    """Write what a step has found into the columns.

    Return False, with nothing done, if a body has a parent or an unusable number.
    """
    world, columns = simulation.world, simulation.columns
    parents = world.parents.view
    for row, result in zip(rows, results, strict=True):
        if parents[row] >= 0 or not math.hypot(*result) <= FARTHEST:
            return False
    roles, poses, stepped = columns.role.view, columns.pose.view, columns.stepped.view
    velocities, solved, spins = columns.velocity.view, columns.solved.view, columns.angular_velocity.view
    for row, (angle, x, y, vx, vy, spin) in zip(rows, results, strict=True):
        if roles[row] == DYNAMIC:
            angle = math.degrees(angle)
            velocities[2 * row], velocities[2 * row + 1], spins[row] = vx, vy, math.degrees(spin)
        else:
            vx, vy, moves = velocities[2 * row], velocities[2 * row + 1], roles[row] == KINEMATIC
            x, y = poses[5 * row] + vx * seconds * moves, poses[5 * row + 1] + vy * seconds * moves
            angle = poses[5 * row + 2] + spins[row] * seconds * moves
        solved[2 * row], solved[2 * row + 1] = vx, vy
        world.xs[row] = poses[5 * row] = stepped[3 * row] = x
        world.ys[row] = poses[5 * row + 1] = stepped[3 * row + 1] = y
        world.rotations.view[row] = poses[5 * row + 2] = stepped[3 * row + 2] = angle
    return True
