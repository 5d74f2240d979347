"""The shapes that tiles and objects give to physics and light, as plain geometry."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.maps.prepared.merge import merge_cells
from tickwright.maps.prepared.options import Options, Surface, read_options, surface_of
from tickwright.maps.prepared.palette import Palette, TileKind, TilePlacement
from tickwright.maps.tiled.model import CHUNK, GID_MASK, Cells, ChunkKey, ObjectData
from tickwright.maps.tiled.properties import merge

_ROUND_POINTS = 24


class Solid(NamedTuple):
    """One shape. `points` is its outline; a "rect" or an "ellipse" is upright and fills their bounds."""

    form: Literal["rect", "ellipse", "polygon", "polyline"]
    points: tuple[Vec2, ...]
    surface: Surface

    def moved(self, move: Callable[[Vec2], Vec2]) -> Solid:
        """Return the shape with each of its points moved."""
        return make_solid(tuple(map(move, self.points)), self.form, self.surface)

    def edges(self) -> list[tuple[float, ...]]:
        """Return its sides as (x1, y1, x2, y2)."""
        ends = self.points[1:] if self.form == "polyline" else self.points[1:] + self.points[:1]
        return [(*a, *b) for a, b in zip(self.points, ends, strict=False)]


Merged: TypeAlias = tuple[tuple[Solid, bytes], ...]
"""Shapes, each with the blocks of cells that it covers: (x, y, columns, rows) as 32-bit numbers."""


class Band(NamedTuple):
    """The shapes of one row of chunks. They are merged along all of it, so that no floor has a seam."""

    parts: dict[ChunkKey, Merged]
    """The shapes that begin in each chunk."""
    owners: dict[ChunkKey, tuple[ChunkKey, ...]]
    """For each chunk, the parts that reach into it."""


def bounds_of(points: Sequence[Vec2]) -> Rect:
    """Return the box around some points."""
    xs, ys = zip(*points, strict=True)
    return Rect(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def corners_of(x: float, y: float, width: float, height: float) -> tuple[Vec2, ...]:
    """Return the corners of a rectangle, clockwise from the top left."""
    return Vec2(x, y), Vec2(x + width, y), Vec2(x + width, y + height), Vec2(x, y + height)


def make_solid(points: tuple[Vec2, ...], shape: str, surface: Surface) -> Solid:
    """Return an outline as a rectangle or an ellipse if it is an upright one, and else as it is."""
    box = bounds_of(points)
    if shape == "polyline":
        return Solid("polyline", points, surface)
    if shape == "ellipse" and min(abs(points[0].x - box.center.x), abs(points[0].y - box.center.y)) < 1e-6:
        across = points[_ROUND_POINTS // 4]
        if min(abs(across.x - box.center.x), abs(across.y - box.center.y)) < 1e-6:
            return Solid("ellipse", points, surface)
    sides = zip(points, points[1:] + points[:1], strict=True)
    if len(set(points)) == len(points) == 4 and all(a.x == b.x or a.y == b.y for a, b in sides):
        return Solid("rect", corners_of(*box), surface)
    return Solid("polygon", points, surface)


def outline_of(data: ObjectData, project: Callable[[Vec2], Vec2]) -> tuple[Vec2, ...]:
    """Return the outline of a shape object: projected first, and then turned about its position."""
    width, height = data.size
    if data.shape in ("polygon", "polyline"):
        local = data.points or (Vec2(),)
    elif data.shape == "point" or not (width or height):
        local = (Vec2(),)
    elif data.shape in ("ellipse", "capsule"):
        local = tuple(_round_outline(width, height, data.shape == "capsule"))
    else:
        local = corners_of(0, 0, width, height)
    origin = project(data.position)
    points = (origin + (project(data.position + point) - origin).rotated(data.rotation) for point in local)
    return tuple(Vec2(round(x, 6), round(y, 6)) for x, y in points)


def tile_solids(
    kind: TileKind,
    placement: TilePlacement,
    whole: Sequence[Vec2],
    layer: Options,
    own: Options,
    shadows: bool,
) -> tuple[Solid, ...]:
    """Return a tile's collision shapes as they are placed. A solid tile that has none fills `whole`."""
    shapes = [shape for shape in kind.data.shapes if shape.shape not in ("point", "text", "tile")]
    if not shapes:
        surface = surface_of(layer, own, False, shadows)
        return (make_solid(tuple(whole), "polygon", surface),) if surface else ()

    def project(point: Vec2) -> Vec2:
        if kind.tileset.isometric_grid is None:
            return point
        width, height = kind.tileset.isometric_grid
        x, y = point / height
        return Vec2((x - y + 1) * width / 2, (x + y) * height / 2 + kind.image.height - height)

    solids = []
    for shape in shapes:
        surface = surface_of(
            layer, own | read_options(merge(shape.defaults, shape.properties)), True, shadows
        )
        points = tuple(placement.apply(point, kind.image) for point in outline_of(shape, project))
        if surface and len(points) > 1:
            solids.append(make_solid(points, shape.shape, surface))
    return tuple(solids)


