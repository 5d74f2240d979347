"""The built-in effects that a camera can have. Games know them as `tw.effects`."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, ClassVar

from tickwright.core.color import ColorLike
from tickwright.core.sealed import Sealed
from tickwright.fields.checks import Checked, to_amount, to_color, to_number, to_positive
from tickwright.frame import effects as drawn
from tickwright.graphics.material import Material
from tickwright.graphics.values import to_opacity
from tickwright.state.declaration import Attributes, DeclaredState
from tickwright.state.kept import Saved, Stage, kept_as, restores

_to_share = to_opacity  # from 0 to 1; an easing may overshoot either end


class Effect(Sealed):
    """The base of the built-in effects. Every argument is an attribute that can be set and tweened."""

    declared_state: ClassVar[DeclaredState] = (Attributes(public="frames", private=None, kept=True),)
    _drawn: ClassVar[Callable[..., drawn.Effect]]
    """Its form in a packet, which has the same fields."""

    def _changed(self) -> None:
        """Nothing is made from it ahead of a frame."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{key}={each!r}' for key, each in vars(self).items())})"

    @restores(Stage.LOADED)
    def _check(self, saved: Saved) -> None:
        vars(self).clear()
        type(self).__init__(self, **saved)


@kept_as("effects.Bloom")
class Bloom(Effect):
    """Makes what is brighter than `threshold`, from 0 to 1, glow about `radius` units far."""

    _drawn = drawn.Bloom
    strength = Checked(to_amount)
    threshold = Checked(_to_share)
    radius = Checked(to_amount)

    def __init__(self, strength: float = 1.0, *, threshold: float = 0.6, radius: float = 16.0) -> None:
        self.strength, self.threshold, self.radius = strength, threshold, radius


@kept_as("effects.Blur")
class Blur(Effect):
    """Spreads each point about `radius` units far."""

    _drawn = drawn.Blur
    radius = Checked(to_amount)

    def __init__(self, radius: float = 6.0) -> None:
        self.radius = radius


@kept_as("effects.Vignette")
class Vignette(Effect):
    """Fades the edges toward `color`, by `strength` at most.

    The fade begins at `radius` and is complete `softness` farther out. The middle is 0 and a corner is 1.
    """

    _drawn = drawn.Vignette
    strength = Checked(_to_share)
    radius = Checked(to_amount)
    softness = Checked(to_amount)
    color = Checked(to_color)

    def __init__(
        self,
        strength: float = 0.7,
        *,
        radius: float = 0.4,
        softness: float = 0.6,
        color: ColorLike = "#000000",
    ) -> None:
        self.strength, self.radius, self.softness, self.color = strength, radius, softness, color


@kept_as("effects.Crt")
class Crt(Effect):
    """An old monitor: it bulges by `curvature`, and its red and blue lie `fringe` units aside.

    `lines` scanlines run from top to bottom, and `scanlines` is how dark their gaps are, from 0 to 1.
    """

    _drawn = drawn.Crt
    curvature = Checked(_to_share)
    scanlines = Checked(_to_share)
    lines = Checked(to_positive)
    fringe = Checked(to_number)

    def __init__(
        self, *, curvature: float = 0.2, scanlines: float = 0.35, lines: float = 135.0, fringe: float = 0.5
    ) -> None:
        self.curvature, self.scanlines, self.lines, self.fringe = curvature, scanlines, lines, fringe


@kept_as("effects.ColorGrade")
class ColorGrade(Effect):
    """Scales brightness, contrast and saturation, turns hues by `hue` degrees, and multiplies by `tint`."""

    _drawn = drawn.ColorGrade
    brightness = Checked(to_amount)
    contrast = Checked(to_amount)
    saturation = Checked(to_amount)
    hue = Checked(to_number)
    tint = Checked(to_color)

    def __init__(
        self,
        *,
        brightness: float = 1.0,
        contrast: float = 1.0,
        saturation: float = 1.0,
        hue: float = 0.0,
        tint: ColorLike = "#ffffff",
    ) -> None:
        self.brightness, self.contrast, self.saturation = brightness, contrast, saturation
        self.hue, self.tint = hue, tint


BUILT_IN: dict[str, type[Effect]] = {cls.__name__: cls for cls in (Bloom, Blur, Vignette, Crt, ColorGrade)}


def as_drawn(effect: Effect) -> drawn.Effect:
    return type(effect)._drawn(**{key: each for key, each in vars(effect).items() if key[0] != "_"})


def to_effect(value: Any) -> Effect | Material:
    if isinstance(value, Material | Effect) and type(value) is not Effect:
        return value
    called = isinstance(value, type) and issubclass(value, Effect)
    hint = f" Call it, as in tw.effects.{value.__name__}()." if called else ""
    raise TypeError(f"Camera.effects holds materials and tw.effects, not {value!r:.60}.{hint}")


def to_effects(values: Any) -> list[Effect | Material]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise TypeError(f"Camera.effects is a list, such as [tw.effects.Bloom()], not {values!r:.60}.")
    return [to_effect(value) for value in values]
