"""The arithmetic of a step for a few bodies, one at a time, which costs less than starting NumPy.

Each function gives the very numbers of its counterpart in `Dynamics`.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from tickwright.physics.columns import CHARACTER, DYNAMIC, KINEMATIC

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

LIMIT = 16
"""The most bodies that count as a few."""
LONGEST_SHOVE = 64.0
"""A collider that game code moves farther than this in one step has jumped there, and shoves nothing."""


def gather(simulation: Simulation, rows: list[int]) -> list[float]:
    """Return the state and the pushes of each body, end to end."""
    columns, values = simulation.columns, list[float]()
    poses, velocities, spins = columns.pose.view, columns.velocity.view, columns.angular_velocity.view
    for row in rows:
        values += math.radians(poses[5 * row + 2]), poses[5 * row], poses[5 * row + 1]
        values += velocities[2 * row], velocities[2 * row + 1], math.radians(spins[row])
        values += columns.force.view[3 * row : 3 * row + 3]
    return values


def drive(simulation: Simulation, row: int, seconds: float) -> tuple[float, ...]:
    """Return the state with which a body that is not dynamic begins a step."""
    columns = simulation.columns
    role = columns.role.view[row]
    x, y, angle = columns.pose.view[5 * row : 5 * row + 3]
    if role == CHARACTER:
        return 0.0, x, y, 0.0, 0.0, 0.0
    vx = vy = spin = 0.0
    if role == KINEMATIC:
        (vx, vy), spin = columns.velocity.view[2 * row : 2 * row + 2], columns.angular_velocity.view[row]
    from_x, from_y, from_angle = columns.stepped.view[3 * row : 3 * row + 3]
    dx, dy, turn = x - from_x, y - from_y, (angle - from_angle + 180) % 360 - 180
    if (dx or dy or turn) and math.hypot(dx, dy) <= LONGEST_SHOVE:  # not so for the NaN of a new body
        rig = simulation.rigs.members[simulation.world.ids.view[row]].rig
        if not rig.take_teleport():
            x, y, angle = x - dx, y - dy, angle - turn
            vx, vy, spin = vx + dx / seconds, vy + dy / seconds, spin + turn / seconds
    return math.radians(angle), x, y, vx, vy, math.radians(spin)


def store(simulation: Simulation, rows: list[int], results: list[list[float]], seconds: float) -> None:
    """Write what a step has found into the columns of bodies that have no parents."""
    world, columns = simulation.world, simulation.columns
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
