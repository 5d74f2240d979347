"""Plays tests/window/probe, a game that prints what it sees, in a real window."""

import json
import re
import shutil
from pathlib import Path

import pytest

RED = (255, 0, 0)
MODES = [pytest.param((), id="two-processes"), pytest.param(("--single-process",), id="one-process")]


class Probe:
    def __init__(self, desktop, folder, flags=(), env=None, **settings):
        self.folder = shutil.copytree(Path(__file__).parents[1] / "window" / "probe", folder / "game")
        file = self.folder / "config" / "game.json"
        file.write_text(json.dumps(json.loads(file.read_text()) | settings))
        env = {"HOME": str(folder), "TMPDIR": str(folder / "tmp"), **(env or {})}
        (folder / "tmp").mkdir()
        self.program = desktop.tickwright("run", self.folder, "--mute", *flags, env=env)
        self.window = desktop.window("Probe", self.program)
        self.window.wait_for_color(RED)
        self._start = 0

    def forget(self):
        """Look only at what is printed from now on."""
        self._start = len(self.program.output)

    def lines(self, pattern):
        return re.findall(f"^{pattern}.*$", self.program.output[self._start :], re.MULTILINE)

    def expect(self, pattern, count=1):
        """Wait for `count` lines that begin with a pattern, and return all such lines."""
        self.program.wait_until(lambda: len(self.lines(pattern)) >= count, f"{pattern!r} x{count}")
        return self.lines(pattern)

    def flush(self):
        """Wait until the game has seen all input so far."""
        count = len(self.lines("released Key.F8"))
        self.window.tap("F8")
        self.expect("released Key.F8", count + 1)

    def steps_over(self, reports):
        """Return the steps that run during the next few reports, which are ten frames apart."""
        known = len(self.lines("tick"))
        ticks = self.expect("tick", known + reports + 1)[known:]
        return int(ticks[reports].split()[2]) - int(ticks[0].split()[2])
