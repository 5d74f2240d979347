"""`overlaps` refuses a crowd whose pairs would fill the memory, before it makes any."""

import tracemalloc

import numpy as np
import pytest

import tickwright as tw


@pytest.mark.parametrize(("others", "spread", "distance"), [(0, 0, 1), (0, 0, 0), (0, 100, 500), (600, 1, 8)])
def test_too_many_pairs_are_refused_with_the_limit(game, others, spread, distance):
    crowd = game.scene.spawn_many(np.random.default_rng(0).uniform(0, spread, (20_000, 2)))
    second = game.scene.spawn_many(np.zeros((others, 2))) if others else crowd
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="the limit is 10,000,000"):
            tw.overlaps(crowd, second, distance)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_as_many_entities_that_are_spread_out_are_answered(game):
    row = game.scene.spawn_many(np.column_stack([np.arange(20_000), np.zeros(20_000)]))
    assert len(tw.overlaps(row, row, 1)) == 19_999
