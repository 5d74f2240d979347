"""A bridge of hinged planks, with things to load it with."""

import tickwright as tw

from .parts import (
    BLUE,
    FLOOR,
    GREEN,
    IRON,
    RED,
    WIDTH,
    WOOD,
    YELLOW,
    Paint,
    Point,
    ball,
    box,
    pyramid,
    rock,
    room,
    turned,
)


def span(
    scene: tw.Scene, left: Point, planks: int = 20, length: float = 16, sag: float = 0
) -> list[tw.Entity]:
    """Hinge planks in a row from `left`, and pin both ends. The end planks dip by `sag` degrees."""
    made: list[tw.Entity] = []
    start = tw.Vec2(*left)
    for index in range(planks):
        angle = sag * (1 - 2 * index / (planks - 1))
        along = tw.Vec2.from_angle(angle, length)
        hinge = tw.HingeJoint(made[-1] if made else None, anchor=(-length / 2, 0))
        parts = tw.RigidBody(), tw.BoxCollider(length, length * 0.4), hinge, Paint(color=WOOD)
        made.append(turned(scene.spawn(*parts, name="plank", position=start + along / 2), angle))
        start += along
    made[-1].add(tw.HingeJoint(anchor=(length / 2, 0)))
    return made


def build(scene: tw.Scene) -> None:
    room(scene)
    top = 290
    last = span(scene, (240, top + 5), planks=20, length=24.5, sag=18)[-1]
    left, right = 234, last.x + 18
    rock(
        scene,
        [
            (0, top),
            (left, top),
            (left - 14, top + 60),
            (left + 10, top + 130),
            (left + 50, FLOOR),
            (0, FLOOR),
        ],
    )
    rock(scene, [(WIDTH, top), (right, top), (right + 20, top + 80), (right - 40, FLOOR), (WIDTH, FLOOR)])

    box(scene, (480, 150), 44, 44, IRON, mass=20).name = "safe"
    box(scene, (380, 90), 28, 28, YELLOW, mass=2)
    ball(scene, (590, 60), 16, RED, bounce=0.5)
    pyramid(scene, (110, top), rows=4, size=26)
    ball(scene, (800, top - 26), 26, BLUE, mass=8)
    ball(scene, (880, top - 18), 18, GREEN, bounce=0.8)
