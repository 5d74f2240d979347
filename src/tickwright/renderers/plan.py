"""From a packet to what both renderers draw: sorted, culled and in physical pixels."""

from __future__ import annotations

import math
import weakref
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.compare import are_equal
from tickwright.frame.looks import ADDITIVE, FLIP_X, FLIP_Y, LINEAR, NEAREST, SCREEN, TRANSPOSE, UNLIT
from tickwright.frame.packet import (
    WHITE,
    CameraItems,
    CameraView,
    ChunkDraw,
    ClipGroup,
    Item,
    Packet,
    Polygon,
    Rgba,
    ScenePacket,
    Sprites,
    Stamp,
)
from tickwright.frame.resources import Chunk, Texture
from tickwright.frame.viewport import Viewport
from tickwright.renderers.glyphs import TextRaster
from tickwright.renderers.lighting import SceneLight, light_scene
from tickwright.renderers.quads import Clip, Quads, place, resolve, straighten
from tickwright.renderers.rows import CHUNK, FLAGS, LAYER, POLYGON, Rows, Table, table_of
from tickwright.renderers.transform import ROUNDING, Transform

_CHUNK_FLAGS = FLIP_X | FLIP_Y | TRANSPOSE | ADDITIVE | NEAREST | LINEAR


@dataclass(slots=True, weakref_slot=True, eq=False)
class Tiles:
    """A chunk as quads in its own units. It lives as long as its chunk, so renderers may key caches on it."""

    quads: Quads
    nearest: bool
    bounds: tuple[float, float, float, float]  # left, top, right, bottom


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


@dataclass(slots=True)
class Pass:
    """A camera's world, or a scene's screen. Any `lighting` multiplies the quads that are not UNLIT."""

    quads: Quads
    extras: dict[int, PlacedTiles | Outline]
    transform: Transform
    clip: Clip
    lighting: SceneLight | None = None


@dataclass(slots=True)
class Plan:
    """A whole picture.

    Its `images` are drawn first, in order. From then on, in this picture, each stands in for its texture.
    """

    width: int
    height: int
    clear_color: Rgba
    passes: list[Pass] = field(default_factory=list)
    images: dict[Texture, Plan] = field(default_factory=dict)


