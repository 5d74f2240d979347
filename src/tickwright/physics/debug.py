"""The debug view: what physics sees, drawn over the scene."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tickwright.core.math import direction
from tickwright.core.vec2 import Vec2
from tickwright.physics.columns import CHARACTER, DYNAMIC, KINEMATIC, MOVER, STATIC
from tickwright.physics.convex import Point, edges, hull
from tickwright.world.entity import row_of

if TYPE_CHECKING:
    from tickwright.graphics import Camera, Frame
    from tickwright.physics.bodies.parts import Body
    from tickwright.physics.simulation import Simulation

COLORS = {STATIC: "#5fd38d", MOVER: "#58a6ff", KINEMATIC: "#58a6ff", CHARACTER: "#f778ba", DYNAMIC: "#ffa657"}
TRIGGER, ONE_WAY, JOINT = "#f2e15c", "#56d4dd", "#e6edf3"
MAX_PARTS = 4000
_LAYER = 1_000_000_000
_ARC = [direction(360 * index / 32) for index in range(32)]


def draw_debug(simulation: Simulation, frame: Frame) -> None:
    """Outline the colliders in view where their entities are drawn, then the joints."""
    for camera in simulation.world.scene.cameras:
        if camera.enabled:
            with frame.only_for(camera):
                _draw_view(simulation, frame, camera)


def _draw_view(simulation: Simulation, frame: Frame, camera: Camera) -> None:
    view = camera.visible_rect
    thin = 1 / camera.zoom
    layer = camera.layers[-1] if camera.layers else _LAYER
    poses: dict[Body, tuple[float, float, float]] = {}

    def pose_of(body: Body) -> tuple[float, float, float]:
        if body not in poses:
            position, angle, _ = simulation.world.poses.of_row(row_of(body.entity), interpolated=True)
            poses[body] = (*position, 0.0 if body.role == CHARACTER else angle)
        return poses[body]

    def line(start: Point, end: Point, color: str) -> None:
        frame.line(start, end, color, width=thin, layer=layer, lit=False)

    for part in simulation.index.loaded_near((view.x, view.y, view.right, view.bottom))[:MAX_PARTS]:
        color = TRIGGER if part.trigger else ONE_WAY if part.one_way else COLORS[part.body.role]
        pose = pose_of(part.body)
        points, radius = part.outline.placed(*pose)
        if len(points) == 1:
            frame.circle(points[0], radius, color, outline=thin, layer=layer, lit=False)
            if part.body.role == DYNAMIC:
                line(points[0], Vec2.from_angle(pose[2], radius) + points[0], color)
            continue
        if radius:
            points = hull((x + dx * radius, y + dy * radius) for x, y in points for dx, dy in _ARC)
        for start, end in edges(points):
            line(start, end, color)
    for connection in simulation.constraints.all.values():
        if connection.grip and connection.bodies:
            here, there = (
                pose_of(connection.bodies[0]),
                pose_of(connection.bodies[1]) if connection.other else (0.0, 0.0, 0.0),
            )
            ends = (
                connection.grip.here.rotated(here[2]) + here[:2],
                connection.grip.there.rotated(there[2]) + there[:2],
            )
            line(*ends, JOINT)
            for end in ends:
                frame.circle(end, 2 * thin, JOINT, layer=layer, lit=False)
