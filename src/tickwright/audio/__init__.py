"""Effects, music and positional sound, mixed without a device."""

from tickwright.audio.audio import Audio
from tickwright.audio.bus import Bus
from tickwright.audio.sound import Sound
from tickwright.audio.source import SoundSource
from tickwright.audio.voice import Voice

__all__ = ["Audio", "Bus", "Sound", "SoundSource", "Voice"]
