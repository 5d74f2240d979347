"""Seams, slopes, moving platforms, changing shapes and walls that nothing crosses."""

import math
import random

import pytest
from pytest import approx
from support.physics import Each, Log, block, crate, floor, run
from support.tiled import layer, objects, properties, thing, tile, tileset, write_map

import tickwright as tw
from tickwright.logic import actuators, sensors
from tickwright.physics.terrain import Piece, Terrain

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(4, 60))]


def terrain(scene, pieces):
    scene.spawn(Terrain()).get(Terrain).set(0, pieces)


def tiled_floor(scene, kind, count):
    """Lay a frictionless floor at y = 100, of pieces that are 16 pixels wide."""
    lefts = range(-32, 16 * count, 16)
    if kind == "halves":
        terrain(scene, [Piece.rect(x, 100, 16, 8 if x % 32 else 16, friction=0) for x in lefts])
    elif kind == "lines":
        terrain(scene, [Piece.polyline([(x, 100), (x + 16, 100)], friction=0) for x in lefts])
    else:
        for x in lefts:
            body = [tw.RigidBody("kinematic")] if kind == "kinematic" else []
            block(scene, x, 100, 16, 16, *body, friction=0, one_way=kind == "one way")


@pytest.mark.parametrize("kind", ["separate", "halves", "lines", "one way", "kinematic"])
@pytest.mark.parametrize("speed", [10, 60, 180, 300, 1000])
def test_a_box_keeps_its_speed_over_seams(game, kind, speed):
    tiled_floor(game.scene, kind, speed // 16 + 4)
    body = crate(game.scene, (4, 92), velocity=(speed, 0))
    run(game, 60)
    assert body.get(tw.RigidBody).velocity == approx((speed, 0), abs=0.5)
    assert (*body.position, body.rotation) == approx((4 + speed, 92, 0), abs=0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_any_shape_keeps_its_speed_over_seams_after_a_drop(game, seed):
    choose = random.Random(seed)
    game.scene.physics.substeps = choose.choice(["auto", 1, 2, 8])
    tiled_floor(game.scene, choose.choice(["separate", "halves"]), 60)
    width, height, speed = choose.uniform(3, 40), choose.uniform(3, 40), choose.uniform(5, 600)
    shape = choose.choice([tw.BoxCollider(width, height), tw.CapsuleCollider(width, height)])
    body = tw.RigidBody(velocity=(speed, 0), fixed_rotation=True)
    game.scene.spawn(body, shape, position=(choose.uniform(0, 16), 100 - height / 2 - choose.uniform(0, 60)))
    run(game, 80)
    assert body.velocity == approx((speed, 0), abs=1)


@pytest.mark.parametrize(("radius", "rise"), [(3, 16), (8, 16), (20, 16), (8, 8), (6, 32)])
def test_a_ball_stays_on_a_slope_of_tiles(game, radius, rise):
    corners = [(16 * index, rise * index) for index in range(70)]
    slope = [Piece.polygon([(x, y), (x + 16, y + rise), (x, y + rise)]) for x, y in corners]
    terrain(game.scene, slope + [Piece.rect(x, y + rise, 16, rise) for x, y in corners])
    up = tw.Vec2(rise, -16).normalized()
    ball = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(radius), position=up * radius + (8, rise / 2))
    for _ in range(120):
        run(game, 1)
        assert ball.position.dot(up) == approx(radius, abs=0.5)
    assert ball.x > 300


@pytest.mark.parametrize("rise", [0.01, 0.5, 5])
def test_a_ball_rests_at_the_bottom_of_a_shallow_hollow(game, rise):
    terrain(game.scene, [Piece.polyline([(-50, 100 - rise), (0, 100), (50, 100 - rise)])])
    ball = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(5), position=(0, 94))
    run(game, 90)
    assert abs(ball.x) < 1 and ball.y == approx(95, abs=0.15)


