from types import SimpleNamespace

import pytest
from support.frames import run

import tickwright as tw


@pytest.mark.parametrize(
    ("start", "to", "half", "end"),
    [
        (0, 0.3, 0.15, 0.3),
        (tw.Vec2(0, 0), (10, -4), (5, -2), tw.Vec2(10, -4)),
        (tw.Vec2(1, 1), 3, (2, 2), tw.Vec2(3, 3)),
        (tw.Color(0, 0, 0), "#c80064", (100, 0, 50, 255), tw.Color(200, 0, 100)),
    ],
)
def test_numbers_vectors_and_colours_end_exactly(game, start, to, half, end):
    target = SimpleNamespace(value=start)
    tween = game.tween(target, "value", to=to, duration=1)
    run(game, 72, 144)
    assert target.value == pytest.approx(half)
    run(game, 72, 144)
    assert tween.done() and target.value == end and type(target.value) is type(end)


def test_easing_and_unscaled_time(game):
    target = SimpleNamespace(x=0.0)
    game.is_paused = True
    game.tween(target, "x", to=8, duration=1, easing=tw.easing.cubic_out, unscaled=True)
    run(game, 30)
    assert target.x == pytest.approx(7)


@pytest.mark.parametrize("name", tw.easing.__all__)
def test_curves_run_from_0_to_1_without_jumps(name):
    values = [getattr(tw.easing, name)(n / 1000) for n in range(1001)]
    assert (values[0], values[-1]) == pytest.approx((0, 1))
    assert max(abs(values[n + 1] - values[n]) for n in range(1000)) < 0.03


def test_it_is_cancelled_with_its_target(game, caplog):
    entity = game.scene.spawn(sprite := tw.Sprite(size=(1, 1)))
    tweens = [game.tween(entity, "x", to=1, duration=1), game.tween(sprite, "opacity", to=0, duration=1)]
    run(game, 2)
    entity.destroy()
    run(game, 2)
    assert all(tween.cancelled() for tween in tweens) and not caplog.records


def test_it_is_cancelled_only_with_the_routine_that_made_and_awaits_it(game):
    target, made = SimpleNamespace(x=0.0), []
    others = game.tween(target, "x", to=1, duration=1)

    async def play():
        made.extend(game.tween(target, "x", to=1, duration=1) for _ in range(2))
        await tw.all_of(others, made[0])

    game.start_routine(play()).cancel()
    assert [tween.cancelled() for tween in (others, *made)] == [False, True, False]


def test_what_cannot_be_tweened_raises_at_once(game):
    entity = game.scene.spawn()
    with pytest.raises(AttributeError, match="rotaton"):
        game.tween(entity, "rotaton", to=1, duration=1)
    with pytest.raises(TypeError, match=r"Entity\.x"):
        game.tween(entity, "x", to=(1, 2), duration=1)


def test_a_new_tween_takes_the_attribute_over(game):
    target = SimpleNamespace(x=0.0, y=0.0)
    slow = game.tween(target, "x", to=100, duration=2)
    game.tween(target, "y", to=100, duration=2)
    run(game, 60)
    game.tween(target, "x", to=0, duration=0.5)
    run(game, 15)
    assert target.x == pytest.approx(25)
    run(game, 30)
    assert (target.x, slow.done()) == (0, False)
    run(game, 15)
    assert (target.x, target.y, slow.done(), slow.cancelled()) == (0, 100, True, False)


def test_a_tween_is_cancelled_when_its_component_is_removed(game):
    entity = game.scene.spawn(tw.Sprite(size=(1, 1)))
    sprite = entity.get(tw.Sprite)
    tween = game.tween(sprite, "opacity", to=0, duration=1)
    entity.remove(sprite)
    game.tick(0.1)
    assert tween.cancelled()
    assert sprite.opacity == 1


def test_tweens_of_a_scene_and_its_camera_are_cancelled_with_the_scene(game):
    scene = game.scenes.add("brief")
    tweens = [
        game.tween(scene.camera, "zoom", to=2, duration=1),
        game.tween(scene, "ambient_light", to="black", duration=1),
    ]
    game.tick(0.1)
    assert not any(tween.done() for tween in tweens)
    game.scenes.remove(scene)
    game.tick(0.1)
    assert all(tween.cancelled() for tween in tweens)
