"""Bodies that the simulation moves."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2, VecLike, new_tuple
from tickwright.fields.checks import to_choice, to_flag, to_length, to_number, to_vector
from tickwright.physics.characters.controller import CharacterController, refuse_dynamic_character
from tickwright.physics.component import PhysicsComponent, Setting
from tickwright.physics.space import physics_of
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.entity import Entity, live_row, row_of, world_of

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Body
    from tickwright.physics.columns import Columns
    from tickwright.world.world import World

Kind = Literal["dynamic", "kinematic", "static"]
_KINDS: tuple[Kind, ...] = ("dynamic", "kinematic", "static")
_COLUMNS = ("velocity", "angular_velocity", "gravity_scale", "damping", "angular_damping")


def _kind(value: Kind, name: str) -> Kind:
    return to_choice(value, name, _KINDS)


def _mass(value: float, name: str) -> float:
    return to_number(value, name, 1e-6)


class RigidBody(PhysicsComponent, icon="body"):
    """Lets physics move an entity, with its colliders and those of its children.

    A dynamic body falls, is pushed and bounces. A kinematic one goes at its `velocity` whatever is in the
    way, and pushes the rest. A static one stays. Setting the entity's position puts the body there.
    Everything can be set at any time; the velocities, `gravity_scale` and the dampings are also columns.
    """

    declared_state = (
        *(State(name, kept=False) for name in _COLUMNS),
        Kept("values", "_values", dict[str, object]),
    )

    _is_one_per_entity = True
    _interpolates = True

    kind = Setting(_kind)
    mass = Setting(_mass)
    fixed_rotation = Setting(to_flag)
    """Contacts and torques do not turn it."""

    def __init__(
        self,
        kind: Literal["dynamic", "kinematic", "static"] = "dynamic",
        velocity: VecLike = (0, 0),
        *,
        angular_velocity: float = 0.0,
        mass: float = 1.0,
        gravity_scale: float = 1.0,
        damping: float = 0.0,
        angular_damping: float = 0.0,
        fixed_rotation: bool = False,
    ) -> None:
        self._values: dict[str, Any] = {}
        self.kind = kind
        self.mass = mass
        self.fixed_rotation = fixed_rotation
        self.velocity = velocity
        self.angular_velocity = angular_velocity
        self.gravity_scale = gravity_scale
        self.damping = damping
        self.angular_damping = angular_damping

    @property
    def velocity(self) -> Vec2:
        """Pixels a second, in the world."""
        if self._attached_to is None:
            return Vec2(*self._values["velocity"])
        row, view = live_row(self._attached_to), self._columns.velocity.view
        return new_tuple(Vec2, (view[2 * row], view[2 * row + 1]))

    @velocity.setter
    def velocity(self, velocity: VecLike) -> None:
        self._write("velocity", to_vector(velocity, "RigidBody.velocity"))

    @property
    def angular_velocity(self) -> float:
        """Degrees a second, clockwise."""
        return self._read("angular_velocity")

    @angular_velocity.setter
    def angular_velocity(self, value: float) -> None:
        self._write("angular_velocity", to_number(value, "RigidBody.angular_velocity"))

    @property
    def gravity_scale(self) -> float:
        """How much of the scene's gravity it feels."""
        return self._read("gravity_scale")

    @gravity_scale.setter
    def gravity_scale(self, value: float) -> None:
        self._write("gravity_scale", to_number(value, "RigidBody.gravity_scale"))

    @property
    def damping(self) -> float:
        """Drag on a dynamic body: each second its speed is multiplied by exp(-damping)."""
        return self._read("damping")

    @damping.setter
    def damping(self, value: float) -> None:
        self._write("damping", to_length(value, "RigidBody.damping"))

    @property
    def angular_damping(self) -> float:
        """The same for its spin."""
        return self._read("angular_damping")

    @angular_damping.setter
    def angular_damping(self, value: float) -> None:
        self._write("angular_damping", to_length(value, "RigidBody.angular_damping"))

    @property
    def is_sleeping(self) -> bool:
        """Whether it has come to rest, and costs nothing until it is touched, pushed or moved."""
        if self._attached_to is None or self.kind != "dynamic":
            return False
        body, columns, row = self._body(), self._columns, live_row(self.entity)
        is_pushed = self.velocity != (0, 0) or self.angular_velocity or columns.force.array[row].any()
        is_moved = body.pose() != tuple(columns.stepped.array[row])
        return body.native.is_sleeping and not (is_pushed or is_moved)

    def apply_force(self, force: VecLike, point: VecLike | None = None) -> None:
        """Push a dynamic body during the next step, at a point of the world or else at its centre of mass."""
        force = to_vector(force, "The force")
        torque = self._leverage(force, point)
        if self.kind == "dynamic":
            self._columns.force.array[live_row(self.entity)] += (*force, torque)

    def apply_torque(self, torque: float) -> None:
        """Turn a dynamic body clockwise during the next step. Torque is force times pixels of lever."""
        torque, row = to_number(torque, "The torque"), live_row(self.entity)
        if self.kind == "dynamic":
            self._columns.force.view[3 * row + 2] += torque

    def apply_impulse(self, impulse: VecLike, point: VecLike | None = None) -> None:
        """Add `impulse / mass` to a dynamic body's velocity now. Off its centre, this also spins it."""
        impulse = to_vector(impulse, "The impulse")
        twist = self._leverage(impulse, point)
        if self.kind == "dynamic":
            self.velocity += impulse / self.mass
            if twist:
                self.angular_velocity += math.degrees(twist / self._body().native.moment)

    def _leverage(self, push: Vec2, point: VecLike | None) -> float:
        live_row(self.entity)
        if point is None:
            return 0.0
        x, y = to_vector(point, "The point")
        body = self._body()
        *origin, angle = body.pose()
        center = Vec2(*body.native.center_of_gravity).rotated(angle) + origin
        return (x - center.x) * push.y - (y - center.y) * push.x

    def _body(self) -> Body:
        return physics_of(world_of(self.entity)).ready().bodies.members[self.entity.id].body

    def _read(self, name: str) -> float:
        if self._attached_to is None:
            return float(self._values[name])
        row = live_row(self._attached_to)
        return float(getattr(self._columns, name).view[row])

    def _write(self, name: str, value: object) -> None:
        if self._attached_to is None:
            self._values[name] = value
        else:
            row = live_row(self._attached_to)
            getattr(self._columns, name).array[row] = value

    def _check(self, name: str, value: object) -> None:
        if (
            name == "kind"
            and value == "dynamic"
            and self._attached_to
            and self._attached_to.has(CharacterController)
        ):
            refuse_dynamic_character(self._attached_to)

    def _changes(self, entity: Entity, name: str, value: object) -> None:
        if name == "kind":
            world_of(entity).poses.rigid.view[row_of(entity)] += (value != "static") - (self.kind != "static")
        super()._changes(entity, name, value)

    def _on_attached(self, entity: Entity) -> None:
        self._check("kind", self.kind)
        self._columns: Columns = physics_of(world_of(entity)).columns
        self._columns.is_body.view[row_of(entity)] += 1
        world_of(entity).poses.rigid.view[row_of(entity)] += self.kind != "static"
        for name in _COLUMNS:
            self._write(name, self._values[name])
        super()._on_attached(entity)

    @restores(Stage.RESUME)
    def _resume(self, _saved: Saved) -> None:
        if self._attached_to is not None and self._attached_to.is_alive:
            self._columns = physics_of(world_of(self._attached_to)).columns

    def _keep_values(self, entity: Entity) -> None:
        self._values = {name: getattr(self, name) for name in _COLUMNS}

    def _on_detached(self, entity: Entity) -> None:
        columns, row = self._columns, row_of(entity)
        columns.is_body.view[row] -= 1
        world_of(entity).poses.rigid.view[row] -= self.kind != "static"
        columns.velocity.array[row] = columns.angular_velocity.array[row] = columns.force.array[row] = 0
        super()._on_detached(entity)

    @classmethod
    def _column_for_batch(cls, world: World, field: str) -> NDArray[Any]:
        if field not in _COLUMNS:
            raise KeyError(f"RigidBody has no column {field!r}; it has {', '.join(_COLUMNS)}.")
        array: NDArray[Any] = getattr(physics_of(world).columns, field).array
        return array
