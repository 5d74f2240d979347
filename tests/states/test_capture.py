"""What a state holds, and what a restore does to a game."""

import collections
import enum
import functools
import socket
import threading
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pytest
from support.states import through_json

import tickwright as tw
from tickwright.extend import Attributes, State, Subsystem
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.testing import Driver


class Mood(enum.Enum):
    CALM = 1
    WILD = 2


class Pair(NamedTuple):
    left: object
    right: object


@dataclass
class Purse:
    coins: int = 0
    history: list = field(default_factory=list)


@dataclass(frozen=True)
class Ping:
    size: int


class Speed(tw.Component):
    value: float = 1.0


class Holder(tw.Script):
    def __init__(self, **values):
        vars(self).update(values)


class Walker(tw.Script):
    steps: int = 0

    def on_start(self):
        self.heard, self._rolls = ["start"], []
        self.every(0.11, self.roll)
        self.every_steps(7, lambda: self.heard.append(self.time.step_count))
        self.tween(self.entity, "y", to=90, duration=1.5, easing=_ease)
        self.subscribe(Ping, self.on_ping)

    def roll(self):
        self._rolls.append((self.random.random(), self.scene.random.random(), self.game.random.random()))
        self.game.events.enqueue(Ping(len(self._rolls)))

    def on_ping(self, ping):
        self.game.get_service(Purse).coins += ping.size

    def fixed_update(self):
        self.steps += 1
        self.entity.x += self.random.random() + self.input.is_down(tw.Key.RIGHT)
        if self.steps % 9 == 0:
            self.scene.spawn(Speed(value=self.steps), name="crumb")
        if self.steps % 20 == 0:
            self.scene.find("crumb").destroy()


def _ease(share):
    return share * share


class Census(tw.System):
    phase = tw.Phase.FIXED_UPDATE
    total = 0.0

    def update(self):
        self.total += float(self.scene.query(Speed).column(Speed, "value").sum())


def busy(game):
    game.add_service(Purse())
    game.scene.add_system(Census())
    game.scene.spawn(Walker(), name="walker")
    game.scene.spawn_many(np.arange(60).reshape(30, 2), Speed(value=2))
    game.scene.spawn(Bricks([Rule([sensors.Random(0.5)], [actuators.AddToProperty("n", 1)])], {"n": 0}))
    game.scenes.add("other").spawn(Walker())
    return Driver(game)


def hashes(driver, frames=24, fps=47):
    driver.press(tw.Key.RIGHT)
    found = [driver.run(1, fps) or driver.game.state_hash() for _ in range(frames)]
    driver.release(tw.Key.RIGHT)
    driver.run(1, fps)
    walker = driver.game.scene.get(Walker)
    return found, list(walker._rolls), walker.entity.position, driver.game.time.total_time


def test_each_restore_gives_the_future_that_followed_the_capture(game, keep):
    driver = busy(game)
    driver.run(23, 53)
    then, state = game.state_hash(), keep(game)
    future = hashes(driver)
    assert len(set(future[0])) == 24
    for _ in range(2):
        game.restore(state)
        assert game.state_hash() == then and game.time.frame_count == 23
        assert hashes(driver) == future


def test_a_state_restores_in_a_game_that_has_nothing_of_it(game):
    driver = busy(game)
    driver.run(23, 53)
    state = game.capture()
    with tw.Game(seed=99) as other:
        other.restore(state)
        assert other.seed == game.seed and hashes(Driver(other)) == hashes(driver)


def test_capturing_changes_nothing(game):
    with tw.Game() as twin:
        ours, theirs = busy(game), busy(twin)
        for _ in range(5):
            game.capture().to_data()
            ours.run(2, 41), theirs.run(2, 41)
        assert hashes(ours) == hashes(theirs)


