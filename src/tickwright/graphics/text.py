"""The component that shows text on an entity."""

from __future__ import annotations

import numpy as np
from msgspec.structs import replace

from tickwright.assets.font import Font, font_data
from tickwright.assets.store import SceneAssets
from tickwright.core.color import ColorLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields import checks
from tickwright.fields.checks import Checked
from tickwright.frame import packet
from tickwright.frame.looks import Y_SORT
from tickwright.frame.resources import FontData
from tickwright.frame.text import measure
from tickwright.graphics import values
from tickwright.graphics.drawable import Drawable, DrawList
from tickwright.graphics.frame import Frame, packet_of
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.values import Align, Blend
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World


def _to_text(value: object, name: str) -> str:
    return str(value)


class Text(Drawable[packet.Text], icon="text", assets={"font": "font"}):
    """Text, centred on its entity unless `pivot` says otherwise, which turns and scales it.

    `font` is a TTF or OTF file, or None for the built-in one, and `size` its em. Lines end at "\\n", and
    wrap at `wrap` units if that is above 0; `align` places them within the block. The other arguments mean
    what they do for `Sprite`, and each is an attribute that can be set. Within a layer, text is over sprites.
    """

    _is_one_per_entity = True

    text = Checked(_to_text)
    font = Checked(values.to_font)
    size = Checked(checks.to_amount)
    color = Checked(checks.to_color)
    opacity = Checked(values.to_opacity)
    align = Checked(values.to_align)
    wrap = Checked(checks.to_amount)
    line_spacing = Checked(checks.to_number)
    pivot = Checked(checks.to_vector)
    layer = Checked(values.to_layer)
    y_sort = Checked(checks.to_truth)
    blend = Checked(values.to_blend)
    visible = Checked(checks.to_truth)
    lit = Checked(checks.to_truth)
    screen = Checked(checks.to_truth)

    def __init__(
        self,
        text: str = "",
        *,
        font: str | Font | None = None,
        size: float = 16.0,
        color: ColorLike = "#ffffff",
        opacity: float = 1.0,
        align: Align = "left",
        wrap: float = 0.0,
        line_spacing: float = 1.0,
        pivot: VecLike = (0.5, 0.5),
        layer: int = 0,
        y_sort: bool = False,
        blend: Blend = "alpha",
        visible: bool = True,
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        self.text, self.font, self.size, self.color, self.opacity = text, font, size, color, opacity
        self.align, self.wrap, self.line_spacing, self.pivot = align, wrap, line_spacing, pivot
        self.layer, self.y_sort, self.blend = layer, y_sort, blend
        self.visible, self.lit, self.screen = visible, lit, screen

    def measure(self) -> Vec2:
        """Return its width and height before the entity's scale."""
        return measure(self.text, self.size, self._font_data(), self.wrap, self.line_spacing)

    def _font_data(self) -> FontData | None:
        font = self.font
        if font is None or (self._attached_to is None and isinstance(font, Font)):
            return font_data(font) if font else None
        return font_data(world_of(self.entity).resource(SceneAssets).font(font))

    def _list_in(self, world: World) -> DrawList[packet.Text]:
        return world.subsystem(_Texts).draw_list

    def _on_attached(self, entity: Entity) -> None:
        self._font_data()
        super()._on_attached(entity)

    def _changed(self) -> None:
        if self._attached_to is not None:
            live_row(self._attached_to)
            self._font_data()
        super()._changed()

    def _item(
        self, x: float, y: float, rotation: float, scale_x: float, scale_y: float, shear: float
    ) -> packet.Text | None:
        if not (self.visible and self.text):
            return None
        flags = values.flags_of(self.blend, self.lit, self.screen) | (Y_SORT if self.y_sort else 0)
        return packet.Text(
            *(self.text, x, y, self.size, self._font_data(), values.faded(self.color, self.opacity)),
            *(self.align, self.wrap, self.line_spacing, self.pivot, rotation, (scale_x, scale_y)),
            *(self.layer, flags, shear),
        )


class _Texts(Subsystem):
    order = 20
    only_shows = True

    def on_open(self) -> None:
        self.draw_list: DrawList[packet.Text] = DrawList(self._world)
        self._world.resource(SceneAssets).on_reload.append(lambda _asset: self.draw_list.invalidate_all())

    def on_draw(self, frame: Frame) -> None:
        packet_of(frame).items.extend(self._sorted_with_roots(self.draw_list.items()))

    def _sorted_with_roots(self, items: list[packet.Text]) -> list[packet.Text]:
        world = self._world
        if not (items and SpriteStore in world.subsystems and world.subsystem(SpriteStore).has_y_sort):
            return items
        roots = world.subsystem(SpriteStore).sort_roots(self.draw_list.rows())
        heights = world.drawn(roots).positions[:, 1].astype(np.float32).tolist()
        return [
            item if root < 0 or item.flags & Y_SORT else replace(item, flags=item.flags | Y_SORT, sort_y=y)
            for item, root, y in zip(self.draw_list.members.values(), roots.tolist(), heights, strict=True)
            if item is not None
        ]
