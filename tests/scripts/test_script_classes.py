"""The many ways in which games write a script, component or system class."""

from dataclasses import FrozenInstanceError, dataclass, field

import numpy as np
import pytest
from support.frames import run

import tickwright as tw
from tickwright.testing import Driver


def test_methods_that_a_decorator_adds_are_called(game):
    log = []

    def traced(cls):
        cls.on_start = lambda self: log.append("start")
        cls.fixed_update = lambda self: log.append("step")
        return cls

    @traced
    class Plain(tw.Script):
        pass

    entity = game.scene.spawn(Plain())
    run(game, 2)
    assert log == ["start", "step", "step"]
    assert entity.interpolate


@pytest.mark.parametrize("slots", [False, True])
def test_a_frozen_dataclass_is_a_script_whose_fields_stay_frozen(game, slots):
    @dataclass(frozen=True, slots=slots)
    class Drift(tw.Script):
        speed: float

        def fixed_update(self):
            self.entity.move(self.speed, 0)

    drift = Drift(2)
    entity = game.scene.spawn(drift)
    Driver(game).run(3)
    drift.enabled = False
    Driver(game).run(3)
    assert entity.x == 6
    with pytest.raises(FrozenInstanceError):
        drift.speed = 3


def test_a_frozen_dataclass_is_a_component_or_a_system(game):
    @dataclass(frozen=True)
    class Speed(tw.Component):
        value: float

    @dataclass(frozen=True)
    class Push(tw.System):
        gain: float

        def update(self):
            batch = self.scene.query(Speed)
            batch.positions[:, 0] += batch.column(Speed, "value") * self.gain

    entity = game.scene.spawn(Speed(2))
    game.scene.add_system(Push(10))
    Driver(game).run(2)
    assert entity.x == 40


def test_a_dataclass_field_of_a_component_is_still_a_column(game):
    @dataclass
    class Health(tw.Component):
        points: int = field(default=3)
        shield: float = field(default_factory=lambda: 0.5)

    health = game.scene.spawn(Health()).get(Health)
    batch = game.scene.query(Health)
    batch.column(Health, "points")[:] -= 1
    health.shield = 2
    assert health.points == 2
    assert batch.column(Health, "shield").tolist() == [2]
    assert (Health().points, Health().shield) == (3, 0.5)


def test_enabled_and_skipped_ticks_act_when_they_are_slots(game):
    @dataclass(slots=True)
    class Counter(tw.Script):
        runs: int = 0
        enabled: bool = True
        skipped_ticks: int = 2

        def fixed_update(self):
            self.runs += 1

    counter = Counter()
    game.scene.spawn(counter)
    run(game, 6)
    counter.enabled = False
    run(game, 6)
    assert counter.runs == 2


def test_scripts_of_a_batch_share_no_list_or_array(game):
    @dataclass(slots=True)
    class Trail(tw.Script):
        points: list = field(default_factory=list)

    pattern = Trail()
    pattern.velocity = np.zeros(2)
    first, second = (entity.get(Trail) for entity in game.scene.spawn_many([(0, 0), (1, 1)], pattern))
    first.points.append(1)
    first.velocity += 1
    assert second.points == []
    assert second.velocity.tolist() == [0, 0]


@pytest.mark.parametrize("method", ["update", "fixed_update", "late_update", "draw"])
@pytest.mark.parametrize("has_own", [True, False])
def test_a_script_switches_states_by_assigning_a_method(game, method, has_own):
    log = []
    code = f"""
class Base(tw.Script):
    def on_start(self):
        self.{method} = self.walk

    def walk(self, *frame):
        log.append("walk")

        def tire():
            self.{method} = lambda *frame: log.append("rest")

        tire()

class Walker(Base):
    {f"def {method}(self, *frame): log.append('own')" if has_own else "pass"}
"""
    exec(code, names := {"tw": tw, "log": log})
    game.scene.spawn(names["Walker"]())
    for _ in range(3):
        game.tick(1 / 60)
    assert log == ["walk", "rest", "rest"]
