import operator

import numpy as np
import pytest

import tickwright as tw


def test_vector_arithmetic():
    v = tw.Vec2(3, 4)
    assert [v + (1, 1), (1, 1) + v, (5, 5) - v, 2 * v, v / 2, -v] == [
        (4, 5),
        (4, 5),
        (2, 1),
        (6, 8),
        (1.5, 2),
        (-3, -4),
    ]
    assert (v.length, v.normalized(), tw.Vec2().normalized(), v.dot((1, 2))) == (5, (0.6, 0.8), (0, 0), 11)
    assert tw.Vec2(1, 0).rotated(90) == pytest.approx((0, 1)) and tw.Vec2(0, 1).angle == 90
    assert [tw.Vec2().moved_toward(v, step) for step in (2.5, 9)] == [(1.5, 2), v]


def test_rectangles():
    rect = tw.Rect(1, 2, 4, 6)
    assert (rect.center, rect.contains((1, 2)), rect.contains((5, 2))) == ((3, 5), True, False)
    assert rect.overlaps((4, 7, 9, 9)) and not rect.overlaps((5, 2, 1, 1))


@pytest.mark.parametrize("written", ["#fc0", "#FFCC00", "#ffcc00ff", (255, 204, 0), [255, 204, 0, 255]])
def test_ways_to_write_a_colour(written):
    assert tw.Color.parse(written) == (255, 204, 0, 255) and tw.Color.parse(written).hex == "#ffcc00"


@pytest.mark.parametrize("written", ["#ffcc0", "yelow", (300, 0, 0), (1, 2), None])
def test_what_is_no_colour(written):
    with pytest.raises(ValueError, match="not a colour"):
        tw.Color.parse(written)


def test_vectors_scale_by_pairs():
    v = tw.Vec2(3, 4)
    assert [v * (2, -1), [2, -1] * v, v / tw.Vec2(3, 2), v * np.float32(2)] == [
        (6, -4),
        (6, -4),
        (1, 2),
        (6, 8),
    ]


@pytest.mark.parametrize("rows", [0, 1, 2, 3])
@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_a_vector_with_an_array_gives_an_array(operation, rows):
    points = np.arange(1.0, 1 + rows * 2).reshape(rows, 2)
    result = operation(tw.Vec2(3, 4), points)
    assert isinstance(result, np.ndarray)
    assert result.tolist() == [[operation(3, x), operation(4, y)] for x, y in points.tolist()]


def test_rectangles_grow_and_clamp():
    rect = tw.Rect(10, 20, 30, 4)
    assert (rect.grown(5), rect.grown(-5)) == ((5, 15, 40, 14), (15, 22, 20, 0))
    assert [rect.clamp(point) for point in [(0, 0), (15, 21), (99, 99)]] == [(10, 20), (15, 21), (40, 24)]
