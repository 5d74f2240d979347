"""The background: stars at three depths, behind a planet."""

import random

import numpy as np
from shared import HEIGHT, WIDTH

import tickwright as tw


class Sky(tw.Script):
    def on_start(self) -> None:
        scatter = random.Random(7)
        self.stars = np.array([(scatter.uniform(0, WIDTH), scatter.uniform(0, HEIGHT)) for _ in range(180)])
        self.depths = np.repeat([0.35, 0.6, 1.0], [110, 50, 20])
        self.colors = np.column_stack([np.tile((190, 210, 255), (180, 1)), self.depths * 220])

    def update(self) -> None:
        self.stars[:, 1] = (self.stars[:, 1] + self.depths**2 * 70 * self.time.delta_time) % HEIGHT

    def draw(self, frame: tw.Frame) -> None:
        frame.sprites(None, self.stars, size=(3, 3), scales=self.depths, colors=self.colors, layer=-2)
        center = (WIDTH - 170, 190)
        frame.circle(center, 118, "#5a6cff10", layer=-1)
        frame.circle(center, 104, "#5a6cff18", layer=-1)
        frame.circle(center, 94, "#252b66", layer=-1)
        frame.circle((center[0] + 9, center[1] + 7), 82, "#151a42", layer=-1)
