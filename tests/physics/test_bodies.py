import gc
import math
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx
from support.physics import Each, Log, block, crate, floor, run

import tickwright as tw

L_SHAPE = [(-20, -20), (0, -20), (0, 0), (20, 0), (20, 20), (-20, 20)]


def test_a_body_falls_under_the_default_gravity(game):
    body = crate(game.scene, (0, 0))
    run(game, 60)
    assert game.scene.physics.gravity == (0, 980)
    assert body.get(tw.RigidBody).velocity == approx((0, 980))
    assert body.y == approx(490, abs=9)
    assert "Physics" in game.profiler.frames[-1].markers


@pytest.mark.parametrize(
    ("collider", "height"),
    [
        (lambda: tw.BoxCollider(16, 20), 10),
        (lambda: tw.CircleCollider(7), 7),
        (lambda: tw.CapsuleCollider(30, 12), 6),
        (lambda: tw.PolygonCollider(L_SHAPE), 20),
        (lambda: tw.BoxCollider(16, 16, offset=(30, 5)), 13),
    ],
)
def test_each_collider_comes_to_rest_on_a_floor_without_sinking(game, collider, height):
    floor(game.scene)
    lowest = []
    body = game.scene.spawn(collider(), tw.RigidBody(), Each(lambda entity: lowest.append(entity.y)))
    run(game, 90)
    assert body.position == approx((0, 100 - height), abs=0.15)
    assert max(lowest) < 100 - height + 0.5


def test_a_stack_of_ten_stands(game):
    floor(game.scene)
    stack = [crate(game.scene, (0, 92 - 16 * index)) for index in range(10)]
    run(game, 600)
    assert stack[-1].position == approx((0, -52), abs=4)


def test_a_concave_polygon_holds_a_ball_in_its_hollow(game):
    cup = [(-30, 0), (-20, 0), (-20, 40), (20, 40), (20, 0), (30, 0), (30, 50), (-30, 50)]
    game.scene.spawn(tw.PolygonCollider(cup))
    ball = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(5), position=(0, -20))
    run(game, 60)
    assert ball.y == approx(35, abs=0.15)


def test_several_colliders_and_childrens_make_one_body(game):
    floor(game.scene)
    table = game.scene.spawn(tw.RigidBody(), tw.BoxCollider(60, 4), tw.BoxCollider(4, 20, offset=(-28, 10)))
    leg = game.scene.spawn(tw.BoxCollider(4, 20), parent=table, position=(28, 10))
    run(game, 90)
    assert (table.y, table.rotation) == approx((80, 0), abs=0.2)
    leg.parent = None
    leg.position = (500, 0)
    run(game, 90)
    assert table.rotation > 10


def test_kinematic_bodies_keep_their_velocity_and_static_ones_stay(game):
    floor(game.scene)
    mover = crate(game.scene, (0, 0), kind="kinematic", velocity=(60, 120), angular_velocity=90)
    fixed = crate(game.scene, (0, 0), kind="static", velocity=(60, 0))
    run(game, 60)
    assert (*mover.position, mover.rotation) == approx((60, 120, 90))
    assert fixed.position == (0, 0)


def test_forces_impulses_and_torque(game):
    game.scene.physics.gravity = (0, 0)
    pushed = crate(game.scene, (0, 0), Each(lambda e: e.get(tw.RigidBody).apply_force((100, 0))), mass=2)
    turned = crate(game.scene, (0, 100), Each(lambda e: e.get(tw.RigidBody).apply_torque(24)), size=12)
    kicked = crate(game.scene, (0, 200), size=12).get(tw.RigidBody)
    kicked.apply_impulse((4, 0), point=(0, 194))
    assert (kicked.velocity, kicked.angular_velocity) == ((4, 0), approx(math.degrees(1)))
    run(game, 60)
    assert pushed.get(tw.RigidBody).velocity == approx((50, 0))
    assert turned.get(tw.RigidBody).angular_velocity == approx(math.degrees(1))


def test_gravity_scale_damping_and_fixed_rotation(game):
    light = crate(game.scene, (0, 0), gravity_scale=0.5, mass=3).get(tw.RigidBody)
    options = {"velocity": (100, 0), "angular_velocity": 90, "damping": 1, "angular_damping": 2}
    dragged = crate(game.scene, (100, 0), gravity_scale=0, **options).get(tw.RigidBody)
    upright = crate(game.scene, (500, 0), fixed_rotation=True)
    upright.get(tw.RigidBody).apply_impulse((50, 0), point=(500, -8))
    run(game, 60)
    assert light.velocity.y == approx(490)
    assert (*dragged.velocity, dragged.angular_velocity) == approx((100 / math.e, 0, 90 / math.e**2))
    assert upright.rotation == 0


