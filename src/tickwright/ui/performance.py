"""What the performance overlay says: recent frames, summed up."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from tickwright.core.profiler import FrameProfile

STEPS = (
    *("Continuations", "Input", "Events", "Audio", "Scheduling", "PreUpdate", "FixedUpdate"),
    *("Update", "LateUpdate", "PreRender", "Publish"),
)
SPAN = 1.0
"""Figures are about the frames of this many seconds."""


@dataclass(frozen=True)
class Summary:
    """Times are in seconds. Those of markers and of scripts are means for one frame."""

    frames_per_second: float
    mean_time: float
    worst_time: float
    steps_per_frame: float
    steps_per_second: float
    dropped_time: float
    script_time: float
    skipped_renders: int
    collections: int
    steps: list[tuple[str, float]]
    systems: list[tuple[str, float]]
    others: list[tuple[str, float]]
    warning: str


def summarize(history: Sequence[FrameProfile], fixed_rate: float, ticks_mode: bool = False) -> Summary:
    """Sum up the last second of a history, which is oldest first and not empty."""
    first = len(history) - 1
    while first > 0 and (first == len(history) - 1 or history[-1].start - history[first - 1].start <= SPAN):
        first -= 1
    frames = history[first:]
    count = len(frames)
    elapsed = frames[-1].start - frames[0].start
    totals: dict[str, float] = {}
    for frame in frames:
        for name, seconds in frame.markers.items():
            totals[name] = totals.get(name, 0.0) + seconds / count
    by_cost = sorted(totals.items(), key=lambda marker: -marker[1])
    parts = [marker for marker in by_cost if marker[0] not in STEPS]
    rate = (count - 1) / elapsed if elapsed > 0 else 0.0
    mean_time = sum(frame.duration for frame in frames) / count
    dropped = sum(frame.dropped_time for frame in frames)
    skipped = sum(not frame.rendered for frame in frames)

    warning = ""
    behind = f"The game cannot keep up with {fixed_rate:g} steps a second"
    cause = f" Most time goes to {parts[0][0]}." if parts and parts[0][1] > mean_time / 4 else ""
    if dropped > 0:
        warning = f"{behind}: it drops {dropped * 1000:.0f} ms a second, so it runs slow.{cause}"
    elif ticks_mode and elapsed > 0 and rate < 0.95 * fixed_rate:
        warning = f"{behind}: it manages {rate:.0f}, so it runs slow.{cause}"
    elif skipped:
        warning = f"{behind} and draw them all: {skipped} of {count} frames were not drawn.{cause}"

    return Summary(
        frames_per_second=rate,
        mean_time=mean_time,
        worst_time=max(frame.duration for frame in frames),
        steps_per_frame=sum(frame.fixed_steps for frame in frames) / count,
        steps_per_second=sum(frame.fixed_steps for frame in frames[1:]) / elapsed if elapsed > 0 else 0.0,
        dropped_time=dropped,
        script_time=sum(frame.script_time for frame in frames) / count,
        skipped_renders=skipped,
        collections=sum(frame.collections for frame in frames),
        steps=[(name, totals.get(name, 0.0)) for name in STEPS],
        systems=[marker for marker in parts if marker[0].startswith("Systems/")],
        others=[marker for marker in parts if not marker[0].startswith("Systems/")],
        warning=warning,
    )


def intervals(history: Sequence[FrameProfile]) -> list[tuple[float, FrameProfile]]:
    """Return each frame but the first, with the time since the one before it."""
    return [(frame.start - before.start, frame) for before, frame in pairwise(history)]
