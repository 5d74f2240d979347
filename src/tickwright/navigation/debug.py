"""The debug view: what the crowd sees, drawn over the scene."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.core.color import Color
from tickwright.core.math import atan2
from tickwright.navigation.columns import column
from tickwright.navigation.grid import NavGrid, terrain_of
from tickwright.navigation.points import unit
from tickwright.navigation.pursuit import Pursuit
from tickwright.navigation.routes import Routes
from tickwright.navigation.terrain import Floats, Indices, Terrain
from tickwright.world.column import Rows, gather
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.graphics import Camera, Frame

WALL, COSTLY, CHEAP, PATH, ROUTE, AGENT = (
    "#f8514955",
    "#d2992250",
    "#3fb95050",
    "#f2e15c",
    "#56d4dd",
    "#f778ba",
)
FIELDS = ("#58a6ffb0", "#5fd38db0", "#bc8cffb0", "#ffa657b0")
MAX_AGENTS = 2000
MAX_ARROWS = 10_000
_LAYER = 999_999_999


class DebugView:
    """Draws what one camera has in view."""

    def __init__(self, frame: Frame, camera: Camera) -> None:
        self._frame, self._view, self._thin = frame, camera.visible_rect, 1 / camera.zoom
        self._on_top: dict[str, Any] = {"layer": camera.layers[-1] if camera.layers else _LAYER, "lit": False}

    def draw_grid(self, grid: NavGrid, fields: list[Pursuit]) -> None:
        """Shade the cells, and draw the fields' arrows and the latest paths."""
        terrain = terrain_of(grid)
        cells = self._cells_in_view(terrain)
        is_wall = terrain.walls[cells]
        costs = 1.0 if terrain.cell_costs is None else terrain.cell_costs[cells]
        for color, chosen in (
            (WALL, is_wall),
            (COSTLY, ~is_wall & (costs > 1)),
            (CHEAP, ~is_wall & (costs < 1)),
        ):
            self._boxes(np.column_stack(terrain.center(cells[chosen])), color, size=terrain.cell_size)
        for number, field in enumerate(fields):
            if field.layout == terrain.layout and len(cells) <= MAX_ARROWS:
                self._arrows(terrain, field, cells, FIELDS[number % len(FIELDS)])
        for path in grid._shown_paths:
            self._frame.polyline(path, PATH, width=2 * self._thin, **self._on_top)

    def draw_agents(self, world: World, rows: Rows, routes: Routes | None) -> None:
        """Outline the agents, and draw their own routes."""
        for number, points in routes.points.items() if routes else ():
            if points and (entity := world.entity_with_id(number)):
                self._frame.polyline(
                    [*points, entity.drawn_position], ROUTE, width=2 * self._thin, **self._on_top
                )
        places, radii = world.drawn(rows).positions, gather(column(world, "radius"), rows)
        is_near = np.abs(places - self._view.center) - radii[:, None] < np.array(self._view.size) / 2
        for at in (is_near.all(axis=1) & (radii > 0) & (radii < np.inf)).nonzero()[0][:MAX_AGENTS]:
            self._frame.circle(places[at].tolist(), radii.item(at), AGENT, outline=self._thin, **self._on_top)

    def _cells_in_view(self, terrain: Terrain) -> Indices:
        (rows, columns), view, past = terrain.blocked.shape, self._view, np.array([0, 1])
        left, right = np.clip(terrain.along(0, np.array([view.x, view.right])) + past, 0, columns)
        top, bottom = np.clip(terrain.along(1, np.array([view.y, view.bottom])) + past, 0, rows)
        return terrain.cells(np.arange(left, right), np.arange(top, bottom)[:, None]).reshape(-1)

    def _arrows(self, terrain: Terrain, field: Pursuit, cells: Indices, color: str) -> None:
        """An arrow is three strokes that end at its tip."""
        way_x, way_y, lengths = unit(*field.directions[cells, :2].T.astype(float))
        side, has_way = min(terrain.cell_size), lengths > 0
        tips = np.column_stack(terrain.center(cells)) + np.column_stack((way_x, way_y)) * side * 0.28
        angles = np.degrees(atan2(way_y, way_x))[has_way]
        for turn, length in ((0, 0.56), (-30, 0.22), (30, 0.22)):
            size = side * length, self._thin
            self._boxes(tips[has_way], color, size=size, rotations=angles + turn, pivot=(1, 0.5))

    def _boxes(self, places: Floats, color: str, **options: Any) -> None:
        colors = np.tile(Color.parse(color), (len(places), 1))
        self._frame.sprites(None, places, colors=colors, **options, **self._on_top)
