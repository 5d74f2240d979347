import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.characters import SHAPES, any_shape, hero
from support.physics import Each, Log, Runner, block, crate, floor, run

import tickwright as tw


def ramp(scene, *points, **options):
    return scene.spawn(tw.PolygonCollider(points, **options))


def platform(scene, left, velocity, way, **options):
    step = tw.Vec2(*velocity) / 60
    drive = tw.RigidBody("kinematic", velocity) if way == "kinematic" else Each(lambda e: e.move(*step))
    return block(scene, left, 100, 40, 8, drive, **options)


@any_shape
def test_floors_walls_and_ceilings_stop_it_exactly(game, shape):
    ground = floor(game.scene)
    block(game.scene, 50, 0, 1, 100)
    block(game.scene, -100, 0, 200, 1)
    entity, character = hero(game.scene, 0, 50, shape=shape)

    def flags():
        return character.is_grounded, character.is_on_wall, character.is_on_ceiling

    assert flags() == (False, False, False)
    assert character.move(0, 1e5) == approx((0, 50))
    assert (flags(), character.ground, character.ground_normal) == ((True, False, False), ground, (0, -1))
    character.move(1e4, 1)
    assert entity.position == approx((42 if shape == "circle" else 44, 92))
    assert (flags(), character.wall_normal) == ((True, True, False), (-1, 0))
    character.move(0, -1e5)
    assert (entity.y, flags()) == (approx(9), (False, True, True))
    character.move(-1, 1)
    assert flags() == (False, False, False)


@any_shape
def test_it_runs_over_tile_seams_and_slides_down_a_tiled_wall(game, shape):
    for index in range(20):
        block(game.scene, 16 * index, 96, 16, 16)
        block(game.scene, -16, 80 - 16 * index, 16, 16)
    entity, _ = hero(game.scene, 8, -150, runner := Runner(-60), shape=shape)
    run(game, 60)
    assert entity.y == approx(88)
    runner.vx, runner.trail = 120, []
    run(game, 120)
    xs, ys, grounded = zip(*runner.trail, strict=True)
    assert np.diff(xs) == approx(2) and ys == approx([88] * 120) and all(grounded)