def test_a_real_step_and_a_wall_of_tiles_still_stop_a_box(game):
    tiled_floor(game.scene, "separate", 10)
    block(game.scene, 64, 97, 16, 3, friction=0)
    for y in (68, 84):
        block(game.scene, -32, y, 16, 16, friction=0)
    right = crate(game.scene, (30, 92), velocity=(120, 0), fixed_rotation=True)
    left = crate(game.scene, (10, 92), velocity=(-120, 0), fixed_rotation=True)
    run(game, 60)
    assert (left.x, right.x) == approx((-8, 56), abs=0.3)


class Glide(tw.Script):
    def __init__(self, velocity):
        self.velocity = velocity

    def update(self):
        self.entity.position += self.velocity * self.time.delta_time


@pytest.mark.parametrize("fps", [20, 30, 45, 60, 144])
@pytest.mark.parametrize("way", ["tween", "update"])
@pytest.mark.parametrize("velocity", [(60, 0), (30, -50)])
def test_a_crate_rides_a_platform_that_frames_move(game, fps, way, velocity):
    velocity = tw.Vec2(*velocity)
    platform, body = block(game.scene, -50, 100, 100, 10), crate(game.scene, (0, 92))
    run(game, 10)
    if way == "tween":
        platform.add(tw.Script()).tween(platform, "position", to=platform.position + velocity * 4, duration=4)
    else:
        platform.add(Glide(velocity))
    run(game, 2 * fps, fps)
    assert platform.x == approx(2 * velocity.x, abs=3)
    unseen = velocity / fps * (way == "update")  # the last move came after the last step
    assert body.position - platform.position + unseen == approx((0, -13), abs=3.5)
    assert body.get(tw.RigidBody).velocity == approx(velocity, abs=1)


@pytest.mark.parametrize("ground", ["thick", "thin", "one way", "line"])
@pytest.mark.parametrize("seconds", [0, 0.1, 0.8])
def test_a_crate_that_is_scaled_to_nothing_and_back_stays_on_its_floor(game, ground, seconds):
    if ground == "line":
        terrain(game.scene, [Piece.polyline([(-50, 100), (50, 100)])])
    else:
        block(game.scene, -50, 100, 100, 40 if ground == "thick" else 2, one_way=ground == "one way")
    script = tw.Script()
    body = crate(game.scene, (0, 92), script)
    for scale in (0, 1):
        run(game, 10)
        script.tween(body, "scale", to=(scale, scale), duration=seconds)
        run(game, 60)
    assert body.position == approx((0, 92), abs=0.3)


def test_a_body_that_is_mirrored_beside_a_wall_stays_on_its_side(game):
    floor(game.scene)
    block(game.scene, -8, 0, 8, 100)
    shape = tw.BoxCollider(10, 16, offset=(5, 0))
    body = game.scene.spawn(tw.RigidBody(fixed_rotation=True), shape, position=(0, 92))
    run(game, 5)
    body.scale = (-1, 1)
    run(game, 20)
    assert body.position == approx((10, 92), abs=0.3)


