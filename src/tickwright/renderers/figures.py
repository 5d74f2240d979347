"""Figures are what no quad can describe: polygons, and chunks of tiles. Each renderer paints them itself.

In a pass, a figure has one quad, which is its upright box and keeps its place in the order.
"""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import ADDITIVE, FLIP_X, FLIP_Y, LINEAR, NEAREST, TRANSPOSE
from tickwright.frame.packet import ChunkDraw, Polygon, Sprites
from tickwright.frame.resources import Chunk
from tickwright.renderers.mipmaps import Mipmaps, densities
from tickwright.renderers.quads import Clip, Quads, resolve, straighten
from tickwright.renderers.rows import FIGURES, FLAGS, table_of
from tickwright.renderers.transform import Transform

_CHUNK_FLAGS = FLIP_X | FLIP_Y | TRANSPOSE | ADDITIVE | NEAREST | LINEAR
_ZOOMS_KEPT = 8


@dataclass(slots=True, weakref_slot=True, eq=False)
class Tiles:
    """A chunk as quads in its own units. It lives as long as its chunk, so renderers may key caches on it."""

    quads: Quads
    nearest: bool
    bounds: tuple[float, float, float, float]  # left, top, right, bottom
    density: float = 0.0
    """The most texels that any of its quads has for each unit."""
    shrunk: dict[float, Tiles | None] = field(default_factory=dict)
    """Its mipmaps, by scale. None stands for itself."""


@dataclass(slots=True)
class PlacedTiles:
    """A chunk that shows, and where its origin is in the pass's units."""

    tiles: Tiles
    x: float
    y: float


@dataclass(slots=True)
class Outline:
    """A polygon that shows, in physical pixels."""

    points: NDArray[np.float64]
    stroke: float
    closed: bool


Figure: TypeAlias = PlacedTiles | Outline


class Placed(NamedTuple):
    """A figure, with points in physical pixels from which it strays by `margin` at most."""

    figure: Figure
    xs: Sequence[float]
    ys: Sequence[float]
    margin: float


Placing: TypeAlias = Callable[["Figures", Transform], Placed | None]
"""Puts one item's figure into a pass, or returns None if it has nothing to show."""


class Figures:
    """Places the figures of passes, and keeps the quads of chunks from frame to frame."""

    def __init__(self, mipmaps: Mipmaps) -> None:
        self._mipmaps = mipmaps
        self.nearest = False
        """The filter of textures that choose none."""
        self._tiles: weakref.WeakKeyDictionary[Chunk, Tiles] = weakref.WeakKeyDictionary()

    def place(
        self, quads: Quads, placings: list[Placing], transform: Transform, clip: Clip
    ) -> tuple[Quads, dict[int, Figure]]:
        """Give the figures among some quads their boxes, and drop those that do not show."""
        shown: dict[int, Figure] = {}
        keep = quads.flags & FIGURES == 0
        left, top, width, height = clip
        for row in np.flatnonzero(~keep).tolist():
            key = int(quads.reference[row])
            if (placed := placings[key](self, transform)) is None:
                continue
            figure, xs, ys, margin = placed
            if abs(sum(xs)) + abs(sum(ys)) + margin < 1e12:
                x1, y1 = max((min(xs) - margin) // 1, left), max((min(ys) - margin) // 1, top)
                x2 = min((max(xs) + margin) // 1 + 1, left + width)
                y2 = min((max(ys) + margin) // 1 + 1, top + height)
                if x1 < x2 and y1 < y2:
                    quads.shape[:, row] = x1, y1, x2 - x1, 0, 0, y2 - y1
                    shown[key], keep[row] = figure, True
        return quads.where(keep), shown

    def tiles_of(self, chunk: Chunk, scale: float) -> Tiles:
        """Return a chunk as it is drawn at so many pixels to a unit."""
        tiles = self._full_size(chunk)
        if tiles.density <= scale:
            return tiles
        level = 2 ** (round(2 * math.log2(scale)) / 2)
        # Pixel art turns smooth exactly below 1, wherever the nearest level lies.
        scale = min(level, 0.999) if scale < 1 - 1e-9 else level
        if scale not in tiles.shrunk:
            if len(tiles.shrunk) == _ZOOMS_KEPT:
                del tiles.shrunk[next(iter(tiles.shrunk))]
            quads = self._mipmaps.apply(tiles.quads, scale)
            tiles.shrunk[scale] = None if quads is tiles.quads else Tiles(quads, tiles.nearest, tiles.bounds)
        return tiles.shrunk[scale] or tiles

    def _full_size(self, chunk: Chunk) -> Tiles:
        tiles, nearest = self._tiles.get(chunk), self.nearest
        if tiles is None or tiles.nearest != nearest:
            table = table_of(Sprites(chunk.positions, chunk.looks, rotations=chunk.rotations))
            table[FLAGS] = chunk.looks["flags"] & _CHUNK_FLAGS
            quads = resolve(table, {texture.id: texture for texture in chunk.textures}, nearest)
            straighten(quads)
            low, high = quads.bounds()
            bounds = [*low.min(axis=1).tolist(), *high.max(axis=1).tolist()] if len(quads) else [0.0] * 4
            tiles = self._tiles[chunk] = Tiles(quads, nearest, (bounds[0], bounds[1], bounds[2], bounds[3]))
            tiles.density = math.sqrt(densities(quads).max(initial=0))
        return tiles


def place_chunk(item: ChunkDraw, figures: Figures, transform: Transform) -> Placed | None:
    tiles, moved = figures.tiles_of(item.chunk, transform.scale), transform.moved(item.x, item.y)
    x1, y1, x2, y2 = tiles.bounds
    xs, ys = zip(*(moved.apply(x, y) for x in (x1, x2) for y in (y1, y2)), strict=True)
    return Placed(PlacedTiles(tiles, item.x, item.y), xs, ys, 1.0) if len(tiles.quads) else None


def place_polygon(item: Polygon, _figures: Figures, transform: Transform) -> Placed | None:
    points = np.stack(transform.apply(*np.asarray(item.points, np.float64).reshape(-1, 2).T), axis=1)
    stroke = item.stroke * transform.scale if item.stroke > 0 else 0.0
    xs, ys = points.T.tolist()
    placed = Placed(Outline(points, stroke, item.closed or not stroke), xs, ys, stroke / 2 + 1)
    return placed if len(points) > (1 if stroke else 2) else None
