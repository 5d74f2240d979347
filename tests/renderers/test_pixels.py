"""Both renderers against values worked out beforehand, and against each other."""

import math

import numpy as np
import pytest
from support.pictures import (
    BLACK,
    BLUE,
    GREEN,
    RED,
    SCENES,
    WHITE,
    ball,
    block,
    corners,
    floats,
    packet,
    sprites,
    tiles,
)

from tickwright.frame.looks import ADDITIVE, FLIP_X, FLIP_Y, HIDDEN, LINEAR, SCREEN, TRANSPOSE, UNLIT, Y_SORT
from tickwright.frame.packet import (
    Box,
    CameraView,
    ChunkDraw,
    Circle,
    Light,
    Line,
    Polygon,
    ScenePacket,
    Stamp,
    Text,
    TextStyle,
)
from tickwright.frame.resources import Texture
from tickwright.settings import View
from tickwright.text.layout import lay_out


def at(picture, x, y):
    return tuple(picture[y, x].tolist())


def near(*channels, by=1):
    return pytest.approx((*channels, 255), abs=by)


def extent(picture):
    ys, xs = picture[..., :3].any(axis=2).nonzero()
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


@pytest.mark.parametrize("name", SCENES)
def test_the_renderers_agree_within_the_stated_tolerance(gpu, cpu, name):
    frame = SCENES[name]()
    picture = gpu.render(frame)
    difference = np.abs(picture.astype(int) - cpu.render(frame))[..., :3]
    assert picture[..., :3].std() > 20
    assert difference.mean() < 1
    assert (difference.max(axis=2) > 8).mean() < 0.02
    assert (difference.max(axis=2) > 48).mean() < 0.001


def test_tint_alpha_and_additive_blending(renderer):
    picture = renderer.render(
        packet(
            block(0, 0, 4, 4, (200, 100, 50, 255), corners()),
            block(8, 0, 4, 4, (255, 0, 0, 128)),
            block(16, 0, 4, 4, (200, 0, 0, 128), corners(), flags=ADDITIVE),
            block(24, 0, 4, 4, (255, 255, 255, 128), corners()),
            clear_color=(100, 100, 100, 255),
        )
    )
    assert (at(picture, 0, 0), at(picture, 3, 3)) == ((200, 0, 0, 255), (200, 100, 50, 255))
    assert at(picture, 8, 0) == near(178, 50, 50)
    assert at(picture, 16, 0) == near(200, 100, 100)
    assert at(picture, 24, 3) == near(50, 50, 178, by=2)
    assert at(picture, 4, 0) == (100, 100, 100, 255)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, (RED, GREEN, BLUE)),
        ({"flags": FLIP_X}, (GREEN, RED, WHITE)),
        ({"flags": FLIP_Y}, (BLUE, WHITE, RED)),
        ({"flags": TRANSPOSE}, (RED, BLUE, GREEN)),
        ({"flags": TRANSPOSE | FLIP_X}, (BLUE, RED, WHITE)),
        ({"rotations": [90]}, (BLUE, RED, WHITE)),
        ({"rotations": [80]}, (BLUE, RED, WHITE)),
        ({"rotations": [90], "flags": FLIP_X}, (WHITE, GREEN, BLUE)),
        ({"scales": [(-1, 1)]}, (GREEN, RED, WHITE)),
        ({"source": (1, 0, 1, 2)}, (GREEN, GREEN, WHITE)),
    ],
)
def test_flips_turns_and_regions(renderer, options, expected):
    picture = renderer.render(packet(sprites([(16, 16)], 16, corners(), **options)))
    assert (at(picture, 12, 12), at(picture, 20, 12), at(picture, 12, 20)) == expected


def test_pivot_and_camera(renderer):
    assert extent(renderer.render(packet(Stamp(None, 16, 16, 8, 2, rotation=90, pivot=(0, 0))))) == (
        14,
        16,
        16,
        24,
    )
    turned = packet(block(102, 100, 4, 1), camera=CameraView(100, 100, 2, 90))
    assert extent(renderer.render(turned)) == (16, 4, 18, 12)


def test_linear_filtering_blends_but_never_bleeds(renderer):
    picture = renderer.render(packet(block(0, 0, 32, 32, texture=corners(), flags=LINEAR)))
    assert at(picture, 15, 0) == near(135, 120, 0, by=3)
    region = renderer.render(packet(block(0, 0, 32, 32, texture=corners(False), source=(1, 0, 1, 1))))
    assert (region == GREEN).all()
    hidden = Texture([[RED, (0, 255, 0, 0)]], False)
    assert not renderer.render(packet(block(0, 0, 32, 32, texture=hidden)))[..., 1].any()


