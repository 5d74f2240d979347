"""A scene's items as one table in drawing order, with a column of numbers for each thing drawn."""

from __future__ import annotations

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import FLIP_X, FLIP_Y, NEAREST, SCREEN, TRANSPOSE, Y_SORT
from tickwright.frame.packet import (
    Box,
    ChunkDraw,
    Circle,
    Floats,
    Item,
    Line,
    Polygon,
    Rgba,
    Sprites,
    Stamp,
    Text,
)
from tickwright.frame.resources import Texture
from tickwright.renderers.glyphs import Glyphs, TextRaster, slant_of
from tickwright.renderers.transform import Transform

Table: TypeAlias = NDArray[np.float64]

# The fields of a table. SOURCE is four: texels for a picture; radius and stroke for a box.
# SLANT is how far the bottom edge lies to the right of the top edge, before the rotation.
X, Y, ROTATION, WIDTH, HEIGHT, PIVOT_X, PIVOT_Y, SOURCE = range(8)
COLOR, LAYER, FLAGS, REFERENCE, SLANT = range(11, 16)
_FIELDS = 16
FLASH, MATERIAL = 16, 17  # Only a table whose sprites have either is this tall.

# Flags of the renderers' own, beside those of `frame.looks`. What has no kind is a picture.
SOLID = 1 << 12
BOX = 1 << 13
POLYGON = 1 << 14
CHUNK = 1 << 15
WHOLE = 1 << 16  # The corners go to whole pixels, if the edges are upright.
UPRIGHT = 1 << 17  # The first axis points right and the second down.
KINDS = SOLID | BOX | POLYGON | CHUNK
_GIVEN = SOLID - 1
_GIVEN_TO_GLYPHS = _GIVEN & ~(FLIP_X | FLIP_Y | TRANSPOSE | NEAREST)


def pack(color: Rgba) -> int:
    """Return a colour as the little-endian word of its RGBA bytes."""
    return int(color[0]) | int(color[1]) << 8 | int(color[2]) << 16 | int(color[3]) << 24


class Rows:
    """The table of some items. REFERENCE is a key of `textures`, or an index of `extras`."""

    def __init__(self, items: list[Item], text: TextRaster, world: Transform, screen: Transform) -> None:
        self.textures: dict[int, Texture] = {}
        self.extras: list[Polygon | ChunkDraw] = []
        self._sort_ys: list[tuple[slice, float | Floats]] = []
        """The columns that sort by another y than their own."""
        batches: list[tuple[int, Sprites]] = []
        singles: list[tuple[float, ...]] = []
        places: list[int] = []
        texts = [item for item in items if isinstance(item, Text)]
        glyphs = text.glyphs(texts, world, screen) if texts else None
        text_starts: list[int] = []
        count = 0
        for item in items:
            if isinstance(item, Sprites):
                batches.append((count, item))
                self.textures.update((texture.id, texture) for texture in item.textures)
                if item.sort_ys is not None:
                    self._sort_ys.append((slice(count, count + len(item.positions)), item.sort_ys))
                count += len(item.positions)
            elif isinstance(item, Text):
                assert glyphs is not None
                text_starts.append(count)
                count += glyphs.counts[len(text_starts) - 1]
                if item.sort_y is not None:
                    self._sort_ys.append((slice(text_starts[-1], count), item.sort_y))
            else:
                singles.append(self._single(item))
                places.append(count)
                count += 1

        self.table: Table = np.empty((_FIELDS, count))
        if singles:
            self.table[:, places] = np.array(singles, np.float64).T
        for first, sprites in batches:
            _fill(self.table[:, first : first + len(sprites.positions)], sprites)
        if glyphs is not None:
            self.textures.update((texture.id, texture) for texture in glyphs.textures)
            _fill_glyphs(self.table, texts, text_starts, glyphs)

    def in_order(self) -> tuple[Table, Table]:
        """Return the tables of the world and of the screen, each from back to front."""
        table = self.table
        flags = table[FLAGS].astype(np.uint32)
        on_screen = flags & SCREEN != 0
        layers = table[LAYER] + on_screen * 2.0**40
        by_y = np.flatnonzero(flags & Y_SORT)
        if len(by_y):
            _, firsts, groups = np.unique(layers[by_y], return_index=True, return_inverse=True)
            places = np.arange(len(flags))
            places[by_y] = by_y[firsts][groups]
            heights = table[Y].copy()
            for columns, values in self._sort_ys:
                heights[columns] = values
            table = table.take(np.lexsort((heights, places, layers)), axis=1)
        elif (layers[1:] < layers[:-1]).any():
            table = table.take(layers.argsort(kind="stable"), axis=1)
        split = len(flags) - np.count_nonzero(on_screen)
        return table[:, :split], table[:, split:]

    def _single(self, item: Stamp | Box | Circle | Line | Polygon | ChunkDraw) -> tuple[float, ...]:
        reference = kind = 0
        shape: tuple[float, ...]
        if isinstance(item, Stamp):
            shape = (item.x, item.y, item.rotation, item.width, item.height, *item.pivot, *item.source)
            if item.texture is not None:
                reference = item.texture.id
                self.textures[reference] = item.texture
        elif isinstance(item, Box):
            x, y = item.x + item.width / 2, item.y + item.height / 2
            kind, shape = BOX, _box(x, y, item.rotation, item.width, item.height, item.radius, item.stroke)
        elif isinstance(item, Circle):
            across = max(2 * item.radius, 0)
            kind, shape = BOX, _box(item.x, item.y, 0, across, across, item.radius, item.stroke)
        elif isinstance(item, Line):
            dx, dy = item.x2 - item.x1, item.y2 - item.y1
            x, y, angle = item.x1 + dx / 2, item.y1 + dy / 2, math.degrees(math.atan2(dy, dx))
            kind, shape = BOX, _box(x, y, angle, math.hypot(dx, dy), item.width, 0, 0)
        else:
            reference = len(self.extras)
            self.extras.append(item)
            if isinstance(item, ChunkDraw):
                kind, y = CHUNK, item.y
            else:
                sorts = item.flags & Y_SORT and len(item.points)
                kind, y = POLYGON, float(item.points[:, 1].max()) if sorts else 0
            shape = _box(0, y, 0, 0, 0, 0, 0)
        return (*shape, pack(item.color), item.layer, item.flags & _GIVEN | kind, reference, 0)


