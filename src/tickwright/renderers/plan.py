"""From a packet to what both renderers draw: sorted, culled and in physical pixels."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from tickwright.frame.compare import are_equal
from tickwright.frame.effects import Effect, Shading
from tickwright.frame.looks import SCREEN, UNLIT
from tickwright.frame.packet import (
    WHITE,
    CameraItems,
    CameraView,
    ClipGroup,
    Item,
    Packet,
    Rgba,
    ScenePacket,
    Stamp,
)
from tickwright.frame.resources import Texture
from tickwright.frame.viewport import Viewport
from tickwright.renderers.figures import Figure, Figures
from tickwright.renderers.glyphs import TextRaster
from tickwright.renderers.items import rows_of
from tickwright.renderers.lighting import SceneLight, light_scene
from tickwright.renderers.mipmaps import Mipmaps
from tickwright.renderers.quads import Clip, Quads, place, resolve
from tickwright.renderers.rows import FIGURES, FLAGS, LAYER, Rows, Table
from tickwright.renderers.transform import ROUNDING, Transform

_CLEAR = (0, 0, 0, 0)


@dataclass(slots=True)
class Pass:
    """A camera's world, or a scene's screen. Any `lighting` multiplies the quads that are not UNLIT.

    A pass with `effects` has no quads. They rework what is inside the clip, with a unit of `scale` pixels.
    """

    quads: Quads
    extras: dict[int, Figure]
    transform: Transform
    clip: Clip
    lighting: SceneLight | None = None
    materials: list[Shading | None] = field(default_factory=list)
    effects: list[Effect] = field(default_factory=list)
    scale: float = 1.0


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


class _Screen(NamedTuple):
    """The passes of a scene's screen, and all that they depend on."""

    key: object
    table: Table
    passes: list[Pass]


