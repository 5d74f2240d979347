"""Characters among things that move: at any speed, moved in any way, and at any frame rate."""

import math
import random

import numpy as np
import pytest
from pytest import approx
from support.characters import Later, any_collider, hero, seeds
from support.physics import Each, Log, Runner, block, floor, run

import tickwright as tw
from tickwright.physics.terrain import Piece, Terrain

WAYS = ["kinematic", "fixed_update", "update", "tween", "batch", "parent", "child"]


def drive(entity, velocity, way, seconds=10):
    """Make an entity go at a velocity in one of the ways that a game can."""
    velocity, scene = tw.Vec2(*velocity), entity.scene
    if way == "kinematic":
        entity.add(tw.RigidBody("kinematic", velocity))
    elif way == "update":
        entity.add(Later(lambda e, delta: e.move(*velocity * delta)))
    elif way == "tween":
        entity.add(Later()).tween(
            entity, "position", to=entity.position + velocity * seconds, duration=seconds
        )
    elif way == "batch":
        entity.add(Driven())
        entity.add(Each(lambda _: scene.query(Driven).positions.__iadd__(velocity / 60)))
    else:
        if way != "fixed_update":
            entity.parent = scene.spawn(tw.RigidBody("kinematic")) if way == "child" else scene.spawn()
            run(scene.game, 1)  # a change of parent counts as a teleport
        (entity.parent if way == "parent" else entity).add(Each(lambda e: e.move(*velocity / 60)))


class Driven(tw.Component):
    pass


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


@seeds(42)
def test_a_wall_pushes_it_at_any_speed(game, seed):
    chance, events = random.Random(seed), []
    floor(game.scene).scale = (100, 1)
    width, thickness = chance.uniform(2, 30), chance.choice([0.1, 2, 8, 40])
    speed = 60 * math.exp(chance.uniform(math.log(2), math.log(400)))
    runner, start = Runner(-chance.choice([0, 60, 1500])), chance.uniform(1, 3) * speed / 60
    wall = block(game.scene, -start - width / 2 - thickness - 3 * 25, -100, thickness, 199, name="wall")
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


def entered(events):
    return [other for _, event, other in events if event == "trigger enter"]


@seeds(30)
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


@seeds(21)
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


def hilly_ground(scene, chance, left):
    """Lay tiles of every kind end to end, level or sloping. Return where they end."""
    x, y, size = left, 100.0, chance.choice([8, 16, 17.3, 32])
    pieces = []
    while x < left + 500:
        rise = chance.choice([0, 0, 0, -1, 1, -0.5, 0.5]) * size if x > left + 40 else 0
        for _ in range(chance.randint(1, 3)):
            bottom = max(y, y + rise) + chance.choice([1, size / 2, size])
            points = [(x, y), (x + size, y + rise), (x + size, bottom), (x, bottom)]
            match chance.randrange(4):
                case 0:
                    scene.spawn(tw.PolygonCollider(points))
                case 1:
                    scene.spawn(tw.PolygonCollider([(px - x, py - y) for px, py in points]), position=(x, y))
                case 2:
                    pieces.append(Piece.polygon(points))
                case 3:
                    pieces.append(Piece.polyline(points[:2]))
            x, y = x + size, y + rise
    scene.spawn(Terrain()).get(Terrain).set(0, pieces)
    return x


@seeds(20)
def test_it_keeps_its_speed_and_its_footing_over_any_seams_and_slopes(game, seed):
    chance = random.Random(seed)
    left = chance.choice([0, 0.37, -12345.678, 1e6])
    hilly_ground(game.scene, chance, left)
    width, height, speed = chance.uniform(4, 30), chance.uniform(8, 40), math.exp(chance.uniform(0.5, 3.7))
    shape = any_collider(chance, width, height)
    character = tw.CharacterController(step_height=chance.choice([0, 6]))
    entity = game.scene.spawn(character, shape, position=(left + 20, 99 - height / 2))
    character.move(0, 5)
    for way in (1, -1):
        for _ in range(int(440 / speed)):
            assert character.move(way * speed, 0.27).x == approx(way * speed, abs=1e-6)
            assert character.is_grounded and not character.is_on_wall
    assert entity.position == approx((left + 20, 100 - height / 2), abs=1e-3)


