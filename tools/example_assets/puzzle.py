"""The art of Sunny Spots."""

from pathlib import Path
from random import Random

from tools.demo_assets.canvas import Picture, blank, from_text, save, save_sheet
from tools.example_assets.pixels import LEAVES, speckled, standing

COLORS = {
    "q": "#6b4433", "Q": "#96674a", "f": "#f5d7a8", "k": "#2b2233", "c": "#f29a8e", "r": "#d9714a",
    "R": "#f09a68", "d": "#a34d3a", "g": "#3f9b4f", "G": "#9be06a", "p": "#ff8fb3", "P": "#ffd0de",
    "y": "#ffd166",
}  # fmt: skip
HEDGEHOG = """
    ...q.Q.q......
    .q.QqqQqq.....
    ..QqqQqqQq....
    qQqqQqqQqff...
    .qqQqqQqffff..
    qQqqqQqqffkff.
    .qqQqqqfffkffk
    qqqqqQqffcfff.
    .qqqqqffffff..
    ..ff...ff.....
"""
POT = "RRRRRRRRRR rrrrrrrrrd .dddddddd. .Rrrrrrrd. .Rrrrrrrd. ..rrrrdd.."
PLANTS = (
    "..GG..GG.. ...GggG... ....gg....",
    "....pp.... ....pp.... ..G.gg.G.. ...GggG...",
    "...pPPp... ...pyyp... ....pp.... ..G.gg.G.. ...GggG...",
    "....PP.... ..pPPPPp.. ..PPyyPP.. ..pPyyPp.. ...pppp... .GG.gg.GG. ..GGggGG..",
    "...pPPp... .ppPPPPpp. .PPPyyPPP. .pPPyyPPp. ..pppppp.. ...p..p... .GG.gg.GG. ..GGggGG..",
)


def hedge(has_berries: bool) -> Picture:
    picture, draw = blank(16, 24)
    draw.rectangle((0, 18, 15, 23), LEAVES[0])
    draw.rectangle((0, 3, 15, 18), LEAVES[1])
    random = Random(has_berries)
    for _ in range(34):
        x, y = random.randrange(15), random.randrange(2, 22)
        draw.line((x, y, x + 1, y), LEAVES[1] if y > 17 else random.choice((LEAVES[2], LEAVES[2], LEAVES[3])))
    draw.line((0, 23, 15, 23), "#193c33")
    for x, y in ((3, 7), (10, 10), (5, 14)) if has_berries else ():
        draw.point([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)], "#fff3d6")
        draw.point((x, y), COLORS["y"])
    return picture


def spot(phase: int) -> Picture:
    picture, draw = blank(16, 16)
    draw.ellipse((0, 0, 15, 15), "#fff3a070" if phase else "#fff3a050")
    draw.ellipse((2, 2, 13, 13), "#ffe680")
    draw.ellipse((5 - phase, 5 - phase, 10 + phase, 10 + phase), "#fffbd8")
    return picture


def make(folder: Path) -> None:
    for index, base in enumerate(("#8fc866", "#84bd60")):
        save(speckled(base, ("#74ad58", "#a3d676"), 9, index), folder / f"art/grass-{index}.png")
        save(hedge(bool(index)), folder / f"art/hedge-{index}.png")
    save_sheet({"shine": ([spot(0), spot(1)], 600)}, folder / "art/spot.json")
    awake, blinking = (
        standing(from_text(rows, COLORS), 16, 22, 1)
        for rows in (HEDGEHOG, HEDGEHOG.replace("qffkff.", "qfffff."))
    )
    save_sheet({"idle": ([awake] * 11 + [blinking], 180)}, folder / "art/hedgehog.json")
    pots = [standing(from_text(f"{plant} {POT}", COLORS), 16, 22) for plant in PLANTS]
    save_sheet({"bud": (pots[:1], 100), "bloom": (pots[1:], 60)}, folder / "art/pot.json")
