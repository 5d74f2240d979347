"""Which entities touch, and telling their scripts when that changes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import pymunk

from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.parts import OVERLAP, UNDECIDED, WATCHED, Part
from tickwright.physics.bodies.seams import is_seam
from tickwright.physics.columns import CHARACTER, DYNAMIC
from tickwright.physics.contacts import Contact
from tickwright.physics.convex import Bounds, Point
from tickwright.world.entity import Entity, row_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

ONE_WAY_SLOPE = 0.5
"""A one-way collider blocks on faces that point up by at least this much: 60 degrees either way."""
NEAR = 0.25
"""Solid things stay in contact until they are this many pixels apart, so that jitter makes no events."""
_ONE_WAY_DEPTH = 1.0
_SEAM_DEPTH = 2.0
_GROWING = 10
"""For this many steps after a change of shape, a body stays on a one-way collider that it reaches into."""
_SLOWEST_BOUNCE = 2.0
"""In steps of gravity. Anything slower comes to rest."""

Key: TypeAlias = tuple[int, int, bool]
"""The ids of two entities, the older first, and whether they meet as a trigger."""


class Meeting(NamedTuple):
    """Two parts that have met. The normal points from `b` to `a`."""

    a: Part
    b: Part
    point: Point
    nx: float
    ny: float
    speed: float

    @property
    def is_trigger(self) -> bool:
        return self.a.trigger or self.b.trigger

    def flipped(self) -> Meeting:
        return Meeting(self.b, self.a, self.point, 0.0 - self.nx, 0.0 - self.ny, self.speed)


class _Pair:
    __slots__ = ("arbiters", "has_waited", "latest", "meeting")

    def __init__(self, meeting: Meeting) -> None:
        self.meeting = meeting
        self.has_waited = False
        self.latest = meeting.a, meeting.b
        """The parts that were last seen to touch."""
        self.arbiters: set[tuple[int, int]] = set()
        """The serials of the parts that pymunk has in contact."""


def key_of(a: Part, b: Part) -> Key:
    first, second = a.entity.id, b.entity.id
    return min(first, second), max(first, second), a.trigger or b.trigger


def in_contact(a: Part, b: Part) -> bool:
    """Tell from geometry alone whether two parts touch."""
    if not a.meets(b):
        return False
    gap, _, ny = a.gap_to(b)
    if a.trigger or b.trigger:
        return gap < -OVERLAP / 2
    if a.one_way or b.one_way:
        return -_ONE_WAY_DEPTH <= gap <= NEAR and (ny if a.one_way else -ny) >= ONE_WAY_SLOPE
    return gap <= NEAR


class Pairs:
    """Python runs only when a watched shape gains or loses a contact, never while one lasts.

    pymunk reports losses in an order that depends on addresses, so its callbacks only update sets, and
    events are sorted before anyone is told.
    """

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.entered: dict[Key, _Pair] = {}
        self.crossed: dict[Part, list[Part]] = {}
        """For each part, those that it met and passed in the last step without being stopped."""
        self._crossing: dict[tuple[int, int], Meeting] = {}
        self._new: dict[Key, _Pair] = {}
        self._loose: set[Key] = set()
        """Entered pairs that pymunk does not hold, whose geometry is looked at in each step."""
        self._confirmed: set[Key] = set()
        self._undecided: dict[Part, set[Part]] = {}
        """For each dynamic part, the ground that it has so far touched only in a seam."""
        simulation.space.on_collision(WATCHED, None, begin=self._begin, separate=self._separate)
        simulation.space.on_collision(UNDECIDED, None, self._begin, self._reconsider, separate=self._separate)

    def cross(self, meeting: Meeting) -> None:
        self._crossing[meeting.a.serial, meeting.b.serial] = meeting
        self.meet(meeting)

    def meet(self, meeting: Meeting) -> _Pair | None:
        """Note that two parts have met, whether or not they still touch."""
        if not (meeting.a.is_heard or meeting.b.is_heard):
            return None
        key = key_of(meeting.a, meeting.b)
        pair = self.entered.get(key) or self._new.get(key)
        if pair is None:
            pair = self._new[key] = _Pair(meeting if meeting.a.entity.id == key[0] else meeting.flipped())
            self._loose.add(key)
        return pair

    def confirm(self, a: Part, b: Part) -> bool:
        """Spare a known pair its examination in this step. Return False if it is not known."""
        key = key_of(a, b)
        if key in self.entered:
            self._confirmed.add(key)
        return key in self.entered or key in self._new

    def neighbours(self, part: Part, near: Callable[[Bounds, int], list[Part]]) -> Iterator[Part]:
        """Yield the parts that touch one, of those that `near` finds in a box and on some layers."""
        left, top, right, bottom = part.placed().bounds()
        for other in near((left - NEAR, top - NEAR, right + NEAR, bottom + NEAR), part.mask):
            if in_contact(part, other) and not part.body.is_joined_to(other.body):
                yield other

    def deliver(self) -> None:
        """Tell scripts of exits and then of enters, each in order of the two entities' age."""
        self.crossed.clear()
        for a, b, *_ in self._crossing.values():
            self.crossed.setdefault(a, []).append(b)
            self.crossed.setdefault(b, []).append(a)
        self._crossing.clear()
        exits = []
        if self._loose:
            for key in sorted(self._loose - self._confirmed):
                if key in self.entered and not self._still_touch(key, self.entered[key]):
                    self._loose.discard(key)
                    exits.append(self.entered.pop(key).meeting)
        self._confirmed.clear()
        enters = self._take_enters() if self._new else {}
        self.entered.update(enters)
        for meeting in exits:
            self._tell_both(meeting, "exit")
        for key in sorted(enters):
            meeting = enters[key].meeting
            if meeting.a.entity.is_alive and meeting.b.entity.is_alive:
                self._tell_both(meeting, "enter")
            else:
                self.entered.pop(key, None)
                self._loose.discard(key)

    def close(self) -> None:
        self.entered.clear()
        self._new.clear()
        self.crossed.clear()

    def _take_enters(self) -> dict[Key, _Pair]:
        """Return the new pairs, but for those that wait a step because a script has yet to start."""
        unready = self.simulation.world.scripts.unstarted_entities()
        found, self._new = self._new, {}
        for key, pair in list(found.items()) if unready else ():
            a, b = pair.meeting.a, pair.meeting.b
            if not pair.has_waited and not unready.isdisjoint(
                (a.entity, b.entity, a.body.entity, b.body.entity)
            ):
                pair.has_waited = True
                self._new[key] = found.pop(key)
        return found

    def _begin(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        shape, other = arbiter.shapes
        if (
            not other.collision_type or shape.part.serial < other.part.serial
        ):  # it is called for each of the two
            self._judge(arbiter, shape.part, other.part)

    def _reconsider(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        shape, other = arbiter.shapes
        if other.part in self._undecided.get(shape.part, ()) and not arbiter.is_first_contact:
            self._judge(arbiter, shape.part, other.part)

    def _set_undecided(self, part: Part, ground: Part, is_undecided: bool) -> None:
        if is_undecided:
            self._undecided.setdefault(part, set()).add(ground)
        elif part in self._undecided:
            self._undecided[part].discard(ground)
            if not self._undecided[part]:
                del self._undecided[part]
        else:
            return
        if part.shape:
            part.shape.collision_type = UNDECIDED if part in self._undecided else WATCHED * part.is_watched

    def _judge(self, arbiter: pymunk.Arbiter, a: Part, b: Part) -> None:
        """Decide whether a new contact blocks and bounces, and note it for those who listen."""
        is_solid, space, clock = (
            not (a.trigger or b.trigger),
            self.simulation.space,
            self.simulation.world.clock,
        )
        if is_solid and max(a.body.role, b.body.role) == CHARACTER:
            return  # characters report what stops them
        if is_solid and any(x.body.motor and x.body.motor.stands_on(y.body) for x, y in ((a, b), (b, a))):
            arbiter.process_collision = False  # it rides, and must not pin its ground down
            return
        found = arbiter.contact_point_set
        nx, ny, depth = 0.0 - found.normal.x, 0.0 - found.normal.y, -min(p.distance for p in found.points)
        part, ground, sign = (a, b, 1) if b.is_ground else (b, a, -1)
        if is_solid and ground.is_ground and part.body.role == DYNAMIC:
            spots = [point.point_b if b is ground else point.point_a for point in found.points]
            is_shallow = depth < min(_SEAM_DEPTH, part.depth)
            is_hidden = is_shallow and is_seam(space, part, ground, spots, nx * sign, ny * sign)
            self._set_undecided(part, ground, is_hidden)
            arbiter.process_collision = not is_hidden
            if is_hidden:
                return
        if not (a.is_heard or b.is_heard or a.one_way or b.one_way or a.bounce or b.bounce):
            return
        points = [(point.point_a + point.point_b) / 2 for point in found.points]
        point = (points[0] + points[-1]) / 2
        closing = b.body.native.velocity_at_world_point(point) - a.body.native.velocity_at_world_point(point)
        speed, seconds = max(closing.x * nx + closing.y * ny, 0.0), self.simulation.seconds
        if is_solid and (a.one_way or b.one_way):
            lands = (ny if a.one_way else -ny) >= ONE_WAY_SLOPE and closing.x * nx + closing.y * ny > -1.0
            has_grown = clock.time.step_count - max(a.body.reshaped_at, b.body.reshaped_at) <= _GROWING
            if not lands or (depth > speed * seconds + _ONE_WAY_DEPTH and not has_grown):
                arbiter.process_collision = False
                return
        if (a.bounce or b.bounce) and speed > _SLOWEST_BOUNCE * seconds * abs(
            space.gravity.dot(found.normal)
        ):
            arbiter.restitution = max(a.bounce, b.bounce)
        if pair := self.meet(Meeting(a, b, point, nx, ny, speed)):
            pair.arbiters.add((min(a.serial, b.serial), max(a.serial, b.serial)))
            pair.latest = a, b
            self._loose.discard(key_of(a, b))

    def _separate(self, arbiter: pymunk.Arbiter, _space: pymunk.Space, _data: Any) -> None:
        a, b = (shape.part for shape in arbiter.shapes)
        if self._undecided:
            self._set_undecided(a, b, False)
            self._set_undecided(b, a, False)
        key = key_of(a, b)
        if pair := self.entered.get(key) or self._new.get(key):
            pair.arbiters.discard((min(a.serial, b.serial), max(a.serial, b.serial)))
            if not pair.arbiters:
                self._loose.add(key)

    def _still_touch(self, key: Key, pair: _Pair) -> bool:
        a, b = pair.latest
        if a.shape and b.shape and in_contact(a, b) and not a.body.is_joined_to(b.body):
            return True
        members = self.simulation.bodies.members
        if key[0] not in members or key[1] not in members:
            return False
        smaller = min(members[key[0]], members[key[1]], key=lambda m: sum(map(len, m.groups.values())))
        for part in list(smaller.parts()):
            for other in self.neighbours(part, self.simulation.index.near):
                if key_of(part, other) == key:
                    pair.latest = part, other
                    return True
        return False

    def _tell_both(self, meeting: Meeting, event: str) -> None:
        """What the first destroys lasts until the second has been told, who can then still look at it."""
        world, listens = self.simulation.world, self.simulation.columns.listens
        calls: list[tuple[Entity, str, object]] = []
        for side in (meeting, meeting.flipped()):
            entity, owner, other = side.a.entity, side.a.body.entity, side.b.entity
            if side.is_trigger:
                calls.append((entity, f"on_trigger_{event}", other))
            else:
                normal = Vec2(side.nx, side.ny)
                contact = Contact(
                    other, Vec2(*side.point), normal, side.speed, side.a.collider, side.b.collider
                )
                calls.append((entity, f"on_collision_{event}", contact))
            if owner is not entity and not side.a.trigger:
                calls.append((owner, *calls[-1][1:]))
        calls = [call for call in calls if call[0].is_alive and listens.view[row_of(call[0])]]
        held: list[Entity] = []
        try:
            for number, (entity, method, argument) in enumerate(calls, 1):
                world.held = held if number < len(calls) else None
                if entity.is_alive:
                    world.scripts.notify(entity, method, argument)
        finally:
            world.held = None
        for entity in held:
            entity.destroy()
