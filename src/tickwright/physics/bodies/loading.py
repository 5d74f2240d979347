"""Making and dropping a scene's bodies and shapes a few at a time, while the scene is not running."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.work import COLLIDER, ENTITY, Effort, Work
from tickwright.physics.space import physics_if_used
from tickwright.world.entity import Entity, row_of

if TYPE_CHECKING:
    from tickwright.world.world import World

_GOLDEN = 0.6180339887498949


def effort_to_make_shapes(world: World) -> float:
    """Return what `make_shapes` would cost."""
    physics = physics_if_used(world)
    return COLLIDER * len(physics.changed) if physics else 0


def make_shapes(world: World) -> Work[None]:
    """Do for the entities that are new to physics what the next step would otherwise do all at once."""
    physics = physics_if_used(world)
    if physics is None:
        return
    is_body = physics.columns.is_body

    def turn(entity: Entity) -> tuple[int, float]:
        """Bodies come before what is attached to them. Walls in a row would unbalance Chipmunk's tree."""
        return (0, entity.id) if is_body.view[row_of(entity)] else (1, entity.id * _GOLDEN % 1)

    for entity in sorted((each for each in physics.changed.values() if each.is_alive), key=turn):
        yield COLLIDER
        if entity.is_alive and entity.id in physics.changed:  # game code may have run since
            bodies = physics.loaded().bodies
            owner = bodies._owner(entity)
            if entity.id not in bodies.members and (owner is entity or owner.id not in physics.changed):
                bodies.rebuild({entity.id: physics.changed.pop(entity.id)})
                physics.loaded().index.flush()


def drop_shapes(world: World) -> Work[None]:
    """Empty the simulation of a scene whose entities have been destroyed."""
    physics = physics_if_used(world)
    if physics is None or physics.simulation is None:
        return
    bodies = physics.simulation.bodies
    for member in list(bodies.members.values()):
        while len(member.groups) > 1:  # a layer of a map is one entity, with thousands of shapes
            _key, parts = member.groups.popitem()
            bodies._drop_parts(parts)
            yield Effort(ENTITY * len(parts))
        if member.body.entity is member.entity and bodies.members.get(member.entity.id) is member:
            bodies._drop_body(member.body)
            yield ENTITY
