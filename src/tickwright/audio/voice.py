"""One playing of a sound."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from tickwright.audio.bus import Bus
from tickwright.audio.cue import Cue
from tickwright.audio.level import DUE, Level, to_pitch
from tickwright.audio.sound import Sound
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import to_number
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

if TYPE_CHECKING:
    from tickwright.audio.engine import AudioEngine
    from tickwright.audio.scene_audio import SceneAudio


@kept_as("Voice")
class Voice(Sealed):
    """A handle on one playing of a sound, from `game.audio.play` or `play_music`.

    All that it reports follows the frames' unscaled time and never the device, so it reads the same with
    no device and in a replay. Once it has ended, been stopped or been stolen it is stale: it can still be
    used, and nothing that is heard changes.
    """

    __slots__ = (
        *("__weakref__", "_bus", "_cue", "_envelope", "_level", "_pan"),
        *("_paused", "_place", "_engine", "_pool", "_scene_audio"),
    )

    declared_state = (
        Kept("sound", "_cue.sound", Sound),
        Kept("loop", "_cue.loop", bool),
        Kept("position", "_cue.position", float),
        Kept("pitch", "_cue.pitch"),
        Kept("levels", "_levels", tuple[tuple[float, float, float], tuple[float, float, float]]),
        Kept("bus", "_bus", Bus),
        Kept("pan", "_pan"),
        Kept("place", "_place", tuple[float, float]),
        Kept("is paused", "_paused", bool),
        Kept("scene", "_scene_audio"),
    )

    def __init__(self, cue: Cue, bus: Bus, volume: float, pitch: float, pan: float) -> None:
        self._engine: AudioEngine | None = None
        self._scene_audio: SceneAudio | None = None
        self._pool: dict[Voice, None] | None = None
        self._cue = cue
        self._bus = bus
        self._level = Level(volume)
        self._envelope = Level(1.0)
        """The fade in or out. It is apart from the volume, so that neither undoes the other."""
        self._place = (1.0, 0.0)  # the gain and pan that come from its source's position
        self._paused = False
        self._pan = to_number(pan, "pan", -1, 1)
        cue.pitch = to_pitch(pitch)

    def __repr__(self) -> str:
        return f"Voice({self.path!r}, {'playing' if self.is_playing else 'ended'})"

    @property
    def path(self) -> str:
        """The file that it plays."""
        return self._cue.sound.path

    @property
    def duration(self) -> float:
        """The sound's length in seconds at pitch 1."""
        return self._cue.sound.duration

    @property
    def position(self) -> float:
        """How many seconds into the sound it is."""
        return self._cue.position

    @property
    def is_playing(self) -> bool:
        """True until it ends, is stopped or is stolen; so also while it is paused or fading out."""
        return self._engine is not None

    @property
    def is_paused(self) -> bool:
        """While True it keeps its position, and its fades wait."""
        return self._paused

    @is_paused.setter
    def is_paused(self, value: bool) -> None:
        self._paused = bool(value)
        self._changed()

    @property
    def volume(self) -> float:
        """From 0 to 16; 1 is the file's own loudness. Setting it ends a `fade_to`."""
        return self._level.value

    @volume.setter
    def volume(self, value: float) -> None:
        self.fade_to(value, 0)

    @property
    def pan(self) -> float:
        """From -1 (left only) to 1 (right only)."""
        return self._pan

    @pan.setter
    def pan(self, value: float) -> None:
        self._pan = to_number(value, "pan", -1, 1)
        self._changed()

    @property
    def pitch(self) -> float:
        """The speed, from 1/16 to 16: 2 is an octave up and half as long."""
        return self._cue.pitch

    @pitch.setter
    def pitch(self, value: float) -> None:
        value = to_pitch(value)
        if self._engine:
            self._cue.pitch = value

    def fade_to(self, volume: float, duration: float) -> None:
        """Move the volume over `duration` seconds of unscaled time."""
        self._level.fade_to(volume, duration)
        self._changed()

    def stop(self, fade: float = 0.0) -> None:
        """End it, at once or after fading out for `fade` seconds. A paused voice ends at once."""
        self._envelope.fade_to(0, fade)
        if self._engine and (not fade or self._cue.paused):
            self._engine.release(self)

    def _copy(self) -> Voice:
        """Return a voice on the same cue, which game code cannot reach."""
        twin = Voice(self._cue, self._bus, self.volume, self.pitch, self._pan)
        twin._envelope.value, twin._place = self._envelope.value, self._place
        return twin

    def _changed(self) -> None:
        if self._engine:
            self._update_cue(self._engine.master._gain)

    def _update_cue(self, master: float) -> None:
        """Write what should be heard into the cue."""
        nearness, side = self._place
        # The root keeps the power of a cross-fade level, where straight lines would dip in the middle.
        gain = self._level.value * math.sqrt(self._envelope.value) * nearness * self._bus._gain * master
        pan = min(max(self._pan + side, -1.0), 1.0)
        self._cue.gains = (gain * min(1.0, 1 - pan), gain * min(1.0, 1 + pan))
        self._cue.paused = self._paused or (self._scene_audio is not None and self._scene_audio.is_frozen)

    def _advance(self, engine: AudioEngine, seconds: float) -> None:
        cue = self._cue
        if cue.paused:
            return
        if self._level.advance(seconds) | self._envelope.advance(seconds):
            if not self._envelope.target and not self._envelope.remaining:
                engine.release(self)
                return
            self._changed()
        position, duration = cue.position + seconds * cue.pitch, cue.sound.duration
        if cue.loop:
            cue.position = position % duration
        elif position < duration - DUE:
            cue.position = position
        else:
            cue.position = duration
            engine.release(self, ring_out=True)

    @property
    def _levels(self) -> tuple[tuple[float, float, float], ...]:
        return tuple((each.value, each.target, each.remaining) for each in (self._level, self._envelope))

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        """Whatever lists it then starts it again. Music that a restore leaves alone is still playing."""
        if getattr(self, "_engine", None):
            saved.clear()
            return
        sound = saved["_cue.sound"]
        position = min(max(saved["_cue.position"], 0.0), sound.duration)
        cue = Cue(sound, saved["_cue.loop"], position, position)
        Voice.__init__(self, cue, saved["_bus"], 1.0, saved["_cue.pitch"], saved.pop("_pan"))
        self._level.put_back(*saved["_levels"][0])
        self._envelope.put_back(*saved["_levels"][1])
