import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support.tiled import (
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    element,
    layer,
    objects,
    properties,
    thing,
    tile,
    tileset,
    write_map,
)

import tickwright as tw
from tickwright.maps.prepared.merge import merge_cells
from tickwright.maps.scene import scene_maps
from tickwright.testing import Driver

WALL, PLANK, SLOPE, PLAIN = 1, 2, 3, 4
SOLID = properties(solid=True)
SHEET = tileset(
    tile(0, SOLID),
    tile(1, properties(oneWay=True), objects(thing(1, width=8, height=2))),
    tile(2, objects(thing(1, '<polygon points="0,8 8,0 8,8"/>'))),
)


@pytest.fixture
def load(game, tmp_path):
    def load(*content, size=(100, 100), orientation="orthogonal", tilesets=SHEET, **options):
        path = write_map(tmp_path, *content, tilesets=tilesets, size=size, orientation=orientation)
        return game.scene.load_map(path, **options)

    return load


def is_solid(game, *point):
    return bool(game.scene.physics.query_point(point, triggers=False))


def shapes_of(layer):
    return [solid for key in layer._shapes._parts for solid in layer._shapes._solids(key)]


@given(arrays(bool, (9, 32), elements=st.booleans()), st.booleans(), st.booleans())
def test_merging_covers_each_cell_once(marked, across, down):
    covered = np.zeros(marked.shape, int)
    for x, y, width, height in merge_cells(marked, across, down):
        covered[y : y + height, x : x + width] += 1
        assert (across or width == 1) and (down or height == 1)
    assert np.array_equal(covered, marked)


def test_like_rectangles_are_merged(load):
    rows = [[PLANK] * 4, [PLANK] * 4, [WALL, WALL | FLIP_X, WALL, PLAIN], [WALL, WALL, WALL, 0]]
    found = [(solid.points[0], solid.points[2]) for solid in shapes_of(load(layer(rows)).layers[0])]
    assert sorted(found) == [((0, 0), (32, 2)), ((0, 8), (32, 10)), ((0, 16), (24, 32))]


@pytest.mark.parametrize(
    ("ground", "options", "expected"),
    [
        ({}, {}, [True, True, False]),
        ({"solid": True}, {}, [True, True, True]),
        ({"collides": "true"}, {}, [True, True, True]),
        ({"solid": False}, {}, [False, False, False]),
        ({}, {"solid": ["Ground"]}, [True, True, True]),
    ],
)
def test_what_is_solid(game, load, ground, options, expected):
    load(layer([[WALL, SLOPE, PLAIN]], properties(**ground), visible=0), **options)
    assert [is_solid(game, x, 7) for x in (6, 14, 22)] == expected


def test_a_layer_named_collision_is_solid_and_one_with_parallax_is_not(game, load):
    load(layer([[PLAIN]], name="Collision"), layer([[0, WALL]], parallaxx=0.5))
    assert [is_solid(game, x, 4) for x in (4, 12)] == [True, False]
    assert game.scene.physics.query_point((4, 4))[0].name == "Collision"


def test_an_unknown_layer_cannot_be_made_solid(load):
    with pytest.raises(tw.AssetError, match=r"no layer 'Grund' to make solid\. Did you mean 'Ground'"):
        load(layer([[1]]), solid=["Grund"])


@pytest.mark.parametrize(
    ("flips", "corner"), [(0, (7, 7)), (FLIP_X, (1, 7)), (FLIP_Y, (7, 1)), (FLIP_DIAGONAL | FLIP_X, (1, 7))]
)
def test_shapes_flip_with_their_tiles(game, load, flips, corner):
    load(layer([[SLOPE | flips]], offsetx=100), position=(0, 50))
    assert is_solid(game, 100 + corner[0], 50 + corner[1])
    assert not is_solid(game, 108 - corner[0], 58 - corner[1])


def test_solid_cells_of_an_isometric_map_are_diamonds(game, load):
    load(layer([[WALL]]), size=(1, 1), orientation="isometric")
    assert [is_solid(game, *point) for point in [(4, 1), (1, 4), (1, 1), (7, 7)]] == [
        True,
        True,
        False,
        False,
    ]


def test_shapes_drawn_on_an_isometric_tileset_grid_are_projected(game, load):
    grid = element("grid", orientation="isometric", width=8, height=4)
    level = load(layer([[1]]), tilesets=tileset(grid, tile(0, objects(thing(1, width=4, height=4)))))
    assert shapes_of(level.layers[0])[0].points == ((4, 4), (8, 6), (4, 8), (0, 6))


