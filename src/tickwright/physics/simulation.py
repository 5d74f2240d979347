"""One scene's pymunk space, and the order of a physics step."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import pymunk

from tickwright.physics.dynamics import Dynamics
from tickwright.physics.links import Links
from tickwright.physics.pairs import Pairs
from tickwright.physics.preview import Preview
from tickwright.physics.rigs import Rigs
from tickwright.physics.tracker import Tracker

if TYPE_CHECKING:
    from tickwright.physics.columns import Columns
    from tickwright.physics.space import Physics
    from tickwright.world.world import World


class Simulation:
    """Everything that needs pymunk. A scene has one from when it first uses physics."""

    def __init__(self, physics: Physics) -> None:
        self.physics = physics
        self.world: World = physics.scene._world
        self.columns: Columns = physics._columns
        self.space: pymunk.Space = pymunk.Space()
        self.rigs: Rigs = Rigs(self)
        self.tracker: Tracker = Tracker(self)
        self.links = Links(self)
        self.pairs = Pairs(self)
        self.preview = Preview(self)
        self.dynamics: Dynamics = Dynamics(self)

    def step(self, seconds: float) -> None:
        tracker, rigs = self.tracker, self.rigs
        tracker.check_listeners()
        tracker.sync()
        self.links.update(seconds)
        self.dynamics.step(seconds)
        self.links.break_strained(seconds)
        tracker.sync()
        for rig in rigs.characters.values():
            assert rig.pilot is not None
            rig.pilot.follow_world()
        self._age_fresh()
        self.pairs.deliver()
        # With nothing left over, a query between steps changes nothing, whatever the frame rate.
        tracker.sync()
        tracker.index()

    def stamp(self) -> int:
        """Return a number that changes whenever anything but a character may have moved or changed."""
        return self.tracker.moves + self.rigs.version + self.dynamics.moves

    def report(self, message: str) -> None:
        """Log a fault of the game's that was found too late to raise."""
        self.physics.scene.game._runtime.faults.report(ValueError(message), "Physics")

    def close(self) -> None:
        self.rigs.close()
        self.pairs.close()
        self.preview.close()

    def _age_fresh(self) -> None:
        """From now on, moving what was built for this step is motion and not placement."""
        for entity in self.rigs.fresh:
            if entity.is_alive and math.isnan(self.columns.stepped.view[3 * entity._row]):
                self.columns.stepped.array[entity._row] = self.columns.pose.array[entity._row, :3]
        self.rigs.fresh.clear()
