"""Everything that flies. A bullet is a row in some columns, and one system moves them all."""

import numpy as np
from numpy.typing import ArrayLike

import tickwright as tw

FIELD = tw.Rect(0, 0, 960, 720)


class Flying(tw.Component):
    speed: float = 0.0
    curl: float = 0.0
    """Degrees a second by which it turns. The turn dies away, so that every bullet leaves in the end."""


class Seed(tw.Component):
    """Marks the flower's bullets."""


class Shot(tw.Component):
    """Marks the ship's."""


class Fly(tw.System):
    phase = tw.Phase.FIXED_UPDATE

    def update(self) -> None:
        flying, seconds = self.scene.query(Flying), self.time.delta_time
        curl = flying.column(Flying, "curl")
        flying.rotations += curl * seconds
        curl *= 1 - 0.4 * seconds
        radians = np.radians(flying.rotations)
        steps = flying.column(Flying, "speed") * seconds
        flying.positions += np.column_stack([tw.math.cos(radians) * steps, tw.math.sin(radians) * steps])
        flying.destroy((np.abs(flying.positions - FIELD.center) > FIELD.size / 2 + (30, 30)).any(axis=1))


def fire(
    scene: tw.Scene,
    origins: ArrayLike,
    angles: ArrayLike,
    speeds: ArrayLike,
    *parts: tw.Component,
    curl: float = 0,
) -> None:
    """Spawn a bullet for each angle. There may be one origin and one speed for all, or one for each."""
    bullets = scene.spawn_many(np.broadcast_to(origins, (np.size(angles), 2)), Flying(curl=curl), *parts)
    bullets.rotations = angles
    bullets.column(Flying, "speed")[:] = speeds
    bullets.set_interpolate(True)


def burst(scene: tw.Scene, position: tw.Vec2, color: tw.ColorLike, count: int) -> None:
    sparks = tw.ParticleEmitter(
        burst=count,
        lifetime=(0.3, 1.1),
        speed=(60, 520),
        drag=3,
        size=[22, 2],
        color=color,
        shape="soft",
        blend="add",
    )
    scene.spawn(sparks, position=position).destroy()
