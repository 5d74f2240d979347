import math
import random

import pytest

from tickwright.ui.refresh import RefreshSchedule, usable_rate


def swaps(rate, swap, seconds=20):
    """Return the times of refreshes, where `swap(now)` is when a swap that begins now returns."""
    schedule, now, times = RefreshSchedule(rate), 100.0, []
    while now < 100 + seconds:
        now = swap(now)
        now += schedule.after_swap(now)
        times.append(now)
    return times


@pytest.mark.parametrize("rate", [59.94, 60, 144])
@pytest.mark.parametrize("cost", [0.01, 0.5, 0.95])
def test_a_swap_that_does_not_block_is_held_to_the_rate(rate, cost):
    assert len(swaps(rate, lambda now: now + cost / rate)) == pytest.approx(20 * rate, abs=2.5)


@pytest.mark.parametrize(("reported", "real"), [(60, 60), (60, 59.94), (59.94, 60), (144, 143.9)])
def test_a_swap_that_blocks_misses_no_refresh(reported, real):
    noise = random.Random(1)
    times = swaps(reported, lambda now: math.ceil((now + 0.002) * real) / real + noise.uniform(0, 0.0005))
    refreshes = [math.floor(time * real + 1e-6) for time in times]
    assert refreshes == list(range(refreshes[0], refreshes[0] + len(times)))


def test_a_late_timer_keeps_the_rate_and_a_stall_causes_no_burst():
    schedule, now = RefreshSchedule(60), 0.0
    for _ in range(600):
        now += schedule.after_refresh(now) + 0.0015
    assert now == pytest.approx(10, abs=0.002)
    assert schedule.after_refresh(now + 1) == pytest.approx(1 / 60)


@pytest.mark.parametrize("nonsense", [0, -1, 1, math.nan, math.inf])
def test_a_screen_that_reports_nonsense_counts_as_60_hz(nonsense):
    assert usable_rate(nonsense) == 60
