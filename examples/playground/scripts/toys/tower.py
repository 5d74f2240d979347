"""A column, a pyramid and a frame of posts and beams, and balls to throw at them."""

import tickwright as tw

from .parts import BLUE, FLOOR, IRON, RAINBOW, RED, STEEL, WOOD, Point, ball, box, pyramid, room


def column(scene: tw.Scene, foot: Point, boxes: int = 20, size: float = 16) -> list[tw.Entity]:
    """Stack boxes one on another on the point `foot`. The lowest comes first."""
    x, y = foot
    return [
        box(scene, (x, y - (index + 0.5) * size), size, size, RAINBOW[index % len(RAINBOW)])
        for index in range(boxes)
    ]


def storeys(scene: tw.Scene, foot: Point, count: int) -> list[tw.Entity]:
    """Build storeys that are each two posts and a beam."""
    x, y = foot
    made = []
    for index in range(count):
        base, width = y - index * 52, 104 - 9 * index
        made += [box(scene, (x + side * (width / 2 - 12), base - 21), 10, 42, STEEL) for side in (-1, 1)]
        made.append(box(scene, (x, base - 47), width, 10, WOOD))
    return made


def build(scene: tw.Scene) -> None:
    room(scene)
    ball(scene, (70, FLOOR - 28), 28, IRON, mass=20)
    ball(scene, (140, FLOOR - 16), 16, BLUE, mass=4, bounce=0.6)
    for index in range(5):
        box(scene, (210 + 34 * index, FLOOR - 28), 9, 56, STEEL)
    column(scene, (430, FLOOR), boxes=20, size=20)
    storeys(scene, (570, FLOOR), 6)
    ball(scene, (570, FLOOR - 6 * 52 - 13), 13, RED)
    pyramid(scene, (790, FLOOR), rows=9, size=24)
