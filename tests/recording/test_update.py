"""Recordings of an earlier engine, and `replay --update`."""

import os
import shlex
import shutil
import zipfile
from pathlib import Path

import pytest
from PIL import Image
from support.recordings import age, command, file_of, main_of, make_game, recording, started  # noqa: F401

from tickwright.recording import model
from tickwright.recording.playback import Playback
from tickwright.recording.reader import read_recording

# ruff: noqa: F811
RELEASED = Path(__file__).parents[1] / "released" / "1.0.0"


def input_of(path):
    """Return all that a recording holds of the world outside."""
    played, frames, results = read_recording(path), [], []
    for frame in played.frames:
        extras = frame.extras or model.Extras()
        commands = [call for call in extras.calls if isinstance(call, model.Command)]
        results += [call.data for call in extras.calls if isinstance(call, model.Result | model.Failure)]
        frames.append((frame[:3], extras.input, commands, extras.events, extras.saves, extras.control))
    return played.header.seed, played.header.settings, played.header.bindings, frames, sorted(results)


@pytest.mark.parametrize("name", ["demo", "arcade", "bricks", "puzzle", "shooter", "village"])
def test_a_released_recording_plays_whole_and_verifies_after_an_update(tmp_path, command, name):
    with zipfile.ZipFile(RELEASED / "games.zip") as games:
        games.extractall(tmp_path, [file for file in games.namelist() if file.startswith(f"{name}/")])
    folder, file = tmp_path / name, shutil.copy(RELEASED / "recordings" / f"{name}.twrec", tmp_path)
    before, length = input_of(file), read_recording(file).length
    status, output = command("replay", folder, file, "--headless")
    assert f"{length} frames" in output and "failed" not in output
    assert (status, "The engine changed from Tickwright 1.0.0" in output) in [(0, False), (1, True)]
    assert command("replay", folder, file, "--headless", "--update")[0] == 0
    assert input_of(file) == before
    status, output = command("replay", folder, file, "--headless")
    assert status == 0 and output.startswith(f"{file}: {length} frames") and output.count("\n") == 1


MOVER = """
    class Mover(tw.Script):
        def update(self):
            self.entity.x += 1 + self.input.is_down(tw.Key.D)

    @tw.command
    def lift(game):
        game.scene.find("hero").y += 1

    def build(scene):
        scene.spawn(tw.Sprite(size=(8, 8), color="#ff0000"), Mover(), name="hero", position=(0, 20))
"""


@pytest.fixture
def old(tmp_path):
    settings = '{"windowWidth": 256, "windowHeight": 40, "renderer": "cpu"}'
    folder = make_game(tmp_path / "my games", MOVER, {"config/game.json": settings})
    with recording(folder) as driver:
        driver.run(190)
        driver.press("D")
        driver.post(main_of(driver.game).lift)
        driver.run(10)
    age(file_of(folder))
    return folder, file_of(folder)


def test_verifying_says_that_the_engine_changed_and_names_the_cure(old, command):
    status, output = command("replay", *old, "--headless")
    assert status == 1 and "200 frames" in output and "The engine changed from Tickwright 1.0.0 to" in output
    [cure] = [line for line in output.splitlines() if "--update" in line]
    status, output = command(*shlex.split(cure)[1:])
    assert status == 0 and "differ from frame 3 on" in output
    assert command("replay", *old, "--headless")[0] == 0
    once = old[1].read_bytes()
    assert "as they were recorded" in command(*shlex.split(cure)[1:])[1] and old[1].read_bytes() == once


def test_an_update_writes_what_recording_again_would(old, command):
    command("replay", *old, "--headless", "--update")
    updated = old[1].read_bytes()
    with recording(old[0]) as driver:
        driver.run(190)
        driver.press("D")
        driver.post(main_of(driver.game).lift)
        driver.run(10)
    assert old[1].read_bytes() == updated