class Planner:
    """Makes plans, and keeps what frames share: rasterised text, and the quads of chunks and groups."""

    def __init__(self) -> None:
        self._text = TextRaster()
        self._tiles: weakref.WeakKeyDictionary[Chunk, Tiles] = weakref.WeakKeyDictionary()
        self._groups: list[tuple[object, list[Pass]]] = []
        """The last frame's groups, each with all that its passes depend on."""

    @np.errstate(all="ignore")  # infinities and NaNs from game code go through, and are culled at the end
    def plan(self, packet: Packet) -> Plan:
        """Return the plan of a packet."""
        viewport = packet.viewport
        plan = Plan(viewport.pixel_width, viewport.pixel_height, packet.clear_color)
        earlier, self._groups = self._groups, []
        if min(viewport.clip[2:]) > 0:
            for scene in packet.scenes:
                self._scene(plan, scene, viewport, packet.nearest)
                for group in scene.groups:
                    plan.passes += self._group(group, scene.cameras[0].snap, packet, earlier)
        if cover := _cover(packet):
            whole = (0, 0, plan.width, plan.height)
            plan.passes += self._flat(cover, Transform(), whole, False)
        self._text.end_frame()
        return plan

    def _group(
        self, group: ClipGroup, snap: bool, packet: Packet, earlier: list[tuple[object, list[Pass]]]
    ) -> list[Pass]:
        """Plan a group. One that stands still over a moving world is planned once."""
        viewport, number = packet.viewport, len(self._groups)
        key = [group, viewport, packet.nearest, snap]
        if number < len(earlier) and are_equal(key, earlier[number][0]):
            passes = earlier[number][1]
        else:
            screen = Transform.of_screen(viewport, snap)
            clip = _in_pixels(group.clip, viewport)
            passes = self._flat(group.items, screen, clip, packet.nearest) if min(clip[2:]) > 0 else []
        self._groups.append((key, passes))
        return passes

    def _scene(self, plan: Plan, scene: ScenePacket, viewport: Viewport, nearest: bool) -> None:
        """Add a scene's world as each of its cameras sees it, and then its screen."""
        screen = Transform.of_screen(viewport, scene.cameras[0].snap)
        on_screen: list[Pass] = []
        for index, camera in enumerate(scene.cameras):
            into, frame = plan, viewport
            if (target := camera.target) is not None:
                into = plan.images[target] = Plan(target.width, target.height, (0, 0, 0, 0))
                frame = Viewport.of(None, target.width, target.height)
            world = Transform.of_world(frame, camera)
            self._text.clip = frame.clip
            rows = Rows(_seen_by(index, scene.items), self._text, world, screen)
            in_world, flat = rows.in_order()
            into.passes += self._view(scene, camera, frame, rows, in_world, nearest)
            if index == 0:
                on_screen = self._pass(rows, flat, screen, viewport.clip, nearest)
        plan.passes += on_screen

    def _view(
        self,
        scene: ScenePacket,
        camera: CameraView,
        viewport: Viewport,
        rows: Rows,
        table: Table,
        nearest: bool,
    ) -> list[Pass]:
        """Plan the world as one camera sees it."""
        x, y, width, height = camera.area
        across, down = viewport.size
        clip = _in_pixels((x * across, y * down, width * across, height * down), viewport)
        if camera.area == (0, 0, 1, 1):
            clip = viewport.clip
        if min(clip[2:]) <= 0:
            return []
        passes = []
        if camera.background[3]:
            background = Stamp(None, *clip, pivot=(0, 0), color=camera.background)
            passes += self._flat([background], Transform(), clip, nearest)
        if camera.layers is not None:
            table = table[:, np.isin(table[LAYER], camera.layers)]
        if camera.hidden_layers:
            table = table[:, ~np.isin(table[LAYER], camera.hidden_layers)]
        world = Transform.of_world(viewport, camera)
        for step in self._pass(rows, table, world, clip, nearest):
            if tuple(scene.ambient[:3]) != WHITE[:3]:
                step.lighting = light_scene(scene, world, viewport, clip)
                if step.lighting is None:
                    step.quads = step.quads.tinted((*scene.ambient[:3], 255), step.quads.flags & UNLIT == 0)
            passes.append(step)
        return passes

    def _flat(self, items: list[Item], transform: Transform, clip: Clip, nearest: bool) -> list[Pass]:
        """Plan items that no camera looks at and no light reaches."""
        self._text.clip = clip
        rows = Rows(items, self._text, transform, transform)
        return [
            step for table in rows.in_order() for step in self._pass(rows, table, transform, clip, nearest)
        ]

    def _pass(self, rows: Rows, table: Table, transform: Transform, clip: Clip, nearest: bool) -> list[Pass]:
        """Return the pass of a table, unless nothing of it shows."""
        if not (table.size and transform.is_usable):
            return []
        step = Pass(place(resolve(table, rows.textures, nearest), transform, clip), {}, transform, clip)
        if rows.extras:
            self._place_extras(step, rows.extras, nearest)
        return [step] if len(step.quads) else []

    def _place_extras(self, step: Pass, extras: list[Polygon | ChunkDraw], nearest: bool) -> None:
        """Give polygons and chunks their upright boxes as shapes, and drop those that do not show."""
        quads, transform = step.quads, step.transform
        keep = np.ones(len(quads), bool)
        left, top, width, height = step.clip
        for row in np.flatnonzero(quads.flags & (POLYGON | CHUNK)).tolist():
            key = int(quads.reference[row])
            item = extras[key]
            extra: PlacedTiles | Outline
            if isinstance(item, ChunkDraw):
                extra = PlacedTiles(self._tiles_of(item.chunk, nearest), item.x, item.y)
                x1, y1, x2, y2 = extra.tiles.bounds
                moved = transform.moved(item.x, item.y)
                xs, ys = zip(*(moved.apply(x, y) for x in (x1, x2) for y in (y1, y2)), strict=True)
                margin, keep[row] = 1.0, len(extra.tiles.quads) > 0
            else:
                points = np.asarray(item.points, np.float64).reshape(-1, 2) @ _matrix(transform)
                points += transform.x, transform.y
                stroke = item.stroke * transform.scale if item.stroke > 0 else 0.0
                extra = Outline(points, stroke, item.closed or not stroke)
                xs, ys = points.T.tolist()
                margin, keep[row] = stroke / 2 + 1, len(points) > (1 if stroke else 2)
            if keep[row] and abs(sum(xs)) + abs(sum(ys)) + margin < 1e12:
                x1, y1 = max((min(xs) - margin) // 1, left), max((min(ys) - margin) // 1, top)
                x2 = min((max(xs) + margin) // 1 + 1, left + width)
                y2 = min((max(ys) + margin) // 1 + 1, top + height)
                if x1 < x2 and y1 < y2:
                    quads.shape[:, row] = x1, y1, x2 - x1, 0, 0, y2 - y1
                    step.extras[key] = extra
                    continue
            keep[row] = False
        step.quads = quads.where(keep)

    def _tiles_of(self, chunk: Chunk, nearest: bool) -> Tiles:
        tiles = self._tiles.get(chunk)
        if tiles is None or tiles.nearest != nearest:
            table = table_of(Sprites(chunk.positions, chunk.looks, rotations=chunk.rotations))
            table[FLAGS] = chunk.looks["flags"] & _CHUNK_FLAGS
            quads = resolve(table, {texture.id: texture for texture in chunk.textures}, nearest)
            straighten(quads)
            low, high = quads.bounds()
            bounds = [*low.min(axis=1).tolist(), *high.max(axis=1).tolist()] if len(quads) else [0.0] * 4
            tiles = self._tiles[chunk] = Tiles(quads, nearest, (bounds[0], bounds[1], bounds[2], bounds[3]))
        return tiles


def _seen_by(camera: int, items: list[Item | CameraItems]) -> list[Item]:
    seen: list[Item] = []
    for item in items:
        if not isinstance(item, CameraItems):
            seen.append(item)
        elif item.camera == camera:
            seen += item.items
    return seen


def _matrix(transform: Transform) -> NDArray[np.float64]:
    return np.array([[transform.cos, transform.sin], [-transform.sin, transform.cos]])


def _in_pixels(rect: tuple[float, float, float, float], viewport: Viewport) -> Clip:
    """Return the pixels of the screen that a rectangle covers."""
    x, y, width, height = rect
    left, top, across, down = viewport.clip

    def edge(at: float, origin: int, low: int, length: int) -> int:
        return math.floor(min(max(low, origin + at * viewport.scale + ROUNDING), low + length))

    x1, x2 = (edge(at, viewport.left, left, across) for at in (x, x + width))
    y1, y2 = (edge(at, viewport.top, top, down) for at in (y, y + height))
    return x1, y1, x2 - x1, y2 - y1


def _cover(packet: Packet) -> list[Item]:
    """Return the borders and the fade, in physical pixels."""
    viewport = packet.viewport
    across, down = viewport.pixel_width, viewport.pixel_height
    left, top, width, height = viewport.clip
    border = viewport.border_color
    fade = round(min(packet.fade, 1) * 255) if packet.fade > 0 else 0
    return [
        Stamp(None, x, y, w, h, pivot=(0, 0), color=color, flags=SCREEN)
        for x, y, w, h, color in (
            (0, 0, across, top, border),
            (0, top + height, across, down - top - height, border),
            (0, top, left, height, border),
            (left + width, top, across - left - width, height, border),
            (0, 0, across, down, (0, 0, 0, fade)),
        )
        if w > 0 and h > 0 and color[3]
    ]
