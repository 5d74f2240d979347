import gc
import weakref

import numpy as np
import pytest
from support.pictures import GREEN, RED, WHITE, block, packet, sprites, tiles

from tickwright.frame.effects import Shading
from tickwright.frame.looks import TRANSPOSE
from tickwright.frame.packet import CameraView, ChunkDraw, Stamp
from tickwright.frame.resources import Shader, Texture
from tickwright.renderers.plan import Planner
from tickwright.renderers.shrink import shrink


def grey(values, nearest=None):
    return Texture(np.dstack([values] * 3 + [np.full_like(values, 255)]), nearest)


def noise(side, nearest=None):
    return grey(np.random.default_rng(5).integers(0, 2, (side, side)) * 255, nearest)


def checks(side, nearest=None):
    return grey(np.indices((side, side)).sum(axis=0) % 2 * 255, nearest)


@pytest.mark.parametrize("nearest", [False, True])
@pytest.mark.parametrize("zoom", [0.5, 0.31, 0.13, 0.07])
@pytest.mark.parametrize("kind", ["sprite", "turned", "tiles"])
def test_a_fine_pattern_stays_an_even_grey_as_the_camera_pans(renderer, kind, zoom, nearest):
    if kind == "tiles":
        item = ChunkDraw(tiles(16, 16, checks(32, nearest), side=32), -256, -256)
    else:
        item = Stamp(checks(512, nearest), 0, 0, 512, 512, rotation=30 * (kind == "turned"))
    for x in (0, 0.4, 1.7):
        picture = renderer.render(packet(item, size=(16, 16), camera=CameraView(x, x / 2, zoom)))
        assert np.abs(picture[..., 0] - 127.5).max() < 14


@pytest.mark.parametrize("zoom", [0.7, 0.3, 0.11, 0.02])
@pytest.mark.parametrize("snap", [False, True])
def test_tiles_take_nothing_from_their_neighbours_on_the_sheet_and_leave_no_seams(renderer, zoom, snap):
    sheet = np.full((41, 43, 4), RED)
    sheet[7:20, 11:24] = GREEN
    chunk = tiles(32, 32, Texture(sheet, snap), side=13, source=(11, 7, 13, 13))
    items = [ChunkDraw(chunk, 416 * x, 416 * y) for x in (-1, 0) for y in (-1, 0)]
    for rotation in (0, 17):
        camera = CameraView(0.37, 3.1, zoom, rotation, snap)
        assert (renderer.render(packet(*items, size=(10, 10), camera=camera)) == GREEN).all()


def test_frames_and_pictures_of_one_batch_each_keep_their_own_colour(renderer):
    colors = np.random.default_rng(2).integers(0, 256, (6, 4)) | (0, 0, 0, 255)
    sheet = Texture(np.tile(colors[:5].repeat(50, axis=0), (50, 1, 1)))
    frames = sprites(
        [(4 * i, 0) for i in range(5)], 4, sheet, pivot=0, source=[(50 * i, 0, 50, 50) for i in range(5)]
    )
    other = block(20, 0, 4, 4, texture=Texture(np.full((90, 70, 4), colors[5])))
    assert (renderer.render(packet(frames, other, size=(24, 4))) == colors.repeat(4, axis=0)).all()


def test_clear_pixels_do_not_darken_or_stain_an_edge(renderer):
    pixels = np.full((64, 64, 4), (255, 0, 0, 0))
    pixels[:, ::2] = WHITE
    pixels[::2, 1::2] = 0
    shown = packet(block(0, 0, 7, 7, texture=Texture(pixels)), size=(7, 7), clear_color=WHITE)
    assert renderer.render(shown).min() >= 254


@pytest.mark.parametrize("flags", [0, TRANSPOSE])
def test_only_the_axis_that_is_shrunk_is_averaged(renderer, flags):
    rows = np.arange(8)[:, None] * 30
    texture = grey(rows + (np.arange(64) % 8 == 0) * 40)
    picture = renderer.render(packet(block(0, 0, 8, 8, texture=texture, flags=flags), size=(8, 8)))[..., 0]
    assert np.abs((picture.T if flags else picture) - (rows + 5)).max() <= 1


@pytest.mark.parametrize("zoom", [1, 1.5, 3])
def test_pixel_art_at_zoom_1_and_above_has_only_its_own_colours_even_when_squashed(renderer, zoom):
    art = noise(32, nearest=True)
    items = block(0, 0, 9, 32, texture=art), ChunkDraw(tiles(2, 2, art, side=16), 9, 0)
    for rotation in (0, 3):
        picture = renderer.render(packet(*items, camera=CameraView(16, 16, zoom, rotation)))
        assert set(np.unique(picture[..., 0])) == {0, 255}


@pytest.mark.parametrize("zoom", [0.75, 0.5, 0.25, 0.1875])
def test_the_renderers_agree(gpu, cpu, zoom):
    items = Stamp(noise(64), -32, 0, 64, 64), ChunkDraw(tiles(2, 2, noise(32, True), side=32), 0, -32)
    shown = packet(*items, size=(96, 48), camera=CameraView(0, 0, zoom, snap=True))
    assert np.abs(gpu.render(shown).astype(int) - cpu.render(shown)).max() <= 6


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (500, 3), (699, 899)])
def test_shrinking_keeps_the_mean_of_every_channel_across_its_bands(size):
    pixels = np.random.default_rng(1).integers(0, 256, (900, 700, 4), np.uint8)
    pixels[450:, :, 0] //= 4
    small = shrink(pixels, *size).astype(float)
    assert small.shape == (*size[::-1], 4)
    assert (small * small[..., 3:]).mean(axis=(0, 1))[:3] == pytest.approx(
        (pixels * pixels[..., 3:].astype(float)).mean(axis=(0, 1))[:3], rel=0.01
    )


def test_a_copy_is_made_once_only_when_needed_and_dies_with_its_texture():
    planner, texture = Planner(), noise(64)

    def shown(side):
        return planner.plan(packet(block(0, 0, side, side, texture=texture))).passes[0].quads.textures

    assert shown(64) == shown(200) == [texture]
    (copy,) = shown(16)
    assert (copy.width, copy.height) == (16, 16) and shown(17) == [copy]
    gone = weakref.ref(copy)
    copy = texture = None
    gc.collect()
    assert gone() is None


def test_a_material_is_given_the_whole_picture():
    texture = noise(64)
    both = sprites([(8, 8), (24, 8)], 16, texture)
    both.materials, both.material_numbers = (Shading(Shader("plain.wgsl", "", ())),), np.uint32([0, 1])
    quads = Planner().plan(packet(both)).passes[0].quads
    assert [quads.textures[index].width for index in quads.reference] == [16, 64]
