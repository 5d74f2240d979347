"""What a saved state holds of a scene's physics. pymunk's own objects are built again from it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from tickwright.physics.convex import Convex
from tickwright.state.holds import Count
from tickwright.state.kept import kept_as
from tickwright.world.component import Component
from tickwright.world.entity import Entity

Point = tuple[float, float]
Pose = tuple[float, float, float]


@kept_as("part")
class PartRecord(NamedTuple):
    entity: Entity
    body: Entity
    collider: Component | None
    is_trigger: bool
    group: object
    place: int
    """Its place in that group of its entity's parts, or -1 if it has been dropped."""


@kept_as("contact")
class PairRecord(NamedTuple):
    """Two entities that touch, as they first met."""

    a: PartRecord
    b: PartRecord
    point: Point
    normal: Point
    speed: float
    latest: tuple[PartRecord, PartRecord]
    is_entered: bool
    has_waited: bool
    is_confirmed: bool


@kept_as("blocker")
class BlockerRecord(NamedTuple):
    part: PartRecord
    pose: Pose
    teleports: int
    is_sunk: bool
    is_known: bool


@kept_as("touch")
class TouchRecord(NamedTuple):
    blocker: Count
    normal: Point


@kept_as("character")
class MotorRecord(NamedTuple):
    entity: Entity
    position: Point | None
    outline: Convex
    fitted_outline: Convex
    blockers: tuple[BlockerRecord, ...]
    ground: TouchRecord | None
    wall: TouchRecord | None
    ceiling: TouchRecord | None
    pressing: tuple[tuple[TouchRecord, Point], ...]
    path: tuple[Point, ...]
    dropped: tuple[Component | PartRecord, ...]
    pushes: tuple[tuple[PartRecord, float, float], ...]
    stood_on: tuple[Entity, Pose, int] | None
    reach: Point
    teleports: int
    overrun_until: int
    is_crushed: bool
    is_reshaped: bool
    has_looked: bool
    is_calm: bool
    has_seen_parts: bool


@kept_as("joint")
class JointRecord(NamedTuple):
    joint: Component
    entity: Entity
    other: Entity | None
    grip: tuple[tuple[object, ...], Point, Point, float, float, Point] | None
    row_length: Count


@kept_as("simulation")
class SimulationRecord(NamedTuple):
    members: tuple[Entity, ...]
    bodies: tuple[Entity, ...]
    """Those that are not static."""
    motions: np.ndarray
    """For each body as pymunk has it: x, y, radians, their rates, force, torque, and whether it sleeps."""
    reshaped: tuple[tuple[Entity, int], ...]
    movable: tuple[int, ...]
    fresh: tuple[Entity, ...]
    unadded: tuple[int, ...]
    joints: tuple[JointRecord, ...]
    pairs: tuple[PairRecord, ...]
    crossed: tuple[tuple[PartRecord, tuple[PartRecord, ...]], ...]
    crossing: tuple[tuple[PartRecord, PartRecord], ...]
    characters: tuple[MotorRecord, ...]
    travels: tuple[tuple[int, tuple[object, object, object, object]], ...]
    first_new_id: int
    has_moved: bool
    gravity: Point
    substeps: tuple[float, int, float]
    """Their rate, the number of joints that it was chosen for, and when the passes will have eased."""


@kept_as("physics record")
class PhysicsRecord(NamedTuple):
    layers: tuple[str, ...]
    changed: tuple[Entity, ...]
    changed_joints: tuple[Component, ...]
    simulation: SimulationRecord | None
