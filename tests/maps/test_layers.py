"""Reading and changing tiles, and what a frame gets of them."""

import gc
import weakref

import numpy as np
import pytest
from support import tiled
from support.tiled import COLORS, FLIP_X, element, layer, objects, properties, thing, tile, tileset, write_map

import tickwright as tw
from tickwright.frame.packet import ChunkDraw
from tickwright.maps.prepared import blocks
from tickwright.testing import Driver

SHEET = tileset(properties(biome="cave"), tile(1, properties(damage=2), type="Lava"))
ROWS = [[1, 0, 2, 0], [0, 2 | FLIP_X, 0, 0], [3, 3, 3, 4]]


@pytest.fixture
def game():
    settings = tw.Settings(window_width=64, window_height=48, renderer="cpu", clear_color="#000000")
    with tw.Game(settings) as game:
        yield game


@pytest.fixture
def level(game, tmp_path):
    path = write_map(tmp_path, properties(music="a"), layer(ROWS, offsetx=4), objects(), tilesets=SHEET)
    return game.scene.load_map(path, position=(8, 16))


def color_at(game, x, y):
    driver = Driver(game)
    driver.run(1)
    return tuple(driver.screenshot()[y, x, :3].tolist())


def drawn(level, view):
    items = []
    level._draw(items, tw.Rect(*view))
    return [item for item in items if isinstance(item, ChunkDraw)]


def test_a_map_describes_itself(game, level):
    assert (level.cells, level.tile_size, level.bounds) == ((0, 0, 4, 3), (8, 8), (8, 16, 32, 24))
    assert (level.orientation, level.properties, game.scene.maps) == ("orthogonal", {"music": "a"}, (level,))
    assert [(each.name, each.kind) for each in level.layers] == [("Ground", "tiles"), ("Things", "objects")]
    with pytest.raises(LookupError, match=r"no layer 'ground'\. Did you mean 'Ground'"):
        level.layer("ground")


def test_reading_tiles(level):
    ground = level.layer("Ground")
    lava = ground[2, 0]
    assert (lava.tileset, lava.id, lava.gid, lava.class_name) == ("tiles", 1, 2, "Lava")
    assert lava.properties == {"biome": "cave", "damage": 2}
    assert lava == level.tile("Lava") == level.tile(1, "tiles") != ground[1, 1] == lava.flipped(x=True)
    turned = lava.flipped(y=True, diagonal=True)
    assert (lava.flip_diagonal, turned.flip_diagonal, turned.flip_y, turned.gid) == (False, True, True, 2)
    assert [ground[1, 0], ground[-1, 0], ground[400, 0]] == [None] * 3
    assert [cell for cell, _ in ground.tiles("Lava")] == [(2, 0), (1, 1)]
    assert len(list(ground.tiles())) == 7


def test_cells_and_the_world(level):
    ground = level.layer("Ground")
    assert (ground.cell_center((1, 2)), ground.cell_bounds((1, 2))) == ((24, 36), (20, 32, 8, 8))
    assert [ground.cell_at(point) for point in [(20, 32), (19.9, 31.9), (0, 0)]] == [(1, 2), (0, 1), (-2, -2)]
    assert ground.tile_at((30, 20)).class_name == "Lava"


def test_a_changed_tile_is_drawn_in_the_next_frame(game, level):
    ground = level.layer("Ground")
    assert color_at(game, 24, 20) == (0, 0, 0)
    ground[1, 0] = level.tile(3)
    assert color_at(game, 24, 20) == COLORS[3]
    ground[1, 0] = 3
    assert color_at(game, 24, 20) == COLORS[2]
    ground.fill(level.cells, None)
    assert color_at(game, 24, 20) == (0, 0, 0)
    assert not list(ground.tiles())


