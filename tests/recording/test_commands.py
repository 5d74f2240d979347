"""`run --record`, the flight recorder and `replay`, as commands."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image
from support.game_folders import write_folder
from support.recordings import command, file_of, make_game, recording, replaying  # noqa: F401

import tickwright as tw
from tickwright.host import flight_recorder as flight
from tickwright.input.events import KeyChanged
from tickwright.input.keys import Key
from tickwright.recording import model
from tickwright.recording.reader import read_recording
from tickwright.window.player import PlayOptions, play_folder

# ruff: noqa: F811
GAME = """
    class Mover(tw.Script):
        def update(self):
            self.entity.x += 1
            if self.time.frame_count in (40, 50):
                {action}

    def build(scene):
        scene.spawn(tw.Sprite(size=(8, 8), color="#ff0000"), Mover(), name="hero", position=(0, 20))
"""
SMALL = {"config/game.json": '{"windowWidth": 128, "windowHeight": 40, "renderer": "cpu"}'}


@pytest.fixture(autouse=True)
def _own_user_folder(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "my data"))
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "my state"))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "my state"))
    caplog.set_level("INFO", "tickwright")


def game_that(tmp_path, action):
    return make_game(tmp_path, GAME.format(action=action), SMALL)


def flights():
    return sorted(Path(os.environ["XDG_STATE_HOME"]).glob("*/headless/**/*.twrec"))


def test_record_and_verify(tmp_path, command):
    folder, file = game_that(tmp_path, "self.game.storage.save('best', self.random.random())"), tmp_path / "f"
    assert command("run", folder, "--headless", "--frames", 90, "--record", file)[0] == 0
    status, output = command("replay", folder, file, "--headless")
    assert status == 0 and "90 frames (1.50 s) replayed, and all match" in output
    assert read_recording(file).ending.state_hash in output
    assert not (tmp_path / "my data").exists() and not flights()


def test_unseeded_random_is_caught_at_its_frame_by_name(tmp_path, command):
    folder, file = game_that(tmp_path, "self.luck = random.random()"), tmp_path / "f"
    command("run", folder, "--headless", "--frames", 90, "--record", file)
    status, output = command("replay", folder, file, "--headless")
    assert status == 1 and "Diverged at frame 40: entity 'hero' (#1), field Mover.luck" in output


def test_a_kill_leaves_every_whole_frame(tmp_path, command):
    folder, file = game_that(tmp_path, "os._exit(9)"), tmp_path / "f"
    killed = subprocess.run(
        [sys.executable, "-m", "tickwright", "run", folder, "--headless", "--record", file]
    )
    status, output = command("replay", folder, file, "--headless")
    assert (killed.returncode, status) == (9, 0)
    assert "cut short" in output and "39 frames" in output


def test_a_frame_that_never_ended_is_left_out(tmp_path, command):
    folder, file = game_that(tmp_path, "raise SystemExit"), tmp_path / "f"
    command("run", folder, "--headless", "--record", file)
    status, output = command("replay", folder, file, "--headless")
    assert status == 0 and "39 frames" in output


def test_a_game_that_does_not_load_leaves_an_older_recording_alone(tmp_path, command):
    older = model.MAGIC + b"older"
    (tmp_path / "f").write_bytes(older)
    folder = make_game(tmp_path, "def build(scene): 1 / 0")
    assert command("run", folder, "--headless", "--record", tmp_path / "f")[0] == 1
    assert (tmp_path / "f").read_bytes() == older


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_a_full_disk_is_reported_and_the_game_goes_on(tmp_path, command):
    status, output = command("run", game_that(tmp_path, "pass"), "--headless", "--record", "/dev/full")
    assert status == 2 and "No space left" in output and "ran 600 frames" in output


@pytest.mark.parametrize(
    ("arguments", "text"),
    [
        ("run GAME --headless --record nowhere/f", "there is no folder nowhere"),
        ("run GAME --headless --record f.json --report f.json", "a file of its own"),
        ("run GAME --headless --record game/scripts/main.py", "not a recording"),
        ("replay GAME missing --headless", "no such recording"),
        ("replay GAME GAME --headless", "is a folder"),
        ("replay FILE GAME", "The game folder comes first"),
        ("replay GAME game/scripts/main.py", "not a Tickwright recording"),
        ("replay nothing FILE --headless", "no such game folder"),
        ("replay GAME FILE --gif a.mp4", "ends in .gif"),
        ("replay GAME FILE --gif a.gif --from 9", "past the end"),
        ("replay GAME FILE --update", "goes with --headless"),
        ("replay GAME FILE --to 1", "needs --gif"),
    ],
)
def test_a_bad_call_gets_one_message_and_status_2(tmp_path, command, monkeypatch, arguments, text):
    with recording(game_that(tmp_path, "pass")) as driver:
        driver.run(1)
    monkeypatch.chdir(tmp_path)
    status, output = command(*arguments.replace("GAME", "game").replace("FILE", "play.twrec").split())
    assert status == 2 and text in output and "\n" not in output


def test_the_flight_recorder_saves_a_failure_and_prints_what_replays_it(tmp_path, command):
    status, output = command("run", game_that(tmp_path, "1 / 0"), "--headless", "--frames", 60)
    [printed] = re.findall(r"tickwright replay .*", output)
    [file] = flights()
    assert status == 1 and read_recording(file).length == 60
    status, output = command(*shlex.split(printed.replace(os.sep, "/"))[1:], "--headless")
    assert status == 1 and "ZeroDivisionError" in output and "all match" in output and "2 times" in output


def test_failing_headless_runs_leave_the_players_files_alone(tmp_path, command, monkeypatch):
    monkeypatch.setattr(flight, "KEPT_FILES", 2)
    folder = game_that(tmp_path, "1 / 0")
    with tw.Game.load(folder) as game:
        players = flight.flight_folder(game, headless=False)
    write_folder(
        players, {f"{kind}-2020010{n}-1.twrec": "mine" for kind in ("error", "play") for n in (1, 2)}
    )
    before = sorted(players.parent.rglob("*"))
    for seed in range(4):
        monkeypatch.setattr(os, "getpid", lambda seed=seed: seed)
        assert command("run", folder, "--headless", "--frames", 41)[0] == 1
    assert before and sorted(players.parent.rglob("*")) == before and len(flights()) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on the size of files")
@pytest.mark.parametrize("room", [0, 100, 2000, 6000])
def test_an_earlier_recording_stays_when_the_disk_fills(tmp_path, command, room):
    import resource

    folder, file = game_that(tmp_path, "pass"), tmp_path / "out" / "f"
    file.parent.mkdir()
    command("run", folder, "--headless", "--frames", 5, "--record", file)
    earlier, limits = file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    arguments = [sys.executable, "-m", "tickwright", "run", folder, "--headless", "--record", file]
    done = subprocess.run(
        arguments,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1])),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 2 and "File too large" in done.stderr and "ran 600 frames" in done.stdout
    assert file.read_bytes() == earlier and os.listdir(file.parent) == ["f"]


def test_the_flight_recorder_can_be_turned_off(tmp_path, command, monkeypatch):
    folder = game_that(tmp_path, "1 / 0")
    command("run", folder, "--headless", "--frames", 41, "--no-flight-recorder")
    monkeypatch.setenv(flight.SWITCH, "0")
    command("run", folder, "--headless", "--frames", 41)
    assert not flights()


def play_with_key(folder, frames, presses):
    def hook(session):
        def press(profile):
            if profile.frame in presses:
                for down in (True, True, False):
                    session.game._runtime.inbox.input.put(KeyChanged(Key.F9, down))

        session.loop.after_frame.append(press)

    return play_folder(folder, PlayOptions(headless=True, frames=frames), hook)


def test_the_key_saves_and_old_files_are_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr(flight, "KEPT_FILES", 2)
    folder = game_that(tmp_path, "pass")
    play_with_key(folder, 2, (1,))
    flights()[0].rename(flights()[0].with_name("a-keeper.twrec"))
    assert play_with_key(folder, 120, (4, 8, 99)) == 0
    keeper, *saved = flights()
    assert keeper.name == "a-keeper.twrec"
    assert [read_recording(file).length for file in saved] == [9, 100]
    with replaying(folder, saved[1]) as replay:
        assert replay.verify() is None


def test_a_full_flight_recorder_says_what_it_has(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(flight, "FLIGHT_BYTES", 500)
    play_with_key(game_that(tmp_path, "pass"), 120, (110,))
    length = read_recording(flights()[0]).length
    assert 0 < length < 60 and f"only the play's first {length} frames" in caplog.text


def test_a_clip(tmp_path, command):
    folder = game_that(tmp_path, "pass")
    with recording(folder) as driver:
        driver.run(120)
    arguments = "--gif", tmp_path / "a.gif", "--from", 0.5, "--to", 1
    assert command("replay", folder, file_of(folder), *arguments)[0] == 0
    with Image.open(tmp_path / "a.gif") as clip:
        assert (clip.size, clip.n_frames, clip.info["duration"]) == ((128, 40), 11, 50)
        for index, (x, other) in ((0, (30, 60)), (10, (60, 30))):
            clip.seek(index)
            assert clip.convert("RGB").getpixel((x, 20)) == (255, 0, 0)
            assert clip.convert("RGB").getpixel((other, 20))[0] < 50
