import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from support.demo import Play

import tickwright as tw


@pytest.fixture
def play():
    with Play() as play:
        yield play


def follow(play, bot, condition, fps=60):
    play.run_until(lambda: condition() or next(bot), 100 * fps, fps)


def test_it_can_be_played_from_start_to_finish_by_input_alone(play):
    bot, wood = play.bot(), play.game.scene
    follow(play, bot, lambda: play.status.title == "Beacon Hill")
    assert play.game.scene is not wood and play.game.audio.music.path.endswith("hill.ogg")
    follow(play, bot, lambda: play.screen == "finished")

    result = play.snapshot(play.shared.Result)
    assert play.status.lanterns == play.status.all_lanterns == 5
    assert result.is_record and result.falls == 0 and 30 < result.sparks < result.all_sparks
    assert 40 < result.seconds == result.best == play.game.storage.load("best") < 60

    follow(play, bot, lambda: play.status.title == "Whisper Wood" and play.status.lanterns == 1)
    assert play.status.seconds < 3


def test_the_bot_goes_on_after_a_fall(play):
    bot = play.bot()
    follow(play, bot, lambda: play.hero.entity.x > 21 * 16)
    play.place(24.5, 20)
    follow(play, bot, lambda: play.hero.entity.x > 28 * 16)
    assert play.all("referee:Referee")[0].falls == 1


@pytest.mark.parametrize(("saved", "best"), [(9.5, 9.5), (10.5, 10.0), ("soon", 10.0)])
def test_only_a_shorter_time_replaces_the_best(play, saved, best):
    referee = importlib.import_module("referee")
    play.game.storage.save("best", saved)
    journey = referee.Journey(level=1, steps=600 - 2)
    change = play.game.scenes.replace(play.game.scene, lambda scene: referee.build_level(scene, journey))
    play.run_until(change.done)
    play.run(1)
    play.place(119, 9)
    play.run(3)
    result = play.snapshot(play.shared.Result)
    assert (result.seconds, result.best, result.is_record) == (10.0, best, best != saved)
    assert play.game.storage.load("best") == best


def test_escape_pauses_and_q_quits_only_then(play):
    play.press("Run", 1)
    play.tap(tw.Key.Q)
    play.run(5)
    play.tap(tw.Key.ESCAPE)
    play.run(1)
    before = play.game.state_hash()
    play.run(5)
    assert (play.screen, play.game.state_hash(), play.game.is_quitting) == ("paused", before, False)
    play.tap(tw.Key.Q)
    play.run(1)
    assert play.game.is_quitting


def test_time_stops_in_the_background(play):
    play.focus(False)
    play.run(1)
    steps = play.game.time.step_count
    play.run(5)
    assert play.game.time.step_count == steps


def test_settings_act_and_are_kept_and_nonsense_in_their_file_is_passed_over(play):
    options = importlib.import_module("options")
    wanted = {
        "vsync": False,
        "frame_limit": 30,
        "time_scale": 0.5,
        "fullscreen": True,
        "music": 0.3,
        "effects": 0,
    }
    for name, value in wanted.items():
        play.post(options.change, name, value)
    play.tap("Pause")
    play.run(1)
    assert play.snapshot(options.Options) == options.Options(**wanted)

    with tw.Game() as later:
        later.storage.save("options", play.game.storage.load("options") | {"effects": "loud", "gamma": 1})
        options.restore(later)
        assert options.current(later) == options.Options(**wanted | {"time_scale": 1, "effects": 1})


@pytest.mark.parametrize("steps", [1600, pytest.param(3400, marks=pytest.mark.soak)])
def test_the_same_input_gives_the_same_state_at_any_frame_rate_and_hash_seed(steps):
    with Play() as play:
        bot = play.bot()
        expected = play.hashes(steps, 30, lambda: play.screen == "finished" or next(bot))
        assert play.status.title == "Beacon Hill"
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
