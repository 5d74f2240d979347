"""Which of a game's voices are playing, and what the mixer should make heard."""

from __future__ import annotations

from collections import deque

from tickwright.audio.bus import Bus
from tickwright.audio.cue import Cue, Cues
from tickwright.audio.sound import Sound
from tickwright.audio.voice import Voice
from tickwright.core.errors import suggest

MAX_EFFECTS = 32
RING_OUT_SECONDS = 0.5
"""The mixer starts a sound a little after its frame did, so one that has ended stays cued this long."""


class AudioEngine:
    """The inside of `game.audio`. Each playing voice is in `voices` and in one pool, such as `effects`."""

    def __init__(self) -> None:
        self.cues: Cues = {}
        """What a speaker plays."""
        self.voices: dict[Voice, None] = {}
        self.effects: dict[Voice, None] = {}
        self.buses = {name: Bus(name, self.update_cues) for name in ("master", "effects", "music")}
        self.master = self.buses["master"]
        self._ringing: deque[tuple[float, Voice]] = deque()
        self._now = 0.0
        self._is_closed = False

    def bus(self, name: str) -> Bus:
        if name not in self.buses:
            hint = suggest(str(name), self.buses) or " Make it with game.audio.add_bus."
            raise ValueError(f"There is no bus named {name!r}.{hint}")
        return self.buses[name]

    def new_voice(self, sound: Sound, volume: float, pitch: float, pan: float, loop: bool, bus: str) -> Voice:
        """Return a voice that has not started."""
        return Voice(Cue(sound, bool(loop)), self.bus(bus), volume, pitch, pan)

    def start_effect(self, voice: Voice) -> Voice:
        """Start a voice among the effects. If they are full, the oldest that does not loop makes way."""
        if len(self.effects) >= MAX_EFFECTS:
            oldest = next(iter(self.effects))
            self.release(next((old for old in self.effects if not old._cue.loop), oldest))
        return self.start(voice, self.effects)

    def start(self, voice: Voice, pool: dict[Voice, None]) -> Voice:
        if not self._is_closed:
            voice._engine, voice._pool = self, pool
            voice._changed()
            self.voices[voice] = pool[voice] = self.cues[voice._cue] = None
        return voice

    def release(self, voice: Voice, *, ring_out: bool = False) -> None:
        """End a voice. With `ring_out`, the mixer is given time to play its last moments."""
        assert voice._pool is not None
        del self.voices[voice], voice._pool[voice]
        voice._engine = voice._scene_audio = voice._pool = None
        if not ring_out:
            del self.cues[voice._cue]
            return
        if len(self._ringing) >= MAX_EFFECTS:
            del self.cues[self._ringing.popleft()[1]._cue]
        # A copy, because the handle is stale and what is done to it must not be heard.
        self._ringing.append((self._now + RING_OUT_SECONDS, voice._copy()))

    def update_cues(self) -> None:
        """Write every voice into its cue, after a change that bears on many of them."""
        for voice in (*self.voices, *(voice for _, voice in self._ringing)):
            voice._update_cue(self.master._gain)

    def advance(self, seconds: float) -> None:
        """Run the frame's Audio step: fades advance, and voices that have finished are released."""
        self._now += seconds
        faded = False
        for bus in self.buses.values():
            faded |= bus._level.advance(seconds)
        if faded:
            self.update_cues()
        for voice in tuple(self.voices):
            voice._advance(self, seconds)
        while self._ringing and self._ringing[0][0] <= self._now:
            del self.cues[self._ringing.popleft()[1]._cue]

    def close(self) -> None:
        self._is_closed = True
        for voice in tuple(self.voices):
            self.release(voice)
        self._ringing.clear()
        self.cues.clear()
