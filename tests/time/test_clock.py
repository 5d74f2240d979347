import math
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.frames import run, script

import tickwright as tw
from tickwright.input.events import FocusChanged
from tickwright.time.clock import Clock


@given(
    st.lists(st.fractions(0, Fraction(3, 10), max_denominator=60_000), max_size=100),
    st.sampled_from([30, 50, 60, Fraction(5994, 100), 240]),
    st.sampled_from([Fraction(1), Fraction(1, 3), Fraction(2)]),
)
def test_the_clock_agrees_with_exact_fractions(frames, rate, scale):
    clock, total, taken = Clock(float(rate), 5), Fraction(0), 0
    for seconds in frames:
        total += min(seconds, Fraction(1, 4)) * scale
        due = math.floor((total + Fraction(1, 10**6)) * rate) - taken
        taken += due
        assert clock.advance(float(seconds), float(scale)) == min(due, 5)
        assert clock.time.interpolation == pytest.approx(float(max(total * rate - taken, 0)), abs=1e-9)
        assert 0 <= clock.time.interpolation < 1
        assert clock.time.total_time == pytest.approx(float(total), abs=1e-12)


@pytest.mark.parametrize("fps", [12, 13, 30, 59, 60, 61, 144, 165, 1000])
def test_one_second_is_sixty_steps(game, fps):
    run(game, fps, fps)
    assert (game.time.step_count, game.time.dropped_time) == (60, 0)


def test_an_hour_at_144_loses_no_step():
    clock = Clock(60, 5)
    assert sum(clock.advance(1 / 144, 1.0) for _ in range(144 * 3600)) == 216_000


def test_a_slow_display_never_has_a_frame_without_a_step():
    clock = Clock(60, 5)
    steps = [clock.advance(1001 / 60000, 1.0) for _ in range(10_000)]
    assert (sum(steps), min(steps)) == (10_010, 1)


def test_being_nearly_due_does_not_add_up():
    clock = Clock(60, 5)
    assert sum(clock.advance(1 / 60 - 9e-7, 1.0) for _ in range(60_000)) == 59_996


def test_surplus_steps_are_dropped_and_the_fraction_kept(game):
    game.tick(0.11)
    assert game.time.step_count == 5
    assert (game.time.dropped_time, game.time.interpolation) == pytest.approx((1 / 60, 0.6))


def test_a_stall_is_clamped_and_forgotten(game):
    game.tick(3)
    assert (game.time.delta_time, game.time.step_count) == (0.25, 5)
    game.tick(1 / 60)
    assert game.time.step_count == 6


def test_bad_seconds(game):
    with pytest.raises(ValueError, match="NaN"):
        game.tick(math.nan)
    game.tick(-1)
    assert (game.time.frame_count, game.time.delta_time) == (1, 0)
    game.tick(math.inf)
    assert game.time.unscaled_delta_time == 0.25


def test_time_inside_a_step_is_the_steps_own(game):
    seen = []
    note = lambda self: seen.append((self.time.delta_time, self.time.step_count, self.time.total_time))  # noqa: E731
    game.scene.spawn(script(fixed_update=note, update=note))
    game.tick(0.04)
    assert seen == [(1 / 60, 1, 1 / 60), (1 / 60, 2, 2 / 60), (0.04, 2, 0.04)]


def test_slow_motion_runs_fewer_steps(game):
    game.time_scale = 0.5
    run(game, 60)
    assert game.time.step_count == 30
    assert (game.time.total_time, game.time.unscaled_total_time) == pytest.approx((0.5, 1))


def test_a_change_of_scale_acts_on_the_next_frame(game):
    game.post(setattr, game, "time_scale", 2)
    game.tick(0.01)
    assert game.time.delta_time == 0.01
    game.tick(0.01)
    assert game.time.delta_time == 0.02


@pytest.mark.parametrize("scale", [-1, math.nan, math.inf])
def test_a_bad_scale_keeps_the_old_one(game, scale):
    game.time_scale = 2
    with pytest.raises(ValueError, match="time_scale"):
        game.time_scale = scale
    assert game.time_scale == 2


def test_pause_stops_steps_but_not_updates(game):
    deltas = []
    game.scene.spawn(script(update=lambda self: deltas.append(self.time.delta_time)))
    game.tick(0.025)
    game.is_paused = True
    run(game, 3)
    assert (deltas, game.time.step_count) == ([0.025, 0, 0, 0], 1)
    assert (game.time.interpolation, game.time.unscaled_total_time) == pytest.approx((0.5, 0.075))


def test_step_once(game):
    game.is_paused = True
    game.step_once()
    game.tick(0.2)
    assert (game.time.step_count, game.time.delta_time) == (1, 1 / 60)
    game.tick(0.2)
    assert game.time.step_count == 1


def test_focus_stops_time_without_touching_the_players_pause():
    with tw.Game(tw.Settings(pause_when_inactive=True)) as game:
        game._runtime.inbox.input.put(FocusChanged(False))
        run(game, 3)
        assert (game.time.step_count, game.is_paused) == (0, False)
        game.is_paused = True
        game._runtime.inbox.input.put(FocusChanged(True))
        run(game, 3)
        assert (game.time.step_count, game.is_paused) == (0, True)
        game.is_paused = False
        run(game, 3)
        assert game.time.step_count == 3


def test_in_ticks_mode_a_frame_is_one_step():
    with tw.Game(tw.Settings(loop_mode="ticks", fixed_update_rate=50)) as game:
        for seconds in (0.001, 0.2, 0.02):
            game.tick(seconds)
        assert (game.time.step_count, game.time.delta_time) == (3, 0.02)
