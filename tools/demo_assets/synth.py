"""Instruments, a room to play them in, and sound files."""

import io
import struct
import wave
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

RATE = 32000
Samples = NDArray[np.float64]


def seconds(length: float) -> Samples:
    return np.arange(round(length * RATE)) / RATE


def hertz(note: float) -> float:
    """Return the frequency of a MIDI note."""
    return float(440 * 2 ** ((note - 69) / 12))


def eased(samples: Samples, attack: float = 0.004, release: float = 0.03) -> Samples:
    time = np.arange(len(samples)) / RATE
    return samples * np.minimum(time / attack, 1) * np.minimum(time[::-1] / release, 1)


def _partials(note: float, length: float, partials: tuple[tuple[float, float, float], ...]) -> Samples:
    """Sum sines, each given as its multiple of the pitch, its loudness and how fast it dies."""
    time = seconds(length)
    waves = [
        loudness * np.exp(-decay * time) * np.sin(2 * np.pi * hertz(note) * ratio * time)
        for ratio, loudness, decay in partials
        if hertz(note) * ratio < RATE / 2
    ]
    return np.sum(waves, axis=0)


def bell(note: float, length: float = 1.8) -> Samples:
    return eased(
        _partials(note, length, ((1, 1, 2.8), (2, 0.25, 5), (4.01, 0.16, 11), (6.3, 0.04, 25))),
        release=length / 3,
    )


def harp(note: float, length: float = 1.2) -> Samples:
    return eased(
        _partials(note, length, tuple((n, n**-1.7, 2.5 + 2.2 * n) for n in range(1, 7))), release=0.2
    )


def bass(note: float, length: float) -> Samples:
    return eased(_partials(note, length, ((1, 1, 1.4), (2, 0.45, 2.5), (3, 0.15, 4))), 0.012, 0.12)


def pad(note: float, length: float) -> Samples:
    voices = ((0.997, 0.5, 0), (1.003, 0.5, 0), (1.995, 0.14, 0), (2.004, 0.14, 0), (3, 0.05, 0))
    return eased(_partials(note, length, voices), length / 3, length / 3)


def flute(note: float, length: float) -> Samples:
    time = seconds(length)
    phase = 2 * np.pi * hertz(note) * time + np.minimum(time * 1.5, 0.7) * np.sin(2 * np.pi * 5.2 * time)
    return eased(np.sin(phase) + 0.2 * np.sin(2 * phase) + 0.08 * np.sin(3 * phase), 0.04, 0.1)


def glide(start: float, end: float, length: float, decay: float) -> Samples:
    """Return a soft tone that slides between two frequencies."""
    time = seconds(length)
    phase = 2 * np.pi * np.cumsum(start * (end / start) ** (time / length)) / RATE
    return eased((np.sin(phase) + 0.2 * np.sin(3 * phase)) * np.exp(-decay * time))


def noise(length: float, middle: float, decay: float, seed: int = 0) -> Samples:
    """Return a band of noise around a frequency."""
    time = seconds(length)
    spectrum = np.fft.rfft(np.random.RandomState(seed).normal(size=len(time)))
    octaves = np.log2(np.fft.rfftfreq(len(time), 1 / RATE) / middle + 1e-9)
    band = np.fft.irfft(spectrum * np.exp(-(octaves**2)), len(time))
    return eased(band / np.abs(band).max() * np.exp(-decay * time))


def together(*parts: tuple[float, Samples]) -> Samples:
    """Mix sounds, each with the second at which it starts."""
    whole = np.zeros(max(round(start * RATE) + len(samples) for start, samples in parts))
    for start, samples in parts:
        whole[round(start * RATE) :][: len(samples)] += samples
    return whole


def in_a_hall(loop: Samples, seed: int) -> Samples:
    """Add reverberation whose tail wraps round to the start, so that the loop has no seam."""
    echo = noise(2.4, 900, 2.6, seed) + 0.4 * noise(2.4, 3000, 4, seed)
    wet = np.fft.irfft(np.fft.rfft(loop) * np.fft.rfft(echo, len(loop)), len(loop))
    return loop + wet * 0.5 * loop.std() / wet.std()


def save_wav(samples: Samples, peak: float, path: Path) -> None:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(np.rint(samples / np.abs(samples).max() * peak * 32767).astype("<i2").tobytes())


def save_ogg(samples: Samples, peak: float, path: Path) -> None:
    import soundfile

    samples = samples / np.abs(samples).max() * peak
    buffer = io.BytesIO()
    with soundfile.SoundFile(buffer, "w", RATE, 2, "VORBIS", format="OGG", compression_level=0.7) as file:
        for start in range(0, len(samples), RATE):
            file.write(samples[start : start + RATE])
    path.write_bytes(_with_fixed_serial(buffer.getvalue()))


def _with_fixed_serial(ogg: bytes) -> bytes:
    """Replace the random number that the encoder gives a stream, so that each run writes the same file."""
    table = []
    for byte in range(256):
        value = byte << 24
        for _ in range(8):
            value = (value << 1 ^ (0x04C11DB7 if value >> 31 else 0)) & 0xFFFFFFFF
        table.append(value)
    pages, start = bytearray(ogg), 0
    while start < len(pages):
        body = start + 27 + pages[start + 26]
        end = body + sum(pages[start + 27 : body])
        struct.pack_into("<I", pages, start + 14, 1)
        struct.pack_into("<I", pages, start + 22, 0)
        checksum = 0
        for byte in pages[start:end]:
            checksum = (checksum << 8 & 0xFFFFFFFF) ^ table[checksum >> 24 ^ byte]
        struct.pack_into("<I", pages, start + 22, checksum)
        start = end
    return bytes(pages)
