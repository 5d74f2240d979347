"""The demo in the real player, played by its bot: `python -m benchmarks.demo_player JOB AMOUNT OUTPUT`.

JOB is a renderer, which plays AMOUNT seconds in a window and then changes level; or "memory", which plays
AMOUNT frames headless.
"""

import importlib
import json
import os
import sys
import time
from pathlib import Path
from typing import Any

from tickwright.cli.demo import FOLDER
from tickwright.core.profiler import FrameProfile
from tickwright.game.runtime import runtime_of
from tickwright.host.session import Session
from tickwright.testing import Driver
from tickwright.window.player import PlayOptions, play_folder

WARM_UP = 1.5
AFTER_CHANGE = 120  # frames


def count_pictures(window: Any) -> None:
    """Run in the window's process: print how many new pictures have been painted."""
    from PySide6.QtCore import QTimer

    timer = QTimer(window, interval=250)
    timer.timeout.connect(lambda: print("shown", time.monotonic(), window.view.surface.pictures_shown))
    timer.start()


class Watcher:
    """Acts after each frame. `rows` is what it has measured."""

    def __init__(self, amount: float) -> None:
        self.amount = amount
        self.rows: list[Any] = []
        self.levels = 0

    def follow(self, session: Session) -> None:
        def begin() -> None:
            self.game, self.scene = session.game, session.game.scene
            self.moves = importlib.import_module("autoplay").autoplay(Driver(self.game))
            runtime_of(self.game).profiler.listeners.append(self._after_frame)

        session.on_load.append(begin)

    def _after_frame(self, profile: FrameProfile) -> None:
        has_changed = self.game.scene is not self.scene
        self.scene = self.game.scene
        self.levels += has_changed
        next(self.moves)
        self.note(has_changed)

    def note(self, has_changed: bool) -> None:
        raise NotImplementedError


class Timing(Watcher):
    """Rows are the phase, the time, the step count and whether a load is under way, for each frame."""

    phase, remaining = "start", AFTER_CHANGE

    def note(self, has_changed: bool) -> None:
        game, played = self.game, self.game.time.unscaled_total_time
        if self.levels:
            self.phase = "change"
            self.remaining -= game.assets.progress == 1 and self.scene.is_ready
        elif len(runtime_of(game).scenes.alive) > len(game.scenes):
            self.phase = "build"
        elif played > WARM_UP + self.amount and self.phase == "play":
            self.phase = "leave"
            hero, gate = self.scene.find("hero"), self.scene.find("gate")
            assert hero and gate
            hero.teleport(*gate.position)
        elif played > WARM_UP and self.phase == "start":
            self.phase = "play"
        self.rows.append((self.phase, time.monotonic(), game.time.step_count, game.assets.progress < 1))
        if not self.remaining:
            game.quit()


class Memory(Watcher):
    """Rows are the level changes so far, resident bytes and Python's blocks, once in each round."""

    since_change = 0

    def note(self, has_changed: bool) -> None:
        self.since_change = 0 if has_changed else self.since_change + 1
        if self.since_change == 600 and self.levels % 2 == 0:
            resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
            self.rows.append((self.levels, resident, sys.getallocatedblocks()))


def main(job: str, amount: str, output: str) -> int:
    watcher: Watcher
    if job == "memory":
        watcher, options = Memory(0), PlayOptions(headless=True, frames=int(amount))
    else:
        watcher = Timing(float(amount))
        decorate = "benchmarks.demo_player:count_pictures"
        options = PlayOptions(renderer=job, seed=0, keep_saves=False, decorate=decorate)
    status = play_folder(FOLDER, options, watcher.follow)
    Path(output).write_text(json.dumps(watcher.rows))
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
