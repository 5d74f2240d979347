"""20,000 moving sprites in a real window, beside pygame-ce and Arcade. Frames are counted on the screen."""

import statistics
import sys
import time
from pathlib import Path

from benchmarks.harness import PEER_PYTHON, ROOT, Row

sys.path.append(str(ROOT / "tests"))
from support import x11

SECONDS = 3


def frames_shown(desktop: x11.Desktop, python: Path | str, module: str, *arguments: str) -> float:
    """Run one side, and return how many times a second the corner of its window changed."""
    program = desktop.launch(python, "-m", module, *arguments, cwd=ROOT)
    window = desktop.window("Swarm", program)
    window.wait_for(lambda picture: tuple(picture[20, 20, :2]) == (255, 0))
    time.sleep(1)
    x, y, _, _ = window.geometry
    changes, last, end = [], None, time.perf_counter() + SECONDS
    while (now := time.perf_counter()) < end:
        if (blue := desktop.pixel(x + 20, y + 20)[2]) != last:
            changes.append(now)
            last = blue
        time.sleep(0.004)
    window.tap("Escape")
    if program.wait() != 0 or "right" not in program.output:
        raise AssertionError(f"{module} did not move its sprites as asked:\n{program.output}")
    desktop.reset()
    return (len(changes) - 2) / (changes[-1] - changes[1])


def run(quick: bool) -> list[Row]:
    if not x11.available():
        print("drawing needs Linux with Xvfb, openbox, xdotool and wmctrl; skipped", file=sys.stderr)
        return []
    swarm = sys.executable, "benchmarks.swarm"
    peers = ((PEER_PYTHON, f"benchmarks.peers.{name}_window") for name in ("pygame", "arcade"))
    sides = (*swarm, "auto"), *peers, (*swarm, "gpu")
    with x11.Desktop(1400, 800) as desktop:
        rounds = [[frames_shown(desktop, *side) for side in sides] for _ in range(1 if quick else 3)]
    ours, pygame, arcade, on_gpu = map(statistics.median, zip(*rounds, strict=True))
    name, note = "20,000 moving sprites: frames shown", "ours stop at the display's 60; pygame-ce's do not"
    return [
        Row(name, ours, "a second", pygame, "pygame-ce fblits", at_least=1, note=note),
        Row(name, ours, "a second", arcade, "Arcade", at_least=1.5),
        Row("20,000 moving sprites on the GPU renderer", on_gpu, "a second", arcade, "Arcade"),
    ]
