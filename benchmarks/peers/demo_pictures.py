"""Pictures of the demo as its bot plays. It uses only public names, so that any release can run it."""

import atexit
import importlib
import json
import shutil
import tempfile
import time
from pathlib import Path

import tickwright as tw
from tickwright.cli.demo import FOLDER
from tickwright.testing import Driver


class Pictures:
    """A side whose frame is one picture, and whose time is the processor time of all its threads."""

    def __init__(self, renderer: str) -> None:
        scratch = tempfile.TemporaryDirectory()
        atexit.register(scratch.cleanup)
        folder = Path(shutil.copytree(FOLDER, Path(scratch.name, "demo")))
        settings = folder / "config" / "game.json"
        settings.write_text(json.dumps(json.loads(settings.read_text("utf-8")) | {"renderer": renderer}))
        self.driver = Driver(tw.Game.load(folder))
        self.moves = importlib.import_module("autoplay").autoplay(self.driver)
        self.play(60)

    def play(self, frames: int) -> None:
        for _ in range(frames):
            next(self.moves)
            self.driver.run(1)

    def run(self, frames: int) -> list[float]:
        times = []
        for _ in range(frames):
            self.play(2)
            start = time.process_time()
            self.driver.screenshot()
            times.append(time.process_time() - start)
        return times

    def result(self) -> list[float]:
        """Return the picture's size, and its mean colour."""
        picture = self.driver.screenshot()
        return [*picture.shape, *picture[::4, ::4].mean(axis=(0, 1)).tolist()]


def sized(renderer: str, width: int, height: int, source: str) -> Pictures:
    """Return the side for a size, after checking that the engine came from the folder `source`."""
    assert Path(tw.__file__).is_relative_to(source), f"{tw.__file__} is not in {source}"
    side = Pictures(renderer)
    side.driver.resize(width, height)
    return side
