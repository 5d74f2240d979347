"""Maps made from arrays, and edits of whole layers."""

import numpy as np
import pytest
from support import tiled
from support.tiled import COLORS, FLIP_X, layer, objects, properties, thing, tile, write_map

import tickwright as tw
from tickwright.maps.blocked import blocked_cells, watch
from tickwright.testing import Driver

ROOM = [[0, -1, 1, -1], [-1, -1, -1, -1], [2, 2, 2, 3]]


def new_game():
    return tw.Game(tw.Settings(window_width=64, window_height=48, renderer="cpu", clear_color="#000000"))


@pytest.fixture
def game():
    with new_game() as game:
        yield game


@pytest.fixture
def sheet(tmp_path):
    return tiled.write_sheet(tmp_path / "tiles.png")


@pytest.fixture
def level(game, sheet):
    return game.scene.create_map(ROOM, tileset=sheet, tile_size=(8, 8), solid=[2])


def shown(game, *cells):
    driver = Driver(game)
    driver.run(1)
    picture = driver.screenshot()
    return [tuple(picture[8 * y + 5, 8 * x + 5, :3].tolist()) for x, y in cells]


def floor_at(game, x):
    hit = game.scene.physics.raycast((x, -4), (x, 400))
    return hit and round(hit.point.y)


def test_a_made_map_is_drawn_and_its_solid_tiles_collide(game, level):
    assert isinstance(level, tw.TileMap) and game.scene.maps == (level,)
    assert (level.cells, level.bounds, level.layers[0].cells.tolist()) == ((0, 0, 4, 3), (0, 0, 32, 24), ROOM)
    assert shown(game, (0, 0), (1, 0), (2, 0), (3, 2)) == [COLORS[0], (0, 0, 0), COLORS[1], COLORS[3]]
    assert [floor_at(game, x) for x in (4, 20, 28)] == [16, 16, None]


def test_shadows_follow_a_bulk_edit(game, sheet):
    ground = game.scene.create_map(np.ones((6, 8), int), sheet, 8, [2]).layers[0]
    game.scene.ambient_light = "black"
    game.scene.spawn(tw.Light(radius=200), position=(4, 20))
    assert shown(game, (6, 2))[0][1] > 60
    ground.paste(np.full((6, 1), 2), (3, 0))
    assert shown(game, (6, 2)) == [(0, 0, 0)]


def test_layers_come_from_a_dict_or_are_added(game, sheet):
    level = game.scene.create_map({"Floor": [[0, 0, 0]], "Walls": [[-1, 1, 1]]}, sheet, 8, ["Walls"])
    top = level.add_layer("Top", [[-1, -1, 3]])
    assert [each.name for each in level.layers] == ["Floor", "Walls", "Top"] and top.draw_layer < 0
    assert shown(game, (0, 0), (1, 0), (2, 0)) == [COLORS[0], COLORS[1], COLORS[3]]
    assert blocked_cells(level).tolist() == [[False, True, True]]
    with pytest.raises(ValueError, match="already"):
        level.add_layer("Top")
    with pytest.raises(ValueError, match="no tile 9"):
        level.add_layer("Bad", [[0, 0, 9]], solid=True)
    assert len(level.layers) == 3 and floor_at(game, 4) is None


def test_a_tiled_tileset_brings_its_shapes_animations_and_properties(game, sheet):
    half = tile(1, properties(damage=2), objects(thing(1, x=0, y=4, width=8, height=4)), type="Slab")
    parts = tile(0, tiled.animation((0, 10), (3, 5000))), half, tile(2, type="Wall")
    path = sheet.with_name("set.TSX")
    path.write_text(tiled.tileset(*parts))
    level = game.scene.create_map([[0, 1, 2]], path, solid=["Wall"], position=(0, 8))
    assert [floor_at(game, x) for x in (4, 12, 20)] == [None, 12, 8]
    assert level.layers[0][1, 0].properties["damage"] == 2 and shown(game, (0, 1)) == [COLORS[3]]
    assert level.layers[0].mask("Slab", "Wall").tolist() == [[False, True, True]]
    path.write_text(tiled.tileset(tile(2, type="Wall")))
    level.reload()
    assert floor_at(game, 12) is None and level.layers[0].cells.tolist() == [[0, 1, 2]]


