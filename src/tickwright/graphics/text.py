"""The component that shows text on an entity."""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

import numpy as np
from msgspec.structs import replace

from tickwright.assets.font import Font, font_data
from tickwright.core.color import ColorLike
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields import checks
from tickwright.fields.checks import Checked
from tickwright.frame import packet
from tickwright.frame.looks import Y_SORT
from tickwright.frame.packet import Align
from tickwright.graphics import values
from tickwright.graphics.drawable import Drawable, DrawList
from tickwright.graphics.frame import Frame, packet_of
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.typesetter import Typesetter
from tickwright.graphics.values import Blend, FontsLike
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.text.layout import Layout, lay_out, layout_of
from tickwright.translation.translator import Translated
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

_STYLE = itemgetter("font", "size", "weight", "align", "wrap", "line_spacing", "markup")
_AS_GIVEN = itemgetter("pivot", "layer", "outline", "outline_color")
_FLAGS = itemgetter("blend", "lit", "screen")


def _to_text(value: object, name: str) -> str:
    return value if isinstance(value, Translated) else str(value)


class Text(Drawable[packet.Text], icon="text", assets={"font": "font"}):
    """Text, centred on its entity unless `pivot` says otherwise, which turns and scales it.

    `font` is a TTF or OTF file, or a list of them that are tried in order; the built-in one comes last.
    `size` is its em, and `weight` is 400 for regular and 700 for bold. Lines end at "\\n", and wrap at `wrap`
    units if that is above 0; `align` places them within the block. `outline` is a width in units. `markup`
    turns on tags such as [b], and `translate` shows the text in the game's language. With a number of
    `visible_characters`, the rest are hidden but keep their room. The other arguments mean what they do for
    `Sprite`, and each is an attribute that can be set. Within a layer, text is over sprites.
    """

    _is_one_per_entity = True
    _texts: _Texts | None = None
    _still: packet.Text | None = None

    text = Checked(_to_text)
    font = Checked(values.to_font)
    size = Checked(checks.to_amount)
    weight = Checked(values.to_weight)
    color = Checked(checks.to_color)
    opacity = Checked(values.to_opacity)
    outline = Checked(checks.to_amount)
    outline_color = Checked(checks.to_color)
    align = Checked(values.to_align)
    wrap = Checked(checks.to_amount)
    line_spacing = Checked(checks.to_number)
    markup = Checked(checks.to_truth)
    translate = Checked(checks.to_truth)
    visible_characters = Checked(values.to_character_count)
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
        font: FontsLike = None,
        size: float = 16.0,
        weight: float = 400,
        color: ColorLike = "#ffffff",
        opacity: float = 1.0,
        outline: float = 0.0,
        outline_color: ColorLike = "#000000",
        align: Align = "start",
        wrap: float = 0.0,
        line_spacing: float = 1.0,
        markup: bool = False,
        translate: bool = False,
        visible_characters: float | None = None,
        pivot: VecLike = (0.5, 0.5),
        layer: int = 0,
        y_sort: bool = False,
        blend: Blend = "alpha",
        visible: bool = True,
        lit: bool = True,
        screen: bool = False,
    ) -> None:
        self.text, self.font, self.size, self.weight = text, font, size, weight
        self.color, self.opacity, self.outline, self.outline_color = color, opacity, outline, outline_color
        self.align, self.wrap, self.line_spacing, self.pivot = align, wrap, line_spacing, pivot
        self.markup, self.translate, self.visible_characters = markup, translate, visible_characters
        self.layer, self.y_sort, self.blend = layer, y_sort, blend
        self.visible, self.lit, self.screen = visible, lit, screen

    def measure(self) -> Vec2:
        """Return its width and height before the entity's scale. An outline takes no room."""
        return self._layout().size

    @property
    def character_count(self) -> int:
        """How many `visible_characters` show all of it. Tags do not count, and an emoji counts once."""
        return self._layout().character_count

    def _layout(self) -> Layout:
        if self._texts is not None:
            return layout_of(text_item(self, self._texts.setter, self._attached_to))
        fonts = self.font if isinstance(self.font, tuple) else () if self.font is None else (self.font,)
        data = tuple(font_data(font) for font in fonts if isinstance(font, Font))
        if len(data) < len(fonts):
            raise RuntimeError(
                "a Text whose font is a path can be measured only on an entity; spawn it first"
            )
        style = (self.size, round(self.weight), self.align, self.wrap, self.line_spacing, self.markup)
        return lay_out(self.text, packet.TextStyle(data, *style))

    def _list_in(self, world: World) -> DrawList[packet.Text]:
        return world.subsystem(_Texts).draw_list

    def _on_attached(self, entity: Entity) -> None:
        texts = world_of(entity).subsystem(_Texts)
        self._still = text_item(self, texts.setter, entity)
        self._texts = texts
        super()._on_attached(entity)

    def _on_detached(self, entity: Entity) -> None:
        if self._texts is not None:
            self._texts.moving.pop(self, None)
        self._texts = self._still = None
        super()._on_detached(entity)

    def _changed(self) -> None:
        if self._attached_to is not None:
            live_row(self._attached_to)
        if self._texts is not None:
            # Made at once, so that an error or a warning names the line that changed it.
            self._still = text_item(self, self._texts.setter, self._attached_to)
        super()._changed()

    def _item(
        self, x: float, y: float, rotation: float, scale_x: float, scale_y: float, shear: float
    ) -> packet.Text | None:
        assert self._texts is not None
        item = self._still = self._still or text_item(self, self._texts.setter, self._attached_to)
        if not (self.visible and item.text):
            return None
        if item.time is not None:
            self._texts.moving[self] = None
        return replace(item, x=x, y=y, rotation=rotation, scale=(scale_x, scale_y), shear=shear)


def text_item(text: Text, setter: Typesetter, owner: object) -> packet.Text:
    """Return what draws a text at the origin."""
    fields = vars(text)  # Reading each through its descriptor would take as long as all the rest.
    shown, count = fields["text"], fields["visible_characters"]
    if isinstance(shown, Translated):
        shown = shown.again()
    elif fields["translate"]:
        shown = setter.translator.translate(shown)
    item = setter.item(shown, setter.style(*_STYLE(fields)), 0.0, 0.0, owner)
    item.pivot, item.layer, item.outline, item.outline_color = _AS_GIVEN(fields)
    item.color = values.faded(fields["color"], fields["opacity"])
    item.flags = values.flags_of(*_FLAGS(fields)) | (Y_SORT if fields["y_sort"] else 0)
    item.visible_characters = None if count is None else int(count)
    return item


class _Texts(Subsystem):
    declared_state = (Kept("texts", "_members", tuple[Text, ...]),)

    order = 20
    only_shows = True

    def on_open(self) -> None:
        self.draw_list: DrawList[packet.Text] = DrawList(self._world)
        self.setter = self._world.resource(Typesetter)
        self.moving: dict[Text, None] = {}
        """Those with [wave] or [shake], which are made again in each frame."""
        self._revision = self.setter.revision

    def on_draw(self, frame: Frame) -> None:
        stale: Iterable[Any] = self.moving
        if self._revision != self.setter.revision:
            stale, self._revision = self.draw_list.members, self.setter.revision
        self.moving = {}
        for text in stale:
            text._still = self.draw_list.changed[text] = None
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

    @property
    def _members(self) -> tuple[object, ...]:
        return tuple(self.draw_list.members)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        self.draw_list.put_back(saved["_members"])
        for text in saved["_members"]:
            text._texts, text._still = self, text_item(text, self.setter, text.entity)
