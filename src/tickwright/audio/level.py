"""A volume that can fade, and the checks on the numbers that sound takes."""

from __future__ import annotations

MAX_VOLUME = 16.0
MIN_PITCH, MAX_PITCH = 1 / 16, 16.0
MAX_SECONDS = 86_400.0
DUE = 1e-6
"""What is within a microsecond of its end has ended."""


def checked(name: str, value: float, low: float, high: float) -> float:
    """Return `value` as a float, or raise `ValueError` if it is outside `low`..`high` or is NaN."""
    if not low <= value <= high:
        raise ValueError(f"{name} must be from {low:g} to {high:g}, not {value!r}.")
    return float(value)


class Level:
    """A volume that moves in a straight line to its target, by the seconds that it is given."""

    __slots__ = ("remaining", "target", "value")

    def __init__(self, value: float) -> None:
        self.value = self.target = checked("volume", value, 0, MAX_VOLUME)
        self.remaining = 0.0

    def fade_to(self, target: float, duration: float) -> None:
        """Replace any fade in progress. With no duration the target is taken at once."""
        target = checked("volume", target, 0, MAX_VOLUME)
        self.remaining = checked("A fade's duration", duration, 0, MAX_SECONDS)
        self.target = target
        if not duration:
            self.value = target

    def advance(self, seconds: float) -> bool:
        """Go on fading, and tell whether there was a fade."""
        if not self.remaining:
            return False
        if seconds >= self.remaining - DUE:
            self.value, self.remaining = self.target, 0.0
        else:
            self.value += (self.target - self.value) * seconds / self.remaining
            self.remaining -= seconds
        return True
