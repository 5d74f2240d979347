import random

import pytest
from pytest import approx
from support.physics import Each, Log, block, crate, floor, run

import tickwright as tw
from examples.playground.scripts.toys import chain, parts


def asleep(*entities):
    return [entity.get(tw.RigidBody).is_sleeping for entity in entities]


@pytest.fixture
def stack(game):
    """A floor, and two crates that have gone to sleep on it."""
    made = floor(game.scene), crate(game.scene, (0, 92)), crate(game.scene, (0, 76))
    run(game, 90)
    assert asleep(*made[1:]) == [True, True]
    return made


CHANGES = {
    "velocity": lambda ground, low, top: setattr(top.get(tw.RigidBody), "velocity", (0, -200)),
    "spin": lambda ground, low, top: setattr(top.get(tw.RigidBody), "angular_velocity", 900),
    "impulse": lambda ground, low, top: low.get(tw.RigidBody).apply_impulse((0, -400)),
    "force": lambda ground, low, top: top.get(tw.RigidBody).apply_force((0, -20000)),
    "column": lambda ground, low, top: (
        top.scene.query(tw.RigidBody).column(tw.RigidBody, "velocity").fill(-200)
    ),
    "own gravity": lambda ground, low, top: setattr(top.get(tw.RigidBody), "gravity_scale", -1),
    "gravity": lambda ground, low, top: setattr(top.scene.physics, "gravity", (0, -980)),
    "support moved": lambda ground, low, top: low.teleport(100, 92),
    "support destroyed": lambda ground, low, top: low.destroy(),
    "support shrunk": lambda ground, low, top: setattr(low, "scale", 0.5),
    "support a trigger": lambda ground, low, top: setattr(low.get(tw.BoxCollider), "trigger", True),
    "floor destroyed": lambda ground, low, top: ground.destroy(),
    "floor lowered": lambda ground, low, top: ground.move(0, 30),
    "floor masked": lambda ground, low, top: setattr(ground.get(tw.BoxCollider), "mask", []),
    "wall built in it": lambda ground, low, top: block(top.scene, 4, 60, 20, 20),
    "hit": lambda ground, low, top: crate(top.scene, (-40, 76), velocity=(900, 0)),
    "shoved": lambda ground, low, top: crate(top.scene, (-20, 76), kind="kinematic", velocity=(90, 0)),
    "joined": lambda ground, low, top: top.add(tw.SpringJoint(other_anchor=(0, 0), length=0)),
}


@pytest.mark.parametrize("change", CHANGES)
def test_sleepers_wake_and_answer(game, stack, change):
    top = stack[-1]
    CHANGES[change](*stack)
    run(game, 10)
    assert asleep(top) == [False]
    assert top.position.distance_to((0, 76)) > 2


def test_a_push_shows_at_once_and_looking_wakes_nothing(game, stack):
    _, low, top = stack
    assert (
        game.scene.physics.touching(top) == [low]
        and game.scene.physics.raycast((0, 0), (0, 99)).entity is top
    )
    top.get(tw.RigidBody).velocity = (0, 0)
    crate(game.scene, (200, 0))
    run(game, 5)
    assert asleep(low, top) == [True, True] and top.get(tw.RigidBody).velocity == (0, 0)
    top.get(tw.RigidBody).apply_impulse((1, 0))
    assert asleep(top) == [False]


def test_contacts_last_through_sleep_and_waking(game):
    events = []
    floor(game.scene)
    zone = block(game.scene, -20, 60, 40, 30, name="zone", trigger=True)
    low, top = crate(game.scene, (0, 92), name="low"), crate(game.scene, (0, 76), Log(events), name="top")
    run(game, 90)
    assert asleep(low, top) == [True, True]
    crate(game.scene, (-30, 92), velocity=(180, 0), name="ram")
    run(game, 150)
    assert asleep(low, top) == [True, True]
    assert [event for event in events if event[2] != "ram"] == [
        ("top", "trigger enter", "zone"),
        ("top", "enter", "low"),
    ]
    events.clear()
    zone.destroy()
    block(game.scene, -20, 70, 40, 5, name="new", trigger=True)
    run(game, 2)
    assert events == [("top", "trigger exit", "zone"), ("top", "trigger enter", "new")]


