"""Whether the game keeps time in a real window, however busy or stopped the window is.

The window opens on a private Xvfb, because the benchmark presses keys and reads the screen.
"""

import ctypes
import json
import os
import random
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.harness import PEER_PYTHON, ROOT, Row

sys.path.append(str(ROOT / "tests"))
from support import x11

INTERVAL = 1 / 60
BURDENS = {
    "calm": "a calm window",
    "labels": "an overlay laying out 3,000 labels",
    "spin": "an overlay spinning in Python",
    "stopped": "the window's process stopped",
    "slow": "a renderer taking 50 ms",
}
_PYGAME = """
import json, sys, time, pygame
clock, times = pygame.time.Clock(), []
for _ in range(int(sys.argv[1])):
    clock.tick(60)
    times.append(time.perf_counter())
print(json.dumps(times))
"""


class Key:
    """The Up key, through XTest: starting xdotool would take longer than what is measured."""

    def __init__(self, display: str) -> None:
        self._xlib, self._xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
        self._xlib.XOpenDisplay.restype = ctypes.c_void_p
        self._display = ctypes.c_void_p(self._xlib.XOpenDisplay(display.encode()))
        self._code = self._xlib.XKeysymToKeycode(self._display, ctypes.c_ulong(0xFF52)) & 0xFF

    def set(self, down: bool) -> None:
        self._xtest.XTestFakeKeyEvent(self._display, self._code, down, ctypes.c_ulong(0))
        self._xlib.XFlush(self._display)

    def close(self) -> None:
        self._xlib.XCloseDisplay(self._display)


class Play:
    """One run of benchmarks/timekeeping_game."""

    def __init__(self, desktop: x11.Desktop, scratch: Path, *flags: str) -> None:
        self._file = scratch / "frames.json"
        env = {"TIMEKEEPING_FRAMES": str(self._file), "XDG_DATA_HOME": str(scratch)}
        folder = Path(__file__).with_name("timekeeping_game")
        self.program = desktop.tickwright("run", folder, "--mute", *flags, env=env)
        self.window = desktop.window("Timekeeping", self.program)
        self.window.wait_for_color((255, 0, 0))
        self._frames: list[tuple[str, float, int]] = []

    def begin(self, phase: str) -> None:
        self.window.type(f"{phase}.")
        self.program.wait_for_output(f"window in {phase}\\b")

    def bear(self, phase: str, seconds: float) -> None:
        self.begin(phase)
        if phase == "stopped":
            pid = self.window.pid
            os.kill(pid, signal.SIGSTOP)
            time.sleep(2)
            os.kill(pid, signal.SIGCONT)
            seconds = 0.5
        time.sleep(seconds)
        if phase in ("labels", "spin"):
            self.program.wait_for_output(f"worked {phase}")
        self.begin(f"after{phase}")

    def latency(self, presses: int) -> float:
        """Return the median ms from a key to the screen, at random moments of the frame."""
        self.begin("keys")
        time.sleep(0.3)
        desktop, (x, y, _, _) = self.window.desktop, self.window.geometry
        key, pauses, times = Key(desktop.name), random.Random(1), []
        for press in range(presses):
            down = press % 2 == 0
            start = time.perf_counter()
            key.set(down)
            x11.wait_until(
                lambda down=down: (desktop.pixel(x + 30, y + 30)[1] > 127) == down,
                "the key to show",
                every=0.001,
            )
            times.append(time.perf_counter() - start)
            time.sleep(0.02 + pauses.random() * INTERVAL)
        key.close()
        return statistics.median(times) * 1000

    def cores(self, seconds: float) -> float:
        """Return how many cores all of the game's processes use together."""
        pids = self.program.family()

        def used() -> float:
            return sum(time.clock_gettime(_cpu_clock(pid)) for pid in pids)

        time.sleep(0.3)
        before, start = used(), time.perf_counter()
        time.sleep(seconds)
        return (used() - before) / (time.perf_counter() - start)

    def end(self) -> None:
        self.window.focus()
        self.window.type("quit.")
        if self.program.wait() != 0:
            raise RuntimeError(f"the game failed:\n{self.program.output}")
        self._frames = json.loads(self._file.read_text())

    def frames(self, phase: str) -> list[tuple[str, float, int]]:
        """Return a phase's frames and the next one, so that no gap falls between two phases."""
        found = [index for index, frame in enumerate(self._frames) if frame[0] == phase]
        return self._frames[found[0] : found[-1] + 2]

    def times(self, phase: str) -> np.ndarray:
        return np.array([when for _, when, _ in self.frames(phase)])

    def steps_a_second(self, phase: str) -> float:
        first, *_, last = self.frames(phase)
        return (last[2] - first[2]) / (last[1] - first[1])

    def longest_gap(self, phase: str) -> float:
        return float(np.diff(self.times(phase)).max()) / INTERVAL


