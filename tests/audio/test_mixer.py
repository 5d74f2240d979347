from pathlib import Path

import numpy as np
import pytest
from support.sounds import Listener, largest_step, sine, sound_of, strongest_hertz

from tickwright.audio.engine import MAX_EFFECTS
from tickwright.audio.mixer import Mixer

SOUNDS = Path(__file__).parent / "sounds"
# A block is one period of this tone, so every change falls on its peak.
PEAKED = sound_of(sine(phase=np.pi / 2))
TONE = sound_of(sine())
SILENCE = sound_of(np.zeros(48_000))


@pytest.fixture
def ear(game):
    return Listener(game)


def test_a_sound_is_heard_sample_for_sample(game, ear):
    stereo = np.stack([sine(0.05), sine(0.05, 300, 0.25)], axis=1)
    game.audio.play(sound_of(stereo))
    assert ear.hear(5) == pytest.approx(stereo, abs=1e-4)


def test_volume_pan_and_buses_multiply(game, ear):
    game.audio.add_bus("ui").volume = 0.5
    voice = game.audio.play(TONE, volume=0.8, pan=0.5, bus="ui")
    assert ear.peaks() == pytest.approx((0.1, 0.2), abs=1e-3)
    game.audio.bus("master").volume = 0.5
    game.audio.bus("effects").volume = 0
    voice.pan = -1
    assert ear.peaks() == pytest.approx((0.1, 0), abs=1e-3)


@pytest.mark.parametrize(("rate", "pitch"), [(48_000, 2), (22_050, 1), (44_100, 0.5), (96_000, 1.5)])
def test_pitch_and_sample_rate_set_the_frequency(game, ear, rate, pitch):
    game.audio.play(sound_of(sine(1, 400, rate=rate), rate), pitch=pitch)
    heard = ear.hear(20)[:, 0]
    assert heard == pytest.approx(sine(0.2, 400 * pitch), abs=0.002)


def steal(game, voice):
    for _ in range(MAX_EFFECTS):
        game.audio.play(SILENCE)


CHANGES = {
    "stop": lambda game, voice: voice.stop(),
    "fade": lambda game, voice: voice.stop(0.02),
    "steal": steal,
    "mute": lambda game, voice: setattr(game.audio.bus("effects"), "is_muted", True),
    "master": lambda game, voice: setattr(game.audio.bus("master"), "volume", 0),
    "volume": lambda game, voice: setattr(voice, "volume", 0),
    "pause": lambda game, voice: setattr(voice, "is_paused", True),
    "suspend": lambda game, voice: game.scene.suspend(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_silencing_a_sine_at_its_peak_does_not_click(game, ear, change):
    voice = game.audio.play(PEAKED, scene=game.scene)
    assert ear.hear(5)[-1, 0] == pytest.approx(0.5, abs=1e-3)
    CHANGES[change](game, voice)
    assert ear.peaks() == (0, 0)
    assert largest_step(ear.everything) <= 0.01


def test_a_file_that_starts_and_ends_on_a_peak_does_not_click(game, ear):
    game.audio.play(sound_of(sine(0.03, phase=np.pi / 2)))
    assert np.abs(ear.hear(6)).max() > 0.49
    assert largest_step(ear.everything) <= 0.01


def test_resuming_panning_and_bending_do_not_click(game, ear):
    voice = game.audio.play(PEAKED)
    for name, value in [("is_paused", True), ("is_paused", False), ("pan", 1), ("pan", -1), ("pitch", 0.7)]:
        ear.hear(2)
        setattr(voice, name, value)
    assert ear.peaks()[0] > 0.4
    assert largest_step(ear.everything) <= 0.01


@pytest.mark.parametrize(("kind", "error"), [("flac", 0.001), ("ogg", 0.05), ("mp3", 0.1)])
def test_streamed_music_loops_without_a_gap(game, kind, error):
    mixer = Mixer(game.audio._engine.cues)
    game.audio.play_music(SOUNDS / f"long.{kind}")
    heard = np.concatenate([mixer.mix(20) for _ in range(31)])[:, 0]
    assert np.abs(heard - sine(6.2))[2000:].max() < error


def test_a_loop_shorter_than_a_block_is_seamless_at_another_rate(game, ear):
    game.audio.play(sound_of(sine(0.005, 200, rate=44_000), 44_000), loop=True)
    assert ear.hear(10)[:, 0] == pytest.approx(sine(0.1, 200), abs=0.001)


def test_a_cross_fade_keeps_its_power_and_ends_on_the_new_track(game, ear):
    game.audio.play_music(sound_of(sine(amplitude=0.3), name="old.wav"))
    ear.hear(2)
    game.audio.play_music(sound_of(sine(hertz=200, amplitude=0.3), name="new.wav"), fade=0.5)
    power = (ear.hear(50)[:, 0].reshape(50, -1) ** 2).mean(axis=1)
    assert power == pytest.approx(np.full(50, 0.045), rel=0.1)
    assert strongest_hertz(ear.hear(10)[:, 0]) == 200


def test_a_loud_mix_is_turned_down_not_clipped(game, ear):
    for _ in range(8):
        game.audio.play(TONE)
    ear.hear(2)
    assert ear.hear(2)[:, 0] == pytest.approx(sine(0.02, amplitude=1), abs=0.01)
    assert np.abs(ear.everything).max() <= 1


def test_a_sound_that_ends_by_frame_time_before_the_mixer_runs_is_still_heard_whole(game, ear):
    voice = game.audio.play(sound_of(sine(0.02)))
    game.tick(0.05)
    assert not voice.is_playing
    voice.volume = 0
    game.audio.bus("music").volume = 0.5
    assert ear.hear(2)[:, 0] == pytest.approx(sine(0.02), abs=1e-4)


def test_a_mixer_that_joins_late_or_was_muted_picks_up_at_frame_time(game):
    game.audio.play(sound_of(np.linspace(0, 1, 48_000)))
    game.tick(0.25)
    mixer = Mixer(game.audio._engine.cues)
    joined = mixer.mix()
    mixer.mute(True)
    game.tick(0.25)
    mixer.mute(False)
    heard = np.concatenate([np.zeros((1, 2)), joined, mixer.mix(), mixer.mix()])
    assert (joined[-1, 0], heard[-1, 0]) == pytest.approx((0.26, 0.51), abs=1e-3)
    assert largest_step(heard) <= 0.01


def test_many_blocks_at_once_equal_single_blocks(game):
    game.audio.play(TONE, pitch=1.37, pan=0.3)
    game.audio.play(PEAKED, pitch=0.61, volume=0.5)
    one, many = Mixer(game.audio._engine.cues), Mixer(game.audio._engine.cues)
    assert many.mix(7) == pytest.approx(np.concatenate([one.mix() for _ in range(7)]), abs=1e-6)
