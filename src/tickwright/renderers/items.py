"""How each kind of item in a packet is drawn. One function with `@draws` teaches a kind to every renderer.

The function says what the item is made of. Sorting, culling, cameras, clips, light and blending then follow.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, TypeAlias, TypeVar

from tickwright.frame.looks import Y_SORT
from tickwright.frame.packet import Box, ChunkDraw, Circle, Item, Line, Polygon, Sprites, Stamp, Text
from tickwright.renderers.figures import place_chunk, place_polygon
from tickwright.renderers.glyphs import TextRaster
from tickwright.renderers.rows import CHUNK, POLYGON, Rows
from tickwright.renderers.transform import Transform

_Kind = TypeVar("_Kind")
_Drawing: TypeAlias = Callable[[Rows, _Kind], None]

_DRAWINGS: dict[type, _Drawing[Any]] = {}


def draws(kind: type[_Kind]) -> Callable[[_Drawing[_Kind]], _Drawing[_Kind]]:
    """Register the function that adds an item of this kind to the rows of a scene."""

    def register(drawing: _Drawing[_Kind]) -> _Drawing[_Kind]:
        _DRAWINGS[kind] = drawing
        return drawing

    return register


def rows_of(items: list[Item], text: TextRaster, world: Transform, screen: Transform) -> Rows:
    """Return the rows of some items."""
    texts = [item for item in items if isinstance(item, Text)]
    rows = Rows(texts, text.glyphs(texts, world, screen) if texts else None)
    for item in items:
        _DRAWINGS[type(item)](rows, item)
    return rows


draws(Stamp)(Rows.add_stamp)
draws(Sprites)(Rows.add_sprites)
draws(Text)(Rows.add_text)


@draws(Box)
def _box(rows: Rows, box: Box) -> None:
    x, y = box.x + box.width / 2, box.y + box.height / 2
    rows.add_box(box, x, y, box.width, box.height, box.rotation, box.radius, box.stroke)


@draws(Circle)
def _circle(rows: Rows, circle: Circle) -> None:
    across = max(2 * circle.radius, 0)
    rows.add_box(circle, circle.x, circle.y, across, across, 0, circle.radius, circle.stroke)


@draws(Line)
def _line(rows: Rows, line: Line) -> None:
    dx, dy = line.x2 - line.x1, line.y2 - line.y1
    angle = math.degrees(math.atan2(dy, dx))
    rows.add_box(line, line.x1 + dx / 2, line.y1 + dy / 2, math.hypot(dx, dy), line.width, angle)


@draws(Polygon)
def _polygon(rows: Rows, polygon: Polygon) -> None:
    sorts = polygon.flags & Y_SORT and len(polygon.points)
    y = float(polygon.points[:, 1].max()) if sorts else 0
    rows.add_figure(polygon, POLYGON, y, partial(place_polygon, polygon))


@draws(ChunkDraw)
def _chunk(rows: Rows, chunk: ChunkDraw) -> None:
    rows.add_figure(chunk, CHUNK, chunk.y, partial(place_chunk, chunk))
