"""When rules fire: pulses, controllers, states and errors."""

import gc
import itertools
import sys

import pytest

import tickwright as tw
from tickwright.logic import Bricks, Message, Rule, actuators, controllers, sensors
from tickwright.testing import Driver

COUNT = actuators.AddToProperty("n", 1)


def spawn(game, *rules, **properties):
    return game.scene.spawn(Bricks(rules, properties={"n": 0, **properties})).get(Bricks)


def fired(game, bricks, ticks, before=lambda tick: None):
    """Return the ticks, from 1, in which the count rose."""
    found = []
    for tick in range(1, ticks + 1):
        before(tick)
        count = bricks.properties["n"]
        Driver(game).run(1)
        found += [tick] * (bricks.properties["n"] - count)
    return found


@pytest.mark.parametrize(("skipped", "count"), [(0, 60), (2, 20), (6, 9)])
@pytest.mark.parametrize("fps", [30, 60, 144])
def test_pulses_in_a_second(game, skipped, count, fps):
    rule = Rule([sensors.Always(pulse=True, skipped_ticks=skipped)], [actuators.AddToProperty("n", 1)])
    entity = game.scene.spawn(Bricks([rule], properties={"n": 0}))
    Driver(game).run(fps, fps=fps)
    assert entity.get(Bricks).properties["n"] == count


@pytest.mark.parametrize("pulse", [False, True])
def test_moving_a_tenth_each_tick_gives_six(game, pulse):
    bricks = spawn(game, Rule([sensors.Always(pulse=pulse)], [actuators.Motion((0.1, 0))]))
    Driver(game).run(60)
    assert bricks.entity.x == pytest.approx(6)


def test_the_entity_gives_the_default_skipped_ticks(game):
    own = Rule([sensors.Always(pulse=True, skipped_ticks=0)], [actuators.AddToProperty("own")])
    bricks = spawn(game, Rule([sensors.Always(pulse=True)], [COUNT]), own, own=0)
    bricks.entity.skipped_ticks = 2
    Driver(game).run(60)
    assert bricks.properties == {"n": 20, "own": 60}


@pytest.mark.parametrize(
    ("options", "ticks", "moved"),
    [
        ({}, [3], 5),
        ({"pulse": True}, [3, 4, 5, 6, 7], 5),
        ({"pulse": True, "skipped_ticks": 1}, [3, 5, 7], 5),
        ({"tap": True}, [3], 1),
        ({"tap": True, "pulse": True, "skipped_ticks": 2}, [3, 6], 2),
        ({"invert": True}, [1, 8], 4),
        ({"invert": True, "pulse": True}, [1, 2, 8, 9], 4),
    ],
)
def test_pulse_tap_and_invert(game, options, ticks, moved):
    bricks = spawn(game, Rule([sensors.Property("a", **options)], [COUNT, actuators.Motion((1, 0))]))
    assert fired(game, bricks, 9, lambda tick: bricks.properties.update(a=3 <= tick <= 7)) == ticks
    assert bricks.entity.x == moved


@pytest.mark.parametrize(
    ("name", "on_with"),
    [("And", {3}), ("Or", {1, 2, 3}), ("Nand", {0, 1, 2}), ("Nor", {0}), ("Xor", {1}), ("Xnor", {0, 2, 3})],
)
def test_truth_tables(game, name, on_with):
    rule = Rule([sensors.Property(key) for key in "abc"], [COUNT], getattr(controllers, name)())
    rows = list(itertools.product([False, True], repeat=3))
    all_bricks = [spawn(game, rule, **dict(zip("abc", row, strict=True))) for row in rows]
    Driver(game).run(3)
    assert [bricks.properties["n"] for bricks in all_bricks] == [sum(row) in on_with for row in rows]


def test_or_fires_for_each_sensor_that_turns_on_and_not_when_one_turns_off(game):
    bricks = spawn(game, Rule([sensors.Property("a"), sensors.Property("b")], [COUNT], controllers.Or()))
    assert fired(game, bricks, 8, lambda t: bricks.properties.update(a=t >= 2, b=4 <= t <= 5)) == [2, 4]


def test_an_expression_reads_labels_properties_and_other_entities(game):
    game.scene.spawn(Bricks(properties={"level": 2}), name="game", position=(7, 0))
    controller = controllers.Expression("(late or hp < 3) and game.level * game.x == 14")
    bricks = spawn(game, Rule([sensors.Delay(6, label="late"), sensors.Delay(2)], [COUNT], controller))
    assert fired(game, bricks, 8, lambda tick: bricks.properties.update(hp=0 if tick < 4 else 9)) == [2, 6]


def test_a_python_controller_is_called_when_its_sensors_stir(game):
    calls = []

    def decide(entity, levels):
        calls.append((game.time.step_count, entity, levels))
        return levels[0]

    bricks = spawn(game, Rule([sensors.Delay(3, duration=2)], [COUNT], controllers.Python(decide)))
    assert fired(game, bricks, 8) == [3]
    assert calls == [(step, bricks.entity, (on,)) for step, on in [(1, False), (3, True), (5, False)]]


def test_states_choose_the_live_rules_and_start_them_afresh(game):
    bricks = spawn(
        game,
        Rule([sensors.Delay(3)], [actuators.State("b")], states=["start"]),
        Rule([sensors.Always()], [COUNT, actuators.State("start")], states="b"),
        Rule([sensors.Always()], [actuators.AddToProperty("once")]),
        once=0,
    )
    assert fired(game, bricks, 12) == [4, 8, 12]
    assert bricks.properties["once"] == 1