def test_shapes_in_object_layers(game, load):
    shapes = [
        thing(1, x=0, y=0, width=20, height=4, rotation=90),
        thing(2, "<ellipse/>", x=20, y=0, width=20, height=10),
        thing(3, '<polygon points="0,0 20,0 20,20 10,5 0,20"/>', x=50, y=0),
        thing(4, '<polyline points="0,0 20,10"/>', x=80, y=10),
        thing(5, '<polygon points="0,0 20,20 20,0 0,20"/>', x=110, y=0),
        thing(6, properties(solid=False), x=140, y=0, width=10, height=10),
        thing(7, "<point/>", x=160, y=5),
    ]
    load(objects(SOLID, *shapes), objects(thing(8, x=170, width=10, height=10)))
    assert [is_solid(game, *point) for point in [(-2, 18), (30, 5), (60, 2)]] == [True] * 3
    assert [is_solid(game, *point) for point in [(10, 2), (21, 1), (60, 15), (145, 5), (175, 5)]] == [
        False
    ] * 5
    hits = [game.scene.physics.raycast((x, -5), (x, 30)).point for x in (90, 115)]
    assert np.allclose(hits, [(90, 15), (115, 5)], atol=0.1)


def test_tile_objects_and_named_shapes_carry_their_own_colliders(game, load):
    door = thing(2, properties(trigger=True, collision_layer="doors"), name="door", x=40, width=10, height=20)
    load(objects(thing(1, gid=SLOPE | FLIP_X, x=0, y=16, width=16, height=16, name="ramp"), door))
    assert game.scene.physics.query_point((2, 12)) == [game.scene.find("ramp")]
    assert not is_solid(game, 14, 4)
    box = game.scene.find("door").get(tw.BoxCollider)
    assert (box.width, box.height, box.trigger, box.layer) == (10, 20, True, "doors")


def test_one_way_tiles_stop_only_what_comes_down(game, load):
    load(layer([[0]] * 4 + [[PLANK]]))
    hero = game.scene.spawn(tw.BoxCollider(4, 4), tw.CharacterController(), position=(4, 50))
    controller = hero.get(tw.CharacterController)
    controller.move(0, -40)
    assert hero.y == pytest.approx(10)
    controller.move(0, 40)
    assert controller.is_grounded
    assert hero.y == pytest.approx(30, abs=0.1)


def test_nothing_catches_on_the_seams_of_a_floor(game, load):
    load(layer([[0] * 100, [WALL] * 100], properties(friction=0.0)))
    box = game.scene.spawn(tw.RigidBody(), tw.BoxCollider(6, 6), position=(10, 4))
    Driver(game).run(20)
    box.get(tw.RigidBody).velocity = (300, 0)
    Driver(game).run(120)
    assert box.x == pytest.approx(610, abs=1)
    assert box.y == pytest.approx(5, abs=0.5)


def test_collision_follows_changed_tiles(game, load):
    ground = load(layer([[0, PLAIN], [WALL, 0]])).layers[0]
    box = game.scene.spawn(tw.RigidBody(), tw.BoxCollider(4, 4), position=(4, 5))
    Driver(game).run(120)
    assert box.y == pytest.approx(6, abs=0.5)
    ground[0, 1], ground[1, 0] = None, WALL
    assert (is_solid(game, 4, 12), is_solid(game, 12, 4)) == (False, True)
    Driver(game).run(30)
    assert box.y > 50


def test_a_long_floor_is_cut_and_mended_far_from_where_it_begins(game, load):
    ground = load(layer([[WALL] * 100])).layers[0]
    assert is_solid(game, 796, 4)
    ground[70, 0] = None
    assert [is_solid(game, x * 8 + 4, 4) for x in (0, 69, 70, 71, 99)] == [True, True, False, True, True]
    ground[70, 0] = WALL
    assert is_solid(game, 564, 4)
    assert len(shapes_of(ground)) == 1


def test_the_first_solid_tile_of_a_layer_can_come_later(game, load):
    load(layer([[PLAIN]])).layers[0][50, 50] = WALL
    assert is_solid(game, 404, 404)


def test_a_large_map_gives_physics_its_shapes_as_they_are_needed(game, load, monkeypatch):
    monkeypatch.setattr(scene_maps, "SHAPES_AHEAD", 2)
    shapes = load(layer([[0] * 640, [0, *[WALL] * 31] * 20]), size=(640, 2)).layers[0]._shapes
    box = game.scene.spawn(tw.RigidBody(), tw.BoxCollider(4, 4), position=(4500, -50))
    Driver(game).run(60)
    assert box.y == pytest.approx(6, abs=0.5)
    assert len(shapes.pending) == 17
    assert game.scene.physics.raycast((3000, 0), (3000, 20)).point == pytest.approx((3000, 8))


def test_a_small_map_soon_costs_physics_nothing(game, load):
    load(layer([[WALL, 0] * 50] * 3))
    Driver(game).run(3)
    assert not game.scene.physics._inside.streams


