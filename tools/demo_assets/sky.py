"""The backdrop: a sky, mountains and two bands of forest. Each repeats sideways, and is no taller than it
must be, because a renderer without a GPU pays for every pixel."""

import math
from dataclasses import dataclass
from itertools import pairwise
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import ImageDraw

from tools.demo_assets.canvas import Picture, blank, halo, mix, shaded, threshold

WIDTH = 480


@dataclass(frozen=True)
class Hour:
    """The colours of a time of night."""

    sky: tuple[str, ...]
    rock: str
    snow: str
    mist: str
    forest: str
    moon: tuple[int, int]


MIDNIGHT = Hour(
    ("#0a0d2a", "#121a47", "#1f2f6b", "#35508f", "#5b7fb0"),
    "#22306a",
    "#93aede",
    "#44659f",
    "#0f1b3d",
    (384, 52),
)
BEFORE_DAWN = Hour(
    ("#100c2e", "#251a52", "#4d2c73", "#9a4a84", "#f09080"),
    "#352663",
    "#e0a0b8",
    "#86508c",
    "#1a1540",
    (96, 60),
)


def _ramp(stops: tuple[str, ...], steps: int) -> list[str]:
    return [mix(a, b, step / steps) for a, b in pairwise(stops) for step in range(steps)] + [stops[-1]]


def _wander(random: Random, knots: int, length: int = WIDTH) -> NDArray[np.float64]:
    """Return a broken line between -1 and 1 that ends as it begins."""
    heights = [random.uniform(-1, 1) for _ in range(knots)]
    return np.interp(np.arange(length), np.arange(knots) * length / knots, heights, period=length)


