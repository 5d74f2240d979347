"""A sound that comes from an entity."""

from __future__ import annotations

from tickwright.assets.store import SceneAssets
from tickwright.audio.engine import AudioEngine
from tickwright.audio.level import MAX_PITCH, MAX_SECONDS, MAX_VOLUME, MIN_PITCH, checked
from tickwright.audio.scene_audio import SceneAudio
from tickwright.audio.sound import Sound
from tickwright.audio.voice import Voice
from tickwright.core.sealed import Sealed
from tickwright.state.declaration import State
from tickwright.world.component import ObjectComponent
from tickwright.world.entity import Entity, live_row, world_of

_FAR = 1e9


class SoundSource(Sealed, ObjectComponent, icon="sound", assets={"path": "sound"}):
    """A sound at an entity, heard from the scene's camera.

    It is at full volume within `near` pixels of the camera and silent beyond `far`, and pans to the side
    on which it lies. It starts, stops and follows its entity in the sound part of each fixed step. When the
    entity goes, a loop stops and a single playing finishes where it was.
    """

    declared_state = (State("path", "_path"), State("is_on", "_is_on"))

    _settable = ("autoplay", "loop")

    def __init__(
        self,
        path: str,
        *,
        volume: float = 1.0,
        pitch: float = 1.0,
        loop: bool = False,
        autoplay: bool = True,
        positional: bool = True,
        near: float = 100.0,
        far: float = 800.0,
        bus: str = "effects",
    ) -> None:
        self._scene_audio: SceneAudio | None = None
        self._sound: Sound | None = None
        self._voice: Voice | None = None
        self._is_on = False
        self._is_looping = False
        self.path = path
        self.volume = volume
        self.pitch = pitch
        self.loop = loop
        """A change acts at the next `play`."""
        self.autoplay = autoplay
        """Whether it plays as soon as it is spawned."""
        self.positional = positional
        self.near = near
        self.far = far
        self.bus = bus

    def play(self) -> None:
        """Play from the beginning, in the sound part of this fixed step or the next."""
        self._ask(True, 0.0)

    def stop(self, fade: float = 0.0) -> None:
        """Stop, or begin to fade out, in the sound part of this fixed step or the next."""
        self._ask(False, checked("fade", fade, 0, MAX_SECONDS))

    @property
    def is_playing(self) -> bool:
        """True from `play` until it ends, is stolen or is told to stop. A loop plays out of earshot too."""
        if self._scene_audio is not None and self in self._scene_audio.requests:
            return self._is_on
        return self._is_on and (self._is_looping or (self._voice is not None and self._voice.is_playing))

    @property
    def path(self) -> str:
        """The sound file. A change acts at the next `play`."""
        return self._path

    @path.setter
    def path(self, path: str) -> None:
        if self._scene_audio is not None:
            self._sound = world_of(self.entity).resource(SceneAssets).use(path, Sound)
        self._path = path

    @property
    def bus(self) -> str:
        """The name of its bus. A change acts at the next `play`."""
        return self._bus

    @bus.setter
    def bus(self, name: str) -> None:
        if self._scene_audio is not None:
            self._scene_audio.engine.bus(name)
        self._bus = name

    @property
    def volume(self) -> float:
        """From 0 to 16, before distance lowers it."""
        return self._volume

    @volume.setter
    def volume(self, value: float) -> None:
        self._volume = checked("volume", value, 0, MAX_VOLUME)
        if self._voice:
            self._voice.volume = value

    @property
    def pitch(self) -> float:
        """The speed, from 1/16 to 16."""
        return self._pitch

    @pitch.setter
    def pitch(self, value: float) -> None:
        self._pitch = checked("pitch", value, MIN_PITCH, MAX_PITCH)
        if self._voice:
            self._voice.pitch = value

    @property
    def positional(self) -> bool:
        """False plays it centred and at full volume wherever it is."""
        return self._positional

    @positional.setter
    def positional(self, value: bool) -> None:
        self._positional = bool(value)
        self._reach_changed()

    @property
    def near(self) -> float:
        """The distance in pixels up to which it is at full volume."""
        return self._near

    @near.setter
    def near(self, value: float) -> None:
        self._near = checked("near", value, 0, _FAR)
        self._reach_changed()

    @property
    def far(self) -> float:
        """The distance in pixels from which it is silent."""
        return self._far

    @far.setter
    def far(self, value: float) -> None:
        self._far = checked("far", value, 0, _FAR)
        self._reach_changed()

    def _reach_changed(self) -> None:
        if self._scene_audio is not None:
            self._scene_audio.forget_layout()

    def _ask(self, on: bool, fade: float) -> None:
        live_row(self.entity)
        world_of(self.entity).access.verify("Playing a sound")
        assert self._scene_audio is not None
        self._is_on = on
        self._scene_audio.requests[self] = fade

    def _on_attached(self, entity: Entity) -> None:
        world = world_of(entity)
        self._sound = world.resource(SceneAssets).use(self._path, Sound)
        world.resource(AudioEngine).bus(self._bus)
        self._scene_audio = world.subsystem(SceneAudio)
        if self.autoplay:
            self.play()

    def _on_detached(self, entity: Entity) -> None:
        assert self._scene_audio is not None
        self._scene_audio.leave(self)
        self._scene_audio = self._voice = None
        self._is_on = self._is_looping = False
