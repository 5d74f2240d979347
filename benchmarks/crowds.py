"""A horde in a maze beside pygame-ce's sprites, and paths beside Arcade's A*. Our time is the whole frame."""

import contextlib
import itertools
from collections.abc import Iterator

import numpy as np

import tickwright as tw
from benchmarks import mazes
from benchmarks import workloads as work
from benchmarks.harness import Local, Row, race, remote, require_same

SIDE = 256
AGENTS = 5000


class Runner(tw.Script):
    """Runs to and fro along a path, twice as fast as the agents, so that no field stays right."""

    def __init__(self, path: list[tw.Vec2]) -> None:
        self._points = itertools.cycle(path + path[::-1])
        self._next = next(self._points)

    def fixed_update(self) -> None:
        self.entity.position = self.entity.position.moved_toward(self._next, 120 * self.time.delta_time)
        if self.entity.position == self._next:
            self._next = next(self._points)


@contextlib.contextmanager
def horde(blocked: np.ndarray, count: int, within: float = np.inf) -> Iterator[Local]:
    """Agents start on open cells all over the grid, or `within` so many pixels of their target."""
    grid, cells = tw.NavGrid(blocked, mazes.CELL), (np.argwhere(~blocked)[:, ::-1] + 0.5) * mazes.CELL
    path = grid.path(cells[np.abs(cells - grid.bounds.center).sum(axis=1).argmin()], cells[-1])
    assert path is not None
    random = np.random.default_rng(1)
    places = random.choice(cells[np.hypot(*(cells - path[0]).T) <= within], count) + random.uniform(
        -4, 4, (count, 2)
    )
    with tw.Game() as game:
        scene = game.scene
        scene.crowd.grid, scene.crowd.target = grid, scene.spawn(Runner(path), position=path[0])
        agents = scene.spawn_many(places, tw.Agent(radius=4, speed=60), tw.Sprite(size=(8, 8)))
        yield Local(lambda: game.tick(work.DELTA), list)
        walking = np.hypot(*agents.column(tw.Agent, "velocity").T) > 6
        if game._runtime.faults.count or grid.is_blocked(agents).any() or walking.mean() < 0.1:
            raise AssertionError("crowds: the agents failed, stood, or were in walls")


def paths(name: str) -> Local:
    blocked, trips = mazes.trips(name)
    grid, found = tw.NavGrid(blocked, mazes.CELL), []

    def frame() -> None:
        found[:] = [grid.path(*trip) for trip in trips]

    return Local(frame, lambda: [[*path[0], *path[-1]] for path in found])


def run(quick: bool) -> list[Row]:
    side, count, rounds, frames = (32, 200, 1, 2) if quick else (SIDE, AGENTS, 7, 12)
    warm_up, maze, rows = 2 if quick else 20, mazes.maze(side), []
    sprites = f"pygame-ce's Group.update of {4 * count:,} sprites"
    with remote("benchmarks.peers.with_pygame:moving", 4 * count) as pygame:
        with (
            horde(maze, count) as ours,
            horde(maze, count // 10) as tenth,
            horde(maze, 10 * count) as tenfold,
        ):
            ms, peer, less, more = race(
                ours, pygame, tenth, tenfold, rounds=rounds, frames=frames, warm_up=warm_up
            )
        name = f"{count:,} agents chase a moving target through a {side}x{side} maze"
        rows.append(Row(name, ms, "ms", peer, sprites, at_most=1))
        rows.append(Row(f"{count:,} agents in that maze", ms, "ms", less, "a tenth as many", at_most=12))
        rows.append(Row(f"{10 * count:,} agents in that maze", more, "ms", ms, "a tenth as many", at_most=12))
        with horde(mazes.scattered(side, 0.05), count, within=400) as ours:
            ms, peer = race(ours, pygame, rounds=rounds, frames=frames, warm_up=warm_up)
        rows.append(
            Row(f"{count:,} agents packed around a moving target among pillars", ms, "ms", peer, sprites)
        )
    for name in mazes.GROUNDS:
        with remote("benchmarks.peers.with_arcade:paths", name) as arcade:
            ms, peer = race(ours := paths(name), arcade, rounds=rounds, frames=1, warm_up=0)
            require_same(f"paths {name}", ours, arcade)
        note = "Arcade gives up after 500 cells, so the paths are ones that it finds"
        rows.append(
            Row(
                f"A path {name}",
                ms / mazes.TRIPS,
                "ms",
                peer / mazes.TRIPS,
                "Arcade's A*",
                at_most=0.1,
                note=note,
            )
        )
    return rows
