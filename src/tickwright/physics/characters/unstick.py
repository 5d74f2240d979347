"""Getting a character out of what it overlaps."""

import math
from collections.abc import Callable

from tickwright.physics.characters.walker import TOUCH, Block, Walker
from tickwright.physics.obstacle import GRAZE

_ROUNDS = 8
_SEARCH_RADII = (32.0, 256.0, 2048.0)
_AXES = ((0.0, -1.0), (-1.0, 0.0), (1.0, 0.0), (0.0, 1.0))


def is_inside(block: Block, x: float, y: float) -> bool:
    """Tell whether a point is deeper in a block than a touch."""
    return block.is_near(x, y, -GRAZE / 2) and block.gap(x, y)[0] < -GRAZE / 2


def walls_at(walker: Walker, x: float, y: float) -> list[Block]:
    """Return the blocks that the character must not be in, and would be in at this place."""
    return [block for block in walker.blocks if not (block.soft or block.one_way) and is_inside(block, x, y)]


def ride_up(walker: Walker, block: Block) -> None:
    """Lift the character onto a one-way platform if that has risen through its feet."""
    dx, dy = block.shift
    if block.part in walker.dropped or not is_inside(block, walker.x, walker.y):
        return
    entry = block.cast(walker.x + dx, walker.y + dy, -dx, -dy)
    depth = block.exit_distance(walker.x, walker.y, 0.0, -1.0)
    if entry and entry.ny <= -walker.level:
        walker.advance(0.0, -depth)
        walker.snap(TOUCH)


def give_way(walker: Walker, look_around: Callable[[float], object]) -> None:
    """Let moving blocks push the character, but never into anything else."""
    for _ in range(_ROUNDS):
        walls = walls_at(walker, walker.x, walker.y)
        if not walls:
            return
        before = walker.x, walker.y
        for block, (dx, dy) in [(block, block.shift) for block in walls]:
            gap, nx, ny = block.gap(walker.x, walker.y)
            if gap >= 0:
                continue
            entry = block.cast(walker.x + dx, walker.y + dy, -dx, -dy)
            if entry:
                nx, ny = entry.nx, entry.ny
            if ny <= -walker.level:
                nx, ny = 0.0, -1.0
            depth = block.exit_distance(walker.x, walker.y, nx, ny)
            look_around(depth * (2 + walker.steepest))
            walker.slide(nx * depth, ny * depth, climb=ny > -walker.level)
        if math.dist(before, (walker.x, walker.y)) < GRAZE:
            return


def escape(walker: Walker, look_around: Callable[[float], object]) -> None:
    """Put a character that was placed inside something at the nearest free place that can be found."""
    x, y = walker.x, walker.y
    for radius in _SEARCH_RADII:
        look_around(radius)
        places = [_march(walker, dx, dy, radius) for dx, dy in _AXES] + [_nudge(walker)]
        free = [place for place in places if place and math.dist(place, (x, y)) <= radius]
        if free:
            walker.x, walker.y = min(free, key=lambda place: round(math.dist(place, (x, y)), 6))
            return


def _march(walker: Walker, dx: float, dy: float, limit: float) -> tuple[float, float] | None:
    x, y, gone = walker.x, walker.y, 0.0
    while walls := walls_at(walker, x, y):
        distance = max(max(block.exit_distance(x, y, dx, dy) for block in walls), GRAZE)
        x, y, gone = x + dx * distance, y + dy * distance, gone + distance
        if gone > limit:
            return None
    return x, y


def _nudge(walker: Walker) -> tuple[float, float] | None:
    """Leave each block by its nearest side, which finds the way out of a corner."""
    x, y = walker.x, walker.y
    for _ in range(_ROUNDS):
        walls = walls_at(walker, x, y)
        if not walls:
            return x, y
        gap, nx, ny = min(block.gap(x, y) for block in walls)
        x, y = x - nx * gap, y - ny * gap
    return None
