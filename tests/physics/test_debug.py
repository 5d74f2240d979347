import numpy as np
from support.physics import block, crate

import tickwright as tw
from tickwright.testing import Driver


def test_the_debug_view_outlines_colliders_in_the_colour_of_their_kind():
    with tw.Game(tw.Settings(window_width=160, window_height=90, renderer="cpu")) as game:
        block(game.scene, 10.5, 10.5, 40, 40)
        crate(game.scene, (100.5, 30.5), gravity_scale=0)
        driver = Driver(game)
        driver.run(1)
        plain = driver.screenshot()
        game.scene.physics.debug = True
        driver.run(1)
        picture = driver.screenshot()
    assert len(np.unique(plain.reshape(-1, 4), axis=0)) == 1
    assert picture[10, 30, :3].tolist() == [0x5F, 0xD3, 0x8D]
    assert picture[22, 100, :3].tolist() == [0xFF, 0xA6, 0x57]
    assert (picture[30, 30] == plain[30, 30]).all()
