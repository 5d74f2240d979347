import math

import numpy as np
import pytest
from support.views import square

import tickwright as tw
from tickwright import gui
from tickwright.effects import Bloom, Blur, ColorGrade, Crt, Vignette
from tickwright.game.runtime import runtime_of
from tickwright.input.events import Resized


def near(*channels):
    return pytest.approx(channels, abs=2)


def fill(game, color):
    square(game.scene, color, (60, 40), side=400)


def test_vignette_follows_its_formula_on_both_renderers(game, show, cpu):
    fill(game, (200, 200, 200))
    game.scene.camera.effects = [Vignette(0.9, radius=0.3, softness=0.5, color="#000064")]
    y, x = np.mgrid[:80, :120] + 0.5
    out = np.clip((np.hypot(x / 120 - 0.5, y / 80 - 0.5) * math.sqrt(2) - 0.3) / 0.5, 0, 1)
    expected = 200 + (0.9 * out * out * (3 - 2 * out))[..., None] * (np.array([0, 0, 100]) - 200)
    assert np.abs(show(game) - expected).max() <= 1
    assert np.abs(show(game, cpu) - expected).max() <= 3


@pytest.mark.parametrize("radius", [3, 6, 11, 24])
def test_blur_is_a_gaussian(game, show, radius):
    square(game.scene, "white", (260, 40), side=400)
    game.scene.camera.effects = [Blur(radius)]
    expected = [127.5 * (1 + math.erf((x + 0.5 - 60) / (radius / 2 * math.sqrt(2)))) for x in range(120)]
    assert np.abs(show(game)[..., 0] - expected).max() <= 5


def test_bloom_spreads_only_what_is_bright(game, show):
    square(game.scene, "#ff0000", (30, 40), side=16)
    square(game.scene, "#007000", (90, 40), side=16)
    bloom = Bloom()
    game.scene.camera.effects.append(bloom)
    picture = show(game)
    assert picture[40, 42, 0] > picture[40, 50, 0] > 5 and not picture[:, :60, 1:].any()
    assert picture[40, 90] == near(0, 112, 0) and not picture[40, 100].any()
    game.scene.tween(bloom, "strength", to=0, duration=0.2)
    assert show(game, seconds=0.1)[40, 42, 0] == pytest.approx(picture[40, 42, 0] / 2, abs=1)
    assert not show(game, seconds=0.1)[40, 42].any()


def test_bloom_does_not_turn_a_daytime_sky_white(game, show):
    fill(game, (143, 199, 238))
    game.scene.camera.effects = [Bloom()]
    assert abs(show(game) - (143, 199, 238)).max() <= 2


def test_crt_has_scanlines_a_bulge_and_fringes(game, show):
    fill(game, (200, 200, 200))
    crt = Crt(curvature=0, scanlines=0.5, lines=10, fringe=0)
    game.scene.camera.effects = [crt]
    expected = [200 * (1 - 0.25 * (1 + math.cos(math.tau * (y + 0.5) / 8))) for y in range(80)]
    assert show(game)[:, 60, 1].tolist() == near(*expected)
    crt.curvature, crt.scanlines, crt.fringe = 0.5, 0, 2
    square(game.scene, "black", (70, 40), side=20)
    picture = show(game)
    assert not picture[1, 1].any() and picture[40, 1] == near(200, 200, 200)
    assert picture[40, 59] == near(0, 200, 200) and picture[40, 60] == near(0, 0, 200)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, (200, 100, 40)),
        ({"brightness": 0.5}, (100, 50, 20)),
        ({"contrast": 1.5}, (236, 86, 0)),
        ({"saturation": 0}, (117, 117, 117)),
        ({"hue": 120}, (40, 200, 100)),
        ({"tint": "#ff8000"}, (200, 50, 0)),
    ],
)
def test_color_grade(game, show, values, expected):
    fill(game, (200, 100, 40))
    game.scene.camera.effects = [ColorGrade(**values)]
    assert show(game)[40, 60] == near(*expected)


