"""A game's generators give Python's distributions without the C library."""

import math
import random
import statistics

import pytest

import tickwright as tw

CALLS = [
    ("gauss", (3, 2)),
    ("normalvariate", (-1, 4)),
    ("lognormvariate", (0.2, 0.7)),
    ("expovariate", (1.5,)),
    ("paretovariate", (2.5,)),
    ("weibullvariate", (2, 0.8)),
    ("vonmisesvariate", (1, 3)),
    ("vonmisesvariate", (1, 0)),
    ("gammavariate", (0.4, 2)),
    ("gammavariate", (1, 2)),
    ("gammavariate", (7.5, 2)),
    ("betavariate", (0.5, 3)),
]


@pytest.fixture
def generator():
    with tw.Game(seed=1) as game:
        yield game.scene.random


@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_a_seed_gives_pythons_numbers_without_the_c_library(generator, monkeypatch, name, arguments):
    pythons = random.Random()
    pythons.setstate(generator.getstate())
    expected = [getattr(pythons, name)(*arguments) for _ in range(300)]
    for function in ("_log", "_exp", "_sin", "_cos", "_acos"):
        monkeypatch.setattr(random, function, None)
    assert [getattr(generator, name)(*arguments) for _ in range(300)] == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("n", "p"), [(1, 0.5), (20, 0.3), (33, 0.9), (5000, 0.002), (10**9, 0.4)])
def test_binomial_numbers_have_their_mean_and_variance(generator, n, p):
    drawn, variance = [generator.binomialvariate(n, p) for _ in range(600)], n * p * (1 - p)
    assert abs(statistics.fmean(drawn) - n * p) < 4 * math.sqrt(variance / 600)
    assert statistics.variance(drawn) == pytest.approx(variance, rel=0.25)


def test_the_ends_of_the_ranges(generator):
    assert [generator.binomialvariate(*given) for given in ((0, 0.5), (99, 0), (99, 1))] == [0, 0, 99]
    for name, arguments in [
        ("binomialvariate", (-1,)),
        ("binomialvariate", (3, 1.5)),
        ("gammavariate", (0, 1)),
    ]:
        with pytest.raises(ValueError, match=name):
            getattr(generator, name)(*arguments)
