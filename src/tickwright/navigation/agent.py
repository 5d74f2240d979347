"""The component that makes an entity one of a crowd."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_vector
from tickwright.navigation.columns import A_POINT, SETTINGS, WORKINGS, SharedField, aim, column, to_target
from tickwright.navigation.crowd import Crowd
from tickwright.navigation.grid import terrain_of
from tickwright.navigation.points import Place
from tickwright.navigation.walls import nearest_open
from tickwright.world.component import Component, entity_of
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.world import World

_ICON = "M3 18a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0zM8 18h5a3 3 0 0 0 0 -6h-2a3 3 0 0 1 0 -6h10M18 3l3 3l-3 3"


class _Target:
    """`Agent.target`, which is kept as numbers while the agent is on an entity."""

    def __get__(self, agent: Agent | None, owner: type) -> Any:
        if agent is None or (entity := entity_of(agent)) is None:
            return None if agent is None else vars(agent).get("target")
        world, row = world_of(entity), live_row(entity)
        number = int(column(world, "target_id")[row])
        return (
            Vec2(*column(world, "target_point")[row].tolist())
            if number == A_POINT
            else world.entity_with_id(number)
        )

    def __set__(self, agent: Agent, target: Place | None) -> None:
        if (entity := entity_of(agent)) is None:
            vars(agent)["target"] = to_target(target, None, "Agent.target")
        else:
            aim(world_of(entity), live_row(entity), to_target(target, world_of(entity), "Agent.target"))


class Agent(Component, Sealed, icon=_ICON, subsystem=Crowd):
    """Walks to a target in fixed steps, around walls and other agents.

    `scene.crowd` has the grid, and the target of all that have none of their own.
    """

    _interpolates = True

    radius: float = 6.0
    """How much room it takes."""
    speed: float = 60.0
    """Pixels a second. Only a push moves it faster."""
    target: Entity | VecLike | None = None
    """An entity or a point of its own, or None for the crowd's. A destroyed entity turns into None."""
    stop_distance: float = 0.0
    """It stops this near to a target that it sees, or this far from one that it flees, unless this is 0."""
    flee: bool = False
    """Go away from the target."""
    rotate: bool = False
    """Turn the entity to where it is heading. A rotation of 0 faces right."""
    flip: bool = False
    """Set `flip_x` of the entity's sprite while it heads left."""
    drag: float = 8.0
    """How quickly a push fades. A push carries it `velocity / drag` pixels."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._share_columns()

    @property
    def velocity(self) -> Vec2:
        """How it moved in the last fixed step, in pixels a second."""
        if (entity := entity_of(self)) is None:
            return Vec2(0.0, 0.0)
        return Vec2(*column(world_of(entity), "velocity")[live_row(entity)].tolist())

    def push(self, velocity: VecLike) -> None:
        """Knock it back. The velocity, in pixels a second, adds to its walk and fades by `drag`."""
        column(world_of(self.entity), "knockback")[live_row(self.entity)] += to_vector(velocity, "velocity")

    @classmethod
    def _share_columns(cls) -> None:
        defaults = {name: cls._declared_fields[name].default for name in SETTINGS} | WORKINGS
        cls._stored_fields |= {name: SharedField(name, default) for name, default in defaults.items()}
        del cls._stored_fields["target"]
        for name in SETTINGS:
            setattr(cls, name, cls._stored_fields[name])
        if not TYPE_CHECKING:
            cls.target = _Target()

    @classmethod
    def _make_ready(cls) -> None:
        """The crowd's workings are columns, for hashes and saved states, and do not become attributes."""
        fields = cls._stored_fields
        cls._stored_fields = {name: field for name, field in fields.items() if name not in WORKINGS}
        super()._make_ready()
        cls._stored_fields = fields

    def _on_attached(self, entity: Entity) -> None:
        target = self._first_target(world_of(entity))
        super()._on_attached(entity)
        if target is not None:
            aim(world_of(entity), live_row(entity), target)

    def _attach_many(self, world: World, rows: slice) -> None:
        target = self._first_target(world)
        super()._attach_many(world, rows)
        aim(world, rows, target)

    def _first_target(self, world: World) -> Entity | Vec2 | None:
        target = vars(self).get("target")
        is_gone = isinstance(target, Entity) and not target.is_alive
        return None if is_gone else to_target(target, world, "Agent.target")

    def _keep_values(self, entity: Entity) -> None:
        kept = [name for name in self._stored_fields if name not in WORKINGS]
        vars(self).update({name: getattr(self, name) for name in (*kept, "target")})


Agent._share_columns()


def lead(agent: Agent, target: Place, *, flee: bool) -> None:
    """Give an agent a target for the coming step alone, as a brick does while its rule is on."""
    agent.target, agent.flee = target, flee
    column(world_of(agent.entity), "lease")[live_row(agent.entity)] = 2


def has_reached(entity: Entity, point: Vec2) -> bool:
    """Tell whether an entity is at a point. For an agent, near is enough, since others may be there too."""
    if not entity.has(Agent):
        return entity.world_position.distance_to(point) < 1e-6
    agent, grid = entity.get(Agent), world_of(entity).subsystem(Crowd).grid
    if (
        grid is not None
        and (terrain := terrain_of(grid)).walls[terrain.cell_at(*point)]
        and terrain.has_open_cells
    ):
        x, y = nearest_open(terrain, np.array([point.x]), np.array([point.y]), np.zeros(1))
        point = Vec2(x.item(), y.item())
    return entity.world_position.distance_to(point) <= agent.stop_distance + 2 * agent.radius + 0.1
