import struct
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.sounds import sine, strongest_hertz, wav_bytes

from tickwright.audio.sound import MAX_DECODED_FRAMES, Sound, read_sound
from tickwright.core.errors import AssetError

SOUNDS = Path(__file__).parent / "sounds"
SAMPLES = Path(__file__).parents[3] / "shared" / "samples" / "sounds"
KINDS = ("wav", "ogg", "flac", "mp3")


def short(kind):
    if kind == "wav":
        return wav_bytes(sine(0.25, 440, rate=44100), 44100)
    return (SOUNDS / f"short.{kind}").read_bytes()


def decoded(sound, start=0):
    return np.frombuffer(b"".join(sound._chunks(start)), np.float32).reshape(-1, 2)


def raw_wav(payload, *, code=1, channels=1, rate=8000, bits=16, size=None):
    align = channels * bits // 8
    body = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, code, channels, rate, rate * align, align, bits)
    body += b"data" + struct.pack("<I", len(payload) if size is None else size) + payload
    return b"RIFF" + struct.pack("<I", len(body)) + body


@pytest.mark.parametrize("kind", KINDS)
def test_every_format_decodes_to_its_tone(kind):
    sound = read_sound(short(kind), "named-wrongly.wav")
    left = decoded(sound)[:, 0]
    assert (sound.sample_rate, sound.duration, sound.is_streamed) == (44100, 0.25, False)
    assert strongest_hertz(left, 44100) == 440
    assert np.abs(left[500:-500]).max() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_long_sound_stays_encoded_and_can_be_read_from_the_middle(kind):
    data = (SOUNDS / f"long.{kind}").read_bytes()
    sound = read_sound(data, "long")
    assert (sound.is_streamed, sound.duration, sound._data) == (True, 6.0, data)
    assert decoded(sound, 200_120) == pytest.approx(decoded(sound)[200_120:], abs=0.02)


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the shared samples are absent")
def test_sounds_made_by_other_tools_open():
    sounds = [read_sound(path.read_bytes(), path.name) for path in sorted(SAMPLES.glob("*.ogg"))]
    assert sounds
    assert all(np.abs(decoded(sound)).max() > 0.01 for sound in sounds)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (raw_wav(bytes([192] * 4), bits=8), 0.5),
        (raw_wav(b"\0\0\x40" * 4, bits=24), 0.5),
        (raw_wav(struct.pack("<4f", *[0.5] * 4), code=3, bits=32), 0.5),
        (raw_wav(struct.pack("<4f", *[float("nan")] * 4), code=3, bits=32), 0.0),
        (raw_wav(b"\0\x40" * 4, size=0xFFFFFFFF), 0.5),
    ],
    ids=["8-bit", "24-bit", "float", "nan", "piped"],
)
def test_kinds_of_wav(data, expected):
    assert decoded(read_sound(data, "a.wav")) == pytest.approx(np.full((4, 2), expected), abs=0.01)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not a WAV, OGG, FLAC or MP3"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"OggS" + bytes(24) + b"OpusHead", "Opus"),
        (b"RIFF" + bytes(60), "damaged"),
        (raw_wav(b""), "no sound|damaged"),
        (raw_wav(bytes(8), rate=10), "10 Hz"),
        (raw_wav(bytes(80), channels=10), "10 channels"),
        (raw_wav(bytes(7_200_001), rate=1000, bits=8), "longer than 2 hours"),
        (short("wav")[:9000], "cut short"),
        (short("ogg")[:-200], "cut short"),
        (short("flac")[:2000], "cut short"),
        ((SOUNDS / "long.flac").read_bytes()[:20_000], "cut short"),
        (short("mp3")[:40], "damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(data, cause):
    with pytest.raises(AssetError, match=f"^sounds/bad.wav: .*({cause})"):
        read_sound(data, "sounds/bad.wav")


@given(st.sampled_from(KINDS), st.lists(st.tuples(st.integers(0, 2500), st.integers(0, 255)), max_size=8))
def test_damaged_bytes_give_a_bounded_sound_or_an_asset_error(kind, changes):
    data = bytearray(short(kind))
    for at, value in changes:
        data[at] = value
    try:
        sound = read_sound(bytes(data), "fuzzed")
    except AssetError as error:
        assert str(error).startswith("fuzzed: ")
    else:
        assert sound.is_streamed or 0 < len(decoded(sound)) <= MAX_DECODED_FRAMES


def test_sounds_are_assets(game, tmp_path):
    sound = game.assets.load(SOUNDS / "short.ogg")
    assert isinstance(sound, Sound)
    assert game.audio.play(SOUNDS / "short.ogg")._cue.sound is sound
    with pytest.raises(AssetError, match=r"gone\.ogg: there is no such file"):
        game.audio.play(tmp_path / "gone.ogg")
