"""Autotiling, on plain arrays and on layers."""

import json

import numpy as np
import pytest
from support import tiled
from support.tiled import element

import tickwright as tw
from tickwright.maps.autotile.layouts import LAYOUTS

AROUND = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
BLOBS = sorted({each for row in LAYOUTS["blob47"] for each in row} - {-1})


def wanted(mask, x, y, layout):
    """The bit mask for a cell, worked out the plain way. None is no tile."""
    inside = [
        0 <= x + a < mask.shape[1] and 0 <= y + b < mask.shape[0] and mask[y + b, x + a] for a, b in AROUND
    ]
    corners = {bit: [mask[y, x], inside[bit - 1], inside[bit], inside[(bit + 1) % 8]] for bit in (1, 3, 5, 7)}
    if layout == "corners16":
        return sum(1 << bit for bit, cells in corners.items() if any(cells)) or None
    bits = sum(1 << bit for bit in (0, 2, 4, 6) if inside[bit])
    bits += sum(1 << bit for bit, cells in corners.items() if all(cells) and "47" in layout)
    return bits if mask[y, x] else None


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_has_every_tile_and_gives_each_cell_the_right_one(layout):
    masks = np.ravel(LAYOUTS[layout])
    assert len(set(masks) - {-1}) == (masks >= 0).sum() == int(layout[-2:])
    mask = np.random.default_rng(1).random((24, 30)) < (0.2 if layout == "corners16" else 0.7)
    ids = tw.Autotiler.from_sheet(layout, joins_border=False).tiles(mask)
    for y, x in np.ndindex(mask.shape):
        assert (None if ids[y, x] < 0 else masks[ids[y, x]]) == wanted(mask, x, y, layout)


def test_a_block_of_nine_makes_even_ledges_and_posts_with_their_tops():
    block = tw.Autotiler.from_sheet([row[:3] for row in LAYOUTS["sides16"][:3]], joins_border=False)
    assert block.tiles(np.ones((1, 9), bool)).tolist() == [[0, *[1] * 7, 2]]
    assert block.tiles(np.ones((9, 1), bool)).T.tolist() == [[0, *[3] * 7, 6]]


def test_a_layout_may_lie_in_a_larger_sheet():
    walls = tw.Autotiler.from_sheet("sides16", first=12, columns=10, empty=99, joins_border=False)
    assert walls.tiles([[True, True, False, True]]).tolist() == [[42, 44, 99, 45]]
    assert walls.ids_of(1) == walls.ids
    assert tw.Autotiler.from_sheet("sides16").tiles([[1, 1], [1, 1]]).tolist() == [[5, 5], [5, 5]]


@pytest.mark.parametrize("layout", ["godot47", "sides16", "corners16"])
def test_single_edits_give_what_the_whole_mask_would(tmp_path, layout):
    random, walls = np.random.default_rng(2), tw.Autotiler.from_sheet(layout, empty=50)
    mask = random.random((9, 40)) < 0.2
    sheet = tiled.write_image(tmp_path / "sheet.png", np.zeros((8, 8, 4), np.uint8))
    with tw.Game() as game:
        ground = game.scene.create_map(walls.tiles(mask), sheet, 1).layers[0]
        for x, y in random.integers(0, (40, 9), (60, 2)).tolist():
            mask[y, x] = layout == "corners16" or not mask[y, x]
            ground.paint((x, y), walls, mask[y, x])
            assert (ground.cells == walls.tiles(mask)).all()
        ground.paint(np.ones(mask.shape, bool), walls, False)
        assert (ground.cells == 50).all()


def test_painting_leaves_other_tiles_alone():
    walls = tw.Autotiler.from_sheet("sides16", joins_border=False)
    assert walls.paint([[70, -1, 15, 71]], [[False, True, False, False]]).tolist() == [[70, 12, 14, 71]]


def write_set(folder, kind, sides, colors=("Grass", "Sand"), chances=None):
    wang = [element("wangtile", tileid=n, wangid=",".join(map(str, each))) for n, each in enumerate(sides)]
    terrain = element(
        "wangset", *(element("wangcolor", name=name) for name in colors), *wang, name="Land", type=kind
    )
    tiles = [tiled.tile(n, probability=chance) for n, chance in (chances or {}).items()]
    tiled.write_image(folder / "tiles.png", np.zeros((80, 80, 4), np.uint8))
    path = folder / "land.tsx"
    path.write_text(tiled.tileset(*tiles, element("wangsets", terrain)))
    return path


def corner_sides(count):
    return [(0, a, 0, b, 0, c, 0, d) for a, b, c, d in np.array(list(np.ndindex((count,) * 4))) + 1]


