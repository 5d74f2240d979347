import pytest
from pytest import approx
from support.physics import Each, Log, block, crate, floor, run

import tickwright as tw


def test_a_landing_is_told_once_to_each_with_its_own_normal(game):
    events = []
    ground = floor(game.scene)
    ground.add(Log(events))
    body = crate(game.scene, (10, 0), Log(events))
    run(game, 120)
    assert events == [("floor", "enter", "crate"), ("crate", "enter", "floor")]
    contact = body.get(Log).contacts[0]
    assert (contact.normal, ground.get(Log).contacts[0].normal) == (approx((0, -1)), approx((0, 1)))
    assert contact.point == approx((10, 100), abs=0.3)
    assert contact.speed == approx((2 * 980 * 92) ** 0.5, rel=0.05)
    assert (contact.collider, contact.other_collider) == (body.get(tw.Collider), ground.get(tw.Collider))
    body.get(tw.RigidBody).velocity = (0, -300)
    run(game, 3)
    assert events[2:] == [("floor", "exit", "crate"), ("crate", "exit", "floor")]


def test_exits_come_before_enters_and_each_go_by_age(game):
    events = []
    zones = [
        block(game.scene, x, 0, 10, 10, name=f"zone{i}", trigger=True) for i, x in enumerate((99, 0, 95, 4))
    ]
    probe = crate(game.scene, (5, 5), Log(events), kind="kinematic")
    run(game, 1)
    probe.teleport(*zones[0].position)
    run(game, 1)
    assert [event[1:] for event in events] == [
        ("trigger enter", "zone1"),
        ("trigger enter", "zone3"),
        ("trigger exit", "zone1"),
        ("trigger exit", "zone3"),
        ("trigger enter", "zone0"),
        ("trigger enter", "zone2"),
    ]


@pytest.mark.parametrize("speed", [120, 30000])
@pytest.mark.parametrize("way", ["dynamic", "kinematic", "character"])
def test_every_kind_of_body_fires_a_trigger_at_any_speed(game, way, speed):
    events = []
    block(game.scene, 30, -20, 1, 40, Log(events), name="gate", trigger=True)
    if way == "character":
        drive = [tw.CharacterController(), Each(lambda e: e.get(tw.CharacterController).move(speed / 60, 0))]
    else:
        drive = [tw.RigidBody(way, (speed, 0), gravity_scale=0)]
    runner = game.scene.spawn(tw.BoxCollider(4, 4), *drive, name="runner")
    run(game, 30)
    assert events == [("gate", "trigger enter", "runner"), ("gate", "trigger exit", "runner")]
    assert runner.x == approx(speed / 2)


def test_a_bare_collider_moved_by_a_script_fires_triggers(game):
    events = []
    block(game.scene, 30, -20, 10, 40, name="gate", trigger=True)
    game.scene.spawn(tw.CircleCollider(4), Each(lambda entity: entity.move(2, 0)), Log(events), name="a")
    run(game, 30)
    assert events == [("a", "trigger enter", "gate"), ("a", "trigger exit", "gate")]


def test_destroying_one_party_gives_the_other_an_exit(game):
    events = []
    ground = floor(game.scene)
    zone = block(game.scene, -20, 80, 40, 20, name="zone", trigger=True)
    crate(game.scene, (0, 92), Log(events))
    run(game, 5)
    events.clear()
    ground.destroy()
    zone.destroy()
    run(game, 1)
    assert events == [("crate", "exit", "floor"), ("crate", "trigger exit", "zone")]


def test_the_second_party_can_still_look_at_a_first_that_destroyed_itself(game):
    seen = []

    class Bullet(tw.Script):
        def on_collision_enter(self, contact):
            self.scene.spawn(tw.RigidBody(), tw.CircleCollider(1), position=(0, 500), name="spark")
            self.entity.destroy()

    class Enemy(tw.Script):
        def on_collision_enter(self, contact):
            seen.append(contact.other.has(Bullet))

        def on_collision_exit(self, contact):
            seen.append(contact.other.is_alive)

    bullet = crate(game.scene, (0, 0), Bullet(), size=2, velocity=(3000, 0))
    block(game.scene, 100, -50, 10, 100, Enemy())
    run(game, 6)
    assert seen == [True, False]
    assert not bullet.is_alive and game.scene.find("spark").y > 500


def test_what_is_spawned_in_a_step_hears_of_its_first_contact_once_it_has_started(game):
    events = []

    class Shot(Log):
        def on_start(self):
            events.append("started")

    def fire(entity):
        crate(game.scene, (0, 0), Shot(events), name="shot", size=2, velocity=(6000, 0))
        entity.destroy()

    game.scene.spawn(Each(fire))
    block(game.scene, 20, -20, 2, 40, name="gate", trigger=True)
    run(game, 3)
    assert events == ["started", ("shot", "trigger enter", "gate"), ("shot", "trigger exit", "gate")]


def test_a_coin_is_taken_only_once(game):
    takers = []

    class Taker(tw.Script):
        def on_trigger_enter(self, other):
            takers.append(self.entity.name)
            other.destroy()

    for name, x in (("first", -9), ("second", 9)):
        crate(game.scene, (x, 0), Taker(), name=name)
    game.scene.spawn(tw.CircleCollider(5, trigger=True))
    run(game, 3)
    assert takers == ["first"]


def test_a_listener_added_during_a_contact_hears_of_it_and_rebuilding_is_silent(game):
    events = []
    floor(game.scene)
    body = crate(game.scene, (0, 92))
    run(game, 10)
    body.add(Log(events))
    run(game, 2)
    body.get(tw.BoxCollider).friction = 0.1
    body.scale = (-1, 1)
    run(game, 10)
    assert events == [("crate", "enter", "floor")]


def test_a_childs_solid_collider_tells_the_body_and_its_trigger_only_itself(game):
    events = []
    floor(game.scene)
    body = game.scene.spawn(tw.RigidBody(), Log(events), name="body", position=(0, 80))
    game.scene.spawn(tw.CircleCollider(5), parent=body, position=(0, 10))
    game.scene.spawn(tw.CircleCollider(30, trigger=True), Log(events), parent=body, name="sense")
    run(game, 30)
    assert events == [("sense", "trigger enter", "floor"), ("body", "enter", "floor")]


def test_passing_up_through_a_one_way_platform_is_no_collision(game):
    events = []
    block(game.scene, -50, 0, 100, 4, one_way=True)
    crate(game.scene, (0, 30), Log(events), velocity=(0, -100), gravity_scale=0)
    run(game, 60)
    assert events == []


def test_a_failing_callback_does_not_stop_the_other(game, caplog):
    class Broken(tw.Script):
        def on_collision_enter(self, contact):
            raise RuntimeError("oops")

    events = []
    floor(game.scene).add(Broken())
    crate(game.scene, (0, 92.1), Log(events))
    game.tick(1 / 60)
    assert events == [("crate", "enter", "floor")]
    assert "oops" in caplog.text


def test_a_pile_that_nobody_listens_to_runs_a_contact_callback_only_on_landing(game, monkeypatch):
    from tickwright.physics.bodies.pairs import Pairs

    calls = []
    monkeypatch.setattr(Pairs, "_begin", lambda *args: calls.append(args))
    floor(game.scene)
    game.scene.spawn_many([(0, 92 - 17 * i) for i in range(5)], tw.RigidBody(), tw.BoxCollider(16, 16))
    run(game, 30)
    assert len(calls) == 1  # to see whether the floor has a seam there
    crate(game.scene, (50, 92.1), Log([]))
    run(game, 1)
    assert len(calls) == 3  # once for each of the two
