"""Draws a grid, every collider that has a `Paint`, and the joints."""

import numpy as np
from toys.parts import GRID_LAYER, STEEL, STONE, Paint

import tickwright as tw

INK, GRID, RIM = "#12172b", "#ffffff0a", "#6f82c4"
GRID_SIZE = 60


class Painter(tw.Script):
    def draw(self, frame: tw.Frame) -> None:
        for camera in self.scene.cameras:
            if camera.shows_layer(GRID_LAYER):
                with frame.only_for(camera):
                    draw_grid(frame, camera.visible_rect)
        for entity in self.scene.query(Paint):
            draw_shape(frame, entity, entity.get(tw.Collider), entity.get(Paint).color)
        for entity in self.scene.query(tw.Joint):
            for joint in entity.components:
                if isinstance(joint, tw.SpringJoint):
                    end = point_of(joint.other, joint.other_anchor)
                    draw_spring(frame, point_of(entity, joint.anchor), end)
                elif isinstance(joint, tw.HingeJoint) and entity.name not in ("limb", "head", "grip"):
                    draw_pin(frame, point_of(entity, joint.anchor), is_fixed=joint.other is None)


def draw_grid(frame: tw.Frame, view: tw.Rect) -> None:
    for x in range(int(view.x // GRID_SIZE) * GRID_SIZE, int(view.right) + 1, GRID_SIZE):
        frame.line((x, view.y), (x, view.bottom), GRID, layer=GRID_LAYER)
    for y in range(int(view.y // GRID_SIZE) * GRID_SIZE, int(view.bottom) + 1, GRID_SIZE):
        frame.line((view.x, y), (view.right, y), GRID, layer=GRID_LAYER)


def point_of(entity: tw.Entity | str | None, point: tw.Vec2) -> tw.Vec2:
    """Return where a point of an entity, or else of the world, is drawn."""
    return (
        point.rotated(entity.drawn_rotation) + entity.drawn_position
        if isinstance(entity, tw.Entity)
        else point
    )


def draw_shape(frame: tw.Frame, entity: tw.Entity, shape: tw.Collider, color: str) -> None:
    center, angle = point_of(entity, shape.offset), entity.drawn_rotation
    is_scenery = color == STONE
    layer = -1 if is_scenery else 0
    if isinstance(shape, tw.CircleCollider):
        frame.circle(center, shape.radius, color)
        frame.circle(center, shape.radius * 0.62, INK + "38", outline=shape.radius * 0.16)
        if entity.has(tw.RigidBody):
            frame.circle(
                center + tw.Vec2.from_angle(angle, shape.radius * 0.62), shape.radius * 0.2, "#ffffffd0"
            )
    elif isinstance(shape, tw.PolygonCollider):
        turned = (np.array(shape.points) @ (1, 1j)) * np.exp(1j * np.radians(angle))
        points = np.column_stack((turned.real, turned.imag)) + center
        frame.polygon(points, color, layer=layer)
        if is_scenery:
            frame.polygon(points, RIM, outline=4, layer=-2)
    elif isinstance(shape, tw.BoxCollider | tw.CapsuleCollider):
        size = tw.Vec2(shape.width, shape.height)
        radius = min(size) / 2 if isinstance(shape, tw.CapsuleCollider) else 0 if is_scenery else 2.5
        frame.rect((*(center - size / 2), *size), color, radius=radius, rotation=angle, layer=layer)
        if is_scenery:  # The rim lies behind all scenery, so it shows only where that meets the sky.
            frame.rect((*(center - size / 2 - (2, 2)), *(size + (4, 4))), RIM, layer=-2)
        elif isinstance(shape, tw.BoxCollider):
            frame.rect((*(center - size / 2), *size), INK + "50", outline=1.5, radius=radius, rotation=angle)
    if entity.name == "head":
        for eye in ((2, -4), (2, 4)):
            frame.circle(point_of(entity, tw.Vec2(*eye)), 1.7, INK)
        frame.polyline(
            [point_of(entity, tw.Vec2(*at)) for at in ((-3, -4), (-5, 0), (-3, 4))], INK, width=1.3
        )


def draw_pin(frame: tw.Frame, point: tw.Vec2, is_fixed: bool) -> None:
    if is_fixed:
        frame.circle(point, 5, STEEL)
    frame.circle(point, 1.8, INK)


def draw_spring(frame: tw.Frame, start: tw.Vec2, end: tw.Vec2) -> None:
    side = (end - start).normalized().rotated(90) * 5
    coils = [start.lerp(end, (index + 1) / 13) + side * (-1) ** index for index in range(12)]
    frame.polyline([start, *coils, end], STEEL, width=1.5, layer=-1)
    frame.circle(end, 3, STEEL, layer=-1)
