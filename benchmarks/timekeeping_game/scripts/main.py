"""Moves 500 sprites and notes when each frame ran. The benchmark chooses the phase by typing its name."""

import json
import os
from pathlib import Path
from time import perf_counter

import numpy as np
from phases import Phase

import tickwright as tw

FRAMES = []  # not on the script, where the flight recorder would hash this log as game state


class Timekeeper(tw.Script):
    def on_start(self):
        places = np.random.default_rng(1).uniform((0, 80), (1280, 720), (500, 2))
        self.crowd = self.scene.spawn_many(places, tw.Sprite(size=(12, 12), color="#5ad1ff"))
        self.phase = tw.ViewState(self.game.ui, Phase("start"))
        self.typed = ""

    def fixed_update(self):
        self.crowd.positions = (self.crowd.positions + np.array((2, 0))) % 1280

    def update(self):
        if self.input.was_pressed(tw.Key.UP) or self.input.was_released(tw.Key.UP):
            self.entity.get(tw.Sprite).color = "#ffffff" if self.input.is_down(tw.Key.UP) else "#ff0000"
        self.typed += self.input.text
        if self.typed.endswith("."):
            self.begin(self.typed[:-1])
            self.typed = ""
        FRAMES.append((self.phase.value.name, perf_counter(), self.time.step_count))

    def begin(self, name):
        self.phase.publish(Phase(name))
        self.game.pacing.vsync = name != "limit"
        self.game.pacing.max_frames_per_second = 60 if name == "limit" else 0
        if name == "idle":
            self.crowd.destroy()
        if name == "quit":
            self.game.quit()

    def on_destroy(self):
        Path(os.environ["TIMEKEEPING_FRAMES"]).write_text(json.dumps(FRAMES))


def build(scene):
    scene.spawn(tw.Sprite(size=(40, 40), color="#ff0000"), Timekeeper(), position=(30, 30))
