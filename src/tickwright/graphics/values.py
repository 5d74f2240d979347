"""The values that only graphics takes, and their checks. The general checks are in `fields.checks`."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias, get_args

from tickwright.assets.font import Font
from tickwright.assets.image import Image
from tickwright.core.color import Color
from tickwright.fields.checks import to_amount, to_choice, to_number, to_whole
from tickwright.frame.looks import ADDITIVE, MULTIPLY, SCREEN, UNLIT
from tickwright.frame.packet import Align

Blend: TypeAlias = Literal["alpha", "add", "multiply"]
FontsLike: TypeAlias = str | Font | Sequence[str | Font] | None

WHITE, BLACK = Color(255, 255, 255), Color(0, 0, 0)

BLEND_FLAGS: dict[Blend, int] = {"alpha": 0, "add": ADDITIVE, "multiply": MULTIPLY}

_BLENDS = tuple(BLEND_FLAGS)
_ALIGNS: tuple[Align, ...] = get_args(Align)


def to_opacity(value: Any, name: str = "opacity") -> float:
    amount = to_amount(value, name)
    return 1.0 if amount > 1 else amount


def to_layer(value: Any, name: str = "layer") -> int:
    return value if type(value) is int and -1_000_000_000 <= value <= 1_000_000_000 else to_whole(value, name)


def to_blend(value: Any, name: str = "blend") -> Blend:
    return to_choice(value, name, _BLENDS)


def to_align(value: Any, name: str = "align") -> Align:
    return to_choice(value, name, _ALIGNS)


def to_image(value: Any, name: str = "image") -> str | Image | None:
    if value is None or isinstance(value, str | Image):
        return value
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    raise TypeError(f"{name} is a path or a tw.Image, not {value!r:.60}")


def to_font(value: Any, name: str = "font") -> str | Font | tuple[str | Font, ...] | None:
    if isinstance(value, list | tuple):
        return tuple(_one_font(each, name) for each in value)
    return None if value is None else _one_font(value, name)


def to_weight(value: Any, name: str = "weight") -> float:
    return to_number(value, name, 1, 1000)


def to_character_count(value: Any, name: str = "visible_characters") -> float | None:
    """Return None, or a number from 0 up. A fraction is kept, so that it can grow a little a frame."""
    return None if value is None else to_amount(value, name)


def _one_font(value: Any, name: str) -> str | Font:
    if isinstance(value, str | Font):
        return value
    if isinstance(value, os.PathLike):
        return str(os.fspath(value))
    raise TypeError(
        f"{name} is the path of a TTF or OTF file, a tw.Font, or a list of those, not {value!r:.60}"
    )


def faded(color: Color, opacity: float) -> Color:
    """Return a colour whose alpha is multiplied by an opacity."""
    return color if opacity == 1 else Color(color.r, color.g, color.b, int(color.a * opacity + 0.5))


def flags_of(blend: Blend, lit: bool, screen: bool) -> int:
    flags = (0 if lit else UNLIT) | (SCREEN if screen else 0)
    return flags if blend == "alpha" else flags | BLEND_FLAGS[to_blend(blend)]
