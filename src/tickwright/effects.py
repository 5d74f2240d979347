"""The built-in effects for `camera.effects`."""

from tickwright.graphics.camera_effects import Bloom, Blur, ColorGrade, Crt, Effect, Vignette

__all__ = ["Bloom", "Blur", "ColorGrade", "Crt", "Effect", "Vignette"]
