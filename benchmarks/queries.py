"""Queries mixed with changes to the scene: ten times as many must cost about ten times as much."""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import tickwright as tw
from benchmarks.harness import Row

SPACING = 20
PROBE = tw.CircleCollider(3)

Ask = Callable[[tw.Physics, float, tw.Entity], object]
"""A query about the box at x, which is the entity. It is true if it finds the box."""


def point(physics: tw.Physics, x: float, box: tw.Entity) -> object:
    return physics.query_point((x, 0)) == [box]


OTHER_QUERIES: list[Ask] = [
    lambda physics, x, box: physics.query_shape(PROBE, (x, 0)),
    lambda physics, x, box: physics.raycast((x, -50), (x, 50)),
    lambda physics, x, box: physics.raycast_all((x, -50), (x, 50)),
    lambda physics, x, box: physics.shape_cast(PROBE, (x, -50), (x, 50)),
    lambda physics, x, box: not physics.touching(box),
]


def spawning(queries: list[Ask], *kinds: str) -> Callable[[tw.Game, int], float]:
    """Boxes are spawned in a row, which is the worst order for a tree of bounding boxes."""

    def work(game: tw.Game, count: int) -> float:
        start = time.process_time()
        for index in range(count):
            x = index * SPACING
            box = game.scene.spawn(tw.BoxCollider(8, 8), *map(tw.RigidBody, kinds), position=(x, 0))
            if not queries[index % len(queries)](game.scene.physics, x, box):
                raise AssertionError(f"queries: box {index} was not found")
        return time.process_time() - start

    return work


def changing(change: Callable[[tw.Entity], object]) -> Callable[[tw.Game, int], float]:
    """Each box of a scene that has run for a step is changed, and must then be gone from its place."""

    def work(game: tw.Game, count: int) -> float:
        places = [(index * SPACING, 0) for index in range(count)]
        boxes = list(game.scene.spawn_many(places, tw.BoxCollider(8, 8), tw.RigidBody("kinematic")))
        game.tick(1 / 60)
        start = time.process_time()
        for box, place in zip(boxes, places, strict=True):
            change(box)
            if game.scene.physics.query_point(place):
                raise AssertionError(f"queries: a box was still found at {place}")
        return time.process_time() - start

    return work


WORK = {
    "queries mixed with spawns": spawning([point]),
    "queries mixed with spawns of bodies": spawning([point], "dynamic"),
    "rays, casts and overlaps mixed with spawns": spawning(OTHER_QUERIES),
    "queries mixed with moves": changing(lambda box: box.move(0, 100)),
    "queries mixed with destroys": changing(tw.Entity.destroy),
}


@contextmanager
def collector_time() -> Iterator[list[float]]:
    """Give a list whose sum is the time that the garbage collector has taken."""
    moments: list[float] = []

    def note(phase: str, _info: object) -> None:
        moments.append(time.process_time() * (-1 if phase == "start" else 1))

    gc.collect()
    gc.callbacks.append(note)
    try:
        yield moments
    finally:
        gc.callbacks.remove(note)


def run(quick: bool) -> list[Row]:
    few, rounds = (100, 1) if quick else (2000, 3)
    rows = []
    for name, work in WORK.items():
        times: dict[int, list[tuple[float, float]]] = {few: [], 10 * few: []}
        for count in [*times] * rounds:
            with tw.Game() as game, collector_time() as collecting:
                times[count].append((work(game, count) * 1000, sum(collecting) * 1000))
        (tenth, tenth_collecting), (whole, collecting_whole) = map(min, times.values())
        note = f"Python's garbage collector took {collecting_whole:.0f} ms, and {tenth_collecting:.0f} beside"
        rows.append(Row(f"{10 * few:,} {name}", whole, "ms", tenth, "a tenth as many", at_most=12, note=note))
    return rows
