import math
import threading
from contextlib import closing

import miniaudio
import numpy as np
import pytest
from support.sounds import largest_step, sine, sound_of
from support.x11 import wait_until

from tickwright.audio.mixer import Mixer
from tickwright.devices import speaker as speakers
from tickwright.devices.speaker import FIRST_LEAD, MIN_LEAD, MixBuffer, Speaker

TONE = sound_of(sine(phase=np.pi / 2))


def samples(data):
    return np.frombuffer(data, np.float32).reshape(-1, 2)


def test_the_feed_serves_any_period_without_losing_a_frame(game):
    game.audio.play(TONE)
    feed = MixBuffer(Mixer(game.audio._engine.cues), clock=lambda: 0)
    taken = b""
    for frames in (441, 1, 1024, 454):
        feed.fill()
        taken += feed.take(frames)
    assert samples(taken) == pytest.approx(Mixer(game.audio._engine.cues).mix(4), abs=1e-6)
    assert feed.underruns == 0


def test_a_late_mixer_is_one_underrun_without_a_click_and_lengthens_the_lead(game):
    game.audio.play(TONE)
    feed = MixBuffer(Mixer(game.audio._engine.cues), clock=lambda: 0)
    feed.fill()
    taken = b"".join(feed.take(480) for _ in range(FIRST_LEAD + 2))
    feed.fill()
    taken += feed.take(480)
    assert (feed.underruns, feed.lead > FIRST_LEAD) == (1, True)
    assert samples(taken)[-1, 0] > 0.49
    assert largest_step(samples(taken)) <= 0.01


def test_the_lead_shrinks_while_the_mixer_is_prompt_and_grows_before_it_is_too_late(game):
    feed = MixBuffer(Mixer(game.audio._engine.cues), clock=lambda: 0)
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
    feed = MixBuffer(Mixer(game.audio._engine.cues), clock=lambda: next(times))
    for _ in range(5):
        feed.fill()
        feed.take(480)
    assert feed.underruns == 1


def test_a_device_plays_on_after_errors_and_closes_without_a_trace(game, monkeypatch, caplog):
    mix, take = Mixer.mix, MixBuffer.take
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
    monkeypatch.setattr(MixBuffer, "take", failing_take)
    voice = game.audio.play_music(TONE)
    output = Speaker(game.audio._engine.cues, ["null"])
    try:
        assert output.is_open
        assert heard.wait(10)
    finally:
        output.close()
    output.close()
    assert (voice.position, voice.is_playing, output.is_open) == (0, True, False)
    assert caplog.text.count("Mixing sound failed") == 1
    assert "tickwright-mixer" not in [thread.name for thread in threading.enumerate()]


@pytest.fixture
def devices(monkeypatch):
    """The devices that were opened, all null ones. While `absent` is set there is none to open."""

    class Devices(list):
        absent = False
        refusals = 0

    opened, open_device = Devices(), miniaudio.PlaybackDevice

    def open_null(*args, **options):
        assert miniaudio.Backend.NULL not in options["backends"]
        if opened.absent:
            opened.refusals += 1
            raise miniaudio.MiniaudioError("failed to init device")
        opened.append(open_device(*args, **options | {"backends": [miniaudio.Backend.NULL]}))
        return opened[-1]

    monkeypatch.setattr(miniaudio, "PlaybackDevice", open_null)
    monkeypatch.setattr(speakers, "RETRY_SECONDS", 0.01)
    return opened


def hear_more(speaker):
    enough = speaker.seconds_heard + 0.05
    wait_until(lambda: speaker.seconds_heard > enough, "sound")


def test_with_no_device_the_game_runs_silently_and_says_so_once_and_one_that_comes_is_used(
    game, devices, caplog
):
    devices.absent = True
    with closing(Speaker(game.audio._engine.cues)) as speaker:
        voice = game.audio.play(TONE, loop=True)
        game.tick(0.25)
        wait_until(lambda: devices.refusals > 2, "more tries")
        assert (speaker.is_open, voice.position) == (False, 0.25)
        devices.absent = False
        hear_more(speaker)
        assert speaker.is_open
    assert caplog.messages == ["No audio device was found, so the game runs silently."]


def test_a_device_that_is_stopped_and_started_plays_on(game, devices, monkeypatch):
    monkeypatch.setattr(speakers, "_WAITS_WHILE_STOPPED", math.inf)
    game.audio.play_music(TONE)
    with closing(Speaker(game.audio._engine.cues)) as speaker:
        hear_more(speaker)
        for _ in range(3):
            assert miniaudio.lib.ma_device_stop(devices[0]._device) == miniaudio.lib.MA_SUCCESS
            assert miniaudio.lib.ma_device_start(devices[0]._device) == miniaudio.lib.MA_SUCCESS
            hear_more(speaker)
    assert len(devices) == 1


@pytest.mark.parametrize("loss", ["stops", "asks for nothing"])
def test_a_device_that_is_lost_is_opened_again_when_it_comes_back(game, devices, monkeypatch, loss):
    game.audio.play_music(TONE)
    with closing(Speaker(game.audio._engine.cues)) as speaker:
        hear_more(speaker)
        monkeypatch.setattr(speakers, "_WAIT_SECONDS", 0.02)
        devices.absent = True
        if loss == "stops":
            miniaudio.lib.ma_device_stop(devices[0]._device)
        else:
            devices[0].callback_generator = None
        wait_until(lambda: not speaker.is_open, "the loss to be seen")
        devices.absent = False
        hear_more(speaker)
