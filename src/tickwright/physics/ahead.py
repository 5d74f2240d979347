"""Making and dropping a scene's bodies and shapes a few at a time, while the scene is not running."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.work import COLLIDER, ENTITY, Effort, Work
from tickwright.physics.space import Physics

if TYPE_CHECKING:
    from tickwright.world.entity import Entity
    from tickwright.world.world import World

_GOLDEN = (5**0.5 - 1) / 2


def effort_to_make_shapes(world: World) -> float:
    """Return what `make_shapes` would cost."""
    physics = world.subsystems.get(Physics)
    return COLLIDER * len(physics._changed) if isinstance(physics, Physics) else 0


def make_shapes(world: World) -> Work[None]:
    """Do for the entities that are new to physics what the next step would otherwise do all at once."""
    physics = world.subsystems.get(Physics)
    if not isinstance(physics, Physics):
        return
    is_body = physics._columns.is_body

    def turn(entity: Entity) -> tuple[int, float]:
        """Bodies come before what is attached to them. Walls in a row would unbalance Chipmunk's tree."""
        return (0, entity.id) if is_body.view[entity._row] else (1, entity.id * _GOLDEN % 1)

    for entity in sorted((each for each in physics._changed.values() if each.is_alive), key=turn):
        yield COLLIDER
        if entity.is_alive and entity.id in physics._changed:  # game code may have run since
            rigs = physics._loaded().rigs
            owner = rigs._owner(entity)
            if entity.id not in rigs.members and (owner is entity or owner.id not in physics._changed):
                rigs.rebuild({entity.id: physics._changed.pop(entity.id)})


def drop_shapes(world: World) -> Work[None]:
    """Empty the simulation of a scene whose entities have been destroyed."""
    physics = world.subsystems.get(Physics)
    if not isinstance(physics, Physics) or physics._simulation is None:
        return
    rigs = physics._simulation.rigs
    for member in list(rigs.members.values()):
        while len(member.groups) > 1:  # a layer of a map is one entity, with thousands of shapes
            _key, parts = member.groups.popitem()
            rigs._drop_parts(parts)
            yield Effort(ENTITY * len(parts))
        if member.rig.entity is member.entity and rigs.members.get(member.entity.id) is member:
            rigs._drop_rig(member.rig)
            yield ENTITY
