"""Rocks fall, bounce off the sides, and split when they are shot."""

from dataclasses import dataclass

import numpy as np
from flying import Shot, burst
from shared import HEIGHT, WIDTH

import tickwright as tw

RADII = {3: 54.0, 2: 34.0, 1: 20.0}
COLORS = {3: "#ff6b9d", 2: "#ffa45b", 1: "#ffe066"}


@dataclass(frozen=True)
class RockBroke:
    size: int


@dataclass(frozen=True)
class RockEscaped:
    pass


class Rock(tw.Script):
    size: int = 3
    vx: float = 0.0
    vy: float = 100.0

    @property
    def radius(self) -> float:
        return RADII[self.size]

    def on_start(self) -> None:
        self.shots = self.scene.query(Shot)
        self.angles = np.linspace(0, 2 * np.pi, 10, endpoint=False)
        self.reach = np.array([self.random.uniform(0.78, 1.12) for _ in self.angles]) * self.radius
        self.spin = self.random.uniform(-90, 90)

    def fixed_update(self) -> None:
        step, entity = self.time.delta_time, self.entity
        if (entity.x < self.radius and self.vx < 0) or (entity.x > WIDTH - self.radius and self.vx > 0):
            self.vx = -self.vx
        entity.move(self.vx * step, self.vy * step)
        entity.rotation += self.spin * step
        hits = tw.overlaps(self.shots, entity, self.radius + 6)
        if len(hits):
            self.shots.destroy(hits[0, :1])
            self.game.events.publish(RockBroke(self.size))
            self.split()
        elif entity.y > HEIGHT + self.radius:
            self.game.events.publish(RockEscaped())
            entity.destroy()

    def split(self) -> None:
        burst(self.scene, self.random, self.entity.position, COLORS[self.size], 12 * self.size)
        self.scene.camera.shake(1.5 * self.size, 0.2)
        for side in (-1, 1) if self.size > 1 else ():
            vx = side * self.random.uniform(40, 110)
            piece = Rock(size=self.size - 1, vx=vx, vy=self.vy * self.random.uniform(0.8, 1.15))
            self.scene.spawn(piece, position=self.entity.position + tw.Vec2(side * self.radius / 2, 0))
        self.entity.destroy()

    def draw(self, frame: tw.Frame) -> None:
        angles = self.angles + np.radians(self.entity.rotation)
        edge = np.column_stack([tw.math.cos(angles), tw.math.sin(angles)]) * self.reach[:, None]
        center, color = tuple(self.entity.drawn_position), COLORS[self.size]
        frame.polygon(edge + center, color + "22", outline=11)
        frame.polygon(edge + center, "#1d1630")
        frame.polygon(edge + center, color, outline=3)
        frame.polyline(edge[1:5] * 0.62 + center, color + "70", width=2)
