import numpy as np
import pytest
from support.art import published

import tickwright as tw
from tickwright.graphics.lights import Lighting


@pytest.fixture
def night(game):
    game.scene.ambient_light = "#101020"
    return game.scene


def test_lights_cost_nothing_by_day(game):
    game.scene.spawn(tw.Light(), position=(9, 9))
    assert published(game).lights == [] and "Lights" not in game.profiler.frames[-1].markers
    game.scene.ambient_light = "#101020"
    assert (len(published(game).lights), published(game).ambient) == (1, (16, 16, 32, 255))
    assert "Lights" in game.profiler.frames[-1].markers


def test_a_light_follows_its_entity_and_its_attributes(game, night):
    holder = night.spawn(position=(100, 100))
    light = night.spawn(tw.Light(50, cone=40, direction=10), parent=holder, position=(10, 0)).get(tw.Light)
    (before,) = published(game).lights
    holder.scale, light.intensity = (-1, 1), 2
    (after,) = published(game).lights
    assert (before.x, before.direction, before.intensity) == pytest.approx((110, 10, 1))
    assert (after.x, after.direction, after.intensity) == pytest.approx((90, 170, 2))
    holder.destroy()
    assert published(game).lights == []


def test_only_lights_that_reach_the_view_are_drawn_and_ask_for_occluders(game, night):
    asked = []
    night._world.subsystem(Lighting).occluder_sources.append(
        lambda rects: asked.extend(rects) or np.ones((1, 4))
    )
    night.spawn(tw.Light(50), position=(-60, 0))
    night.spawn(tw.Light(50, shadows=False), position=(500, 0))
    night.spawn(tw.Light(50, visible=False))
    assert (len(published(game).lights), asked) == (1, [])
    night.spawn(tw.Light(50), position=(-40, 0))
    assert len(published(game).occluders) == 1 and asked == [(-90, -50, 100, 100)]


def test_caster_shapes(game, night):
    night.spawn(tw.Light())
    wall = night.spawn(tw.ShadowCaster(points=[(0, 0), (10, 0)]), position=(5, 5))
    wall.rotation = 90
    crate = night.spawn(tw.ShadowCaster(), tw.Sprite(size=(4, 2), pivot=(0, 0)), position=(20, 0))
    (edges,) = published(game).occluders
    assert np.allclose(edges, [[5, 5, 5, 15], [20, 0, 24, 0], [24, 0, 24, 2], [24, 2, 20, 2], [20, 2, 20, 0]])
    assert published(game).occluders[0] is edges
    crate.get(tw.ShadowCaster).enabled = False
    assert len(published(game).occluders[0]) == 1
    with pytest.raises(ValueError, match="needs a size"):
        night.spawn(tw.ShadowCaster())


def test_a_caster_follows_its_sprite_while_its_entity_stands_still(game, night):
    night.spawn(tw.Light(500))
    crate = night.spawn(tw.Sprite(size=(10, 10)), tw.ShadowCaster(), position=(100, 100))

    def right_edge():
        return [edges[:, 0].max() for edges in published(game).occluders]

    assert right_edge() == [105]
    crate.get(tw.Sprite).size = (30, 10)
    assert right_edge() == [115]
    night.query(tw.Sprite).column(tw.Sprite, "pivot")[:] = 0
    assert right_edge() == [130]
    crate.remove(tw.Sprite)
    assert right_edge() == []