@pytest.mark.parametrize(
    ("cell", "value", "error", "words"),
    [
        ((4, 0), 1, IndexError, r"cell \(4, 0\) is outside layer 'Ground'"),
        ((0, -1), 1, IndexError, "outside"),
        ((0.5, 0), 1, TypeError, "cell_at"),
        ((0, 0), 99, ValueError, "tile 99 is in none"),
        ((0, 0), -1, ValueError, "None empties a cell"),
        ((0, 0), "Lava", TypeError, "TileMap.tile"),
    ],
)
def test_a_bad_write_changes_nothing(game, level, cell, value, error, words):
    before = game.state_hash()
    with pytest.raises(error, match=words):
        level.layer("Ground")[cell] = value
    assert game.state_hash() == before


def test_other_mistakes_are_named(level):
    with pytest.raises(TypeError, match="holds objects, not tiles"):
        level.layer("Things")[0, 0]
    with pytest.raises(LookupError, match=r"no tile 'lava'\. Did you mean 'Lava'"):
        level.tile("lava")
    with pytest.raises(LookupError, match="no tile 4"):
        level.tile(4)


def test_an_infinite_map_takes_tiles_anywhere(game, tmp_path):
    level = game.scene.load_map(write_map(tmp_path, tiled.chunked_layer({(-3, 17): [[1]]}), infinite=1))
    ground = level.layer("Ground")
    ground.fill((-40, -1, 80, 2), 2)
    assert level.cells == (-16, 16, 16, 16)
    assert [cell for cell, _ in ground.tiles()] == [(x, y) for y in (-1, 0) for x in range(-40, 40)] + [
        (-3, 17)
    ]
    assert color_at(game, 4, 4) == COLORS[1]


def test_changes_count_in_the_state_and_belong_to_one_scene(game, level):
    other = game.scenes.add("other").load_map(level.path)
    ground, before = level.layer("Ground"), game.state_hash()
    ground[1, 0] = 1
    first = game.state_hash()
    ground[1, 0] = 2
    assert len({before, first, game.state_hash()}) == 3
    assert other.layer("Ground")[1, 0] is None
    ground[1, 0] = None
    assert game.state_hash() == before


def test_a_tile_of_another_map_is_renumbered(game, level, tmp_path):
    sheets = tileset(name="first") + tileset(firstgid=21)
    other = game.scene.load_map(write_map(tmp_path, layer(ROWS), name="other.tmx", tilesets=sheets))
    other.layer("Ground")[0, 0] = level.layer("Ground")[1, 1]
    assert (other.layer("Ground")[0, 0].gid, other.layer("Ground")[0, 0].flip_x) == (22, True)
    with pytest.raises(ValueError, match="none of the map's tilesets"):
        level.layer("Ground")[0, 0] = other.tile(0, "first")


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric", "staggered"])
def test_only_what_is_near_the_view_is_drawn_and_meshes_are_kept(game, tmp_path, orientation):
    path = write_map(tmp_path, layer([[1] * 256] * 256), size=(256, 256), orientation=orientation)
    level = game.scene.load_map(path)
    x, y = level.bounds.center
    first = drawn(level, (x + 20, y + 20, 30, 30))
    assert 0 < sum(len(item.chunk.looks) for item in first) <= 4 * 32 * 32
    assert [item.chunk for item in drawn(level, (x + 21, y + 21, 30, 30))] == [item.chunk for item in first]
    assert not drawn(level, (-900, -900, 30, 30))
    assert sum(len(item.chunk.looks) for item in drawn(level, (-1e9, -1e9, 2e9, 2e9))) == 256 * 256


def test_a_change_rebuilds_only_its_chunk(game, tmp_path):
    level = game.scene.load_map(write_map(tmp_path, layer([[1] * 64]), size=(64, 1)))
    before = drawn(level, level.bounds)
    level.layer("Ground")[40, 0] = 2
    after = drawn(level, level.bounds)
    assert [old.chunk is new.chunk for old, new in zip(before, after, strict=True)] == [True, False]


def test_a_large_tile_shows_while_its_cell_is_out_of_view(game, tmp_path):
    tiled.write_image(tmp_path / "big.png", tiled.tile_pixels(1, 40, 40))
    sheet = tileset(tile(0, element("image", source="big.png")), image=None)
    path = write_map(tmp_path, tiled.chunked_layer({(-1, 32): [[1]]}), tilesets=sheet, infinite=1)
    game.scene.load_map(path, position=(-8, -205))
    assert color_at(game, 10, 40) == COLORS[1]


