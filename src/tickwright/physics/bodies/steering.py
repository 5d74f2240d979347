"""Making it safe and exact for a game to set a body's velocity in every step."""

import numpy as np

from tickwright.physics.bodies.solver import FORCE, POSITION, VELOCITY, Flags, Floats, Solver

_SLIGHT = 0.05
"""A velocity that takes a body less than this many pixels into a contact in one step does no harm."""
_SIDES = np.array([[1.0], [-1.0]])
_MOST_MADE_UP = 0.5
_GRAIN = float(1 << 20)
"""Numbers that are rounded to a multiple of 1 / this add up the same in any order."""


def keep_out_of_contacts(solver: Solver, state: Floats, seconds: float) -> Flags | None:
    """Turn what the game has added to a velocity into a force, as far as it goes into a contact.

    pymunk moves bodies before it solves contacts, so such a velocity would drive a body through a wall.
    Return which bodies the game has given a velocity, if any.
    """
    changes = state[:, VELOCITY] != solver.state[:, VELOCITY]
    kicked: Flags = (changes[:, 0] | changes[:, 1]) & solver.is_dynamic
    if not np.count_nonzero(kicked):
        return None
    solver.wake(kicked.nonzero()[0])
    ends, normals = solver.contacts()
    if not len(normals):
        return kicked
    solved, wanted, count = solver.state[:, VELOCITY], state[:, VELOCITY].copy("F"), len(state)
    toward_x, toward_y = _SIDES * normals[:, 0], _SIDES * normals[:, 1]

    def closing(velocities: Floats) -> Floats:
        """Return how fast each end of each contact goes toward the other."""
        padded = np.zeros((2, count + 1))
        padded[:, :count] = velocities.T
        speeds: Floats = padded[0].take(ends) * toward_x + padded[1].take(ends) * toward_y
        return speeds

    before = closing(solved)
    allowed = np.maximum(before, -before[::-1])
    excess = closing(wanted) - allowed
    is_kicked = np.append(kicked, False).take(ends)
    is_pressed = is_kicked & (excess > _SLIGHT / seconds)
    is_sliding = is_pressed & ~np.append(solver.is_dynamic, False).take(ends[::-1])
    if len(sliders := ends[is_sliding]):  # they go on along the ground that they press on
        shares = _GRAIN * np.maximum(np.bincount(sliders, minlength=count), 1)
        for column, toward in zip(state[:, VELOCITY].T, (toward_x, toward_y), strict=True):
            column -= (
                np.bincount(sliders, np.rint(_GRAIN * excess[is_sliding] * toward[is_sliding]), count)
                / shares
            )
        is_pressed = is_kicked & (closing(state[:, VELOCITY]) - allowed > _SLIGHT / seconds)
    is_blocked = np.bincount(ends[is_pressed], minlength=count) > 0
    np.copyto(state[:, VELOCITY], solved, where=is_blocked[:, None])
    masses = solver.simulation.columns.mass.array.take(solver.rows)
    state[:, FORCE] += (wanted - state[:, VELOCITY]) * (masses / seconds)[:, None]
    return kicked


def make_up_travel(result: Floats, velocities: list[Floats], kicked: Flags, seconds: float) -> Floats:
    """Give kicked bodies back the travel that gravity and friction took, unless they hit something.

    `velocities` are those at the start of each substep, which was `seconds` long.
    """
    if len(velocities) < 2:
        return result
    lost = sum((velocities[0] - each for each in velocities[1:]), np.zeros(2)) * seconds
    is_undisturbed = kicked & (np.abs(lost[:, 0]) + np.abs(lost[:, 1]) <= _MOST_MADE_UP)
    result = result.copy("F")
    result[:, POSITION] += lost * is_undisturbed[:, None]
    return result
