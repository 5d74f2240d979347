"""Shots and sparks. There are many, so they have no scripts: one system moves them all as arrays."""

import random

import numpy as np

import tickwright as tw


class Flying(tw.Component):
    vx: float = 0.0
    vy: float = 0.0
    life: float = 1.0


class Shot(tw.Component):
    pass


class Spark(tw.Component):
    pass


class Flight(tw.System):
    phase = tw.Phase.FIXED_UPDATE

    def update(self) -> None:
        step = self.time.delta_time
        flying = self.scene.query(Flying)
        flying.positions += np.column_stack([flying.column(Flying, "vx"), flying.column(Flying, "vy")]) * step
        flying.column(Flying, "life")[:] -= step
        flying.destroy(flying.column(Flying, "life") <= 0)
        sparks = self.scene.query(Spark, Flying)
        sparks.scales = np.minimum(sparks.column(Flying, "life") * 2.5, 1)[:, None]


def shoot(scene: tw.Scene, position: tw.Vec2, sideways: float) -> None:
    bolt = tw.Sprite(size=(4, 22), color="#8ff4ff", blend="add")
    shot = scene.spawn(bolt, Shot(), Flying(vx=sideways, vy=-950, life=position.y / 950), position=position)
    shot.interpolate = True


def burst(scene: tw.Scene, chance: random.Random, position: tw.Vec2, color: str, count: int) -> None:
    look = tw.Sprite(size=(7, 7), color=color, blend="add")
    sparks = scene.spawn_many(np.tile(tuple(position), (count, 1)), look, Spark(), Flying())
    sparks.set_interpolate(True)
    angles, speeds, lives = np.array([[chance.random() for _ in range(count)] for _ in range(3)])
    sparks.column(Flying, "vx")[:] = tw.math.cos(angles * 2 * np.pi) * (40 + 300 * speeds)
    sparks.column(Flying, "vy")[:] = tw.math.sin(angles * 2 * np.pi) * (40 + 300 * speeds)
    sparks.column(Flying, "life")[:] = 0.3 + 0.5 * lives
    sparks.rotations = angles * 360
