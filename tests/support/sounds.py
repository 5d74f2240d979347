"""Sounds made on the spot, and a listener that mixes a game's sound frame by frame."""

import io
import wave

import numpy as np

from tickwright.audio.mixer import RATE, Mixer
from tickwright.audio.sound import read_sound


def wav_bytes(samples, rate=RATE):
    samples = np.asarray(samples).reshape(len(samples), -1)
    file = io.BytesIO()
    with wave.open(file, "wb") as out:
        out.setparams((samples.shape[1], 2, rate, 0, "NONE", ""))
        out.writeframes(np.round(samples * 32767).astype("<i2").tobytes())
    return file.getvalue()


def sine(seconds=1.0, hertz=100, amplitude=0.5, rate=RATE, phase=0.0):
    return amplitude * np.sin(2 * np.pi * hertz * np.arange(round(seconds * rate)) / rate + phase)


def sound_of(samples, rate=RATE, name="made.wav"):
    return read_sound(wav_bytes(samples, rate), name)


def largest_step(samples):
    return float(np.abs(np.diff(samples, axis=0)).max())


def strongest_hertz(samples, rate=RATE):
    return np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples)


class Listener:
    """Runs frames of 10 ms and mixes one block after each."""

    def __init__(self, game):
        self.game = game
        self.mixer = Mixer(game.audio._engine.cues)
        self._blocks = [np.zeros((1, 2)), self.mixer.mix()]

    def hear(self, blocks):
        for _ in range(blocks):
            self.game.tick(0.01)
            self._blocks.append(self.mixer.mix())
        return np.concatenate(self._blocks[-blocks:])

    def peaks(self):
        """Let a change settle, and return how loud the left and the right then are."""
        self.hear(3)
        return tuple(np.abs(self.hear(1)).max(axis=0))

    @property
    def everything(self):
        return np.concatenate(self._blocks)
