"""The cursor as the game describes it to its window."""

import gc

import numpy as np
import pytest
from PIL import Image
from support.checking import expect_marked
from support.game_folders import write_folder

import tickwright as tw
from tickwright.game.runtime import runtime_of
from tickwright.graphics.cursor import look_of
from tickwright.testing import Driver


def look(game):
    Driver(game).run(1)
    return look_of(game.cursor, runtime_of(game).presenter.viewport)


@pytest.mark.parametrize(
    ("texture_filter", "window", "size", "hotspot"),
    [
        ("linear", (250, 250, 1), (20, 40), (6, 8)),
        ("nearest", (290, 290, 1), (24, 48), (7, 10)),
        ("nearest", (200, 200, 2), (32, 64), (10, 14)),
        ("nearest", (9000, 9000, 1), (128, 256), (40, 56)),
        ("nearest", (1, 1, 1), (1, 1), (0, 0)),
    ],
)
def test_it_grows_with_the_view_and_pixel_art_by_whole_pixels(texture_filter, window, size, hotspot):
    with tw.Game(tw.Settings(view=tw.View(100, 100), texture_filter=texture_filter)) as game:
        game.cursor.image, game.cursor.hotspot = tw.Image.from_array(np.zeros((16, 8), int)), (2, 3)
        Driver(game).resize(*window)
        shown = look(game)
        assert (shown.size, shown.hotspot, shown.ratio) == (size, hotspot, window[2])
        assert look(game) is shown


def test_it_outlives_its_scene_and_is_hot_reloaded(tmp_path):
    main = "def build(scene):\n    scene.game.cursor.image = 'hand.png'"
    Image.new("RGBA", (4, 4), "red").save(write_folder(tmp_path, {"scripts/main.py": main}) / "hand.png")
    with tw.Game.load(tmp_path) as game:
        game.scenes.replace(game.scene, lambda scene: None)
        assert tuple(look(game).pixels[0, 0]) == (255, 0, 0, 255)
        gc.collect()
        Image.new("RGBA", (6, 6), "blue").save(tmp_path / "hand.png")
        assert runtime_of(game).assets.reload("hand.png")
        assert (tuple(look(game).pixels[0, 0]), look(game).size) == ((0, 0, 255, 255), (6, 6))


def test_a_bad_picture_raises_and_leaves_the_old_one(game):
    game.cursor.image = old = tw.Image.from_array([[0]])
    with pytest.raises(tw.AssetError, match=r"gone\.png"):
        game.cursor.image = "gone.png"
    with pytest.raises(ValueError, match=r"at most 256 pixels .* 300x2"):
        game.cursor.image = tw.Image.from_array(np.zeros((2, 300), int))
    assert game.cursor.image is old


def test_check_knows_its_picture_and_its_attributes(tmp_path):
    main = """
        import tickwright as tw
        class Hand(tw.Script):
            def on_start(self):
                self.game.cursor.image = "art/gone.png"  #! TW505
                self.game.cursor.visibel = False  #! TW601
                self.game.cursor.image = None
        def build(scene): scene.spawn(Hand())
    """
    expect_marked(tmp_path, {"scripts/main.py": main})
