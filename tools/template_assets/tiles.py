"""Tilesets with a solid terrain of 47 tiles, and a row of other tiles below it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element

import numpy as np

from tickwright.maps.autotile.layouts import LAYOUTS
from tools.demo_assets.canvas import Mask, Picture, blank, grid, grown, outlined, save, shaded
from tools.demo_assets.details import Tile
from tools.demo_assets.palette import WHITE, WOOD
from tools.demo_assets.tiled import add, describe, write

SIZE, COLUMNS = 16, 12
SOIL = ("#4a2b3d", "#7d4840", "#9c5f45", "#b97a52")
TURF = ("#24594d", "#3d9a4f", "#6cc94f", "#b4ec6c")
HEDGE = ("#0d1226", "#1d3a4d", "#27555c", "#3a7a6c")
_BITS = np.array([[128, 1, 2], [64, 0, 4], [32, 16, 8]])
_Y, _X = np.mgrid[: 3 * SIZE, : 3 * SIZE]


def _clods(seed: int) -> Mask:
    """Return small lumps, the same in each of the nine cells."""
    picture, draw = blank(SIZE, SIZE)
    random = Random(seed)
    for left, top in ((1, 1), (9, 4), (3, 10), (10, 11)):
        x, y = left + random.randrange(2), top + random.randrange(2)
        draw.rounded_rectangle((x, y, x + random.randint(1, 3), y + 1), 1, WHITE)
    return np.tile(np.array(picture)[..., 3] > 0, (3, 3))


def earth(solid: Mask) -> Picture:
    solid = solid & grown(grown(~grown(grown(~solid))))
    clods, rim = _clods(3), grown(~solid)
    tones = np.select([rim, grown(grown(rim)), clods, np.roll(clods, 1, 0)], [0, 1, 3, 1], 2)
    depth = _Y - np.maximum.accumulate(np.where(solid, -99, _Y), axis=0)
    turf = np.array([6, 7, 7, 6, 5, 5, 6, 6, 7, 8, 8, 7, 6, 5, 5, 5])[_X % SIZE]
    blades = np.select([rim, depth == 2, depth < turf - 1], [4, 7, 6], 5)
    tones = np.select([depth <= turf, depth <= turf + 2], [blades, np.minimum(tones, 1)], tones)
    return shaded(tones, SOIL + TURF, solid)


def hedge(solid: Mask) -> Picture:
    solid = solid & grown(grown(grown(grown(~grown(grown(grown(grown(~solid))))))))
    leaves, foot, top = _clods(8), ~np.roll(solid, -5, 0), ~np.roll(solid, 2, 0)
    tones = np.select([grown(~solid), foot, top | leaves, np.roll(leaves, 1, 0)], [0, 1, 3, 1], 2)
    return shaded(tones, HEDGE, solid)


def _plank(end: int) -> Tile:
    picture, draw = blank(SIZE, SIZE)
    draw.rectangle((0, 0, 15, 5), SOIL[0])
    draw.rectangle((end < 0, 1, 14, 4), WOOD[3])
    draw.line((end < 0, 1, 14, 1), WOOD[4])
    draw.line((5, 3, 10, 3), WOOD[2])
    if end:
        draw.rectangle((6 + 3 * end, 6, 9 + 3 * end, 8), WOOD[2], SOIL[0])
    return Tile([picture], properties={"solid": True, "one_way": True})


def _tuft(seed: int, greens: Sequence[str], bloom: str | None = None) -> Tile:
    picture, draw = blank(SIZE, SIZE)
    random = Random(seed)
    for x in (3, 5, 8, 10, 12):
        draw.line((x, 15, x + random.randint(-1, 1), 15 - random.randint(2, 5)), greens[x % 2])
    for x, y in ((4, 8), (11, 6)) if bloom else ():
        draw.line((x, 15, x, y), greens[0])
        draw.ellipse((x - 2, y - 2, x + 2, y + 2), bloom)
        draw.point((x, y), "#ffc53d")
    return Tile([picture])


def _bush() -> list[Tile]:
    picture, draw = blank(2 * SIZE, SIZE)
    for x, y, radius in ((15, 9, 8), (7, 13, 6), (24, 12, 6)):
        draw.ellipse((x - radius, y - radius, x + radius, y + radius), TURF[2])
        draw.ellipse((x - radius, y - radius + 3, x + radius - 1, y + radius + 3), TURF[1])
    draw.point([(12, 8), (18, 10), (6, 13), (25, 12)], "#ff8fa3")
    picture = outlined(picture, TURF[0])
    return [Tile([picture.crop((left, 0, left + SIZE, SIZE))]) for left in (0, SIZE)]


def _fence() -> Tile:
    picture, draw = blank(SIZE, SIZE)
    draw.rectangle((0, 9, 15, 10), WOOD[3])
    for x in (2, 10):
        draw.polygon((x, 15, x, 6, x + 1, 4, x + 2, 4, x + 3, 6, x + 3, 15), WOOD[4], WOOD[2])
    return Tile([picture])


def _sign() -> Tile:
    picture, draw = blank(SIZE, SIZE)
    draw.rectangle((7, 8, 8, 15), WOOD[2])
    draw.polygon((2, 3, 11, 3, 14, 6, 11, 9, 2, 9), WOOD[4])
    draw.line((4, 6, 10, 6), WOOD[2])
    return Tile([outlined(picture, SOIL[0])])


def meadow_extras() -> list[Tile]:
    tufts = [_tuft(n, TURF[1:], bloom) for n, bloom in enumerate((None, None, WHITE, "#ff8fa3"))]
    return [_plank(-1), _plank(0), _plank(1), *tufts, *_bush(), _fence(), _sign()]


def glade_extras() -> list[Tile]:
    return [_tuft(n, HEDGE[1:], bloom) for n, bloom in enumerate((None, None, "#6f78b8"))]


def _terrain_tile(paint: Callable[[Mask], Picture], mask: int) -> Tile:
    """Paint a cell among the neighbours that a mask gives it, and cut it out."""
    if mask < 0:
        return Tile([blank(SIZE, SIZE)[0]])
    cells = (_BITS & mask > 0) | (_BITS == 0)
    whole = paint(cells.repeat(SIZE, 0).repeat(SIZE, 1))
    return Tile([whole.crop((SIZE, SIZE, 2 * SIZE, 2 * SIZE))], properties={"solid": True})


def save_tileset(
    folder: Path, name: str, terrain: str, paint: Callable[[Mask], Picture], extras: list[Tile]
) -> None:
    masks = [mask for row in LAYOUTS["godot47"] for mask in row]
    tiles = [*(_terrain_tile(paint, mask) for mask in masks), *extras]
    sheet = grid([tile.frames[0] for tile in tiles], COLUMNS)
    save(sheet, folder / f"art/{name}.png")
    shape = {"tilewidth": SIZE, "tileheight": SIZE, "tilecount": COLUMNS * sheet.height // SIZE}
    root = add(Element(""), "tileset", version="1.10", name=name, **shape, columns=COLUMNS)
    add(root, "image", source=f"../art/{name}.png", width=sheet.width, height=sheet.height)
    for id, tile in enumerate(tiles):
        if tile.properties:
            describe(add(root, "tile", id=id), tile.properties)
    brush = add(add(root, "wangsets"), "wangset", name=terrain, type="mixed", tile=-1)
    add(brush, "wangcolor", name=terrain, color=TURF[2], tile=-1, probability=1)
    for id, mask in enumerate(masks):
        if mask >= 0:
            add(brush, "wangtile", tileid=id, wangid=",".join(str(mask >> bit & 1) for bit in range(8)))
    write(root, folder / f"maps/{name}.tsx")
