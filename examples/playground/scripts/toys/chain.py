"""A wrecking ball on a chain, and a wall in its way."""

import tickwright as tw

from .parts import BLUE, FLOOR, IRON, ORANGE, RED, STEEL, YELLOW, Paint, Point, ball, box, room, turned


def chain(
    scene: tw.Scene,
    pin: Point,
    links: int = 30,
    length: float = 16,
    *,
    angle: float = 0,
    weight: float = 0,
    color: str = STEEL,
) -> list[tw.Entity]:
    """Hinge links of mass 1 in a straight line from `pin`. A ball of mass `weight`, if any, comes last."""
    made: list[tw.Entity] = []
    along, thickness = tw.Vec2.from_angle(angle, length), length * 0.4
    for index in range(links):
        hinge = tw.HingeJoint(made[-1] if made else None, anchor=(-length / 2, 0))
        shape = tw.CapsuleCollider(length + thickness / 2, thickness)
        position = along * (index + 0.5) + pin
        parts = tw.RigidBody(), shape, hinge, Paint(color=color)
        made.append(turned(scene.spawn(*parts, name="link", position=position), angle))
    if weight:
        radius = length * 1.75
        outward = tw.Vec2.from_angle(angle, radius)
        end = ball(scene, along * links + outward + pin, radius, IRON, weight)
        end.add(tw.HingeJoint(made[-1], anchor=-outward))
        made.append(end)
    return made


def brick_wall(scene: tw.Scene, left: float, columns: int, rows: int) -> list[tw.Entity]:
    width, height = 36, 18
    return [
        box(
            scene,
            (left + (column + 0.5 + row % 2 / 2) * width, FLOOR - (row + 0.5) * height),
            width - 1,
            height,
            (RED, ORANGE, YELLOW)[(column + row) % 3],
            mass=0.5,
        )
        for row in range(rows)
        for column in range(columns - row % 2)
    ]


def build(scene: tw.Scene) -> None:
    room(scene)
    chain(scene, (430, 110), links=18, angle=170, weight=20)
    brick_wall(scene, 470, columns=3, rows=12)
    chain(scene, (860, 90), links=22, angle=90, color=BLUE)
