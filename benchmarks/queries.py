"""Queries mixed with changes to the scene: ten times as many must cost about ten times as much."""

import gc
import time
from collections.abc import Callable

import tickwright as tw
from benchmarks.harness import Row
from tickwright.host.collector import Collector

SPACING = 20
PROBE = tw.CircleCollider(3)

Ask = Callable[[tw.Physics, float, tw.Entity], object]
"""A query about the box at x, which is the entity. It is true if it finds the box."""
Work = Callable[[tw.Game, int], Callable[[int], object]]
"""Makes a scene for so many turns, and returns a turn, which is true if its query was answered rightly."""


def point(physics: tw.Physics, x: float, box: tw.Entity) -> object:
    return physics.query_point((x, 0)) == [box]


OTHER_QUERIES: list[Ask] = [
    lambda physics, x, box: physics.query_shape(PROBE, (x, 0)),
    lambda physics, x, box: physics.raycast((x, -50), (x, 50)),
    lambda physics, x, box: physics.raycast_all((x, -50), (x, 50)),
    lambda physics, x, box: physics.shape_cast(PROBE, (x, -50), (x, 50)),
    lambda physics, x, box: not physics.touching(box),
]


def spawning(queries: list[Ask], *kinds: str) -> Work:
    """Boxes are spawned in a row, which is the worst order for a tree of bounding boxes."""

    def prepare(game: tw.Game, count: int) -> Callable[[int], object]:
        def turn(index: int) -> object:
            x = index * SPACING
            box = game.scene.spawn(tw.BoxCollider(8, 8), *map(tw.RigidBody, kinds), position=(x, 0))
            return queries[index % len(queries)](game.scene.physics, x, box)

        return turn

    return prepare


def changing(change: Callable[[tw.Entity], object]) -> Work:
    """Each box of a scene that has run for a step is changed, and must then be gone from its place."""

    def prepare(game: tw.Game, count: int) -> Callable[[int], object]:
        places = [(index * SPACING, 0) for index in range(count)]
        boxes = list(game.scene.spawn_many(places, tw.BoxCollider(8, 8), tw.RigidBody("kinematic")))
        game.tick(1 / 60)

        def turn(index: int) -> object:
            change(boxes[index])
            return not game.scene.physics.query_point(places[index])

        return turn

    return prepare


WORK = {
    "queries mixed with spawns": spawning([point]),
    "queries mixed with spawns of bodies": spawning([point], "dynamic"),
    "rays, casts and overlaps mixed with spawns": spawning(OTHER_QUERIES),
    "queries mixed with moves": changing(lambda box: box.move(0, 100)),
    "queries mixed with destroys": changing(tw.Entity.destroy),
}


def measure(work: Work, count: int) -> tuple[float, float]:
    """Return the milliseconds that some turns take, and how many of those the garbage collector took."""
    moments: list[float] = []

    def note(phase: str, _info: object) -> None:
        moments.append(time.process_time() * (-1 if phase == "start" else 1))

    with tw.Game() as game:
        turn = work(game, count)
        collector = Collector()  # as in every play; its collections are timed too
        collector.start()
        gc.callbacks.append(note)
        start = time.process_time()
        is_right = all(map(turn, range(count)))
        seconds = time.process_time() - start
        gc.callbacks.remove(note)
        collector.stop()
    if not is_right:
        raise AssertionError("queries: an answer was wrong")
    return seconds * 1000, sum(moments) * 1000


def run(quick: bool) -> list[Row]:
    few, rounds = (100, 1) if quick else (2000, 2)
    rows = []
    for name, work in WORK.items():
        tenths, wholes = zip(
            *((measure(work, few), measure(work, 10 * few)) for _ in range(rounds)), strict=True
        )
        (tenth, collected_beside), (whole, collected) = min(tenths), min(wholes)
        note = f"Python's garbage collector took {collected:.0f} ms, and {collected_beside:.0f} beside"
        rows.append(Row(f"{10 * few:,} {name}", whole, "ms", tenth, "a tenth as many", at_most=12, note=note))
    return rows
