"""Bullet patterns. Each is a routine that waits in fixed steps, so it is the same at any frame rate."""

import itertools

import numpy as np
from bullets import Seed, fire
from numpy.typing import ArrayLike, NDArray

import tickwright as tw


def ring(count: int, turn: float = 0) -> NDArray[np.float64]:
    return np.linspace(0, 360, count, endpoint=False) + turn


def sow(flower: tw.Entity, color: str, angles: ArrayLike, speeds: ArrayLike, curl: float = 0) -> None:
    sprite = tw.Sprite(f"art/seed-{color}.png", size=(22, 16), layer=3)
    fire(flower.scene, flower.position, angles, speeds, Seed(), sprite, curl=curl)


async def daisies(flower: tw.Entity, ship: tw.Entity) -> None:
    """Rings whose speed swells twelve times round, so that each opens into lobes with gaps between."""
    for beat in itertools.count():
        angles = ring(288)
        swell = np.abs(tw.math.sin(np.radians(angles * 6)))
        lobes = swell > 0.5
        sow(flower, ("gold", "pink")[beat % 2], angles[lobes] + beat * 6, 65 + 25 * swell[lobes])
        await tw.wait_steps(80)


async def pinwheel(flower: tw.Entity, ship: tw.Entity) -> None:
    """Curling arms, broken into dashes."""
    for beat in itertools.count():
        if beat % 24 < 16:
            sow(flower, "blue", ring(10, beat * -0.5), 95, curl=22)
        await tw.wait_steps(2)


async def darts(flower: tw.Entity, ship: tw.Entity) -> None:
    """A fast line at the ship, which keeps it moving."""
    while True:
        await tw.wait_steps(130)
        aim = (ship.position - flower.position).angle
        sow(flower, "gold", np.full(7, aim), np.linspace(170, 260, 7))


async def lattice(flower: tw.Entity, ship: tw.Entity) -> None:
    """Two sets of arms that curl against each other, and leave cells to hide in."""
    for beat in itertools.count():
        if beat % 24 < 16:
            sow(flower, "pink", ring(10, beat * -0.8), 60, curl=20)
            sow(flower, "green", ring(10, beat * 0.8), 60, curl=-20)
        await tw.wait_steps(3)
