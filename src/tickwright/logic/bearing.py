"""What `local` means for an entity: how it is turned, and which way a walker faces."""

from __future__ import annotations

from typing import NamedTuple

from tickwright.core.vec2 import Vec2
from tickwright.physics import RigidBody, Walker
from tickwright.world.entity import Entity


class Bearing(NamedTuple):
    rotation: float
    is_mirrored: bool = False

    def outward(self, own: Vec2) -> Vec2:
        """Return what an entity's own direction, in which x is ahead, is in the world."""
        return self._mirrored(own).rotated(self.rotation)

    def inward(self, way: Vec2) -> Vec2:
        return self._mirrored(way.rotated(-self.rotation))

    def aim(self, made: Entity) -> None:
        """Turn a new entity, which was made to go right, so that it goes ahead."""
        if made.has(Walker):
            walker = made.get(Walker)
            walker.face(self.outward(walker.forward))
            return
        if self.is_mirrored:  # half a turn and upside down is a mirror image whose own x points left
            made.rotation, made.scale = 180 - made.rotation, (made.scale.x, -made.scale.y)
        made.rotation += self.rotation
        if made.has(RigidBody):
            made.get(RigidBody).velocity = self.outward(made.get(RigidBody).velocity)

    def _mirrored(self, way: Vec2) -> Vec2:
        return Vec2(0.0 - way.x, way.y) if self.is_mirrored else way


def bearing_of(entity: Entity, rotation: float, is_local: bool = True) -> Bearing:
    """Return the bearing of an entity that is turned by `rotation`, or else that of the world."""
    if not is_local:
        return Bearing(0.0)
    if not entity.has(Walker):
        return Bearing(rotation)
    walker = entity.get(Walker)
    return Bearing(walker.forward.angle) if walker.top_down else Bearing(rotation, walker.facing == "left")
