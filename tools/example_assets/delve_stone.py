"""Delve's masonry: tiles, the stairs, the frames of its menus and its name."""

from random import Random

import numpy as np

from tickwright.maps.autotile.layouts import LAYOUTS
from tools.demo_assets.canvas import Picture, blank, from_text, mix, shaded
from tools.example_assets.delve_figures import INK, drawn, inked

DARK = "#14101f"
FLAGS, MORTAR = ("#867c88", "#7f7684", "#8d828a", "#7a7282"), "#5c5468"
BRICKS = ("#77709a", "#6c6690", "#827aa3", "#645e86")
SLABS = (
    ((0, 0, 16, 16),),
    ((0, 0, 16, 8), (0, 8, 8, 8), (8, 8, 8, 8)),
    ((0, 0, 8, 16), (8, 0, 8, 8), (8, 8, 8, 8)),
    ((0, 0, 16, 8), (0, 8, 16, 8)),
)
LETTERS = """
    XXXXXXXX.....XXXXXXXXXX..XXXXX.......XXXXX...XXXXX..XXXXXXXXXX
    .XXX..XXX.....XXX....XX...XXX.........XXX.....XXX....XXX....XX
    .XXX...XXX....XXX.....X...XXX.........XXX.....XXX....XXX.....X
    .XXX....XXX...XXX.........XXX.........XXX.....XXX....XXX......
    .XXX....XXX...XXX...X.....XXX..........XXX...XXX.....XXX...X..
    .XXX....XXX...XXXXXXX.....XXX..........XXX...XXX.....XXXXXXX..
    .XXX....XXX...XXX...X.....XXX..........XXX...XXX.....XXX...X..
    .XXX....XXX...XXX.........XXX...........XXX.XXX......XXX......
    .XXX....XXX...XXX.........XXX...........XXX.XXX......XXX......
    .XXX...XXX....XXX.....X...XXX.....X......XXXXX.......XXX.....X
    .XXX..XXX.....XXX....XX...XXX....XX......XXXXX.......XXX....XX
    XXXXXXXX.....XXXXXXXXXX..XXXXXXXXXX.......XXX.......XXXXXXXXXX
"""


