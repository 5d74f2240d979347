from types import SimpleNamespace

import pytest
from support.frames import run

import tickwright as tw
from tickwright.routines.tween import Tween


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


@pytest.mark.parametrize("fps", [30, 144])
@pytest.mark.parametrize("newer_lasts", [0.5, 1, 3])
@pytest.mark.parametrize(
    ("older", "newer", "end"),
    [
        (("x", 100), ("position", (0, 0)), (0, 0)),
        (("y", 100), ("position", (5, 6)), (5, 6)),
        (("position", (100, 40)), ("x", 0), (0, 40)),
        (("position", (100, 40)), ("y", -3), (100, -3)),
        (("x", 100), ("y", 7), (100, 7)),
    ],
)
def test_the_newer_tween_wins_each_axis(game, older, newer, end, newer_lasts, fps):
    entity = game.scene.spawn()
    first = game.tween(entity, older[0], to=older[1], duration=2)
    run(game, fps // 2, fps)
    game.tween(entity, newer[0], to=newer[1], duration=newer_lasts)
    run(game, 4 * fps, fps)
    assert entity.position == end
    assert first.done() and not first.cancelled()
    assert not game._runtime.scheduler.tween_of


@pytest.mark.parametrize("attribute", ["x", "position"])
def test_tweens_that_were_taken_over_cost_a_frame_nothing(game, monkeypatch, attribute):
    advanced, advance = [], Tween._advance
    monkeypatch.setattr(Tween, "_advance", lambda tween: advanced.append(tween) or advance(tween))
    entity, tweens = game.scene.spawn(), []
    for frame in range(500):
        advanced.clear()
        tweens.append(game.tween(entity, attribute, to=frame, duration=600))
        game.tick(1 / 60)
        assert len(advanced) <= 2
    entity.destroy()
    assert all(tween.cancelled() for tween in tweens)


def test_a_tween_that_was_taken_over_ends_on_time_after_a_suspension(game):
    entity = game.scene.spawn()
    first = game.scene.tween(entity, "x", to=1, duration=1)
    game.scene.tween(entity, "x", to=2, duration=5)
    run(game, 30)
    game.scene.suspend()
    run(game, 100)
    game.scene.resume()
    run(game, 29)
    assert not first.done()
    run(game, 1)
    assert first.done()


OVERSHOOTING = [name for name in tw.easing.__all__ if name.startswith(("back", "elastic"))]


@pytest.mark.parametrize("curve", OVERSHOOTING)
@pytest.mark.parametrize(
    ("find", "attribute", "low", "high"),
    [
        (lambda game: game.audio.bus("music"), "volume", 0, 16),
        (lambda game: game, "time_scale", 0, 3),
        (lambda game: game.scene.camera, "zoom", 0.01, 4),
        (lambda game: game.scene.spawn(s := tw.Sprite(size=(1, 1))) and s, "opacity", 0, 1),
        (lambda game: game.scene.spawn(s := tw.Light(radius=9)) and s, "radius", 1, 90),
        (lambda game: game.scene.spawn(s := tw.Text("a")) and s, "size", 1, 90),
        (lambda game: game.scene.spawn(s := tw.RigidBody()) and s, "mass", 0.01, 90),
    ],
)
def test_no_overshoot_is_an_error(game, caplog, find, attribute, low, high, curve):
    target = find(game)
    for to in (high, low, high):
        tween = game.tween(
            target, attribute, to=to, duration=1, easing=getattr(tw.easing, curve), unscaled=True
        )
        run(game, 20, 20)
        tween.result()
        assert getattr(target, attribute) == pytest.approx(to)
    assert not caplog.records


@pytest.mark.parametrize("curve", OVERSHOOTING)
@pytest.mark.parametrize(("start", "to"), [(1, 0), (1, 0.05), (0.02, 16), (15.9, 3)])
def test_an_overshoot_is_held_at_the_limit(game, curve, start, to):
    bus, easing = game.audio.bus("music"), getattr(tw.easing, curve)
    bus.volume = start
    game.tween(bus, "volume", to=to, duration=1, easing=easing)
    for frame in range(1, 61):
        game.tick(1 / 60)
        assert bus.volume == pytest.approx(
            min(max(start + (to - start) * easing(frame / 60), 0), 16), abs=1e-3
        )
    assert bus.volume == to


def test_an_end_that_is_out_of_range_is_still_an_error(game):
    tween = game.tween(game.audio.bus("music"), "volume", to=-1, duration=1, easing=tw.easing.back_out)
    run(game, 60)
    with pytest.raises(ValueError, match="volume"):
        tween.result()


def test_at_time_scale_0_it_stands_still_and_then_goes_on(game):
    target = SimpleNamespace(x=0.0)
    tween = game.tween(target, "x", to=60, duration=1)
    run(game, 20)
    game.time_scale = 0
    run(game, 200)
    assert (target.x, tween.done()) == (pytest.approx(20), False)
    game.time_scale = 1
    run(game, 40)
    assert (target.x, tween.done()) == (60, True)


@pytest.mark.parametrize(
    ("older", "newer", "end"), [("world_position", "position", 3), ("position", "world_position", -7)]
)
def test_the_newer_wins_between_a_local_and_a_world_position(game, older, newer, end):
    child = game.scene.spawn(parent=game.scene.spawn(position=(10, 10)))
    game.tween(child, older, to=(100, 100), duration=2)
    game.tween(child, newer, to=(3, 3), duration=1)
    run(game, 150)
    assert child.position == (end, end)
