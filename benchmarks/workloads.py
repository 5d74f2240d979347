"""The starting data of each workload, so that every side is given the same."""

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1280, 720
DELTA = 1 / 60
SPRITE = 8
BULLET, TARGET = 4, 24
BULLETS, REPLACED, TARGETS = 10_000, 200, 100
PARTICLES, PARTICLE_LIFE, PARTICLE_SPEED = 10_000, 2.0, 120.0


def movers(count: int, seed: int = 0) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Positions on the screen, and velocities of whole pixels a frame, which 32-bit peers add exactly."""
    random = np.random.default_rng(seed)
    positions = random.integers(0, (WIDTH, HEIGHT), (count, 2))
    return positions.astype(float), random.integers(-3, 4, (count, 2)) * 60.0


def volleys() -> list[tuple[NDArray[np.float64], NDArray[np.float64]]]:
    """The bullets that are fired in each step, over and over."""
    return [movers(REPLACED, seed) for seed in range(1, BULLETS // REPLACED + 8)]


def cloud(distances: list[float]) -> list[float]:
    """How many particles there are and how far they have flown, as shares of what was asked for."""
    return [len(distances) / PARTICLES, float(np.mean(distances)) / (PARTICLE_SPEED * PARTICLE_LIFE / 2)]
