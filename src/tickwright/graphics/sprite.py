"""The component that shows an image, or a plain rectangle, on an entity."""

from __future__ import annotations

import struct
from typing import Any

from msgspec.structs import replace
from numpy.typing import NDArray

from tickwright.assets.image import Image
from tickwright.core.color import Color, ColorLike
from tickwright.core.rect import Rect, RectLike
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2, VecLike
from tickwright.fields.checks import to_color, to_rect, to_vector
from tickwright.frame.looks import ADDITIVE, FLIP_X, FLIP_Y, HIDDEN, MULTIPLY, SCREEN, UNLIT, Y_SORT
from tickwright.graphics.material import Material, to_material
from tickwright.graphics.sprite_effects import SpriteEffects
from tickwright.graphics.sprite_store import SpriteStore
from tickwright.graphics.sprite_switch import Switch
from tickwright.graphics.style import (
    LAYER_AT,
    PIVOT_AT,
    PLAIN_SIZE,
    RECORD,
    SIZE_AT,
    TINT_AT,
    Style,
    shared_styles,
    style_from,
)
from tickwright.graphics.values import WHITE, Blend, to_blend, to_image, to_layer, to_opacity
from tickwright.state.kept import Kept
from tickwright.world.component import Component
from tickwright.world.entity import Entity, live_row, world_of
from tickwright.world.world import World

_STRIDE = RECORD.size
_write_record = struct.Struct(f"{_STRIDE}s").pack_into
_PAIR, _TINT, _WHOLE = struct.Struct("<2f"), struct.Struct("4B"), struct.Struct("<i")