def test_friction_stops_a_slide_unless_one_side_has_none(game):
    floor(game.scene)
    rough = crate(game.scene, (0, 92), velocity=(100, 0), fixed_rotation=True)
    icy = game.scene.spawn(
        tw.RigidBody(velocity=(100, 0)), tw.BoxCollider(16, 16, friction=0), position=(99, 92)
    )
    run(game, 60)
    assert rough.x == approx(100**2 / (2 * 0.7 * 980), abs=2)
    assert icy.x == approx(199, abs=0.15)


@pytest.mark.parametrize(("ball_bounce", "floor_bounce"), [(0.8, 0), (0, 0.8)])
def test_the_larger_bounce_counts(game, ball_bounce, floor_bounce):
    game.scene.physics.gravity = (0, 0)
    floor(game.scene, bounce=floor_bounce)
    ball = game.scene.spawn(tw.RigidBody(velocity=(0, 300)), tw.CircleCollider(5, bounce=ball_bounce))
    run(game, 30)
    assert ball.get(tw.RigidBody).velocity == approx((0, -240))


def test_layers_must_agree_both_ways(game):
    floor(game.scene, layer="ground", mask=["solid", "picky"])
    bodies = [
        game.scene.spawn(tw.RigidBody(), tw.CircleCollider(5, layer=layer, mask=mask), position=(20 * i, 0))
        for i, (layer, mask) in enumerate([("solid", None), ("ghost", None), ("picky", ["solid"])])
    ]
    run(game, 60)
    assert [body.y < 100 for body in bodies] == [True, False, False]


@pytest.mark.parametrize("speed", [400, 3000])
def test_a_body_passes_up_through_a_one_way_platform_and_lands_on_it(game, speed):
    block(game.scene, -50, 0, 100, 4, one_way=True)
    block(game.scene, -50, -120, 100, 4)
    body = crate(game.scene, (0, 40), velocity=(0, -speed))
    run(game, 120)
    assert body.y == approx(-8, abs=0.15)


def test_a_velocity_set_in_every_step_never_drives_a_body_into_a_wall(game):
    floor(game.scene)
    block(game.scene, 100, 0, 4, 100)

    def drive(entity):
        body = entity.get(tw.RigidBody)
        body.velocity = (300, body.velocity.y)

    body = crate(game.scene, (0, 92), Each(drive), fixed_rotation=True)
    run(game, 10)
    assert body.x == approx(50, abs=0.01)
    run(game, 110)
    assert body.x == approx(92, abs=0.3)


def test_a_body_slides_over_the_seams_of_separate_tiles(game):
    for index in range(60):
        block(game.scene, 16 * index, 100, 16, 16, friction=0)
    body = crate(game.scene, (8, 92), velocity=(173, 0), fixed_rotation=True)
    run(game, 300)
    assert body.get(tw.RigidBody).velocity.x > 160


@pytest.mark.parametrize(("speed", "height"), [(100, 0), (2000, 0), (100, 30)])
def test_sweeping_takes_nothing_from_a_slide(game, speed, height):
    floor(game.scene, friction=0)
    body = crate(game.scene, (0, 92 - height), velocity=(speed, 0), fixed_rotation=True)
    run(game, 60)
    assert body.x == approx(speed)


