import pytest
from support.sounds import Listener, largest_step, sine, wav_bytes

import tickwright as tw
from tickwright.audio.scene_audio import MAX_LOOPS


@pytest.fixture
def tone(game, tmp_path):
    game.scene.camera.position = (0, 0)
    path = tmp_path / "tone.wav"
    path.write_bytes(wav_bytes(sine()))
    return str(path)


def steps(game, count=1):
    for _ in range(count):
        game.tick(1 / 60)


def test_a_source_starts_and_stops_in_the_sound_part_of_a_step(game, tone):
    seen = []

    class Watcher(tw.Script):
        def fixed_update(self):
            seen.append(len(game.audio.effects))

    source = game.scene.spawn(tw.SoundSource(tone), Watcher()).get(tw.SoundSource)
    game.tick(0.001)
    assert (source.is_playing, game.audio.effects) == (True, ())
    steps(game)
    assert (seen, len(game.audio.effects)) == ([0], 1)
    source.stop()
    game.tick(0.001)
    assert (source.is_playing, len(game.audio.effects)) == (False, 1)
    steps(game)
    assert (seen, game.audio.effects) == ([0, 1], ())


def test_a_single_playing_ends_and_can_be_played_again(game, tone):
    source = game.scene.spawn(tw.SoundSource(tone, autoplay=False)).get(tw.SoundSource)
    steps(game, 2)
    assert not source.is_playing
    for _ in range(2):
        source.play()
        steps(game, 60)
        assert source.is_playing
        steps(game)
        assert not source.is_playing


def test_a_source_follows_its_entity_and_the_camera_without_clicks(game, tone):
    ear = Listener(game)
    cart = game.scene.spawn()
    game.scene.spawn(tw.SoundSource(tone, loop=True, near=100, far=500), parent=cart)
    assert ear.peaks() == pytest.approx((0.5, 0.5), abs=1e-3)
    cart.x = 300
    assert ear.peaks() == pytest.approx((0.025, 0.125), abs=1e-3)
    game.scene.camera.position = (600, 0)
    assert ear.peaks() == pytest.approx((0.125, 0.025), abs=1e-3)
    cart.y = 500
    assert ear.peaks() == (0, 0)
    cart.children[0].get(tw.SoundSource).positional = False
    assert ear.peaks() == pytest.approx((0.5, 0.5), abs=1e-3)
    assert largest_step(ear.everything) <= 0.01


def test_only_the_nearest_loops_have_voices_and_they_take_none_from_effects(game, tone):
    effect = game.audio.play(tone)
    torches = [game.scene.spawn(tw.SoundSource(tone, loop=True), position=(x * 20, 0)) for x in range(300)]
    sources = [torch.get(tw.SoundSource) for torch in torches]
    steps(game)
    assert [at for at, source in enumerate(sources) if source._voice] == list(range(MAX_LOOPS))
    game.scene.camera.position = (299 * 20, 0)
    steps(game)
    assert [at for at, source in enumerate(sources) if source._voice] == list(range(300 - MAX_LOOPS, 300))
    assert all(source.is_playing for source in sources)
    assert (game.audio.effects, len(game.audio._engine.cues)) == ((effect,), MAX_LOOPS + 1)


def test_a_source_keeps_its_place_when_rows_are_renumbered(game, tone):
    ear = Listener(game)
    first = game.scene.spawn()
    game.scene.spawn(tw.SoundSource(tone, loop=True, near=100, far=500), position=(300, 0))
    before = ear.peaks()
    first.destroy()
    game.scene.spawn_many([(0, 0)] * 1000)
    assert ear.peaks() == pytest.approx(before)


def test_destroying_stops_a_loop_and_lets_a_single_playing_finish(game, tone):
    ear = Listener(game)
    hum = game.scene.spawn(tw.SoundSource(tone, loop=True, volume=0.5))
    steps(game)
    hum.destroy()
    game.scene.spawn(tw.SoundSource(tone)).destroy()
    assert ear.peaks() == pytest.approx((0.5, 0.5), abs=1e-3)


def test_suspending_a_scene_freezes_its_sounds_only(game, tone):
    game.scene.spawn(tw.SoundSource(tone))
    steps(game)
    (own,) = game.audio.effects
    tied, free = game.audio.play(tone, scene=game.scene), game.audio.play(tone)
    game.scene.suspend()
    steps(game, 30)
    assert (own.position, tied.position, free.position) == pytest.approx((0, 0, 0.5))
    game.scene.resume()
    steps(game, 15)
    assert (own.position, tied.position, free.position) == pytest.approx((0.25, 0.25, 0.75))


def test_removing_a_scene_stops_its_loops_and_not_the_music(game, tone):
    level = game.scenes.add("level")
    level.spawn(tw.SoundSource(tone, loop=True, positional=False))
    wind, last = game.audio.play(tone, loop=True, scene=level), game.audio.play(tone, scene=level)
    music = game.audio.play_music(tone)
    steps(game)
    game.scenes.remove(level)
    assert (wind.is_playing, list(game.audio._engine.voices)) == (False, [last, music])


def test_a_missing_file_fails_the_spawn_and_a_bad_change_keeps_the_old_file(game, tone):
    with pytest.raises(tw.AssetError, match=r"nowhere\.wav"):
        game.scene.spawn(tw.SoundSource("nowhere.wav"), name="bad")
    assert game.scene.find("bad") is None
    source = game.scene.spawn(tw.SoundSource(tone)).get(tw.SoundSource)
    with pytest.raises(tw.AssetError):
        source.path = "nowhere.wav"
    assert source.path == tone


def test_stop_effects_spares_the_music(game, tone):
    music = game.audio.play_music(tone)
    effects = [game.audio.play(tone), game.audio.play(tone, loop=True)]
    game.audio.stop_effects()
    steps(game)
    assert [voice.is_playing for voice in (music, *effects)] == [True, False, False]
