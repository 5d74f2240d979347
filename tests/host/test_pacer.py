"""Pacing, against a simulated display and a fake clock."""

import itertools
import math
import random
from collections import Counter
from types import SimpleNamespace

import pytest

import tickwright as tw
from tickwright.pacing.pacer import Pacer, Unpaced

RATES = [60000 / 1001, 60, 120, 144, 165]


def simulate(seconds, *, reports=(), rate=60, cost=lambda frame: 0.001, late=0.0, change=None, **settings):
    """Do what a `FrameRunner` does, and return each frame's (time, beat)."""
    settings = tw.Settings(**settings)
    pacing = SimpleNamespace(vsync=settings.vsync, max_frames_per_second=settings.max_frames_per_second)
    pacer = Pacer(settings, pacing)
    reports = iter(reports)
    report = next(reports, math.inf)
    frames, now = [], 0.0
    while now < seconds - 1e-6:
        while report <= now:
            pacer.report_refresh(report, rate)
            report = next(reports, math.inf)
        if change:
            change(now, pacing)
        if beat := pacer.poll(now):
            frames.append((now, beat))
            now += cost(SimpleNamespace(number=len(frames), time=now, render=beat.render))
        else:
            deadline, _ = pacer.deadline()
            assert deadline > now, "the loop would spin"
            now = min(report, deadline + late)
    return frames


def every(interval, start=0.0):
    return (start + n * interval for n in itertools.count())


def gaps(frames):
    return [b[0] - a[0] for a, b in itertools.pairwise(frames)]


def steps_per_frame(frames):
    with tw.Game() as game:
        steps = []
        for _, beat in frames:
            game.tick(beat.seconds, render=False)
            steps.append(game.profiler.frames[-1].fixed_steps)
        return steps


@pytest.mark.parametrize("rate", RATES)
def test_a_frame_runs_on_each_reported_refresh(rate):
    frames = simulate(5, reports=every(1 / rate), rate=rate)
    assert [time for time, _ in frames] == pytest.approx([n / rate for n in range(math.ceil(5 * rate))])
    assert {beat.seconds for _, beat in frames} == {1 / rate}


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("speed", [1.04, 1.5, 2, 9.3])
def test_never_faster_than_the_display_where_presenting_does_not_block(rate, speed):
    frames = simulate(10, reports=every(1 / rate / speed), rate=rate)
    assert len(frames) == pytest.approx(10 * rate, abs=3)


@pytest.mark.parametrize("every_nth", [1.6, 1.95, 2, 2.6, 3.05, 7.7])
def test_a_slow_window_leaves_the_game_at_the_display_rate(every_nth):
    frames = simulate(10, reports=every(every_nth / 60))
    assert len(frames) == pytest.approx(600, abs=1)
    assert max(gaps(frames)) == pytest.approx(1.5 / 60)
    assert sum(steps_per_frame(frames)) == pytest.approx(600, abs=2)


@pytest.mark.parametrize(
    ("rate", "limit", "refreshes"),
    [(60, 30, 2), (60000 / 1001, 30, 2), (120, 60, 2), (60, 20, 3), (165, 55, 3), (60, 60, 1), (60, 500, 1)],
)
def test_a_limit_that_divides_the_rate_takes_every_nth_refresh(rate, limit, refreshes):
    frames = simulate(40, reports=every(1 / rate), rate=rate, max_frames_per_second=limit)
    assert {round(gap * rate, 6) for gap in gaps(frames)} == {refreshes}


@pytest.mark.parametrize(("rate", "refreshes"), [(144, {2, 3}), (165, {2, 3}), (75, {1, 2})])
def test_another_limit_is_met_on_average_and_on_refreshes(rate, refreshes):
    frames = simulate(10, reports=every(1 / rate), rate=rate, max_frames_per_second=60)
    assert len(frames) == 600
    assert {round(gap * rate, 6) for gap in gaps(frames)} == refreshes


@pytest.mark.parametrize("rate", RATES)
def test_the_game_keeps_its_own_time_while_reports_pause(rate):
    """The Frozen UI case: two seconds without a report."""
    reports = [n / rate for n in range(1000) if not 100 < n < 100 + round(2 * rate)]
    frames = simulate(4, reports=reports, rate=rate)
    assert frames[101][0] == pytest.approx(101.5 / rate)
    assert gaps(frames)[101:190] == pytest.approx([1 / rate] * 89)
    assert max(gaps(frames)) == pytest.approx(1.5 / rate)
    assert len(frames) == pytest.approx(4 * rate, abs=1)
    assert frames[-1][0] in reports
    assert sum(steps_per_frame(frames)) == pytest.approx(240, abs=1)


def test_a_window_that_never_reports_gives_the_default_rate():
    assert len(simulate(10)) == pytest.approx(600, abs=1)


def test_a_limit_holds_while_reports_pause():
    assert len(simulate(10, max_frames_per_second=30)) == pytest.approx(300, abs=1)


@pytest.mark.parametrize("rate", [0, -1, math.nan, math.inf])
def test_an_impossible_rate_is_ignored(rate):
    assert len(simulate(1, reports=every(1 / 60), rate=rate)) == 60


def test_one_late_report_does_not_shift_later_frames():
    reports = [n / 60 + (0.007 if n == 10 else 0) for n in range(60)]
    assert [time for time, _ in simulate(1, reports=reports)] == reports


def test_refreshes_missed_in_a_stall_are_not_run_in_a_burst():
    frames = simulate(3, reports=every(1 / 60), cost=lambda frame: 1.005 if frame.number == 30 else 0.001)
    assert len(frames) == pytest.approx(121, abs=1)
    assert min(gaps(frames)) > 0.5 / 60


