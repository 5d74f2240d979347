"""The sound card: a thread mixes a little ahead, and miniaudio's callback only copies."""

from __future__ import annotations

import ctypes
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from time import perf_counter
from typing import Any

import miniaudio
import numpy as np

from tickwright.audio.cue import Cues
from tickwright.audio.mixer import BLOCK_FRAMES, MAX_BLOCKS, RATE, Mixer
from tickwright.audio.sound import FRAME_BYTES
from tickwright.core.faults import logger
from tickwright.host.tuning import raise_thread_priority

PERIOD_MS = 10
DEVICE_PERIODS = 4
MIN_LEAD, FIRST_LEAD = 3, 8
"""Blocks mixed ahead. The lead grows when it is more than half used up, and shrinks while it is not."""
RETRY_SECONDS = 2.0
"""How often a missing device is looked for."""
CLOSE_SECONDS = 0.4
"""How long closing waits for the sound to ease out, and for a driver that may hang."""

# A device that asks for no sound in this many waits is lost. One that wakes, as a Bluetooth headset does,
# takes seconds to ask. Waits are counted, not timed, so that a suspended process loses no device.
_WAIT_SECONDS = 0.25
_WAITS_WHILE_STOPPED, _WAITS_WHILE_RUNNING = 2, 16
_BLOCK_BYTES = BLOCK_FRAMES * FRAME_BYTES
_CALM_BLOCKS = 100
_EASE = np.linspace(0, 1, 192, endpoint=False, dtype=np.float32)[:, None]


class MixBuffer:
    """The blocks between the mixer and the device. One thread calls `fill`, another `take`."""

    def __init__(self, mixer: Mixer, clock: Callable[[], float] = perf_counter) -> None:
        self.underruns = 0
        self.frames_heard = 0
        """How much the device has taken that was not silence."""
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

    def clear(self) -> None:
        """Drop what was mixed for a device that has gone."""
        self._blocks.clear()
        self._rest, self._dry_at = b"", None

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
        self.frames_heard += frames if data.strip(b"\0") else 0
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


class Speaker:
    """Plays cues on the default device, from threads of this process.

    The device is opened in the background, and opened again whenever there is none or it is lost.
    `backends` names the miniaudio backends to try.
    """

    def __init__(self, cues: Cues, backends: Sequence[str] | None = None) -> None:
        self.is_open = True
        """False while there is known to be no device, and after `close`."""
        self.has_played = threading.Event()
        """Set once a device has asked for sound."""
        self._backends = _real_backends() if backends is None else backends
        self._mixer = Mixer(cues)
        self._buffer = MixBuffer(self._mixer)
        self._wanted = threading.Event()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_playing, name="tickwright-mixer", daemon=True)
        self._thread.start()

    @property
    def underruns(self) -> int:
        """How many times the device had nothing to play."""
        return self._buffer.underruns

    @property
    def seconds_heard(self) -> float:
        """How much the device has played that was not silence."""
        return self._buffer.frames_heard / RATE

    def mute(self, muted: bool = True) -> None:
        """Fall silent, as while a replay seeks, or go on from where frame time has taken each sound."""
        self._mixer.mute(muted)

    def close(self) -> None:
        """Ease out and release the device. Closing twice does nothing."""
        self._mixer.mute(True)
        self._closing.set()
        self._wanted.set()
        self._thread.join(CLOSE_SECONDS)
        self.is_open = False

    def _keep_playing(self) -> None:
        raise_thread_priority()
        has_warned = False
        while not self._closing.is_set():
            try:
                with self._open_device() as device:
                    self._play_on(device)
            except miniaudio.MiniaudioError:
                if not has_warned:
                    logger.warning("No audio device was found, so the game runs silently.")
                has_warned, self.is_open = True, False
                self._closing.wait(RETRY_SECONDS)
            self._mixer.rejoin()
            self._buffer.clear()

    def _open_device(self) -> Any:
        with _alsa_silenced():
            return miniaudio.PlaybackDevice(
                miniaudio.SampleFormat.FLOAT32,
                nchannels=2,
                sample_rate=RATE,
                buffersize_msec=PERIOD_MS,
                callback_periods=DEVICE_PERIODS,
                backends=[miniaudio.Backend[name.upper()] for name in self._backends],
                app_name="Tickwright",
            )

    def _play_on(self, device: Any) -> None:
        """Mix ahead of a device until it is lost or the speaker is closed."""
        callback = self._callback()
        next(callback)
        self._buffer.fill()
        device.start(callback)
        # The binding forgets its callback when the device stops. Windows stops a device and starts it
        # again to move the sound to a headset.
        device.stop_callback = lambda: setattr(device, "callback_generator", callback)
        self.is_open = True
        waits = 0
        while not self._closing.is_set():
            waits = 0 if self._fill_when_wanted(_WAIT_SECONDS) else waits + 1
            if not device.running:  # miniaudio 1.70 forgets it only after `stop_callback`
                device.callback_generator = callback
            if waits >= (_WAITS_WHILE_RUNNING if device.running else _WAITS_WHILE_STOPPED):
                return
        for _ in range(self._buffer.lead + DEVICE_PERIODS + 1):  # until the muted block has been played
            if not self._fill_when_wanted(0.05):
                break

    def _fill_when_wanted(self, patience: float) -> bool:
        if not self._wanted.wait(patience):
            return False
        self._wanted.clear()
        self._buffer.fill()
        return True

    def _callback(self) -> Generator[bytes, int, None]:
        frames = yield b""
        self.has_played.set()
        while True:
            try:
                data = self._buffer.take(frames)
            except Exception:  # miniaudio would never call again
                data = b""
            self._wanted.set()
            frames = yield data


def _real_backends() -> list[str]:
    """Return the names of this system's backends, best first."""
    backends = sorted(miniaudio.get_enabled_backends(), key=lambda backend: backend.value)
    return [backend.name for backend in backends if backend.name not in ("NULL", "CUSTOM")]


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
