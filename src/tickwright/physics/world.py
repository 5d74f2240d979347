"""The inside of a scene's physics, which its components and the engine's other features share."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TYPE_CHECKING, Literal

from tickwright.core.vec2 import Vec2
from tickwright.physics.columns import Columns
from tickwright.physics.layers import Layers
from tickwright.physics.records import PhysicsRecord
from tickwright.settings import Settings
from tickwright.state.kept import Plain
from tickwright.world.entity import Entity
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.physics.bodies.joints import Joint
    from tickwright.physics.simulation import Simulation
    from tickwright.physics.terrain import Terrain


class PhysicsWorld:
    """The settings, the columns, and what has changed since the simulation last looked."""

    def __init__(self, world: World) -> None:
        self.world = world
        self.gravity = Vec2(0.0, 980.0)
        self.substeps: int | Literal["auto"] | None = None
        """None leaves it to the settings."""
        self.columns = Columns(world)
        self.layers = Layers()
        self.changed: dict[int, Entity] = {}
        self.changed_groups: dict[tuple[int, Hashable], Terrain] = {}
        self.changed_joints: dict[int, Joint] = {}
        self.streams: list[Callable[[float, float, float, float], None]] = []
        """Called with the bounds of each region before it is used, so that a large map can load it."""
        self.is_previewing = False
        """True while the streams are called for a query, which must leave the simulation as it is."""
        self.simulation: Simulation | None = None

    def chosen_substeps(self) -> int | Literal["auto"]:
        return self.substeps or self.world.resource(Settings).physics_substeps

    def loaded(self) -> Simulation:
        """Return the simulation. The first call makes it, and imports pymunk."""
        if self.simulation is None:
            from tickwright.physics.simulation import Simulation

            self.simulation = Simulation(self)
        return self.simulation

    def ready(self) -> Simulation:
        """Return the simulation, brought up to date with the entities."""
        self.world.verify_open("Using physics")
        simulation = self.loaded()
        simulation.transforms.sync()
        return simulation

    def begin_frame(self) -> None:
        """Hear that a frame's fixed steps are about to run."""
        if self.simulation is not None:
            self.simulation.dynamics.begin_frame()

    def begin_scripts(self) -> None:
        """Hear that `fixed_update` or `update` is about to run, for the first time for what is new.

        That is built, as a query would have done, so that queries change nothing.
        """
        if self.changed or self.changed_joints or (self.simulation and self.simulation.bodies.fresh):
            self.ready().end_placement()

    def record(self) -> PhysicsRecord:
        simulation = None
        if self.simulation is not None:
            from tickwright.physics.bodies.kept import describe

            simulation = describe(self.simulation)
        changed = Plain(self.changed.values())
        return PhysicsRecord(
            Plain(self.layers.names), changed, tuple(self.changed_joints.values()), simulation
        )

    def put_back(self, record: PhysicsRecord) -> None:
        """Build the simulation again, in a world whose entities and columns are back."""
        self.layers.mask(record.layers)
        self.changed_joints = {id(joint): joint for joint in record.changed_joints}  # type: ignore[misc]
        if record.simulation is not None:
            from tickwright.physics.bodies.kept import put_back

            put_back(self.loaded(), record.simulation)
        self.changed = {entity.id: entity for entity in record.changed}

    def close(self) -> None:
        if self.simulation is not None:
            self.simulation.close()
        self.simulation = None
        self.changed.clear()
        self.changed_groups.clear()
        self.changed_joints.clear()