class Planner:
    """Makes plans, and keeps what frames share: rasterised text, mipmaps, and chunks' and groups' quads."""

    def __init__(self) -> None:
        self._text = TextRaster()
        self._mipmaps = Mipmaps()
        self._figures = Figures(self._mipmaps)
        self._groups: list[tuple[object, list[Pass]]] = []
        """The last frame's groups, each with all that its passes depend on."""
        self._screens: list[_Screen] = []
        self._earlier_screens: list[_Screen] = []

    @np.errstate(all="ignore")  # infinities and NaNs from game code go through, and are culled at the end
    def plan(self, packet: Packet) -> Plan:
        """Return the plan of a packet."""
        viewport = packet.viewport
        plan = Plan(viewport.pixel_width, viewport.pixel_height, packet.clear_color)
        earlier, self._groups = self._groups, []
        self._earlier_screens, self._screens = self._screens, []
        self._mipmaps.drawn = {
            each.target for scene in packet.scenes for each in scene.cameras if each.target
        }
        if min(viewport.clip[2:]) > 0:
            for scene in packet.scenes:
                self._scene(plan, scene, viewport, packet.nearest)
                for group in scene.groups:
                    plan.passes += self._group(group, scene.cameras[0].snap, packet, earlier)
        if cover := _cover(packet):
            whole = (0, 0, plan.width, plan.height)
            plan.passes += self._flat(cover, Transform(), whole, False)
        self._text.end_frame()
        self._earlier_screens = []
        if plan.images:
            plan.images = self._in_order(plan)
        return plan

    def _in_order(self, plan: Plan) -> dict[Texture, Plan]:
        """Return a picture's images and their mipmaps, each after those that it shows, short of a circle."""
        ordered: dict[Texture, Plan] = {}
        begun: set[Texture] = set()

        def add_shown_in(picture: Plan) -> None:
            for step in picture.passes:
                materials = (
                    each for each in (*_materials_of(step), *step.effects) if isinstance(each, Shading)
                )
                extra = (picture.texture for material in materials for picture in material.pictures)
                for texture in (*step.quads.textures, *extra):
                    add(texture)

        def add(texture: Texture) -> None:
            origin = self._mipmaps.origin_of(texture)
            if texture in plan.images and texture not in begun:
                begun.add(texture)
                add_shown_in(plan.images[texture])
                ordered[texture] = plan.images[texture]
            elif origin in plan.images and texture not in ordered:
                add(origin)
                if origin in ordered:
                    width, height = texture.width, texture.height
                    step = Pass(self._mipmaps.quad_for(texture), {}, Transform(), (0, 0, width, height))
                    add_shown_in(copy := Plan(width, height, _CLEAR, [step]))
                    ordered[texture] = copy

        for target in plan.images:
            add(target)
        add_shown_in(plan)
        return ordered

    def _group(
        self, group: ClipGroup, snap: bool, packet: Packet, earlier: list[tuple[object, list[Pass]]]
    ) -> list[Pass]:
        """Plan a group. One that stands still over a moving world is planned once."""
        viewport, number = packet.viewport, len(self._groups)
        key = [group, viewport, packet.nearest, snap, self._mipmaps.drawn]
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
                into = plan.images[target] = Plan(target.width, target.height, _CLEAR)
                frame = Viewport.of(None, target.width, target.height)
            world = Transform.of_world(frame, camera)
            # The first camera's texts include those of the screen.
            self._text.clip = _area_in_pixels(camera.area, frame) if index else frame.clip
            rows = rows_of(_seen_by(index, scene.items), self._text, world, screen)
            in_world, flat = rows.in_order()
            into.passes += self._view(scene, camera, frame, rows, in_world, nearest)
            if index == 0:
                on_screen = self._screen(rows, flat, screen, viewport.clip, nearest)
        plan.passes += on_screen

    def _screen(
        self, rows: Rows, table: Table, transform: Transform, clip: Clip, nearest: bool
    ) -> list[Pass]:
        """Plan a scene's screen. One that stands still over a moving world, as text does, is planned once."""
        if not table.size or (table[FLAGS].astype(np.uint32) & FIGURES).any():  # a table lacks their points
            return self._pass(rows, table, transform, clip, nearest)
        key = rows.textures, rows.materials, transform, clip, nearest, self._mipmaps.drawn
        alike = (old for old in self._earlier_screens if old.key == key and np.array_equal(old.table, table))
        screen = next(alike, None) or _Screen(key, table, self._pass(rows, table, transform, clip, nearest))
        self._screens.append(screen)
        return screen.passes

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
        clip = _area_in_pixels(camera.area, viewport)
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
            if camera.lit and tuple(scene.ambient[:3]) != WHITE[:3]:
                # A material sees colours before they are lit, so the ambient light cannot go into the tints.
                always = step.quads.material is not None
                step.lighting = light_scene(scene, world, viewport, clip, always=always)
                if step.lighting is None:
                    step.quads = step.quads.tinted((*scene.ambient[:3], 255), step.quads.flags & UNLIT == 0)
            passes.append(step)
        if camera.effects:
            passes.append(Pass(Quads.none(), {}, world, clip, effects=camera.effects, scale=viewport.scale))
        return passes

    def _flat(self, items: list[Item], transform: Transform, clip: Clip, nearest: bool) -> list[Pass]:
        """Plan items that no camera looks at and no light reaches."""
        self._text.clip = clip
        rows = rows_of(items, self._text, transform, transform)
        return [
            step for table in rows.in_order() for step in self._pass(rows, table, transform, clip, nearest)
        ]

    def _pass(self, rows: Rows, table: Table, transform: Transform, clip: Clip, nearest: bool) -> list[Pass]:
        """Return the pass of a table, unless nothing of it shows."""
        if not (table.size and transform.is_usable):
            return []
        quads = self._mipmaps.apply(resolve(table, rows.textures, nearest), transform.scale)
        quads = place(quads, transform, clip)
        step = Pass(quads, {}, transform, clip, materials=rows.materials)
        if rows.figures:
            self._figures.nearest = nearest
            step.quads, step.extras = self._figures.place(quads, rows.figures, transform, clip)
        return [step] if len(step.quads) else []


def _materials_of(step: Pass) -> list[Shading | None]:
    """Return the materials that a pass's quads have."""
    numbers = () if step.quads.material is None else np.unique(step.quads.material).tolist()
    return [step.materials[number - 1] for number in numbers if number]


def _seen_by(camera: int, items: list[Item | CameraItems]) -> list[Item]:
    seen: list[Item] = []
    for item in items:
        if not isinstance(item, CameraItems):
            seen.append(item)
        elif item.camera == camera:
            seen += item.items
    return seen


def _in_pixels(rect: tuple[float, float, float, float], viewport: Viewport) -> Clip:
    """Return the pixels of the screen that a rectangle covers."""
    x, y, width, height = rect
    left, top, across, down = viewport.clip

    def edge(at: float, origin: int, low: int, length: int) -> int:
        return math.floor(min(max(low, origin + at * viewport.scale + ROUNDING), low + length))

    x1, x2 = (edge(at, viewport.left, left, across) for at in (x, x + width))
    y1, y2 = (edge(at, viewport.top, top, down) for at in (y, y + height))
    return x1, y1, x2 - x1, y2 - y1


def _area_in_pixels(area: tuple[float, float, float, float], viewport: Viewport) -> Clip:
    """Return the pixels of a view. Views that meet share an edge, and leave no gap at the screen's own."""
    across, down = (round(side * viewport.scale) / viewport.scale for side in viewport.size)
    return _in_pixels((area[0] * across, area[1] * down, area[2] * across, area[3] * down), viewport)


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