def test_loading_in_the_background_leaves_the_scene_no_meshes_to_build(game, tmp_path, monkeypatch):
    path = write_map(tmp_path, layer([[1] * 64]), size=(64, 1))
    threads = []
    build = blocks.TileBlock._build
    monkeypatch.setattr(
        blocks.TileBlock, "_build", lambda *a: threads.append(game.is_game_thread) or build(*a)
    )
    loading = game.assets.load_async(path)
    Driver(game).settle()
    Driver(game).run(1)
    assert loading.done()
    path.unlink()
    game.scene.load_map(path)
    assert color_at(game, 4, 4) == COLORS[0]
    assert threads == [False, False]


def test_animated_tiles_follow_game_time(game, tmp_path):
    sheet = tileset(tile(0, tiled.animation((1, 100), (2, 50))))
    content = (
        layer([[1]]),
        objects(thing(1, gid=1, x=8, y=8)),
        objects(thing(2, gid=1, x=16, y=8), parallaxx=1),
    )
    game.scene.load_map(write_map(tmp_path, *content, tilesets=sheet))
    driver, seen = Driver(game), []
    for frames in (5, 1, 2, 1):
        driver.run(frames)
        seen.append({tuple(color) for color in driver.screenshot()[4, 4:24:8, :3].tolist()})
    assert seen == [{COLORS[1]}, {COLORS[2]}, {COLORS[2]}, {COLORS[1]}]
    game.is_paused = True
    driver.run(6)
    assert color_at(game, 4, 4) == COLORS[1]


def test_animated_objects_go_on_when_one_is_destroyed_changed_or_given_another_image(game, tmp_path):
    things = objects(*(thing(n + 1, gid=1, x=8 * n, y=8) for n in range(5)))
    sheet = tileset(tile(0, tiled.animation((1, 100), (2, 100))))
    level = game.scene.load_map(write_map(tmp_path, things, tilesets=sheet, size=(5, 1)))
    assert color_at(game, 4, 4) == COLORS[1]
    gone, replaced, raised, stripped, _ = (each.entity for each in level.objects)
    gone.destroy()
    replaced.get(tw.Sprite).image = None
    raised.get(tw.Sprite).pivot += (0, -1)
    stripped.remove(stripped.get(tw.Sprite))
    for color in (COLORS[2], COLORS[1]):
        Driver(game).run(5)
        shown = [color_at(game, 4, 4), *map(tuple, Driver(game).screenshot()[4, 12:40:8, :3].tolist())]
        assert shown == [(0, 0, 0), (255, 255, 255), (0, 0, 0), (0, 0, 0), color]
        assert tuple(Driver(game).screenshot()[12, 20, :3]) == color


def test_an_animator_draws_over_an_animated_object(game, tmp_path):
    things = objects(thing(1, gid=1, y=8), thing(2, gid=1, x=8, y=8))
    sheet = tileset(tile(0, tiled.animation((1, 100), (2, 100))))
    level = game.scene.load_map(write_map(tmp_path, things, tilesets=sheet))
    still = tw.SpriteSheet.from_grid(game.assets.load(tmp_path / "tiles.png"), (8, 8), {"still": [3]}, fps=1)
    level.objects[0].entity.add(tw.Animator(still, "still"))
    Driver(game).run(6)
    assert (color_at(game, 4, 4), color_at(game, 12, 4)) == (COLORS[3], COLORS[2])


def test_parallax_counts_from_the_middle_of_the_view(game, tmp_path):
    content = layer([[1]], parallaxx=0.5, parallaxy=0), objects(thing(1, gid=1, y=8), parallaxx=0.25)
    level = game.scene.load_map(write_map(tmp_path, *content, parallaxoriginx=20, parallaxoriginy=10))
    assert [(item.x, item.y) for item in drawn(level, (0, 0, 40, 20))] == [(0, 0), (4, 4)]
    assert [(item.x, item.y) for item in drawn(level, (8, 4, 40, 20))] == [(4, 4), (10, 4)]


