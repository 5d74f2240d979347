"""Things that somebody built, and the bouncy mushroom."""

from random import Random

from PIL import ImageDraw

from tools.demo_assets.canvas import Picture, Tags, blank, from_text, halo, outlined
from tools.demo_assets.palette import FIRE, GRASS, INK, RED, SKIN, STONE, VIOLET, WHITE, WOOD

Box = tuple[int, int, int, int]


def _block(draw: ImageDraw.ImageDraw, box: Box, ramp: tuple[str, ...], tone: int = 2) -> None:
    """Draw a bevelled block."""
    left, top, right, bottom = box
    draw.rectangle(box, ramp[tone - 1])
    draw.rectangle((left + 1, top, right, max(bottom - 1, top)), ramp[tone])
    draw.line((left + 1, top, right, top), ramp[tone + 1])


def _masonry(width: int, height: int, seed: int) -> Picture:
    picture, draw = blank(width, height)
    random = Random(seed)
    for row, top in enumerate(range(0, height, 5)):
        for left in range(-(row % 2) * 4, width, 8):
            _block(draw, (left, top, left + 7, top + 4), STONE, random.choice((2, 2, 3)))
    for _ in range(width * height // 70):
        x, y = random.randrange(width), int(height * random.random() ** 0.4)
        draw.line((x, y, x + random.randint(1, 3), y), random.choice(GRASS[1:3]))
    return picture


def _lantern(flame: int | None) -> Picture:
    picture, draw = blank(24, 48)
    _block(draw, (2, 43, 9, 47), STONE)
    _block(draw, (4, 3, 6, 42), WOOD)
    _block(draw, (2, 5, 19, 7), WOOD)
    draw.line((7, 13, 11, 8), WOOD[1], 2)
    draw.line((16, 8, 16, 10), STONE[2])
    draw.polygon((16, 10, 21, 14, 11, 14), STONE[1])
    draw.line((16, 10, 21, 14), STONE[3])
    draw.rectangle((12, 15, 20, 23), STONE[1])
    draw.rectangle((13, 15, 19, 22), "#6f86b0" if flame is None else FIRE[2])
    draw.line((14, 24, 18, 24), STONE[2])
    if flame is None:
        draw.line((14, 18, 16, 16), STONE[4])
        draw.rectangle((15, 20, 17, 22), SKIN[1])
    else:
        draw.polygon((14, 21, 14, 19, 16 + (0, 1, 0, -1)[flame], 15 + flame % 2, 18, 19, 18, 21), FIRE[3])
        draw.rectangle((15, 19, 17, 21), WHITE)
        draw.line((13, 22, 19, 22), FIRE[1])
    return outlined(picture)


def lantern() -> Tags:
    return {"dark": ([_lantern(None)], 1000), "burn": ([_lantern(flame) for flame in range(4)], 120)}


def _mushroom(squash: int) -> Picture:
    picture, draw = blank(28, 20)
    top, wide = 3 + squash, squash // 2
    _block(draw, (11, 11, 16, 19), (SKIN[0], SKIN[0], SKIN[1], SKIN[0]))
    draw.pieslice((3 - wide, top, 24 + wide, top + 19 - squash), 180, 360, RED[2])
    draw.arc((3 - wide, top, 24 + wide, top + 19 - squash), 250, 340, RED[3])
    draw.line((4 - wide, top + 10 - wide, 23 + wide, top + 10 - wide), RED[0], 2)
    for x, y, size in ((7, 5, 2), (13, 2, 3), (19, 5, 2)):
        draw.ellipse((x, top + y - (y > 2) * wide, x + size, top + y - (y > 2) * wide + 2), WHITE)
    return outlined(picture)


def mushroom() -> Tags:
    return {"rest": ([_mushroom(0)], 1000), "bounce": ([_mushroom(n) for n in (5, -2, 3, -1, 0)], 55)}


def crate() -> Picture:
    picture, draw = blank(20, 20)
    draw.rectangle((0, 0, 19, 19), WOOD[0])
    for left in (1, 5, 10, 14):
        _block(draw, (left, 1, left + 4, 18), WOOD)
    draw.line((2, 17, 17, 4), WOOD[1], 3)
    draw.line((2, 16, 17, 3), WOOD[3], 3)
    for box in ((1, 1, 3, 18), (16, 1, 18, 18), (1, 1, 18, 3), (1, 16, 18, 18)):
        _block(draw, box, WOOD, 3)
    draw.point([(2, 2), (17, 2), (2, 17), (17, 17)], STONE[0])
    return picture


def raft() -> Picture:
    picture, draw = blank(48, 10)
    for left in range(1, 46, 6):
        draw.ellipse((left - 1, 3, left + 4, 8), WOOD[3], WOOD[1])
        draw.point((left + 2, 6), WOOD[1])
    _block(draw, (0, 0, 47, 3), WOOD, 3)
    for left in (5, 41):
        draw.rectangle((left, 0, left + 1, 8), STONE[4])
    return outlined(picture)


def sign() -> Picture:
    picture, draw = blank(20, 22)
    _block(draw, (8, 1, 10, 21), WOOD)
    draw.polygon((1, 3, 14, 3, 18, 7, 14, 12, 1, 12), WOOD[3])
    draw.line((1, 3, 14, 3), WOOD[4])
    draw.line((1, 12, 14, 12), WOOD[1])
    draw.line((4, 6, 13, 6), WOOD[1])
    draw.line((4, 9, 10, 9), WOOD[1])
    return outlined(picture)


def fence() -> Picture:
    picture, draw = blank(40, 15)
    for top in (4, 9):
        _block(draw, (1, top, 38, top + 1), WOOD)
    for left, top in ((3, 1), (13, 2), (24, 1), (34, 2)):
        _block(draw, (left, top, left + 2, 14), WOOD)
    return outlined(picture)


def boulder() -> Picture:
    picture, draw = blank(26, 13)
    draw.polygon((1, 12, 3, 5, 9, 1, 16, 2, 20, 7, 24, 9, 24, 12), STONE[1])
    draw.polygon((6, 5, 9, 1, 16, 2, 20, 7, 17, 11, 9, 10), STONE[2])
    draw.polygon((9, 1, 16, 2, 18, 5, 11, 4), STONE[3])
    draw.line((3, 5, 6, 3, 9, 1), GRASS[2], 2)
    return outlined(picture)


def cottage() -> Picture:
    picture, draw = blank(88, 76)
    random = Random(2)
    picture.paste(_masonry(10, 26, 1), (18, 4))
    _block(draw, (16, 2, 29, 5), STONE, 3)
    draw.rectangle((10, 38, 77, 75), "#c9b299")
    draw.rectangle((10, 38, 77, 46), "#8a7480")
    picture.paste(_masonry(68, 10, 2), (10, 66))
    for left in (10, 44, 75):
        _block(draw, (left, 40, left + 2, 65), WOOD)
    _block(draw, (10, 64, 77, 66), WOOD)
    for row, top in enumerate(range(37, 13, -4)):
        for left in range(2 + row * 3, 82 - row * 3, 6):
            _block(draw, (left, top, left + 5, top + 4 + random.randint(0, 1)), RED, random.choice((1, 2, 2)))
    _block(draw, (19, 14, 68, 16), WOOD, 3)
    draw.rounded_rectangle((53, 49, 69, 83), 7, WOOD[2], WOOD[0])
    for left in (57, 61, 65):
        draw.line((left, 52, left, 75), WOOD[1])
    draw.point((66, 64), FIRE[3])
    draw.rectangle((20, 47, 36, 60), FIRE[2], WOOD[0])
    draw.rectangle((23, 50, 33, 59), FIRE[3])
    draw.line((28, 47, 28, 60), WOOD[1])
    draw.line((20, 53, 36, 53), WOOD[1])
    _block(draw, (18, 60, 38, 62), WOOD, 3)
    return outlined(picture)


def gate() -> Picture:
    picture = _masonry(52, 62, 4)
    shape, draw = blank(52, 62)
    draw.rounded_rectangle((2, 1, 49, 100), 23, "white")
    shape.paste(picture, mask=shape)
    for inset, color in enumerate((INK, VIOLET[0], FIRE[0], FIRE[1], FIRE[2], FIRE[3])):
        draw.rounded_rectangle((11 + inset * 2, 11 + inset * 3, 40 - inset * 2, 100), 14 - inset * 2, color)
    _block(draw, (22, 1, 29, 11), STONE, 3)
    return outlined(shape)


def beacon() -> Picture:
    picture, draw = blank(48, 80)
    draw.polygon((14, 12, 33, 12, 38, 79, 9, 79), "white")
    picture.paste(_masonry(48, 80, 5), mask=picture)
    for box in ((9, 11, 38, 15), (6, 70, 41, 74), (2, 75, 45, 79)):
        _block(draw, box, STONE, 3)
    draw.rounded_rectangle((21, 28, 26, 40), 3, INK)
    for x in range(13, 34, 5):
        draw.line((x, 4, x + 4, 1), WOOD[2], 2)
    draw.polygon((7, 4, 40, 4, 34, 10, 13, 10), WOOD[3])
    draw.line((7, 4, 40, 4), WOOD[4])
    draw.line((12, 9, 35, 9), WOOD[1], 2)
    return outlined(picture)


def column() -> Picture:
    picture, draw = blank(20, 52)
    draw.polygon((4, 7, 8, 4, 11, 6, 15, 1, 15, 47, 4, 47), STONE[2])
    for x, top, tone in ((4, 8, 1), (7, 6, 1), (10, 7, 3), (13, 4, 3), (15, 2, 3)):
        draw.line((x, top, x, 46), STONE[tone])
    draw.line((4, 26, 15, 26), STONE[0])
    draw.line((4, 9, 7, 14, 5, 22, 9, 30), GRASS[1], 2)
    _block(draw, (1, 46, 18, 51), STONE, 3)
    return outlined(picture)


_LETTERS = {
    "L": "###.... .##.... .##.... .##.... .##.... .##.... .##.... .##...# #######",
    "a": "....... ....... ....... .####.. ....##. .#####. ##..##. ##..##. .###.##",
    "m": "." * 10 + " . . ##.##.##.. .########. .##.##.##. .##.##.##. .##.##.##. .##.##.###",
    "p": "....... . . ##.###. .###.## .##..## .##..## .##..## .#####. .##.... .##.... ####...",
    "l": "###. .##. .##. .##. .##. .##. .##. .##. ####",
    "i": ".##. .##. .... ###. .##. .##. .##. .##. ####",
    "g": "....... . . .###.## ##..##. ##..##. ##..##. ##..##. .#####. ....##. #...##. .####..",
    "h": "###..... .##..... .##..... .##.##.. .###.##. .##..##. .##..##. .##..##. ###..###",
    "t": "..... ..#.. .##.. ##### .##.. .##.. .##.. .##.# ..##.",
    "e": "...... . . .####. ##..## ###### ##.... ##...# .####.",
    "r": "...... . . ##.### .###.# .##... .##... .##... ####..",
}


def title() -> Picture:
    picture, _ = blank(88, 15)
    left = 1
    for character in "Lamplighter":
        tones = "33333221" + "1000"
        rows = [row.replace("#", tones[y]) for y, row in enumerate(_LETTERS[character].split())]
        letter = from_text(" ".join(rows), {"3": FIRE[3], "2": FIRE[2], "1": "#ffa53c", "0": FIRE[1]})
        picture.alpha_composite(letter, (left, 1))
        left += letter.width + 1
    return outlined(picture.crop((0, 0, left, 14)))


def lamp() -> Picture:
    return _lantern(0).crop((10, 9, 23, 26))


def cursor() -> Picture:
    rows = "........ .w...... .ww..... .wyw.... .wyyw... .wyyyw.. .wyyyyw. .wyoo... .wo..... ........"
    return outlined(from_text(rows, {"w": FIRE[3], "y": FIRE[2], "o": FIRE[1]}))


def icon() -> Picture:
    picture, draw = blank(32, 32)
    draw.rounded_rectangle((0, 0, 31, 31), 7, "#1f2f6b")
    picture.alpha_composite(halo(32, FIRE[1], 1))
    picture.alpha_composite(lamp(), (10, 7))
    return picture.resize((128, 128), 0)
