"""Game time is counted in whole attoseconds, so that sums are exact however long a game runs."""

import math

SECOND = 10**18
MICROSECOND = SECOND // 10**6
"""Anything this close to being due is due. The shortfall is carried, so it never adds up."""

_LONGEST = 1e12


def to_units(seconds: float) -> int:
    """Convert seconds. Infinity becomes a time that never comes."""
    return round((_LONGEST if seconds > _LONGEST else float(seconds)) * 1e18)


def checked_duration(seconds: float, what: str) -> int:
    """Convert a length of time that a game asked for. Less than nothing counts as nothing."""
    if math.isnan(seconds):
        raise ValueError(f"{what} is a number of seconds, not NaN")
    return to_units(max(seconds, 0))