def test_a_clip_and_the_window_play_every_frame(old, command, tmp_path):
    status, output = command("replay", *old, "--gif", tmp_path / "a.gif")
    assert status == 1 and "--headless --update" in output
    with Image.open(tmp_path / "a.gif") as clip:
        clip.seek(clip.n_frames - 1)
        assert clip.convert("RGB").getpixel((210, 21)) == (255, 0, 0)
    playback = Playback(old[0], read_recording(old[1]))
    playback.start()
    while playback.is_playing:
        playback.advance(0.1)
    assert playback.replay.frame == 200 and playback.replay.game.scene.find("hero").position == (210, 21)
    playback.close()


@pytest.mark.parametrize(
    ("old_text", "new_text", "cause"),
    [
        ("def lift", "def raise_", "in frame 191, the module 'main' has no 'lift'"),
        (
            "def update(self):",
            "def update(self):\n        if self.entity.x > 8: raise SystemExit",
            "sys.exit",
        ),
    ],
)
def test_input_that_the_game_cannot_take_is_not_dropped(old, command, old_text, new_text, cause):
    script, before = old[0] / "scripts" / "main.py", old[1].read_bytes()
    script.write_text(script.read_text().replace(old_text, new_text))
    status, output = command("replay", *old, "--headless", "--update")
    assert status == 2 and cause in output and old[1].read_bytes() == before


def test_a_failed_write_leaves_the_file(old, command, monkeypatch):
    def fail(_file):
        raise OSError(28, "No space left on device")

    before = old[1].read_bytes()
    monkeypatch.setattr(os, "fsync", fail)
    status, output = command("replay", *old, "--headless", "--update")
    assert status == 2 and "No space left" in output and old[1].read_bytes() == before
    assert sorted(os.listdir(old[1].parent)) == ["game", "play.twrec"]


WORKER = """
    class Worker(tw.Script):
        def on_start(self):
            self.got = {{}}
            self.start_routine(self.begin())

        async def begin(self):
            for _ in range({delay}):
                await tw.next_frame()
            for name in {work!r}:
                self.start_routine(self.load(name) if name.endswith("png") else self.fetch(name))
                await tw.next_frame()

        async def load(self, name):
            self.got[name] = (await self.game.assets.load_async(name)).width

        async def fetch(self, name):
            self.got[name] = await tw.in_thread(lambda: name + os.environ["WHEN"])

    def build(scene):
        scene.spawn(Worker(), name="worker")
"""
RECORDED_WORK = ["one", "a.png", "two", "b.png", "three"]


@pytest.mark.parametrize("delay", [0, 1, 7])
@pytest.mark.parametrize(
    "work",
    [
        RECORDED_WORK,
        ["c.png", *RECORDED_WORK],
        ["one", "two", "three"],
        ["one", "two", "a.png", "c.png", "three", "b.png"],
        [*RECORDED_WORK, "c.png"],
        ["one"],
    ],
    ids=" ".join,
)
def test_results_reach_a_game_whose_jobs_have_shifted(tmp_path, command, monkeypatch, work, delay):
    folder = make_game(tmp_path, WORKER.format(work=RECORDED_WORK, delay=0))
    for name in "abc":
        Image.new("RGB", (3, 3)).save(folder / f"{name}.png")
    monkeypatch.setenv("WHEN", " then")
    with recording(folder) as driver:
        for _ in range(30):
            driver.settle()
            driver.run(1)
    age(file := file_of(folder))
    before = input_of(file)
    make_game(tmp_path, WORKER.format(work=work, delay=delay))
    monkeypatch.setenv("WHEN", " now")
    for is_updated in (False, True):
        with started(folder, read_recording(file)) as replay:
            assert (replay.verify() is None) == is_updated
            got = replay.game.scene.find("worker").get(main_of(replay.game).Worker).got
        assert got == {name: 3 if name.endswith("png") else f"{name} then" for name in work}
        assert command("replay", folder, file, "--headless", "--update")[0] == 0
        assert input_of(file) == before
