from itertools import pairwise

import numpy as np
import pytest
from support.fonts import EVERY_SCRIPT, SAMPLES, font, laid_out, style, width
from support.pictures import packet

from tickwright.frame.looks import SCREEN
from tickwright.frame.packet import CameraView, InlinePicture, Text
from tickwright.frame.resources import Texture
from tickwright.renderers import glyphs
from tickwright.text.fonts import built_in, face_of
from tickwright.text.raster import smooth_glyph

RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def draw(renderer, text, fonts="", at=(10, 10), size=24, ratio=1, markup=True, **fields):
    item = Text(text, *at, style(fonts, size=size, markup=markup), **fields)
    return renderer.render(packet(item, size=(400, 80), ratio=ratio))[..., :3].astype(int)


def ink(picture):
    """Return the left, top, right and bottom of what is drawn."""
    ys, xs = np.nonzero(picture.max(axis=2) > 40)
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


@pytest.mark.parametrize(
    ("fonts", "text"),
    [
        *SAMPLES.items(),
        ("emoji-layers.ttf", "😀👍🏽"),
        ("emoji-pictures.ttf", "😀👍🏽"),
        ("pixel.ttf", "Pixels"),
    ],
    ids=lambda value: value if "." in value else "",
)
def test_both_renderers_draw_the_same_within_what_was_measured(gpu, cpu, fonts, text):
    layout = laid_out(text, fonts, size=16)
    for fields in ({}, {"outline": 1.5, "outline_color": RED, "color": (80, 200, 255, 200)}):
        on_gpu, on_cpu = (draw(renderer, text, fonts, (10.3, 9.8), 16, **fields) for renderer in (gpu, cpu))
        assert np.abs(on_gpu - on_cpu).max() <= 3
        left, top, right, bottom = ink(on_gpu)
        assert 7 <= left < 22 and layout.width - 2 < right < layout.width + 14
        assert top >= 7 and bottom < layout.height + 13


def test_a_glyph_is_the_bitmap_that_harfbuzz_makes(renderer):
    layout = laid_out("あ", "japanese.otf", size=32)
    (run,) = layout.lines[0].runs
    pixels, left, top, _ = smooth_glyph(run.font, run.glyphs[0].id, 32, 0, 0)
    x, y = 10 + left, 10 + round(layout.lines[0].baseline) + top
    drawn = draw(renderer, "あ", "japanese.otf", size=32)[y : y + pixels.shape[0], x : x + pixels.shape[1], 0]
    assert np.abs(drawn - pixels[..., 3]).max() <= 1


@pytest.mark.parametrize("em", [14, 16, 20])
def test_small_letters_stand_where_large_ones_would(em):
    def middle(letter, em, shift=0):
        roboto = built_in().variant(400, False)
        pixels, left, _, _ = smooth_glyph(roboto, roboto.hb.get_nominal_glyph(ord(letter)), em, shift, 0)
        return left + np.average(np.arange(pixels.shape[1]) + 0.5, weights=pixels[..., 3].sum(axis=0))

    for letter in "tirfl":
        assert middle(letter, em) == pytest.approx(middle(letter, 400) * em / 400, abs=0.3), letter
        assert middle(letter, em, 0.5) - middle(letter, em) == pytest.approx(0.5, abs=0.2)


@pytest.mark.parametrize("size", [8, 16, 20, 24])
@pytest.mark.parametrize("ratio", [1, 1.5])
def test_a_pixel_font_has_no_grey_pixel_at_any_size_or_place(renderer, size, ratio):
    picture = draw(
        renderer, "Pixel [b]font[/b] [i]42", "pixel.ttf", (10.37, 9.5), size, ratio, pivot=(0.01, 0.1)
    )
    assert set(np.unique(picture)) == {0, 255}


def test_a_pixel_font_and_its_outline_scale_square_by_square(renderer):
    def cut(scale):
        picture = draw(renderer, "Wig 42", "pixel.ttf", size=8 * scale, outline=scale, outline_color=RED)
        left, top, right, bottom = ink(picture)
        return picture[top:bottom, left:right]

    assert np.array_equal(cut(3), cut(1).repeat(3, axis=0).repeat(3, axis=1))


@pytest.mark.parametrize("fonts", ["emoji-layers.ttf", "emoji-pictures.ttf"])
def test_an_emoji_keeps_its_colours_and_takes_only_the_opacity(renderer, fonts):
    white, green = (draw(renderer, "😀", fonts, size=40, color=color) for color in ((255,) * 4, GREEN))
    red, _, blue = white[white.any(axis=2)].mean(axis=0)
    assert np.array_equal(white, green) and red > 150 and blue < 90
    assert np.abs(draw(renderer, "😀", fonts, size=40, color=(0, 0, 0, 128)) - white / 2).max() <= 3


