"""A sprite's checked arguments, and the layout of the look that they are packed into."""

from __future__ import annotations

import struct
from typing import Any

from msgspec import Struct

from tickwright.assets.image import Image
from tickwright.core.color import Color, is_nearly_black
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import to_color, to_rect, to_vector
from tickwright.frame.looks import FLIP_X, FLIP_Y, HIDDEN, LOOK, Y_SORT
from tickwright.graphics.material import Material, to_material
from tickwright.graphics.values import WHITE, flags_of, to_image, to_layer, to_opacity
from tickwright.state.kept import kept_as

PLAIN_SIZE = Vec2(32.0, 32.0)

RECORD = struct.Struct("<I4H4f4BiI")
"""The layout of `LOOK`, to write one row without NumPy."""
PICTURE = struct.Struct("<I4H2f")
"""How a record begins: texture, source and size."""
assert RECORD.size == LOOK.itemsize
_FIELDS: Any = LOOK.fields
SIZE_AT, PIVOT_AT, TINT_AT, LAYER_AT, FLAGS_AT = (
    _FIELDS[name][1] for name in ("size", "pivot", "tint", "layer", "flags")
)


@kept_as("sprite style")
class Style(Struct, frozen=True, eq=False, gc=False):
    """A sprite's arguments, checked. Sprites made alike share one, and it is compared by identity."""

    image: str | Image | None
    region: Rect | None
    size: Vec2 | None
    pivot: Vec2
    color: Color
    opacity: float
    layer: int
    flags: int
    flash: float
    flash_color: Color
    material: Material | None

    @property
    def has_effects(self) -> bool:
        """Whether it needs the columns of `SpriteEffects`."""
        return self.flash > 0 or self.flash_color != WHITE or self.material is not None


_MAX_SHARED = 4096
shared_styles: dict[tuple[Any, ...], Style] = {}
"""Styles by their arguments. None holds an `Image` or a `Material`, so this keeps no asset alive."""


def style_from(arguments: tuple[Any, ...]) -> Style:
    """Check the arguments of `Sprite`, given in its order."""
    image, size, color, opacity, flip_x, flip_y, pivot, layer, y_sort, blend, *rest = arguments
    region, visible, lit, screen, flash, flash_color, material = rest
    flags = flags_of(blend, lit, screen) | (0 if visible else HIDDEN) | (Y_SORT if y_sort else 0)
    style = Style(
        to_image(image, "Sprite.image"),
        None if region is None else to_rect(region, "Sprite.region"),
        None if size is None else to_vector(size, "Sprite.size"),
        to_vector(pivot, "Sprite.pivot"),
        to_color(color),
        to_opacity(opacity, "Sprite.opacity"),
        to_layer(layer, "Sprite.layer"),
        flags | (FLIP_X if flip_x else 0) | (FLIP_Y if flip_y else 0),
        to_opacity(flash, "Sprite.flash"),
        to_color(flash_color),
        to_material(material, "Sprite.material"),
    )
    holds_more = isinstance(image, Image) or material is not None
    if not (holds_more or is_nearly_black(style.color) or is_nearly_black(style.flash_color)):
        if len(shared_styles) >= _MAX_SHARED:
            shared_styles.clear()
        try:
            shared_styles[arguments] = style
        except TypeError:
            return style
    return style
