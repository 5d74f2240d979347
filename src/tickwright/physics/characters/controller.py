"""Characters: moved by the game, stopped by the world."""

from __future__ import annotations

from typing import TYPE_CHECKING, NoReturn

from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import to_flag, to_length, to_number
from tickwright.physics.component import PhysicsComponent, Setting
from tickwright.physics.space import physics_of
from tickwright.physics.world import PhysicsWorld
from tickwright.state.declaration import State
from tickwright.world.entity import Entity, live_row, row_of, world_of

if TYPE_CHECKING:
    from tickwright.physics.characters.hull import Touch
    from tickwright.physics.characters.motor import Motor


def _slope(value: float, name: str) -> float:
    return to_number(value, name, 0.0, 85.0)


def refuse_dynamic_character(entity: Entity) -> NoReturn:
    raise ValueError(f"{entity} cannot have both a CharacterController and a dynamic RigidBody; remove one.")


class CharacterController(PhysicsComponent, icon="character"):
    """Moves an entity's collider through the world without ever entering it.

    The game owns the velocity and gravity, and calls `move` once a step. The character walks on slopes up
    to `max_slope` degrees, climbs and descends steps up to `step_height` pixels, rides what it stands on,
    and pushes dynamic bodies with up to `push_force`. With `top_down` there is no ground, and it slides
    along everything alike. Its collider stays upright when the entity turns.
    """

    declared_state = tuple(map(State, ("is_grounded", "is_on_wall", "is_on_ceiling", "is_crushed")))

    _is_one_per_entity = True
    _interpolates = True
    _motor: Motor | None = None

    max_slope = Setting(_slope)
    step_height = Setting(to_length)
    push_force = Setting(to_length)
    top_down = Setting(to_flag)

    def __init__(
        self,
        *,
        max_slope: float = 50.0,
        step_height: float = 6.0,
        push_force: float = 4000.0,
        top_down: bool = False,
    ) -> None:
        self.max_slope = max_slope
        self.step_height = step_height
        self.push_force = push_force
        self.top_down = top_down

    def move(self, dx: float, dy: float) -> Vec2:
        """Move now, by up to this many pixels of the world, and return how far it went."""
        dx, dy = to_number(dx, "dx"), to_number(dy, "dy")
        return self._ready().move(dx, dy)

    def drop_through(self) -> bool:
        """Let go of the one-way platforms that it stands on. Return False if something else holds it."""
        return self._ready().drop_through()

    @property
    def is_grounded(self) -> bool:
        """It stands on something that is not too steep."""
        return self._ground() is not None

    @property
    def is_on_wall(self) -> bool:
        """A wall or a steep slope stopped its last sideways move, and it still touches that."""
        return self._motor is not None and self._motor.hull.wall is not None

    @property
    def is_on_ceiling(self) -> bool:
        """A ceiling stopped its last move up or down, and it still touches that."""
        return self._motor is not None and self._motor.hull.ceiling is not None

    @property
    def is_crushed(self) -> bool:
        """Something solid has moved into it, and it has nowhere to go."""
        return self._motor is not None and self._motor.is_crushed

    @property
    def ground(self) -> Entity | None:
        """What it stands on."""
        touch = self._ground()
        return touch.blocker.part.entity if touch else None

    @property
    def ground_normal(self) -> Vec2:
        """The direction away from the ground; zero in the air."""
        touch = self._ground()
        return Vec2(touch.nx, touch.ny) if touch else Vec2()

    @property
    def wall_normal(self) -> Vec2:
        """The direction away from the wall; zero unless `is_on_wall`."""
        touch = self._motor.hull.wall if self._motor else None
        return Vec2(touch.nx, touch.ny) if touch else Vec2()

    def _ground(self) -> Touch | None:
        touch = self._motor.hull.ground if self._motor else None
        return touch if touch and touch.blocker.part.entity.is_alive else None

    def _ready(self) -> Motor:
        entity = self.entity
        live_row(entity)
        physics_of(world_of(entity)).ready()
        assert self._motor is not None
        return self._motor

    def _announce(self, physics: PhysicsWorld, entity: Entity) -> None:
        """Its settings are read at each move, so changing one rebuilds nothing."""

    def _on_attached(self, entity: Entity) -> None:
        from tickwright.physics.bodies.rigid_body import RigidBody

        if entity.has(RigidBody) and entity.get(RigidBody).kind == "dynamic":
            refuse_dynamic_character(entity)
        if any(isinstance(part, CharacterController) and part is not self for part in entity.components):
            raise ValueError(f"{entity} can have only one CharacterController, and a Walker is one too.")
        self._count(entity, 1)

    def _on_detached(self, entity: Entity) -> None:
        self._motor = None
        self._count(entity, -1)

    def _count(self, entity: Entity, change: int) -> None:
        physics = physics_of(world_of(entity))
        physics.columns.is_body.view[row_of(entity)] += change
        world_of(entity).poses.rigid.view[row_of(entity)] += change
        physics.changed[entity.id] = entity
