"""Numbers for pymunk whose powers every C library rounds alike.

In each substep pymunk computes `pow(bias, seconds)`, and `exp` of a spring's damping. Libraries disagree only
where the exact result lies almost midway between two floats. So each such number is replaced by a neighbour
whose results stay clear of those midpoints, for every count of substeps.
"""

import functools

import numpy as np

from tickwright.core.math.arrays import Floats
from tickwright.core.math.powers import exponential, times_logarithm
from tickwright.settings import MOST_SUBSTEPS

_NEIGHBOURS = 1.0 + np.arange(256)[:, None] * 1.618033988749895e-11
_COUNTS = np.arange(1, MOST_SUBSTEPS + 1)


@functools.lru_cache(maxsize=64)
def steady_bias(bias: float, step_length: float) -> float:
    """Return the bias to use for this share of an error that is left after a second."""
    biases = bias * _NEIGHBOURS
    return _steadiest(biases, *times_logarithm(step_length / _COUNTS, biases))


@functools.lru_cache(maxsize=1024)
def steady_damping(damping: float, inverse_masses: float, step_length: float) -> float:
    """Return the damping to use for a spring between two bodies that do not turn."""
    dampings = damping * _NEIGHBOURS
    powers = -dampings * (step_length / _COUNTS) * inverse_masses
    return _steadiest(dampings, powers.clip(-100, 0), 0.0)


def _steadiest(choices: Floats, powers: Floats, errors: Floats | float) -> float:
    head, tail, _, _ = exponential(powers, errors)
    rounded = head + tail
    misses = np.abs(head - rounded + tail) / np.spacing(rounded)
    return float(choices[misses.max(axis=1).argmin(), 0])
