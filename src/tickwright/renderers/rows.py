"""A scene's items as one table in drawing order, with a column of numbers for each thing drawn."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.effects import Shading
from tickwright.frame.looks import FLIP_X, FLIP_Y, NEAREST, SCREEN, TRANSPOSE, Y_SORT
from tickwright.frame.packet import Floats, Rgba, Sprites, Stamp, Text
from tickwright.frame.resources import Texture
from tickwright.renderers.glyphs import Glyphs, slant_of

if TYPE_CHECKING:
    from tickwright.renderers.figures import Placing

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
FIGURES = POLYGON | CHUNK
KINDS = SOLID | BOX | FIGURES
_GIVEN = SOLID - 1
_GIVEN_TO_GLYPHS = _GIVEN & ~(FLIP_X | FLIP_Y | TRANSPOSE | NEAREST)


def pack(color: Rgba) -> int:
    """Return a colour as the little-endian word of its RGBA bytes."""
    return int(color[0]) | int(color[1]) << 8 | int(color[2]) << 16 | int(color[3]) << 24


class Painted(Protocol):
    """What every item of one row has."""

    color: Rgba
    layer: int
    flags: int


class Rows:
    """Gathers what items are made of, in their order. `items.py` says which item adds what.

    REFERENCE is a key of `textures`, or an index of `figures`. MATERIAL counts `materials` from 1.
    """

    def __init__(self, texts: list[Text], glyphs: Glyphs | None) -> None:
        self.textures: dict[int, Texture] = {each.id: each for each in glyphs.textures} if glyphs else {}
        self.figures: list[Placing] = []
        self.materials: list[Shading | None] = []
        self._texts, self._glyphs = texts, glyphs
        self._count = 0
        self._singles: list[tuple[float, ...]] = []
        self._places: list[int] = []
        self._batches: list[tuple[slice, Sprites, int]] = []
        """Each with its columns, and the number of materials before its own."""
        self._text_starts: list[int] = []
        self._sort_ys: list[tuple[slice, float | Floats]] = []
        """The columns that sort by another y than their own."""

    def add_stamp(self, item: Stamp) -> None:
        """Add one picture, or a plain rectangle."""
        reference = 0
        if item.texture is not None:
            reference = item.texture.id
            self.textures[reference] = item.texture
        shape = (item.x, item.y, item.rotation, item.width, item.height, *item.pivot, *item.source)
        self._add(item, 0, shape, reference)

    def add_box(
        self,
        item: Painted,
        x: float,
        y: float,
        width: float,
        height: float,
        rotation: float = 0,
        radius: float = 0,
        stroke: float = 0,
    ) -> None:
        """Add a rectangle around (x, y) with smooth edges. With a `stroke` it is an outline."""
        self._add(item, BOX, (x, y, rotation, width, height, 0.5, 0.5, radius, stroke, 0, 0), 0)

    def add_figure(self, item: Painted, kind: int, sort_y: float, placing: Placing) -> None:
        """Add a figure, whose `kind` is one of FIGURES."""
        self._add(item, kind, (0, sort_y, 0, 0, 0, 0, 0, 0, 0, 0, 0), len(self.figures))
        self.figures.append(placing)

    def add_sprites(self, item: Sprites) -> None:
        """Add many pictures."""
        self._batches.append((self._reserve(len(item.positions), item.sort_ys), item, len(self.materials)))
        self.textures.update((texture.id, texture) for texture in item.textures)
        self.materials += item.materials

    def add_text(self, item: Text) -> None:
        """Add the glyphs of the next of the texts."""
        assert self._glyphs is not None
        count = self._glyphs.counts[len(self._text_starts)]
        self._text_starts.append(self._reserve(count, item.sort_y).start)

    def in_order(self) -> tuple[Table, Table]:
        """Return the tables of the world and of the screen, each from back to front."""
        table = self._table()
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

    def _add(self, item: Painted, kind: int, shape: tuple[float, ...], reference: int) -> None:
        self._singles.append((*shape, pack(item.color), item.layer, item.flags & _GIVEN | kind, reference, 0))
        self._places.append(self._count)
        self._count += 1

    def _reserve(self, count: int, sort_ys: float | Floats | None) -> slice:
        columns = slice(self._count, self._count + count)
        self._count += count
        if sort_ys is not None:
            self._sort_ys.append((columns, sort_ys))
        return columns

    def _table(self) -> Table:
        is_tall = self.materials or any(sprites.flashes is not None for _, sprites, _ in self._batches)
        whole = np.empty((MATERIAL + 1 if is_tall else _FIELDS, self._count))
        table, whole[_FIELDS:] = whole[:_FIELDS], 0
        if self._singles:
            table[:, self._places] = np.array(self._singles, np.float64).T
        for columns, sprites, earlier in self._batches:
            _fill(table[:, columns], sprites)
            if sprites.flashes is not None:
                whole[FLASH, columns] = _flash_words(sprites.flashes, sprites.flash_colors)
            if sprites.materials and (numbers := sprites.material_numbers) is not None:
                whole[MATERIAL, columns] = np.where(numbers, numbers + earlier, 0) if earlier else numbers
        if self._glyphs is not None:
            _fill_glyphs(table, self._texts, self._text_starts, self._glyphs)
        return whole


def table_of(sprites: Sprites) -> Table:
    """Return the table of some sprites alone, in their own order."""
    table = np.empty((_FIELDS, len(sprites.positions)))
    _fill(table, sprites)
    return table


def _flash_words(amounts: Floats, colors: NDArray[np.uint8] | None) -> NDArray[np.uint32]:
    """Return flashes as colours whose alpha is the amount, and 0 where there is none."""
    words = np.uint32(0xFFFFFFFF) if colors is None else np.ascontiguousarray(colors).view("<u4")[:, 0]
    alphas = (np.fmin(np.fmax(amounts, 0), 1) * (words >> 24) + 0.5).astype(np.uint32)
    return np.where(alphas, words & 0xFFFFFF | alphas << 24, 0)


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
