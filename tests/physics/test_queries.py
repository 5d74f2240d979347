import math
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.physics import Log, block, crate, floor, run

import tickwright as tw
from tickwright.physics.convex import edges, turn
from tickwright.physics.polygons import decompose
from tickwright.physics.terrain import Piece, Terrain
from tickwright.world.entity import placement_of


def test_a_ray_gives_the_nearest_hit_and_filters(game):
    scene, physics = game.scene, game.scene.physics
    far = block(scene, 80, -10, 10, 20, layer="wall")
    near = crate(scene, (48, 0))
    zone = block(scene, 20, -10, 5, 20, trigger=True)
    hit = physics.raycast((0, 0), (100, 0))
    assert (hit.entity, hit.collider) == (near, near.get(tw.BoxCollider))
    assert (*hit.point, *hit.normal, hit.distance) == approx((40, 0, -1, 0, 40))
    assert physics.raycast((0, 0), (100, 0), ignore=near).entity is far
    assert physics.raycast((0, 0), (100, 0), mask=["wall"]).entity is far
    assert [h.entity for h in physics.raycast_all((0, 0), (100, 0), triggers=True)] == [zone, near, far]
    assert physics.raycast((0, 0), (39, 0)) is None
    assert physics.raycast((0, 0), (0, 0)) is None


def test_a_ray_leaves_what_it_starts_in_but_hits_what_it_starts_on(game):
    ground = floor(game.scene)
    crate(game.scene, (0, 92))
    physics = game.scene.physics
    assert physics.raycast((0, 92), (0, 120)).entity is ground
    assert physics.raycast((50, 100), (50, 101)).distance == approx(0)
    assert physics.raycast((50, 100), (50, 0)) is None


def test_rays_meet_one_way_platforms_only_from_above(game):
    block(game.scene, -50, 0, 100, 4, one_way=True)
    assert game.scene.physics.raycast((0, -10), (0, 10)).point == approx((0, 0))
    assert game.scene.physics.raycast((0, 10), (0, -10)) is None


@pytest.mark.parametrize("kind", ["static", "kinematic", "dynamic"])
@pytest.mark.parametrize("crowd", [0, 5000])
def test_queries_see_what_happened_a_moment_ago(game, kind, crowd):
    scene, physics = game.scene, game.scene.physics
    floor(scene, 900)
    scene.spawn_many(np.zeros((crowd, 2)))
    parent = scene.spawn()
    entity = scene.spawn(tw.RigidBody(kind, gravity_scale=0), tw.BoxCollider(40, 4), parent=parent)
    assert physics.query_point((15, 0)) == [entity]
    run(game, 1)
    entity.move(100, 0)
    assert (physics.query_point((15, 0)), physics.query_point((115, 0))) == ([], [entity])
    parent.rotation = 90
    assert physics.query_point((0, 115)) == [entity]
    scene.query(tw.BoxCollider).positions += (100, 0)
    assert physics.query_point((0, 215)) == [entity]
    parent.destroy()
    assert physics.query_point((0, 215)) == []


def test_shape_queries_and_casts(game):
    scene, physics = game.scene, game.scene.physics
    ball = scene.spawn(tw.CircleCollider(10), position=(100, 0))
    box = block(scene, 0, 30, 10, 10)
    assert physics.query_shape(tw.CircleCollider(5), (88, 12)) == []
    assert physics.query_shape(tw.BoxCollider(10, 10), (88, 11)) == [ball]
    assert physics.query_shape(tw.BoxCollider(200, 2), (5, 0), rotation=90) == [box]
    hit = physics.shape_cast(tw.BoxCollider(20, 20), (0, 0), (200, 0))
    assert hit.entity is ball
    assert (*hit.point, *hit.normal, hit.distance) == approx((90, 0, -1, 0, 80))
    assert physics.shape_cast(tw.CircleCollider(4), (0, 0), (0, -200)) is None