@pytest.mark.parametrize("speed", [900, 1e6])
@pytest.mark.parametrize("wall_kind", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("count", [1, 40])
def test_nothing_tunnels(game, speed, wall_kind, count):
    game.scene.physics.gravity = (0, 0)
    wall = game.scene.spawn(tw.RigidBody(wall_kind, mass=1e9), tw.BoxCollider(1, 2000), position=(203, 0))
    starts = [(0, 10 * i) for i in range(count)]
    bullets = game.scene.spawn_many(starts, tw.RigidBody(velocity=(speed, 0)), tw.CircleCollider(1))
    run(game, 20)
    assert (bullets.positions[:, 0] - wall.x) == approx(-1.5, abs=0.3)


def test_a_fast_ball_stays_in_a_closed_room(game):
    for box in ((0, 0, 200, 2), (0, 198, 200, 2), (0, 0, 2, 200), (198, 0, 2, 200)):
        block(game.scene, *box, friction=0)
    ball = game.scene.spawn(
        tw.RigidBody(velocity=(9000, 7001)), tw.CircleCollider(2, bounce=1), position=(99, 99)
    )
    for _ in range(200):
        run(game, 1)
        assert 0 < ball.x < 200 and 0 < ball.y < 200
    assert ball.get(tw.RigidBody).velocity.length > 9000


def test_a_fast_kinematic_body_sweeps_a_dynamic_one_along(game):
    game.scene.physics.gravity = (0, 0)
    bat = crate(game.scene, (0, 0), size=4, kind="kinematic", velocity=(6000, 0))
    ball = crate(game.scene, (150, 0), size=4)
    run(game, 5)
    assert ball.x > bat.x


@pytest.mark.parametrize("way", ["kinematic", "script"])
def test_platforms_carry_bodies(game, way):
    drive = tw.RigidBody("kinematic", (60, 0)) if way == "kinematic" else Each(lambda e: e.move(1, 0))
    platform = block(game.scene, -50, 100, 100, 10, drive)
    body = crate(game.scene, (0, 92))
    run(game, 120)
    assert platform.x == approx(120)
    assert body.position == approx((120, 92), abs=6)


def test_a_teleported_platform_flings_nothing(game):
    platform = block(game.scene, -100, 100, 200, 10)
    body = crate(game.scene, (0, 92))
    run(game, 10)
    platform.teleport(30, platform.y)
    run(game, 10)
    assert body.x == approx(0, abs=0.3)


def test_moves_and_velocities_written_through_a_batch_are_followed(game):
    floor(game.scene)
    batch = game.scene.spawn_many([(0, 0), (50, 0)], tw.CircleCollider(5), tw.RigidBody(gravity_scale=0))
    run(game, 2)
    batch.positions += (0, 30)
    batch.column(tw.RigidBody, "velocity")[:] = [(0, 600), (60, 0)]
    run(game, 30)
    assert batch.positions == approx(np.array([(0, 95), (80, 30)]), abs=0.15)
    assert batch[1].get(tw.RigidBody).velocity == (60, 0)


def test_components_come_and_go_in_any_order(game):
    ground = floor(game.scene)
    entity = game.scene.spawn(tw.BoxCollider(16, 16))
    run(game, 5)
    body = entity.add(tw.RigidBody(velocity=(0, 60)))
    run(game, 60)
    assert entity.y == approx(92, abs=0.15)
    entity.get(tw.BoxCollider).height = 8
    run(game, 60)
    assert entity.y == approx(96, abs=0.15)
    ground.remove(tw.BoxCollider)
    run(game, 30)
    entity.remove(body)
    stopped = entity.y
    run(game, 5)
    assert entity.y == stopped > 150
    entity.add(body).kind = "kinematic"
    run(game, 1)
    assert entity.y == approx(stopped + body.velocity.y / 60) and entity.y > stopped


def test_bodies_survive_the_renumbering_of_rows(game):
    floor(game.scene)
    doomed = [crate(game.scene, (-30 * i - 30, 0)) for i in range(5)]
    body = crate(game.scene, (7, 0))
    run(game, 5)
    for entity in doomed:
        entity.destroy()
    game.scene.spawn_many(np.zeros((1000, 2)))
    run(game, 60)
    assert body.position == approx((7, 92), abs=0.15)


def test_scale_stretches_and_mirrors_colliders_and_zero_removes_them(game):
    physics = game.scene.physics
    entity = game.scene.spawn(tw.CircleCollider(10, offset=(20, 0)))
    entity.scale = (-2, 1)
    assert physics.raycast((-100, 0), (0, 0)).point == approx((-60, 0))
    assert physics.raycast((-40, -50), (-40, 0)).point == approx((-40, -10))
    entity.scale = 0
    assert physics.raycast((-100, 0), (100, 0)) is None
    entity.scale = 1
    assert physics.query_point((20, 0)) == [entity]


def test_a_body_under_a_turned_and_scaled_parent_falls_in_the_world(game):
    floor(game.scene)
    parent = game.scene.spawn(position=(50, 0))
    parent.rotation, parent.scale = 90, 2
    body = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(5), parent=parent)
    run(game, 60)
    assert body.world_position == approx((50, 90), abs=0.15)


def test_a_body_is_drawn_evenly_on_a_slow_display(game):
    body = crate(game.scene, (0, 0), kind="kinematic", velocity=(120, 0))
    drawn = []
    for _ in range(1100):
        game.tick(1001 / 60000)
        drawn.append(body.drawn_position.x)
    assert np.diff(drawn[2:]) == approx(2.002)


