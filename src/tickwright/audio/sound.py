"""Sound files: checking them, and decoding them at once or piece by piece."""

from __future__ import annotations

import struct
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tickwright.assets.loader import Loader, register
from tickwright.core.errors import AssetError

EXTENSIONS = (".wav", ".ogg", ".flac", ".mp3")
MAX_SECONDS = 2 * 3600
MAX_CHANNELS = 8
MIN_RATE, MAX_RATE = 1000, 384_000
MAX_DECODED_FRAMES = 2**18
"""A longer sound stays encoded and is streamed, so no file decodes to more than 2 MiB."""
FRAME_BYTES = 8
"""Decoded sound is pairs of float32: left, right."""

_CHUNK_FRAMES = 4096
_UNKNOWN_WAV_SIZE = 0x7FFF_0000  # recorders that write to a pipe give a size of about 2 or 4 GiB


@dataclass(frozen=True, slots=True, weakref_slot=True, eq=False)
class Sound:
    """A loaded WAV, OGG, FLAC or MP3 file. A short one is held decoded; a long one is decoded as it plays."""

    path: str
    sample_rate: int
    _frames: int = field(repr=False)
    _data: bytes = field(repr=False)
    is_streamed: bool

    @property
    def duration(self) -> float:
        """The length in seconds at pitch 1."""
        return self._frames / self.sample_rate

    def _chunks(self, start: int = 0) -> Generator[bytes | memoryview, None, None]:
        """Yield the decoded sound from frame `start` to its end."""
        if start >= self._frames:
            return
        if self.is_streamed:
            yield from _decode(self._data, self.sample_rate, self.path, start)
        else:
            view, size = memoryview(self._data), _CHUNK_FRAMES * FRAME_BYTES
            for at in range(start * FRAME_BYTES, len(view), size):
                yield view[at : at + size]


def decode_whole(sound: Sound) -> bytes:
    """Return all of a sound's frames."""
    return b"".join(sound._chunks())


def read_sound(data: bytes, path: str) -> Sound:
    """Make a sound of a file's bytes, or raise `AssetError`. The format is told by content, not by name."""
    kind = _kind_of(data, path)
    if _is_cut_short(data, kind):
        raise AssetError(f"{path}: the {kind} file is cut short.")
    rate, declared = _header(data, kind, path)
    longest = MAX_SECONDS * rate
    too_long = AssetError(f"{path}: the sound is longer than {MAX_SECONDS // 3600} hours, the limit.")
    if declared > longest:
        raise too_long
    if declared > MAX_DECODED_FRAMES:
        # Seeking in an MP3 decodes all that comes before, and its length was found by walking it anyway.
        for start in (0, declared - 1) if kind == "FLAC" else (0,):
            with closing(_decode(data, rate, path, start)) as chunks:
                if next(chunks, None) is None:
                    raise AssetError(f"{path}: the {kind} file is damaged or cut short.")
        return Sound(path, rate, declared, data, is_streamed=True)

    pieces: list[bytes] = []
    frames = 0
    for piece in _decode(data, rate, path):
        frames += len(piece) // FRAME_BYTES
        if frames > longest:
            raise too_long
        if frames <= MAX_DECODED_FRAMES:
            pieces.append(piece)
    if kind == "FLAC" and frames < declared:
        raise AssetError(f"{path}: the FLAC file is damaged or cut short.")
    if not frames:
        raise AssetError(f"{path}: the {kind} file holds no sound.")
    streamed = frames > MAX_DECODED_FRAMES
    return Sound(path, rate, frames, data if streamed else b"".join(pieces), streamed)


def _kind_of(data: bytes, path: str) -> str:
    if not data:
        raise AssetError(f"{path}: the file is empty.")
    if data.startswith((b"RIFF", b"RIFX", b"RF64", b"riff")):
        return "WAV"
    if data.startswith(b"fLaC"):
        return "FLAC"
    if data.startswith(b"OggS"):
        if b"OpusHead" in data[:64]:
            raise AssetError(f"{path}: the OGG file holds Opus, which cannot be played. Save it as Vorbis.")
        return "FLAC" if b"\x7fFLAC" in data[:64] else "OGG"
    if data.startswith(b"ID3") and len(data) > 10:
        tag = sum(byte << shift for byte, shift in zip(data[6:10], (21, 14, 7, 0), strict=True))
        return "FLAC" if data.startswith(b"fLaC", 10 + tag) else "MP3"
    start = data[:4096].lstrip(b"\0")
    if len(start) > 1 and start[0] == 0xFF and start[1] >= 0xE0:
        return "MP3"
    if data.startswith(b"version https://git-lfs"):
        raise AssetError(f"{path}: this is a Git LFS pointer, not the sound. Run 'git lfs pull'.")
    raise AssetError(f"{path}: this is not a WAV, OGG, FLAC or MP3 file.")