class TileSolids:
    """The shapes of the tiles of one layer, and their merging."""

    def __init__(self, palette: Palette, options: Options, only: Container[int] | None = None) -> None:
        self._palette, self._only = palette, only
        self._options = options
        self._of_cell: dict[int, tuple[Solid, ...]] = {0: ()}
        self.reach = 0.0
        """How far any shape met so far sticks out of its cell's box."""

    def of_cell(self, cell: int) -> tuple[Solid, ...]:
        """Return the shapes of a tile, from the top left of its cell's box."""
        if self._only is not None and cell & GID_MASK not in self._only:
            return ()
        if cell not in self._of_cell:
            palette, grid = self._palette, self._palette.grid
            kind = palette.kind(cell)
            own = read_options(kind.tile.properties)
            solids = tile_solids(kind, palette.place(cell), grid.outline(), self._options, own, True)
            for box in (bounds_of(solid.points) for solid in solids):
                self.reach = max(self.reach, -box.x, -box.y, box.right - grid.width, box.bottom - grid.height)
            self._of_cell[cell] = solids
        return self._of_cell[cell]

    def merge(self, chunks: Mapping[ChunkKey, Cells], rows: Container[int] | None = None) -> dict[int, Band]:
        """Join upright rectangles wherever they meet and are alike, in some rows of chunks or in all."""
        bands: dict[int, Band] = {}
        keys = sorted((row, column) for column, row in chunks if rows is None or row in rows)
        for (row, _), run in groupby(enumerate(keys), lambda entry: (entry[1][0], entry[1][1] - entry[0])):
            columns = [column for _, (_, column) in run]
            cells = np.hstack([chunks[column, row] for column in columns])
            self._merge_strip(cells, columns[0], row, bands.setdefault(row, Band({}, {})))
        return bands

    def _merge_strip(self, cells: Cells, first: int, row: int, band: Band) -> None:
        grid = self._palette.grid
        users: dict[Solid, list[int]] = {}
        for cell in np.unique(cells).tolist():
            for solid in self.of_cell(cell):
                users.setdefault(solid, []).append(cell)
        reaches: dict[int, int] = {}
        for solid, values in users.items():
            box = bounds_of(solid.points)
            joins = grid.is_rectangular and solid.form == "rect"
            across = joins and box.width >= grid.width
            down = joins and box.height >= grid.height and not solid.surface.one_way
            blocks = merge_cells(np.isin(cells, values), across, down)
            blocks[:, :2] += first * CHUNK, row * CHUNK
            columns, starts = np.unique(blocks[:, 0] // CHUNK, return_index=True)
            lasts = np.maximum.reduceat(blocks[:, 0] + blocks[:, 2] - 1, starts) // CHUNK
            for column, last, own in zip(
                columns.tolist(), lasts.tolist(), np.split(blocks, starts[1:]), strict=True
            ):
                band.parts[column, row] = (*band.parts.get((column, row), ()), (solid, own.tobytes()))
                reaches[column] = max(last, reaches.get(column, last))
        for column, last in reaches.items():
            for reached in range(column, last + 1):
                band.owners[reached, row] = (*band.owners.get((reached, row), ()), (column, row))

    def laid_out(self, merged: Merged) -> Iterator[Solid]:
        """Yield merged shapes, in the pixels of the layer."""
        grid = self._palette.grid
        for solid, blocks in merged:
            box = bounds_of(solid.points)
            for x, y, columns, rows in np.frombuffer(blocks, np.int32).reshape(-1, 4).tolist():
                left, top = grid.corner(x, y)
                if solid.form == "rect":
                    width = box.width + (columns - 1) * grid.width
                    height = box.height + (rows - 1) * grid.height
                    points = corners_of(left + box.x, top + box.y, width, height)
                else:
                    points = tuple(Vec2(left + x, top + y) for x, y in solid.points)
                yield Solid(solid.form, points, solid.surface)


def _round_outline(width: float, height: float, capsule: bool) -> Iterator[Vec2]:
    radius = Vec2(min(width, height), min(width, height)) / 2 if capsule else Vec2(width, height) / 2
    for step in range(_ROUND_POINTS):
        x, y = Vec2.from_angle((step + 0.5 * capsule) * 360 / _ROUND_POINTS)
        yield Vec2(
            (width - radius.x if x > 0 else radius.x) + x * radius.x,
            (height - radius.y if y > 0 else radius.y) + y * radius.y,
        )