@pytest.mark.parametrize("way", ["velocity", "move", "teleport", "destroy", "resize"])
def test_bodies_sleep_on_a_platform_and_from_a_hook_until_those_change(game, way):
    holders = [block(game.scene, x, 100, 20, 10, tw.RigidBody("kinematic")) for x in (-10, 90)]
    rider, lamp = crate(game.scene, (0, 92)), crate(game.scene, (100, 150), tw.DistanceJoint(holders[1]))
    run(game, 90)
    assert asleep(rider, lamp) == [True, True]
    for holder in holders:
        if way == "velocity":
            holder.get(tw.RigidBody).velocity = (0, 60)
        elif way == "destroy":
            holder.destroy()
        elif way == "teleport":
            holder.teleport(holder.x, holder.y + 10)
        else:
            holder.get(tw.BoxCollider).height = 2 if way == "resize" else 10
            holder.move(0, 10)
    run(game, 20)
    assert rider.y > 101 and lamp.y > 158


def test_what_is_slow_but_not_at_rest_stays_awake(game):
    floor(game.scene, friction=0)
    slider = crate(game.scene, (0, 92), velocity=(0.5, 0))
    drifter = crate(game.scene, (100, 0), velocity=(0.1, 0), gravity_scale=0)
    spinner = crate(game.scene, (200, 0), angular_velocity=1, gravity_scale=0)
    feather = crate(game.scene, (300, 0), gravity_scale=1e-5)
    run(game, 240)
    assert asleep(slider, drifter, spinner, feather) == [False] * 4
    assert (slider.x, drifter.x, spinner.rotation) == approx((2, 100.4, 4))


def test_a_weightless_sleeper_stays_weightless_when_it_is_hit(game):
    target = crate(game.scene, (0, 0), gravity_scale=0, damping=1)
    run(game, 70)
    assert asleep(target) == [True]
    game.scene.spawn(
        tw.RigidBody(velocity=(310, 0), gravity_scale=0), tw.CircleCollider(4), position=(-40, 0)
    )
    run(game, 30)
    assert target.x > 20 and target.y == approx(0, abs=1e-6)


def test_islands_sleep_apart_while_a_crowd_is_steered(game):
    parts.room(game.scene)
    resting = parts.pyramid(game.scene, (200, parts.FLOOR), rows=6) + chain.chain(
        game.scene, (600, 0), 8, angle=90
    )
    crowd = game.scene.spawn_many(
        [(20 * n + 20, -200) for n in range(40)], tw.RigidBody(), tw.CircleCollider(4)
    )
    for _ in range(150):
        crowd.column(tw.RigidBody, "velocity")[:] = (6, 0)
        game.tick(1 / 60)
    assert all(asleep(*resting)) and not any(asleep(*crowd))
    assert crowd[0].position == approx((35, -200))


def test_a_slow_platform_that_reaches_a_sleeper_pushes_it_from_the_first_touch(game, stack):
    _, low, top = stack
    pusher = block(game.scene, -40, 70, 10, 29, Each(lambda entity: entity.move(1, 0)))
    run(game, 20)
    assert asleep(low, top) == [True, True]
    run(game, 20)
    assert low.x == approx(pusher.x + 13, abs=0.5) and low.get(tw.RigidBody).velocity.x == approx(60, abs=1)


@pytest.mark.soak
def test_a_deep_heap_comes_to_rest(game):
    choose = random.Random(1).uniform
    for box in ((-20, 800, 490, 20), (-20, -400, 20, 1200), (450, -400, 20, 1200)):
        block(game.scene, *box)
    places = [(20 + n % 19 * 22 + choose(-3, 3) + n // 19 % 2 * 11, 790 - n // 19 * 20) for n in range(480)]
    heap = game.scene.spawn_many(places, tw.RigidBody(), tw.BoxCollider(16, 16))
    run(game, 360)
    assert all(asleep(*heap))
