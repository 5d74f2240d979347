"""The tileset of small things: planks, thorns, water, grass and stars. Also sparks and fireflies."""

import math
from dataclasses import dataclass, field
from random import Random

from tools.demo_assets.canvas import Picture, Tags, blank, halo, outlined
from tools.demo_assets.palette import FIRE, GRASS, LEAF, RED, WATER, WHITE, WOOD


@dataclass
class Tile:
    """A tile's frames, and what Tiled should know about it. `shape` is its collision polygon."""

    frames: list[Picture]
    duration: int = 0
    shape: tuple[tuple[int, int], ...] = ()
    properties: dict[str, object] = field(default_factory=dict)


def _plank(end: int) -> Tile:
    picture, draw = blank(16, 16)
    if end:
        draw.line((8 + end * 3, 5, 8 + end * 3, 9), WOOD[1], 3)
        draw.line((8 + end * 3, 10, 8 + end * 3, 14), LEAF[3])
    draw.rectangle((0, 0, 15, 5), WOOD[0])
    draw.rectangle((1 if end < 0 else 0, 0, 14, 3), WOOD[3])
    draw.line((0, 0, 14, 0), WOOD[4])
    draw.line((1, 4, 14, 4), WOOD[1])
    draw.line((5, 2, 9, 2), WOOD[2])
    draw.point([(2, 2), (12, 2)], WOOD[0])
    return Tile([picture], shape=((0, 0), (16, 0), (16, 5), (0, 5)), properties={"one_way": True})


def _thorns() -> Tile:
    picture, draw = blank(16, 16)
    for x, top, lean in ((3, 6, -1), (12, 5, 1), (8, 3, 0)):
        draw.polygon((x - 2, 15, x + lean, top, x + 2, 15), RED[1])
        draw.line((x + lean, top, x + 1, 13), RED[3])
        draw.line((x + lean, top, x + lean, top + 2), WHITE)
    return Tile([outlined(picture)])


def _water(phase: float | None) -> Picture:
    picture, draw = blank(16, 16)
    draw.rectangle((0, 0, 15, 15), WATER[0])
    if phase is None:
        return picture
    for x in range(16):
        top = round(2 + math.sin(x * math.tau / 16 + phase))
        for start, color in ((0, "#00000000"), (top, WATER[3]), (top + 1, WATER[2]), (top + 5, WATER[1])):
            draw.line((x, start, x, 13 + x % 2), color)
        if top == 1:
            draw.point((x, top), WATER[4])
    for x, y, turn in ((4, 6, 0), (11, 10, 2)):
        half = 1.5 + 1.5 * math.sin(phase + turn)
        draw.line((x - half, y, x + half, y), WATER[3 if y < 8 else 2])
    return picture


def _grass(seed: int, bloom: str | None, sway: float) -> Picture:
    picture, draw = blank(16, 16)
    random = Random(seed)
    for blade in range(6):
        x, tall, lean = random.randint(2, 13), random.randint(3, 7), random.uniform(-1.5, 1.5)
        flowers = bloom is not None and blade > 3
        tall += 4 * flowers
        for up in range(tall):
            tip = round(x + (lean + sway) * (up / 7) ** 2 * 0.6), 15 - up
            draw.point(tip, GRASS[1 + blade % 2 + (up > tall - 3)])
        if flowers:
            draw.point([(tip[0] + dx, tip[1] + dy) for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1))], bloom)
            draw.point(tip, FIRE[2])
    return picture


def _vine(seed: int) -> Tile:
    picture, draw = blank(16, 16)
    random = Random(seed)
    for x in (3, 8, 12):
        for y in range(random.randint(4, 16)):
            draw.point((x + y // 4 % 2, y), GRASS[1])
            if y % 3 == 2:
                draw.point((x + random.choice((-1, 2)), y), GRASS[2])
    return Tile([picture])


def _spark(phase: float) -> Picture:
    picture = halo(16, FIRE[1], 0.9)
    star, draw = blank(16, 16)
    y, half = 7 + round(math.sin(phase)), round(2 + 2 * abs(math.cos(phase / 2)))
    draw.polygon((8, y - 5, 8 + half, y, 8, y + 5, 8 - half, y), FIRE[2], FIRE[1])
    draw.polygon((8, y - 3, 8 + half // 2, y, 8, y + 2, 8 - half // 2, y), FIRE[3])
    picture.alpha_composite(star)
    return picture


def spark() -> Tags:
    return {"spin": ([_spark(index * math.tau / 8) for index in range(8)], 100)}


def _star(reach: int) -> Picture:
    picture, draw = blank(16, 16)
    for arm, color in ((reach, "#9db8ff90"), (reach // 2, "#ffffff")):
        draw.line((8 - arm, 8, 8 + arm, 8), color)
        draw.line((8, 8 - arm, 8, 8 + arm), color)
    return picture


def firefly() -> Picture:
    picture = halo(7, "#c8f060", 1)
    picture.putpixel((3, 3), (248, 255, 200, 255))
    return picture


def tiles() -> dict[str, Tile]:
    turns = [index * math.tau / 8 for index in range(8)]
    blooms = (None, None, None, WHITE, "#ff9ec4", "#a8c8ff")
    twinkles = ((1, 1, 2, 3, 2, 1), (2, 1, 0, 1, 1, 1))
    return {
        "plank left": _plank(-1),
        "plank": _plank(0),
        "plank right": _plank(1),
        "thorns": _thorns(),
        "deep": Tile([_water(None)]),
        "waves": Tile([_water(turn) for turn in turns], 130),
        **{f"vine {n}": _vine(n) for n in range(2)},
        **{f"star {n}": Tile(list(map(_star, sizes)), 260 + 130 * n) for n, sizes in enumerate(twinkles)},
        **{
            f"grass {n}": Tile([_grass(n, bloom, sway) for sway in (0, 1, 2, 1)], 360)
            for n, bloom in enumerate(blooms)
        },
    }
