"""What recording the demo costs, how large the file is, and how fast it is verified."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from queue import SimpleQueue

import numpy as np

import tickwright as tw
from benchmarks.harness import Row
from tickwright.cli.demo import FOLDER
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.game.runtime import runtime_of
from tickwright.recording.model import FULL, LIGHT, Coverage
from tickwright.recording.recorder import Recorder
from tickwright.recording.writer import RecordingWriter
from tickwright.testing import Driver

BUDGET = 1 / 60
NOISE = 0.0004
"""The standard deviation of the deltas, which no smoothing hides."""


class Meter:
    """Times all that a recorder does: its calls on the game thread, and the CPU of its own thread."""

    def __init__(self, recorder: Recorder) -> None:
        self.frames: list[float] = []
        self._recorder = recorder
        self._spent = 0.0
        for name in ("begin_frame", "continuations", "input", "events", "end_frame"):
            setattr(recorder, name, self._timed(getattr(recorder, name)))

    def _timed(self, method):
        def call(*args):
            start = time.perf_counter()
            result = method(*args)
            self._spent += time.perf_counter() - start
            return result

        return call

    def end_frame(self) -> None:
        self.frames.append(self._spent)
        self._spent = 0.0

    def percent(self) -> float:
        """Return the mean share of a frame's budget."""
        writer: SimpleQueue[float] = SimpleQueue()
        self._recorder.writer.put(lambda: writer.put(time.thread_time()))
        return 100 * (statistics.fmean(self.frames) + writer.get() / len(self.frames)) / BUDGET


def record_demo(path: Path | None, coverage: Coverage, frames: int) -> tuple[float, float, str]:
    """Let the demo play itself. Return the mean and the 99th percentile of the cost, and the last state."""
    noise, folder = random.Random(1), GameFolder(FOLDER)
    with open_game(folder, seed=1) as game:
        recorder = Recorder(game, RecordingWriter(path), coverage=coverage, rounds=True)
        runtime_of(game).build_start()
        driver, meter = Driver(game), Meter(recorder)
        moves = folder.resolve("autoplay:autoplay")(driver)
        for _ in range(frames):
            driver.settle()
            next(moves)
            game.tick(noise.gauss(BUDGET, NOISE))
            meter.end_frame()
        mean = meter.percent()
        recorder.close()
        assert not runtime_of(game).faults.count, "the demo failed"
        return mean, 100 * float(np.percentile(meter.frames, 99)) / BUDGET, game.state_hash()


class Drifter(tw.Script):
    age = 0

    def update(self) -> None:
        self.age += 1
        self.entity.move(1, 0)


def record_crowd(frames: int) -> float:
    """Return the flight recorder's cost for 20,000 scripts that all change in every frame."""
    with tw.Game() as game:
        recorder = Recorder(game, RecordingWriter(), coverage=LIGHT)
        for number in range(20_000):
            game.scene.spawn(tw.Sprite(size=(2, 2)), Drifter(), position=(number % 200, number // 200))
        game.tick(BUDGET)
        meter = Meter(recorder)
        for _ in range(frames):
            game.tick(BUDGET)
            meter.end_frame()
        mean = meter.percent()
        recorder.close()
        return mean


def verify(path: Path, state: str) -> float:
    """Return the seconds that the command takes, from start to exit."""
    start = time.perf_counter()
    command = [sys.executable, "-m", "tickwright", "replay", str(FOLDER), str(path), "--headless"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0 and state in done.stdout, done.stdout + done.stderr
    return time.perf_counter() - start


def run(quick: bool) -> list[Row]:
    frames = 600 if quick else 36_000
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "demo.twrec"
        mean, worst, state = record_demo(path, FULL, frames)
        megabytes = path.stat().st_size / 1e6 * 36_000 / frames
        speed = frames * BUDGET / verify(path, state)
    flight, flight_worst, _ = record_demo(None, LIGHT, frames // 6)
    share, played = "% of 1/60 s", f"{frames} frames of autoplay with noisy deltas"
    return [
        Row("Recording the demo", mean, share, at_most=5, note=f"99th percentile {worst:.2f}"),
        Row("Its flight recorder", flight, share, at_most=5, note=f"99th percentile {flight_worst:.2f}"),
        Row("The flight recorder, 20,000 scripts", record_crowd(10 if quick else 300), share, at_most=5),
        Row("Ten minutes of the demo", megabytes, "MB", at_most=1, note=played),
        Row("Verifying them", speed, "x real time", at_least=20, note="the whole command, start-up included"),
    ]
