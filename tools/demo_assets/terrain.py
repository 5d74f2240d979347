"""Ground tiles. A level's ground is painted whole and then cut up, so every edge and slope fits its
neighbours. The textures repeat, which leaves few tiles that differ."""

from collections.abc import Mapping
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tools.demo_assets.canvas import Mask, grown, mix, rgba, threshold
from tools.demo_assets.details import Tile
from tools.demo_assets.layout import SIZE, Cell, Ground, Layout
from tools.demo_assets.palette import GRASS, SOIL, STONE

PERIOD = 32
Tones = NDArray[np.int64]


def _cobbles() -> Tones:
    """Return rounded stones in tones from 1 to 4, lit from the upper right."""
    random = Random(4)
    seeds = np.array(
        [
            (x + y % 16 * 0.7 + random.uniform(-3, 3), y + random.uniform(-2, 2))
            for y in range(0, PERIOD, 8)
            for x in (0, 11, 21)
        ]
    )
    y, x = np.mgrid[:PERIOD, :PERIOD]
    dx, dy = ((axis[..., None] - seeds[:, n] + 16) % PERIOD - 16 for n, axis in enumerate((x, y)))
    far = np.hypot(dx, dy * 1.25)
    nearest, second = np.moveaxis(np.sort(far)[..., :2], -1, 0)
    gap = (second - nearest < 1.1) | (nearest > 6.3)
    base = 2 + (far.argmin(-1) % 3 > 0)
    return np.where(gap, 1, np.where(np.roll(gap, -1, 0), 2, base + np.roll(gap, 1, 0)))


def _bricks() -> Tones:
    y, x = np.mgrid[:PERIOD, :PERIOD]
    along = (x + y // 8 % 2 * 8) % PERIOD
    base = 2 + ((along // 16 + y // 8 * 3) % 4 == 1)
    pitted = (x * 7 + y * 13) % 29 == 0
    return np.where((y % 8 == 7) | (along % 16 == 0), 1, base + (y % 8 == 0) - pitted * (base > 2))


def _masks(cells: Mapping[Cell, Ground], level: Layout) -> tuple[Mask, Mask]:
    solid = np.zeros((level.height * SIZE, level.width * SIZE), bool)
    stone = solid.copy()
    y, x = np.mgrid[:SIZE, :SIZE] + 0.5
    for cell, ground in cells.items():
        solid[_area(cell)] = y >= ground.left + (ground.right - ground.left) * x / SIZE
        stone[_area(cell)] = ground.is_stone
    return solid, stone


def _area(cell: Cell) -> tuple[slice, slice]:
    return slice(cell[1] * SIZE, (cell[1] + 1) * SIZE), slice(cell[0] * SIZE, (cell[0] + 1) * SIZE)


def _paint(cells: Mapping[Cell, Ground], level: Layout, behind: bool) -> NDArray[np.uint8]:
    solid, stone = _masks(cells, level)
    y, x = np.mgrid[: solid.shape[0], : solid.shape[1]]
    texture = np.where(stone, _bricks()[y % PERIOD, x % PERIOD], _cobbles()[y % PERIOD, x % PERIOD])
    if behind:
        solid &= stone | ~grown(~solid) & ~(grown(grown(grown(grown(~solid)))) & (texture < 3))
        ramps = [mix(color, SOIL[0], 0.62) for color in (*SOIL[1:], SOIL[4], *STONE)]
        return rgba(*ramps)[texture + 5 * stone] * solid[..., None]

    # Rounding takes the corners off the earth, for the eye only.
    solid &= stone | grown(grown(~grown(grown(~solid))))
    inward, reached = np.zeros(solid.shape, int), ~solid
    for step in range(32):
        inward += ~reached
        reached = grown(reached, corners=step % 2 == 1)
    below = y - np.maximum.accumulate(np.where(solid, -99, y), axis=0)
    dark = np.clip((inward - 12) / 9 + threshold(*solid.shape) * 0.6, 0, 2).astype(int)
    tones = np.where(inward == 1, 0, np.maximum(texture - dark, texture > 1))

    random = Random(1)
    fringe = np.array([random.choice((0, 1, 1, 2, 3)) for _ in range(PERIOD // 2)]).repeat(2)[x % PERIOD]
    turf = np.where(stone, fringe * 2 - 1, 4 + fringe + x % 2)
    tones = np.where(~stone & (below <= turf + 2), np.minimum(tones, 1), tones)
    tones = np.where(stone & (below == 1), 4, tones) + 5 * stone
    blade = np.select([below == 1, below == turf, below <= 2 + fringe // 2], [4 - (fringe == 0), 1, 3], 2)
    tones = np.where(below <= turf, 10 + blade, tones)
    return rgba(*SOIL, *STONE, *GRASS)[tones] * solid[..., None]


class Terrain:
    """The tiles that the levels need."""

    def __init__(self) -> None:
        self.tiles: dict[str, Tile] = {}
        self._names: dict[tuple[bytes, int, int], str] = {}

    def cut(self, cells: Mapping[Cell, Ground], level: Layout, behind: bool = False) -> dict[Cell, str]:
        """Return the name of a tile for each cell, adding those that are new."""
        pixels = _paint(cells, level, behind)
        named = {}
        for cell, ground in sorted(cells.items()):
            piece = pixels[_area(cell)]
            key = piece.tobytes(), ground.left, ground.right
            named[cell] = name = self._names.setdefault(key, f"ground {len(self._names)}")
            corners = ((0, ground.left), (SIZE, ground.right), (SIZE, SIZE), (0, SIZE))
            shape = tuple(dict.fromkeys(corners)) if ground.left != ground.right else ()
            self.tiles.setdefault(name, Tile([Image.fromarray(piece)], shape=shape))
        return named