@any_shape
@pytest.mark.parametrize("speed", [45, 240, 1500, -240])
def test_it_keeps_its_speed_and_the_ground_over_a_hill_of_tiles(game, shape, speed):
    floor(game.scene, 96)
    for i in range(3):
        top = 80 - 16 * i
        ramp(game.scene, (16 * i - 48, top + 16), (16 * i - 32, top), (16 * i - 32, top + 16))
        ramp(game.scene, (48 - 16 * i, top + 16), (32 - 16 * i, top), (32 - 16 * i, top + 16))
        for x in range(16 * i - 32, 32 - 16 * i, 16):
            block(game.scene, x, top, 16, 16)
    entity, _ = hero(game.scene, math.copysign(75, -speed), 96, runner := Runner(speed), shape=shape)
    run(game, 9000 // abs(speed))
    xs, ys, grounded = zip(*runner.trail, strict=True)
    assert all(grounded) and np.diff(xs) == approx(speed / 60)
    assert min(ys) == approx(40, abs=1) and entity.y == approx(88)


@any_shape
def test_it_rests_on_a_slope_and_slides_off_one_too_steep_to_climb(game, shape):
    floor(game.scene)
    ramp(game.scene, (0, 100), (100, 0), (100, 100))
    ramp(game.scene, (300, 100), (350, 0), (350, 100))
    resting, _ = hero(game.scene, 50, 20, Runner(), shape=shape)
    sliding, character = hero(game.scene, 335, 0, Runner(100), shape=shape)
    run(game, 90)
    assert resting.x == approx(50)
    assert sliding.y == approx(92) and character.is_on_wall and character.is_grounded


@pytest.mark.parametrize("far_speed", [None, 20])
def test_a_wall_that_it_slid_past_is_forgotten_whatever_moves_elsewhere(game, far_speed):
    block(game.scene, 6, 0, 20, 20)
    if far_speed:
        platform(game.scene, 5000, (far_speed, 0), "kinematic")
    entity, character = hero(game.scene, 0, 18, top_down=True)
    entity.add(Each(lambda _: character.move(1, 30)))
    run(game, 1)
    assert entity.position == approx((0, 40)) and not character.is_on_wall


def test_it_can_stand_between_two_steep_sides(game):
    ramp(game.scene, (-30, 0), (0, 100), (-30, 100))
    ramp(game.scene, (30, 0), (0, 100), (30, 100))
    _, character = hero(game.scene, 3, 0, runner := Runner())
    run(game, 90)
    assert character.is_grounded and all(grounded for *_, grounded in runner.trail[-20:])


@any_shape
@pytest.mark.parametrize("speed", [20, 200])
@pytest.mark.parametrize(("height", "climbs"), [(2, True), (6, True), (7, False), (16, False)])
def test_steps_up_to_the_limit_are_walked_up_and_down(game, shape, speed, height, climbs):
    floor(game.scene)
    block(game.scene, 10, 100 - height, 20, height)
    entity, character = hero(game.scene, 0, 100, runner := Runner(speed), shape=shape)
    run(game, 3000 // speed)
    assert (entity.x == approx(50), character.is_on_wall) == (climbs, not climbs)
    assert entity.y == approx(92) and all(grounded for *_, grounded in runner.trail)


def test_it_fits_a_gap_of_exactly_its_size_and_falls_off_a_ledge(game):
    block(game.scene, -20, 100, 80, 16)
    block(game.scene, 20, 68, 30, 16)
    entity, character = hero(game.scene, 0, 100, Runner(120))
    run(game, 30)
    assert entity.position == approx((60, 92)) and character.is_grounded
    run(game, 6)
    assert not character.is_grounded and 92 < entity.y < 96


@any_shape
def test_it_jumps_up_through_a_one_way_platform_lands_and_drops_through(game, shape):
    floor(game.scene)
    for left in (-16, 0):
        block(game.scene, left, 60, 16, 16, one_way=True)
    entity, character = hero(game.scene, 0, 100, runner := Runner(0, -250), shape=shape)
    run(game, 60)
    assert entity.y == approx(92), "a jump that ends inside the platform falls back"
    assert not character.drop_through() and character.is_grounded
    runner.vy = -350
    run(game, 60)
    assert entity.y == approx(52) and character.is_grounded
    assert character.drop_through() and not character.is_grounded
    run(game, 60)
    assert entity.y == approx(92)
    runner.vy = -350
    run(game, 60)
    assert entity.y == approx(52)


@pytest.mark.parametrize("way", ["kinematic", "script"])
@pytest.mark.parametrize("hero_first", [True, False])
@pytest.mark.parametrize("one_way", [True, False])
@pytest.mark.parametrize("velocity", [(60, 0), (0, -60), (-90, 300)])
def test_riding_across_two_platforms_carries_it_once(game, way, hero_first, one_way, velocity):
    runner = Runner()
    if hero_first:
        entity, character = hero(game.scene, 0, 100, runner)
    for left in (-40, 0):
        platform(game.scene, left, velocity, way, one_way=one_way)
    if not hero_first:
        entity, character = hero(game.scene, 0, 100, runner)
    character.move(0, 1)
    run(game, 120)
    assert entity.position == approx((2 * velocity[0], 92 + 2 * velocity[1]))
    assert character.is_grounded and all(grounded for *_, grounded in runner.trail)


@pytest.mark.parametrize("one_way", [True, False])
def test_a_rising_platform_picks_it_up(game, one_way):
    block(game.scene, -50, 80, 100, 4)
    platform(game.scene, -20, (0, -200), "kinematic", one_way=one_way)
    entity, _ = hero(game.scene, 0, 80, Runner())
    run(game, 60)
    assert entity.y == approx(-108)


def test_it_stays_on_a_platform_that_tilts(game):
    game.scene.spawn(tw.RigidBody("kinematic", angular_velocity=-20), tw.BoxCollider(200, 8))
    entity, _ = hero(game.scene, 60, -4, runner := Runner())
    run(game, 90)
    assert all(grounded for *_, grounded in runner.trail)
    assert entity.position == approx(tw.Vec2(60, -4).rotated(-30) - tw.Vec2(0, 11), abs=2)


def test_a_wall_scrapes_it_off_a_platform(game):
    platform(game.scene, -20, (60, 0), "kinematic")
    block(game.scene, 20, 0, 10, 99)
    entity, _ = hero(game.scene, 0, 100, Runner())
    run(game, 60)
    assert entity.x == approx(14) and entity.y > 110


def test_a_moving_wall_pushes_it_and_crushes_it_against_another(game):
    events = []
    floor(game.scene)
    block(game.scene, 50, 0, 2, 100)
    block(game.scene, -50, 60, 40, 40, tw.RigidBody("kinematic", (60, 0)), name="press")
    entity, character = hero(game.scene, 0, 100, Runner(), Log(events))
    run(game, 30)
    assert entity.x == approx(26) and not character.is_crushed
    run(game, 22)
    assert entity.position == approx((44, 92)) and character.is_crushed
    assert events == [("hero", "enter", "floor"), ("hero", "enter", "press")]


def test_being_crushed_never_sends_it_through_a_thin_floor(game):
    block(game.scene, -200, 100, 400, 1)
    press = tw.RigidBody("kinematic", (0, 120), angular_velocity=200)
    game.scene.spawn(press, tw.BoxCollider(60, 30), position=(5, 40))
    entity, _ = hero(game.scene, 0, 100, runner := Runner(10))
    run(game, 90)
    assert max(y for _, y, _ in runner.trail) == approx(92, abs=0.001) and entity.y == approx(92, abs=0.001)


@pytest.mark.parametrize("speed", [3, 10, 40, 120])
@pytest.mark.parametrize("count", [1, 3])
def test_it_pushes_a_row_of_crates_at_its_own_speed(game, speed, count):
    floor(game.scene)
    for index in range(count):
        crate(game.scene, (16 + 16 * index, 92))
    walk = Each(lambda entity: entity.get(tw.CharacterController).move(speed / 60, 1))
    hero = game.scene.spawn(tw.CharacterController(), tw.BoxCollider(16, 16), walk, position=(0, 92))
    run(game, 30)
    start = hero.x
    run(game, 60)
    assert hero.x - start == pytest.approx(speed, rel=0.05)


def test_it_pushes_light_bodies_is_stopped_by_heavy_ones_and_stands_on_both(game):
    floor(game.scene)
    light, heavy = crate(game.scene, (30, 92)), crate(game.scene, (530, 92), mass=100)
    pusher, _ = hero(game.scene, 0, 100, Runner(60))
    blocked, _ = hero(game.scene, 500, 100, Runner(60))
    rider, character = hero(game.scene, 535, 50, Runner())
    run(game, 120)
    assert light.x > 110 and pusher.x == approx(light.x - 14, abs=2)
    assert (heavy.x, blocked.x) == approx((530, 516), abs=1.5)
    assert character.ground is heavy and rider.y == approx(76, abs=0.2)


def test_characters_block_each_other_unless_they_start_together(game):
    floor(game.scene)
    left, _ = hero(game.scene, 0, 100, Runner(60))
    right, _ = hero(game.scene, 40, 100, Runner(-60))
    twins = [hero(game.scene, 300, 100, Runner(speed))[0] for speed in (60, -60)]
    run(game, 30)
    assert (left.x, right.x, twins[0].x, twins[1].x) == approx((14, 26, 330, 270))


def test_collisions_and_triggers_are_told_once(game):
    events = []
    floor(game.scene)
    block(game.scene, 0, 100, 100, 5, name="flush", trigger=True)
    block(game.scene, 20, 80, 5, 20, name="coin", trigger=True)
    block(game.scene, 50, 0, 5, 100, name="wall")
    entity, _ = hero(game.scene, 0, 99, runner := Runner(120), log := Log(events))
    run(game, 40)
    runner.vx = -30
    run(game, 3)
    entity.teleport(0, -100)
    run(game, 1)
    assert [event[1:] for event in events] == [
        ("enter", "floor"),
        ("trigger enter", "coin"),
        ("trigger exit", "coin"),
        ("enter", "wall"),
        ("exit", "wall"),
        ("exit", "floor"),
    ]
    wall = log.contacts[1]
    assert (*wall.point, *wall.normal, wall.speed) == approx((50, 92, -1, 0, 120))


@any_shape
def test_it_is_moved_out_of_what_it_starts_in(game, shape):
    for x in range(-80, 80, 16):
        for y in range(96, 192, 16):
            block(game.scene, x, y, 16, 16)
    block(game.scene, 48, -200, 16, 296)
    buried, character = hero(game.scene, 0, 130, shape=shape)
    character.move(1, 1)
    assert buried.position == approx((1, 88)) and character.is_grounded
    buried.teleport(45, 91)
    character.move(0, 1)
    assert buried.position == approx((40 if shape == "circle" else 42, 88))


def test_the_ground_can_vanish_and_the_collider_can_change(game):
    ground = floor(game.scene)
    entity, character = hero(game.scene, 0, 100, Runner())
    run(game, 2)
    entity.get(tw.BoxCollider).height, entity.rotation = 30, 45
    run(game, 2)
    assert entity.y == approx(85) and character.is_grounded
    ground.destroy()
    assert character.ground is None
    run(game, 10)
    assert entity.y > 95


def test_zero_delta_moves_nothing(game):
    ramp(game.scene, (0, 100), (100, 0), (100, 100))

    class InUpdate(Runner):
        fixed_update, update = tw.Script.fixed_update, Runner.fixed_update

    entity, character = hero(game.scene, 50, 40, InUpdate(30))
    run(game, 30)
    game.time_scale, before = 0, entity.position
    run(game, 10)
    assert entity.position == before and character.is_grounded and entity.interpolate


def test_seen_from_above_it_slides_along_every_wall_alike(game):
    ramp(game.scene, (0, 100), (200, -100), (200, 100))
    entity, character = hero(game.scene, 0, 8, shape="circle", top_down=True)
    character.move(150, 0)
    rest = 150 - (100 - 8 * 2**0.5)
    assert entity.position == approx((150 - rest / 2, -rest / 2))
    assert character.is_on_wall and not character.is_grounded


def test_a_child_character_moves_in_the_world(game):
    floor(game.scene)
    parent = game.scene.spawn(position=(10, 10))
    parent.scale = 2
    entity = game.scene.spawn(tw.CharacterController(), tw.BoxCollider(6, 8), Runner(60), parent=parent)
    run(game, 60)
    assert entity.world_position == approx((70, 92))


def test_misuse_is_explained(game):
    with pytest.raises(ValueError, match="needs a collider"):
        game.scene.spawn(tw.CharacterController()).get(tw.CharacterController).move(1, 0)
    with pytest.raises(ValueError, match="dynamic RigidBody"):
        game.scene.spawn(tw.RigidBody(), tw.CharacterController())
    with pytest.raises(ValueError, match="dx"):
        hero(game.scene, 0, 0)[1].move(math.nan, 0)


near = st.one_of(st.integers(-6, 6).map(lambda n: 16.0 * n), st.floats(-100, 100))
walls = st.tuples(
    st.sampled_from(list(SHAPES)), near, near, st.sampled_from([0, 0, 30, 45, 77]), st.floats(0.1, 6)
)
moves = st.tuples(*[st.one_of(st.floats(-6, 6), st.floats(-400, 400), st.just(0.0))] * 2)


@given(
    st.sampled_from(list(SHAPES)),
    st.booleans(),
    st.lists(walls, max_size=14),
    st.lists(moves, min_size=8, max_size=30),
)
def test_it_never_ends_inside_a_wall_nor_leaves_a_closed_room(shape, top_down, walls, moves):
    import pymunk

    with tw.Game() as game:
        scene = game.scene
        for box in ((-200, -200, 400, 1), (-200, 199, 400, 1), (-200, -200, 1, 400), (199, -200, 1, 400)):
            block(scene, *box)
        for kind, x, y, rotation, scale in walls:
            wall = scene.spawn(SHAPES[kind](), position=(x, y))
            wall.rotation, wall.scale = rotation, scale
        entity, character = hero(scene, 0, 8, shape=shape, top_down=top_down)
        run(game, 1)  # gives pymunk the walls
        for dx, dy in moves:
            character.move(dx, dy)
            # pymunk's own narrow phase is the judge: it shares no code with the character's sweeps.
            body = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
            body.position = entity.position
            if shape == "box":
                probe = pymunk.Poly.create_box(body, (11.98, 15.98))
            else:
                probe = (
                    pymunk.Circle(body, 7.99)
                    if shape == "circle"
                    else pymunk.Segment(body, (0, -2), (0, 2), 5.99)
                )
            overlaps = scene.physics._inside.simulation.space.shape_query(probe)
            assert {found.shape.part.entity for found in overlaps} <= {entity}
            assert abs(entity.x) < 200 and abs(entity.y) < 200


def test_max_slope_can_change_during_play(game):
    floor(game.scene)
    game.scene.spawn(tw.PolygonCollider([(0, 100), (100, 0), (100, 100)]))
    character = tw.CharacterController(max_slope=30)
    hero = game.scene.spawn(character, tw.BoxCollider(12, 16), Runner(60), position=(-20, 92))
    run(game, 40)
    assert hero.position == approx((-6, 92), abs=0.1)
    character.max_slope = 50
    run(game, 40)
    assert hero.y < 60 and character.is_grounded


def test_a_childs_collider_turns_with_a_character(game):
    hero = game.scene.spawn(tw.CharacterController(), tw.BoxCollider(12, 16))
    sword = game.scene.spawn(tw.BoxCollider(4, 4, trigger=True), parent=hero, position=(30, 0))
    run(game, 2)
    hero.rotation = 90
    assert game.scene.physics.query_point((0, 30)) == [sword]
