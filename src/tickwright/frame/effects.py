"""Materials and camera effects, as a packet carries them. Lengths are in screen units."""

from __future__ import annotations

from typing import TypeAlias

from msgspec import Struct

from tickwright.frame.resources import Shader, Texture

_Rgba: TypeAlias = tuple[int, int, int, int]


class _Effect(Struct, tag=True, array_like=True, frozen=True, gc=False):
    """Something that reworks a view's picture."""


class ShaderPicture(Struct, array_like=True, frozen=True, gc=False):
    """An extra picture of a material: the texels x, y, width and height of a texture."""

    texture: Texture
    source: tuple[int, int, int, int]


class Shading(_Effect, frozen=True):
    """A material. `values` has four numbers for each of its shader's slots, and `time` is in seconds."""

    shader: Shader
    values: tuple[float, ...] = ()
    pictures: tuple[ShaderPicture, ...] = ()
    time: float = 0.0


class Vignette(_Effect, frozen=True):
    """Mixes each pixel toward `color` by `strength * smoothstep(radius, radius + softness, d)`.

    `d` is 0 in the middle of the view and 1 in its corners: `length(uv - 0.5) * sqrt(2)`. The colour's alpha
    multiplies the strength, and the picture's alpha is kept.
    """

    strength: float
    radius: float
    softness: float
    color: _Rgba


class Bloom(_Effect, frozen=True):
    """Adds a blurred copy of what is brighter than `threshold`."""

    strength: float
    threshold: float
    radius: float


class Blur(_Effect, frozen=True):
    """A Gaussian blur that reaches about `radius` far."""

    radius: float


class Crt(_Effect, frozen=True):
    """A picture tube, with `lines` scanlines from top to bottom."""

    curvature: float
    scanlines: float
    lines: float
    fringe: float


class ColorGrade(_Effect, frozen=True):
    """Changes colours. 1 leaves brightness, contrast and saturation alone, and `hue` is in degrees."""

    brightness: float
    contrast: float
    saturation: float
    hue: float
    tint: _Rgba


Effect: TypeAlias = Shading | Vignette | Bloom | Blur | Crt | ColorGrade
