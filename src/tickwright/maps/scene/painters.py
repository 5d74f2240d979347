"""Putting the visible part of a layer into a frame, at a cost that does not depend on the size of the map."""

from __future__ import annotations

import copy
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tickwright.assets.image import Image, source_of, texture_of
from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.frame import looks, packet
from tickwright.frame.packet import ChunkDraw, Item, Sprites
from tickwright.frame.resources import Chunk
from tickwright.graphics.text import Text, text_item
from tickwright.graphics.typesetter import Typesetter
from tickwright.maps.prepared.blocks import Block, TileBlock
from tickwright.maps.prepared.grid import Grid
from tickwright.maps.prepared.map import PreparedLayer
from tickwright.maps.prepared.objects import PreparedObject
from tickwright.maps.prepared.options import Options, read_options
from tickwright.maps.tiled.model import CHUNK, Cells, ChunkKey

_MAX_BUILT_BLOCKS = 512
_MAX_REPEATS = 512  # along each axis
_ACROSS = {"left": 0.0, "justify": 0.0, "center": 0.5, "right": 1.0}
_DOWN = {"top": 0.0, "center": 0.5, "bottom": 1.0}


class LayerStyle(NamedTuple):
    """Where a layer's origin is in the world, and how it is drawn."""

    x: float
    y: float
    color: Color
    layer: int
    flags: int


class Painter:
    """Draws some blocks, and keeps the items until the style changes or an animation moves on."""

    def __init__(self, blocks: Sequence[Block] = ()) -> None:
        self._blocks = blocks
        self._items: list[Item] = []
        self._style: LayerStyle | None = None
        self._due = 0.0
        self._twins: list[Self] = []

    def for_camera(self, index: int) -> Self:
        """Return the painter for a camera. Each remembers its own view, and they share what they build."""
        while len(self._twins) < index:
            self._twins.append(copy.copy(self))
            self._twins[-1]._twins = []
        return self._twins[index - 1] if index else self

    def items(self, view: Rect, style: LayerStyle, milliseconds: float) -> list[Item]:
        """Return what to draw for a view of the world. The caller must not change the list."""
        if style != self._style or milliseconds >= self._due:
            self._style = style
            self._items = [_item(block, block.mesh(milliseconds), style) for block in self._blocks]
            changes = (cycle.at(milliseconds)[1] for block in self._blocks for cycle in block.cycles)
            self._due = min(changes, default=math.inf)
        return self._items


class TilePainter(Painter):
    """Draws the chunks that the view touches, and looks for them again only when it crosses to others."""

    def __init__(self, prepared: PreparedLayer, chunks: dict[ChunkKey, Cells]) -> None:
        super().__init__()
        self._prepared, self._palette = prepared, prepared.palette
        self._chunks = chunks
        self._overhang = copy.copy(prepared.overhang)
        self._included = {0}
        self._centered: bool = prepared.options.get("ysort", False)
        self._prebuilt = dict(prepared.blocks)
        self._skewed = prepared.skewed
        self._built: dict[ChunkKey, TileBlock] = {}
        self._joined: list[ChunkKey] = []
        self._window: tuple[float, ...] | None = None
        grid = self._palette.grid
        cells_per_step = CHUNK if grid.is_rectangular else CHUNK // 4
        self._step = grid.width * cells_per_step, grid.height * cells_per_step

    def changed(self, key: ChunkKey, cells: set[int]) -> None:
        """Note that a chunk has been given some tiles, or 0."""
        for cell in cells - self._included:
            self._overhang.include(cell)
            self._included.add(cell)
        self._prebuilt.pop(key, None)
        self._built.pop(key, None)
        self._window = self._skewed = None
        if key in self._joined:
            self._joined = []
        for twin in self._twins:
            twin.changed(key, cells)

    def items(self, view: Rect, style: LayerStyle, milliseconds: float) -> list[Item]:
        (width, height), overhang = self._step, self._overhang
        x, y = view[0] - style[0], view[1] - style[1]
        window = (
            (x - overhang.right) // width,
            (y - overhang.bottom) // height,
            (x + view[2] + overhang.left) // width + 1,
            (y + view[3] + overhang.top) // height + 1,
        )
        if window != self._window:
            self._window = window
            left, top, right, bottom = window
            area = Rect(left * width, top * height, (right - left) * width, (bottom - top) * height)
            if self._skewed is None:
                drawn = self._prepared.drawn_chunks(self._chunks)
                self._show(chunks_touching(self._palette.grid, drawn, area), style)
            elif (blocks := self._skewed.touching(area)) != self._blocks:
                self._exchange(blocks, style)
        return super().items(view, style, milliseconds)

    def _exchange(self, blocks: Sequence[Block], style: LayerStyle) -> None:
        """Show other blocks. Those that stay keep their items, unless something else has changed too."""
        if style == self._style and not any(block.cycles for block in blocks):
            known = dict(zip(self._blocks, self._items, strict=True))
            self._items = [known.get(block) or _item(block, block.mesh(0.0), style) for block in blocks]
        else:
            self._style = None
        self._blocks = blocks

    def _show(self, keys: list[ChunkKey], style: LayerStyle) -> None:
        if keys and self._overhang.interleaves and not self._centered:
            if len(self._joined) > 2 * len(keys) or not set(keys).issubset(self._joined):
                self._joined = keys
                self._blocks = [self._prepared.block(keys, self._chunks, centered=False)]
            self._style = None
        else:
            self._joined = []
            self._exchange([self._block(key) for key in self._palette.grid.chunk_order(keys)], style)
            if len(self._built) > len(keys) + _MAX_BUILT_BLOCKS:
                self._built = {key: self._built[key] for key in keys if key in self._built}

    def _block(self, key: ChunkKey) -> TileBlock:
        block = self._prebuilt.get(key) or self._built.get(key)
        if block is None:
            block = self._built[key] = self._prepared.block([key], self._chunks, self._centered)
        return block


