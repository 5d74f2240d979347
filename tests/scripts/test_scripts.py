from dataclasses import dataclass

import pytest
from support.frames import errors, run, script

import tickwright as tw
from tickwright.testing import Driver

LIFE = "on_create on_enable on_start fixed_update update late_update draw on_disable on_destroy".split()


def diary(log, tag=""):
    return script(**{name: lambda self, *_, name=name: log.append(tag + name) for name in LIFE})


def test_the_whole_life_in_order(game):
    log = []
    entity = game.scene.spawn(diary(log))
    assert log == []
    run(game, 1)
    entity.destroy()
    run(game, 1)
    assert log == LIFE


def test_spawned_in_update_it_is_created_in_late_update_and_started_next_frame(game):
    log = []
    game.scene.spawn(script(update=lambda self: self.time.frame_count == 1 and self.scene.spawn(diary(log))))
    run(game, 1)
    assert log == LIFE[:2]
    run(game, 1)
    assert log == LIFE[:7]


def test_on_start_runs_without_any_update_method_and_while_paused(game):
    log = []
    game.is_paused = True
    game.scene.spawn(script(on_start=lambda self: log.append(self.time.frame_count)))
    run(game, 3)
    assert log == [1]


def test_destroyed_before_it_is_created_it_hears_nothing(game):
    log = []
    game.scene.spawn(diary(log)).destroy()
    run(game, 1)
    assert log == []


def test_enabling_and_disabling_keep_the_order(game):
    log = []
    first = diary(log, "1")
    first.enabled = False
    game.scene.spawn(first)
    game.scene.spawn(script(update=lambda self: log.append("2update")))
    run(game, 1)
    assert log == ["1on_create", "2update"]
    log.clear()
    first.enabled = True
    game.tick(0)
    first.enabled = False
    game.tick(0)
    assert log == "1on_enable 1on_start 1update 2update 1late_update 1draw 1on_disable 2update".split()


def test_three_ways_to_give_fields(game):
    class Fields(tw.Script):
        speed: float = 1

    class OwnInit(tw.Script):
        def __init__(self, speed):
            self.speed = speed
            self._state = "idle"

    @dataclass
    class Data(tw.Script):
        speed: float
        skipped_ticks: int = 1

        def fixed_update(self):
            self.entity.move(self.speed, 0)

    entities = [game.scene.spawn(part) for part in (Fields(speed=3), OwnInit(3), Data(3), Data(3, 0))]
    run(game, 4)
    assert [entity.get(tw.Script).speed for entity in entities] == [3] * 4 and Fields().speed == 1
    assert [entity.x for entity in entities] == [0, 0, 6, 12]
    assert len(game.state_hash()) == 32


def test_mistakes_in_a_class_are_named():
    with pytest.raises(TypeError, match="start_routine"):

        class Waits(tw.Script):
            async def update(self): ...

    with pytest.raises(TypeError, match="'time'"):

        class Clash(tw.Script):
            time: float = 0


def test_random_is_seeded_and_each_scripts_own():
    def draws(seed):
        with tw.Game(seed=seed) as game:
            return [game.scene.spawn(tw.Script()).get(tw.Script).random.random() for _ in range(2)]

    assert draws(1) == draws(1) != draws(2) and len(set(draws(1))) == 2


def test_methods_not_overridden_are_never_scheduled(game):
    game.scene.spawn(tw.Script())
    run(game, 1)
    assert not any(schedule.groups for schedule in game.scene._runner.scripts._schedules.values())


@pytest.mark.parametrize(("skipped", "runs"), [(0, 60), (2, 20), (6, 9)])
@pytest.mark.parametrize("where", ["class", "instance", "keyword", "entity"])
def test_tick_skipping(game, skipped, runs, where):
    seen = []

    class Slow(tw.Script):
        if where == "class":
            skipped_ticks = skipped

        def fixed_update(self):
            seen.append((self.time.step_count, self.time.delta_time))

    slow = Slow(skipped_ticks=skipped) if where == "keyword" else Slow()
    entity = game.scene.spawn(slow)
    if where in ("instance", "entity"):
        (slow if where == "instance" else entity).skipped_ticks = skipped
    run(game, 60)
    assert seen == [(1 + n * (skipped + 1), pytest.approx((skipped + 1) / 60)) for n in range(runs)]


def test_skipping_can_change_and_keeps_the_order_of_making(game):
    log = []
    a, b = (script(fixed_update=lambda s, t=t: log.append(f"{t}{s.time.step_count}")) for t in "ab")
    a.skipped_ticks = 1
    game.scene.spawn(a, b)
    run(game, 3)
    b.skipped_ticks = 2
    a.skipped_ticks = 0
    run(game, 3)
    assert log == "a1 b1 b2 a3 b3 a4 a5 a6 b6".split()
    with pytest.raises(ValueError, match="skipped_ticks"):
        a.skipped_ticks = -1


def test_a_skipping_script_sees_each_press_once_but_none_from_before_its_time(game):
    seen, driver = [], Driver(game)
    driver.press(tw.Key.A)
    driver.release(tw.Key.A)
    driver.run(1)
    slow = script(fixed_update=lambda self: seen.append(self.input.was_pressed(tw.Key.A)))
    slow.skipped_ticks = 3
    game.scene.spawn(slow)
    driver.run(1)
    driver.press(tw.Key.A)
    driver.run(8)
    assert seen == [False, True, False]


def test_destroying_in_a_callback_is_safe(game):
    log, scene = [], game.scene
    killer = scene.spawn(script(update=lambda self: (victim.destroy(), self.entity.destroy())))
    victim = scene.spawn(
        script(update=lambda self: log.append("victim"), on_destroy=lambda self: self.entity.destroy())
    )
    scene.spawn(script(update=lambda self: log.append("last")))
    run(game, 2)
    assert log == ["last", "last"] and not killer.is_alive


def test_on_destroy_sees_its_entity_whole(game):
    seen = []
    dying = script(on_destroy=lambda self: seen.append((self.entity.x, self.entity.get(tw.Sprite).layer)))
    entity = game.scene.spawn(tw.Sprite(size=(1, 1), layer=4), dying, position=(3, 0))
    run(game, 1)
    entity.destroy()
    assert seen == [(3, 4)]


def test_an_error_is_logged_once_with_its_place_and_three_disable(game, caplog):
    class Broken(tw.Script):
        def update(self):
            if self.time.frame_count != 3:
                raise RuntimeError("oops")

    after = []
    game.scene.spawn(broken := Broken(), name="hero")
    game.scene.spawn(script(update=lambda self: after.append(1)))
    run(game, 5)
    assert broken.enabled
    run(game, 5)
    line = Broken.update.__code__.co_firstlineno + 2
    assert (
        errors(caplog)
        == [f"Broken.update on entity 'hero' failed at {__file__}:{line}: RuntimeError: oops"] * 5
    )
    assert not broken.enabled and len(after) == 10


def test_a_script_may_use_ordinary_private_names(game, caplog):
    class Grapple(tw.Script):
        _state = _fields = _single = _stored = "mine"

        def __init__(self):
            self._entity = self._view = "mine"

        def _attach(self): ...

        _detach = _copy = _column = _attach

        def update(self):
            self.entity.move(self._entity == self._state, 0)

    batch = game.scene.spawn_many([(0, 0)], Grapple())
    run(game, 2)
    assert batch[0].x == 2 and game.state_hash()
    batch.destroy()
    assert not caplog.records
