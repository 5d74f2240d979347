"""What the components look like on the screen."""

import numpy as np
import pytest
from support.art import BLUE, GREEN, RED, run, sheet_data, write_sheet

import tickwright as tw
from tickwright.testing import Driver

BLACK = (0, 0, 0, 255)


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    size = {"window_width": 64, "window_height": 48}
    with tw.Game(
        tw.Settings(**size, renderer="cpu", clear_color="#000000", texture_filter="nearest")
    ) as game:
        yield game


def box_of(game, color):
    """Return the left, top, right and bottom of what has a colour."""
    run(game, 1)
    ys, xs = (Driver(game).screenshot() == color).all(axis=2).nonzero()
    return xs.min(), ys.min(), xs.max() + 1, ys.max() + 1


def test_the_camera_moves_the_world_and_not_the_screen(game):
    game.scene.spawn(tw.Sprite(size=(4, 2), color=RED), position=(10, 10))
    game.scene.spawn(tw.Sprite(size=(2, 2), color=BLUE, pivot=(0, 0), screen=True), position=(1, 1))
    assert box_of(game, RED) == (8, 9, 12, 11)
    game.scene.camera.position, game.scene.camera.zoom = (10, 10), 3
    assert (box_of(game, RED), box_of(game, BLUE)) == ((26, 21, 38, 27), (1, 1, 3, 3))


@pytest.mark.parametrize("flip", [False, True])
def test_a_trimmed_frame_looks_like_the_whole_one_however_it_is_drawn(game, flip):
    data = sheet_data()
    data["frames"][1] |= {"spriteSourceSize": {"x": 1, "y": 2}, "sourceSize": {"w": 10, "h": 6}}
    frame = game.assets.load(write_sheet(data))[1]

    class Painter(tw.Script):
        def draw(self, canvas):
            canvas.sprite(frame, (20, 20), flip_x=flip)

    for parts in (
        [tw.Sprite(tw.Image.from_array(frame.pixels), flip_x=flip)],
        [tw.Sprite(frame, flip_x=flip)],
        [tw.Sprite(flip_x=flip), tw.Animator("art/hero.json", "walk")],
        [Painter()],
    ):
        entity = game.scene.spawn(*parts, position=(20, 20))
        assert box_of(game, GREEN) == ((20, 19, 24, 23) if flip else (16, 19, 20, 23))
        entity.destroy()


def test_a_caster_throws_a_shadow(game):
    game.scene.ambient_light = "black"
    game.scene.spawn(tw.Sprite(size=(64, 48)), tw.Light(200), position=(32, 24))
    game.scene.spawn(tw.ShadowCaster((4, 20)), position=(42, 24))
    run(game, 1)
    picture = Driver(game).screenshot()
    assert tuple(picture[24, 60]) == BLACK and picture[24, 4, 0] > 150


def test_text_is_centred_on_its_entity_and_within_its_measure(game):
    text = game.scene.spawn(tw.Text("HH", size=24), position=(32, 24)).get(tw.Text)
    run(game, 1)
    xs = np.nonzero(Driver(game).screenshot()[..., 0] > 128)[1]
    assert (xs.min() + xs.max() + 1) / 2 == pytest.approx(32, abs=1)
    assert text.measure().x - 6 < np.ptp(xs) < text.measure().x
