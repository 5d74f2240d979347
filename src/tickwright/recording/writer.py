"""Where a recorder's frames go. Encoding and writing happen off the game thread."""

from __future__ import annotations

import os
import threading
from collections import deque
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from tickwright.core.faults import logger
from tickwright.files.atomic import Draft
from tickwright.recording import model
from tickwright.recording.encoder import Encoder, encode_header
from tickwright.recording.environment import versions
from tickwright.recording.limits import LimitError, SizeBudget
from tickwright.recording.model import Ending, Frame, Header

FLUSH_SECONDS = 0.1
_ROOM_FOR_ENDS = 1 << 20
_SHARE_OF_LIMITS = 0.95


class RecordingWriter:
    """Takes frames from the game thread and keeps them in a file, or without a path in memory.

    With `at_once` each frame is written before `put` returns, which suits a game that keeps no real time.
    A full writer keeps what it has and takes no more. So does one that cannot be written, unless it
    was to replace an earlier file: that one then stays.
    """

    def __init__(
        self,
        path: str | os.PathLike[str] | None = None,
        *,
        at_once: bool = False,
        max_bytes: int = model.MAX_FILE_BYTES - _ROOM_FOR_ENDS,
    ) -> None:
        self.path = None if path is None else Path(path)
        self.frames = 0
        """How many frames it holds, frame 0 included."""
        self.is_stopped = False
        self.has_failed = False
        self._is_writable = True
        self._at_once = at_once
        self._max_bytes = max_bytes
        self._header: Header | None = None
        self._encoder = Encoder(SizeBudget(_SHARE_OF_LIMITS))
        self._memory = bytearray()
        self._file: Draft | None = None
        self._waiting: deque[Frame | Callable[[], object]] = deque()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def open(self, header: Header) -> None:
        """Begin. A file is not touched before its first frame."""
        self._header = header
        if not self._at_once:
            self._thread = threading.Thread(target=self._run, name="tickwright-recorder", daemon=True)
            self._thread.start()

    def put(self, item: Frame | Callable[[], object]) -> None:
        """Add a frame, or a function to call once all before it has been written."""
        self._waiting.append(item)
        if self._thread is None:
            self._drain()

    def copy(self, ending: Ending, receive: Callable[[bytes], object]) -> None:
        """Hand a whole file of the frames so far to `receive`, on the writer's thread. Only in memory."""
        self.put(lambda: receive(self._start() + self._memory + self._end(ending)))

    def close(self, ending: Ending) -> None:
        """Finish, and wait until everything is written."""
        self.put(partial(self._finish, ending))
        self._closing.set()
        if self._thread is not None:
            self._thread.join()
            self._thread = None

    def fail(self, cause: str) -> None:
        """Take no more frames, and say why."""
        self.is_stopped = self.has_failed = True
        logger.error("Recording%s ends here, as %s.", f" to {self.path}" if self.path else "", cause)

    def _run(self) -> None:
        while not self._closing.wait(FLUSH_SECONDS):
            self._drain()
        self._drain()

    def _drain(self) -> None:
        records: list[bytes] = []
        for _ in range(len(self._waiting)):
            item = self._waiting.popleft()
            if not isinstance(item, Frame):
                self._write(b"".join(records))
                records.clear()
                item()
            elif not self.is_stopped:
                records.append(self._encode(item))
        self._write(b"".join(records))

    def _encode(self, frame: Frame) -> bytes:
        # A frame with extras cannot be taken back out of the compressor, so its state is kept.
        before = self._encoder.fork() if frame.extras is not None and _may_be_large(frame) else None
        if before is None and self._is_full():
            return self._stop()
        try:
            record = self._encoder.frame(frame)
        except LimitError:
            return self._stop()
        except (TypeError, ValueError, OverflowError) as error:
            self.fail(f"a frame cannot be stored: {error}")
            return b""
        if before is not None and self._is_full():
            self._encoder = before
            return self._stop()
        self.frames += 1
        return record

    def _is_full(self) -> bool:
        return self._encoder.size > self._max_bytes or self.frames > model.MAX_FRAMES

    def _stop(self) -> bytes:
        self.is_stopped = True
        if self.path is not None:
            logger.warning("%s has reached its limit, and ends at frame %d.", self.path, self.frames - 1)
        return b""

    def _start(self) -> bytes:
        assert self._header is not None
        return encode_header(msgspec.structs.replace(self._header, versions=versions()))

    def _end(self, ending: Ending) -> bytes:
        return self._encoder.ending(Ending() if self.is_stopped else ending)

    def _finish(self, ending: Ending) -> None:
        if self._file is not None:
            self._write(self._end(ending), is_last=True)

    def _write(self, data: bytes, *, is_last: bool = False) -> None:
        if self.path is None:
            self._memory += data
        elif data and self._is_writable:
            try:
                if self._file is None:
                    self._file = Draft(self.path, private=True)
                    self._file.write(self._start() + data)
                    self._file.publish()
                else:
                    self._file.write(data)
                if is_last:
                    self._file.commit()
            except OSError as error:
                if self._file is not None:
                    self._file.discard()
                self._is_writable = False
                self.fail(f"it cannot be written: {error.strerror}. An earlier file stays as it was")


def _may_be_large(frame: Frame) -> bool:
    extras = frame.extras
    return extras is not None and bool(extras.calls or extras.events or extras.saves)