class Sprite(Component, Sealed, icon="sprite", assets={"image": "image"}):
    """An image or a plain rectangle, centred on its entity, which turns and scales it.

    Every argument is also an attribute that can be set at any time, and tweened if it is a number, a vector
    or a colour. A path is loaded when the sprite joins an entity, which raises `AssetError` if that fails.
    `batch.column(Sprite, field)` reaches color, opacity, size, pivot, layer, flip_x, flip_y, visible,
    flash and flash_color.
    """

    __slots__ = ("_style",)

    declared_state = (Kept("style", "_style", Style),)

    _style: Style
    """Its values while it is on no entity. On one, the scene's columns hold them."""

    def __init__(
        self,
        image: str | Image | None = None,
        *,
        size: VecLike | None = None,
        color: ColorLike = "#ffffff",
        opacity: float = 1.0,
        flip_x: bool = False,
        flip_y: bool = False,
        pivot: VecLike = (0.5, 0.5),
        layer: int = 0,
        y_sort: bool = False,
        blend: Blend = "alpha",
        region: RectLike | None = None,
        visible: bool = True,
        lit: bool = True,
        screen: bool = False,
        flash: float = 0.0,
        flash_color: ColorLike = "#ffffff",
        material: Material | None = None,
    ) -> None:
        given = image, size, color, opacity, flip_x, flip_y, pivot, layer, y_sort, blend, region, visible, lit, screen, flash, flash_color, material  # fmt: skip  # noqa: E501
        try:
            _put_style(self, shared_styles[given])
            return
        except (KeyError, TypeError):
            pass
        self._style = style_from(given)

    flip_x = Switch(FLIP_X)
    """Mirror the picture left to right, within its rectangle."""
    flip_y = Switch(FLIP_Y)
    """Mirror the picture top to bottom, within its rectangle."""
    y_sort = Switch(Y_SORT)
    """Among such sprites of its layer, be in front of those whose entities are higher up.

    Sprites and texts below it that have no `y_sort` of their own sort with it."""
    visible = Switch(HIDDEN, inverted=True)
    """Whether it is drawn. It does not affect the entity's children."""
    lit = Switch(UNLIT, inverted=True)
    """Whether the scene's ambient light and lights fall on it."""
    screen = Switch(SCREEN)
    """Take the entity's position as a point of the screen, and draw above the world, unlit."""
    _additive = Switch(ADDITIVE)
    _multiplied = Switch(MULTIPLY)

    @property
    def image(self) -> str | Image | None:
        """A path or an `Image`, as it was given, or None for a rectangle. An `Animator` draws over it."""
        return self._current().image

    @image.setter
    def image(self, image: str | Image | None) -> None:
        self._restyle(image=to_image(image, "Sprite.image"))

    @property
    def region(self) -> Rect | None:
        """The part of the image that is shown, in whole pixels, or None for all of it."""
        return self._current().region

    @region.setter
    def region(self, region: RectLike | None) -> None:
        self._restyle(region=None if region is None else to_rect(region, "Sprite.region"))

    @property
    def size(self) -> Vec2:
        """The width and height before the entity's scale. Set it to None to follow the image's again.

        It is 32x32 with no image. A path's size is known only once the sprite is on an entity.
        """
        style = self._current()
        if self._attached_to is not None:
            return self._pair(SIZE_AT, style.size)
        if style.size is None and isinstance(style.image, str) and style.region is None:
            raise AttributeError(f"the size of {style.image!r} is known once the sprite is on an entity")
        whole = style.image.size if isinstance(style.image, Image) else PLAIN_SIZE
        return style.size or (style.region.size if style.region and style.image else whole)

    @size.setter
    def size(self, size: VecLike | None) -> None:
        self._restyle(resize=True, size=None if size is None else to_vector(size, "Sprite.size"))

    @property
    def pivot(self) -> Vec2:
        """The point at the entity: (0, 0) is the top left, (0.5, 0.5) the middle, (0.5, 1) the feet."""
        return self._style.pivot if self._attached_to is None else self._pair(PIVOT_AT, self._current().pivot)

    @pivot.setter
    def pivot(self, pivot: VecLike) -> None:
        pivot = to_vector(pivot, "Sprite.pivot")
        self._store("pivot", pivot, _PAIR, PIVOT_AT, pivot)
        if self._attached_to is not None:
            store, row = self._place()
            store.styles.view[row] = replace(store.styles.view[row], pivot=pivot)

    @property
    def color(self) -> Color:
        """The rectangle's colour, or the tint by which the image is multiplied."""
        return self._style.color if self._attached_to is None else Color(*self._read(_TINT, TINT_AT))

    @color.setter
    def color(self, color: ColorLike) -> None:
        color = to_color(color)
        self._store("color", color, _TINT, TINT_AT, color)

    @property
    def opacity(self) -> float:
        """From 0 to 1; it multiplies the colour's alpha."""
        if self._attached_to is None:
            return self._style.opacity
        store, row = self._place()
        return float(store.opacities.view[row]) if store.opacities else 1.0

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        opacity = to_opacity(opacity, "Sprite.opacity")
        if self._attached_to is None:
            self._style = replace(self._style, opacity=opacity)
        else:
            store, row = self._place()
            (store.opacities or store.opacity_column()).view[row] = opacity
            store.is_stale = True

    @property
    def layer(self) -> int:
        """Higher layers are in front. Within one, what was spawned later is."""
        return self._style.layer if self._attached_to is None else int(self._read(_WHOLE, LAYER_AT)[0])

    @layer.setter
    def layer(self, layer: int) -> None:
        layer = to_layer(layer, "Sprite.layer")
        self._store("layer", layer, _WHOLE, LAYER_AT, (layer,))

    @property
    def blend(self) -> Blend:
        """ "alpha" covers what is beneath, "add" brightens it, and "multiply" darkens it."""
        return "add" if self._additive else "multiply" if self._multiplied else "alpha"

    @blend.setter
    def blend(self, blend: Blend) -> None:
        blend = to_blend(blend, "Sprite.blend")
        self._additive, self._multiplied = blend == "add", blend == "multiply"

    @property
    def flash(self) -> float:
        """How far its colours go toward `flash_color`, from 0 to 1, after lighting. Its shape stays."""
        if self._attached_to is None:
            return self._style.flash
        store, row = self._place()
        # Rounding gives back what was typed, which 32 bits cannot hold. A batch may have written anything.
        flash = round(float(effects.flashes.view[row]), 7) if (effects := store.effects) else 0.0
        return min(flash, 1.0) if flash > 0 else 0.0

    @flash.setter
    def flash(self, flash: float) -> None:
        flash = to_opacity(flash, "Sprite.flash")
        if self._attached_to is None:
            self._style = replace(self._style, flash=flash)
        else:
            store, row = self._place()
            (store.effects or self._changed_effects()[0]).set_flash(row, flash)

    @property
    def flash_color(self) -> Color:
        """The colour of a full flash. Its alpha weakens the flash."""
        if self._attached_to is None:
            return self._style.flash_color
        store, row = self._place()
        return Color(*effects.flash_colors.array[row].tolist()) if (effects := store.effects) else WHITE

    @flash_color.setter
    def flash_color(self, color: ColorLike) -> None:
        color = to_color(color)
        if self._attached_to is None:
            self._style = replace(self._style, flash_color=color)
        else:
            effects, row = self._changed_effects()
            effects.flash_colors.array[row] = color

    @property
    def material(self) -> Material | None:
        """The shader that gives its pixels their colours, before lighting. Sprites may share one."""
        if self._attached_to is None:
            return self._style.material
        store, row = self._place()
        return effects.materials.view[row] if (effects := store.effects) else None

    @material.setter
    def material(self, material: Material | None) -> None:
        material = to_material(material, "Sprite.material")
        if self._attached_to is None:
            self._style = replace(self._style, material=material)
        elif material is not self.material:
            effects, row = self._changed_effects()
            effects.set_material(slice(row, row + 1), material)

    def _on_attached(self, entity: Entity) -> None:
        row, style = entity._row, self._style  # as attributes, because a call is a tenth of a spawn
        try:
            store: Any = entity._world.subsystems[SpriteStore]
            _write_record(store.looks.raw, row * _STRIDE, store.records[style])
            store.styles.view[row] = style
        except KeyError:
            store = None
        if store is None:
            world_of(entity).subsystem(SpriteStore).write(slice(row, row + 1), style)
        if self._stored_fields:
            super()._on_attached(entity)

    def _attach_many(self, world: World, rows: slice) -> None:
        world.subsystem(SpriteStore).write(rows, self._style)
        super()._attach_many(world, rows)

    def _keep_values(self, entity: Entity) -> None:
        super()._keep_values(entity)
        store, row = self._place()
        style = self._current()
        self._style = style_from(
            (
                *(style.image, style.size and self.size, self.color, self.opacity, self.flip_x, self.flip_y),
                *(self.pivot, self.layer, self.y_sort, self.blend, style.region),
                *(self.visible, self.lit, self.screen, self.flash, self.flash_color, self.material),
            )
        )
        store.clear(row)

    @classmethod
    def _column_for_batch(cls, world: World, field: str) -> NDArray[Any]:
        if field in cls._stored_fields:
            return super()._column_for_batch(world, field)
        return world.subsystem(SpriteStore).expose(field)

    def _place(self) -> tuple[SpriteStore, int]:
        entity: Any = self._attached_to
        row = live_row(entity)
        return world_of(entity).subsystems[SpriteStore], row  # type: ignore[return-value]

    def _changed_effects(self) -> tuple[SpriteEffects, int]:
        store, row = self._place()
        store.is_stale = True
        return world_of(self.entity).subsystem(SpriteEffects), row

    def _current(self) -> Style:
        if self._attached_to is None:
            return self._style
        store, row = self._place()
        style: Style = store.styles.view[row]
        return style

    def _restyle(self, *, resize: bool = False, **changes: Any) -> None:
        style = replace(self._current(), **changes)
        if self._attached_to is None:
            self._style = style
        else:
            store, row = self._place()
            store.restyle(row, style, resize=resize)

    def _read(self, layout: struct.Struct, at: int) -> tuple[Any, ...]:
        store, row = self._place()
        return layout.unpack_from(store.looks.raw, row * _STRIDE + at)

    def _pair(self, at: int, exact: Vec2 | None) -> Vec2:
        """Read two 32-bit numbers, as they were given unless a batch has changed them since."""
        pair = self._read(_PAIR, at)
        return exact if exact is not None and _PAIR.unpack(_PAIR.pack(*exact)) == pair else Vec2(*pair)

    def _store(
        self, name: str, value: object, layout: struct.Struct, at: int, parts: tuple[Any, ...]
    ) -> None:
        if self._attached_to is None:
            self._style = replace(self._style, **{name: value})
        else:
            store, row = self._place()
            layout.pack_into(store.looks.raw, row * _STRIDE + at, *parts)
            store.is_stale = True


def copy_of(sprite: Sprite) -> Sprite:
    """Return a sprite like one that is on no entity. They share a style, which is quicker to spawn."""
    twin = Sprite.__new__(Sprite)
    _put_style(twin, sprite._style)
    return twin


_put_style = vars(Sprite)["_style"].__set__
"""Quicker than `put`."""
