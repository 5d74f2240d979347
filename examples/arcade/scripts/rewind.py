"""Turns time back while a key is held."""

from collections import deque

from shared import HEIGHT, WIDTH

import tickwright as tw
from tickwright.extend import State

KEPT = 90


class Rewind(tw.Script):
    """Keeps a state from every fourth step of the last six seconds, and restores one in each step."""

    declared_state = (State("speed", clock=None),)  # the player's setting, which is not turned back
    speed = 1.0

    def on_start(self) -> None:
        self.past: deque[tw.GameState] = deque(maxlen=KEPT)

    def fixed_update(self) -> None:
        if self.past and self.input.is_down("Rewind"):
            self.speed = self.game.time_scale
            self.game.restore(self.past.pop() if len(self.past) > 1 else self.past[0])
        elif self.time.step_count % 4 == 0:
            self.past.append(self.game.capture())

    def on_restore(self) -> None:
        self.game.time_scale = self.speed

    def draw(self, frame: tw.Frame) -> None:
        if self.input.is_down("Rewind"):
            frame.rect((0, 0, WIDTH, HEIGHT), "#5ad1ff20", screen=True)
            frame.rect((0, HEIGHT - 6, WIDTH * len(self.past) / KEPT, 6), "#5ad1ff", screen=True)
