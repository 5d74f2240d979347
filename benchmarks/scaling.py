"""What ten times the work costs."""

import tickwright as tw
from benchmarks.harness import Local, Row, race
from benchmarks.routines import resuming
from benchmarks.sprites import by_scripts, by_system, ticking
from tickwright.logic import Bricks, Rule, actuators, sensors


def counting_bricks(count: int) -> Local:
    game = tw.Game()
    for _ in range(count):
        rule = Rule([sensors.Always(pulse=True)], [actuators.AddToProperty("n", 1)])
        game.scene.spawn(Bricks([rule], properties={"n": 0}))

    def result() -> object:
        assert {entity.get(Bricks).properties["n"] for entity in game.scene.query()} == {game.time.step_count}
        return count

    return Local(ticking(game).frame, result)


def run(quick: bool) -> list[Row]:
    rows = []
    for what, make, count, target in (
        ("scripts", by_scripts, 2_000, 12),
        ("routines", resuming, 1_000, 12),
        ("entities with bricks", counting_bricks, 1_000, 12),
        ("sprites", by_system, 20_000, 15),
    ):
        many, few = make(10 * count), make(count)
        many_ms, few_ms = race(many, few, rounds=2 if quick else 11, frames=30)
        assert many.result() and few.result()
        rows.append(Row(f"{10 * count:,} {what}", many_ms, "ms", few_ms, f"{count:,}", at_most=target))
    return rows
