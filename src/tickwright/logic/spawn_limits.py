"""The limits on what `Spawn` bricks make, so that a prefab that spawns itself is stopped early."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tickwright.logic.brick import Actuator
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.logic.bricks import Bricks

MAX_MEMBERS = 100_000
"""Entities with bricks in a scene."""
MAX_IN_A_TICK = 100_000
MAX_MULTIPLYING = 2_000
"""The limit for prefabs that have a `Spawn` brick and are spawned by prefabs, since only those multiply."""


class SpawnLimits:
    """Allows or refuses all of a tick's spawns of one prefab at once.

    A prefab's size is known only once it has been spawned, so its first spawn is always allowed.
    """

    def __init__(self, members: Mapping[int, Bricks]) -> None:
        self._members = members
        self._due: Sequence[Wiring] = ()
        self._sizes: dict[str, int] = {}
        self._spawners: dict[str, list[Actuator]] = {}
        """The `Spawn` bricks of each prefab that has been spawned."""
        self._tick: _Tick | None = None

    def begin(self, due: Sequence[Wiring]) -> None:
        """Start a tick in which these rules act."""
        self._due, self._tick = due, None

    def check(self, prefab: str) -> None:
        """Raise `OverflowError` unless one more of a prefab may be spawned."""
        if len(self._members) >= MAX_MEMBERS:
            raise OverflowError(f"the scene has {MAX_MEMBERS:,} entities with bricks, which is the limit")
        tick = self._tick = self._tick or _Tick(self._due, self._spawners)
        if tick.granted[prefab] > tick.made[prefab] or prefab not in self._sizes:
            return
        # Bricks that aim at a name find more targets as the tick goes on, and so may come here again.
        count = max(tick.wanted[prefab], 1)
        entities, bred = tick.entities + count * self._sizes[prefab], tick.bred
        if prefab in tick.breeding:
            waiting = {prefab, *(each for each in tick.breeding if not tick.granted[each])}
            if bred + sum(tick.breeding[each] * self._sizes[each] for each in waiting) > MAX_MULTIPLYING:
                raise OverflowError(
                    f"prefabs ask for {count:,} of {prefab} in one tick, and it has a Spawn brick itself. "
                    f"They may multiply by {MAX_MULTIPLYING:,} entities in a tick, which is the limit"
                )
            bred += tick.breeding[prefab] * self._sizes[prefab]
        if entities > MAX_IN_A_TICK:
            raise OverflowError(
                f"bricks ask for {count:,} of {prefab} in one tick. "
                f"They may spawn {MAX_IN_A_TICK:,} entities in a tick, which is the limit"
            )
        tick.entities, tick.bred = entities, bred
        tick.granted[prefab] += count

    def count(self, prefab: str, made: Entity) -> None:
        """Count one that was spawned. The first of a tick is measured, since the file may be reloaded."""
        assert self._tick is not None
        self._tick.made[prefab] += 1
        if self._tick.made[prefab] == 1:
            family = [made]
            for entity in family:
                family += entity.children
            holders = (self._members[each.id] for each in family if each.id in self._members)
            wirings = (wiring for bricks in holders for wiring in bricks._wirings)
            self._spawners[prefab] = [
                each for w in wirings for each in w.rule.actuators if each._will_spawn(w)
            ]
            self._sizes[prefab] = len(family)


class _Tick:
    """What one tick's bricks ask for and get, by prefab."""

    def __init__(self, due: Sequence[Wiring], spawners: Mapping[str, Sequence[Actuator]]) -> None:
        self.wanted: Counter[str] = Counter()
        self.breeding: Counter[str] = Counter()
        """The part of `wanted` that prefabs ask for, of prefabs that spawn in their turn."""
        self.granted: Counter[str] = Counter()
        self.made: Counter[str] = Counter()
        self.entities = self.bred = 0
        in_prefabs = {actuator for each in spawners.values() for actuator in each}
        for wiring in due:
            for actuator in wiring.rule.actuators:
                if wish := actuator._will_spawn(wiring):
                    prefab, count = wish
                    self.wanted[prefab] += count
                    if spawners.get(prefab) and actuator in in_prefabs:
                        self.breeding[prefab] += count
