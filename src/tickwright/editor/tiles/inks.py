"""What is painted, a stamp or a terrain, and the areas that the tools paint it on."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from typing import NamedTuple

import numpy as np

from tickwright.editor.tiles import chunks
from tickwright.editor.tiles.chunks import Chunks
from tickwright.maps.arrays import Cell, Mask
from tickwright.maps.autotile.autotiler import Autotiler
from tickwright.maps.tiled.limits import MAX_COORDINATE, MAX_LAYER_CELLS
from tickwright.maps.tiled.model import FLIP_DIAGONAL, FLIP_X, FLIP_Y, GID_MASK, CellRect, Cells


class Area(NamedTuple):
    """Some cells: those of a mask whose top left is the cell (x, y)."""

    x: int
    y: int
    mask: Mask

    @property
    def block(self) -> CellRect:
        return self.x, self.y, self.mask.shape[1], self.mask.shape[0]

    def on(self, block: CellRect) -> Area:
        """Return what lies in a block, with a mask of that size."""
        x, y, columns, rows = block
        mask = np.zeros((rows, columns), bool)
        left, top, width, height = overlap(block, self.block)
        part = self.mask[top - self.y :, left - self.x :][:height, :width]
        mask[top - y :, left - x :][:height, :width] = part
        return Area(x, y, mask)


class Stamp:
    """Tiles with their flips, which repeat as a pattern. Its empty cells leave the map as it is."""

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self.size = cells.shape[1], cells.shape[0]

    def pattern(self, block: CellRect, anchor: Cell) -> Cells:
        x, y, columns, rows = block
        across = (np.arange(columns) + x - anchor[0]) % self.size[0]
        cells: Cells = self.cells[(np.arange(rows) + y - anchor[1]) % self.size[1]][:, across]
        return cells

    def flipped(self, flag: int) -> Stamp:
        cells = self.cells[:, ::-1] if flag == FLIP_X else self.cells[::-1]
        return Stamp(np.where(cells, cells ^ np.uint32(flag), cells))

    def turned(self) -> Stamp:
        """Turn it clockwise, which is to transpose it and then to flip it sideways."""
        cells = self.cells.T
        swaps = (cells & FLIP_X > 0) != (cells & FLIP_Y > 0)
        flags = np.where(swaps, np.uint32(FLIP_DIAGONAL | FLIP_X | FLIP_Y), np.uint32(FLIP_DIAGONAL))
        return Stamp(np.where(cells, cells ^ flags, cells)).flipped(FLIP_X)


class Terrain(NamedTuple):
    set_name: str
    number: int
    first: int
    """The first gid of its tileset."""
    autotiler: Autotiler
    """Its ids are gids less 1."""

    @property
    def name(self) -> str:
        return self.autotiler.terrains[self.number - 1] or self.set_name


Ink = Stamp | Terrain


def painted(
    layer: Chunks, size: tuple[int, int] | None, area: Area, ink: Ink | None, anchor: Cell, erases: bool
) -> Chunks:
    """Return a layer with an area painted or erased. A terrain mends the tiles around it either way."""
    reach = MAX_COORDINATE - 16
    limits = (-reach, -reach, 2 * reach, 2 * reach) if size is None else (0, 0, *size)
    x, y, columns, rows = area.block
    around = 2 * isinstance(ink, Terrain)  # a neighbour's tile depends on its own neighbours
    block = overlap((x - around, y - around, columns + 2 * around, rows + 2 * around), limits)
    x, y, mask = area.on(block)
    if not mask.any():
        return layer
    cells = chunks.read(layer, block)
    if isinstance(ink, Terrain):
        before = (cells & GID_MASK).astype(np.int32) - 1
        ids = ink.autotiler.paint(before, mask, False if erases else ink.number, origin=(x, y))
        cells = np.where(ids == before, cells, (ids + 1).astype(np.uint32))
    elif erases:
        cells[mask] = 0
    elif ink is not None:
        pattern = ink.pattern(block, anchor)
        cells = np.where(mask & (pattern > 0), pattern, cells)
    return chunks.written(layer, x, y, cells)


def overlap(one: CellRect, other: CellRect) -> CellRect:
    x, y = max(one[0], other[0]), max(one[1], other[1])
    right, bottom = min(one[0] + one[2], other[0] + other[2]), min(one[1] + one[3], other[1] + other[3])
    return x, y, max(0, right - x), max(0, bottom - y)


def between(one: Cell, other: Cell) -> CellRect:
    return (
        min(one[0], other[0]),
        min(one[1], other[1]),
        abs(one[0] - other[0]) + 1,
        abs(one[1] - other[1]) + 1,
    )


def rectangle(block: CellRect) -> Area:
    if block[2] * block[3] > MAX_LAYER_CELLS:
        raise ValueError(f"At most {MAX_LAYER_CELLS:,} cells can be painted at once.")
    return Area(block[0], block[1], np.ones((block[3], block[2]), bool))


def line(start: Cell, end: Cell, size: tuple[int, int], anchor: Cell) -> Area:
    """Return the cells that a stamp covers on its way. It keeps to a lattice, so its copies never overlap."""
    one, other = (((x - anchor[0]) // size[0], (y - anchor[1]) // size[1]) for x, y in (start, end))
    left, top, columns, rows = between(one, other)
    area = rectangle(
        (anchor[0] + left * size[0], anchor[1] + top * size[1], columns * size[0], rows * size[1])
    )
    x, y = np.linspace(one, other, max(columns, rows)).round().astype(int).T
    places = np.zeros((rows, columns), bool)
    places[y - top, x - left] = True
    return area._replace(mask=places.repeat(size[1], 0).repeat(size[0], 1))


def flood(layer: Chunks, block: CellRect, start: Cell) -> Area:
    """Return the cells of a block that have the same tile as one of them, and join it by their sides."""
    cells = chunks.read(layer, block)
    x, y = start[0] - block[0], start[1] - block[1]
    mask = np.zeros((block[3], block[2] + 1), bool)
    if 0 <= x < block[2] and 0 <= y < block[3]:
        stride = block[2] + 1  # one more column keeps the runs of two rows apart
        alike = np.pad(cells & GID_MASK == cells[y, x] & GID_MASK, ((0, 0), (0, 1))).ravel()
        edges = np.flatnonzero(np.diff(alike, prepend=False))
        starts, ends = edges[::2].tolist(), edges[1::2].tolist()
        waiting = [bisect_right(starts, y * stride + x) - 1]
        reached, flat = set(waiting), mask.reshape(-1)
        while waiting:
            run = waiting.pop()
            flat[starts[run] : ends[run]] = True
            for step in (-stride, stride):
                for near in range(
                    bisect_right(ends, starts[run] + step), bisect_left(starts, ends[run] + step)
                ):
                    if near not in reached:
                        reached.add(near)
                        waiting.append(near)
    return Area(block[0], block[1], mask[:, :-1])
