"""Parts as saved states refer to them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tickwright.physics.bodies.parts import Body, Part
from tickwright.physics.columns import STATIC
from tickwright.physics.convex import DOT
from tickwright.physics.records import PartRecord

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation


def record_of(simulation: Simulation, part: Part) -> PartRecord:
    member, group, place = simulation.bodies.members.get(part.entity.id), None, -1
    for key, parts in member.groups.items() if member and part.shape else ():
        if parts and parts[0].serial <= part.serial <= parts[-1].serial:
            group, place = key, part.serial - parts[0].serial
    return PartRecord(part.entity, part.body.entity, part.collider, part.trigger, group, place)


def part_for(simulation: Simulation, record: PartRecord) -> Part:
    """Return the part that has been built in a record's place, or else one that has been dropped."""
    members = simulation.bodies.members
    member = members.get(record.entity.id) if record.entity.is_alive else None
    parts = member.groups.get(record.group, []) if member else []
    if 0 <= record.place < len(parts):
        part = parts[record.place]
        if part.collider is record.collider and part.trigger == record.is_trigger:
            return part
    owner = members.get(record.body.id) if record.body.is_alive else None
    dropped: Any = Part.__new__(Part)
    dropped.entity, dropped.collider, dropped.trigger = record.entity, record.collider, record.is_trigger
    dropped.body = (
        owner.body if owner else Body(record.body, STATIC, simulation.space.static_body, simulation.columns)
    )
    dropped.shape, dropped.serial, dropped.order = None, -1, (record.entity.id, -1)
    dropped.outline = dropped.simulated = DOT
    dropped.category = dropped.mask = dropped.bounce = dropped.depth = 0
    dropped.one_way = dropped.is_heard = dropped.is_ground = dropped.is_watched = False
    return dropped  # type: ignore[no-any-return]