def test_a_corner_set_of_three_terrains_fits_at_every_corner(tmp_path):
    sides = np.array(corner_sides(3))
    land = tw.Autotiler.from_tileset(write_set(tmp_path, "corner", sides, ("Water", "Sand", "Grass")))
    terrain = np.random.default_rng(3).choice([1, 2, 3], (12, 12), p=(0.8, 0.15, 0.05))
    brush = np.zeros((12, 12), bool)
    brush[4, 7] = True
    painted = land.paint(land.tiles(terrain), brush, "Water")
    assert (
        set(sides[painted[4, 7], 1::2]) == {1}
        and (sides[land.tiles(terrain)][terrain == 3][:, 1::2] == 3).all()
    )
    assert (land.ids_of("Water"), land.ids_of(3)) == ((0,), (80,))
    for ids in (land.tiles(terrain), painted):
        at = sides[ids]
        assert (at[:, :-1, (1, 3)] == at[:, 1:, (7, 5)]).all() and (
            at[:-1, :, (3, 5)] == at[1:, :, (1, 7)]
        ).all()


@pytest.mark.parametrize(("inside", "outside"), [(1, 0), (2, 1), (1, 2)])
def test_a_mixed_set_knows_its_blob_from_its_ground(tmp_path, inside, outside):
    sides = [[inside if bits >> bit & 1 else outside for bit in range(8)] for bits in BLOBS]
    path = write_set(tmp_path, "mixed", sides, ("A", "B")[: max(inside, outside)])
    mask = np.random.default_rng(4).random((12, 12)) < 0.7
    ids = tw.Autotiler.from_tileset(path, joins_border=False).tiles(mask)
    for y, x in np.ndindex(mask.shape):
        bits = wanted(mask, x, y, "47")
        assert ids[y, x] == (BLOBS.index(bits or 0) if outside or bits is not None else -1)


def test_an_edge_set_in_json_on_a_map_with_two_tilesets(tmp_path):
    wang = [{"tileid": n, "wangid": [0, 0, n & 1, 0, 0, 0, n >> 1, 0]} for n in (1, 2, 3)]
    sheet = {"name": "a", "firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}
    roads = sheet | {
        "firstgid": 5,
        "wangsets": [{"name": "Road", "type": "edge", "colors": [{}], "wangtiles": wang}],
    }
    path = tiled.write_json_map(tmp_path, tiled.json_layer([[0] * 5]), size=(5, 1), tilesets=[sheet, roads])
    with tw.Game() as game:
        level = game.scene.load_map(path)
        level.layers[0].paint((1, 0, 3, 1), level.autotiler("Road", joins_border=False))
        assert level.layers[0].cells.tolist() == [[-1, 5, 7, 6, -1]]
        with pytest.raises(LookupError, match="Did you mean 'Road'"):
            level.autotiler("Roads")


def test_probabilities_weigh_the_choice_which_depends_only_on_place_and_seed(tmp_path):
    path = write_set(tmp_path, "corner", [(0, 1) * 4] * 3, ("Grass",), {1: 0.25, 2: 0})
    ids = tw.Autotiler.from_tileset(path, seed=7).tiles(np.ones((100, 100), bool))
    assert abs((ids == 1).mean() - 0.2) < 0.015 and not (ids == 2).any()
    assert np.flatnonzero(ids[0, :19]).tolist() == [0, 3, 4, 6, 17, 18]
    assert (
        tw.Autotiler.from_tileset(path, seed=7).tiles(np.ones((5, 5), bool), origin=(30, 9))
        == ids[9:14, 30:35]
    ).all()
    assert (tw.Autotiler.from_tileset(path, seed=8).tiles(np.ones((100, 100), bool)) != ids).any()


def test_the_terrains_of_an_old_tileset(tmp_path):
    tiles = tiled.tile(0, terrain="0,0,0,0"), tiled.tile(1, terrain=",0,,0"), tiled.tile(2, terrain="0,,0,")
    path = tmp_path / "old.tsx"
    path.write_text(tiled.tileset(element("terraintypes", element("terrain", name="Sand")), *tiles))
    assert tw.Autotiler.from_tileset(path).tiles([[0, 0, 1, 0]]).tolist() == [[-1, 1, 0, 2]]


def test_mistakes_are_named(tmp_path):
    walls = tw.Autotiler.from_sheet("blob47")
    (tmp_path / "plain.tsj").write_text(json.dumps({"type": "tileset", "tiles": []}))
    for call, error, message in [
        (lambda: tw.Autotiler.from_sheet("godot"), ValueError, "Did you mean 'godot"),
        (lambda: tw.Autotiler.from_sheet("sides16", first=7, columns=8), ValueError, "does not fit"),
        (lambda: walls.tiles([[0.5]]), TypeError, "booleans or whole numbers"),
        (lambda: walls.tiles([[0, 2]]), ValueError, "no terrain 2, at row 0, column 1"),
        (lambda: walls.paint([[0]], [[True]], "lava"), ValueError, "lava"),
        (lambda: tw.Autotiler.from_tileset(tmp_path / "plain.tsj"), LookupError, "no terrain sets"),
        (
            lambda: tw.Autotiler.from_tileset(write_set(tmp_path, "edge", [[9] * 8])),
            tw.AssetError,
            "'Land', tile 0",
        ),
    ]:
        with pytest.raises(error, match=message):
            call()