def test_touching_lists_contacts_overlaps_and_what_was_just_passed(game):
    scene, physics = game.scene, game.scene.physics
    ground = floor(scene)
    zone = block(scene, -5, 80, 10, 10, trigger=True)
    body = crate(scene, (0, 92))
    gate = block(scene, 50, -20, 1, 40, trigger=True)
    bullet = crate(scene, (0, 0), size=2, kind="kinematic", velocity=(6000, 0))
    run(game, 1)
    assert physics.touching(body) == [ground, zone]
    assert (
        physics.touching(body, triggers=False)
        == physics.touching(body, triggers=False, mask="default")
        == [ground]
    )
    assert (physics.touching(bullet), physics.touching(gate)) == ([gate], [bullet])
    run(game, 1)
    assert physics.touching(bullet) == physics.touching(scene.spawn()) == []


def test_bad_queries_raise(game):
    with pytest.raises(ValueError, match="start"):
        game.scene.physics.raycast((math.nan, 0), (1, 1))
    with pytest.raises(TypeError, match="must be a collider"):
        game.scene.physics.query_shape((0, 0, 5, 5), (0, 0))


def test_a_terrain_replaces_one_group_and_keeps_its_contacts(game):
    events = []
    terrain = Terrain()
    terrain.set("left", [Piece.rect(-50, 100, 100, 16), Piece.rect(0, 0, 0, 0)])
    level = game.scene.spawn(terrain, name="level")
    terrain.set("right", [Piece.polyline([(60, 100), (100, 100), (140, 100)]), Piece.ellipse(200, 0, 40, 20)])
    left, right = crate(game.scene, (0, 80), Log(events)), crate(game.scene, (100, 80))
    run(game, 40)
    assert (left.y, right.y) == approx((92, 92), abs=0.15)
    hit = game.scene.physics.raycast((220, -50), (220, 50))
    assert (hit.entity, hit.collider, hit.point) == (level, None, approx((220, 0)))
    terrain.set("left", [Piece.polygon([(-20, 100), (20, 100), (0, 130)])])
    terrain.set("right", [])
    run(game, 20)
    assert left.y == approx(92, abs=0.15) and right.y > 120
    assert events == [("crate", "enter", "level")]


