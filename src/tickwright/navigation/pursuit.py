"""A flow field that keeps up with a moving goal, for a fixed amount of work in each step."""

from __future__ import annotations

import numpy as np

from tickwright.navigation.terrain import Indices, Terrain
from tickwright.navigation.waves import Wave
from tickwright.state.declaration import State
from tickwright.state.kept import kept_as

_NEAR, _MIDDLE, _FAR = range(3)
_STEPS_ALLOWED = (1, 10, np.inf)
"""How many steps' work a wave of each size gets."""
_TURNS = (_NEAR, _MIDDLE, _NEAR, _FAR)
_HURRIED_TURNS = (_NEAR, _FAR, _FAR, _FAR)
_HURRY = 8


@kept_as("pursuit")
class Pursuit:
    """Waves of three sizes take turns to write directions into one array, the newer over the older.

    Small waves start often, so the cells near the goal are fresh. Far cells lead to where the goal was,
    and newer waves lead on from there. A wave always runs to its end, so no goal can outrun the search.
    """

    declared_state = tuple(
        map(State, ("layout", "directions", "stamps", "waves", "aims", "begun", "turn", "is_whole"))
    )

    def __init__(self, terrain: Terrain) -> None:
        self.layout = terrain.layout
        self.directions = np.zeros((len(terrain.walls), 4), np.int8)
        """x and y toward the goal, then away from it. They are 0 where no way is known."""
        self.stamps = np.zeros(len(terrain.walls), np.int32)
        """The number of the wave that wrote each cell."""
        self.waves: list[Wave | None] = [None, None, None]
        self.aims = [(-1, 0)] * 3
        """The goal and the terrain's digest with which the last wave of each size began."""
        self.begun = self.turn = 0
        self.is_whole = False
        """Whether a wave has been everywhere."""

    def update(self, terrain: Terrain, goal: int, units: int, followers: Indices) -> None:
        """Give one wave its turn. The first far wave gets more work until it reaches the followers."""
        is_hurried = not self.is_whole and not self.stamps.take(followers).all()
        turns, aim = _HURRIED_TURNS if is_hurried else _TURNS, (goal, terrain.digest)
        for turn in range(self.turn, self.turn + len(turns)):
            size = turns[turn % len(turns)]
            if self.waves[size] is None and self.aims[size] != aim:
                self.begun += 1
                self.waves[size], self.aims[size] = Wave(terrain, goal, self.begun), aim
            if wave := self.waves[size]:
                self.turn = (turn + 1) % len(turns)
                self._advance(wave, size, units * _HURRY if is_hurried and size == _FAR else units)
                return

    def _advance(self, wave: Wave, size: int, units: int) -> None:
        has_ended = wave.advance(units)
        cells = wave.take_reached()
        cells = cells[self.stamps.take(cells) <= wave.stamp]
        self.stamps[cells] = wave.stamp
        self.directions[cells] = np.rint(wave.directions(cells).T * 127)
        if has_ended:
            self.directions[(self.stamps < wave.stamp).nonzero()[0]] = 0
            self.is_whole = True
        if has_ended or wave.spent >= units * _STEPS_ALLOWED[size]:
            self.waves[size] = None