def sky(hour: Hour) -> Picture:
    height, random = 184, Random(3)
    y, x = np.mgrid[:height, :WIDTH]
    ramp = _ramp(hour.sky, 5)
    glow = np.clip(1 - np.hypot(x - hour.moon[0], y - hour.moon[1]) / 95, 0, 1) ** 2 * 9
    way = np.exp(-(((y - 105 + x * 0.3 + _wander(random, 14) * 7) / 22) ** 2))
    tones = (y / 175) ** 1.35 * 20 + glow + way * 1.8 + 0.25 + threshold(height, WIDTH) * 0.5
    picture = shaded(tones, ramp, y >= 0)
    draw = ImageDraw.Draw(picture)
    for _ in range(1900):
        sx, sy = random.randrange(WIDTH), random.randrange(150)
        if random.random() < (0.16 + 0.7 * way[sy, sx]) * (1 - sy / 150) - glow[sy, sx] / 9:
            color = random.choice(("#ffffff", "#bcd4ff", "#ffe6c4"))
            draw.point(
                (sx, sy), mix(ramp[min(int(tones[sy, sx]), 20)], color, 0.15 + random.random() ** 3 * 0.8)
            )
    for stamp in (halo(84, "#b9ccff", 0.75, rings=7), _moon()):
        picture.alpha_composite(stamp, (hour.moon[0] - stamp.width // 2, hour.moon[1] - stamp.height // 2))
    for left, dy, length in ((hour.moon[0] - 72, 20, 88), (hour.moon[0] + 14, 33, 70), (190, 38, 76)):
        picture.alpha_composite(_cloud(hour, length, random), (left, hour.moon[1] + dy - 12))
    return picture


def _moon() -> Picture:
    y, x = np.mgrid[:40, :40] - 19.5
    tones = 3 - (np.hypot(x - 4, y + 3) > 20.5).astype(int)
    for cx, cy, radius in (
        (-6, -7, 5),
        (-2, -3, 3.5),
        (8, 5, 4),
        (-8, 7, 3),
        (5, -11, 2),
        (1, 12, 2),
        (12, -4, 1.5),
    ):
        inside = np.hypot(x - cx, y - cy) < radius
        tones[inside] = 2
        tones[inside & (np.hypot(x - cx + 1, y - cy - 1) >= radius)] = 1
    return shaded(tones, ("#aab4d8", "#c5cae2", "#dfe0ec", "#fdf8e8"), np.hypot(x, y) < 19.6)


def _cloud(hour: Hour, length: int, random: Random) -> Picture:
    picture, draw = blank(length, 14)
    body = mix(hour.sky[2], hour.sky[3], 0.55)
    puffs = [
        (x, 2 + math.sin(x / length * math.pi) ** 2 * random.uniform(3, 9)) for x in range(10, length - 9, 7)
    ]
    for lower, color in ((0, mix(body, hour.snow, 0.45)), (1, body)):
        for x, rise in puffs:
            draw.ellipse((x - 10 - lower, 13 - rise + lower, x + 9 - lower, 13 + rise), color)
    return picture


def mountains(hour: Hour) -> Picture:
    height, random = 104, Random(8)
    y, x = np.mgrid[:height, :WIDTH]
    picture, _ = blank(WIDTH, height)
    peaks = (
        (30, 30, 0.5),
        (232, 34, 0.5),
        (420, 38, 0.45),
        (130, 2, 0),
        (318, 22, 0.1),
        (192, 40, 0),
        (468, 44, 0),
    )
    for px, py, haze in peaks:
        dx = (x - px + WIDTH // 2) % WIDTH - WIDTH // 2
        ridge = (
            py
            + np.abs(dx) * 0.72
            + (_wander(random, 34) * 5 + _wander(random, 120) * 1.3) * np.minimum(np.abs(dx) / 14, 1)
        )
        spine = (_wander(random, 12, height) * 11)[:, None] * np.clip((y - py) / 25, 0, 1)
        bright = (dx - spine) * (1 if hour.moon[0] > WIDTH / 2 else -1) > 0
        gully = _wander(random, 96)[(x - np.sign(dx) * y * 0.5).astype(int) % WIDTH]
        snowy = y < 32 + py * 0.4 + gully * 10
        faces = (hour.rock, mix(hour.rock, hour.snow, 0.17), mix(hour.rock, hour.snow, 0.36), hour.snow)
        ramp = [mix(mix(face, hour.sky[3], haze), hour.mist, n / 7) for face in faces for n in range(8)]
        fog = np.clip((y - 42) / 46 * 7 + threshold(height, WIDTH), 0, 7).astype(int)
        picture.alpha_composite(shaded((bright + 2 * snowy) * 8 + fog, ramp, (y >= ridge) | (y > 78)))
    return picture


def forest(hour: Hour, near: bool) -> Picture:
    height, random = (120, Random(5)) if near else (108, Random(6))
    shape, draw = blank(WIDTH, height)
    ground = (68 if near else 34) + 9 * np.sin(np.arange(WIDTH) * math.tau / WIDTH * 2 + near * 2)
    for x in range(WIDTH):
        draw.line((x, ground[x], x, height), "white")
    x = 0
    while x < WIDTH:
        tall = random.randint(26, 58) if near else random.randint(12, 25)
        for down in range(tall + 6):
            tier = 6 if near else 4
            half = down * 0.19 + down % tier * min(down / 18, 1) * (0.7 if near else 0.5)
            left, right, row = half + random.random(), half + random.random(), int(ground[x]) - tall + down
            for wrap in (-WIDTH, 0, WIDTH):
                draw.line((x + wrap - int(left), row, x + wrap + int(right), row), "white")
        x += random.randint(8, 26) if near else random.randint(4, 10)
    mask = np.array(shape)[..., 3] > 0
    top = mix(hour.forest, hour.mist, 0.13 if near else 0.45)
    foot = mix(hour.forest, hour.mist, 0.3 if near else 0.72)
    fog = (np.arange(height)[:, None] - (62 if near else 28)) / 7 + threshold(height, WIDTH)
    rim = mask & ~np.roll(mask, (1, -1 if hour.moon[0] > WIDTH / 2 else 1), (0, 1))
    return shaded(
        np.where(rim, 7, np.clip(fog, 0, 6)), [*_ramp((top, foot), 6), mix(top, hour.mist, 0.25)], mask
    )
