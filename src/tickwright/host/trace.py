"""Every marker of every frame, in the Trace Event format that Perfetto opens."""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from tickwright.core.faults import logger
from tickwright.core.profiler import FrameProfile
from tickwright.files.outputs import FileKind, Output

TRACE = FileKind("trace", rb'\s*\{.*"traceEvents"\s*:\s*\[')
MAX_BYTES = 500_000_000

_BUFFER_BYTES = 256 * 1024
_THREAD = {"pid": 1, "tid": 1}
_GAME_THREAD = (0, "Game thread")


class Trace:
    """What `--trace` writes. Frames go to a draft as they come, so its memory does not grow."""

    def __init__(self, path: Path, title: str) -> None:
        self._output = Output(path, TRACE)
        self._origin: float | None = None
        self._size = 0
        self._error: OSError | None = None
        self._tracks: dict[tuple[tuple[int, str], int], int] = {(_GAME_THREAD, 0): 1}
        """The number of the track for each thread and lane."""
        self._buffer = bytearray()
        self._draft = self._output.open()
        names = [
            {"name": "process_name", "ph": "M", **_THREAD, "args": {"name": title}},
            _track_name(1, _GAME_THREAD[1]),
        ]
        self._write(b'{"displayTimeUnit":"ms","traceEvents":' + msgspec.json.encode(names)[:-1])

    def add(self, profile: FrameProfile) -> None:
        if self._size >= MAX_BYTES or self._error is not None:
            return
        if self._origin is None:
            self._origin = profile.start
        frame = self._span("Frame", profile.start, profile.start + profile.duration)
        frame["args"] = {"frame": profile.frame, "rendered": profile.rendered}
        counters = {
            "Fixed steps": profile.fixed_steps,
            "Dropped time (ms)": profile.dropped_time * 1000,
            "Script time (ms)": round(profile.script_time * 1000, 3),
        }
        spans = [(_GAME_THREAD, *span) for span in profile.spans] + profile.thread_spans
        events = [frame, *self._on_tracks(spans)]
        events += [
            {"name": name, "ph": "C", "ts": frame["ts"], **_THREAD, "args": {"value": value}}
            for name, value in counters.items()
        ]
        self._write(b",\n" + msgspec.json.encode(events)[1:-1])
        if self._size >= MAX_BYTES:
            logger.warning("%s has reached its size limit; later frames are left out.", self._output.path)

    def close(self) -> None:
        """Put the file in its place. Raises, and leaves the old one, if any of it could not be written."""
        try:
            if self._error is not None:
                raise self._error
            self._draft.write(bytes(self._buffer) + b"]}\n")
            self._output.check()
            self._draft.commit()
        except OSError as error:
            raise self._output.failure(error) from None
        finally:
            self._draft.discard()

    def _on_tracks(self, spans: list[tuple[tuple[int, str], str, float, float]]) -> Iterator[dict[str, Any]]:
        """Yield the events of spans. A viewer needs those of a track to nest, so some take a further lane.

        Scripts whose classes alternate are shown as one stretch for each class, which other spans can cross.
        """
        open_ends: defaultdict[tuple[tuple[int, str], int], list[int]] = defaultdict(list)
        # Outer spans come before those inside them, which is how a viewer nests ones that start together.
        for thread, name, start, end in sorted(spans, key=lambda span: (span[2], -span[3])):
            event = self._span(name, start, end)
            first, last = event["ts"], event["ts"] + event["dur"]
            for lane in itertools.count():
                ends = open_ends[thread, lane]
                while ends and ends[-1] <= first:
                    ends.pop()
                if not ends or last <= ends[-1]:
                    break
            ends.append(last)
            if (thread, lane) not in self._tracks:
                self._tracks[thread, lane] = len(self._tracks) + 1
                yield _track_name(len(self._tracks), thread[1] + (", overlapping" if lane else ""))
            event["tid"] = self._tracks[thread, lane]
            yield event

    def _span(self, name: str, start: float, end: float) -> dict[str, Any]:
        # Whole microseconds: rounding each end the same way keeps an inner span inside its outer one.
        origin = self._origin or 0.0
        first, last = round((start - origin) * 1e6), round((end - origin) * 1e6)
        return {"name": name, "ph": "X", "ts": first, "dur": last - first, **_THREAD}

    def _write(self, data: bytes) -> None:
        self._size += len(data)
        self._buffer += data
        if len(self._buffer) >= _BUFFER_BYTES:
            try:
                self._draft.write(bytes(self._buffer))
            except OSError as error:
                self._error = error
                self._draft.discard()  # the game may need the room
            self._buffer.clear()


def _track_name(track: int, name: str) -> dict[str, Any]:
    return {"name": "thread_name", "ph": "M", **_THREAD, "tid": track, "args": {"name": name}}