def laid(blocks: list[tuple[int, ...]], colors: tuple[str, ...], mortar: str, seed: int) -> Picture:
    """A tile of worn stones, each lit from above."""
    picture, draw = blank(16, 16)
    draw.rectangle((0, 0, 15, 15), mortar)
    random = Random(seed)
    for x, y, width, height in blocks:
        color = random.choice(colors) if x >= 0 and x + width <= 16 else colors[0]
        draw.rectangle((x, y, x + width - 2, y + height - 2), color)
        draw.line((x + 1, y, x + width - 3, y), mix(color, "#ffffff", 0.1))
        for _ in range(width * height // 40):
            left, top = x + random.randrange(width - 2), y + random.randrange(1, height - 1)
            draw.line((left, top, left + 1, top), mix(color, mortar, 0.35))
    return picture


def floor(seed: int, litter: str = "") -> Picture:
    picture = laid(list(SLABS[seed % 4]), FLAGS, MORTAR, seed)
    if litter:
        colors = {"c": MORTAR, "g": "#55806a", "G": "#6fa073", "N": "#cfc6b4", "n": "#9a9088", "k": "#38344c"}
        picture.alpha_composite(from_text(litter, colors), (3, 4))
    return picture


def face(seed: int) -> Picture:
    courses = [(x - y % 8, y, 8, 4) for y in range(0, 16, 4) for x in (0, 8, 16)]
    return laid(courses, BRICKS, "#3d3859", seed)


def darkened(picture: Picture, top: int, strengths: tuple[int, ...]) -> Picture:
    for y, alpha in enumerate(strengths, top):
        line, draw = blank(16, 1)
        draw.line((0, 0, 15, 0), f"{DARK}{alpha:02x}")
        picture.alpha_composite(line, (0, y))
    return picture


def top(joins: int) -> Picture:
    """Rock from above, with a coping along each side and corner that an autotile mask does not join."""
    y, x = np.mgrid[:16, :16]
    gap, joint = np.full((16, 16), 6), np.zeros((16, 16), bool)
    sides = (y, 15 - x, 15 - y, x)
    corners = [np.maximum(sides[n], sides[(n + 1) % 4]) for n in range(4)]
    for bit, (across, along) in enumerate(zip((*sides, *corners), (x, y) * 4, strict=True)):
        if not joins >> (0, 2, 4, 6, 1, 3, 5, 7)[bit] & 1:
            joint = np.where(across < gap, along % 8 == 7, joint)
            gap = np.minimum(gap, across)
    ramp = ("#2a2540", "#a59ec4", "#8a83ab", "#8a83ab", "#5d577f", "#241f38", DARK)
    return shaded(np.where(joint & (gap > 0) & (gap < 4), 4, gap), ramp, gap >= 0)


def carpet(left: bool) -> Picture:
    picture, draw = blank(16, 16)
    draw.rectangle((0, 0, 15, 15), "#8c2f4a")
    for x, color in enumerate((MORTAR, "#5e2040", "#d09a4a", "#5e2040")):
        draw.line((x if left else 15 - x, 0, x if left else 15 - x, 15), color)
    middle = 15 if left else 0
    draw.polygon([(middle, 2), (middle + 5, 7), (middle, 12), (middle - 5, 7)], outline="#a84356")
    return picture


def tiles() -> dict[str, list[Picture]]:
    """The kinds of tile, each with its variants."""
    litter = (
        "c...... .c..... .cc.... ...c... ...ccc. ..c...c",
        "..G..... .gGg..G. ggg..gGg .g....g. ...G.... ..ggg...",
        ".NNN...... NNNNN..... NkNkN..N.. .NnN..nN.. .n.n.N.... ....Nn....",
    )
    banner = face(9)
    cloth = "bBBBBBBBBb " + ".rRrrrrrm. " * 3 + ".rRrGGrrm. .rRGYGGrm. .rRGGggrm. .rRrggrrm. "
    banner.alpha_composite(drawn(cloth + ".rRrrrrrm. " * 2 + ".rRr..rrm. .rR....rm. .r......m."), (3, 0))
    return {
        "top": [top(joins) for row in LAYOUTS["godot47"] for joins in row],
        "floor": [floor(seed) for seed in range(8)],
        "litter": [floor(0, rows) for rows in litter],
        "shade": [darkened(floor(seed), 0, (130, 110, 80, 50, 25)) for seed in range(4)],
        "carpet": [carpet(True), carpet(False)],
        "foot": [darkened(face(seed), 8, (10, 20, 30, 40, 50, 60, 70, 130)) for seed in range(4)],
        "face": [darkened(face(seed + 4), 0, (120, 60, 20)) for seed in range(4)],
        "banner": [banner],
    }


def stairs(barred: bool) -> Picture:
    picture, draw = blank(32, 28)
    draw.rectangle((0, 0, 31, 27), "#8a83ab", INK)
    draw.line((1, 1, 30, 1), "#a59ec4")
    draw.rectangle((3, 3, 28, 26), DARK)
    for step in range(5):
        color, y = mix("#8a83ab", DARK, step / 5), 23 - step * 4
        draw.rectangle((4 + step, y, 27 - step, y + 2), color)
        draw.line((4 + step, y, 27 - step, y), mix(color, "#ffffff", 0.15))
    if barred:
        for x in range(5, 28, 4):
            draw.rectangle((x, 3, x + 1, 26), "#4d5680")
            draw.line((x, 3, x, 26), "#c6d0e6")
        draw.rectangle((3, 13, 28, 14), "#4d5680")
        picture.alpha_composite(inked(drawn("GGGGGG GYkkGg GGkkGg GGGkGg gggggg")), (12, 11))
    return picture


def frame(fill: str, edge: str, corner: str) -> Picture:
    """A nine-slice picture with cut corners."""
    picture, draw = blank(12, 12)
    draw.rounded_rectangle((0, 0, 11, 11), 2, INK)
    draw.rectangle((1, 1, 10, 10), fill, edge)
    for x, y, dx, dy in ((1, 1, 1, 1), (10, 1, -1, 1), (1, 10, 1, -1), (10, 10, -1, -1)):
        draw.line((x + 2 * dx, y, x, y, x, y + 2 * dy), corner)
    return picture


def logo() -> Picture:
    mask = np.array([[mark == "X" for mark in row] for row in LETTERS.split()]).repeat(2, 0).repeat(2, 1)
    y, x = np.indices(mask.shape)
    tones = np.where(np.roll(mask, 1, 0) & (y > 0), 1 + (y + (x + y) % 2) / 6.5, 0)
    letters = shaded(tones, ("#ffffff", "#fff2a8", "#ffc94d", "#f59a38", "#d9602b"), mask)
    picture, _ = blank(letters.width, letters.height + 3)
    for drop in (3, 2, 1):
        picture.alpha_composite(shaded(y * 0, ("#7a1f42",), mask), (0, drop))
    picture.alpha_composite(letters)
    return inked(picture)


def pictures() -> dict[str, Picture]:
    return {
        "stairs": stairs(False),
        "grate": stairs(True),
        "logo": logo(),
        "panel": frame("#1d1830", "#5d577f", "#ffc94d"),
        "control": frame("#2e2849", "#2e2849", "#2e2849"),
        "focused": frame("#4a3657", "#d98a2b", "#fff2a8"),
        "field": frame("#0f0c19", "#3d3859", "#3d3859"),
    }
