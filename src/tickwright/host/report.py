"""Percentiles of a whole run, in bounded memory."""

from __future__ import annotations

import math
from collections import Counter
from typing import Any

from tickwright.core.profiler import FrameProfile
from tickwright.files.outputs import FileKind

REPORT = FileKind("report", rb'\s*\{(?=.*"fixedStepsPerFrame"\s*:)(?=.*"frameMs"\s*:)')
MAX_MARKERS = 1000
PERCENTILES = (50, 90, 95, 99)

_BUCKETS_PER_E = 500
_SHORTEST = 1e-7


class Histogram:
    """Durations in buckets 0.2% wide. The count, the mean and the extremes are exact."""

    def __init__(self) -> None:
        self._buckets: dict[int, int] = {}
        self._count = 0
        self._total = 0.0
        self._least = math.inf
        self._most = 0.0

    def add(self, seconds: float) -> None:
        bucket = round(math.log(max(seconds, _SHORTEST)) * _BUCKETS_PER_E)
        self._buckets[bucket] = self._buckets.get(bucket, 0) + 1
        self._count += 1
        self._total += seconds
        self._least = min(self._least, seconds)
        self._most = max(self._most, seconds)

    def percentile(self, percent: float) -> float:
        """Return the duration that `percent` of the samples do not exceed."""
        remaining = math.ceil(self._count * percent / 100)
        for bucket in sorted(self._buckets):
            remaining -= self._buckets[bucket]
            if remaining <= 0:
                return min(max(math.exp(bucket / _BUCKETS_PER_E), self._least), self._most)
        return 0.0

    def summary(self) -> dict[str, float]:
        """Return the count, and the mean, percentiles and maximum in milliseconds."""
        seconds = {
            "mean": self._total / max(self._count, 1),
            **{f"p{percent}": self.percentile(percent) for percent in PERCENTILES},
            "max": self._most,
        }
        return {"count": self._count} | {name: round(value * 1000, 4) for name, value in seconds.items()}


class FrameReport:
    """Sums up frame profiles. It is what `--report` writes."""

    def __init__(self) -> None:
        self._frame = Histogram()
        self._interval = Histogram()
        self._script = Histogram()
        self._markers: dict[str, Histogram] = {}
        self._steps: Counter[int] = Counter()
        self._first_start: float | None = None
        self._last_start = self._end = 0.0
        self._dropped = 0.0
        self._skipped = self._collections = 0

    def add(self, profile: FrameProfile) -> None:
        if self._first_start is None:
            self._first_start = profile.start
        else:
            self._interval.add(profile.start - self._last_start)
        self._last_start, self._end = profile.start, profile.start + profile.duration
        self._frame.add(profile.duration)
        self._script.add(profile.script_time)
        self._steps[profile.fixed_steps] += 1
        self._dropped += profile.dropped_time
        self._skipped += not profile.rendered
        self._collections += profile.collections
        for name, seconds in profile.markers.items():
            if name not in self._markers:
                if len(self._markers) >= MAX_MARKERS:
                    continue
                self._markers[name] = Histogram()
            self._markers[name].add(seconds)

    def summary(self) -> dict[str, Any]:
        """Return the report as JSON data."""
        frames = self._steps.total()
        first = self._first_start or 0.0
        span = self._last_start - first
        return {
            "frames": frames,
            "seconds": round(self._end - first, 6),
            "framesPerSecond": round((frames - 1) / span, 3) if span > 0 else 0.0,
            "fixedSteps": sum(steps * count for steps, count in self._steps.items()),
            "fixedStepsPerFrame": {str(steps): self._steps[steps] for steps in sorted(self._steps)},
            "droppedSeconds": round(self._dropped, 6),
            "skippedRenders": self._skipped,
            "garbageCollections": self._collections,
            "frameMs": self._frame.summary(),
            "intervalMs": self._interval.summary(),
            "scriptMs": self._script.summary(),
            "markersMs": {name: histogram.summary() for name, histogram in self._markers.items()},
        }
