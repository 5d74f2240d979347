"""What physics keeps for each entity, in the world's columns."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from tickwright.world.world import World

NONE, ATTACHED, STATIC, MOVER, KINEMATIC, CHARACTER, DYNAMIC = range(7)
"""The roles. An attached entity's colliders belong to an ancestor's body. A mover is a static collider
that game code has moved."""
FARTHEST = 1e15
"""A position, velocity or force beyond this cannot be used."""


class Columns:
    """The state of bodies lives here, and is handed to pymunk and read back in bulk at each step."""

    def __init__(self, world: World) -> None:
        self.velocity = world.column("physics velocity", np.float64, (2,))
        self.angular_velocity = world.column("physics angular velocity", np.float64)
        self.gravity_scale = world.column("physics gravity scale", np.float64, (), 1.0)
        self.damping = world.column("physics damping", np.float64)
        self.angular_damping = world.column("physics angular damping", np.float64)
        self.force = world.column("physics force", np.float64, (3,))
        """x, y and torque, for the next step."""
        self.role = world.column("physics role", np.int8, kept=False)
        self.pose = world.column("physics pose", np.float64, (5,))
        """x, y, rotation and scale as last seen: in the world, or relative to the body if attached."""
        self.stepped = world.column("physics stepped", np.float64, (3,), np.nan)
        """x, y and rotation as the last step left them."""
        self.owner = world.column("physics owner", np.int64)
        """The id of the entity whose body it belongs to."""
        self.is_body = world.column("physics is body", np.int8)
        """How many `RigidBody` and `CharacterController` components it has."""
        self.listens = world.column("listens", np.bool_, (), False)
        """Set by scripts that have a contact callback."""
        self.heard = world.column("physics heard", np.bool_, kept=False)
        """Its shapes were made to report contacts."""
        self.handle = world.column("physics handle", np.uint64, kept=False)
        self.mass = world.column("physics mass", np.float64, kept=False)
        self.turns = world.column("physics turns", np.bool_)
        """It is a dynamic body whose rotation is not fixed."""
        self.reach = world.column("physics reach", np.float64, (3,), kept=False)
        """Half the thickness of its thinnest part, and the distances to its farthest point and corner."""
        self.glides = world.column("physics glides", np.bool_)
        """Frame code has moved it, so the frame's steps share the move."""
        self.top_speed = world.column("physics top speed", np.float64, (), np.inf)
        """The fastest that a point of it has gone since the last look for bodies at rest."""
