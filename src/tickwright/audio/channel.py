"""Reading one sound for the mixer, at any speed and without clicks at its ends."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from tickwright.audio.sound import FRAME_BYTES, Sound
from tickwright.core.errors import AssetError
from tickwright.core.faults import logger

RISE_FRAMES, FALL_FRAMES = 64, 192
"""A sound that begins or ends away from zero is eased over this many frames of the output, at any speed."""

_QUIET = 0.004


def _frames_of(data: bytes | memoryview) -> np.ndarray:
    return np.frombuffer(data, np.float32).reshape(-1, 2)


def _fall(count: int) -> np.ndarray:
    return np.linspace(1, 0, count, endpoint=False, dtype=np.float32)[:, None]


def _eased_in(chunk: bytes | memoryview, count: int) -> bytes | memoryview:
    """Fade in the jump from silence to a sound's first sample, over `count` frames.

    Only as much as that jump is faded, so a sharp attack that starts from a small sample is kept. If little
    sound follows, less is faded, because a tick is nothing but its start.
    """
    step = abs(_frames_of(chunk[:FRAME_BYTES])[0])
    if step.max() <= _QUIET:
        return chunk
    frames = _frames_of(chunk).copy()
    count = min(count, len(frames) // 2)
    step = np.minimum(step, 2 * abs(frames[count:]).max(axis=0))
    frames[:count] -= frames[:count].clip(-step, step) * _fall(count)
    return frames.tobytes()


def _stream(sound: Sound, start: int, loop: bool, speed: float) -> Iterator[bytes | memoryview]:
    """Yield all that will be heard of a sound: eased in, repeated if it loops, and eased out."""
    last: bytes | memoryview = b""
    try:
        while True:
            heard = False
            for chunk in sound._chunks(start):
                heard = True
                last = chunk if last else _eased_in(chunk, math.ceil(RISE_FRAMES * speed))
                yield last
            if not loop or not (heard or start):
                break
            start = 0
    except AssetError as error:
        logger.warning("%s The rest of it is silent.", error)
    if last:
        yield (_frames_of(last[-FRAME_BYTES:]) * _fall(math.ceil(FALL_FRAMES * speed))).tobytes()


class Channel:
    """Hands out a sound's frames in order, at any speed."""

    def __init__(self, sound: Sound, position: float, loop: bool, speed: float) -> None:
        self.gains = (0.0, 0.0)
        """The gains with which the last block ended."""
        self.speed = speed
        self.has_ended = False
        self._stream = _stream(sound, round(position * sound.sample_rate), loop, speed)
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
            piece = next(self._stream, None)
            if piece is None:
                self.has_ended = True
                piece = bytes(size - have)
            pieces.append(piece)
            have += len(piece)
        self._ahead = memoryview(b"".join(pieces))
