import threading

import miniaudio
import numpy as np
import pytest
from support.sounds import largest_step, sine, sound_of

from tickwright.audio.mixer import Mixer
from tickwright.devices.audio import FIRST_LEAD, MIN_LEAD, Feed, open_output

TONE = sound_of(sine(phase=np.pi / 2))


def samples(data):
    return np.frombuffer(data, np.float32).reshape(-1, 2)


def test_the_feed_serves_any_period_without_losing_a_frame(game):
    game.audio.play(TONE)
    feed = Feed(Mixer(game.audio._cues), clock=lambda: 0)
    taken = b""
    for frames in (441, 1, 1024, 454):
        feed.fill()
        taken += feed.take(frames)
    assert samples(taken) == pytest.approx(Mixer(game.audio._cues).mix(4), abs=1e-6)
    assert feed.underruns == 0


def test_a_late_mixer_is_one_underrun_without_a_click_and_lengthens_the_lead(game):
    game.audio.play(TONE)
    feed = Feed(Mixer(game.audio._cues), clock=lambda: 0)
    feed.fill()
    taken = b"".join(feed.take(480) for _ in range(FIRST_LEAD + 2))
    feed.fill()
    taken += feed.take(480)
    assert (feed.underruns, feed.lead > FIRST_LEAD) == (1, True)
    assert samples(taken)[-1, 0] > 0.49
    assert largest_step(samples(taken)) <= 0.01


def test_the_lead_shrinks_while_the_mixer_is_prompt_and_grows_before_it_is_too_late(game):
    feed = Feed(Mixer(game.audio._cues), clock=lambda: 0)
    for _ in range(600):
        feed.fill()
        feed.take(480)
    assert feed.lead == MIN_LEAD
    for periods in (2, 3, 5, 9):
        feed.fill()
        feed.take(480 * periods)
    assert (feed.lead, feed.underruns) == (18, 0)


def test_a_late_callback_is_an_underrun(game):
    times = iter([0, 0.01, 0.04, 0.2, 0.21])
    feed = Feed(Mixer(game.audio._cues), clock=lambda: next(times))
    for _ in range(5):
        feed.fill()
        feed.take(480)
    assert feed.underruns == 1


def test_a_device_plays_on_after_errors_and_closes_without_a_trace(game, monkeypatch, caplog):
    mix, take = Mixer.mix, Feed.take
    calls, heard = {"mix": 0, "take": 0}, threading.Event()

    def failing_mix(self, blocks):
        calls["mix"] += 1
        if calls["mix"] in (1, 2):
            raise RuntimeError("broken")
        assert threading.current_thread() is not threading.main_thread()
        return mix(self, blocks)

    def failing_take(self, frames):
        calls["take"] += 1
        if calls["take"] == 1:
            raise RuntimeError("broken")
        data = take(self, frames)
        if samples(data).max() > 0.4:
            heard.set()
        return data

    monkeypatch.setattr(Mixer, "mix", failing_mix)
    monkeypatch.setattr(Feed, "take", failing_take)
    voice = game.audio.play_music(TONE)
    output = open_output(game, backends=["null"])
    try:
        assert output.is_open
        assert heard.wait(10)
    finally:
        output.close()
    output.close()
    assert (voice.position, voice.is_playing, output.is_open) == (0, True, False)
    assert caplog.text.count("Mixing sound failed") == 1
    assert "tickwright-mixer" not in [thread.name for thread in threading.enumerate()]


def test_with_no_device_the_game_runs_silently_and_says_so_once(game, monkeypatch, caplog):
    def no_device(*args, **options):
        assert miniaudio.Backend.NULL not in options["backends"]
        raise miniaudio.MiniaudioError("failed to init device")

    monkeypatch.setattr(miniaudio, "PlaybackDevice", no_device)
    output = open_output(game)
    voice = game.audio.play(TONE)
    game.tick(0.25)
    output.mute()
    output.close()
    assert (output.is_open, voice.position) == (False, 0.25)
    assert caplog.messages == ["No audio device was found, so the game runs silently."]
