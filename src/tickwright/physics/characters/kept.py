"""What a character remembers from step to step, as a saved state holds it."""

from __future__ import annotations

import math
from functools import partial

from tickwright.physics.bodies.kept_parts import part_for, record_of
from tickwright.physics.bodies.parts import Part
from tickwright.physics.characters.hull import Blocker, Touch
from tickwright.physics.characters.motor import Motor
from tickwright.physics.characters.pushing import Push
from tickwright.physics.columns import CHARACTER
from tickwright.physics.obstacle import Obstacle
from tickwright.physics.records import BlockerRecord, MotorRecord, PartRecord, TouchRecord


def describe_motor(motor: Motor) -> MotorRecord:
    simulation, hull, around = motor.simulation, motor.hull, motor._around
    part, touches = partial(record_of, simulation), (hull.ground, hull.wall, hull.ceiling)
    touched = [touch.blocker for touch in (*touches, *motor._pressing) if touch]
    blockers = list(dict.fromkeys([*hull.blockers, *touched]))

    def described(touch: Touch) -> TouchRecord:
        return TouchRecord(blockers.index(touch.blocker), (touch.nx, touch.ny))

    ground, wall, ceiling = (described(touch) if touch else None for touch in touches)
    return MotorRecord(
        motor.body.entity,
        None if math.isnan(hull.x) else (hull.x, hull.y),
        hull.outline,
        motor._outline,
        tuple(
            BlockerRecord(
                part(b.part), (b.x, b.y, b.angle), b.teleports, b.is_sunk, around.known.get(b.part) is b
            )
            for b in blockers
        ),
        ground,
        wall,
        ceiling,
        tuple((described(touch), point) for touch, point in motor._pressing.items()),
        tuple(hull.path),
        tuple(part(each) if isinstance(each, Part) else each for each in hull.dropped),  # type: ignore[misc]
        tuple((part(pushed), *push) for pushed, push in motor._pushes.items()),
        around._ground,
        motor._reach,
        motor._teleports,
        motor._overrun_until,
        motor.is_crushed,
        motor._is_reshaped,
        motor._has_looked,
        motor._seen == simulation.stamp(),
        around._version == simulation.bodies.version,
    )


def put_back_motor(motor: Motor, record: MotorRecord) -> None:
    """Call it when every body has been built."""
    simulation, hull, around = motor.simulation, motor.hull, motor._around
    part = partial(part_for, simulation)
    hull.x, hull.y = record.position or (math.nan, math.nan)
    around.set_outline(record.outline)
    blockers = [_blocker(motor, each) for each in record.blockers]
    hull.blockers = [
        blocker
        for blocker, each in zip(blockers, record.blockers, strict=True)
        if each.is_known and blocker.part.shape
    ]
    around.known = {blocker.part: blocker for blocker in hull.blockers}

    def touch(each: TouchRecord) -> Touch:
        return Touch(blockers[each.blocker], *each.normal)

    touches = (record.ground, record.wall, record.ceiling)
    hull.ground, hull.wall, hull.ceiling = (touch(each) if each else None for each in touches)
    hull.path = list(record.path)
    hull.dropped = [part(each) if isinstance(each, PartRecord) else each for each in record.dropped]
    motor._pressing = {touch(each): point for each, point in record.pressing}
    motor._pushes = {part(each): Push(speed, load) for each, speed, load in record.pushes}
    motor._reach, motor._teleports, motor._overrun_until = (
        record.reach,
        record.teleports,
        record.overrun_until,
    )
    motor.is_crushed, motor._has_looked = record.is_crushed, record.has_looked
    motor._is_reshaped = record.is_reshaped or motor._outline != record.fitted_outline
    motor._seen = simulation.stamp() if record.is_calm else -1
    around._ground, around._version = (
        record.stood_on,
        simulation.bodies.version if record.has_seen_parts else -1,
    )


def _blocker(motor: Motor, record: BlockerRecord) -> Blocker:
    """Make it as it was last seen, wherever its part is now."""
    blocker, part = Blocker.__new__(Blocker), part_for(motor.simulation, record.part)
    x, y, blocker.angle = record.pose
    fixed = part.outline.placed(0, 0, blocker.angle) if blocker.angle else part.outline
    Obstacle.__init__(blocker, motor.hull.outline, fixed, x, y)
    blocker.part, blocker.one_way, blocker.is_soft = part, part.one_way, part.body.role >= CHARACTER
    blocker.teleports, blocker.is_sunk, blocker.motion = record.teleports, record.is_sunk, None
    return blocker
