"""Actuators for what the player hears and feels."""

from __future__ import annotations

from dataclasses import dataclass

from tickwright.audio.level import MAX_PITCH, MIN_PITCH, to_fade, to_pitch, to_volume
from tickwright.audio.source import SoundSource
from tickwright.fields.checks import to_fraction, to_length, to_number
from tickwright.graphics.cameras import Cameras
from tickwright.logic.brick import Actuator
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import world_of


@dataclass(frozen=True)
class Sound(Actuator, assets={"path": "sound"}, needs="SoundSource"):
    """Plays a sound file, with its pitch off by a random amount of up to `vary`.

    With no path it plays the entity's SoundSource, or with `stop` stops that.
    """

    path: str = ""
    volume: float = 1.0
    pitch: float = 1.0
    vary: float = 0.0
    stop: bool = False

    def check(self) -> None:
        to_volume(self.volume)
        to_pitch(self.pitch)
        to_number(self.vary, "vary", 0, min(self.pitch - MIN_PITCH, MAX_PITCH - self.pitch))
        if self.path and self.stop:
            raise ValueError("stop is for the entity's SoundSource, so it takes no path")

    def act(self, wiring: Wiring) -> None:
        runner = wiring.runner
        if self.path:
            pitch = self.pitch + (runner.random.uniform(-self.vary, self.vary) if self.vary else 0)
            runner.scene.game.audio.play(self.path, self.volume, pitch, scene=runner.scene)
        elif self.stop:
            wiring.entity.get(SoundSource).stop()
        else:
            wiring.entity.get(SoundSource).play()


@dataclass(frozen=True)
class Music(Actuator, assets={"path": "sound"}):
    """Cross-fades to other music. With no path it fades the music out."""

    path: str = ""
    fade: float = 0.0
    volume: float = 1.0

    def check(self) -> None:
        to_fade(self.fade, "fade")
        to_volume(self.volume)

    def act(self, wiring: Wiring) -> None:
        audio = wiring.scene.game.audio
        if self.path:
            audio.play_music(self.path, self.fade, volume=self.volume)
        else:
            audio.stop_music(self.fade)


@dataclass(frozen=True)
class Shake(Actuator):
    """Shakes the scene's cameras, but no minimap, by `strength` pixels for `duration` seconds."""

    strength: float = 6.0
    duration: float = 0.3

    def act(self, wiring: Wiring) -> None:
        world_of(wiring.scene).resource(Cameras).shake(self.strength, self.duration)


@dataclass(frozen=True)
class Rumble(Actuator):
    """Shakes the gamepad that is in use, with a `strength` from 0 to 1, for `duration` seconds."""

    strength: float = 1.0
    duration: float = 0.2

    def check(self) -> None:
        to_fraction(self.strength, "strength")
        to_length(self.duration, "duration")

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.input.rumble(self.strength, self.duration)
