"""The demo as a whole: its start, its pace in a real window, level changes, sound and memory."""

import importlib
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import tickwright as tw
from benchmarks.harness import ROOT, Row
from tickwright.cli.demo import FOLDER
from tickwright.devices.audio import open_output
from tickwright.host.tuning import short_switch_interval
from tickwright.testing import Driver

sys.path.append(str(ROOT / "tests"))
from support import x11

INTERVAL = 1 / 60
PLAYER = (sys.executable, "-m", "benchmarks.demo_player")
MOON = (768, 104)


def first_picture(desktop: x11.Desktop, scratch: Path) -> float:
    """Return the seconds from the command to the moon on the screen."""
    start = time.perf_counter()
    program = desktop.tickwright("demo", env={"XDG_DATA_HOME": str(scratch)})
    x, y, _, _ = desktop.window("Lamplighter", program).geometry
    program.wait_until(lambda: min(desktop.pixel(x + MOON[0], y + MOON[1])) > 180, "the moon")
    seconds = time.perf_counter() - start
    desktop.reset()
    return seconds


def in_a_window(desktop: x11.Desktop, scratch: Path, renderer: str, seconds: float) -> list[Row]:
    output = scratch / f"{renderer}.json"
    env = {"XDG_DATA_HOME": str(scratch), "XDG_STATE_HOME": str(scratch), "PYTHONPATH": str(ROOT)}
    program = desktop.launch(*PLAYER, renderer, seconds, output, cwd=ROOT, env=env)
    desktop.window("Lamplighter", program)
    if program.wait() != 0:
        raise RuntimeError(f"the demo failed:\n{program.output}")
    phases, times, steps, loading = map(np.array, zip(*json.loads(output.read_text()), strict=True))
    first, last = np.flatnonzero(phases == "play")[[0, -1]]
    counts = np.array(re.findall(r"^shown (\S+) (\d+)$", program.output, re.MULTILINE), float)
    span, pictures = np.ptp(counts[(times[first] <= counts[:, 0]) & (counts[:, 0] <= times[last])], axis=0)
    rate = (steps[last] - steps[first]) / (times[last] - times[first])
    gaps, changing = np.diff(times) / INTERVAL, np.isin(phases, ("build", "change"))[1:]
    busy = changing & loading[:-1]
    if not busy.any():
        raise AssertionError("no level was loading in the background")
    return [
        Row(f"Steps ({renderer})", rate, "a second", at_least=59, at_most=61, note="960x540, with its HUD"),
        Row(f"Pictures shown ({renderer})", pictures / span, "a second", at_least=55),
        Row(
            f"Longest gap while a level loads in the background ({renderer})",
            gaps[busy].max(),
            "intervals",
            at_most=2.5,
            note=f"the load spanned {busy.sum()} frames",
        ),
        Row(
            f"Longest gap as one level replaces another ({renderer})",
            gaps[changing].max(),
            "intervals",
            at_most=1.5,
        ),
    ]


def underruns(seconds: float) -> Row:
    with short_switch_interval(), tw.Game.load(FOLDER) as game:
        driver = Driver(game)
        moves = importlib.import_module("autoplay").autoplay(driver)
        output = open_output(game.audio._engine.cues, backends=["null"])
        try:
            assert output.is_open and game.audio.music is not None
            for _ in range(round(seconds / INTERVAL)):
                end = time.perf_counter() + INTERVAL
                next(moves)
                driver.run(1)
                while time.perf_counter() < end:
                    pass
            note = f"{seconds:g} s of play on the null device, with Python spinning to the end of each frame"
            return Row("Audio underruns", output.underruns, "underruns", at_most=0, note=note)
        finally:
            output.close()


def memory(scratch: Path, quick: bool) -> list[Row]:
    """Compare the last third of the rounds with the middle third, by when caches have filled.

    Removed scenes are swept up several at a time, so each figure is a sawtooth: like is compared with like.
    """
    output, frames = scratch / "memory.json", 4000 if quick else 100_000
    subprocess.run([*PLAYER, "memory", str(frames), output], cwd=ROOT, check=True)
    changes, resident, blocks = np.array(json.loads(output.read_text()), float).T
    third = max(len(changes) // 3, 1)
    middle, last = slice(-2 * third, -third), slice(-third, None)
    peak, floor = resident[last].max() / resident[middle].max(), blocks[last].min() / blocks[middle].min()
    note = f"{frames:,} headless frames, {changes[-1]:.0f} level changes, {resident[-1] / 2**20:.0f} MiB"
    limit = None if quick else 3  # two rounds are all warm-up
    return [
        Row("Growth of peak resident memory", (peak - 1) * 100, "%", at_most=limit, note=note),
        Row("Growth of Python's fewest blocks", (floor - 1) * 100, "%", at_most=limit),
    ]


def run(quick: bool) -> list[Row]:
    if not x11.available():
        print("demo needs Linux with Xvfb, openbox, xdotool and wmctrl; skipped", file=sys.stderr)
        return []
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        with x11.Desktop(1280, 720) as desktop:
            starts = [first_picture(desktop, scratch) for _ in range(1 if quick else 3)]
            rows = [Row("From the command to the first picture", statistics.median(starts), "s")]
            for renderer in ("gpu", "cpu"):
                rows += in_a_window(desktop, scratch, renderer, 2 if quick else 5)
        return [*rows, underruns(2 if quick else 6), *memory(scratch, quick)]
