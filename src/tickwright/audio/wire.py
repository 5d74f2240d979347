"""Copies a game's cues over a stream of bytes, to a mixer in another process.

Each update is the whole list of cues, so a slow reader gets fewer updates and nothing piles up. A sound's
data travels once, and the reader keeps it for as long as the game does.
"""

from __future__ import annotations

import struct
from itertools import count
from typing import IO, NamedTuple
from weakref import WeakKeyDictionary

import msgspec

from tickwright.audio.cue import Cue, Cues
from tickwright.audio.engine import RING_OUT_SECONDS
from tickwright.audio.sound import Sound

_SIZE = struct.Struct("<I")


class _NewSound(NamedTuple):
    number: int
    path: bytes
    sample_rate: int
    frames: int
    is_streamed: bool
    size: int
    """The length of its data, which follows the update."""


class _CueState(NamedTuple):
    number: int
    sound: int
    loop: bool
    start: float
    position: float
    gains: tuple[float, float]
    pitch: float
    paused: bool


class _Update(NamedTuple):
    new_sounds: list[_NewSound]
    kept_sounds: list[int] | None
    """Given when the game has freed a sound: the numbers of all that it still has."""
    cues: list[_CueState]
    muting: Muting


class Muting(NamedTuple):
    is_muted: bool = False
    times: int = 0
    """How often muting began, so that the reader hears of one that began and ended between two updates."""


class CueWriter:
    """Describes the cues, from any one thread, while the game thread goes on changing them."""

    def __init__(self, cues: Cues) -> None:
        self._cues = cues
        self._numbers = count()
        self._cue_numbers: dict[Cue, int] = {}
        self._sound_numbers: WeakKeyDictionary[Sound, int] = WeakKeyDictionary()
        self._sounds_held = 0
        self._last: tuple[list[_CueState], Muting] | None = None

    def update(self, muting: Muting) -> bytes:
        """Return the bytes that bring a reader up to date, which are none if nothing has changed."""
        known = self._cue_numbers
        self._cue_numbers = {
            cue: known[cue] if cue in known else next(self._numbers) for cue in self._cues.copy()
        }
        kept = None
        if len(self._sound_numbers) < self._sounds_held:
            kept = list(self._sound_numbers.values())
            self._sounds_held = len(kept)
        fresh: list[Sound] = []
        states = [self._state(cue, number, fresh) for cue, number in self._cue_numbers.items()]
        if kept is None and (states, muting) == self._last:
            return b""
        self._last = states, muting
        self._sounds_held += len(fresh)
        body = msgspec.msgpack.encode(_Update([self._new(sound) for sound in fresh], kept, states, muting))
        return b"".join([_SIZE.pack(len(body)), body, *(sound._data for sound in fresh)])

    def _state(self, cue: Cue, number: int, fresh: list[Sound]) -> _CueState:
        if cue.sound not in self._sound_numbers:
            self._sound_numbers[cue.sound] = next(self._numbers)
            fresh.append(cue.sound)
        # A reader that comes late plays what has only just begun from its start, and joins the rest.
        joins = self._last is None and cue.position > RING_OUT_SECONDS * cue.pitch
        start = cue.position if joins else cue.start
        sound = self._sound_numbers[cue.sound]
        return _CueState(number, sound, cue.loop, start, cue.position, cue.gains, cue.pitch, cue.paused)

    def _new(self, sound: Sound) -> _NewSound:
        number, path = self._sound_numbers[sound], sound.path.encode(errors="backslashreplace")
        return _NewSound(number, path, sound.sample_rate, sound._frames, sound.is_streamed, len(sound._data))


class CueReader:
    """Keeps `cues` like those of the game whose `CueWriter` writes to `stream`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.cues: Cues = {}
        self.sounds: dict[int, Sound] = {}
        self._stream = stream
        self._by_number: dict[int, Cue] = {}

    def read(self) -> Muting:
        """Wait for an update and apply it. Raises `EOFError` when the stream has ended."""
        (size,) = _SIZE.unpack(self._take(_SIZE.size))
        update = msgspec.msgpack.decode(self._take(size), type=_Update)
        if update.kept_sounds is not None:
            self.sounds = {number: self.sounds[number] for number in update.kept_sounds}
        for new in update.new_sounds:
            data = self._take(new.size)
            self.sounds[new.number] = Sound(
                new.path.decode(), new.sample_rate, new.frames, data, new.is_streamed
            )
        cues: dict[int, Cue] = {}
        for state in update.cues:
            cue = self._by_number.get(state.number) or Cue(self.sounds[state.sound], state.loop, state.start)
            cue.position, cue.gains = state.position, state.gains
            cue.pitch, cue.paused = state.pitch, state.paused
            cues[state.number] = cue
        for number in self._by_number.keys() - cues.keys():
            del self.cues[self._by_number[number]]
        self.cues.update(dict.fromkeys(cues.values()))
        self._by_number = cues
        return update.muting

    def _take(self, size: int) -> bytes:
        data = self._stream.read(size)
        if len(data) < size:
            raise EOFError
        return data