def test_order_is_screen_then_layer_then_y_then_calls(renderer):
    def top(*items):
        return at(renderer.render(packet(*items)), 8, 8)

    chunk = tiles(1, 1, None)
    kinds = [
        lambda color, **more: block(0, 0, 16, 16, color, **more),
        lambda color, **more: sprites([(8, 8)], 16, tint=color, **more),
        lambda color, **more: Circle(8, 8, 6, color, **more),
        lambda color, **more: ChunkDraw(chunk, 0, 0, color, **more),
        lambda color, **more: Polygon(floats([(0, 0), (30, 0), (0, 30)]), color, **more),
    ]
    for one, other in zip(kinds, kinds[1:] + kinds[:1], strict=True):
        assert top(one(RED), other(GREEN)) == GREEN
        assert top(one(RED), other(GREEN, layer=-1)) == RED
        assert top(one(RED, flags=SCREEN, layer=-9), other(GREEN, layer=9)) == RED
        assert top(one(RED), other(GREEN, flags=HIDDEN)) == RED
    crowd = sprites([(8, 9), (8, 9), (8, 7)], 16, tint=[RED, GREEN, BLUE], flags=Y_SORT)
    assert top(block(0, 0, 16, 16), crowd) == GREEN
    assert top(crowd, block(0, 0, 16, 16)) == WHITE


def test_scenes_borders_and_fade(renderer):
    frame = packet(block(-99, -99, 999, 999, RED), size=(32, 16), view=View(8, 8, border_color="#0000ff"))
    frame.scenes.append(ScenePacket([CameraView(100, 100)], [block(100, 100, 4, 4, GREEN, layer=-5)]))
    picture = renderer.render(frame)
    assert [at(picture, x, 8) for x in (7, 8, 15, 16, 23, 24)] == [BLUE, RED, RED, GREEN, GREEN, BLUE]
    frame.fade = 0.5
    assert at(renderer.render(frame), 8, 8) == near(127, 0, 0)


def test_a_clear_background_gives_straight_alpha(renderer):
    picture = renderer.render(packet(block(0, 0, 4, 4, (255, 0, 0, 128)), clear_color=(0, 0, 0, 0)))
    assert (at(picture, 0, 0), at(picture, 9, 9)) == ((255, 0, 0, 128), (0, 0, 0, 0))


@pytest.mark.parametrize(
    ("shape", "area"),
    [
        (Box(10.5, 10.25, 40, 30), 1200),
        (Box(10, 10, 40, 30, stroke=2, rotation=30), 1200 - 36 * 26),
        (Box(10, 10, 40, 30, radius=10), 800 + 100 * math.pi),
        (Circle(50, 50, 30), 900 * math.pi),
        (Circle(50, 50, 30, stroke=4), (900 - 676) * math.pi),
        (Line(10, 10, 70, 90, width=0.5), 50),
        (Polygon(floats([(5, 5), (195, 5), (100, 100), (195, 195), (5, 195)])), 190 * 190 * 0.75),
        (Polygon(floats([(-50, -50), (150, -50), (150, 100), (-50, 100)])), 15000),
        (Polygon(floats([(10, 10), (70, 90)]), stroke=4, closed=False), 400 + 4 * math.pi),
    ],
)
def test_shapes_cover_their_true_area(renderer, shape, area):
    red = renderer.render(packet(shape, size=(200, 200)))[..., 0]
    # Qt places edges to a 64th of a pixel, which tells on a thin line.
    assert red.sum() / 255 == pytest.approx(area, rel=0.03, abs=2)


def test_text_fills_what_was_measured_and_stays_crisp_when_enlarged(renderer):
    width, height = lay_out("HÉH", TextStyle()).size
    soft = []
    for ratio in (1, 4):
        picture = renderer.render(packet(Text("HÉH", 4, 4), size=(48, 32), ratio=ratio))
        left, top, right, bottom = (side / ratio - 4 for side in extent(picture))
        assert 0 <= left < 2 and width - 2 < right <= width + 0.5
        assert -1 <= top < 2 and bottom < height
        red = picture[..., 0]
        soft.append(((red > 20) & (red < 235)).sum() / (red > 20).sum())
    assert soft[1] < soft[0] / 2


def test_light_follows_its_formula_and_stops_at_walls(renderer):
    def lit(*lights, walls=()):
        items = block(0, 0, 64, 64), block(0, 0, 2, 2, GREEN, flags=UNLIT), block(1, 1, 2, 2, RED)
        lighting = {"ambient": (20, 20, 20, 255), "lights": list(lights), "occluders": [floats(walls)]}
        return renderer.render(packet(*items, size=(64, 64), lit=lighting))

    for picture in (lit(), lit(Light(32.5, 32.5, 20, RED))):
        assert (at(picture, 0, 0), at(picture, 1, 1)) == (GREEN, (20, 0, 0, 255))
        assert at(picture, 60, 32) == (20, 20, 20, 255)
    assert at(picture, 42, 32) == near(20 + 255 / 4, 20, 20)
    beam = lit(Light(32.5, 32.5, 20, falloff=1, direction=90, cone=60))
    assert (at(beam, 32, 42)[0], at(beam, 42, 32)[0], at(beam, 32, 22)[0]) == pytest.approx(
        (148, 20, 20), abs=1
    )
    for shadows, behind in ((True, 20), (False, 84)):
        walled = lit(Light(32.5, 32.5, 20, shadows=shadows), walls=[(27, 28, 27, 37)])
        assert (at(walled, 22, 32)[0], at(walled, 42, 32)[0]) == pytest.approx((behind, 84), abs=1)


