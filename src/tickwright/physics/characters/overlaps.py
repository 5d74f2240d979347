"""Getting a character out of what has moved or grown into it, or of what it was put in."""

import itertools
from collections.abc import Sequence

from tickwright.core.math import dist, hypot
from tickwright.physics.bodies.parts import Part
from tickwright.physics.characters.history import NEAR, seen_from
from tickwright.physics.characters.hull import TOUCH, Blocker, Hull, Touch
from tickwright.physics.characters.surroundings import Surroundings
from tickwright.physics.convex import DOT, Convex, Point
from tickwright.physics.obstacle import GRAZE

_ROUNDS = 8
_SEARCH_RADII = (32.0, 256.0, 2048.0)
_AXES = ((0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0))


def walls_of(hull: Hull) -> list[Blocker]:
    """Return the blockers that the character must never be in."""
    return [blocker for blocker in hull.blockers if not (blocker.is_soft or blocker.one_way)]


def depth_in(hull: Hull, blockers: Sequence[Blocker]) -> float:
    """Return how far the character is inside the deepest of some blockers."""
    return max((-each.gap(hull.x, hull.y)[0] for each in blockers if each.holds(hull.x, hull.y)), default=0.0)


def strikes(hull: Hull, start: Point, pressing: dict[Touch, Point]) -> dict[Touch, Point]:
    """Return the faces that have met the character since it stood at `start`, or are still `pressing`.

    Each comes with a place at which the character would just touch it.
    """
    found = {}
    for blocker, nx, ny in pressing:
        if blocker in hull.blockers and blocker.holds(hull.x, hull.y):
            found[Touch(blocker, nx, ny)] = hull.x, hull.y
    known = [touch.blocker for touch in found]
    for blocker in hull.blockers:
        if blocker.motion is None or blocker.is_soft or blocker.source in hull.dropped or blocker in known:
            continue
        for (x, y), (to_x, to_y) in itertools.pairwise(seen_from(*blocker.motion, start, (hull.x, hull.y))):
            dx, dy, (gap, nx, ny) = to_x - x, to_y - y, blocker.gap(x, y)
            if entry := blocker.cast(x, y, dx, dy):
                x, y, nx, ny = x + dx * entry.fraction, y + dy * entry.fraction, entry.nx, entry.ny
            elif gap < 0 and dx * nx + dy * ny < -GRAZE and not blocker.one_way:
                x, y = x - nx * gap, y - ny * gap  # it was touching, and has turned a corner into the hull
            else:
                continue
            if not blocker.one_way or ny <= -hull.level:
                found[Touch(blocker, nx, ny)] = x, y
            break
    return found


def give_way(around: Surroundings, struck: dict[Touch, Point]) -> bool:
    """Let moving faces push the character, but never into anything else. False if one has passed it."""
    hull, pushers, is_ahead = around.hull, {touch.blocker.part for touch in struck}, True
    for (blocker, nx, ny), (x, y) in struck.items():
        way_x, way_y = (0.0, -1.0) if hull.is_floor(ny) else (nx, ny)
        behind = ((x - hull.x) * nx + (y - hull.y) * ny) / (way_x * nx + way_y * ny)
        for attempt in range(_ROUNDS):
            before = hull.x, hull.y
            is_inside = blocker.holds(*before)
            depth = blocker.exit_distance(*before, way_x, way_y) if is_inside else 0.0 if attempt else behind
            if depth < GRAZE / 2:
                break
            around.look(depth * (2 + hull.steepest))
            everything = hull.blockers
            hull.blockers = [each for each in everything if each.part not in pushers]
            hull.slide(way_x * depth, way_y * depth, climb=not hull.is_floor(ny))
            hull.blockers = everything
            gone = (hull.x - before[0]) * way_x + (hull.y - before[1]) * way_y
            is_ahead &= is_inside or blocker.one_way or gone > depth / 2
            if gone < GRAZE:
                break
    return is_ahead


def risen_supports(hull: Hull, start: Point, known: dict[Part, Blocker]) -> list[Blocker]:
    """Return the one-way platforms, and any body underfoot, that have grown or turned up into the feet."""
    x, y, ground = hull.x, hull.y, hull.ground.blocker.part.entity if hull.ground else None
    return [
        each
        for each in hull.blockers
        if (each.one_way or (each.is_soft and each.part.entity is ground))
        and each is not known.get(each.part)
        and each.holds(x, y)
        and each.source not in hull.dropped
        and (each.part.entity is ground or each.exit_distance(x, y, 0.0, -1.0) <= max(hull.step_height, 1.0))
        and not any(
            old.one_way and old.part.entity is each.part.entity and old.holds(*start)
            for old in known.values()
        )
    ]