class Restless(Runner):
    """Runs, jumps, turns round and squashes, all in fixed steps, and asks questions once a frame."""

    def fixed_update(self):
        character = self.entity.get(tw.CharacterController)
        if character.is_on_wall or self.random.random() < 0.02:
            self.vx = -self.vx
        if character.is_grounded and self.random.random() < 0.1:
            self.vy = -300
        stretch = 1 + min(abs(self.vy) / 2000, 0.2)
        self.entity.scale = math.copysign(1 / stretch, self.vx), stretch
        super().fixed_update()

    def update(self):
        self.scene.physics.raycast_all(self.entity.position, (0, 0))
        self.scene.physics.touching(self.entity)


@seeds(2)
def test_characters_play_the_same_at_any_frame_rate(seed):
    def play(fps):
        chance, events = random.Random(seed), []
        with tw.Game(seed=seed) as game:
            scene = game.scene
            for box in ((-100, 100, 200, 2), (-100, -100, 2, 200), (98, -100, 2, 200)):
                block(scene, *box)
            drive(block(scene, -90, 70, 40, 4, one_way=True), (50, -10), "fixed_update")
            drive(block(scene, 90, 60, 3, 40, trigger=True, name="beam"), (-150, 0), "kinematic")
            scene.spawn(tw.RigidBody(), tw.BoxCollider(14, 14), position=(0, 93))
            for x in (-70, -25, 60):
                collider = any_collider(chance, 10, 16, offset=(3, 0))
                scene.spawn(tw.CharacterController(), collider, Restless(150), Log(events), position=(x, 90))
            run(game, fps, fps)
            assert np.abs(scene.query(Restless).positions).max() < 105 and len(events) > 10
            return game.state_hash(), events

    assert play(30) == play(60) == play(144)


@seeds(6)
def test_nothing_that_moves_turns_or_grows_gets_it_out_of_a_room(game, seed):
    chance, scene = random.Random(seed), game.scene
    for box in ((-81, -81, 162, 1), (-81, 80, 162, 1), (-81, -81, 1, 162), (80, -81, 1, 162)):
        block(scene, *box)

    def anywhere():
        return chance.uniform(-80, 80), chance.uniform(-80, 80)

    things = [
        scene.spawn(
            any_collider(chance, chance.uniform(1, 60), chance.uniform(1, 30), one_way=index == 0),
            tw.RigidBody(kind),
            position=(chance.uniform(-80, 80), chance.uniform(20, 80)),
        )
        for index, kind in enumerate(("static", "static", "kinematic", "kinematic", "dynamic"))
    ]
    heroes = [
        scene.spawn(
            tw.CharacterController(top_down=x == 0),
            any_collider(chance, chance.uniform(4, 14), 16, offset=(chance.choice([0, 6]), 0)),
            Restless(chance.choice([100, 900])),
            position=(x, -50),
        )
        for x in (-40, 0, 40)
    ]
    for _ in range(60):
        run(game, 1)
        for each in heroes:
            center = each.position + each.get(tw.Collider).offset * each.scale
            assert max(map(abs, center)) < 80 + 12
        thing = chance.choice(things)
        match chance.randrange(6):
            case 0:
                thing.position = anywhere()
            case 1:
                thing.teleport(*anywhere())
            case 2:
                thing.rotation += chance.uniform(-200, 200)
            case 3:
                thing.scale = chance.choice([0, 1, -1, 2.5]), chance.uniform(0, 2.5)
            case _:
                body = thing.get(tw.RigidBody)
                body.velocity, body.angular_velocity = tw.Vec2(*anywhere()) * 8, chance.uniform(-900, 900)
    for thing in things:
        thing.destroy()
    run(game, 3)
    assert all(
        max(map(abs, each.position)) < 81 and not each.get(tw.CharacterController).is_crushed
        for each in heroes
    )
