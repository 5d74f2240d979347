"""The mixer's read head on one sound."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from tickwright.audio.sound import FRAME_BYTES, Sound
from tickwright.core.errors import AssetError
from tickwright.core.faults import logger

EDGE_FRAMES = 192
"""A sound that begins or ends away from zero is eased over this many of its frames."""

_QUIET = 0.004
_RISE = np.linspace(0, 1, EDGE_FRAMES, endpoint=False, dtype=np.float32)[:, None]


def _frames_of(data: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(data, np.float32).reshape(-1, 2)


def _tape(sound: Sound, start: int, loop: bool) -> Iterator[bytes | memoryview]:
    """Yield all that will be heard of a sound: eased in, repeated if it loops, and eased out."""
    last: bytes | memoryview = b""
    try:
        while True:
            heard = False
            for chunk in sound._chunks(start):
                if not last and abs(_frames_of(chunk[:FRAME_BYTES])).max() > _QUIET:
                    head = _frames_of(chunk[: EDGE_FRAMES * FRAME_BYTES])
                    last = (head * _RISE[: len(head)]).tobytes()
                    yield last
                    chunk = chunk[len(last) :]
                heard = True
                if chunk:
                    last = chunk
                    yield chunk
            if not loop or not (heard or start):
                break
            start = 0
    except AssetError as error:
        logger.warning("%s The rest of it is silent.", error)
    if last:
        yield (_frames_of(last[-FRAME_BYTES:]) * _RISE[::-1]).tobytes()


class Channel:
    """Hands out a sound's frames in order, at any speed. It only slices bytes, so it keeps the GIL."""

    def __init__(self, sound: Sound, position: float, loop: bool) -> None:
        self.gains = (0.0, 0.0)
        """The gains with which the last block ended."""
        self.speed = 1.0
        self.has_ended = False
        self._tape = _tape(sound, round(position * sound.sample_rate), loop)
        self._ahead = memoryview(b"")
        self._fraction = 0.0

    def read(self, count: int) -> tuple[bytes | memoryview, float]:
        """Advance by `count` output frames. Return the frames they lie among, and where the first lies."""
        first = self._fraction
        end = first + count * self.speed
        size = (int(end) + 2) * FRAME_BYTES
        if len(self._ahead) < size:
            self._refill(size)
        frames = self._ahead[:size]
        self._ahead = self._ahead[int(end) * FRAME_BYTES :]
        self._fraction = end % 1
        return frames, first

    def _refill(self, size: int) -> None:
        pieces: list[bytes | memoryview] = [self._ahead]
        have = len(self._ahead)
        while have < size:
            piece = next(self._tape, None)
            if piece is None:
                self.has_ended = True
                piece = bytes(size - have)
            pieces.append(piece)
            have += len(piece)
        self._ahead = memoryview(b"".join(pieces))