def step_out(around: Surroundings, grown: Sequence[Blocker]) -> None:
    """Leave some blockers that have grown into the character, if there is a free place close by."""
    hull = around.hull
    lifts = [each.exit_distance(hull.x, hull.y, 0.0, -1.0) for each in grown if each.one_way]
    limit = max([2 * depth_in(hull, grown), *lifts])
    around.look(limit + NEAR)
    _push_out(hull, [*walls_of(hull), *grown], hull.outline.placed(hull.x, hull.y).center(), limit)
    hull.path.append((hull.x, hull.y))


def reshape(around: Surroundings, new: Convex, dx: float, dy: float) -> None:
    """Grow, shrink or flip where it stands, and move by (dx, dy), without passing through anything.

    The new shape starts where the old one is, and slides to where the entity puts it. If there is no room
    for it, the hull stays as it was.
    """
    hull = around.hull
    x, y, old, old_bottom, ground = hull.x, hull.y, hull.outline, hull.bounds[3], hull.ground
    entered = {each.part for each in hull.blockers if each.holds(x, y)} - {ground and ground.blocker.part}
    change = max(abs(a - b) for a, b in zip(hull.bounds, new.bounds(), strict=True)) + hypot(dx, dy)
    center, own = old.placed(x, y).center(), new.center()
    around.set_outline(new)
    hull.x, hull.y = center[0] - own[0], y + old_bottom - hull.bounds[3] if ground else center[1] - own[1]
    around.look(change * (4 + hull.steepest) + NEAR)

    def is_solid(blocker: Blocker) -> bool:
        if not (blocker.one_way or blocker.is_soft):
            return True
        ny = blocker.part.obstacle_for(old).gap(x, y)[2]
        return ny <= -hull.level if blocker.one_way else not hull.is_floor(-ny)  # it lifts a rider

    solids = [
        b for b in hull.blockers if b.part not in entered and b.source not in hull.dropped and is_solid(b)
    ]
    if depth_in(hull, solids) and not _push_out(hull, solids, center, 3 * change):
        around.set_outline(old)
        hull.x, hull.y = x, y
        around.look(change * (1 + hull.steepest) + NEAR)
    elif not hull.slide(x + dx - hull.x, y + dy - hull.y, climb=ground is not None):
        hull.x, hull.y = x + dx, y + dy
    if ground:
        hull.snap(change * (1 + hull.steepest) + TOUCH)
    hull.path = [(hull.x, hull.y)]


def escape(around: Surroundings) -> None:
    """Put a character that was placed inside something at the nearest free place that can be found."""
    hull = around.hull
    for radius in _SEARCH_RADII:
        around.look(radius)
        if places := _free_places(hull, walls_of(hull), radius):
            hull.x, hull.y = min(places, key=lambda place: round(dist(place, (hull.x, hull.y)), 6))
            break
    hull.path = [(hull.x, hull.y)]


def _push_out(hull: Hull, solids: Sequence[Blocker], center: Point, limit: float) -> bool:
    """Go to a free place within `limit`, with no solid between it and `center`. False if there is none."""
    own_x, own_y = hull.outline.center()
    inner_radius = hull.outline.core_depth() + hull.outline.radius
    for x, y in _free_places(hull, solids, limit):
        dx, dy = x + own_x - center[0], y + own_y - center[1]
        if hypot(dx, dy) <= inner_radius or not any(
            solid.part.obstacle_for(DOT).cast(*center, dx, dy, 0.0) for solid in solids
        ):
            hull.x, hull.y = x, y
            return True
    return False


def _free_places(hull: Hull, solids: Sequence[Blocker], limit: float) -> list[Point]:
    """Return the ways out along each axis, and that by the nearest sides. Sideways counts as farther."""
    x, y = hull.x, hull.y
    places = [*(_march(solids, x, y, dx, dy, limit) for dx, dy in _AXES), _nudge(solids, x, y)]
    free = [place for place in places if place and dist(place, (x, y)) <= limit + TOUCH]
    weight = 1 if hull.is_top_down else 1 + hull.steepest  # so that it does not creep down a slope
    return sorted(free, key=lambda place: round(abs(place[0] - x) * weight + abs(place[1] - y), 6))


def _march(solids: Sequence[Blocker], x: float, y: float, dx: float, dy: float, limit: float) -> Point | None:
    gone = 0.0
    while inside := [solid for solid in solids if solid.holds(x, y)]:
        distance = max(GRAZE, *(solid.exit_distance(x, y, dx, dy) for solid in inside))
        x, y, gone = x + dx * distance, y + dy * distance, gone + distance
        if gone > limit + TOUCH:
            return None
    return x, y


def _nudge(solids: Sequence[Blocker], x: float, y: float) -> Point | None:
    """Leave each solid by its nearest side, which finds the way out of a corner."""
    for _ in range(_ROUNDS):
        if not (inside := [solid.gap(x, y) for solid in solids if solid.holds(x, y)]):
            return x, y
        gap, nx, ny = min(inside)
        x, y = x - nx * gap, y - ny * gap
    return None
