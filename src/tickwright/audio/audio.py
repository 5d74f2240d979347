"""A game's sound, as game code sees it."""

from __future__ import annotations

import os
from collections import deque
from typing import TYPE_CHECKING

from tickwright.audio.bus import Bus
from tickwright.audio.cue import Cue, Cues
from tickwright.audio.level import MAX_SECONDS, Level, checked
from tickwright.audio.sound import Sound
from tickwright.audio.stage import Stage
from tickwright.audio.voice import Voice
from tickwright.core.errors import suggest
from tickwright.core.sealed import Sealed, put

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene import Scene

MAX_EFFECTS = 32
MAX_MUSIC = 4
"""The current track, and those still fading out under it."""
MAX_BUSES = 64
RING_OUT_SECONDS = 0.5
"""The mixer starts a sound a little after its frame did, so one that has ended stays cued this long."""

SoundLike = str | os.PathLike[str] | Sound


class Audio(Sealed):
    """Plays effects and music. It is `game.audio`, and belongs to the game thread.

    Voices run on the frames' unscaled time, so they go on while the game is paused. Nothing here depends
    on a device or waits for one. A missing or damaged file raises `AssetError` and changes nothing.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._cues: Cues = {}
        self._voices: dict[Voice, None] = {}
        self._effects: dict[Voice, None] = {}
        self._tracks: dict[Voice, None] = {}
        self._music: Voice | None = None
        self._ringing: deque[tuple[float, Voice]] = deque()
        self._now = 0.0
        self._buses = {name: Bus(name, self._describe_all) for name in ("master", "effects", "music")}
        self._master = self._buses["master"]
        self._closed = False

    def play(
        self,
        path: SoundLike,
        volume: float = 1.0,
        pitch: float = 1.0,
        *,
        pan: float = 0.0,
        loop: bool = False,
        bus: str = "effects",
        scene: Scene | None = None,
    ) -> Voice:
        """Play an effect. When 32 are playing the oldest is stolen, one that loops only if all do.

        Given a `scene`, it freezes while that is suspended, and if it loops it stops when that is removed.
        """
        voice = self._voice(path, volume, pitch, pan, loop, bus)
        if scene is not None:
            voice._stage = scene._world.subsystem(Stage)
        return self._start_effect(voice)

    def play_music(
        self, path: SoundLike, fade: float = 0.0, *, volume: float = 1.0, loop: bool = True
    ) -> Voice:
        """Make this the music, cross-fading from the old for `fade` seconds. Effects never steal it.

        If it is the music already it plays on, and only moves to `volume`; `stop_music` first restarts it.
        """
        fade = checked("fade", fade, 0, MAX_SECONDS)
        voice = self._voice(path, volume, 1.0, 0.0, loop, "music")
        current = self.music
        if current and current.path == voice.path and current._cue.loop == loop:
            current.fade_to(volume, fade)
            return current
        self.stop_music(fade)
        if len(self._tracks) >= MAX_MUSIC:
            self._release(next(iter(self._tracks)))
        voice._envelope = Level(0.0)
        voice._envelope.fade_to(1, fade)
        self._music = voice
        return self._start(voice, self._tracks)

    def stop_music(self, fade: float = 0.0) -> None:
        """Stop the music, at once or after fading out for `fade` seconds."""
        self._game.verify_access()
        fade = checked("fade", fade, 0, MAX_SECONDS)
        for voice in tuple(self._tracks):
            if voice._envelope.target or voice._envelope.remaining > fade:
                voice.stop(fade)

    def stop_effects(self, fade: float = 0.0) -> None:
        """Stop every voice that `play` or a source that does not loop has started."""
        self._game.verify_access()
        for voice in tuple(self._effects):
            voice.stop(fade)

    @property
    def music(self) -> Voice | None:
        """The music that is playing and has not been told to stop."""
        voice = self._music
        return voice if voice and voice.is_playing and voice._envelope.target else None

    @property
    def effects(self) -> tuple[Voice, ...]:
        """The effects that are playing, oldest first."""
        return tuple(self._effects)

    def bus(self, name: str) -> Bus:
        """Return "master", "effects", "music" or a bus from `add_bus`. Another name raises `ValueError`."""
        if name not in self._buses:
            hint = suggest(str(name), self._buses) or " Make it with game.audio.add_bus."
            raise ValueError(f"There is no bus named {name!r}.{hint}")
        return self._buses[name]

    def add_bus(self, name: str) -> Bus:
        """Return the bus of this name, making it if there is none. There can be 64."""
        if name not in self._buses:
            if len(self._buses) >= MAX_BUSES:
                raise ValueError(f"The bus {name!r} would be one more than the limit of {MAX_BUSES}.")
            self._buses[name] = Bus(name, self._describe_all)
        return self._buses[name]

    def _voice(self, path: SoundLike, volume: float, pitch: float, pan: float, loop: bool, bus: str) -> Voice:
        self._game.verify_access()
        sound = path if isinstance(path, Sound) else self._game.assets.load(path, Sound)
        return Voice(Cue(sound, bool(loop)), self.bus(bus), volume, pitch, pan)

    def _start_effect(self, voice: Voice) -> Voice:
        if len(self._effects) >= MAX_EFFECTS:
            oldest = next(iter(self._effects))
            self._release(next((old for old in self._effects if not old._cue.loop), oldest))
        return self._start(voice, self._effects)

    def _start(self, voice: Voice, pool: dict[Voice, None]) -> Voice:
        if not self._closed:
            voice._audio, voice._pool = self, pool
            voice._changed()
            self._voices[voice] = pool[voice] = self._cues[voice._cue] = None
        return voice

    def _release(self, voice: Voice, *, ring_out: bool = False) -> None:
        assert voice._pool is not None
        del self._voices[voice], voice._pool[voice]
        voice._audio = voice._stage = voice._pool = None
        if not ring_out:
            del self._cues[voice._cue]
            return
        if len(self._ringing) >= MAX_EFFECTS:
            del self._cues[self._ringing.popleft()[1]._cue]
        # A copy, because the handle is stale and what is done to it must not be heard.
        self._ringing.append((self._now + RING_OUT_SECONDS, voice._echo()))

    def _describe_all(self) -> None:
        master = self._master._gain
        for voice in self._voices:
            voice._describe(master)
        for _, voice in self._ringing:
            voice._describe(master)

    def _update(self, unscaled_delta: float) -> None:
        """The frame's Audio step: fades advance, and voices that have finished are recycled."""
        put(self, "_now", self._now + unscaled_delta)
        faded = False
        for bus in self._buses.values():
            faded |= bus._level.advance(unscaled_delta)
        if faded:
            self._describe_all()
        for voice in tuple(self._voices):
            voice._advance(self, unscaled_delta)
        while self._ringing and self._ringing[0][0] <= self._now:
            del self._cues[self._ringing.popleft()[1]._cue]

    def _close(self) -> None:
        self._closed = True
        for voice in tuple(self._voices):
            self._release(voice)
        self._ringing.clear()
        self._cues.clear()
