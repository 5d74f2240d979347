"""Cameras that draw into images. Every picture is drawn by both renderers, which must agree."""
# ruff: noqa: F811

import gc

import numpy as np
import pytest
from support.frames import script
from support.views import box_of, look, open_game, square  # noqa: F401

import tickwright as tw
from tickwright import gui
from tickwright.game.runtime import runtime_of
from tickwright.renderers.gpu.device import find_adapters
from tickwright.renderers.gpu.drawer import Drawer
from tickwright.renderers.plan import Planner
from tickwright.testing import Driver

FAR = tw.Vec2(900, 900)


def portrait(scene, place=FAR):
    """Add a camera that sees a red square on blue, in the top left quarter of an image of 20 x 20."""
    camera = scene.add_camera(size=(20, 20))
    camera.position, camera.background = place, "blue"
    square(scene, "red", place - (5, 5))
    return camera


@pytest.mark.parametrize("where", ["sprite", "frame", "picture", "another scene"])
def test_the_image_shows_this_frame_wherever_an_image_can(open_game, look, where):
    game = open_game()
    scene = game.scene
    below = game.scenes.add("below", background=True)
    camera = portrait(scene)
    if where == "frame":
        scene.spawn(script(draw=lambda self, frame: frame.sprite(camera.image, (60, 40))))
    elif where == "picture":
        scene.gui.add(gui.Picture(camera.image, anchor="center"))
    else:
        (scene if where == "sprite" else below).spawn(tw.Sprite(camera.image), position=(60, 40))
    picture = look(game)
    assert (box_of(picture, "blue"), box_of(picture, "red")) == ((50, 30, 20, 20), (50, 30, 10, 10))
    camera.position -= (4, 0)
    assert box_of(look(game), "red") == (54, 30, 10, 10)
    camera.enabled = False
    assert not look(game).any()
    camera.enabled = True
    assert box_of(look(game), "red") == (54, 30, 10, 10)
    camera.remove()
    assert not look(game).any()


def test_a_part_of_it_can_be_flipped_tinted_and_enlarged_and_keeps_its_size_on_a_dense_display(
    open_game, look
):
    game = open_game(texture_filter="nearest")
    Driver(game).resize(120, 80, 2)
    top = portrait(game.scene).image.region((0, 0, 20, 10))
    game.scene.spawn(tw.Sprite(top, size=(40, 20), flip_x=True, color="#80ffff"), position=(60, 40))
    picture = look(game)
    assert (box_of(picture, "blue"), box_of(picture, "#800000")) == ((80, 60, 40, 40), (120, 60, 40, 40))


def test_it_is_lit_leaves_out_the_screen_and_can_be_clear(open_game, look):
    game = open_game(clear_color="#00ff00")
    camera = portrait(game.scene)
    camera.background = (0, 0, 0, 0)
    square(game.scene, "#ffffff80", FAR + (5, 5))
    square(game.scene, "yellow", (15, 5), screen=True)
    game.scene.ambient_light = "#808080"
    game.scene.spawn(tw.Sprite(camera.image, screen=True), position=(60, 40))
    picture = look(game)
    assert box_of(picture, "#800000") == (50, 30, 10, 10)
    assert box_of(picture, "#40bf40") == (60, 40, 10, 10)
    assert box_of(picture, "yellow") == (10, 0, 10, 10)


@pytest.mark.parametrize("side", [20, 5])
def test_a_camera_does_not_see_its_own_image_in_any_frame(open_game, look, side):
    game = open_game()
    camera = portrait(game.scene)
    game.scene.spawn(tw.Sprite(camera.image, size=(side, side)), position=FAR + (5, 5))
    game.scene.spawn(tw.Sprite(camera.image), position=(60, 40))
    game.scene.spawn(tw.Sprite(camera.image, size=(side, side), pivot=(0, 0)))
    for _ in range(2):
        picture = look(game)
        assert box_of(picture[20:, 20:], "red") == (30, 10, 10, 10)
        assert (picture[40:50, 50:70] == (0, 0, 255)).all()
        assert picture[0, 0].tolist() == [255, 0, 0]


def test_a_camera_sees_the_image_of_a_later_one_and_a_circle_is_cut(open_game, look):
    game = open_game()
    first = game.scene.add_camera(size=(40, 20))
    first.position, first.background = (-500, 0), "lime"
    second = portrait(game.scene)
    game.scene.spawn(tw.Sprite(second.image), position=(-510, 0))
    game.scene.spawn(tw.Sprite(first.image), position=FAR)
    game.scene.spawn(tw.Sprite(first.image), position=(60, 40))
    for _ in range(2):
        picture = look(game)
        assert (box_of(picture, "red"), box_of(picture, "lime")) == ((40, 30, 10, 10), (60, 30, 20, 20))


def test_a_shrunk_image_is_averaged(open_game, look):
    game = open_game()
    camera = game.scene.add_camera(size=(128, 128))
    camera.position = FAR
    stripes = np.tile(np.arange(128) % 8 == 0, (128, 1)) * 240
    game.scene.spawn(tw.Sprite(tw.Image.from_array(stripes)), position=FAR)
    game.scene.gui.add(gui.Picture(camera.image, width=16, anchor="center"))
    for _ in range(2):
        assert box_of(look(game), (30, 30, 30)) == (52, 32, 16, 16)


def test_the_card_reads_nothing_back_and_frees_the_image_with_its_camera(open_game, monkeypatch):
    game, planner = open_game(), Planner()
    device = find_adapters()[0].request_device_sync()
    monkeypatch.setattr(type(device.create_command_encoder()), "copy_texture_to_buffer", None)
    drawer = Drawer(device, "rgba8unorm")
    target = device.create_texture(size=(120, 80, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT")

    def sheets_after_a_picture():
        game.tick(1 / 60)
        encoder = device.create_command_encoder()
        drawer.draw(planner.plan(runtime_of(game).presenter.packet), encoder, target.create_view())
        device.queue.submit([encoder.finish()])
        return len(drawer.atlas.sheets)

    portrait(game.scene)
    shown = game.scene.spawn(
        script(draw=lambda self, frame: frame.sprite(self.scene.cameras[1].image, (9, 9), size=(5, 5)))
    )
    assert sheets_after_a_picture() == 4
    game.scene.cameras[1].remove()
    shown.destroy()
    for _ in range(4):
        sheets_after_a_picture()
    gc.collect()
    assert sheets_after_a_picture() == 1


def test_its_cameras_effects_are_in_the_image_and_nowhere_else(open_game, look):
    game = open_game(clear_color="#ffffff")
    camera = portrait(game.scene)
    camera.effects = [tw.effects.Vignette(strength=1, radius=0.3, softness=0.3)]
    game.scene.spawn(tw.Sprite(camera.image), position=(60, 40))
    picture = look(game, 8)
    assert picture[49, 69].max() < 8 and picture[41, 61].tolist() == [0, 0, 255]
    assert (picture[:30] == 255).all()