def test_the_living_keep_their_objects_the_destroyed_come_back_and_the_spawned_go(game, keep):
    stays = game.scene.spawn(script := Holder(n=1), speed := Speed(), name="stays", position=(1, 2))
    child = game.scene.spawn(Holder(n=2), name="child", parent=stays)
    script.friend = child
    Driver(game).run(1)
    state = keep(game)
    child.destroy()
    new, script.n, script.extra, speed.value, stays.x = game.scene.spawn(name="new"), 5, 6, 7, 8
    game.restore(state)
    assert game.scene.find("stays") is stays and stays.get(Holder) is script and stays.get(Speed) is speed
    assert (script.n, hasattr(script, "extra"), speed.value, stays.position) == (1, False, 1, (1, 2))
    assert script.friend is game.scene.find("child") and script.friend.parent is stays
    assert script.friend.get(Holder).n == 2
    assert not new.is_alive and game.scene.find("new") is None
    with pytest.raises(tw.DestroyedError):
        new.x = 1


def test_in_memory_a_destroyed_entity_has_its_old_handle_again(game):
    entity = game.scene.spawn(script := Holder(n=1))
    state = game.capture()
    entity.destroy()
    game.restore(state)
    assert entity.is_alive and entity.get(Holder) is script


def test_scenes_come_and_go(game, keep):
    menu = game.scenes.add("menu")
    menu.spawn(name="title")
    game.scene.suspend()
    Driver(game).run(1)
    state = keep(game)
    game.scenes.remove(menu)
    later = game.scenes.add("later")
    game.scenes.replace(game.scene, lambda scene: scene.spawn(name="next"))
    Driver(game).run(3)
    game.restore(state)
    assert [scene.name for scene in game.scenes] == ["main", "menu"] and game.scene.is_suspended
    assert game.scenes.find("menu").find("title") and not game.scene.find("next")
    with pytest.raises(tw.DestroyedError):
        later.spawn()


def next_level(scene):
    scene.spawn(Walker(), name="next")


def test_a_replacement_ends_in_the_new_scene_whenever_it_is_captured(game, keep):
    game.add_service(Purse())
    game.scene.spawn(Holder(), name="old")
    game.scenes.replace(game.scene, next_level, fade=0.1)
    driver = Driver(game)
    for state in [driver.run(1) or keep(game) for _ in range(12)]:
        game.restore(state)
        driver.run(12)
        assert len(game.scenes) == 1 and game.scene.find("next") and not game.scene.find("old")
        assert game._runtime.scenes.darkness == 0


class Patient(tw.Script):
    declared_state = (State("log", clock=None),)

    def __init__(self):
        self.log = []

    def on_start(self):
        self.log.append("start")
        self.task = self.start_routine(self.wait())

    def on_restore(self):
        self.log.append("restore")

    def on_destroy(self):
        self.log.append("destroy")

    async def wait(self):
        try:
            await tw.wait(1)
            self.log.append("waited")
        finally:
            self.log.append("cancelled")
            self.entity.x = 99


def test_routines_are_cancelled_and_scripts_then_get_on_restore_and_not_on_start(game, keep):
    entity, driver = game.scene.spawn(script := Patient()), Driver(game)
    driver.run(2)
    game.restore(keep(game))
    driver.run(90)
    assert script.log == ["start", "cancelled", "restore"] and entity.x == 0 and script.task.cancelled()


def test_a_script_that_had_not_started_starts(game, keep):
    game.scene.spawn(script := Patient())
    game.restore(keep(game))
    Driver(game).run(1)
    assert script.log == ["start"]


class Radio:
    declared_state = (Attributes(public=None, private=None),)

    def __init__(self):
        self.lock, self.count = threading.Lock(), 0


def test_a_class_or_a_field_can_stay_out(game, keep):
    radio = game.add_service(Radio())
    game.scene.spawn(holder := Holder(radio=radio, own=(own := Radio())), script := Patient())
    script.log = [threading.Lock()]
    state = keep(game)
    radio.count, script.log = 3, ["since"]
    game.restore(state)
    assert game.get_service(Radio) is holder.radio is radio and holder.own is own
    assert (radio.count, script.log) == (3, ["since"])


