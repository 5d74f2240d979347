"""Colours, and the plain things that every scene is made of."""

from collections.abc import Sequence

import tickwright as tw

WIDTH, HEIGHT, FLOOR = 960, 540, 490
GRID_LAYER = -3
RED, ORANGE, YELLOW, GREEN, BLUE, VIOLET = "#ff6b6b", "#ffa45b", "#ffd95e", "#6bdf8f", "#58c4f6", "#b18cff"
RAINBOW = RED, ORANGE, YELLOW, GREEN, BLUE, VIOLET
WOOD, STEEL, IRON, STONE = "#d9a066", "#c9d4e8", "#7d89a8", "#3d4a78"

Point = tuple[float, float]


class Paint(tw.Component):
    """The colour in which an entity's colliders are drawn."""

    color: str = STONE


def turned(entity: tw.Entity, degrees: float) -> tw.Entity:
    entity.rotation = degrees
    return entity


def wall(scene: tw.Scene, left: float, top: float, width: float, height: float) -> tw.Entity:
    return scene.spawn(tw.BoxCollider(width, height), Paint(), position=(left + width / 2, top + height / 2))


def rock(scene: tw.Scene, points: Sequence[Point], friction: float = 0.7) -> tw.Entity:
    return scene.spawn(tw.PolygonCollider(points, friction=friction), Paint())


def room(scene: tw.Scene) -> None:
    """Make a floor, with walls and a high ceiling out of sight, so that nothing thrown is lost."""
    wall(scene, -100, FLOOR, WIDTH + 200, 100)
    wall(scene, -100, -700, WIDTH + 200, 100)
    for left in (-100, WIDTH + 2):
        wall(scene, left, -600, 98, FLOOR + 600)


def box(
    scene: tw.Scene, center: Point, width: float, height: float, color: str = WOOD, mass: float = 1.0
) -> tw.Entity:
    parts = tw.RigidBody(mass=mass), tw.BoxCollider(width, height), Paint(color=color)
    return scene.spawn(*parts, name="box", position=center)


def ball(
    scene: tw.Scene, center: Point, radius: float, color: str = RED, mass: float = 1.0, bounce: float = 0.0
) -> tw.Entity:
    body = tw.RigidBody(mass=mass, angular_damping=0.5)
    parts = body, tw.CircleCollider(radius, bounce=bounce), Paint(color=color)
    return scene.spawn(*parts, name="ball", position=center)


def pyramid(scene: tw.Scene, foot: Point, rows: int, size: float = 20, mass: float = 1.0) -> list[tw.Entity]:
    """Stack boxes on the point `foot`, with `rows` of them in the lowest row."""
    x, y = foot
    return [
        box(
            scene,
            (x + (column - (rows - row - 1) / 2) * (size + 1), y - (row + 0.5) * size),
            size,
            size,
            RAINBOW[row % len(RAINBOW)],
            mass,
        )
        for row in range(rows)
        for column in range(rows - row)
    ]
