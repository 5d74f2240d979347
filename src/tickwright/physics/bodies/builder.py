"""Building pymunk's bodies and shapes from components, and taking them away again."""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Hashable, Iterable, Sequence
from typing import TYPE_CHECKING

import pymunk

from tickwright.core.math import hypot
from tickwright.core.vec2 import Vec2
from tickwright.physics.bodies.parts import Body, Member, Part, release, to_local
from tickwright.physics.bodies.rigid_body import RigidBody
from tickwright.physics.characters.controller import CharacterController
from tickwright.physics.characters.motor import Motor
from tickwright.physics.colliders import Collider
from tickwright.physics.columns import ATTACHED, CHARACTER, DYNAMIC, KINEMATIC, MOVER, NONE, STATIC
from tickwright.physics.convex import Convex
from tickwright.physics.terrain import Piece, Terrain
from tickwright.world.component import entity_of
from tickwright.world.entity import Entity, row_of, watch_moves, watchers_of

if TYPE_CHECKING:
    from tickwright.physics.simulation import Simulation

_ROLES = {"dynamic": DYNAMIC, "kinematic": KINEMATIC, "static": STATIC}
_SMALLEST = 1e-3
"""A part that is scaled to less than this, in pixels, is left out."""
_SPECK, _SHRUNK = 1.0, 1 / 8
"""A dynamic body that is scaled below both this many pixels and this share is too slight to stand."""
_BARE_RADIUS = 8.0
"""A body with no solid collider turns like a disc of this radius."""


