"""What moves, and what the hero touches. All but the coin and the player stand on their lower edge."""

import math

from tools.demo_assets.canvas import Picture, Tags, blank, from_text, outlined
from tools.demo_assets.palette import STONE, VIOLET, WHITE, WOOD

INK = "#33223f"
FUR = ("#c9502e", "#f2823a", "#ffab5e")
GOLD = ("#c9792a", "#ffc53d", "#fff2a8")
_COLORS = {**dict(zip("doL", FUR, strict=True)), "w": WHITE, "e": INK, "p": "#ffb8a8", "b": "#3b78d8"}
_HEAD = """
    .o......o....
    .oL....oL....
    .opL..opL....
    .ooLLLLLLL...
    dooooooooLL..
    dooooeoooeo..
    dooooeoooeo..
    wwooooowwwwwe
    .wwwwwwwwwww.
    ..pwwwwwww...
"""
_BODY = """
    bbbbbbbb
    bdoowww.
    .doowww.
    .ddooww.
"""
Foot = tuple[float, float]


def _fox(bob: int, feet: tuple[Foot, Foot], tail: int, blink: bool = False) -> Picture:
    picture, draw = blank(24, 24)
    top = 6 + bob
    draw.line((9, top + 12, 4, top + 10 - tail), FUR[1], 4)
    draw.ellipse((1, top + 7 - tail, 4, top + 10 - tail), WHITE)
    for (dx, dy), hip in zip(feet, (13, 9), strict=True):
        x, y = round(hip + dx), round(22 - dy)
        draw.line((hip, top + 13, x, y), FUR[0], 2)
        draw.line((x, y, x + 2, y), WOOD[1])
    picture.alpha_composite(from_text(_BODY, _COLORS), (8, top + 10))
    head = _HEAD.replace("eoooe", "ooooo", 1) if blink else _HEAD
    picture.alpha_composite(from_text(head, _COLORS), (6, top))
    return outlined(picture, INK)


def hero() -> Tags:
    def stride(phase: float) -> Foot:
        return 3 * math.cos(phase), max(-2.5 * math.sin(phase), 0)

    turns = [index * math.tau / 6 for index in range(6)]
    run = [
        _fox(-(n % 3 == 1), (stride(turn), stride(turn + math.pi)), n % 3 - 1) for n, turn in enumerate(turns)
    ]
    return {
        "idle": ([_fox(n // 2 % 2, ((0, 0), (0, 0)), 2 - n // 2 % 2, n == 7) for n in range(8)], 200),
        "run": (run, 75),
        "jump": ([_fox(-1, ((2, 3), (-2, 0)), -2)], 100),
        "fall": ([_fox(-1, ((2, 0), (-1, 2)), 4)], 100),
    }


def _slime(width: int, height: int) -> Picture:
    picture, draw = blank(20, 16)
    left, right, top = 10 - width // 2, 9 + width // 2, 15 - height
    draw.rounded_rectangle((left, top, right, 14), 4, VIOLET[2], corners=(True, True, False, False))
    draw.line((left, 14, right, 14), VIOLET[1])
    draw.line((left + 3, top + 2, left + 5, top + 1), VIOLET[3], 2)
    for x in (6, 11):
        draw.rectangle((x, top + 4, x + 2, top + 6), WHITE)
        draw.line((x + 1, top + 5, x + 1, top + 6), INK)
    return outlined(picture, INK)


def slime() -> Tags:
    return {"walk": ([_slime(*size) for size in ((14, 12), (14, 11), (16, 10), (14, 11))], 140)}


def _coin(half: int) -> Picture:
    picture, draw = blank(14, 14)
    draw.ellipse((7 - half, 2, 6 + half, 11), GOLD[1], GOLD[0] if half > 2 else None)
    draw.line((6, 4, 6, 9), GOLD[2])
    draw.line((7, 4, 7, 9), GOLD[0 if half < 4 else 2])
    return outlined(picture, "#7a4326")


def coin() -> Tags:
    return {"spin": ([_coin(half) for half in (5, 5, 4, 2, 1, 2, 4)], 90)}


def _flag(phase: float) -> Picture:
    picture, draw = blank(36, 40)
    for along in range(15):
        middle, half = 11 + math.sin(along * 0.5 - phase) * along / 9, 5.5 - along * 0.33
        color = "#ff5d6c" if math.cos(along * 0.5 - phase) > -0.4 else "#d63a5a"
        draw.line((19 + along, round(middle - half), 19 + along, round(middle + half)), color)
    draw.rectangle((17, 4, 18, 38), WHITE)
    draw.ellipse((16, 1, 19, 4), GOLD[1])
    draw.rectangle((14, 36, 21, 38), STONE[3])
    return outlined(picture, INK)


def flag() -> Tags:
    return {"wave": ([_flag(index * math.tau / 6) for index in range(6)], 110)}


def door() -> Picture:
    picture, draw = blank(28, 34)
    arch = (True, True, False, False)
    draw.rounded_rectangle((1, 1, 26, 33), 11, STONE[4], corners=arch)
    for y in (12, 19, 26):
        draw.line((1, y, 26, y), STONE[3])
    for line in ((6, 4, 9, 8), (21, 4, 18, 8), (13, 1, 13, 5)):
        draw.line(line, STONE[3])
    draw.rounded_rectangle((5, 5, 22, 33), 7, WOOD[3], WOOD[1], corners=arch)
    for x in (9, 13, 17):
        draw.line((x, 7, x, 32), WOOD[2])
    for y in (14, 27):
        draw.line((6, y, 12, y), WOOD[0], 2)
    draw.rectangle((19, 20, 20, 21), GOLD[2])
    return outlined(picture, INK)


def spikes() -> Picture:
    picture, draw = blank(16, 10)
    for x in (3, 8, 13):
        draw.polygon((x - 2, 9, x, 1, x + 1, 9), STONE[4])
        draw.line((x, 1, x - 1, 8), WHITE)
    return outlined(picture, INK)


def player() -> Picture:
    """It is white, so that a sprite's colour tints it."""
    picture, draw = blank(20, 20)
    draw.ellipse((1, 1, 18, 18), "#b4b4c8")
    draw.ellipse((2, 1, 17, 16), "#ffffff")
    for x in (6, 12):
        draw.rectangle((x, 6, x + 1, 9), "#161a33")
    draw.line((9, 12, 10, 12), "#161a33")
    return outlined(picture, "#161a33")
