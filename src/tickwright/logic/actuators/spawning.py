"""Actuators that make and destroy entities."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.core.vec2 import Vec2, VecLike
from tickwright.logic.actuators.targeted import Targeted
from tickwright.logic.bearing import bearing_of
from tickwright.logic.wiring import OTHER, Wiring
from tickwright.world.entity import Entity, row_of, world_of

MAX_SPAWN_COUNT = 1000


@dataclass(frozen=True)
class Spawn(Targeted, assets={"prefab": "prefab"}):
    """Spawns a prefab at an entity, plus `offset` and a random amount of up to `spread` either way.

    With `local` the offset and the new entity turn with that entity, and face as a Walker does. `lifetime` is
    in ticks; 0 is for ever.
    """

    prefab: str
    offset: VecLike = (0.0, 0.0)
    spread: VecLike = (0.0, 0.0)
    count: int = 1
    lifetime: int = 0
    local: bool = False

    def check(self) -> None:
        if not 1 <= self.count <= MAX_SPAWN_COUNT or self.lifetime < 0:
            raise ValueError(f"count is from 1 to {MAX_SPAWN_COUNT}, and lifetime is 0 or more")

    def _will_spawn(self, wiring: Wiring) -> tuple[str, int]:
        named = self.target and self.target != OTHER
        places = len(world_of(wiring.entity).names.get(self.target, ())) if named else 1
        return self.prefab, self.count * places * len(wiring.firings)

    def act(self, wiring: Wiring) -> None:
        wiring.runner.spawn_limits.check(self.prefab)
        super().act(wiring)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        runner = wiring.runner
        origin, rotation, _ = world_of(entity).poses.of_row(row_of(entity), interpolated=False)
        bearing = bearing_of(entity, rotation, self.local)
        for _index in range(self.count):
            runner.spawn_limits.check(self.prefab)
            offset = Vec2(*[runner.random.uniform(-most, most) for most in self.spread]) + self.offset
            made = runner.scene.spawn_prefab(self.prefab, position=origin + bearing.outward(offset))
            runner.spawn_limits.count(self.prefab, made)
            if self.local:
                bearing.aim(made)
            if self.lifetime:
                runner.destroy_later(made, self.lifetime)


@dataclass(frozen=True)
class Destroy(Targeted):
    """Destroys an entity and its children, once all of this tick's actuators have acted."""

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        wiring.runner.destroy_later(entity)
