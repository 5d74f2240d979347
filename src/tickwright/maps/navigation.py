"""The grid that follows a map's tiles."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2
from tickwright.maps.blocked import blocked_cells, watch
from tickwright.maps.tiled.model import CellRect
from tickwright.navigation.grid import NavGrid, check_size
from tickwright.navigation.terrain import Flags, Floats, Terrain
from tickwright.state.declaration import State
from tickwright.state.kept import Saved, Stage, kept_as, restores

if TYPE_CHECKING:
    from tickwright.maps.tile_map import TileMap


@kept_as("map grid")
class MapGrid(NavGrid):
    """Its state is what game code has changed. The rest is read from the map when it is next needed."""

    declared_state = (
        State("terrain", "_terrain", clock=None),
        State("map", "_map"),
        State("overrides", "_overrides", default=None),
        State("costs", "_costs", default=None),
    )

    _tiles: Flags | None = None
    """The cells that tiles block, but for `_edited`."""
    _edited: tuple[int, int, int, int] | None = None
    """The left, top, right and bottom of the cells that have changed since they were read."""
    _made_from: tuple[object, object] | None = None
    _watched: TileMap | None = None

    def __init__(self, level: TileMap) -> None:
        if level.orientation != "orthogonal":
            raise ValueError(f"{level} is {level.orientation}, and only an orthogonal map has navigation.")
        self._map = level
        self._overrides: NDArray[np.int8] | None = None
        """1 where game code has blocked a cell that no tile does, and -1 where it has opened one."""
        self._costs: Floats | None = None
        self._current()

    def _current(self) -> Terrain:
        tiles, made = self._current_tiles(), self._made_from
        if made is None or made[0] is not self._overrides or made[1] is not self._costs:
            overrides = self._overrides if _fits(self._overrides, tiles) else None
            costs = self._costs if _fits(self._costs, tiles) else None
            blocked = tiles.copy() if overrides is None else tiles + overrides > 0
            self._terrain = Terrain(blocked, costs, Vec2(*self._map.bounds[:2]), self._map.tile_size)
            self._made_from = self._overrides, self._costs
        return self._terrain

    def _change(self, blocked: Flags, costs: Floats | None) -> None:
        if blocked is not self._terrain.blocked:
            overrides = blocked.astype(np.int8) - self._current_tiles()
            self._overrides = overrides if overrides.any() else None
        self._costs = costs

    def _current_tiles(self) -> Flags:
        level = self._map
        if self._watched is not level:
            watch(level, self._note_edit)
            self._watched, self._tiles = level, None
        left, top, columns, rows = level.cells
        if self._tiles is None:
            check_size(rows, columns, str(level))
            self._tiles, self._made_from = blocked_cells(level), None
        elif self._edited is not None:
            x, y = max(self._edited[0], left), max(self._edited[1], top)
            right, bottom = min(self._edited[2], left + columns), min(self._edited[3], top + rows)
            if x < right and y < bottom:
                fresh = blocked_cells(level, (x, y, right - x, bottom - y))
                self._tiles[y - top : bottom - top, x - left : right - left], self._made_from = fresh, None
        self._edited = None
        return self._tiles

    def _note_edit(self, block: CellRect | None) -> None:
        if block is None:
            self._tiles = None
            return
        x, y, columns, rows = block
        left, top, right, bottom = self._edited or (x, y, x, y)
        self._edited = min(left, x), min(top, y), max(right, x + columns), max(bottom, y + rows)

    @restores(Stage.RENEW)
    def _renew(self, _saved: Saved) -> None:
        self._tiles = self._edited = self._made_from = self._watched = None


def _fits(values: NDArray[Any] | None, tiles: Flags) -> bool:
    """A reload may give the map another size."""
    return values is not None and values.shape == tiles.shape
