"""Trees and bushes, grown from seeds."""

import math
from random import Random

import numpy as np
from PIL import ImageDraw

from tools.demo_assets.canvas import Picture, blank, shaded
from tools.demo_assets.palette import LEAF, WOOD


def _foliage(
    picture: Picture, cx: float, cy: float, rx: float, ry: float, random: Random, dim: float = 0
) -> None:
    """Paint a mass of small leaves, lit from the upper right."""
    draw = ImageDraw.Draw(picture)
    draw.ellipse((cx - rx + 2, cy - ry + 2, cx + rx - 2, cy + ry - 2), LEAF[0])
    leaves = []
    for _ in range(int(rx * ry * 0.75)):
        angle, far = random.uniform(0, math.tau), math.sqrt(random.random())
        u, v = far * math.cos(angle), far * math.sin(angle)
        tone = 1.9 + 0.8 * u - 1.75 * v + random.uniform(-0.45, 0.45) - dim
        leaves.append((min(max(int(tone), 0), 4), round(cx + u * rx), round(cy + v * ry)))
    for tone, x, y in sorted(leaves):
        for row, (start, end) in enumerate(((0, 1), (-1, 2), (-2, 1), (-1, -1))[: 3 if tone == 4 else 4]):
            draw.line((x + start, y + row - 1, x + end - (tone == 4), y + row - 1), LEAF[tone])


def oak(seed: int, height: int) -> Picture:
    random, width = Random(seed), 112
    y, x = np.mgrid[:height, :width]
    middle = 56 + 3 * np.sin(y / 15 + seed)
    half = 4.5 + y / height * 2 + np.clip(y - height + 12, 0, None) ** 2 / 18
    across = (x - middle) / half
    grain = np.sin(across * 7 + np.sin(y / 5) * 1.2) > 0.55
    trunk = shaded(1.7 + across * 1.1 - grain - (y < 76), WOOD[:4], (np.abs(across) < 1) & (y > 40))
    picture, draw = blank(width, height)
    for cx, cy in ((38, 50), (76, 52)):
        _foliage(picture, cx, cy, 22, 15, random, dim=1.3)
    for side, fork in ((-1, 86), (1, 78)):
        draw.line((56, fork, 56 + side * 17, fork - 13, 56 + side * 27, 52), WOOD[side > 0], 4, "curve")
    picture.alpha_composite(trunk)
    masses = (
        (56, 20, 22, 15),
        (34, 32, 19, 13),
        (80, 32, 19, 13),
        (21, 51, 16, 10),
        (92, 51, 15, 10),
        (58, 43, 21, 12),
    )
    for cx, cy, rx, ry in masses:
        _foliage(picture, cx + random.randint(-2, 2), cy + random.randint(-3, 3), rx, ry, random)
    for _ in range(7):
        vine = random.choice((random.randint(14, 42), random.randint(72, 98)))
        for down in range(58, 58 + random.randint(8, 24)):
            draw.point((vine + down // 3 % 2, down), LEAF[1 + down % 3 // 2])
    return picture


def pine(seed: int, height: int) -> Picture:
    random, width = Random(seed), 60
    picture, draw = blank(width, height)
    draw.rectangle((27, height - 30, 32, height), WOOD[0])
    draw.rectangle((30, height - 12, 32, height), WOOD[1])
    y, x = np.mgrid[:height, :width]
    dx = x - 29.5
    for top in range((height - 34) // 11 * 11, -1, -11):
        reach = 8 + top * 21 / (height - 30)
        fringe = np.array([random.randint(0, 3) for _ in range(width // 2)]).repeat(2)
        down = y - top
        hem = 17 + fringe + np.abs(dx) / reach * 3
        inside = (np.abs(dx) < reach * np.clip(down / 19, 0, 1) ** 1.25 + 0.6) & (down >= 0) & (down < hem)
        tones = 1.0 + dx / reach * 1.2 + (down > 12 + fringe) * 1.1 + (top == 0) - (down >= hem - 1.5)
        picture.alpha_composite(shaded(tones, LEAF[:4], inside))
    return picture


def bush(seed: int) -> Picture:
    random = Random(seed)
    picture, draw = blank(44, 20)
    for cx, cy, rx, ry in ((22, 12, 11, 9), (11, 16, 8, 6), (33, 16, 8, 6)):
        _foliage(picture, cx, cy, rx, ry, random)
    for _ in range(6):
        draw.point((random.randint(9, 35), random.randint(9, 17)), "#ffb8d0")
    return picture
