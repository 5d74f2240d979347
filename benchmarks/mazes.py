"""Grids and trips that both sides of the crowds benchmark use."""

import random

import numpy as np

CELL = 16
TRIPS = 20
GROUNDS = ("through a maze", "among scattered walls")


def maze(side: int) -> np.ndarray:
    """Return the blocked cells of a maze with corridors one cell wide and one way between any two places."""
    blocked, chance, trail = np.ones((side, side), bool), random.Random(1), [(1, 1)]
    blocked[1, 1] = False
    while trail:
        x, y = trail[-1]
        around = [(x + 2, y), (x - 2, y), (x, y + 2), (x, y - 2)]
        if fresh := [(a, b) for a, b in around if min(a, b) > 0 and max(a, b) < side - 1 and blocked[b, a]]:
            trail.append(step := chance.choice(fresh))
            blocked[step[1], step[0]] = blocked[(y + step[1]) // 2, (x + step[0]) // 2] = False
        else:
            trail.pop()
    return blocked


def scattered(side: int, share: float) -> np.ndarray:
    blocked = np.random.default_rng(1).random((side, side)) < share
    blocked[-2:] = False
    return blocked


def trips(ground: str) -> tuple[np.ndarray, list[tuple[tuple[int, int], tuple[int, int]]]]:
    """Return a grid, and starts and goals in it. They are small enough for Arcade never to give up."""
    blocked = maze(31) if ground == GROUNDS[0] else scattered(40, 0.2)
    reached = [(int(x), int(y)) for y, x in np.argwhere(~blocked)[-1:]]
    for x, y in reached:
        for a, b in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
            if min(a, b) >= 0 and max(a, b) < len(blocked) and not blocked[b, a] and (a, b) not in reached:
                reached.append((a, b))
    chance, points = random.Random(1), [(x * CELL, y * CELL) for x, y in reached]
    return blocked, [(chance.choice(points), chance.choice(points)) for _ in range(TRIPS)]
