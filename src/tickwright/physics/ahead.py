"""Making and dropping a scene's bodies and shapes a few at a time, while the scene is not running."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.work import COLLIDER, ENTITY, Effort, Work
from tickwright.physics.space import Physics

if TYPE_CHECKING:
    from tickwright.world.entity import Entity
    from tickwright.world.world import World

_BATCH = 4
_GOLDEN = (5**0.5 - 1) / 2


def effort_to_catch_up(world: World) -> float:
    """Return what `catch_up` would cost."""
    physics = world.subsystems.get(Physics)
    return COLLIDER * len(physics._changed) if isinstance(physics, Physics) else 0


def catch_up(world: World) -> Work[None]:
    """Do for the entities that came and went what the next step would otherwise do all at once."""
    physics = world.subsystems.get(Physics)
    if not isinstance(physics, Physics):
        return
    is_body = physics._columns.is_body

    def turn(entity: Entity) -> tuple[int, float]:
        """Bodies come before what is attached to them. Walls in a row would unbalance Chipmunk's tree."""
        is_in_order = not entity.is_alive or is_body.view[entity._row]
        return (0, entity.id) if is_in_order else (1, entity.id * _GOLDEN % 1)

    waiting = sorted(physics._changed.values(), key=turn)
    for start in range(0, len(waiting), _BATCH):
        batch = waiting[start : start + _BATCH]
        yield Effort(sum(COLLIDER if entity.is_alive else ENTITY for entity in batch))
        # A query in between has done the rest, and closing the scene has made it needless.
        changed = {entity.id: entity for entity in batch if physics._changed.pop(entity.id, None) is not None}
        if changed:
            physics._loaded().rigs.rebuild(changed)