def _cpu_clock(pid: int) -> int:
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)):
        raise OSError(error, os.strerror(error))
    return clock.value


def _p99_error(times: np.ndarray) -> float:
    return float(np.percentile(np.abs(np.diff(times) - INTERVAL), 99)) * 1000


def _limiter_rows(times: np.ndarray) -> list[Row]:
    def rate(times: np.ndarray) -> float:
        return (len(times) - 1) / float(times[-1] - times[0])

    rows = [Row("Limit of 60: frames a second", rate(times), "fps", at_least=59.9, at_most=60.1)]
    name = "Limit of 60: p99 error of the interval"
    if not PEER_PYTHON.exists():
        return [*rows, Row(name, _p99_error(times), "ms", note="pygame-ce is not installed")]
    printed = subprocess.check_output([PEER_PYTHON, "-c", _PYGAME, str(len(times))], text=True)
    peer = np.array(json.loads(printed.splitlines()[-1]))
    note = f"the peer ran at {rate(peer):.1f} fps, with no window; ours drew 500 sprites"
    return [
        *rows,
        Row(name, _p99_error(times), "ms", _p99_error(peer), "pygame-ce Clock.tick", 0.5, note=note),
    ]


def _measure(desktop: x11.Desktop, scratch: Path, quick: bool, alone: bool) -> tuple[list[Row], float]:
    seconds = 0.5 if quick else 2.0
    mode = "one process" if alone else "two processes"
    play = Play(desktop, scratch, *(["--single-process"] if alone else []))
    time.sleep(0.2 if quick else 1)
    for phase in BURDENS:
        play.bear(phase, seconds)
    latency = play.latency(6 if quick else 40)
    if not alone:
        play.bear("limit", 1 if quick else 6)
    play.begin("idle")
    time.sleep(1)
    shown = play.cores(seconds)
    play.window.minimize()
    hidden = play.cores(seconds)
    play.end()

    rows = []
    for phase, burden in BURDENS.items():
        # One process is measured for comparison: the promise is made only for two.
        low, high, gap = (None, None, None) if alone else (59, 61, 2.5)
        note = "this stops the game too" if alone and phase == "stopped" else ""
        steps = play.steps_a_second(phase)
        rows += [
            Row(f"Steps, {burden} ({mode})", steps, "a second", at_least=low, at_most=high, note=note),
            Row(
                f"Longest gap, {burden} ({mode})",
                play.longest_gap(phase),
                "intervals",
                at_most=gap,
                note=note,
            ),
        ]
    rows += [
        Row(f"Idle game, window shown ({mode})", shown, "cores", at_most=0.1),
        Row(f"Idle game, window hidden ({mode})", hidden, "cores", at_most=0.1),
        Row(f"Key press to picture, median ({mode})", latency, "ms"),
    ]
    # The first frames of the phase still belong to the change of pace.
    return rows + ([] if alone else _limiter_rows(play.times("limit")[5:-1])), latency


def run(quick: bool) -> list[Row]:
    if not x11.available():
        print("timekeeping needs Linux with Xvfb, openbox, xdotool and wmctrl; skipped", file=sys.stderr)
        return []
    with x11.Desktop(1400, 800) as desktop, tempfile.TemporaryDirectory() as scratch:
        apart, slower = _measure(desktop, Path(scratch), quick, alone=False)
        together, faster = _measure(desktop, Path(scratch), quick, alone=True)
    added = Row("Key press to picture: added by the second process", slower - faster, "ms", at_most=1000 / 60)
    return [*apart, *together, added]
