"""Drawing by hand, for one frame."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from tickwright.assets.image import Image, source_of, texture_of, trim_of, trimmed_axis
from tickwright.assets.store import SceneAssets
from tickwright.core.color import ColorLike, refuse_fractions_in
from tickwright.core.rect import RectLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_amount, to_color, to_vector
from tickwright.frame import packet
from tickwright.frame.looks import FLIP_X, FLIP_Y, new_looks
from tickwright.frame.packet import Align
from tickwright.graphics.camera import Camera
from tickwright.graphics.cameras import kept_for
from tickwright.graphics.style import PLAIN_SIZE
from tickwright.graphics.values import (
    BLACK,
    WHITE,
    Blend,
    FontsLike,
    faded,
    flags_of,
    to_image,
    to_layer,
    to_opacity,
)
from tickwright.text.layout import ALIGN_SHARES
from tickwright.world.batch_array import up_to_date

if TYPE_CHECKING:
    from tickwright.graphics.presenter import Presenter

MAX_POLYGON_POINTS = 100_000


class Frame(Sealed):
    """What `Script.draw` is handed and a PreRender system has as `self.frame`. It lasts one frame.

    Positions are in the scene's world, or on the screen with `screen=True`, which is drawn above the world
    and unlit. Within a `layer`, calls are drawn in order, over the scene's sprites. Drawing outside
    PreRender raises `RuntimeError`; `size` and `measure_text` work at any time.
    """

    def __init__(self, presenter: Presenter) -> None:
        self._presenter = presenter

    @property
    def size(self) -> Vec2:
        """The width and height of the screen."""
        return self._presenter.viewport.size

    @contextmanager
    def only_for(self, camera: Camera) -> Iterator[None]:
        """Let one camera alone see what is drawn in the world inside a `with` block."""
        if not isinstance(camera, Camera):
            raise TypeError(f"only_for takes a camera, such as scene.camera, not {camera!r:.60}")
        items, cameras = packet_of(self).items, self._presenter.cameras
        start = len(items)
        try:
            yield
        finally:
            if cameras != [camera]:
                items[start:] = kept_for(cameras.index(camera) if camera in cameras else None, items[start:])

    def sprite(
        self,
        image: str | Image | None,
        position: VecLike,
        *,
        size: VecLike | None = None,
        rotation: float = 0.0,
        color: ColorLike = WHITE,
        opacity: float = 1.0,
        flip_x: bool = False,
        flip_y: bool = False,
        pivot: VecLike = (0.5, 0.5),
        region: RectLike | None = None,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Draw an image with its `pivot` at a position. The arguments mean what they do for `Sprite`."""
        flags = flags_of(blend, lit, screen) | (FLIP_X if flip_x else 0) | (FLIP_Y if flip_y else 0)
        stamp = self._stamp(image, size, pivot, region, flags)
        stamp.x, stamp.y, stamp.rotation = float(position[0]), float(position[1]), float(rotation)
        stamp.color, stamp.layer = faded(to_color(color), to_opacity(opacity)), to_layer(layer)
        packet_of(self).items.append(stamp)

    def sprites(
        self,
        image: str | Image | None,
        positions: ArrayLike,
        *,
        size: VecLike | None = None,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        pivot: VecLike = (0.5, 0.5),
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Draw an image at each of (n, 2) positions. `rotations` and `scales` are (n,), `colors` (n, 4)."""
        stamp = self._stamp(image, size, pivot, None, flags_of(blend, lit, screen))
        look = new_looks(1)
        texture, extent = stamp.texture.id if stamp.texture else 0, (stamp.width, stamp.height)
        look[0] = (texture, stamp.source, extent, stamp.pivot, WHITE, to_layer(layer), stamp.flags)
        item = packet.Sprites(
            _points(positions, "positions"), look, (stamp.texture,) if stamp.texture else ()
        )
        count = len(item.positions)
        if rotations is not None:
            item.rotations = _each(rotations, (count,), "rotations")
        if scales is not None:
            item.scales = _each(scales, (count, 2) if np.ndim(scales) == 2 else (count,), "scales")
        if colors is not None:
            refuse_fractions_in(colors)
            item.tints = np.fmin(np.fmax(_each(colors, (count, 4), "colors"), 0), 255).astype(np.uint8)
        if count:
            packet_of(self).items.append(item)

    def rect(
        self,
        rect: RectLike,
        color: ColorLike = WHITE,
        *,
        outline: float = 0.0,
        radius: float = 0.0,
        rotation: float = 0.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Fill (x, y, width, height), turned about its middle, with corners rounded by `radius`.

        With an `outline` above 0, draw only a border of that width, inside the rectangle.
        """
        x, y, width, height = map(float, rect)
        if width < 0:
            x, width = x + width, -width
        if height < 0:
            y, height = y + height, -height
        packet_of(self).items.append(
            packet.Box(
                *(x, y, width, height, to_color(color), to_amount(outline, "outline")),
                *(
                    to_amount(radius, "radius"),
                    float(rotation),
                    to_layer(layer),
                    flags_of(blend, lit, screen),
                ),
            )
        )

    def circle(
        self,
        center: VecLike,
        radius: float,
        color: ColorLike = WHITE,
        *,
        outline: float = 0.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Fill a disc, or with an `outline` above 0 draw a ring of that width inside the radius."""
        packet_of(self).items.append(
            packet.Circle(
                *(float(center[0]), float(center[1]), to_amount(radius, "radius"), to_color(color)),
                *(to_amount(outline, "outline"), to_layer(layer), flags_of(blend, lit, screen)),
            )
        )

    def line(
        self,
        start: VecLike,
        end: VecLike,
        color: ColorLike = WHITE,
        *,
        width: float = 1.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Draw a straight line."""
        packet_of(self).items.append(
            packet.Line(
                *(float(start[0]), float(start[1]), float(end[0]), float(end[1]), to_color(color)),
                *(to_amount(width, "width"), to_layer(layer), flags_of(blend, lit, screen)),
            )
        )

    def polyline(
        self,
        points: ArrayLike,
        color: ColorLike = WHITE,
        *,
        width: float = 1.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Draw a line through points, with round joins. Fewer than two draw nothing."""
        items, path, width = packet_of(self).items, _path(points), to_amount(width, "width")
        if len(path) > 1 and width:
            flags = flags_of(blend, lit, screen)
            items.append(packet.Polygon(path, to_color(color), width, False, to_layer(layer), flags))

    def polygon(
        self,
        points: ArrayLike,
        color: ColorLike = WHITE,
        *,
        outline: float = 0.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Fill a shape, which may be concave, or with an `outline` above 0 draw its edges that wide."""
        items, path, outline = packet_of(self).items, _path(points), to_amount(outline, "outline")
        if len(path) > 1:
            flags = flags_of(blend, lit, screen)
            items.append(packet.Polygon(path, to_color(color), outline, True, to_layer(layer), flags))

    def text(
        self,
        text: str,
        position: VecLike,
        color: ColorLike = WHITE,
        *,
        font: FontsLike = None,
        size: float = 16.0,
        weight: float = 400,
        align: Align = "start",
        wrap: float = 0.0,
        line_spacing: float = 1.0,
        outline: float = 0.0,
        outline_color: ColorLike = BLACK,
        markup: bool = False,
        visible_characters: float | None = None,
        pivot: VecLike | None = None,
        rotation: float = 0.0,
        layer: int = 0,
        blend: Blend = "alpha",
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        """Draw text. Without a `pivot`, its top is at the position, on the side that `align` names.

        The other arguments mean what they do for `Text`.
        """
        target, setter = self._open()[1], self._presenter.typesetter
        style = setter.style(font, size, weight, align, wrap, line_spacing, markup)
        item = setter.item(text, style, float(position[0]), float(position[1]))
        item.color = to_color(color)
        item.pivot = (ALIGN_SHARES[align], 0.0) if pivot is None else to_vector(pivot, "pivot")
        item.rotation, item.layer, item.flags = float(rotation), to_layer(layer), flags_of(blend, lit, screen)
        if outline:
            item.outline, item.outline_color = to_amount(outline, "outline"), to_color(outline_color)
        if visible_characters is not None:
            item.visible_characters = int(to_amount(visible_characters, "visible_characters"))
        target.items.append(item)

    def measure_text(
        self,
        text: str,
        *,
        font: FontsLike = None,
        size: float = 16.0,
        weight: float = 400,
        wrap: float = 0.0,
        line_spacing: float = 1.0,
        markup: bool = False,
    ) -> Vec2:
        """Return the width and height that `text` would draw. An empty text is one line high."""
        setter = self._presenter.typesetter
        return setter.lay_out(
            text, setter.style(font, size, weight, "start", wrap, line_spacing, markup)
        ).size

    def _open(self) -> tuple[SceneAssets, packet.ScenePacket]:
        self._presenter.assets.access.verify("Drawing")
        if self._presenter.drawing is None:
            raise RuntimeError(
                "drawing is possible only in PreRender: in a script's draw(frame), "
                "or in a system whose phase is tw.Phase.PRE_RENDER"
            )
        return self._presenter.drawing

    def _stamp(
        self,
        given: str | Image | None,
        size: VecLike | None,
        pivot: VecLike,
        region: RectLike | None,
        flags: int,
    ) -> packet.Stamp:
        assets, given, pivot = self._open()[0], to_image(given), to_vector(pivot, "pivot")
        size = None if size is None else to_vector(size, "size")
        if given is None:
            width, height = size or PLAIN_SIZE
            return packet.Stamp(None, 0.0, 0.0, width, height, pivot=pivot, flags=flags)
        image = assets.image(given)
        if region is not None:
            image = image.region(region)
        (width, height), (left, top, across, down) = size or image.size, trim_of(image)
        width, x = trimmed_axis(width, pivot.x, left, across, bool(flags & FLIP_X))
        height, y = trimmed_axis(height, pivot.y, top, down, bool(flags & FLIP_Y))
        return packet.Stamp(
            texture_of(image), 0.0, 0.0, width, height, source_of(image), pivot=(x, y), flags=flags
        )


def packet_of(frame: Frame) -> packet.ScenePacket:
    """Return the part of the packet that the scene now being drawn fills."""
    return frame._open()[1]


def _points(points: ArrayLike, name: str) -> packet.Floats:
    array = np.array(up_to_date(points), np.float32)
    if array.size and (array.ndim != 2 or array.shape[1] != 2):
        raise ValueError(f"{name} are pairs of numbers, shaped (n, 2), not {array.shape}")
    return array.reshape(-1, 2)


def _path(points: ArrayLike) -> packet.Floats:
    path = _points(points, "points")
    if len(path) > MAX_POLYGON_POINTS:
        raise ValueError(f"a shape has at most {MAX_POLYGON_POINTS:,} points, not {len(path):,}")
    return path


def _each(values: ArrayLike, shape: tuple[int, ...], name: str) -> packet.Floats:
    array = np.empty(shape, np.float32)
    try:
        array[...] = up_to_date(values)
    except ValueError:
        raise ValueError(f"{name} must be numbers shaped {shape}, not {np.shape(values)}") from None
    return array
