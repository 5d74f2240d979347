"""Grids to test on, and plain references to test against."""

import heapq
import math

import numpy as np

import tickwright as tw


def drawn(text):
    """Return the blocked cells of a picture in which "#" is a wall."""
    return np.array([[mark == "#" for mark in line] for line in text.split()])


def random_grid(random, share=0.3, costs=False):
    shape = random.integers(4, 22, 2)
    blocked = random.random(shape) < share
    blocked[1, 1] = False
    size = [(16, 16), (7.3, 7.3), (24, 10), (1, 1)][random.integers(4)]
    weights = random.choice([0.4, 1, 1, 2.5, 9], shape) if costs else None
    return tw.NavGrid(blocked, size, position=random.integers(-300, 300, 2), costs=weights)


def open_points(random, grid, count):
    cells = random.choice(np.argwhere(~grid.blocked)[:, ::-1], count)
    return (cells + random.uniform(0.01, 0.99, (count, 2))) * grid.cell_size + grid.bounds[:2]


def in_walls(grid, points):
    x, y = np.floor((np.asarray(points) - grid.bounds[:2]) / grid.cell_size).astype(int).T
    return np.pad(grid.blocked, 1, constant_values=True)[y + 1, x + 1]


def move_cost(grid, a, b):
    """Return what a move between two cells costs, or None if it is not allowed."""
    blocked, costs, (width, height) = grid.blocked, grid.costs, grid.cell_size
    if not (0 <= b[0] < blocked.shape[1] and 0 <= b[1] < len(blocked)):
        return None
    if math.dist(a, b) > 1.5 or blocked[b[1], b[0]] or blocked[a[1], b[0]] or blocked[b[1], a[0]]:
        return None
    length = math.hypot((a[0] - b[0]) * width, (a[1] - b[1]) * height)
    return length * (costs[a[1], a[0]] + costs[b[1], b[0]]) / 2


def dijkstra(grid, start):
    """Return the cost of the way from a cell to each that can be reached."""
    found, heap = {}, [(0.0, start)]
    while heap:
        total, cell = heapq.heappop(heap)
        if cell not in found:
            found[cell] = total
            for near in [(cell[0] + dx, cell[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
                if near not in found and (cost := move_cost(grid, cell, near)) is not None:
                    heapq.heappush(heap, (total + cost, near))
    return found


def first_wall(grid, start, end):
    """Return the share of a line before it first touches a blocked cell, or None, by trying every cell."""
    cells = np.argwhere(np.pad(grid.blocked, 1, constant_values=True))[:, ::-1] - 1
    low = cells * grid.cell_size + np.array(grid.bounds[:2]) - start
    shares = np.array([low, low + grid.cell_size]) / np.subtract(end, start)
    enters, leaves = shares.min(axis=0).max(axis=1), shares.max(axis=0).min(axis=1)
    met = enters[(enters <= leaves) & (leaves >= 0) & (enters <= 1)]
    return max(met.min(), 0) if len(met) else None


def nearest_distances(points):
    gaps = np.linalg.norm(points[:, None] - points[None], axis=2)
    return (gaps + np.eye(len(points)) * 1e9).min(axis=1)


def run(game, steps, rate=60):
    for _ in range(steps):
        game.tick(1 / rate)
    assert not game._runtime.faults.count
