"""Making it safe and exact for a game to set a body's velocity in every step."""

import numpy as np
from numpy.typing import NDArray

from tickwright.physics.bodies.solver import FORCE, POSITION, VELOCITY, Flags, Floats, Solver

_SLIGHT = 0.05
"""A velocity that takes a body less than this many pixels into a contact in one step does no harm."""
_MOST_MADE_UP = 0.5
_GRAIN = 2.0**20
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
    a, b, normals = solver.contacts()
    own, other = np.concatenate((a, b)), np.concatenate((b, a))
    picked = np.append(kicked, False).take(own).nonzero()[0]
    if not len(picked):
        return kicked
    own, other, toward = (
        own.take(picked),
        other.take(picked),
        np.concatenate((normals, -normals)).take(picked),
    )
    nx, ny = toward.real.copy(), toward.imag.copy()

    def closing(velocities: Floats, bodies: NDArray[np.intp]) -> Floats:
        speeds: Floats = velocities[:, 0].take(bodies) * nx + velocities[:, 1].take(bodies) * ny
        return speeds

    solved, wanted = solver.state[:, VELOCITY], state[:, VELOCITY].copy("F")
    allowed = np.maximum(closing(solved, own), closing(solved, other) * (other >= 0))
    excess = closing(wanted, own) - allowed
    is_pressed = excess > _SLIGHT / seconds
    if np.count_nonzero(is_pressed):
        # A body slides along the surface that it presses on. If it is wedged, the solver decides.
        excess *= is_pressed * _GRAIN
        shares = _GRAIN * np.maximum(np.bincount(own, is_pressed, len(state)), 1)
        velocities = state[:, VELOCITY]
        velocities[:, 0] -= np.bincount(own, np.rint(excess * nx), len(state)) / shares
        velocities[:, 1] -= np.bincount(own, np.rint(excess * ny), len(state)) / shares
        wedged = own[closing(velocities, own) - allowed > _SLIGHT / seconds]
        is_wedged = np.bincount(wedged, minlength=len(state)) > 0
        np.copyto(velocities, solved, where=is_wedged[:, None])
        masses = solver.simulation.columns.mass.array.take(solver.rows)
        state[:, FORCE] += (wanted - velocities) * (masses / seconds)[:, None]
    return kicked


def make_up_travel(result: Floats, lost: Floats, kicked: Flags) -> Floats:
    """Give kicked bodies back the travel that gravity and friction took in the substeps, unless they hit."""
    is_undisturbed = kicked & (np.abs(lost[:, 0]) + np.abs(lost[:, 1]) <= _MOST_MADE_UP)
    result = result.copy("F")
    result[:, POSITION] += lost * is_undisturbed[:, None]
    return result
