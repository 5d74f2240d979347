"""What contact callbacks and casts hand to a game."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tickwright.core.vec2 import Vec2

if TYPE_CHECKING:
    from tickwright.physics.colliders import Collider
    from tickwright.world.entity import Entity


@dataclass(frozen=True, slots=True)
class Contact:
    """How two entities met, as one of them sees it. The exit is given the same values as the enter."""

    other: Entity
    """On an exit it may have been destroyed: ask `is_alive`."""
    point: Vec2
    normal: Vec2
    """Points away from `other`, so it is (0, -1) for one that lands on a floor."""
    speed: float
    """How fast they were closing, in pixels a second."""
    collider: Collider | None
    """This entity's collider that was touched. `None` stands for a map's tiles."""
    other_collider: Collider | None


@dataclass(frozen=True, slots=True)
class Hit:
    """Where a ray or a cast shape met something."""

    entity: Entity
    point: Vec2
    normal: Vec2
    """Points away from the surface that was hit."""
    distance: float
    """How far the ray or the shape went."""
    collider: Collider | None
    """`None` stands for a map's tiles."""
