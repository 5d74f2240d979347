"""Turns cues into samples. It knows no device and starts no thread."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tickwright.audio.channel import Channel
from tickwright.audio.cue import Cue, Cues
from tickwright.audio.sound import FRAME_BYTES

RATE = 48_000
BLOCK_FRAMES = 480
"""10 ms. Every change of loudness is spread over one block, which is why nothing clicks."""
MAX_BLOCKS = 20

_SILENT = (0.0, 0.0)
_LIMITER_ATTACK_FRAMES = 48
_LIMITER_RELEASE = 0.02  # gain regained in a block
_COUNT = np.arange(BLOCK_FRAMES * MAX_BLOCKS, dtype=np.float64)
_LINE = np.stack([np.ones_like(_COUNT), _COUNT])
_RAMP = np.stack([np.ones_like(_COUNT), np.minimum((_COUNT + 1) / BLOCK_FRAMES, 1)])


class Mixer:
    """Plays a game's cues as 48 kHz stereo. One thread calls `mix`; any may call `mute` and `rejoin`.

    All voices go through the same few NumPy calls together, however many there are.
    """

    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self._channels: dict[Cue, Channel] = {}
        self._muted = False
        self._rejoins = 0
        self._rejoins_seen = 0
        self._joining = True
        self._limit = 1.0
        self._indices = _COUNT

    def mute(self, muted: bool) -> None:
        """Fall silent, or pick every sound up where frame time has taken it meanwhile."""
        self._muted = muted
        if muted:
            self.rejoin()

    def rejoin(self) -> None:
        """Ease every sound out, and pick it up again where frame time has taken it."""
        self._rejoins += 1

    def mix(self, blocks: int = 1) -> NDArray[np.float32]:
        """Return the next `blocks` blocks (20 at most) as an array of (frames, 2), within -1..1."""
        count = blocks * BLOCK_FRAMES
        pieces: list[bytes | memoryview] = []
        lines: list[tuple[float, float]] = []
        gains: list[tuple[tuple[float, float], tuple[float, float]]] = []
        offset = 0
        for channel, (left, right) in self._follow():
            frames, first = channel.read(count)
            was = channel.gains
            channel.gains = (left, right)
            if left or right or was != _SILENT:
                pieces.append(frames)
                lines.append((offset + first, channel.speed))
                gains.append(((was[0], left - was[0]), (was[1], right - was[1])))
                offset += len(frames) // FRAME_BYTES
        if not pieces:
            self._limit = 1.0
            return np.zeros((count, 2), np.float32)

        if len(self._indices) < offset:
            self._indices = np.arange(2 * offset, dtype=np.float64)
        source = np.frombuffer(b"".join(pieces), np.complex64)  # left + right * i resamples both at once
        at = np.einsum("vk,kn->vn", np.array(lines), _LINE[:, :count])
        voices = np.interp(at, self._indices[:offset], source).view(np.float64).reshape(-1, count, 2)
        mixed = np.einsum("vnc,vck,kn->cn", voices, np.array(gains), _RAMP[:, :count], order="C")
        return self._limited(mixed).T.astype(np.float32, order="C")

    def _follow(self) -> list[tuple[Channel, tuple[float, float]]]:
        """Open and drop channels to match the cues. Return those that move, with the gains to reach."""
        rejoins = self._rejoins
        silenced = self._muted or rejoins != self._rejoins_seen
        self._rejoins_seen = rejoins
        cues = {} if silenced else self._cues.copy()
        moving = []
        for cue in [cue for cue in self._channels if cue not in cues]:
            channel = self._channels.pop(cue)
            if not channel.has_ended and channel.gains != _SILENT:
                moving.append((channel, _SILENT))
        for cue in cues:
            paused, speed = cue.paused, cue.pitch * cue.sound.sample_rate / RATE
            if cue not in self._channels:
                if paused and not self._joining:
                    continue
                opened = Channel(cue.sound, cue.position if self._joining else cue.start, cue.loop, speed)
                opened.gains = _SILENT if self._joining and cue.position else cue.gains
                self._channels[cue] = opened
            channel = self._channels[cue]
            if not channel.has_ended and not (paused and channel.gains == _SILENT):
                channel.speed = speed
                moving.append((channel, _SILENT if paused else cue.gains))
        self._joining = silenced
        return moving

    def _limited(self, mixed: NDArray[np.float64]) -> NDArray[np.float64]:
        """Turn the whole mix down while it would clip, and slowly back up."""
        peak = float(np.abs(mixed).max())
        if peak <= 1 and self._limit == 1:
            return mixed
        count = mixed.shape[1]
        was = self._limit
        self._limit = min(1 / max(peak, 1), was + _LIMITER_RELEASE * count / BLOCK_FRAMES)
        span = _LIMITER_ATTACK_FRAMES if self._limit < was else count
        mixed *= np.interp(_COUNT[:count], (0, span), (was, self._limit))
        return mixed.clip(-1, 1)
