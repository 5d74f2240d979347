"""Layers whose tiles overlap sideways look the same from blocks made in advance as from one mesh."""

import numpy as np
import pytest
from support.tiled import layer, write_map

import tickwright as tw
from tickwright.maps.prepared import blocks
from tickwright.testing import Driver

HEXAGONS = {"orientation": "hexagonal", "hexsidelength": 4}
LAYOUTS = [
    HEXAGONS | {"staggeraxis": "y", "staggerindex": "odd"},
    HEXAGONS | {"staggeraxis": "x", "staggerindex": "even"},
    {"orientation": "staggered", "staggeraxis": "y", "staggerindex": "even", "tilewidth": 4},
    {"orientation": "isometric", "tilewidth": 6, "tileheight": 4},
    {"tilewidth": 4, "tileheight": 4},
    {"tilewidth": 3, "tileheight": 4, "renderorder": "left-up"},
]


def pictures(game, places):
    for place in places:
        game.scene.camera.position = place
        Driver(game).run(1)
        yield Driver(game).screenshot()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_scrolling_builds_nothing_and_keeps_the_order_of_overlaps(tmp_path, monkeypatch, layout):
    rows = np.random.default_rng(0).integers(1, 5, (70, 70)).tolist()
    path = write_map(tmp_path, layer(rows), size=(70, 70), **layout)
    built, build = [], blocks.TileBlock._build
    with tw.Game(tw.Settings(window_width=160, window_height=120, renderer="cpu")) as game:
        level = game.scene.load_map(path)
        places = [
            (level.bounds.width * x // 1, level.bounds.height * y // 1) for x, y in np.eye(2) * 0.4 + 0.3
        ]
        places += [(level.bounds.width // 2, level.bounds.height // 2), (20, level.bounds.height // 2)]
        monkeypatch.setattr(blocks.TileBlock, "_build", lambda *a: built.append(a) or build(*a))
        in_blocks = list(pictures(game, places))
        assert not built
        ground = level.layer("Ground")
        tile, ground[0, 0] = ground[0, 0], None
        ground[0, 0] = tile
        in_one_mesh = list(pictures(game, places))
    assert built and len(np.unique(in_blocks[2].reshape(-1, 4), axis=0)) >= 4
    assert np.array_equal(in_blocks, in_one_mesh)
