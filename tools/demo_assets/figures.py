"""The hero and the creatures."""

import math

from tools.demo_assets.canvas import Picture, Tags, blank, from_text, outlined
from tools.demo_assets.palette import FIRE, INK, RED, SKIN, VIOLET, WHITE, WOOD

_COLORS = {
    **dict(zip("drRL", RED, strict=True)),
    **dict(zip("Ss", SKIN, strict=True)),
    **dict(zip("oOyY", FIRE, strict=True)),
    "h": WOOD[1],
    "e": INK,
    "p": "#ff9d8a",
}
_HEAD = """
    ....RRLLL....
    ..RRRRRLLLL..
    rRRRRRRRRRLL.
    rrRRRrdddddRR
    .rRRrdhhhhhhR
    .rRRdhhsshssr
    .rRRdhsesses.
    .rRRdSsesses.
    ..rRdSpssssp.
    ..rrrdSSsss..
"""
_BODY = """
    ..OyyyyYYy.
    ..rOOyyyO..
    ..rRRRRRL..
    .rRRRRRRL..
    .rRrRRRRRL.
    rrRrRRRRRR.
    ddrdrrrrrr.
"""
_LAMP = """
    .h.
    hhh
    yYy
    yYy
    hOh
"""
Foot = tuple[float, float]


def _hero(bob: int, feet: tuple[Foot, Foot], wave: float, wind: float, lift: float, blink: bool) -> Picture:
    """Draw one pose. The scarf streams with `wind`, and rises with `lift`."""
    picture, draw = blank(32, 32)
    lean, top = round(wind > 0.7), 10 + bob
    for (dx, dy), hip, tone in zip(feet, (17, 14), (1, 2), strict=True):
        x, y = round(hip + dx), round(30 - dy)
        draw.line((hip, 26, x, y - 1), "#3b3560", 2)
        draw.rectangle((x - 1, y - 1, x, y), WOOD[tone])
        draw.point((x + 1, y), WOOD[tone + 1])
    for along in range(9):
        x = 13 - along * (0.45 + 0.55 * wind)
        y = top + 10 + along * (0.7 * (1 - wind) - lift) + math.sin(wave - along * 0.8) * along * 0.16
        draw.rectangle((round(x), round(y), round(x), round(y) + 1), FIRE[1 if along % 4 == 3 else 2])
    picture.alpha_composite(from_text(_BODY, _COLORS), (10, top + 10))
    head = _HEAD.replace("hsesses", "hssssss") if blink else _HEAD
    picture.alpha_composite(from_text(head, _COLORS), (9 + lean, top))
    tip = top + 3 - round(lift * 3 + wind * math.sin(wave))
    draw.line((9 + lean, top + 2, 7 + lean, tip), RED[1], 2)
    draw.line((20, top + 15, 25, top + 5), WOOD[3])
    draw.line((25, top + 5, 27, top + 5), WOOD[3])
    draw.rectangle((20, top + 12, 21, top + 13), SKIN[1])
    picture.alpha_composite(from_text(_LAMP, _COLORS), (26, top + 6))
    return outlined(picture)


def hero() -> Tags:
    def stride(phase: float) -> Foot:
        return 4 * math.cos(phase), max(-3 * math.sin(phase), 0)

    standing = ((1, 0), (0, 0))
    turns = [index * math.tau / 8 for index in range(8)]
    idle = [_hero(n % 8 // 4, standing, turns[n % 8], 0.25, 0, n == 13) for n in range(16)]
    run = [
        _hero((0, 1, 0, -1)[n % 4], (stride(turn), stride(turn + math.pi)), turn * 2, 1, 0.1, False)
        for n, turn in enumerate(turns)
    ]
    return {
        "idle": (idle, 130),
        "run": (run, 60),
        "jump": ([_hero(-1, ((3, 3), (-2, 0)), turn, 0.6, -0.4, False) for turn in turns[::4]], 90),
        "fall": ([_hero(-1, ((2, 0), (-2, 2)), turn, 0.7, 0.9, False) for turn in turns[::4]], 80),
        "land": ([_hero(2, ((2, 0), (-2, 0)), 0, 0.6, 0.3, True)], 90),
    }


def _gloom(width: int, height: int) -> Picture:
    picture, draw = blank(24, 16)
    left, right, top = 12 - width // 2, 11 + width // 2, 15 - height
    draw.pieslice((left, top, right, top + 2 * height - 5), 180, 360, VIOLET[1])
    draw.rounded_rectangle((left, 10, right, 14), 2, VIOLET[1])
    draw.ellipse((left + 3, top + 1, right - 2, 11), VIOLET[2])
    draw.line((left + 2, 14, right - 2, 14), VIOLET[0])
    draw.line((left + 5, top + 2, left + 7, top + 2), VIOLET[3])
    draw.point((left + 4, top + 3), VIOLET[3])
    for x, brow in ((11, -1), (16, 2)):
        draw.rectangle((x, top + 5, x + 1, top + 7), WHITE)
        draw.line((x + 1, top + 6, x + 1, top + 7), INK)
        draw.line((x + brow, top + 3, x + (brow < 0), top + 4), VIOLET[0])
    return outlined(picture)


def gloom() -> Tags:
    sizes = ((16, 12), (16, 13), (16, 12), (18, 11), (20, 10), (18, 11))
    return {"creep": ([_gloom(*size) for size in sizes], 110)}
