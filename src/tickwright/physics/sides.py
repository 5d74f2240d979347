"""What is under, beside and above a character or a body."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tickwright.physics.characters.controller import CharacterController
from tickwright.physics.columns import CHARACTER
from tickwright.physics.convex import Bounds
from tickwright.physics.space import physics_if_used, physics_of
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.physics.bodies.parts import Part

_LEVEL = 0.64
"""For a body, a floor slopes by up to 50 degrees, as for a character by default."""
_SEAM = 1.0
"""Bodies sink in a little, and so touch the side of the next tile by less than this."""
_STEP = 6.0


def touched_on(entity: Entity, side: str, counts: Callable[[Entity], bool]) -> list[tuple[Entity, float]]:
    """Return what counts and touches it as a "floor", "wall" or "ceiling", each with the x of the normal."""
    simulation = physics_of(world_of(entity)).ready()

    def near(bounds: Bounds, mask: int) -> list[Part]:
        return [
            part for part in simulation.index.near(bounds, mask) if not part.trigger and counts(part.entity)
        ]

    own = _solid_parts(entity)
    found = {}
    if own and (motor := own[0].body.motor):
        touch = {"floor": motor.hull.ground, "wall": motor.hull.wall, "ceiling": motor.hull.ceiling}[side]
        if touch and touch.blocker.part.entity.is_alive and counts(touch.blocker.part.entity):
            found[touch.blocker.part.order] = touch.blocker.part.entity, touch.nx
        if side != "ceiling":  # it knows what stopped it, but not what has come down on its head
            return list(found.values())
    for part in own:
        for other in simulation.pairs.neighbours(part, near):
            _, nx, ny = part.gap_to(other)
            if other.body.motor and other.body.motor.stands_on(part.body):
                is_there = side == "ceiling"
            else:
                is_there = side == ("floor" if ny <= -_LEVEL else "ceiling" if ny >= _LEVEL else "wall")
                is_there = is_there and _faces(part, other, axis=side == "wall")
            if is_there:
                found[other.order] = other.entity, nx
    return [found[order] for order in sorted(found)]


def is_at_ledge(entity: Entity, ahead: float) -> bool:
    """Tell whether the ground ends under its front, which is on the right if `ahead` is positive."""
    if not (own := _solid_parts(entity)):
        return False
    if (motor := own[0].body.motor) and (ground := motor.hull.ground):
        hull = motor.hull  # most of the time, what it stands on goes on for another of its widths
        if (
            ground.blocker.gap(hull.x + math.copysign(hull.bounds[2] - hull.bounds[0], ahead), hull.y)[0]
            < 1e-6
        ):
            return False
    lefts, tops, rights, bottoms = zip(*(part.placed().bounds() for part in own), strict=True)
    width, feet = max(rights) - min(lefts), max(bottoms)
    x = max(rights) - 0.01 if ahead > 0 else min(lefts) + 0.01
    step, slope = _STEP, 0.0
    if entity.has(CharacterController):
        character = entity.get(CharacterController)
        step, slope = character.step_height, _steepness(*character.ground_normal)
    mask = own[0].collider.mask if own[0].collider else None
    waist = (min(tops) + feet) / 2  # above this are only things that it passes through
    hit = entity.scene.physics.raycast((x, waist), (x, feet + step + 12 * width), mask=mask, ignore=entity)
    # Going down a slope, its front hangs in the air.
    return hit is None or hit.point.y - feet > step + 0.5 + width * max(slope, _steepness(*hit.normal))


def fixed_boxes(seen_by: Entity) -> Iterator[Bounds]:
    """Yield the bounds of other solid colliders that do not fall: neither characters nor dynamic bodies."""
    physics = physics_if_used(world_of(seen_by))
    for member in physics.ready().bodies.members.values() if physics else ():
        for part in member.groups.get(None, ()) if member.body.role < CHARACTER else ():
            if not part.trigger and seen_by not in (part.entity, member.body.entity):
                yield part.placed().bounds()


def _solid_parts(entity: Entity) -> list[Part]:
    member = physics_of(world_of(entity)).ready().bodies.members.get(entity.id)
    if member is None:
        return []
    parts = member.body.parts() if member.body.entity is entity else member.parts()
    return [part for part in parts if not part.trigger]


def _faces(part: Part, other: Part, axis: int) -> bool:
    """Tell whether two parts lie side by side along an axis, and do not only meet at a corner."""
    own, theirs = part.placed().bounds(), other.placed().bounds()
    is_square = len(part.outline.points) > 1 and abs(part.gap_to(other)[1 + axis]) < 1e-3
    shared = min(own[axis + 2], theirs[axis + 2]) - max(own[axis], theirs[axis])
    return not is_square or shared > min(_SEAM, (own[axis + 2] - own[axis]) / 4)


def _steepness(nx: float, ny: float) -> float:
    return abs(nx / ny) if ny <= -_LEVEL else 0.0
