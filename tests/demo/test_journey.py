import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.demo import Play

import tickwright as tw

END = "The beacon is lit"


@pytest.fixture
def play():
    with Play() as play:
        yield play


def follow(play, bot, condition, fps=60):
    play.run_until(lambda: condition() or next(bot), 100 * fps, fps)


def test_it_can_be_played_from_start_to_finish_by_input_alone(play):
    bot, wood = play.bot(), play.game.scene
    follow(play, bot, lambda: play.shown("place") == "Beacon Hill")
    assert play.game.scene is not wood and play.game.audio.music.path.endswith("hill.ogg")
    follow(play, bot, lambda: play.screen == END)

    best = play.game.storage.load("best")
    assert play.shown("lanterns") == "5/5"
    assert 40 < best < 60 and play.shown("result") == f"0:{best:.2f}  ·  a new best"
    sparks, all_sparks = re.fullmatch(r"(\d+) of (\d+) sparks, no falls", play.shown("tally")).groups()
    assert 30 < int(sparks) < int(all_sparks)

    follow(play, bot, lambda: play.shown("place") == "Whisper Wood" and play.shown("lanterns") == "1/5")
    assert play.referee.seconds < 3


def test_the_bot_goes_on_after_a_fall(play):
    bot = play.bot()
    follow(play, bot, lambda: play.hero.entity.x > 21 * 16)
    play.place(24.5, 20)
    follow(play, bot, lambda: play.hero.entity.x > 28 * 16)
    assert play.referee.falls == 1


@pytest.mark.parametrize(("saved", "best"), [(9.5, 9.5), (10.5, 10.0), ("soon", 10.0)])
def test_only_a_shorter_time_replaces_the_best(play, saved, best):
    play.game.storage.save("best", saved)
    play.finish(steps=600)
    assert play.shown("result") == "0:10.00  ·  " + ("a new best" if best != saved else "best 0:09.50")
    assert play.game.storage.load("best") == best


def test_escape_pauses_and_q_quits_only_then(play):
    play.press("Run", 1)
    play.tap(tw.Key.Q)
    play.run(5)
    play.tap(tw.Key.ESCAPE)
    play.run(1)
    before = play.game.state_hash()
    play.run(5)
    assert (play.screen, play.game.state_hash(), play.game.is_quitting) == ("Paused", before, False)
    play.tap(tw.Key.Q)
    play.run(1)
    assert play.game.is_quitting


def test_time_stops_in_the_background(play):
    play.focus(False)
    play.run(1)
    steps = play.game.time.step_count
    play.run(5)
    assert play.game.time.step_count == steps


@pytest.mark.parametrize("steps", [1600, pytest.param(3400, marks=pytest.mark.soak)])
def test_the_same_input_gives_the_same_state_at_any_frame_rate_and_hash_seed(steps):
    with Play() as play:
        bot = play.bot()
        expected = play.hashes(steps, 30, lambda: play.screen == END or next(bot))
        assert play.referee.title == "Beacon Hill"
    assert len(set(expected.values())) == steps // 50
    for fps in (60, 144):
        printed = subprocess.check_output(
            [sys.executable, "-m", "support.demo", str(fps)],
            input=json.dumps([play.inputs, steps]),
            cwd=Path(__file__).parent.parent,
            env={**os.environ, "PYTHONHASHSEED": str(fps)},
            text=True,
        )
        assert json.loads(printed) == expected
