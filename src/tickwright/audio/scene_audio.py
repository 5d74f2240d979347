"""The sound part of a scene's fixed step."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from tickwright.audio.engine import AudioEngine
from tickwright.audio.voice import Voice
from tickwright.core.math import hypot
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.component import Component
from tickwright.world.entity import row_of
from tickwright.world.subsystem import Subsystem

if TYPE_CHECKING:
    from tickwright.audio.source import SoundSource

MAX_LOOPS = 16
"""Only this many of a scene's looping sources, the nearest, are heard. They take no voice from effects."""

_WIDEST_PAN = 0.8  # a sound far to one side still reaches the other ear


class SceneAudio(Subsystem):
    """Starts, stops and places a scene's sources, and freezes the scene's voices with it."""

    declared_state = (
        Kept("requests", holds=dict[Component, float]),
        Kept("active", "_active", dict[Component, None]),
        Kept("voiced", "_voiced", dict[Component, None]),
        Kept("loops", "_playing_loops", tuple[Voice, ...]),
    )

    def on_open(self) -> None:
        self.engine = self._world.resource(AudioEngine)
        self.is_frozen = self.scene.is_suspended
        self.requests: dict[SoundSource, float] = {}
        """The sources that were told to play or stop, each with its fade."""
        self._active: dict[SoundSource, None] = {}
        self._voiced: dict[SoundSource, None] = {}
        self._loops: dict[Voice, None] = {}
        self._sources: list[SoundSource] = []
        self._layout = -1
        self._rows = np.empty(0, np.intp)
        self._reach = np.empty((0, 4))

    def on_sound(self) -> None:
        requests, self.requests = self.requests, {}
        for source, fade in requests.items():
            self._silence(source, fade)
            if source._is_on:
                self._begin(source)
        for source in [s for s in self._voiced if s._voice is None or not s._voice.is_playing]:
            self._silence(source)
        if self._active:
            self._place_all()

    def on_suspend(self) -> None:
        self.is_frozen = True
        self.engine.update_cues()

    def on_resume(self) -> None:
        self.is_frozen = False
        self.engine.update_cues()

    def on_close(self) -> None:
        for voice in [voice for voice in self.engine.voices if voice._scene_audio is self]:
            voice._scene_audio = None
            if voice._cue.loop or self.is_frozen:
                voice.stop()

    def leave(self, source: SoundSource) -> None:
        """Remove a source. If it was told to play just before its entity was destroyed, it is still heard."""
        fade = self.requests.pop(source, None)
        if fade is not None:
            self._silence(source, fade)
            if source._is_on and not source.loop:
                self._begin(source)
                assert source._voice is not None
                nearness, side = self._places(*self._tables([source]))
                source._voice._place = (float(nearness[0]), float(side[0]))
                source._voice._changed()
        if not source._is_looping:
            source._voice = None
        self._silence(source)

    def forget_layout(self) -> None:
        """Have the sources' rows and reach read again at the next step."""
        self._layout = -1

    @property
    def _playing_loops(self) -> tuple[Voice, ...]:
        return tuple(self._loops)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        for voice in saved["_playing_loops"][:MAX_LOOPS]:
            if not voice.is_playing:
                self.engine.start(voice, self._loops)

    def _begin(self, source: SoundSource) -> None:
        source._is_looping = source.loop
        self._active[source] = None
        self.forget_layout()
        if not source.loop:
            self.engine.start_effect(self._voice_for(source))

    def _voice_for(self, source: SoundSource) -> Voice:
        assert source._sound is not None
        voice = self.engine.new_voice(
            source._sound, source.volume, source.pitch, 0, source._is_looping, source.bus
        )
        voice._scene_audio = self
        voice._place = (0.0, 0.0)  # the mixer may look before it has been placed
        source._voice = voice
        self._voiced[source] = None
        return voice

    def _silence(self, source: SoundSource, fade: float = 0.0) -> None:
        if source._voice is not None:
            source._voice.stop(fade)
            source._voice = None
        source._is_looping = False
        self._voiced.pop(source, None)
        if source in self._active:
            del self._active[source]
            self.forget_layout()

    def _place_all(self) -> None:
        world = self._world
        if self._layout != world.layout:
            self._layout = world.layout
            self._sources = list(self._active)
            self._rows, self._reach = self._tables(self._sources)
        nearness, side = self._places(self._rows, self._reach)
        looping = self._reach[:, 3] > 0
        audible = (looping & (nearness > 0)).nonzero()[0]
        nearest = audible[np.argsort(-nearness[audible], kind="stable")[:MAX_LOOPS]]
        heard = {self._sources[at]: at for at in (*nearest.tolist(), *(~looping).nonzero()[0].tolist())}
        for source in [source for source in self._voiced if source not in heard]:
            assert source._voice is not None
            source._voice.stop()
            source._voice = None
            del self._voiced[source]
        for source, at in heard.items():
            voice = source._voice or self._voice_for(source)
            place = (float(nearness[at]), float(side[at]))
            if place != voice._place:
                voice._place = place
                voice._changed()
            if not voice.is_playing:
                self.engine.start(voice, self._loops)

    @staticmethod
    def _tables(sources: list[SoundSource]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
        rows = np.array([row_of(source.entity) for source in sources], np.intp)
        return rows, np.array([(*s._reach, s._is_looping) for s in sources], np.float64)

    def _places(
        self, rows: NDArray[np.intp], reach: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Return each source's gain and pan as heard from the nearest camera that listens."""
        near, far, positional = reach[:, 0], reach[:, 1], reach[:, 2]
        places = self._world.simulated(rows)[0]
        ears = [camera.position for camera in self.scene.cameras if camera.enabled and camera.listens]
        offsets = places - (ears[0] if ears else (np.inf, np.inf))
        for ear in ears[1:]:
            is_nearer = hypot(*(places - ear).T) < hypot(*offsets.T)
            offsets[is_nearer] = places[is_nearer] - ear
        offsets = np.nan_to_num(offsets, nan=1e18, posinf=1e18, neginf=-1e18) * positional[:, None]
        distance = hypot(offsets[:, 0], offsets[:, 1])
        nearness = np.square(np.clip(1 - (distance - near) / np.maximum(far - near, 1e-9), 0, 1))
        return nearness, np.clip(offsets[:, 0] / np.maximum(far / 2, 1), -1, 1) * _WIDEST_PAN
