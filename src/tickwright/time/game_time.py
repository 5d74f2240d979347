"""The time that game code sees."""

from dataclasses import dataclass

from tickwright.core.sealed import Sealed


@dataclass(slots=True, eq=False)
class GameTime(Sealed):
    """The time of the current frame, or of the current fixed step while one runs. Only the engine sets it."""

    delta_time: float = 0.0
    """Scaled seconds since the last frame: 0 while paused. In a fixed step, exactly the step's length."""
    total_time: float = 0.0
    """All scaled seconds so far. In a fixed step, `step_count` over the rate."""
    unscaled_delta_time: float = 0.0
    """Real seconds since the last frame, at most 0.25."""
    unscaled_total_time: float = 0.0
    """The sum of the unscaled deltas."""
    interpolation: float = 0.0
    """How far the frame is between the last fixed step and the next: at least 0, under 1."""
    frame_count: int = 0
    """Frames so far, this one included."""
    step_count: int = 0
    """Fixed steps so far, a running one included."""
    dropped_time: float = 0.0
    """Scaled seconds for which no fixed step ran, because frames were too slow to catch up."""
