"""How hard each gamepad is meant to shake. It is an output: game code cannot read it back."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from tickwright.fields.checks import to_amount, to_length

Motors: TypeAlias = tuple[float, float]
"""The speeds of a pad's heavy motor and of its light one, from 0 to 1."""

_MOST_EFFECTS = 256


@dataclass(slots=True)
class _Effect:
    pad: int
    motors: Motors
    seconds_left: float


class Rumble:
    """The rumbles that are under way. Where several overlap, each motor follows the strongest."""

    def __init__(self) -> None:
        self.effects: list[_Effect] = []
        self.scale = 1.0
        self.has_focus = True

    def start(self, pad: int | None, strength: float | Motors, duration: float) -> None:
        """Begin a rumble. For no pad, only check the arguments."""
        pair = strength if isinstance(strength, tuple | list) else (strength, strength)
        if len(pair) != 2:
            raise TypeError(f"strength is a number or (heavy, light), not {strength!r:.60}.")
        heavy, light = (min(to_amount(each, "strength"), 1.0) for each in pair)
        if to_length(duration, "duration") and pad is not None and self.has_focus:
            self.effects.append(_Effect(pad, (heavy, light), duration))
            del self.effects[:-_MOST_EFFECTS]

    def stop(self, pad: int | None = None) -> None:
        """End the rumbles of one pad, or of all."""
        self.effects = [effect for effect in self.effects if pad not in (None, effect.pad)]

    def advance(self, seconds: float) -> None:
        for effect in self.effects:
            effect.seconds_left -= seconds
        self.effects = [effect for effect in self.effects if effect.seconds_left > 1e-9]

    def motors(self) -> dict[int, Motors]:
        """Return the motors of each pad that shakes now."""
        found: dict[int, Motors] = {}
        for effect in self.effects:
            (heavy, light), before = effect.motors, found.get(effect.pad, (0.0, 0.0))
            found[effect.pad] = max(before[0], heavy * self.scale), max(before[1], light * self.scale)
        return {pad: motors for pad, motors in found.items() if any(motors)}
