"""Whole maps as pictures: exact values, and the same maps beside Tiled's own rasteriser."""

import numpy as np
import pytest
from support import tiled
from support.map_pictures import differences, picture_of, random_rows, rasterised
from support.tiled import (
    COLORS,
    FLIP_DIAGONAL,
    FLIP_X,
    FLIP_Y,
    TURN_120,
    element,
    layer,
    objects,
    thing,
    tile,
    tileset,
    write_map,
)

import tickwright as tw
from tickwright.cli import map_picture
from tickwright.testing import Driver

FLIPS = [x | y | d for d in (0, FLIP_DIAGONAL) for y in (0, FLIP_Y) for x in (0, FLIP_X)]
ORDERS = ["right-down", "right-up", "left-down", "left-up"]


def sheet(folder, width, height, *children, **attributes):
    name = f"{width}x{height}.png"
    tiled.write_sheet(folder / name, width, height, attributes.get("margin", 0), attributes.get("spacing", 0))
    return tileset(*children, image=name, tilewidth=width, tileheight=height, **attributes)


def grid_map(tile_size, cell_size, flips=(0,), offset=(0, 0), **attributes):
    """A map that is several chunks wide and high, so that the order across their borders shows."""

    def write(folder):
        head = sheet(folder, *tile_size, element("tileoffset", x=offset[0], y=offset[1]))
        cells = {"tilewidth": cell_size[0], "tileheight": cell_size[1]}
        content = layer(random_rows(37, 35, flips))
        return write_map(folder, content, tilesets=head, size=(37, 35), **cells, **attributes)

    return write


def infinite_map(orientation):
    blocks = {(-48, -16): random_rows(16, 16), (-32, 0): random_rows(16, 16), (16, 16): random_rows(16, 3)}
    content = tiled.chunked_layer(blocks)
    return lambda folder: write_map(folder, content, orientation=orientation, infinite=1, hexsidelength=4)


def layered_map(folder):
    head = sheet(folder, 8, 8, margin=2, spacing=3) + tileset(
        tile(3, element("image", source="tiles.png")), image=None, firstgid=5, name="loose"
    )
    keyed = element("imagelayer", element("image", source="8x8.png", trans="ff00ff"), offsetx=40, offsety=-3)
    sky = element("imagelayer", element("image", source="tiles.png"), repeatx=1, offsetx=5)
    group = element("group", layer([[0, 8], [2, 3]], offsetx=-6, opacity=0.5), offsety=5, tintcolor="#80ff40")
    hidden = layer([[4] * 9], visible=0)
    return write_map(folder, sky, layer(random_rows(9, 7)), group, keyed, hidden, tilesets=head, size=(9, 7))


def object_map(orientation, alignment="unspecified", order="topdown"):
    things = [
        thing(1, gid=1, x=24, y=40),
        thing(2, gid=2 | FLIP_X, x=20, y=36, width=8, height=8),
        thing(3, gid=3 | FLIP_Y, x=40, y=16, width=8, height=8, rotation=90),
        thing(4, gid=4, x=8, y=16, visible=0),
    ]
    head = tileset(element("tileoffset", x=2, y=-1), objectalignment=alignment)
    content = objects(*things, draworder=order, offsetx=3)
    return lambda folder: write_map(folder, content, tilesets=head, size=(8, 8), orientation=orientation)


FIXTURES = {
    "flips": grid_map((8, 8), (8, 8), FLIPS),
    "flips of oblong tiles": grid_map((6, 12), (8, 8), FLIPS),
    "small tiles with an offset": grid_map((4, 6), (8, 8), offset=(1, -1)),
    **{f"large tiles {order}": grid_map((14, 12), (8, 8), renderorder=order) for order in ORDERS},
    "tall tiles right-up": grid_map((8, 14), (8, 8), renderorder="right-up"),
    "isometric": grid_map((16, 20), (16, 8), [0, FLIP_X], orientation="isometric"),
    "isometric, wide": grid_map((28, 12), (16, 8), FLIPS, (-6, 2), orientation="isometric"),
    **{
        f"{orientation} {axis} {index}": grid_map(
            (16, 18),
            (16, 12),
            [0, FLIP_X, FLIP_Y],
            orientation=orientation,
            staggeraxis=axis,
            staggerindex=index,
            hexsidelength=6,
        )
        for orientation in ("staggered", "hexagonal")
        for axis in "xy"
        for index in ("odd", "even")
    },
    "staggered flips": grid_map((8, 8), (8, 8), FLIPS, orientation="staggered"),
    "hexagons turned": grid_map(
        (8, 8), (12, 12), [FLIP_DIAGONAL | TURN_120 | FLIP_X], orientation="hexagonal"
    ),
    **{f"infinite {name}": infinite_map(name) for name in ("orthogonal", "isometric", "hexagonal")},
    "layers": layered_map,
    "objects": object_map("orthogonal"),
    "objects by index": object_map("orthogonal", "topright", "index"),
    "isometric objects": object_map("isometric"),
}


@pytest.mark.parametrize("name", FIXTURES)
def test_our_maps_look_as_tiled_draws_them(tmp_path, name):
    path = FIXTURES[name](tmp_path)
    ours, theirs = picture_of(path), rasterised(path, tmp_path)
    assert ours.any()
    if name == "infinite isometric":  # Tiled 1.8 puts the frame of such a map off to one side
        ours, theirs = (picture[:, picture.any(axis=(0, 2))] for picture in (ours, theirs))
    assert not differences(ours, theirs).any()