def test_a_held_key_does_not_fire_the_next_state_but_still_moves(game):
    key = sensors.Keyboard("Space")
    bricks = spawn(
        game,
        Rule([key], [actuators.State("b")], states=["start"]),
        Rule([key], [actuators.State("start"), actuators.Motion((1, 0))], states=["b"]),
    )
    driver = Driver(game)
    driver.press(tw.Key.SPACE)
    driver.run(6)
    assert (bricks.state, bricks.entity.x) == ("b", 5)
    driver.release(tw.Key.SPACE)
    driver.press(tw.Key.SPACE)
    driver.run(1)
    assert bricks.state == "start"


def test_bricks_run_before_scripts_and_sensors_before_actuators(game):
    seen = []

    class Watcher(tw.Script):
        def fixed_update(self):
            seen.append(dict(self.entity.get(Bricks).properties))

    rules = [Rule([sensors.Always()], [actuators.SetProperty("a")]), Rule([sensors.Property("a")], [COUNT])]
    game.scene.spawn(Watcher(), Bricks(rules, {"a": False, "n": 0}))
    Driver(game).run(2)
    assert seen == [{"a": True, "n": 0}, {"a": True, "n": 1}]


def test_pausing_and_suspending_stop_bricks_and_no_mail_piles_up(game):
    bricks = spawn(game, Rule([sensors.Always(pulse=True), sensors.Message()], [COUNT], controllers.Or()))
    game.scene.suspend()
    for _ in range(3):
        game.events.publish(Message("hello"))
    Driver(game).run(5)
    game.scene.resume()
    assert fired(game, bricks, 2) == [1, 2]
    game.is_paused = True
    assert fired(game, bricks, 2) == []


def test_activity_tells_what_fired_lately(game):
    bricks = spawn(
        game,
        Rule([sensors.Delay(2, duration=1), sensors.Always()], [COUNT]),
        Rule([sensors.Always()], [COUNT, actuators.Motion((1, 0))]),
        Rule([sensors.Always()], [COUNT], states=["other"]),
    )
    Driver(game).run(4)
    assert bricks.activity() == (
        (True, (False, True), False, (False,)),
        (True, (True,), True, (False, True)),
        (False, (False,), False, (False,)),
    )
    assert bricks.activity(ticks=3)[0] == (True, (True, True), True, (True,))


def test_a_broken_brick_is_logged_once_by_name_and_the_rest_goes_on(game, caplog):
    rule = Rule([sensors.Always(pulse=True)], [actuators.AddToProperty("scor"), COUNT], name="Count")
    copies = [game.scene.spawn(Bricks([rule], {"n": 0, "score": 0}), name="coin") for _ in range(3)]
    for _ in range(5):
        game.tick(1 / 60)
    assert [copy.get(Bricks).properties["n"] for copy in copies] == [5, 5, 5]
    (message,) = caplog.messages
    assert "AddToProperty in rule 'Count' of entity 'coin'" in message
    assert "Did you mean 'score'" in message


def test_a_controller_may_destroy_its_own_entity(game):
    ending = Rule([], [COUNT], controllers.Python(lambda entity, levels: entity.destroy() or True))
    bricks = spawn(game, ending, Rule([sensors.Near()], [COUNT]))
    Driver(game).run(2)
    assert (bricks.entity.is_alive, bricks.properties["n"]) == (False, 0)


def test_a_batch_gets_properties_of_its_own(game):
    rule = Rule([sensors.Property("x", ">", 5)], [COUNT])
    batch = game.scene.spawn_many([(0, 0), (9, 0)], Bricks([rule], {"n": 0}))
    Driver(game).run(1)
    assert [entity.get(Bricks).properties["n"] for entity in batch] == [0, 1]


def test_the_state_hash_covers_bricks_and_not_the_frame_rate():
    def digest(fps=60, seed=0, state="start"):
        with tw.Game(seed=seed) as game:
            spawn(game, Rule([sensors.Random()], [COUNT])).state = state
            Driver(game).run(fps, fps=fps)
            return game.state_hash()

    assert digest(30) == digest() == digest(144)
    assert len({digest(), digest(seed=1), digest(state="other")}) == 3


def test_cost_is_linear_and_leaves_no_cycles():
    def calls(count):
        made = itertools.count()
        rules = [
            Rule([sensors.Near(15, name="dot", pulse=True)], [COUNT, actuators.Message("hi", to="hub")]),
            Rule([sensors.Message("hi"), sensors.Collision()], [COUNT]),
        ]
        with tw.Game() as game:
            for at in range(count):
                game.scene.spawn(Bricks(rules, {"n": 0}), name="dot", position=(at * 10, 0))
            Driver(game).run(2)
            while gc.collect():  # what a finalizer lets go of takes another round
                pass
            sys.setprofile(lambda *event: next(made))
            try:
                game.tick(1 / 60)
            finally:
                sys.setprofile(None)
            assert gc.collect() == 0
        return next(made)

    assert calls(500) <= 10 * calls(50)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sensors.Always(skipped_ticks=-1), "from 0 up"),
        (lambda: sensors.Keyboard("Spcae"), "Did you mean 'SPACE'"),
        (lambda: sensors.Random(2), "from 0 to 1"),
        (lambda: sensors.Property("a", "~"), "one of '=='"),
        (lambda: actuators.Motion((float("nan"), 0)), "two numbers"),
        (lambda: actuators.Scene("replace"), "need a path"),
        (lambda: controllers.Expression("a +"), "expected a value"),
        (lambda: Rule([sensors.Always], []), "instances"),
        (lambda: Rule([COUNT], []), "sensors"),
        (lambda: Bricks(properties={"a": []}), "number, text"),
    ],
)
def test_bad_bricks_are_refused_when_they_are_made(make, message):
    with pytest.raises((ValueError, TypeError), match=message):
        make()
