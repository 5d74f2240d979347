"""Describes a simulation for a saved state, and builds one again.

pymunk cannot be given the impulses that its contacts and joints have carried, so those start from nothing.
All else goes on as it would have.
"""

from __future__ import annotations

import math
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk

from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.constraints import Connection, _Grip
from tickwright.physics.bodies.kept_parts import part_for, record_of
from tickwright.physics.bodies.pairs import Key, Meeting, _Pair, key_of
from tickwright.physics.bodies.parts import Body
from tickwright.physics.characters.kept import describe_motor, put_back_motor
from tickwright.physics.columns import FARTHEST, STATIC
from tickwright.physics.records import JointRecord, PairRecord, SimulationRecord
from tickwright.state.kept import Plain
from tickwright.world.component import entity_of
from tickwright.world.entity import live_row, world_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_ASLEEP, _FORCE = 9, slice(6, 8)


def describe(simulation: Simulation) -> SimulationRecord:
    bodies, pairs, dynamics = simulation.bodies, simulation.pairs, simulation.dynamics
    members = [member for member in bodies.members.values() if member.entity.is_alive]
    moving = [m.body for m in members if m.body.entity is m.entity and m.body.role != STATIC]
    motions = np.array(list(map(_motion_of, moving)), np.float64).reshape(-1, _ASLEEP + 1)
    motions.flags.writeable = False
    part, substeps = partial(record_of, simulation), dynamics.substeps
    return SimulationRecord(
        Plain(member.entity for member in members),
        Plain(body.entity for body in moving),
        motions,
        Plain((body.entity, int(body.reshaped_at)) for body in moving if body.reshaped_at > -math.inf),
        Plain(sorted(bodies.movable)),
        Plain(bodies.fresh),
        Plain(sorted({each.entity.id for each in simulation.index._unadded})),
        tuple(
            JointRecord(each.joint, each.entity, each.other, each.grip and tuple(each.grip), each.row_length)  # type: ignore[arg-type]
            for each in simulation.constraints.all.values()
        ),
        tuple(_describe_pair(simulation, *each) for each in (*pairs.entered.items(), *pairs._new.items())),
        tuple((part(own), tuple(map(part, others))) for own, others in pairs.crossed.items()),
        tuple((part(each.a), part(each.b)) for each in pairs._crossing.values()),
        tuple(describe_motor(body.motor) for body in moving if body.motor),
        Plain(simulation.travels.items()),
        simulation.history.first_new_id,
        simulation.transforms.moves != dynamics._seen_moves,
        dynamics._gravity,
        (substeps._rate, substeps._joints, substeps._eased),
    )


def _motion_of(body: Body) -> tuple[float, ...]:
    native = body.native
    is_asleep = native.is_sleeping or native.body_type == pymunk.Body.STATIC
    rates = *native.velocity, native.angular_velocity
    return *native.position, native.angle, *rates, *native.force, native.torque, is_asleep


def _describe_pair(simulation: Simulation, key: Key, pair: _Pair) -> PairRecord:
    pairs, (a, b, (x, y), nx, ny, speed) = simulation.pairs, pair.meeting
    part, flags = (
        partial(record_of, simulation),
        (key in pairs.entered, pair.has_waited, key in pairs._confirmed),
    )
    return PairRecord(
        part(a), part(b), (x, y), (nx, ny), speed, (part(pair.latest[0]), part(pair.latest[1])), *flags
    )


