"""Digs a floor: a room in each plot of a grid, and corridors that join them all."""

from random import Random

import numpy as np
from numpy.typing import NDArray

import tickwright as tw

TILE = 16
PLOT_WIDTH, PLOT_HEIGHT = 19, 15
# The sheet begins with the 47 tops of the rock, and these follow.
TOPS = tw.Autotiler.from_sheet("godot47")
FLAGS, LITTER, SHADE = range(48, 56), range(56, 59), range(59, 63)
FOOT, FACE, BANNER = range(65, 69), range(69, 73), 73


class Dungeon:
    """`rooms` are rectangles of the world. They are in the order of digging, so the last is far in."""

    def __init__(self, random: Random, columns: int, rows: int) -> None:
        self.random = random
        self.rock = np.ones((rows * PLOT_HEIGHT + 2, columns * PLOT_WIDTH), bool)
        self.rooms: list[tw.Rect] = []
        self.undug = [(column, row) for column in range(columns) for row in range(rows)]
        self.dig_from(0, rows - 1)

    def dig_from(self, column: int, row: int) -> None:
        """Dig a room. Each further one begins at the end of a corridor, so none can be cut off."""
        self.undug.remove((column, row))
        x, y = column * PLOT_WIDTH + 9, row * PLOT_HEIGHT + 9
        wide, high = self.random.randint(5, 7), self.random.randint(3, 4)
        self.dig(x, y, wide, high)
        self.dig(x, y, wide + 1, self.random.randint(1, high))
        self.rooms.append(tw.Rect(*(TILE * n for n in (x - wide, y - high, 2 * wide + 1, 2 * high + 1))))
        for dx, dy in self.random.sample([(1, 0), (-1, 0), (0, 1), (0, -1)], 4):
            if (column + dx, row + dy) in self.undug:
                for step in range(PLOT_WIDTH if dx else PLOT_HEIGHT):
                    self.dig(x + dx * step, y + dy * step, 1, 1)
                self.dig_from(column + dx, row + dy)

    def dig(self, x: int, y: int, wide: int, high: int) -> None:
        self.rock[y - high : y + high + 1, x - wide : x + wide + 1] = False

    def tiles(self) -> NDArray[np.int_]:
        """A wall shows a face that is two cells high, and above that its top."""

        def any_of(*ids: int) -> NDArray[np.int_]:
            return np.reshape(self.random.choices(ids, k=self.rock.size), self.rock.shape)

        rock = self.rock
        above, below, two_below = (np.roll(rock, by, axis=0) for by in (1, -1, -2))
        top = rock & below & two_below
        return np.select(
            [top, rock & below, rock, above],
            [TOPS.tiles(top), any_of(*FACE, *FACE, BANNER), any_of(*FOOT), any_of(*SHADE)],
            any_of(*list(FLAGS) * 4, *LITTER),
        )
