"""A sound that comes from an entity."""

from __future__ import annotations

from tickwright.assets.store import SceneAssets
from tickwright.audio.engine import AudioEngine
from tickwright.audio.level import to_fade, to_pitch, to_volume
from tickwright.audio.scene_audio import SceneAudio
from tickwright.audio.sound import Sound
from tickwright.audio.voice import Voice
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import Checked, to_length, to_truth
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.component import ObjectComponent
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.world import World


def _as_given(value: str, _name: str) -> str:
    return value


class SoundSource(Sealed, ObjectComponent, icon="sound", assets={"path": "sound"}):
    """A sound at an entity, heard from the nearest of the scene's cameras that listens.

    It is at full volume within `near` pixels of the camera and silent beyond `far`, and pans to the side
    on which it lies. It starts, stops and follows its entity in the sound part of each fixed step. When the
    entity goes, a loop stops and a single playing finishes where it was.
    """

    declared_state = (
        State("path"),
        Kept("is_on", "_is_on", bool, clock="steps"),
        Kept("is looping", "_is_looping", bool),
        Kept("voice", "_voice", Voice | None),
    )

    _settable = ("autoplay", "loop")

    path = Checked(_as_given)
    """The sound file. A change acts at the next `play`."""
    bus = Checked(_as_given)
    """The name of its bus. A change acts at the next `play`."""
    volume = Checked(to_volume)
    """From 0 to 16, before distance lowers it."""
    pitch = Checked(to_pitch)
    """The speed, from 1/16 to 16."""
    positional = Checked(to_truth)
    """False plays it centred and at full volume wherever it is."""
    near = Checked(to_length)
    """The distance in pixels up to which it is at full volume."""
    far = Checked(to_length)
    """The distance in pixels from which it is silent."""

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
        self._is_on = self._is_looping = False
        self._reach = (near, far, positional)
        self.path, self.bus, self.volume, self.pitch = path, bus, volume, pitch
        self.positional, self.near, self.far = positional, near, far
        self.loop = loop
        """A change acts at the next `play`."""
        self.autoplay = autoplay
        """Whether it plays as soon as it is spawned."""

    def play(self) -> None:
        """Play from the beginning, in the sound part of this fixed step or the next."""
        self._ask(True, 0.0)

    def stop(self, fade: float = 0.0) -> None:
        """Stop, or begin to fade out, in the sound part of this fixed step or the next."""
        self._ask(False, to_fade(fade))

    @property
    def is_playing(self) -> bool:
        """True from `play` until it ends, is stolen or is told to stop. A loop plays out of earshot too."""
        if self._scene_audio is not None and self in self._scene_audio.requests:
            return self._is_on
        return self._is_on and (self._is_looping or (self._voice is not None and self._voice.is_playing))

    def _changed(self) -> None:
        if self._scene_audio is not None:
            self._join(world_of(self.entity))

    def _join(self, world: World) -> None:
        """Have the scene follow its attributes. Raises, with nothing changed, for a bad path or bus."""
        world.resource(AudioEngine).bus(self.bus)
        self._sound = world.resource(SceneAssets).use(self.path, Sound)
        self._scene_audio = world.subsystem(SceneAudio)
        if self._voice:
            self._voice.volume, self._voice.pitch = self.volume, self.pitch
        if self._reach != (reach := (self.near, self.far, self.positional)):
            self._reach = reach
            self._scene_audio.forget_layout()

    def _ask(self, on: bool, fade: float) -> None:
        live_row(self.entity)
        world_of(self.entity).access.verify("Playing a sound")
        assert self._scene_audio is not None
        self._is_on = on
        self._scene_audio.requests[self] = fade

    def _on_attached(self, entity: Entity) -> None:
        self._join(world_of(entity))
        if self.autoplay:
            self.play()

    def _on_detached(self, entity: Entity) -> None:
        assert self._scene_audio is not None
        self._scene_audio.leave(self)
        self._scene_audio = self._voice = None
        self._is_on = self._is_looping = False

    @restores(Stage.RESUME)
    def _resume(self, _saved: Saved) -> None:
        if self._attached_to is not None and self._attached_to.is_alive:
            self._join(world_of(self._attached_to))
