"""The CPU renderer's flashes, multiplying and vignette beside the GPU's, and its short cuts beside none."""

import sys

import numpy as np
import pytest
from msgspec.structs import replace
from support.pictures import RED, WHITE, ball, block, floats, packet, sprites, tiles

from tickwright.frame.effects import Vignette
from tickwright.frame.looks import ADDITIVE, MULTIPLY, SCREEN, UNLIT
from tickwright.frame.packet import CameraView, ChunkDraw, Light, Polygon, Stamp, Text
from tickwright.frame.resources import Texture
from tickwright.renderers import create_renderer
from tickwright.renderers.cpu import backdrops, chunks, copies, fragments, layer

GREY = (90, 120, 150, 255)
LIGHTING = {
    "none": {},
    "ambient": {"ambient": (60, 90, 120, 255)},
    "lamp": {"ambient": (60, 90, 120, 255), "lights": [Light(30, 20, 50, (255, 200, 90, 255))]},
}


def premultiplied(picture):
    return np.dstack([picture[..., :3] * (picture[..., 3:] / 255), picture[..., 3]])


def difference(first, second):
    return np.abs(premultiplied(first) - premultiplied(second)).max()


def heap(count, size, texture, area=(64, 48), seed=0, **fields):
    """Sprites on whole pixels, which overlap each other and the picture's edges."""
    return sprites(np.random.default_rng(seed).integers(0, area, (count, 2)), size, texture, **fields)