class SceneryPainter(Painter):
    """Draws the objects of a layer that have no entities."""

    def __init__(
        self,
        block: Block | None,
        texts: Sequence[PreparedObject],
        options: Options,
        setter: Typesetter,
        file: str,
    ) -> None:
        super().__init__([block] if block else [])
        self._setter, self._file = setter, file
        self._texts = [(prepared, Text(**text_arguments(prepared, options))) for prepared in texts]
        self._text_items: list[packet.Text] = []
        self._made_for: object = None
        for prepared, text in self._texts:  # A missing font is an error of loading, not of drawing.
            text_item(text, setter, f"{self._file}: object {prepared.data.id}")

    def items(self, view: Rect, style: LayerStyle, milliseconds: float) -> list[Item]:
        is_animated = any(item.time is not None for item in self._text_items)
        if is_animated or self._made_for != (style, self._setter.revision):
            self._made_for = style, self._setter.revision
            self._text_items = [self._text_item(prepared, text, style) for prepared, text in self._texts]
        return [*super().items(view, style, milliseconds), *self._text_items]

    def _text_item(self, prepared: PreparedObject, text: Text, style: LayerStyle) -> packet.Text:
        item = text_item(text, self._setter, f"{self._file}: object {prepared.data.id}")
        item.x, item.y = text_anchor(prepared, style)
        item.color = tinted(text.color, style.color, prepared.data.opacity)
        item.rotation, item.layer, item.flags = prepared.data.rotation, style.layer, style.flags
        return item


class ImagePainter(Painter):
    """Draws the image of an image layer, as often as it takes to fill the view along a repeated axis."""

    def __init__(self, image: Image, repeat: tuple[bool, bool], size: Vec2 | None) -> None:
        super().__init__()
        self._image, self._size = image, size
        self._repeat = repeat
        self._counts = (0, 0)
        self._copies: Chunk | None = None

    def items(self, view: Rect, style: LayerStyle, milliseconds: float) -> list[Item]:
        image, x, y = self._image, style.x, style.y
        width, height = size = self._size or image.size
        if not math.isfinite(sum(view)):
            return []
        columns = rows = 1
        if self._repeat[0]:
            x += (view.x - x) // width * width
            columns = min(_MAX_REPEATS, math.ceil(view.width / width) + 1)
        if self._repeat[1]:
            y += (view.y - y) // height * height
            rows = min(_MAX_REPEATS, math.ceil(view.height / height) + 1)
        if self._copies is None or (columns, rows) != self._counts:
            self._counts = columns, rows
            quads = looks.new_looks(columns * rows)
            quads["texture"], quads["size"], quads["pivot"] = texture_of(image).id, size, 0
            quads["source"] = source_of(image)
            places = np.indices((columns, rows)).reshape(2, -1).T * size
            self._copies = Chunk(places, quads, [texture_of(image)])
        return [ChunkDraw(self._copies, x, y, style.color, style.layer, style.flags & ~looks.Y_SORT)]