def test_shared_references_cycles_and_all_kinds_of_values_come_back(game, keep):
    shared, ring, grid = [1], {}, np.arange(6.0).reshape(2, 3)
    ring["self"] = ring
    other = game.scene.spawn(speed := Speed(), friend := Walker())
    plain = {
        "numbers": (2**80, -0.0, float("inf"), 1j, b"\xff", "\ud800", range(3), np.float32(0.1)),
        "engine": [tw.Vec2(1, 2), tw.Color(1, 2, 3), tw.Rect(0, 0, 1, 1), tw.Key.A, Mood.WILD, Walker],
        "keys": {1: 2, (1, 2): 3, Ping(1): 4, "=": 5, None: frozenset({6})},
        "others": [collections.deque([1], 3), collections.Counter("aab"), Pair(1, [2]), Purse(3), {1, 2}],
    }
    holder = Holder(
        a=shared, b=[shared], ring=ring, grid=grid, row=grid[1], other=other, speed=speed, **plain
    )
    holder.lists, holder.rng = collections.defaultdict(list), np.random.default_rng(4)
    holder.calls = [friend.on_ping, functools.partial(_ease, 3), lambda: shared.append(2), other.destroy]
    game.scene.spawn(holder)
    state, before, draw = keep(game), repr(plain), holder.rng.random()
    for each in (shared, ring, plain["engine"], plain["keys"], holder.calls, *plain["others"][:2]):
        each.clear()
    grid[:] = 0
    game.restore(state)
    assert repr({name: getattr(holder, name) for name in plain}) == before and holder.rng.random() == draw
    assert holder.a is holder.b[0] and holder.ring["self"] is holder.ring and holder.lists["new"] == []
    assert holder.other is other and holder.speed is speed and holder.calls[0] == friend.on_ping
    holder.row[0], _, _ = 9, holder.calls[2](), holder.calls[3]()
    assert holder.grid.tolist() == [[0, 1, 2], [9, 4, 5]] and holder.a == [1, 2] and not other.is_alive
    assert holder.calls[1]() == 9


def test_batches_and_their_arrays_come_back(game, keep):
    batch = game.scene.spawn_many(np.ones((5, 2)), Speed(value=3))
    game.scene.spawn(holder := Holder(batch=batch, xs=batch.positions[:, 0], one=batch[2]))
    state = keep(game)
    batch[0].destroy(), batch[2].destroy()
    batch.positions[:] = 7
    game.restore(state)
    holder.xs += 1
    assert holder.batch.positions.tolist() == [[2, 1]] * 5 and holder.one is holder.batch[2]


@pytest.mark.parametrize(
    "make",
    [threading.Lock, socket.socket, lambda: open(__file__), lambda: (n for n in ()), lambda: iter([])],  # noqa: SIM115
)
def test_what_cannot_be_kept_raises_at_once_with_the_entity_and_the_attribute(game, make):
    game.scene.spawn(Holder(bag={"key": [0, thing := make()]}), name="hero")
    with pytest.raises(
        tw.StateError, match=r"Holder\.bag\['key'\]\[1\] of .*hero.*State\('bag', clock=None\)"
    ):
        game.capture()
    getattr(thing, "close", str)()


def test_what_only_memory_can_keep_is_refused_as_data_and_the_earlier_save_stays(game):
    game.storage.save("run", 1)
    game.scene.spawn(Holder(call=print), name="hero")
    state = game.capture()
    for write in (state.to_data, lambda: game.storage.save("run", state)):
        with pytest.raises(tw.StateError, match=r"Holder\.call of .*hero"):
            write()
    assert game.storage.load("run") == 1


class Weather(Subsystem):
    declared_state = (State("cache", clock=None),)

    def on_open(self):
        self.wind, self.cache = 0, "new"

    def on_logic(self):
        self.wind += 1

    def on_restore(self):
        self.cache = f"for {self.wind}"