def test_streams_are_asked_before_a_region_is_used(game):
    terrain = game.scene.spawn(Terrain()).get(Terrain)
    loaded = []

    def stream(left, top, right, bottom):
        for chunk in range(int(left // 100), int(right // 100) + 1):
            if bottom >= 100 and chunk not in loaded:
                loaded.append(chunk)
                terrain.set(chunk, [Piece.rect(100 * chunk, 100, 100, 10)])

    game.scene.physics._inside.streams.append(stream)
    body = crate(game.scene, (50, 0))
    hero = game.scene.spawn(tw.CharacterController(), tw.BoxCollider(8, 8), position=(550, 0))
    assert game.scene.physics.raycast((950, 0), (950, 200)).distance == approx(100)
    hero.get(tw.CharacterController).move(0, 100)
    run(game, 60)
    assert (body.y, hero.y) == approx((92, 96), abs=0.15)
    assert {0, 5, 9} <= set(loaded) and 20 not in loaded


def area(points):
    return abs(sum(turn((0, 0), a, b) for a, b in edges(points))) / 2


@given(st.lists(st.integers(1, 9), min_size=3, max_size=24), st.booleans())
def test_a_polygon_is_cut_into_pieces_of_the_same_area(radii, backwards):
    points = [tw.Vec2.from_angle(360 * i / len(radii), radius) for i, radius in enumerate(radii)]
    pieces = decompose(points[::-1] if backwards else points)
    assert sum(area(piece.points) for piece in pieces) == approx(area(points))


def test_a_long_ray_meets_all_in_order_wherever_they_lie(game):
    ends = [1, 127.9, 128, 128.2, 400, 639, 640, 641, 2688, 8999]
    walls = [block(game.scene, x, -5, 0.1, 10) for x in reversed(ends)]
    walls.append(game.scene.spawn(tw.PolygonCollider([(-5, 9), (3000, -0.0), (3000, 9)])))
    for _ in range(2):  # before a step and after one
        hits = game.scene.physics.raycast_all((0, 0), (9000, 0.01))
        assert [hit.distance for hit in hits if hit.entity is not walls[-1]] == approx(ends)
        assert [hit.distance for hit in hits] == sorted(hit.distance for hit in hits) and len(hits) == 11
        run(game, 1)


def change_something(scene, made, chance):
    """Do to a random entity one of the things that can change the answer to a query."""
    entity, other = chance.choice(made), chance.choice(made)
    place = chance.uniform(-40, 40), chance.uniform(-40, 40)
    match chance.randrange(12):
        case 0:
            entity.move(*place)
        case 1:
            entity.x = place[0]
        case 2:
            entity.y = place[1]
        case 3:
            entity.teleport(*place)
        case 4:
            entity.rotation += chance.uniform(-90, 90)
        case 5:
            entity.scale = chance.choice([(1, 1), (-1, 1), (1.5, 1.5)])
        case 6 if other.id < entity.id:
            entity.parent = chance.choice([other, None])
        case 7 if entity.has(tw.RigidBody):
            entity.remove(tw.RigidBody)
        case 7:
            entity.add(tw.RigidBody("kinematic", place, angular_velocity=place[0]))
        case 8:
            scene.query().positions[chance.randrange(len(made))] += place
        case 9:
            for each in chance.sample(made, len(made) // 2):
                each.position = each.position + tw.Vec2(*place) / 9
        case 10 if len(made) > 80:
            entity.destroy()
            made[:] = [each for each in made if each.is_alive]
        case _:
            for _ in range(60):  # leaves holes, so that the table is repacked now and then
                scene.spawn().destroy()
            made.append(scene.spawn(tw.BoxCollider(6, 2, offset=(9, 0)), position=place, parent=other))


@pytest.mark.parametrize("seed", range(4))
def test_queries_follow_any_mix_of_changes(game, seed):
    scene, chance = game.scene, random.Random(seed)
    made = [scene.spawn(tw.BoxCollider(6, 2, offset=(9, 0)), position=(20 * i, 0)) for i in range(70)]
    made += [scene.spawn() for _ in range(10)]
    for _ in range(60):
        for _ in range(chance.choice([1, 1, 3])):
            change_something(scene, made, chance)
        if chance.random() < 0.2:
            run(game, 1)
        for entity in made:
            if entity.has(tw.BoxCollider):
                center = placement_of(entity).to_world((9, 0))
                assert entity in scene.physics.query_point(center)


@pytest.mark.parametrize("change", ["spawn", "move", "destroy", "scale", "reparent"])
def test_a_query_after_a_change_allocates_nothing_for_the_rest_of_the_scene(game, change):
    """Looking at every entity would take arrays as long as the scene. `benchmarks/queries.py` has times."""
    scene = game.scene
    places = [(20 * index, 0) for index in range(600)]
    first, second, *_ = scene.spawn_many(places, tw.BoxCollider(8, 8), tw.RigidBody("kinematic"))
    scene.spawn_many(np.zeros((100_000, 2)))
    scene.spawn(tw.BoxCollider(8, 8), position=(0, 500))
    run(game, 1)
    tracemalloc.start()
    try:
        {
            "spawn": lambda: scene.spawn(tw.BoxCollider(8, 8), position=(0, 50)),
            "move": lambda: first.move(0, 50),
            "destroy": first.destroy,
            "scale": lambda: setattr(first, "scale", 0.1),
            "reparent": lambda: setattr(first, "parent", second),
        }[change]()
        found = scene.physics.query_point((3, 0))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert found == ([first] if change == "spawn" else []) and peak < 30_000
