"""A volume that can fade, and the checks on the numbers that sound takes."""

from __future__ import annotations

from tickwright.fields.checks import to_number

MIN_PITCH, MAX_PITCH = 1 / 16, 16.0
DUE = 1e-6
"""What is within a microsecond of its end has ended."""


def to_volume(value: float, name: str = "volume") -> float:
    return to_number(value, name, 0, 16)


def to_pitch(value: float, name: str = "pitch") -> float:
    return to_number(value, name, MIN_PITCH, MAX_PITCH)


def to_fade(value: float, name: str = "fade") -> float:
    return to_number(value, name, 0, 86_400)


class Level:
    """A volume that moves in a straight line to its target, by the seconds that it is given."""

    __slots__ = ("remaining", "target", "value")

    def __init__(self, value: float) -> None:
        self.value = self.target = to_volume(value)
        self.remaining = 0.0

    def fade_to(self, target: float, duration: float) -> None:
        """Replace any fade in progress. With no duration the target is taken at once."""
        target = to_volume(target)
        self.remaining = to_fade(duration)
        self.target = target
        if not duration:
            self.value = target

    def put_back(self, value: float, target: float, remaining: float) -> None:
        self.value, self.target, self.remaining = to_volume(value), to_volume(target), to_fade(remaining)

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