class Bodies:
    """Every body of a scene. All is done in order of entity ids, since pymunk's results follow the order."""

    def __init__(self, simulation: Simulation) -> None:
        self.simulation = simulation
        self.space = simulation.space
        self.columns = simulation.columns
        self.members: dict[int, Member] = {}
        self.characters: dict[int, Body] = {}
        self.movable: set[int] = set()
        """The ids of static entities that have been moved, or hold a joint, and so need their own body."""
        self.static_parts: dict[int, Part] = {}
        self.fresh: list[Entity] = []
        """Those built since the last step."""
        self.mirrored: dict[Body, Vec2] = {}
        """The dynamic bodies that were mirrored since the last step, and how far that moved their centres."""
        self.version = 0
        """Changes with the parts."""
        self.static_version = 0
        self.bodies_version = 0
        self.keeps_poses = False
        """True in a restore: bodies are built where they were last seen, and a move since is found later."""
        self._spoiled: set[int] = set()
        self._serials = itertools.count()

    def rebuild(self, changed: dict[int, Entity]) -> None:
        """Make the bodies of some entities agree with their components."""
        bodies: dict[int, Body] = {}
        for number, entity in sorted(changed.items()):
            member = self.members.get(number)
            if member is not None:
                self.simulation.sleep.wake(member.body)
            if entity.is_alive and (member is None or member.body.entity is not entity):
                self.columns.stepped.array[row_of(entity)] = math.nan  # it has no past as a body
            if member is not None and member.body.entity is entity and self._is_outdated(member.body):
                changed.update({key: other.entity for key, other in member.body.members.items()})
                self._drop_body(member.body)
                bodies.pop(number, None)
            elif member is not None:
                self._drop_member(member)
                bodies[member.body.entity.id] = member.body
            if not entity.is_alive:
                self.movable.discard(number)
        owners = {
            number: self._owner(entity) for number, entity in sorted(changed.items()) if entity.is_alive
        }
        for number in sorted(owners, key=lambda number: owners[number].id != number):
            entity, owner = changed[number], owners[number]
            if owner is not entity:
                body = self.members[owner.id].body
            elif role := self._role(entity):
                body = bodies.get(number) or self._make_body(entity, role)
            else:
                continue
            if owner is entity or entity.has(Collider) or entity.has(Terrain) or number in self.movable:
                self._add_member(entity, body)
                bodies[body.entity.id] = body
        for number, body in bodies.items():
            if number in body.members:
                self._weigh(body)

    def replace_groups(self) -> None:
        """Apply the changes made with `Terrain.set`."""
        changed = self.simulation.physics.changed_groups
        for (number, key), terrain in changed.items():
            member = self.members.get(number)
            if member is not None and entity_of(terrain) is member.entity:
                self.simulation.sleep.wake(member.body)
                self._drop_parts(member.groups.pop((key,), ()))
                self._add_pieces(member, key, terrain._groups.get(key, ()))
                self._weigh(member.body)
        changed.clear()

    def make_anchor(self, entity: Entity) -> None:
        """Give a body to an entity that a joint is tied to. It may have no component to tell of its end."""
        self.movable.add(entity.id)
        self._note(entity)
        watchers_of(entity)[self] = functools.partial(self._note, entity)

    def _note(self, entity: Entity) -> None:
        self.simulation.physics.changed[entity.id] = entity

    def discard(self, body: Body) -> None:
        """Have a body built anew, so that nothing is left of a step that went wrong."""
        self._spoiled.add(body.entity.id)
        self._note(body.entity)

    def close(self) -> None:
        for member in list(self.members.values()):
            if member.body.entity is member.entity:
                self._drop_body(member.body)

    def _is_outdated(self, body: Body) -> bool:
        # Static shapes are made in the world's coordinates, so children's follow from where the body is.
        is_spoiled = body.entity.id in self._spoiled or (body.role == STATIC and len(body.members) > 1)
        self._spoiled.discard(body.entity.id)
        return is_spoiled or self._role(body.entity) != body.role

    def _owner(self, entity: Entity) -> Entity:
        ancestor: Entity | None = entity
        while ancestor is not None and not self.columns.is_body.view[row_of(ancestor)]:
            ancestor = ancestor.parent
        return ancestor or entity

    def _role(self, entity: Entity) -> int:
        """Return the role of an entity's own body, or NONE if it should not have one."""
        if not entity.is_alive or self._owner(entity) is not entity:
            return NONE
        if entity.has(CharacterController):
            return CHARACTER
        role = _ROLES[entity.get(RigidBody).kind] if entity.has(RigidBody) else NONE
        if (role <= STATIC and entity.id in self.movable) or (role == DYNAMIC and self._is_speck(entity)):
            return MOVER
        return role or (STATIC if entity.has(Collider) or entity.has(Terrain) else NONE)

    def _is_speck(self, entity: Entity) -> bool:
        """Tell whether a body's solid colliders are scaled to nothing. It then waits where it is."""
        world_pose, is_slight = self.simulation.transforms.world_pose, []
        family = [entity] if min(map(abs, world_pose(entity)[3:])) < _SHRUNK else []
        for each in family:
            family += each.children
            across, down = map(abs, world_pose(each)[3:])
            for collider in each.components:
                if isinstance(collider, Collider) and not collider.trigger:
                    for left, top, right, bottom in map(Convex.bounds, collider._outlines()):
                        is_slight.append(min((right - left) * across, (bottom - top) * down) < _SPECK)
        return bool(is_slight) and all(is_slight)

    def _make_body(self, entity: Entity, role: int) -> Body:
        if role == STATIC:
            return Body(entity, role, self.space.static_body, self.columns)
        native = pymunk.Body(1, 1) if role == DYNAMIC else pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        self.space.add(native)
        self.columns.handle.view[row_of(entity)] = native.id
        self.bodies_version += 1
        return Body(entity, role, native, self.columns)

    def _drop_body(self, body: Body) -> None:
        for connection in list(body.connections):
            self.simulation.constraints.loosen(connection)
        for member in list(body.members.values()):
            self._drop_member(member)
        self.mirrored.pop(body, None)
        if body.motor is not None:
            body.motor.close()
            body.motor = None
            del self.characters[body.entity.id]
        if body.role != STATIC:
            self.space.remove(body.native)
            release(body.native)
            self.bodies_version += 1

    def _add_member(self, entity: Entity, body: Body) -> None:
        columns, row = self.columns, row_of(entity)
        x, y, angle, *scale = self.simulation.transforms.world_pose(entity)
        self.simulation.sleep.wake(body)
        watch_moves(entity)
        is_known = self.keeps_poses and columns.owner.view[row] == body.entity.id
        if body.entity is entity:
            if not is_known:
                columns.pose.array[row] = x, y, angle, *scale
            columns.role.view[row] = body.role
            if body.role != STATIC:
                body.native.angle = math.radians(body.pose()[2])
                body.native.position = x, y
            self.fresh.append(entity)
        else:
            frame = body.pose()
            if not is_known:
                columns.pose.array[row] = *to_local((x, y), *frame), angle - frame[2], *scale
            columns.role.view[row] = ATTACHED
        is_heard = columns.listens.view[row] or columns.listens.view[row_of(body.entity)]
        columns.owner.view[row], columns.heard.view[row] = body.entity.id, is_heard
        member = self.members[entity.id] = body.members[entity.id] = Member(entity, body, is_heard)
        parts = member.groups[None] = []
        for component in entity.components:
            if isinstance(component, Collider):
                outlines = (outline.placed(*component.offset) for outline in component._outlines())
                parts += self._make_parts(member, component, outlines)
            elif isinstance(component, Terrain):
                for key, pieces in component._groups.items():
                    self.simulation.physics.changed_groups.pop((entity.id, key), None)
                    self._add_pieces(member, key, pieces)

    def _drop_member(self, member: Member) -> None:
        self._drop_parts(member.parts())
        member.groups.clear()
        del self.members[member.entity.id], member.body.members[member.entity.id]
        if member.entity.is_alive:
            self.columns.role.view[row_of(member.entity)] = NONE

    def _add_pieces(self, member: Member, key: Hashable, pieces: Sequence[Piece]) -> None:
        for piece in pieces:
            member.groups.setdefault((key,), []).extend(self._make_parts(member, piece, piece.outlines))

    def _make_parts(self, member: Member, source: Collider | Piece, outlines: Iterable[Convex]) -> list[Part]:
        row, body = row_of(member.entity), member.body
        x, y, angle, scale_x, scale_y = self.columns.pose.view[5 * row : 5 * row + 5]
        shear = self.simulation.transforms.shear(member.entity)
        parts = []
        for outline in outlines:
            if scale_x != 1 or scale_y != 1 or shear:
                left, top, right, bottom = outline.bounds()
                width, height = (right - left) * abs(scale_x), (bottom - top) * abs(scale_y)
                is_line = len(outline.points) == 2 and not outline.radius
                if (hypot(width, height) if is_line else min(width, height)) < _SMALLEST:
                    continue
                outline = outline.scaled(scale_x, scale_y, shear)
            if member.entity is not body.entity:
                outline = outline.placed(x, y, angle)
            part = Part(next(self._serials), member, source, outline, self.simulation.physics.layers)
            self.simulation.index.add(part)
            parts.append(part)
            if body.role == STATIC:
                self.static_parts[part.serial] = part
                self.static_version += 1
        self.version += 1
        return parts

    def _drop_parts(self, parts: Iterable[Part]) -> None:
        for part in parts:
            self.simulation.index.remove(part)
            if self.static_parts.pop(part.serial, None):
                self.static_version += 1
        self.version += 1

    def _weigh(self, body: Body) -> None:
        """Work out what follows from all of a body's parts together."""
        if body.role == STATIC:
            return
        row, parts = row_of(body.entity), list(body.parts())
        solid = [part for part in parts if not part.trigger]
        corners = [(hypot(*p), part.outline.radius) for part in parts for p in part.outline.points]
        self.columns.reach.array[row] = (
            min((part.depth for part in solid or parts), default=math.inf),
            max(map(sum, corners), default=0),
            max(corners, default=(0,))[0],
        )
        if not math.isnan(self.columns.stepped.view[3 * row]):
            body.reshaped_at = self.simulation.world.clock.time.step_count
        if body.role == CHARACTER:
            if body.motor is None:
                body.motor = Motor(self.simulation, body)
                self.characters[body.entity.id] = body
            body.motor.fit(body.entity.get(CharacterController), solid)
        elif body.role == DYNAMIC:
            component = body.entity.get(RigidBody)
            center, spread = _balance(solid)
            self.columns.mass.view[row] = body.native.mass = component.mass
            if self.columns.turns.view[row] == component.fixed_rotation:
                self.columns.turns.view[row] = not component.fixed_rotation
                self.bodies_version += 1
            body.native.moment = math.inf if component.fixed_rotation else component.mass * spread
            signs = tuple(scale < 0 for scale in self.columns.pose.view[5 * row + 3 : 5 * row + 5])
            if body.signs not in ((), signs):
                shift = (Vec2(*center) - body.native.center_of_gravity).rotated(body.pose()[2])
                self.mirrored[body] = shift + self.mirrored.get(body, (0, 0))
            body.signs, body.native.center_of_gravity = signs, center
            body.native.position = body.pose()[:2]


def _balance(parts: Sequence[Part]) -> tuple[tuple[float, float], float]:
    """Return the centre of an evenly dense body, and its moment of inertia for each unit of mass."""
    total = x = y = second = 0.0
    for part in parts:
        assert part.shape is not None
        (points, radius), area, center = part.outline, part.shape.area, part.shape.center_of_gravity
        if len(points) == 1:
            moment = pymunk.moment_for_circle(1, 0, radius)
        elif len(points) == 2:
            moment = pymunk.moment_for_segment(1, center - points[0], center - points[1], radius)
        else:
            moment = pymunk.moment_for_poly(1, points, -center)
        total, x, y = total + area, x + area * center.x, y + area * center.y
        second += area * (moment + center.dot(center))
    if not total > 0:
        return (0.0, 0.0), _BARE_RADIUS * _BARE_RADIUS / 2
    x, y = round(x / total, 9), round(y / total, 9)
    return (x, y), max(second / total - x * x - y * y, 1e-6)