@pytest.mark.parametrize("lit", LIGHTING)
@pytest.mark.parametrize("flags", [0, UNLIT, ADDITIVE, MULTIPLY])
@pytest.mark.parametrize("texture", [ball(), None], ids=["picture", "solid"])
def test_flashes_agree_with_the_gpu(gpu, cpu, texture, flags, lit):
    random = np.random.default_rng(3)
    plain = heap(12, 16, texture, flags=flags, tint=[(255, 160, 90, 255), (90, 255, 200, 150)] * 6)
    colors = random.integers(0, 256, (12, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    flashing = replace(plain, flashes=floats([0, 0.3, 1, 0.8] * 3), flash_colors=colors)
    before, after = (
        packet(block(0, 0, 64, 48, GREY), item, size=(64, 48), lit=LIGHTING[lit])
        for item in (plain, flashing)
    )
    assert difference(cpu.render(after), cpu.render(before)) > 20
    assert difference(cpu.render(after), gpu.render(after)) <= 5


@pytest.mark.parametrize("lit", [*LIGHTING, "night"])
@pytest.mark.parametrize("alpha", [255, 130, 0])
def test_a_pile_of_added_sprites_agrees_with_the_gpu_far_past_white(gpu, cpu, alpha, lit):
    pile = (
        heap(60, 24, ball(), flags=ADDITIVE, tint=(255, 160, 40, 255)),
        *[block(4, 4, 30, 20, (20, 90, 250, 255), flags=ADDITIVE)] * 5,
        block(40, 30, 20, 15, (0, 0, 0, 255), flags=ADDITIVE),
    )
    lighting = LIGHTING.get(lit, LIGHTING["lamp"] | {"ambient": (20, 16, 30, 255)})
    frame = packet(*pile, size=(64, 48), lit=lighting, clear_color=(10, 20, 30, alpha))
    assert difference(cpu.render(frame), gpu.render(frame)) <= 8  # each of some 20 layers is rounded


@pytest.mark.parametrize("count", [3, 40])
def test_each_added_sprite_counts_under_a_dim_light(cpu, count):
    pile = [block(0, 0, 32, 32, (255, 200, 100, 255), flags=ADDITIVE)] * count
    lighting = {"ambient": (6, 6, 51, 255), "lights": [Light(0, 0, 4)]}
    picture = cpu.render(packet(*pile, lit=lighting, clear_color=(0, 0, 0, 255)))
    assert picture[20, 20] == pytest.approx([6 * count, 4.7 * count, min(20 * count, 255), 255], abs=1)


def test_thousands_of_tints_each_show_within_two_levels(cpu):
    tints = np.random.default_rng(5).integers(0, 256, (64 * 48, 4), np.uint8) | np.uint8([0, 0, 0, 255])
    places = np.mgrid[:48, :64][::-1].reshape(2, -1).T + 0.5
    picture = cpu.render(packet(sprites(places, 1, Texture([[WHITE]]), tint=tints), size=(64, 48)))
    errors = np.abs(picture.reshape(-1, 4).astype(int) - tints)
    assert errors.max() <= 2 and errors[:, :3].mean() < 1 and not errors[tints < 64].any()


@pytest.mark.parametrize("seed", range(30))
def test_any_mix_of_blends_light_and_flashes_agrees_with_the_gpu(gpu, cpu, seed):
    random = np.random.default_rng(seed)

    def item():
        flags = int(random.choice([0, ADDITIVE, MULTIPLY]) | random.choice([0, 0, UNLIT]))
        tint, kind = tuple(random.integers(0, 256, 4).tolist()), random.integers(4)
        if kind == 0:
            return ChunkDraw(tiles(3, 2, ball()), int(random.integers(20)), 5, tint, flags=flags)
        some = heap(6, 16, None if kind == 1 else ball(), seed=seed, flags=flags, tint=tint)
        colors = np.uint8([(*tint[2::-1], 255)] * 6)
        return replace(some, flashes=floats(random.random(6)), flash_colors=colors) if kind == 3 else some

    lit, alpha = LIGHTING[random.choice(list(LIGHTING))], int(random.choice([255, 100, 0]))
    frame = packet(*(item() for _ in range(5)), size=(64, 48), lit=lit, clear_color=(40, 90, 20, alpha))
    assert difference(cpu.render(frame), gpu.render(frame)) <= 8


def test_a_flash_comes_after_the_light(cpu):
    white = Texture([[WHITE]])
    hit = replace(sprites([(16, 16)], 32, white), flashes=floats([0.4]), flash_colors=np.uint8([RED]))
    lighting = {"ambient": (50, 100, 200, 255), "lights": [Light(0, 0, 4)]}
    assert cpu.render(packet(hit, lit=lighting))[20, 20] == pytest.approx([132, 60, 120, 255], abs=1)


@pytest.mark.parametrize("lit", LIGHTING)
@pytest.mark.parametrize("alpha", [255, 130, 0])
def test_multiplying_agrees_with_the_gpu_on_any_background(gpu, cpu, alpha, lit):
    under = block(8, 8, 40, 30, (250, 240, 200, 200))
    over = (
        heap(9, 16, ball(), flags=MULTIPLY, tint=(255, 200, 255, 190)),
        block(30, 0, 9, 48, (40, 255, 128, 128), flags=MULTIPLY),
        ChunkDraw(tiles(2, 1, ball()), 0, 30, flags=MULTIPLY),
    )
    options = {"size": (64, 48), "lit": LIGHTING[lit], "clear_color": (*GREY[:3], alpha)}
    bare, picture = cpu.render(packet(under, **options)), cpu.render(packet(under, *over, **options))
    assert np.array_equal(picture[..., 3], bare[..., 3])
    assert difference(picture, bare) > 20
    assert difference(picture, gpu.render(packet(under, *over, **options))) <= 4


@pytest.mark.parametrize("alpha", [255, 100])
@pytest.mark.parametrize(
    "vignette", [Vignette(0.8, 0.3, 0.6, (0, 0, 0, 255)), Vignette(1, 0.5, 0.05, (200, 30, 0, 180))]
)
def test_a_vignette_agrees_with_the_gpu_and_keeps_to_its_view(gpu, cpu, vignette, alpha):
    camera = CameraView(area=(0.25, 0, 0.75, 1), effects=[vignette])
    badge = block(80, 0, 4, 4, WHITE, flags=SCREEN)
    frame = packet(badge, size=(84, 47), camera=camera, clear_color=(*GREY[:3], alpha))
    picture = cpu.render(frame)
    assert difference(picture, gpu.render(frame)) <= 2
    assert np.array_equal(picture[23, 52], picture[0, 20])
    assert difference(picture[:1, 20:21], picture[:1, 21:22]) > 20
    assert tuple(picture[0, 83]) == WHITE


@pytest.mark.parametrize("flags", [0, ADDITIVE, MULTIPLY])
@pytest.mark.parametrize("count", [1500, 6000])
def test_a_crowd_looks_as_if_drawn_one_by_one(qapp, cpu, monkeypatch, count, flags):
    area = 700, 500
    sizes = np.tile([(16, 16), (8, 22), (30, 6)], (count // 3, 1))
    tints = np.tile([WHITE, (255, 90, 20, 255), (9, 200, 90, 120), (9, 9, 250, 255), RED], (count // 5, 1))
    crowd = heap(count, sizes, ball(), area, tint=tints, flags=flags)
    frame = packet(crowd, block(0, 0, 700, 9, RED), size=area, clear_color=GREY)
    shifts, real = [], copies._Sheet.draw
    monkeypatch.setattr(copies._Sheet, "draw", lambda *given: shifts.append(given[0].shifts) or real(*given))
    from_a_sheet = cpu.render(frame)
    assert len(shifts) > 2 and set(shifts) == {8 if count > 5000 else 1}
    assert sys.platform != "linux" or fragments.direct_call() is not None
    for short_cut in (
        (fragments, "direct_call", lambda: None),
        (copies, "_TALLEST_SHEET", 0),
        (copies, "_CROWD", count + 1),
    ):
        monkeypatch.setattr(*short_cut)
        with create_renderer("cpu") as plain:
            assert np.array_equal(plain.render(frame), from_a_sheet)


def test_a_translucent_throng_agrees_with_the_gpu(gpu, cpu):
    tints = np.tile([(255, 90, 20, 60), (9, 200, 90, 170), WHITE], (1100, 1))
    frame = packet(heap(3300, 16, ball(), (640, 480), tint=tints), size=(640, 480))
    assert difference(cpu.render(frame), gpu.render(frame)) <= 5


def test_loose_tiles_keep_their_order_tint_and_textures(gpu, cpu, monkeypatch):
    first, second = ball(nearest=True), Texture([[RED, WHITE]], True)
    frame = packet(
        ChunkDraw(tiles(3, 2, first), -5, 0),
        heap(5, 16, second),
        ChunkDraw(tiles(2, 2, second), 20, 11, (90, 255, 255, 200)),
        ChunkDraw(tiles(1, 1, None), 40, 30, GREY, flags=UNLIT),
        heap(5, 16, first, seed=1),
        size=(64, 48),
        lit=LIGHTING["lamp"],
    )
    assert difference(cpu.render(frame), gpu.render(frame)) <= 3
    monkeypatch.setattr(chunks, "_SMALL_TILE", 0)
    assert difference(cpu.render(frame), gpu.render(frame)) <= 3


def test_light_shows_no_seams_between_pieces(cpu, monkeypatch):
    lighting = {"ambient": (30, 40, 90, 255), "lights": [Light(300, 200, 190), Light(1250, 500, 90, RED)]}
    items = block(100, 90, 1150, 200), heap(60, 16, ball(), (1300, 540))
    frame = packet(*items, size=(1300, 540), lit=lighting)
    in_pieces = cpu.render(frame)
    monkeypatch.setattr(layer, "_ROWS", 10_000)
    assert difference(in_pieces, cpu.render(frame)) <= 2


def test_a_picture_does_not_depend_on_those_before(cpu):
    def frame(x=4, color=WHITE, texture=None, flash=0.0, lit="lamp", tip=0):
        badge = replace(sprites([(9, 30)], 16, texture or art, flags=SCREEN), flashes=floats([flash]))
        items = [block(0, 0, 64, 48, GREY), badge, Text("Hi", x, 4, color=color, flags=SCREEN)]
        items += [Polygon(floats([(0, 0), (tip, 0), (0, 9)]), flags=SCREEN)] * (tip > 0)
        return packet(*items, size=(64, 48), lit=LIGHTING[lit])

    art = ball()
    other = Texture(art.pixels[::-1])
    for change in (
        {},
        {"x": 9},
        {"color": RED},
        {"texture": other},
        {"flash": 0.5},
        {"lit": "none"},
        {"tip": 30},
    ):
        cpu.render(frame(tip=change.get("tip", 0) / 2))
        with create_renderer("cpu") as fresh:
            assert np.array_equal(cpu.render(frame(**change)), fresh.render(frame(**change)))


@pytest.mark.parametrize("lit", ["none", "lamp"])
@pytest.mark.parametrize(
    "front", [{}, {"color": (255, 255, 255, 200)}, {"flags": ADDITIVE}, {"rotation": 180}]
)
def test_a_backdrop_hides_only_what_its_opaque_rows_cover(monkeypatch, front, lit):
    hills = np.random.default_rng(5).integers(0, 256, (60, 150, 4), np.uint8)
    hills[20:45, :, 3] = hills[50:, :, 3] = 255
    sky, art = Texture([[RED, GREY]], True), Texture(hills, True)
    layers = [Stamp(art, x, 130, 300, 120, **front) for x in (20, 320)]
    items = block(0, 0, 400, 170, texture=sky), heap(30, 16, ball(), (400, 200)), *layers
    frame = packet(*items, size=(400, 200), lit=LIGHTING[lit], clear_color=GREY)
    pictures = []
    for most in (24, 0):
        monkeypatch.setattr(backdrops, "_MOST", most)
        with create_renderer("cpu") as renderer:
            pictures.append(renderer.render(frame))
            assert renderer._paintings[0][1].covered.isEmpty() == (not most)
    assert np.array_equal(*pictures)
