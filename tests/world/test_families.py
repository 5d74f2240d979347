"""Transforms through parents, against plain matrices, and changing parents."""

import math
import random

import numpy as np
import pytest
from support.art import columns, published, run

import tickwright as tw
from tickwright.testing import Driver

SCALES = [(1, 1), (3, 1), (0.5, 2), (-1, 1), (-2, 0.5), (2, -3), (-1.5, -1.5), (2, 2)]
TURNS = [0, 90, -90, 180, 30, -135, 400]


def matrix(entity):
    if entity is None:
        return np.eye(3)
    cos, sin = math.cos(math.radians(entity.rotation)), math.sin(math.radians(entity.rotation))
    own = np.array([[cos, -sin, entity.x], [sin, cos, entity.y], [0, 0, 1]]) @ np.diag([*entity.scale, 1])
    return matrix(entity.parent) @ own


def at(entity, x=0, y=0):
    return tuple((matrix(entity) @ (x, y, 1))[:2])


def family(scene, seed, depth=4, scales=SCALES):
    dice, members = random.Random(seed), [None]
    for _ in range(depth):
        position = dice.uniform(-30, 30), dice.uniform(-30, 30)
        members.append(scene.spawn(position=position, parent=members[-1]))
        members[-1].rotation, members[-1].scale = dice.choice(TURNS), dice.choice(scales)
    return members[1:]


def arm(scene, *parts, turn=90):
    """The child at (30, 0) of a turned child of a parent at (50, 50) that is scaled (3, 1)."""
    parent = scene.spawn(position=(50, 50))
    child = scene.spawn(parent=parent)
    parent.scale, child.rotation = (3, 1), turn
    return scene.spawn(*parts, parent=child, position=(30, 0))


def test_a_turned_child_of_a_stretched_parent(game):
    hand = arm(game.scene, tw.Sprite(), tw.Light(), tw.ParticleEmitter(burst=1, speed=0), tw.Text("a"))
    game.scene.ambient_light = "#000000"
    run(game, 2)
    light, text = published(game).lights[0], published(game).items[-1]
    drawn = [item.positions[0] for item in published(game).items[:-1]]
    assert len(drawn) == 2
    for place in (hand.world_position, hand.drawn_position, (light.x, light.y), (text.x, text.y), *drawn):
        assert tuple(place) == pytest.approx((50, 80))


@pytest.mark.parametrize("seed", range(40))
def test_one_entity_and_many_agree_with_matrices(game, seed):
    members = family(game.scene, seed, scales=[*SCALES, (1, 0), (0, 2)] if seed % 4 == 0 else SCALES)
    for member in members:
        member.add(tw.Sprite())
    run(game, 1)
    sprites = columns(game)
    for index, member in enumerate(members):
        assert member.world_position == pytest.approx(at(member), abs=1e-9)
        assert member._placement().to_world((3, 7)) == pytest.approx(at(member, 3, 7), abs=1e-9)
        (across, down), shear = sprites.scales[index], 0 if sprites.shears is None else sprites.shears[index]
        corner = tw.Vec2(3 * across + 7 * shear, 7 * down).rotated(sprites.rotations[index])
        assert corner + tuple(sprites.positions[index]) == pytest.approx(at(member, 3, 7), abs=0.01)


@pytest.mark.parametrize("renderer", ["cpu", "gpu"])
def test_a_sprite_covers_the_parallelogram_that_its_parents_make(renderer):
    settings = tw.Settings(window_width=200, window_height=120, renderer=renderer, clear_color="#000000")
    with tw.Game(settings) as game:
        driver, hand = Driver(game), arm(game.scene, tw.Sprite(size=(20, 12)))
        ys, xs = np.mgrid[:120, :200] + 0.5
        for turn in (90, 40, -25):
            hand.parent.rotation = turn
            driver.run(1)
            u, v, _ = np.tensordot(np.linalg.inv(matrix(hand)), [xs, ys, np.ones_like(xs)], 1)
            margin, shown = np.maximum(abs(u) - 10, abs(v) - 6), driver.screenshot()[..., 0] > 127
            assert (margin < -1).sum() > 400
            assert shown[margin < -1].all() and not shown[margin > 1].any()


