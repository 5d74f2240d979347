from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.core.rect import Rect
from tickwright.maps.prepared.grid import make_grid


def grid(orientation, side=0, axis="y", index="odd", order="right-down"):
    data = SimpleNamespace(
        orientation=orientation,
        tile_size=(32, 16),
        size=(5, 3),
        render_order=order,
        hex_side=side,
        stagger_x=axis == "x",
        stagger_even=index == "even",
    )
    return make_grid(data)


GRIDS = [grid("orthogonal"), grid("isometric")] + [
    grid(orientation, side, axis, index)
    for orientation, side in (("staggered", 0), ("hexagonal", 8))
    for axis in "xy"
    for index in ("odd", "even")
]


@pytest.mark.parametrize(
    ("layout", "centers", "bounds"),
    [
        (grid("orthogonal"), [(16, 8), (48, 8), (16, 24)], (160, 48)),
        (grid("isometric"), [(48, 8), (64, 16), (32, 16)], (128, 64)),
        (grid("staggered"), [(16, 8), (48, 8), (32, 16)], (176, 32)),
        (grid("staggered", axis="x", index="even"), [(16, 16), (32, 8), (16, 32)], (96, 56)),
        (grid("hexagonal", 8, index="even"), [(32, 8), (64, 8), (16, 20)], (176, 40)),
        (grid("hexagonal", 8, axis="x"), [(16, 8), (36, 16), (16, 24)], (112, 56)),
    ],
)
def test_where_cells_lie(layout, centers, bounds):
    assert [layout.center(*cell) for cell in [(0, 0), (1, 0), (0, 1)]] == centers
    assert layout.bounds((0, 0, 5, 3)) == (0, 0, *bounds)


@given(st.floats(-500, 500), st.floats(-500, 500))
def test_a_point_lies_inside_the_outline_of_its_cell(x, y):
    for layout in GRIDS:
        corner = layout.corner(*layout.cell_at(x, y))
        ring = [point + corner for point in layout.outline()]
        for a, b in zip(ring, ring[1:] + ring[:1], strict=True):
            assert (b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x) >= -1e-6


@pytest.mark.parametrize("layout", GRIDS)
def test_a_span_holds_every_cell_whose_box_touches_the_area(layout):
    area = Rect(-37.5, 21, 90, 45)
    x0, y0, x1, y1 = layout.span(area.x, area.y, area.right, area.bottom)
    cells = [(x, y) for x in range(-15, 15) for y in range(-15, 15)]
    touching = [cell for cell in cells if area.overlaps((*layout.corner(*cell), 32, 16))]
    assert len(touching) > 10
    assert all(x0 <= x <= x1 and y0 <= y <= y1 for x, y in touching)
    assert all(layout.cell_at(*layout.center(*cell)) == cell for cell in cells)


@pytest.mark.parametrize(
    ("layout", "order"),
    [
        (grid("orthogonal"), [0, 1, 2, 3]),
        (grid("orthogonal", order="right-up"), [2, 3, 0, 1]),
        (grid("orthogonal", order="left-down"), [1, 0, 3, 2]),
        (grid("orthogonal", order="left-up"), [3, 2, 1, 0]),
        (grid("isometric"), [0, 2, 1, 3]),
        (grid("hexagonal", 8, axis="x", index="even"), [1, 0, 3, 2]),
    ],
)
def test_draw_order(layout, order):
    assert layout.draw_order(np.array([0, 1, 0, 1]), np.array([0, 0, 1, 1])).tolist() == order


def test_isometric_objects_are_projected():
    assert [grid("isometric").project(point) for point in [(0, 0), (16, 0), (8, 8)]] == [
        (48, 0),
        (64, 8),
        (48, 8),
    ]