@pytest.mark.parametrize("outline", [1, 2, 5])
def test_an_outline_is_as_wide_as_asked_and_covers_no_letter(renderer, outline):
    plain = draw(renderer, "HAVOC", size=40, color=GREEN)
    outlined = draw(renderer, "HAVOC", size=40, color=GREEN, outline=outline, outline_color=RED)
    assert np.subtract(ink(outlined), ink(plain)) == pytest.approx(np.array([-1, -1, 1, 1]) * outline, abs=1)
    assert np.array_equal(outlined[..., 1], plain[..., 1])


def test_colours_and_pictures_are_where_their_tags_are(renderer):
    picture = InlinePicture(Texture(np.full((2, 4, 4), GREEN), True), width=2, box=(0, 0, 2, 1))
    drawn = draw(renderer, "H[color=red]H[/color][img=a.png]H", pictures=(picture,), color=(0, 0, 255, 255))
    letter = width("H", size=24)
    red, green, blue = (ink(drawn[..., channel, None]) for channel in range(3))
    assert 10 + letter < red[0] < red[2] < 10 + 2 * letter
    assert (green[0], green[2] - green[0], green[3] - green[1]) == (round(10 + 2 * letter), 48, 24)
    assert blue[0] < red[0] and blue[2] > green[2]


@pytest.mark.parametrize("text", ["one [b]two", "אבג דה", "a👍🏽e\u0301b"])
def test_revealing_adds_one_character_at_a_time_and_moves_none(cpu, text):
    count = laid_out(text, EVERY_SCRIPT, markup=True).character_count
    steps = [
        draw(cpu, text, EVERY_SCRIPT, (200, 10), pivot=(0.5, 0), visible_characters=shown)
        for shown in (*range(count + 1), 99, None)
    ]
    assert (
        not steps[0].any() and np.array_equal(steps[-3], steps[-1]) and np.array_equal(steps[-2], steps[-1])
    )
    added = [after - before for before, after in pairwise(steps[:-2])]
    assert all(change.min() >= 0 for change in added)
    xs = [ink(change)[0] for change in added if change.any()]
    assert len(xs) == count - text.count(" ") and xs == sorted(xs, reverse=text.startswith("א"))


@pytest.mark.parametrize("tag", ["wave", "shake"])
def test_motion_depends_only_on_the_time_and_leaves_the_rest_still(gpu, cpu, tag):
    early, late, again = (draw(gpu, f"still [{tag}]moving", time=time) for time in (1.0, 1.2, 1.0))
    edge = round(10 + width("still", size=24))
    assert np.array_equal(early, again) and not np.array_equal(early, late)
    assert np.array_equal(early[:, :edge], late[:, :edge])
    assert np.abs(draw(cpu, f"still [{tag}]moving", time=1.2) - late).max() <= 3


def test_only_what_is_near_the_screen_is_rasterised(cpu):
    cache = cpu._planner._text.cache.sprites
    before = len(cache)
    far = "".join(sorted(face_of(font("japanese.otf")).characters - {" "}))
    assert draw(cpu, "あ" + " " * 300 + far + "\n" * 20 + far, "japanese.otf", size=23).any()
    assert len(cache) - before <= 5


def test_text_larger_than_any_bitmap_is_stretched_to_its_size(renderer):
    left, _, right, _ = ink(draw(renderer, "I", at=(200, 40), size=1600, pivot=(0.5, 0.5)))
    small = ink(draw(renderer, "I", at=(200, 40), size=400, pivot=(0.5, 0.5)))
    assert right - left == pytest.approx(4 * (small[2] - small[0]), abs=6)


def test_a_still_text_is_placed_once_and_one_in_the_world_follows_the_camera(cpu, monkeypatch):
    placed, layout_of = [], glyphs.layout_of
    monkeypatch.setattr(glyphs, "layout_of", lambda item: placed.append(item.text) or layout_of(item))

    def seen(text, flags, camera_x):
        item = Text(text, 4, 4, flags=flags)
        return cpu.render(packet(item, camera=CameraView(camera_x, 16)))[..., :3]

    assert np.array_equal(seen("HUD", SCREEN, 16), seen("HUD", SCREEN, 900)) and placed == ["HUD"]
    assert not np.array_equal(seen("HUD", SCREEN, 16), seen("Hud", SCREEN, 16))
    assert not seen("Sign", 0, 900).any() and seen("Sign", 0, 16).any()