def test_text_slants_as_a_sprite_does():
    with tw.Game(tw.Settings(window_width=240, window_height=140, renderer="cpu")) as game:
        driver, hand = Driver(game), arm(game.scene, tw.Text("HHH", size=20), turn=45)
        driver.run(1)
        ys, xs = (driver.screenshot()[..., 0] > 127).nonzero()
        u, v, _ = np.linalg.inv(matrix(hand)) @ [xs + 0.5, ys + 0.5, np.ones(len(xs))]
        width, height = hand.get(tw.Text).measure()
        assert width / 2 - 4 < abs(u).max() < width / 2 and abs(v).max() < height / 2


@pytest.mark.parametrize("seed", range(12))
def test_colliders_shadows_and_particles_lie_where_the_sprite_does(game, seed):
    last = family(game.scene, seed, depth=3)[-1]
    last.add(tw.BoxCollider(20, 10))
    last.add(tw.ShadowCaster((20, 10)))
    emitter = last.add(tw.ParticleEmitter(area=(20, 10), speed=0))
    game.scene.ambient_light = "#000000"
    game.scene.spawn(tw.Light(5000))
    for count in (1, 1, 1, 60):
        emitter.emit(count)
        run(game, 1)
    for x, y in [(1, 1), (1, -1), (-1, 1), (-1, -1)]:
        assert last in game.scene.physics.query_point(at(last, 9.5 * x, 4.5 * y))
        assert last not in game.scene.physics.query_point(at(last, 10.5 * x, 4.5 * y))
        assert last not in game.scene.physics.query_point(at(last, 9.5 * x, 5.5 * y))
        corners = published(game).occluders[0][:, :2]
        assert np.abs(corners - at(last, 10 * x, 5 * y)).max(axis=1).min() < 0.01
    sparks = published(game).items[0].positions
    u, v, _ = np.linalg.inv(matrix(last)) @ [*sparks.T, np.ones(len(sparks))]
    assert len(u) == 63 and abs(u).max() < 10.01 and abs(v).max() < 5.01


def test_a_body_falls_from_its_place_and_keeps_its_shape_as_it_turns(game):
    crate = arm(game.scene, tw.RigidBody(angular_velocity=90), tw.BoxCollider(4, 4), tw.Sprite())
    for _ in range(20):
        run(game, 1)
        assert crate.world_position.x == pytest.approx(50)
        assert tuple(columns(game).scales[0]) == pytest.approx((1, 3))
    assert crate.world_position.y > 80 and crate.rotation == pytest.approx(30)


@pytest.mark.parametrize("seed", range(20))
def test_the_world_position_can_be_set(game, seed):
    for member in family(game.scene, seed):
        member.world_position = (12, -34)
        assert at(member) == pytest.approx((12, -34))


@pytest.mark.parametrize("seed", range(40))
def test_reparenting_keeps_the_place(game, seed):
    item, other = family(game.scene, seed, 3)[-1], family(game.scene, seed + 100, 2)[-1]
    before = matrix(item)
    for parent in (other, None, other.parent):
        item.reparent(parent)
        assert item.parent is parent
        np.testing.assert_allclose(matrix(item)[:, ::2], before[:, ::2], atol=1e-9)  # a shear cannot be kept
        assert np.linalg.det(matrix(item)) == pytest.approx(np.linalg.det(before))


def test_a_refused_parent_changes_nothing(game):
    hand = arm(game.scene)
    with pytest.raises(ValueError, match="its own ancestor"):
        hand.parent.reparent(hand)
    assert hand.world_position == pytest.approx((50, 80))


@pytest.mark.parametrize("by_reparent", [True, False])
def test_an_item_dropped_in_a_fixed_step_is_not_drawn_on_a_way_there(game, by_reparent):
    class Item(tw.Script):
        def fixed_update(self):
            if self.time.step_count == 3 and by_reparent:
                self.entity.reparent(None)
            elif self.time.step_count == 3:
                place, self.entity.parent = self.entity.world_position, None
                self.entity.world_position = place

    item = arm(game.scene, Item())
    for _ in range(12):
        run(game, 1, 144)
        assert item.drawn_position == pytest.approx((50, 80))
    assert item.parent is None