def test_a_repeated_image_fills_the_view(game, tmp_path):
    sky = element("imagelayer", element("image", source="tiles.png"), repeatx=1, offsetx=8, offsety=8)
    game.scene.load_map(write_map(tmp_path, sky, backgroundcolor="#102030"))
    game.scene.camera.position = (32 - 16 * 50, 24)
    assert [color_at(game, x, 12) for x in (4, 12, 60)] == [COLORS[1], COLORS[0], COLORS[0]]
    assert color_at(game, 4, 30) == (16, 32, 48)


def test_sprites_sit_between_layers(game, tmp_path):
    content = layer([[1, 1]], name="Back"), layer([[0, 2]], name="Front")
    level = game.scene.load_map(write_map(tmp_path, *content))
    sprite = game.scene.spawn(tw.Sprite(size=(16, 8), color="#ffffff"), position=(8, 4)).get(tw.Sprite)
    assert [each.draw_layer for each in level.layers] == [-20, -10]
    assert [color_at(game, x, 4) for x in (4, 12)] == [(255, 255, 255)] * 2
    sprite.layer = level.layer("Back").draw_layer + 1
    assert [color_at(game, x, 4) for x in (4, 12)] == [(255, 255, 255), COLORS[1]]
    level.layer("Back").draw_layer = 5
    assert [color_at(game, x, 4) for x in (4, 12)] == [COLORS[0]] * 2


def test_a_layer_can_name_its_draw_layer(game, tmp_path):
    content = (
        objects(),
        objects(properties(drawLayer=0)),
        objects(),
        objects(properties(draw_layer=99)),
        objects(),
    )
    level = game.scene.load_map(write_map(tmp_path, *content))
    assert [each.draw_layer for each in level.layers] == [-10, 0, 10, 99, 109]


def test_tiles_can_be_sorted_by_y_with_sprites(game, tmp_path):
    level = game.scene.load_map(write_map(tmp_path, layer([[0], [1]], properties(y_sort=True)), size=(1, 2)))
    sprite = tw.Sprite(size=(8, 20), color="#ffffff", y_sort=True, layer=level.layers[0].draw_layer)
    walker = game.scene.spawn(sprite, position=(4, 11))
    assert color_at(game, 4, 12) == COLORS[0]
    walker.y = 13
    assert color_at(game, 4, 12) == (255, 255, 255)


def test_a_layer_can_be_hidden_faded_and_tinted(game, tmp_path):
    level = game.scene.load_map(write_map(tmp_path, layer([[1]]), objects(thing(1, gid=1, x=8, y=8))))
    for x, each in zip((4, 12), level.layers, strict=True):
        each.tint, each.opacity = "#ff00ff", 0.5
        assert np.allclose(color_at(game, x, 4), (110, 0, 20), atol=1)
        each.visible = False
        assert color_at(game, x, 4) == (0, 0, 0)


def test_unloading_takes_everything_away(game, tmp_path):
    content = layer([[1]], properties(solid=True)), objects(thing(1, gid=1, name="crate", y=8))
    level = game.scene.load_map(write_map(tmp_path, *content))
    assert color_at(game, 4, 4) == COLORS[0]
    ground = level.layer("Ground")
    level.unload()
    level.unload()
    assert color_at(game, 4, 4) == (0, 0, 0)
    assert (game.scene.maps, game.scene.find("crate"), game.scene.physics.query_point((4, 4))) == (
        (),
        None,
        [],
    )
    with pytest.raises(tw.DestroyedError, match="unloaded"):
        ground[0, 0] = 1


@pytest.mark.parametrize("ending", ["unload", "remove"])
def test_a_map_is_freed_without_the_collector(game, tmp_path, ending):
    path = write_map(tmp_path, layer([[1]], properties(solid=True)), objects(thing(1, gid=1, name="a")))
    scene = game.scenes.add("level")
    mesh = weakref.ref(drawn(scene.load_map(path), (0, 0, 8, 8))[0].chunk)
    game.tick(1 / 60, render=False)
    gc.disable()
    try:
        scene.maps[0].unload() if ending == "unload" else game.scenes.remove(scene)
        assert mesh() is None
    finally:
        gc.enable()
