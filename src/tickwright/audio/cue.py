"""A cue describes one playing sound. Cues are all that the game thread and the mixer share."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.audio.sound import Sound


@dataclass(slots=True, eq=False)
class Cue:
    """One sound as the game last described it.

    Only the game thread writes, each field in one assignment, and whoever plays it reads at any time.
    So there is no lock to wait on and no queue to fill, and nothing flows back from the device to the game.
    """

    sound: Sound
    loop: bool
    start: float = 0.0
    """Where in the sound it began, in seconds."""
    position: float = 0.0
    """Where it is now by frame time, for a mixer that joins late."""
    gains: tuple[float, float] = (0.0, 0.0)
    pitch: float = 1.0
    paused: bool = False


Cues = dict[Cue, None]
"""An ordered set. The mixer takes `copy()` of it, which is one step for the interpreter."""
