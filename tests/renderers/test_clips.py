"""A group's clip cuts every kind of item, on both renderers."""

import pytest
from msgspec.structs import replace
from support.pictures import SCENES, block, packet

from tickwright.frame.packet import ClipGroup, ScenePacket


@pytest.mark.parametrize("name", ["sprites", "shapes", "text", "map"])
def test_inside_the_clip_all_is_drawn_and_outside_nothing(renderer, name):
    shown = SCENES[name]()
    items = [item for scene in shown.scenes for item in scene.items]

    def picture(*groups):
        return renderer.render(replace(shown, scenes=[ScenePacket(groups=list(groups))])).astype(int)

    expected, whole = picture(), picture(ClipGroup((-1e9, -1e9, 2e9, 2e9), items))
    x, y, width, height = shown.viewport.pixel_width // 8, 20, 120, 90
    left, top = shown.viewport.to_screen((x, y))
    clip = left, top, width / shown.viewport.scale, height / shown.viewport.scale
    assert (whole != expected)[y : y + height, x : x + width].any()
    expected[y : y + height, x : x + width] = whole[y : y + height, x : x + width]
    assert abs(picture(ClipGroup(clip, items), ClipGroup((5, 5, 0, -3), items)) - expected).max() <= 2


def test_a_group_that_changes_is_planned_again(renderer):
    for color in ((255, 0, 0, 255), (255, 0, 0, 255), (0, 0, 255, 255)):
        shown = packet(block(0, 0, 32, 32))
        shown.scenes[0].groups = [ClipGroup((0, 0, 8, 8), [block(0, 0, 32, 32, color)])]
        picture = renderer.render(shown)
        assert tuple(picture[7, 7]) == color and tuple(picture[8, 8]) == (255, 255, 255, 255)
