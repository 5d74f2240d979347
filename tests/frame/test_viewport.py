import pytest

from tickwright.frame.viewport import Viewport
from tickwright.settings import View


@pytest.mark.parametrize(
    ("mode", "integer", "scale", "size", "clip"),
    [
        ("fit", False, 2.5, (320, 180), (0, 75, 800, 450)),
        ("fit", True, 2, (320, 180), (80, 120, 640, 360)),
        ("expand", False, 2.5, (320, 240), (0, 0, 800, 600)),
        ("expand", True, 2, (400, 300), (0, 0, 800, 600)),
        ("crop", False, 10 / 3, (240, 180), (0, 0, 800, 600)),
        ("crop", True, 4, (200, 150), (0, 0, 800, 600)),
        ("none", False, 1, (320, 180), (240, 210, 320, 180)),
    ],
)
def test_scale_modes(mode, integer, scale, size, clip):
    viewport = Viewport.of(View(320, 180, mode, integer), 800, 600)
    assert (viewport.scale, *viewport.size) == pytest.approx((scale, *size))
    assert (viewport.clip, viewport.home) == (clip, (160, 90))
    assert tuple(viewport.to_screen((400, 300))) == pytest.approx((size[0] / 2, size[1] / 2))
    assert tuple(viewport.to_window(viewport.to_screen((13, 17)))) == pytest.approx((13, 17))


def test_hidpi_integer_scale_counts_physical_pixels():
    viewport = Viewport.of(View(320, 180, integer_scale=True), 1000, 600, 2)
    assert (viewport.scale, viewport.pixel_width, viewport.pixel_height) == (6, 2000, 1200)
    assert viewport.to_screen((500, 300)) == (160, 90)


def test_without_a_view_a_unit_is_a_logical_pixel():
    viewport = Viewport.of(None, 800, 600, 1.5)
    assert (viewport.size, viewport.clip) == ((800, 600), (0, 0, 1200, 900))
    assert viewport.to_screen((10, 20)) == (10, 20)


@pytest.mark.parametrize("mode", ["fit", "expand", "crop", "none"])
@pytest.mark.parametrize("size", [(0, 0), (800, 0), (1, 1), (-5, float("nan"))])
def test_a_tiny_window_still_has_a_pixel_and_a_scale(mode, size):
    viewport = Viewport.of(View(320, 180, mode, True), *size)
    assert viewport.pixel_height == 1
    assert viewport.scale > 0
    assert tuple(viewport.to_window(viewport.to_screen((3, 4)))) == pytest.approx((3, 4))
