"""Bricks that a game defines in its own scripts."""

import json

import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.reload.reloader import Reloader

BRICKS = """
    from dataclasses import dataclass, field

    from tickwright.extend import Actuator, Controller, Sensor

    @dataclass(frozen=True)
    class Every(Sensor):
        ticks: int

        def sense(self, wiring, probe):
            probe.memory = (probe.memory or 0) + 1
            return probe.memory % self.ticks == 0

    class Most(Controller):
        def decide(self, wiring, levels, stirred):
            return 2 * sum(levels) > len(levels)

    @dataclass(frozen=True)
    class Hop(Actuator):
        steps: list[float] = field(default_factory=list)

        def act(self, wiring):
            wiring.entity.x += self.steps[0]

    class Plain(Actuator):
        far: float = 1
"""


def load(folder, *actuators):
    sensors = [{"type": "own:Every", "ticks": ticks} for ticks in (2, 3, 100)]
    rules = [{"sensors": sensors, "controller": "own:Most", "actuators": actuators}]
    entities = [{"name": name, "components": [{"type": "Bricks", "rules": rules}]} for name in "ab"]
    files = {"config/game.json": '{"startScene": "main.json"}', "scripts/own.py": BRICKS}
    return tw.Game.load(write_folder(folder, files | {"main.json": json.dumps({"entities": entities})}))


def places_after(game, steps):
    for _ in range(steps):
        game.tick(1 / 60)
    return [game.scene.find(name).x for name in "ab"]


def test_each_family_runs_from_a_file_and_is_hot_reloaded(tmp_path):
    with load(tmp_path, {"type": "own:Hop", "steps": [5]}) as game:
        reloader, file = Reloader(game), tmp_path / "scripts/own.py"
        assert places_after(game, 12) == [10, 10]
        file.write_text(file.read_text().replace("x += self", "x -= 3 * self"))
        assert reloader.apply([file]).problems == ()
        assert places_after(game, 6) == [-5, -5]


def test_one_that_raises_is_logged_once_and_the_others_act(tmp_path, caplog):
    with load(tmp_path, "own:Hop", {"type": "own:Hop", "steps": [1]}) as game:
        assert places_after(game, 12) == [2, 2]
    assert ["Hop in rule 1" in message for message in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("own:Plain", "needs @dataclass(frozen=True)"),
        ("own:Most", "not a subclass of tickwright.extend.Actuator"),
        ("own:Hopp", "Did you mean 'Hop'"),
        ("own:Actuator", "that the game's scripts define"),
    ],
)
def test_a_rule_with_one_that_cannot_be_used_never_runs(tmp_path, caplog, name, cause):
    with load(tmp_path, name, {"type": "own:Hop", "steps": [1]}) as game:
        assert places_after(game, 6) == [0, 0]
    assert cause in caplog.text
