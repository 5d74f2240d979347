import numpy as np
import pytest
from support.views import square

import tickwright as tw


@pytest.fixture(params=["gpu", "cpu"])
def renderer(request):
    return request.getfixturevalue(request.param)


def near(*channels):
    return pytest.approx(channels, abs=2)


@pytest.mark.parametrize("light", ["none", "ambient", "lamp"])
def test_a_flash_comes_after_lighting_and_keeps_alpha(game, show, renderer, light):
    scene, share = game.scene, 1 if light == "none" else 64 / 255
    if light != "none":
        scene.ambient_light = "#404040"
    if light == "lamp":
        scene.spawn(tw.Light(radius=10), position=(110, 70))
    dot = tw.Image.from_array(np.pad(np.full((6, 6, 4), (200, 100, 0, 255)), ((2, 2), (2, 2), (0, 0))))
    scene.spawn(tw.Sprite(dot, flash=1), position=(10, 10))
    square(scene, (200, 100, 0), (30, 10), flash=0.25, flash_color="#0000ff")
    square(scene, (200, 100, 0), (50, 10), flash=1, opacity=0.5)
    square(scene, (200, 100, 0), (70, 10))
    square(scene, (0, 0, 100), (90, 10), lit=False)
    square(scene, (200, 100, 0), (90, 10), flash=1, flash_color="#804000", blend="add")
    picture = show(game, renderer)
    assert picture[10, 10] == near(255, 255, 255) and picture[6, 6] == near(0, 0, 0)
    assert picture[10, 30] == near(150 * share, 75 * share, 64)
    assert picture[10, 50] == near(128, 128, 128)
    assert picture[10, 70] == near(200 * share, 100 * share, 0)
    assert picture[10, 90] == near(128, 64, 100)


def test_flash_is_a_column_of_a_batch_and_can_be_tweened(game, show, renderer):
    batch = game.scene.spawn_many(
        [(10 + 20 * n, 10) for n in range(5)], tw.Sprite(size=(8, 8), color="black")
    )
    show(game, renderer)
    batch.column(tw.Sprite, "flash")[:] = 0, 0.4, 7, np.nan, -1
    assert show(game, renderer)[10, 10::20, 0].tolist() == near(0, 102, 255, 0, 0, 0)
    batch.column(tw.Sprite, "flash_color")[2] = 0, 255, 0, 255
    sprite = batch[1].get(tw.Sprite)
    assert sprite.flash == 0.4
    game.scene.tween(sprite, "flash", to=0, duration=0.2)
    picture = show(game, renderer, seconds=0.1)
    assert picture[10, 30] == near(51, 51, 51) and picture[10, 50] == near(0, 255, 0)


def test_every_write_to_a_kept_flash_column_shows(game, show):
    batch = game.scene.spawn_many([(10, 10), (30, 10), (50, 10)], tw.Sprite(size=(8, 8), color="black"))
    flashes = batch.column(tw.Sprite, "flash")
    for value in (0.2, 0.4, 0.8):
        show(game)
        flashes += 0.1
        assert show(game)[10, 10, 0] == pytest.approx(flashes[0] * 255, abs=1)
        flashes[0] = value
        assert show(game)[10, 10, 0] == pytest.approx(value * 255, abs=1)
        game.scene.spawn_many(np.zeros((3000, 2)), tw.Sprite(visible=False))  # moves every column


def test_a_sprite_keeps_its_effects_when_it_moves_to_another_entity(game, shader):
    material = tw.Material(shader("return color;"))
    sprite = tw.Sprite(flash=0.3, flash_color="red", material=material, blend="multiply")
    first = game.scene.spawn(sprite)
    first.remove(sprite)
    plain = first.add(tw.Sprite())
    game.scene.spawn(sprite)
    assert (plain.flash, plain.flash_color.hex, plain.material) == (0, "#ffffff", None)
    assert (sprite.flash, sprite.flash_color.hex, sprite.blend) == (0.3, "#ff0000", "multiply")
    assert sprite.material is material
    for name, value in (("flash", "much"), ("flash", np.nan), ("material", 3), ("blend", "screen")):
        with pytest.raises((TypeError, ValueError), match=name):
            setattr(sprite, name, value)


def test_multiply_darkens_as_far_as_it_is_opaque_and_is_lit_only_once(game, show, renderer):
    game.scene.ambient_light = "#808080"
    square(game.scene, (200, 100, 250), (60, 40), side=200)
    for n in range(50):  # so many changes of blending that calls are joined
        square(game.scene, (255, 128, 0), (2 + 2 * n, 70), side=2, blend="multiply" if n % 2 else "alpha")
    square(game.scene, (255, 128, 0), (10, 10), blend="multiply")
    square(game.scene, (255, 128, 0), (30, 10), blend="multiply", opacity=0.5)
    square(game.scene, "black", (50, 10), blend="multiply", flash=1)
    picture = show(game, renderer)
    assert picture[10, 10] == near(100, 25, 0) == picture[70, 4]
    assert picture[70, 6] == near(128, 64, 0)
    assert picture[10, 30] == near(100, 38, 63)
    assert picture[10, 50] == near(100, 50, 125) == picture[40, 60]


def test_a_flash_that_a_batch_put_out_of_range_reads_as_it_is_drawn(game):
    batch = game.scene.spawn_many(np.zeros((3, 2)), tw.Sprite())
    batch.column(tw.Sprite, "flash")[:] = np.nan, 5, -3
    sprites = [entity.get(tw.Sprite) for entity in batch]
    assert [sprite.flash for sprite in sprites] == [0, 1, 0]
    sprites[0].entity.remove(sprites[0])
    assert sprites[0].flash == 0