def noisy_reports():
    return (n / 60 - 0.0002 * (n % 2) for n in itertools.count())


def test_a_noisy_clock_gives_one_step_a_frame():
    assert set(steps_per_frame(simulate(10, reports=noisy_reports()))) == {1}


def test_without_smoothing_the_noise_shows():
    frames = simulate(1, reports=noisy_reports(), smooth_delta_time=False)
    assert [beat.seconds for _, beat in frames[1:]] == gaps(frames)
    assert steps_per_frame(frames)[1:5] == [0, 2, 0, 2]


def test_random_jitter_gives_one_step_a_frame():
    noise = random.Random(1)
    reports = [0, *(n / 60 + noise.uniform(-0.002, 0.002) for n in range(1, 1200))]
    assert set(steps_per_frame(simulate(19, reports=reports))) == {1}


@pytest.mark.parametrize("true_rate", [60000 / 1001, 60.2])
def test_game_time_follows_real_time_when_the_nominal_rate_is_off(true_rate):
    frames = simulate(100, reports=every(1 / true_rate), rate=60)
    assert gaps(frames) == pytest.approx([1 / true_rate] * (len(frames) - 1))
    assert sum(beat.seconds for _, beat in frames[1:]) == pytest.approx(frames[-1][0], abs=0.501 / 60)
    assert max(abs(beat.seconds - 1 / 60) for _, beat in frames) < 0.0001


def test_a_delta_far_from_whole_refreshes_is_not_snapped():
    frames = simulate(1, reports=every(1 / 60), cost=lambda frame: 0.025)
    assert [beat.seconds for _, beat in frames[1:]] == pytest.approx([0.025] * (len(frames) - 1))


@pytest.mark.parametrize("limit", [30, 60, 144, 240])
def test_late_wake_ups_do_not_lower_the_rate(limit):
    frames = simulate(10, vsync=False, max_frames_per_second=limit, late=0.0015, reports=every(1 / 7))
    assert len(frames) == pytest.approx(10 * limit, abs=1)


def test_no_burst_follows_a_stall():
    def cost(frame):
        return 1.0 if frame.number == 100 else 0.001

    frames = simulate(10, vsync=False, max_frames_per_second=60, late=0.0015, cost=cost)
    assert min(gaps(frames)) == pytest.approx(1 / 60)
    assert len(frames) == pytest.approx(541, abs=1)


def test_a_hiccup_is_made_up_gently():
    def cost(frame):
        return 0.04 if frame.number % 100 == 50 else 0.001

    frames = simulate(10, vsync=False, max_frames_per_second=60, cost=cost)
    assert len(frames) == 600
    assert min(gaps(frames)) == pytest.approx(0.5 / 60)


def test_without_vsync_or_a_limit_nothing_waits():
    frames = simulate(1, vsync=False, reports=every(1 / 60), cost=lambda frame: 1 / 512)
    assert len(frames) == 512


def test_pacing_changes_while_running():
    def change(now, pacing):
        modes = [(True, 0), (False, 100), (True, 30), (False, 10), (True, 0)]
        pacing.vsync, pacing.max_frames_per_second = modes[int(now + 1e-6)]

    frames = simulate(5, reports=every(1 / 60), change=change)
    counts = Counter(int(time + 1e-6) for time, _ in frames)
    assert [counts[second] for second in range(5)] == pytest.approx([60, 100, 30, 10, 60], abs=1)


@pytest.mark.parametrize(
    "settings", [{}, {"vsync": False, "max_frames_per_second": 60}, {"loop_mode": "ticks"}]
)
def test_loading_time_is_not_in_the_first_delta(settings):
    settings = tw.Settings(**settings)
    pacer = Pacer(settings, settings)
    pacer.report_refresh(3.0, 60)
    assert pacer.poll(1000.0).seconds == pytest.approx(1 / 60)
    assert pacer.poll(1000.001) is None


@pytest.mark.parametrize("rate", RATES)
def test_ticks_are_one_step_long_and_paced_at_the_fixed_rate(rate):
    frames = simulate(
        4, loop_mode="ticks", fixed_update_rate=50, reports=every(1 / rate), rate=rate, late=0.0015
    )
    assert [beat for _, beat in frames] == [(1 / 50, True)] * 200


def test_ticks_skip_renders_to_keep_up():
    frames = simulate(10, loop_mode="ticks", cost=lambda frame: 0.040 if frame.render else 0.002)
    assert len(frames) == pytest.approx(600, abs=3)
    assert 200 < sum(beat.render for _, beat in frames) < 250


@pytest.mark.parametrize("most", [0, 2, 5])
def test_ticks_render_regardless_after_the_most_skips_and_forget_the_backlog(most):
    def cost(frame):
        return 3.0 if frame.number == 10 else 0.001

    frames = simulate(4, loop_mode="ticks", max_skipped_renders=most, cost=cost)
    assert [beat.render for _, beat in frames[10 : 12 + most]] == [False] * most + [True, True]
    assert gaps(frames)[10 + most :] == pytest.approx([1 / 60] * (len(frames) - 11 - most))


def test_ticks_that_cannot_keep_up_slow_the_game_down():
    frames = simulate(10, loop_mode="ticks", cost=lambda frame: 0.05)
    assert len(frames) == 200
    longest = max(
        len(list(run)) for drawn, run in itertools.groupby(b.render for _, b in frames) if not drawn
    )
    assert longest == 5


def test_headless_frames_are_a_sixtieth_or_one_tick():
    assert Unpaced(tw.Settings(fixed_update_rate=50)).poll(7.0) == (1 / 60, True)
    assert Unpaced(tw.Settings(fixed_update_rate=50, loop_mode="ticks")).poll(7.0) == (1 / 50, True)
