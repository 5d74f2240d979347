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
from tickwright.frame.resources import Chunk
from tickwright.frame.viewport import Viewport
from tickwright.renderers.glyphs import TextRaster
from tickwright.renderers.lighting import SceneLight, light_scene
from tickwright.renderers.quads import Clip, Quads, place, resolve, straighten
from tickwright.renderers.rows import CHUNK, FLAGS, POLYGON, Rows, table_of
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
    """One scene's world, or its screen. With `lighting`, quads that are not UNLIT are multiplied by it."""

    quads: Quads
    extras: dict[int, PlacedTiles | Outline]
    transform: Transform
    clip: Clip
    lighting: SceneLight | None = None


@dataclass(slots=True)
class Plan:
    """A whole picture."""

    width: int
    height: int
    clear_color: Rgba
    passes: list[Pass] = field(default_factory=list)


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
                plan.passes += self._scene(scene, viewport, packet.nearest)
                for group in scene.groups:
                    plan.passes += self._group(group, scene.camera.snap, packet, earlier)
        if cover := _cover(packet):
            plan.passes += self._scene(
                ScenePacket(items=cover), Viewport.of(None, plan.width, plan.height), False
            )
        self._text.end_frame()
        return plan

    def _group(
        self, group: ClipGroup, snap: bool, packet: Packet, earlier: list[tuple[object, list[Pass]]]
    ) -> list[Pass]:
        """Plan a group as a scene of its own. One that stands still over a moving world is planned once."""
        viewport, number = packet.viewport, len(self._groups)
        key = [group, viewport, packet.nearest, snap]
        if number < len(earlier) and are_equal(key, earlier[number][0]):
            passes = earlier[number][1]
        else:
            scene = ScenePacket(CameraView(*viewport.size / 2, snap=snap), group.items)
            clip = _in_pixels(group.clip, viewport)
            passes = self._scene(scene, viewport, packet.nearest, clip) if min(clip[2:]) > 0 else []
        self._groups.append((key, passes))
        return passes

    def _scene(
        self, scene: ScenePacket, viewport: Viewport, nearest: bool, clip: Clip | None = None
    ) -> list[Pass]:
        world = Transform.of_world(viewport, scene.camera)
        screen = Transform.of_screen(viewport, scene.camera.snap)
        clip = self._text.clip = clip or viewport.clip
        rows = Rows(scene.items, self._text, world, screen)
        passes = []
        for table, transform in zip(rows.in_order(), (world, screen), strict=True):
            if not (table.size and transform.is_usable):
                continue
            quads = place(resolve(table, rows.textures, nearest), transform, clip)
            step = Pass(quads, {}, transform, clip)
            if rows.extras:
                self._place_extras(step, rows.extras, nearest)
            if transform is world and tuple(scene.ambient[:3]) != WHITE[:3]:
                step.lighting = light_scene(scene, world, viewport)
                if step.lighting is None:
                    step.quads = step.quads.tinted((*scene.ambient[:3], 255), step.quads.flags & UNLIT == 0)
            if len(step.quads):
                passes.append(step)
        return passes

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
