"""Cells of odd sizes lie where Tiled has put them since 1.10.1. Older rasterisers cannot be asked."""

import itertools

import numpy as np
import pytest
from support import tiled
from support.tiled import layer, write_map

from tickwright.cli.map_picture import draw_map


def load(game, folder, axis, along, across, side, lines=2, orientation="hexagonal", **attributes):
    """Return a map of two cells across, in which each of `lines` rows or columns is shifted from the last."""
    turn = -1 if axis == "x" else 1
    (width, height), size = (across, along)[::turn], (2, lines)[::turn]
    attributes |= {"tilewidth": width, "tileheight": height, "hexsidelength": side, "staggeraxis": axis}
    content = layer([[1] * size[0]] * size[1])
    name = f"{along}-{across}-{side}.tmx"
    path = write_map(folder, content, name=name, size=size, orientation=orientation, **attributes)
    return game.scene.load_map(path), turn


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize(
    ("along", "side", "hundredth", "length"),
    [(37, 19, 2800, 37), (37, 18, 2700, 36), (36, 19, 2700, 35), (36, 18, 2700, 36), (37, 37, 3700, 37)],
)
def test_where_the_hundredth_line_begins(game, tmp_path, axis, along, side, hundredth, length):
    level, turn = load(game, tmp_path, axis, along, 33, side, lines=101)
    box = level.layers[0].cell_bounds((1, 100)[::turn])
    assert (box[:2][::turn], box[2:][::turn]) == ((32, hundredth), (32, length))
    assert level.bounds[2:][::turn] == (80, hundredth + length)


@pytest.mark.parametrize("axis", "xy")
@pytest.mark.parametrize("index", ["odd", "even"])
def test_neighbours_fit_and_each_cell_is_found_by_its_middle(game, tmp_path, axis, index):
    for along, across, side in itertools.product((15, 16, 37), (20, 21), (0, 1, 6, 7)):
        level, turn = load(game, tmp_path, axis, along, across, side, staggerindex=index)
        ground, tip = level.layers[0], (along - side) // 2
        for cell in itertools.product((-101, -1, 0, 1, 100), repeat=2):
            shift = 10 * ((cell[1] + (index == "even")) % 2)
            assert ground.cell_bounds(cell[::turn])[:2][::turn] == (
                20 * cell[0] + shift,
                (tip + side) * cell[1],
            )
            assert ground.cell_at(ground.cell_center(cell[::turn])) == cell[::turn]


@pytest.mark.parametrize("axis", "xy")
def test_a_staggered_map_has_no_sides_and_rounds_both_sizes_down(game, tmp_path, axis):
    level, turn = load(game, tmp_path, axis, 37, 33, 19, lines=101, orientation="staggered")
    assert level.layers[0].cell_bounds((1, 99)[::turn])[:2][::turn] == (48, 1782)


def test_tiles_are_drawn_on_the_bottom_of_their_cells(game, tmp_path):
    picture = draw_map(load(game, tmp_path, "y", 37, 32, 19, lines=3)[0])
    for x, bottom in [(0, 37), (16, 65), (32, 93)]:
        assert np.array_equal(picture[bottom - 8 : bottom, x : x + 8], tiled.tile_pixels(0, 8, 8))
