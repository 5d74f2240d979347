"""What a game shows: sprites, text, animation, particles, light, cameras, and drawing by hand."""

from tickwright.graphics import effect_fields as effect_fields  # it teaches files the kinds of its values
from tickwright.graphics.animator import Animator
from tickwright.graphics.camera import Camera
from tickwright.graphics.cursor import Cursor
from tickwright.graphics.frame import Frame
from tickwright.graphics.lights import Light, ShadowCaster
from tickwright.graphics.material import Material
from tickwright.graphics.particles import ParticleEmitter
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.text import Text

__all__ = [
    "Animator",
    "Camera",
    "Cursor",
    "Frame",
    "Light",
    "Material",
    "ParticleEmitter",
    "ShadowCaster",
    "Sprite",
    "Text",
]