@pytest.mark.parametrize("zoom", [1, 1.7, 3])
def test_snapped_sprites_keep_their_distance_while_the_camera_pans(renderer, zoom):
    pair = sprites([(10.2, 8), (20.7, 8)], 3, Texture([[WHITE]]), tint=[RED, GREEN])
    places = set()
    for frame in range(20):
        camera = CameraView(12 + 0.3 * frame, 8, zoom, snap=True)
        row = renderer.render(packet(pair, size=(80, 16), camera=camera))[8]
        places.add((row[:, 0].argmax(), row[:, 1].argmax()))
    assert len(places) > 5
    assert len({second - first for first, second in places}) == 1


@pytest.mark.parametrize(("snap", "nearest"), [(True, False), (False, True), (False, False)])
@pytest.mark.parametrize("rotation", [0, 17])
def test_tiles_have_no_seams_at_any_zoom(renderer, snap, nearest, rotation):
    sheet = np.full((6, 6, 4), RED, np.uint8)
    sheet[1:5, 1:5] = GREEN
    chunk = tiles(8, 8, Texture(sheet, nearest), side=4, source=(1, 1, 4, 4))
    chunks = [ChunkDraw(chunk, 64_000 + x, y, (255, 255, 255, 128)) for x in (-32, 0) for y in (-32, 0)]
    for step, zoom in enumerate([0.83, 1, 1.25, 1.5, 2, 2.37, 3.1416]):
        camera = CameraView(64_000 + 0.3 * step, 0.25 * step, zoom, rotation, snap)
        picture = renderer.render(packet(*chunks, camera=camera))
        assert np.abs(picture.astype(int) - (0, 128, 0, 255)).max() <= 2, zoom


def test_a_window_may_shrink_to_nothing_and_come_back(renderer):
    items = block(10, 10, 99, 99, texture=ball()), Text("Hi", 0, 0)
    lighting = {"ambient": (99, 99, 99, 255), "lights": [Light(50, 50, 80)]}
    pictures = [
        renderer.render(packet(*items, size=size, view=View(320, 180), lit=lighting))
        for size in [(800, 600), (0, 0), (800, 0), (1, 1), (800, 600)]
    ]
    assert [picture.shape[:2] for picture in pictures[:4]] == [(600, 800), (1, 1), (1, 800), (1, 1)]
    assert pictures[0][..., :3].any()
    assert np.array_equal(pictures[0], pictures[4])


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, 1e30])
def test_numbers_that_mean_nothing_draw_nothing(renderer, bad):
    items = [
        sprites([(bad, 0), (0, bad)], 8, ball()),
        Stamp(None, 0, 0, bad, 4),
        Circle(bad, 0, 4),
        Line(0, 0, bad, bad),
        Polygon(floats([(0, 0), (9, bad), (9, 0)])),
        Polygon(floats([]).reshape(0, 2)),
        Text("a", bad, 0),
        Text("a", 0, 0, TextStyle(size=bad)),
        Text("a", 0, 0, outline=bad, scale=(bad, 1)),
        ChunkDraw(tiles(1, 1, None), bad, 0),
        ChunkDraw(tiles(0, 0, None)),
        block(30, 30, 2, 2, flags=SCREEN),
    ]
    lights = [Light(bad, 0, 9), Light(0, 0, 9, direction=bad), Light(0, 0, 9)]
    lighting = {"ambient": BLACK, "lights": lights, "occluders": [floats([(bad, 0, 1, 1)])]}
    for options in ({}, {"lit": lighting}, {"camera": CameraView(-bad, 0, 1, bad, True)}):
        assert extent(renderer.render(packet(*items, **options))) == (30, 30, 32, 32)


def test_a_picture_far_larger_than_the_window(renderer):
    assert (renderer.render(packet(block(-9000, -9000, 40_000, 40_000, texture=corners()))) == RED).all()


@pytest.mark.parametrize("side", [1, 1100])
def test_a_whole_texture_takes_nothing_from_its_neighbours(renderer, side):
    red, green, blue = (Texture(np.full((2, side, 4), color), False) for color in (RED, GREEN, BLUE))
    items = [block(-9.3, -9.3, 50, 50, texture=texture) for texture in (red, green, blue, green)]
    assert (renderer.render(packet(*items)) == GREEN).all()