def test_a_reload_that_would_lose_tiles_is_refused(game, level, sheet):
    level.add_layer("More")[1, 1] = 1
    tiled.write_image(sheet, np.full((16, 16, 4), 255, np.uint8))
    game.assets.reload(sheet)
    assert shown(game, (0, 0), (1, 1), (3, 1)) == [(255, 255, 255), (255, 255, 255), (0, 0, 0)]
    tiled.write_image(sheet, np.full((8, 24, 4), 255, np.uint8))
    with pytest.raises(tw.AssetError, match="no longer has tile 3"):
        game.assets.reload(sheet)
    assert level.layers[0].cells.tolist() == ROOM


def test_numbers_are_ids_everywhere_on_a_made_map(level):
    ground = level.layers[0]
    ground[0, 1], ground[1, 1], ground[0, 0] = 0, level.tile(3).gid, -1
    ground.fill((2, 1, 2, 1), 1)
    assert ground.cells[:2].tolist() == [[-1, -1, 1, -1], [0, 3, 1, 1]]


def test_the_arrays_that_a_layer_gives_refuse_writes(level):
    ground = level.layers[0]
    for array in (ground.cells, ground.cells[1], ground.cells_in((-1, -1, 3, 3))):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1
        with pytest.raises(ValueError, match="WRITEABLE"):
            array.flags.writeable = True


def test_bulk_edits_agree_with_an_array_and_with_single_writes(sheet):
    random = np.random.default_rng(5)
    model = random.integers(-1, 4, (45, 70))
    with new_game() as game:
        level = game.scene.create_map(model, sheet, 8, [2, 3])
        ground, told = level.layers[0], []
        watch(level, told.append)
        for step in range(24):
            (x, y), (columns, rows) = random.integers(0, 25, 2), random.integers(1, 20, 2)
            new, mask = random.integers(-1, 4, model.shape), random.random(model.shape) < 0.3
            part, before = np.s_[y : y + rows, x : x + columns], model >= 2
            told.clear()
            if step % 4 == 0:
                ground.cells = model = new
            elif step % 4 == 1:
                ground.paste(new[part], (x, y), where=mask[part])
                model[part] = np.where(mask, new, model)[part]
            elif step % 4 == 2:
                ground.fill(mask, None)
                model[mask] = -1
            else:
                ground.fill((x, y, columns, rows), 2)
                model[part] = 2
            assert (ground.cells == model).all() and (blocked_cells(level) == (model >= 2)).all()
            for left, top, width, height in told:
                before[top : top + height, left : left + width] = (
                    model[top : top + height, left : left + width] >= 2
                )
            assert (before == (model >= 2)).all()
            assert floor_at(game, 8 * x + 4) == 8 * (model[:, x] >= 2).argmax()


def test_the_hash_follows_the_tiles_however_they_were_written(sheet):
    def hashed(cells, edit=None, solid=(2,), twin=False):
        with new_game() as game:
            ground = game.scene.create_map(cells, sheet, 8, solid).layers[0]
            if twin:
                game.scene.create_map([[2, 0]], sheet, 8, solid)
            if edit:
                edit(ground)
            return game.state_hash()

    assert hashed([[2, 1]]) == hashed([[2, 0]], lambda ground: ground.paste([[1]], (1, 0)))
    assert hashed([[2, 1]], twin=True) != hashed([[2, 3]], twin=True)
    assert (
        len({hashed([[2, 1]]), hashed([[2, 0]]), hashed([[2, 1]], solid=(1, 2)), hashed([[2, 1, -1]])}) == 4
    )


def test_a_loaded_map_takes_arrays_and_keeps_its_flips(game, tmp_path):
    level = game.scene.load_map(write_map(tmp_path, layer([[1, 2 | FLIP_X, 0]]), size=(3, 1)), solid="Ground")
    ground = level.layer("Ground")
    assert ground.cells.tolist() == [[0, 1, -1]]
    ground.cells = [[-1, 1, 3]]
    assert (
        ground[1, 0].flip_x and ground[2, 0].id == 3 and [floor_at(game, 4), floor_at(game, 20)] == [None, 0]
    )
    with pytest.raises(TypeError, match=r"level\.tile\(2\)"):
        ground.fill(ground.cells == 3, 2)


