"""Runs a scene's bricks."""

from __future__ import annotations

import math
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np

from tickwright.core.math import hypot
from tickwright.events.bus import Events, Subscription
from tickwright.input.input import Input
from tickwright.logic.brick import Brick
from tickwright.logic.mail import Mailbox, Message
from tickwright.logic.spawn_limits import SpawnLimits
from tickwright.physics.space import physics_of
from tickwright.physics.world import PhysicsWorld
from tickwright.state.counting_random import CountingRandom
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.component import Component
from tickwright.world.entity import Entity, row_of, world_of
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.logic.bricks import Bricks

_MAX_FAILURES = 1000
_AROUND = ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1))
_Grid = dict[tuple[float, float], list[tuple[int, float, float]]]


class BrickRunner(Subsystem):
    """Runs the bricks of one scene.

    Contacts and neighbours are found once a tick and shared, so the cost is linear in the number of sensors.
    """

    declared_state = (
        Kept("messages of bricks", "_messages", tuple[Message, ...], clock="steps", default=()),
        State("lifetimes of bricks", "_lifetimes", default=()),
        Kept("random of bricks", "random", CountingRandom, clock="steps"),
        Kept("members", "_members", tuple[Component, ...]),
        Kept("tick", holds=int),
        Kept("to destroy", "_to_destroy", dict[int, list[Entity]]),
        Kept("subscription", "_subscription", Subscription),
    )

    def on_open(self) -> None:
        world = self._world
        self.input = world.resource(Input)
        self.random = CountingRandom(f"bricks {world.seed}", world.clock)
        self.members: dict[int, Bricks] = {}
        self.mail = Mailbox()
        self.spawn_limits = SpawnLimits(self.members)
        self.tick = 0
        self.restored_at = -1
        self._to_destroy: dict[int, list[Entity]] = {}
        self._failures: set[tuple[Brick, type]] = set()
        self._contacts: dict[int, dict[int, Entity]] | None = None
        self._grids: dict[tuple[str, str, float], _Grid] = {}
        self._subscription = world.resource(Events).subscribe(Message, self.receive)

    def on_logic(self) -> None:
        start = perf_counter()
        self.tick = tick = self.tick + 1
        self.mail.deliver()
        due = []
        for bricks in tuple(self.members.values()):
            if bricks.state != bricks._live_in:
                bricks._enter_state()
            for wiring in bricks._live:
                if bricks._runner is self and wiring.sense(tick):
                    due.append(wiring)
        self._contacts = None
        self._grids.clear()
        self.spawn_limits.begin(due)
        for wiring in due:
            wiring.act(tick)
        for entity in self._to_destroy.pop(tick, ()):
            entity.destroy()
        self._world.profiler.record("Bricks", start)

    def on_close(self) -> None:
        self._subscription.cancel()
        self._to_destroy.clear()
        self.mail = Mailbox()

    @property
    def _messages(self) -> tuple[Message, ...]:
        return tuple(self.mail.waiting)

    @property
    def _lifetimes(self) -> tuple[tuple[int, tuple[Entity, ...]], ...]:
        return tuple((tick - self.tick, tuple(due)) for tick, due in self._to_destroy.items())

    @property
    def _members(self) -> tuple[Bricks, ...]:
        return tuple(self.members.values())

    @restores(Stage.RENEW)
    def _renew(self, _saved: Saved) -> None:
        self._subscription.cancel()  # the saved one has its place among the others

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        self.members.update((bricks.entity.id, bricks) for bricks in saved["_members"])
        self.mail.waiting, self.restored_at = list(saved["_messages"]), self.tick

    def destroy_later(self, entity: Entity, ticks: int = 0) -> None:
        """Destroy an entity once every actuator of this tick, or of a later one, has acted."""
        self._to_destroy.setdefault(self.tick + ticks, []).append(entity)

    def bricks_of(self, entity: Entity) -> Bricks | None:
        if world_of(entity) is self._world:
            return self.members.get(entity.id)
        runner = world_of(entity).subsystems.get(BrickRunner)
        return runner.bricks_of(entity) if isinstance(runner, BrickRunner) else None

    def matches(self, entity: Entity, name: str, property: str) -> bool:
        """Tell whether an entity has a name and a property. An empty one is not asked about."""
        if name and entity.name != name:
            return False
        return not property or (entity.id in self.members and property in self.members[entity.id].properties)

    def listen(self, entity: Entity) -> PhysicsWorld:
        """Have physics keep track of an entity's contacts, as it does for scripts that ask."""
        physics = physics_of(world_of(entity))
        physics.columns.listens.view[row_of(entity)] = True
        return physics

    def touching(self, entity: Entity) -> list[Entity]:
        """Return what an entity touched, bounced off or passed through in the last step, oldest first."""
        simulation = self.listen(entity).simulation
        if self._contacts is None:
            self._contacts = {}
            for pair in simulation.pairs.entered.values() if simulation else ():
                for own, other in (pair.meeting[:2], pair.meeting[1::-1]):
                    if other.entity.is_alive:
                        for holder in (own.entity,) if own.trigger else (own.entity, own.body.entity):
                            self._contacts.setdefault(holder.id, {})[other.entity.id] = other.entity
        found = self._contacts.get(entity.id)
        return [found[id] for id in sorted(found)] if found else []

    def near(self, entity: Entity, distance: float, name: str, property: str) -> Entity | None:
        """Return another entity within `distance` that matches, from the nearest cell that has one."""
        size = float(1 << math.ceil(max(distance, 1) - 1).bit_length())
        grid = self._grids.get((name, property, size))
        if grid is None:
            grid = self._grids[name, property, size] = self._grid(name, property, size)
        x, y = entity.world_position
        column, row = x // size, y // size
        for across, down in _AROUND:
            for id, other_x, other_y in grid.get((column + across, row + down), ()):
                if hypot(other_x - x, other_y - y) <= distance and id != entity.id:
                    return self._world.entity_with_id(id)
        return None

    def is_first_failure(self, brick: Brick, error: Exception) -> bool:
        """Tell whether to log: a broken brick is logged once, not on each tick for each copy."""
        key = (brick, type(error))
        if key in self._failures or len(self._failures) >= _MAX_FAILURES:
            return False
        self._failures.add(key)
        return True

    def _grid(self, name: str, property: str, size: float) -> _Grid:
        world = self._world
        if name or property:
            pool = world.names.get(name, {}).values() if name else [b.entity for b in self.members.values()]
            rows = np.array(sorted(row_of(e) for e in pool if self.matches(e, name, property)), np.intp)
        else:
            rows = np.arange(world.used)[world.rows_with()]
        grid: _Grid = {}
        for id, (x, y) in zip(world.ids.array[rows].tolist(), world.simulated(rows)[0].tolist(), strict=True):
            grid.setdefault((x // size, y // size), []).append((id, x, y))
        return grid

    def receive(self, message: Message) -> None:
        if not self.scene.is_suspended:
            self.mail.put(message)