def test_physics_stands_still_while_suspended_or_paused(game):
    body = crate(game.scene, (0, 0), velocity=(60, 0))
    game.scene.suspend()
    run(game, 5)
    game.scene.resume()
    game.is_paused = True
    run(game, 5)
    assert body.position == (0, 0)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: tw.BoxCollider(0, 5), "BoxCollider.width"),
        (lambda: tw.CircleCollider(math.nan), "CircleCollider.radius"),
        (lambda: tw.CircleCollider("5"), "must be a number"),
        (lambda: tw.BoxCollider(5, 5, bounce=2), "from 0 to 1"),
        (lambda: tw.BoxCollider(5, 5, layer=3), "layer's name"),
        (lambda: tw.PolygonCollider([(0, 0), (1, 1), (2, 2)]), "one line"),
        (lambda: tw.PolygonCollider([(0, 0), (9, 9), (9, 0), (0, 9)]), "must not cross"),
        (lambda: tw.RigidBody("dinamic"), "Did you mean 'dynamic'"),
        (lambda: tw.RigidBody(mass=0), "RigidBody.mass"),
        (lambda: tw.RigidBody(velocity=(math.inf, 0)), "RigidBody.velocity"),
        (lambda: tw.RigidBody(velocity=5), "two numbers"),
        (lambda: tw.HingeJoint(limits=(10, -10)), "lowest, highest"),
        (lambda: tw.CharacterController(max_slope=90), "max_slope"),
    ],
)
def test_bad_values_are_refused_at_once(make, words):
    with pytest.raises((ValueError, TypeError), match=words):
        make()


def test_a_spin_given_between_quiet_steps_turns_the_body(game):
    box = crate(game.scene, (0, 0))
    run(game, 5)
    box.get(tw.RigidBody).angular_velocity = 60
    run(game, 30)
    assert box.rotation == approx(30)


@pytest.mark.parametrize(
    "name", ["velocity", "angular_velocity", "gravity_scale", "damping", "angular_damping"]
)
def test_the_state_hash_covers_a_bodys_columns(game, name):
    body = crate(game.scene, (0, 0)).get(tw.RigidBody)
    before = game.state_hash()
    setattr(body, name, (3, 0) if name == "velocity" else 3)
    assert game.state_hash() != before


def test_too_many_layers_are_refused_and_leave_nothing(game):
    for index in range(29):
        game.scene.spawn(tw.CircleCollider(1, layer=f"layer {index}"))
    with pytest.raises(ValueError, match="30 collision layers"):
        game.scene.spawn(tw.CircleCollider(1, layer="more"))
    assert len(game.scene.physics.query_point((0, 0))) == 29


def test_nan_written_past_the_checks_is_reported_once_and_undone(game, caplog):
    body = crate(game.scene, (5, 0), gravity_scale=0)
    game.tick(1 / 60)
    body.x = math.nan
    game.scene.query(tw.RigidBody).column(tw.RigidBody, "velocity")[:] = math.nan
    for _ in range(3):
        game.tick(1 / 60)
    assert body.position == (5, 0)
    assert ["'crate'" in record.getMessage() for record in caplog.records] == [True, True]


def test_a_destroyed_body_says_so(game):
    entity = crate(game.scene, (0, 0))
    body = entity.get(tw.RigidBody)
    entity.destroy()
    with pytest.raises(tw.DestroyedError, match="crate"):
        body.velocity = (1, 0)


def test_bodies_that_come_and_go_leave_no_cycles(game):
    floor(game.scene)

    def cycle():
        first = crate(game.scene, (0, 92), Log([]))
        second = crate(game.scene, (0, 76), tw.HingeJoint(first))
        hero = game.scene.spawn(tw.CharacterController(), tw.BoxCollider(8, 8), position=(40, 90))
        hero.get(tw.CharacterController).move(0, 20)
        game.tick(1 / 60)
        for entity in (first, second, hero):
            entity.destroy()
        game.tick(1 / 60)

    cycle()
    while gc.collect():  # what a finalizer lets go of takes another round
        pass
    gc.disable()
    try:
        for _ in range(5):
            cycle()
        assert gc.collect() == 0
    finally:
        gc.enable()


def test_pymunk_is_loaded_only_by_a_scene_that_uses_it():
    code = "import sys, tickwright as tw; g = tw.Game(); g.scene.physics; g.tick(1); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "tickwright.physics.space" in modules and "pymunk" not in modules


@pytest.mark.parametrize("speed", [120, 1200])
@pytest.mark.parametrize("height", [0, 2])
def test_a_hard_landing_loses_no_sideways_travel(game, speed, height):
    block(game.scene, -100, 4, 2000, 8, friction=0)
    body = game.scene.spawn(
        tw.RigidBody(velocity=(speed, 400)), tw.BoxCollider(8, 8, friction=0), position=(0, -height)
    )
    run(game, 10)
    assert body.x == approx(speed / 6, abs=0.1)


def test_a_body_that_lands_beside_a_wall_does_not_slide_through_it(game):
    block(game.scene, -100, 4, 2000, 8, friction=0)
    block(game.scene, 20, -10, 1, 14)
    body = game.scene.spawn(tw.RigidBody(velocity=(3000, 3000)), tw.BoxCollider(8, 8, friction=0))
    run(game, 10)
    assert body.x < 20