def test_blocked_cells_allow_for_offsets_and_pass_over_triggers(game, tmp_path):
    moved = layer([[1, 0, 0, 0]], properties(solid=True), offsetx=4)
    level = game.scene.load_map(
        write_map(tmp_path, moved, layer([[0, 0, 0, 1]], properties(trigger=True)), size=(4, 1))
    )
    assert blocked_cells(level).tolist() == [[True, True, False, False]]


BAD_CELLS = [
    ([0, 1, 2], ValueError, r"shaped \(rows, columns\).*\(3,\)"),
    ([[]], ValueError, "at least one"),
    ([[0, 1, 2, 3], [0], [0]], ValueError, "row 1 has 1 cells, but row 0 has 4"),
    (np.zeros((3, 4)), TypeError, "not floats"),
    (np.zeros((3, 4), bool), TypeError, "not booleans.*np.where"),
    ([[None] * 4] * 3, TypeError, "whole numbers"),
    ([[0] * 4, [0, 0, 4, 0], [0] * 4], ValueError, "no tile 4, at row 1, column 2.*0 to 3"),
    ([[0] * 4, [0] * 4, [-2, 0, 0, 0]], ValueError, "no tile -2, at row 2, column 0"),
    (np.full((3, 4), 2**32), ValueError, "no tile 4294967296"),
    (np.full((3, 4), 2**64 - 1, np.uint64), ValueError, "no tile 18446744073709551615"),
]


@pytest.mark.parametrize(("cells", "error", "message"), BAD_CELLS)
def test_bad_cells_are_refused_and_change_nothing(game, level, sheet, cells, error, message):
    before = game.state_hash()
    with pytest.raises(error, match=message):
        game.scene.create_map(cells, sheet, (8, 8), [0])
    with pytest.raises(error, match=message):
        level.layers[0].cells = cells
    assert game.state_hash() == before and game.scene.maps == (level,)


def test_other_mistakes_are_named(game, level, sheet):
    ground, make = level.layers[0], game.scene.create_map
    for call, error, message in [
        (lambda: make(np.broadcast_to(0, (50_000, 50_000)), sheet, 8), ValueError, "limit is 16,777,216"),
        (lambda: make([[0] * 5000] * 5000, sheet, 8), ValueError, "limit is 16,777,216"),
        (
            lambda: make({"a": [[0]], "b": [[0, 0]]}, sheet, 8),
            ValueError,
            r"layer 'b'.*\(1, 1\), not \(1, 2\)",
        ),
        (lambda: make({}, sheet, 8), ValueError, "at least one layer"),
        (lambda: make([[0]], sheet), TypeError, "tile_size"),
        (lambda: make([[0]], sheet, (0, 8)), ValueError, "tile_size"),
        (lambda: make([[0]], sheet, 32), ValueError, "too small"),
        (lambda: make([[0]], sheet, 8, [7]), ValueError, "solid: there is no tile 7"),
        (lambda: make([[0]], sheet, 8, True), TypeError, "solid lists"),
        (lambda: make([[0]], "none.png", 8), tw.AssetError, "no such file"),
        (lambda: setattr(ground, "cells", np.zeros((4, 3), int)), ValueError, "Rows come first"),
        (lambda: ground.paste([[0, 0]], (3, 0)), IndexError, r"\(4, 0\) is outside"),
        (lambda: ground.fill(np.ones((3, 4), int), 0), TypeError, "booleans"),
    ]:
        with pytest.raises(error, match=message):
            call()
    assert ground.cells.tolist() == ROOM and game.scene.maps == (level,)
    level.unload()
    with pytest.raises(tw.DestroyedError):
        ground.cells = ROOM


def test_a_state_puts_a_map_back_or_makes_it_again(game, level, sheet):
    level.add_layer("More", solid=True)[3, 1] = 0
    before, state = game.state_hash(), game.capture()
    level.layers[0].fill((0, 0, 4, 3), None)
    level.add_layer("Later")[0, 0] = 1
    game.restore(state)
    assert game.state_hash() == before and [floor_at(game, 4), floor_at(game, 28)] == [16, 8]
    with new_game() as other:
        other.assets.load(sheet)  # a state may name no other file outside the game
        other.restore(tw.GameState.from_data(state.to_data()))
        assert other.state_hash() == before and floor_at(other, 28) == 8
