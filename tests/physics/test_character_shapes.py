"""Colliders that grow, flip, turn or shrink to nothing: a character's own, and those around it."""

import random

import pytest
from pytest import approx
from support.characters import Later, any_collider, any_shape, hero, seeds
from support.physics import Log, Runner, block, crate, floor, run

import tickwright as tw


def squash(entity, scale, duration=0.2, easing=tw.easing.linear):
    entity.scale = scale
    entity.add(Later()).tween(entity, "scale", to=(1, 1), duration=duration, easing=easing)


def all_grounded(runner):
    return all(grounded for *_, grounded in runner.trail)


@any_shape
@pytest.mark.parametrize("who", ["hero", "platform", "both"])
@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_squash_on_a_one_way_platform_leaves_it_standing(game, shape, who, fps):
    platform = block(game.scene, -50, 100, 100, 8, one_way=True)
    entity, _ = hero(game.scene, 10, 100, runner := Runner(), shape=shape)
    run(game, 2)
    for each in {"hero": [entity], "platform": [platform], "both": [entity, platform]}[who]:
        squash(each, (1.1, 0.9))
    run(game, fps // 2, fps)
    assert entity.position == approx((10, 92), abs=1e-3) and all_grounded(runner)


@seeds(20)
def test_it_stays_on_its_ground_whatever_size_either_takes(game, seed):
    chance, scene = random.Random(seed), game.scene
    width, height, thickness = chance.uniform(4, 30), chance.uniform(4, 40), chance.choice([0.5, 2, 8, 16])
    lift = chance.choice([0, height / 2])  # the entity is at its middle, or at its feet
    one_way, tiles = chance.random() < 0.7, chance.choice([1, 1, 12])
    ground = scene.spawn(position=(0, 100 + thickness / 2))
    for index in range(tiles):
        tile = tw.BoxCollider(192 / tiles, thickness, one_way=one_way)
        scene.spawn(tile, position=(192 / tiles * (index + 0.5) - 96, 0), parent=ground)
    if chance.random() < 0.3:
        ground.add(tw.RigidBody("kinematic"))
    runner, collider = Runner(chance.choice([0, 25])), any_collider(chance, width, height, offset=(0, -lift))
    entity = scene.spawn(tw.CharacterController(), collider, runner, position=(0, 100 - height / 2 + lift))
    run(game, 2)
    fps, easing = chance.choice([30, 60, 144]), chance.choice([tw.easing.linear, tw.easing.back_out])
    squash(entity, (chance.uniform(-2, 3), chance.uniform(0.1, 3)), chance.choice([0.01, 0.3]), easing)
    if chance.random() < 0.6:
        squash(ground, (chance.uniform(0.8, 2), chance.uniform(0.5, 1.5)), chance.choice([0.01, 0.3]), easing)
    run(game, fps // 2, fps)
    assert entity.y == approx(100 - height / 2 + lift, abs=1e-3) and all_grounded(runner)
    assert tiles > 1 or entity.x == approx(runner.vx * 32 / 60, abs=0.05), "only a tile that moves carries it"


@pytest.mark.parametrize("one_way", [True, False])
@pytest.mark.parametrize("duration", [0.001, 0.3])
def test_it_can_shrink_to_nothing_and_come_back(game, one_way, duration):
    block(game.scene, -50, 100, 100, 1, one_way=one_way)
    block(game.scene, 6, 0, 1, 100)
    entity, character = hero(game.scene, 0, 100, Runner(), script := Later())
    run(game, 2)
    for scale in (0, 1):
        script.tween(entity, "scale", to=(scale, scale), duration=duration)
        run(game, 30)
    assert entity.position == approx((0, 92)) and character.is_grounded


@pytest.mark.parametrize("height", [0.1, 0.4, 0.7, 1.0, 1.3, 1.6])
def test_it_lands_on_a_one_way_platform_that_is_growing(game, height):
    platform = block(game.scene, -50, 100, 100, 16, one_way=True)
    entity, _ = hero(game.scene, 0, 100 - height, Runner())
    run(game, 1)
    squash(platform, (1, 0.9), 0.05)
    run(game, 30)
    assert entity.y == approx(92)


def test_it_can_drop_through_and_jump_through_a_platform_that_is_changing(game):
    floor(game.scene, 130)
    platform = block(game.scene, -50, 100, 100, 8, one_way=True)
    entity, character = hero(game.scene, 0, 100, runner := Runner())
    squash(platform, (1.2, 0.7), duration=2)
    run(game, 5)
    assert character.drop_through()
    run(game, 30)
    assert entity.y == approx(122)
    runner.vy = -230  # its feet get to within 5 pixels of the top
    run(game, 40)
    assert entity.y == approx(122)


@any_shape
def test_squashing_does_not_walk_it_down_a_slope(game, shape):
    game.scene.spawn(tw.PolygonCollider([(-100, 170), (100, 30), (100, 170)]))
    entity, _ = hero(game.scene, 0, 80, runner := Runner(), shape=shape)
    run(game, 20)
    start, runner.trail = entity.position, []
    for scale in ((1.3, 0.7), (0.7, 1.3), (2, 2)):
        squash(entity, scale, 0.1)
        run(game, 10)
    assert entity.position == approx(start, abs=1e-3) and all_grounded(runner)


@pytest.mark.parametrize("below", ["crate", "character"])
def test_a_squash_does_not_sink_it_into_what_it_stands_on(game, below):
    floor(game.scene)
    lower = crate(game.scene, (0, 92)) if below == "crate" else hero(game.scene, 0, 100, Runner())[0]
    entity, character = hero(game.scene, 0, 83, Runner())
    run(game, 20)
    for each in (entity, lower):
        squash(each, (1.2, 0.8))
        run(game, 30)
        assert entity.y == approx(76, abs=0.3) and character.ground is lower


def test_a_character_mirrored_beside_a_wall_stays_on_its_side(game):
    floor(game.scene)
    block(game.scene, 0, 0, 8, 100)
    collider = tw.BoxCollider(10, 16, offset=(5, 0))
    entity = game.scene.spawn(tw.CharacterController(), collider, Runner(), position=(8, 92))
    run(game, 2)
    entity.scale = (-1, 1)
    run(game, 2)
    assert entity.position == approx((18, 92))


@seeds(15)
def test_no_change_of_shape_takes_it_out_of_a_cell_with_thin_walls(game, seed):
    chance, scene, events = random.Random(seed), game.scene, []
    half_x, half_y, thickness = chance.uniform(7, 40), chance.uniform(9, 40), chance.choice([0.05, 1, 8])
    for side in (-1, 1):
        scene.spawn(tw.BoxCollider(thickness, 400), position=(side * (half_x + thickness / 2), 0))
        scene.spawn(tw.BoxCollider(400, thickness), position=(0, side * (half_y + thickness / 2)))
    collider = any_collider(chance, chance.uniform(1, 12), chance.uniform(1, 16))
    character = tw.CharacterController(top_down=chance.random() < 0.3)
    entity = scene.spawn(character, collider, Log(events), parent=chance.choice([None, scene.spawn()]))
    run(game, 1)
    for _ in range(25):
        match chance.randrange(5):
            case 0:
                collider.offset = chance.uniform(-30, 30), chance.uniform(-30, 30)
            case 1:
                entity.scale *= chance.choice([(-1, 1), (1, -1)])
            case 2:
                entity.scale = chance.choice([0, 1, chance.uniform(0, 6)]), chance.uniform(0, 6)
            case 3 if entity.parent:
                entity.scale = chance.choice([0.001, 1, 20])
            case _:
                run(game, 1)
        character.move(chance.uniform(-30, 30), chance.uniform(-20, 40))
        assert not character.is_crushed
    entity.scale, collider.offset = 1, (0, 0)
    character.move(0, 0)
    assert abs(entity.x) < half_x and abs(entity.y) < half_y


def test_it_stands_up_only_when_there_is_room(game):
    floor(game.scene)
    block(game.scene, -20, 89, 40, 1)
    collider = tw.BoxCollider(12, 8, offset=(0, -4))
    entity = game.scene.spawn(tw.CharacterController(), collider, runner := Runner(60), position=(0, 100))
    block(game.scene, 50, 80, 10, 6)
    run(game, 2)
    collider.height, collider.offset = 16, (0, -8)
    run(game, 60)
    assert entity.position == approx((44, 100)) and all_grounded(runner)


def test_crouching_with_a_move_keeps_its_feet_on_a_one_way_platform(game):
    block(game.scene, -50, 100, 100, 2, one_way=True)
    entity, _ = hero(game.scene, 0, 100, runner := Runner())
    for height, y in ((8, 96), (16, 92), (30, 90)):
        run(game, 2)
        entity.get(tw.BoxCollider).height, entity.y = height, y
        run(game, 2)
        assert entity.y == approx(100 - height / 2) and all_grounded(runner)


@pytest.mark.parametrize("rate", [0.3, 3, 11])
def test_a_growing_wall_pushes_it_but_not_through_another(game, rate):
    floor(game.scene)
    block(game.scene, 60, 0, 0.5, 100)
    wall = block(game.scene, -32, 0, 4, 100)
    entity, character = hero(game.scene, 0, 100, Runner())
    while not character.is_crushed:
        wall.get(tw.BoxCollider).width += 2 * rate
        run(game, 1)
        edge = wall.x + wall.get(tw.BoxCollider).width / 2
        assert entity.y == approx(92) and (entity.x == approx(max(edge + 6, 0)) or edge > 48)
    assert entity.x <= 54.001
