"""Every marker of every frame, in the Trace Event format that Perfetto opens."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import msgspec

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.core.profiler import FrameProfile

MAX_BYTES = 500_000_000

_THREAD = {"pid": 1, "tid": 1}


class Trace:
    """Writes frames to a file as they come, so its memory does not grow. It is what `--trace` writes."""

    def __init__(self, path: Path, title: str) -> None:
        self._path = path
        self._origin: float | None = None
        self._size = 0
        self._error: OSError | None = None
        try:
            self._file = path.open("wb", buffering=256 * 1024)
        except OSError as error:
            raise TickwrightError(f"{path}: the trace cannot be written: {error.strerror}") from None
        names = [
            {"name": "process_name", "ph": "M", **_THREAD, "args": {"name": title}},
            {"name": "thread_name", "ph": "M", **_THREAD, "args": {"name": "Game thread"}},
        ]
        self._write(b'{"displayTimeUnit":"ms","traceEvents":' + msgspec.json.encode(names)[:-1])

    def add(self, profile: FrameProfile) -> None:
        if self._size >= MAX_BYTES:
            return
        if self._origin is None:
            self._origin = profile.start
        frame = self._span("Frame", profile.start, profile.start + profile.duration)
        frame["args"] = {"frame": profile.frame, "rendered": profile.rendered}
        # Outer spans come before those inside them, which is how a viewer nests ones that start together.
        spans = sorted(profile.spans, key=lambda span: (span[1], -span[2]))
        counters = {
            "Fixed steps": profile.fixed_steps,
            "Dropped time (ms)": profile.dropped_time * 1000,
            "Script time (ms)": round(profile.script_time * 1000, 3),
        }
        events = [frame, *(self._span(*span) for span in spans)]
        events += [
            {"name": name, "ph": "C", "ts": frame["ts"], **_THREAD, "args": {"value": value}}
            for name, value in counters.items()
        ]
        self._write(b",\n" + msgspec.json.encode(events)[1:-1])
        if self._size >= MAX_BYTES:
            logger.warning("%s has reached its size limit; later frames are left out.", self._path)

    def close(self) -> None:
        """Finish the file. Raises if any of it could not be written."""
        self._write(b"]}\n")
        try:
            self._file.close()
        except OSError as error:
            self._error = error
        if self._error is not None:
            raise TickwrightError(f"{self._path}: the trace cannot be written: {self._error.strerror}")

    def _span(self, name: str, start: float, end: float) -> dict[str, Any]:
        # Whole microseconds: rounding each end the same way keeps an inner span inside its outer one.
        origin = self._origin or 0.0
        first, last = round((start - origin) * 1e6), round((end - origin) * 1e6)
        return {"name": name, "ph": "X", "ts": first, "dur": last - first, **_THREAD}

    def _write(self, data: bytes) -> None:
        if self._error is None:
            try:
                self._size += self._file.write(data)
            except OSError as error:
                self._error = error
