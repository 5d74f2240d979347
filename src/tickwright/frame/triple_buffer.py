"""The hand-over of frames from the thread that builds them to the thread that draws them."""

from __future__ import annotations

import time
from collections import deque
from queue import Empty, SimpleQueue
from typing import Generic, TypeVar

T = TypeVar("T")


class TripleBuffer(Generic[T]):
    """Three places for frames: one being built, one ready, one being drawn. The newest wins.

    The producer owns a frame until `publish`, and never touches it afterwards; the consumer owns the one that
    it took. So only the ready place is shared, a frame cannot be torn, and no more than three are alive. The
    producer takes no lock, and cannot be held up even by a consumer that is stopped in the middle of a call.
    There is one producer and one consumer; any thread may read `latest`, `wake` and `close`.
    """

    def __init__(self) -> None:
        self.latest: T | None = None  # the last frame published, taken or not
        self.published = 0
        self.taken = 0
        self.closed = False
        self._ready: deque[T] = deque(maxlen=1)
        self._bell: SimpleQueue[None] = SimpleQueue()
        self._woken = False

    def publish(self, frame: T) -> None:
        """Make a frame the ready one, dropping one that was not taken. Never waits."""
        self.latest = frame
        self.published += 1
        self._ready.append(frame)
        self._ring()

    def take(self) -> T | None:
        """Return the ready frame, or None when there is none since the last one taken. Never waits."""
        try:
            frame = self._ready.pop()
        except IndexError:
            return None
        self.taken += 1
        return frame

    def wait(self, timeout: float | None = None) -> T | None:
        """Take a frame, waiting for one. Return None after `timeout` seconds, `wake` or `close`."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while (frame := self.take()) is None:
            if self.closed or self._woken:
                self._woken = False
                return self.take()
            try:
                self._bell.get(timeout=None if deadline is None else max(deadline - time.monotonic(), 0))
            except Empty:
                return None
        return frame

    def wake(self) -> None:
        """End the consumer's present or next wait, so that it can see to other work."""
        self._woken = True
        self._ring()

    def close(self) -> None:
        """End every wait from now on. A frame that is ready can still be taken."""
        self.closed = True
        self._ring()

    def _ring(self) -> None:
        if self._bell.empty():
            self._bell.put(None)