@pytest.mark.parametrize("flips", FLIPS)
def test_flips(tmp_path, flips):
    expected = tiled.tile_pixels(0, 8, 8)
    expected = expected.swapaxes(0, 1) if flips & FLIP_DIAGONAL else expected
    expected = expected[:: -1 if flips & FLIP_Y else 1, :: -1 if flips & FLIP_X else 1]
    assert np.array_equal(picture_of(write_map(tmp_path, layer([[1 | flips]]), size=(1, 1))), expected)


@pytest.mark.parametrize(("order", "front"), list(zip(ORDERS, [3, 1, 2, 0], strict=True)))
def test_the_render_order_holds_across_the_corner_of_four_chunks(tmp_path, order, front):
    content = tiled.chunked_layer({(31, 31): [[1, 2], [3, 4]]})
    path = write_map(tmp_path, content, tilesets=sheet(tmp_path, 16, 16), renderorder=order, infinite=1)
    assert tuple(picture_of(path)[124, 133, :3]) == COLORS[front]


@pytest.mark.parametrize(
    ("attributes", "size", "corners"),
    [
        ({"orientation": "isometric"}, (32, 16), [(8, 0), (16, 4), (0, 4), (8, 8)]),
        ({"orientation": "staggered"}, (40, 12), [(0, 0), (16, 0), (8, 4), (24, 4)]),
        (
            {"orientation": "hexagonal", "staggeraxis": "x", "hexsidelength": 8},
            (28, 20),
            [(0, 0), (12, 4), (0, 8), (12, 12)],
        ),
    ],
)
def test_where_tiles_are_drawn(tmp_path, attributes, size, corners):
    content, head = layer([[1, 2], [3, 4]]), sheet(tmp_path, 4, 4, margin=1, spacing=2)
    picture = picture_of(write_map(tmp_path, content, tilesets=head, size=(2, 2), tilewidth=16, **attributes))
    expected = np.zeros((size[1], size[0], 4), np.uint8)
    for index, (x, y) in enumerate(corners):
        expected[y + 4 : y + 8, x : x + 4] = tiled.tile_pixels(index, 4, 4)
    assert np.array_equal(picture, expected)


@pytest.mark.parametrize(("flags", "degrees"), [(FLIP_DIAGONAL, 60), (TURN_120, 120)])
def test_hexagons_turn_clockwise(tmp_path, flags, degrees):
    cells = {"tilewidth": 40, "tileheight": 40, "orientation": "hexagonal", "hexsidelength": 20}
    head = sheet(tmp_path, 12, 12, element("tileoffset", x=14, y=-14))
    picture = picture_of(write_map(tmp_path, layer([[3 | flags]]), tilesets=head, size=(1, 1), **cells))
    x, y = tw.Vec2(-5, -5).rotated(degrees) + (20, 20)
    assert picture[int(y), int(x), 0] > 150


def test_sub_rectangles_scaled_to_the_grid(tmp_path):
    part = tile(5, element("image", source="tiles.png"), x=10, y=10, width=2, height=4)
    stretched = tileset(part, image=None, tilerendersize="grid")
    fitted = tileset(part, image=None, tilerendersize="grid", fillmode="preserve-aspect-fit", firstgid=11)
    picture = picture_of(write_map(tmp_path, layer([[6, 16]]), tilesets=stretched + fitted, size=(2, 1)))
    assert picture[4, :, 3].tolist() == [255] * 8 + [0, 0, 255, 255, 255, 255, 0, 0]
    assert {tuple(pixel) for pixel in picture[picture[..., 3] > 0].tolist()} == {(*COLORS[3], 255)}


def test_a_transparent_colour_tint_and_opacity(tmp_path):
    head = tileset(element("image", source="tiles.png", trans="ffffff"), image=None)
    content = layer([[1]], tintcolor="#ff00ff", opacity=0.5)
    picture = picture_of(write_map(tmp_path, content, tilesets=head, size=(1, 1)))
    assert picture[0, 0, 3] == 0
    assert np.allclose(picture[4, 4], (220, 0, 40, 128), atol=2)


def test_a_picture_drawn_in_pieces_is_the_same(tmp_path, monkeypatch):
    path = layered_map(tmp_path)
    whole = picture_of(path)
    monkeypatch.setattr(map_picture, "PIECE", 27)
    assert np.array_equal(picture_of(path), whole)


@pytest.mark.parametrize("texture_filter", ["linear", "nearest"])
def test_no_seam_shows_between_tiles_or_chunks_while_the_camera_pans(tmp_path, texture_filter):
    pixels = np.full((16, 16, 4), (255, 0, 0, 255), np.uint8)
    pixels[:8, :8] = (0, 255, 0, 255)
    tiled.write_image(tmp_path / "tiles.png", pixels)
    settings = tw.Settings(window_width=60, window_height=40, renderer="cpu", texture_filter=texture_filter)
    with tw.Game(settings) as game:
        game.scene.load_map(write_map(tmp_path, layer([[1] * 48] * 48), size=(48, 48)))
        driver, camera = Driver(game), game.scene.camera
        for step in range(12):
            camera.zoom, camera.position = (1, 1.37, 0.6)[step % 3], (250.1 + 0.3 * step, 251 + 0.3 * step)
            driver.run(1)
            assert (driver.screenshot() == (0, 255, 0, 255)).all()