def test_a_plug_ins_subsystem_comes_back_and_rebuilds_what_stays_out(game, keep):
    weather = game.scene.subsystem(Weather)
    Driver(game).run(4)
    state = keep(game)
    Driver(game).run(4)
    game.restore(state)
    assert game.scene.subsystem(Weather) is weather and weather.cache == "for 4"
    with tw.Game() as other:
        other.restore(state)
        Driver(other).run(1)
        assert (other.scene.subsystem(Weather).wind, other.scene.subsystem(Weather).cache) == (5, "for 4")


class Undoer(tw.Script):
    def __init__(self):
        self.history, self.moves = [], 0

    def update(self):
        if self.input.was_pressed(tw.Key.RIGHT):
            self.history.append(self.game.capture())
            self.moves += 1
        if self.input.was_pressed(tw.Key.Z):
            self.game.restore(self.history.pop())


def test_a_list_of_states_outlasts_a_restore_so_undo_is_unlimited(game):
    game.scene.spawn(script := Undoer())
    driver, moves = Driver(game), []
    for key in [tw.Key.RIGHT] * 3 + [tw.Key.Z] * 3:
        driver.tap(key)
        driver.run(1)
        moves.append(script.moves)
    assert moves == [1, 2, 3, 2, 1, 0] and script.history == []
    then, state = game.state_hash(), game.capture()
    script.history.append(state)
    game.restore(state)
    assert game.state_hash() == then and script.history == [state]


class Caller(tw.Script):
    """Calls what a test gives it, once, from one place in a frame."""

    declared_state = (State("where", clock=None), State("call", clock=None))
    where = call = None

    def at(self, place):
        if place == self.where:
            self.where = None
            self.call()

    def on_start(self):
        self.every(0.02, functools.partial(self.at, "timer"))
        self.scene.gui.add(tw.gui.Button("Go", name="go", on_click=lambda: self.at("button")))

    def fixed_update(self):
        self.at("fixed_update")
        if self.time.step_count % 4 == 0:
            self.scene.spawn(tw.RigidBody(), tw.CircleCollider(2), Holder(), name="ball")

    def draw(self, _frame):
        self.at("draw")

    def on_trigger_enter(self, other):
        self.at("trigger")
        other.destroy()


@pytest.mark.parametrize("where", ["fixed_update", "draw", "timer", "button", "trigger"])
def test_inside_a_frame_a_capture_is_at_once_and_a_restore_waits_for_its_end(game, keep, where):
    game.scene.spawn(caller := Caller(), tw.BoxCollider(9, 9, trigger=True))
    mark, driver, seen = game.scene.spawn(name="mark"), Driver(game), []

    def from_there(call):
        caller.where, caller.call = where, call
        driver.click_on("go")
        driver.run_until(lambda: caller.where is None, 20, fps=25)

    driver.run(2)
    from_there(lambda: seen.extend([keep(game), game.time.step_count, setattr(mark, "x", 1)]))
    driver.run(9)
    from_there(lambda: seen.extend([game.restore(seen[0]), mark.x]))
    assert seen[-1] == 1 and mark.x == 0 and game.time.step_count == seen[1]
    driver.run(30)
    assert game.time.step_count == int(game.time.total_time * 60 + 1e-6)


def test_a_restore_takes_only_a_state_of_an_open_game_on_its_own_thread(game):
    state, errors = through_json(game.capture()), []
    with pytest.raises(TypeError, match="from_data"):
        game.restore(state.to_data())

    def elsewhere():
        with pytest.raises(tw.WrongThreadError) as error:
            game.capture()
        errors.append(error)

    (thread := threading.Thread(target=elsewhere)).start()
    thread.join()
    game.close()
    assert errors
    with pytest.raises(tw.GameClosedError):
        game.restore(state)
