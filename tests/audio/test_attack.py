"""The start of a sound is heard, at every sample rate and pitch, and still does not click."""

import numpy as np
import pytest
from support.sounds import Listener, largest_step, sine, sound_of

RATES = [8000, 11_025, 22_050, 44_100, 48_000, 96_000]
PITCHES = [0.25, 0.5, 1, 2]


def hit(rate, first):
    """Return a 500 Hz tone that is loud at once and has all but died after 30 ms."""
    seconds = np.arange(rate // 10) / rate
    samples = 0.9 * np.sin(2 * np.pi * 500 * seconds) * np.exp(-seconds / 0.008)
    samples[0] = first
    return samples


def resampled(samples, rate, pitch, frames):
    return np.interp(np.arange(frames) * rate * pitch / 48_000, np.arange(len(samples)), samples)


@pytest.mark.parametrize("first", [0.005, 0.02, -0.02, 0.1])
@pytest.mark.parametrize("pitch", PITCHES)
@pytest.mark.parametrize("rate", RATES)
def test_a_hit_differs_from_its_file_by_no_more_than_its_first_sample(game, rate, pitch, first):
    ear, samples = Listener(game), hit(rate, first)
    game.audio.play(sound_of(samples, rate), pitch=pitch)
    heard, whole = ear.hear(3)[:, 0], resampled(samples, rate, pitch, 1440)
    assert np.abs(heard - whole).max() <= abs(first) + 1e-4
    assert heard[96:] == pytest.approx(whole[96:], abs=1e-4)


@pytest.mark.parametrize("rate", RATES)
def test_a_tick_that_is_only_its_first_samples_is_heard(game, rate):
    ear = Listener(game)
    game.audio.play(sound_of([0.8, 0.4, 0.2, *np.zeros(rate // 20)], rate))
    assert ear.hear(1).max() == pytest.approx(0.8, abs=1e-3)


@pytest.mark.parametrize("pitch", [*PITCHES, 8])
@pytest.mark.parametrize("rate", RATES)
def test_a_tone_that_starts_and_ends_on_a_peak_is_full_within_2_ms_and_does_not_click(game, rate, pitch):
    ear, samples = Listener(game), sine(0.04 * pitch, 50 / pitch, rate=rate, phase=np.pi / 2)
    game.audio.play(sound_of(samples, rate), pitch=pitch)
    heard = ear.hear(6)[:, 0]
    assert heard[96:1440] == pytest.approx(resampled(samples, rate, pitch, 1440)[96:], abs=1e-4)
    assert largest_step(ear.everything) <= 0.01
