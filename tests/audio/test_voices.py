import gc
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.sounds import Listener, sine, sound_of

from tickwright.audio.audio import MAX_MUSIC
from tickwright.audio.engine import MAX_EFFECTS
from tickwright.core.errors import AssetError, WrongThreadError

TONE = sound_of(sine())
THEME = sound_of(sine(), name="theme.wav")


def run(game, frames, fps=60):
    for _ in range(frames):
        game.tick(1 / fps)


@pytest.mark.parametrize(("fps", "pitch", "frames"), [(60, 1, 60), (144, 1, 144), (60, 2, 30), (30, 0.5, 60)])
def test_a_voice_ends_by_frame_time(game, fps, pitch, frames):
    voice = game.audio.play(TONE, pitch=pitch)
    run(game, frames - 1, fps)
    assert voice.is_playing
    run(game, 1, fps)
    assert (voice.is_playing, voice.position, game.audio.effects) == (False, 1.0, ())


def test_voices_and_fades_use_unscaled_time(game):
    voice = game.audio.play(TONE)
    voice.fade_to(0.5, 1)
    game.audio.bus("music").fade_to(0, 1)
    game.is_paused = True
    run(game, 30)
    assert (voice.position, voice.volume, game.audio.bus("music").volume) == pytest.approx((0.5, 0.75, 0.5))
    run(game, 30)
    assert (voice.volume, game.audio.bus("music").volume) == (0.5, 0)


def test_a_thousand_plays_steal_the_oldest_effect_and_never_the_music(game):
    ear = Listener(game)
    music = game.audio.play_music(THEME, volume=0.5)
    voices = [game.audio.play(TONE, volume=0.01) for _ in range(1000)]
    assert music.is_playing
    assert game.audio.effects == tuple(voices[-MAX_EFFECTS:])
    for stale in voices[:-MAX_EFFECTS]:
        assert not stale.is_playing
        stale.volume, stale.pitch, stale.pan, stale.is_paused = 4, 2, 1, True
        stale.stop()
    assert game.audio.effects == tuple(voices[-MAX_EFFECTS:])
    assert ear.peaks() == pytest.approx((0.41, 0.41), abs=1e-3)


def test_a_loop_is_stolen_only_when_all_effects_loop(game):
    engine = game.audio.play(TONE, loop=True)
    for _ in range(100):
        game.audio.play(TONE)
    assert engine.is_playing
    for _ in range(MAX_EFFECTS):
        game.audio.play(TONE, loop=True)
    assert not engine.is_playing


def test_a_paused_voice_keeps_its_place(game):
    voice = game.audio.play(TONE)
    run(game, 15)
    voice.is_paused = True
    run(game, 100)
    assert (voice.is_playing, voice.position) == (True, pytest.approx(0.25))
    voice.stop(fade=1)
    assert not voice.is_playing


def test_a_cross_fade_ends_the_old_track_on_time(game):
    old = game.audio.play_music(THEME)
    new = game.audio.play_music(TONE, fade=0.5)
    run(game, 29)
    assert (old.is_playing, game.audio.music) == (True, new)
    run(game, 1)
    assert not old.is_playing
    run(game, 60)
    assert (new.is_playing, new.position) == (True, pytest.approx(0.5))


def test_asking_for_the_current_music_lets_it_play_on(game):
    music = game.audio.play_music(THEME)
    assert game.audio.play_music(THEME, fade=1) is music
    game.audio.stop_music(fade=1)
    assert (game.audio.music, music.is_playing) == (None, True)
    assert game.audio.play_music(THEME) is not music
    assert not music.is_playing


def test_music_that_fails_to_load_leaves_the_old_playing(game):
    music = game.audio.play_music(THEME)
    with pytest.raises(AssetError, match=r"missing\.ogg"):
        game.audio.play_music("missing.ogg")
    assert game.audio.music is music


def test_nothing_piles_up_without_a_device_and_no_cycles_are_left(game):
    blip = sound_of(sine(0.01))
    run(game, 2)
    while gc.collect():  # what a finalizer lets go of takes another round
        pass
    gc.disable()
    try:
        for frame in range(200):
            game.audio.play_music((THEME, TONE)[frame % 2], fade=30)
            for _ in range(5):
                game.audio.play(blip)
            run(game, 1)
            assert len(game.audio._engine.cues) <= 2 * MAX_EFFECTS + MAX_MUSIC
        assert gc.collect() == 0
    finally:
        gc.enable()
    game.audio.stop_music()
    run(game, 60)
    assert not game.audio._engine.cues


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"volume": -1}, "volume must be a number from 0 to 16"),
        ({"volume": float("nan")}, "volume"),
        ({"pitch": 0}, "pitch"),
        ({"pan": 2}, "pan"),
        ({"bus": "efects"}, "Did you mean 'effects'"),
    ],
)
def test_bad_values_are_refused_and_play_nothing(game, options, message):
    with pytest.raises(ValueError, match=message):
        game.audio.play(TONE, **options)
    assert not game.audio.effects


def test_playing_belongs_to_the_game_thread(game):
    with ThreadPoolExecutor(1) as pool, pytest.raises(WrongThreadError):
        pool.submit(game.audio.play, TONE).result()


def test_closing_the_game_ends_every_voice(game):
    voices = game.audio.play(TONE), game.audio.play_music(THEME)
    game.close()
    assert not any(voice.is_playing for voice in voices)