def put_back(simulation: Simulation, record: SimulationRecord) -> None:
    """Fill a new simulation, in a world whose columns have been restored."""
    world, bodies, columns = simulation.world, simulation.bodies, simulation.columns
    rows = [live_row(entity) for entity in record.members if world_of(entity) is world]
    is_usable = (np.abs(columns.pose.array[rows]) <= FARTHEST).all() and len(rows) == len(record.members)
    if not (is_usable and (np.abs(record.motions) <= FARTHEST * 1e3).all()):
        raise ValueError("a body has a position or a velocity that physics cannot use")
    stepped = columns.stepped.array.copy()
    for entity in filter(None, map(world.entity_with_id, record.movable)):
        bodies.make_anchor(entity)
    simulation.physics.changed.clear()
    bodies.keeps_poses = True
    bodies.rebuild({entity.id: entity for entity in record.members})
    bodies.keeps_poses, bodies.fresh, columns.stepped.array[:] = False, list(record.fresh), stepped
    for entity, step in record.reshaped:
        if entity.id in bodies.members:
            bodies.members[entity.id].body.reshaped_at = step
    motions: dict[Body, list[float]] = {}
    for entity, motion in zip(record.bodies, record.motions.tolist(), strict=True):
        member = bodies.members.get(entity.id)
        if member is not None and member.body.entity is entity and member.body.role != STATIC:
            motions[member.body] = motion
            member.body.native.angle, member.body.native.position = motion[2], motion[:2]
    _put_back_joints(simulation, record)
    _put_back_pairs(simulation, record)
    for each in record.characters:
        if (body := bodies.characters.get(each.entity.id)) and body.motor:
            put_back_motor(body.motor, each)
    dynamics, substeps = simulation.dynamics, simulation.dynamics.substeps
    dynamics._gravity = simulation.space.gravity = record.gravity  # which wakes every body
    _add_shapes(simulation, record, motions)
    for body, (_x, _y, _angle, vx, vy, spin, fx, fy, torque, _is_asleep) in motions.items():
        native = body.native
        if not native.is_sleeping and native.body_type != pymunk.Body.STATIC:
            native.velocity, native.angular_velocity = (vx, vy), spin
            native.force, native.torque = (fx, fy), torque
    dynamics._seen_moves = simulation.transforms.moves - record.has_moved
    substeps._rate, substeps._joints, substeps._eased = record.substeps
    simulation.history.first_new_id = record.first_new_id
    simulation.travels.update({number: tuple(map(float, each)) for number, each in record.travels})  # type: ignore[arg-type, misc]
    simulation.solver.is_read = False
    simulation.index.moved.update(body.entity.id for body in motions)
    world.moves.add_many(slice(0, world.used))


def _put_back_joints(simulation: Simulation, record: SimulationRecord) -> None:
    """A joint that has lost an end since the last step is left for the next, which removes it."""
    constraints, members, lost = simulation.constraints, simulation.bodies.members, {}
    for each in record.joints:
        joint: Any = each.joint
        connection = constraints.all[id(joint)] = Connection(joint, each.entity)
        connection.other, connection.row_length = each.other, max(each.row_length, 1)
        if each.grip is not None:
            settings, here, there, length, turn, rail = each.grip
            connection.grip = _Grip(settings, Vec2(*here), Vec2(*there), length, turn, Vec2(*rail))
        is_whole = all(end.is_alive and end.id in members for end in filter(None, (each.entity, each.other)))
        if (
            is_whole
            and entity_of(joint) is each.entity
            and id(joint) not in simulation.physics.changed_joints
        ):
            constraints._build(connection)
        else:
            lost[id(joint)] = joint
    constraints.version += 1
    simulation.physics.changed_joints.update(lost)


def _put_back_pairs(simulation: Simulation, record: SimulationRecord) -> None:
    """Until pymunk finds a pair again its geometry decides, so nobody is told of it a second time."""
    pairs, part = simulation.pairs, partial(part_for, simulation)
    for each in record.pairs:
        pair = _Pair(Meeting(part(each.a), part(each.b), each.point, *each.normal, each.speed))
        pair.latest, pair.has_waited = (part(each.latest[0]), part(each.latest[1])), each.has_waited
        key = key_of(pair.meeting.a, pair.meeting.b)
        (pairs.entered if each.is_entered else pairs._new)[key] = pair
        pairs._loose.add(key)
        if each.is_confirmed:
            pairs._confirmed.add(key)
    pairs.crossed = {part(own): list(map(part, others)) for own, others in record.crossed}
    for number, (a, b) in enumerate(record.crossing):
        pairs._crossing[-1, number] = Meeting(part(a), part(b), (0.0, 0.0), 0.0, 0.0, 0.0)


def _add_shapes(simulation: Simulation, record: SimulationRecord, motions: dict[Body, list[float]]) -> None:
    """Give pymunk the shapes that it had. What slept does so again, after a step in which nothing moves.

    That step finds the contacts, without which a sleeping body would not wake when its support goes.
    """
    index, solver, unadded = simulation.index, simulation.solver, set(record.unadded)
    held_back = [part for part in index._unadded if part.entity.id in unadded]
    for part in held_back:
        del index._unadded[part]
    index.flush()
    if any(motion[_ASLEEP] for motion in motions.values()):
        simulation.space.step(simulation.seconds)
        solver.refresh()
        awake = [0.0] * (_ASLEEP + 1)
        before = np.array([motions.get(solver.body(at), awake) for at in range(len(solver.rows))])
        weights = simulation.physics.gravity.length * np.abs(
            simulation.columns.gravity_scale.array[solver.rows]
        )
        simulation.sleep._put_to_sleep(
            np.where(before[:, _ASLEEP], 0.0, math.inf), weights, before[:, _FORCE]
        )
    for part in held_back:
        index.add(part)
