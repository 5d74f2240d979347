"""Moving a scene's walkers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.state.kept import Kept
from tickwright.world.component import Component
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.physics.characters.walker import Walker


class Walkers(Subsystem):
    """Moves each walker once a step, when bricks and scripts have said what they want of it."""

    declared_state = (Kept("members", holds=dict[int, Component]),)

    order = -1

    def on_open(self) -> None:
        self.members: dict[int, Walker] = {}
        self._failed: set[int] = set()

    def on_added(self, component: Walker) -> None:
        self.members[component.entity.id] = component
        component._flip_picture()

    def on_removed(self, component: Walker) -> None:
        self.members.pop(component.entity.id, None)
        self._failed.discard(component.entity.id)

    def on_physics(self) -> None:
        world = self._world
        for id, walker in tuple(self.members.items()):
            try:
                walker._step(world.clock.time.delta_time * world.times.scale_of(walker.entity))
            except Exception as error:
                if id not in self._failed:  # once is enough, and the others go on
                    self._failed.add(id)
                    world.faults.report(error, f"The Walker of {walker.entity}")
