"""The starting data of each workload, so that every side is given the same."""

import numpy as np
from numpy.typing import NDArray

WIDTH, HEIGHT = 1280, 720
DELTA = 1 / 60
SPRITE = 8
DRAWN = 20_000
BULLET, TARGET = 4, 24
BULLETS, REPLACED, TARGETS = 10_000, 200, 100
PARTICLES, PARTICLE_LIFE, PARTICLE_SPEED = 10_000, 2.0, 120.0
LABEL_PLACES = [(column * 128, row * 36) for row in range(20) for column in range(10)]
LABEL_SIZE, FIRST_SCORE = 16, 100_000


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


def ball() -> NDArray[np.uint8]:
    """The picture that the drawing benchmark repeats: 16x16 RGBA with a soft edge."""
    y, x = np.mgrid[:16, :16] - 7.5
    alpha = np.clip(8 - np.hypot(x, y), 0, 1) * 255
    return np.dstack([150 + 8 * x, 150 + 8 * y, np.full_like(x, 220), alpha]).astype(np.uint8)


class Swing:
    """Time that runs forward and back each second, so that sprites stay on the screen at any frame rate."""

    def __init__(self) -> None:
        self.elapsed = self.offset = 0.0

    def advance(self, seconds: float) -> float:
        self.elapsed += seconds
        before, self.offset = self.offset, 0.25 - abs(self.elapsed % 1 - 0.5)
        return self.offset - before

    def verify(self, positions: object) -> None:
        """Say whether the sprites are where this much time puts them."""
        start, velocities = movers(DRAWN)
        print("right" if np.allclose(positions, start + velocities * self.offset, atol=0.01) else "wrong")
