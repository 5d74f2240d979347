"""A game's sound, as game code sees it."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from tickwright.assets.store import AssetStore
from tickwright.audio.bus import Bus
from tickwright.audio.engine import AudioEngine
from tickwright.audio.level import Level, to_fade
from tickwright.audio.scene_audio import SceneAudio
from tickwright.audio.sound import Sound
from tickwright.audio.voice import Voice
from tickwright.core.sealed import Sealed
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.world.entity import world_of

if TYPE_CHECKING:
    from tickwright.game.scene import Scene

MAX_MUSIC = 4
"""The current track, and those still fading out under it."""
MAX_BUSES = 64

SoundLike = str | os.PathLike[str] | Sound


@kept_as("Audio")
class Audio(Sealed):
    """Plays effects and music. It is `game.audio`, and belongs to the game thread.

    Voices run on the frames' unscaled time, so they go on while the game is paused. Nothing here depends
    on a device or waits for one. A missing or damaged file raises `AssetError` and changes nothing.
    """

    declared_state = (
        Kept("buses", "_bus_names", tuple[str, ...]),
        Kept("effects", holds=tuple[Voice, ...]),
        Kept("music", "_all_music", tuple[Voice | None, tuple[Voice, ...]]),
    )

    def __init__(self, engine: AudioEngine, assets: AssetStore) -> None:
        self._engine, self._assets = engine, assets
        self._tracks: dict[Voice, None] = {}
        self._music: Voice | None = None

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
            voice._scene_audio = world_of(scene).subsystem(SceneAudio)
        return self._engine.start_effect(voice)

    def play_music(
        self, path: SoundLike, fade: float = 0.0, *, volume: float = 1.0, loop: bool = True
    ) -> Voice:
        """Make this the music, cross-fading from the old for `fade` seconds. Effects never steal it.

        If it is the music already it plays on, and only moves to `volume`; `stop_music` first restarts it.
        """
        fade = to_fade(fade)
        voice = self._voice(path, volume, 1.0, 0.0, loop, "music")
        current = self.music
        if current and current.path == voice.path and current._cue.loop == loop:
            current.fade_to(volume, fade)
            return current
        self.stop_music(fade)
        if len(self._tracks) >= MAX_MUSIC:
            self._engine.release(next(iter(self._tracks)))
        voice._envelope = Level(0.0)
        voice._envelope.fade_to(1, fade)
        self._music = voice
        return self._engine.start(voice, self._tracks)

    def stop_music(self, fade: float = 0.0) -> None:
        """Stop the music, at once or after fading out for `fade` seconds."""
        self._assets.access.verify("This game")
        fade = to_fade(fade)
        for voice in tuple(self._tracks):
            if voice._envelope.target or voice._envelope.remaining > fade:
                voice.stop(fade)

    def stop_effects(self, fade: float = 0.0) -> None:
        """Stop every voice that `play` or a source that does not loop has started."""
        self._assets.access.verify("This game")
        for voice in tuple(self._engine.effects):
            voice.stop(fade)

    @property
    def music(self) -> Voice | None:
        """The music that is playing and has not been told to stop."""
        voice = self._music
        return voice if voice and voice.is_playing and voice._envelope.target else None

    @property
    def effects(self) -> tuple[Voice, ...]:
        """The effects that are playing, oldest first."""
        return tuple(self._engine.effects)

    def bus(self, name: str) -> Bus:
        """Return "master", "effects", "music" or a bus from `add_bus`. Another name raises `ValueError`."""
        return self._engine.bus(name)

    def add_bus(self, name: str) -> Bus:
        """Return the bus of this name, making it if there is none. There can be 64."""
        buses = self._engine.buses
        if name not in buses:
            if len(buses) >= MAX_BUSES:
                raise ValueError(f"The bus {name!r} would be one more than the limit of {MAX_BUSES}.")
            buses[name] = Bus(name, self._engine.update_cues)
        return buses[name]

    def _voice(self, path: SoundLike, volume: float, pitch: float, pan: float, loop: bool, bus: str) -> Voice:
        self._assets.access.verify("This game")
        sound = path if isinstance(path, Sound) else self._assets.load(path, Sound)
        return self._engine.new_voice(sound, volume, pitch, pan, loop, bus)

    @property
    def _bus_names(self) -> tuple[str, ...]:
        """Their volumes are the player's settings, and no part of a state."""
        return tuple(self._engine.buses)

    @property
    def _all_music(self) -> tuple[Voice | None, tuple[Voice, ...]]:
        return self._music, tuple(self._tracks)

    @restores(Stage.GAME)
    def _fall_silent(self, saved: Saved) -> None:
        for voice in tuple(self._engine.voices):
            if saved.restoring.has_music or voice not in self._tracks:
                self._engine.release(voice)
        for name in saved["_bus_names"][: MAX_BUSES - len(self._engine.buses)]:
            self.add_bus(name)

    @restores(Stage.LAST)
    def _resume(self, saved: Saved) -> None:
        for voice in saved["effects"]:
            if not voice.is_playing:
                self._engine.start_effect(voice)
        if saved.restoring.has_music:
            self._music, tracks = saved["_all_music"]
            for voice in tracks[-MAX_MUSIC:]:
                if not voice.is_playing:
                    self._engine.start(voice, self._tracks)
