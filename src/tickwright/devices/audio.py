"""The sound card: a thread mixes a little ahead, and miniaudio's callback only copies."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.audio.mixer import BLOCK_FRAMES, MAX_BLOCKS, RATE, Mixer
from tickwright.audio.sound import FRAME_BYTES
from tickwright.core.faults import logger
from tickwright.host.tuning import raise_thread_priority

if TYPE_CHECKING:
    from tickwright.game.game import Game

PERIOD_MS = 10
DEVICE_PERIODS = 4
MIN_LEAD, FIRST_LEAD = 3, 8
"""Blocks mixed ahead. The lead grows when it is more than half used up, and shrinks while it is not."""

_BLOCK_BYTES = BLOCK_FRAMES * FRAME_BYTES
_CALM_BLOCKS = 100
_EASE = np.linspace(0, 1, 192, endpoint=False, dtype=np.float32)[:, None]


class Feed:
    """The blocks between the mixer and the device. One thread calls `fill`, another `take`."""

    def __init__(self, mixer: Mixer, clock: Callable[[], float] = perf_counter) -> None:
        self.underruns = 0
        self.lead = FIRST_LEAD
        self._mixer = mixer
        self._clock = clock
        self._blocks: deque[bytes] = deque()
        self._rest = b""
        self._last_frame = bytes(FRAME_BYTES)
        self._starved = False
        self._calm = 0
        self._filled = 0
        self._deepest = 0
        self._dry_at: float | None = None
        self._has_failed = False

    def fill(self) -> None:
        """Mix until the lead is made up. A mixer that raises gives silence, and is logged once."""
        lead = self.lead
        missing = lead - len(self._blocks)
        if missing <= 0:
            return
        try:
            data = self._mixer.mix(missing).tobytes()
        except Exception:
            if not self._has_failed:
                logger.exception("Mixing sound failed; playback goes on.")
            self._has_failed = True
            data = bytes(missing * _BLOCK_BYTES)
        self._blocks.extend([data[at : at + _BLOCK_BYTES] for at in range(0, len(data), _BLOCK_BYTES)])
        self._filled = lead

    def take(self, frames: int) -> bytes:
        """Return exactly this many frames, without waiting. What is not mixed yet is silence."""
        size = frames * FRAME_BYTES
        data = self._rest
        while len(data) < size and self._blocks:
            data += self._blocks.popleft()
        data, self._rest = data[:size], data[size:]
        starved = len(data) < size
        if data and self._starved:
            head = np.frombuffer(data[: len(_EASE) * FRAME_BYTES], np.float32).reshape(-1, 2)
            data = (head * _EASE[: len(head)]).tobytes() + data[head.nbytes :]
        if starved:
            tail = np.frombuffer(data[-FRAME_BYTES:] or self._last_frame, np.float32) * _EASE[::-1]
            data = (data + tail.tobytes()).ljust(size, b"\0")[:size]
        self._last_frame = data[-FRAME_BYTES:] or self._last_frame
        self._account(frames, starved)
        return data

    def _account(self, frames: int, starved: bool) -> None:
        """Count a gap, whether the mixer was late or the callback came after the device's buffer ran dry."""
        now = self._clock()
        late = self._dry_at is not None and now > self._dry_at
        self._dry_at = now + max(DEVICE_PERIODS * PERIOD_MS / 1000, 2 * frames / RATE)
        if late or (starved and not self._starved):
            self.underruns += 1
        used = self._filled - len(self._blocks)
        self._deepest = max(self._deepest, used)
        self._calm += 1
        if starved or 2 * used > self.lead:
            self.lead = min(2 * (self.lead if starved else used), MAX_BLOCKS)
            self._calm = 0
        elif self._calm >= _CALM_BLOCKS:
            self.lead = max(self.lead - 1, min(2 * self._deepest, self.lead), MIN_LEAD)
            self._calm = self._deepest = 0
        self._starved = starved


class Output:
    """A game's sound on a device. Opening, muting and closing it change nothing that the game can see.

    It may be opened at any time and from any thread: sounds in progress are picked up where they are.
    """

    def __init__(self, mixer: Mixer, device: Any | None) -> None:
        self._mixer = mixer
        self._device = device
        self._feed = Feed(mixer)
        self._wanted = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._mix_ahead, name="tickwright-mixer", daemon=True)

    @property
    def is_open(self) -> bool:
        """False when there is no device, and after `close`."""
        return self._device is not None

    @property
    def underruns(self) -> int:
        """How many times the device had nothing to play."""
        return self._feed.underruns

    def mute(self, muted: bool = True) -> None:
        """Fall silent, as while a replay seeks, or go on from where frame time has taken each sound."""
        self._mixer.mute(muted)

    def close(self) -> None:
        """Ease out and release the device. Closing twice does nothing."""
        device, self._device = self._device, None
        if device is None:
            return
        self._mixer.mute(True)
        if self._thread.is_alive():
            self._closing = True
            self._wanted.set()
            self._thread.join()
        device.close()

    def _start(self) -> None:
        assert self._device is not None
        self._feed.fill()
        callback = self._callback()
        next(callback)
        self._device.start(callback)
        self._thread.start()

    def _callback(self) -> Generator[bytes, int, None]:
        data = b""
        while True:
            frames = yield data
            try:
                data = self._feed.take(frames)
            except Exception:  # miniaudio would never call again
                data = b""
            self._wanted.set()

    def _mix_ahead(self) -> None:
        raise_thread_priority()
        while not self._closing:
            self._wanted.wait()
            self._wanted.clear()
            self._feed.fill()
        for _ in range(self._feed.lead + DEVICE_PERIODS + 1):  # until the muted block has been played
            if not self._wanted.wait(0.05):
                break
            self._wanted.clear()
            self._feed.fill()


@contextmanager
def _alsa_silenced() -> Iterator[None]:
    """Keep ALSA from printing thirty lines about each device that it does not find."""
    alsa = None
    if sys.platform == "linux":
        with suppress(OSError):
            alsa = ctypes.CDLL("libasound.so.2")
    if alsa is None:
        yield
        return
    ignore = ctypes.CFUNCTYPE(None)(lambda: None)
    alsa.snd_lib_error_set_handler(ignore)
    try:
        yield
    finally:
        alsa.snd_lib_error_set_handler(None)


def open_output(game: Game, *, backends: Sequence[str] | None = None) -> Output:
    """Play a game's sound on the default device. With none, say so and return an output that is silent.

    `backends` names miniaudio backends to try; "null" plays to nowhere in real time.
    """
    mixer = Mixer(game.audio._cues)
    try:
        import miniaudio
    except ImportError as error:
        logger.warning("Sound cannot be played (%s), so the game runs silently.", error)
        return Output(mixer, None)
    if backends is None:
        backends = sorted(
            (
                backend.name
                for backend in miniaudio.get_enabled_backends()
                if backend.name not in ("NULL", "CUSTOM")
            ),
            key=lambda name: miniaudio.Backend[name].value,
        )
    output = Output(mixer, None)
    try:
        with _alsa_silenced():
            output._device = miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                nchannels=2,
                sample_rate=RATE,
                buffersize_msec=PERIOD_MS,
                callback_periods=DEVICE_PERIODS,
                backends=[miniaudio.Backend[name.upper()] for name in backends],
                app_name="Tickwright",
            )
        output._start()
    except miniaudio.MiniaudioError:
        output.close()
        logger.warning("No audio device was found, so the game runs silently.")
    return output