def _is_cut_short(data: bytes, kind: str) -> bool:
    if data.startswith(b"RIFF"):
        at = 12
        while at + 8 <= len(data):
            name, size = struct.unpack_from("<4sI", data, at)
            if name == b"data":
                return bool(len(data) - at - 8 < size < _UNKNOWN_WAV_SIZE)
            if not name.strip(b"\0"):
                break
            at += 8 + size + size % 2
    elif kind == "OGG":
        page = data.rfind(b"OggS\0")
        if page < 0 or page + 27 > len(data):
            return True
        body = page + 27 + data[page + 26]
        return body + sum(data[page + 27 : body]) > len(data)
    return False


def _header(data: bytes, kind: str, path: str) -> tuple[int, int]:
    """Return the sample rate and the number of frames that the file claims."""
    import miniaudio

    read = {
        "WAV": miniaudio.wav_get_info,
        "OGG": miniaudio.vorbis_get_info,
        "FLAC": miniaudio.flac_get_info,
        "MP3": miniaudio.mp3_get_info,
    }[kind]
    try:
        info = read(data)
    except (miniaudio.MiniaudioError, ArithmeticError):
        raise AssetError(
            f"{path}: the {kind} file is damaged, or in an encoding that is not supported."
        ) from None
    if not MIN_RATE <= info.sample_rate <= MAX_RATE:
        raise AssetError(
            f"{path}: the sample rate is {info.sample_rate} Hz; {MIN_RATE} to {MAX_RATE} is allowed."
        )
    if info.nchannels > MAX_CHANNELS:
        raise AssetError(f"{path}: the sound has {info.nchannels} channels; {MAX_CHANNELS} is the limit.")
    return info.sample_rate, info.num_frames


def _decode(data: bytes, rate: int, path: str, start: int = 0) -> Generator[bytes, None, None]:
    """Decode at the file's own rate, so that no resampler stands between a loop's end and its start."""
    # miniaudio.stream_memory cannot seek, so this drives the decoder itself.
    from miniaudio import ffi, lib

    decoder: Any = ffi.new("ma_decoder *")
    config = lib.ma_decoder_config_init(lib.ma_format_f32, 2, rate)
    if lib.ma_decoder_init_memory(data, len(data), ffi.addressof(config), decoder) != lib.MA_SUCCESS:
        raise AssetError(f"{path}: the file is damaged, or in an encoding that is not supported.")
    try:
        if start and lib.ma_decoder_seek_to_pcm_frame(decoder, start) != lib.MA_SUCCESS:
            return
        buffer, count = ffi.new("float[]", _CHUNK_FRAMES * 2), ffi.new("ma_uint64 *")
        while True:
            result = lib.ma_decoder_read_pcm_frames(decoder, buffer, _CHUNK_FRAMES, count)
            if result not in (lib.MA_SUCCESS, lib.MA_AT_END):
                raise AssetError(f"{path}: the file is damaged part of the way through.")
            if not count[0]:
                return
            chunk = bytes(ffi.buffer(buffer, count[0] * FRAME_BYTES))
            if data.startswith((b"R", b"r")):  # only WAV can store a float that is not a number
                chunk = _finite(chunk)
            yield chunk
    finally:
        lib.ma_decoder_uninit(decoder)


def _finite(chunk: bytes) -> bytes:
    samples = np.frombuffer(chunk, np.float32)
    if samples.min() >= -4 and samples.max() <= 4:
        return chunk
    return bytes(np.nan_to_num(samples, posinf=0, neginf=0).clip(-4, 4).tobytes())


register(Loader(Sound, "a sound", EXTENSIONS, lambda source: read_sound(source.read_bytes(), source.name)))
