"""A mixer behind the wire plays what one beside the game plays."""

import gc
import io
import random
from pathlib import Path

import numpy as np
import pytest
from support.sounds import sine, sound_of

from tickwright.audio.mixer import Mixer
from tickwright.audio.wire import CueReader, CueWriter, Muting

SOUNDS = Path(__file__).parent / "sounds"


class Wire:
    def __init__(self, game):
        self.stream = io.BytesIO()
        self.writer, self.reader = CueWriter(game.audio._engine.cues), CueReader(self.stream)
        self.mixer = Mixer(self.reader.cues)
        self.mixer.mix()

    def carry(self):
        """Bring the reader up to date, and return how many bytes that took."""
        update = self.writer.update(Muting())
        if update:
            self.stream.__init__(update)
            self.reader.read()
            assert not self.stream.read()
        return len(update)


@pytest.mark.parametrize("seed", range(4))
def test_any_play_is_heard_sample_for_sample(game, seed):
    chance, wire, near = random.Random(seed), Wire(game), Mixer(game.audio._engine.cues)
    near.mix()
    sounds = [SOUNDS / "long.ogg", SOUNDS / "short.ogg", sound_of(sine(0.05, rate=11_025), 11_025)]
    voices = [game.audio.play_music(sounds[0])]
    changes = [
        lambda: voices.append(game.audio.play(chance.choice(sounds), 0.2, loop=chance.random() < 0.3)),
        lambda: voices.append(game.audio.play(sound_of(sine(0.02)), 0.2)),
        lambda: game.audio.play_music(chance.choice(sounds), fade=0.05),
        lambda: chance.choice(voices).stop(chance.choice([0, 0.03])),
        lambda: setattr(chance.choice(voices), "pitch", chance.uniform(0.5, 2)),
        lambda: setattr(chance.choice(voices), "pan", chance.uniform(-1, 1)),
        lambda: setattr(chance.choice(voices), "is_paused", chance.random() < 0.5),
        lambda: setattr(game.audio.bus("master"), "volume", chance.random()),
    ]
    loudest = 0
    for _ in range(120):
        chance.choice(changes)()
        game.tick(0.01)
        wire.carry()
        heard = wire.mixer.mix()
        assert np.array_equal(heard, near.mix())
        loudest = max(loudest, heard.max())
    assert loudest > 0.1


def test_a_sound_travels_once_and_is_kept_as_long_as_the_game_keeps_it(game):
    wire, sound = Wire(game), sound_of(sine())
    game.audio.play(sound)
    assert wire.carry() > 48_000 * 8
    assert wire.carry() == 0
    game.audio.stop_effects()
    wire.carry()
    game.audio.play(sound)
    assert 0 < wire.carry() < 100
    game.audio.stop_effects()
    del sound
    wire.carry()
    gc.collect()
    wire.carry()
    assert (wire.reader.sounds, wire.reader.cues) == ({}, {})


@pytest.mark.parametrize(("late", "from_second"), [(0, 0), (0.4, 0), (0.8, 0.8)])
def test_a_reader_that_comes_late_plays_what_has_just_begun_whole_and_joins_the_rest(game, late, from_second):
    game.audio.play(sound_of(np.linspace(0, 1, 48_000)))
    for _ in range(4):
        game.tick(late / 4)
    wire = Wire(game)
    wire.carry()
    assert wire.mixer.mix()[-1, 0] == pytest.approx(from_second + 0.01, abs=1e-3)


def test_a_stream_that_is_cut_anywhere_has_ended(game):
    game.audio.play(sound_of(sine(0.001)))
    update = CueWriter(game.audio._engine.cues).update(Muting())
    for length in range(len(update)):
        with pytest.raises(EOFError):
            CueReader(io.BytesIO(update[:length])).read()