@pytest.mark.parametrize("way", ["kinematic", "script"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_flipper_hits_a_ball_anywhere_in_its_arc(game, way, seed):
    choose = random.Random(seed).uniform
    speed, thickness, radius = (1080, 8, 4) if seed == 0 else (choose(500, 3000), choose(2, 10), choose(1, 6))
    game.scene.physics.gravity = (0, 0)
    game.scene.physics.substeps = 1 if seed % 2 else "auto"
    balls = []
    for index in range(8):
        pivot, shape = tw.Vec2(5000 * index, 0), tw.BoxCollider(100, thickness, offset=(50, 0))
        turn = Each(lambda entity: setattr(entity, "rotation", entity.rotation + speed / 60))
        drive = tw.RigidBody("kinematic", angular_velocity=speed) if way == "kinematic" else turn
        game.scene.spawn(shape, drive, position=pivot)
        place = pivot + tw.Vec2.from_angle(choose(75, 120), choose(40, 95))
        balls.append(game.scene.spawn(tw.RigidBody(), tw.CircleCollider(radius), position=place))
    run(game, math.ceil(130 / speed * 60))
    assert min(ball.get(tw.RigidBody).velocity.length for ball in balls) > math.radians(speed) * 30


@pytest.mark.parametrize("step", [1, 4, 13, 40, 65, 300, 5000])
@pytest.mark.parametrize("thickness", [2, 16])
def test_a_body_that_a_brick_moves_stops_at_a_wall(game, step, thickness):
    for x in range(-16, 128, 16):
        block(game.scene, x, 100, 16, 16)
    block(game.scene, 100, 0, thickness, 100, name="wall")
    events, rule = [], tw.logic.Rule([sensors.Always(pulse=True)], [actuators.Motion((step, 0))])
    body = crate(game.scene, (0, 92), tw.logic.Bricks([rule]), Log(events))
    run(game, 2)
    assert body.x == approx(min(2 * step, 92), abs=0.01 if step < 46 else 0.35)
    run(game, 110)
    assert body.position == approx((92, 92), abs=0.35)
    assert events.count(("crate", "enter", "wall")) == 1


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("kind", ["body", "character"])
def test_what_entity_move_takes_any_distance_stops_at_walls_and_meets_triggers(game, seed, kind):
    choose, events, scene = random.Random(seed), [], game.scene
    scene.physics.gravity = (0, 0)
    block(scene, 1000, -500, choose.uniform(1, 16), 1000)
    block(scene, 500, -500, 2, 1000, name="line", trigger=True)
    parent = choose.choice([None, scene.spawn()])
    if parent:
        parent.scale = 2
    mover = tw.RigidBody() if kind == "body" else tw.CharacterController(top_down=True)
    entity = scene.spawn(mover, tw.BoxCollider(8, 8), Log(events), parent=parent)
    run(game, 1)
    step, parts = choose.uniform(65, 3000), choose.randint(1, 3)
    entity.add(Each(lambda entity: [entity.move(step / parts, 0) for _ in range(parts)]))
    run(game, 20)
    assert entity.world_position == approx((992 if parent else 996, 0), abs=0.35)
    assert events.count(("", "trigger enter", "line")) == 1


@pytest.mark.parametrize("kind", ["body", "character"])
@pytest.mark.parametrize("order", ["before", "after"])
def test_a_respawn_skips_walls_in_a_step_that_also_moves(game, kind, order):
    game.scene.physics.gravity = (0, 0)
    block(game.scene, -40, -50, 4, 100)
    block(game.scene, 200, -50, 4, 100)
    mover = tw.RigidBody() if kind == "body" else tw.CharacterController(top_down=True)
    entity = game.scene.spawn(mover, tw.BoxCollider(8, 8), position=(500, 0))
    run(game, 1)
    if order == "before":
        entity.move(100, 0)
    entity.position = (0, 0)
    if order == "after":
        entity.move(100, 0)
    run(game, 1)
    assert entity.position == approx((100 if order == "after" else 0, 0))


@pytest.mark.parametrize("scale", [0, 0.001, 0.25, 1, 2.5, 20])
def test_bodies_go_by_their_scenes_time(game, scale):
    game.scene.time_scale = scale
    falling = crate(game.scene, (0, 0)).get(tw.RigidBody)
    push = Each(lambda entity: entity.get(tw.RigidBody).apply_force((100, 0)))
    pushed = crate(game.scene, (100, 0), push, gravity_scale=0).get(tw.RigidBody)
    run(game, 60)
    assert (falling.velocity.y, pushed.velocity.x) == approx((980 * scale, 100 * scale))
    game.scene.time_scale = 1
    run(game, 6)
    assert pushed.velocity.x == approx(100 * scale + 10)


def test_a_body_that_is_put_far_away_or_teleported_skips_walls(game):
    block(game.scene, 20, -50, 4, 100)
    far, near = (crate(game.scene, (0, y), gravity_scale=0) for y in (-20, 20))
    run(game, 2)
    far.x = 100
    near.teleport(40, 20)
    run(game, 2)
    assert (far.x, near.x) == (100, 40)


@pytest.mark.parametrize("way", ["move", "teleport", "parent teleports"])
def test_only_a_teleport_takes_a_solid_collider_past_a_body(game, way):
    game.scene.physics.gravity = (0, 0)
    parent = game.scene.spawn()
    bat, ball = game.scene.spawn(tw.BoxCollider(4, 20), parent=parent), crate(game.scene, (100, 0), size=4)
    run(game, 2)
    {"move": bat.move, "teleport": bat.teleport, "parent teleports": parent.teleport}[way](200, 0)
    run(game, 1)
    assert ball.x > 200 if way == "move" else ball.x == 100


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_leaves_a_room_with_thin_walls(game, seed):
    choose = random.Random(seed)
    game.scene.physics.substeps = choose.choice(["auto", "auto", 1, 3])
    thickness = choose.uniform(0.5, 4)
    for box in (
        (0, 0, 300, thickness),
        (0, 300, 300, thickness),
        (0, 0, thickness, 300),
        (300, 0, thickness, 304),
    ):
        block(game.scene, *box)
    bodies = []
    for index in range(12):
        size, bounce = choose.uniform(3, 16), choose.choice([0, 0.5, 0.9])
        shape = (
            tw.BoxCollider(size, size, bounce=bounce)
            if index % 2
            else tw.CircleCollider(size / 2, bounce=bounce)
        )
        velocity = tw.Vec2.from_angle(choose.uniform(0, 360), 10 ** choose.uniform(2, 4))
        body = tw.RigidBody(velocity=velocity, mass=choose.uniform(0.5, 4))
        bodies.append(game.scene.spawn(body, shape, position=(25 + 22 * index, choose.uniform(20, 280))))
    run(game, 60)
    assert [body.position for body in bodies if not (0 < body.x < 301 and 0 < body.y < 301)] == []


@pytest.mark.parametrize("substeps", [1, "auto"])
def test_a_steered_body_goes_exactly_at_its_velocity(game, substeps):
    game.scene.physics.substeps = substeps
    floor(game.scene)

    def steered(place, velocity):
        def steer(entity):
            entity.get(tw.RigidBody).velocity = velocity

        return crate(game.scene, place, Each(steer), fixed_rotation=True)

    walker, hoverer, presser = (
        steered((0, 92), (10, 0)),
        steered((100, 0), (0, 0)),
        steered((200, 92), (30, 30)),
    )
    run(game, 60)
    assert (walker.x, hoverer.y, presser.x, presser.y) == approx((10, 0, 230, 92), abs=0.4)


def test_a_steered_crowd_is_not_squeezed_together_or_through_a_wall(game):
    game.scene.physics.gravity = (0, 0)
    block(game.scene, 0, -500, 4, 1000)
    places = [(-10 - index % 10 * 10, index // 10 * 10 - 45) for index in range(100)]
    crowd = game.scene.spawn_many(places, tw.RigidBody(), tw.CircleCollider(5))
    for _ in range(120):
        toward = (30, 0) - crowd.positions
        crowd.column(tw.RigidBody, "velocity")[:] = 60 * toward / (toward**2).sum(axis=1)[:, None] ** 0.5
        game.tick(1 / 60)
    apart = ((crowd.positions[:, None] - crowd.positions) ** 2).sum(axis=2) ** 0.5
    assert crowd.positions[:, 0].max() < -3
    assert sorted(apart.flat)[len(places)] > 7


@pytest.mark.parametrize("speed", [60, 180, 300])
def test_a_map_of_whole_and_half_tiles_and_its_slope_are_smooth(game, tmp_path, speed):
    half, slope = thing(1, width=8, height=4), thing(1, '<polygon points="0,0 8,8 0,8"/>')
    sheet = tileset(tile(0, properties(solid=True)), tile(1, objects(half)), tile(2, objects(slope)))
    rows = [[1 + x // 2 % 2 for x in range(60)], *([0] * 60 for _ in range(4))]
    rows += [[1] * y + [3] + [0] * (59 - y) for y in range(60)]
    game.scene.load_map(write_map(tmp_path, layer(rows), tilesets=sheet, size=(60, 65)))
    shape, up = tw.BoxCollider(12, 12, friction=0), tw.Vec2(1, -1).normalized()
    box = game.scene.spawn(tw.RigidBody(velocity=(speed, 0)), shape, position=(8, -6))
    ball = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(6), position=up * 6 + (12, 52))
    for _ in range(70):
        run(game, 1)
        assert (ball.position - (0, 40)).dot(up) == approx(6, abs=0.5)
    assert box.get(tw.RigidBody).velocity == approx((speed, 0), abs=0.5)
