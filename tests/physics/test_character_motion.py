"""Characters among things that move: at any speed, moved in any way, and at any frame rate."""

import math
import random

import pytest
from pytest import approx
from support.characters import WAYS, Later, any_collider, drive, hero, seeds
from support.physics import Each, Log, Runner, block, crate, floor, run

import tickwright as tw


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("fps", [30, 60, 144])
def test_it_keeps_its_place_on_a_platform_however_that_is_moved(way, fps):
    chance = random.Random(f"{way} {fps}")
    for speed in (60, 700, 5000):
        with tw.Game() as game:
            platform = block(game.scene, -20, 100, 40, 4, one_way=chance.random() < 0.5)
            entity, _ = hero(game.scene, 5, 100, runner := Runner(), shape=chance.choice(["box", "capsule"]))
            run(game, 2)
            drive(platform, tw.Vec2.from_angle(chance.uniform(0, 360), speed), way)
            run(game, fps // 3, fps)
            entity.get(tw.CharacterController).move(0, 0)
            assert entity.position - platform.world_position == approx((5, -10), abs=1e-6)
            assert all(grounded for *_, grounded in runner.trail)


@pytest.mark.parametrize("velocity", [(0, 4000), (0, -4000), (3000, 500)])
def test_it_rides_in_a_fast_lift_that_is_made_of_several_entities(game, velocity):
    lift = game.scene.spawn()
    for box in ((-20, 100, 40, 2), (-20, 70, 40, 2), (-22, 70, 2, 32), (20, 70, 2, 32)):
        block(game.scene, *box).parent = lift
    entity, character = hero(game.scene, 0, 100, Runner(30))
    run(game, 2)
    drive(lift, velocity, "fixed_update")
    run(game, 40)
    assert entity.position - lift.position == approx((14, 92)) and not character.is_crushed


@seeds(14)
def test_a_wall_pushes_it_at_any_speed(game, seed):
    chance, events = random.Random(seed), []
    floor(game.scene).scale = (100, 1)
    width, thickness = chance.uniform(2, 30), chance.choice([0.1, 2, 8, 40])
    speed = 60 * math.exp(chance.uniform(math.log(2), math.log(400)))
    runner, start = Runner(-chance.choice([0, 60, 1500])), chance.uniform(1, 3) * speed / 60
    wall = block(
        game.scene, -start - width / 2 - thickness + runner.vx / 20, -100, thickness, 199, name="wall"
    )
    collider = any_collider(chance, width, 16)
    entity = game.scene.spawn(tw.CharacterController(), collider, runner, Log(events), position=(0, 92))
    run(game, 2)
    drive(wall, (speed, 0), WAYS[seed % len(WAYS)])
    fps = chance.choice([30, 60, 144])
    run(game, fps // 2 + 4, fps)
    entity.get(tw.CharacterController).move(0, 0)
    assert entity.position == approx((wall.world_position.x + (thickness + width) / 2, 92), abs=0.01)
    assert ("", "enter", "wall") in events


@pytest.mark.parametrize("who", ["wall", "parent"])
@pytest.mark.parametrize("start", [-10, -100])
def test_a_teleported_wall_skips_it(game, who, start):
    floor(game.scene)
    wall = block(game.scene, start, 0, 2, 100, Each(lambda e: e.move(0.1, 0)))
    wall.parent = parent = game.scene.spawn()
    entity, _ = hero(game.scene, 0, 100, Runner())
    run(game, 3)
    jumper = wall if who == "wall" else parent
    jumper.teleport(jumper.x + 18 - start, jumper.y)
    run(game, 3)
    assert entity.position == approx((0, 92))


@pytest.mark.parametrize("speed", [300, 1500, 9000])
@pytest.mark.parametrize("way", ["kinematic", "fixed_update"])
def test_a_press_of_any_speed_is_felt_and_sends_it_through_nothing(game, speed, way):
    block(game.scene, -200, 100, 400, 1)
    press = block(game.scene, -50, 20, 100, 3)
    felt = []
    entity, character = hero(game.scene, 0, 100, Runner(), Each(lambda _: felt.append(character.is_crushed)))
    run(game, 2)
    drive(press, (0, speed), way)
    run(game, 30)
    assert any(felt) and not character.is_crushed and entity.y == approx(92)


@pytest.mark.parametrize("spin", [90, 500, 1080, 4000])
@pytest.mark.parametrize("radius", [30, 90])
def test_a_turning_blade_does_not_pass_it_by(game, spin, radius):
    events = []
    blade = tw.RigidBody("kinematic", angular_velocity=spin), tw.BoxCollider(1000, 2, offset=(500, 0))
    blade = game.scene.spawn(*blade, name="blade")
    entity, _ = hero(game.scene, 0, radius + 8, Log(events), shape="circle", top_down=True)
    run(game, 1)
    while blade.rotation < 150:
        run(game, 1)
        assert entity.position.rotated(-blade.rotation).y >= 9 - 0.01
    assert ("hero", "enter", "blade") in events


def test_it_stays_on_a_one_way_platform_that_a_tween_tilts(game):
    platform = block(game.scene, -100, 100, 200, 4, script := Later(), one_way=True)
    _, _ = hero(game.scene, 60, 100, runner := Runner())
    run(game, 2)
    for angle in (-30, 30, 0):
        script.tween(platform, "rotation", to=angle, duration=0.15)
        run(game, 6, fps=30)
    assert all(grounded for *_, grounded in runner.trail)


@pytest.mark.parametrize("way", ["walk", "teleport", "destroy", "shrink"])
def test_a_body_that_rests_on_it_falls_when_it_goes(game, way):
    floor(game.scene)
    entity, _ = hero(game.scene, 0, 100, runner := Runner())
    load = crate(game.scene, (0, 76), fixed_rotation=True)
    run(game, 90)
    assert load.y == approx(76, abs=0.3)
    runner.vx = 200 if way == "walk" else 0
    {"teleport": lambda: entity.teleport(90, 92), "destroy": entity.destroy}.get(way, lambda: None)()
    if way == "shrink":
        entity.scale = (1, 0.25)
    run(game, 30)
    assert load.y == approx(88 if way == "shrink" else 92, abs=0.3)


def test_it_pushes_sleeping_bodies_stands_on_them_and_lets_far_ones_sleep(game):
    floor(game.scene)
    pushed, top, step, far = (crate(game.scene, at) for at in ((30, 92), (30, 76), (300, 92), (600, 92)))
    _, _ = hero(game.scene, 0, 100, runner := Runner())
    run(game, 90)
    assert all(each.get(tw.RigidBody).is_sleeping for each in (pushed, top, step, far))
    rider, character = hero(game.scene, 300, 60, Runner())
    runner.vx = 30
    run(game, 90)
    assert pushed.x > 45 and [each.get(tw.RigidBody).is_sleeping for each in (top, far)] == [False, True]
    assert character.ground is step and rider.y == approx(76, abs=0.3)
    step.get(tw.RigidBody).velocity = (200, 0)
    run(game, 10)
    assert step.x > 323, "it slides as far as with no rider"
    assert rider.x == approx(step.x, abs=0.5)


@pytest.mark.parametrize("speed", [10, 30, 60, 150])
@pytest.mark.parametrize("places", [[(14, 92), (14, 76)], [(14, 92), (30, 92), (46, 92)]])
def test_it_keeps_a_light_stack_or_row_moving_at_any_pace(game, speed, places):
    floor(game.scene)
    first, *_ = (crate(game.scene, place) for place in places)
    hero(game.scene, 0, 100, runner := Runner())
    run(game, 10)
    runner.vx = speed
    run(game, 60)
    assert first.x - 14 > speed / 6


def entered(events):
    return [other for _, event, other in events if event == "trigger enter"]


@seeds(21)
def test_no_trigger_and_character_pass_each_other_unseen(game, seed):
    chance, scene, events = random.Random(seed), game.scene, []
    own, other = (chance.choice([0, 1, 1]) * math.exp(chance.uniform(1, 5.5)) for _ in range(2))
    own = own or (0 if other else 65)
    gap = (own + other) * chance.uniform(2, 4) + 40
    gate = scene.spawn(
        tw.BoxCollider(chance.choice([0.1, 2, 10]), 50, trigger=True), position=(gap, 0), name="gate"
    )
    character = tw.CharacterController(top_down=True)
    entity = scene.spawn(character, any_collider(chance, chance.uniform(2, 20), 16), Log(events))
    run(game, 1)
    moves = [lambda: entity.add(Each(lambda _: character.move(own, 0)))]
    moves.insert(chance.randrange(2), lambda: drive(gate, (-60 * other, 0), WAYS[seed % len(WAYS)]))
    for start in moves:
        start()
    run(game, int((gap + 30) / (own + other)) + 4)
    assert [event for _, event, _ in events] == ["trigger enter", "trigger exit"]


@seeds(14)
def test_a_trigger_meets_the_walls_on_its_way_however_it_is_moved(game, seed):
    chance, events = random.Random(seed), []
    speed = 65 if seed < len(WAYS) else math.exp(chance.uniform(1.5, 7))
    places = sorted(20 + chance.uniform(0, 6 * speed) for _ in range(3))
    for index, x in enumerate(places):
        block(game.scene, x, -50, chance.choice([0.1, 2, 8]), 100, name=str(index))
    size = chance.uniform(1, 10)
    probe = game.scene.spawn(any_collider(chance, size, size, trigger=True), Log(events))
    run(game, 1)
    drive(probe, (60 * speed, 0), WAYS[seed % len(WAYS)])
    fps = chance.choice([30, 60, 144])
    run(game, fps // 4, fps)
    assert sorted(entered(events)) == ["0", "1", "2"]


@pytest.mark.parametrize("speed", [5, 65, 300])
def test_a_trigger_on_a_character_is_swept_with_it(game, speed):
    events = []
    for x in (100, 333):
        block(game.scene, x, -35, 1, 10, name=f"lamp {x}")
    entity, character = hero(game.scene, 0, 8, Each(lambda _: character.move(speed, 0)), top_down=True)
    game.scene.spawn(tw.CircleCollider(2, trigger=True), Log(events), position=(0, -30), parent=entity)
    run(game, 400 // speed + 2)
    assert entered(events) == ["lamp 100", "lamp 333"]


def test_a_sword_that_is_swung_in_one_step_hits_only_what_lies_in_its_arc(game):
    events = []
    for name, angle, distance in (("in", 47, 40), ("beyond", 47, 60), ("behind", 200, 40)):
        game.scene.spawn(tw.CircleCollider(4), name=name, position=tw.Vec2.from_angle(angle, distance))
    entity, _ = hero(game.scene, 0, 8)
    blade = tw.BoxCollider(40, 2, offset=(30, 0), trigger=True)
    sword = game.scene.spawn(blade, Log(events), parent=entity)
    run(game, 2)
    sword.rotation = 120
    run(game, 2)
    assert entered(events) == ["in"]


def test_placing_a_character_skips_what_lies_between_but_not_what_it_had_passed(game):
    events = []
    for x in (50, 200):
        block(game.scene, x, -10, 2, 20, name=str(x), trigger=True)
    entity, character = hero(game.scene, 0, 8, Log(events))
    run(game, 1)
    character.move(100, 0)
    entity.x = 300
    run(game, 2)
    assert entered(events) == ["50"]


@pytest.mark.parametrize("fps", [30, 60, 144])
@pytest.mark.parametrize("mover", [Each, Later])
@pytest.mark.parametrize("kind", [None, "kinematic"])
@pytest.mark.parametrize("spawner", [None, Each, Later])
def test_a_new_trigger_meets_what_lies_on_its_very_first_move(game, fps, mover, kind, spawner):
    scene, events = game.scene, []
    block(scene, 1030, -50, 4, 100, name="wall")
    block(scene, 500, -50, 4, 100, name="before the muzzle")

    def shoot(gun=None, *_):
        parts = tw.CircleCollider(2, trigger=True), Log(events), mover(lambda e, *_: e.move(65, 0))
        scene.spawn(*parts, *map(tw.RigidBody, filter(None, [kind]))).x = 1000
        if gun:
            gun.destroy()

    scene.spawn(spawner(shoot)) if spawner else shoot()
    run(game, 12, fps)
    assert entered(events) == ["wall"]


def test_a_trigger_that_places_itself_as_it_starts_skips_what_lies_between(game):
    class Placer(tw.Script):
        def on_start(self):
            self.entity.x = 200

    events = []
    block(game.scene, 100, -50, 4, 100)
    shot = tw.CircleCollider(2, trigger=True), Log(events), Placer()
    game.scene.spawn(Each(lambda gun: (game.scene.spawn(*shot), gun.destroy())))
    run(game, 4)
    assert game.scene.get(Placer).entity.x == 200 and events == []
