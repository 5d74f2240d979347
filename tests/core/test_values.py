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