@pytest.mark.parametrize(("shadows", "lit"), [({}, False), ({"shadows": False}, True)])
def test_solid_tiles_cast_shadows(tmp_path, shadows, lit):
    floor = layer([[PLAIN] * 8] * 3, name="Floor")
    path = write_map(
        tmp_path, floor, layer([[0, 0, WALL]] * 3, properties(**shadows)), tilesets=SHEET, size=(8, 3)
    )
    with tw.Game(tw.Settings(window_width=64, window_height=24, renderer="cpu")) as game:
        level, driver = game.scene.load_map(path), Driver(game)
        game.scene.ambient_light = "#000000"
        game.scene.spawn(tw.Light(radius=200), position=(4, 12))
        driver.run(1)
        assert (driver.screenshot()[12, 52, 0] > 50) == lit
        level.layer("Ground").fill(level.cells, None)
        driver.run(1)
        assert driver.screenshot()[12, 52, 0] > 50


def test_play_on_a_map_gives_one_state_at_any_frame_rate(tmp_path):
    class Digger(tw.Script):
        def fixed_update(self):
            if self.time.step_count % 20 == 0:
                ground = self.scene.maps[0].layer("Ground")
                ground[ground.cell_at(self.entity.position + tw.Vec2(0, 6))] = None

    rows = [[0] * 99, [WALL, WALL, SLOPE] * 33, [WALL] * 99, [PLANK] * 99]
    path = write_map(
        tmp_path, layer(rows), objects(thing(1, gid=PLAIN), parallaxx=0.5), tilesets=SHEET, size=(99, 4)
    )
    hashes = set()
    for fps in (30, 60, 144):
        with tw.Game() as game:
            ground = game.scene.load_map(path).layer("Ground")
            ball = game.scene.spawn(
                tw.RigidBody(velocity=(90, 0)), tw.CircleCollider(3), Digger(), position=(250, 0)
            )
            game.scene.camera.follow(ball)
            Driver(game).run(fps, fps)
            assert len(list(ground.tiles())) < 3 * 99
            hashes.add(game.state_hash())
    assert len(hashes) == 1


def test_queries_between_steps_leave_a_large_map_s_simulation_as_it_is(tmp_path, monkeypatch):
    class Looker(tw.Script):
        def update(self):
            x, y = self.random.uniform(0, 768), self.random.uniform(0, 768)
            self.scene.physics.query_point((x, y))
            self.scene.physics.raycast((x, y), (y, x))
            self.scene.physics.touching(self.random.choice(self.scene.query(tw.CircleCollider)))

    monkeypatch.setattr(scene_maps, "SHAPES_AHEAD", 2)
    rows = np.where(np.random.default_rng(1).random((96, 96)) < 0.3, WALL, 0).tolist()
    path = write_map(tmp_path, layer(rows), tilesets=SHEET, size=(96, 96))
    results = set()
    for fps, looks in ((60, False), (30, True), (144, True)):
        with tw.Game() as game:
            level = game.scene.load_map(path)
            starts = [(20 * i + 3, 100 + i) for i in range(12)]
            boxes = game.scene.spawn_many(starts, tw.RigidBody(velocity=(300, 0)), tw.BoxCollider(5, 5))
            game.scene.spawn_many([(700, 60 * i) for i in range(12)], tw.CircleCollider(9, trigger=True))
            game.scene.spawn(Looker(enabled=looks))
            Driver(game).run(fps // 2, fps)
            results.add((boxes.positions.tobytes(), len(level.layers[0]._shapes.pending)))
    assert len(results) == 1


def test_queries_follow_changes_to_tiles_that_no_body_has_come_near(game, load, monkeypatch):
    monkeypatch.setattr(scene_maps, "SHAPES_AHEAD", 0)
    ground = load(layer([[0] * 64, [WALL, 0] * 32]), size=(64, 2)).layers[0]
    assert is_solid(game, 324, 12)
    ground[40, 1] = None
    assert not is_solid(game, 324, 12)
    assert game.scene.physics.raycast((340, 0), (340, 20)).point == pytest.approx((340, 8))
    box = game.scene.spawn(tw.RigidBody(), tw.BoxCollider(4, 4), position=(340, 0))
    Driver(game).run(30)
    assert box.y == pytest.approx(6, abs=0.5)
    ground[42, 1] = None
    assert not is_solid(game, 340, 12)


def test_touching_sees_tiles_that_no_body_has_come_near(game, load, monkeypatch):
    monkeypatch.setattr(scene_maps, "SHAPES_AHEAD", 0)
    load(layer([[0] * 64, [WALL, 0] * 32], properties(collision_layer="ground")), size=(64, 2))
    sunk, clear = (game.scene.spawn(tw.CircleCollider(2), position=(x, 12)) for x in (324, 332))
    assert [each.name for each in game.scene.physics.touching(sunk, mask=["ground"])] == ["Ground"]
    assert game.scene.physics.touching(clear) == []


def test_the_first_query_of_a_map_finds_its_collision_layers(game, load):
    load(layer([[WALL]], properties(collision_layer="ground")))
    assert game.scene.physics.raycast((4, -9), (4, 9), mask=["ground"]).point == pytest.approx((4, 0))
