"""What a picture of the demo costs, beside release 1.0.0, which is taken from the repository's history."""

import contextlib
import io
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import numpy as np

from benchmarks.harness import ROOT, Row, race, remote, require_same

sys.path.append(str(ROOT / "tests"))
from support import x11

RELEASE = "8cd9faa"
SIZES = [(960, 540), (1920, 1080), (3840, 2160)]
RENDERERS = {"auto": "the default renderer", "cpu": "both on cpu", "gpu": "both on gpu"}


def unpack_release(folder: Path) -> bool:
    """Write the release's engine and benchmarks to a folder. A shallow clone or a download has none."""
    command = ["git", "archive", "--format=zip", RELEASE, "src", "benchmarks"]
    try:
        archive = subprocess.run(command, cwd=ROOT, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return False
    zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
    return True


def off_screen(release: Path, renderer: str, size: tuple[int, int], quick: bool) -> Row:
    with contextlib.ExitStack() as stack:
        sides = [
            stack.enter_context(
                remote(
                    "benchmarks.peers.demo_pictures:sized",
                    *(renderer, *size, str(tree / "src")),
                    python=sys.executable,
                    env={"PYTHONPATH": str(tree / "src")},
                )
            )
            for tree in (ROOT, release)
        ]
        frames = 20 * SIZES[0][0] // size[0]
        ours, theirs = race(*sides, rounds=2 if quick else 9, frames=frames, warm_up=frames // 2)
        require_same("the demo's pictures", *sides, tolerance=3)
    name = f"A picture of the demo at {size[0]}x{size[1]}, {RENDERERS[renderer]}"
    target = 0.5 if renderer == "auto" else None
    return Row(name, ours, "ms", theirs, RELEASE, at_most=target, note="processor time of all threads")


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def shown(desktop: x11.Desktop, tree: Path, size: tuple[int, int], seconds: float) -> tuple[float, float]:
    """Play a tree's demo in a window. Return its pictures a second, and the processor's ms for each."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = os.pathsep.join(map(str, (tree, tree / "src")))
        env = {"XDG_DATA_HOME": scratch, "XDG_STATE_HOME": scratch, "PYTHONPATH": paths}
        player = sys.executable, "-m", "benchmarks.demo_player", "auto", 1000, Path(scratch, "unused")
        program = desktop.launch(*player, cwd=tree, env=env)
        window = desktop.window("Lamplighter", program)
        window.resize(*size)
        program.wait_for_output(r"^shown \S+ [1-9]", count=8)
        pids, marks = (window.pid, desktop.pid), []
        for pause in (0, seconds):
            time.sleep(pause)
            marks.append((time.monotonic(), sum(map(processor_seconds, pids))))
        counts = np.array(re.findall(r"^shown (\S+) (\d+)$", program.output, re.MULTILINE), float)
        desktop.reset()
    span, pictures = np.ptp(counts[counts[:, 0] >= marks[0][0]], axis=0)
    elapsed, busy = np.ptp(marks, axis=0)
    return pictures / span, busy / elapsed / (pictures / span) * 1000


def in_a_window(release: Path, size: tuple[int, int], quick: bool) -> list[Row]:
    with x11.Desktop(*size) as desktop:
        rounds = [
            [shown(desktop, tree, size, 3) for tree in (ROOT, release)] for _ in range(1 if quick else 3)
        ]
    (rate, ours), (their_rate, theirs) = (
        map(statistics.median, zip(*side, strict=True)) for side in zip(*rounds, strict=True)
    )
    name, note = f"The demo in a window of {size[0]}x{size[1]}", "the window's process and the X server"
    return [
        Row(f"{name}: processor time a picture", ours, "ms", theirs, RELEASE, at_most=0.5, note=note),
        Row(f"{name}: pictures shown", rate, "a second", their_rate, RELEASE),
    ]


def run(quick: bool) -> list[Row]:
    sizes = SIZES[:1] if quick else SIZES
    with tempfile.TemporaryDirectory() as folder:
        release = Path(folder).resolve()
        if not unpack_release(release):
            print(f"pictures needs git, and a clone that has the commit {RELEASE}; skipped", file=sys.stderr)
            return []
        rows = [off_screen(release, renderer, size, quick) for renderer in RENDERERS for size in sizes]
        if x11.available():
            rows += [row for size in sizes for row in in_a_window(release, size, quick)]
    return rows
