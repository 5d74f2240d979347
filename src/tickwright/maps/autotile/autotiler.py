"""Turning a mask, or an array of terrains, into the ids of tiles that fit together."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.core.errors import suggest
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import to_choice, to_flag, to_whole
from tickwright.files.paths import locate
from tickwright.maps import arrays
from tickwright.maps.arrays import Cell, Ids, Mask
from tickwright.maps.autotile.layouts import CORNERS, LAYOUTS, SIDES
from tickwright.maps.autotile.terrain_sets import TerrainSet, TerrainTile, terrain_sets_of
from tickwright.maps.tiled.model import GID_MASK
from tickwright.maps.tiled.reader import read_tileset_file
from tickwright.state.declaration import Attributes
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

_Terrains = NDArray[np.uint8]
_AROUND = ((0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1))
_SIDE_COSTS = 256 * np.array((3, 1) * 4) + (128, 8, 32, 2, 16, 1, 64, 4)
"""A wrong side shows more than a wrong corner. Ties go one way, to the top first, so a ledge looks even."""


class AutotileOptions(TypedDict, total=False):
    """What every way to make an `Autotiler` takes. See its attributes."""

    empty: int
    seed: int
    joins_border: bool


@kept_as("Autotiler")
class Autotiler(Sealed):
    """Chooses tiles that fit their neighbours. Get one from `from_sheet`, `from_tileset` or a map.

    It keeps nothing about a map, and gives the same tiles for the same cells on every machine. Where the
    set has no tile that fits, it takes the one that comes nearest.
    """

    declared_state = (
        Attributes(public="steps", private=None),
        Kept("terrain set", "_set"),
        *(Kept(name, clock="steps") for name in ("empty", "seed", "joins_border")),
    )

    terrains: tuple[str, ...]
    """The names of its terrains, which count from 1."""
    ids: tuple[int, ...]
    """The ids of its tiles, as for the `solid` of `scene.create_map`."""
    empty: int
    """The id for a cell that has no terrain: -1 for no tile, or that of a floor, say."""
    seed: int
    """With a cell's place, it chooses among the tiles that fit equally well."""
    joins_border: bool
    """Whether terrain at the border of the map is drawn as if it went on outside."""

    def __init__(
        self, terrain_set: TerrainSet, *, empty: int = -1, seed: int = 0, joins_border: bool = True
    ) -> None:
        if not isinstance(terrain_set, TerrainSet):
            raise TypeError("an Autotiler comes from from_sheet, from_tileset or a map's autotiler(name)")
        if not any(any(tile.sides) for tile in terrain_set.tiles):
            raise ValueError(f"the terrain set {terrain_set.name!r} has no tiles that are marked")
        tiles = sorted({tile.id: tile for tile in terrain_set.tiles}.values())
        self.terrains, self.ids = terrain_set.terrains, tuple(tile.id for tile in tiles)
        self.empty, self.seed = (
            to_whole(empty, "empty", -1, GID_MASK),
            to_whole(seed, "seed", -(2**63), 2**64),
        )
        self.joins_border = to_flag(joins_border, "joins_border")
        self._set = terrain_set
        self._ids = np.array(self.ids, np.int32)
        self._chances = np.array([tile.probability for tile in tiles])
        sides = np.array([tile.sides for tile in tiles], np.uint8)
        self._has_sides, self._has_corners = bool(sides[:, ::2].any()), bool(sides[:, 1::2].any())
        self._counts = np.array((self._has_sides, self._has_corners) * 4)
        # Inside, a terrain is known by its height: where two meet, the higher one has the outline.
        self._heights = _heights(sides, len(self.terrains), self._has_sides and self._has_corners)
        self._sides = self._heights[sides]
        self._ground = int(len(self.terrains) > 1 and sides[:, self._counts].all())
        self._fitting: dict[int, tuple[Ids, NDArray[np.uint64]]] = {}

    @classmethod
    def from_sheet(
        cls,
        layout: str | Sequence[Sequence[int]],
        *,
        first: int = 0,
        columns: int | None = None,
        **options: Unpack[AutotileOptions],
    ) -> Autotiler:
        """Describe a plain sheet of 16 or 47 tiles, by the name of its layout or by rows of bit masks.

        If the layout is a part of a larger sheet, give the id of its top left tile as `first`, and the
        number of `columns` of the whole sheet.
        """
        if isinstance(layout, str):
            layout = LAYOUTS[to_choice(layout, "layout", tuple(LAYOUTS))]
        masks = arrays.to_ids(layout, "a layout")
        if masks.min() < -1 or masks.max() > SIDES | CORNERS:
            raise ValueError("a layout holds bit masks from 0 to 255, and -1 where it has no tile")
        first = to_whole(first, "first", 0, GID_MASK // 2)
        width = masks.shape[1] if columns is None else to_whole(columns, "columns", masks.shape[1], 8192)
        if columns is not None and first % width + masks.shape[1] > width:
            raise ValueError(
                f"a layout {masks.shape[1]} wide does not fit in {width} columns from tile {first}"
            )
        tiles = [
            TerrainTile(first + y * width + x, tuple(int(masks[y, x]) >> bit & 1 for bit in range(8)))
            for y, x in np.argwhere(masks >= 0).tolist()
        ]
        return cls(TerrainSet("sheet", ("terrain",), tuple(tiles)), **options)

    @classmethod
    def from_tileset(
        cls, path: str | os.PathLike[str], name: str | None = None, **options: Unpack[AutotileOptions]
    ) -> Autotiler:
        """Read a terrain set from a Tiled tileset's file. `name` is needed only if it has several.

        As with `open`, the path starts from the working directory, which is a running game's folder.
        """
        file = locate(Path.cwd(), path)
        sets = terrain_sets_of(read_tileset_file(file, Path.cwd())[0])
        return cls(choose_set(sets, name, os.fspath(path)), **options)

    def __repr__(self) -> str:
        return f"<Autotiler of {len(self.ids)} tiles: {', '.join(self.terrains)}>"

    def tiles(self, terrain: ArrayLike, *, origin: Cell = (0, 0)) -> Ids:
        """Return the tile ids for a (rows, columns) mask, or for an array of terrains' numbers, 0 for none.

        In a mask, true is the highest terrain and false is the ground. `origin` is the first cell's place.
        """
        given = arrays.to_grid(terrain, "terrain")
        if given.dtype.kind == "b":
            heights = np.where(given, np.uint8(len(self.terrains)), np.uint8(self._ground))
        elif given.dtype.kind not in "iu":
            raise TypeError(f"terrain must hold booleans or whole numbers, not values of type {given.dtype}")
        elif (unknown := (given < 0) | (given > len(self.terrains))).any():
            raise ValueError(
                f"there is no terrain {given[unknown][0]}, at {arrays.first_place(unknown)}. "
                f"They are 1 to {len(self.terrains)}, and 0 is none"
            )
        else:
            heights = self._heights[given]
        wanted = self._wanted(heights)
        ids = np.full(heights.shape, self.empty, np.int32)
        self._choose(ids, wanted, (heights if self._has_sides else wanted.max(2)) > 0, origin)
        return ids

    def paint(
        self, cells: ArrayLike, where: ArrayLike, terrain: bool | int | str = True, *, origin: Cell = (0, 0)
    ) -> Ids:
        """Return tile ids with a terrain painted where a mask is true, and the tiles around mended.

        `terrain` is a name, a number, True for the highest or False for the ground.
        """
        ids = arrays.to_ids(cells, "cells").astype(np.int32)
        brush, height = arrays.to_mask(where, "where", ids.shape), self._height_of(terrain)
        rows = np.minimum(np.searchsorted(self._ids, ids), len(self._ids) - 1)
        is_ours = (self._ids[rows] == ids) & (ids != self.empty)
        had = np.where(is_ours[..., None], self._sides[rows], self._counts * np.uint8(self._ground))
        around = _neighbors(brush, False)
        if self._has_sides:
            heights = np.where(brush, np.uint8(height), np.maximum(had.max(2), 1) * is_ours).astype(np.uint8)
            wanted, has_tile = self._wanted(heights), heights > 0
            changes = brush | (np.any(around, axis=0) & is_ours)
            fits = is_ours & has_tile & (wanted == had).all(2)
        else:
            wanted = had.copy()
            for corner in (1, 3, 5, 7):
                touched = brush | around[corner - 1] | around[corner] | around[(corner + 1) % 8]
                wanted[..., corner][touched] = height
            has_tile, fits = wanted.max(2) > 0, is_ours & (wanted == had).all(2)
            changes = brush | (wanted != had).any(2)
        ids[changes & ~has_tile] = self.empty
        self._choose(ids, wanted, changes & has_tile & ~fits, origin)
        return ids

    def ids_of(self, terrain: int | str) -> tuple[int, ...]:
        """Return the ids of the tiles that the cells of one terrain get, by its name or its number."""
        heights = self._sides.max(1) if self._has_sides else self._sides[:, self._counts].min(1)
        is_whole = self._has_sides | (heights == self._sides.max(1))
        lowest = 1 if self._has_sides else 0  # a lone cell's tile joins nothing, and yet is of the terrain
        return tuple(self._ids[is_whole & (np.maximum(heights, lowest) == self._height_of(terrain))].tolist())

    def _height_of(self, terrain: bool | int | str) -> int:
        if isinstance(terrain, bool | np.bool_):
            return len(self.terrains) if terrain else self._ground
        if isinstance(terrain, str):
            terrain = self.terrains.index(to_choice(terrain, "terrain", self.terrains)) + 1
        return int(self._heights[to_whole(terrain, "terrain", 0, len(self.terrains))])

    def _wanted(self, heights: _Terrains) -> _Terrains:
        """Return the eight terrains that each cell's tile should show.

        With sides, a terrain's outline lies within its own cells. With only corners it lies in the cells
        around them, as in Tiled, since a lone cell would otherwise not show.
        """
        around = _neighbors(heights, None if self.joins_border else self._ground)
        meet = np.minimum if self._has_sides else np.maximum
        wanted = np.zeros((*heights.shape, 8), np.uint8)
        for side in np.flatnonzero(self._counts).tolist():
            shown = meet(heights, around[side])
            if side % 2:
                shown = meet(shown, meet(around[side - 1], around[(side + 1) % 8]))
            wanted[..., side] = shown
        return wanted

    def _choose(self, ids: Ids, wanted: _Terrains, where: Mask, origin: Cell) -> None:
        y, x = where.nonzero()
        patterns = np.ascontiguousarray(wanted[y, x]).view("<u8")[:, 0]
        left, top = arrays.to_cell(origin)
        dice, order = _dice(x + left, y + top, self.seed), np.argsort(patterns, kind="stable")
        distinct, starts = np.unique(patterns[order], return_index=True)
        for pattern, alike in zip(distinct.tolist(), np.split(order, starts[1:]), strict=False):
            choices, ends = self._fit(pattern)
            ids[y[alike], x[alike]] = choices[np.searchsorted(ends, dice[alike] % ends[-1], side="right")]

    def _fit(self, pattern: int) -> tuple[Ids, NDArray[np.uint64]]:
        """Return the tiles that come nearest to some sides, and the running total of their weights."""
        if pattern not in self._fitting:
            wanted = np.frombuffer(pattern.to_bytes(8, "little"), np.uint8)
            costs = ((self._sides != wanted) * _SIDE_COSTS).sum(1)
            best = costs == costs.min()
            chances = self._chances[best]
            weights = np.ceil(chances / chances.max() * 2**24) if chances.max() else np.ones(len(chances))
            self._fitting[pattern] = self._ids[best], np.cumsum(weights.astype(np.uint64))
        return self._fitting[pattern]

    @restores(Stage.LOADED)
    def _work_out(self, saved: Saved) -> None:
        vars(self).clear()
        Autotiler.__init__(self, saved.pop("_set"), **saved)


def choose_set(sets: Sequence[TerrainSet], name: str | None, owner: str) -> TerrainSet:
    """Return the set of a name, or the only one. Raises `LookupError`."""
    names = [each.name for each in sets]
    if name in names or (name is None and len(sets) == 1):
        return sets[0 if name is None else names.index(name)]
    if not sets:
        raise LookupError(f"{owner} has no terrain sets. For a plain sheet, use tw.Autotiler.from_sheet")
    cause = "several terrain sets" if name is None else f"no terrain set {name!r}"
    raise LookupError(f"{owner} has {cause}.{suggest(name or '', names)} Name one of: {', '.join(names)}")


def _heights(sides: _Terrains, count: int, is_mixed: bool) -> _Terrains:
    """Return each terrain's height, by its number. Later terrains lie on earlier ones.

    In a mixed set the tiles tell: only a terrain that lies beneath has a corner without the sides beside it.
    """
    corners = sides[:, 1::2]
    alone = (corners != sides[:, ::2]) | (corners != np.roll(sides[:, ::2], -1, axis=1))
    beneath = np.bincount(corners[alone & is_mixed], minlength=count + 1)[1:] > 0
    heights = np.zeros(count + 1, np.uint8)
    heights[1 + np.argsort(~beneath, kind="stable")] = np.arange(1, count + 1)
    return heights


def _neighbors(cells: NDArray[Any], outside: int | None) -> list[NDArray[Any]]:
    """Return what lies in each direction from each cell. With no value for `outside`, the border goes on."""
    padded = np.pad(cells, 1, "edge") if outside is None else np.pad(cells, 1, constant_values=outside)
    rows, columns = cells.shape
    return [padded[1 + y : 1 + y + rows, 1 + x : 1 + x + columns] for x, y in _AROUND]


def _dice(x: NDArray[np.intp], y: NDArray[np.intp], seed: int) -> NDArray[np.uint64]:
    """Return a well-mixed number for each place. Whole-number arithmetic makes it the same everywhere."""
    mixed = np.full(len(x), seed % 2**64, np.uint64)
    for part in (0, x, y):
        mixed += np.asarray(part, np.int64).astype(np.uint64)
        for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            mixed = (mixed ^ mixed >> np.uint64(29)) * np.uint64(factor) + np.uint64(1)
    return mixed >> np.uint64(11)