def chunks_touching(grid: Grid, present: Collection[ChunkKey], area: Rect) -> list[ChunkKey]:
    """Return those of some chunks whose cells may lie in an area, row by row."""
    if not math.isfinite(sum(area)):
        return []
    x0, y0, x1, y1 = (cell // CHUNK for cell in grid.span(area.x, area.y, area.right, area.bottom))
    if (x1 - x0 + 1) * (y1 - y0 + 1) > len(present):
        keys = sorted(
            (key for key in present if x0 <= key[0] <= x1 and y0 <= key[1] <= y1), key=lambda k: k[::-1]
        )
    else:
        keys = [(x, y) for y in range(y0, y1 + 1) for x in range(x0, x1 + 1) if (x, y) in present]
    if grid.is_rectangular:  # the same test as below, without making a rectangle for each
        right, bottom = area.right / (grid.width * CHUNK), area.bottom / (grid.height * CHUNK)
        left, top = area.x / (grid.width * CHUNK) - 1, area.y / (grid.height * CHUNK) - 1
        return [key for key in keys if left < key[0] < right and top < key[1] < bottom]
    return [key for key in keys if area.overlaps(grid.bounds((key[0] * CHUNK, key[1] * CHUNK, CHUNK, CHUNK)))]


def text_pivot(prepared: PreparedObject) -> tuple[float, float]:
    """Return the point of a text object's box, in fractions, that its words are aligned to."""
    assert prepared.data.text is not None
    return _ACROSS[prepared.data.text.horizontal], _DOWN[prepared.data.text.vertical]


def tinted(color: Color, tint: Color, opacity: float = 1.0) -> Color:
    """Multiply two colours and an opacity."""
    red, green, blue, alpha = (a * b / 255 for a, b in zip(color, tint, strict=True))
    return Color(round(red), round(green), round(blue), round(alpha * opacity))


def text_anchor(prepared: PreparedObject, style: LayerStyle) -> Vec2:
    """Return the point in the world that a text object's words are aligned to."""
    pivot = text_pivot(prepared)
    offset = Vec2((pivot[0] - 0.5) * prepared.size.x, (pivot[1] - 0.5) * prepared.size.y)
    return prepared.position + offset.rotated(prepared.data.rotation) + style[:2]


def text_arguments(prepared: PreparedObject, layer: Options) -> dict[str, Any]:
    """Return the arguments of a text object's `Text`. Its own properties count over those of its layer."""
    text, pivot, options = prepared.data.text, text_pivot(prepared), layer | read_options(prepared.properties)
    assert text is not None
    return {
        "text": text.text,
        "font": options.get("font"),
        "size": text.size,
        "weight": 700 if text.is_bold else 400,
        "color": text.color,
        "outline": options.get("outline", 0.0),
        "outline_color": options.get("outlinecolor", "#000000"),
        "align": "center" if pivot[0] == 0.5 else "right" if pivot[0] else "left",
        "wrap": prepared.size.x if text.wrap else 0.0,
        "markup": options.get("markup", False),
        "translate": options.get("translate", True),
        "pivot": pivot,
    }


def _item(block: Block, mesh: Chunk, style: LayerStyle) -> Item:
    x, y = block.origin.x + style.x, block.origin.y + style.y
    if not style.flags & looks.Y_SORT:
        return ChunkDraw(mesh, x, y, style.color, style.layer, style.flags)
    quads = mesh.looks.copy()
    quads["tint"] = quads["tint"] * (np.array(style.color) / 255) + 0.5
    quads["layer"] = style.layer
    quads["flags"] |= style.flags
    positions = (mesh.positions + np.array((x, y))).astype(np.float32)
    quads.flags.writeable = positions.flags.writeable = False
    return Sprites(positions, quads, mesh.textures, mesh.rotations)
