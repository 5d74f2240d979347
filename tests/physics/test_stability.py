"""Seeded sweeps over sizes, speeds and masses: joints hold, stacks stand, and nothing gains energy."""

import functools
import itertools
import random

import pytest
from pytest import approx
from support.physics import block, crate, floor, run

import tickwright as tw
from examples.playground.scripts.toys import bridge, chain, parts, ragdoll, tower

SEEDS = [*range(4), *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(4, 40))]


def far_crowd(scene, count):
    places = [(3000 + 12 * (index % 100), 95 - 12 * (index // 100)) for index in range(count)]
    scene.spawn_many(places, tw.RigidBody(), tw.CircleCollider(5, bounce=1))


def watch(game, steps, measure, every=3):
    """Return the highest value that a measure takes."""
    values = []
    for _ in range(steps // every):
        run(game, every)
        values.append(measure())
    return max(values)


def widest_hinge(links, length):
    """Return how far apart the ends of two hinged links have come."""

    def end(link, side):
        return link.position + tw.Vec2.from_angle(link.rotation, side * length / 2)

    return max(end(a, 1).distance_to(end(b, -1)) for a, b in itertools.pairwise(links))


def height_of_energy(entities):
    """Return the energy of some bodies, apart from their spin, as the height to which it would lift them."""
    bodies = [entity.get(tw.RigidBody) for entity in entities]
    energy = sum(body.mass * (body.velocity.length**2 / 2 / 980 - body.entity.y) for body in bodies)
    return energy / sum(body.mass for body in bodies)


@pytest.mark.parametrize(("links", "weight", "crowd"), [(30, 0, 0), (10, 20, 0), (10, 20, 300), (20, 100, 0)])
def test_a_chain_let_go_level_holds(game, links, weight, crowd):
    block(game.scene, 2900, 100, 2000, 20)
    far_crowd(game.scene, crowd)
    made = chain.chain(game.scene, (0, 0), links, weight=weight)
    assert watch(game, 150, lambda: widest_hinge(made[:links], 16)) < 4


@pytest.mark.parametrize("drop", [20, 150])
def test_a_bridge_carries_a_heavy_crate(game, drop):
    planks = bridge.span(game.scene, (0, 0))
    load = crate(game.scene, (160, -drop), size=24, mass=20)
    assert watch(game, 180, lambda: widest_hinge(planks, 16)) < 4
    assert load.y < 30


@pytest.mark.parametrize("seed", SEEDS)
def test_chains_of_any_kind_hold_and_gain_no_energy(game, seed):
    choose = random.Random(seed).uniform
    links, length, weight = int(choose(3, 30)), choose(6, 40), choose(1, 40)
    made = chain.chain(game.scene, (0, 0), links, length, angle=choose(-30, 90), weight=weight)
    start = height_of_energy(made)
    gaps, gains = [], []
    for _ in range(40):
        run(game, 3)
        gaps.append(widest_hinge(made[:links], length))
        gains.append(height_of_energy(made) - start)
    assert max(gaps) < 4 and max(gains) < 3


@pytest.mark.parametrize(
    "joint", [tw.SliderJoint, tw.WeldJoint, tw.HingeJoint, tw.DistanceJoint, tw.SpringJoint]
)
@pytest.mark.parametrize("seed", SEEDS)
def test_two_joined_bodies_that_are_dropped_gain_no_energy(game, joint, seed):
    choose = random.Random(seed).uniform
    offset, size, mass, angle = (
        (choose(-90, 90), choose(-90, 0)),
        choose(6, 40),
        20 ** choose(-1, 1),
        choose(0, 180),
    )
    if seed == 0:
        offset, size, mass, angle = (40, -20), 16, 1, 0
    floor(game.scene, top=180)
    first = crate(game.scene, (0, 0))
    options = {"angle": angle} if joint is tw.SliderJoint else {}
    second = crate(game.scene, offset, joint(first, **options), size=size, mass=mass)
    rail, start = tw.Vec2.from_angle(angle), height_of_energy([first, second])
    for _ in range(40):
        run(game, 3)
        assert height_of_energy([first, second]) < start + 3
        slid = (second.position - first.position).rotated(-first.rotation) - offset
        if joint in (tw.SliderJoint, tw.WeldJoint):
            assert second.rotation == approx(first.rotation, abs=5)
            # They land at up to 12 pixels a step, and give by less than that.
            assert (slid.length if joint is tw.WeldJoint else abs(slid.x * rail.y - slid.y * rail.x)) < 8


@pytest.mark.parametrize("joint", [tw.WeldJoint, functools.partial(tw.HingeJoint, limits=(-6, 6))])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_row_of_joints_that_hold_angles_gains_no_energy(game, joint, seed):
    choose, row = random.Random(seed).uniform, []
    count, size = int(choose(2, 18)), choose(6, 16)
    for index in range(count):
        mass = choose(1, 20) if index == count - 1 else 1
        row.append(crate(game.scene, (16 * index, 0), joint(row[-1] if row else None), size=size, mass=mass))
    assert watch(game, 180, lambda: height_of_energy(row), every=6) < 3


@pytest.mark.parametrize("masses", [(1, 9), (9, 1)])
def test_a_slider_keeps_its_limits_whichever_body_is_heavier(game, masses):
    game.scene.physics.gravity = (0, 0)
    first = crate(game.scene, (0, 0), mass=masses[0], fixed_rotation=masses[0] > 1)
    joint = tw.SliderJoint(first, limits=(-5, 30))
    second = crate(
        game.scene, (40, -20), joint, mass=masses[1], velocity=(60, 0), fixed_rotation=masses[1] > 1
    )
    run(game, 90)
    assert second.position - first.position == approx((70, -20), abs=0.5)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_tumble_of_anything_gains_no_energy(game, seed):
    choose = random.Random(seed).uniform
    parts.room(game.scene)
    made = ragdoll.ragdoll(game.scene, (choose(300, 600), 100))
    for index in range(16):
        place, mass = (100 + 45 * index, choose(250, 450)), 10 ** choose(-1, 1)
        if index % 2:
            made.append(parts.ball(game.scene, place, choose(2, 20), mass=mass, bounce=choose(0, 1)))
        else:
            made.append(parts.box(game.scene, place, choose(4, 40), choose(4, 40), mass=mass))
        made[-1].get(tw.RigidBody).velocity = choose(-600, 600), choose(-600, 600)
    start = height_of_energy(made)
    assert watch(game, 120, lambda: height_of_energy(made)) < start + 3


@pytest.mark.parametrize("height", [7, 40, 111, 300])
def test_a_perfect_bounce_never_climbs(game, height):
    floor(game.scene, top=5)
    ball = game.scene.spawn(tw.RigidBody(), tw.CircleCollider(5, bounce=1), position=(0, -height))
    assert watch(game, 600, lambda: -ball.y, every=1) < height + 2


@pytest.mark.parametrize(
    ("boxes", "size", "crowd"), [(20, 16, 0), (10, 16, 90), (20, 16, 300), (20, 8, 0), (30, 20, 0)]
)
def test_a_column_stands_however_many_bodies_are_elsewhere(game, boxes, size, crowd):
    floor(game.scene)
    column = tower.column(game.scene, (0, 100), boxes, size)
    far_crowd(game.scene, crowd)
    game.tick(1 / 60)
    for _ in range(20):
        if not column[0].get(tw.RigidBody).is_sleeping:
            run(game, 60)
    assert column[0].get(tw.RigidBody).is_sleeping  # and so it stays for good
    assert column[-1].position == approx((0, 100 - (boxes - 0.5) * size), abs=size / 3)


@pytest.mark.soak
@pytest.mark.parametrize("crowd", [0, 300])
def test_a_column_that_is_kept_awake_stands_for_a_minute(game, crowd):
    floor(game.scene)
    column = tower.column(game.scene, (0, 100))
    far_crowd(game.scene, crowd)
    for _ in range(3600):
        column[0].get(tw.RigidBody).apply_force((0, 1))
        game.tick(1 / 60)
    assert column[-1].position == approx((0, -212), abs=5)


@pytest.mark.parametrize(("mass", "drop"), [(3, 100), (8, 100), (10, 30), (100, 0)])
def test_a_light_crate_bears_a_heavy_one(game, mass, drop):
    floor(game.scene)
    light, heavy = crate(game.scene, (0, 92)), crate(game.scene, (0, 76 - drop), mass=mass)
    run(game, 180)
    assert (*light.position, *heavy.position) == approx((0, 92, 0, 76), abs=2 if drop else 1)


def test_substeps_come_from_the_settings_and_each_scene_can_change_them():
    with tw.Game(settings=tw.Settings(physics_substeps=2)) as game:
        physics, body = game.scene.physics, crate(game.scene, (0, 0))
        assert physics.substeps == 2
        run(game, 1)
        assert body.y == approx(980 / 120**2)
        before, physics.substeps = game.state_hash(), "auto"
        assert physics.substeps == "auto" and game.state_hash() != before
        for wrong in (0, 65, 1.5, "many", None):
            with pytest.raises((ValueError, TypeError), match="substeps"):
                physics.substeps = wrong


@pytest.mark.parametrize("substeps", [1, 3, 16, "auto"])
def test_a_force_and_a_load_are_the_same_at_any_number_of_substeps(game, substeps):
    game.scene.physics.substeps = substeps
    pushed = crate(game.scene, (0, 0), mass=2, gravity_scale=0).get(tw.RigidBody)
    hung = [
        crate(game.scene, (50 * n, 0), tw.HingeJoint(break_force=limit)) for n, limit in ((1, 900), (2, 1100))
    ]
    pushed.apply_force((120, 0))
    run(game, 90)
    assert pushed.velocity == approx((1, 0))
    assert [each.has(tw.Joint) for each in hung] == [False, True]