def table_of(sprites: Sprites) -> Table:
    """Return the table of some sprites alone, in their own order."""
    table = np.empty((_FIELDS, len(sprites.positions)))
    _fill(table, sprites)
    return table


def _box(
    x: float, y: float, rotation: float, width: float, height: float, radius: float, stroke: float
) -> tuple[float, ...]:
    return x, y, rotation, width, height, 0.5, 0.5, radius, stroke, 0, 0


def _fill(table: Table, sprites: Sprites) -> None:
    looks = sprites.looks
    table[X : Y + 1] = sprites.positions.T
    table[ROTATION] = 0 if sprites.rotations is None else sprites.rotations
    table[WIDTH : HEIGHT + 1] = looks["size"].T
    if sprites.scales is not None:
        table[WIDTH : HEIGHT + 1] *= sprites.scales.T
    table[SLANT] = 0 if sprites.shears is None else looks["size"][:, 1] * sprites.shears
    table[PIVOT_X : PIVOT_Y + 1] = looks["pivot"].T
    table[SOURCE : SOURCE + 4] = looks["source"].T
    tints = looks["tint"] if sprites.tints is None else np.ascontiguousarray(sprites.tints, np.uint8)
    table[COLOR] = tints.view("<u4")[:, 0]
    table[LAYER] = looks["layer"]
    table[FLAGS] = looks["flags"] & _GIVEN
    table[REFERENCE] = looks["texture"]


def _fill_glyphs(table: Table, texts: list[Text], starts: list[int], glyphs: Glyphs) -> None:
    """Give every glyph its text's position, and a pivot that puts it in its place from there."""
    counts = np.array(glyphs.counts)
    columns = (starts - (counts.cumsum() - counts)).repeat(counts) + np.arange(counts.sum())
    shared = [
        (text.x, text.y, text.rotation, text.layer, text.flags & _GIVEN_TO_GLYPHS | WHOLE, slant_of(text))
        for text in texts
    ]
    x, y, rotation, layer, flags, slant = np.array(shared, np.float64).T.repeat(counts, axis=1)
    left, top, width, height = glyphs.boxes
    fields = (
        *(x, y, rotation, width, height, -left / width, -top / height, *glyphs.sources),
        *(glyphs.colors, layer, flags + glyphs.flags, glyphs.texture_ids, slant * height),
    )
    for row, values in zip(table, fields, strict=True):
        row[columns] = values
