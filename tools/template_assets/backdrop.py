"""The bands behind the meadow. Each repeats sideways."""

import math
from random import Random

import numpy as np

from tools.demo_assets.canvas import Picture, blank, mix, shaded, threshold

WIDTH = 400
HIGH, LOW = "#62b0ee", "#d8f1f5"


def sky() -> Picture:
    """Its top has the colour that game.json clears the screen with."""
    y, _ = np.mgrid[:224, :WIDTH]
    ramp = [mix(HIGH, LOW, step / 9) for step in range(10)]
    return shaded(y / 18 + threshold(224, WIDTH) * 0.35, ramp, y >= 0)


def clouds() -> Picture:
    picture, draw = blank(WIDTH, 80)
    random = Random(2)
    for left, foot, length in ((20, 50, 64), (150, 74, 44), (236, 34, 52), (322, 66, 60)):
        puffs = [
            (left + x, 3 + math.sin(x / length * math.pi) * random.uniform(5, 9)) for x in range(4, length, 9)
        ]
        for lift, color in ((0, "#d5ebfb"), (2, "#ffffff")):
            for x, radius in puffs:
                draw.ellipse((x - radius, foot - 1.6 * radius - lift, x + radius, foot + 2 - 2 * lift), color)
        draw.rectangle((left - 8, foot, left + length + 8, foot + 4), "#00000000")
    return picture


def hills() -> Picture:
    picture, _ = blank(WIDTH, 128)
    y, x = np.mgrid[:128, :WIDTH]
    turn = x * math.tau / WIDTH
    for level, shift, ramp in ((26, 0, ("#a9d6e6", "#c2e4ee")), (56, 2, ("#8fcbc6", "#a9dcce"))):
        ridge = level + 15 * np.sin(2 * turn + shift) + 8 * np.sin(5 * turn + 2 * shift)
        picture.alpha_composite(shaded((y < ridge + 3).astype(int), ramp, y >= ridge))
    return picture


def trees() -> Picture:
    picture, draw = blank(WIDTH, 72)
    random = Random(5)
    crowns = [(x, random.randint(16, 34), random.randint(11, 16)) for x in range(0, WIDTH, 16)]
    for x, y, radius in sorted(crowns, key=lambda crown: crown[1]):
        for at in (x, x - WIDTH, x + WIDTH):
            draw.ellipse((at - radius, y - radius, at + radius, y + radius), "#86cba4")
            draw.ellipse((at - radius, y - radius + 3, at + radius - 2, y + radius + 12), "#6ab89b")
    draw.rectangle((0, 38, WIDTH, 72), "#6ab89b")
    return picture
