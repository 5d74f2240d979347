"""The demo, for tests. As a program it replays inputs: `python -m support.demo FPS < inputs.json`."""

import importlib
import json
import sys
from functools import partial

import tickwright as tw
from tickwright.cli.demo import FOLDER
from tickwright.testing import Driver

EVERY = 50  # steps between hashes; frames end there at 30, 60 and 144 a second


class Play(Driver):
    """A loaded demo whose hero has landed. It notes its input, with the step after which it came."""

    def __init__(self):
        super().__init__(tw.Game.load(FOLDER))
        self.inputs = []
        self.run(10)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.game.close()

    def press(self, control, value=1.0, *, pad=None):
        self.inputs.append((self.game.time.step_count, "press", control, value))
        super().press(control, value, pad=pad)

    def release(self, control, *, pad=None):
        self.inputs.append((self.game.time.step_count, "release", control))
        super().release(control, pad=pad)

    def all(self, reference):
        module, name = reference.split(":")
        kind = getattr(importlib.import_module(module), name)
        return [entity.get(kind) for entity in self.game.scene.query(kind)]

    @property
    def hero(self):
        return self.all("hero:Hero")[0]

    @property
    def referee(self):
        return self.all("referee:Referee")[0]

    def shown(self, name):
        """Return the text of a label, or None if the player cannot see one of that name."""
        label = self.game.scene.gui.find(name)
        return label.text if label and label.rect.height else None

    @property
    def screen(self):
        """The heading of the menu in front, or else "title" or "playing"."""
        if menu := self.game.scene.gui.dialog:
            return menu.find("heading").text
        return "playing" if self.shown("time") else "title"

    def place(self, column, row):
        """Put the hero's feet at a place, in cells."""
        self.hero.entity.teleport(column * 16, row * 16 - 15)

    def finish(self, steps):
        """Reach the beacon after so many steps, and wait for the last menu."""
        referee = importlib.import_module("referee")
        journey = referee.Journey(level=1, steps=steps - 2)
        build = partial(referee.build_level, path="scenes/hill.json", journey=journey)
        change = self.game.scenes.replace(self.game.scene, build)
        self.run_until(change.done)
        self.run(1)
        self.place(119, 9)
        self.run_until(lambda: self.game.scene.gui.focused, fps=12)

    def bot(self):
        return importlib.import_module("autoplay").autoplay(self)

    def hashes(self, steps, fps, before_frame):
        found = {}
        while self.game.time.step_count < steps:
            before_frame()
            self.run(1, fps)
            if self.game.time.step_count % EVERY == 0:
                found.setdefault(str(self.game.time.step_count), self.game.state_hash())
        return found


def replay(inputs, steps, fps):
    with Play() as play:

        def feed():
            while inputs and inputs[0][0] <= play.game.time.step_count:
                _, method, *arguments = inputs.pop(0)
                getattr(play, method)(*arguments)

        return play.hashes(steps, fps, feed)


if __name__ == "__main__":
    print(json.dumps(replay(*json.load(sys.stdin), int(sys.argv[1]))))