def test_effects_go_in_order_and_leave_widgets_and_screen_sprites_alone(open_game, show, shader):
    game = open_game(clear_color="#c80000")
    square(game.scene, "#ff8000", (110, 70), screen=True)
    game.scene.gui.add(gui.Picture(tw.Image.from_array(np.full((9, 9, 3), (250, 9, 0))), anchor="center"))
    swap, halve_red = tw.Material(shader("return color.bgra;")), ColorGrade(tint="#80ffff")
    game.scene.camera.effects = [swap, halve_red]
    assert show(game)[2, 2] == near(0, 0, 200)
    game.scene.camera.effects.reverse()
    picture = show(game)
    assert picture[2, 2] == near(0, 0, 100) and picture[70, 110] == near(255, 128, 0)
    assert picture[40, 60] == near(250, 9, 0)


def test_each_camera_has_effects_of_its_own(game, show, shader):
    fill(game, "red")
    game.scene.camera.viewport = (0, 0, 0.5, 1)
    game.scene.camera.effects = [Blur(20), ColorGrade(hue=120)]
    right = game.scene.add_camera(viewport=(0.5, 0.5, 0.5, 0.5))
    right.effects = [tw.Material(shader("return vec4f(uv, picture_size.x / 255.0, 1);"))]
    hidden = game.scene.add_camera(size=(10, 10))
    hidden.effects = [ColorGrade(hue=240)]
    game.scene.spawn(tw.Sprite(hidden.image, screen=True), position=(110, 10))
    picture = show(game)
    assert np.abs(picture[:, :60] - (0, 255, 0)).max() <= 1 and not picture[:40, 60:100].any()
    assert picture[40, 60] == near(2, 3, 60) and picture[79, 119] == near(253, 252, 60)
    assert picture[10, 110] == near(0, 0, 255)


@pytest.mark.parametrize("effect", [Bloom(), Blur(9), Vignette(), Crt(lines=16)], ids=repr)
def test_effects_look_the_same_in_a_larger_window_with_denser_pixels(open_game, show, effect):
    game = open_game(view=tw.View(120, 80), clear_color="#305070")
    square(game.scene, "#fff0a0", (50, 40), side=20)
    game.scene.camera.effects = [effect]
    small = show(game)
    runtime_of(game).inbox.input.put(Resized(280, 160, 2.0))
    large = show(game)[:, 40:520].reshape(80, 4, 120, 4, 3).mean(axis=(1, 3))
    assert np.abs(large - small).mean() < 1.2


def test_the_cpu_renderer_leaves_the_others_out_and_says_so_once(game, show, cpu, shader, caplog):
    sprite = square(game.scene, "red", (60, 40)).get(tw.Sprite)
    game.scene.camera.effects = [Vignette(color="white")]
    plain = show(game, cpu)
    assert not caplog.records
    sprite.material = tw.Material(shader("return color.bgra;"))
    game.scene.camera.effects += [Bloom(), Blur(), Crt(), ColorGrade(hue=90), sprite.material]
    assert (show(game, cpu) == plain).all() and (show(game, cpu) == plain).all()
    assert len(caplog.records) == 1 and "leaves out materials" in caplog.text


def test_what_is_no_effect_is_refused_or_left_out(game, show, caplog):
    camera = game.scene.camera
    for wrong, words in ((Bloom(), "is a list"), ([Bloom], "Call it"), (["Bloom"], "holds materials")):
        with pytest.raises(TypeError, match=words):
            camera.effects = wrong
    with pytest.raises(tw.AssetError, match="no such file"):
        camera.effects = [tw.Material("nowhere.wgsl")]
    with pytest.raises(ValueError, match=r"Blur\.radius"):
        Blur(math.nan)
    with pytest.raises(AttributeError, match="Did you mean 'strength'"):
        Bloom().strenght = 2
    fill(game, "red")
    camera.effects.extend([3, tw.Material("nowhere.wgsl"), Blur(1e9), Bloom(0)])
    assert show(game)[40, 60] == near(255, 0, 0) == show(game)[40, 60]
    assert len(caplog.records) == 2
