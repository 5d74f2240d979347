"""A game goes at its own speed whatever the fixed rate, the frame rate and the time scale."""

import pytest
from support.frames import run, script

import tickwright as tw


def mover(game):
    return game.scene.spawn(script(fixed_update=lambda self: self.entity.move(100 * self.time.delta_time, 0)))


@pytest.mark.parametrize("fps", [12, 30, 60, 144])
@pytest.mark.parametrize(
    ("rate", "scale"), [(600, 1), (240, 1), (60, 10), (20, 1), (60, 0.5), (144, 2.5), (2000, 0.1), (10, 100)]
)
def test_a_mover_covers_its_distance(rate, scale, fps):
    with tw.Game(tw.Settings(fixed_update_rate=rate)) as game:
        entity, game.time_scale = mover(game), scale
        run(game, fps, fps)
        assert (entity.x, game.time.dropped_time) == (pytest.approx(100 * scale), 0)


@pytest.mark.parametrize(
    ("rate", "scale", "cap", "steps"),
    [(60, 1, None, 5), (30, 1, None, 5), (120, 1, None, 10), (120, 3, None, 30), (600, 10, 5, 5)],
)
def test_a_stall_is_capped(rate, scale, cap, steps):
    with tw.Game(tw.Settings(fixed_update_rate=rate, max_fixed_steps_per_frame=cap)) as game:
        game.time_scale = scale
        game.tick(10)
        assert game.time.step_count == steps


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_slow_motion_is_drawn_evenly(game, fps):
    entity, game.time_scale = mover(game), 0.1
    run(game, fps // 2, fps)
    for _ in range(fps):
        before = entity.drawn_position.x
        game.tick(1 / fps)
        assert entity.drawn_position.x - before == pytest.approx(10 / fps, abs=1e-3)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_timer_quicker_than_the_frames_loses_no_call(game, fps):
    calls = []
    game.every(0.005, lambda: calls.append(None))
    run(game, 2 * fps, fps)
    assert len(calls) == 400


@pytest.mark.parametrize("scale", [1000.1, 1e12, float("inf"), float("nan"), -1])
def test_a_time_scale_past_the_limit_is_refused(game, scale):
    calls = []
    game.every(0.1, lambda: calls.append(None))
    game.time_scale = 1000
    with pytest.raises(ValueError, match="from 0 to 1,000"):
        game.time_scale = scale
    game.tick(0.01)
    assert len(calls) == 100


@pytest.mark.parametrize(("name", "cause"), [("delta_time", "read-only"), ("time_scale", "no attribute")])
def test_only_the_engine_sets_the_time(game, name, cause):
    with pytest.raises(AttributeError, match=cause):
        setattr(game.time, name, 2)
